/* build_memory.h: makes the ops that allocate, copy and free buffers, as their resource names them.
 */
#ifndef TENURE_PASS_BUILD_MEMORY_H
#define TENURE_PASS_BUILD_MEMORY_H

#include "analysis/allocator.h"
#include "pass/build.h"

/* The buffer as a memref of this memory space. */
ValueId tn_build_in_space(Builder *b, ValueId buffer, const Attr *space);

/* `sizes` has one value for each dynamic size. An alignment of 0 asks for none. */
ValueId tn_build_allocation(Builder *b, Allocator allocator, const Type *type, ValueIds sizes,
                            int64_t alignment);
void tn_build_free(Builder *b, Allocator allocator, ValueId buffer);

/* The bytes of `arena` from `shift` on, as a buffer of this type. */
ValueId tn_build_view(Builder *b, ValueId arena, ValueId shift, const Type *type, ValueIds sizes);

/* The allocation behind a buffer that may be a view, as this allocator's free can take it. That is
 * the buffer itself where its layout or the free rules a base buffer out. */
ValueId tn_build_base(Builder *b, Allocator allocator, ValueId buffer);
const Type *tn_base_type(Context *ctx, Allocator allocator, const Type *type);

/* Its results are a strided buffer's base, its offset, its sizes and its strides. */
OpId tn_build_metadata(Builder *b, ValueId buffer);

/* `map` leads from the indices to the subscripts, and is NULL if they are the subscripts. */
ValueId tn_build_load(Builder *b, ValueId buffer, ValueIds indices, const Attr *map);
void tn_build_store(Builder *b, ValueId value, ValueId buffer, ValueIds indices, const Attr *map);

void tn_build_copy(Builder *b, Allocator allocator, ValueId from, ValueId to);

/* An index that is a known number, or else (with DYNAMIC) a value. */
typedef struct {
    int64_t number;
    ValueId value;
} Extent;

static inline Extent known_extent(int64_t number)
{
    return (Extent){number, {0}};
}

ValueId tn_build_extent(Builder *b, Extent extent);
Extent tn_extent_sum(Builder *b, Extent left, Extent right);
Extent tn_extent_product(Builder *b, Extent left, Extent right);
Extent tn_build_size(Builder *b, ValueId buffer, uint32_t dim);

/* The memory of `buffer` seen as `type`, with one size and one stride for each of its dimensions.
 */
ValueId tn_build_reinterpret(Builder *b, ValueId buffer, const Type *type, Extent offset,
                             const Extent *sizes, const Extent *strides);

/* build_duplicate.c: whether the allocator's own ops can make a buffer of this type. */
bool tn_can_duplicate(Context *ctx, Allocator allocator, const Type *type);

/* A new buffer with the type and contents of `buffer`, whatever its layout. */
ValueId tn_build_duplicate(Builder *b, Allocator allocator, ValueId buffer, int64_t alignment);

#endif
