/* remover.h: runs a list of sweeps on a module's functions. */
#ifndef TENURE_PASS_REMOVE_REMOVER_H
#define TENURE_PASS_REMOVE_REMOVER_H

#include "pass/remove/rewrites.h"

enum { COUNT_REWRITES, COUNT_SPECIALIZED };

typedef struct {
    const PassRun *run;
    Program *program;
    const Sweep *sweeps; /* ended by NULL */
    IndexMap selected;
    int64_t *peaks; /* by function */
    bool minds_alignment, module_has_frees;
    bool *serves_write_only; /* by function: a caller may pass on what it must not read */
    bool makes_remarks, specializes;
} Remover;

typedef void (*ScheduleVisitor)(Schedule *s, void *state);

typedef struct {
    const Sweep *sweeps;         /* or NULL */
    const Guarantee *guarantees; /* or NULL */
    bool *taken; /* or NULL; it is told, by argument, which the callers may no longer free */
    bool only_looks, makes_remarks;
    ScheduleVisitor visit; /* It sees each block that has a temporary, once the sweeps are done. */
    void *state;
} Job;

/* `body` is that of the function, or of a copy. Returns the number of rewrites. */
uint32_t tn_run_sweeps(Remover *r, uint32_t function, Unit *body, Job job);

/* Whether the body has an allocation and a kernel, or a loop and an array. */
bool tn_may_have_rewrites(const Unit *body);

/* arguments.c: runs the sweeps again on each private function whose callers guarantee something. */
void tn_specialize_callees(Remover *r);
bool tn_may_specialize(const Remover *r);

#endif
