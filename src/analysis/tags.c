/* tags.c: a tag's buffer has a base, which it shares with its views and with the merges that may be
 * it. A base with only allocations is a class of its own, and all that comes from outside the
 * function is one more. If a base may be loaded, it may be any of those, and there is only one
 * class. A class splits by element where its tags are constant places in one buffer. */
#include "analysis/tags.h"

#include "analysis/effects.h"
#include "analysis/waits.h"

enum { OUTSIDE = 0 };

/* Where the buffers of a base may come from, besides an allocation. */
enum { FROM_MERGE = 1, FROM_ARGUMENT = 2, FROM_GLOBAL = 4, FROM_ANYWHERE = 8 };

/* What the ops that use a tag of one base have in common. */
typedef struct {
    ValueId buffer;
    bool is_whole; /* its elements cannot be told apart */
} Base;

typedef struct {
    Arena *arena;
    const Flow *flow;
    const Unit *unit;
    uint32_t *leaders; /* by value: disjoint sets, each led by its base */
    uint8_t *sources;  /* by base value */
    bool *is_tag;      /* by base value */
    Base *bases;       /* by base_index */
    bool is_mixed;     /* some base may be any other */
    bool has_global;   /* a callee can reach some tag without being given it */
    TextMap places;    /* from a class's key to its place in `classes` */
    TagClasses classes;
} Sorter;

uint32_t tn_tag_place(const Unit *u, OpId op)
{
    const Timing *timing = &op_def(u, op)->timing;
    bool signals = ref_exists(timing->signals);
    Span span = tn_op_group(u, op, signals ? timing->signals : timing->awaits);
    for (uint32_t i = 0; i < span.count; i++) {
        uint32_t place = span.first + (signals ? span.count - 1 - i : i);
        if (type_is_memref(op_operand_type(u, op, place)))
            return place;
    }
    return NO_NODE;
}

static ValueId base_of(const Sorter *s, ValueId value)
{
    return (ValueId){tn_set_find(s->leaders, value.index)};
}

static bool is_allocated(const Unit *u, ValueId value)
{
    OpId op = value_defining_op(u, value);
    return EXISTS(op) &&
           tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(value_at(u, value)->place));
}

static uint32_t base_index(const Sorter *s, ValueId buffer)
{
    ValueId base = base_of(s, buffer);
    return !s->is_mixed && s->sources[base.index] <= FROM_MERGE ? base.index : OUTSIDE;
}

static void unite(Sorter *s, ValueId a, ValueId b, uint8_t sources)
{
    sources |= s->sources[base_of(s, a).index] | s->sources[base_of(s, b).index];
    tn_set_unite(s->leaders, a.index, b.index);
    s->sources[base_of(s, a).index] = sources;
}

static void unite_with_inputs(Sorter *s, const Node *node, uint32_t place)
{
    ValueId merge = node_param(s->flow, node, place);
    LIST_EACH(from, node_predecessors(s->flow, node->meet)) {
        if (place < node_at(s->flow, from)->passed.count)
            unite(s, merge, node_passed(s->flow, from, place), FROM_MERGE);
        else if (is_reached(&s->flow->tree, from))
            unite(s, merge, merge, FROM_ANYWHERE);
    }
}

static void note_source(Sorter *s, ValueId value)
{
    const Unit *u = s->unit;
    OpId op = value_defining_op(u, value);
    uint32_t place = value_at(u, value)->place;
    const Alias *alias = EXISTS(op) ? tn_alias_of_result(u, op, place) : NULL;
    ValueId viewed =
        alias && alias->kind == ALIAS_VIEW ? tn_alias_source(u, op, alias, place) : (ValueId){0};
    if (EXISTS(viewed) && type_is_memref(value_type(u, viewed)))
        unite(s, value, viewed, 0);
    else if (EXISTS(op) && ref_exists(op_def(u, op)->pointer))
        unite(s, value, value, FROM_GLOBAL);
    else if (!EXISTS(op) && SAME(value_block(u, value), node_at(s->flow, 0)->block))
        unite(s, value, value, FROM_ARGUMENT);
    else if (!is_allocated(u, value))
        unite(s, value, value, FROM_ANYWHERE);
}

static void find_bases(Sorter *s)
{
    const Unit *u = s->unit;
    bool *is_merge = ARENA_ARRAY(s->arena, bool, u->values.limit);
    for (uint32_t i = 0; i < u->values.limit; i++)
        s->leaders[i] = i;
    VEC_EACH(const Node, node, s->flow->nodes) {
        for (uint32_t i = 0; node->meet != NO_NODE && i < node->params.count; i++) {
            is_merge[node_param(s->flow, node, i).index] = true;
            if (type_is_memref(value_type(u, node_param(s->flow, node, i))))
                unite_with_inputs(s, node, i);
        }
    }
    VEC_EACH(const Moment, moment, s->flow->moments) {
        for (uint32_t i = 0; EXISTS(moment->op) && i < op_operand_count(u, moment->op); i++) {
            ValueId value = op_operand(u, moment->op, i);
            if (type_is_memref(value_type(u, value)) && !is_merge[value.index])
                note_source(s, value);
        }
    }
}

static void note_base(Sorter *s, OpId op)
{
    uint32_t place = tn_tag_place(s->unit, op);
    if (place == NO_NODE)
        return;
    ValueId base = base_of(s, op_operand(s->unit, op, place));
    s->is_tag[base.index] = true;
    s->has_global |= (s->sources[base.index] & FROM_GLOBAL) != 0;
    s->is_mixed |= (s->sources[base.index] & FROM_ANYWHERE) != 0;
}

