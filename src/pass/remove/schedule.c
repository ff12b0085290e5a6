/* schedule.c: builds a schedule, in time linear in the ops that the block holds at any depth. */
#include "pass/remove/schedule.h"

#include <assert.h>

#include "base/order.h"

uint32_t tn_step_of(const Schedule *s, OpId op)
{
    const Buffers *all = s->all;
    bool is_known = op.index < all->places.count && all->places.at[op.index].from == s->id;
    return is_known ? all->places.at[op.index].to : NO_STEP;
}

void tn_set_step(Schedule *s, OpId op, uint32_t step)
{
    Buffers *all = s->all;
    while (all->places.count <= op.index)
        VEC_PUSH(all->arena, all->places, (Arc){0});
    all->places.at[op.index] = (Arc){s->id, step};
}

Buffer *tn_memory_in_block(const Schedule *s, const Buffer *buffer)
{
    bool is_open_to_threads = buffer->is_shared && is_temporary(buffer) && !is_of_block(s, buffer);
    return is_open_to_threads ? s->all->outside : buffer->memory;
}

static void enlist(Schedule *s, Buffer *buffer, uint32_t step)
{
    if (buffer->schedule == s->id)
        return;
    memset(&buffer->mentions, 0, sizeof buffer->mentions);
    memset(&buffer->added, 0, sizeof buffer->added);
    buffer->changes = (Indices){0};
    buffer->schedule = s->id;
    buffer->first = buffer->last = step;
    buffer->free = (OpId){0};
    buffer->outlives_block = buffer->is_needed;
    VEC_PUSH(s->arena, s->mentioned, buffer);
}

static void mention(Schedule *s, Buffer *buffer, Mention added)
{
    Buffer *memory = tn_memory_in_block(s, buffer);
    enlist(s, buffer, added.step);
    enlist(s, memory, added.step);
    if (!memory->mentions.count) {
        buffer->first = added.step;
        VEC_RESERVE(s->arena, memory->mentions, 2); /* Most are written once and read once. */
    }
    buffer->last = added.step;

    /* No free can follow what a terminator accesses. */
    bool is_at_end =
        added.step + 1 == s->steps.count && op_may_end_block(s->unit, VEC_LAST(s->steps));
    buffer->outlives_block |= added.mod_ref & MAY_FREE || is_at_end;
    if (memory->mentions.count && SAME(VEC_LAST(memory->mentions).op, added.op))
        VEC_LAST(memory->mentions).mod_ref |= added.mod_ref;
    else
        VEC_PUSH(s->arena, memory->mentions, added);
    if (added.mod_ref & MAY_CHANGE)
        VEC_PUSH(s->arena, memory->changes, added.step);
}

/* A free that is a step of its own follows its temporary, and so is no mention. A rewrite may have
 * left it before all the mentions, if it has removed the earlier ones. */
static bool takes_as_free(Schedule *s, OpId op, uint32_t step)
{
    const Unit *u = s->unit;
    if (!is_plain_free(u, op) || !SAME(op_at(u, op)->block, s->block))
        return false;
    Buffer *buffer = tn_buffer_of(s->all, op_operand(u, op, 0));
    if (!is_temporary(buffer) || !is_of_block(s, buffer) || buffer->is_borrowed)
        return false;
    enlist(s, buffer, step);
    if (EXISTS(buffer->free))
        return false;
    buffer->free = op;
    return true;
}

static void note_accesses(Schedule *s, OpId op, uint32_t step)
{
    Buffers *all = s->all;
    const Summary *callee = tn_call_summary(all->model->program, s->unit, op);
    Accesses accesses = tn_op_accesses(all->model->program, s->unit, op);
    bool may_stop = callee && callee->may_not_return;
    VEC_EACH(const Access, access, accesses) {
        Buffer *buffer = access->reach == REACH_VALUE ? tn_buffer_of(all, access->value) : NULL;
        may_stop |= access_may_end_program(access);
        if (access->reach <= REACH_MEMORY)
            mention(s, buffer ? buffer : all->outside, (Mention){step, access->mod_ref, op});
    }
    if (may_stop)
        VEC_PUSH(s->arena, s->stops, step);
}

static int64_t own_peak(const Schedule *s, OpId op)
{
    Buffers *all = s->all;
    uint32_t place = op_region_count(s->unit, op) ? tn_index_map_get(&all->op_peaks, op.index) : 0;
    uint32_t callee = tn_callee(&all->model->program->calls, s->unit, op);
    return place ? all->peaks.at[place - 1] : callee == NO_NODE ? 0 : all->callee_peaks[callee];
}

