/* footprints.c: follows declared views back to their base. The element at [i, j] of a view lies at
 * offset + i*strides[0] + j*strides[1]. */
#include "memory/footprints.h"

#include "memory/accesses.h"

/* Marks a view that is being worked out. Views can form a cycle in a graph region. */
static const View PENDING = {0};

static const Range ANYWHERE = {.size = 0};

Places tn_places(Arena *arena, const Flow *flow)
{
    return (Places){tn_algebra(arena, flow),
                    .of_value = ARENA_ARRAY(arena, const View *, flow->unit->values.limit)};
}

/* 0 if the size depends on the target. */
static int64_t size_in_bytes(const Type *element)
{
    int64_t bits =
        element->kind == TYPE_INTEGER || element->kind == TYPE_FLOAT ? element->number : 0;
    return bits == 8 || bits == 16 || bits == 32 || bits == 64 ? bits / 8 : 0;
}

static int64_t element_size(const Type *memref)
{
    int64_t bytes = size_in_bytes(memref->type);
    return bytes ? bytes : 1;
}

static Linear scaled(Places *places, ValueId value, uint32_t which, int64_t number)
{
    Algebra *algebra = &places->algebra;
    int64_t size = element_size(value_type(algebra->flow->unit, value));
    return tn_linear_multiply(algebra, linear_number(size),
                              number == DYNAMIC ? tn_linear_unknown(algebra, value, which)
                                                : linear_number(number));
}

/* False if the layout has an unknown, which belongs to the view's value. */
static bool read_layout(Places *places, const Type *type, View *view)
{
    Arena *arena = places->algebra.arena;
    int64_t offset = DYNAMIC, *numbers = ARENA_ARRAY(arena, int64_t, view->rank);
    view->is_strided = type->kind == TYPE_MEMREF && tn_memref_strides(type, &offset, numbers);
    Linear *strides = ARENA_ARRAY(arena, Linear, view->rank);
    bool is_plain = true;
    for (uint32_t i = 0; i < view->rank; i++) {
        strides[i] = scaled(places, view->value, i + 2, view->is_strided ? numbers[i] : DYNAMIC);
        is_plain &= !strides[i].sum;
    }
    view->offset = scaled(places, view->value, 1, view->is_strided ? offset : DYNAMIC);
    view->strides = strides;
    return is_plain && !view->offset.sum;
}

/* The view as its own base, with the layout that its type gives. */
static View view_by_type(Places *places, ValueId value)
{
    Arena *arena = places->algebra.arena;
    const Type *type = value_type(places->algebra.flow->unit, value);
    uint32_t known = tn_index_map_get(&places->of_type, pointer_key(type));
    View view = known ? places->plain_views.at[known - 1] : (View){.rank = type_rank(type)};
    view.value = view.base = value;
    if (!known && type_is_memref(type) && read_layout(places, type, &view)) {
        VEC_PUSH(arena, places->plain_views, view);
        *tn_index_map_slot(arena, &places->of_type, pointer_key(type)) = places->plain_views.count;
    }
    return view;
}

/* A stride that is not known may be negative, unless the layout is the identity. */
static Range bounds_of(const View *view, const Type *type)
{
    if (type->kind != TYPE_MEMREF)
        return ANYWHERE;
    int64_t size = element_size(type);
    for (uint32_t i = 0; i < view->rank; i++) {
        Linear stride = view->strides[i];
        if (stride.sum ? memref_layout(type) != NULL : stride.number < 0)
            return ANYWHERE;
        int64_t last = type->ints[i] > 0 && !stride.sum ? type->ints[i] - 1 : DYNAMIC;
        size = tn_dynamic_add(size, tn_dynamic_multiply(last, stride.number));
    }
    return (Range){view->offset, size == DYNAMIC ? ENDLESS : size};
}

/* A list such as [4, %n], one item at a time. */
typedef struct {
    Span operands;
    const Attr *numbers;
} Mixed;

static bool read_mixed(const Unit *u, OpId op, const Ref *parts, uint32_t count, Mixed *list)
{
    *list = (Mixed){tn_op_group(u, op, parts[0]), op_attr(u, op, parts[1].index)};
    if (!attr_is(list->numbers, ATTR_DENSE_ARRAY) || list->numbers->int_count != count)
        return false;
    uint32_t dynamic = 0;
    for (uint32_t i = 0; i < count; i++)
        dynamic += list->numbers->ints[i] == DYNAMIC;
    return dynamic == list->operands.count;
}

static Linear next_mixed(Algebra *algebra, OpId op, Mixed *list, uint32_t dim)
{
    int64_t number = list->numbers->ints[dim];
    return number != DYNAMIC
               ? linear_number(number)
               : tn_linear_of(algebra, op_operand(algebra->flow->unit, op, list->operands.first++));
}

