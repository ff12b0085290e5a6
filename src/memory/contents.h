/* contents.h: which write a read sees, and whether anything sees a write. This is memory in SSA
 * form, as in LLVM's MemorySSA.
 *
 * Each alias class is a variable that every change writes. So from any access, the graph leads
 * straight to the accesses of its class that come before and after:
 *
 *     memref.store %x, %a[%i]       step 1 changes the class of %a
 *     memref.store %y, %b[%i]       step 2 is in another class
 *     %z = memref.load %a[%i]       step 3 follows step 1 directly
 *
 * A question walks at most a fixed number of steps, and then gives the cautious answer. */
#ifndef TENURE_MEMORY_CONTENTS_H
#define TENURE_MEMORY_CONTENTS_H

#include "memory/alias.h"

typedef enum { STEP_START, STEP_MERGE, STEP_READ, STEP_CHANGE, STEP_EXIT } StepKind;

/* A node of the graph. Reads and exits have no successors. */
typedef struct {
    StepKind kind : 8;
    bool is_gradual; /* its op's regions run in between its own accesses */
    uint32_t time, access;
} Step;

typedef struct Contents {
    Aliasing *aliasing;
    VEC(Step) steps;
    Graph graph;
    uint32_t *first_step, *change_step; /* by access */
    bool *holds_accesses;     /* by op: something in its regions accesses memory or calls */
    uint32_t *visited, round; /* by step: the last walk that reached it */
    Indices work;
    OpId obstacle; /* after a walk that failed: the op in the way, if there was one */
} Contents;

Contents *tn_model_contents(Model *model);

/* Whether what an access covers is as it was at a time that dominates it. Erased ops do not count.
 */
bool tn_unchanged_since(Contents *contents, uint32_t access, uint32_t time);

/* Whether every path overwrites or frees what a write covers, or ends its life, before a read. */
bool tn_write_is_dead(Contents *contents, uint32_t access);

#endif
