/* check.c: checks a module's functions, callees first. A cycle of calls starts from contracts that
 * allow nothing, and is checked until they stop growing. */
#include <stdlib.h>

#include "analysis/effects.h"
#include "inspect/check/inquiry.h"

static bool acts(Checker *checker, const Unit *body)
{
    FOR_EACH_OP_IN_UNIT(op, body) {
        const OpDef *def = op_def(body, op);
        uint32_t callee = ref_exists(def->callee) ? tn_callee(&checker->calls, body, op) : NO_NODE;
        if (callee != NO_NODE ? checker->contracts[callee].acts
                              : ref_exists(def->callee) || !tn_op_is_declared(def) ||
                                    tn_def_effect(def, EFFECT_WRITE))
            return true;
    }
    return false;
}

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
        OpId op = q->flow->moments.at[time].op;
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

static bool calls_hazards(const Checker *checker, uint32_t function)
{
    IndexList callees = list_of(&checker->calls.graph.successors, function);
    for (uint32_t i = 0; i < callees.count; i++)
        if (checker->contracts[callees.at[i]].hazards)
            return true;
    return false;
}

static Contract check_function(Checker *checker, uint32_t index, bool is_recursive, bool is_silent)
{
    const Function *function = &checker->calls.functions.at[index];
    if (!function->body)
        return tn_external_contract(checker, index);
    Contract contract = tn_plain_contract(checker, function->type, is_recursive);
    contract.acts = acts(checker, function->body);
    checker->verdict.function_count += !is_silent;
    if (!tn_has_buffers(function->body) && !calls_hazards(checker, index))
        return contract;
    Arena *arena = tn_scratch_open(checker->ctx);
    Inquiry q = {checker,
                 arena,
                 function->body,
                 function,
                 &contract,
                 .is_exposed = function->address_taken || tn_function_is_exposed(function),
                 .is_called = list_of(&checker->calls.graph.predecessors, index).count,
                 .is_recursive = is_recursive,
                 .is_silent = is_silent};
    q.flow = tn_flow_build(arena, q.unit, op_region(function->unit, function->op, 0));
    q.roots = tn_roots_find(arena, q.flow);
    q.tasks = tn_tasks_find(arena, q.flow);
    q.live = tn_liveness(arena, q.flow);
    tn_find_events(&q);
    tn_settle_simple_buffers(&q);
    tn_check_stored_buffers(&q);
    if (needs_states(&q) && !tn_judge_tracked_buffers(&q)) {
        tn_add_doubt(&q, DOUBT_TOO_HARD, (OpId){0}, 0);
        contract = tn_unknown_contract(checker, function->type);
    }
    contract.has_relation &= concerns_callers(&contract, function->type);
    contract.breaks_abi |= contract.hazards && (contract.hazards[DOUBT_ESCAPE][0].at.unit ||
                                                contract.hazards[DOUBT_OUTLASTING_TASK][0].at.unit);
    contract.breaks_abi |= !tn_returns_heap_buffers(checker, &contract, function->type);
    tn_scratch_close(checker->ctx, arena);
    return contract;
}

static bool contracts_equal(const Contract *a, const Contract *b)
{
    bool equal = a->has_relation == b->has_relation && a->is_doubtful == b->is_doubtful &&
                 a->breaks_abi == b->breaks_abi && a->may_return_twins == b->may_return_twins &&
                 a->is_declared_to_free == b->is_declared_to_free && !a->hazards == !b->hazards &&
                 tn_saved_bdds_equal(&a->relation, &b->relation);
    for (uint32_t i = 0; equal && a->hazards && i < 2 * FAULT_COUNT; i++)
        equal =
            tn_saved_bdds_equal(&a->hazards[i / 2][i % 2].states, &b->hazards[i / 2][i % 2].states);
    return equal;
}

static void add_doubt(Checker *checker, Fault doubt, OpRef at, const char *message)
{
    VEC_PUSH(checker->arena, checker->verdict.findings,
             (Finding){doubt, .at = at, .message = message});
}

enum { OUTSIDE, RESTING, QUEUED, GIVEN_UP };

/* Contracts nearly always settle in a few rounds. One that does not is given up, as one that has
 * too many states is. */
enum { MOST_ROUNDS = 64 };

typedef struct {
    uint8_t state, rounds;
} Member;

/* Checks a member again. True if its contract has changed. */
static bool revise_contract(Checker *checker, uint32_t index, Member *member)
{
    Contract *old = &checker->contracts[index], made = check_function(checker, index, true, true);
    bool is_news = !contracts_equal(old, &made);
    member->state = RESTING;
    if ((old->has_relation && !made.has_relation) || (is_news && ++member->rounds > MOST_ROUNDS)) {
        made = tn_unknown_contract(checker, checker->calls.functions.at[index].type);
        member->state = GIVEN_UP;
    }
    *old = made;
    return is_news;
}

