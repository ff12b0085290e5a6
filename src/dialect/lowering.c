/* lowering.c: the conditions under which MLIR lowers an op to code that takes stack memory. */
#include "dialect/common.h"

/* unranked(values): one of them is an unranked memref, whose descriptor lies in memory. */
static bool has_unranked(const Unit *u, OpId op, const Call *call)
{
    Ref group = call_part(call, 0);
    Span span = tn_op_group(u, op, group);
    for (uint32_t i = 0; i < span.count; i++)
        if (value_type(u, op_value(u, op, group, span.first + i))->kind == TYPE_UNRANKED_MEMREF)
            return true;
    return false;
}

/* not_constant(x) */
static bool is_not_constant(const Unit *u, OpId op, const Call *call)
{
    return tn_value_number(u, tn_op_group_value(u, op, call_part(call, 0))) == DYNAMIC;
}

/* has_rows(vector): it has several dimensions, so a transfer stages it in a slot, row by row. */
static bool has_rows(const Unit *u, OpId op, const Call *call)
{
    return type_rank(value_type(u, tn_op_group_value(u, op, call_part(call, 0)))) > 1;
}

const Hook tn_lowering_hooks[] = {
    {"unranked", .holds = has_unranked},
    {"not_constant", .holds = is_not_constant},
    {"has_rows", .holds = has_rows},
    {0},
};
