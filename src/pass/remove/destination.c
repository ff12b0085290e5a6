/* destination.c: a temporary that is copied somewhere is computed there in the first place.
 *
 *     matmul outs(%part)                       fill outs(%padded)
 *     fill outs(%padded)             ->        %inside = subview %padded
 *     copy %part, subview %padded              matmul outs(%inside)
 *
 * From the temporary's first mention to the copy, nothing may see the destination. There are three
 * exceptions: another part of its buffer, a first fill, which can go before, and a first kernel
 * that reads each element of the destination just where it writes the temporary. */
#include "pass/remove/rewrites.h"

/* The check of one copy looks at no more mentions than this, which keeps the sweep linear. */
enum { MOST_MENTIONS = 256 };

typedef struct {
    Schedule *schedule;
    uint32_t step;
    Substitute substitute;
    Buffer *temporary, *destination, *memory;
    OpId fill; /* the destination's, if that has to move */
} Delivery;

static bool is_apart(const Delivery *d, ValueId view)
{
    Buffers *all = d->schedule->all;
    return tn_views_are_apart(all, view, d->substitute.target) ||
           tn_slices_are_apart(all, view, d->substitute.target);
}

static bool can_hoist_operands(Schedule *s, const Kernel *kernel, ValueId scalar, OpId anchor)
{
    OpId maker = value_defining_op(s->unit, scalar);
    bool is_in_body = EXISTS(maker) && SAME(op_at(s->unit, maker)->block, kernel->body);
    return !kernel->is_nest && (is_in_body || tn_can_hoist(s, scalar, anchor)) &&
           tn_can_hoist(s, VEC_LAST(kernel->operands).value, anchor);
}

/* Its body has nothing that could depend on a value which comes later. */
static bool is_bare_fill(const Unit *u, const Kernel *kernel, ValueId scalar)
{
    FOR_EACH_OP(op, u, kernel->body)
        if (op_operand_count(u, op) && !op_may_end_block(u, op))
            return false;
    return kernel->operands.count == 1 ||
           (kernel->operands.count == 2 && SAME(kernel->operands.at[0].value, scalar));
}

static bool is_first_fill(Delivery *d, const Mention *mention)
{
    Schedule *s = d->schedule;
    Kernel kernel;
    if (mention != d->memory->mentions.at || d->memory != d->destination ||
        !d->destination->is_allocation || !is_of_block(s, d->destination) ||
        !tn_kernel_at(s, mention->step, &kernel))
        return false;
    const KernelOperand *output = tn_sole_output(s, &kernel);
    ValueId scalar = output ? tn_filled_value(s->unit, &kernel, output) : (ValueId){0};
    OpId anchor = s->steps.at[d->temporary->first];
    if (!EXISTS(scalar) || tn_buffer_of(s->all, output->value) != d->destination ||
        !is_bare_fill(s->unit, &kernel, scalar) || !can_hoist_operands(s, &kernel, scalar, anchor))
        return false;
    if (!tn_op_precedes(s->unit, kernel.op, anchor))
        d->fill = kernel.op;
    return true;
}

static bool has_other_parts(Delivery *d, OpId op)
{
    Schedule *s = d->schedule;
    bool has_any = false;
    for (uint32_t i = 0; i < op_operand_count(s->unit, op); i++) {
        ValueId value = op_operand(s->unit, op, i);
        const Buffer *buffer = tn_buffer_of(s->all, value);
        if (!buffer || tn_memory_in_block(s, buffer) != d->memory)
            continue;
        if (!tn_takes_any_layout(s->unit, op, i) || tn_op_has_effect_anywhere(s->unit, op) ||
            !is_apart(d, value))
            return false;
        has_any = true;
    }
    return has_any;
}

static bool updates_in_place(Delivery *d)
{
    Schedule *s = d->schedule;
    const Unit *u = s->unit;
    Kernel kernel;
    const KernelOperand *written = tn_kernel_at(s, d->temporary->first, &kernel)
                                       ? tn_overwriting_operand(s, &kernel, d->temporary)
                                       : NULL;
    if (!written || !SAME(tn_strip_casts(u, written->value), d->substitute.shape) ||
        !tn_only_operands_mention(s, &kernel, d->memory))
        return false;
    VEC_EACH(const KernelOperand, operand, kernel.operands) {
        const Buffer *buffer = tn_buffer_of(s->all, operand->value);
        if (!buffer || tn_memory_in_block(s, buffer) != d->memory || is_apart(d, operand->value))
            continue;
        if (operand->is_written || operand > written ||
            !SAME(tn_strip_casts(u, operand->value), d->substitute.target) ||
            !tn_has_same_subscripts(u, operand, written))
            return false;
    }
    return true;
}

static bool is_unseen_by_mentions(Delivery *d)
{
    Schedule *s = d->schedule;
    uint32_t first = tn_first_mention(d->memory, d->temporary->first);
    uint32_t end = tn_first_mention(d->memory, d->step);
    if (end - first > MOST_MENTIONS)
        return false;
    bool starts_in_place = first < end &&
                           d->memory->mentions.at[first].step == d->temporary->first &&
                           updates_in_place(d);
    for (const Mention *at = d->memory->mentions.at + first; at < d->memory->mentions.at + end;
         at++) {
        OpId op = tn_mentioning_op(s, at);
        bool only_measures = EXISTS(op) && !at->mod_ref && !op_gives(s->unit, op, type_is_pointer);
        if (EXISTS(op) && !only_measures && !(starts_in_place && at->step == d->temporary->first) &&
            !has_other_parts(d, op) && !is_first_fill(d, at))
            return false;
    }
    return true;
}

