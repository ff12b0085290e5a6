/* body.c: takes one body through the checker's stages, from the cheapest proof to the dearest. */
#include "inspect/check/containers.h"

/* Flags that come back beside buffers may say who owns them. */
static bool needs_states(const Inquiry *q)
{
    bool returns_flag = false, returns_buffer = false;
    for (uint32_t i = 0; i < q->contract->result_count; i++) {
        const Type *type = function_result(q->function->type, i);
        returns_flag |= type == q->unit->ctx->bool_type;
        returns_buffer |= type_is_memref(type);
    }
    for (uint32_t root = 1; root < q->roots->all.count; root++)
        if (q->tracked[root])
            return true;
    for (uint32_t time = 1; time < q->flow->moments.count; time++) {
        OpId op = op_at_time(q->flow, time);
        const Contract *callee = EXISTS(op) ? tn_contract_for(q, op) : NULL;
        if (callee && callee->hazards)
            return true;
    }
    return q->contract->has_relation || (returns_flag && returns_buffer && q->is_called);
}

/* The module's own callers need the relation only if it says something about their values. */
static bool concerns_callers(const Contract *contract, const Type *type)
{
    bool concerns = contract->hazards;
    for (uint32_t i = 0; i < contract->argument_count; i++)
        concerns |= contract->arguments[i].passing == PASSED_TRACKED;
    for (uint32_t i = 0; i < contract->result_count; i++)
        concerns |= type_is_memref(function_result(type, i));
    return concerns;
}

static bool needs_inquiry(Checker *checker, const Unit *body)
{
    FOR_EACH_OP_IN_UNIT(op, body) {
        const OpDef *def = op_def(body, op);
        uint32_t callee = tn_callee(&checker->calls, body, op);
        if (def->traits & TRAIT_STACK_RESTORE ||
            (callee != NO_NODE && checker->contracts[callee].hazards))
            return true;
    }
    return tn_has_roots(body, OF_BUFFERS);
}

/* False if there are too many events or states. */
static bool follow_buffers(Inquiry *q)
{
    tn_follow_marks(q);
    tn_doubt_descriptors(q);
    tn_find_events(q);
    if (q->events_left < 0)
        return false;
    tn_settle_simple_buffers(q);
    tn_trace_escapes(q);
    tn_doubt_region_buffers(q);
    tn_check_exposed_buffers(q);
    tn_doubt_exposed_elements(q);
    return !needs_states(q) || tn_judge_tracked_buffers(q);
}

void tn_check_body(Inquiry *q, uint32_t region)
{
    Checker *checker = q->checker;
    const Function *function = q->function;
    Contract *contract = q->contract;
    if (!needs_inquiry(checker, q->unit))
        return;
    q->arena = tn_scratch_open(checker->ctx);
    q->flow = tn_flow_build(q->arena, q->unit, op_region(function->unit, function->op, region));
    q->roots = tn_roots_find(q->arena, q->flow, OF_BUFFERS);
    q->tasks = tn_tasks_find(q->arena, q->flow);
    q->live = tn_liveness(q->arena, q->flow);
    if (!follow_buffers(q)) {
        tn_add_doubt(q, DOUBT_TOO_HARD, (OpId){0}, 0);
        checker->containers->has_gaps |= contract->class_count != 0;
        *contract = tn_unknown_contract(checker, function->type);
    }
    contract->has_relation &= concerns_callers(contract, function->type);
    contract->breaks_abi |=
        contract->hazards && (contract->hazards[DOUBT_ESCAPE][0].at.unit ||
                              contract->hazards[DOUBT_OUTLASTING_TASK][0].at.unit);
    contract->breaks_abi |= !tn_returns_heap_buffers(checker, contract, function->type);
    tn_scratch_close(checker->ctx, q->arena);
}
