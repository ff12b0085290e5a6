/* parse_type.c: types. */
#include "text/parse_internal.h"

enum { LONGEST_REMEMBERED_TYPE = 200, MOST_CLOSERS_TRIED = 3 };

static bool is_scalar_name(Text word)
{
    size_t digits = word.size && *word.at != 'i' && *word.at != 'f' ? 2 : 1;
    return text_is(word, "index") || text_is(word, "none") ||
           (word.size > digits && strchr("if", word.at[digits - 1]) && is_digit(word.at[digits]));
}

bool tn_peek_type(const Parser *p)
{
    Text word = peek_word(p);
    return peek_char(p, '!') || peek_char(p, '(') || is_scalar_name(word) ||
           text_is(word, "memref") || text_is(word, "tensor") || text_is(word, "vector") ||
           text_is(word, "complex") || text_is(word, "tuple");
}

const Type *tn_parse_colon_type(Parser *p)
{
    return expect_char(p, ':') ? tn_parse_type(p) : NULL;
}

bool tn_parse_types(Parser *p, Types *types)
{
    do {
        const Type *type = tn_parse_type(p);
        if (!type)
            return false;
        VEC_PUSH(p->arena, *types, type);
    } while (accept_char(p, ','));
    return true;
}

bool tn_parse_type_tuple(Parser *p, Types *types)
{
    return expect_char(p, '(') &&
           (accept_char(p, ')') || (tn_parse_types(p, types) && expect_char(p, ')')));
}

bool tn_parse_result_types(Parser *p, Types *types)
{
    if (peek_char(p, '('))
        return tn_parse_type_tuple(p, types);
    const Type *type = tn_parse_type(p);
    if (type)
        VEC_PUSH(p->arena, *types, type);
    return type;
}

/* function-type ::= type-tuple '->' result-types */
static const Type *parse_signature(Parser *p)
{
    Types types = {0};
    tn_parse_type_tuple(p, &types);
    uint32_t inputs = types.count;
    if (!tn_expect(p, "->") || !tn_parse_result_types(p, &types))
        return NULL;
    Attr key = {
        .kind = TYPE_FUNCTION, .number = inputs, .items = types.at, .item_count = types.count};
    return tn_parse_intern(p, &key);
}

const Type *tn_parse_function_type(Parser *p)
{
    const char *start = p->at;
    const Type *type = tn_parse_type(p);
    if (!type || type->kind == TYPE_FUNCTION)
        return type;
    tn_parse_error(p, start, "expected a function type");
    return NULL;
}

bool tn_parse_function_parts(Parser *p, Types *inputs, Types *results)
{
    if (peek_char(p, '('))
        return tn_parse_type_tuple(p, inputs) && tn_expect(p, "->") &&
               tn_parse_result_types(p, results);
    const Type *alias = tn_parse_function_type(p);
    for (uint32_t i = 0; alias && i < alias->item_count; i++)
        VEC_PUSH(p->arena, *(i < function_input_count(alias) ? inputs : results), alias->items[i]);
    return alias;
}

/* Always decimal: in 0xf32, the size is 0. */
static bool parse_size(Parser *p, int64_t *size)
{
    const char *at = p->at;
    if (!is_digit(*at))
        return tn_parse_expected(p, "a size");
    for (*size = 0; is_digit(*at); at++)
        if (__builtin_mul_overflow(*size, 10, size) ||
            __builtin_add_overflow(*size, *at - '0', size))
            return tn_parse_error(p, p->at, "this size does not fit in 64 bits");
    advance_to(p, at);
    return true;
}

/* sizes ::= ((integer | '?') 'x')* */
static bool parse_sizes(Parser *p, Ints *sizes)
{
    while (is_digit(*p->at) || peek_char(p, '?')) {
        int64_t size = DYNAMIC;
        if (!(accept_char(p, '?') || parse_size(p, &size)) || !expect_char(p, 'x'))
            return false;
        VEC_PUSH(p->arena, *sizes, size);
    }
    return true;
}

