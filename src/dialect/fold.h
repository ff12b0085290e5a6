/* fold.h: what the hooks for `folds` and `picks` share. Any definition file may name them, so
 * these readers give nothing where an op or a call lacks the part. */
#ifndef TENURE_DIALECT_FOLD_H
#define TENURE_DIALECT_FOLD_H

#include "dialect/common.h"
#include "dialect/number.h"

#define NOT_FOLDED ((Folded){0})

static inline Folded folded_value(ValueId value)
{
    return (Folded){.value = value};
}

static inline Folded folded_constant(const Attr *constant)
{
    return (Folded){.constant = constant};
}

static inline Folded folded_integer(const Unit *u, const Type *type, uint64_t bits)
{
    return integer_width(type) ? folded_constant(tn_integer_attr(u->ctx, type, (int64_t)bits))
                               : NOT_FOLDED;
}

static inline Span named_operands(const Unit *u, OpId op, const Call *call, uint32_t arg)
{
    Ref part = named_part(call, arg);
    return part.kind == REF_OPERAND ? tn_op_group(u, op, part) : (Span){0};
}

static inline ValueId named_operand(const Unit *u, OpId op, const Call *call, uint32_t arg)
{
    Span span = named_operands(u, op, call, arg);
    return span.count == 1 ? op_operand(u, op, span.first) : (ValueId){0};
}

/* With this argument, a fold must also hold where an index has 32 bits. */
static inline bool is_portable(const Call *call)
{
    return text_is(named_part(call, 0).name, "portable");
}

static inline bool op_maps(const Unit *u, OpId op, uint32_t operand_count)
{
    return op_operand_count(u, op) == operand_count && op_result_count(u, op) == 1;
}

/* The first fold hook of the op that defines the value from so many operands, or an empty one. */
static inline const Hook *defining_hook(const Unit *u, ValueId value, uint32_t operand_count)
{
    static const Hook NONE = {0};
    OpId op = value_defining_op(u, value);
    if (!EXISTS(op) || !op_maps(u, op, operand_count) || !op_def(u, op)->folding.folds.count)
        return &NONE;
    return op_def(u, op)->folding.folds.at[0].hook;
}

/* The keyword of a comparison's first attribute, or empty text. */
static inline Text predicate_of(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (!def->attrs.count || !def->attrs.at[0].enumeration || !op_attr(u, op, 0))
        return (Text){0};
    Text word = tn_enum_word(def->attrs.at[0].enumeration, op_attr(u, op, 0));
    return word.size > 2 && *word.at == '"' ? (Text){word.at + 1, word.size - 2} : word;
}

/* Whether "eq", "ne", "lt", "le", "gt" or "ge" holds, for an order of -1, 0 or 1. */
static inline bool relation_holds(const char *relation, int order)
{
    if (*relation == 'e' || *relation == 'n')
        return (order == 0) == (*relation == 'e');
    return order == 0 ? relation[1] == 'e' : (order < 0) == (*relation == 'l');
}

/* One result of a map on the op's operands from `first` on, or DYNAMIC if that is no constant. */
int64_t tn_affine_result(const Unit *u, OpId op, const Attr *map, uint32_t result, uint32_t first);

#endif
