/* task_uses.c: how long a task needs a buffer, where tasks.h cannot say: the task's token passes
 * through merges or calls, or the buffer is made anew before the wait. In order of preference:
 *
 *   - some value holds the buffer at each wait, which then counts as a use of that value;
 *   - the function returns first, and its summary hands the task over to the caller;
 *   - the buffer is a merge of some that last longer, and one of the above holds for each of those;
 *   - each path has a wait, so the buffer's cluster can free it after the last;
 *   - the buffer is captured. */
#include <string.h>

#include "memory/uses.h"

/* A cycle of calls settles only if its summaries cannot grow for ever. */
enum { MOST_HANDOVERS = 256 };

/* This bounds the search for the buffers that a merge may be. */
enum { MOST_INPUTS = 32 };

static Handovers handovers_at(const void *model, OpId call)
{
    return model_callee(model, call)->handovers;
}

static ValueId viewed_by(const void *state, ValueId value)
{
    const Roots *roots = ((const Model *)state)->roots;
    return root_at(roots, root_of(roots, value))->value;
}

static const TaskFate *follow(Model *model, TaskRun run)
{
    if (!model->token_walk)
        model->token_walk = tn_token_walk_start(model->arena, model->flow,
                                                (TokenFacts){model, handovers_at, viewed_by});
    return tn_follow_task(model->token_walk, run);
}

/* Only a call by name, of a body that the linker keeps, reads a function's handovers. */
static bool can_hand_over(const Program *program, uint32_t function)
{
    const Function *code = function == NO_NODE ? NULL : &program->calls.functions.at[function];
    return code && code->body && !code->address_taken && !code->is_replaceable;
}

static bool is_listed(Handovers all, Handover one)
{
    VEC_EACH(const Handover, each, all)
        if (each->from == one.from && each->tokens.count == one.tokens.count &&
            (!one.tokens.count ||
             !memcmp(each->tokens.at, one.tokens.at, one.tokens.count * sizeof *one.tokens.at)))
            return true;
    return false;
}

static void add_handover(Arena *arena, Handovers *all, Handover one)
{
    if (is_listed(*all, one))
        return;
    Handover copy = {.from = one.from};
    VEC_EACH(const uint32_t, token, one.tokens)
        VEC_PUSH(arena, copy.tokens, *token);
    VEC_PUSH(arena, *all, copy);
}

/* The number of the argument or result under which callers know the buffer, or NO_NODE. A result
 * must be a new buffer that nothing copies on its way out, and only deallocation promises that. */
static uint32_t number_for_callers(const Model *model, uint32_t index, const TaskFate *fate)
{
    const Root *root = root_at(model->roots, index);
    if (!can_hand_over(model->program, model->function) ||
        model->handovers.count + model->summary->handovers.count >= MOST_HANDOVERS ||
        !type_is_memref(value_type(model->unit, root->value)))
        return NO_NODE;
    if (root->kind == ROOT_ARGUMENT)
        return root->place;
    bool is_new = root->kind == ROOT_ALLOCATION && model->program->purpose == FOR_DEALLOCATION &&
                  !model->summary->keeps_abi;
    return is_new && fate->buffers.count == 1 ? fate->buffers.at[0] : NO_NODE;
}

static bool is_always_named(const TaskFate *fate)
{
    VEC_EACH(const TaskEnd, end, fate->ends)
        if (!EXISTS(end->buffer))
            return false;
    return true;
}

/* A cluster's list belongs to one thread, so the buffer must be made where the waits run. */
static bool waits_in_same_thread(const Model *model, uint32_t root, const TaskFate *fate)
{
    uint32_t pinned = node_at(model->flow, root_node(model->roots, root))->scope->pinned;
    VEC_EACH(const TaskEnd, end, fate->ends)
        if (node_at_time(model->flow, end->time)->scope->pinned != pinned)
            return false;
    return true;
}

