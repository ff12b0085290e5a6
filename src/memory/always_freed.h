/* always_freed.h: whether the program itself frees a buffer on every path. */
#ifndef TENURE_MEMORY_ALWAYS_FREED_H
#define TENURE_MEMORY_ALWAYS_FREED_H

#include "memory/lifetime.h"

/* Whether the root dies only at a free, or at a call that always frees that argument. `may_keep`
 * says, by function and argument, that some path does not. No other root may hold the buffer, so a
 * wrong answer can only be a no. */
bool tn_is_always_freed(Model *model, Liveness *live, bool *const *may_keep, uint32_t root);

#endif
