/* build_duplicate.c: makes a new buffer with another's type and contents. MLIR cannot lower an
 * allocation that has a layout, so such a buffer is a view of a plain one that is large enough. */
#include "analysis/effects.h"
#include "pass/build_memory.h"

/* How far the last index lies from the first. A dynamic size may be 0, so it counts in full. */
static Extent reach(Builder *b, Extent size, Extent stride)
{
    return tn_extent_product(b, size.number > 0 ? known_extent(size.number - 1) : size, stride);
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
    Extent *strides = ARENA_ARRAY(scratch, Extent, rank), below = known_extent(0),
           above = known_extent(1);
    for (uint32_t i = 0; i < rank; i++) {
        int64_t stride = shape->strides[i];
        strides[i] = known_extent(stride);
        if (stride != DYNAMIC && stride < 0)
            below = tn_extent_sum(b, below, reach(b, shape->sizes[i], known_extent(-stride)));
        else if (stride != DYNAMIC)
            above = tn_extent_sum(b, above, reach(b, shape->sizes[i], known_extent(stride)));
    }
    for (uint32_t i = rank; i-- > 0;) {
        if (shape->strides[i] == DYNAMIC) {
            strides[i] = tn_extent_sum(b, below, above);
            above = tn_extent_sum(b, above, reach(b, shape->sizes[i], strides[i]));
        }
    }
    Extent offset = shape->offset == DYNAMIC ? below : known_extent(shape->offset),
           total = tn_extent_sum(b, offset, above);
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
    return !is_strided && !memref_is_ambiguous(type) &&
           !(attr_is(layout, ATTR_MAP) && !map_symbol_count(layout));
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