static void use_out_of_scope(Model *model, uint32_t root, OpId task, const TaskFate *fate)
{
    VEC_EACH(const TaskEnd, end, fate->ends)
        tn_use_out_of_scope(model, root, end->time, task, CAPTURED_BY_TASK);
    VEC_EACH(const uint32_t, merge, fate->merges)
        tn_use_out_of_scope(model, root, *merge, task, CAPTURED_BY_TASK);
}

static const TaskFate *follow_with(Model *model, TaskRun run, uint32_t root)
{
    run.buffer = root_at(model->roots, root)->value;
    const TaskFate *fate = follow(model, run);
    return fate->is_lost || (!fate->ends.count && !fate->outlasts_function) ? NULL : fate;
}

/* False, with nothing noted, if some wait or some caller has no name for the buffer. */
static bool use_by_name(Model *model, uint32_t root, const TaskFate *fate)
{
    if (!fate || !is_always_named(fate))
        return false;
    if (fate->outlasts_function) {
        uint32_t number = number_for_callers(model, root, fate);
        if (number == NO_NODE)
            return false;
        add_handover(model->arena, &model->handovers, (Handover){number, fate->tokens});
    }
    VEC_EACH(const TaskEnd, end, fate->ends)
        tn_use_at(model, root_of(model->roots, end->buffer), end->time);
    return true;
}

static bool is_merged(const Model *model, uint32_t root)
{
    RootKind kind = root_at(model->roots, root)->kind;
    return kind == ROOT_MERGE || kind == ROOT_CHOICE;
}

/* The root, and all that may flow into it through merges; or nothing, if those are not known. */
static Indices find_inputs(Model *model, uint32_t root)
{
    if (!model->merge_inputs.node_count)
        model->merge_inputs =
            tn_lists_backward(model->arena, model->roots->all.count, model->feeds);
    Indices found = {0};
    IndexMap seen = {0};
    VEC_PUSH(model->arena, found, root);
    *tn_index_map_slot(model->arena, &seen, root) = 1;
    for (uint32_t i = 0; i < found.count; i++) {
        if (!is_merged(model, found.at[i]))
            continue;
        IndexList inputs = list_of(&model->merge_inputs, found.at[i]);
        if (root_at(model->roots, found.at[i])->has_unknown_input ||
            found.count + inputs.count > MOST_INPUTS)
            return (Indices){0};
        LIST_EACH(input, inputs)
            if (!(*tn_index_map_slot(model->arena, &seen, input))++)
                VEC_PUSH(model->arena, found, input);
    }
    return found;
}

/* A source that is in scope at each merge on the way has not been made anew since it went in. */
static bool use_sources(Model *model, uint32_t root, TaskRun run)
{
    Indices inputs = is_merged(model, root) ? find_inputs(model, root) : (Indices){0};
    VEC_EACH(const uint32_t, source, inputs) {
        if (is_merged(model, *source))
            continue;
        uint32_t defined = root_at(model->roots, *source)->time;
        VEC_EACH(const uint32_t, merge, inputs)
            if (is_merged(model, *merge) &&
                (defined == root_at(model->roots, *merge)->time ||
                 !tn_flow_is_visible(model->flow, defined, root_at(model->roots, *merge)->time)))
                return false;
        if (!use_by_name(model, *source, follow_with(model, run, *source)))
            return false;
    }
    return inputs.count;
}

/* False if the run may need the buffer for ever. */
static bool use_during(Model *model, uint32_t root, OpId task, TaskRun run)
{
    run.start = tn_flow_end_of(model->flow, task);
    run.buffer = root_at(model->roots, root)->value;
    const TaskFate *fate = run.start ? follow_with(model, run, root) : NULL;
    if (!fate)
        return false;
    if (use_by_name(model, root, fate) || use_sources(model, root, run))
        return true;
    fate = follow_with(model, run, root);
    if (!fate || fate->outlasts_function || !waits_in_same_thread(model, root, fate))
        return false;
    use_out_of_scope(model, root, task, fate);
    VEC_PUSH(model->arena, model->unnamed_runs, run);
    return true;
}

