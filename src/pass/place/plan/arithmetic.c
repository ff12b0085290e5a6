/* arithmetic.c: builds the ops that compute sizes and offsets. All go to one place, so a number
 * that is asked for twice is computed once. */
#include "pass/place/plan/plan.h"

typedef enum { ADD, MULTIPLY, AND, MAXIMUM } Operation;

ValueId tn_compute_constant(Calculator *c, int64_t number)
{
    uint32_t *known =
        tn_index_map_slot(c->arena, &c->constants, (uint64_t)number ^ (uint64_t)DYNAMIC);
    if (!*known)
        *known = tn_build_constant(&c->builder, c->builder.unit->ctx->index_type, number).index;
    return (ValueId){*known};
}

/* An operand that is none leaves the other as it is. */
static ValueId compute(Calculator *c, Operation operation, ValueId left, ValueId right)
{
    static const char *const ROLES[] = {"add", "multiply", "and", "unsigned-maximum"};
    if (!EXISTS(left) || !EXISTS(right))
        return EXISTS(left) ? left : right;
    uint32_t *known =
        tn_index_map_slot(c->arena, &c->results[operation], pair_key(left.index, right.index));
    if (!*known)
        *known = tn_build_binary(&c->builder, ROLES[operation], left, right).index;
    return (ValueId){*known};
}

static ValueId scale(Calculator *c, ValueId value, int64_t multiple)
{
    return multiple == 1 ? value : compute(c, MULTIPLY, value, tn_compute_constant(c, multiple));
}

static ValueId shift(Calculator *c, ValueId value, int64_t number)
{
    return !number && EXISTS(value) ? value
                                    : compute(c, ADD, value, tn_compute_constant(c, number));
}

static ValueId compute_factor(Calculator *c, Factor factor)
{
    ValueId value = c->value_for ? c->value_for(c->state, factor.value) : factor.value;
    if (factor.dim == NO_DIMENSION)
        return value;
    uint32_t *known = tn_index_map_slot(c->arena, &c->sizes, pair_key(value.index, factor.dim));
    if (!*known)
        *known = tn_build_extent(&c->builder, tn_build_size(&c->builder, value, factor.dim)).index;
    return (ValueId){*known};
}

ValueId tn_compute_formula(Calculator *c, Size size)
{
    ValueId sum = {0};
    for (uint32_t i = 0; i < size.count; i++) {
        ValueId product = {0};
        for (uint32_t k = 0; k < size.terms[i].degree; k++)
            product = compute(c, MULTIPLY, product, compute_factor(c, size.terms[i].factors[k]));
        sum = compute(c, ADD, sum, scale(c, product, size.terms[i].coefficient));
    }
    return shift(c, sum, size.number);
}

ValueId tn_compute_rounded(Calculator *c, ValueId value, int64_t rounding)
{
    if (rounding == 1)
        return value;
    value = shift(c, value, rounding - 1);
    return compute(c, AND, value, tn_compute_constant(c, -rounding));
}

ValueId tn_compute_offset(Calculator *c, Offset offset, const ValueId *units, int64_t extra)
{
    ValueId maximum = {0};
    for (uint32_t i = 0; i < offset.count; i++) {
        ValueId sum = {0};
        for (uint32_t k = 0; k < MOST_UNITS; k++)
            if (offset.sums[i].multiples[k])
                sum = compute(c, ADD, sum, scale(c, units[k], offset.sums[i].multiples[k]));
        maximum = compute(c, MAXIMUM, maximum, shift(c, sum, offset.sums[i].constant));
    }
    return shift(c, maximum, extra);
}
