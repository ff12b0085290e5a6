/* model.c: builds a function's model, or finds the one that an earlier pass left. */
#include "memory/model.h"

#include "memory/uses.h"

Model *tn_model_build(Arena *arena, Program *program, Unit *u, RegionId region)
{
    Model *model = ARENA_NEW(arena, Model);
    uint32_t function = tn_function_at(&program->calls, (OpRef){u->parent, u->owner});
    *model = (Model){arena, program, u, function, .edits = u->edits};
    model->summary = function == NO_NODE ? ARENA_NEW(arena, Summary) : program->summaries[function];
    model->flow = tn_flow_build(arena, u, region);
    model->roots = tn_roots_find(arena, model->flow, program_scope(program));
    model->tasks = tn_tasks_find(arena, model->flow);
    tn_find_escapes(model);
    return model;
}

void tn_drop_stale_model(Program *program)
{
    KeptModel *kept = program->kept;
    if (kept && kept->model && kept->model->edits != kept->model->unit->edits)
        tn_drop_model(program);
}

void tn_drop_large_model(Program *program)
{
    enum { MOST_OPS_TO_KEEP = 1 << 15 };
    KeptModel *kept = program->kept;
    if (kept && kept->model && kept->model->unit->ops.limit > MOST_OPS_TO_KEEP)
        tn_drop_model(program);
}

void tn_drop_model(Program *program)
{
    if (!program || !program->kept || program->kept->is_open)
        return;
    program->kept->model = NULL;
    arena_reset(program->kept->arena);
}

/* A batch of passes summarizes its function after the last of them. */
Model *tn_model_open(Program *program, Unit *u, RegionId region)
{
    KeptModel *kept = program->kept;
    if (!kept || kept->is_open) {
        Model *model = tn_model_build(tn_scratch_open(u->ctx), program, u, region);
        if (!kept && model_is_function(model) && function_is_called(program, model->function))
            tn_finish_summary(model);
        return model;
    }
    if (!kept->model || kept->model->unit != u || kept->model->edits != u->edits ||
        !SAME(node_at(kept->model->flow, 0)->scope->region, region)) {
        tn_drop_model(program);
        kept->model = tn_model_build(kept->arena, program, u, region);
    }
    kept->is_open = true;
    return kept->model;
}

Model *tn_function_model(Program *program, uint32_t function)
{
    const Function *code = &program->calls.functions.at[function];
    return tn_model_open(program, code->body, function_region(code));
}

void tn_model_close(Model *model)
{
    KeptModel *kept = model->program->kept;
    if (!kept || model != kept->model) {
        tn_scratch_close(model->unit->ctx, model->arena);
        return;
    }
    kept->is_open = false;
    tn_drop_stale_model(model->program);
}

const Nesting *tn_model_nesting(Model *model)
{
    if (!model->nesting) {
        Nesting nesting = tn_nesting(model->arena, model->flow);
        model->nesting = arena_copy(model->arena, &nesting, sizeof nesting);
    }
    return model->nesting;
}
