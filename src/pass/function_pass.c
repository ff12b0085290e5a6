/* function_pass.c: runs a batch of passes on each function in turn. */
#include "pass/function_pass.h"

#include "ir/team.h"
#include "memory/model.h"
#include "pass/levels.h"

/* Each thread counts by itself. */
typedef struct {
    uint64_t counts[MOST_IN_BATCH][MAX_PASS_STATISTICS];
    bool has_failed;
} Tally;

typedef struct {
    const BatchMember *members;
    uint32_t count;
    void *states[MOST_IN_BATCH];
    IndexMap selected;
    Tally *tallies[MAX_SEATS];
} Batch;

static const FunctionPass *pass_at(const Batch *batch, uint32_t place)
{
    return batch->members[place].pass->by_function;
}

static void run_member(Batch *batch, uint32_t place, Visit visit)
{
    Tally **tally = &batch->tallies[visit.run->ctx->seat];
    if (!*tally)
        *tally = ARENA_NEW(visit.run->scratch, Tally);
    PassRun run = batch->members[place].run;
    run.ctx = visit.run->ctx;
    run.scratch = visit.run->scratch;
    run.counts = (*tally)->counts[place];
    visit.run = &run;
    visit.state = batch->states[place];
    (*tally)->has_failed |= !pass_at(batch, place)->visit(&visit);
    if (visit.program)
        tn_drop_stale_model(visit.program);
}

static bool applies(const Batch *batch, uint32_t place, const Visit *visit)
{
    return pass_at(batch, place)->sees_all_functions ? visit->function != NO_NODE
                                                     : visit->unit != NULL;
}

static void run_all_members(Batch *batch, Visit visit)
{
    uint64_t edits_after[MOST_IN_BATCH] = {0};
    for (uint32_t place = 0; place < batch->count; place++) {
        uint32_t earlier = batch->members[place].repeats;
        if (applies(batch, place, &visit) &&
            (earlier == NO_NODE || !visit.unit || edits_after[earlier] != visit.unit->edits))
            run_member(batch, place, visit);
        edits_after[place] = visit.unit ? visit.unit->edits : 0;
    }
}

/* An op that holds a unit may have been erased by now. */
static Unit *if_selected(const Batch *batch, Unit *u)
{
    return u && EXISTS(u->owner) && tn_index_map_get(&batch->selected, pointer_key(u)) ? u : NULL;
}

static Visit visit_of(const Batch *batch, const PassRun *run, Program *program, IndexList component,
                      uint32_t function)
{
    Unit *body = if_selected(batch, program->calls.functions.at[function].body);
    return (Visit){run, program, .unit = body, function, component};
}

static uint64_t count_edits(const Program *program, IndexList cycle)
{
    uint64_t edits = 0;
    LIST_EACH(function, cycle)
        if (program->calls.functions.at[function].body)
            edits += program->calls.functions.at[function].body->edits;
    return edits;
}

/* The functions of a cycle need each other's summaries, so they all take each pass together. */
static void run_on_cycle(Batch *batch, const PassRun *run, Program *program, IndexList cycle)
{
    tn_settle_cycle(program, cycle);
    for (uint32_t place = 0; place < batch->count; place++) {
        uint64_t edits = count_edits(program, cycle);
        LIST_EACH(function, cycle) {
            Visit visit = visit_of(batch, run, program, cycle, function);
            if (applies(batch, place, &visit))
                run_member(batch, place, visit);
        }
        if (count_edits(program, cycle) == edits)
            continue;
        LIST_EACH(function, cycle)
            tn_forget_summary(program, function);
        tn_settle_cycle(program, cycle);
    }
}

static void run_on_component(const PassRun *run, Program *program, IndexList component, void *data)
{
    Batch *batch = data;
    if (tn_component_is_recursive(&program->calls, component)) {
        run_on_cycle(batch, run, program, component);
        return;
    }
    uint32_t function = component.at[0];
    program->kept = &(KeptModel){.arena = tn_scratch_open(run->ctx)};
    run_all_members(batch, visit_of(batch, run, program, component, function));
    if (function_is_called(program, function))
        tn_renew_summary(program, function);
    tn_scratch_close(run->ctx, program->kept->arena);
    program->kept = NULL;
}

static void run_on_unit(const PassRun *run, Unit *u, void *data)
{
    run_all_members(data, (Visit){run, .unit = u, .function = NO_NODE});
}

static void run_with_program(Batch *batch, const PassRun *run, Program *program, bool may_share)
{
    batch->selected = tn_selected_units(run);
    tn_for_each_component(run, program, may_share, run_on_component, batch);
    VEC_EACH(Unit *const, unit, run->units) {
        Unit *u = *unit;
        if (EXISTS(u->owner) && !ref_exists(op_def(u->parent, u->owner)->signature))
            run_all_members(batch, (Visit){run, program, .unit = u, .function = NO_NODE});
    }
}

/* Starts as many of the members as can run together. Returns whether threads may share them. */
static bool start_members(Batch *batch, uint32_t count, Program *program)
{
    bool may_share = true, is_closed = false, has_ended = false;
    for (; batch->count < count && !has_ended; batch->count++) {
        const FunctionPass *pass = pass_at(batch, batch->count);
        if (is_closed && !pass->only_places)
            break;
        if (program)
            program->wants_accesses |= pass->needs_accesses;
        Start start =
            pass->start ? pass->start(&batch->members[batch->count].run, program) : (Start){0};
        batch->states[batch->count] = start.state;
        may_share &= !start.needs_one_thread;
        is_closed |= start.admits_only_placers;
        has_ended = start.ends_batch;
    }
    return may_share;
}

static bool add_tallies(const Batch *batch)
{
    bool ok = true;
    for (uint32_t seat = 0; seat < MAX_SEATS; seat++) {
        const Tally *tally = batch->tallies[seat];
        for (uint32_t place = 0; tally && place < batch->count; place++)
            tn_pass_add_counts(&batch->members[place].run, tally->counts[place]);
        ok &= !tally || !tally->has_failed;
    }
    return ok;
}

uint32_t tn_run_batch(const BatchMember *members, uint32_t count, bool *ok)
{
    const PassRun *run = &members[0].run;
    Batch batch = {.members = members};
    bool needs_program = false;
    for (uint32_t place = 0; place < count; place++)
        needs_program |= !pass_at(&batch, place)->needs_no_program;
    Program *program = needs_program ? tn_run_program(run) : NULL;
    bool may_share = start_members(&batch, count, program);
    if (program)
        run_with_program(&batch, run, program, may_share);
    else
        tn_for_each_unit(run, run_on_unit, &batch);
    for (uint32_t place = 0; place < batch.count; place++)
        if (pass_at(&batch, place)->finish)
            pass_at(&batch, place)->finish(&members[place].run, program, batch.states[place]);
    *ok = add_tallies(&batch);
    return batch.count;
}
