/* tokens.c: walks forward from one run of a task, with the set of values that stand for it.
 *
 *     %last = scf.for ... iter_args(%before = %first) {     {%before} in the next iteration
 *       %done = async.execute [%before] { ... }             {%done} at first, and again here
 *       scf.yield %done
 *     }                                                     {%last}
 *     async.await %last                                     it has ended
 *
 * The invariant is that awaiting any token in the set ends the run, on the path that made the set.
 * The set also has the values that hold the run's buffer, so that a wait can name it. A value drops
 * out where it is out of scope, which it always is before it is defined anew.
 *
 * Paths are kept apart, since a loop may move a token from one argument to the next: a node is
 * taken once for each set that reaches it. That, and a walk for each task of a chain, could be
 * slow, so all the walks of a function share a bound in proportion to its size. Past that, tasks
 * are lost. */
#include "analysis/tokens.h"

#include <string.h>

#include "analysis/waits.h"
#include "base/map.h"
#include "base/order.h"

enum { LEAST_STEPS = 4000000, STEPS_FOR_EACH_TIME = 64 };

/* Leaving a value out of a set can only make a task seem to end later. */
enum { MOST_VALUES = 30 };

/* The values are in the order in which they were added. The bytes in use are a key. */
typedef struct {
    uint32_t node, count;
    ValueId at[MOST_VALUES];
} Visit;

struct TokenWalk {
    Arena *arena;
    const Flow *flow;
    const Unit *unit;
    TokenFacts facts;
    Indices times;   /* Those of the ops that may wait for a task, or pass one on. */
    OpId *last_uses; /* by token, if all its uses are in the block that defines it */
    int64_t steps_left;

    /* These are for the walk at hand. */
    Arena *scratch;
    TaskRun run;
    TaskFate fate;
    TextMap visited;
    IndexMap waits;
    VEC(Visit) work;
};

static bool has(const Visit *set, ValueId value)
{
    for (uint32_t i = 0; i < set->count; i++)
        if (SAME(set->at[i], value))
            return true;
    return false;
}

static void drop(Visit *set, uint32_t place)
{
    memmove(&set->at[place], &set->at[place + 1], (--set->count - place) * sizeof *set->at);
}

/* A full set gives up a value from its middle: the oldest is in scope longest, and the newest is
 * the likeliest to be passed on. */
static void add(Visit *set, ValueId value)
{
    if (!EXISTS(value) || has(set, value))
        return;
    if (set->count == MOST_VALUES)
        drop(set, MOST_VALUES / 2);
    set->at[set->count++] = value;
}

static bool holds_buffer(const TokenWalk *w, ValueId value)
{
    return SAME(value, w->run.buffer) || !type_may_be_token(value_type(w->unit, value));
}

/* A future may be in the set as a buffer, and so counts as a token only if it is no such buffer. */
static bool has_token(const TokenWalk *w, const Visit *set, ValueId value)
{
    return has(set, value) && !holds_buffer(w, value);
}

static bool has_buffer(const TokenWalk *w, const Visit *set, ValueId value)
{
    return EXISTS(w->run.buffer) && type_is_memref(value_type(w->unit, value)) &&
           has(set, w->facts.viewed(w->facts.state, value));
}

ValueIds tn_tokens_of(Arena *arena, const Unit *u, OpId task)
{
    ValueIds tokens = {0};
    for (uint32_t i = 0; i < op_result_count(u, task); i++)
        if (tn_result_is_token(u, task, i))
            VEC_PUSH(arena, tokens, op_result(u, task, i));
    return tokens;
}

ValueId tn_handed_value(const Unit *u, OpId call, uint32_t number)
{
    Span arguments = tn_op_group(u, call, op_def(u, call)->arguments);
    if (number < arguments.count)
        return op_operand(u, call, arguments.first + number);
    number -= arguments.count;
    return number < op_result_count(u, call) ? op_result(u, call, number) : (ValueId){0};
}

static Handovers handovers_of(const TokenWalk *w, OpId op)
{
    return ref_exists(op_def(w->unit, op)->callee) ? w->facts.handovers(w->facts.state, op)
                                                   : (Handovers){0};
}

/* Whether the op's work ends only after the task. */
static bool comes_after(const TokenWalk *w, const Visit *set, OpId op)
{
    const Unit *u = w->unit;
    for (uint32_t i = 0; op_def(u, op)->timing.after.count && i < op_operand_count(u, op); i++)
        if (has_token(w, set, op_operand(u, op, i)) && tn_op_waits_for(u, op, i))
            return true;
    Handovers handovers = handovers_of(w, op);
    VEC_EACH(const Handover, each, handovers)
        if (!each->tokens.count && has_token(w, set, tn_handed_value(u, op, each->from)))
            return true;
    return false;
}

