/* copies.c: MLIR's test for a copy that needs no loop. */
#include "analysis/copies.h"

/* The inner dimensions have no gaps, and each of the others has one element. */
static bool has_plain_strides(const Type *type, const int64_t *strides)
{
    uint32_t dim = type_rank(type);
    for (int64_t plain = 1; dim && strides[dim - 1] == plain; dim--)
        plain *= type->ints[dim - 1];
    while (dim && type->ints[dim - 1] == 1)
        dim--;
    return !dim;
}

static bool is_contiguous(Context *ctx, const Type *type)
{
    if (type->kind != TYPE_MEMREF || !memref_layout(type))
        return type->kind == TYPE_MEMREF;
    Arena *scratch = tn_scratch_open(ctx);
    int64_t offset = 0, *strides = ARENA_ARRAY(scratch, int64_t, type_rank(type));
    bool is_plain = tn_element_count(type) > 0 && tn_memref_strides(type, &offset, strides) &&
                    has_plain_strides(type, strides);
    tn_scratch_close(ctx, scratch);
    return is_plain;
}

bool tn_is_strided_copy(const Unit *u, OpId op)
{
    return ref_exists(op_def(u, op)->block_write.source) && op_plays(u, op, "copy") &&
           !(is_contiguous(u->ctx, op_operand_type(u, op, 0)) &&
             is_contiguous(u->ctx, op_operand_type(u, op, 1)));
}
