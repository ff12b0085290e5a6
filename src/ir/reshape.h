/* reshape.h: edits that shorten an op's or a block's lists, and that erase or move blocks.
 * A list of flags has one for each item. Each call rebuilds the list, so drop all in one. */
#ifndef TENURE_IR_RESHAPE_H
#define TENURE_IR_RESHAPE_H

#include "ir/edit.h"

/* Keeps the sizes of groups and of successors' lists true. */
void tn_op_drop_operands(Unit *u, OpId op, const bool *dropped);

/* The op must have one group of results. Whatever uses a dropped value must go too. */
void tn_op_drop_results(Unit *u, OpId op, const bool *dropped);
void tn_block_drop_arguments(Unit *u, BlockId block, const bool *dropped);

/* Erases the block and its ops. Whatever leads to it, or uses its values, must go too. */
void tn_block_erase(Unit *u, BlockId block);

/* Puts the block after another, in any region of its unit. Its names may change there. */
void tn_block_move(Unit *u, BlockId block, BlockId after);

/* Moves an op, which may be none, and all that follow it in its block. */
void tn_ops_move(Unit *u, OpId first, Cursor to);

#endif
