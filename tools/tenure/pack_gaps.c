/* pack_gaps.c: reads, checks and writes a buffer's gaps. */
#include "tenure/pack_gaps.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_SHOWN = 60 };

static bool take_number(const char **at, int64_t *value)
{
    if (!isdigit((unsigned char)(*at)[**at == '-']))
        return false;
    char *end = NULL;
    errno = 0;
    *value = strtoll(*at, &end, 10);
    *at = end;
    return errno == 0;
}

static bool take_mark(const char **at, char mark)
{
    bool is_there = **at == mark;
    *at += is_there;
    return is_there;
}

/* gap ::= number `-` number (`@` number `:` number)? */
static bool parse_gap(const char *at, tn_gap *gap)
{
    *gap = (tn_gap){0};
    if (!take_number(&at, &gap->lower) || !take_mark(&at, '-') || !take_number(&at, &gap->upper))
        return false;
    if (take_mark(&at, '@') && !(take_number(&at, &gap->window_lower) && take_mark(&at, ':') &&
                                 take_number(&at, &gap->window_upper)))
        return false;
    return !*at || *at == ' ';
}

/* NULL, or what is wrong with it. */
static const char *read_gap(const char *at, bool is_inclusive, const tn_buffer *buffer, tn_gap *gap)
{
    if (!parse_gap(at, gap))
        return "is not like 2-5, or 2-5@0:4 for one that keeps the first 4 bytes";
    if (gap->lower < buffer->lower ||
        __builtin_add_overflow(gap->upper, (int64_t)is_inclusive, &gap->upper) ||
        gap->upper > buffer->upper)
        return "is not within the buffer's lifetime";
    if (gap->upper < gap->lower)
        return "ends before it starts";
    if (gap->window_lower < 0 || gap->window_upper < gap->window_lower ||
        gap->window_upper > buffer->size)
        return "has a window that is not a range within the buffer's size";
    return NULL;
}

static int compare_gaps(const void *left, const void *right)
{
    const tn_gap *a = left, *b = right;
    return (a->lower > b->lower) - (a->lower < b->lower);
}

static const char *next_word(const char *at)
{
    at += strcspn(at, " ");
    return at + strspn(at, " ");
}

bool gaps_read(GapCell cell, const tn_buffer *buffer, tn_buffer_constraints *constraints)
{
    const char *first = cell.text + strspn(cell.text, " ");
    size_t words = 0, count = 0;
    for (const char *at = first; *at; at = next_word(at))
        words++;
    if (words == 0)
        return true;
    tn_gap *gaps = calloc(words, sizeof *gaps);
    constraints->gaps = gaps;
    if (!gaps)
        return succeeded(TN_OUT_OF_MEMORY);
    for (const char *at = first; *at; at = next_word(at)) {
        const char *fault = read_gap(at, cell.is_inclusive, buffer, &gaps[count]);
        size_t size = strcspn(at, " ");
        if (fault)
            return sheet_report(cell.sheet, TN_ERROR, cell.place, "the gap '%.*s' %s",
                                size < LONGEST_SHOWN ? (int)size : LONGEST_SHOWN, at, fault);
        count += gaps[count].lower < gaps[count].upper;
    }
    qsort(gaps, count, sizeof *gaps, compare_gaps);
    for (size_t i = 1; i < count; i++)
        if (gaps[i].lower < gaps[i - 1].upper)
            return sheet_report(cell.sheet, TN_ERROR, cell.place,
                                "two of these gaps overlap at time %" PRId64, gaps[i].lower);
    constraints->gap_count = count;
    return true;
}

void gaps_write(const tn_buffer_constraints *constraints, FILE *output)
{
    for (size_t i = 0; i < constraints->gap_count; i++) {
        tn_gap gap = constraints->gaps[i];
        fprintf(output, "%s%" PRId64 "-%" PRId64, i ? " " : "", gap.lower, gap.upper);
        if (gap.window_lower < gap.window_upper)
            fprintf(output, "@%" PRId64 ":%" PRId64, gap.window_lower, gap.window_upper);
    }
}
