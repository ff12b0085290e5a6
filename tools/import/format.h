/* format.h: the items of a format, as they are translated. */
#ifndef TENURE_TOOLS_IMPORT_FORMAT_H
#define TENURE_TOOLS_IMPORT_FORMAT_H

#include "import/op.h"

typedef struct {
    const char *text;
    Part *part;   /* which it writes, or whose type it writes; then it can decide a group */
    Part *opener; /* the part that it starts with, if it does */
    bool is_type;
    bool may_be_empty;
} Item;

/* guards.c: the hooks to put after a format whose outermost items are these. */
const char *guards_for(const Op *op, List items);

#endif
