/* traits.c: reads, writes and checks indexing maps and iterator types. */
#include "dialect/traits.h"

static const char *const ITERATORS[] = {"parallel", "reduction"};
static const char ITERATOR_MARK[] = ".iterator_type<";

/* The word in `#dialect.iterator_type<word>`, or NULL for any other spelling. */
static const char *iterator_word(Text dialect, const Attr *iterator)
{
    Text text = iterator->text;
    size_t mark = 1 + dialect.size, word = mark + strlen(ITERATOR_MARK);
    if (iterator->kind != ATTR_OPAQUE || iterator->type || text.size <= word ||
        !text_equal((Text){text.at + 1, dialect.size}, dialect) ||
        !text_is((Text){text.at + mark, word - mark}, ITERATOR_MARK))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(ITERATORS); i++)
        if (text_is((Text){text.at + word, text.size - word - 1}, ITERATORS[i]))
            return ITERATORS[i];
    return NULL;
}

static const Attr *iterator_attr(Parser *p, const Draft *d, const Attr *given)
{
    if (given->kind != ATTR_STRING)
        return given;
    Text text = tn_text_format(p->arena, "#%.*s%s%.*s>", TEXT_ARG(def_dialect(d->def)),
                               ITERATOR_MARK, TEXT_ARG(given->text));
    const Attr *iterator = tn_opaque_attr(p->ctx, text);
    if (!iterator_word(def_dialect(d->def), iterator))
        tn_parse_error(p, d->at, "an iterator is \"parallel\" or \"reduction\", not \"%.*s\"",
                       TEXT_ARG(given->text));
    return iterator;
}

static const Attr *iterators_attr(Parser *p, const Draft *d, const Attr *given)
{
    Attrs items = {0};
    for (uint32_t i = 0; i < given->item_count; i++)
        VEC_PUSH(p->arena, items, iterator_attr(p, d, given->items[i]));
    return tn_array_attr(p->ctx, items.at, items.count);
}

/* What a dictionary means to one op: names and values in turn. */
typedef struct {
    const OpDef *def;
    Attrs entries;
} Traits;

static const Traits *parse_new_traits(Parser *p, const Draft *d)
{
    const char *start = p->at;
    const Attr *dict = tn_parse_attr(p);
    if (!attr_is(dict, ATTR_DICT)) {
        tn_parse_error(p, start, "expected a dictionary of indexing maps and iterator types");
        return NULL;
    }
    Traits *traits = ARENA_NEW(p->tables, Traits);
    traits->def = d->def;
    for (uint32_t i = 0; i < dict->item_count; i += 2) {
        const Attr *name = dict->items[i], *value = dict->items[i + 1];
        if (value->kind == ATTR_ARRAY && text_is(name->text, "iterator_types"))
            value = iterators_attr(p, d, value);
        VEC_PUSH(p->tables, traits->entries, name);
        VEC_PUSH(p->tables, traits->entries, value);
    }
    return p->failed ? NULL : traits;
}

/* An alias, or all up to the first closing brace, which is right unless braces nest. */
static Text guess_spelling(const Parser *p)
{
    if (peek_char(p, '#'))
        return (Text){p->at, 1 + name_at(p->at + 1).size};
    const char *end = peek_brace(p) ? memchr(p->at, '}', (size_t)(p->end - p->at)) : NULL;
    return end ? text_between(p->at, end + 1) : (Text){0};
}

/* loop_traits(attributes...), in order by name. A model spells a few dictionaries thousands of
 * times, so each spelling is parsed once. */
static bool parse_traits(Parser *p, Draft *d, const Call *call)
{
    (void)call;
    Text spelling = guess_spelling(p);
    const Traits *traits = spelling.size ? tn_text_map_get(&p->known_traits, spelling) : NULL;
    if (traits && traits->def == d->def)
        advance_to(p, spelling.at + spelling.size);
    else if ((traits = parse_new_traits(p, d)) && spelling.size &&
             p->token_end == spelling.at + spelling.size)
        *tn_text_map_slot(p->tables, &p->known_traits, spelling) = traits;
    for (uint32_t i = 0; traits && i < traits->entries.count; i += 2)
        tn_draft_set_attr(p, d, traits->entries.at[i], traits->entries.at[i + 1]);
    return !p->failed;
}

