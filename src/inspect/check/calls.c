/* calls.c: the steps of a call, from its callee's contract, and those of a return. */
#include "inspect/check/machine.h"

/* What each name in the contract stands for at this call. The callee's outputs are primed. */
static Bdd *meanings_at(Machine *m, OpId op, const Contract *callee, Step *step)
{
    const Unit *u = m->unit;
    Bdd *meanings = ARENA_ARRAY(m->q->arena, Bdd, class_name(callee, callee->class_count + 1));
    for (uint32_t state = STATE_BORN; state < STATE_TASK; state++)
        meanings[state] = next(m, state);
    meanings[STATE_GIVEN] = now(m, STATE_BORN);
    meanings[STATE_WAS_FREED] = now(m, STATE_FREED);
    meanings[STATE_WAS_FILLED] = now(m, STATE_FILLED);
    tn_pass_classes(m, op, meanings, step);
    tn_renew(m, step, STATE_BORN, STATE_TASK - STATE_BORN);
    uint32_t first = tn_op_group(u, op, op_def(u, op)->arguments).first;
    for (uint32_t i = 0; i < callee->argument_count; i++) {
        ValueId argument = op_operand(u, op, first + i);
        if ((callee->arguments[i].passing == PASSED_TRACKED || is_flag(u, argument)) &&
            !tn_read_value(m, argument, &meanings[argument_name(i)]))
            tn_add_doubt(m->q, DOUBT_ESCAPE, op, 0);
    }
    for (uint32_t i = 0; i < callee->result_count; i++) {
        ValueId result = op_result(u, op, i);
        if (callee->results[i].returning != RETURNS_TRACKED && !is_flag(u, result))
            continue;
        tn_renew(m, step, tn_variable_of(m, result), 1);
        meanings[result_name(callee, i)] = next(m, tn_variable_of(m, result));
    }
    return meanings;
}

/* The callee starts with the state off, and the caller's may be on already. */
static Bdd keep_raised(const Machine *m, Bdd relation, uint32_t state)
{
    Bdd any = tn_bdd_and_forget(m->sets, relation, BDD_TRUE, next(m, state));
    return tn_bdd_choose(m->sets, now(m, state), both(m, any, next(m, state)), relation);
}

static void check_hazards(Machine *m, OpId op, const Contract *callee, Bdd *meanings)
{
    for (uint32_t state = STATE_KIND; state < STATE_TASK; state++)
        meanings[state] = now(m, state);
    for (Fault fault = 0; callee->hazards && fault < FAULT_COUNT; fault++) {
        for (int is_sure = 1; is_sure >= 0; is_sure--) {
            const Hazard *hazard = &callee->hazards[fault][is_sure];
            tn_add_check(m, (Check){{fault, is_sure, .op = op},
                                    tn_bdd_load(m->sets, &hazard->states, meanings),
                                    .inner = hazard->at});
        }
    }
}

static void check_free_during_task(Machine *m, OpId op, const Step *step)
{
    Bdd outputs = tn_bdd_swap_primed(m->sets, step->renewed, step->renewed);
    Bdd frees = tn_bdd_and_forget(m->sets, step->relation, next(m, STATE_FREED), outputs);
    tn_add_check(
        m, (Check){{FAULT_FREE_DURING_TASK, .op = op},
                   .states = but_not(m, but_not(m, frees, now(m, STATE_FREED)), tn_is_idle(m))});
}

void tn_encode_call(Machine *m, OpId op, const Contract *callee)
{
    Step step = tn_start_step(m);
    Bdd *meanings = meanings_at(m, op, callee, &step);
    Bdd relation = tn_bdd_load(m->sets, &callee->relation, meanings);
    Bdd same_kind = tn_stays(m, STATE_KIND, KIND_BITS);
    tn_require(m, &step, keep_raised(m, keep_raised(m, relation, STATE_KEPT), STATE_UNSURE));
    tn_require(m, &step, tn_bdd_choose(m->sets, now(m, STATE_BORN), same_kind, BDD_TRUE));
    if (callee->is_doubtful)
        step.decision.op = op;
    check_hazards(m, op, callee, meanings);
    if (m->task_bits)
        check_free_during_task(m, op, &step);
    tn_add_step(m, step);
}

static void check_result(Machine *m, OpId op, uint32_t root, Bdd holds)
{
    Bdd own_stack = but_not(m, tn_is_kind(m, KIND_STACK, KIND_POOL), now(m, STATE_GIVEN));
    tn_add_check(m, (Check){{FAULT_RETURNED_STACK, true, op, root},
                            both(m, holds, own_stack),
                            .subject = holds});
    if (!m->q->is_exposed)
        return;
    /* A caller in the module follows what the function really does. */
    Bdd is_borrowed = tn_is_kind(m, KIND_BORROWED, KIND_BORROWED + 1);
    holds = tn_bdd_choose(m->sets, now(m, STATE_GIVEN), both(m, holds, is_borrowed), holds);
    const struct {
        Fault fault;
        Bdd states;
    } rules[] = {
        {FAULT_RETURNED_UNOWNED, tn_is_kind(m, KIND_GLOBAL, KIND_STACK)},
        {FAULT_USE_AFTER_FREE, but_not(m, now(m, STATE_FREED), own_stack)},
        {DOUBT_UNKNOWN_RESULT, tn_is_kind(m, KIND_UNKNOWN, KIND_GLOBAL)},
    };
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        tn_add_check(m, (Check){{rules[i].fault, true, op, root},
                                both(m, holds, rules[i].states),
                                .subject = holds});
}

void tn_encode_return(Machine *m, OpId op)
{
    const Unit *u = m->unit;
    Span returned = tn_op_group(u, op, op_def(u, op)->returns);
    Moves moves = {0};
    for (uint32_t i = 0; i < m->q->contract->result_count && i < returned.count; i++) {
        ValueId value = op_operand(u, op, returned.first + i);
        if (!m->results[i])
            continue;
        VEC_PUSH(m->q->arena, moves, tn_move(m, m->results[i], value));
        if (!is_flag(u, value))
            check_result(m, op, root_of(m->q->roots, value), VEC_LAST(moves).value);
    }
    tn_add_moves(m, moves);
    tn_leave_classes(m, op);
}
