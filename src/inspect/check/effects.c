/* effects.c: turns events, and the ops that compute flags and addresses, into steps. */
#include "analysis/effects.h"

#include "inspect/check/model.h"
#include "ir/hook.h"

/* Searching for the tasks that a free waits for stops here. */
enum { MOST_DEPENDENCIES = 64 };

static void check(Model *m, Charge charge, Fault fault, Bdd subject, Bdd states)
{
    charge.fault = fault;
    tn_add_check(m, (Check){charge, both(m, subject, states), .subject = subject});
}

static Bdd stays(const Model *m, uint32_t first, uint32_t count)
{
    Bdd all = BDD_TRUE;
    for (uint32_t i = first + count; i-- > first;)
        all = both(m, all, bdd_same(m->sets, now(m, i), next(m, i)));
    return all;
}

static void raise_where(Model *m, uint32_t state, Bdd condition)
{
    Step step = tn_start_step(m);
    tn_assign(m, &step, state, either(m, now(m, state), condition));
    tn_add_step(m, step);
}

/* The buffers that a call to unseen code has returned before this one. */
static Bdd earlier_twins(Model *m, const Event *event)
{
    const Contract *callee = EXISTS(event->op) ? tn_contract_for(m->q, event->op) : NULL;
    Bdd any = BDD_FALSE;
    for (uint32_t root = event->root - 1;
         callee && callee->may_return_twins && SAME(root_op(m->q->roots, root), event->op); root--)
        any = either(m, any, tn_holds(m, root));
    return any;
}

/* The new buffer may become the focus, if there is none yet. */
static void model_birth(Model *m, const Event *event)
{
    const Root *root = root_at(m->q->roots, event->root);
    uint32_t variable = tn_variable_of(m, root->value);
    Bdd holds = next(m, variable), before = root->kind == ROOT_MERGE ? now(m, variable) : BDD_FALSE;
    Bdd chosen = but_not(m, both(m, holds, next(m, STATE_BORN)), now(m, STATE_BORN));
    chosen = both(m, chosen, tn_spells(m, STATE_KIND, KIND_BITS, event->detail, true));
    Bdd unchanged = both(m, stays(m, STATE_BORN, 1), stays(m, STATE_KIND, KIND_BITS));
    Bdd plain = either(m, chosen, both(m, unchanged, bdd_same(m->sets, holds, before)));
    Bdd twin = both(m, earlier_twins(m, event), both(m, holds, unchanged));
    Step step = tn_start_step(m);
    tn_renew(m, &step, variable, 1);
    tn_renew(m, &step, STATE_BORN, 1);
    tn_renew(m, &step, STATE_KIND, KIND_BITS);
    if (twin != BDD_FALSE) {
        tn_renew(m, &step, STATE_UNSURE, 1);
        plain = either(m, both(m, plain, stays(m, STATE_UNSURE, 1)),
                       both(m, twin, next(m, STATE_UNSURE)));
    }
    tn_require(m, &step, plain);
    tn_add_step(m, step);
}

static bool add_dependency(OpId *found, uint32_t *count, OpId op)
{
    for (uint32_t i = 0; i < *count; i++)
        if (SAME(found[i], op))
            return true;
    if (*count == MOST_DEPENDENCIES)
        return false;
    found[(*count)++] = op;
    return true;
}

/* A free that is a task, or is inside one, comes after all that the task waits for. */
static Bdd tasks_before(const Model *m, OpId freeing, bool *are_all)
{
    const Unit *u = m->unit;
    OpId found[MOST_DEPENDENCIES] = {freeing};
    uint32_t count = 1;
    for (OpId outer = op_parent(u, freeing); EXISTS(outer); outer = op_parent(u, outer))
        if (tn_op_runs_later(op_def(u, outer)))
            *are_all &= add_dependency(found, &count, outer);
    Bdd any = BDD_FALSE;
    for (uint32_t i = 0, own = count; i < count; i++) {
        uint32_t number = m->task_numbers[found[i].index];
        if (number && (i >= own || !i))
            any = either(m, any, tn_spells(m, STATE_TASK, m->task_bits, number, false));
        VEC_EACH(const Ref, group, op_def(u, found[i])->timing.after) {
            Span span = tn_op_group(u, found[i], *group);
            for (uint32_t k = span.first; k < span.first + span.count; k++) {
                OpId source = value_defining_op(u, op_operand(u, found[i], k));
                *are_all &= EXISTS(source) && add_dependency(found, &count, source);
            }
        }
    }
    return any;
}

