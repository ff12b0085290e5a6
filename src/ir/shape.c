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

static const OpShape *copy_shape(Unit *u, OpShape key)
{
    key.attrs = arena_copy(&u->arena, key.attrs, attrs_size(&key));
    return arena_copy(&u->arena, &key, sizeof key);
}

static const OpShape **recent_slot(Unit *u, const OpShape *key)
{
    const OpShape ***recent = &u->module->recent_shapes[u->ctx->seat];
    if (!*recent)
        *recent = ARENA_ARRAY(&u->arena, const OpShape *, RECENT_SHAPES);
    uint64_t hash = pointer_key(key->def) + key->result_count;
    for (uint32_t i = 0; key->attrs && i < key->def->attrs.count; i++)
        hash = hash * 31 + pointer_key(key->attrs[i]);
    return &(*recent)[(hash_mix(0, hash) >> 32) % RECENT_SHAPES];
}

static bool is_same(const OpShape *a, const OpShape *b)
{
    return a->def == b->def && a->result_count == b->result_count && !a->attrs == !b->attrs &&
           (!a->attrs || memcmp(a->attrs, b->attrs, attrs_size(a)) == 0);
}

const OpShape *tn_shape(Unit *u, OpShape key)
{
    if (!has_attrs(&key))
        key.attrs = NULL;
    if (key.extra || key.results || key.number)
        return copy_shape(u, key);
    const OpShape **recent = recent_slot(u, &key);
    if (!*recent || !is_same(*recent, &key))
        *recent = copy_shape(u, key);
    return *recent;
}

void tn_op_list_results(Unit *u, OpId op, const ValueId *results, uint32_t count)
{
    OpShape shape = *op_shape(u, op);
    shape.results = count > 1 ? results : NULL;
    shape.result_count = count;
    op_change_shape(u, op, shape);
    op_at(u, op)->first_result = count ? results[0] : (ValueId){0};
}
