/* resize.h: spells out an op that resizes a one-dimensional buffer. */
#ifndef TENURE_PASS_DEALLOC_RESIZE_H
#define TENURE_PASS_DEALLOC_RESIZE_H

#include "ir/edit.h"

/* With `frees` off, the old buffer is left for the deallocation pass. */
void tn_expand_resize(Unit *u, OpId op, bool frees);

#endif
