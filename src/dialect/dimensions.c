/* dimensions.c: checks for ops that reorder, add or drop the dimensions of a shape. */
#include "dialect/common.h"

/* Which of `rank` dimensions the attribute lists, or NULL after an error. */
static const bool *listed_dims(Verifier *v, const Unit *u, OpId op, Ref attr, uint32_t rank)
{
    const Attr *list = op_attr(u, op, attr.index);
    bool *listed = ARENA_ARRAY(v->scratch, bool, rank + 1);
    for (uint32_t i = 0; i < list->int_count; i++) {
        if (list->ints[i] < 0 || list->ints[i] >= rank) {
            tn_verify_error(v, u, op, "has %lld in '%.*s', but the rank is %u",
                            (long long)list->ints[i], TEXT_ARG(attr.name), rank);
            return NULL;
        }
        listed[list->ints[i]] = true;
    }
    return listed;
}

/* permutes_dims(source, result, permutation) */
static bool verify_permutes(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *source = call_type(u, op, call, 0), *result = call_type(u, op, call, 1);
    const Attr *order = call_attr(u, op, call, 2);
    uint32_t rank = type_rank(source);
    const bool *listed = listed_dims(v, u, op, call_part(call, 2), rank);
    if (!listed)
        return false;
    bool agrees = order->int_count == rank && type_rank(result) == rank;
    for (uint32_t i = 0; agrees && i < rank; i++)
        agrees = listed[i] && result->ints[i] == source->ints[order->ints[i]];
    return agrees || tn_verify_error(v, u, op, "does not permute %s into %s", spell(v, source),
                                     spell(v, result));
}

/* drops_dims(larger, smaller, dimensions) */
static bool verify_drops(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *larger = call_type(u, op, call, 0), *smaller = call_type(u, op, call, 1);
    if (!larger || !smaller)
        return true;
    const bool *listed = listed_dims(v, u, op, call_part(call, 2), type_rank(larger));
    if (!listed)
        return false;
    uint32_t kept = 0;
    bool agrees = true;
    for (uint32_t i = 0; agrees && i < type_rank(larger); i++)
        if (!listed[i])
            agrees = kept < type_rank(smaller) && smaller->ints[kept++] == larger->ints[i];
    return (agrees && kept == type_rank(smaller)) ||
           tn_verify_error(v, u, op, "has %s, which without its '%.*s' is not the shape of %s",
                           spell(v, larger), TEXT_ARG(call_part(call, 2).name), spell(v, smaller));
}

const Hook tn_dimensions_hooks[] = {
    {"permutes_dims", .verify = verify_permutes},
    {"drops_dims", .verify = verify_drops},
    {0},
};
