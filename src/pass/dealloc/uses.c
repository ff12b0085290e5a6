/* uses.c: finds the times until which each root's buffer must last, and the ops that may keep a
 * buffer beyond any time that can be named. */
#include "pass/dealloc/uses.h"

static void use_at(Body *body, uint32_t root, uint32_t time)
{
    VEC_PUSH(body->arena, body->uses, (Arc){root, time});
}

/* The node after the nearest op that holds `node` and only borrows the root, or NULL. */
static const Node *borrower_around(const Body *body, uint32_t root, const Node *node)
{
    const Flow *flow = body->flow;
    const Node *after = node->scope->pinned == NO_NODE ? NULL : node_at(flow, node->scope->pinned);
    uint32_t depth = node_at(flow, root_node(body->roots, root))->scope->depth;
    return after && after->scope->depth >= depth ? after : NULL;
}

/* A use inside an op that only borrows lasts to that op's end. The walk is as long as such ops
 * nest. */
void tn_body_use_at(Body *body, uint32_t root, uint32_t time)
{
    use_at(body, root, time);
    const Node *node = node_at(body->flow, node_of_time(body->flow, time));
    while ((node = borrower_around(body, root, node)))
        if (node->start)
            use_at(body, root, node->start);
}

/* False if no waits are known to end the task while the root is in scope. */
static bool use_at_waits(Body *body, uint32_t root, const Completion *completion)
{
    if (!tn_task_ends_within(&body->tasks, completion, root_at(body->roots, root)->time))
        return false;
    VEC_EACH(const OpId, wait, completion->waits)
        if (tn_flow_end_of(body->flow, *wait))
            tn_body_use_at(body, root, tn_flow_end_of(body->flow, *wait));
    return true;
}

static void use_until_awaited(Body *body, uint32_t root, OpId task)
{
    const Completion *completion = task_completion(&body->tasks, task);
    if (completion && !use_at_waits(body, root, completion))
        tn_body_capture(body, root, task, KEPT_BY_TASK);
    if (completion && completion->shares_tag && root_at(body->roots, root)->kind != ROOT_ALLOCATION)
        body->custody[root].flags |= CUSTODY_EXPOSED;
}

/* Code that cannot be seen, and that hands out a dialect's type, may be handing out a task, a
 * closure or a pointer. */
static bool may_return_handle(const Unit *u, OpId op)
{
    bool returns_handle = false;
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        returns_handle |= op_result_type(u, op, i)->kind >= TYPE_WRAPPER;
    return returns_handle && !u->ctx->unknown_ops_borrow;
}

static bool may_defer_its_regions(const Unit *u, OpId op)
{
    return !tn_op_is_declared(op_def(u, op)) && may_return_handle(u, op);
}

/* An op around the use may go on running its regions after it is over. */
static void use_in_scope(Body *body, uint32_t root, uint32_t time)
{
    tn_body_use_at(body, root, time);
    const Node *node = node_at(body->flow, node_of_time(body->flow, time));
    while ((node = borrower_around(body, root, node))) {
        use_until_awaited(body, root, node->op);
        if (may_defer_its_regions(body->unit, node->op))
            tn_body_capture(body, root, node->op, KEPT_BY_UNDECLARED_OP);
        if (tn_regions_may_outlast(body->unit, node->op) && !body->unit->ctx->unknown_ops_borrow)
            body->custody[root].flags |= CUSTODY_EXPOSED;
    }
}

void tn_use_by_op(Body *body, uint32_t root, OpId op)
{
    const Flow *flow = body->flow;
    uint32_t time = tn_flow_end_of(flow, op) ? tn_flow_end_of(flow, op) : flow->op_times[op.index];
    if (!time)
        return;
    use_in_scope(body, root, time);
    use_until_awaited(body, root, op);
    IndexList edges = op_successor_count(body->unit, op)
                          ? node_successors(flow, node_of_time(flow, time))
                          : (IndexList){0};
    for (uint32_t i = 0; i < edges.count; i++)
        if (node_at(flow, edges.at[i])->kind == NODE_EDGE)
            use_at(body, root, node_at(flow, edges.at[i])->start);
}

/* Where no flow is declared, a region's buffer arguments may be any of the op's operands. */
static void feed_region_arguments(Body *body, uint32_t root, OpId op)
{
    const Unit *u = body->unit;
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        BlockId entry = op_entry_block(u, op, i);
        for (uint32_t k = 0; EXISTS(entry) && k < block_argument_count(u, entry); k++) {
            uint32_t inner = root_of(body->roots, block_argument(u, entry, k));
            if (inner && root_at(body->roots, inner)->kind == ROOT_OUTSIDE)
                VEC_PUSH(body->arena, body->feeds, (Arc){root, inner});
        }
    }
}

