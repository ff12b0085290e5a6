/* simplify.h: reduces planned terms to those that the IR will need. */
#ifndef TENURE_PASS_SSA_SIMPLIFY_H
#define TENURE_PASS_SSA_SIMPLIFY_H

#include "analysis/terms.h"

/* Finds the simplest form of each wanted term, and of all that those need. */
void tn_terms_simplify(Terms *terms, TermIds wanted);

/* By term: whether it is, or is part of, the simplest form of a wanted term. */
bool *tn_terms_needed(const Terms *terms, TermIds wanted);

#endif
