/* build_memory.c: allocations, copies and frees. Operands go where the op's effects say they
 * belong. */
#include "pass/build_memory.h"

#include "analysis/effects.h"

/* An op under construction, with room for all that its definition lists. */
typedef struct {
    Builder *builder;
    Arena *scratch;
    const OpDef *def;
    ValueIds *groups;
    const Attr **attrs;
    Attrs discardable;
} Parts;

static Parts start_parts(Builder *b, const OpDef *def)
{
    Arena *scratch = tn_scratch_open(b->unit->ctx);
    return (Parts){b, scratch, def, ARENA_ARRAY(scratch, ValueIds, def->operands.count),
                   .attrs = ARENA_ARRAY(scratch, const Attr *, def->attrs.count)};
}

static Parts start_named(Builder *b, Text name)
{
    return start_parts(b, tn_registry_op(context_registry(b->unit->ctx), name));
}

/* The first value for a name stays. */
static void put_attr(Parts *parts, Text name, const Attr *value)
{
    int index = tn_def_find(parts->def, REF_ATTR, name);
    if (index >= 0) {
        parts->attrs[index] = parts->attrs[index] ? parts->attrs[index] : value;
        return;
    }
    for (uint32_t i = 0; i < parts->discardable.count; i += 2)
        if (text_equal(parts->discardable.at[i]->text, name))
            return;
    VEC_PUSH(parts->scratch, parts->discardable, tn_string_attr(parts->builder->unit->ctx, name));
    VEC_PUSH(parts->scratch, parts->discardable, value);
}

/* Starts one of an allocator's ops, with the attributes that choose that allocator. */
static Parts start_for(Builder *b, Allocator allocator, Text name)
{
    Context *ctx = b->unit->ctx;
    Parts parts = start_named(b, name);
    if (allocator.instance)
        put_attr(&parts, allocator.resource->instance_key, allocator.instance);
    for (const Resource *at = allocator.resource; at; at = at->parent)
        if (at->key.size)
            put_attr(&parts, at->key,
                     text_starts_with(at->value, text_of("#")) ? tn_opaque_attr(ctx, at->value)
                                                               : tn_string_attr(ctx, at->value));
    return parts;
}

static void put_affected(Parts *parts, EffectKind kind, ValueId buffer)
{
    VEC_PUSH(parts->scratch, parts->groups[tn_def_effect(parts->def, kind)->target.index], buffer);
}

/* Returns its result, if it is given a type for one. */
static ValueId finish_parts(Parts *parts, const Type *result)
{
    Unit *u = parts->builder->unit;
    OpId op = tn_build(parts->builder, parts->def, parts->groups, parts->def->operands.count,
                       result ? one_type(&result) : (Types){0}, parts->attrs);
    if (parts->discardable.count)
        tn_op_set_discardable(
            u, op, tn_dict_attr(u->ctx, parts->discardable.at, parts->discardable.count));
    tn_scratch_close(u->ctx, parts->scratch);
    return result ? op_result(u, op, 0) : (ValueId){0};
}

ValueId tn_build_in_space(Builder *b, ValueId buffer, const Attr *space)
{
    Context *ctx = b->unit->ctx;
    const Type *type = value_type(b->unit, buffer);
    if (memref_space(type) == space)
        return buffer;
    type = type_is_ranked(type) ? tn_memref_type(ctx, type->type, type->ints, type_rank(type),
                                                 memref_layout(type), space)
                                : tn_unranked_memref_type(ctx, type->type, space);
    return tn_build_unary(b, "space-cast", buffer, type);
}

ValueId tn_build_allocation(Builder *b, Allocator allocator, const Type *type, ValueIds sizes,
                            int64_t alignment)
{
    Context *ctx = b->unit->ctx;
    Parts parts = start_for(b, allocator, allocator.resource->allocate);
    int sizes_at = tn_def_sizes_group(parts.def);
    int alignment_at = tn_def_find(parts.def, REF_ATTR, text_of("alignment"));
    if (sizes_at >= 0)
        parts.groups[sizes_at] = sizes;
    uint32_t width = alignment_at >= 0 ? parts.def->attrs.at[alignment_at].width : 0;
    if (alignment && alignment_at >= 0)
        parts.attrs[alignment_at] =
            tn_integer_attr(ctx, width ? tn_integer_type(ctx, width) : ctx->i64_type, alignment);
    return finish_parts(&parts, type);
}

/* Any view names the allocation, so one of rank 0 serves an op that takes only ranked buffers. */
static ValueId with_a_rank(Builder *b, ValueId buffer)
{
    const Type *type = value_type(b->unit, buffer);
    if (type_is_ranked(type))
        return buffer;
    type = tn_memref_type(b->unit->ctx, type->type, NULL, 0, NULL, memref_space(type));
    return tn_build_reinterpret(b, buffer, type, (Extent){0}, NULL, NULL);
}

