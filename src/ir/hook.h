/* hook.h: C code that a definition names, for what the definition language cannot say.
 * A hook fills in only the members for its purpose. `call` holds the parts named as its arguments.
 */
#ifndef TENURE_IR_HOOK_H
#define TENURE_IR_HOOK_H

#include "ir/ir.h"

typedef struct Parser Parser;
typedef struct Draft Draft;
typedef struct Printer Printer;
typedef struct Verifier Verifier;

/* What a result is known to be: another value, a constant, or neither. */
typedef struct {
    ValueId value;
    const Attr *constant;
} Folded;

#define UNDECIDED UINT32_MAX

enum { NO_TRUTH_TABLE = -1, TRUTH_DIFFER = 6, TRUTH_BOTH = 8, TRUTH_SAME = 9, TRUTH_EITHER = 14 };

/* What a fold hook's op computes, from two integers or from the results of an affine map. */
typedef enum {
    NO_ARITHMETIC,
    ARITHMETIC_ADD,
    ARITHMETIC_SUBTRACT,
    ARITHMETIC_MULTIPLY,
    ARITHMETIC_MIN,
    ARITHMETIC_UNSIGNED_MIN,
    ARITHMETIC_MAX,
    ARITHMETIC_UNSIGNED_REMAINDER,
    ARITHMETIC_MIN_OF_MAP,
} Arithmetic;

/* A loop runs at all just if its lower bound is less than its upper one. Each is a value, or else
 * a number of the other's type. With no value at all, nothing is known. */
typedef struct {
    ValueId values[2];
    int64_t numbers[2];
    bool is_unsigned;
    bool steps_by_one; /* Its counter, the first argument of its body, takes each value between. */
} LoopBounds;

enum { SUBSCRIPT_ZERO = -1, SUBSCRIPT_IRREGULAR = -2 };

/* Where a kernel accesses one operand. Each dimension has a loop, or SUBSCRIPT_IRREGULAR. */
typedef struct {
    uint32_t loop_count, rank;
    int8_t loops[MAX_KERNEL_RANK];
} Subscripts;

/* The bound of a counter that runs from 0 by 1. It is `number` unless there is a value. */
typedef struct {
    ValueId value;
    int64_t number;
} CounterBound;

struct Hook {
    const char *name;

    /* In a format. An op for which `fits` is false is printed in generic form, so `print` never
     * fails. `print` sees only verified ops, and may be NULL if `parse` reads nothing. */
    bool (*parse)(Parser *p, Draft *d, const Call *call);
    void (*print)(Printer *p, const Unit *u, OpId op, const Call *call);
    bool (*fits)(const Unit *u, OpId op, const Call *call);

    /* In a check, or in a format. It runs once the op and all inside it are otherwise verified. */
    bool (*verify)(Verifier *v, const Unit *u, OpId op, const Call *call);

    /* In a type rule. An argument is a value's type, an attribute (maybe NULL), the type that a
     * word names, or an i64 for a number. Arguments are not verified yet: return NULL if they are
     * wrong. */
    const Type *(*type)(Context *ctx, const Attr *const *args);

    /* A question about a verified op, and how often a loop runs, or DYNAMIC. */
    bool (*holds)(const Unit *u, OpId op, const Call *call);
    int64_t (*trips)(const Unit *u, OpId op, const Call *call);
    LoopBounds (*bounds)(const Unit *u, OpId op, const Call *call);

    /* In `trips`. False unless this argument of the loop's body counts from 0 by 1. */
    bool (*extent)(const Unit *u, OpId op, const Call *call, uint32_t counter,
                   CounterBound *extent);

    /* In `kernel`. False if the op does not say, or there are too many loops or dimensions. */
    bool (*subscripts)(const Unit *u, OpId op, const Call *call, uint32_t operand,
                       Subscripts *found);

    /* For a dialect's types, from just after `!dialect.name`. NULL, with no error reported and
     * nothing read, leaves the type as text. `print_type` writes all of a TYPE_DIALECT or,
     * before DIALECT_VECTORS_SINCE, of a vector of them. */
    const Type *(*parse_type)(Parser *p, Text name);
    void (*print_type)(Printer *p, const Type *type);

    /* In `folds`. These change nothing, and answer nothing if the op is not of the shape that they
     * expect. An op is idle if it does nothing at all. `size` gives a dimension of its result. */
    Folded (*fold)(const Unit *u, OpId op, const Call *call, uint32_t result);
    bool (*is_idle)(const Unit *u, OpId op, const Call *call);
    ValueId (*size)(const Unit *u, OpId op, const Call *call, uint32_t dim);
    Folded (*start)(const Unit *u, OpId op, const Call *call); /* of a loop's counter */
    Arithmetic arithmetic;

    /* In `picks`: the place of a region or successor, or UNDECIDED. */
    uint32_t (*pick)(const Unit *u, OpId op, const Call *call);

    /* For a checker. Bit 2a + b of a table is the op's result on two truth values; a comparison has
     * one only if it tests for equality. A pick by truth takes its first way if its argument holds.
     */
    int (*truth_table)(const Unit *u, OpId op, const Call *call);
    bool is_by_truth;
    bool gives_extent; /* The result is the size of its first argument along its second. */

    /* Set this if `verify` reads a symbol or a parent, so that ops of one shape can differ. */
    bool looks_around;

    /* Set this if `fits` reads which values the operands are, or the next op. */
    bool fit_varies;

    int variant; /* tells apart hooks that share their functions */
};

/* False too if there is no call, or its hook answers no question. */
static inline bool call_holds(const Unit *u, OpId op, const Call *call)
{
    return call->hook && call->hook->holds && call->hook->holds(u, op, call);
}

static inline bool clause_holds(const Unit *u, OpId op, const Clause *clause)
{
    return clause->is_given && (!clause->test.hook || call_holds(u, op, &clause->test));
}

/* How many inputs and outputs an op with a `kernel` statement has. They are its first operands. */
static inline uint32_t kernel_operand_count(const Unit *u, OpId op)
{
    Span outputs = tn_op_group(u, op, op_def(u, op)->kernel.outputs);
    return outputs.first + outputs.count;
}

enum { MAX_RULE_ARGUMENTS = 8 };

/* Gives the type of a group's value at `index`, or of its only value; or an attribute. */
typedef const Attr *(*PartReader)(void *state, Ref part, uint32_t index);

static inline bool rule_exists(const Call *rule)
{
    return rule->hook || rule->args.count;
}

/* The type that a rule gives to the value at `index` in its group, or NULL if there is none. */
const Type *tn_rule_type(Context *ctx, const Call *rule, uint32_t index, PartReader read,
                         void *state);

/* The same, from the parts of an op. */
const Type *tn_op_rule_type(Context *ctx, const Unit *u, OpId op, const Call *rule, uint32_t index);

#endif
