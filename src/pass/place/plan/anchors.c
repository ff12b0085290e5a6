/* anchors.c: how early memory may be asked for on a tenant's behalf, and how much.
 *
 * A size that is known cannot fail, so its anchor is in the first block of its function, or of the
 * region that a thread runs. A run-time size leaves only loops, under the rules of motion.h. If it
 * varies in its loop, it takes its bound:
 *
 *     scf.for %t = %c0 to %n step %c1 {
 *       %a = memref.alloc(%t + 1)                    %n elements, if the loop runs
 *       %b = memref.alloc(affine.min(256, ...))      256 elements */
#include "analysis/loops.h"
#include "base/order.h"
#include "pass/place/plan/plan.h"

/* A bound above this may well be a loose limit that no run comes near. */
enum { LARGEST_TIGHT_BOUND = 1 << 20 };

/* A size that is sure to be allocated vouches for this multiple of itself. */
enum { MOST_VOUCHED_MULTIPLE = 4, MOST_SURE_ROOMS = 16 };

/* A region with no terminator, such as the wrapper of an OpenMP loop, takes no other op. */
static bool takes_more_ops(const Buffers *all, uint32_t node)
{
    const RegionDef *def = tn_region_def(all->unit, node_at(all->flow, node)->scope->region);
    return !def || !(def->flags & REGION_NO_TERMINATOR);
}

/* A function that has a share of a loop, but no parallel region, runs on many threads at once. An
 * arena on the heap is then each one's own, but a global or an argument would not be. */
static bool can_leave(const Plan *plan, uint32_t after, const bool *is_left)
{
    const Buffers *all = plan->all;
    const Node *node = node_at(all->flow, after);
    if (node->meet != NO_NODE)
        return true;
    if (!clause_holds(all->unit, node->op, &op_def(all->unit, node->op)->sequential))
        return false;
    if (!takes_more_ops(all, after))
        return node->scope->after != NO_NODE && is_left[node->scope->after];
    return plan->storage == STORAGE_HEAP || all->nesting.of_node[after].opaque != NO_NODE;
}

/* For the node after each op with regions: that after the outermost op which a buffer inside may
 * leave, or NO_NODE. Such a node is made before those in its op's regions. */
static uint32_t *find_outermost_ops(const Plan *plan)
{
    const Flow *flow = plan->all->flow;
    uint32_t *outermost = ARENA_ARRAY(plan->arena, uint32_t, flow->nodes.count);
    bool *is_left = ARENA_ARRAY(plan->arena, bool, flow->nodes.count);
    for (uint32_t node = 0; node < flow->nodes.count; node++) {
        uint32_t around = node_at(flow, node)->scope->after;
        is_left[node] = node_at(flow, node)->kind == NODE_AFTER && can_leave(plan, node, is_left);
        bool goes_on = around != NO_NODE && is_left[around];
        outermost[node] = !is_left[node] ? NO_NODE : goes_on ? outermost[around] : node;
    }
    return outermost;
}

/* Inner loops come later in the order, so each has its end before it passes that on. */
static uint32_t *find_loop_ends(const Plan *plan)
{
    const Flow *flow = plan->all->flow;
    uint32_t *ends = ARENA_ARRAY(plan->arena, uint32_t, flow->nodes.count);
    for (uint32_t i = flow->tree.reached_count; i-- > 0;) {
        uint32_t node = flow->tree.order[i], outer = plan->all->nesting.outer[node];
        ends[node] = max_u32(ends[node], node_at(flow, node)->end);
        if (outer != NO_NODE)
            ends[outer] = max_u32(ends[outer], ends[node]);
    }
    return ends;
}

static void find_trends(Plan *plan)
{
    const Buffers *all = plan->all;
    for (uint32_t root = 1; root < all->roots->all.count; root++) {
        if (!all->model->escapes[root].source || buffer_nest(all, root)->loop == NO_NODE)
            continue;
        Size bytes = tn_buffer_size(all->model, buffer_value(all, root), 0);
        for (const Monomial *term = bytes.terms; term && term < bytes.terms + bytes.count; term++)
            for (uint32_t i = 0; i < term->degree; i++)
                *tn_index_map_slot(plan->arena, &plan->trends, term->factors[i].value.index) |=
                    term->coefficient > 0 ? GROWS : SHRINKS;
    }
}

