/* shape.c: lets ops share their shapes.
 *
 * Sharing only saves memory, so a small cache of recent shapes is enough, and each thread has its
 * own. A shape lies in the arena of the unit that first needed it, which lasts as long as the
 * module. */
#include "ir/shape.h"

enum { RECENT_SHAPES = 256 };

static bool has_attrs(const OpShape *key)
{
    for (uint32_t i = 0; key->attrs && i < key->def->attrs.count; i++)
        if (key->attrs[i])
            return true;
    return false;
}

static size_t attrs_size(const OpShape *shape)
{
    return shape->attrs ? shape->def->attrs.count * sizeof(const Attr *) : 0;
}

static const OpShape **recent_slot(Unit *u, const OpShape *key)
{
    const OpShape ***recent = &u->module->recent_shapes[u->ctx->seat];
    if (!*recent)
        *recent = ARENA_ARRAY(&u->arena, const OpShape *, RECENT_SHAPES);
    uint64_t hash = pointer_key(key->def) + pair_key(key->operand_count, key->result_count);
    for (uint32_t i = 0; key->attrs && i < key->def->attrs.count; i++)
        hash = hash * 31 + pointer_key(key->attrs[i]);
    return &(*recent)[(hash_mix(0, hash) >> 32) % RECENT_SHAPES];
}

static bool is_same(const OpShape *a, const OpShape *b)
{
    return a->def == b->def && a->operand_count == b->operand_count &&
           a->result_count == b->result_count && !a->attrs == !b->attrs &&
           (!a->attrs || memcmp(a->attrs, b->attrs, attrs_size(a)) == 0);
}

/* The copy has room for its ids. One without any keeps its padding, which an assignment reads. */
static OpShape *copy_shape(Unit *u, const OpShape *key, const Attr *const *attrs)
{
    size_t ids_size = ((size_t)key->region_count + key->successor_count) * sizeof(uint32_t);
    size_t size = ids_size ? offsetof(OpShape, ids) + ids_size : sizeof(OpShape);
    OpShape *shape = arena_alloc_raw(&u->arena, size);
    memcpy(shape, key, offsetof(OpShape, ids));
    shape->attrs = attrs;
    return shape;
}

static const OpShape *shared_shape(Unit *u, const OpShape *key)
{
    const OpShape **recent = recent_slot(u, key);
    if (!*recent || !is_same(*recent, key))
        *recent = copy_shape(u, key, arena_copy(&u->arena, key->attrs, attrs_size(key)));
    return *recent;
}

/* A shape that cannot be shared may still have the attributes of one that is. */
static const Attr *const *keep_attrs(Unit *u, const OpShape *key)
{
    return has_attrs(key) ? shared_shape(u, &(OpShape){key->def, .attrs = key->attrs})->attrs
                          : NULL;
}

const OpShape *tn_shape(Unit *u, OpShape *key)
{
    if (key->number || shape_is_own(key))
        return copy_shape(u, key, keep_attrs(u, key));
    key->attrs = has_attrs(key) ? key->attrs : NULL;
    return shared_shape(u, key);
}

const OpShape *tn_shape_with_ids(Unit *u, const OpShape *key, const RegionId *regions,
                                 const BlockId *successors)
{
    OpShape *shape = copy_shape(u, key, keep_attrs(u, key));
    for (uint32_t i = 0; i < key->region_count; i++)
        shape->ids[i] = regions[i].index;
    for (uint32_t i = 0; i < key->successor_count; i++)
        shape->ids[key->region_count + i] = successors[i].index;
    return shape;
}

const OpExtra *tn_keep_extra(Unit *u, OpExtra extra)
{
    bool is_empty = !extra.body && !extra.discardable && !extra.properties && !extra.location;
    return is_empty ? NULL : arena_copy(&u->arena, &extra, sizeof extra);
}

void tn_op_change_shape(Unit *u, OpId op, OpShape *changed)
{
    const OpShape *shape = op_shape(u, op);
    changed->number = 0;
    if (shape_is_own(shape)) {
        changed->attrs = changed->attrs == shape->attrs ? shape->attrs : keep_attrs(u, changed);
        memcpy(own_shape(u, op), changed, offsetof(OpShape, ids));
    } else {
        shape = tn_shape(u, changed);
    }
    op_set_shape(u, op_at(u, op), shape);
}

void tn_op_list_results(Unit *u, OpId op, const ValueId *results, uint32_t count)
{
    OpShape shape = *op_shape(u, op);
    shape.results = count > 1 ? results : NULL;
    shape.result_count = count;
    tn_op_change_shape(u, op, &shape);
    op_at(u, op)->first_result = count ? results[0].index : 0;
}