static void settle_cycle(Checker *checker, IndexList cycle, Member *members)
{
    Indices queue = {0};
    for (uint32_t i = 0; i < cycle.count; i++) {
        const Function *function = &checker->calls.functions.at[cycle.at[i]];
        checker->contracts[cycle.at[i]] =
            tn_plain_contract(checker, function->type, function->body);
        members[cycle.at[i]].state = QUEUED;
        VEC_PUSH(checker->arena, queue, cycle.at[i]);
    }
    for (uint32_t next = 0; next < queue.count; next++) {
        uint32_t index = queue.at[next];
        bool is_news = revise_contract(checker, index, &members[index]);
        IndexList callers = list_of(&checker->calls.graph.predecessors, index);
        for (uint32_t i = 0; is_news && i < callers.count; i++) {
            if (members[callers.at[i]].state == RESTING) {
                members[callers.at[i]].state = QUEUED;
                VEC_PUSH(checker->arena, queue, callers.at[i]);
            }
        }
    }
}

/* The contracts are settled in silence, and only then is each member judged by them. */
static void check_cycle(Checker *checker, IndexList cycle, Member *members)
{
    settle_cycle(checker, cycle, members);
    for (uint32_t i = 0; i < cycle.count; i++) {
        const Function *function = &checker->calls.functions.at[cycle.at[i]];
        if (members[cycle.at[i]].state == GIVEN_UP && function->body)
            add_doubt(checker, DOUBT_TOO_HARD, (OpRef){function->unit, function->op},
                      "a buffer cannot be followed: the function's recursion has too many states");
        members[cycle.at[i]].state = OUTSIDE;
        check_function(checker, cycle.at[i], true, false);
    }
}

static bool owns_buffers(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    bool has_buffer = false;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        has_buffer |= type_is_buffer(op_operand_type(u, op, i));
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        has_buffer |= type_is_buffer(op_result_type(u, op, i));
    return has_buffer && (ref_exists(def->callee) || tn_def_effect(def, EFFECT_ALLOCATE) ||
                          tn_def_effect(def, EFFECT_FREE));
}

/* Nothing says when such code runs, or how often. */
static void doubt_code_outside_functions(Checker *checker, const Unit *u)
{
    if (!EXISTS(u->owner) || ref_exists(op_def(u->parent, u->owner)->signature))
        return;
    FOR_EACH_OP_IN_UNIT(op, u) {
        if (owns_buffers(u, op)) {
            add_doubt(checker, DOUBT_ESCAPE, (OpRef){u, op},
                      "a buffer cannot be followed outside the body of a known function");
            return;
        }
    }
}

static bool has_shifts(const Module *module)
{
    const Registry *registry = context_registry(module->top->ctx);
    VEC_EACH(Unit *const, unit, module->units) {
        FOR_EACH_OP_IN_UNIT(op, *unit) {
            VEC_EACH(const Alias, alias, op_def(*unit, op)->aliases)
                if (alias->shifts)
                    return true;
        }
    }
    return registry->has_users_files && registry->functions.count;
}

typedef struct {
    uint32_t offset, index;
} Ranked;

static int by_place(const void *a, const void *b)
{
    const Ranked *left = a, *right = b;
    if (left->offset != right->offset)
        return left->offset < right->offset ? -1 : 1;
    return left->index < right->index ? -1 : left->index > right->index;
}

static void sort_findings(Arena *arena, Verdict *verdict)
{
    uint32_t count = verdict->findings.count;
    const Finding *unsorted = arena_copy(arena, verdict->findings.at, count * sizeof(Finding));
    Ranked *ranks = ARENA_ARRAY(arena, Ranked, count);
    for (uint32_t i = 0; i < count; i++)
        ranks[i] = (Ranked){op_at(unsorted[i].at.unit, unsorted[i].at.op)->offset, i};
    qsort(ranks, count, sizeof(Ranked), by_place);
    for (uint32_t i = 0; i < count; i++)
        verdict->findings.at[i] = unsorted[ranks[i].index];
}

Verdict tn_check_memory(Arena *arena, const Module *module)
{
    Checker checker = {module->top->ctx, arena, .has_shifts = has_shifts(module)};
    CallGraph *calls = &checker.calls;
    tn_call_graph_build(calls, arena, module);
    checker.contracts = ARENA_ARRAY(arena, Contract, calls->functions.count);
    Member *members = ARENA_ARRAY(arena, Member, calls->functions.count);
    for (uint32_t i = 0; i < calls->components.node_count; i++) {
        IndexList component = list_of(&calls->components, i);
        if (tn_component_is_recursive(calls, component))
            check_cycle(&checker, component, members);
        else
            checker.contracts[component.at[0]] =
                check_function(&checker, component.at[0], false, false);
    }
    VEC_EACH(Unit *const, unit, module->units)
        doubt_code_outside_functions(&checker, *unit);
    sort_findings(arena, &checker.verdict);
    return checker.verdict;
}