static void use_along_paths(Model *model, uint32_t root, OpId task)
{
    const Unit *u = model->unit;
    const Completion *completion = task_completion(&model->tasks, task);
    TaskRun run = {0};
    bool has_token = !ref_exists(op_def(u, task)->timing.signals) && !tn_op_spawns(u, task) &&
                     tn_op_is_task(u, task);
    if (has_token)
        run.tokens = tn_tokens_of(model->arena, u, task);
    else if (completion->awaited)
        run.waits = completion->waits;
    if (!type_is_buffer(value_type(u, root_at(model->roots, root)->value)) ||
        (!has_token && !run.waits.count) || !use_during(model, root, task, run))
        tn_capture(model, root, task, CAPTURED_BY_TASK);
}

void tn_use_along_paths(Model *model)
{
    IndexMap followed = {0};
    VEC_EACH(const Arc, use, model->task_uses)
        if (!(*tn_index_map_slot(model->arena, &followed, pair_key(use->from, use->to)))++)
            use_along_paths(model, use->to, (OpId){use->from});
}

/* A call that is a task itself may return before the callee has handed anything over. */
void tn_use_by_callees_tasks(Model *model, OpId call)
{
    const Unit *u = model->unit;
    Handovers handovers = handovers_at(model, call);
    VEC_EACH(const Handover, each, handovers) {
        ValueId value = tn_handed_value(u, call, each->from);
        uint32_t root = root_of(model->roots, value);
        if (!root || !type_is_memref(value_type(u, value)))
            continue;
        TaskRun run = {0};
        VEC_EACH(const uint32_t, token, each->tokens)
            VEC_PUSH(model->arena, run.tokens, tn_handed_value(u, call, *token));
        model->escapes[root].flags |= ESCAPE_SHARED | ESCAPE_UNTRACKED;
        if (tn_op_is_task(u, call) || !use_during(model, root, call, run))
            tn_capture(model, root, call, CAPTURED_BY_TASK);
    }
}

/* Most values of a dialect's type are no tokens, which shows in how they are used. */
static bool is_used_as_token(Program *program, const Unit *u, ValueId value)
{
    if (!type_may_be_token(value_type(u, value)))
        return false;
    FOR_EACH_USE(use, u, value) {
        const OpDef *def = op_def(u, use->user);
        if (tn_op_has_timing(u, use->user) || def->entry || op_may_end_block(u, use->user) ||
            (ref_exists(def->callee) && tn_callee_summary(program, u, use->user)->handovers.count))
            return true;
    }
    return false;
}

bool tn_takes_tokens(Program *program, uint32_t function)
{
    if (!can_hand_over(program, function))
        return false;
    const Function *code = &program->calls.functions.at[function];
    BlockId entry = op_entry_block(code->unit, code->op, 0);
    for (uint32_t i = 0; i < block_argument_count(code->body, entry); i++)
        if (is_used_as_token(program, code->body, block_argument(code->body, entry, i)))
            return true;
    return false;
}

/* An argument always stands for its own task, which is no news to a caller. */
static void summarize_token(Model *model, ValueId argument, uint32_t place)
{
    const TaskFate *fate = follow(model, (TaskRun){1, .tokens = {&argument, 1, 1}});
    if (!fate->is_lost && fate->tokens.count != 1 &&
        model->summary->handovers.count < MOST_HANDOVERS)
        add_handover(model->program->arena, &model->summary->handovers,
                     (Handover){place, fate->tokens});
}

void tn_summarize_handovers(Model *model)
{
    const Unit *u = model->unit;
    VEC_EACH(const Handover, each, model->handovers)
        add_handover(model->program->arena, &model->summary->handovers, *each);
    if (!tn_takes_tokens(model->program, model->function))
        return;
    BlockId entry = node_at(model->flow, 0)->block;
    for (uint32_t i = 0; i < block_argument_count(u, entry); i++)
        if (is_used_as_token(model->program, u, block_argument(u, entry, i)))
            summarize_token(model, block_argument(u, entry, i), i);
}
