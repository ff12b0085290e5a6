/* tensor.c: checks of the ops that make tensors. */
#include "dialect/common.h"

/* tensor_takes_indices(region, tensor) */
static bool verify_takes_indices(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    BlockId entry = op_entry_block(u, op, call_part(call, 0).index);
    Types indices = {0};
    for (uint32_t i = 0; i < type_rank(call_type(u, op, call, 1)); i++)
        VEC_PUSH(v->scratch, indices, v->ctx->index_type);
    return tn_verify_passed(v, u, op, indices, tn_argument_types(v->scratch, u, entry),
                            "its region");
}

/* tensor_joins(dim, inputs, result) */
static bool verify_joins(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *result = call_type(u, op, call, 2);
    Span inputs = call_span(u, op, call, 1);
    if (call_attr(u, op, call, 0)->number >= type_rank(result))
        return tn_verify_error(v, u, op, "joins along a dimension that %s lacks", spell(v, result));
    for (uint32_t i = 0; i < inputs.count; i++) {
        const Type *input = op_operand_type(u, op, inputs.first + i);
        if (type_rank(input) != type_rank(result) || !types_match(input->type, result->type))
            return tn_verify_error(v, u, op, "cannot make %s part of %s", spell(v, input),
                                   spell(v, result));
    }
    return true;
}

/* tensor_sized_or_copied(sizes, copy, tensor): a copy takes its sizes from the original. */
static bool verify_sized_or_copied(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    uint32_t count = call_span(u, op, call, 0).count;
    uint32_t wanted =
        call_span(u, op, call, 1).count ? 0 : tn_dynamic_size_count(call_type(u, op, call, 2));
    return count == wanted ||
           tn_verify_error(v, u, op, "needs %u dynamic sizes, but has %u", wanted, count);
}

/* tensor_like(memref): the tensor of the same shape and elements. */
static const Type *tensor_like(Context *ctx, const Attr *const *args)
{
    const Type *memref = args[0];
    if (attr_is(memref, TYPE_UNRANKED_MEMREF))
        return tn_intern(ctx, &(Attr){.kind = TYPE_UNRANKED_TENSOR, .type = memref->type});
    if (!attr_is(memref, TYPE_MEMREF))
        return NULL;
    return tn_intern(ctx, &(Attr){.kind = TYPE_TENSOR,
                                  .type = memref->type,
                                  .number = memref->number,
                                  .ints = memref->ints,
                                  .int_count = type_rank(memref)});
}

const Hook tn_tensor_hooks[] = {
    {"tensor_like", .type = tensor_like},
    {"tensor_takes_indices", .verify = verify_takes_indices},
    {"tensor_joins", .verify = verify_joins},
    {"tensor_sized_or_copied", .verify = verify_sized_or_copied},
    {0},
};