void tn_build_free(Builder *b, Allocator allocator, ValueId buffer)
{
    Parts parts = start_for(b, allocator, allocator.resource->free);
    const GroupDef *freed =
        &parts.def->operands.at[tn_def_effect(parts.def, EFFECT_FREE)->target.index];
    if (freed->allowed.spelling.size &&
        !((freed->allowed.sorts | freed->allowed.containers) & SORT_UNRANKED_MEMREF))
        buffer = with_a_rank(b, buffer);
    put_affected(&parts, EFFECT_FREE, buffer);
    finish_parts(&parts, NULL);
}

void tn_build_copy(Builder *b, Allocator allocator, ValueId from, ValueId to)
{
    Text own = allocator.resource->copy;
    Parts parts = start_for(b, allocator, own.size ? own : tn_role(b, "copy")->name);
    parts.discardable.count = 0; /* a copy that has no place for them does not need them */
    put_affected(&parts, EFFECT_READ, from);
    put_affected(&parts, EFFECT_WRITE, to);
    finish_parts(&parts, NULL);
}

static Extent known(int64_t number)
{
    return (Extent){number, {0}};
}

ValueId tn_build_extent(Builder *b, Extent extent)
{
    return extent.number == DYNAMIC ? extent.value
                                    : tn_build_constant(b, b->unit->ctx->index_type, extent.number);
}

Extent tn_build_size(Builder *b, ValueId buffer, uint32_t dim)
{
    Unit *u = b->unit;
    if (value_type(u, buffer)->ints[dim] != DYNAMIC)
        return known(value_type(u, buffer)->ints[dim]);
    ValueId which = tn_build_extent(b, known(dim));
    Parts parts = start_parts(b, tn_role(b, "size"));
    parts.groups[0] = one_value(&buffer);
    parts.groups[1] = one_value(&which);
    return (Extent){DYNAMIC, tn_named(b, finish_parts(&parts, u->ctx->index_type), "size")};
}

/* The role has groups and attributes for offsets, sizes and strides, in that order, after its
 * source. Where the type has a `?`, even a known number must be passed as a value. */
static void put_extents(Parts *parts, uint32_t which, const Extent *extents, const int64_t *in_type,
                        uint32_t count)
{
    Context *ctx = parts->builder->unit->ctx;
    for (uint32_t i = 0; i < count; i++)
        if (in_type[i] == DYNAMIC)
            VEC_PUSH(parts->scratch, parts->groups[1 + which],
                     tn_build_extent(parts->builder, extents[i]));
    parts->attrs[which] = tn_integers_attr(ctx, ctx->i64_type, in_type, count);
}

ValueId tn_build_reinterpret(Builder *b, ValueId buffer, const Type *type, Extent offset,
                             const Extent *sizes, const Extent *strides)
{
    Parts parts = start_parts(b, tn_role(b, "reinterpret"));
    uint32_t rank = type_rank(type);
    int64_t type_offset = 0, *type_strides = ARENA_ARRAY(parts.scratch, int64_t, rank);
    tn_memref_strides(type, &type_offset, type_strides);
    parts.groups[0] = one_value(&buffer);
    put_extents(&parts, 0, &offset, &type_offset, 1);
    put_extents(&parts, 1, sizes, type->ints, rank);
    put_extents(&parts, 2, strides, type_strides, rank);
    return finish_parts(&parts, type);
}

static Extent build_operation(Builder *b, const char *role, Extent left, Extent right)
{
    ValueId first = tn_build_extent(b, left);
    return (Extent){DYNAMIC, tn_build_binary(b, role, first, tn_build_extent(b, right))};
}

static Extent add(Builder *b, Extent left, Extent right)
{
    int64_t sum = tn_dynamic_add(left.number, right.number);
    if (sum != DYNAMIC || !left.number || !right.number)
        return sum != DYNAMIC ? known(sum) : left.number ? left : right;
    return build_operation(b, "add", left, right);
}

static Extent multiply(Builder *b, Extent left, Extent right)
{
    int64_t product = tn_dynamic_multiply(left.number, right.number);
    if (product != DYNAMIC || left.number == 1 || right.number == 1)
        return product != DYNAMIC ? known(product) : left.number == 1 ? right : left;
    return build_operation(b, "multiply", left, right);
}

/* How far the last index lies from the first. A dynamic size may be 0, so it counts in full. */
static Extent reach(Builder *b, Extent size, Extent stride)
{
    return multiply(b, size.number > 0 ? known(size.number - 1) : size, stride);
}

/* A memref type with its layout read out. */
typedef struct {
    const Type *type;
    Extent *sizes;
    ValueIds dynamic_sizes;
    int64_t offset, *strides;
    bool is_strided;
} Shape;

/* Lays a flat buffer out as the type says. Each dynamic stride steps over all that is placed so
 * far. */