/* What earlier rewrites of this sweep have added is in no list of mentions. Each of those reaches
 * at least as far as the ones before it, so only the last few can matter. */
static bool is_unseen_by_earlier_parts(Delivery *d)
{
    const Buffer *memory = d->memory;
    for (uint32_t i = memory->added.count;
         i-- > 0 && memory->added.at[i].to >= d->temporary->first;)
        if (memory->added.count - i > MOST_MENTIONS || !is_apart(d, memory->added.at[i].view))
            return false;
    return true;
}

/* What is neither an argument nor an allocation may be any argument that shares its memory. */
static bool would_read_write_only(const Delivery *d)
{
    const Buffer *destination = d->destination;
    bool is_itself = destination->is_borrowed || destination->is_allocation;
    if (!(is_itself ? destination : destination->memory)->is_write_only)
        return false;
    VEC_EACH(const Mention, mention, d->temporary->mentions)
        if (mention->step != d->step && mention->mod_ref & MAY_READ)
            return true;
    return false;
}

static bool can_deliver(Delivery *d)
{
    Schedule *s = d->schedule;
    Buffer *temporary = d->temporary;
    if (temporary->added.count) {
        s->wants_another = true;
        return false;
    }
    if (tn_may_change(s, temporary, d->step, temporary->last) ||
        tn_may_change(s, d->destination, d->step, temporary->last))
        return stays(temporary, "it and its copy differ while it is still read");
    if (would_read_write_only(d))
        return stays(temporary, "it is read, and its copy's destination may only be written");
    if (!is_unseen_by_earlier_parts(d) || !is_unseen_by_mentions(d))
        return stays(temporary, "its copy's destination may be accessed while it is computed");
    if (!tn_can_redirect(s, &d->substitute, d->step))
        return false;
    LoadChanges changes = {0};
    VEC_PUSH(s->turn, changes, removal_of(temporary));
    tn_plan_longer_life(s, &changes, d->destination, temporary->first, temporary->last);
    return tn_try_load_changes(&s->loads, changes) ||
           stays(temporary, "making its copy's destination earlier would raise the peak");
}

static void hoist_fill(Schedule *s, OpId fill, OpId anchor)
{
    Unit *u = s->unit;
    OpId yield = block_at(u, op_entry_block(u, fill, 0))->last;
    tn_hoist(s, op_operand(u, yield, 0), anchor);
    for (uint32_t i = 0; i < op_operand_count(u, fill); i++)
        tn_hoist(s, op_operand(u, fill, i), anchor);
    tn_op_move(u, fill, cursor_before(u, anchor));
}

/* A temporary that began as a copy of its destination now copies that onto itself. */
static void erase_if_idle(Schedule *s, uint32_t step)
{
    const Unit *u = s->unit;
    Kernel copy;
    const KernelOperand *output = tn_kernel_at(s, step, &copy) ? tn_sole_output(s, &copy) : NULL;
    const KernelOperand *input = output ? tn_moved_input(u, &copy, output) : NULL;
    if (input && !copy.is_nest && copy.operands.count == 2 &&
        tn_has_same_subscripts(u, input, output) &&
        SAME(tn_strip_casts(u, input->value), tn_strip_casts(u, output->value)))
        tn_op_erase(s->unit, copy.op);
}

static void deliver(Delivery *d)
{
    Schedule *s = d->schedule;
    uint32_t first = d->temporary->first, last = d->temporary->last;
    if (EXISTS(d->fill))
        hoist_fill(s, d->fill, s->steps.at[first]);
    uint32_t reach = d->memory->added.count ? VEC_LAST(d->memory->added).to : 0;
    VEC_PUSH(s->arena, d->memory->added,
             (AddedAccesses){reach > last ? reach : last, d->substitute.target});
    tn_lengthen_life(s, d->destination, first, last);
    tn_redirect(s, &d->substitute, d->step);
    erase_if_idle(s, first);
}

/* Elements that share a place could not hold the temporary's different values. */
static bool has_a_place_for_each(Schedule *s, const Substitute *substitute)
{
    for (uint32_t dim = 0; dim < type_rank(value_type(s->unit, substitute->shape)); dim++)
        if (substitute->axes[dim] != NO_AXIS &&
            !tn_likely_stride(s->all, substitute, (Stride){1, substitute->axes[dim]}))
            return false;
    return true;
}

void tn_write_destinations(Schedule *s)
{
    for (uint32_t step = 0; step < s->steps.count; step++) {
        Kernel copy;
        const KernelOperand *output =
            tn_turn_to_kernel(s, step, &copy) ? tn_sole_output(s, &copy) : NULL;
        const KernelOperand *input = output ? tn_moved_input(s->unit, &copy, output) : NULL;
        if (!input || !output->is_one_to_one || !tn_has_same_subscripts(s->unit, input, output))
            continue;
        Delivery d = {s, step, .temporary = tn_buffer_of(s->all, input->value),
                      .destination = tn_buffer_of(s->all, output->value)};
        d.memory = tn_memory_in_block(s, d.destination);
        if (is_removable(s, d.temporary) && d.temporary != d.destination &&
            d.temporary->first < step && tn_substitute_for(s->all, output, input, &d.substitute) &&
            has_a_place_for_each(s, &d.substitute) && can_deliver(&d) && tn_begin_rewrite(s))
            deliver(&d);
    }
}
