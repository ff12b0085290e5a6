/* logic.c: recognises the ops that compute and test flags, by the hooks that would fold them. */
#include "dialect/fold.h"
#include "inspect/report/survey.h"

static Logic comparison_of(const Unit *u, OpId op)
{
    Text predicate = predicate_of(u, op);
    if (text_is(predicate, "eq"))
        return LOGIC_EQUALS;
    return text_is(predicate, "ne") ? LOGIC_DIFFERS : LOGIC_NONE;
}

Logic tn_logic_of(const Unit *u, OpId op)
{
    const Folding *folding = &op_def(u, op)->folding;
    if (!folding->folds.count || !op_maps(u, op, 2) ||
        op_result_type(u, op, 0) != u->ctx->bool_type)
        return LOGIC_NONE;
    Text hook = folding->folds.at[0].name;
    if (text_is(hook, "int_and"))
        return LOGIC_AND;
    if (text_is(hook, "int_or"))
        return LOGIC_OR;
    if (text_is(hook, "int_xor"))
        return LOGIC_DIFFERS;
    return text_is(hook, "int_compare") ? comparison_of(u, op) : LOGIC_NONE;
}

ValueId tn_deciding_flag(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    ValueId flag = text_is(def->folding.picks.name, "by_truth")
                       ? named_operand(u, op, &def->folding.picks, 0)
                       : tn_op_group_value(u, op, def->entry_condition);
    return EXISTS(flag) && value_type(u, flag) == u->ctx->bool_type ? flag : (ValueId){0};
}
