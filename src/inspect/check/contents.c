/* contents.c: the machine's steps for what containers hold; see containers.h. */
#include "inspect/check/containers.h"
#include "inspect/check/machine.h"

/* The variables of classes are never forgotten, so each step costs as many as there are. */
enum { MOST_CLASSES = 1000 };

static uint32_t class_count(const Machine *m)
{
    return m->q->holdings ? m->q->holdings->followed.count : 0;
}

static bool owns(const Machine *m, uint32_t number)
{
    return followed_class(m->q, number)->flags & CLASS_OWNS;
}

/* The variable after that of a class in the interface keeps the value that it had on entry. */
void tn_add_class_variables(Machine *m)
{
    const Contract *contract = m->q->contract;
    if (class_count(m) > MOST_CLASSES)
        m->sets->work_left = -1;
    m->classes = ARENA_ARRAY(m->q->arena, uint32_t, class_count(m) + 1);
    for (uint32_t number = class_count(m); number; number--) {
        bool is_shared = number <= contract->class_count;
        uint32_t name = is_shared ? class_name(contract, number) : 0;
        m->classes[number] = tn_new_variable(m, (Variable){VARIABLE_CLASS, .name = name});
        if (is_shared)
            tn_new_variable(m, (Variable){VARIABLE_CLASS_ON_ENTRY, .name = name + 1});
        Bdd holds = now(m, m->classes[number]);
        m->is_stored = either(m, m->is_stored, holds);
        if (is_shared)
            m->is_shared = either(m, m->is_shared, holds);
        if (is_shared || owns(m, number))
            m->is_handed_over = either(m, m->is_handed_over, holds);
    }
}

Bdd tn_classes_on_entry(const Machine *m)
{
    Bdd states = BDD_TRUE;
    for (uint32_t number = 1; number <= class_count(m); number++) {
        Bdd holds = now(m, m->classes[number]), before = BDD_FALSE;
        if (number <= m->q->contract->class_count)
            before = now(m, m->classes[number] + 1);
        states = both(m, states, bdd_same(m->sets, holds, before));
    }
    return but_not(m, states, but_not(m, m->is_stored, now(m, STATE_GIVEN)));
}

static void encode_store(Machine *m, const Event *event)
{
    uint32_t class = m->classes[event->detail];
    Bdd holds = tn_holds(m, event->root);
    if (owns(m, event->detail))
        tn_check_for(m, (Charge){.op = event->op, .root = event->root}, DOUBT_CONTENTS, holds,
                     both(m, now(m, class), tn_is_mortal(m)));
    tn_raise_where(m, class, holds);
}

/* Which place holds the focus is not known, so to load it is a guess. A plain load has been a birth
 * of unknown origin too, which stands for a place that was never written. Only a buffer that cannot
 * end may be in several places of an owner. */
static void encode_load(Machine *m, const Event *event)
{
    uint32_t class = m->classes[event->detail];
    uint32_t variable = tn_variable_of(m, root_at(m->q->roots, event->root)->value);
    Bdd before = event->kind == EVENT_LOAD ? now(m, variable) : BDD_FALSE;
    Bdd stays = event->kind == EVENT_LOAD ? BDD_TRUE : bdd_not(m->sets, tn_is_mortal(m));
    Bdd found = both(m, both(m, now(m, class), next(m, variable)),
                     both(m, next(m, STATE_UNSURE), bdd_same(m->sets, next(m, class), stays)));
    Bdd missed = both(m, bdd_same(m->sets, next(m, variable), before),
                      both(m, tn_stays(m, class, 1), tn_stays(m, STATE_UNSURE, 1)));
    Step step = tn_start_step(m);
    tn_renew(m, &step, variable, 1);
    tn_renew(m, &step, class, 1);
    tn_renew(m, &step, STATE_UNSURE, 1);
    tn_require(m, &step, either(m, found, missed));
    tn_add_step(m, step);
}

/* Each container that a followed class has is some mortal focus, so the others need no state. */
static void encode_visit(Machine *m, const Event *event)
{
    bool fills = event->kind == EVENT_SWEEP && event->detail;
    Bdd holds = both(m, tn_holds(m, event->root), tn_is_mortal(m)), filled = now(m, STATE_FILLED);
    tn_check_for(m, (Charge){.op = event->op, .root = event->root}, DOUBT_CONTENTS, holds,
                 fills ? filled : bdd_not(m->sets, filled));
    if (event->kind == EVENT_VISIT)
        return;
    Step step = tn_start_step(m);
    tn_assign(m, &step, STATE_FILLED, tn_bdd_choose(m->sets, holds, fills, filled));
    tn_add_step(m, step);
}

