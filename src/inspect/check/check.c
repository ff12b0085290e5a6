/* check.c: proves that each buffer is freed once, by the right allocator, after its last use.
 *
 * Each op is first read as *events* on roots: a birth, a use, a free. A buffer with one root and no
 * flag is right if its frees lie exactly where it stops being live (simple.c). For the rest, the
 * function becomes a machine over truth values (machine.h), and all its states are explored:
 *
 *     %a = memref.alloc()               a = 1, or 0 if some other buffer is being followed
 *     %m = arith.select %c, %a, %arg    m = c ? a : arg
 *     memref.dealloc %m                 freed |= m
 *     return                            a leak where a && !freed, which is where !c
 *
 * The states include those of every run, so no fault among them is a proof. A fault is an error
 * only if some run can take its path (conditions.c); otherwise the buffer is unproved.
 *
 * Functions are taken callees first, and a call applies its callee's *contract*. A cycle of calls
 * starts from contracts that allow nothing, and is checked until they stop growing. */
#include "analysis/effects.h"
#include "base/order.h"
#include "inspect/check/containers.h"

static bool acts(Checker *checker, const Unit *body)
{
    FOR_EACH_OP_IN_UNIT(op, body) {
        const OpDef *def = op_def(body, op);
        uint32_t callee = tn_callee(&checker->calls, body, op);
        if (callee != NO_NODE ? checker->contracts[callee].acts
                              : ref_exists(def->callee) || !tn_op_is_declared(def) ||
                                    tn_def_effect(def, EFFECT_WRITE))
            return true;
    }
    return false;
}

static bool may_wait(Checker *checker, const Unit *body)
{
    FOR_EACH_OP_IN_UNIT(op, body)
        if (tn_may_wait(checker, body, op))
            return true;
    return false;
}

/* A body that the linker may replace is held to the ABI, which is all that its callers rely on. */
static Contract check_function(Checker *checker, uint32_t index, bool is_recursive, bool is_silent)
{
    const Function *function = &checker->calls.functions.at[index];
    if (!function->body)
        return tn_external_contract(checker, index);
    bool is_final = !function->is_replaceable;
    Contract contract = tn_plain_contract(checker, function->type, is_recursive && is_final);
    contract.acts = acts(checker, function->body);
    contract.may_wait = may_wait(checker, function->body);
    const Holdings *holdings = &checker->containers->of_function[index];
    contract.class_count = holdings->interface_count;
    contract.breaks_abi = holdings->is_dormant || holdings->interface_count;
    checker->verdict.function_count += !is_silent;
    Inquiry q = {checker,
                 .unit = function->body,
                 function,
                 &contract,
                 .is_exposed = is_open_to_others(function),
                 .is_called = is_final && list_of(&checker->calls.graph.predecessors, index).count,
                 .is_recursive = is_recursive && is_final,
                 .is_silent = is_silent,
                 .is_dormant = holdings->is_dormant,
                 .holdings = holdings->followed.count ? holdings : NULL};
    tn_find_token_terms(&q);
    tn_check_body(&q, 0);
    return is_final ? contract : tn_abi_contract(checker, function->type, &contract);
}

static bool escapes_equal(Escapes a, Escapes b)
{
    return a.may_be_kept == b.may_be_kept && a.is_exposed == b.is_exposed;
}

static bool contracts_equal(const Contract *a, const Contract *b)
{
    bool equal = a->has_relation == b->has_relation && a->is_doubtful == b->is_doubtful &&
                 a->breaks_abi == b->breaks_abi && a->may_repeat_result == b->may_repeat_result &&
                 a->is_declared_to_free == b->is_declared_to_free && !a->hazards == !b->hazards &&
                 a->may_wait == b->may_wait && a->pending == b->pending &&
                 tn_saved_bdds_equal(&a->relation, &b->relation);
    for (uint32_t i = 0; i < a->argument_count; i++)
        equal &= escapes_equal(a->arguments[i].escapes, b->arguments[i].escapes);
    for (uint32_t i = 0; i < a->result_count; i++)
        equal &= escapes_equal(a->results[i].escapes, b->results[i].escapes);
    for (uint32_t i = 0; equal && a->hazards && i < 2 * FAULT_COUNT; i++)
        equal =
            tn_saved_bdds_equal(&a->hazards[i / 2][i % 2].states, &b->hazards[i / 2][i % 2].states);
    return equal;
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
            tn_plain_contract(checker, function->type, function->body && !function->is_replaceable);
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
            tn_add_plain_doubt(
                checker, DOUBT_TOO_HARD, (OpRef){function->unit, function->op},
                "a buffer cannot be followed: the function's recursion has too many states");
        members[cycle.at[i]].state = OUTSIDE;
        check_function(checker, cycle.at[i], true, false);
    }
}

static bool has_shifts(const Module *module)
{
    const Registry *registry = context_registry(module->top->ctx);
    VEC_EACH(Unit *const, unit, module->units) {
        FOR_EACH_OP_IN_UNIT(op, *unit) {
            VEC_EACH(const Alias, alias, op_def(*unit, op)->aliases)
                if (alias->shifts && op_gives(*unit, op, type_is_buffer))
                    return true;
        }
    }
    return registry->has_users_files && registry->functions.count;
}

static void sort_findings(Arena *arena, Verdict *verdict)
{
    uint32_t count = verdict->findings.count;
    const Finding *unsorted = arena_copy(arena, verdict->findings.at, count * sizeof(Finding));
    Arcs places = {0};
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(arena, places, (Arc){op_at(unsorted[i].at.unit, unsorted[i].at.op)->offset, i});
    tn_sort_arcs(places);
    for (uint32_t i = 0; i < count; i++)
        verdict->findings.at[i] = unsorted[places.at[i].to];
}

/* Each function adds to this for its size; see judge.c. */
enum { LEAST_CONTRACT_ROOM = 4000000 };

Verdict tn_check_memory(Arena *arena, const Module *module)
{
    Checker checker = {module->top->ctx, arena, .contract_room = LEAST_CONTRACT_ROOM,
                       .has_shifts = has_shifts(module)};
    CallGraph *calls = &checker.calls;
    tn_call_graph_build(calls, arena, module);
    checker.containers = tn_find_containers(&checker);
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
    checker.abi_contracts = ARENA_ARRAY(arena, Contract, calls->functions.count);
    for (uint32_t i = 0; i < calls->functions.count; i++) {
        const Function *function = &calls->functions.at[i];
        checker.abi_contracts[i] =
            function->body && function->address_taken
                ? tn_abi_contract(&checker, function->type, &checker.contracts[i])
                : checker.contracts[i];
    }
    VEC_EACH(Unit *const, unit, module->units)
        tn_check_code_outside_functions(&checker, *unit);
    tn_doubt_unfollowed_memory(&checker, module);
    tn_check_pointers(&checker, module);
    tn_list_assumptions(&checker, module);
    sort_findings(arena, &checker.verdict);
    return checker.verdict;
}
