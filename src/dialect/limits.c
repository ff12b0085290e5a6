/* limits.c: hooks that bound a number, the size of a group, or what a format can show. */
#include "dialect/common.h"

/* power_of_two(integer), if the attribute is present. */
static bool verify_power_of_two(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *attr = call_attr(u, op, call, 0);
    return !attr || (attr->number > 0 && !(attr->number & (attr->number - 1))) ||
           tn_verify_error(v, u, op, "needs '%.*s' to be a power of two",
                           TEXT_ARG(call_part(call, 0).name));
}

/* at_most(integer, limit): and not negative. */
static bool verify_at_most(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *attr = call_attr(u, op, call, 0);
    uint32_t limit = call_part(call, 1).index;
    return !attr || (attr->number >= 0 && attr->number <= limit) ||
           tn_verify_error(v, u, op, "needs '%.*s' to be from 0 to %u",
                           TEXT_ARG(call_part(call, 0).name), limit);
}

/* not_empty(group) */
static bool verify_not_empty(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    return call_span(u, op, call, 0).count ||
           tn_verify_error(v, u, op, "needs at least one value in '%.*s'",
                           TEXT_ARG(call_part(call, 0).name));
}

/* for_each(group, type): as the rule of a repeated group, makes it as long as the other. */
static const Type *for_each_type(Context *ctx, const Attr *const *args)
{
    (void)ctx;
    return attr_is_type(args[1]) ? args[1] : NULL;
}

/* no_attr_dict(): the syntax has no place for other attributes than those that it names. */
static bool has_no_other_attrs(const Unit *u, OpId op, const Call *call)
{
    (void)call;
    return !op_extra(u, op)->discardable;
}

/* generic_if_empty(group): MLIR's parser wants at least one of its types. */
static bool has_values(const Unit *u, OpId op, const Call *call)
{
    return call_span(u, op, call, 0).count;
}

/* generic_if_open(operands): the syntax may end with them, and if there are none, a parser would
 * take the next op's results in their place. */
static bool is_closed(const Unit *u, OpId op, const Call *call)
{
    OpId next = op_at(u, op)->next;
    return has_values(u, op, call) || !EXISTS(next) || !op_result_count(u, next);
}

const Hook tn_limits_hooks[] = {
    {"generic_if_empty", .fits = has_values},
    {"generic_if_open", .fits = is_closed, .fit_varies = true},
    {"power_of_two", .verify = verify_power_of_two},
    {"at_most", .verify = verify_at_most},
    {"not_empty", .verify = verify_not_empty},
    {"for_each", .type = for_each_type},
    {"no_attr_dict", .fits = has_no_other_attrs},
    {0},
};