void tn_start_anchors(Plan *plan)
{
    find_trends(plan);
    plan->outermost_ops = find_outermost_ops(plan);
    plan->loop_ends = find_loop_ends(plan);
}

static bool is_in_entry_block(const Buffers *all, uint32_t time)
{
    const Node *node = node_at_time(all->flow, time);
    return node->kind != NODE_EDGE && SAME(node->block, node_at(all->flow, 0)->block);
}

uint32_t tn_first_anchor(const Plan *plan, const Group *group)
{
    uint32_t time = UINT32_MAX;
    VEC_EACH(const Member, member, group->members)
        time = member->tenant->outer.time < time ? member->tenant->outer.time : time;
    return is_in_entry_block(plan->all, time) ? time : 1;
}

uint32_t tn_held_until(const Plan *plan, uint32_t anchor, uint32_t last)
{
    uint32_t header = tn_loop_between(&plan->all->nesting, plan->all->flow, anchor, last);
    return header == NO_NODE ? last : max_u32(last, plan->loop_ends[header]);
}

/* As late in the first block of its thread's region as still comes before the buffer. */
static uint32_t static_anchor(const Plan *plan, uint32_t root)
{
    const Buffers *all = plan->all;
    const Unit *u = all->unit;
    uint32_t around = node_at_time(all->flow, buffer_time(all, root))->scope->after;
    uint32_t after = around == NO_NODE ? NO_NODE : plan->outermost_ops[around];
    OpId op = after == NO_NODE ? buffer_op(all, root) : node_at(all->flow, after)->op;
    BlockId entry = region_at(u, block_at(u, op_at(u, op)->block)->region)->first;
    return time_before(all, SAME(op_at(u, op)->block, entry) ? op : block_at(u, entry)->last);
}

static bool is_factor_ready(const Buffers *all, Factor factor, uint32_t time)
{
    const Type *type = value_type(all->unit, factor.value);
    bool can_be_read = factor.dim == NO_DIMENSION
                           ? type->kind == TYPE_INDEX
                           : type->kind == TYPE_MEMREF && factor.dim < type_rank(type);
    return can_be_read && tn_is_in_scope(all, factor.value, time);
}

static bool is_term_ready(const Buffers *all, const Monomial *term, uint32_t time)
{
    for (uint32_t i = 0; i < term->degree; i++)
        if (!is_factor_ready(all, term->factors[i], time))
            return false;
    return true;
}

static bool is_size_ready(const Buffers *all, Size size, uint32_t time)
{
    for (uint32_t i = 0; i < size.count; i++)
        if (!is_term_ready(all, &size.terms[i], time))
            return false;
    return size_is_known(size);
}

/* The term's largest value, which some iteration really reaches unless the program stops first.
 * Sizes that grow and sizes that shrink reach theirs in different iterations, so an arena for
 * either kind could be too much beside the other. */
static Size bound_of_term(Plan *plan, const Monomial *term, uint32_t anchor)
{
    Buffers *all = plan->all;
    ValueId value = term->factors[0].value;
    Counter counter = term->degree == 1 ? tn_counter(all->model, value) : (Counter){0};
    if (!EXISTS(counter.loop) || tn_index_map_get(&plan->trends, value.index) == (GROWS | SHRINKS))
        return UNKNOWN_SIZE;
    Size extreme = counter.start;
    if (term->coefficient > 0) {
        uint32_t end = tn_flow_end_of(all->flow, counter.loop);
        if (!counter.steps_by_one || !end || tn_may_stop_between(all, anchor, end))
            return UNKNOWN_SIZE;
        extreme = tn_size_add(plan->arena, counter.limit, size_of_number(-1));
    }
    return tn_size_multiply(plan->arena, extreme, size_of_number(term->coefficient));
}

static Size bound_of_dimension(Plan *plan, Size size, uint32_t anchor)
{
    Size bound = size_of_number(size.number);
    for (uint32_t i = 0; i < size.count; i++) {
        Size term = {0, INT64_MIN, INT64_MAX, 1, &size.terms[i]};
        if (!is_term_ready(plan->all, &size.terms[i], anchor))
            term = bound_of_term(plan, &size.terms[i], anchor);
        bound = tn_size_add(plan->arena, bound, term);
    }
    return bound;
}

