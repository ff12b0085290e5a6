/* spelling.c: finds the name that a mistyped one was meant to be. */
#include <string.h>

#include "tenure.h"

enum { LONGEST_NAME = 80 };

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's distance, one row at a time. `typed` has at most LONGEST_NAME bytes. */
static size_t distance(const char *typed, size_t size, const char *name)
{
    size_t row[LONGEST_NAME + 1];
    for (size_t i = 0; i <= size; i++)
        row[i] = i;
    for (; *name; name++) {
        size_t diagonal = row[0]++;
        for (size_t i = 1; i <= size; i++) {
            size_t replaced = diagonal + (typed[i - 1] != *name);
            diagonal = row[i];
            row[i] = least(replaced, least(row[i], row[i - 1]) + 1);
        }
    }
    return row[size];
}

const char *tn_nearest_name(const char *typed, const char *(*name_at)(size_t index))
{
    size_t size = strlen(typed), best = 1 + least(size / 4, 3);
    const char *nearest = NULL;
    for (size_t i = 0; size <= LONGEST_NAME && name_at(i); i++) {
        size_t found = distance(typed, size, name_at(i));
        if (found < best) {
            best = found;
            nearest = name_at(i);
        }
    }
    return nearest;
}
