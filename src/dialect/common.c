/* common.c: type rules and checks that many dialects use. */
#include "dialect/common.h"

/* element(shaped): the type of its elements. */
static const Type *element_type(Context *ctx, const Attr *const *args)
{
    (void)ctx;
    return attr_is_type(args[0]) ? type_element(args[0]) : NULL;
}

/* like(shaped, element): the same shape with other elements; for a scalar, just the element. */
static const Type *like_type(Context *ctx, const Attr *const *args)
{
    return attr_is_type(args[0]) && attr_is_type(args[1]) ? tn_with_element(ctx, args[0], args[1])
                                                          : NULL;
}

/* one_for_each_dim(values, shaped) */
static bool verify_one_for_each_dim(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *type = call_type(u, op, call, 1);
    uint32_t count = call_span(u, op, call, 0).count;
    return !type || !type_is_ranked(type) || count == type_rank(type) ||
           tn_verify_error(v, u, op, "has %u '%.*s', but %s has rank %u", count,
                           TEXT_ARG(call_part(call, 0).name), spell(v, type), type_rank(type));
}

/* one_for_each_dynamic_dim(values, shaped) */
static bool verify_one_for_each_dynamic_dim(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *type = call_type(u, op, call, 1);
    uint32_t count = call_span(u, op, call, 0).count;
    return !type || count == tn_dynamic_size_count(type) ||
           tn_verify_error(v, u, op, "has %u '%.*s', but %s has %u dynamic sizes", count,
                           TEXT_ARG(call_part(call, 0).name), spell(v, type),
                           tn_dynamic_size_count(type));
}

/* same_element(a, b) */
static bool verify_same_element(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *a = call_type(u, op, call, 0), *b = call_type(u, op, call, 1);
    return !a || !b || types_match(type_element(a), type_element(b)) ||
           tn_verify_error(v, u, op, "needs one element type, but has %s and %s", spell(v, a),
                           spell(v, b));
}

/* compatible_shapes(a, b): equal wherever both are known. */
static bool verify_compatible_shapes(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *a = call_type(u, op, call, 0), *b = call_type(u, op, call, 1);
    if (!a || !b || !type_is_ranked(a) || !type_is_ranked(b))
        return true;
    bool agree = type_rank(a) == type_rank(b);
    for (uint32_t i = 0; agree && i < type_rank(a); i++)
        agree = extents_may_agree(a->ints[i], b->ints[i]);
    return agree || tn_verify_error(v, u, op, "needs compatible shapes, but has %s and %s",
                                    spell(v, a), spell(v, b));
}

/* no_arguments(region): and of each that follows, if the region repeats. */
static bool verify_no_arguments(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    uint32_t first = call_part(call, 0).index;
    uint32_t end =
        op_def(u, op)->regions.at[first].arity == ARITY_MANY ? op_region_count(u, op) : first + 1;
    for (uint32_t i = first; i < end; i++) {
        BlockId entry = op_entry_block(u, op, i);
        if (EXISTS(entry) && block_argument_count(op_body(u, op), entry))
            return tn_verify_error(v, u, op, "allows no arguments in its region '%.*s'",
                                   TEXT_ARG(call_part(call, 0).name));
    }
    return true;
}

bool tn_verify_prefixed(Verifier *v, const Unit *u, OpId op, const Attr *dict)
{
    for (uint32_t i = 0; dict && i < dict->item_count; i += 2) {
        Text name = dict->items[i]->text;
        if (text_before(name, '.').size == name.size)
            return tn_verify_error(v, u, op, "needs a dialect's prefix on the attribute '%.*s'",
                                   TEXT_ARG(name));
    }
    return true;
}

/* prefixed_attrs(): for those that the definition does not list. */
static bool verify_prefixed_attrs(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    (void)call;
    return tn_verify_prefixed(v, u, op, op_extra(u, op)->discardable);
}

/* arrow_types(results): nothing, or `-> (types)`. One type may go without its parentheses. */
static bool parse_arrow_types(Parser *p, Draft *d, const Call *call)
{
    return !accept_token(p, "->") || tn_parse_result_types(p, draft_results(d, call, 0));
}

static void print_arrow_types(Printer *p, const Unit *u, OpId op, const Call *call)
{
    if (!call_span(u, op, call, 0).count)
        return;
    print(p, "-> (");
    tn_print_group_types(p, u, op, call_part(call, 0));
    print_char(p, ')');
}

const Hook tn_common_hooks[] = {
    {"element", .type = element_type},
    {"like", .type = like_type},
    {"one_for_each_dim", .verify = verify_one_for_each_dim},
    {"one_for_each_dynamic_dim", .verify = verify_one_for_each_dynamic_dim},
    {"same_element", .verify = verify_same_element},
    {"compatible_shapes", .verify = verify_compatible_shapes},
    {"no_arguments", .verify = verify_no_arguments},
    {"prefixed_attrs", .verify = verify_prefixed_attrs},
    {"arrow_types", .parse = parse_arrow_types, .print = print_arrow_types},
    {0},
};
