/* fold.c: a temporary that only holds other elements, or one scalar, need not exist if it is only
 * read. Its readers take the source, for as long as nothing changes that.
 *
 *     transpose ins(%w) outs(%t)                %t = %w, with its strides swapped
 *     matmul ins(%x, %t)               ->       matmul ins(%x, %t)
 *
 *     fill ins(%zero) outs(%z)
 *     copy %z, %sum                    ->       fill ins(%zero) outs(%sum)
 *
 * Steps are taken in order, so a chain folds link by link, and each temporary is looked at once. */
#include "analysis/exact_access.h"
#include "ir/clone.h"
#include "pass/remove/rewrites.h"

static bool is_only_read_after(const Schedule *s, Buffer *temporary, uint32_t step)
{
    if (!is_removable(s, temporary))
        return temporary->obstacle ? false : stays(temporary, "it is needed after its block");
    return (temporary->first == step && !tn_may_change(s, temporary, step, temporary->last)) ||
           stays(temporary, "it is written again");
}

static void fold_move(Schedule *s, uint32_t step, const KernelOperand *input,
                      const KernelOperand *output)
{
    Substitute substitute;
    Buffer *temporary = tn_buffer_of(s->all, output->value);
    Buffer *source = tn_buffer_of(s->all, input->value);
    if (source == temporary || !is_only_read_after(s, temporary, step) ||
        !tn_substitute_for(s->all, input, output, &substitute))
        return;
    if (tn_may_change(s, source, step, temporary->last)) {
        stays(temporary, "its source may change before it is read");
        return;
    }
    if (!tn_can_redirect(s, &substitute, step))
        return;
    LoadChanges changes = {0};
    VEC_PUSH(s->turn, changes, removal_of(temporary));
    tn_plan_longer_life(s, &changes, source, step, temporary->last);
    if (!tn_try_load_changes(&s->loads, changes)) {
        stays(temporary, "keeping its source alive would raise the peak");
    } else if (tn_begin_rewrite(s)) {
        tn_lengthen_life(s, source, step, temporary->last);
        tn_redirect(s, &substitute, step);
    }
}

typedef enum { TAKES_NOTHING, TAKES_AS_FILL, TAKES_AS_LOAD, TAKES_IN_BODY, TAKES_AS_INPUT } Taking;

static bool reads_only_as_input(Schedule *s, const Kernel *kernel, const Buffer *filled)
{
    VEC_EACH(const KernelOperand, operand, kernel->operands)
        if (tn_buffer_of(s->all, operand->value) == filled &&
            (operand->is_written ||
             value_type(s->unit, operand->value)->type != whole_type(s->all, filled)->type))
            return false;
    return true;
}

/* How an op that reads a filled buffer can take the scalar instead. */
static Taking way_to_take(Schedule *s, OpId op, const Buffer *filled, Kernel *kernel)
{
    const Unit *u = s->unit;
    const OpDef *def = op_def(u, op);
    OpAccess access = tn_access_of(u, op);
    if (access.kind == ACCESS_LOAD && !access.wide && def->effects.count == 1 &&
        !tn_op_is_fixed(u, op) && value_type(u, access.value) == whole_type(s->all, filled)->type)
        return TAKES_AS_LOAD;
    if (!def->kernel.subscripts.hook || !tn_kernel_of(s->turn, s->all->model, op, kernel) ||
        !reads_only_as_input(s, kernel, filled))
        return TAKES_NOTHING;
    const KernelOperand *output = tn_sole_output(s, kernel);
    const KernelOperand *input = output ? tn_moved_input(u, kernel, output) : NULL;
    if (input && kernel->operands.count == 2 && output->is_one_to_one &&
        tn_can_build_move(s->all, value_type(u, output->value)) && !op_extra(u, op)->discardable)
        return TAKES_AS_FILL;
    if (tn_kernel_is_editable(u, kernel) && !(def->traits & TRAIT_EQUAL_GROUPS) &&
        tn_keeps_its_loops(s, kernel, filled, 0))
        return TAKES_IN_BODY;
    return def->kernel.takes_scalars ? TAKES_AS_INPUT : TAKES_NOTHING;
}

static void give_scalar(Schedule *s, Taking taking, OpId op, const Kernel *kernel,
                        const Buffer *filled, ValueId scalar)
{
    Unit *u = s->unit;
    if (taking == TAKES_AS_LOAD) {
        tn_value_replace_uses(u, tn_access_of(u, op).value, scalar);
        tn_op_erase(u, op);
        return;
    }
    if (taking == TAKES_AS_FILL) {
        Builder b = {u, cursor_before(u, op), op};
        tn_replace_op(s, op, tn_build_move(&b, "fill", scalar, VEC_LAST(kernel->operands).value));
        return;
    }
    VEC_EACH(const KernelOperand, operand, kernel->operands) {
        if (tn_buffer_of(s->all, operand->value) != filled)
            continue;
        if (taking == TAKES_AS_INPUT)
            tn_op_set_operand(u, op, operand->operand, scalar);
        else
            tn_value_replace_uses(u, block_argument(u, kernel->body, operand->operand), scalar);
    }
    if (taking == TAKES_IN_BODY)
        tn_drop_kernel_inputs(s, op, filled);
}

