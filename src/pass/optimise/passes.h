/* passes.h: the passes that remove and move what effects allow. */
#ifndef TENURE_PASS_OPTIMISE_PASSES_H
#define TENURE_PASS_OPTIMISE_PASSES_H

#include "pass/pass.h"

extern const Pass tn_cse, tn_affine_scalrep, tn_code_motion, tn_affine_code_motion, tn_carrying;

#endif
