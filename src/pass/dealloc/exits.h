/* exits.h: lets many early exits share their frees, in cleanup blocks.
 *
 * An exit is an edge out of a branch, whose code then returns or jumps to a join. Exits that end
 * alike are numbered in a row, so a buffer that is live across many of them dies on a run of
 * numbers. A segment tree over the numbers splits each run into a few of the tree's nodes. Each
 * node that has something to free becomes a block, which goes on to the next such node above it:
 *
 *     ^exit0:  br ^a        ^a:  dealloc %x  br ^all        %x dies on exits 0 and 1,
 *     ^exit1:  br ^a                                        and %y on all four
 *     ^exit2:  br ^all      ^all:  dealloc %y  return
 *     ^exit3:  br ^all
 *
 * A buffer dominates every exit below its block, so it dominates the block. */
#ifndef TENURE_PASS_DEALLOC_EXITS_H
#define TENURE_PASS_DEALLOC_EXITS_H

#include "pass/ssa/emit.h"

/* Both are nodes. The tail runs once whenever the edge does, and ends with the return or jump. */
typedef struct {
    uint32_t edge, tail;
} Exit;

/* The tree's nodes are numbered as in a heap, and its leaf for exit N is `all.count + N`. */
typedef struct {
    VEC(Exit) all;            /* an item whose edge is 0 stands after each row */
    uint32_t *numbers;        /* by edge: its number plus one, or 0 */
    Arcs deaths;              /* from an inner node of the tree to a root that is freed there */
    struct Cleanup *cleanups; /* by node of the tree */
} Exits;

Exits tn_find_exits(Arena *arena, const Flow *flow);

/* cleanups.c: makes a block for each node that has a death. The blocks are empty so far. */
void tn_open_cleanups(Exits *exits, Emitter *e);
BlockId tn_cleanup_block(const Exits *exits, uint32_t node);

/* Leads the exits through those blocks, once their terminators have all their operands. */
void tn_link_cleanups(const Exits *exits, const Emitter *e);

#endif
