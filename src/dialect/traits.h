/* traits.h: the dictionary that describes a nest of loops, in linalg.generic and vector.contract.
 * It holds an indexing map for each operand, and a kind of iterator for each loop. */
#ifndef TENURE_DIALECT_TRAITS_H
#define TENURE_DIALECT_TRAITS_H

#include "dialect/common.h"

/* A vector counts as one element of a linalg op, and so has no dimensions to index. */
static inline uint32_t indexed_rank(const Type *type)
{
    return type->kind == TYPE_VECTOR ? 0 : type_rank(type);
}

/* Checks that `maps` has one affine map for each operand, all over the same loops. Their number
 * is that of `iterators`, which may be NULL. */
bool tn_verify_indexing_maps(Verifier *v, const Unit *u, OpId op, const Attr *maps,
                             const Attr *iterators);

/* Checks the rank of each operand against its map, and that each loop has one size. */
bool tn_verify_loop_sizes(Verifier *v, const Unit *u, OpId op, const Attr *maps,
                          uint32_t (*rank_of)(const Type *));

/* MLIR compares the sizes of operands only if all are known and none is zero. */
bool tn_has_static_operands(const Unit *u, OpId op);

/* Records an operand's size along a loop in `known`, which starts at zero, or checks it. */
bool tn_verify_loop_size(Verifier *v, const Unit *u, OpId op, int64_t *known, uint32_t operand,
                         uint32_t dim);

#endif
