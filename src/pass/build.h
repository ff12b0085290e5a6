/* build.h: the one way that passes make ops. They ask by role, and dialects/builtin.ops says which
 * op plays it. Each new op takes the location of the op that caused it. */
#ifndef TENURE_PASS_BUILD_H
#define TENURE_PASS_BUILD_H

#include "ir/edit.h"
#include "ir/hook.h"

typedef struct {
    Unit *unit;
    Cursor at;
    OpId cause;
} Builder;

const OpDef *tn_role(const Builder *b, const char *role);

/* `groups` has the operands of the definition's first `group_count` groups; the rest are empty.
 * `attrs` follows the definition, and may be NULL. Each region starts with no block. */
OpId tn_build(Builder *b, const OpDef *def, const ValueIds *groups, uint32_t group_count,
              Types results, const Attr **attrs);

/* Suggests a name, which must outlive the module. The printer makes it unique. */
ValueId tn_named(const Builder *b, ValueId value, const char *name);

ValueId tn_build_constant(Builder *b, const Type *type, int64_t value);

/* "poison" or "llvm-undefined". */
ValueId tn_build_undefined(Builder *b, const char *role, const Type *type);

/* "and", "or", "xor", "add", "subtract", "multiply", "maximum" or "unsigned-maximum". */
ValueId tn_build_binary(Builder *b, const char *role, ValueId left, ValueId right);

/* "eq", "ne", "slt" or "ult". */
ValueId tn_build_compare(Builder *b, const char *predicate, ValueId left, ValueId right);
ValueId tn_build_select(Builder *b, ValueId condition, ValueId if_true, ValueId if_false);

/* Whether a loop with these bounds takes an iteration. */
ValueId tn_build_entry_test(Builder *b, LoopBounds bounds);

/* One operand and one result: "address", "cast", "space-cast", "clone" or "await". */
ValueId tn_build_unary(Builder *b, const char *role, ValueId operand, const Type *result);

/* A conditional with no blocks yet. */
OpId tn_build_conditional(Builder *b, ValueId condition, Types results);

/* Gives an empty region a block that holds its implicit terminator, and returns a builder that puts
 * ops before that. */
Builder tn_build_region(const Builder *b, OpId op, uint32_t place);

/* Builds a loop from 0 to `count`, moves the builder into its body, and returns its counter. */
ValueId tn_enter_loop(Builder *b, ValueId count);

/* Passes values to the terminator that a builder from tn_build_region stands before. */
void tn_build_yield(const Builder *inside, ValueIds values);

void tn_build_branch(Builder *b, BlockId target, ValueIds operands);

/* The same, with another dialect's op of that shape. */
void tn_build_jump(Builder *b, const OpDef *def, BlockId target, ValueIds operands);

/* A function's or a call's "arg_attrs" or "res_attrs", if it has them, must stay as long as its
 * arguments or results. */
void tn_pad_attr_list(Unit *u, OpId op, const char *name, uint32_t added);

static inline Builder builder_before(OpRef ref)
{
    return (Builder){(Unit *)ref.unit, cursor_before(ref.unit, ref.op), ref.op};
}

static inline ValueIds one_value(ValueId *value)
{
    return (ValueIds){value, 1, 1};
}

static inline Types one_type(const Type **type)
{
    return (Types){type, 1, 1};
}

#endif
