/* optimise.h: the steps that the effect-driven passes are made of. Each works on one unit, needs
 * verified IR, and leaves blocks and branches as they are. docs/optimisation.md has their rules. */
#ifndef TENURE_PASS_OPTIMISE_OPTIMISE_H
#define TENURE_PASS_OPTIMISE_OPTIMISE_H

#include "memory/contents.h"

/* One region of a unit, analysed. It serves one step, since each leaves it out of date. */
typedef struct {
    Arena *arena;
    Unit *unit;
    RegionId region;
    Program *program;
    const Flow *flow;
    Aliasing *aliasing;
    Contents *contents;
    bool restores_stack;
} Subject;

/* Replaces a load by the value that memory is known to hold, and erases a store of that value. */
uint32_t tn_reuse_accesses(const Subject *subject);

/* The same, and merges any ops that must give equal results. */
uint32_t tn_reuse_values(const Subject *subject);

/* After one of those: whether a fresh analysis, which is dear, might find a dead write. */
bool tn_may_have_dead_writes(const Subject *subject);

uint32_t tn_remove_dead_writes(const Subject *subject);
uint32_t tn_hoist_invariants(const Subject *subject);

/* Has loops carry, as values, the places that they load and store. */
uint32_t tn_carry_accumulators(const Subject *subject);

static inline Span op_accesses(const Subject *subject, OpId op)
{
    return accesses_at(subject->aliasing->origins, subject->flow->op_times[op.index]);
}

/* Whether running the op once more, or once less, changes nothing but its results. It may read, but
 * any region of it is one block of ops that have no regions and access nothing. */
bool tn_op_is_repeatable(const Subject *subject, OpId op);

/* Whether its results, or those of an op in it, depend on where it stands. */
bool tn_op_is_anchored(const Subject *subject, OpId op);

/* Whether it, or an op in it, takes stack memory once it is lowered. */
bool tn_op_takes_stack(const Subject *subject, OpId op);

/* Whether all that it reads is as it was at a time that dominates it. */
bool tn_reads_are_unchanged(const Subject *subject, OpId op, uint32_t time);

/* Whether the access is to a known part of a global, or of an allocation that is never freed. */
bool tn_access_cannot_trap(const Subject *subject, uint32_t access);

/* Whether the op, leaving its regions aside, may keep the next op in its block from running. */
bool tn_op_may_cut_short(const Subject *subject, OpId op);

/* Whether the op only decides if and how often this region runs. */
bool tn_region_lets_ops_out(const Subject *subject, OpId op, uint32_t region);

/* Whether the op is sure to start with this region. */
bool tn_region_runs_first(const Subject *subject, OpId op, uint32_t region);

/* With --remarks, says that the op stays because of what the last walk met. */
void tn_remark_on_change(const Subject *subject, OpId op, const char *undone);

#endif
