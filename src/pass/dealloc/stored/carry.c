/* carry.c: a loop that awaits an earlier iteration's token is made to carry that iteration's buffer
 * beside it. The wait then has a name for the buffer, so the loop holds a bounded number of them:
 *
 *     scf.for iter_args(%before = %t) {            scf.for iter_args(%before = %t, %old = poison) {
 *       %m = memref.alloc()                          %m = memref.alloc()
 *       %done = async.execute { use %m }     ->      %done = async.execute { use %m }
 *       async.await %before                          async.await %before        <- %old is freed
 *       scf.yield %done                              scf.yield %done, %m
 *
 * Each token that stands for the run gets a term for its buffer. That fails if one token would need
 * two, as when each task depends on the last: it then stands for any number of runs. Nothing here
 * decides a free. The model is built again afterwards, and follows the new merges as any others. */
#include "analysis/effects.h"
#include "pass/dealloc/stored/study.h"
#include "pass/ssa/emit.h"

/* This bounds the work for each run, and the merges that it may add. */
enum { MOST_TOKENS = 64 };

typedef struct {
    ValueId token;
    TermId buffer;
} Pairing;

typedef struct {
    const Model *model;
    Terms terms;
    Lists passings; /* by value: places in `edges` */
    Arcs edges;     /* from a node to a place among the values that it passes */

    /* These are for the run at hand. */
    Pairing pairings[MOST_TOKENS];
    uint32_t count;
    IndexMap merges; /* from a node and a place to the term of the merge beside it */
    bool has_failed;
} Carrier;

static void pair(Carrier *c, ValueId token, TermId buffer)
{
    for (uint32_t i = 0; i < c->count; i++) {
        if (SAME(c->pairings[i].token, token)) {
            c->has_failed |= !SAME(c->pairings[i].buffer, buffer);
            return;
        }
    }
    c->has_failed |= c->count == MOST_TOKENS;
    if (!c->has_failed)
        c->pairings[c->count++] = (Pairing){token, buffer};
}

static void pass_beside(Carrier *c, Pairing from, Arc edge)
{
    const Flow *flow = c->model->flow;
    uint32_t meet = node_successors(flow, edge.from).at[0];
    uint32_t *merge = tn_index_map_slot(c->model->arena, &c->merges, pair_key(meet, edge.to));
    if (!*merge) {
        *merge =
            tn_term_merge(&c->terms, meet, term_at(&c->terms, from.buffer)->type, TERM_ANY).index;
        LIST_EACH(target, tn_merge_targets(flow, &meet))
            if (edge.to < node_at(flow, target)->params.count)
                pair(c, node_param(flow, node_at(flow, target), edge.to),
                     tn_term_param(&c->terms, (TermId){*merge}, target));
    }
    term_at(&c->terms, (TermId){*merge})->inputs[node_at(flow, edge.from)->slot] = from.buffer;
}

/* A group from outside the op's block may gather any number of runs. */
static void hand_on(Carrier *c, Pairing from, OpId op, ValueId to)
{
    const Unit *u = c->model->unit;
    c->has_failed |= !EXISTS(to) || !SAME(value_block(u, to), op_at(u, op)->block);
    if (!SAME(to, from.token))
        pair(c, to, from.buffer);
}

static void follow_use(Carrier *c, Pairing from, const Use *use)
{
    const Model *model = c->model;
    const Unit *u = model->unit;
    const Flow *flow = model->flow;
    OpId op = use->user;
    const Timing *timing = &op_def(u, op)->timing;
    uint32_t operand = use_operand_index(u, use);
    if (!flow->op_times[op.index])
        return;
    c->has_failed |= node_at_time(flow, flow->op_times[op.index])->scope->pinned !=
                     node_at_time(flow, tn_flow_time_of(flow, from.token))->scope->pinned;
    if (tn_op_is_task(u, op) && tn_op_waits_for(u, op, operand)) {
        ValueIds tokens = tn_tokens_of(model->arena, u, op);
        VEC_EACH(const ValueId, token, tokens)
            hand_on(c, from, op, *token);
    } else if (group_holds(u, op, timing->member, operand_port(operand))) {
        hand_on(c, from, op, tn_op_group_value(u, op, timing->group));
    } else if (ref_exists(op_def(u, op)->callee)) {
        VEC_EACH(const Handover, each, model_callee(model, op)->handovers)
            if (SAME(tn_handed_value(u, op, each->from), from.token))
                VEC_EACH(const uint32_t, token, each->tokens)
                    if (!SAME(tn_handed_value(u, op, *token), from.token))
                        hand_on(c, from, op, tn_handed_value(u, op, *token));
    }
}

static void plan_run(Carrier *c, const TaskRun *run, TermIds *wanted)
{
    c->count = 0;
    c->merges = (IndexMap){0};
    c->has_failed = !type_is_memref(value_type(c->model->unit, run->buffer));
    TermId buffer = tn_term_value(&c->terms, run->buffer);
    VEC_EACH(const ValueId, token, run->tokens)
        hand_on(c, (Pairing){.buffer = buffer}, tn_flow_op_near(c->model->flow, run->start),
                *token);
    for (uint32_t i = 0; i < c->count && !c->has_failed; i++) {
        LIST_EACH(edge, list_of(&c->passings, c->pairings[i].token.index))
            pass_beside(c, c->pairings[i], c->edges.at[edge]);
        FOR_EACH_USE(use, c->model->unit, c->pairings[i].token)
            follow_use(c, c->pairings[i], use);
    }
    for (uint32_t i = 0; i < c->count && !c->has_failed; i++)
        if (!SAME(c->pairings[i].buffer, buffer))
            VEC_PUSH(c->model->arena, *wanted, c->pairings[i].buffer);
}

static void find_passings(Carrier *c)
{
    const Flow *flow = c->model->flow;
    Arcs passings = {0};
    for (uint32_t rank = 0; rank < flow->tree.reached_count; rank++) {
        uint32_t node = flow->tree.order[rank];
        for (uint32_t i = 0; i < node_at(flow, node)->passed.count; i++) {
            VEC_PUSH(c->model->arena, passings,
                     (Arc){node_passed(flow, node, i).index, c->edges.count});
            VEC_PUSH(c->model->arena, c->edges, (Arc){node, i});
        }
    }
    c->passings = tn_lists_forward(c->model->arena, flow->unit->values.limit, passings);
}

static const char *poison_role(const void *user, const Type *type)
{
    (void)user;
    (void)type;
    return "poison";
}

bool tn_carry_task_buffers(const Model *model)
{
    if (!model->unnamed_runs.count)
        return false;
    Carrier c = {model, .terms = tn_terms(model->arena, model->flow)};
    TermIds wanted = {0};
    find_passings(&c);
    VEC_EACH(const TaskRun, run, model->unnamed_runs) {
        uint32_t root = root_of(model->roots, run->buffer);
        const Escape *escape = &model->escapes[root];
        bool is_slot = !escape->source && root_at(model->roots, root)->kind == ROOT_ALLOCATION;
        if (!is_slot && !(escape->flags & (ESCAPE_LOST | ESCAPE_RELEASED)) &&
            escape->reason == CAPTURED_BY_TASK)
            plan_run(&c, run, &wanted);
    }
    if (!wanted.count)
        return false;
    tn_terms_simplify(&c.terms, wanted);
    Emitter e = tn_emit_terms(model->unit, &c.terms, wanted,
                              (EmitStyle){"in_use", .undefined_role = poison_role});
    tn_emit_finish(&e);
    return true;
}