void tn_check_frees(Model *m, Charge charge, Bdd frees, uint32_t kind)
{
    Bdd in_pool = tn_is_kind(m, KIND_POOL, KIND_LIMIT);
    check(m, charge, FAULT_DOUBLE_FREE, frees, both(m, now(m, STATE_FREED), in_pool));
    check(m, charge, FAULT_FREE_OF_STACK, frees, tn_is_kind(m, KIND_STACK, KIND_POOL));
    check(m, charge, FAULT_FREE_OF_GLOBAL, frees, tn_is_kind(m, KIND_GLOBAL, KIND_GLOBAL + 1));
    check(m, charge, FAULT_FREE_OF_BORROWED, frees,
          tn_is_kind(m, KIND_BORROWED, KIND_BORROWED + 1));
    check(m, charge, DOUBT_UNKNOWN_FREE, frees, tn_is_kind(m, KIND_UNKNOWN, KIND_UNKNOWN + 1));
    check(m, charge, FAULT_WRONG_ALLOCATOR, frees,
          but_not(m, in_pool, tn_is_kind(m, kind, kind + 1)));
    if (m->task_bits) {
        Bdd ended = either(m, tn_is_idle(m), tasks_before(m, charge.op, &charge.is_sure));
        tn_add_check(m, (Check){{FAULT_FREE_DURING_TASK, charge.is_sure, charge.op, charge.root},
                                .states = but_not(m, both(m, frees, in_pool), ended)});
    }
    raise_where(m, STATE_FREED, both(m, frees, in_pool));
}

/* Of the tasks that may be using the focus, any one may be the one that is watched. */
static void model_task(Model *m, const Event *event, Bdd holds)
{
    Step step = tn_start_step(m);
    uint32_t number = m->task_numbers[event->op.index];
    tn_renew(m, &step, STATE_TASK, m->task_bits);
    Bdd watched = both(m, but_not(m, holds, now(m, STATE_FREED)),
                       tn_spells(m, STATE_TASK, m->task_bits, number, true));
    tn_require(m, &step, either(m, watched, stays(m, STATE_TASK, m->task_bits)));
    tn_add_step(m, step);
}

static void model_waits(Model *m)
{
    IndexList ending = list_of(&m->tasks_ending, m->time);
    Bdd ends = BDD_FALSE;
    for (uint32_t i = 0; i < ending.count; i++)
        ends = either(m, ends, tn_spells(m, STATE_TASK, m->task_bits, ending.at[i], false));
    if (ends == BDD_FALSE)
        return;
    Step step = tn_start_step(m);
    tn_renew(m, &step, STATE_TASK, m->task_bits);
    tn_require(m, &step,
               tn_bdd_choose(m->sets, ends, tn_spells(m, STATE_TASK, m->task_bits, 0, true),
                             stays(m, STATE_TASK, m->task_bits)));
    tn_add_step(m, step);
}

static void model_copy(Model *m, const Event *event)
{
    Step step = tn_start_step(m);
    uint32_t variable = tn_variable_of(m, root_at(m->q->roots, event->root)->value);
    tn_read(m, variable);
    tn_assign(m, &step, variable, tn_holds(m, event->detail));
    tn_add_step(m, step);
}

static void model_event(Model *m, const Event *event)
{
    Charge charge = {.is_sure = !event->is_unsure, .op = event->op, .root = event->root};
    if (event->kind == EVENT_BIRTH) {
        model_birth(m, event);
    } else if (event->kind == EVENT_COPY) {
        model_copy(m, event);
    } else if (event->kind == EVENT_USE) {
        check(m, charge, FAULT_USE_AFTER_FREE, tn_holds(m, event->root), now(m, STATE_FREED));
    } else if (event->kind == EVENT_FREE) {
        tn_check_frees(m, charge, tn_holds(m, event->root), event->detail);
    } else if (event->kind == EVENT_TASK) {
        model_task(m, event, tn_holds(m, event->root));
    } else if (event->kind == EVENT_KEEP) {
        Bdd holds = tn_holds(m, event->root);
        check(m, charge, DOUBT_ESCAPE, holds, tn_is_kind(m, KIND_STACK, KIND_LIMIT));
        raise_where(m, STATE_KEPT, holds);
    }
}

