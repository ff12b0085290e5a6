/* ops.h: small questions about an op or a unit that several analyses and passes ask. */
#ifndef TENURE_ANALYSIS_OPS_H
#define TENURE_ANALYSIS_OPS_H

#include "ir/ir.h"

/* Visits the ops that lie directly in the regions of `op`, which must not be isolated. A `break`
 * leaves only the block at hand. */
#define FOR_EACH_CHILD(child, u, op)                                                             \
    for (uint32_t child##_region = 0; child##_region < op_region_count(u, op); child##_region++) \
        FOR_EACH_BLOCK(child##_block, u, op_region(u, op, child##_region))                       \
            FOR_EACH_OP(child, u, child##_block)

static inline bool op_takes(const Unit *u, OpId op, bool (*is_wanted)(const Type *))
{
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (is_wanted(op_operand_type(u, op, i)))
            return true;
    return false;
}

static inline bool op_gives(const Unit *u, OpId op, bool (*is_wanted)(const Type *))
{
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        if (is_wanted(op_result_type(u, op, i)))
            return true;
    return false;
}

static inline bool op_is_used(const Unit *u, OpId op)
{
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        if (value_is_used(u, op_result(u, op, i)))
            return true;
    return false;
}

static inline const Alias *def_alias(const OpDef *def, AliasKind kind)
{
    VEC_EACH(const Alias, alias, def->aliases)
        if (alias->kind == kind)
            return alias;
    return NULL;
}

/* Some op of the unit that has the trait, or none. It takes at most one sweep. */
static inline OpId unit_op_with(const Unit *u, uint32_t trait)
{
    for (OpId op = {0}; u->traits & trait && EXISTS(op = unit_next_op(u, op));)
        if (op_has_trait(u, op, trait))
            return op;
    return (OpId){0};
}

#endif
