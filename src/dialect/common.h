/* common.h: what every file of hooks needs, and short ways to read the parts that a call names. */
#ifndef TENURE_DIALECT_COMMON_H
#define TENURE_DIALECT_COMMON_H

#include "ir/verify.h"
#include "text/parser.h"
#include "text/printer.h"

static inline Ref call_part(const Call *call, uint32_t arg)
{
    return call->args.at[arg];
}

static inline Span call_span(const Unit *u, OpId op, const Call *call, uint32_t arg)
{
    return tn_op_group(u, op, call->args.at[arg]);
}

static inline const Attr *call_attr(const Unit *u, OpId op, const Call *call, uint32_t arg)
{
    return op_attr(u, op, call->args.at[arg].index);
}

/* The type of a group's first value, or NULL if it has none. */
static inline const Type *call_type(const Unit *u, OpId op, const Call *call, uint32_t arg)
{
    ValueId value = tn_op_group_value(u, op, call->args.at[arg]);
    return EXISTS(value) ? value_type(u, value) : NULL;
}

/* These two are for a call that may lack the argument, or have one of another kind. */
static inline Ref named_part(const Call *call, uint32_t arg)
{
    return arg < call->args.count ? call->args.at[arg] : (Ref){0};
}

static inline const Attr *named_attr(const Unit *u, OpId op, const Call *call, uint32_t arg)
{
    Ref part = named_part(call, arg);
    return part.kind == REF_ATTR ? op_attr(u, op, part.index) : NULL;
}

/* Of a list of numbers, which earlier versions of MLIR hold in an array of attributes. */
static inline uint32_t list_length(const Attr *list)
{
    return list->kind == ATTR_ARRAY ? list->item_count : list->int_count;
}

/* Checks that each name in a dictionary, which may be NULL, has a dialect's prefix. */
bool tn_verify_prefixed(Verifier *v, const Unit *u, OpId op, const Attr *dict);

#endif
