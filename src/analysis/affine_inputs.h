/* affine_inputs.h: the values whose defining ops decide whether an affine map's operands are valid.
 */
#ifndef TENURE_ANALYSIS_AFFINE_INPUTS_H
#define TENURE_ANALYSIS_AFFINE_INPUTS_H

#include "ir/ir.h"

/* By value: whether a map or a set may depend on it, or on its size. What is defined directly in an
 * affine scope is valid whatever defines it, and is left out. */
bool *tn_affine_inputs(Arena *arena, const Unit *u);

#endif