void tn_model_events(Model *m)
{
    IndexList events = list_of(&m->q->events_at, m->time);
    if (m->task_bits)
        model_waits(m);
    for (uint32_t i = 0; i < events.count; i++)
        if (m->q->tracked[event_in(m->q, events, i)->root])
            model_event(m, event_in(m->q, events, i));
}

void tn_add_unknown_flag(Model *m, ValueId value)
{
    Step step = tn_start_step(m);
    if (is_flag(m->unit, value) && value_is_used(m->unit, value) &&
        tn_value_number(m->unit, value) == DYNAMIC)
        step.decision.flag = value;
    tn_add_step(m, step);
}

static void define(Model *m, ValueId value, Bdd truth)
{
    Step step = tn_start_step(m);
    tn_assign(m, &step, tn_variable_of(m, value), truth);
    tn_add_step(m, step);
}

/* Two buffers that are not the focus may be anything to each other. Memory that the function did
 * not allocate may be reached by two pointers that nothing here connects. */
static void model_comparison(Model *m, OpId op, ValueId result, bool if_equal)
{
    const Unit *u = m->unit;
    ValueId left = op_operand(u, op, 0), right = op_operand(u, op, 1);
    Bdd a = BDD_FALSE, b = BDD_FALSE;
    tn_read_value(m, left, &a);
    tn_read_value(m, right, &b);
    Bdd any = either(m, a, b), all = both(m, a, b), one = but_not(m, any, all);
    check(m, (Charge){.op = op}, DOUBT_STALE_ADDRESS, one, now(m, STATE_FREED));
    bool is_shifted =
        (m->q->addresses[left.index] | m->q->addresses[right.index]) & ADDRESS_SHIFTED;
    Bdd guessed = either(m, both(m, one, tn_is_kind(m, KIND_UNKNOWN, KIND_BORROWED)),
                         is_shifted && !SAME(left, right) ? all : BDD_FALSE);
    Step step = tn_start_step(m);
    uint32_t variable = tn_variable_of(m, result);
    Bdd is_expected = bdd_same(m->sets, next(m, variable), if_equal ? all : bdd_not(m->sets, all));
    tn_renew(m, &step, variable, 1);
    tn_require(m, &step, tn_bdd_choose(m->sets, but_not(m, any, guessed), is_expected, BDD_TRUE));
    tn_assign(m, &step, STATE_UNSURE, either(m, now(m, STATE_UNSURE), guessed));
    tn_add_step(m, step);
}

static int truth_table(const Unit *u, OpId op)
{
    VEC_EACH(const Call, fold, op_def(u, op)->folding.folds)
        if (fold->hook->truth_table && op_operand_count(u, op) == 2 && op_result_count(u, op) == 1)
            return fold->hook->truth_table(u, op, fold);
    return NO_TRUTH_TABLE;
}

static bool model_logic(Model *m, OpId op, ValueId result)
{
    const Unit *u = m->unit;
    int table = truth_table(u, op);
    if (table == NO_TRUTH_TABLE)
        return false;
    ValueId left = op_operand(u, op, 0), right = op_operand(u, op, 1);
    if (is_address(m->q, left) && is_address(m->q, right) && op_has_trait(u, op, TRAIT_COMPARES)) {
        model_comparison(m, op, result, table == TRUTH_SAME);
        return true;
    }
    Bdd a = BDD_FALSE, b = BDD_FALSE;
    if (!is_flag(u, left) || !tn_read_value(m, left, &a) || !tn_read_value(m, right, &b))
        return false;
    Bdd if_true = tn_bdd_choose(m->sets, b, table >> 3 & 1, table >> 2 & 1);
    define(
        m, result,
        tn_bdd_choose(m->sets, a, if_true, tn_bdd_choose(m->sets, b, table >> 1 & 1, table & 1)));
    return true;
}

