/* always_freed.c: looks at each place where a root's live range ends. */
#include "memory/always_freed.h"

static bool callee_always_frees(const Model *model, OpId op, uint32_t operand)
{
    const Unit *u = model->unit;
    if (!ref_exists(op_def(u, op)->callee))
        return false;
    uint32_t place = operand - tn_op_group(u, op, op_def(u, op)->arguments).first;
    ArgumentSummary argument = tn_argument_summary(model_callee(model, op), place);
    return argument.escapes & ESCAPE_RELEASED && !argument.may_miss_its_free;
}

static bool is_freed_by(const Model *model, uint32_t root, OpId op)
{
    const Unit *u = model->unit;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (root_of(model->roots, op_operand(u, op, i)) == root &&
            (tn_effect_on(u, op, EFFECT_FREE, operand_port(i)) ||
             callee_always_frees(model, op, i)))
            return true;
    return false;
}

bool tn_is_always_freed(Model *model, Liveness *live, uint32_t root)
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
        if (!EXISTS(op) || !is_freed_by(model, root, op))
            return false;
    }
    return true;
}

bool tn_note_missed_frees(Model *model, Liveness *live)
{
    bool has_news = false;
    for (uint32_t root = 1; model_is_function(model) && root < model->roots->all.count &&
                            root_at(model->roots, root)->kind == ROOT_ARGUMENT;
         root++) {
        ArgumentSummary *argument = &model->summary->arguments[root_at(model->roots, root)->place];
        if (!argument->may_miss_its_free && !tn_is_always_freed(model, live, root))
            has_news = argument->may_miss_its_free = true;
    }
    return has_news;
}

void tn_assume_missed_frees(Program *program, IndexList cycle)
{
    LIST_EACH(function, cycle)
        for (uint32_t i = 0; i < program->summaries[function]->argument_count; i++)
            program->summaries[function]->arguments[i].may_miss_its_free = true;
}
