/* explore.h: the states that a machine can reach, and a path to any of them. */
#ifndef TENURE_INSPECT_CHECK_EXPLORE_H
#define TENURE_INSPECT_CHECK_EXPLORE_H

#include "inspect/check/machine.h"

/* One run through a node, with the states that were new to it. Visits are numbered from 1. */
typedef struct {
    uint32_t node;
    Bdd before, after;
    uint32_t earlier; /* the last visit to the same node, or 0 */
} Visit;

typedef struct {
    Machine *m;
    Bdd *reached;          /* by node: at its start */
    uint32_t *last_visits; /* by node */
    VEC(Visit) visits;
} Search;

Search tn_explore(Machine *m);
Bdd tn_after_step(const Machine *m, const Step *step, Bdd states);

/* A place on a path: the start of a node, or a step. */
typedef struct {
    uint32_t node;
    const Step *step;
    bool gives_birth, frees, starts_task;
    bool decides; /* the rest of the path depends on the step's decision */
} Stop;
typedef VEC(Stop) Path;

/* A path from the entry to the step, in one of the wanted states, which must be reached there. */
Path tn_find_path(const Search *search, const Step *step, Bdd wanted);

/* conditions.c: whether the decisions that the machine leaves open are really open. */
typedef struct Conditions Conditions;
Conditions *tn_conditions(const Machine *m);

/* An op whose decision on the path may be impossible, or none. */
OpId tn_find_doubtful_decision(Conditions *conditions, Path path);
bool tn_has_doubtful_decisions(Conditions *conditions);

/* story.c: the allocation, the free and the branches after the allocation, as notes. */
Notes tn_tell_path(const Machine *m, Path path, Fault fault);

#endif
