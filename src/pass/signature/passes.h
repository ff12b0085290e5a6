/* passes.h: the passes that take results out of signatures. docs/signatures.md has the rules. */
#ifndef TENURE_PASS_SIGNATURE_PASSES_H
#define TENURE_PASS_SIGNATURE_PASSES_H

#include "pass/pass.h"

extern const Pass tn_results_to_out_params, tn_drop_equivalent_results;

#endif
