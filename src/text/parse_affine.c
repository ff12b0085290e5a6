/* parse_affine.c: affine expressions, maps and sets. Nothing is simplified. */
#include "text/parser.h"

/* What the leaves of an expression may be: declared words, or else values. */
typedef struct {
    TextMap words;
    int64_t counts[2]; /* of dimensions and symbols */
    ValueRefs *dims, *symbols;
} Leaves;

static const Attr *parse_sum(Parser *p, Leaves *leaves);

static const Attr *binary(Parser *p, AttrKind kind, const Attr *left, const Attr *right)
{
    const Attr *sides[] = {left, right};
    return tn_parse_intern(p, &(Attr){.kind = kind, .items = sides, .item_count = 2});
}

/* Linear in the distinct values of one op's expressions, which are as few as a loop nest is deep.
 */
int64_t tn_find_value_ref(const ValueRefs *refs, ValueRef wanted)
{
    for (uint32_t i = 0; i < refs->count; i++)
        if (refs->at[i].number == wanted.number && text_equal(refs->at[i].name, wanted.name))
            return i;
    return -1;
}

static const Attr *parse_value_leaf(Parser *p, Leaves *leaves)
{
    ValueRef ref;
    bool is_symbol = accept_token(p, "symbol") && expect_char(p, '(');
    if (!tn_parse_value(p, &ref) || (is_symbol && !expect_char(p, ')')))
        return NULL;
    int64_t dim = tn_find_value_ref(leaves->dims, ref),
            symbol = tn_find_value_ref(leaves->symbols, ref);
    if (dim >= 0 || symbol >= 0)
        return tn_affine_leaf(p->ctx, dim >= 0 ? AFFINE_DIM : AFFINE_SYMBOL,
                              dim >= 0 ? dim : symbol);
    ValueRefs *list = is_symbol ? leaves->symbols : leaves->dims;
    VEC_PUSH(p->arena, *list, ref);
    return tn_affine_leaf(p->ctx, is_symbol ? AFFINE_SYMBOL : AFFINE_DIM, list->count - 1);
}

static const Attr *parse_leaf(Parser *p, Leaves *leaves)
{
    int64_t value = 0;
    if (is_digit(*p->at))
        return tn_parse_integer(p, &value) ? tn_affine_leaf(p->ctx, AFFINE_CONSTANT, value) : NULL;
    if (leaves->dims && (peek_char(p, '%') || peek_token(p, "symbol")))
        return parse_value_leaf(p, leaves);
    Text word = peek_word(p);
    const Attr *leaf = tn_text_map_get(&leaves->words, word);
    if (leaf)
        advance_to(p, word.at + word.size);
    else if (word.size)
        tn_parse_error(p, word.at, "'%.*s' is not a declared dimension or symbol", TEXT_ARG(word));
    else
        tn_parse_expected(p, "an affine expression");
    return leaf;
}

/* factor ::= leaf | '(' sum ')' | '-' factor */
static const Attr *parse_factor(Parser *p, Leaves *leaves)
{
    const Attr *expr = NULL;
    if (!tn_parse_nest(p))
        return NULL;
    if (accept_char(p, '(')) {
        expr = parse_sum(p, leaves);
        expect_char(p, ')');
    } else if (accept_char(p, '-')) {
        const Attr *inner = parse_factor(p, leaves);
        if (attr_is(inner, AFFINE_CONSTANT))
            expr = tn_affine_leaf(p->ctx, AFFINE_CONSTANT, -inner->number);
        else
            expr = tn_parse_intern(
                p, &(Attr){.kind = AFFINE_NEGATE, .items = &inner, .item_count = 1});
    } else {
        expr = parse_leaf(p, leaves);
    }
    parse_unnest(p);
    return p->failed ? NULL : expr;
}

static bool accept_product_operator(Parser *p, AttrKind *kind)
{
    if (accept_char(p, '*'))
        *kind = AFFINE_MULTIPLY;
    else if (accept_token(p, "mod"))
        *kind = AFFINE_MOD;
    else if (accept_token(p, "floordiv"))
        *kind = AFFINE_FLOORDIV;
    else if (accept_token(p, "ceildiv"))
        *kind = AFFINE_CEILDIV;
    else
        return false;
    return true;
}