/* The model has no view that an unreachable block makes, so that one counts as a mention. */
static bool is_followed_view(Schedule *s, OpId op)
{
    ValueId source = tn_viewed_value(s->unit, op);
    return EXISTS(source) &&
           tn_buffer_of(s->all, source) == tn_buffer_of(s->all, op_result(s->unit, op, 0));
}

/* Returns the most that the op holds by itself while it runs. */
static int64_t note_step(Schedule *s, OpIds *work, uint32_t step)
{
    const Unit *u = s->unit;
    int64_t peak = 0;
    VEC_PUSH(s->arena, *work, s->steps.at[step]);
    while (work->count) {
        OpId op = VEC_POP(*work);
        tn_set_step(s, op, step);
        if (is_followed_view(s, op) || takes_as_free(s, op, step))
            continue;
        for (uint32_t i = 0; i < op_operand_count(u, op); i++)
            if (type_is_memref(op_operand_type(u, op, i)))
                mention(s, tn_buffer_of(s->all, op_operand(u, op, i)), (Mention){step, 0, op});
        if (def_does_nothing(op_def(u, op)))
            continue;
        note_accesses(s, op, step);
        peak = max_i64(peak, own_peak(s, op));
        if (op_body(u, op) == u)
            FOR_EACH_CHILD(inner, u, op)
                VEC_PUSH(s->arena, *work, inner);
    }
    return peak;
}

static bool is_used_in_other_blocks(Schedule *s, ValueId whole)
{
    const Unit *u = s->unit;
    ValueIds work = {0};
    VEC_PUSH(s->arena, work, whole);
    while (work.count) {
        ValueId value = VEC_POP(work);
        FOR_EACH_USE(use, u, value) {
            if (tn_step_of(s, use->user) == NO_STEP)
                return true;
            for (uint32_t i = 0; i < op_result_count(u, use->user); i++)
                if (tn_buffer_of(s->all, op_result(u, use->user, i)) == tn_buffer_of(s->all, whole))
                    VEC_PUSH(s->arena, work, op_result(u, use->user, i));
        }
    }
    return false;
}

/* An allocation can wait for its first mention, but a call's result is there from the call on. */
static void weigh(Schedule *s, Buffer *buffer)
{
    if (is_temporary(buffer) &&
        region_has_many_blocks(s->unit, block_at(s->unit, s->block)->region))
        buffer->outlives_block |= is_used_in_other_blocks(s, buffer->whole);
    if (!buffer->is_allocation && !buffer->is_borrowed && buffer->bytes)
        buffer->first = tn_step_of(s, allocation_of(s->all, buffer));
    uint32_t last = buffer->outlives_block ? s->steps.count - 1 : buffer->last;
    tn_add_first_load(&s->loads, (LoadChange){buffer->first, last, buffer->bytes});
}

Schedule tn_schedule(Arena *arena, Arena *turn, Buffers *all, BlockId block)
{
    Schedule s = {all, all->unit, arena, turn, block, .id = ++all->schedule_count};
    FOR_EACH_OP(op, s.unit, block)
        VEC_PUSH(arena, s.steps, op);
    (void)arena_alloc(turn, 1); /* so that each turn keeps the first chunk */
    s.turn_start = arena_mark(turn);
    s.loads = tn_loads(arena, s.steps.count);
    OpIds work = {0};
    for (uint32_t step = 0; step < s.steps.count; step++)
        tn_add_first_load(&s.loads, (LoadChange){step, step, note_step(&s, &work, step)});
    VEC_EACH(Buffer *const, buffer, s.mentioned)
        if (is_of_block(&s, *buffer))
            weigh(&s, *buffer);
    tn_sum_first_loads(&s.loads);
    return s;
}

/* The op of the block that is, or holds, this one; or none. The climb is as long as regions nest.
 */
static OpId op_in_block(const Schedule *s, OpId op)
{
    while (EXISTS(op) && !SAME(op_at(s->unit, op)->block, s->block))
        op = op_parent(s->unit, op);
    return op;
}

OpId tn_first_user(const Schedule *s, ValueId value)
{
    OpId first = {0};
    FOR_EACH_USE(use, s->unit, value) {
        OpId user = op_in_block(s, use->user);
        user = EXISTS(user) ? user : block_at(s->unit, s->block)->last;
        if (!EXISTS(first) || tn_op_precedes(s->unit, user, first))
            first = user;
    }
    return first;
}