/* No dimension is negative, so the product of their bounds is a bound. `dimensions` are updated. */
static Size bound_at(Plan *plan, uint32_t root, Size *dimensions, uint32_t anchor)
{
    const Type *type = buffer_type(plan->all, root);
    Size bytes = size_of_number(tn_element_size(plan->all->model, type));
    for (uint32_t dim = 0; dim < type_rank(type); dim++) {
        if (!is_size_ready(plan->all, dimensions[dim], anchor))
            dimensions[dim] = bound_of_dimension(plan, dimensions[dim], anchor);
        bytes = tn_size_multiply(plan->arena, bytes, dimensions[dim]);
    }
    bool is_sane = bytes.count || (bytes.number >= 0 && bytes.number <= LARGEST_SAMPLE);
    return is_sane && is_size_ready(plan->all, bytes, anchor) ? bytes : UNKNOWN_SIZE;
}

/* The time before the loop around `at`, or 0. A thread may get no share of a loop that does run, so
 * the size must then be one that all the threads have in common. */
static uint32_t before_loop(const Plan *plan, uint32_t at, Size bytes)
{
    const Buffers *all = plan->all;
    uint32_t time = tn_way_in(all, nest_of(all, at)->loop), after = nest_of(all, at)->opaque;
    if (nest_of(all, time)->opaque == after)
        return time;
    if (after == NO_NODE || plan->outermost_ops[after] == NO_NODE)
        return 0;
    while (!takes_more_ops(all, after))
        after = node_at(all->flow, after)->scope->after;
    uint32_t team = all->nesting.of_node[after].opaque;
    bool is_common = team != NO_NODE &&
                     is_size_ready(all, bytes, time_before(all, node_at(all->flow, team)->op));
    return is_common ? time_before(all, node_at(all->flow, after)->op) : 0;
}

static bool leave_loop(Plan *plan, uint32_t root, Size *dimensions, Anchor *anchor)
{
    Buffers *all = plan->all;
    Anchor next = {before_loop(plan, anchor->time, anchor->room.bytes), anchor->room};
    if (!next.time || !tn_flow_is_visible(all->flow, next.time, anchor->time) ||
        !tn_flow_has_room(all->flow, next.time) ||
        tn_leave_loop(all, anchor->time, next.time, &next.room.guards))
        return false;
    if (!is_size_ready(all, next.room.bytes, next.time))
        next.room.bytes = bound_at(plan, root, dimensions, next.time);
    if (size_is_known(next.room.bytes))
        *anchor = next;
    return size_is_known(next.room.bytes);
}

static Anchor leave_loops(Plan *plan, uint32_t root, Anchor anchor)
{
    Buffers *all = plan->all;
    uint32_t rank = type_rank(buffer_type(all, root));
    Size *dimensions = ARENA_ARRAY(plan->arena, Size, rank);
    for (uint32_t dim = 0; dim < rank; dim++)
        dimensions[dim] = tn_dimension(all->model, buffer_value(all, root), dim);
    for (uint32_t step = 0; step < MOST_GUARDS && nest_of(all, anchor.time)->loop != NO_NODE;
         step++)
        if (!leave_loop(plan, root, dimensions, &anchor))
            break;
    return anchor;
}

/* An arena that is not on the heap has room for all of its buffers anyway. */
static bool can_be_static(Plan *plan, Size bytes, uint32_t anchor, uint32_t time)
{
    if (plan->storage != STORAGE_HEAP)
        return !bytes.count || bytes.most <= LARGEST_SPECULATIVE_ALLOCATION;
    return !bytes.count && (bytes.number <= LARGEST_SPECULATIVE_ALLOCATION ||
                            tn_must_reach(tn_buffers_must_execute(plan->all), anchor, time));
}

static bool holders_can_name(Plan *plan, const Tenant *tenant, uint32_t anchor)
{
    Buffers *all = plan->all;
    if (is_in_entry_block(all, anchor) && all->starts[oldest_root(tenant)].first_holder > anchor)
        return true;
    ArenaMark mark = arena_mark(all->arena);
    Indices times = {0};
    bool can = true;
    VEC_EACH(const Occupant, buffer, tenant->buffers)
        can = can && all->starts[buffer->root].first_holder > anchor &&
              tn_add_times_held(all, buffer->root, anchor, &times);
    arena_release(all->arena, mark);
    return can;
}