/* Each op of a region that has one block is sure to run. */
static bool waits_in_region(TokenWalk *w, const Visit *set, OpId task)
{
    const Unit *u = w->unit;
    if (!tn_op_runs_later(op_def(u, task)) || !EXISTS(op_entry_block(u, task, 0)) ||
        region_has_many_blocks(u, op_region(u, task, 0)))
        return false;
    FOR_EACH_OP(op, u, op_entry_block(u, task, 0)) {
        w->steps_left--;
        if (comes_after(w, set, op) && !tn_op_is_task(u, op))
            return true;
    }
    return false;
}

/* Adds the values that stand for the task once an op that is no task has run. */
static void hand_on(const TokenWalk *w, Visit *set, OpId op)
{
    const Unit *u = w->unit;
    const Timing *timing = &op_def(u, op)->timing;
    if (ref_exists(timing->group) && has_token(w, set, tn_op_group_value(u, op, timing->member)))
        add(set, tn_op_group_value(u, op, timing->group));
    Handovers handovers = handovers_of(w, op);
    VEC_EACH(const Handover, each, handovers)
        if (has_token(w, set, tn_handed_value(u, op, each->from)))
            VEC_EACH(const uint32_t, token, each->tokens)
                add(set, tn_handed_value(u, op, *token));
}

static void end_at(TokenWalk *w, const Visit *set, OpId wait)
{
    TaskEnd end = {.time = tn_flow_end_of(w->flow, wait)};
    for (uint32_t i = set->count; i-- > 0;)
        end.buffer = holds_buffer(w, set->at[i]) ? set->at[i] : end.buffer;
    if (end.time)
        VEC_PUSH(w->arena, w->fate.ends, end);
}

/* False if the task has ended once the op is over. */
static bool pass_op(TokenWalk *w, Visit *set, OpId op)
{
    const Unit *u = w->unit;
    bool is_task = tn_op_is_task(u, op), is_after = comes_after(w, set, op);
    if ((is_after && !is_task) || tn_index_map_get(&w->waits, op.index)) {
        end_at(w, set, op);
        return false;
    }
    if (!is_task)
        hand_on(w, set, op);
    else if (is_after || waits_in_region(w, set, op))
        for (uint32_t i = 0; i < op_result_count(u, op); i++)
            add(set, tn_result_is_token(u, op, i) ? op_result(u, op, i) : (ValueId){0});
    for (uint32_t i = set->count; i-- > 0;)
        if (SAME(w->last_uses[set->at[i].index], op) && !holds_buffer(w, set->at[i]))
            drop(set, i);
    return true;
}

static bool can_end(const TokenWalk *w, const Visit *set)
{
    bool can = w->run.waits.count;
    for (uint32_t i = 0; i < set->count; i++)
        can |= !holds_buffer(w, set->at[i]);
    return can;
}

/* Goes to the start of a node, whose parameters take what the node `from` passes. */
static void enter(TokenWalk *w, const Visit *before, uint32_t from, uint32_t index)
{
    const Flow *flow = w->flow;
    const Node *node = node_at(flow, index);
    Visit set = {.node = index};
    for (uint32_t i = 0; i < before->count; i++) {
        uint32_t defined = tn_flow_time_of(flow, before->at[i]);
        bool is_own = defined == node->start && (node->kind != NODE_AFTER || node->meet != NO_NODE);
        if (defined && !is_own && tn_flow_is_visible(flow, defined, node->start))
            add(&set, before->at[i]);
    }
    uint32_t passed = node->meet == NO_NODE ? 0 : node_at(flow, from)->passed.count;
    for (uint32_t i = 0; i < node->params.count && i < passed; i++, w->steps_left--) {
        bool is_token = has_token(w, before, node_passed(flow, from, i));
        if (is_token || has_buffer(w, before, node_passed(flow, from, i)))
            add(&set, node_param(flow, node, i));
        if (is_token)
            VEC_PUSH(w->arena, w->fate.merges, node->start);
    }
    w->steps_left -= 1 + before->count;
    w->fate.is_lost |= !can_end(w, &set);
    Text key = {(const char *)&set, offsetof(Visit, at) + set.count * sizeof *set.at};
    if (tn_text_map_get(&w->visited, key))
        return;
    key.at = arena_copy(w->scratch, key.at, key.size);
    *tn_text_map_slot(w->scratch, &w->visited, key) = key.at;
    VEC_PUSH(w->scratch, w->work, set);
}

/* Keeps the numbers of the arguments and results that are in the set at every return so far. */
static void keep_at_return(TokenWalk *w, const Visit *set, OpId op, Indices *kept,
                           bool (*is_in)(const TokenWalk *, const Visit *, ValueId))
{
    const Unit *u = w->unit;
    BlockId entry = node_at(w->flow, 0)->block;
    Span results = tn_op_group(u, op, op_def(u, op)->returns);
    uint32_t arguments = block_argument_count(u, entry), count = 0;
    for (uint32_t i = 0; !w->fate.outlasts_function && i < arguments + results.count; i++)
        VEC_PUSH(w->arena, *kept, i);
    w->steps_left -= kept->count;
    VEC_EACH(const uint32_t, number, *kept)
        if (*number < arguments + results.count &&
            is_in(w, set,
                  *number < arguments ? block_argument(u, entry, *number)
                                      : op_operand(u, op, results.first + *number - arguments)))
            kept->at[count++] = *number;
    kept->count = count;
}