static void note_argument(Body *body, uint32_t root, OpId call, uint32_t operand)
{
    uint32_t place =
        operand - tn_op_group(body->unit, call, op_def(body->unit, call)->arguments).first;
    const Convention *callee = body_callee(body, call);
    ArgumentSummary summary = tn_argument_summary(callee, place);
    summary.captured |= callee->is_unseen && !task_completion(&body->tasks, call) &&
                        may_return_handle(body->unit, call);
    if (summary.captured || !type_is_memref(op_operand_type(body->unit, call, operand)))
        tn_body_capture(body, root, call, KEPT_BY_CALLEE);
    summary.exposed |= callee->is_unseen && !body->unit->ctx->unknown_ops_borrow;
    if (summary.exposed &&
        !tn_promises_no_capture(&body->conventions->calls, body->unit, call, place))
        body->custody[root].flags |= CUSTODY_EXPOSED;
    body->custody[root].flags |= (summary.released ? CUSTODY_RELEASED : 0) |
                                 (summary.resized ? CUSTODY_RESIZED : 0) |
                                 (summary.ended ? CUSTODY_ENDED : 0);
}

/* The op that a resource names may do more, since the pass puts that same op back. */
static bool only_frees(const Unit *u, OpId op, const Effect *effect)
{
    const OpDef *def = op_def(u, op);
    const Resource *resource = tn_resource_for(u, op, effect->resource, op_operand_type(u, op, 0));
    return (def->effects.count == 1 && !ref_exists(def->callee)) ||
           text_equal(def->name, resource->free);
}

/* An op that frees without saying which operand may free any of them. */
static bool frees_blindly(const OpDef *def)
{
    VEC_EACH(const Effect, effect, def->effects)
        if (effect->kind == EFFECT_FREE && effect->target.kind != REF_OPERAND)
            return true;
    return false;
}

/* A free can be taken out only if nothing depends on it, and a resize only by expanding it. */
static void note_free(Body *body, uint32_t root, OpId op, const Effect *effect)
{
    const Unit *u = body->unit;
    bool resizes = op_has_trait(u, op, TRAIT_RESIZES);
    bool is_plain = op_operand_count(u, op) == 1 && !op_result_count(u, op) &&
                    !op_region_count(u, op) && only_frees(u, op, effect);
    bool is_removable = (is_plain || resizes) && !is_manual(u, op);
    if (!is_removable)
        body->custody[root].flags |= CUSTODY_RELEASED | CUSTODY_ENDED;
    else
        body->custody[root].flags |= resizes ? CUSTODY_RESIZED : CUSTODY_FREED | CUSTODY_ENDED;
    if (is_removable)
        VEC_PUSH(body->arena, body->frees, (InputFree){op, root});
    if (resizes)
        VEC_PUSH(body->arena, body->feeds, (Arc){root, root_of(body->roots, op_result(u, op, 0))});
}

/* The future that a task's terminator gives this operand to, or 0. */
static uint32_t future_for(const Body *body, OpId yield, uint32_t operand)
{
    const Unit *u = body->unit;
    OpId task = op_parent(u, yield);
    if (!EXISTS(task) || !tn_op_runs_later(op_def(u, task)) ||
        !ref_exists(op_def(u, yield)->yields))
        return 0;
    uint32_t place = tn_op_group(u, task, op_def(u, task)->timing.token).count + operand;
    uint32_t future =
        place < op_result_count(u, task) ? root_of(body->roots, op_result(u, task, place)) : 0;
    return root_at(body->roots, future)->kind == ROOT_FUTURE ? future : 0;
}

/* False if the terminator's operand goes nowhere that is known. */
static bool note_leaving(Body *body, uint32_t root, OpId op, uint32_t operand)
{
    const Unit *u = body->unit;
    uint32_t future = future_for(body, op, operand);
    bool is_returned = group_holds(u, op, op_def(u, op)->returns, operand_port(operand)) &&
                       !EXISTS(op_parent(u, op)) && body->is_function;
    if (future)
        VEC_PUSH(body->arena, body->feeds, (Arc){root, future});
    if (future && tn_is_proper_view(body->roots, op_operand(u, op, operand)))
        body->custody[future].flags |= CUSTODY_HOLDS_VIEW;
    if (is_returned)
        body->custody[root].flags |=
            CUSTODY_LEAVES | (body->convention->keeps_abi ? CUSTODY_RETURNED : 0);
    return (future || is_returned) && type_is_memref(op_operand_type(u, op, operand));
}

