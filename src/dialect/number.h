/* number.h: scalar constants as numbers to compute with: integers of 1 to 64 bits, f32 and f64.
 * An index has 64 bits. */
#ifndef TENURE_DIALECT_NUMBER_H
#define TENURE_DIALECT_NUMBER_H

#include "ir/ir.h"

/* Bits with no sign of their own. Those above the width are zero. */
typedef struct {
    uint64_t bits;
    uint32_t width;
} Integer;

static inline Integer integer_of(uint64_t bits, uint32_t width)
{
    return (Integer){bits & UINT64_MAX >> (64 - width), width};
}

static inline int64_t integer_signed(Integer x)
{
    uint64_t sign = (uint64_t)1 << (x.width - 1);
    return (int64_t)((x.bits ^ sign) - sign);
}

/* 0 for any type but an index or an integer of 1 to 64 bits. */
static inline uint32_t integer_width(const Type *type)
{
    if (type->kind == TYPE_INDEX)
        return 64;
    return type->kind == TYPE_INTEGER && type->number <= 64 ? (uint32_t)type->number : 0;
}

static inline bool type_is_real(const Type *type)
{
    return type->kind == TYPE_FLOAT && (text_is(type->text, "f32") || text_is(type->text, "f64"));
}

/* These are false if the value, which may be none, is not such a constant. */
bool tn_value_integer(const Unit *u, ValueId value, Integer *integer);
bool tn_value_real(const Unit *u, ValueId value, double *real);

/* Rounds to the type, and spells the number so that it reads back exactly. NULL for a NaN, whose
 * bits depend on the machine. */
const Attr *tn_real_attr(Context *ctx, const Type *type, double real);

uint64_t tn_real_bits(const Type *type, double real);
double tn_real_of_bits(const Type *type, uint64_t bits);

#endif
