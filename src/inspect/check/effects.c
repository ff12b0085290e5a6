/* effects.c: turns events into steps: what births, uses and frees do to the focus. */
#include "inspect/check/machine.h"

/* The buffers that a call to unseen code has returned before this one. */
static Bdd earlier_results(Machine *m, const Event *event)
{
    const Contract *callee = EXISTS(event->op) ? tn_contract_for(m->q, event->op) : NULL;
    Bdd any = BDD_FALSE;
    for (uint32_t root = event->root - 1;
         callee && callee->may_repeat_result && SAME(root_op(m->q->roots, root), event->op); root--)
        any = either(m, any, tn_holds(m, root));
    return any;
}

/* The new buffer may become the focus, if there is none yet. A sentinel may be it already. */
static void encode_birth(Machine *m, const Event *event)
{
    const Root *root = root_at(m->q->roots, event->root);
    uint32_t variable = tn_variable_of(m, root->value);
    Bdd holds = next(m, variable), before = root->kind == ROOT_MERGE ? now(m, variable) : BDD_FALSE;
    if (event->detail >= KIND_SENTINEL && event->detail < KIND_BORROWED)
        before = both(m, now(m, STATE_BORN), tn_is_kind(m, event->detail, event->detail + 1));
    Bdd chosen = but_not(m, both(m, holds, next(m, STATE_BORN)), now(m, STATE_BORN));
    chosen = both(m, chosen, tn_spells(m, STATE_KIND, KIND_BITS, event->detail, true));
    Bdd unchanged = both(m, tn_stays(m, STATE_BORN, 1), tn_stays(m, STATE_KIND, KIND_BITS));
    Bdd plain = either(m, chosen, both(m, unchanged, bdd_same(m->sets, holds, before)));
    Bdd repeated = both(m, earlier_results(m, event), both(m, holds, unchanged));
    Step step = tn_start_step(m);
    tn_renew(m, &step, variable, 1);
    tn_renew(m, &step, STATE_BORN, 1);
    tn_renew(m, &step, STATE_KIND, KIND_BITS);
    if (repeated != BDD_FALSE) {
        tn_renew(m, &step, STATE_UNSURE, 1);
        plain = either(m, both(m, plain, tn_stays(m, STATE_UNSURE, 1)),
                       both(m, repeated, next(m, STATE_UNSURE)));
    }
    tn_require(m, &step, plain);
    tn_add_step(m, step);
}

BadFrees tn_bad_frees(const Machine *m, uint32_t kind)
{
    Bdd in_pool = tn_is_kind(m, KIND_POOL, KIND_LIMIT);
    return (BadFrees){{
        {FAULT_DOUBLE_FREE, both(m, now(m, STATE_FREED), in_pool)},
        {FAULT_FREE_OF_STACK, tn_is_kind(m, KIND_STACK, KIND_POOL)},
        {FAULT_FREE_OF_GLOBAL, tn_is_kind(m, KIND_GLOBAL, KIND_BORROWED)},
        {FAULT_FREE_OF_BORROWED, tn_is_kind(m, KIND_BORROWED, KIND_BORROWED + 1)},
        {DOUBT_UNKNOWN_FREE, tn_is_kind(m, KIND_UNKNOWN, KIND_UNKNOWN + 1)},
        {FAULT_WRONG_ALLOCATOR, but_not(m, in_pool, tn_is_kind(m, kind, kind + 1))},
    }};
}

void tn_check_frees(Machine *m, Charge charge, Bdd frees, uint32_t kind)
{
    Bdd in_pool = tn_is_kind(m, KIND_POOL, KIND_LIMIT), any = BDD_FALSE;
    BadFrees bad = tn_bad_frees(m, kind);
    for (size_t i = 0; i < COUNT_OF(bad.ways); i++)
        any = either(m, any, bad.ways[i].states);
    charge.fault = FAULT_DOUBLE_FREE;
    tn_add_check(
        m, (Check){charge, both(m, frees, any), frees, .is_of_free = true, .kind = (uint8_t)kind});
    tn_check_drained(m, charge, frees);
    tn_check_tasks_have_ended(m, charge, both(m, frees, in_pool));
    tn_raise_where(m, STATE_FREED, both(m, frees, in_pool));
}

static void encode_copy(Machine *m, const Event *event)
{
    Step step = tn_start_step(m);
    uint32_t variable = tn_variable_of(m, root_at(m->q->roots, event->root)->value);
    tn_read(m, variable);
    tn_assign(m, &step, variable, tn_holds(m, event->detail));
    tn_add_step(m, step);
}

static void encode_event(Machine *m, const Event *event)
{
    Charge charge = {.is_sure = !event->is_unsure, .op = event->op, .root = event->root};
    if (event->kind == EVENT_BIRTH) {
        encode_birth(m, event);
    } else if (event->kind == EVENT_COPY) {
        encode_copy(m, event);
    } else if (event->kind == EVENT_USE) {
        Bdd holds = tn_holds(m, event->root);
        charge.fault = FAULT_USE_AFTER_FREE;
        tn_add_check(
            m, (Check){charge, both(m, holds, now(m, STATE_FREED)), holds,
                       .elements = charge.is_sure ? tn_holds_element(m, event->root) : BDD_FALSE});
    } else if (event->kind == EVENT_FREE) {
        tn_check_frees(m, charge, tn_holds(m, event->root), event->detail);
    } else if (event->kind == EVENT_TASK) {
        tn_encode_task(m, event->op, tn_holds(m, event->root));
    } else if (event->kind == EVENT_KEEP) {
        Bdd holds = tn_holds(m, event->root);
        tn_check_for(m, charge, DOUBT_ESCAPE, holds, tn_is_mortal(m));
        tn_raise_where(m, STATE_KEPT, holds);
    } else {
        tn_encode_contents(m, event);
    }
}

void tn_encode_events(Machine *m)
{
    LIST_EACH(event, list_of(&m->q->events_at, m->time))
        if (m->q->tracked[m->q->events.at[event].root])
            encode_event(m, (&m->q->events.at[event]));
}
