/* shape.h: makes the shapes of ops, for the code that edits them and for the parser. */
#ifndef TENURE_IR_SHAPE_H
#define TENURE_IR_SHAPE_H

#include "ir/ir.h"

/* A shape equal to `key` that lasts as long as the module. The key's attributes are copied, but its
 * `extra` and `results` must last. */
const OpShape *tn_shape(Unit *u, OpShape key);

static inline void op_set_shape(Unit *u, Op *node, const OpShape *shape)
{
    node->shape = shape;
    u->traits |= shape->def->traits;
    u->features |= shape->def->features;
}

/* Gives the op a changed copy of its shape, which loses its number. */
static inline void op_change_shape(Unit *u, OpId op, OpShape changed)
{
    changed.number = 0;
    op_set_shape(u, op_at(u, op), tn_shape(u, changed));
}

/* Gives the op these results, which are already its own. The list must last. */
void tn_op_list_results(Unit *u, OpId op, const ValueId *results, uint32_t count);

#endif
