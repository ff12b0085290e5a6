/* judge.c: holds the states that a function reaches against its checks. A fault that needs nothing
 * of the caller is reported. Any other goes into the contract, to be checked at each call. */
#include "inspect/check/explore.h"

/* Each costs a walk back to the entry. */
enum { MOST_PATHS = 32 };

enum { CONTRACT_ROOM_FOR_EACH_TIME = 32 };

typedef struct {
    Machine *m;
    Inquiry *q;
    Search search;
    Conditions *conditions;
    Bdd arguments, flag_arguments, results; /* cubes */
    Bdd own;                                /* the states for which this function answers */
    Bdd exits;
    Bdd hazards[FAULT_COUNT][2];
    OpRef culprits[FAULT_COUNT][2];
    Bdd *handed; /* by argument, and then by result; see `left_running` in a contract */
    uint32_t paths_left;
} Judge;

static Conditions *conditions_of(Judge *j)
{
    return j->conditions ? j->conditions : (j->conditions = tn_conditions(j->m));
}

static Bdd sure_part(const Machine *m, const Check *check, Bdd states)
{
    if (check->charge.fault == FAULT_FREE_DURING_TASK)
        states = but_not(m, states, m->vague_tasks);
    return check->charge.is_sure ? but_not(m, states, now(m, STATE_UNSURE)) : BDD_FALSE;
}

/* A buffer that may be kept is unproved already, and further doubts about it are only noise. */
static Bdd unsaid_part(const Machine *m, const Check *check, Bdd states)
{
    Bdd is_said = both(m, now(m, STATE_KEPT), tn_is_mortal(m));
    return check->charge.fault == DOUBT_ESCAPE ? states : but_not(m, states, is_said);
}

/* What the caller can see of the states: its own focus, and the arguments. */
static Bdd as_entry(const Judge *j, Bdd states)
{
    const Machine *m = j->m;
    Bdd cube = both(m, j->arguments, tn_cube_of(m, STATE_GIVEN, STATE_BORN));
    Bdd given =
        tn_bdd_project(m->sets, states, both(m, cube, tn_cube_of(m, STATE_KIND, KIND_BITS)));
    return tn_bdd_choose(m->sets, now(m, STATE_GIVEN), given,
                         tn_bdd_project(m->sets, states, cube));
}

static void add_hazard(Judge *j, const Check *check, Bdd states, bool is_sure)
{
    Fault fault = check->charge.fault;
    if (states == BDD_FALSE)
        return;
    j->hazards[fault][is_sure] = either(j->m, j->hazards[fault][is_sure], as_entry(j, states));
    if (!j->culprits[fault][is_sure].unit)
        j->culprits[fault][is_sure] =
            check->inner.unit ? check->inner : (OpRef){j->m->unit, check->charge.op};
}

static bool has_birth(Path path)
{
    VEC_EACH(const Stop, stop, path)
        if (stop->gives_birth)
            return true;
    return false;
}

static bool are_all_elements_faulty(const Machine *m, const Check *check, Bdd reached)
{
    Bdd elements = both(m, reached, check->elements);
    return elements != BDD_FALSE && but_not(m, elements, check->states) == BDD_FALSE;
}

/* `reached` has all the states that come to the step, and `faulty` those that are sure to fault. */
static void report_with_path(Judge *j, const Step *step, const Check *check, Charge charge,
                             Bdd reached, Bdd faulty)
{
    const Machine *m = j->m;
    Arena *arena = j->q->checker->arena;
    Path path = tn_find_path(&j->search, step, faulty);
    Bdd subject = both(m, both(m, reached, j->own), check->subject);
    bool is_inevitable = subject != BDD_FALSE && but_not(m, subject, check->states) == BDD_FALSE;
    is_inevitable |= are_all_elements_faulty(m, check, reached);
    OpId doubtful = is_inevitable ? (OpId){0} : tn_find_doubtful_decision(conditions_of(j), path);
    charge.is_sure = !EXISTS(doubtful);
    if (bdds_are_spent(m->sets) || !tn_is_news(j->q, charge) ||
        (!charge.is_sure &&
         unsaid_part(m, check, both(m, both(m, reached, j->own), check->states)) == BDD_FALSE))
        return;
    Notes notes = {0}, story = tn_tell_path(m, path, charge.fault);
    if (!has_birth(path) && !check->inner.unit)
        VEC_PUSH(arena, notes,
                 (Note){{j->q->function->unit, j->q->function->op},
                        "the buffer is an argument of this function"});
    VEC_EACH(const Note, note, story)
        VEC_PUSH(arena, notes, *note);
    if (check->inner.unit)
        VEC_PUSH(arena, notes, (Note){check->inner, "the call leads to this op"});
    if (EXISTS(doubtful))
        VEC_PUSH(arena, notes, (Note){{m->unit, doubtful}, "the path depends on this op"});
    tn_add_finding(j->q, charge, "the path to it may be one that no run takes", notes);
}

