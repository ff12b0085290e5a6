/* use_times.c: turns one use of a buffer into the times until which the buffer must last. An op
 * that only borrows it needs it to the op's end, and a task until that is awaited. */
#include "memory/uses.h"

void tn_capture(Model *model, uint32_t root, OpId capturing_op, CaptureReason reason)
{
    Escape *escape = &model->escapes[root];
    if (!(escape->flags & ESCAPE_LOST))
        *escape =
            (Escape){escape->source, 0, capturing_op, reason, escape->flags | ESCAPE_FOR_EVER};
}

void tn_capture_in_sight(Model *model, uint32_t root, OpId capturing_op, CaptureReason reason)
{
    Escape *escape = &model->escapes[root];
    if (!(escape->flags & ESCAPE_CAPTURED))
        *escape =
            (Escape){escape->source, 0, capturing_op, reason, escape->flags | ESCAPE_CAPTURED};
}

void tn_use_out_of_scope(Model *model, uint32_t root, uint32_t time, OpId op, CaptureReason reason)
{
    tn_capture_in_sight(model, root, op, reason);
    VEC_PUSH(model->arena, model->distant_uses, (Arc){root, time});
}

/* The node after the nearest op that holds `node` and only borrows the root, or NULL. */
static const Node *borrower_around(const Model *model, uint32_t root, const Node *node)
{
    const Flow *flow = model->flow;
    const Node *after = node->scope->pinned == NO_NODE ? NULL : node_at(flow, node->scope->pinned);
    uint32_t depth = node_at(flow, root_node(model->roots, root))->scope->depth;
    return after && after->scope->depth >= depth ? after : NULL;
}

/* A use inside an op that only borrows lasts to that op's end. The walk is as long as such ops
 * nest. */
void tn_use_at(Model *model, uint32_t root, uint32_t time)
{
    add_use(model, root, time);
    const Node *node = node_at(model->flow, node_of_time(model->flow, time));
    while ((node = borrower_around(model, root, node)))
        if (node->start)
            add_use(model, root, node->start);
}

/* False if no waits are known to end the task while the root is in scope. */
static bool use_at_waits(Model *model, uint32_t root, const Completion *completion)
{
    if (!tn_task_ends_within(&model->tasks, completion, root_at(model->roots, root)->time))
        return false;
    VEC_EACH(const OpId, wait, completion->waits)
        if (tn_flow_end_of(model->flow, *wait))
            tn_use_at(model, root, tn_flow_end_of(model->flow, *wait));
    return true;
}

static void use_until_awaited(Model *model, uint32_t root, OpId task)
{
    const Completion *completion = task_completion(&model->tasks, task);
    if (completion && !use_at_waits(model, root, completion))
        VEC_PUSH(model->arena, model->task_uses, (Arc){task.index, root});
    if (completion && completion->shares_tag &&
        root_at(model->roots, root)->kind != ROOT_ALLOCATION)
        model->escapes[root].flags |= ESCAPE_EXPOSED;
}

bool tn_may_return_handle(const Unit *u, OpId op)
{
    bool returns_handle = false;
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        returns_handle |= op_result_type(u, op, i)->kind >= TYPE_WRAPPER;
    return returns_handle && !u->ctx->unknown_ops_borrow;
}

static bool may_defer_its_regions(const Unit *u, OpId op)
{
    return !tn_op_is_declared(op_def(u, op)) && tn_may_return_handle(u, op);
}

/* Whether the accesses in the op's regions may happen where the flow graph does not show them. */
static bool may_run_unseen(const Unit *u, OpId op)
{
    return !op_has_trait(u, op, TRAIT_EFFECTS_KNOWN) || tn_regions_may_outlast(u, op) ||
           tn_op_has_timing(u, op);
}

/* An op around the use may go on running its regions after it is over. */
void tn_use_in_scope(Model *model, uint32_t root, uint32_t time)
{
    tn_use_at(model, root, time);
    const Node *node = node_at(model->flow, node_of_time(model->flow, time));
    while ((node = borrower_around(model, root, node))) {
        model->escapes[root].flags |=
            ESCAPE_SHARED | (may_run_unseen(model->unit, node->op) ? ESCAPE_UNTRACKED : 0);
        use_until_awaited(model, root, node->op);
        if (may_defer_its_regions(model->unit, node->op))
            tn_capture(model, root, node->op, CAPTURED_BY_UNDECLARED_OP);
        if (tn_regions_may_outlast(model->unit, node->op) && !model->unit->ctx->unknown_ops_borrow)
            model->escapes[root].flags |= ESCAPE_EXPOSED;
    }
}

void tn_use_by_op(Model *model, uint32_t root, OpId op)
{
    const Flow *flow = model->flow;
    uint32_t time = tn_flow_end_of(flow, op) ? tn_flow_end_of(flow, op) : flow->op_times[op.index];
    if (!time)
        return;
    tn_use_in_scope(model, root, time);
    use_until_awaited(model, root, op);
    IndexList edges = op_successor_count(model->unit, op)
                          ? node_successors(flow, node_of_time(flow, time))
                          : (IndexList){0};
    for (uint32_t i = 0; i < edges.count; i++)
        if (node_at(flow, edges.at[i])->kind == NODE_EDGE)
            add_use(model, root, node_at(flow, edges.at[i])->start);
}

/* A task may still be setting up the buffer that it returns. Freeing a future's buffer awaits it,
 * which is always safe, but should not hold up the program before its own wait does. */
void tn_use_by_own_task(Model *model, OpId task)
{
    for (uint32_t i = 0; i < op_result_count(model->unit, task); i++) {
        uint32_t root = root_of(model->roots, op_result(model->unit, task, i));
        if (!root || !SAME(root_op(model->roots, root), task))
            continue;
        const Root *own = root_at(model->roots, root);
        bool is_bare = type_is_memref(value_type(model->unit, own->value));
        if (own->kind == ROOT_ALLOCATION || (own->kind == ROOT_FUTURE && is_bare))
            use_until_awaited(model, root, task);
        else if (own->kind == ROOT_FUTURE)
            use_at_waits(model, root, task_completion(&model->tasks, task));
    }
}