/* A constant from the fill's own body is made again before it. */
static ValueId scalar_outside(Schedule *s, uint32_t step, ValueId scalar)
{
    Unit *u = s->unit;
    OpId maker = value_defining_op(u, scalar);
    if (!EXISTS(maker) || tn_step_of(s, maker) != step)
        return scalar;
    OpId copy = tn_op_clone(u, u, maker, &(ValueMap){.arena = s->arena});
    tn_op_insert(u, copy, cursor_before(u, s->steps.at[step]));
    return op_result(u, copy, value_at(u, scalar)->place);
}

/* Each reader before the next write is served by itself, since that lengthens no life. */
static void fold_fill(Schedule *s, uint32_t step, Buffer *filled, ValueId scalar, bool only_copies)
{
    if (!is_temporary(filled) || tn_memory_in_block(s, filled) != filled)
        return;
    bool is_needed = !is_removable(s, filled) || filled->first != step;
    for (uint32_t i = tn_first_mention(filled, step + 1); i < filled->mentions.count; i++) {
        const Mention *mention = &filled->mentions.at[i];
        OpId op = tn_mentioning_op(s, mention);
        Kernel kernel;
        if (tn_may_change(s, filled, step, mention->step)) {
            stays(filled, "it is written again");
            return;
        }
        if (!EXISTS(op) || !tn_op_has_buffer(s->all, op, filled))
            continue;
        Taking taking = way_to_take(s, op, filled, &kernel);
        if (taking == TAKES_NOTHING || (only_copies && taking != TAKES_AS_FILL)) {
            is_needed = !stays(filled, "an op that has it cannot take a scalar");
        } else if (tn_begin_rewrite(s)) {
            scalar = scalar_outside(s, step, scalar);
            filled->is_changed = true;
            give_scalar(s, taking, op, &kernel, filled, scalar);
        }
    }
    if (!is_needed && tn_begin_rewrite(s)) {
        tn_change_load(&s->loads, removal_of(filled));
        tn_op_erase(s->unit, s->steps.at[step]);
        tn_erase_buffer(s, filled);
    }
}

static void fold_all(Schedule *s, bool only_copies)
{
    for (uint32_t step = 0; step < s->steps.count; step++) {
        Kernel kernel;
        const KernelOperand *output =
            tn_turn_to_kernel(s, step, &kernel) ? tn_sole_output(s, &kernel) : NULL;
        Buffer *written = output ? tn_buffer_of(s->all, output->value) : NULL;
        if (!written || !is_temporary(written) || tn_memory_in_block(s, written) != written ||
            tn_overwriting_operand(s, &kernel, written) != output)
            continue;
        const KernelOperand *input = tn_moved_input(s->unit, &kernel, output);
        ValueId scalar = tn_filled_value(s->unit, &kernel, output);
        if (EXISTS(scalar))
            fold_fill(s, step, written, scalar, only_copies);
        else if (input && (!only_copies || tn_has_same_subscripts(s->unit, input, output)))
            fold_move(s, step, input, output);
    }
}

void tn_fold_copies(Schedule *s)
{
    fold_all(s, true);
}

void tn_fold_moves(Schedule *s)
{
    fold_all(s, false);
}

static bool reads_only_constants(Schedule *s, const Kernel *kernel)
{
    VEC_EACH(const KernelOperand, operand, kernel->operands) {
        const Buffer *buffer = tn_buffer_of(s->all, operand->value);
        if (buffer && operand->is_read && buffer->memory != s->all->constants)
            return false;
    }
    return true;
}

/* Only a buffer's first step moves, so the steps that others move to stay where they are. */
void tn_sink_fills(Schedule *s)
{
    VEC_EACH(Buffer *const, each, s->mentioned) {
        Buffer *buffer = *each;
        Kernel kernel;
        if (!is_temporary(buffer) || !is_of_block(s, buffer) || !buffer->is_allocation ||
            !tn_turn_to_kernel(s, buffer->first, &kernel) || !reads_only_constants(s, &kernel))
            continue;
        const KernelOperand *output = tn_sole_output(s, &kernel);
        uint32_t next = tn_first_mention(buffer, buffer->first + 1);
        if (!output || tn_buffer_of(s->all, output->value) != buffer ||
            next == buffer->mentions.count ||
            !(tn_moved_input(s->unit, &kernel, output) ||
              EXISTS(tn_filled_value(s->unit, &kernel, output))))
            continue;
        uint32_t step = buffer->mentions.at[next].step;
        if (tn_load_rises_between(&s->loads, buffer->first, step) && tn_begin_rewrite(s)) {
            tn_op_move(s->unit, kernel.op, cursor_before(s->unit, s->steps.at[step]));
            buffer->is_changed = true;
        }
    }
}