static const Type *parse_element(Parser *p, AttrKind container)
{
    const char *start = p->at;
    const Type *type = tn_parse_type(p);
    bool fits = !type || tn_can_be_element(container, type);
    return fits || tn_parse_error(p, start, "this type cannot be an element here") ? type : NULL;
}

/* vector ::= ((integer | '[' integer ']') 'x')* type */
static const Type *parse_vector(Parser *p)
{
    Ints sizes = {0}, scalable = {0};
    while (is_digit(*p->at) || peek_char(p, '[')) {
        const char *start = p->at;
        bool scales = accept_char(p, '[');
        int64_t size = 0;
        if (!parse_size(p, &size) || (scales && !expect_char(p, ']')) || !expect_char(p, 'x'))
            return NULL;
        if (!size)
            tn_parse_error(p, start, "a vector's sizes must be positive");
        VEC_PUSH(p->arena, sizes, size);
        VEC_PUSH(p->arena, scalable, scales);
    }
    Attr key = {.kind = TYPE_VECTOR, .type = parse_element(p, TYPE_VECTOR), .number = sizes.count};
    VEC_EACH(int64_t, scales, scalable)
        VEC_PUSH(p->arena, sizes, *scales);
    key.ints = sizes.at;
    key.int_count = sizes.count;
    return tn_parse_intern(p, &key);
}

/* tensor ::= '*' 'x' type | sizes type (',' encoding)? */
static const Type *parse_tensor(Parser *p)
{
    if (accept_char(p, '*') && expect_char(p, 'x'))
        return tn_parse_intern(
            p, &(Attr){.kind = TYPE_UNRANKED_TENSOR, .type = parse_element(p, TYPE_TENSOR)});
    Ints sizes = {0};
    parse_sizes(p, &sizes);
    const Type *element = parse_element(p, TYPE_TENSOR);
    const Attr *encoding = accept_char(p, ',') ? tn_parse_attr(p) : NULL;
    return tn_parse_intern(p, &(Attr){.kind = TYPE_TENSOR,
                                      .type = element,
                                      .number = sizes.count,
                                      .ints = sizes.at,
                                      .int_count = sizes.count,
                                      .items = &encoding,
                                      .item_count = encoding != NULL});
}

/* memref ::= ('*' 'x' | sizes) type (',' layout)? (',' memory-space)? */
static const Type *parse_memref(Parser *p)
{
    Ints sizes = {0};
    bool is_unranked = accept_char(p, '*');
    if (!(is_unranked ? expect_char(p, 'x') : parse_sizes(p, &sizes)))
        return NULL;
    const Type *element = parse_element(p, TYPE_MEMREF);
    const char *start = p->at;
    const Attr *first = accept_char(p, ',') ? tn_parse_attr(p) : NULL;
    const Attr *second = accept_char(p, ',') ? tn_parse_attr(p) : NULL;
    const Attr *layout = second || attr_is_layout(first) ? first : NULL,
               *space = layout ? second : first;
    if (layout && (is_unranked || attr_is_layout(space) ||
                   !(attr_is_layout(layout) || layout->kind == ATTR_OPAQUE)))
        tn_parse_error(p, start,
                       "a memref has one layout, if it is ranked, and then a memory space");
    else if (attr_is_layout(layout) && layout_rank(layout) != sizes.count)
        tn_parse_error(p, start, "this layout does not have the memref's rank of %u", sizes.count);
    else if (!attr_can_be_space(space))
        tn_parse_error(
            p, start,
            "a memory space is an integer, a string, a dictionary or a dialect's attribute");
    if (p->failed)
        return NULL;
    const Type *type = is_unranked
                           ? tn_unranked_memref_type(p->ctx, element, space)
                           : tn_memref_type(p->ctx, element, sizes.at, sizes.count, layout, space);
    return type->depth > MAX_NESTING ? tn_parse_intern(p, type) : type;
}

