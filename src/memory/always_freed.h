/* always_freed.h: whether the program itself frees a buffer on every path. */
#ifndef TENURE_MEMORY_ALWAYS_FREED_H
#define TENURE_MEMORY_ALWAYS_FREED_H

#include "memory/lifetime.h"

/* Whether the root dies only at a free, or at a call that always frees that argument. No other root
 * may hold the buffer, so a wrong answer can only be a no. */
bool tn_is_always_freed(Model *model, Liveness *live, uint32_t root);

/* Sets `may_miss_its_free` for the function's arguments, and returns whether any is newly set. */
bool tn_note_missed_frees(Model *model, Liveness *live);

/* Sets it for every argument of a cycle of calls, for those who will not wait until it settles. */
void tn_assume_missed_frees(Program *program, IndexList cycle);

#endif
