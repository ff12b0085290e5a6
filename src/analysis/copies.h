/* copies.h: which copies MLIR lowers to a call of `memrefCopy`, in its runtime library. */
#ifndef TENURE_ANALYSIS_COPIES_H
#define TENURE_ANALYSIS_COPIES_H

#include "ir/ir.h"

/* Whether the op is a plain copy that one `memcpy` may not be able to do. */
bool tn_is_strided_copy(const Unit *u, OpId op);

#endif
