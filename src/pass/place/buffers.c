/* buffers.c: studies each function for a placement pass, in time linear in its size. */
#include "pass/place/buffers.h"

#include "analysis/affine_inputs.h"
#include "analysis/effects.h"
#include "analysis/stack_use.h"

bool tn_buffer_is_slot(const Buffers *all, uint32_t root)
{
    const Resource *resource = root_at(all->roots, root)->resource;
    return resource && text_is(resource->name, "stack");
}

bool tn_op_is_slot(const Unit *u, OpId allocation)
{
    const Effect *effect = tn_def_effect(op_def(u, allocation), EFFECT_ALLOCATE);
    return effect->resource && text_is(effect->resource->name, "stack");
}

static bool only_allocates(const Buffers *all, uint32_t index)
{
    if (root_at(all->roots, index)->kind != ROOT_ALLOCATION)
        return false;
    const Unit *u = all->unit;
    OpId op = buffer_op(all, index);
    const OpDef *def = op_def(u, op);
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (op_operand_type(u, op, i)->kind != TYPE_INDEX)
            return false;
    return def->traits & TRAIT_EFFECTS_KNOWN && def->effects.count == 1 &&
           op_result_count(u, op) == 1 && !op_region_count(u, op) && !ref_exists(def->callee) &&
           !(def->traits & (TRAIT_TERMINATOR | TRAIT_ANCHORED));
}

static bool fills_containers(const Buffers *all)
{
    const Unit *u = all->unit;
    bool has_container = false;
    for (uint32_t root = 1; root < all->roots->all.count; root++)
        has_container |= type_is_container(buffer_type(all, root));
    for (OpId op = {0}; has_container && EXISTS(op = unit_next_op(u, op));)
        if ((ref_exists(op_def(u, op)->callee) || tn_def_effect(op_def(u, op), EFFECT_WRITE)) &&
            op_takes(u, op, type_is_container))
            return true;
    return false;
}

/* A pass that finds no allocation needs no more of the model. */
static bool find_allocations(Buffers *all, const Placer *placer)
{
    Model *model = all->model;
    bool has_new_buffers = false;
    for (uint32_t root = 1; root < all->roots->all.count; root++) {
        has_new_buffers |= model->escapes[root].source != 0;
        bool counts =
            model->escapes[root].source || (placer->takes_slots && tn_buffer_is_slot(all, root) &&
                                            type_is_memref(buffer_type(all, root)));
        if (counts && only_allocates(all, root))
            VEC_PUSH(all->arena, all->allocations, root);
    }
    if (!all->allocations.count && !(placer->measures && has_new_buffers) && !placer->visits_all)
        return false;
    all->nesting = *tn_model_nesting(model);
    all->live = tn_liveness(all->arena, all->flow);
    all->uses = tn_model_lifetimes(model)->uses;
    all->frees = tn_model_lifetimes(model)->frees;
    all->starts = tn_model_starts(model);
    all->chosen = ARENA_ARRAY(all->arena, bool, all->roots->all.count);
    all->fills_containers = fills_containers(all);
    all->restores_stack = all->frame && unit_restores_stack(all->unit);
    return true;
}

typedef struct {
    Placer placer;
    Frames frames;
} Placing;

/* Only a request that could fail asks whether an op may stop the program; see motion.h. */
static bool may_fail(Program *program, const Unit *u, OpId op)
{
    if (op_result_count(u, op) != 1)
        return false;
    const Type *type = op_result_type(u, op, 0);
    int64_t count = type->kind == TYPE_MEMREF ? tn_element_count(type) : 0;
    return count == DYNAMIC || (count && op_operand_count(u, op)) ||
           (count > 1 << 16 &&
            (uint64_t)tn_storage_size(program, u, type) > LARGEST_SPECULATIVE_ALLOCATION);
}

Start tn_start_placing(const PassRun *run, Program *program, Placer placer)
{
    for (uint32_t i = 0; placer.may_speculate && !program->wants_accesses && i < run->units.count;
         i++)
        FOR_EACH_OP_WITH(op, run->units.at[i], FEATURE_ALLOCATES)
            program->wants_accesses |= may_fail(program, run->units.at[i], op);
    Placing p = {placer, placer.needs_frames ? tn_frames_start(run->scratch, &program->calls)
                                             : (Frames){0}};
    return (Start){.state = arena_copy(run->scratch, &p, sizeof p)};
}

void *tn_placer_state(void *placing)
{
    return ((Placing *)placing)->placer.state;
}

/* This spares the model of a function in which the placer could find nothing. */
static bool may_have_work(const PassRun *run, const Placer *placer, const Unit *u)
{
    FOR_EACH_OP_WITH(op, u, FEATURE_ALLOCATES | (placer->measures ? FEATURE_CALLS : 0))
        if (!(op_def(u, op)->features & FEATURE_ALLOCATES) || !placer->wants ||
            placer->wants(run, u, op))
            return true;
    return false;
}