static void note_operand(Body *body, uint32_t root, OpId op, uint32_t operand, uint32_t results)
{
    const Unit *u = body->unit;
    const OpDef *def = op_def(u, op);
    /* Only a graph region can use a value that is not defined yet, and there no order can be
     * trusted. */
    bool is_early =
        tn_flow_time_of(body->flow, op_operand(u, op, operand)) >= body->flow->op_times[op.index];
    if (!is_early && tn_flow_passes(body->flow, op, operand))
        return;
    if (is_early || !op_is_trusted(u, op) || tn_op_captures(u, op, operand) ||
        op_body(u, op) != u || group_holds(u, op, def->entry_operands, operand_port(operand)) ||
        (def->deallocator && !body->conventions->calls_hooks) ||
        (op_may_end_block(u, op) && !note_leaving(body, root, op, operand))) {
        capture_by(body, root, op);
        return;
    }
    const Effect *freeing = def->effects.count && !def->deallocator
                                ? tn_effect_on(u, op, EFFECT_FREE, operand_port(operand))
                                : NULL;
    if (freeing) {
        note_free(body, root, op, freeing);
        return;
    }
    if (frees_blindly(def) && !def->deallocator)
        body->custody[root].flags |= CUSTODY_RELEASED | CUSTODY_ENDED;
    if (tn_op_exposes(u, op, operand))
        body->custody[root].flags |= CUSTODY_EXPOSED;
    tn_use_by_op(body, root, op);
    if (ref_exists(def->callee)) {
        note_argument(body, root, op, operand);
        return;
    }
    feed_region_arguments(body, root, op);
    for (uint32_t i = 0; i < results; i++)
        tn_follow_result(body, root, op, operand, i);
}

/* A task may still be setting up the buffer that it returns. Freeing a future's buffer awaits it,
 * which is always safe, but should not hold up the program before its own wait does. */
static void note_task_results(Body *body, OpId task)
{
    for (uint32_t i = 0; i < op_result_count(body->unit, task); i++) {
        uint32_t root = root_of(body->roots, op_result(body->unit, task, i));
        if (!root || !SAME(root_op(body->roots, root), task))
            continue;
        if (root_at(body->roots, root)->kind == ROOT_ALLOCATION)
            use_until_awaited(body, root, task);
        else if (root_at(body->roots, root)->kind == ROOT_FUTURE)
            use_at_waits(body, root, task_completion(&body->tasks, task));
    }
}

static void note_op(Body *body, OpId op)
{
    const Unit *u = body->unit;
    uint32_t results = tn_results_to_follow(body, op);
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        uint32_t root = root_of(body->roots, op_operand(u, op, i));
        if (root)
            note_operand(body, root, op, i, results);
    }
    if (ref_exists(op_def(u, op)->returns) && !EXISTS(op_parent(u, op)) && body->is_function)
        VEC_PUSH(body->arena, body->returns, op);
    body->has_hooks |= op_def(u, op)->deallocator && body->conventions->calls_hooks;
    if (task_completion(&body->tasks, op))
        note_task_results(body, op);
}

static void note_passed(Body *body, uint32_t index)
{
    const Node *node = node_at(body->flow, index);
    for (uint32_t i = 0; i < node->passed.count; i++) {
        ValueId value = node_passed(body->flow, index, i);
        uint32_t root = root_of(body->roots, value);
        if (root && type_is_memref(value_type(body->unit, value)))
            use_in_scope(body, root, node->end);
        else if (root)
            tn_body_capture(body, root, node->sender, KEPT_BY_OP);
    }
}

/* No edge of a branch that forks can free anything, so what may be live across one is kept: any
 * root that is used outside its own block. */
static void capture_across(Body *body, OpId branch)
{
    VEC_EACH(const Arc, use, body->uses) {
        const Node *home = node_at(body->flow, root_node(body->roots, use->from));
        if (!SAME(node_at(body->flow, node_of_time(body->flow, use->to))->block, home->block))
            tn_body_capture(body, use->from, branch, KEPT_BY_OP);
    }
}

/* A buffer that another root may take over is freed under a condition, and a straight region cannot
 * hold one. If it lasts to that region's end, it stays the owner. */
static void outlast_heirs(Body *body, uint32_t root)
{
    const Flow *flow = body->flow;
    const Node *node = node_at(flow, root_node(body->roots, root));
    if (node->closed && tn_flow_is_straight(flow, root_node(body->roots, root)) &&
        root_at(body->roots, root)->time < node->end)
        use_at(body, root, node->end - 1);
}

void tn_body_find_uses(Body *body)
{
    const Flow *flow = body->flow;
    OpId fork = {0};
    for (uint32_t time = 1; time < flow->moments.count; time++) {
        OpId op = flow->moments.at[time].op;
        if (!EXISTS(op))
            continue;
        note_op(body, op);
        if (!EXISTS(fork) && tn_op_may_fork(body->unit, op))
            fork = op;
    }
    for (uint32_t i = 0; i < flow->tree.reached_count; i++)
        note_passed(body, flow->tree.order[i]);
    VEC_EACH(const Arc, feed, body->feeds)
        outlast_heirs(body, feed->from);
    body->forks = EXISTS(fork);
    if (body->forks)
        capture_across(body, fork);
}
