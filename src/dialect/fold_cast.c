/* fold_cast.c: casts of constants, casts to the same type, and casts there and back. */
#include <math.h>

#include "dialect/fold.h"

enum { UNSIGNED, SIGNED };

/* same_type(): the op does nothing if its results have the types of its operands. */
static Folded fold_same_type(const Unit *u, OpId op, const Call *call, uint32_t result)
{
    (void)call;
    /* Each result asks, so a long list would cost its square. */
    enum { MOST_VALUES = 16 };
    uint32_t count = op_result_count(u, op);
    if (count != op_operand_count(u, op) || count > MOST_VALUES)
        return NOT_FOLDED;
    for (uint32_t i = 0; i < count; i++)
        if (op_operand_type(u, op, i) != op_result_type(u, op, i))
            return NOT_FOLDED;
    return folded_value(op_operand(u, op, result));
}

/* round_trip(): the same, and the op undoes another of its kind. */
static Folded fold_round_trip(const Unit *u, OpId op, const Call *call, uint32_t result)
{
    Folded same = fold_same_type(u, op, call, result);
    if (EXISTS(same.value) || !op_maps(u, op, 1))
        return same;
    OpId inner = value_defining_op(u, op_operand(u, op, 0));
    bool is_alike = EXISTS(inner) && op_def(u, inner) == op_def(u, op) && op_maps(u, inner, 1);
    return is_alike ? folded_value(op_operand(u, inner, 0)) : NOT_FOLDED;
}

/* An f32 is converted directly: by way of a double it would be rounded twice. */
static double integer_to_real(const Type *type, Integer x, bool is_signed)
{
    if (type->number == 32)
        return is_signed ? (float)integer_signed(x) : (float)x.bits;
    return is_signed ? (double)integer_signed(x) : (double)x.bits;
}

/* A number that does not fit is poison. */
static Folded real_to_integer(const Unit *u, const Type *type, double real, bool is_signed)
{
    if (!integer_width(type))
        return NOT_FOLDED;
    double half = (double)((uint64_t)1 << (integer_width(type) - 1));
    if (is_signed && real >= -half && real < half)
        return folded_integer(u, type, (uint64_t)(int64_t)real);
    return !is_signed && real > -1 && real < 2 * half ? folded_integer(u, type, (uint64_t)real)
                                                      : NOT_FOLDED;
}

static uint64_t extended(Integer x, bool is_signed)
{
    return is_signed ? (uint64_t)integer_signed(x) : x.bits;
}

static Folded cast_integer(const Unit *u, OpId op, const Call *call, Integer x)
{
    bool is_signed = call->hook->variant == SIGNED;
    const Type *type = op_result_type(u, op, 0);
    if (type_is_real(type))
        return folded_constant(tn_real_attr(u->ctx, type, integer_to_real(type, x, is_signed)));
    bool depends_on_width = op_operand_type(u, op, 0)->kind == TYPE_INDEX && type->number > 32 &&
                            extended(integer_of(x.bits, 32), is_signed) != x.bits;
    return is_portable(call) && depends_on_width ? NOT_FOLDED
                                                 : folded_integer(u, type, extended(x, is_signed));
}

/* Whether every integer of one type comes back from the other. An index may have only 32 bits. */
static bool survives(const Type *outer, const Type *middle)
{
    outer = type_element(outer);
    middle = type_element(middle);
    if (outer->kind > TYPE_INDEX || middle->kind > TYPE_INDEX)
        return false;
    return (outer->kind == TYPE_INDEX ? 64 : outer->number) <=
           (middle->kind == TYPE_INDEX ? 32 : middle->number);
}

/* signed_cast(["portable"]), unsigned_cast(["portable"]): between integers, or to or from floats.
 */
static Folded fold_number_cast(const Unit *u, OpId op, const Call *call, uint32_t result)
{
    if (!op_maps(u, op, 1))
        return NOT_FOLDED;
    ValueId operand = op_operand(u, op, 0);
    const Type *type = op_result_type(u, op, result);
    Integer integer;
    double real = 0;
    if (tn_value_integer(u, operand, &integer))
        return cast_integer(u, op, call, integer);
    if (tn_value_real(u, operand, &real))
        return real_to_integer(u, type, real, call->hook->variant == SIGNED);
    if (defining_hook(u, operand, 1)->fold != fold_number_cast ||
        !survives(type, value_type(u, operand)))
        return NOT_FOLDED;
    return folded_value(op_operand(u, value_defining_op(u, operand), 0));
}

/* bit_cast(): a round trip, and between a constant's bits as an integer and as a float. */
static Folded fold_bit_cast(const Unit *u, OpId op, const Call *call, uint32_t result)
{
    if (!op_maps(u, op, 1))
        return NOT_FOLDED;
    ValueId operand = op_operand(u, op, 0);
    const Type *type = op_result_type(u, op, result);
    Integer integer;
    double real = 0;
    if (type_is_real(type) && tn_value_integer(u, operand, &integer))
        return folded_constant(tn_real_attr(u->ctx, type, tn_real_of_bits(type, integer.bits)));
    if (integer_width(type) && tn_value_real(u, operand, &real) && !isnan(real))
        return folded_integer(u, type, tn_real_bits(value_type(u, operand), real));
    return fold_round_trip(u, op, call, result);
}

const Hook tn_fold_cast_hooks[] = {
    {"same_type", .fold = fold_same_type},
    {"round_trip", .fold = fold_round_trip},
    {"signed_cast", .fold = fold_number_cast, .variant = SIGNED},
    {"unsigned_cast", .fold = fold_number_cast, .variant = UNSIGNED},
    {"bit_cast", .fold = fold_bit_cast},
    {0},
};