void tn_encode_contents(Machine *m, const Event *event)
{
    if (event->kind == EVENT_STORE)
        encode_store(m, event);
    else if (event->kind == EVENT_LOAD || event->kind == EVENT_TAKE)
        encode_load(m, event);
    else if (event->kind == EVENT_VISIT || event->kind == EVENT_SWEEP)
        encode_visit(m, event);
}

void tn_check_drained(Machine *m, Charge charge, Bdd ends)
{
    charge.fault = FAULT_LEAK;
    charge.is_sure = false;
    if (m->q->checker->containers->has_owners)
        tn_add_check(m, (Check){charge, both(m, ends, now(m, STATE_FILLED)),
                                .reason = "only in that it may still own other buffers"});
}

void tn_pass_classes(Machine *m, OpId op, Bdd *meanings, Step *step)
{
    const Inquiry *q = m->q;
    const Containers *all = q->checker->containers;
    const Contract *contract = tn_contract_for(q, op);
    if (!contract->class_count || !q->holdings)
        return;
    const Holdings *callee = &all->of_function[tn_callee(&q->checker->calls, q->unit, op)];
    for (uint32_t port = 0; port < callee->function->type->item_count; port++) {
        const Class *inner = class_at(all, callee->of_port[port]);
        const Class *outer = class_at(all, tn_class_of_port(q->holdings, op, port));
        for (; inner->number && outer->number;
             inner = class_at(all, inner->element), outer = class_at(all, outer->element)) {
            uint32_t name = class_name(contract, inner->number), class = m->classes[outer->number];
            tn_renew(m, step, class, 1);
            meanings[name] = next(m, class);
            meanings[name + 1] = now(m, class);
        }
    }
}

/* A caller cannot tell a buffer that it is left from one that may have been overwritten. */
void tn_leave_classes(Machine *m, OpId op)
{
    Bdd left = but_not(m, m->is_shared, now(m, STATE_GIVEN));
    tn_check_for(m, (Charge){.is_sure = true, .op = op}, FAULT_RETURNED_STACK, left,
                 tn_is_kind(m, KIND_STACK, KIND_POOL));
    tn_raise_where(m, STATE_UNSURE, left);
}

static void mark_reached_classes(const Machine *m, IndexList variables, bool *marks, bool mark)
{
    const Inquiry *q = m->q;
    LIST_EACH(variable, variables) {
        uint32_t number = class_number(q, root_at(q->roots, m->variables.at[variable].root)->value);
        for (; number;
             number = class_at(q->checker->containers, followed_class(q, number)->element)->number)
            marks[number] = mark;
    }
}

/* Each container of an owner is drained before it ends. So the states in which the focus is still
 * in one, after the last has ended, are those of a wrong guess. */
void tn_end_classes(Machine *m, IndexList dying, IndexList live)
{
    if (!class_count(m))
        return;
    bool ends[MOST_CLASSES + 1] = {0};
    mark_reached_classes(m, dying, ends, true);
    mark_reached_classes(m, live, ends, false);
    Step step = tn_start_step(m);
    for (uint32_t number = m->q->contract->class_count + 1; number <= class_count(m); number++) {
        if (!ends[number])
            continue;
        if (owns(m, number))
            tn_require(m, &step,
                       bdd_not(m->sets, both(m, now(m, m->classes[number]), tn_is_mortal(m))));
        tn_assign(m, &step, m->classes[number], BDD_FALSE);
    }
    m->sets->work_left -= live.count;
    tn_add_step(m, step);
}

/* Where the root holds a buffer that the program has stored. If each of those is freed, it does not
 * matter which of them a load has given. */
Bdd tn_holds_element(Machine *m, uint32_t root)
{
    const Inquiry *q = m->q;
    OpId op = root_op(q->roots, root);
    if (!q->holdings || !EXISTS(op) || q->checker->containers->has_gaps)
        return BDD_FALSE;
    uint32_t number = class_number(q, tn_container_of(m->unit, op, &op_def(m->unit, op)->load));
    Bdd is_known = either(m, m->is_stored, tn_is_kind(m, KIND_GLOBAL, KIND_LIMIT));
    return number ? both(m, tn_holds(m, root), is_known) : BDD_FALSE;
}
