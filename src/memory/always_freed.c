/* always_freed.c: looks at each place where a root's live range ends. */
#include "memory/always_freed.h"

static bool is_freed_by(const Model *model, bool *const *may_keep, uint32_t root, OpId op)
{
    const Unit *u = model->unit;
    uint32_t callee = tn_callee(&model->program->calls, u, op);
    uint32_t first = tn_op_group(u, op, op_def(u, op)->arguments).first;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        if (root_of(model->roots, op_operand(u, op, i)) != root)
            continue;
        if (tn_effect_on(u, op, EFFECT_FREE, operand_port(i)) ||
            (callee != NO_NODE &&
             tn_argument_summary(model->program->summaries[callee], i - first).escapes &
                 ESCAPE_RELEASED &&
             !may_keep[callee][i - first]))
            return true;
    }
    return false;
}

bool tn_is_always_freed(Model *model, Liveness *live, bool *const *may_keep, uint32_t root)
{
    if (!(model->escapes[root].flags & ESCAPE_RELEASED) ||
        list_of(&model->graph.predecessors, root).count ||
        list_of(&model->graph.successors, root).count)
        return false;
    IndexList uses = list_of(&tn_model_lifetimes(model)->uses, root);
    IndexList frees = list_of(&tn_model_lifetimes(model)->frees, root);
    Indices times = {0};
    for (uint32_t i = 0; i < uses.count + frees.count; i++)
        VEC_PUSH(model->arena, times,
                 i < uses.count ? uses.at[i] : model->flow->op_times[frees.at[i - uses.count]]);
    uint32_t defined = root_at(model->roots, root)->time;
    tn_live_outline(live, defined, (IndexList){times.at, times.count}, defined);
    VEC_EACH(const uint32_t, death, live->ends) {
        OpId op = op_at_time(model->flow, *death);
        if (!EXISTS(op) || !is_freed_by(model, may_keep, root, op))
            return false;
    }
    return true;
}