static const Type *parse_complex(Parser *p)
{
    const char *start = p->at;
    const Type *element = tn_parse_type(p);
    if (element && element->kind != TYPE_INTEGER && element->kind != TYPE_FLOAT)
        tn_parse_error(p, start, "a complex number's parts are integers or floats");
    return tn_parse_intern(p, &(Attr){.kind = TYPE_COMPLEX, .type = element});
}

static const Type *parse_tuple(Parser *p)
{
    Types items = {0};
    if (!peek_char(p, '>'))
        tn_parse_types(p, &items);
    return tn_parse_intern(
        p, &(Attr){.kind = TYPE_TUPLE, .items = items.at, .item_count = items.count});
}

static const Type *parse_named_type(Parser *p)
{
    static const struct {
        const char *name;
        const Type *(*parse)(Parser *p);
    } CONTAINERS[] = {{"memref", parse_memref},
                      {"tensor", parse_tensor},
                      {"vector", parse_vector},
                      {"complex", parse_complex},
                      {"tuple", parse_tuple}};
    for (size_t i = 0; i < COUNT_OF(CONTAINERS); i++) {
        if (accept_token(p, CONTAINERS[i].name)) {
            const Type *type = expect_char(p, '<') ? CONTAINERS[i].parse(p) : NULL;
            return expect_char(p, '>') ? type : NULL;
        }
    }
    Text word = peek_word(p);
    const Type *type = word.size ? tn_type_named(p->ctx, word) : NULL;
    if (!type)
        tn_parse_expected(p, "a type");
    else if (type->number > MAX_INTEGER_WIDTH)
        tn_parse_error(p, p->at, "an integer type is limited to %d bits", MAX_INTEGER_WIDTH);
    else
        advance_to(p, word.at + word.size);
    return p->failed ? NULL : type;
}

/* What follows the type's name, or NULL with nothing read if the dialect does not describe it. */
static const Type *parse_described(Parser *p, const Dialect *dialect, Text name)
{
    Text own_name = text_between(name.at + dialect->name.size + 1, name.at + name.size);
    VEC_EACH(const Text, wrapper, dialect->wrappers) {
        if (text_equal(*wrapper, own_name)) {
            const Type *inner = expect_char(p, '<') ? tn_parse_type(p) : NULL;
            expect_char(p, '>');
            return tn_parse_intern(p, &(Attr){.kind = TYPE_WRAPPER, .text = name, .type = inner});
        }
    }
    const Hook *hook = dialect->type_hook;
    return hook && hook->parse_type ? hook->parse_type(p, name) : NULL;
}

static const Dialect *dialect_of_type(Parser *p, Text name)
{
    return tn_registry_dialect(context_registry(p->ctx), text_before(name, '.'));
}

const Type *tn_parse_type_body(Parser *p, Text name)
{
    const Dialect *dialect = dialect_of_type(p, name);
    const Type *type =
        dialect && dialect->name.size < name.size ? parse_described(p, dialect, name) : NULL;
    if (type || p->failed)
        return type;
    return tn_parse_body(p, TYPE_OPAQUE,
                         tn_text_format(p->arena, "!%.*s", (int)name.size, name.at));
}

/* long-spelling ::= '<' name body? '>', after the dialect's name. It means `!dialect.name body`. */
static const Type *parse_long_spelling(Parser *p, const Dialect *dialect)
{
    Text word = accept_char(p, '<') ? peek_word(p) : (Text){0};
    if (!word.size)
        return NULL;
    advance_to(p, word.at + word.size);
    Text name = tn_text_format(p->arena, "%.*s.%.*s", (int)dialect->name.size, dialect->name.at,
                               (int)word.size, word.at);
    const Type *type = parse_described(p, dialect, name);
    return type && expect_char(p, '>') ? type : NULL;
}

