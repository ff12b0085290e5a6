/* host_pass.c: passes that the host adds, and the messages that they send. */
#include "driver/pipeline.h"

static tn_status add_pass(tn_context *context, void *data)
{
    HostPass host = *(const HostPass *)data;
    Text name = text_of(host.pass.name);
    if (!host.run || !name.size || name.at[strcspn(name.at, BLANKS "(){},")])
        return tn_refuse(context, "a pass needs a function, and a name that is one word");
    Arena *arena = &context->host_arena;
    name = tn_text_copy(arena, name);
    host.pass.name = name.at;
    const HostPass *kept = arena_copy(arena, &host, sizeof host);
    *tn_text_map_slot(arena, &context->host_passes, name) = kept;
    return TN_OK;
}

tn_status tn_context_add_pass(tn_context *context, const char *name, tn_pass pass, void *user)
{
    return tn_guarded(context, add_pass, &(HostPass){{.name = name}, pass, user});
}

static tn_status call_pass(tn_module *module, const Step *step, tn_op root)
{
    tn_context *context = module->owned.context;
    uint32_t outer = context->open_depth;
    context->open_depth = context->depth;
    tn_status status = step->host->run(step->host->user, module, root, step->option_texts[0].at);
    context->open_depth = outer;
    return status;
}

tn_status tn_run_host_pass(const Step *step, const PassRun *run)
{
    tn_module *module = module_of(run->module->top);
    IndexMap selected = tn_selected_units(run);
    tn_status status = TN_OK;
    for (uint32_t i = 0; i < run->units.count && status == TN_OK; i++) {
        const Unit *u = run->units.at[i];
        if (EXISTS(u->owner) && !tn_index_map_get(&selected, pointer_key(u->parent)))
            status = call_pass(module, step, handle_of_op(u->parent, u->owner));
    }
    if (status == TN_OK)
        status = tn_module_settle(module);
    if (status == TN_INVALID)
        tn_refuse(module->owned.context, "the pass '%s' failed, or left invalid IR",
                  step->pass->name);
    return status;
}

typedef struct {
    tn_op op;
    tn_severity severity;
    const char *message;
} Diagnosis;

static tn_status diagnose(tn_context *context, void *data)
{
    const Diagnosis *d = data;
    if ((unsigned)d->severity > TN_REMARK)
        return tn_refuse(context, "there is no such severity");
    tn_op_report(d->op.unit, (OpId){d->op.id}, (Severity)d->severity, "%s", d->message);
    return TN_OK;
}

tn_status tn_op_diagnose(tn_op op, tn_severity severity, const char *message)
{
    if (!TN_EXISTS(op))
        return TN_INVALID;
    return tn_guarded_anywhere(context_of(op.unit), diagnose, &(Diagnosis){op, severity, message});
}
