/* pipeline_run.c: runs passes, each on the units that its anchors select. */
#include "driver/pipeline.h"
#include "ir/team.h"
#include "ir/verify.h"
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

static tn_status run_built_in(tn_context *context, const Pass *pass, const PassRun *run)
{
    tn_module *module = module_of(run->module->top);
    tn_module_note_change(module, NULL);
    module->spoiled = true;
    context->hook_status = TN_OK;
    bool ok = pass->run(run);
    tn_team_rest(run->ctx);
    if (!ok || context->hook_status != TN_OK)
        return ok ? context->hook_status : TN_INVALID;
    /* A user's definition may forbid what a pass has to build. */
    bool is_in_doubt = context_registry(run->ctx)->has_users_files;
    if ((context->verify_each || is_in_doubt) && !tn_verify(run->ctx, run->module, tn_spell))
        return tn_refuse(context, "the pass '%s' left invalid IR, %s", pass->name,
                         is_in_doubt
                             ? "perhaps because a loaded definition is too strict for what it built"
                             : "which is a bug in Tenure");
    module->spoiled = false;
    return TN_OK;
}

static tn_status run_step(tn_context *context, Step *step, tn_module *handle, bool is_last)
{
    Context *ctx = &context->ctx;
    Module *module = &handle->module;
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
                   .counts = step->counts,
                   .is_last = is_last};
    select_units(&run, step->anchors);
    status = step->host ? tn_run_host_pass(step, &run) : run_built_in(context, step->pass, &run);
    tn_scratch_close(ctx, run.scratch);
    for (uint32_t i = 0; is_last && i < module->units.count; i++)
        tn_unit_drop_model(module->units.at[i]);
    return status;
}

typedef struct {
    tn_pipeline *pipeline;
    size_t first, end;
    tn_module *module;
} Running;

static tn_status run_steps(tn_context *context, void *data)
{
    const Running *running = data;
    tn_module *module = running->module;
    if (module->owned.context != context)
        return tn_refuse(context, "the module and the pipeline belong to different contexts");
    if (running->first > running->end || running->end > running->pipeline->steps.count)
        return tn_refuse(context, "the pipeline has no pass #%zu", running->first);
    tn_status status = tn_module_settle(module);
    for (size_t i = running->first; i < running->end && status == TN_OK; i++) {
        Step *step = &running->pipeline->steps.at[i];
        if (step->pass->prelude && !step->is_stage) {
            Step prelude = {tn_pass_named(text_of(step->pass->prelude)), .anchors = step->anchors};
            status = run_step(context, &prelude, module, false);
        }
        if (status == TN_OK)
            status = run_step(context, step, module, i + 1 == running->pipeline->steps.count);
    }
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