/* A slice that drops dimensions keeps the strides of its type. */
static bool place_slice(Algebra *algebra, OpId op, const Alias *alias, const View *from, View *view)
{
    const Unit *u = algebra->flow->unit;
    Mixed offsets, steps;
    if (!read_mixed(u, op, alias->where, from->rank, &offsets) ||
        !read_mixed(u, op, alias->where + 2, from->rank, &steps))
        return false;
    Linear *strides = ARENA_ARRAY(algebra->arena, Linear, from->rank);
    view->offset = from->offset;
    for (uint32_t i = 0; i < from->rank; i++) {
        Linear skipped =
            tn_linear_multiply(algebra, next_mixed(algebra, op, &offsets, i), from->strides[i]);
        view->offset = tn_linear_add(algebra, view->offset, skipped);
        strides[i] =
            tn_linear_multiply(algebra, next_mixed(algebra, op, &steps, i), from->strides[i]);
    }
    view->strides = view->rank == from->rank ? strides : view->strides;
    view->around = from;
    return true;
}

static bool place_in_bytes(Algebra *algebra, OpId op, const Alias *alias, const View *from,
                           View *view)
{
    const Unit *u = algebra->flow->unit;
    ValueId shift = tn_op_group_value(u, op, alias->where[0]);
    if (!EXISTS(shift) || !size_in_bytes(value_type(u, view->value)->type) ||
        !size_in_bytes(value_type(u, from->value)->type))
        return false;
    Linear start = tn_linear_add(algebra, from->offset, tn_linear_of(algebra, shift));
    view->offset = tn_linear_add(algebra, start, view->offset);
    return true;
}

/* Any view of a plain allocation lies among its elements. */
static bool is_plain_allocation(const Unit *u, ValueId value)
{
    OpId op = value_defining_op(u, value);
    return EXISTS(op) && !memref_layout(value_type(u, value)) &&
           tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(value_at(u, value)->place));
}

/* A view's type counts from the last address that was not shifted, which may not be the base. */
static bool place_by_type(Places *places, const View *from, View *view)
{
    const Unit *u = places->algebra.flow->unit;
    if (from->is_shifted)
        return false;
    const View *base = places->of_value[from->base.index];
    view->around = is_plain_allocation(u, from->base) ? base : NULL;
    return true;
}

static bool place_view(Places *places, OpId op, const Alias *alias, const View *from, View *view)
{
    const Unit *u = places->algebra.flow->unit;
    const Type *source = value_type(u, from->value), *type = value_type(u, view->value);
    if (!from->is_strided || !view->is_strided)
        return false;
    if (alias->placement == PLACED_BYTES)
        return place_in_bytes(&places->algebra, op, alias, from, view);
    if (source->type != type->type)
        return false;
    if (alias->placement == PLACED_SLICE)
        return place_slice(&places->algebra, op, alias, from, view);
    if (alias->placement == PLACED_BY_TYPE)
        return place_by_type(places, from, view);
    if (alias->placement != PLACED_SAME || view->rank != from->rank)
        return false;
    view->offset = from->offset;
    view->strides = from->strides;
    view->around = from;
    view->is_all = true;
    return true;
}

static const Alias *view_alias(const Unit *u, ValueId value, ValueId *source)
{
    OpId op = value_defining_op(u, value);
    uint32_t place = value_at(u, value)->place;
    const Alias *alias = EXISTS(op) ? tn_alias_of_result(u, op, place) : NULL;
    *source =
        alias && alias->kind == ALIAS_VIEW ? tn_alias_source(u, op, alias, place) : (ValueId){0};
    return EXISTS(*source) ? alias : NULL;
}

static const View *make_view(Places *places, ValueId value)
{
    const Unit *u = places->algebra.flow->unit;
    ValueId source;
    const Alias *alias = view_alias(u, value, &source);
    const View *from = alias ? places->of_value[source.index] : &PENDING;
    View view = view_by_type(places, value);
    if (from != &PENDING) {
        view.distinct = alias->distinct ? value : from->distinct;
        if (place_view(places, value_defining_op(u, value), alias, from, &view)) {
            view.base = from->base;
            view.is_shifted = from->is_shifted || alias->shifts || alias->placement == PLACED_BYTES;
        }
    }
    view.bounds = view.is_all ? from->bounds : bounds_of(&view, value_type(u, value));
    return arena_copy(places->algebra.arena, &view, sizeof view);
}

const View *tn_view_of(Places *places, ValueId pointer)
{
    for (ValueId value = pointer; EXISTS(value) && !places->of_value[value.index];) {
        places->of_value[value.index] = &PENDING;
        VEC_PUSH(places->algebra.arena, places->pending, value);
        view_alias(places->algebra.flow->unit, value, &value);
    }
    while (places->pending.count) {
        ValueId value = VEC_POP(places->pending);
        places->of_value[value.index] = make_view(places, value);
    }
    return places->of_value[pointer.index];
}

static Linear start_of(Algebra *algebra, OpId op, const OpAccess *access, const View *view)
{
    Linear start = view->offset;
    for (uint32_t i = 0; i < view->rank; i++) {
        Linear subscript = access->map
                               ? tn_linear_mapped(algebra, access->map, i, op, access->indices)
                               : tn_linear_of(algebra, op_operand(algebra->flow->unit, op,
                                                                  access->indices.first + i));
        start =
            tn_linear_add(algebra, start, tn_linear_multiply(algebra, subscript, view->strides[i]));
    }
    return start;
}

