/* team.h: shares a list of items among threads, with the result that one thread would give.
 *
 * Items go out in order, in batches. Each thread has a helper context, and may change only the
 * units that it binds to that. Messages come back in the order of the items. Before a task changes
 * anything else it enters a serial section, which lasts until its batch ends. No thread outlives
 * the call that started it. */
#ifndef TENURE_IR_TEAM_H
#define TENURE_IR_TEAM_H

#include "ir/ir.h"

typedef struct {
    const Module *module;
    uint32_t count;
    uint32_t (*weigh)(void *data, uint32_t item); /* in ops */
    void (*run)(Context *helper, void *data, Span items);
    void *data;
} Workload;

/* False for small input, for one thread, and for a helper. */
bool tn_may_share(const Context *ctx, const Module *module);

/* False, with nothing done, if threads would not pay. If a task runs out of memory, this unwinds
 * once all have stopped. */
bool tn_share(Context *ctx, Workload work);

/* The same for the ops of a unit that has one block and no value, as a module has. A task gets them
 * with their bodies bound to its context, and with a view of the unit that it must not change. */
typedef void (*OpsTask)(const Unit *view, OpIds ops, void *data);
bool tn_share_ops(const Unit *u, OpsTask task, void *data);

/* Asks a question of each unit that has not been erased, and returns the answers by place; false
 * for a NULL unit. The test changes nothing, and may be run on several threads. */
typedef bool (*UnitPredicate)(const Unit *u);
bool *tn_test_units(Arena *arena, const Module *module, Unit *const *units, uint32_t count,
                    UnitPredicate test);

/* Whether one of the module's units passes such a test. */
bool tn_some_unit(const Module *module, UnitPredicate test);

/* Waits until every earlier batch is done, so that the rest of this one runs as if on one thread.
 * Outside shared work it returns at once. */
void tn_enter_serial_section(Context *ctx);

/* No later batch will start. One that has started is unwound if it would enter a serial section,
 * and its thread's messages are dropped. */
void tn_call_off_later_batches(Context *helper);

/* The same, and unwinds the helper's own batch at once. */
_Noreturn void tn_abandon_batch(Context *helper);

/* Memory of a helper's that lasts until tn_team_rest. */
Arena *tn_helper_arena(Context *helper);

void tn_team_rest(Context *ctx);
void tn_team_free(Context *ctx);

#endif