/* Whether the op may start or await transfers out of sight, on any tag that it can reach. */
static bool may_hide_transfers(const OpDef *def)
{
    return ref_exists(def->callee) || !tn_op_is_declared(def);
}

/* Where a tag may be any buffer, so may any buffer of a call be a tag. */
static bool may_be_tag(const Sorter *s, ValueId value)
{
    return s->is_tag[base_of(s, value).index] ||
           (s->is_mixed && type_is_memref(value_type(s->unit, value)));
}

static int64_t subscript(const Unit *u, OpId op, uint32_t place, uint32_t dim)
{
    const Attr *map = tn_op_attr_named(u, op, "tag_map");
    uint32_t input = dim;
    if (attr_is(map, ATTR_MAP)) {
        const Attr *expr = dim < map->item_count ? map->items[dim] : NULL;
        if (attr_is(expr, AFFINE_CONSTANT))
            return expr->number;
        if (!attr_is(expr, AFFINE_DIM) && !attr_is(expr, AFFINE_SYMBOL))
            return DYNAMIC;
        input = (uint32_t)expr->number + (expr->kind == AFFINE_SYMBOL ? map_dim_count(map) : 0);
    }
    return place + 1 + input < op_operand_count(u, op)
               ? tn_value_number(u, op_operand(u, op, place + 1 + input))
               : DYNAMIC;
}

static uint32_t rank_at(const Unit *u, OpId op, uint32_t place)
{
    const Type *type = op_operand_type(u, op, place);
    return type_is_ranked(type) ? type_rank(type) : 0;
}

static void note_elements(Sorter *s, OpId op)
{
    const Unit *u = s->unit;
    uint32_t place = tn_tag_place(u, op);
    if (place == NO_NODE) {
        for (uint32_t i = 0; may_hide_transfers(op_def(u, op)) && i < op_operand_count(u, op); i++)
            if (may_be_tag(s, op_operand(u, op, i)))
                s->bases[base_index(s, op_operand(u, op, i))].is_whole = true;
        return;
    }
    ValueId buffer = op_operand(u, op, place);
    Base *base = &s->bases[base_index(s, buffer)];
    base->is_whole |= EXISTS(base->buffer) && !SAME(base->buffer, buffer);
    base->is_whole |= (s->sources[base_of(s, buffer).index] & FROM_MERGE) != 0;
    base->buffer = buffer;
    for (uint32_t dim = 0; dim < rank_at(u, op, place); dim++)
        base->is_whole |= subscript(u, op, place, dim) == DYNAMIC;
}

/* The key is the index of a base, and then the subscripts if its class is split. */
static void add_to_class(Sorter *s, const int64_t *key, size_t length, uint32_t time)
{
    Text text = {arena_copy(s->arena, key, length * sizeof *key), length * sizeof *key};
    const void **slot = tn_text_map_slot(s->arena, &s->places, text);
    if (!*slot) {
        *slot = arena_copy(s->arena, &s->classes.count, sizeof s->classes.count);
        VEC_PUSH(s->arena, s->classes, (TagClass){.is_outside = key[0] == OUTSIDE});
    }
    Indices *times = &s->classes.at[*(const uint32_t *)*slot].times;
    if (!times->count || VEC_LAST(*times) != time)
        VEC_PUSH(s->arena, *times, time);
}

static void sort_op(Sorter *s, OpId op)
{
    const Unit *u = s->unit;
    uint32_t place = tn_tag_place(u, op), time = s->flow->op_times[op.index];
    if (place != NO_NODE) {
        uint32_t base = base_index(s, op_operand(u, op, place));
        uint32_t rank = s->bases[base].is_whole ? 0 : rank_at(u, op, place);
        int64_t *key = ARENA_ARRAY(s->arena, int64_t, rank + 1);
        key[0] = base;
        for (uint32_t dim = 0; dim < rank; dim++)
            key[dim + 1] = subscript(u, op, place, dim);
        add_to_class(s, key, rank + 1, time);
    } else if (may_hide_transfers(op_def(u, op))) {
        for (uint32_t i = 0; i < op_operand_count(u, op); i++)
            if (may_be_tag(s, op_operand(u, op, i)))
                add_to_class(s, &(int64_t){base_index(s, op_operand(u, op, i))}, 1, time);
        if (s->has_global && ref_exists(op_def(u, op)->callee))
            add_to_class(s, &(int64_t){OUTSIDE}, 1, time);
    }
}

static void for_each_op(Sorter *s, void (*visit)(Sorter *s, OpId op))
{
    VEC_EACH(const Moment, moment, s->flow->moments)
        if (EXISTS(moment->op))
            visit(s, moment->op);
}

TagClasses tn_tag_classes(Arena *arena, const Flow *flow)
{
    const Unit *u = flow->unit;
    Sorter s = {arena,
                flow,
                u,
                .leaders = ARENA_ARRAY(arena, uint32_t, u->values.limit),
                .sources = ARENA_ARRAY(arena, uint8_t, u->values.limit),
                .is_tag = ARENA_ARRAY(arena, bool, u->values.limit),
                .bases = ARENA_ARRAY(arena, Base, u->values.limit)};
    find_bases(&s);
    for_each_op(&s, note_base);
    s.bases[OUTSIDE].is_whole = s.has_global;
    for_each_op(&s, note_elements);
    for_each_op(&s, sort_op);
    return s.classes;
}
