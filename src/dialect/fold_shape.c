/* fold_shape.c: sizes and ranks that a type or an allocation gives away, and idle copies. */
#include "dialect/fold.h"

/* sized_by(sizes): the operands are the dynamic sizes of the op's result, in order. */
static ValueId find_size(const Unit *u, OpId op, const Call *call, uint32_t dim)
{
    Span sizes = named_operands(u, op, call, 0);
    uint32_t place = tn_count_dynamic(op_result_type(u, op, 0)->ints, dim);
    return place < sizes.count ? op_operand(u, op, sizes.first + place) : (ValueId){0};
}

static ValueId dynamic_size(const Unit *u, ValueId shaped, uint32_t dim)
{
    OpId op = value_defining_op(u, shaped);
    if (!EXISTS(op) || op_result_count(u, op) != 1)
        return (ValueId){0};
    VEC_EACH(const Call, call, op_def(u, op)->folding.folds)
        if (call->hook->size)
            return call->hook->size(u, op, call, dim);
    return (ValueId){0};
}

/* dimension(shaped, index) */
static Folded fold_dimension(const Unit *u, OpId op, const Call *call, uint32_t result)
{
    ValueId shaped = named_operand(u, op, call, 0);
    Integer dim;
    if (!EXISTS(shaped) || !tn_value_integer(u, named_operand(u, op, call, 1), &dim) ||
        dim.bits >= type_rank(value_type(u, shaped)))
        return NOT_FOLDED;
    int64_t size = value_type(u, shaped)->ints[dim.bits];
    return size == DYNAMIC ? folded_value(dynamic_size(u, shaped, (uint32_t)dim.bits))
                           : folded_integer(u, op_result_type(u, op, result), (uint64_t)size);
}

/* rank(shaped) */
static Folded fold_rank(const Unit *u, OpId op, const Call *call, uint32_t result)
{
    ValueId shaped = named_operand(u, op, call, 0);
    if (!EXISTS(shaped) || !type_is_ranked(value_type(u, shaped)))
        return NOT_FOLDED;
    return folded_integer(u, op_result_type(u, op, result), type_rank(value_type(u, shaped)));
}

/* idle_if_same(a, b) */
static bool are_same(const Unit *u, OpId op, const Call *call)
{
    ValueId first = named_operand(u, op, call, 0);
    return EXISTS(first) && SAME(first, named_operand(u, op, call, 1));
}

const Hook tn_fold_shape_hooks[] = {
    {"sized_by", .size = find_size},
    {"dimension", .fold = fold_dimension, .gives_extent = true},
    {"rank", .fold = fold_rank},
    {"idle_if_same", .is_idle = are_same},
    {0},
};
