/* report.c: draws the model of each function, and traces its paths for what the model cannot say:
 * which frees a given input really runs.
 *
 * The model gives each buffer its holders, its size and its interval (survey.c, load.c). A trace
 * (trace.h) then finds the most that one memory holds, and each way that the function may end,
 * which its callers replay. So callees come first. The cost is that of the module for each memory,
 * of which a program has few. */
#include "inspect/report/report.h"

#include "base/order.h"
#include "inspect/report/timeline.h"

typedef struct {
    Reporting program;
    Describer describer;
    const Survey **surveys; /* A function that has no body has none. */
    bool *is_called;        /* Calls from its own recursion do not count. */
    Trace *traces;
    uint32_t *usage_of;
    Usages usages;
    Indices functions; /* by usage */
} Reporter;

static IndexList callees_of(const Reporter *r, uint32_t function)
{
    return list_of(&r->program.calls->graph.successors, function);
}

static bool is_stand_in(const Reporter *r, uint32_t function)
{
    return !r->program.calls->functions.at[function].unit;
}

static void note_calls(Reporter *r, IndexList component)
{
    LIST_EACH(function, component) {
        r->program.matters[function] = tn_component_is_recursive(r->program.calls, component);
        LIST_EACH(callee, callees_of(r, function))
            r->is_called[callee] |= !is_stand_in(r, function);
    }
    LIST_EACH(function, component)
        r->is_called[function] = false;
}

static void survey(void *state, uint32_t function)
{
    Reporter *r = state;
    if (r->program.calls->functions.at[function].body)
        r->surveys[function] = tn_survey_function(&r->program, function);
    LIST_EACH(callee, callees_of(r, function))
        r->program.matters[function] |= r->program.matters[callee];
}

/* A call through a value may reach any function of its type whose address is taken. */
static Trace trace_stand_in(Reporter *r, uint32_t function)
{
    IndexList callees = callees_of(r, function);
    Trace all = {.caveats = callees.count > 1 ? TN_UPPER_BOUND : 0};
    LIST_EACH(callee, callees) {
        const Trace *one = &r->traces[callee];
        if (one->peak > all.peak)
            r->usage_of[function] = r->usage_of[callee];
        all.peak = max_i64(all.peak, one->peak);
        all.least = max_i64(all.least, one->least);
        all.allocations = max_i64(all.allocations, one->allocations);
        all.copies = max_i64(all.copies, one->copies);
        all.caveats |= one->caveats;
        all.is_used |= one->is_used;
        all.loses_unknown |= one->loses_unknown;
        VEC_EACH(const Outcome, outcome, one->outcomes)
            VEC_PUSH(r->program.arena, all.outcomes, *outcome);
    }
    all.is_done = all.outcomes.count > 0;
    return all;
}

static Trace trace_one(Reporter *r, uint32_t function, uint32_t memory)
{
    if (r->surveys[function])
        return tn_trace_function(&r->program, r->surveys[function], memory, r->traces);
    return is_stand_in(r, function) ? trace_stand_in(r, function) : (Trace){0};
}

/* Outcomes are only added, and their sizes only grow, so any news changes this sum. */
static uint64_t digest_of(const Trace *trace)
{
    uint64_t digest = trace->outcomes.count;
    VEC_EACH(const Outcome, outcome, trace->outcomes)
        for (uint32_t i = 0; i < outcome->result_count; i++)
            digest += (uint64_t)outcome->sizes[i].bytes + outcome->sizes[i].caveats;
    return digest;
}

/* Finds the ways that the functions of a recursion may end, starting from none. So a recursive call
 * gives the flags and buffers that the base case does. It adds no bytes, since one level counts.
 * If the ways do not settle soon, such a call is taken to keep the ABI. */
static void settle_recursion(Reporter *r, IndexList cycle, uint32_t memory)
{
    enum { MAX_ROUNDS = 12 };
    bool has_changed = true;
    LIST_EACH(function, cycle)
        r->traces[function].is_done = true;
    for (int round = 0; has_changed && round < MAX_ROUNDS; round++) {
        has_changed = false;
        LIST_EACH(function, cycle) {
            Trace trace = trace_one(r, function, memory);
            has_changed |= digest_of(&trace) != digest_of(&r->traces[function]);
            VEC_EACH(Outcome, outcome, trace.outcomes)
                outcome->lost = 0;
            r->traces[function] = (Trace){.is_done = true, .outcomes = trace.outcomes};
        }
    }
    LIST_EACH(function, cycle)
        r->traces[function].is_done = !has_changed && r->traces[function].outcomes.count;
}

static void trace_component(Reporter *r, IndexList component, uint32_t memory)
{
    bool recurs = tn_component_is_recursive(r->program.calls, component), is_used = false;
    if (recurs)
        settle_recursion(r, component, memory);
    LIST_EACH(function, component) {
        r->traces[function] = trace_one(r, function, memory);
        is_used |= r->traces[function].is_used;
    }
    recurs &= is_used;
    LIST_EACH(function, component) {
        Trace *trace = &r->traces[function];
        trace->caveats |= recurs ? TN_RECURSIVE : 0;
        trace->is_used |= recurs;
        if (!trace->is_used || !r->surveys[function])
            continue;
        VEC_PUSH(r->program.arena, r->usages,
                 tn_describe_trace(&r->describer, function, r->surveys[function], memory, trace));
        VEC_LAST(r->usages).is_called = r->is_called[function];
        VEC_PUSH(r->program.arena, r->functions, function);
        r->usage_of[function] = r->usages.count;
    }
}

Usages tn_find_usages(Arena *arena, const Module *module, tn_assumptions assumed,
                      Indices *functions)
{
    Reporter r = {.program = {arena, module->top->ctx, assumed,
                              .program = tn_program(arena, module, FOR_REPORTS)}};
    r.program.calls = &r.program.program->calls;
    uint32_t count = r.program.calls->functions.count;
    const Lists *components = &r.program.calls->components;
    r.program.matters = ARENA_ARRAY(arena, bool, count + 1);
    r.program.arena_arguments = ARENA_ARRAY(arena, Indices, count + 1);
    r.surveys = ARENA_ARRAY(arena, const Survey *, count + 1);
    r.is_called = ARENA_ARRAY(arena, bool, count + 1);
    r.traces = ARENA_ARRAY(arena, Trace, count + 1);
    r.usage_of = ARENA_ARRAY(arena, uint32_t, count + 1);
    r.describer = (Describer){&r.program, module, .usage_of = r.usage_of};
    tn_name_functions(&r.describer);
    for (uint32_t i = 0; i < components->node_count; i++)
        note_calls(&r, list_of(components, i));
    tn_for_each_function(r.program.program, survey, &r);
    for (uint32_t memory = 0; memory < r.program.memories.count; memory++) {
        memset(r.traces, 0, count * sizeof *r.traces);
        memset(r.usage_of, 0, count * sizeof *r.usage_of);
        for (uint32_t i = 0; i < components->node_count; i++)
            trace_component(&r, list_of(components, i), memory);
    }
    tn_usage globals = tn_describe_globals(&r.describer);
    if (globals.buffer_count)
        VEC_PUSH(arena, r.usages, globals);
    if (functions)
        *functions = r.functions;
    return r.usages;
}