/* Narrows the states to those in which one suspect holds the buffer, and returns its root; or 0.
 * A suspect that the states do not depend on has been forgotten already, and says nothing. */
static uint32_t find_suspect(const Machine *m, const Check *check, Bdd *states)
{
    for (uint32_t i = 0; i < check->suspects.count; i++) {
        uint32_t variable = check->suspects.at[i];
        Bdd held = both(m, *states, now(m, variable));
        if (m->variables.at[variable].sort == VARIABLE_POINTER && held != BDD_FALSE &&
            but_not(m, tn_bdd_and_forget(m->sets, held, BDD_TRUE, now(m, variable)), *states) !=
                BDD_FALSE) {
            *states = held;
            return m->variables.at[variable].root;
        }
    }
    return 0;
}

static void report(Judge *j, const Step *step, const Check *check, Bdd reached, Bdd faulty)
{
    Charge charge = check->charge;
    Bdd sure = sure_part(j->m, check, faulty);
    if (are_all_elements_faulty(j->m, check, reached))
        sure = faulty;
    if (check->suspects.count)
        charge.root = find_suspect(j->m, check, sure == BDD_FALSE ? &faulty : &sure);
    charge.is_sure = sure != BDD_FALSE;
    if (!tn_is_news(j->q, charge) ||
        (!charge.is_sure && unsaid_part(j->m, check, faulty) == BDD_FALSE))
        return;
    if (charge.is_sure && j->paths_left) {
        j->paths_left--;
        report_with_path(j, step, check, charge, reached, sure);
        return;
    }
    const char *reason = charge.is_sure  ? "the function has too many findings to trace them all"
                         : check->reason ? check->reason
                                         : "it depends on what cannot be known here";
    Notes notes = {0};
    if (check->inner.unit)
        VEC_PUSH(j->q->checker->arena, notes, (Note){check->inner, "the call leads to this op"});
    charge.is_sure = false;
    tn_add_finding(j->q, charge, reason, notes);
}

/* Only the module calls a private function, and may never pass it the flags that a fault needs. */
static bool is_up_to_callers(const Judge *j, Bdd faulty)
{
    return j->q->is_called && !j->q->is_exposed && j->m->has_flag_arguments &&
           (j->q->is_silent || tn_bdd_project(j->m->sets, faulty, j->flag_arguments) != BDD_TRUE);
}

/* No path is traced for a hazard, so one that may need an impossible path is not sure. A plain use
 * of an argument that the caller has freed is. */
static Bdd trusted_part(const Judge *j, const Check *check, Bdd faulty)
{
    bool is_plain = check->charge.fault == FAULT_USE_AFTER_FREE &&
                    root_at(j->q->roots, check->charge.root)->kind == ROOT_ARGUMENT;
    if (!j->q->contract->is_doubtful)
        return faulty;
    return is_plain ? both(j->m, faulty, now(j->m, STATE_WAS_FREED)) : BDD_FALSE;
}

