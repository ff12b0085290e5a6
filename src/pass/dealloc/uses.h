/* uses.h: what the two files that find a buffer's uses ask of each other. */
#ifndef TENURE_PASS_DEALLOC_USES_H
#define TENURE_PASS_DEALLOC_USES_H

#include "analysis/effects.h"
#include "pass/dealloc/body.h"

/* uses.c: the buffer must last until the op is over, with any task that it starts. */
void tn_use_by_op(Body *body, uint32_t root, OpId op);

/* derived.c: notes the uses of the result at `place`, if it may stand for the operand's buffer. */
void tn_follow_result(Body *body, uint32_t root, OpId op, uint32_t operand, uint32_t place);

/* Leaves out the last results if they can stand for no operand. A free set has one for each. */
uint32_t tn_results_to_follow(const Body *body, OpId op);

/* Whether the op does no more with a buffer than its definition says. */
static inline bool op_is_trusted(const Unit *u, OpId op)
{
    return tn_op_is_declared(op_def(u, op)) || u->ctx->unknown_ops_borrow;
}

static inline void capture_by(Body *body, uint32_t root, OpId op)
{
    tn_body_capture(body, root, op,
                    op_is_trusted(body->unit, op) ? KEPT_BY_OP : KEPT_BY_UNDECLARED_OP);
}

#endif
