/* extents.c: an op that measures a temporary takes the size from its allocation instead. Otherwise
 * it would count as a use, and a buffer of the same size could not take the temporary's place.
 *
 *     %t = memref.alloc(%n)                  %t = memref.alloc(%n)
 *     %size = memref.dim %t, %c0     ->      %d = memref.alloc(%n)
 *     %d = memref.alloc(%size) */
#include "pass/remove/rewrites.h"

/* The dimension of the buffer that the op gives, or DYNAMIC. */
static int64_t measured_dimension(const Schedule *s, OpId op, const Buffer *buffer)
{
    const Unit *u = s->unit;
    VEC_EACH(const Call, fold, op_def(u, op)->folding.folds) {
        if (!fold->hook->gives_extent || !def_does_nothing(op_def(u, op)) ||
            op_result_count(u, op) != 1 || op_result_type(u, op, 0)->kind != TYPE_INDEX)
            continue;
        ValueId shaped = tn_op_group_value(u, op, fold->args.at[0]);
        int64_t dim = tn_value_number(u, tn_op_group_value(u, op, fold->args.at[1]));
        if (EXISTS(shaped) && SAME(tn_strip_casts(u, shaped), buffer->whole) && dim >= 0 &&
            dim < type_rank(whole_type(s->all, buffer)))
            return dim;
    }
    return DYNAMIC;
}

static void forward_extents(Schedule *s, Buffer *buffer)
{
    Unit *u = s->unit;
    VEC_EACH(const Mention, mention, buffer->mentions) {
        OpId op = tn_mentioning_op(s, mention);
        int64_t dim = EXISTS(op) ? measured_dimension(s, op, buffer) : DYNAMIC;
        if (dim == DYNAMIC || !tn_begin_rewrite(s))
            continue;
        Builder b = {u, cursor_before(u, op), op};
        Extent size = tn_extent_of(s->all, buffer, whole_type(s->all, buffer), (uint32_t)dim);
        tn_value_replace_uses(u, op_result(u, op, 0),
                              size.number == DYNAMIC
                                  ? size.value
                                  : tn_build_constant(&b, u->ctx->index_type, size.number));
        tn_op_erase(u, op);
    }
}

void tn_forward_extents(Schedule *s)
{
    VEC_EACH(Buffer *const, buffer, s->mentioned)
        if (is_temporary(*buffer) && is_of_block(s, *buffer) && (*buffer)->is_allocation)
            forward_extents(s, *buffer);
}