static void judge_check(Judge *j, const Step *step, const Check *check, Bdd reached)
{
    const Machine *m = j->m;
    Bdd faulty = both(m, reached, check->states);
    if (faulty == BDD_FALSE)
        return;
    Bdd own = both(m, faulty, j->own);
    if (own != BDD_FALSE && !is_up_to_callers(j, own)) {
        report(j, step, check, reached, own);
        faulty = but_not(m, faulty, own);
    }
    if (!j->q->is_called)
        return;
    Bdd sure = trusted_part(j, check, sure_part(m, check, faulty));
    add_hazard(j, check, sure, true);
    add_hazard(j, check, unsaid_part(m, check, but_not(m, faulty, sure)), false);
}

/* Most frees are right in every state, so the ways to be wrong are told apart only here. */
static void judge_free(Judge *j, const Step *step, Bdd reached)
{
    if (both(j->m, reached, step->check->states) == BDD_FALSE)
        return;
    BadFrees bad = tn_bad_frees(j->m, step->check->kind);
    for (size_t i = 0; i < COUNT_OF(bad.ways); i++) {
        Check check = *step->check;
        check.charge.fault = bad.ways[i].fault;
        check.charge.is_sure &= check.charge.fault < DOUBT_ESCAPE;
        check.states = both(j->m, check.subject, bad.ways[i].states);
        judge_check(j, step, &check, reached);
    }
}

static bool returns_pooled_buffer(const Machine *m, Bdd states)
{
    const Inquiry *q = m->q;
    Bdd pooled = BDD_FALSE;
    for (uint32_t i = 0; i < q->contract->result_count; i++) {
        const Type *type = function_result(q->function->type, i);
        if (!m->results[i] || !type_is_memref(type))
            continue;
        uint32_t heap = tn_heap_kind(q->checker, type);
        pooled =
            either(m, pooled, but_not(m, now(m, m->results[i]), tn_is_kind(m, heap, heap + 1)));
    }
    return both(m, but_not(m, states, now(m, STATE_GIVEN)), pooled) != BDD_FALSE;
}

/* A stack buffer that is returned has been reported already. An op that is not known to return may
 * give the caller anything, or never come back. */
static void add_exit(Judge *j, OpId last, Bdd states)
{
    const Machine *m = j->m;
    Bdd unsure = now(m, STATE_UNSURE);
    if (!EXISTS(last) || !ref_exists(op_def(m->unit, last)->returns))
        states = both(m, tn_bdd_and_forget(m->sets, states, BDD_TRUE, unsure), unsure);
    j->q->contract->breaks_abi |= returns_pooled_buffer(m, states);
    Bdd own_stack = but_not(m, tn_is_kind(m, KIND_STACK, KIND_POOL), now(m, STATE_GIVEN));
    Bdd cube = both(m, both(m, j->arguments, j->results), tn_cube_of(m, STATE_GIVEN, STATE_TASK));
    j->exits = either(m, j->exits, tn_bdd_project(m->sets, but_not(m, states, own_stack), cube));
}

static void add_handover(Judge *j, const Check *check, Bdd states)
{
    const Machine *m = j->m;
    const Contract *contract = j->q->contract;
    states =
        tn_bdd_project(m->sets, both(m, states, check->states), both(m, j->arguments, j->results));
    if (states == BDD_FALSE)
        return;
    if (!j->handed)
        j->handed =
            ARENA_ARRAY(j->q->arena, Bdd, contract->argument_count + contract->result_count);
    j->handed[check->hands_over_by - 1] = either(m, j->handed[check->hands_over_by - 1], states);
}

static void judge_node(Judge *j, uint32_t index)
{
    const Machine *m = j->m;
    const Node *node = node_at(m->flow, index);
    Span steps = m->node_steps[index];
    Bdd states = j->search.reached[index];
    for (uint32_t i = steps.first; i < steps.first + steps.count && states != BDD_FALSE; i++) {
        const Step *step = &m->steps.at[i];
        if (!step->check)
            states = tn_after_step(m, step, states);
        else if (step->check->hands_over_by)
            add_handover(j, step->check, states);
        else if (step->check->is_of_free)
            judge_free(j, step, states);
        else
            judge_check(j, step, step->check, states);
    }
    OpId stop = tn_dead_end_of(m, index);
    if (!node_successors(m->flow, index).count && !node->scope->depth &&
        (!EXISTS(stop) || op_def(m->unit, stop)->is_users))
        add_exit(j, node->last, states);
}