/* The size of a vector that lies along the last dimension with no gaps, or else 0. */
static int64_t size_of_row(const View *view, const Type *memref, const Type *vector,
                           const Attr *spread)
{
    int64_t size = size_in_bytes(memref->type);
    bool is_last = !spread || (spread->kind == ATTR_MAP && spread->item_count == 1 &&
                               spread->items[0]->kind == AFFINE_DIM &&
                               spread->items[0]->number + 1 == view->rank);
    if (!size || !view->rank || !is_last || vector->kind != TYPE_VECTOR || type_rank(vector) != 1 ||
        vector->type != memref->type || vector_is_scalable(vector, 0) ||
        !linear_equal(view->strides[view->rank - 1], linear_number(size)))
        return 0;
    size = tn_dynamic_multiply(size, vector->ints[0]);
    return size == DYNAMIC ? 0 : size;
}

Footprint tn_place_of_access(Places *places, OpId op, const OpAccess *access)
{
    const Unit *u = places->algebra.flow->unit;
    const Type *buffer = value_type(u, access->address);
    Footprint place = {tn_view_of(places, access->address), .type = value_type(u, access->value)};
    place.range.start = start_of(&places->algebra, op, access, place.view);
    if (!type_is_memref(buffer))
        return place;
    place.within_view = place.type == buffer->type;
    place.range.size = place.within_view
                           ? element_size(buffer)
                           : size_of_row(place.view, buffer, place.type, access->spread);
    if (!place.range.size) {
        place.is_scattered = true;
        place.spread = access->spread;
    }
    return place;
}

static bool ends_before(Range a, Range b)
{
    int64_t end = a.size == ENDLESS ? DYNAMIC : tn_dynamic_add(a.start.number, a.size);
    return end != DYNAMIC && end <= b.start.number;
}

static bool ranges_are_apart(const Algebra *algebra, Range a, Range b, uint32_t horizon)
{
    return a.size && b.size && a.start.sum == b.start.sum &&
           tn_linear_time(algebra, a.start) <= horizon && (ends_before(a, b) || ends_before(b, a));
}

static bool are_declared_distinct(const Flow *flow, ValueId a, ValueId b, uint32_t horizon)
{
    return EXISTS(a) && EXISTS(b) && !SAME(a, b) && tn_flow_time_of(flow, a) <= horizon &&
           SAME(value_defining_op(flow->unit, a), value_defining_op(flow->unit, b));
}

bool tn_places_are_apart(const Places *places, const Footprint *a, const Footprint *b,
                         uint32_t horizon)
{
    const Algebra *algebra = &places->algebra;
    if (are_declared_distinct(algebra->flow, a->view->distinct, b->view->distinct, horizon))
        return true;
    if (!SAME(a->view->base, b->view->base) ||
        tn_flow_time_of(algebra->flow, a->view->base) > horizon)
        return false;
    Range mine[] = {a->range, a->within_view ? a->view->bounds : ANYWHERE};
    Range theirs[] = {b->range, b->within_view ? b->view->bounds : ANYWHERE};
    for (uint32_t i = 0; i < 4; i++)
        if (ranges_are_apart(algebra, mine[i / 2], theirs[i % 2], horizon))
            return true;
    return false;
}

bool tn_places_are_same(const Footprint *a, const Footprint *b)
{
    return a->type && a->type == b->type && SAME(a->view->base, b->view->base) &&
           linear_equal(a->range.start, b->range.start) && place_shape(a) == place_shape(b) &&
           a->spread == b->spread;
}

const View *tn_widest_same_view(const View *view)
{
    for (uint32_t i = 0; view->is_all && i < MAX_VIEWS_AROUND; i++)
        view = view->around;
    return view;
}

static bool range_covers(Range outer, Range inner)
{
    int64_t end = tn_dynamic_add(outer.start.number, outer.size);
    int64_t inner_end = tn_dynamic_add(inner.start.number, inner.size);
    return outer.size && inner.size && outer.start.sum == inner.start.sum && end != DYNAMIC &&
           inner_end != DYNAMIC && outer.start.number <= inner.start.number && inner_end <= end;
}

bool tn_place_covers(const Footprint *outer, const Footprint *inner)
{
    if (!outer->is_view)
        return tn_places_are_same(outer, inner) || (SAME(outer->view->base, inner->view->base) &&
                                                    range_covers(outer->range, inner->range));
    const View *wanted = tn_widest_same_view(outer->view), *view = inner->view;
    for (uint32_t i = 0; view && view != wanted && i < MAX_VIEWS_AROUND; i++)
        view = view->around;
    return inner->within_view && view == wanted;
}

uint32_t tn_place_time(const Places *places, const Footprint *place)
{
    uint32_t view = tn_flow_time_of(places->algebra.flow, place->view->value);
    uint32_t start = tn_linear_time(&places->algebra, place->range.start);
    return view > start ? view : start;
}
