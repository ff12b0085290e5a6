/* uses.c: finds the times until which each root's buffer must last, and the ops that may keep a
 * buffer beyond any time that can be named. */
#include "memory/uses.h"

#include "analysis/exact_access.h"

/* Where no flow is declared, a region's buffer arguments may be any of the op's operands. */
static void feed_region_arguments(Model *model, uint32_t root, OpId op)
{
    const Unit *u = model->unit;
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        BlockId entry = op_entry_block(u, op, i);
        for (uint32_t k = 0; EXISTS(entry) && k < block_argument_count(u, entry); k++) {
            uint32_t inner = root_of(model->roots, block_argument(u, entry, k));
            if (inner && root_at(model->roots, inner)->kind == ROOT_OUTSIDE)
                VEC_PUSH(model->arena, model->feeds, (Arc){root, inner});
        }
    }
}

static void note_argument(Model *model, uint32_t root, OpId call, uint32_t operand)
{
    const Unit *u = model->unit;
    uint32_t place = operand - tn_op_group(u, call, op_def(u, call)->arguments).first;
    const Summary *callee = model_callee(model, call);
    Escapes escapes = tn_argument_summary(callee, place).escapes & ESCAPE_INHERITED;
    if (escapes & ESCAPE_LOST || type_is_future(op_operand_type(u, call, operand)) ||
        (callee->is_unseen && !task_completion(&model->tasks, call) &&
         tn_may_return_handle(u, call)))
        tn_capture(model, root, call, CAPTURED_BY_CALLEE);
    else if (escapes & ESCAPE_CAPTURED)
        tn_capture_in_sight(model, root, call, CAPTURED_BY_CALLEE);

    if (callee->is_unseen && !u->ctx->unknown_ops_borrow)
        escapes |= ESCAPE_EXPOSED;
    if (escapes & ESCAPE_EXPOSED && tn_promises_no_capture(&model->program->calls, u, call, place))
        escapes &= ~(Escapes)ESCAPE_EXPOSED;
    if (type_is_buffer(op_operand_type(u, call, operand)))
        tn_note_returned_addresses(model, root, call, tn_argument_summary(callee, place).address);
    model->escapes[root].flags |= escapes;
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
static void note_free(Model *model, uint32_t root, OpId op, const Effect *effect)
{
    const Unit *u = model->unit;
    bool resizes = op_has_trait(u, op, TRAIT_RESIZES);
    bool is_plain = op_operand_count(u, op) == 1 && !op_result_count(u, op) &&
                    !op_region_count(u, op) && only_frees(u, op, effect);
    bool is_removable = (is_plain || resizes) && !op_is_manual(u, op);
    if (!is_removable)
        model->escapes[root].flags |= ESCAPE_BY_HAND;
    else
        model->escapes[root].flags |= resizes ? ESCAPE_RESIZED : ESCAPE_FREED;
    if (is_removable)
        VEC_PUSH(model->arena, model->frees, (InputFree){op, .root = root});
    if (resizes)
        VEC_PUSH(model->arena, model->feeds,
                 (Arc){root, root_of(model->roots, op_result(u, op, 0))});
}

/* The root of the result that a task's terminator gives this operand to, or 0. */
static uint32_t given_by_task(const Model *model, OpId yield, uint32_t operand)
{
    const Unit *u = model->unit;
    OpId task = op_parent(u, yield);
    if (!EXISTS(task) || !tn_op_runs_later(op_def(u, task)) ||
        !ref_exists(op_def(u, yield)->yields))
        return 0;
    return root_of(model->roots, tn_result_for_yielded(u, task, operand));
}

/* False if the terminator's operand goes nowhere that is known. */
static bool note_leaving(Model *model, uint32_t root, OpId op, uint32_t operand)
{
    const Unit *u = model->unit;
    uint32_t given = given_by_task(model, op, operand);
    if (given == root)
        return true;
    uint32_t future = root_at(model->roots, given)->kind == ROOT_FUTURE ? given : 0;
    bool is_returned =
        group_holds(u, op, op_def(u, op)->returns, operand_port(operand)) &&
        !EXISTS(op_parent(u, op)) &&
        operand - tn_op_group(u, op, op_def(u, op)->returns).first < model->summary->result_count;
    if (future) {
        VEC_PUSH(model->arena, model->feeds, (Arc){root, future});
        model->escapes[root].flags |= ESCAPE_IN_FUTURE;
    }
    if (future && tn_is_proper_view(model->roots, op_operand(u, op, operand)))
        model->escapes[future].flags |= HOLDS_VIEW;
    if (is_returned)
        model->escapes[root].flags |=
            ESCAPE_RETURNED | (model->summary->keeps_abi ? ROOT_MUST_BE_OWNED : 0);
    return (future || is_returned) && !type_is_future(op_operand_type(u, op, operand));
}

/* Whether the op does nothing to the operand but put it in a memref of memrefs. */
static bool stores_in_container(const Unit *u, OpId op, uint32_t operand)
{
    const OpDef *def = op_def(u, op);
    if (!def->is_simple || def->aliases.count != 1 || def->deallocator ||
        !type_is_memref(op_operand_type(u, op, operand)))
        return false;
    OpAccess access = tn_access_of(u, op);
    return access.kind == ACCESS_STORE && !access.wide && operand != access.operand &&
           type_is_memref(value_type(u, access.address));
}

static void note_operand(Model *model, uint32_t root, OpId op, uint32_t operand, uint32_t results)
{
    const Unit *u = model->unit;
    const OpDef *def = op_def(u, op);
    /* Only a graph region can use a value that is not defined yet, and there no order can be
     * trusted. */
    bool is_early =
        tn_flow_time_of(model->flow, op_operand(u, op, operand)) >= model->flow->op_times[op.index];
    if (!is_early && tn_flow_passes(model->flow, op, operand))
        return;
    if (!is_early && stores_in_container(u, op, operand)) {
        tn_capture_in_sight(model, root, op, CAPTURED_BY_STORE);
        tn_use_by_op(model, root, op);
        return;
    }
    if (is_early || !op_is_trusted(u, op) || tn_op_captures(u, op, operand) ||
        op_body(u, op) != u || group_holds(u, op, def->entry_operands, operand_port(operand)) ||
        (def->deallocator && !(model->program->purpose == FOR_DEALLOCATION)) ||
        (op_may_end_block(u, op) && !note_leaving(model, root, op, operand))) {
        capture_by(model, root, op);
        return;
    }
    const Effect *freeing = def->effects.count && !def->deallocator
                                ? tn_effect_on(u, op, EFFECT_FREE, operand_port(operand))
                                : NULL;
    if (freeing) {
        note_free(model, root, op, freeing);
        return;
    }
    if (frees_blindly(def) && !def->deallocator)
        model->escapes[root].flags |= ESCAPE_BY_HAND;
    if (tn_op_exposes(u, op, operand))
        model->escapes[root].flags |= ESCAPE_EXPOSED;
    tn_use_by_op(model, root, op);
    if (ref_exists(def->callee)) {
        note_argument(model, root, op, operand);
        return;
    }
    feed_region_arguments(model, root, op);
    tn_follow_results(model, root, op, operand, results);
}

static void note_operands(Model *model, OpId op)
{
    const Unit *u = model->unit;
    uint32_t count = op_operand_count(u, op), first = 0;
    while (first < count && !root_of(model->roots, op_operand(u, op, first)))
        first++;
    if (first == count)
        return;
    uint32_t results = tn_results_to_follow(model, op);
    bool loses_track = model->program->purpose != FOR_DEALLOCATION && tn_op_loses_track(model, op);
    for (uint32_t i = first; i < count; i++) {
        uint32_t root = root_of(model->roots, op_operand(u, op, i));
        if (root && loses_track)
            model->escapes[root].flags |= ESCAPE_UNTRACKED;
        if (root)
            note_operand(model, root, op, i, results);
    }
}

static void note_op(Model *model, OpId op, uint32_t time)
{
    const Unit *u = model->unit;
    note_operands(model, op);
    if (model->program->purpose != FOR_DEALLOCATION &&
        (!def_does_nothing(op_def(u, op)) || op_has_trait(u, op, TRAIT_ANCHORED)))
        VEC_PUSH(model->arena, model->acting_times, time);
    if (ref_exists(op_def(u, op)->returns) && !EXISTS(op_parent(u, op)) && model_is_function(model))
        VEC_PUSH(model->arena, model->returns, op);
    if (!tn_op_is_declared(op_def(u, op)) && !EXISTS(op_at(u, op)->next))
        model->has_unknown_exit |= !EXISTS(op_parent(u, op)) && !op_successor_count(u, op);
    model->has_hooks |= op_def(u, op)->deallocator && (model->program->purpose == FOR_DEALLOCATION);
    if (task_completion(&model->tasks, op))
        tn_use_by_own_task(model, op);
    if (ref_exists(op_def(u, op)->callee))
        tn_use_by_callees_tasks(model, op);
}

static void note_passed(Model *model, uint32_t index)
{
    const Node *node = node_at(model->flow, index);
    for (uint32_t i = 0; i < node->passed.count; i++) {
        ValueId value = node_passed(model->flow, index, i);
        uint32_t root = root_of(model->roots, value);
        if (root && !type_is_future(value_type(model->unit, value)))
            tn_use_in_scope(model, root, node->end);
        else if (root)
            tn_capture(model, root, node_sender(node), CAPTURED_BY_OP);
    }
}

/* No edge of a branch that forks can free anything, so what may be live across one is kept: any
 * root that is used outside its own block. */
static void capture_across(Model *model, OpId branch)
{
    VEC_EACH(const Arc, use, model->uses) {
        const Node *def_node = node_at(model->flow, root_node(model->roots, use->from));
        if (!SAME(node_at(model->flow, node_of_time(model->flow, use->to))->block, def_node->block))
            tn_capture(model, use->from, branch, CAPTURED_BY_OP);
    }
}

/* A buffer that another root may take over is freed under a condition, and a straight region cannot
 * hold one. If it lasts to that region's end, it stays the owner. */
static void outlast_heirs(Model *model, uint32_t root)
{
    const Flow *flow = model->flow;
    const Node *node = node_at(flow, root_node(model->roots, root));
    if (node->closed && tn_flow_is_straight(flow, root_node(model->roots, root)) &&
        root_at(model->roots, root)->time < node->end)
        add_use(model, root, node->end - 1);
}

void tn_find_uses(Model *model)
{
    const Flow *flow = model->flow;
    OpId fork = {0};
    for (uint32_t time = 1; time < flow->moments.count; time++) {
        OpId op = flow->moments.at[time].op;
        if (!EXISTS(op))
            continue;
        note_op(model, op, time);
        if (!EXISTS(fork) && tn_op_may_fork(model->unit, op))
            fork = op;
    }
    for (uint32_t i = 0; i < flow->tree.reached_count; i++)
        note_passed(model, flow->tree.order[i]);
    tn_use_through_addresses(model);
    tn_use_along_paths(model);
    VEC_EACH(const Arc, feed, model->feeds)
        outlast_heirs(model, feed->from);
    model->forks = EXISTS(fork);
    if (model->forks)
        capture_across(model, fork);
}