bool tn_place(const Visit *visit)
{
    Placing *p = visit->state;
    Unit *u = visit->unit;
    Frame *frame = p->placer.needs_frames ? tn_frame_of(&p->frames, visit) : NULL;
    if (p->placer.prepare)
        p->placer.prepare(p->placer.state, visit);
    if (!u || !(p->placer.visits_all || may_have_work(visit->run, &p->placer, u)))
        return true;
    Model *model = tn_function_model(visit->program, visit->function);
    Buffers all = {visit->run,
                   tn_scratch_open(u->ctx),
                   u,
                   model,
                   model->flow,
                   model->roots,
                   .function = visit->function,
                   .frame = frame,
                   .outcome = p->placer.outcome};
    bool ok = !find_allocations(&all, &p->placer) || p->placer.place(p->placer.state, &all);
    tn_scratch_close(u->ctx, all.arena);
    tn_model_close(model);
    return ok;
}

Allocator tn_buffer_allocator(const Buffers *all, uint32_t root)
{
    return allocator_in(all->model->program, all->model->escapes[root].source, NULL);
}

bool tn_buffer_stays(const Buffers *all, uint32_t root, const char *reason)
{
    if (all->unit->ctx->remarks)
        tn_op_report(all->unit, buffer_op(all, root), SEVERITY_REMARK, "this buffer %s: %s",
                     all->outcome, reason);
    return false;
}

bool tn_buffer_is_local(const Buffers *all, uint32_t root)
{
    const Escape *escape = &all->model->escapes[root];

    if (escape->flags & ESCAPE_CAPTURED) {
        tn_buffer_stays(all, root, "an op may keep it");
        if (all->unit->ctx->remarks)
            tn_op_report(all->unit, escape->capturing_op, SEVERITY_NOTE, "here");
        return false;
    }
    if (escape->flags & ESCAPE_RELEASED)
        return tn_buffer_stays(all, root, "its free is left to the program");
    if (escape->flags & (ESCAPE_RETURNED | ESCAPE_IN_FUTURE))
        return tn_buffer_stays(all, root, "it may be returned");
    if (escape->flags & ESCAPE_RESIZED)
        return tn_buffer_stays(all, root, "it may be resized");
    if (all->model->forks)
        return tn_buffer_stays(all, root, "its function may be suspended");
    if (tn_resource_is_swept(context_registry(all->unit->ctx), root_at(all->roots, root)->resource))
        return tn_buffer_stays(all, root, "some op works on all of its pool");
    return true;
}

bool tn_buffer_may_outlast_loop(const Buffers *all, uint32_t root)
{
    return !buffer_may_own_elements(all, root) || tn_buffer_is_slot(all, root) ||
           buffer_nest(all, root)->loop == NO_NODE ||
           tn_buffer_stays(all, root, "the buffers in it would outlast their iteration");
}

bool tn_buffer_is_measured(Buffers *all, uint32_t root)
{
    if (!all->is_measured) {
        const bool *is_input = tn_affine_inputs(all->arena, all->unit);
        all->is_measured = ARENA_ARRAY(all->arena, bool, all->roots->all.count);
        VEC_EACH(const ValueId, value, all->roots->values)
            all->is_measured[root_of(all->roots, *value)] |= is_input[value->index];
    }
    return all->is_measured[root];
}

/* Sizes that are no dimensions may ask for any number of bytes. */
int64_t tn_buffer_bytes(const Buffers *all, uint32_t root)
{
    const Type *type = buffer_type(all, root);
    bool is_fixed =
        tn_allocation_sizes(all->unit, buffer_op(all, root)).count == tn_dynamic_size_count(type);
    for (uint32_t dim = 0; dim < type_rank(type); dim++)
        is_fixed &= !tn_dimension(all->model, buffer_value(all, root), dim).count;
    return is_fixed ? tn_buffer_size(all->model, buffer_value(all, root), 0).number : DYNAMIC;
}

bool tn_has_dynamic_size(const Buffers *all, uint32_t root)
{
    OpId op = buffer_op(all, root);
    for (uint32_t i = 0; i < op_operand_count(all->unit, op); i++)
        if (tn_value_number(all->unit, op_operand(all->unit, op, i)) == DYNAMIC)
            return true;
    return false;
}

/* A size that is computed may be poison where it was not used, even if its number is known. */
bool tn_allocation_may_fail(const Buffers *all, uint32_t root)
{
    int64_t size = tn_has_dynamic_size(all, root) ? DYNAMIC : tn_buffer_bytes(all, root);
    return size == DYNAMIC || size > LARGEST_SPECULATIVE_ALLOCATION;
}

const MustExecute *tn_buffers_must_execute(Buffers *all)
{
    if (!all->must.flow)
        all->must = tn_must_execute(all->arena, all->flow, &all->nesting);
    return &all->must;
}

bool tn_buffer_is_replaceable(const Buffers *all, uint32_t root)
{
    const Unit *u = all->unit;
    OpId op = buffer_op(all, root);
    const OpDef *def = op_def(u, op);
    const Resource *resource = root_at(all->roots, root)->resource;
    const Attr *extras = op_extra(u, op)->discardable;
    bool is_plain = !op_extra(u, op)->properties;
    for (uint32_t i = 0; i < def->attrs.count; i++)
        is_plain &= !op_attr(u, op, i) || tn_attr_is_understood(resource, def->attrs.at[i].name) ||
                    ref_equal(def->operand_segments, (Ref){REF_ATTR, .index = i});
    for (uint32_t i = 0; extras && i < extras->item_count; i += 2)
        is_plain &= tn_attr_is_understood(resource, extras->items[i]->text);
    return is_plain || tn_buffer_stays(all, root, "it has an attribute that would be lost");
}
