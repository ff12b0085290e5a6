/* in_place.c: a kernel writes over an input that dies there, if each iteration reads just the
 * element that it then writes.
 *
 *     %y = memref.alloc()
 *     exp ins(%x) outs(%y)          ->        exp ins(%x) outs(%x)
 *
 * The two buffers become one, which has the input's allocation and the output's end. So a chain
 * costs only the uses of each link. A copy that runs in place does nothing, and goes. */
#include "ir/clone.h"
#include "pass/remove/rewrites.h"

/* Whether two whole views give an iteration the same offset in their buffers. */
static bool has_same_place(Schedule *s, const Kernel *kernel, const KernelOperand *read,
                           const KernelOperand *written)
{
    Buffers *all = s->all;
    Layout layouts[2];
    if (!tn_is_whole(all, read->value) || !read->is_one_to_one)
        return false;
    if (!tn_static_layout(all, read->value, &layouts[0]) ||
        !tn_static_layout(all, written->value, &layouts[1]))
        return tn_has_same_subscripts(s->unit, read, written) &&
               whole_type(all, tn_buffer_of(all, read->value)) ==
                   whole_type(all, tn_buffer_of(all, written->value));
    int64_t differences[MAX_KERNEL_RANK] = {0};
    const KernelOperand *operands[] = {read, written};
    for (uint32_t i = 0; i < COUNT_OF(operands); i++)
        for (uint32_t dim = 0; dim < layouts[i].rank; dim++)
            if (operands[i]->loops[dim] >= 0)
                differences[operands[i]->loops[dim]] += (i ? -1 : 1) * layouts[i].strides[dim];
    for (uint32_t loop = 0; loop < kernel->loop_count; loop++)
        if (differences[loop])
            return false;
    return true;
}

static bool is_read_in_step(Schedule *s, const Kernel *kernel, const Buffer *input,
                            const KernelOperand *written)
{
    VEC_EACH(const KernelOperand, operand, kernel->operands)
        if (tn_buffer_of(s->all, operand->value) == input &&
            (operand->is_written || operand > written ||
             !has_same_place(s, kernel, operand, written)))
            return false;
    return tn_only_operands_mention(s, kernel, input);
}

/* What outlives its block may be freed, returned or kept by code that knows nothing of this. */
static bool can_stand_for(const Schedule *s, const Buffer *input, const Buffer *output)
{
    const Buffers *all = s->all;
    if (whole_type(all, input)->type != whole_type(all, output)->type)
        return false;
    if (!output->outlives_block)
        return !all->minds_alignment || tn_can_align(input, tn_assumed_alignment(output));
    if (input->is_on_stack != output->is_on_stack ||
        !tn_can_align(input, tn_assumed_alignment(output)))
        return false;
    if (input->is_allocation)
        return true;
    VEC_EACH(const Mention, mention, output->mentions)
        if (mention->mod_ref & MAY_FREE)
            return false;
    return input->may_be_returned && is_temporary(output) &&
           whole_type(all, input) == whole_type(all, output) &&
           !region_has_many_blocks(s->unit, block_at(s->unit, s->block)->region);
}

/* A free takes no view, so an output that lives on must have the allocation's own type. */
static void give_output_type(Schedule *s, Buffer *input, const Buffer *output)
{
    Unit *u = s->unit;
    OpId old = allocation_of(s->all, input);
    Builder b = {u, cursor_before(u, old), old};
    OpId allocation =
        tn_op_clone(u, u, allocation_of(s->all, output), &(ValueMap){.arena = s->arena});
    tn_op_insert(u, allocation, b.at);
    tn_set_step(s, allocation, tn_step_of(s, old));
    ValueId whole = op_result(u, allocation, 0);
    tn_set_buffer(s->all, whole, input);
    tn_value_replace_uses(u, input->whole, tn_build_reshape(&b, whole, whole_type(s->all, input)));
    tn_op_erase(u, old);
    input->whole = whole;
}

