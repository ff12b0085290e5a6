/* formula.c: arithmetic on polynomials and on their ranges. A formula has few terms, so each
 * operation takes constant time. */
#include "memory/formula.h"

#include "base/order.h"

/* A formula that is being added up. */
typedef struct {
    Size size;
    Monomial terms[MAX_MONOMIALS];
} Sum;

static uint64_t factor_key(Factor factor)
{
    return pair_key(factor.value.index, factor.dim);
}

int tn_compare_products(const Monomial *a, const Monomial *b)
{
    for (uint32_t i = 0; a->degree == b->degree && i < a->degree; i++)
        if (factor_key(a->factors[i]) != factor_key(b->factors[i]))
            return factor_key(a->factors[i]) < factor_key(b->factors[i]) ? -1 : 1;
    return (int)b->degree - (int)a->degree;
}

/* The constant counts as the term after the last. */
static Monomial term_at(Size size, uint32_t index)
{
    return index < size.count ? size.terms[index] : (Monomial){.coefficient = size.number};
}

static void join_term(Sum *sum, Monomial term, int64_t (*join)(int64_t, int64_t))
{
    uint32_t place = 0;
    while (place < sum->size.count && tn_compare_products(&sum->terms[place], &term) < 0)
        place++;
    Monomial *slot = &sum->terms[place];
    if (!size_is_known(sum->size) || !term.coefficient)
        return;
    if (!term.degree) {
        sum->size.number = join(sum->size.number, term.coefficient);
    } else if (place < sum->size.count && !tn_compare_products(slot, &term)) {
        slot->coefficient = join(slot->coefficient, term.coefficient);
    } else if (sum->size.count == MAX_MONOMIALS) {
        sum->size.number = DYNAMIC;
    } else {
        memmove(slot + 1, slot, (sum->size.count++ - place) * sizeof *slot);
        *slot = term;
        slot->coefficient = join(0, term.coefficient);
    }
}

static Size finish(Arena *arena, Sum *sum)
{
    Size size = {sum->size.number, sum->size.least, sum->size.most, 0, NULL};
    for (uint32_t i = 0; i < sum->size.count; i++) {
        size.number = sum->terms[i].coefficient == DYNAMIC ? DYNAMIC : size.number;
        if (sum->terms[i].coefficient)
            sum->terms[size.count++] = sum->terms[i];
    }
    size.count = size_is_known(size) ? size.count : 0;
    size.terms = size.count ? arena_copy(arena, sum->terms, size.count * sizeof(Monomial)) : NULL;
    return size_number(size) == DYNAMIC ? size : size_of_number(size.number);
}

Size tn_size_of_factor(Arena *arena, Factor factor, int64_t least, int64_t most)
{
    if (least == most)
        return size_of_number(least);
    return (Size){0, least, most, 1,
                  arena_copy(arena, &(Monomial){1, 1, {factor}}, sizeof(Monomial))};
}

static Size join_sizes(Arena *arena, Size range, Size a, Size b, int64_t (*join)(int64_t, int64_t))
{
    Sum sum;
    sum.size = (Size){size_is_known(a) && size_is_known(b) ? join(a.number, b.number) : DYNAMIC,
                      range.least, range.most, 0, NULL};
    for (uint32_t i = 0; i < a.count + b.count; i++)
        join_term(&sum, i < a.count ? a.terms[i] : b.terms[i - a.count], join);
    return finish(arena, &sum);
}

/* The program's arithmetic wraps, so a range with an end that overflows says nothing. */
Size tn_size_add(Arena *arena, Size a, Size b)
{
    Size range = {0};
    bool wraps = __builtin_add_overflow(a.least, b.least, &range.least) ||
                 __builtin_add_overflow(a.most, b.most, &range.most);
    return join_sizes(arena, wraps ? UNKNOWN_SIZE : range, a, b, tn_dynamic_add);
}

Size tn_size_cover(Arena *arena, Size a, Size b)
{
    return join_sizes(arena, UNKNOWN_SIZE, a, b, max_i64);
}

static Size range_of_product(Size a, Size b)
{
    Size range = {.least = INT64_MAX, .most = INT64_MIN};
    for (int corner = 0; corner < 4; corner++) {
        int64_t product;
        if (__builtin_mul_overflow(corner & 1 ? a.least : a.most, corner & 2 ? b.least : b.most,
                                   &product))
            return (Size){.least = INT64_MIN, .most = INT64_MAX};
        range =
            (Size){.least = min_i64(range.least, product), .most = max_i64(range.most, product)};
    }
    return range;
}

static Monomial multiply_terms(Monomial a, Monomial b)
{
    Monomial term = {tn_dynamic_multiply(a.coefficient, b.coefficient), .degree = 0};
    if (a.degree + b.degree > MAX_FACTORS)
        return (Monomial){.coefficient = DYNAMIC};
    for (uint32_t i = 0, k = 0; i < a.degree || k < b.degree;) {
        bool is_left =
            k == b.degree || (i < a.degree && factor_key(a.factors[i]) < factor_key(b.factors[k]));
        term.factors[term.degree++] = is_left ? a.factors[i++] : b.factors[k++];
    }
    return term;
}

Size tn_size_multiply(Arena *arena, Size a, Size b)
{
    if (size_number(a) != DYNAMIC && size_number(b) != DYNAMIC)
        return size_of_number(tn_dynamic_multiply(a.number, b.number));
    Sum sum;
    sum.size = range_of_product(a, b);
    sum.size.number = size_is_known(a) && size_is_known(b) ? 0 : DYNAMIC;
    for (uint32_t i = 0; i <= a.count; i++)
        for (uint32_t k = 0; k <= b.count; k++)
            join_term(&sum, multiply_terms(term_at(a, i), term_at(b, k)), tn_dynamic_add);
    return finish(arena, &sum);
}

bool tn_sizes_equal(Size a, Size b)
{
    bool are_equal = size_is_known(a) && a.number == b.number && a.count == b.count;
    for (uint32_t i = 0; are_equal && i < a.count; i++)
        are_equal = a.terms[i].coefficient == b.terms[i].coefficient &&
                    !tn_compare_products(&a.terms[i], &b.terms[i]);
    return are_equal;
}
