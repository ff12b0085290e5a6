/* model.c: builds a function's model, or finds the one that an earlier pass left. */
#include "memory/model.h"

#include "memory/uses.h"

/* A smaller function's model is built again in memory that is already in the processor's cache,
 * which takes less time than the fresh pages that keeping it would need. */
enum { FEWEST_OPS_TO_KEEP = 512 };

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

static Model *find_or_build(Program *program, Unit *u, RegionId region)
{
    uint32_t function = tn_function_at(&program->calls, (OpRef){u->parent, u->owner});
    /* A pass may ask for summaries while it holds the kept model. They get one of their own, since
     * closing the kept one may free it. */
    if (program->purpose != FOR_PASSES || function == NO_NODE ||
        u->ops.limit < FEWEST_OPS_TO_KEEP || (u->cache->model && u->cache->model->is_open))
        return tn_model_build(tn_scratch_open(u->ctx), program, u, region);
    uint64_t stamp = tn_function_stamp(program, function);
    if (!u->cache->model || u->cache->model->stamp != stamp) {
        tn_unit_drop_model(u);
        u->cache->model = tn_model_build(&u->cache->arena, program, u, region);
    }
    /* Each pass numbers the functions anew, and another module may have lost or gained some. */
    Model *model = u->cache->model;
    model->program = program;
    model->function = function;
    model->stamp = stamp;
    model->is_open = true;
    return model;
}

Model *tn_model_open(Program *program, Unit *u, RegionId region)
{
    Model *model = find_or_build(program, u, region);
    if (model_is_function(model) && function_is_called(program, model->function))
        tn_finish_summary(model);
    return model;
}

Model *tn_function_model(Program *program, uint32_t function)
{
    const Function *code = &program->calls.functions.at[function];
    return tn_model_open(program, code->body, function_region(code));
}

void tn_model_close(Model *model)
{
    Unit *u = model->unit;
    model->is_open = false;
    if (!u->cache || model != u->cache->model)
        tn_scratch_close(u->ctx, model->arena);
    else if (model->edits != u->edits || !model->program->keeps_models)
        tn_unit_drop_model(u);
}

const Nesting *tn_model_nesting(Model *model)
{
    if (!model->nesting) {
        Nesting nesting = tn_nesting(model->arena, model->flow);
        model->nesting = arena_copy(model->arena, &nesting, sizeof nesting);
    }
    return model->nesting;
}