/* A free that a rewrite has left before a later mention is still taken for the buffer's own. */
bool tn_settle_lives(Schedule *s)
{
    Unit *u = s->unit;
    bool has_moved = false;
    VEC_EACH(Buffer *const, each, s->mentioned) {
        Buffer *buffer = *each;
        if (!buffer->is_changed || !is_of_block(s, buffer))
            continue;
        buffer->is_changed = false;
        OpId last = s->steps.at[buffer->last];
        if (EXISTS(buffer->free) && buffer->mentions.count && !op_may_end_block(u, last)) {
            tn_op_set_operand(u, buffer->free, 0, buffer->whole);
            tn_op_move(u, buffer->free, cursor_after(u, last));
            has_moved = true;
        }
        OpId allocation = allocation_of(s->all, buffer), user = tn_first_user(s, buffer->whole);
        if (buffer->is_allocation && !buffer->is_on_stack && EXISTS(user)) {
            tn_op_move(u, allocation, cursor_before(u, user));
            tn_set_step(s, allocation, tn_step_of(s, user));
        }
    }
    return has_moved;
}

OpId tn_mentioning_op(const Schedule *s, const Mention *mention)
{
    OpId op = mention->op;
    while (EXISTS(op) && op_is_erased(s->unit, op))
        op.index = tn_index_map_get(&s->replacements, op.index);
    return op;
}

void tn_replace_op(Schedule *s, OpId old, OpId new)
{
    uint32_t step = tn_step_of(s, old);
    *tn_index_map_slot(s->arena, &s->replacements, old.index) = new.index;
    tn_set_step(s, new, step);
    if (SAME(s->steps.at[step], old))
        s->steps.at[step] = new;
    tn_op_erase(s->unit, old);
}

bool tn_kernel_at(Schedule *s, uint32_t step, Kernel *kernel)
{
    OpId op = s->steps.at[step];
    const OpDef *def = op_def(s->unit, op);
    return (def->kernel.subscripts.hook || def->regions.count) && !op_is_erased(s->unit, op) &&
           tn_kernel_of(s->turn, s->all->model, op, kernel);
}

bool tn_turn_to_kernel(Schedule *s, uint32_t step, Kernel *kernel)
{
    arena_release(s->turn, s->turn_start);
    return tn_kernel_at(s, step, kernel);
}

bool tn_may_change(const Schedule *s, const Buffer *buffer, uint32_t after, uint32_t until)
{
    const Buffer *memory = tn_memory_in_block(s, buffer);
    IndexList changes = {memory->changes.at, memory->schedule == s->id ? memory->changes.count : 0};
    return tn_count_below(changes, until + 1) > tn_count_below(changes, after + 1);
}

uint32_t tn_first_mention(const Buffer *memory, uint32_t step)
{
    uint32_t place = 0;
    BISECT(place, memory->mentions.count, middle, memory->mentions.at[middle].step < step);
    return place;
}

void tn_plan_longer_life(Schedule *s, LoadChanges *changes, const Buffer *buffer, uint32_t from,
                         uint32_t to)
{
    if (!is_of_block(s, buffer))
        return;
    if (from < buffer->first)
        VEC_PUSH(s->turn, *changes, (LoadChange){from, buffer->first - 1, buffer->bytes});
    if (!buffer->outlives_block)
        VEC_PUSH(s->turn, *changes, (LoadChange){buffer->last + 1, to, buffer->bytes});
}

void tn_lengthen_life(Schedule *s, Buffer *buffer, uint32_t from, uint32_t to)
{
    buffer->first = from < buffer->first ? from : buffer->first;
    buffer->last = max_u32(buffer->last, to);
    buffer->is_changed |= is_of_block(s, buffer);
}

bool tn_begin_rewrite(Schedule *s)
{
    s->all->rewrites++;
    return !s->all->only_looks;
}

void tn_erase_unused_views(Schedule *s, const Buffer *buffer)
{
    Unit *u = s->unit;
    ValueIds views = {0};
    VEC_PUSH(s->arena, views, buffer->whole);
    for (uint32_t next = 0; next < views.count; next++)
        FOR_EACH_USE(use, u, views.at[next])
            if (SAME(tn_viewed_value(u, use->user), use->value))
                VEC_PUSH(s->arena, views, op_result(u, use->user, 0));
    for (uint32_t i = views.count; i-- > 1;)
        if (!value_is_used(u, views.at[i]))
            tn_op_erase(u, value_defining_op(u, views.at[i]));
}

void tn_erase_buffer(Schedule *s, Buffer *buffer)
{
    if (EXISTS(buffer->free))
        tn_op_erase(s->unit, buffer->free);
    buffer->free = (OpId){0};
    tn_erase_unused_views(s, buffer);
    assert(!value_is_used(s->unit, buffer->whole));
    tn_op_erase(s->unit, allocation_of(s->all, buffer));
}