/* The tenant's `inner` anchor comes with the bytes that it needs. */
void tn_find_anchors(Plan *plan, Tenant *tenant)
{
    Buffers *all = plan->all;
    uint32_t root = oldest_root(tenant), top = static_anchor(plan, root);
    Size bytes = tenant->inner.room.bytes;
    tenant->inner.time = time_before(all, buffer_op(all, root));
    bool is_static = can_be_static(plan, bytes, top, tenant->inner.time);
    if (!is_static) {
        tenant->outer = leave_loops(plan, root, tenant->inner);
        bool stays_in_loop = nest_of(all, tenant->outer.time)->depth > nest_of(all, top)->depth;
        is_static = (stays_in_loop || !is_size_ready(all, bytes, tenant->inner.time)) &&
                    bytes.most <= LARGEST_TIGHT_BOUND;
    }
    if (is_static) {
        tenant->inner.room.bytes = size_of_number(max_i64(bytes.most, 0));
        tenant->outer = (Anchor){top, tenant->inner.room};
    }
    if (!is_size_ready(all, tenant->outer.room.bytes, tenant->outer.time) ||
        !holders_can_name(plan, tenant, tenant->outer.time))
        tenant->outer.time = 0;
    if (!is_size_ready(all, tenant->inner.room.bytes, tenant->inner.time) ||
        !holders_can_name(plan, tenant, tenant->inner.time))
        tenant->inner.time = 0;
}

static bool vouches_for(Size sure, Size size)
{
    if (sure.count != 1 || size.count != 1 || sure.number || size.number ||
        tn_compare_products(sure.terms, size.terms))
        return tn_sizes_equal(sure, size);
    int64_t own = size.terms->coefficient;
    return own > 0 && sure.terms->coefficient > 0 &&
           own / MOST_VOUCHED_MULTIPLE <= sure.terms->coefficient;
}

/* Whatever runs within the loops finds their guards true. */
static bool lies_within(const Buffers *all, const Guards *guards, uint32_t time)
{
    return !guards->count || (time >= all->flow->op_times[guards->loops[0].index] &&
                              time < tn_flow_end_of(all->flow, guards->loops[0]));
}

static bool is_vouched_for(const Buffers *all, const Group *group, uint32_t time, Room *room)
{
    VEC_EACH(const Room, sure, group->sure_rooms) {
        if (vouches_for(sure->bytes, room->bytes) && lies_within(all, &sure->guards, time)) {
            room->guards = sure->guards;
            return true;
        }
    }
    return false;
}

static void add_sure_room(Plan *plan, Group *group, Room room)
{
    VEC_EACH(const Room, sure, group->sure_rooms)
        if (!sure->guards.count && tn_sizes_equal(sure->bytes, room.bytes))
            return;
    if (group->sure_rooms.count < MOST_SURE_ROOMS)
        VEC_PUSH(plan->arena, group->sure_rooms, room);
}

bool tn_can_join(Plan *plan, Group *group, const Anchor *anchor, Room *room)
{
    Buffers *all = plan->all;
    *room = anchor->room;
    if (!tn_flow_is_visible(all->flow, group->anchor, anchor->time) ||
        nest_of(all, group->anchor)->opaque != nest_of(all, anchor->time)->opaque)
        return false;
    if (room_is_static(room))
        return room->bytes.number <= LARGEST_SPECULATIVE_ALLOCATION ||
               tn_must_reach(tn_buffers_must_execute(all), group->anchor, anchor->time);
    if (!is_size_ready(all, room->bytes, group->anchor))
        return false;
    if (is_vouched_for(all, group, anchor->time, room) && !room->guards.count)
        return true;
    bool is_sure = tn_guards_are_ready(all, &anchor->room.guards, group->anchor) &&
                   tn_is_sure_to_run(all, group->anchor, anchor->time);
    if (is_sure)
        add_sure_room(plan, group, *room = anchor->room);
    return is_sure || is_vouched_for(all, group, anchor->time, room);
}