static void leave_function(TokenWalk *w, const Visit *set, const Node *node)
{
    if (node->scope->depth || !EXISTS(node->last) ||
        !ref_exists(op_def(w->unit, node->last)->returns)) {
        w->fate.is_lost = true;
        return;
    }
    keep_at_return(w, set, node->last, &w->fate.tokens, has_token);
    keep_at_return(w, set, node->last, &w->fate.buffers, has_buffer);
    w->fate.outlasts_function = true;
    w->fate.is_lost |= !w->fate.tokens.count;
}

/* A wait in a region that may not run proves nothing, so a walk goes past an op that has no flow. A
 * task that outlasts the one around it is lost. */
static void leave_node(TokenWalk *w, const Visit *set)
{
    const Flow *flow = w->flow;
    const Node *node = node_at(flow, set->node);
    uint32_t after = EXISTS(node->last) ? node_after(flow, node->last) : 0;
    if (after && node_at(flow, after)->meet == NO_NODE) {
        enter(w, set, set->node, after);
        return;
    }
    if (!node_successors(flow, set->node).count)
        leave_function(w, set, node);
    LIST_EACH(next, node_successors(flow, set->node)) {
        if (node_at(flow, next)->kind != NODE_JUNCTION) {
            enter(w, set, set->node, next);
            continue;
        }
        w->fate.is_lost |= tn_op_is_task(w->unit, node_at(flow, next)->op);
        LIST_EACH(target, node_successors(flow, next))
            enter(w, set, set->node, target);
    }
}

static void walk_node(TokenWalk *w, Visit set, uint32_t start)
{
    IndexList times = {w->times.at, w->times.count};
    for (uint32_t i = tn_count_below(times, start + 1);
         i < times.count && times.at[i] <= node_at(w->flow, set.node)->end; i++) {
        if (!pass_op(w, &set, op_at_time(w->flow, times.at[i])))
            return;
        w->fate.is_lost |= --w->steps_left < 0 || !can_end(w, &set);
        if (w->fate.is_lost)
            return;
    }
    leave_node(w, &set);
}

const TaskFate *tn_follow_task(TokenWalk *w, TaskRun run)
{
    TaskFate *fate = &w->fate;
    fate->ends.count = fate->merges.count = fate->tokens.count = fate->buffers.count = 0;
    fate->is_lost = fate->outlasts_function = false;
    w->scratch = tn_scratch_open(w->unit->ctx);
    w->run = run;
    w->visited = (TextMap){0};
    w->waits = (IndexMap){0};
    w->work.at = NULL;
    w->work.count = w->work.capacity = 0;
    VEC_EACH(const OpId, wait, run.waits)
        *tn_index_map_slot(w->scratch, &w->waits, wait->index) = 1;
    Visit first = {.node = node_of_time(w->flow, run.start)};
    add(&first, run.buffer);
    VEC_EACH(const ValueId, token, run.tokens)
        add(&first, *token);
    walk_node(w, first, run.start);
    while (w->work.count && !fate->is_lost) {
        Visit next = VEC_POP(w->work);
        walk_node(w, next, node_at(w->flow, next.node)->start);
        fate->is_lost |= w->steps_left < 0;
    }
    tn_scratch_close(w->unit->ctx, w->scratch);
    return fate;
}

/* The edge that a terminator or a loop passes a value along comes after the op, so that is no last
 * use. Nor has an argument one, since the caller still has it. */
static OpId last_use_of(const TokenWalk *w, ValueId token)
{
    const Unit *u = w->unit;
    OpId last = {0};
    FOR_EACH_USE(use, u, token) {
        if (!SAME(op_at(u, use->user)->block, value_block(u, token)) ||
            op_may_end_block(u, use->user) || op_def(u, use->user)->entry)
            return (OpId){0};
        if (w->flow->op_times[use->user.index] > w->flow->op_times[last.index])
            last = use->user;
    }
    return last;
}

TokenWalk *tn_token_walk_start(Arena *arena, const Flow *flow, TokenFacts facts)
{
    const Unit *u = flow->unit;
    TokenWalk *w = ARENA_NEW(arena, TokenWalk);
    *w =
        (TokenWalk){arena,
                    flow,
                    u,
                    facts,
                    .last_uses = ARENA_ARRAY(arena, OpId, u->values.limit),
                    .steps_left = LEAST_STEPS + (int64_t)STEPS_FOR_EACH_TIME * flow->moments.count};
    for (uint32_t time = 1; time < flow->moments.count; time++) {
        OpId op = op_at_time(flow, time);
        if (!EXISTS(op) || (!tn_op_has_timing(u, op) && !handovers_of(w, op).count))
            continue;
        VEC_PUSH(arena, w->times, time);
        for (uint32_t i = 0; i < op_result_count(u, op); i++)
            if (type_may_be_token(op_result_type(u, op, i)))
                w->last_uses[op_result(u, op, i).index] = last_use_of(w, op_result(u, op, i));
    }
    return w;
}
