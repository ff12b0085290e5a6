/* bits.h: builds llvm ops that see a value as the bytes that it has in memory. */
#ifndef TENURE_PASS_PROMOTE_BITS_H
#define TENURE_PASS_PROMOTE_BITS_H

#include "analysis/data_layout.h"
#include "pass/build.h"

static inline const Type *tn_bits_type(Context *ctx, int64_t size)
{
    return tn_integer_type(ctx, (uint32_t)(8 * size));
}

/* Whether a value of the type can be turned into an integer and back. */
bool tn_bits_can_hold(DataLayout *layout, const Type *type);

/* Whether it also has a value for every pattern of its bytes, as i1 has not. */
bool tn_bits_fill_bytes(DataLayout *layout, const Type *type);

/* An op of one operand group for each operand, with one result unless `result` is NULL. */
OpId tn_bits_build(Builder *b, const char *role, ValueIds operands, const Type *result);

ValueId tn_bits_constant(Builder *b, const Type *type, int64_t value);

/* What a load of `type` would give, `offset` bytes into a stored `whole`. */
ValueId tn_bits_extract(Builder *b, DataLayout *layout, ValueId whole, int64_t offset,
                        const Type *type);

/* A stored `whole`, after `part` is stored `offset` bytes into it. */
ValueId tn_bits_insert(Builder *b, DataLayout *layout, ValueId whole, int64_t offset, ValueId part);

/* The value of `type` that has this i8 in every byte. */
ValueId tn_bits_repeat(Builder *b, DataLayout *layout, ValueId byte, const Type *type);

#endif
