/* stored.h: frees the buffers that no single name can own: those in containers, and those whose
 * address or task outlives their name.
 *
 * This runs before the rest of deallocation, and writes out in the IR how each such buffer ends.
 * The rest then sees a captured buffer, and leaves it alone. There are four ways, from the tightest
 * to the most general:
 *
 *     cells.c       A local container of one element becomes a value, which needs nothing more.
 *     owning.c      Each buffer is new and has one place, so that place frees it.
 *     globals.c     The same for a private global, with a flag beside each place.
 *     deferring.c   A list gathers the buffers at run time, and frees them once nothing that may
 *                   lead to one is live.
 *
 * Where the program frees only some of the buffers, hand_frees.c lets a way replace its frees.
 *
 * One way serves a whole cluster of memory/clusters.h, in every function that the cluster reaches.
 * So a callee gets a version for each way in which it is called, and the original keeps its ABI. */
#ifndef TENURE_PASS_DEALLOC_STORED_STORED_H
#define TENURE_PASS_DEALLOC_STORED_STORED_H

#include "memory/model.h"
#include "pass/pass.h"

typedef struct Stored Stored;

/* Whether the run's units have a container, take an address or start a task. */
bool tn_may_need_stored(const PassRun *run);

void tn_promote_cells(const PassRun *run);

/* `program` is new, and `summarize` adds to a summary what deallocation will make of the function.
 * The versions that this makes are added to the run's units. */
Stored *tn_free_stored(PassRun *run, Program *program, void (*summarize)(Model *),
                       bool all_keep_abi);

typedef enum { NOT_STUDIED, STUDIED, STUDIED_VERSION } Standing;

/* Adds what was learnt of a function's arguments to its summary in a later program. A function that
 * was studied has had its warnings, but for buffers that are ESCAPE_LOST. */
Standing tn_pass_on_findings(const Stored *stored, Program *later, uint32_t function);

/* Tells each list whether a call's result is its to free, now that callees say so. */
void tn_settle_list_flags(const Stored *stored, Program *later);

#endif
