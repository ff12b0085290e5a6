/* shaped.c: checks of ranks and sizes that ops on memrefs and on tensors share. */
#include "dialect/shaped.h"

/* has_rank(shaped, rank) */
static bool verify_has_rank(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *type = call_type(u, op, call, 0);
    uint32_t rank = call_part(call, 1).index;
    return !type || type_rank(type) == rank ||
           tn_verify_error(v, u, op, "needs '%.*s' to have rank %u, but it is %s",
                           TEXT_ARG(call_part(call, 0).name), rank, spell(v, type));
}

/* has_dims(shaped): its rank is unknown, or is not 0. */
static bool verify_has_dims(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *type = call_type(u, op, call, 0);
    return !type_is_ranked(type) || type_rank(type) ||
           tn_verify_error(v, u, op, "needs a dimension, but %s has none", spell(v, type));
}

bool tn_verify_lists_each_dim(Verifier *v, const Unit *u, OpId op, Ref numbers, const Type *type)
{
    uint32_t count = op_attr(u, op, numbers.index)->int_count;
    return !type_is_ranked(type) || count == type_rank(type) ||
           tn_verify_error(v, u, op, "has %u '%.*s', but %s has rank %u", count,
                           TEXT_ARG(numbers.name), spell(v, type), type_rank(type));
}

/* lists_each_dim(numbers, shaped) */
static bool verify_lists_each_dim(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    return tn_verify_lists_each_dim(v, u, op, call_part(call, 0), call_type(u, op, call, 1));
}

/* Whether the shape is the list of sizes, but for some that are 1. */
static bool drops_only_units(const Attr *sizes, const Type *part)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sizes->int_count; i++) {
        if (kept < type_rank(part) && part->ints[kept] == sizes->ints[i])
            kept++;
        else if (sizes->ints[i] != 1)
            return false;
    }
    return kept == type_rank(part);
}

/* slices(whole, part, offsets, sizes, strides) */
static bool verify_slices(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    enum { WHOLE, PART, OFFSETS, SIZES, STRIDES };
    const Type *whole = call_type(u, op, call, WHOLE), *part = call_type(u, op, call, PART);
    for (uint32_t arg = OFFSETS; arg <= STRIDES; arg++)
        if (!tn_verify_lists_each_dim(v, u, op, call_part(call, arg), whole))
            return false;
    return drops_only_units(call_attr(u, op, call, SIZES), part) ||
           tn_verify_error(v, u, op, "has sizes that do not fit %s", spell(v, part));
}

/* holds_shape(shape, shaped): the first has one element for each dimension of the second. */
static bool verify_holds_shape(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *shape = call_type(u, op, call, 0), *type = call_type(u, op, call, 1);
    return !type_is_ranked(type) || tn_element_count(shape) == type_rank(type) ||
           tn_verify_error(v, u, op, "needs a shape of %u sizes for %s", type_rank(type),
                           spell(v, type));
}

/* How many dimensions the groups hold, or -1 unless they count up from 0. */
static int64_t count_grouped(const Attr *groups)
{
    int64_t next = 0;
    for (uint32_t i = 0; i < groups->item_count; i++) {
        const Attr *group = groups->items[i];
        if (group->kind != ATTR_ARRAY)
            return -1;
        for (uint32_t k = 0; k < group->item_count; k++)
            if (group->items[k]->kind != ATTR_INTEGER || group->items[k]->number != next++)
                return -1;
    }
    return next;
}

/* groups_dims(groups, expanded, collapsed): each collapsed dimension is a run of expanded ones. */
static bool verify_groups_dims(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *groups = call_attr(u, op, call, 0);
    const Type *expanded = call_type(u, op, call, 1), *collapsed = call_type(u, op, call, 2);
    if (!type_is_ranked(expanded) || !type_is_ranked(collapsed))
        return true;
    if (groups->item_count != type_rank(collapsed))
        return tn_verify_error(v, u, op, "needs one group for each dimension of %s",
                               spell(v, collapsed));
    return !groups->item_count || count_grouped(groups) == type_rank(expanded) ||
           tn_verify_error(v, u, op, "needs its groups to list the dimensions of %s in order",
                           spell(v, expanded));
}

/* yields_element(value): of the first result of the op around this one. */
static bool verify_yields_element(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    OpId parent = op_parent(u, op);
    if (!EXISTS(parent) || !op_result_count(u, parent))
        return true;
    const Type *given = call_type(u, op, call, 0), *result = op_result_type(u, parent, 0);
    return given == result || types_match(given, type_element(result)) ||
           tn_verify_error(v, u, op, "yields %s, but its parent needs %s", spell(v, given),
                           spell(v, type_element(result)));
}

const Hook tn_shaped_hooks[] = {
    {"has_rank", .verify = verify_has_rank},
    {"has_dims", .verify = verify_has_dims},
    {"lists_each_dim", .verify = verify_lists_each_dim},
    {"slices", .verify = verify_slices},
    {"holds_shape", .verify = verify_holds_shape},
    {"groups_dims", .verify = verify_groups_dims},
    {"yields_element", .verify = verify_yields_element, .looks_around = true},
    {0},
};
