/* buffers.c: studies each function for a placement pass, in time linear in its size. */
#include "pass/place/buffers.h"

#include "analysis/affine_inputs.h"
#include "analysis/effects.h"
#include "analysis/sizes.h"
#include "analysis/stack_use.h"

/* Memory that is never written costs only addresses, and any host has this many to spare. */
enum { LARGEST_SPECULATIVE_ALLOCATION = 64 << 20 };

bool tn_buffer_is_slot(const Buffers *all, uint32_t root)
{
    const Resource *resource = root_at(all->roots, root)->resource;
    return resource && text_is(resource->name, "stack");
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

bool tn_is_bare_view(const Buffers *all, OpId op)
{
    const Unit *u = all->unit;
    const OpDef *def = op_def(u, op);
    if (op_result_count(u, op) != 1 || !op_operand_count(u, op) || op_region_count(u, op) ||
        def->effects.count || !(def->traits & TRAIT_EFFECTS_KNOWN) ||
        def->traits & (TRAIT_TERMINATOR | TRAIT_ANCHORED))
        return false;
    for (uint32_t i = 1; i < op_operand_count(u, op); i++)
        if (type_is_buffer(op_operand_type(u, op, i)))
            return false;
    uint32_t root = root_of(all->roots, op_result(u, op, 0));
    return root && root == root_of(all->roots, op_operand(u, op, 0));
}

static bool only_frees(const Unit *u, OpId op)
{
    return op_def(u, op)->effects.count == 1 && tn_def_effect(op_def(u, op), EFFECT_FREE);
}

/* A use that cannot run still needs its definition to come first, so it counts as the earliest. */
static void note_first_use(Buffers *all, ValueId value)
{
    uint32_t root = root_of(all->roots, value), *first = &all->of_root[root].first_use;
    FOR_EACH_USE(use, all->unit, value) {
        uint32_t time = all->flow->op_times[use->user.index];
        if (time && (tn_is_bare_view(all, use->user) || only_frees(all->unit, use->user)))
            continue;
        time = time ? time : root_at(all->roots, root)->time;
        *first = *first && *first < time ? *first : time;
    }
}

static void note_own_fates(Buffers *all)
{
    const Unit *u = all->unit;
    Arcs frees = {0};
    VEC_EACH(const InputFree, found, all->body->frees) {
        bool resizes = op_has_trait(u, found->op, TRAIT_RESIZES);
        all->of_root[found->root].fates |= resizes ? FATE_RESIZED : FATE_FREED;
        if (!resizes)
            VEC_PUSH(all->arena, frees, (Arc){found->root, found->op.index});
    }
    all->frees = tn_lists_forward(all->arena, all->roots->all.count, frees);
    VEC_EACH(const OpId, op, all->body->returns)
        for (uint32_t i = 0; i < op_operand_count(u, *op); i++)
            all->of_root[root_of(all->roots, op_operand(u, *op, i))].fates |= FATE_RETURNED;
    for (uint32_t root = 1; root < all->roots->all.count; root++) {
        all->of_root[root].earliest = root_at(all->roots, root)->time;
        if (root_at(all->roots, root)->kind == ROOT_FUTURE)
            all->of_root[root].fates |= FATE_IN_FUTURE;
    }
}

static void take_fate(Buffer *to, const Buffer *holder)
{
    to->fates |= holder->fates;
    to->earliest = holder->earliest < to->earliest ? holder->earliest : to->earliest;
}

static void share_fates(Buffers *all, IndexList cycle)
{
    Buffer *first = &all->of_root[cycle.at[0]];
    for (uint32_t i = 0; i < cycle.count; i++) {
        IndexList fed = list_of(&all->body->graph.successors, cycle.at[i]);
        for (uint32_t k = 0; k < fed.count; k++)
            take_fate(first, &all->of_root[fed.at[k]]);
    }
    for (uint32_t i = 1; i < cycle.count; i++)
        take_fate(&all->of_root[cycle.at[i]], first);
}

static Buffers study(const PassRun *run, Body *body, const Placer *placer)
{
    Arena *arena = body->arena;
    uint32_t count = body->roots->all.count;
    Buffers all = {
        run, arena, body->unit, body, body->flow, body->roots, .outcome = placer->outcome};
    for (uint32_t root = 1; root < count; root++) {
        bool counts =
            body->custody[root].source || (placer->takes_slots && tn_buffer_is_slot(&all, root));
        if (counts && only_allocates(&all, root))
            VEC_PUSH(arena, all.allocations, root);
    }
    if (!all.allocations.count)
        return all;
    all.nesting = tn_nesting(arena, body->flow);
    all.live = tn_liveness(arena, body->flow);
    all.uses = tn_lists_forward(arena, count, body->uses);
    all.order = tn_components(arena, &body->graph);
    all.of_root = ARENA_ARRAY(arena, Buffer, count);
    note_own_fates(&all);
    for (uint32_t i = 0; i < all.order.node_count; i++)
        share_fates(&all, list_of(&all.order, i));
    VEC_EACH(const ValueId, value, body->roots->values)
        note_first_use(&all, *value);
    return all;
}

void tn_placement_start(Conventions *conventions, const PassRun *run)
{
    tn_conventions_start(conventions, run->ctx, run->scratch, run->module, SIGNATURES_KEPT);
    for (uint32_t i = 0; i < conventions->calls.functions.count; i++)
        if (conventions->calls.functions.at[i].body &&
            !conventions->calls.functions.at[i].is_replaceable)
            conventions->by_function[i].keeps_abi = false;
}

static bool place_in(Conventions *conventions, const PassRun *run, const Placer *placer,
                     uint32_t function, bool is_recursive, Frame *frame)
{
    if (placer->prepare)
        placer->prepare(placer->state, function);
    if (!tn_has_buffers(conventions->calls.functions.at[function].body))
        return true;
    Arena *arena = tn_scratch_open(run->ctx);
    Body *body = tn_body_study(arena, conventions, function);
    if (!is_recursive)
        tn_body_summarize(body);
    Buffers all = study(run, body, placer);
    all.function = function;
    all.frame = frame;
    all.restores_stack = frame && all.allocations.count && tn_unit_restores_stack(all.unit);
    bool ok = !all.allocations.count || placer->place(placer->state, &all);
    tn_scratch_close(run->ctx, arena);
    return ok;
}

bool tn_place_in_each_function(Conventions *conventions, const PassRun *run, Placer placer)
{
    const CallGraph *calls = &conventions->calls;
    IndexMap selected = tn_selected_units(run);
    uint8_t *state = ARENA_ARRAY(run->scratch, uint8_t, calls->functions.count);
    Frames frames = tn_frames_start(run->scratch, &conventions->calls);
    bool ok = true;
    for (uint32_t i = 0; i < calls->components.node_count; i++) {
        IndexList component = list_of(&calls->components, i);
        bool is_recursive = tn_component_is_recursive(calls, component);
        if (is_recursive)
            tn_summarize_cycle(conventions, component, state);
        if (placer.grows_frames)
            tn_frames_enter(&frames, component);
        for (uint32_t k = 0; k < component.count; k++) {
            Frame *frame = placer.grows_frames ? &frames.by_function[component.at[k]] : NULL;
            const Unit *body = calls->functions.at[component.at[k]].body;
            if (body && tn_index_map_get(&selected, pointer_key(body)))
                ok &= place_in(conventions, run, &placer, component.at[k], is_recursive, frame);
            else if (!is_recursive)
                tn_summarize_function(conventions, component.at[k]);
        }
    }
    return ok;
}

bool tn_place(const PassRun *run, Placer placer)
{
    Conventions conventions;
    tn_placement_start(&conventions, run);
    return tn_place_in_each_function(&conventions, run, placer);
}

Allocator tn_buffer_allocator(const Buffers *all, uint32_t root)
{
    return tn_allocator_in(all->body->conventions, all->body->custody[root].source, NULL);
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
    const Custody *custody = &all->body->custody[root];
    uint32_t fates = all->of_root[root].fates;
    if (custody->flags & CUSTODY_CAPTURED) {
        tn_buffer_stays(all, root, "an op may keep it");
        if (all->unit->ctx->remarks)
            tn_op_report(all->unit, custody->captor, SEVERITY_NOTE, "here");
        return false;
    }
    if (custody->flags & CUSTODY_RELEASED)
        return tn_buffer_stays(all, root, "its free is left to the program");
    if (fates & (FATE_RETURNED | FATE_IN_FUTURE))
        return tn_buffer_stays(all, root, "it may be returned");
    if (fates & FATE_RESIZED)
        return tn_buffer_stays(all, root, "it may be resized");
    if (all->body->forks)
        return tn_buffer_stays(all, root, "its function may be suspended");
    if (tn_resource_is_swept(context_registry(all->unit->ctx), root_at(all->roots, root)->resource))
        return tn_buffer_stays(all, root, "some op works on all of its pool");
    return true;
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

bool tn_allocation_may_fail(const Buffers *all, uint32_t root)
{
    int64_t size = tn_allocation_size(all->unit, buffer_value(all, root));
    return size == DYNAMIC || size > LARGEST_SPECULATIVE_ALLOCATION;
}

const MustExecute *tn_buffers_must_execute(Buffers *all)
{
    if (!all->must.flow)
        all->must = tn_must_execute(all->arena, all->flow, &all->nesting);
    return &all->must;
}

bool tn_attr_is_understood(const Resource *resource, Text name)
{
    bool chooses = text_equal(name, resource->instance_key);
    for (; resource; resource = resource->parent)
        chooses |= text_equal(name, resource->key);
    return chooses || text_is(name, "alignment");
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
