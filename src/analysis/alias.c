/* alias.c: compares two touches. */
#include "analysis/alias.h"

Aliasing *tn_aliasing(Arena *arena, Summaries *summaries, const Flow *flow)
{
    Aliasing *aliasing = ARENA_NEW(arena, Aliasing);
    const Origins *origins = tn_origins_find(arena, summaries, flow);
    *aliasing = (Aliasing){arena, flow, origins, tn_places(arena, flow),
                           ARENA_ARRAY(arena, const Footprint *, origins->touches.count)};
    return aliasing;
}

static Footprint find_place(Aliasing *aliasing, const Touch *touch)
{
    const Unit *u = aliasing->flow->unit;
    OpAccess access = tn_access_of(u, touch->op);
    if (touch->is_access &&
        access.kind == (touch->deeds == DEED_READS ? ACCESS_LOAD : ACCESS_STORE))
        return tn_place_of_access(&aliasing->places, touch->op, &access);
    ValueId value =
        touch->operand == NO_NODE ? touch->value : op_operand(u, touch->op, touch->operand);
    bool whole = touch->whole && touch->deeds != DEED_FREES;
    return (Footprint){tn_view_of(&aliasing->places, value), .within_view = whole,
                       .is_view = whole && !tn_op_is_fixed(u, touch->op)};
}

const Footprint *tn_touch_place(Aliasing *aliasing, uint32_t touch)
{
    if (touch_at(aliasing, touch)->reach == REACH_VALUE && !aliasing->by_touch[touch]) {
        Footprint place = find_place(aliasing, touch_at(aliasing, touch));
        aliasing->by_touch[touch] = arena_copy(aliasing->arena, &place, sizeof place);
    }
    return aliasing->by_touch[touch];
}

static bool states_meet(const Touch *a, const Touch *b)
{
    if (a->reach == REACH_ALL_STATE || b->reach == REACH_ALL_STATE)
        return true;
    return a->family == b->family &&
           (!a->resource || !b->resource || tn_resources_overlap(a->resource, b->resource));
}

/* An unknown pointer reaches what was let out of sight. An op that touches all memory may also be a
 * barrier, which shows what other threads have done. */
static bool unknown_reaches(const Touch *touch, const Pointer *origin)
{
    bool is_everywhere = touch->reach == REACH_MEMORY;
    return origin->kind != ORIGIN_ALLOCATION ||
           (origin->deeds & (is_everywhere ? DEED_KEEPS | DEED_SHARES : DEED_KEEPS) &&
            (!is_everywhere || tn_resources_overlap(touch->resource, origin->resource)));
}

static bool origins_meet(const Touch *change, const Pointer *changed, const Touch *read,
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

static bool pointers_meet(const Origins *origins, const Touch *change, const Touch *read)
{
    const Pointer *a = pointer_at(origins, tn_touch_pointer(origins, change));
    const Pointer *b = pointer_at(origins, tn_touch_pointer(origins, read));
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
    const Touch *a = touch_at(aliasing, change), *b = touch_at(aliasing, read);
    if (a->reach >= REACH_STATE || b->reach >= REACH_STATE)
        return a->reach >= REACH_STATE && b->reach >= REACH_STATE && states_meet(a, b);
    if (a->reach == REACH_MEMORY && b->reach == REACH_MEMORY)
        return tn_resources_overlap(a->resource, b->resource);
    if (!pointers_meet(aliasing->origins, a, b))
        return false;
    return a->reach != REACH_VALUE || b->reach != REACH_VALUE ||
           !tn_places_are_apart(&aliasing->places, tn_touch_place(aliasing, change),
                                tn_touch_place(aliasing, read), horizon);
}

/* Constant memory is never changed, and so each takes its turn as the one that is read. */
bool tn_may_alias(Aliasing *aliasing, ValueId a, ValueId b)
{
    const Origins *origins = aliasing->origins;
    Touch first = {REACH_VALUE, .value = a}, second = {REACH_VALUE, .value = b};
    if (SAME(a, b) || !origins->of_value[a.index] || !origins->of_value[b.index])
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

/* NULL if the touch is to state, or its origins are not known. */
static const Pointer *traced_pointer(const Aliasing *aliasing, uint32_t index)
{
    const Touch *touch = touch_at(aliasing, index);
    const Pointer *pointer =
        pointer_at(aliasing->origins, tn_touch_pointer(aliasing->origins, touch));
    return touch->reach < REACH_MEMORY && pointer_is_traced(pointer) ? pointer : NULL;
}

bool tn_touch_is_constant(const Aliasing *aliasing, uint32_t touch)
{
    const Pointer *pointer = traced_pointer(aliasing, touch);
    for (uint32_t i = 0; pointer && i < pointer->origin_count; i++) {
        const Pointer *origin = pointer_at(aliasing->origins, pointer->origins[i]);
        if (!origin->read_only || origin->deeds & DEED_CHANGES)
            return false;
    }
    return pointer;
}

bool tn_touch_is_local(const Aliasing *aliasing, uint32_t touch, Deeds absent)
{
    const Pointer *pointer = traced_pointer(aliasing, touch);
    for (uint32_t i = 0; pointer && i < pointer->origin_count; i++) {
        const Pointer *origin = pointer_at(aliasing->origins, pointer->origins[i]);
        if (origin->kind != ORIGIN_ALLOCATION || origin->deeds & absent)
            return false;
    }
    return pointer;
}
