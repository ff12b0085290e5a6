/* versions.h: memory in SSA form. Each alias class is a variable that every change writes, so from
 * any touch the graph leads straight to the touches of its class that come before and after.
 * A question walks at most a fixed number of steps, and then gives the cautious answer. */
#ifndef TENURE_PASS_OPTIMISE_VERSIONS_H
#define TENURE_PASS_OPTIMISE_VERSIONS_H

#include "analysis/alias.h"
#include "pass/ssa/terms.h"

typedef enum { STEP_START, STEP_MERGE, STEP_READ, STEP_CHANGE, STEP_EXIT } StepKind;

/* A node of the graph. Reads and exits have no successors. */
typedef struct {
    StepKind kind;
    uint32_t time, touch;
    bool is_gradual; /* its op's regions run in between its own touches */
    TermId before;
} Step;

typedef struct {
    Aliasing *aliasing;
    VEC(Step) steps;
    Graph graph;
    uint32_t *first_step, *change_step; /* by touch */
    bool *holds_touches;      /* by op: something in its regions touches memory or calls */
    uint32_t *visited, round; /* by step: the last walk that reached it */
    Indices work;
    OpId obstacle; /* after a walk that failed: the op in the way, if there was one */
} Versions;

Versions *tn_versions(Arena *arena, Aliasing *aliasing);

/* Whether what a touch covers is as it was at a time that dominates it. Erased ops do not count. */
bool tn_unchanged_since(Versions *versions, uint32_t touch, uint32_t time);

/* Whether every path overwrites or frees what a write covers, or ends its life, before a read. */
bool tn_write_is_dead(Versions *versions, uint32_t touch);

#endif