/* The free of the later life is the one that stays, if the merged buffer is to have one. */
static OpId merge_frees(Schedule *s, const Buffer *input, const Buffer *output)
{
    bool is_owned = !input->is_on_stack && !input->is_borrowed;
    OpId kept = EXISTS(output->free) || output->outlives_block ? output->free : input->free;
    OpId frees[] = {input->free, output->free};
    for (uint32_t i = 0; i < COUNT_OF(frees); i++)
        if (EXISTS(frees[i]) && !(is_owned && SAME(frees[i], kept)))
            tn_op_erase(s->unit, frees[i]);
    return is_owned ? kept : (OpId){0};
}

static void merge(Schedule *s, Buffer *input, Buffer *output)
{
    Unit *u = s->unit;
    Buffers *all = s->all;
    OpId old = allocation_of(all, output), anchor = tn_first_user(s, output->whole);
    int64_t own_alignment = input->alignment;
    tn_hoist(s, input->whole, anchor);
    output->free = merge_frees(s, input, output);
    if (output->outlives_block && whole_type(all, input) != whole_type(all, output))
        give_output_type(s, input, output);
    tn_align(all, input, own_alignment);
    tn_align(all, input, tn_assumed_alignment(output));
    Builder b = {u, cursor_before(u, anchor), old};
    tn_value_replace_uses(u, output->whole,
                          tn_build_reshape(&b, input->whole, whole_type(all, output)));
    tn_op_erase(u, old);
    input->merged_into = output;
    output->whole = input->whole;
    output->first = input->first;
    output->is_allocation = input->is_allocation;
    output->is_on_stack = input->is_on_stack;
    output->is_borrowed = input->is_borrowed;
    output->is_taken = input->is_borrowed && output->outlives_block;
    output->is_write_only = input->is_write_only;
    output->may_be_returned = input->may_be_returned;
    output->is_shared |= input->is_shared;
    output->alignment = input->alignment;
    output->bytes = input->bytes;
    output->is_changed = true;
    output->obstacle = input->obstacle;
}

static bool can_take_over(Schedule *s, const Kernel *kernel, Buffer *input, Buffer *output,
                          const KernelOperand *written)
{
    if (!is_local(s, input) || input->last != tn_step_of(s, kernel->op))
        return stays(output, "its inputs are still needed");
    if (!is_read_in_step(s, kernel, input, written))
        return stays(output, "its input is read at other places than it is written");
    return (can_stand_for(s, input, output) &&
            tn_can_hoist(s, input->whole, tn_first_user(s, output->whole))) ||
           stays(output, "its input has another type, alignment or kind of memory");
}

static void try_output(Schedule *s, const Kernel *kernel, Buffer *output, bool only_copies)
{
    const KernelOperand *written = tn_overwriting_operand(s, kernel, output);
    if (!written) {
        stays(output, "its first writer is not elementwise");
        return;
    }
    bool is_sole = tn_sole_output(s, kernel) == written;
    const KernelOperand *moved = is_sole ? tn_moved_input(s->unit, kernel, written) : NULL;
    VEC_EACH(const KernelOperand, operand, kernel->operands) {
        Buffer *input = tn_buffer_of(s->all, operand->value);
        if (!input || input == output || !operand->is_read || (only_copies && operand != moved) ||
            !can_take_over(s, kernel, input, output, written))
            continue;
        if (!tn_begin_rewrite(s))
            return;
        bool is_idle = moved && tn_buffer_of(s->all, moved->value) == input;
        merge(s, input, output);
        if (is_idle)
            tn_op_erase(s->unit, kernel->op);
        return;
    }
}

static void write_all_in_place(Schedule *s, bool only_copies)
{
    for (uint32_t step = 0; step < s->steps.count; step++) {
        Kernel kernel;
        if (!tn_turn_to_kernel(s, step, &kernel))
            continue;
        for (uint32_t i = 0; i < kernel.operands.count && !op_is_erased(s->unit, kernel.op); i++) {
            Buffer *output = tn_buffer_of(s->all, kernel.operands.at[i].value);
            if (kernel.operands.at[i].is_written && output->is_allocation &&
                is_of_block(s, output) && output->first == step)
                try_output(s, &kernel, output, only_copies);
        }
    }
}

void tn_copy_in_place(Schedule *s)
{
    write_all_in_place(s, true);
}

void tn_write_in_place(Schedule *s)
{
    write_all_in_place(s, false);
}
