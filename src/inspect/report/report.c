/* report.c: surveys each function once, and then traces it for each memory, callees first. The
 * cost is that of the module for each memory, of which a program has few. */
#include "inspect/report/report.h"

#include "base/order.h"
#include "inspect/report/timeline.h"

typedef struct {
    Reporting program;
    Describer describer;
    const Survey **surveys; /* by function; NULL if it has no body */
    bool *is_called;        /* from outside its own recursion */
    Trace *traces;
    uint32_t *usage_of;
    Usages usages;
} Reporter;

static IndexList callees_of(const Reporter *r, uint32_t function)
{
    return list_of(&r->program.calls.graph.successors, function);
}

static bool is_stand_in(const Reporter *r, uint32_t function)
{
    return !r->program.calls.functions.at[function].unit;
}

static void survey_component(Reporter *r, IndexList component)
{
    Reporting *program = &r->program;
    bool is_recursive = tn_component_is_recursive(&program->calls, component);
    for (uint32_t i = 0; i < component.count; i++)
        program->matters[component.at[i]] = is_recursive;
    for (uint32_t i = 0; i < component.count; i++) {
        uint32_t function = component.at[i];
        IndexList callees = callees_of(r, function);
        if (program->calls.functions.at[function].body)
            r->surveys[function] = tn_survey_function(program, function);
        for (uint32_t k = 0; k < callees.count; k++) {
            program->matters[function] |= program->matters[callees.at[k]];
            r->is_called[callees.at[k]] |= !is_stand_in(r, function);
        }
    }
    for (uint32_t i = 0; i < component.count; i++)
        r->is_called[component.at[i]] = false;
}

/* A call through a value may reach any function of its type whose address is taken. */
static Trace trace_stand_in(Reporter *r, uint32_t function)
{
    IndexList callees = callees_of(r, function);
    Trace all = {.is_done = callees.count > 0, .caveats = callees.count > 1 ? TN_UPPER_BOUND : 0};
    for (uint32_t i = 0; i < callees.count; i++) {
        const Trace *one = &r->traces[callees.at[i]];
        if (one->peak > all.peak)
            r->usage_of[function] = r->usage_of[callees.at[i]];
        all.peak = max_i64(all.peak, one->peak);
        all.least = max_i64(all.least, one->least);
        all.allocations = max_i64(all.allocations, one->allocations);
        all.copies = max_i64(all.copies, one->copies);
        all.caveats |= one->caveats;
        all.is_used |= one->is_used;
        VEC_EACH(const Outcome, outcome, one->outcomes)
            VEC_PUSH(r->program.arena, all.outcomes, *outcome);
    }
    all.is_done = all.outcomes.count > 0;
    return all;
}

static void trace_component(Reporter *r, IndexList component, uint32_t memory)
{
    bool is_used = false;
    for (uint32_t i = 0; i < component.count; i++) {
        uint32_t function = component.at[i];
        if (r->surveys[function])
            r->traces[function] =
                tn_trace_function(&r->program, r->surveys[function], memory, r->traces);
        else if (is_stand_in(r, function))
            r->traces[function] = trace_stand_in(r, function);
        is_used |= r->traces[function].is_used;
    }
    bool recurs = is_used && tn_component_is_recursive(&r->program.calls, component);
    for (uint32_t i = 0; i < component.count; i++) {
        uint32_t function = component.at[i];
        Trace *trace = &r->traces[function];
        trace->caveats |= recurs ? TN_RECURSIVE : 0;
        trace->is_used |= recurs;
        if (!trace->is_used || !r->surveys[function])
            continue;
        VEC_PUSH(r->program.arena, r->usages,
                 tn_describe_trace(&r->describer, function, r->surveys[function], memory, trace));
        VEC_LAST(r->usages).is_called = r->is_called[function];
        r->usage_of[function] = r->usages.count;
    }
}

Usages tn_find_usages(Arena *arena, const Module *module, tn_assumptions assumed)
{
    Reporter r = {.program = {arena, module->top->ctx, assumed,
                              .program = tn_program(arena, module, FOR_READING)}};
    r.program.calls = r.program.program->calls;
    uint32_t count = r.program.calls.functions.count;
    const Lists *components = &r.program.calls.components;
    r.program.matters = ARENA_ARRAY(arena, bool, count + 1);
    r.surveys = ARENA_ARRAY(arena, const Survey *, count + 1);
    r.is_called = ARENA_ARRAY(arena, bool, count + 1);
    r.traces = ARENA_ARRAY(arena, Trace, count + 1);
    r.usage_of = ARENA_ARRAY(arena, uint32_t, count + 1);
    r.describer = (Describer){&r.program, module, .usage_of = r.usage_of};
    tn_name_functions(&r.describer);
    for (uint32_t i = 0; i < components->node_count; i++)
        survey_component(&r, list_of(components, i));
    for (uint32_t memory = 0; memory < r.program.memories.count; memory++) {
        memset(r.traces, 0, count * sizeof *r.traces);
        memset(r.usage_of, 0, count * sizeof *r.usage_of);
        for (uint32_t i = 0; i < components->node_count; i++)
            trace_component(&r, list_of(components, i), memory);
    }
    tn_usage globals = tn_describe_globals(&r.describer);
    if (globals.buffer_count)
        VEC_PUSH(arena, r.usages, globals);
    return r.usages;
}
