/* team_units.c: shares a question about each unit of a module. On one thread, the few sweeps that
 * ask such things before a pass would take a tenth of the whole pipeline's time. */
#include "ir/edit.h"
#include "ir/team.h"

typedef struct {
    Unit *const *units;
    UnitPredicate test;
    bool *answers;
} Poll;

static uint32_t weigh_unit(void *data, uint32_t item)
{
    const Unit *u = ((const Poll *)data)->units[item];
    return u ? u->ops.limit : 0;
}

/* The test gets a copy with this thread's context, since other threads may read the unit. */
static void test_some(Context *ctx, void *data, Span items)
{
    const Poll *poll = data;
    for (uint32_t i = items.first; i < items.first + items.count; i++) {
        if (!poll->units[i] || !EXISTS(poll->units[i]->owner))
            continue;
        Unit view = *poll->units[i];
        view.ctx = ctx;
        unit_prefetch(&view);
        poll->answers[i] = poll->test(&view);
    }
}

bool *tn_test_units(Arena *arena, const Module *module, Unit *const *units, uint32_t count,
                    UnitPredicate test)
{
    Context *ctx = module->top->ctx;
    Poll poll = {units, test, ARENA_ARRAY(arena, bool, count)};
    if (!tn_share(ctx, (Workload){module, count, weigh_unit, test_some, &poll}))
        test_some(ctx, &poll, (Span){0, count});
    return poll.answers;
}

bool tn_some_unit(const Module *module, UnitPredicate test)
{
    Arena *scratch = tn_scratch_open(module->top->ctx);
    uint32_t count = module->units.count;
    bool found = memchr(tn_test_units(scratch, module, module->units.at, count, test), true, count);
    tn_scratch_close(module->top->ctx, scratch);
    return found;
}
