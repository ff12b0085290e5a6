/* handle.h: the host's handles, which are a unit and an id. */
#ifndef TENURE_IR_HANDLE_H
#define TENURE_IR_HANDLE_H

#include "ir/ir.h"
#include "tenure.h"

#define HANDLE_OF(T, u, id) (EXISTS(id) ? (T){(Unit *)(u), (id).index} : (T){0})

static inline tn_op handle_of_op(const Unit *u, OpId op)
{
    return HANDLE_OF(tn_op, u, op);
}

static inline tn_value handle_of_value(const Unit *u, ValueId value)
{
    return HANDLE_OF(tn_value, u, value);
}

static inline tn_block handle_of_block(const Unit *u, BlockId block)
{
    return HANDLE_OF(tn_block, u, block);
}

static inline const tn_attr *handle_of_attr(const Attr *attr)
{
    return (const tn_attr *)attr;
}

static inline const Attr *attr_behind(const tn_attr *attr)
{
    return (const Attr *)attr;
}

/* Each gives none if what the handle named has been erased. Ids are never reused, so it can tell.
 */
OpId tn_op_behind(tn_op handle);
BlockId tn_block_behind(tn_block handle);
ValueId tn_value_behind(tn_value handle);

#endif