static bool model_choice(Model *m, OpId op, const Alias *alias, ValueId result)
{
    const Unit *u = m->unit;
    ValueId condition = tn_op_group_value(u, op, alias->condition);
    Bdd picks = BDD_FALSE, a = BDD_FALSE, b = BDD_FALSE;
    if (!is_flag(u, condition) || !tn_read_value(m, tn_op_group_value(u, op, alias->source), &a) ||
        !tn_read_value(m, tn_op_group_value(u, op, alias->other), &b))
        return false;
    Step step = tn_start_step(m);
    uint32_t variable = tn_variable_of(m, result);
    a = bdd_same(m->sets, next(m, variable), a);
    b = bdd_same(m->sets, next(m, variable), b);
    tn_renew(m, &step, variable, 1);
    tn_require(m, &step,
               tn_read_value(m, condition, &picks) ? tn_bdd_choose(m->sets, picks, a, b)
                                                   : either(m, a, b));
    tn_add_step(m, step);
    return true;
}

static bool model_result(Model *m, OpId op, uint32_t place)
{
    const Unit *u = m->unit;
    ValueId result = op_result(u, op, place);
    const Alias *alias = tn_alias_of_result(u, op, place);
    if (alias && alias->kind == ALIAS_CHOICE && tn_variable_of(m, result))
        return model_choice(m, op, alias, result);
    if (alias && alias->kind == ALIAS_ADDRESS && is_address(m->q, result)) {
        define(m, result,
               tn_holds(m, root_of(m->q->roots, tn_op_group_value(u, op, alias->source))));
        return true;
    }
    return is_flag(u, result) && model_logic(m, op, result);
}

/* The groups are the buffers, their conditions, and those to retain, each with a result that says
 * whether it takes over a free. */
static void model_free_set(Model *m, OpId op)
{
    const Unit *u = m->unit;
    Span buffers = tn_op_group(u, op, (Ref){REF_OPERAND, .index = 0});
    Span retained = tn_op_group(u, op, (Ref){REF_OPERAND, .index = 2});
    Bdd listed = BDD_FALSE, kept = BDD_FALSE, holds = BDD_FALSE, condition = BDD_FALSE;
    Step step = tn_start_step(m);
    for (uint32_t i = 0; i < buffers.count; i++) {
        tn_read_value(m, op_operand(u, op, i), &holds);
        if (!tn_read_value(m, op_operand(u, op, buffers.count + i), &condition))
            tn_add_doubt(m->q, DOUBT_ESCAPE, op, 0);
        listed = either(m, listed, both(m, holds, condition));
    }
    for (uint32_t i = 0; i < retained.count; i++) {
        uint32_t variable = tn_variable_of(m, op_result(u, op, i));
        tn_read_value(m, op_operand(u, op, retained.first + i), &holds);
        kept = either(m, kept, holds);
        tn_renew(m, &step, variable, 1);
        tn_require(
            m, &step,
            tn_bdd_choose(m->sets, holds, bdd_same(m->sets, next(m, variable), listed), BDD_TRUE));
    }
    tn_add_step(m, step);
    if (buffers.count)
        tn_check_frees(
            m, (Charge){.is_sure = true, .op = op}, but_not(m, listed, kept),
            tn_kind_of(m->q->checker, tn_heap_allocator(u->ctx, op_operand_type(u, op, 0))));
}

void tn_model_op(Model *m, OpId op)
{
    const Unit *u = m->unit;
    const Contract *callee = tn_contract_for(m->q, op);
    if (callee && callee->has_relation && !task_completion(&m->q->tasks, op))
        tn_model_call(m, op, callee);
    else if (op_has_trait(u, op, TRAIT_FREES_SET))
        model_free_set(m, op);
    else if (ref_exists(op_def(u, op)->returns) && !EXISTS(op_parent(u, op)))
        tn_model_return(m, op);
    else
        for (uint32_t i = 0; !m->flow->after_nodes[op.index] && i < op_result_count(u, op); i++)
            if (!model_result(m, op, i))
                tn_add_unknown_flag(m, op_result(u, op, i));
}
