/* summary.h: what each function of a module may do, as its callers see it. */
#ifndef TENURE_ANALYSIS_SUMMARY_H
#define TENURE_ANALYSIS_SUMMARY_H

#include "analysis/calls.h"

typedef struct Summaries Summaries;

/* They stay true while passes only remove or move effects. */
Summaries *tn_summaries_build(Arena *arena, const Module *module);

/* Whether nothing would miss the op but the users of its results, whatever its regions hold. */
bool tn_op_is_dispensable(Summaries *summaries, const Unit *u, OpId op);

#endif
