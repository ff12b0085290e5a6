/* alias.c: compares two accesses. */
#include "memory/alias.h"

Aliasing *tn_aliasing(Model *model)
{
    Arena *arena = model->arena;
    const Flow *flow = model->flow;
    Aliasing *aliasing = ARENA_NEW(arena, Aliasing);
    const Origins *origins = tn_model_origins(model);
    *aliasing = (Aliasing){arena, flow, origins, tn_places(arena, flow),
                           ARENA_ARRAY(arena, const Footprint *, origins->accesses.count)};
    return aliasing;
}

static Footprint find_place(Aliasing *aliasing, const Access *access)
{
    const Unit *u = aliasing->flow->unit;
    OpAccess exact = tn_access_of(u, access->op);
    if (access->is_exact &&
        exact.kind == (access->mod_ref == MAY_READ ? ACCESS_LOAD : ACCESS_STORE))
        return tn_place_of_access(&aliasing->places, access->op, &exact);
    ValueId value =
        access->operand == NO_NODE ? access->value : op_operand(u, access->op, access->operand);
    bool whole = access->whole && access->mod_ref != MAY_FREE;
    return (Footprint){tn_view_of(&aliasing->places, value), .within_view = whole,
                       .is_view = whole && !tn_op_is_fixed(u, access->op)};
}

const Footprint *tn_access_place(Aliasing *aliasing, uint32_t access)
{
    if (access_at(aliasing, access)->reach == REACH_VALUE && !aliasing->by_access[access]) {
        Footprint place = find_place(aliasing, access_at(aliasing, access));
        aliasing->by_access[access] = arena_copy(aliasing->arena, &place, sizeof place);
    }
    return aliasing->by_access[access];
}

static bool states_meet(const Access *a, const Access *b)
{
    if (a->reach == REACH_ALL_STATE || b->reach == REACH_ALL_STATE)
        return true;
    return a->family == b->family &&
           (!a->resource || !b->resource || tn_resources_overlap(a->resource, b->resource));
}

/* An unknown pointer reaches what was let out of sight. An op that accesses all memory may also be
 * a barrier, which shows what other threads have done. */
static bool unknown_reaches(const Access *access, const Pointer *origin)
{
    bool is_everywhere = access->reach == REACH_MEMORY;
    return origin->kind != ORIGIN_ALLOCATION ||
           (origin->escapes &
                (is_everywhere ? ESCAPE_OUT_OF_SIGHT | ESCAPE_SHARED : ESCAPE_OUT_OF_SIGHT) &&
            (!is_everywhere || tn_resources_overlap(access->resource, origin->resource)));
}

static bool origins_meet(const Access *change, const Pointer *changed, const Access *read,
                         const Pointer *seen)
{
    if (changed == seen)
        return true;
    if (seen->read_only)
        return false;
    if (changed->kind == ORIGIN_UNKNOWN)
        return unknown_reaches(change, seen);
    if (seen->kind == ORIGIN_UNKNOWN)
        return unknown_reaches(read, changed);
    return changed->kind != ORIGIN_ALLOCATION && seen->kind != ORIGIN_ALLOCATION &&
           (changed->kind == ORIGIN_ARGUMENT || seen->kind == ORIGIN_ARGUMENT);
}

static bool pointers_meet(const Origins *origins, const Access *change, const Access *read)
{
    const Pointer *a = pointer_at(origins, tn_access_pointer(origins, change));
    const Pointer *b = pointer_at(origins, tn_access_pointer(origins, read));
    if (a->class != b->class)
        return false;
    if (!pointer_is_traced(a) || !pointer_is_traced(b))
        return true;
    for (uint32_t i = 0; i < a->origin_count; i++)
        for (uint32_t k = 0; k < b->origin_count; k++)
            if (origins_meet(change, pointer_at(origins, a->origins[i]), read,
                             pointer_at(origins, b->origins[k])))
                return true;
    return false;
}

bool tn_may_affect(Aliasing *aliasing, uint32_t change, uint32_t read, uint32_t horizon)
{
    const Access *a = access_at(aliasing, change), *b = access_at(aliasing, read);
    if (a->reach >= REACH_STATE || b->reach >= REACH_STATE)
        return a->reach >= REACH_STATE && b->reach >= REACH_STATE && states_meet(a, b);
    if (a->reach == REACH_MEMORY && b->reach == REACH_MEMORY)
        return tn_resources_overlap(a->resource, b->resource);
    if (!pointers_meet(aliasing->origins, a, b))
        return false;
    return a->reach != REACH_VALUE || b->reach != REACH_VALUE ||
           !tn_places_are_apart(&aliasing->places, tn_access_place(aliasing, change),
                                tn_access_place(aliasing, read), horizon);
}

/* Constant memory is never changed, and so each takes its turn as the one that is read. */
bool tn_may_alias(Aliasing *aliasing, ValueId a, ValueId b)
{
    const Origins *origins = aliasing->origins;
    Access first = {REACH_VALUE, .value = a}, second = {REACH_VALUE, .value = b};
    if (SAME(a, b) || !root_of(origins->roots, a) || !root_of(origins->roots, b))
        return true;
    if (!pointers_meet(origins, &first, &second) && !pointers_meet(origins, &second, &first))
        return false;
    const Unit *u = aliasing->flow->unit;
    Footprint ours = {tn_view_of(&aliasing->places, a),
                      .within_view = type_is_memref(value_type(u, a))};
    Footprint theirs = {tn_view_of(&aliasing->places, b),
                        .within_view = type_is_memref(value_type(u, b))};
    return !tn_places_are_apart(&aliasing->places, &ours, &theirs, aliasing->flow->moments.count);
}

/* NULL if the access is to state, or its origins are not known. */
static const Pointer *traced_pointer(const Aliasing *aliasing, uint32_t index)
{
    const Access *access = access_at(aliasing, index);
    const Pointer *pointer =
        pointer_at(aliasing->origins, tn_access_pointer(aliasing->origins, access));
    return access->reach < REACH_MEMORY && pointer_is_traced(pointer) ? pointer : NULL;
}

bool tn_access_is_constant(const Aliasing *aliasing, uint32_t access)
{
    const Pointer *pointer = traced_pointer(aliasing, access);
    for (uint32_t i = 0; pointer && i < pointer->origin_count; i++) {
        const Pointer *origin = pointer_at(aliasing->origins, pointer->origins[i]);
        if (!origin->read_only || origin->mod_ref & MAY_CHANGE)
            return false;
    }
    return pointer;
}

bool tn_access_is_local(const Aliasing *aliasing, uint32_t access, ModRef mod_ref, Escapes escapes)
{
    const Pointer *pointer = traced_pointer(aliasing, access);
    for (uint32_t i = 0; pointer && i < pointer->origin_count; i++) {
        const Pointer *origin = pointer_at(aliasing->origins, pointer->origins[i]);
        if (origin->kind != ORIGIN_ALLOCATION || origin->mod_ref & mod_ref ||
            origin->escapes & escapes)
            return false;
    }
    return pointer;
}
