/* edit.h: the only code that changes IR. Use lists are current after every call. */
#ifndef TENURE_IR_EDIT_H
#define TENURE_IR_EDIT_H

#include "ir/ir.h"

/* A module starts zeroed, with its arena's heap set. */
Unit *tn_unit_new(Context *ctx, Module *module, Unit *parent);
void tn_module_clear(Module *module);

/* Hands a unit to the thread that owns `ctx`. */
static inline void unit_bind(Unit *u, Context *ctx)
{
    u->ctx = ctx;
    u->arena.heap = &ctx->heap;
}

static inline void unit_note_edit(Unit *u)
{
    u->edited = true;
    u->edits++;
}

/* Forgets the traits and features that only erased ops had. Every other op must be in a block. */
void tn_unit_renew_features(Unit *u);

RegionId tn_region_new(Unit *u);
BlockId tn_block_new(Unit *u);

/* Puts a block in a region, after another or, if that is none, at the end. */
void tn_block_insert(Unit *u, BlockId block, RegionId region, BlockId after);
BlockId tn_region_add_block(Unit *u, RegionId region);
ValueId tn_block_add_argument(Unit *u, BlockId block, const Type *type);

/* The arguments from that place on lose their locations. */
ValueId tn_block_insert_argument(Unit *u, BlockId block, uint32_t place, const Type *type);

/* A value with no owner, to be replaced: the parser's stand-in for one that is defined later. */
ValueId tn_value_placeholder(Unit *u, const Type *type);

typedef struct {
    const OpDef *def;
    uint32_t offset;
    ValueIds operands;
    Types results;
    const Attr *const *attrs; /* one for each in the definition, or NULL */
    OpExtra extra;
    RegionIds regions; /* The op adopts them. */
    BlockIds successors;
} OpSpec;

/* The new op is in no block yet. */
OpId tn_op_new(Unit *u, const OpSpec *spec);

/* The same for an op that shares the shape of another in the module. That has no region or
 * successor, and has not gained or lost a result. */
OpId tn_op_new_of_shape(Unit *u, const OpShape *shape, const ValueId *operands,
                        const Type *const *results, uint32_t offset);

/* The name must last as long as the module, and may be NULL. */
void tn_value_set_name(Unit *u, ValueId value, const char *name);

/* A place between ops: before one, or at the block's end if that is none. */
typedef struct {
    BlockId block;
    OpId before;
} Cursor;

static inline Cursor cursor_before(const Unit *u, OpId op)
{
    return (Cursor){op_at(u, op)->block, op};
}

static inline Cursor cursor_after(const Unit *u, OpId op)
{
    return (Cursor){op_at(u, op)->block, op_at(u, op)->next};
}

static inline Cursor cursor_at_start(const Unit *u, BlockId block)
{
    return (Cursor){block, block_at(u, block)->first};
}

static inline Cursor cursor_at_end(BlockId block)
{
    return (Cursor){block, {0}};
}

void tn_op_insert(Unit *u, OpId op, Cursor at);

/* Moves an op within its unit. The names that it defines may clash there, and so may change. */
void tn_op_move(Unit *u, OpId op, Cursor to);

/* Erases the op and all inside it. Nothing else may use its results. */
void tn_op_erase(Unit *u, OpId op);

void tn_op_set_attr(Unit *u, OpId op, uint32_t index, const Attr *value);
void tn_op_set_discardable(Unit *u, OpId op, const Attr *dict);
/* Whether it is inherent or not. NULL removes it. */
void tn_op_set_named_attr(Unit *u, OpId op, Text name, const Attr *value);
/* To a variant of the same definition. */
void tn_op_set_def(Unit *u, OpId op, const OpDef *def);
void tn_op_set_operand(Unit *u, OpId op, uint32_t index, ValueId value);
/* Replaces the whole list. The caller keeps the sizes of groups true. */
void tn_op_set_operands(Unit *u, OpId op, ValueIds values);
void tn_op_set_successor(Unit *u, OpId op, uint32_t index, BlockId block);
void tn_value_replace_uses(Unit *u, ValueId from, ValueId to);

/* The same, for a value that takes the name too, unless it is one of a pack. It may be anywhere. */
void tn_value_take_over(Unit *u, ValueId from, ValueId to);

/* Each of these rebuilds the op's list, so add all that one op needs in one call. */
void tn_op_add_results(Unit *u, OpId op, Types types);
void tn_op_add_operands(Unit *u, OpId op, Ref group, ValueIds values);

/* Gives each successor a new list of operands. The op must declare them. */
void tn_op_set_successor_operands(Unit *u, OpId op, const ValueIds *lists);

/* The attribute that holds the sizes of groups. */
const Attr *tn_sizes_attr(Context *ctx, const int64_t *sizes, uint32_t count);

#endif
