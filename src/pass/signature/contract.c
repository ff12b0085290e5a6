/* contract.c: an out-parameter takes the place of a buffer that the function allocated, and so does
 * each part of an arena that it is given later. Neither type says how that buffer was aligned, so
 * the function says what is enough for any buffer of the module:
 *
 *     func.func @f(%out: memref<4xf32>) attributes {tenure.alignment = 64 : i64} */
#include "base/order.h"
#include "memory/size.h"
#include "pass/signature/out_params.h"

static int64_t largest_element_alignment(Program *program, const Unit *u)
{
    DataLayout *layout = tn_data_layout(&program->layouts, u);
    int64_t largest = 0;
    FOR_EACH_OP_IN_UNIT(op, u) {
        for (uint32_t i = 0; i < op_result_count(u, op); i++) {
            const Type *type = op_result_type(u, op, i);
            if (type_is_memref(type))
                largest = max_i64(largest, tn_measure_element(layout, type->type).alignment);
        }
    }
    return largest;
}

void tn_state_alignment(const Conversion *c)
{
    Context *ctx = c->run->ctx;
    IndexMap selected = tn_selected_units(c->run);
    int64_t alignment = max_i64(c->alignment, MALLOC_ALIGNMENT);
    VEC_EACH(const Function, code, c->program->calls.functions) {
        if (!code->body)
            continue;
        /* An earlier run may have seen allocations that are gone now. */
        const Attr *stated = tn_op_attr_named(code->unit, code->op, ALIGNMENT_ATTR);
        alignment = max_i64(alignment, attr_is(stated, ATTR_INTEGER) ? stated->number : 0);
        alignment = max_i64(alignment, largest_element_alignment(c->program, code->body));
    }
    VEC_EACH(const Function, code, c->program->calls.functions)
        if (code->body && op_plays(code->unit, code->op, "function") &&
            tn_function_is_exported(code) && tn_index_map_get(&selected, pointer_key(code->unit)))
            tn_op_set_named_attr(code->unit, code->op, text_of(ALIGNMENT_ATTR),
                                 tn_integer_attr(ctx, ctx->i64_type, alignment));
}
