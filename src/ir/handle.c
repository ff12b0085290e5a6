/* handle.c: tells whether a handle still names a part of its module. */
#include "ir/handle.h"

OpId tn_op_behind(tn_op handle)
{
    OpId op = {handle.id};
    return EXISTS(op) && !op_is_erased(handle.unit, op) ? op : (OpId){0};
}

static bool is_in_its_region(const Unit *u, BlockId block)
{
    const Block *node = block_at(u, block);
    BlockId linked = EXISTS(node->previous) ? block_at(u, node->previous)->next
                                            : region_at(u, node->region)->first;
    return SAME(linked, block);
}

/* Erasing an op erases all the ops in it, so one level out is far enough to look. */
BlockId tn_block_behind(tn_block handle)
{
    const Unit *u = handle.unit;
    BlockId block = {handle.id};
    if (!EXISTS(block) || !is_in_its_region(u, block))
        return (BlockId){0};
    OpRef owner = region_owner(u, block_at(u, block)->region);
    return EXISTS(owner.op) && !op_is_erased(owner.unit, owner.op) ? block : (BlockId){0};
}

/* A pass may have dropped it from the list of its op or block. */
ValueId tn_value_behind(tn_value handle)
{
    const Unit *u = handle.unit;
    ValueId value = {handle.id}, listed = {0};
    if (!EXISTS(value))
        return value;
    const Value *node = value_at(u, value);
    if (node->is_argument) {
        BlockId block = tn_block_behind((tn_block){handle.unit, node->owner});
        if (EXISTS(block) && node->place < block_argument_count(u, block))
            listed = block_argument(u, block, node->place);
    } else {
        OpId op = tn_op_behind((tn_op){handle.unit, node->owner});
        if (EXISTS(op) && node->place < op_result_count(u, op))
            listed = op_result(u, op, node->place);
    }
    return SAME(listed, value) ? value : (ValueId){0};
}
