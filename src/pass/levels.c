/* levels.c: puts each component one level above its highest callee. The components of a level do
 * not call one another, so threads can share them. */
#include "pass/levels.h"

#include "ir/team.h"

static Lists find_levels(Arena *arena, const CallGraph *calls)
{
    uint32_t *above = ARENA_ARRAY(arena, uint32_t, calls->functions.count); /* a level, plus one */
    uint32_t level_count = 0;
    Arcs members = {0};
    for (uint32_t i = 0; i < calls->components.node_count; i++) {
        IndexList component = list_of(&calls->components, i);
        uint32_t level = 0;
        LIST_EACH(function, component)
            LIST_EACH(callee, list_of(&calls->graph.successors, function))
                level = above[callee] > level ? above[callee] : level;
        LIST_EACH(function, component)
            above[function] = level + 1;
        level_count += level == level_count;
        VEC_PUSH(arena, members, (Arc){level, i});
    }
    return tn_lists_forward(arena, level_count, members);
}

typedef struct {
    const PassRun *run;
    Program *program;
    ComponentTask task;
    void *data;
    IndexList components;
} Level;

static IndexList component_at(const Level *level, uint32_t item)
{
    return list_of(&level->program->calls.components, level->components.at[item]);
}

static uint32_t weigh_component(void *data, uint32_t item)
{
    const Level *level = data;
    uint32_t weight = 0;
    LIST_EACH(function, component_at(level, item)) {
        const Unit *body = level->program->calls.functions.at[function].body;
        weight += body ? body->ops.limit : 0;
    }
    return weight;
}

static void bind_component(const Level *level, uint32_t item, Context *ctx)
{
    LIST_EACH(function, component_at(level, item))
        if (level->program->calls.functions.at[function].body)
            unit_bind(level->program->calls.functions.at[function].body, ctx);
}

static void run_task(const Level *level, const PassRun *run, Program *program, uint32_t item)
{
    const Unit *first = level->program->calls.functions.at[component_at(level, item).at[0]].body;
    if (first)
        unit_prefetch(first);
    run->ctx->diagnostics.rank = level->components.at[item];
    level->task(run, program, component_at(level, item), level->data);
}

static void run_batch(Context *helper, void *data, Span items)
{
    const Level *level = data;
    uint64_t counts[MAX_PASS_STATISTICS] = {0};
    PassRun run = tn_pass_for_helper(level->run, helper, counts);
    Program program = tn_program_for_helper(level->program, helper, run.scratch);
    for (uint32_t i = items.first; i < items.first + items.count; i++) {
        bind_component(level, i, helper);
        run_task(level, &run, &program, i);
        bind_component(level, i, level->run->ctx);
    }
    tn_pass_add_counts(level->run, counts);
}

/* The thread of an inner function would read the outer one while that changes. */
static bool has_nested_functions(const CallGraph *calls)
{
    VEC_EACH(const Function, function, calls->functions)
        if (function->body && function->body->has_inner_units)
            return true;
    return false;
}

/* One thread goes by levels too, so that it meets the allocators in the same order. */
void tn_for_each_component(const PassRun *run, Program *program, bool may_share, ComponentTask task,
                           void *data)
{
    Level level = {run, program, task, .data = data};
    Lists levels = find_levels(run->scratch, &program->calls);
    may_share = may_share && tn_may_share(run->ctx, run->module) && !run->ctx->has_deallocators &&
                !has_nested_functions(&program->calls);
    /* Threads only read this answer. Edits could change it, so one thread asks for it now too. */
    tn_synchronization(program);
    uint32_t first_message = run->ctx->diagnostics.messages.count;
    for (uint32_t i = 0; i < levels.node_count; i++) {
        level.components = list_of(&levels, i);
        Workload work = {run->module, level.components.count, weigh_component, run_batch, &level};
        if (may_share && tn_share(run->ctx, work))
            continue;
        for (uint32_t item = 0; item < level.components.count; item++)
            run_task(&level, run, program, item);
    }
    tn_sort_messages(&run->ctx->diagnostics, first_message);
}