/* A type that its dialect's definition describes, or NULL with nothing read. */
static const Type *parse_dialect_type(Parser *p, Text name)
{
    const Dialect *dialect = dialect_of_type(p, name);
    if (!dialect)
        return NULL;
    const char *start = p->at;
    advance_to(p, name.at + name.size);
    const Type *type = dialect->name.size < name.size ? parse_described(p, dialect, name)
                                                      : parse_long_spelling(p, dialect);
    if (!type && !p->failed)
        p->at = start;
    return type;
}

static bool check_registered(Parser *p, Text name)
{
    Text dialect = text_before(name, '.');
    return p->ctx->allow_unregistered ||
           tn_registry_is_registered(context_registry(p->ctx), dialect) ||
           tn_parse_error(p, name.at - 1,
                          "the dialect '%.*s' is unknown; pass --allow-unregistered-dialect to "
                          "keep its types and attributes as they are written",
                          TEXT_ARG(dialect));
}

const Attr *tn_parse_extended(Parser *p, AttrKind opaque)
{
    Text name = name_at(p->at + 1), text = {p->at, name.size + 1}, body = {"", 0};
    const char *end = name.at + name.size;
    if (*end != '<' && text_before(name, '.').size == name.size) {
        const Attr *value = tn_text_map_get(&p->aliases, text);
        if (!value)
            tn_parse_error(p, p->at, "the alias '%.*s' is not defined", TEXT_ARG(text));
        else
            advance_to(p, end);
        return value;
    }
    const Type *known = opaque == TYPE_OPAQUE ? parse_dialect_type(p, name) : NULL;
    if (known || p->failed || !check_registered(p, name))
        return known;
    advance_to(p, end);
    if (*end == '<' && tn_parse_balanced(p, &body)) {
        char *joined = arena_alloc_raw(p->arena, text.size + body.size);
        memcpy(joined, text.at, text.size);
        memcpy(joined + text.size, body.at, body.size);
        text = (Text){joined, text.size + body.size};
    }
    return tn_parse_intern(p, &(Attr){.kind = opaque, .text = text});
}

static const Type *parse_new_type(Parser *p)
{
    const Type *type = NULL;
    if (!tn_parse_nest(p))
        return NULL;
    if (peek_char(p, '('))
        type = parse_signature(p);
    else
        type = peek_char(p, '!') ? tn_parse_extended(p, TYPE_OPAQUE) : parse_named_type(p);
    parse_unnest(p);
    return type;
}

/* Takes a type that has been read before: a word, or text up to one of the next few `>`. Only whole
 * types are remembered, and nothing continues a type after its `>`, so a match is never a prefix.
 */
static const Type *accept_known_type(Parser *p)
{
    const char *end = p->at + peek_char(p, '!');
    while (is_word_char(*end))
        end++;
    size_t left = (size_t)(p->end - p->at);
    const char *limit = p->at + (left < LONGEST_REMEMBERED_TYPE ? left : LONGEST_REMEMBERED_TYPE);
    bool has_body = *end == '<';
    if (!has_body && (end == p->at || (peek_char(p, '!') && *end == '-')))
        return NULL;
    for (int tries = has_body ? MOST_CLOSERS_TRIED : 1; tries > 0 && end < limit; tries--) {
        if (has_body && !(end = memchr(end, '>', (size_t)(limit - end))))
            return NULL;
        end += has_body;
        const Type *type = tn_text_map_get(&p->known_types, text_between(p->at, end));
        if (type) {
            advance_to(p, end);
            return type;
        }
    }
    return NULL;
}

/* A file spells few types many times, so each spelling is parsed once. */
const Type *tn_parse_type(Parser *p)
{
    const char *start = p->at;
    const Type *type = accept_known_type(p);
    if (type || !(type = parse_new_type(p)))
        return type;
    if (*start != '(' && p->token_end - start <= LONGEST_REMEMBERED_TYPE && !p->failed)
        *tn_text_map_slot(p->tables, &p->known_types, text_between(start, p->token_end)) = type;
    return type;
}
