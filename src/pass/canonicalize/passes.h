/* passes.h: --canonicalize and --symbol-dce. */
#ifndef TENURE_PASS_CANONICALIZE_PASSES_H
#define TENURE_PASS_CANONICALIZE_PASSES_H

#include "pass/pass.h"

extern const Pass tn_canonicalize, tn_symbol_dce;

#endif
