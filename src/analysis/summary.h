/* summary.h: what each function of a module may do, as its callers see it. */
#ifndef TENURE_ANALYSIS_SUMMARY_H
#define TENURE_ANALYSIS_SUMMARY_H

#include "analysis/touches.h"

/* For the functions that the module calls. They stay true while passes only remove or move
 * effects. */
Summaries *tn_summaries_build(Arena *arena, const Module *module);

/* The summary of any function, by its index in the call graph, or NULL if it may do anything. */
const Summary *tn_function_summary(Summaries *summaries, uint32_t function);

/* Whether nothing would miss the op but the users of its results, whatever its regions hold. */
bool tn_op_is_dispensable(Summaries *summaries, const Unit *u, OpId op);

/* Whether a touch is to memory that its own op returns. */
static inline bool touches_own_result(const Unit *u, const Touch *touch)
{
    return touch->reach == REACH_VALUE && SAME(value_defining_op(u, touch->value), touch->op) &&
           tn_effect_on(u, touch->op, EFFECT_ALLOCATE,
                        result_port(value_at(u, touch->value)->place));
}

#endif
