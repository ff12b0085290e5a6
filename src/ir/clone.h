/* clone.h: copies an op with all that is inside it. */
#ifndef TENURE_IR_CLONE_H
#define TENURE_IR_CLONE_H

#include "base/map.h"
#include "ir/edit.h"

/* Says which value of the copy's unit stands for each value of the original's unit. */
typedef struct {
    Arena *arena; /* holds the map, and the lists that cloning needs */
    IndexMap values;
} ValueMap;

static inline void value_map_set(ValueMap *map, ValueId from, ValueId to)
{
    *tn_index_map_slot(map->arena, &map->values, from.index) = to.index;
}

/* A value that is not in the map stands for itself. */
static inline ValueId value_map_get(const ValueMap *map, ValueId from)
{
    ValueId to = {tn_index_map_get(&map->values, from.index)};
    return EXISTS(to) ? to : from;
}

/* Copies an op of `from` into `to`, with its names and locations, in time linear in its size. The
 * copy is in no block yet. Its operands go through the map, which gains each value that the op
 * defines in `from`. If the units differ, the caller must first map each value that the op uses
 * from outside, and the op itself must have no successor.
 *
 * The copy of an isolated op gets a new unit, so only the module's own thread may clone one. A
 * symbol keeps its name, which the caller must change. */
OpId tn_op_clone(Unit *to, const Unit *from, OpId op, ValueMap *map);

#endif
