/* split.c: gives a buffer a new allocation each time that it is written whole again, as renaming
 * does for registers. Bufferization reuses one allocation for unrelated values, and each of those
 * can then be folded, reused or planned by itself.
 *
 *     transpose ins(%v) outs(%t)              transpose ins(%v) outs(%t)
 *     matmul ins(%x, %t)            ->        matmul ins(%x, %t)
 *     transpose ins(%w) outs(%t)              %t2 = memref.alloc()
 *                                             transpose ins(%w) outs(%t2) */
#include "ir/clone.h"
#include "pass/remove/rewrites.h"

typedef struct {
    Schedule *schedule;
    Buffer *buffer;
    uint32_t step; /* where it starts */
    ValueMap views;
} Part;

static OpId clone_at(Part *part, OpId op, Cursor at)
{
    Unit *u = part->schedule->unit;
    OpId copy = tn_op_clone(u, u, op, &part->views);
    tn_op_insert(u, copy, at);
    return copy;
}

/* A view from before the part is made again at its start. The recursion is as deep as the chain. */
static ValueId counterpart(Part *part, ValueId view)
{
    Schedule *s = part->schedule;
    if (!SAME(value_map_get(&part->views, view), view))
        return value_map_get(&part->views, view);
    OpId op = value_defining_op(s->unit, view);
    counterpart(part, tn_viewed_value(s->unit, op));
    bool is_earlier = tn_step_of(s, op) < part->step;
    OpId copy =
        clone_at(part, op, cursor_before(s->unit, is_earlier ? s->steps.at[part->step] : op));
    return op_result(s->unit, copy, 0);
}

static Part start_part(Schedule *s, Buffer *old, uint32_t step)
{
    Unit *u = s->unit;
    Part part = {s, .step = step, .views = {.arena = s->arena}};
    Cursor start = cursor_before(u, s->steps.at[step]);
    OpId allocation = clone_at(&part, allocation_of(s->all, old), start);
    part.buffer = tn_add_buffer(s->all, old, op_result(u, allocation, 0));
    return part;
}

/* A view with further results, or a chain that is too long, cannot simply be made again. */
static bool has_only_plain_views(Schedule *s, const Buffer *buffer)
{
    enum { MOST_VIEWS_IN_A_CHAIN = 16 };
    const Unit *u = s->unit;
    VEC_EACH(const Mention, mention, buffer->mentions) {
        for (uint32_t i = 0; i < op_operand_count(u, mention->op); i++) {
            ValueId view = op_operand(u, mention->op, i);
            if (tn_buffer_of(s->all, view) != buffer)
                continue;
            for (uint32_t depth = 0; !SAME(view, buffer->whole); depth++) {
                OpId op = value_defining_op(u, view);
                view = EXISTS(op) ? tn_viewed_value(u, op) : (ValueId){0};
                if (!EXISTS(view) || depth == MOST_VIEWS_IN_A_CHAIN)
                    return false;
            }
        }
    }
    return true;
}

static Indices find_fresh_starts(Schedule *s, Buffer *buffer)
{
    Indices starts = {0};
    Kernel kernel;
    for (uint32_t i = 1; i < buffer->changes.count; i++) {
        uint32_t step = buffer->changes.at[i];
        if (step != buffer->changes.at[i - 1] && tn_turn_to_kernel(s, step, &kernel) &&
            tn_overwriting_operand(s, &kernel, buffer))
            VEC_PUSH(s->arena, starts, step);
    }
    return starts;
}

static void free_part(Schedule *s, const Buffer *old, Buffer *ending, uint32_t last_step)
{
    OpId origin = EXISTS(old->free) ? old->free : allocation_of(s->all, old);
    Builder b = {s->unit, cursor_after(s->unit, s->steps.at[last_step]), origin};
    tn_build_free(&b, tn_heap_allocator(s->unit->ctx, whole_type(s->all, old)), ending->whole);
}

/* The last part inherits the free, or whatever else becomes of the buffer. */
static void split(Schedule *s, Buffer *old, Indices starts, bool frees_parts)
{
    Unit *u = s->unit;
    Part part = {.buffer = old};
    uint32_t next = 0, previous = 0;
    VEC_EACH(const Mention, mention, old->mentions) {
        if (next < starts.count && mention->step == starts.at[next]) {
            if (frees_parts)
                free_part(s, old, part.buffer, previous);
            part = start_part(s, old, starts.at[next++]);
        }
        previous = mention->step;
        for (uint32_t i = 0; next && i < op_operand_count(u, mention->op); i++)
            if (tn_buffer_of(s->all, op_operand(u, mention->op, i)) == old)
                tn_op_set_operand(u, mention->op, i,
                                  counterpart(&part, op_operand(u, mention->op, i)));
    }
    if (EXISTS(old->free))
        tn_op_set_operand(u, old->free, 0, part.buffer->whole);
    part.buffer->is_needed = old->is_needed;
    old->is_needed = false;
    tn_erase_unused_views(s, old);
}

/* A buffer that outlives its block does so here only by being returned from it. */
static bool can_split(const Schedule *s, const Buffer *buffer)
{
    const Unit *u = s->unit;
    if (!is_temporary(buffer) || !is_of_block(s, buffer) || !buffer->is_allocation ||
        buffer->is_on_stack)
        return false;
    VEC_EACH(const Mention, mention, buffer->mentions)
        if (mention->mod_ref & MAY_FREE)
            return false;
    return !buffer->outlives_block || !region_has_many_blocks(u, block_at(u, s->block)->region);
}

/* A buffer that dies with no free shows that the frees are still to be inserted. */
static bool awaits_frees(const Schedule *s)
{
    VEC_EACH(Buffer *const, buffer, s->mentioned)
        if (is_removable(s, *buffer) && !(*buffer)->is_on_stack && !EXISTS((*buffer)->free))
            return true;
    return false;
}

/* A returned buffer has no free to go by. If nothing else tells whether frees are still to come, it
 * stays whole: a part with no free might leak, and MLIR's deallocation would refuse one with it. */
void tn_split_buffers(Schedule *s)
{
    bool has_frees = s->all->module_has_frees, can_tell = has_frees || awaits_frees(s);
    VEC_EACH(Buffer *const, buffer, s->mentioned) {
        bool outlives = (*buffer)->outlives_block;
        if (!can_split(s, *buffer) || (outlives && !can_tell))
            continue;
        Indices starts = find_fresh_starts(s, *buffer);
        if (starts.count && has_only_plain_views(s, *buffer) && tn_begin_rewrite(s))
            split(s, *buffer, starts, EXISTS((*buffer)->free) || (outlives && has_frees));
    }
}
