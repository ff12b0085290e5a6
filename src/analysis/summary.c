/* summary.c: what calls do. */
#include "analysis/summary.h"

#include "analysis/effects.h"

struct Summaries {
    Arena *arena;
    Instances instances;
};

Summaries *tn_summaries_build(Arena *arena, const Module *module)
{
    (void)module;
    Summaries *summaries = ARENA_NEW(arena, Summaries);
    summaries->arena = arena;
    return summaries;
}

bool tn_op_is_dispensable(Summaries *summaries, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (!(def->traits & TRAIT_EFFECTS_KNOWN) || def->traits & TRAIT_SYMBOL ||
        ref_exists(def->callee) || def->timing.after.count)
        return false;
    summaries->instances.count = 0;
    tn_op_effects(summaries->arena, u, op, &summaries->instances);
    VEC_EACH(const Instance, instance, summaries->instances) {
        ValueId value = instance->value;
        bool is_harmless = EXISTS(value) && (SAME(value_defining_op(u, value), op) ||
                                             type_is_tensor(value_type(u, value)));
        if (instance->effect->kind != EFFECT_READ && !is_harmless)
            return false;
    }
    return true;
}
