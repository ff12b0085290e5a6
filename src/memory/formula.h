/* formula.h: sizes as polynomials in the values of one function.
 *
 *     memref.alloc(%n) : memref<?x1024xf32>       4096*%n
 *     two of those, and a memref<128xf32>         8192*%n + 512
 *
 * A formula is always multiplied out, with its terms and their factors in order and no term of
 * zero. So two that are equal as polynomials are equal member by member. A formula never changes,
 * and may share its terms with another. */
#ifndef TENURE_MEMORY_FORMULA_H
#define TENURE_MEMORY_FORMULA_H

#include "ir/ir.h"

#define NO_DIMENSION UINT32_MAX
enum { MAX_FACTORS = 6, MAX_MONOMIALS = 16 };

/* An integer value, or one dimension of a buffer. */
typedef struct {
    ValueId value;
    uint32_t dim;
} Factor;

typedef struct {
    int64_t coefficient;
    uint32_t degree;
    Factor factors[MAX_FACTORS];
} Monomial;

typedef struct {
    int64_t number;      /* The constant term. It is DYNAMIC if there is no formula. */
    int64_t least, most; /* Its range at run time, which is all of int64_t if nothing is known. */
    uint32_t count;
    const Monomial *terms;
} Size;

#define UNKNOWN_SIZE ((Size){DYNAMIC, INT64_MIN, INT64_MAX, 0, NULL})

static inline Size size_of_number(int64_t number)
{
    return number == DYNAMIC ? UNKNOWN_SIZE : (Size){number, number, number, 0, NULL};
}

/* DYNAMIC unless it is the same on every run. */
static inline int64_t size_number(Size size)
{
    return size.count ? DYNAMIC : size.number;
}

static inline bool size_is_known(Size size)
{
    return size.number != DYNAMIC;
}

Size tn_size_of_factor(Arena *arena, Factor factor, int64_t least, int64_t most);

/* A result that overflows, or has too many terms or factors, has no formula. It may have a range.
 */
Size tn_size_add(Arena *arena, Size a, Size b);
Size tn_size_multiply(Arena *arena, Size a, Size b);

/* The larger coefficient of each product. That covers both sizes, unless a factor is negative. */
Size tn_size_cover(Arena *arena, Size a, Size b);

/* False too if either has no formula. */
bool tn_sizes_equal(Size a, Size b);

/* Orders terms by their factors alone, and is 0 for two multiples of one product. */
int tn_compare_products(const Monomial *a, const Monomial *b);

#endif
