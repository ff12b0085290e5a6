/* pointers.c: frees the pointers of ops that say `freed-by`, on each path after their last use.
 *
 *     %p = ftn.allocmem                 %p = ftn.allocmem
 *     ftn.store %x to %p         =>     ftn.store %x to %p
 *                                       ftn.freemem %p
 *
 * No ABI says who owns a pointer, and none can be copied. So one is freed only if the model sees
 * all of its uses, and no merge, return or callee takes it over. Any other is left, with a warning.
 */
#include "pass/dealloc/pointers.h"

#include "analysis/allocator.h"
#include "analysis/effects.h"
#include "memory/lifetime.h"
#include "pass/ssa/emit.h"

typedef struct {
    ValueId pointer;
    const OpDef *def;
    uint32_t time;
} PointerFree;
typedef VEC(PointerFree) PointerFrees;

static bool asks_for_frees(const Unit *u)
{
    return EXISTS(unit_next_op_with(u, (OpId){0}, FEATURE_ASKS_FOR_FREE));
}

/* The free gets no attributes, so it must reach the pool without any. */
static bool suits_pool(const OpDef *free, const Resource *pool)
{
    return tn_def_effect(free, EFFECT_FREE)->resource == pool && !pool->instance_key.size;
}

/* NULL if nothing keeps the pointer from being freed where its live range ends. */
static const char *obstacle(const Model *model, uint32_t root, const bool *outlasts)
{
    Escapes flags = model->escapes[root].flags;
    if (flags & (ESCAPE_CAPTURED | ESCAPE_UNTRACKED | ESCAPE_IN_FUTURE) || outlasts[root])
        return "it goes where it cannot be followed";
    return list_of(&model->graph.successors, root).count ? "another value may take it over" : NULL;
}

static const char *plan_root(Model *model, Liveness *live, uint32_t root, PointerFrees *frees)
{
    const Root *own = root_at(model->roots, root);
    const OpDef *def = tn_registry_op(context_registry(model->unit->ctx),
                                      op_def(model->unit, root_op(model->roots, root))->freed_by);
    if (!suits_pool(def, own->resource))
        return "its op's 'freed-by' does not free on its pool";
    tn_live_range(live, own->time, list_of(&tn_model_lifetimes(model)->uses, root));
    VEC_EACH(const uint32_t, end, live->ends)
        if (!tn_flow_has_room(model->flow, *end) ||
            !tn_flow_is_visible(model->flow, own->time, *end))
            return "no op can stand after its last use";
    VEC_EACH(const uint32_t, end, live->ends)
        VEC_PUSH(model->arena, *frees, (PointerFree){own->value, def, *end});
    return NULL;
}

/* What the program frees on some path, returns or marks as manual is the program's own. */
static bool is_to_be_freed(const Model *model, uint32_t root)
{
    const Root *own = root_at(model->roots, root);
    OpId op = root_op(model->roots, root);
    return own->kind == ROOT_ALLOCATION && !type_is_buffer(value_type(model->unit, own->value)) &&
           op_def(model->unit, op)->freed_by.size && !op_is_manual(model->unit, op) &&
           !(model->escapes[root].flags & (ESCAPE_FREED | ESCAPE_RELEASED | ESCAPE_RETURNED));
}

static PointerFrees plan_frees(Model *model)
{
    PointerFrees frees = {0};
    Liveness live = tn_liveness(model->arena, model->flow);
    bool *outlasts = ARENA_ARRAY(model->arena, bool, model->roots->all.count);
    tn_model_lifetimes(model);
    VEC_EACH(const Arc, outlasting, model->outlasting)
        outlasts[outlasting->from] = true;
    for (uint32_t root = 1; root < model->roots->all.count; root++) {
        if (!is_to_be_freed(model, root))
            continue;
        const char *reason = obstacle(model, root, outlasts);
        if (reason || (reason = plan_root(model, &live, root, &frees)))
            tn_op_report(model->unit, root_op(model->roots, root), SEVERITY_WARNING,
                         "no free is added for this pointer: %s", reason);
    }
    return frees;
}

static void add_frees(Model *model, PointerFrees frees)
{
    Unit *u = model->unit;
    Terms terms = tn_terms(model->arena, model->flow);
    Emitter emitter = tn_emit_terms(u, &terms, (TermIds){0}, (EmitStyle){0});
    VEC_EACH(PointerFree, free, frees) {
        uint32_t group = tn_def_effect(free->def, EFFECT_FREE)->target.index;
        ValueIds *groups = ARENA_ARRAY(model->arena, ValueIds, group + 1);
        groups[group] = one_value(&free->pointer);
        Builder b = tn_emit_at(&emitter, free->time, value_defining_op(u, free->pointer));
        tn_build(&b, free->def, groups, group + 1, (Types){0}, NULL);
    }
    tn_emit_finish(&emitter);
}

/* Every function is planned before any is changed, since a plan rests on its callees' summaries. */
uint64_t tn_free_pointers(const PassRun *run)
{
    Program *program = NULL;
    VEC(Model *) models = {0};
    VEC(PointerFrees) plans = {0};
    VEC_EACH(Unit *const, unit, run->units) {
        Unit *u = *unit;
        if (!context_registry(run->ctx)->has_users_files || !asks_for_frees(u))
            continue;
        if (!program)
            tn_for_each_function(program = tn_run_program(run), NULL, NULL);
        uint32_t function = tn_function_at(&program->calls, (OpRef){u->parent, u->owner});
        if (function == NO_NODE)
            continue;
        Model *model = tn_model_build(run->scratch, program, u,
                                      function_region(&program->calls.functions.at[function]));
        PointerFrees frees = plan_frees(model);
        VEC_PUSH(run->scratch, models, model);
        VEC_PUSH(run->scratch, plans, frees);
    }
    uint64_t count = 0;
    for (uint32_t i = 0; i < models.count; i++) {
        add_frees(models.at[i], plans.at[i]);
        count += plans.at[i].count;
    }
    return count;
}
