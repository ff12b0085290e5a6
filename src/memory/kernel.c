/* kernel.c: reads a structured op as a kernel, from its definition's `kernel` statement.
 *
 * Such an op has no bounds of its own. A loop is as long as the dimensions that it is the subscript
 * of, and the program promises that those agree where their types do not show it. */
#include "analysis/effects.h"
#include "memory/nests.h"

static bool is_on_buffers(const Unit *u, OpId op, Span outputs)
{
    for (uint32_t i = 0; i < outputs.first + outputs.count; i++) {
        const Type *type = op_operand_type(u, op, i);
        if (type->kind != TYPE_MEMREF && (i >= outputs.first || type_is_shaped(type)))
            return false;
    }
    return outputs.count && !op_result_count(u, op);
}

/* A loop takes the first static size that it meets. */
static bool read_subscripts(const Unit *u, Kernel *kernel, KernelOperand *operand)
{
    const Call *call = &op_def(u, kernel->op)->kernel.subscripts;
    const Type *type = value_type(u, operand->value);
    Subscripts found;
    if (!call->hook->subscripts(u, kernel->op, call, operand->operand, &found) ||
        found.rank != type_rank(type) ||
        (operand->operand && found.loop_count != kernel->loop_count))
        return false;
    kernel->loop_count = found.loop_count;
    for (uint32_t dim = 0; dim < found.rank; dim++) {
        int8_t loop = operand->loops[dim] = found.loops[dim];
        if (loop < 0 || type->ints[dim] == DYNAMIC)
            continue;
        if (kernel->sizes[loop] == DYNAMIC)
            kernel->sizes[loop] = type->ints[dim];
        else if (kernel->sizes[loop] != type->ints[dim])
            operand->loops[dim] = SUBSCRIPT_IRREGULAR;
    }
    return true;
}

static void read_effects(const Unit *u, const Kernel *kernel, Span outputs, KernelOperand *operand)
{
    uint32_t place = operand->operand;
    operand->is_written = span_holds(outputs, place);
    if (!EXISTS(kernel->body)) {
        operand->is_read = !type_is_memref(value_type(u, operand->value)) ||
                           tn_effect_on(u, kernel->op, EFFECT_READ, operand_port(place));
        return;
    }
    ValueId argument = block_argument(u, kernel->body, place);
    operand->is_read = !operand->is_written || value_is_used(u, argument);
    operand->element = operand->is_read ? argument : (ValueId){0};
    if (operand->is_written)
        operand->result = op_operand(u, block_at(u, kernel->body)->last, place - outputs.first);
}

static bool structured_op_of(Arena *arena, const Unit *u, OpId op, Kernel *kernel)
{
    const KernelDef *def = &op_def(u, op)->kernel;
    Span outputs = tn_op_group(u, op, def->outputs);
    kernel->body = op_region_count(u, op) ? op_entry_block(u, op, 0) : (BlockId){0};
    if (!is_on_buffers(u, op, outputs) || (def->test.hook && !call_holds(u, op, &def->test)) ||
        (EXISTS(kernel->body) && !block_is_short(u, kernel->body)))
        return false;
    for (uint32_t loop = 0; loop < MAX_KERNEL_RANK; loop++)
        kernel->sizes[loop] = DYNAMIC;
    for (uint32_t i = 0; i < outputs.first + outputs.count; i++) {
        VEC_PUSH(arena, kernel->operands, (KernelOperand){op_operand(u, op, i), op, .operand = i});
        if (!read_subscripts(u, kernel, &VEC_LAST(kernel->operands)))
            return false;
        read_effects(u, kernel, outputs, &VEC_LAST(kernel->operands));
    }
    return true;
}

/* A subscript that is in bounds can only be 0 in a dimension of size 1. */
static void settle(const Unit *u, const Kernel *kernel, KernelOperand *operand)
{
    const Type *type = value_type(u, operand->value);
    uint32_t seen = 0;
    operand->is_one_to_one = true;
    for (uint32_t dim = 0; dim < type_rank(type); dim++) {
        if (type->ints[dim] == 1)
            operand->loops[dim] = SUBSCRIPT_ZERO;
        else if (operand->loops[dim] < 0 || seen & 1U << operand->loops[dim])
            operand->is_one_to_one = false;
        else
            seen |= 1U << operand->loops[dim];
    }
    for (uint32_t loop = 0; loop < kernel->loop_count; loop++)
        operand->is_one_to_one &= seen & 1U << loop || kernel->sizes[loop] == 1;
}

bool tn_kernel_of(Arena *arena, Model *model, OpId op, Kernel *kernel)
{
    const Unit *u = model->unit;
    const OpDef *def = op_def(u, op);
    if (op_is_erased(u, op) || !(def->kernel.subscripts.hook || def->trips.hook))
        return false;
    *kernel = (Kernel){.op = op};
    if (def->kernel.subscripts.hook ? !structured_op_of(arena, u, op, kernel)
                                    : !tn_nest_of(arena, model, op, kernel))
        return false;
    VEC_EACH(KernelOperand, operand, kernel->operands)
        settle(u, kernel, operand);
    return true;
}

uint32_t tn_kernel_counter(const Unit *u, const Kernel *kernel, ValueId value)
{
    if (kernel->is_nest)
        return nest_counter(kernel, value);
    OpId op = EXISTS(value) ? value_defining_op(u, value) : (OpId){0};
    if (!EXISTS(op) || !ref_exists(op_def(u, op)->counter) || op_is_erased(u, op) ||
        !SAME(op_at(u, op)->block, kernel->body))
        return NO_NODE;
    int64_t loop = op_attr(u, op, op_def(u, op)->counter.index)->number;
    return loop >= 0 && loop < kernel->loop_count ? (uint32_t)loop : NO_NODE;
}