static void print_iterators(Printer *p, Text dialect, const Attr *iterators)
{
    print_char(p, '[');
    for (uint32_t i = 0; i < iterators->item_count; i++) {
        const char *word = iterator_word(dialect, iterators->items[i]);
        print_separator(p, i);
        if (!word) {
            tn_print_attr(p, iterators->items[i]);
            continue;
        }
        print_char(p, '"');
        print(p, word);
        print_char(p, '"');
    }
    print_char(p, ']');
}

static void print_traits(Printer *p, const Unit *u, OpId op, const Call *call)
{
    print_char(p, '{');
    for (uint32_t i = 0, printed = 0; i < call->args.count; i++) {
        const Attr *value = call_attr(u, op, call, i);
        if (!value)
            continue;
        print_separator(p, printed++);
        print_text(p, call_part(call, i).name);
        print(p, " = ");
        if (text_is(call_part(call, i).name, "iterator_types"))
            print_iterators(p, def_dialect(op_def(u, op)), value);
        else
            tn_print_attr(p, value);
    }
    print_char(p, '}');
}

bool tn_verify_indexing_maps(Verifier *v, const Unit *u, OpId op, const Attr *maps,
                             const Attr *iterators)
{
    if (maps->item_count != op_operand_count(u, op))
        return tn_verify_error(v, u, op, "has %u operands, but %u indexing maps",
                               op_operand_count(u, op), maps->item_count);
    for (uint32_t i = 0; iterators && i < iterators->item_count; i++)
        if (iterators->items[i]->kind != ATTR_OPAQUE)
            return tn_verify_error(v, u, op, "has %s among its iterator types",
                                   spell(v, iterators->items[i]));
    for (uint32_t i = 0; i < maps->item_count; i++) {
        const Attr *map = maps->items[i];
        if (map->kind != ATTR_MAP)
            return tn_verify_error(v, u, op, "has %s among its indexing maps", spell(v, map));
        uint32_t loops = iterators ? iterators->item_count : map_dim_count(maps->items[0]);
        if (map_dim_count(map) != loops)
            return tn_verify_error(v, u, op, "has %u loops, but indexing map %u has %u dimensions",
                                   loops, i, map_dim_count(map));
    }
    return true;
}

bool tn_has_static_operands(const Unit *u, OpId op)
{
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        const Type *type = op_operand_type(u, op, i);
        for (uint32_t dim = 0; dim < type_rank(type); dim++)
            if (type->ints[dim] <= 0)
                return false;
    }
    return true;
}

bool tn_verify_loop_size(Verifier *v, const Unit *u, OpId op, int64_t *known, uint32_t operand,
                         uint32_t dim)
{
    const Type *type = op_operand_type(u, op, operand);
    if (!*known)
        *known = type->ints[dim];
    return *known == type->ints[dim] ||
           tn_verify_error(v, u, op, "needs size %lld in dimension %u of operand %u, which is %s",
                           (long long)*known, dim, operand, spell(v, type));
}

bool tn_verify_loop_sizes(Verifier *v, const Unit *u, OpId op, const Attr *maps,
                          uint32_t (*rank_of)(const Type *))
{
    if (!maps->item_count)
        return true;
    bool is_static = tn_has_static_operands(u, op);
    int64_t *sizes = ARENA_ARRAY(v->scratch, int64_t, map_dim_count(maps->items[0]));
    for (uint32_t i = 0; i < maps->item_count; i++) {
        const Attr *map = maps->items[i];
        uint32_t rank = rank_of(op_operand_type(u, op, i));
        if (map->item_count != rank)
            return tn_verify_error(v, u, op, "has rank %u in operand %u, but %u results in its map",
                                   rank, i, map->item_count);
        for (uint32_t dim = 0; is_static && dim < rank; dim++)
            if (map->items[dim]->kind == AFFINE_DIM &&
                !tn_verify_loop_size(v, u, op, &sizes[map->items[dim]->number], i, dim))
                return false;
    }
    return true;
}

const Hook tn_traits_hooks[] = {
    {"loop_traits", .parse = parse_traits, .print = print_traits},
    {0},
};
