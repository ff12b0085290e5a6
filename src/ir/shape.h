/* shape.h: makes the shapes of ops, for the code that edits them and for the parser. */
#ifndef TENURE_IR_SHAPE_H
#define TENURE_IR_SHAPE_H

#include "ir/ir.h"

/* A shape equal to `key`, which has no region or successor. It lasts as long as the module. The
 * key's attributes are copied, but its `extra` and `results` must last. */
const OpShape *tn_shape(Unit *u, OpShape *key);

/* The same for one op, which has as many regions and successors as the key says. */
const OpShape *tn_shape_with_ids(Unit *u, const OpShape *key, const RegionId *regions,
                                 const BlockId *successors);

/* A copy that lasts, or NULL if there is nothing in it. */
const OpExtra *tn_keep_extra(Unit *u, OpExtra extra);

/* Whether only one op has it, so that an edit may change it where it is. */
static inline bool shape_is_own(const OpShape *shape)
{
    return !shape->number &&
           (shape->extra || shape->results || shape->region_count || shape->successor_count);
}

/* The op's shape must be its own. */
static inline OpShape *own_shape(Unit *u, OpId op)
{
    return (OpShape *)op_shape(u, op);
}

static inline void op_set_shape(Unit *u, Op *node, const OpShape *shape)
{
    node->shape = shape;
    u->traits |= shape->def->traits;
    u->features |= shape->def->features;
}

/* `changed` is a copy of the op's shape, with as many regions and successors. It loses its number.
 */
void tn_op_change_shape(Unit *u, OpId op, OpShape *changed);

/* Gives the op these results, which are already its own. The list must last. */
void tn_op_list_results(Unit *u, OpId op, const ValueId *results, uint32_t count);

#endif
