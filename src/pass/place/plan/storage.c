/* storage.c: finds where each function's arena may lie: in a global, or in an argument. */
#include "memory/accesses.h"
#include "pass/place/plan/plan.h"

static void forbid(Planner *planner, uint32_t function, const char *reason)
{
    if (function != NO_NODE && !planner->by_function[function].obstacle)
        planner->by_function[function].obstacle = reason;
}

static void forbid_with_callees(Planner *planner, uint32_t function, const char *reason)
{
    forbid(planner, function, reason);
    if (function != NO_NODE)
        planner->by_function[function].passes_it_on = true;
}

bool tn_is_host_function(Unit *u, OpId function)
{
    OpRef table = tn_op_enclosing(u, function);
    return op_plays(u, function, "function") && op_plays(table.unit, table.op, "module");
}

/* A global serves one run of its function at a time. */
static void forbid_concurrent_callees(Planner *planner, uint32_t caller)
{
    CallGraph *calls = &planner->program->calls;
    const Function *code = &calls->functions.at[caller];
    Arena *arena = tn_scratch_open(planner->run->ctx);
    const Flow *flow = tn_flow_build(arena, code->body, op_region(code->unit, code->op, 0));
    Nesting nesting = tn_nesting(arena, flow);
    for (uint32_t time = 1; time < flow->moments.count; time++) {
        OpId op = flow->moments.at[time].op;
        if (EXISTS(op) && ref_exists(op_def(code->body, op)->callee) &&
            (nest_at(&nesting, flow, time)->opaque != NO_NODE || tn_op_has_timing(code->body, op)))
            forbid_with_callees(planner, tn_callee(calls, code->body, op),
                                "it may be called in parallel");
    }
    tn_scratch_close(planner->run->ctx, arena);
}

/* A call in another symbol table would need another name for an inner function. */
static void forbid_odd_callees(Planner *planner, const Unit *body, Storage storage)
{
    CallGraph *calls = &planner->program->calls;
    FOR_EACH_OP_WITH(op, body, FEATURE_CALLS) {
        uint32_t callee = tn_callee(calls, body, op);
        if (callee == NO_NODE)
            continue;
        bool is_plain = op_plays(body, op, "call");
        planner->by_function[callee].can_ask &=
            is_plain && calls->functions.at[callee].unit == body->parent;
        if (!is_plain && storage == STORAGE_ARGUMENT)
            forbid(planner, callee, "one of its calls cannot take another argument");
    }
}

/* A global goes beside its function, and an argument concerns the callers there. */
static void judge_function(Planner *planner, const IndexMap *selected, uint32_t function,
                           Storage storage)
{
    const CallGraph *calls = &planner->program->calls;
    const Function *code = &calls->functions.at[function];
    if (!code->body)
        return;
    if (code->address_taken)
        forbid_with_callees(planner, function, "its address is taken");
    if (!op_plays(code->unit, code->op, "function"))
        forbid_with_callees(planner, function, "it is not a plain function");
    if (!tn_index_map_get(selected, pointer_key(code->unit)))
        forbid(planner, function, "the pass does not run on its whole module");
    if (storage == STORAGE_ARGUMENT && code->is_replaceable)
        forbid(planner, function, "the linker may replace its body");
    if (storage == STORAGE_ARGUMENT)
        return;
    if (!tn_is_host_function(code->unit, code->op))
        forbid_with_callees(planner, function, "it is not in a plain module");
    else if (list_of(&calls->graph.successors, function).count)
        forbid_concurrent_callees(planner, function);
}

/* Recursion alone does not count: a function that a cycle calls returns before the cycle goes on.
 */
static void pass_on_to_callees(Planner *planner, IndexList component)
{
    bool may_overlap = false;
    for (uint32_t i = 0; i < component.count; i++)
        may_overlap |= planner->by_function[component.at[i]].passes_it_on;
    for (uint32_t i = 0; may_overlap && i < component.count; i++) {
        IndexList callees = list_of(&planner->program->calls.graph.successors, component.at[i]);
        for (uint32_t k = 0; k < callees.count; k++)
            forbid_with_callees(planner, callees.at[k], "one of its callers may run twice at once");
    }
}

static bool takes_neighbours(const Function *code, const IndexMap *selected)
{
    return code->body && tn_is_host_function(code->unit, code->op) &&
           tn_index_map_get(selected, pointer_key(code->unit));
}

/* A call through a value would reach the wrapper, whose arena no caller's peak would count. */
static bool could_ask(const Planner *planner, uint32_t function)
{
    const CallGraph *calls = &planner->program->calls;
    const FunctionArenas *own = &planner->by_function[function];
    return own->takes_neighbours && !own->cycle && !calls->functions.at[function].is_replaceable &&
           !calls->functions.at[function].address_taken &&
           list_of(&calls->graph.predecessors, function).count;
}

/* A function is an entry point unless all of its callers take their bytes from one global. */
static uint32_t find_entry(const Planner *planner, uint32_t function)
{
    const CallGraph *calls = &planner->program->calls;
    if (!planner->by_function[function].can_ask || planner->by_function[function].obstacle ||
        tn_function_is_exported(&calls->functions.at[function]))
        return function;
    IndexList callers = list_of(&calls->graph.predecessors, function);
    uint32_t entry = planner->by_function[callers.at[0]].entry;
    LIST_EACH(caller, callers)
        if (planner->by_function[caller].obstacle || planner->by_function[caller].entry != entry)
            return function;
    return entry;
}

static void survey_calls(Planner *planner, const IndexMap *selected, Storage storage)
{
    const CallGraph *calls = &planner->program->calls;
    for (uint32_t i = 0; i < calls->components.node_count; i++) {
        IndexList component = list_of(&calls->components, i);
        uint32_t cycle = tn_component_is_recursive(calls, component) ? i + 1 : 0;
        LIST_EACH(function, component) {
            planner->by_function[function].cycle = cycle;
            planner->by_function[function].entry = function;
            planner->by_function[function].takes_neighbours =
                takes_neighbours(&calls->functions.at[function], selected);
            planner->by_function[function].can_ask = could_ask(planner, function);
        }
    }
    for (uint32_t i = 0; i < calls->functions.count; i++)
        if (calls->functions.at[i].body && list_of(&calls->graph.successors, i).count)
            forbid_odd_callees(planner, calls->functions.at[i].body, storage);
}

void tn_survey_functions(Planner *planner, Storage storage)
{
    const CallGraph *calls = &planner->program->calls;
    IndexMap selected = tn_selected_units(planner->run);
    survey_calls(planner, &selected, storage);
    for (uint32_t i = calls->components.node_count; storage != STORAGE_HEAP && i-- > 0;) {
        IndexList component = list_of(&calls->components, i);
        LIST_EACH(function, component) {
            if (planner->by_function[function].cycle)
                forbid(planner, function, "it is recursive");
            judge_function(planner, &selected, function, storage);
        }
        if (storage != STORAGE_GLOBAL)
            continue;
        pass_on_to_callees(planner, component);
        planner->by_function[component.at[0]].entry = find_entry(planner, component.at[0]);
    }
}
