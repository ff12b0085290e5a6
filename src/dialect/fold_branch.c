/* fold_branch.c: which way control goes when a condition or a flag is constant. */
#include <stdlib.h>

#include "dialect/fold.h"

/* by_truth(condition): the first if it holds, or else the second. */
static uint32_t pick_by_truth(const Unit *u, OpId op, const Call *call)
{
    Integer condition;
    return tn_value_integer(u, named_operand(u, op, call, 0), &condition) ? !condition.bits
                                                                          : UNDECIDED;
}

/* idle_if_true(condition) */
static bool is_true(const Unit *u, OpId op, const Call *call)
{
    return pick_by_truth(u, op, call) == 0;
}

/* first_unless([attr]) */
static uint32_t pick_first(const Unit *u, OpId op, const Call *call)
{
    return named_attr(u, op, call, 0) ? UNDECIDED : 0;
}

/* counts_from(lower) */
static Folded find_start(const Unit *u, OpId op, const Call *call)
{
    return folded_value(named_operand(u, op, call, 0));
}

static const char *next_element(const char *at)
{
    return at + strspn(at, "[], \t\r\n");
}

/* Reads one element of a dense constant and steps over it. False if it is not a plain number. */
static bool read_case(const char **at, uint64_t *bits)
{
    const char *start = *at;
    size_t sign = *start == '-';
    *at = next_element(start + strcspn(start, ",]>/"));
    if (!is_digit(start[sign])) {
        *bits = *start == 't';
        return *start == 't' || *start == 'f';
    }
    *bits = strtoull(start, NULL, start[sign + 1] == 'x' ? 16 : 10);
    return true;
}

/* A splat's one element stands for its first case, which is the one that counts. */
static uint32_t find_in_elements(const Attr *cases, Integer flag)
{
    if (!text_starts_with(cases->text, text_of("dense<")))
        return UNDECIDED;
    const char *at = next_element(cases->text.at + strlen("dense<"));
    for (uint32_t place = 1; *at != '>'; place++) {
        uint64_t bits = 0;
        if (!read_case(&at, &bits))
            return UNDECIDED;
        if (integer_of(bits, flag.width).bits == flag.bits)
            return place;
    }
    return 0;
}

/* by_case(flag, cases): the default comes first, and then one for each case. */
static uint32_t pick_by_case(const Unit *u, OpId op, const Call *call)
{
    const Attr *cases = named_attr(u, op, call, 1);
    Integer flag;
    if (!tn_value_integer(u, named_operand(u, op, call, 0), &flag))
        return UNDECIDED;
    if (attr_is(cases, ATTR_ELEMENTS))
        return find_in_elements(cases, flag);
    if (cases && (cases->kind != ATTR_DENSE_ARRAY || cases->item_count))
        return UNDECIDED;
    for (uint32_t i = 0; cases && i < cases->int_count; i++)
        if (integer_of((uint64_t)cases->ints[i], flag.width).bits == flag.bits)
            return i + 1;
    return 0;
}

const Hook tn_fold_branch_hooks[] = {
    {"by_truth", .pick = pick_by_truth, .is_by_truth = true},
    {"by_case", .pick = pick_by_case},
    {"first_unless", .pick = pick_first},
    {"idle_if_true", .is_idle = is_true},
    {"counts_from", .start = find_start},
    {0},
};
