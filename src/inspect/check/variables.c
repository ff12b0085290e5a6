/* variables.c: the machine's variables, and the making of steps. */
#include "inspect/check/machine.h"

uint32_t tn_new_variable(Machine *m, Variable variable)
{
    VEC_PUSH(m->q->arena, m->variables, variable);
    return m->variables.count - 1;
}

/* A future has a variable from the start of its task, whose end then gives it a buffer. */
static Variable variable_for_root(const Machine *m, uint32_t index)
{
    const Root *root = root_at(m->q->roots, index);
    uint32_t time = root->kind == ROOT_FUTURE ? m->flow->op_times[root_op(m->q->roots, index).index]
                                              : root->time;
    return (Variable){VARIABLE_POINTER, time, .root = index};
}

uint32_t tn_variable_of(Machine *m, ValueId value)
{
    uint32_t root = root_of(m->q->roots, value);
    if (root ? !m->q->tracked[root]
             : !is_flag(m->unit, value) && !is_address(m->q, value) && !is_mark(m->q, value) &&
                   !is_token(m, value))
        return 0;
    uint32_t *slot = &m->of_value[(root ? root_at(m->q->roots, root)->value : value).index];
    if (*slot)
        return *slot;
    *slot = tn_new_variable(
        m, root ? variable_for_root(m, root)
                : (Variable){is_address(m->q, value) ? VARIABLE_ADDRESS : VARIABLE_FLAG,
                             .time = tn_flow_time_of(m->flow, value)});
    LIST_EACH(flag, list_of(&m->retained_flags, root))
        tn_variable_of(m, (ValueId){flag});
    return *slot;
}

Bdd tn_read(Machine *m, uint32_t variable)
{
    if (!variable)
        return BDD_FALSE;
    VEC_PUSH(m->q->arena, m->uses, (Arc){variable, m->time});
    return now(m, variable);
}

Bdd tn_holds(Machine *m, uint32_t root)
{
    return root ? tn_read(m, tn_variable_of(m, root_at(m->q->roots, root)->value)) : BDD_FALSE;
}

bool tn_read_value(Machine *m, ValueId value, Bdd *truth)
{
    bool of_flag = is_flag(m->unit, value);
    int64_t number = of_flag ? tn_value_number(m->unit, value) : DYNAMIC;
    *truth = number != DYNAMIC && number;
    if (number != DYNAMIC)
        return true;
    bool is_own_result =
        EXISTS(op_at_time(m->flow, m->time)) && tn_flow_time_of(m->flow, value) == m->time;
    if (is_own_result || !is_defined_by(m->flow, value, m->time))
        return !of_flag;
    *truth = tn_read(m, tn_variable_of(m, value));
    return true;
}

Bdd tn_spells(const Machine *m, uint32_t first, uint32_t count, uint32_t number, bool primed)
{
    Bdd all = BDD_TRUE;
    for (uint32_t i = count; i-- > 0;) {
        Bdd digit = primed ? next(m, first + i) : now(m, first + i);
        all = number >> (count - 1 - i) & 1 ? both(m, all, digit) : but_not(m, all, digit);
    }
    return all;
}

static Bdd is_kind_below(const Machine *m, uint32_t end)
{
    Bdd below = BDD_FALSE;
    for (uint32_t i = 0; i < KIND_BITS; i++) {
        Bdd digit = now(m, STATE_KIND + KIND_BITS - 1 - i);
        below = end >> i & 1 ? tn_bdd_choose(m->sets, digit, below, BDD_TRUE)
                             : but_not(m, below, digit);
    }
    return end == KIND_LIMIT ? BDD_TRUE : below;
}

Bdd tn_is_kind(const Machine *m, uint32_t first, uint32_t end)
{
    return but_not(m, is_kind_below(m, end), is_kind_below(m, first));
}

Bdd tn_is_mortal(const Machine *m)
{
    return tn_is_kind(m, KIND_BORROWED, KIND_LIMIT);
}

Bdd tn_is_idle(const Machine *m)
{
    return tn_spells(m, STATE_TASK, m->task_bits, 0, false);
}

Bdd tn_stays(const Machine *m, uint32_t first, uint32_t count)
{
    Bdd all = BDD_TRUE;
    for (uint32_t i = first + count; i-- > first;)
        all = both(m, all, bdd_same(m->sets, now(m, i), next(m, i)));
    return all;
}

Bdd tn_cube_of(const Machine *m, uint32_t first, uint32_t count)
{
    return tn_spells(m, first, count, UINT32_MAX, false);
}

Step tn_start_step(const Machine *m)
{
    return (Step){m->time, BDD_TRUE, BDD_TRUE, BDD_TRUE, .assigned.first = m->assigned.count};
}

void tn_require(const Machine *m, Step *step, Bdd condition)
{
    step->relation = both(m, step->relation, condition);
}

void tn_renew(Machine *m, Step *step, uint32_t first, uint32_t count)
{
    step->forgotten = step->renewed = both(m, step->renewed, tn_cube_of(m, first, count));
    for (uint32_t i = first; i >= STATE_COUNT && i < first + count; i++)
        VEC_PUSH(m->q->arena, m->assigned, i);
    step->assigned.count = m->assigned.count - step->assigned.first;
}

void tn_assign(Machine *m, Step *step, uint32_t variable, Bdd value)
{
    tn_renew(m, step, variable, 1);
    tn_require(m, step, bdd_same(m->sets, next(m, variable), value));
}

void tn_add_step(Machine *m, Step step)
{
    if (step.assigned.count > MOST_LIVE_VARIABLES)
        m->sets->work_left = -1;
    if (step.relation != BDD_TRUE || step.forgotten != BDD_TRUE || step.check ||
        EXISTS(step.decision.flag) || EXISTS(step.decision.op))
        VEC_PUSH(m->q->arena, m->steps, step);
}

void tn_raise_where(Machine *m, uint32_t state, Bdd condition)
{
    if (condition == BDD_FALSE)
        return;
    Step step = tn_start_step(m);
    tn_assign(m, &step, state, either(m, now(m, state), condition));
    tn_add_step(m, step);
}

void tn_add_check(Machine *m, Check check)
{
    Step step = tn_start_step(m);
    if (check.states == BDD_FALSE)
        return;
    check.charge.is_sure &= check.charge.fault < DOUBT_ESCAPE;
    step.check = arena_copy(m->q->arena, &check, sizeof check);
    tn_add_step(m, step);
}

void tn_check_for(Machine *m, Charge charge, Fault fault, Bdd subject, Bdd states)
{
    charge.fault = fault;
    tn_add_check(m, (Check){charge, both(m, subject, states), .subject = subject});
}

Bdd tn_watches_any_run(const Machine *m, OpId task)
{
    return tn_spells(m, STATE_TASK, m->task_bits - 1, m->task_numbers[task.index] / 2, false);
}
