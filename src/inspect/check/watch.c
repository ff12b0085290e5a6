/* watch.c: the steps that start, renumber and end the watch on one run of a task. A path watches at
 * most one run, so no token's variable is ever true for an earlier one. */
#include "inspect/check/machine.h"

Bdd tn_watches_latest_run(const Machine *m, OpId task)
{
    return tn_spells(m, STATE_TASK, m->task_bits, m->task_numbers[task.index], false);
}

void tn_encode_task(Machine *m, OpId task, Bdd holds)
{
    Step step = tn_start_step(m);
    tn_renew(m, &step, STATE_TASK, m->task_bits);
    Bdd watched = both(m, but_not(m, both(m, holds, tn_is_idle(m)), now(m, STATE_FREED)),
                       tn_spells(m, STATE_TASK, m->task_bits, m->task_numbers[task.index], true));
    tn_require(m, &step, either(m, watched, tn_stays(m, STATE_TASK, m->task_bits)));
    tn_add_step(m, step);
}

void tn_age_watched(Machine *m, OpId task)
{
    uint32_t last_digit = STATE_TASK + m->task_bits - 1;
    Step step = tn_start_step(m);
    tn_assign(m, &step, last_digit, either(m, now(m, last_digit), tn_watches_latest_run(m, task)));
    tn_add_step(m, step);
}

void tn_end_watched(Machine *m, Bdd states)
{
    Step step = tn_start_step(m);
    tn_require(m, &step, bdd_not(m->sets, states));
    tn_add_step(m, step);
}