/* product ::= factor (('*' | 'mod' | 'floordiv' | 'ceildiv') factor)*
 * Whether it is affine is left to MLIR, which decides after it has simplified each side. */
static const Attr *parse_product(Parser *p, Leaves *leaves)
{
    const Attr *expr = parse_factor(p, leaves);
    for (AttrKind kind = AFFINE_MULTIPLY; accept_product_operator(p, &kind);)
        expr = binary(p, kind, expr, parse_factor(p, leaves));
    return expr;
}

/* sum ::= product (('+' | '-') product)* */
static const Attr *parse_sum(Parser *p, Leaves *leaves)
{
    const Attr *expr = parse_product(p, leaves);
    while (peek_char(p, '+') || (peek_char(p, '-') && p->at[1] != '>')) {
        AttrKind kind = peek_char(p, '+') ? AFFINE_ADD : AFFINE_SUBTRACT;
        advance_to(p, p->at + 1);
        expr = binary(p, kind, expr, parse_product(p, leaves));
    }
    return expr;
}

const Attr *tn_parse_value_expr(Parser *p, ValueRefs *dims, ValueRefs *symbols)
{
    return parse_sum(p, &(Leaves){.dims = dims, .symbols = symbols});
}

static bool parse_declarations(Parser *p, Leaves *leaves, AttrKind kind, const char *brackets)
{
    FOR_EACH_LISTED(p, brackets) {
        Text word;
        if (!tn_parse_word(p, &word))
            return false;
        const void **slot = tn_text_map_slot(p->arena, &leaves->words, word);
        if (*slot)
            return tn_parse_error(p, word.at, "'%.*s' is declared twice", TEXT_ARG(word));
        *slot = tn_affine_leaf(p->ctx, kind, leaves->counts[kind == AFFINE_SYMBOL]++);
    }
    return !p->failed;
}

/* constraint ::= sum ('>=' | '<=' | '==') sum */
static const Attr *parse_constraint(Parser *p, Leaves *leaves)
{
    const Attr *left = parse_sum(p, leaves);
    AttrKind kind = peek_char(p, '>')   ? AFFINE_AT_LEAST
                    : peek_char(p, '<') ? AFFINE_AT_MOST
                                        : AFFINE_EQUAL;
    if (!(accept_char(p, '>') || accept_char(p, '<') || accept_char(p, '=')) ||
        !accept_char(p, '='))
        tn_parse_expected(p, "'>=', '<=' or '=='");
    return binary(p, kind, left, parse_sum(p, leaves));
}

/* '(' words ')' ('[' words ']')? ('->' '(' sums ')' | ':' '(' constraints ')') */
static const Attr *parse_map_or_set(Parser *p, AttrKind kind)
{
    Leaves leaves = {0};
    Attrs items = {0};
    if (!parse_declarations(p, &leaves, AFFINE_DIM, "()") ||
        (peek_char(p, '[') && !parse_declarations(p, &leaves, AFFINE_SYMBOL, "[]")) ||
        !tn_expect(p, kind == ATTR_MAP ? "->" : ":"))
        return NULL;
    FOR_EACH_LISTED(p, "()")
        VEC_PUSH(p->arena, items, (kind == ATTR_MAP ? parse_sum : parse_constraint)(p, &leaves));
    return tn_parse_intern(p, &(Attr){.kind = kind,
                                      .ints = leaves.counts,
                                      .int_count = 2,
                                      .items = items.at,
                                      .item_count = items.count});
}

const Attr *tn_parse_bare_map(Parser *p)
{
    return parse_map_or_set(p, ATTR_MAP);
}

static const Attr *parse_bracketed(Parser *p, AttrKind kind)
{
    const Attr *attr = expect_char(p, '<') ? parse_map_or_set(p, kind) : NULL;
    return attr && expect_char(p, '>') ? attr : NULL;
}

const Attr *tn_parse_affine_map(Parser *p)
{
    return parse_bracketed(p, ATTR_MAP);
}

const Attr *tn_parse_affine_set(Parser *p)
{
    return parse_bracketed(p, ATTR_SET);
}
