/* op_order.c: says which of two ops in a block comes first.
 *
 * A block's ops are numbered, with gaps, when it is first asked about. An op that is inserted later
 * takes the middle of its gap. Where there is no room, the block is numbered again at the next
 * question. Most blocks are never asked about, so the numbers are kept apart from the ops. */
#include "ir/op_order.h"

enum { GAP = 8 };

static uint32_t *order_of(Unit *u, OpId op)
{
    while (u->orders.count <= op.index)
        VEC_PUSH(&u->arena, u->orders, 0);
    return &u->orders.at[op.index];
}

static void renumber(Unit *u, BlockId block)
{
    uint32_t order = 0;
    FOR_EACH_OP(op, u, block)
        *order_of(u, op) = order += GAP;
    block_at(u, block)->is_ordered = true;
}

void tn_order_inserted_op(Unit *u, OpId op)
{
    const Op *node = op_at(u, op);
    uint32_t low = EXISTS(node->previous) ? *order_of(u, node->previous) : 0;
    uint32_t high = EXISTS(node->next) ? *order_of(u, node->next) : low + 2 * GAP;
    uint32_t order = *order_of(u, op) = low + (high - low) / 2;
    block_at(u, node->block)->is_ordered = low < order && order < high;
}

/* The unit is const to the caller, since the numbers are only a cache. */
bool tn_op_precedes(const Unit *u, OpId a, OpId b)
{
    BlockId block = op_at(u, a)->block;
    if (!block_at(u, block)->is_ordered)
        renumber((Unit *)u, block);
    return u->orders.at[a.index] < u->orders.at[b.index];
}
