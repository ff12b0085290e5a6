/* homes.c: finds the functions whose arenas cannot be globals, or cannot be arguments. */
#include "analysis/touches.h"
#include "pass/place/plan.h"

static void forbid(Planner *planner, uint32_t function, const char *reason)
{
    if (function != NO_NODE && !planner->by_function[function].obstacle)
        planner->by_function[function].obstacle = reason;
}

static bool plays(const Unit *u, OpId op, const char *role)
{
    return op_def(u, op) == tn_registry_role(context_registry(u->ctx), role);
}

/* A global serves one run of its function at a time. */
static void forbid_concurrent_callees(Planner *planner, uint32_t caller)
{
    CallGraph *calls = &planner->conventions.calls;
    const Function *code = &calls->functions.at[caller];
    Arena *arena = tn_scratch_open(planner->run->ctx);
    const Flow *flow = tn_flow_build(arena, code->body, op_region(code->unit, code->op, 0));
    Nesting nesting = tn_nesting(arena, flow);
    for (uint32_t time = 1; time < flow->moments.count; time++) {
        OpId op = flow->moments.at[time].op;
        if (EXISTS(op) && ref_exists(op_def(code->body, op)->callee) &&
            (nest_at(&nesting, flow, time)->opaque != NO_NODE || tn_op_has_timing(code->body, op)))
            forbid(planner, tn_callee(calls, code->body, op), "it may be called in parallel");
    }
    tn_scratch_close(planner->run->ctx, arena);
}

static void forbid_odd_callees(Planner *planner, const Unit *body)
{
    FOR_EACH_OP_IN_UNIT(op, body)
        if (ref_exists(op_def(body, op)->callee) && !plays(body, op, "call"))
            forbid(planner, tn_callee(&planner->conventions.calls, body, op),
                   "one of its calls cannot take another argument");
}

static void judge_function(Planner *planner, uint32_t function, Home home)
{
    const CallGraph *calls = &planner->conventions.calls;
    const Function *code = &calls->functions.at[function];
    IndexList callees = list_of(&calls->graph.successors, function);
    if (!code->body)
        return;
    if (code->address_taken)
        forbid(planner, function, "its address is taken");
    if (!plays(code->unit, code->op, "function"))
        forbid(planner, function, "it is not a plain function");
    if (home == HOME_ARGUMENT) {
        forbid_odd_callees(planner, code->body);
        return;
    }
    if (callees.count)
        forbid_concurrent_callees(planner, function);
    for (uint32_t i = 0; planner->by_function[function].obstacle && i < callees.count; i++)
        forbid(planner, callees.at[i], "one of its callers may be re-entered");
}

/* A global goes beside its function, and an argument concerns every caller. */
static bool may_change_enough(const PassRun *run, const Function *code, Home home)
{
    if (home == HOME_GLOBAL && EXISTS(op_parent(code->unit, code->op)))
        return false;
    return run->units.count && run->units.at[0]->parent == run->module->top;
}

void tn_find_obstacles(Planner *planner, Home home)
{
    const CallGraph *calls = &planner->conventions.calls;
    for (uint32_t i = calls->components.node_count; home != HOME_HEAP && i-- > 0;) {
        IndexList component = list_of(&calls->components, i);
        bool is_recursive = tn_component_is_recursive(calls, component);
        for (uint32_t k = 0; k < component.count; k++) {
            const Function *code = &calls->functions.at[component.at[k]];
            if (is_recursive)
                forbid(planner, component.at[k], "it is recursive");
            if (code->body && !may_change_enough(planner->run, code, home))
                forbid(planner, component.at[k], "the pass does not run on the whole module");
            judge_function(planner, component.at[k], home);
        }
    }
}
