/* pipeline_run.c: runs passes, each on the units that its anchors select. */
#include "driver/pipeline.h"
#include "ir/team.h"
#include "ir/verify.h"
#include "pass/function_pass.h"
#include "text/printer.h"

static bool fits_anchor(const Unit *u, OpId op, Text anchor)
{
    return text_is(anchor, "any") || text_equal(anchor, op_def(u, op)->name);
}

/* How many of the anchors lead down to the unit, given how many lead to the one around it. */
static uint32_t anchors_matched(const Unit *u, Anchors anchors, uint32_t outer)
{
    if (outer >= anchors.count)
        return outer;
    bool fits = !EXISTS(op_parent(u->parent, u->owner)) &&
                fits_anchor(u->parent, u->owner, anchors.at[outer]);
    return fits ? outer + 1 : UINT32_MAX;
}

/* Each unit comes after its parent, so one sweep decides them all. */
static void select_units(PassRun *run, Anchors anchors)
{
    IndexMap matched = {0};
    VEC_EACH(Unit *, unit, run->module->units) {
        Unit *u = *unit;
        if (!EXISTS(u->owner))
            continue;
        uint32_t count =
            anchors_matched(u, anchors, tn_index_map_get(&matched, pointer_key(u->parent)));
        if (anchors.count)
            *tn_index_map_slot(run->scratch, &matched, pointer_key(u)) = count;
        if (count == anchors.count)
            VEC_PUSH(run->scratch, run->units, u);
    }
}

typedef VEC(Step *) Steps;

static bool have_same_anchors(const Step *a, const Step *b)
{
    bool are_same = a->anchors.count == b->anchors.count;
    for (uint32_t i = 0; are_same && i < a->anchors.count; i++)
        are_same = text_equal(a->anchors.at[i], b->anchors.at[i]);
    return are_same;
}

/* A stage comes again only for what the passes in between may have opened up. */
static uint32_t earlier_run_of(Steps steps, uint32_t place)
{
    const Step *step = steps.at[place];
    while (step->is_stage && place--)
        if (steps.at[place]->pass == step->pass && steps.at[place]->is_stage &&
            !step->pass->by_function->start &&
            memcmp(steps.at[place]->options, step->options, sizeof step->options) == 0)
            return place;
    return NO_NODE;
}

/* Returns how many of the steps it has run. */
static uint32_t run_function_passes(Steps steps, const PassRun *first, bool *ok)
{
    BatchMember members[MOST_IN_BATCH];
    uint32_t count = 0;
    for (; count < steps.count && count < MOST_IN_BATCH && steps.at[count]->pass->by_function &&
           have_same_anchors(steps.at[0], steps.at[count]);
         count++) {
        Step *step = steps.at[count];
        members[count] = (BatchMember){step->pass, *first, earlier_run_of(steps, count)};
        members[count].run.options = step->options;
        members[count].run.option_texts = step->option_texts;
        members[count].run.counts = step->counts;
    }
    return tn_run_batch(members, count, ok);
}

/* A user's definition may forbid what a pass has to build. */
static tn_status verify_after(tn_context *context, Module *module, Steps done)
{
    bool is_in_doubt = context_registry(&context->ctx)->has_users_files;
    if (!(context->verify_each || is_in_doubt) || tn_verify(&context->ctx, module, tn_spell))
        return TN_OK;
    const char *cause = is_in_doubt
                            ? "perhaps because a loaded definition is too strict for what it built"
                            : "which is a bug in Tenure";
    if (done.count == 1)
        return tn_refuse(context, "the pass '%s' left invalid IR, %s", done.at[0]->pass->name,
                         cause);
    return tn_refuse(context, "a pass from '%s' to '%s' left invalid IR, %s",
                     done.at[0]->pass->name, VEC_LAST(done)->pass->name, cause);
}

/* Takes at least the first step, and cuts the list down to those that it has taken. */
static tn_status run_built_in(tn_context *context, Steps *steps, const PassRun *run)
{
    tn_module *module = module_of(run->module->top);
    const Pass *pass = steps->at[0]->pass;
    tn_module_note_change(module, NULL);
    module->spoiled = true;
    context->hook_status = TN_OK;
    bool ok = pass->by_function || pass->run(run);
    steps->count = pass->by_function ? run_function_passes(*steps, run, &ok) : 1;
    tn_team_rest(run->ctx);
    if (!ok || context->hook_status != TN_OK)
        return ok ? context->hook_status : TN_INVALID;
    tn_status status = verify_after(context, run->module, *steps);
    module->spoiled = status != TN_OK;
    return status;
}

static tn_status run_some(tn_context *context, Steps *steps, tn_module *handle)
{
    Context *ctx = &context->ctx;
    Module *module = &handle->module;
    Step *step = steps->at[0];
    tn_status status = tn_module_settle(handle);
    if (status != TN_OK)
        return status;
    if (step->anchors.count && !fits_anchor(module->top, module->root, step->anchors.at[0]))
        return tn_refuse(context,
                         "the pipeline is for '%.*s', but the input is a module; write "
                         "'builtin.module(...)' around it",
                         TEXT_ARG(step->anchors.at[0]));
    PassRun run = {ctx,
                   module,
                   tn_scratch_open(ctx),
                   step->options,
                   step->option_texts,
                   .counts = step->counts};
    select_units(&run, step->anchors);
    steps->count = step->host ? 1 : steps->count;
    status = step->host ? tn_run_host_pass(step, &run) : run_built_in(context, steps, &run);
    tn_scratch_close(ctx, run.scratch);
    return status;
}

typedef struct {
    tn_pipeline *pipeline;
    size_t first, end;
    tn_module *module;
} Running;

static Steps list_steps(Arena *arena, const Running *running)
{
    Steps steps = {0};
    for (size_t i = running->first; i < running->end; i++) {
        Step *step = &running->pipeline->steps.at[i];
        if (step->pass->prelude && !step->is_stage) {
            Step prelude = {tn_pass_named(text_of(step->pass->prelude)), .anchors = step->anchors};
            VEC_PUSH(arena, steps, arena_copy(arena, &prelude, sizeof prelude));
        }
        VEC_PUSH(arena, steps, step);
    }
    return steps;
}

static tn_status run_steps(tn_context *context, void *data)
{
    const Running *running = data;
    tn_module *module = running->module;
    if (module->owned.context != context)
        return tn_refuse(context, "the module and the pipeline belong to different contexts");
    if (running->first > running->end || running->end > running->pipeline->steps.count)
        return tn_refuse(context, "the pipeline has no pass #%zu", running->first);
    tn_status status = tn_module_settle(module);
    Arena *arena = tn_scratch_open(&context->ctx);
    Steps steps = list_steps(arena, running);
    for (uint32_t next = 0; next < steps.count && status == TN_OK;) {
        Steps some = {steps.at + next, .count = steps.count - next};
        status = run_some(context, &some, module);
        next += some.count;
    }
    tn_scratch_close(&context->ctx, arena);
    return status;
}

tn_status tn_pipeline_run(tn_pipeline *pipeline, tn_module *module)
{
    return tn_guarded(pipeline->owned.context, run_steps,
                      &(Running){pipeline, 0, pipeline->steps.count, module});
}

tn_status tn_pipeline_run_pass(tn_pipeline *pipeline, size_t pass, tn_module *module)
{
    return tn_guarded(pipeline->owned.context, run_steps,
                      &(Running){pipeline, pass, pass + 1, module});
}