static ValueId allocate_strided(Builder *b, Arena *scratch, Allocator allocator, const Shape *shape,
                                int64_t alignment)
{
    uint32_t rank = type_rank(shape->type);
    Extent *strides = ARENA_ARRAY(scratch, Extent, rank), below = known(0), above = known(1);
    for (uint32_t i = 0; i < rank; i++) {
        int64_t stride = shape->strides[i];
        strides[i] = known(stride);
        if (stride != DYNAMIC && stride < 0)
            below = add(b, below, reach(b, shape->sizes[i], known(-stride)));
        else if (stride != DYNAMIC)
            above = add(b, above, reach(b, shape->sizes[i], known(stride)));
    }
    for (uint32_t i = rank; i-- > 0;) {
        if (shape->strides[i] == DYNAMIC) {
            strides[i] = add(b, below, above);
            above = add(b, above, reach(b, shape->sizes[i], strides[i]));
        }
    }
    Extent offset = shape->offset == DYNAMIC ? below : known(shape->offset),
           total = add(b, offset, above);
    const Type *flat = tn_memref_type(b->unit->ctx, shape->type->type, &total.number, 1, NULL,
                                      memref_space(shape->type));
    ValueId room = tn_build_allocation(
        b, allocator, flat, total.number == DYNAMIC ? one_value(&total.value) : (ValueIds){0},
        alignment);
    return tn_build_reinterpret(b, tn_named(b, room, "room"), shape->type, offset, shape->sizes,
                                strides);
}

/* Whether a buffer with no layout is sure to have every stride, and the offset, that the type
 * fixes. */
static bool admits_plain_buffer(const Shape *shape)
{
    int64_t plain = 1;
    for (uint32_t i = type_rank(shape->type); i-- > 0;
         plain = tn_dynamic_multiply(plain, shape->type->ints[i]))
        if (shape->strides[i] != DYNAMIC && shape->strides[i] != plain)
            return false;
    return shape->offset == DYNAMIC || !shape->offset;
}

static ValueId allocate_like(Builder *b, Arena *scratch, Allocator allocator, const Shape *shape,
                             int64_t alignment)
{
    const Type *type = shape->type;
    if (!memref_layout(type) || !shape->is_strided)
        return tn_build_allocation(b, allocator, type, shape->dynamic_sizes, alignment);
    if (!admits_plain_buffer(shape))
        return allocate_strided(b, scratch, allocator, shape, alignment);
    const Type *plain = tn_memref_type(b->unit->ctx, type->type, type->ints, type_rank(type), NULL,
                                       memref_space(type));
    ValueId room = tn_build_allocation(b, allocator, plain, shape->dynamic_sizes, alignment);
    return tn_build_unary(b, "cast", tn_named(b, room, "room"), type);
}

/* Only MLIR's own lowering can find an unknown rank, or the symbols of a layout, at run time. */
static bool needs_clone(const Type *type, bool is_strided)
{
    const Attr *layout = memref_layout(type);
    return !is_strided && !(attr_is(layout, ATTR_MAP) && !map_symbol_count(layout));
}

bool tn_can_duplicate(Context *ctx, Allocator allocator, const Type *type)
{
    if (!allocator.resource->allocate.size || !type_is_ranked(type))
        return false;
    const OpDef *def = tn_registry_op(context_registry(ctx), allocator.resource->allocate);
    Arena *scratch = tn_scratch_open(ctx);
    bool is_strided =
        tn_memref_strides(type, &(int64_t){0}, ARENA_ARRAY(scratch, int64_t, type_rank(type)));
    tn_scratch_close(ctx, scratch);
    return !needs_clone(type, is_strided) &&
           (tn_def_sizes_group(def) >= 0 || !tn_dynamic_size_count(type)) &&
           tn_type_in_class(type,
                            &def_group(def, tn_def_effect(def, EFFECT_ALLOCATE)->target)->allowed);
}

static ValueId duplicate(Builder *b, Allocator allocator, ValueId buffer, int64_t alignment)
{
    Arena *scratch = tn_scratch_open(b->unit->ctx);
    const Type *type = value_type(b->unit, buffer);
    uint32_t rank = type_rank(type);
    Shape shape = {type, ARENA_ARRAY(scratch, Extent, rank),
                   .strides = ARENA_ARRAY(scratch, int64_t, rank)};
    shape.is_strided =
        type_is_ranked(type) && tn_memref_strides(type, &shape.offset, shape.strides);
    ValueId copy = {0};
    if (needs_clone(type, shape.is_strided)) {
        copy = tn_build_unary(b, "clone", buffer, type);
    } else {
        for (uint32_t i = 0; i < rank; i++)
            if ((shape.sizes[i] = tn_build_size(b, buffer, i)).number == DYNAMIC)
                VEC_PUSH(scratch, shape.dynamic_sizes, shape.sizes[i].value);
        copy = allocate_like(b, scratch, allocator, &shape, alignment);
        tn_build_copy(b, allocator, buffer, copy);
    }
    tn_scratch_close(b->unit->ctx, scratch);
    return tn_named(b, copy, "copy");
}

ValueId tn_build_duplicate(Builder *b, Allocator allocator, ValueId buffer, int64_t alignment)
{
    ValueId source = tn_build_in_space(b, buffer, allocator.space);
    return tn_build_in_space(b, duplicate(b, allocator, source, alignment),
                             memref_space(value_type(b->unit, buffer)));
}
