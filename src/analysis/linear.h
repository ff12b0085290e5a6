/* linear.h: indices and offsets as sums of a number and multiples of unknowns, such as 4*%i + 8.
 * Sums are interned, so two that differ only in their number are seen to. */
#ifndef TENURE_ANALYSIS_LINEAR_H
#define TENURE_ANALYSIS_LINEAR_H

#include "analysis/flow.h"

/* It is packed, since each view and each access of a function has several. */
typedef struct __attribute__((packed, aligned(4))) {
    uint32_t sum; /* its multiples of unknowns; 0 for none */
    int64_t number;
} Linear;

typedef struct {
    Arena *arena;
    const Flow *flow;
    VEC(const struct Sum *) sums;
    TextMap interned;
    uint32_t *places; /* by value: where it is among the known ones, plus one */
    VEC(Linear) known;
} Algebra;

Algebra tn_algebra(Arena *arena, const Flow *flow);

static inline Linear linear_number(int64_t number)
{
    return (Linear){0, number};
}

static inline bool linear_equal(Linear a, Linear b)
{
    return a.sum == b.sum && a.number == b.number;
}

/* An index, seen through constants, sums, products and affine maps. */
Linear tn_linear_of(Algebra *algebra, ValueId value);

/* An unknown that belongs to a value, such as one of a memref's strides. `which` tells them apart.
 */
Linear tn_linear_unknown(Algebra *algebra, ValueId value, uint32_t which);

/* One result of a map, on a run of the op's operands. */
Linear tn_linear_mapped(Algebra *algebra, const Attr *map, uint32_t result, OpId op, Span inputs);

Linear tn_linear_add(Algebra *algebra, Linear a, Linear b);
Linear tn_linear_multiply(Algebra *algebra, Linear a, Linear b);

/* When the last of its unknowns is defined. */
uint32_t tn_linear_time(const Algebra *algebra, Linear a);

#endif
