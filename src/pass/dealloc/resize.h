/* resize.h: spells out an op that resizes a one-dimensional buffer. */
#ifndef TENURE_PASS_DEALLOC_RESIZE_H
#define TENURE_PASS_DEALLOC_RESIZE_H

#include "pass/dealloc/convention.h"
#include "pass/pass.h"

/* With `frees` off, the old buffer is left for the deallocation pass. */
void tn_expand_resize(Unit *u, OpId op, bool frees);

/* resized_arguments.c: expands, with no free, those that take a buffer which their function
 * borrows. */
void tn_expand_resized_arguments(const PassRun *run, Signatures signatures);

#endif
