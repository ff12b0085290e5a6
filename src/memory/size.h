/* size.h: the dimensions and the bytes of a function's buffers, as MLIR's lowering allocates them.
 *
 * A dimension is followed back through casts, clones, allocations, calls and arithmetic on indices,
 * until it is a formula in values about which no more is known:
 *
 *     %n = memref.dim %in, %c0
 *     %padded = arith.addi %n, %c2
 *     %a = memref.alloc(%padded) : memref<?x8xf32>       32*dim(%in, 0) + 64
 *     %tile = affine.min affine_map<(i) -> (16, 100 - i)>(%i)
 *     %b = memref.alloc(%tile) : memref<?xf32>           4*%tile, and at most 64
 *
 * Each factor dominates the buffer, and means the value that it had when the buffer was made. So
 * two buffers that are in scope together have the same dimension if its formulas are equal. A
 * factor that is no dimension may be negative, or poison, where the buffer is not made. */
#ifndef TENURE_MEMORY_SIZE_H
#define TENURE_MEMORY_SIZE_H

#include "memory/formula.h"
#include "memory/model.h"

/* Sums of many sizes below this cannot overflow. A larger buffer counts as one of unknown size. */
#define LARGEST_BUFFER ((int64_t)1 << 48)

/* One dimension of a memref or, with NO_DIMENSION, the value of an integer. It has a formula, if
 * only itself. */
Size tn_dimension(Model *model, ValueId value, uint32_t dim);

/* The bytes of a memref, from its base to its last element, or of a slot that says what it holds.
 * If `assumed` is not 0, each dimension that varies is that number, or its bound if that is less.
 * Use size_number for a static size: `number` alone is only the formula's constant term. */
Size tn_buffer_size(Model *model, ValueId buffer, int64_t assumed);

/* The bytes from one element of a memref to the next, or DYNAMIC. */
int64_t tn_element_size(Model *model, const Type *memref);

/* What a loop's counter runs through: it is at least `start`, and less than `limit`. */
typedef struct {
    OpId loop; /* None if the value is no counter. */
    Size start, limit;
    bool steps_by_one;
} Counter;

Counter tn_counter(Model *model, ValueId value);

/* The bytes of a global of this type, or DYNAMIC. */
int64_t tn_storage_size(Program *program, const Unit *u, const Type *type);

/* A formula of the call's callee, in the caller's values. There is none unless each factor is an
 * argument. */
Size tn_size_at_call(Model *model, OpId call, Size size);

/* The operands that give an allocation its dynamic dimensions. */
Span tn_allocation_sizes(const Unit *u, OpId op);

/* What a program may assume of any allocator's buffer that declares no alignment: its element's,
 * and enough to access up to 16 of its bytes as one value. `malloc` gives all 16 to any size. */
enum { MALLOC_ALIGNMENT = 16 };
int64_t tn_natural_alignment(Model *model, const Type *memref, int64_t size);

#endif
