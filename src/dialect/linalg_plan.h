/* linalg_plan.h: the body that a named linalg op implies, as a list of scalar ops.
 * The parser builds the plan; the printer leaves a body out only if it is exactly the plan.
 *
 * A definition gives the formula in `data body`:
 *
 *   formula ::= 'a' | 'b' | 'c' | 'd'      an element of that input
 *             | 'out'                      the output's element
 *             | number                     an i64 constant, or an f64 if it has a point
 *             | 'i' | 'j'                  the counter of the first or second loop
 *             | cast '(' formula ')'
 *             | function '(' formula (',' formula)* ')'
 *             | 'kind'                     the function in that attribute, of all the inputs
 *             | 'fun' '(' ... ')'          the function in that attribute, or in `data usual-fun`
 *             | key                        the formula in other `data`
 *   cast    ::= 'signed' | 'unsigned'      to the output's element type
 *             | 'cast'                     either, as the attribute `cast` says
 *             | scalar-type                signed, to that type
 *
 * The functions are the cases of linalg.elementwise's `kind`. Ops are made from left to right. */
#ifndef TENURE_DIALECT_LINALG_PLAN_H
#define TENURE_DIALECT_LINALG_PLAN_H

#include "ir/ir.h"

enum { MAX_PLAN_ARGUMENTS = 5, MAX_PLAN_VALUES = 48, MAX_STEP_OPERANDS = 3 };

/* One value of the body: an argument, or the result of an op. Operands are earlier steps. */
typedef struct {
    const char *op; /* NULL for an argument */
    const Type *type;
    const Attr *attr; /* the first that the op's definition lists, or NULL */
    uint32_t operand_count, operands[MAX_STEP_OPERANDS];
} Step;

typedef struct {
    uint32_t argument_count, count;
    uint32_t result;   /* the step that the body yields */
    const char *error; /* why there is no body, or NULL */
    Step steps[MAX_PLAN_VALUES];
} Plan;

/* What a body's argument is for an operand of this type. */
static inline const Type *payload_type(const Type *operand)
{
    return operand->kind == TYPE_MEMREF || operand->kind == TYPE_TENSOR ? operand->type : operand;
}

/* `operands` are the types of the inputs and then the output; `attrs` follows `def`, or is NULL. */
bool tn_linalg_plan(Context *ctx, const OpDef *def, const Attr *const *attrs, Types operands,
                    Plan *plan);

#endif