static uint32_t name_of(void *machine, uint32_t level)
{
    return ((const Machine *)machine)->variables.at[level_variable(level)].name;
}

/* Contracts outlast their functions' tables, so together they have a bound of their own. */
static SavedBdd save(Machine *m, Bdd states)
{
    Checker *checker = m->q->checker;
    return tn_bdd_save(m->sets, states, checker->arena, &checker->contract_room, name_of, m);
}

static void write_handovers(Judge *j)
{
    Contract *contract = j->q->contract;
    uint32_t count = contract->argument_count + contract->result_count;
    contract->breaks_abi = true;
    contract->left_running = ARENA_ARRAY(j->q->checker->arena, Hazard, count);
    for (uint32_t i = 0; i < count; i++)
        if (j->handed[i] != BDD_FALSE)
            contract->left_running[i] = (Hazard){save(j->m, j->handed[i]),
                                                 .at = {j->q->function->unit, j->q->function->op}};
}

static void write_contract(Judge *j)
{
    Machine *m = j->m;
    Contract *contract = j->q->contract;
    Checker *checker = j->q->checker;
    checker->contract_room += (int64_t)CONTRACT_ROOM_FOR_EACH_TIME * m->flow->moments.count;
    contract->has_relation = true;
    contract->relation = save(m, j->exits);
    if (j->handed)
        write_handovers(j);
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        for (int is_sure = 0; is_sure < 2; is_sure++) {
            Bdd states = j->hazards[fault][is_sure];
            if (states != BDD_FALSE && !contract->hazards)
                contract->hazards =
                    arena_alloc(checker->arena, FAULT_COUNT * sizeof *contract->hazards);
            if (states != BDD_FALSE)
                contract->hazards[fault][is_sure] =
                    (Hazard){save(m, states), j->culprits[fault][is_sure]};
        }
    }
}

static void find_interface(Judge *j)
{
    const Machine *m = j->m;
    j->arguments = j->flag_arguments = j->results = BDD_TRUE;
    for (uint32_t i = STATE_COUNT; i < m->variables.count; i++) {
        const Variable *variable = &m->variables.at[i];
        bool is_result = variable->name >= result_name(j->q->contract, 0) &&
                         variable->sort != VARIABLE_CLASS_ON_ENTRY;
        Bdd *cube = is_result ? &j->results : &j->arguments;
        if (variable->name)
            *cube = both(m, *cube, now(m, i));
        if (variable->name && !is_result && variable->sort == VARIABLE_FLAG)
            j->flag_arguments = both(m, j->flag_arguments, now(m, i));
    }
    Bdd by_abi =
        but_not(m, tn_is_kind(m, KIND_BORROWED, KIND_BORROWED + 1), now(m, STATE_WAS_FREED));
    j->own = tn_bdd_choose(m->sets, now(m, STATE_GIVEN), j->q->is_exposed ? by_abi : BDD_FALSE,
                           BDD_TRUE);
}

bool tn_judge_tracked_buffers(Inquiry *q)
{
    Machine *m = tn_build_machine(q);
    if (bdds_are_spent(m->sets))
        return false;
    Judge j = {m, q, tn_explore(m), .paths_left = MOST_PATHS};
    find_interface(&j);
    q->contract->is_doubtful = q->is_called && tn_has_doubtful_decisions(conditions_of(&j));
    for (uint32_t i = 0; i < m->flow->tree.reached_count && !bdds_are_spent(m->sets); i++)
        judge_node(&j, m->flow->tree.order[i]);
    Bdd freed_here = but_not(m, now(m, STATE_FREED), now(m, STATE_WAS_FREED));
    q->contract->may_free_arguments =
        both(m, j.exits, both(m, now(m, STATE_GIVEN), freed_here)) != BDD_FALSE;
    if (q->is_called && !bdds_are_spent(m->sets))
        write_contract(&j);
    return !bdds_are_spent(m->sets);
}
