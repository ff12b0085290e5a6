/* slices.c: tells that two slices of one buffer lie side by side, where their offsets and sizes are
 * known only as formulas.
 *
 *     %left = memref.subview %d[0] [%m] [1]
 *     %right = memref.subview %d[%m] [%n] [1]          %m - (0 + %m) is never negative */
#include "memory/size.h"
#include "pass/remove/windows.h"

/* The op that cuts the view from a whole buffer and keeps its rank, or none. */
static OpId slicer_of(Buffers *all, ValueId view)
{
    const Unit *u = all->unit;
    OpId op = value_defining_op(u, view);
    ValueId source = EXISTS(op) ? tn_viewed_value(u, op) : (ValueId){0};
    bool is_slice = EXISTS(source) && !op_def(u, op)->is_users &&
                    op_def(u, op)->aliases.at[0].placement == PLACED_SLICE &&
                    type_rank(value_type(u, source)) == type_rank(value_type(u, view)) &&
                    tn_is_whole(all, source);
    return is_slice ? op : (OpId){0};
}

/* Where the slice starts along one dimension, if it steps by 1 there. */
static Size start_of(Buffers *all, OpId slicer, uint32_t dim)
{
    const Unit *u = all->unit;
    const Ref *where = op_def(u, slicer)->aliases.at[0].where;
    const int64_t *offsets = op_attr(u, slicer, where[1].index)->ints;
    if (op_attr(u, slicer, where[3].index)->ints[dim] != 1)
        return UNKNOWN_SIZE;
    if (offsets[dim] != DYNAMIC)
        return size_of_number(offsets[dim]);
    uint32_t place = tn_op_group(u, slicer, where[0]).first + tn_count_dynamic(offsets, dim);
    return tn_dimension(all->model, op_operand(u, slicer, place), NO_DIMENSION);
}

static bool ends_before(Buffers *all, OpId first, OpId second, uint32_t dim)
{
    Arena *arena = all->arena;
    Size size = tn_dimension(all->model, op_result(all->unit, first, 0), dim);
    Size end = tn_size_add(arena, start_of(all, first, dim), size);
    Size gap = tn_size_add(arena, start_of(all, second, dim),
                           tn_size_multiply(arena, end, size_of_number(-1)));
    return size_is_known(gap) && !gap.count && gap.number >= 0;
}

bool tn_slices_are_apart(Buffers *all, ValueId a, ValueId b)
{
    const Unit *u = all->unit;
    OpId first = slicer_of(all, tn_strip_casts(u, a)),
         second = slicer_of(all, tn_strip_casts(u, b));
    if (!EXISTS(first) || !EXISTS(second) ||
        !SAME(tn_strip_casts(u, tn_viewed_value(u, first)),
              tn_strip_casts(u, tn_viewed_value(u, second))))
        return false;
    for (uint32_t dim = 0; dim < type_rank(op_result_type(u, first, 0)); dim++)
        if (ends_before(all, first, second, dim) || ends_before(all, second, first, dim))
            return true;
    return false;
}
