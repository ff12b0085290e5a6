/* pack_gaps.h: the text of a `gaps` cell, such as `2-5 7-10@0:4`. */
#ifndef TENURE_TOOLS_TENURE_PACK_GAPS_H
#define TENURE_TOOLS_TENURE_PACK_GAPS_H

#include "tenure/pack_sheet.h"

typedef struct {
    const Sheet *sheet;
    const char *text, *place;
    bool is_inclusive; /* a gap names its last moment, and not the one after */
} GapCell;

/* Gives the gaps in order of time. False once it has shown an error. The caller frees
 * `constraints->gaps` either way. */
bool gaps_read(GapCell cell, const tn_buffer *buffer, tn_buffer_constraints *constraints);

void gaps_write(const tn_buffer_constraints *constraints, FILE *output);

#endif
