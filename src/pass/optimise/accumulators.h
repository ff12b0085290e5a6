/* accumulators.h: the places in memory that a loop can keep in a value. */
#ifndef TENURE_PASS_OPTIMISE_ACCUMULATORS_H
#define TENURE_PASS_OPTIMISE_ACCUMULATORS_H

#include "pass/optimise/optimise.h"

typedef struct {
    OpId loop;
    OpIds accesses;   /* every load and store of the place in the loop; those of a block in order */
    OpId load, store; /* two of them, which can be copied to just outside the loop */
    bool is_guarded;  /* the copies may run only if the loop takes an iteration */
} Accumulator;
typedef VEC(Accumulator) Accumulators;

/* No two share an access. It changes nothing. */
Accumulators tn_find_accumulators(const Subject *subject);

/* Whether the value is defined in one of the op's regions. */
bool tn_is_defined_inside(const Flow *flow, ValueId value, OpId op);

#endif
