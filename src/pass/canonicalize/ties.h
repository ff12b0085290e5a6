/* ties.h: the lists of values that declared flow ties together, and that must shrink together.
 * A block's arguments are tied to what each branch passes them. A loop's inits, yields, arguments
 * and results are one tie; a `while` has two. A list about which anything is unknown is in none. */
#ifndef TENURE_PASS_CANONICALIZE_TIES_H
#define TENURE_PASS_CANONICALIZE_TIES_H

#include "ir/ir.h"

typedef struct {
    OpId op;
    uint32_t first; /* The first operand that it passes. */
} Sender;

typedef struct {
    BlockId block;  /* none for the results of the tie's op */
    uint32_t first; /* The first argument that receives an item. */
} Receiver;

/* Item i of any sender may become item i of any receiver. */
typedef struct {
    OpId op; /* whose regions it goes through; none for a branch's target */
    uint32_t width;
    VEC(Sender) senders;
    VEC(Receiver) receivers;
} Tie;
typedef VEC(Tie) Ties;

static inline FlowTargets flow_target(const OpDef *def, uint32_t region)
{
    return 2U << (tn_op_region_def(def, region) - def->regions.at);
}

/* Whether the ops in a region are part of their op's meaning, and must stay as they are. */
static inline bool is_fixed(const OpDef *def, uint32_t region)
{
    return def->regions.count && tn_op_region_def(def, region)->flags & REGION_FIXED;
}

/* Whether the op's declared flow tells all about the values that go through it. */
bool tn_op_is_transparent(const Unit *u, OpId op);

/* What the branch passes to each successor, or NULL if that is unknown or cannot be changed. */
Span *tn_branch_lists(Arena *arena, const Unit *u, OpId op);

/* Appends. The ties describe the IR as it is now. */
void tn_op_ties(Arena *arena, const Unit *u, OpId op, Ties *ties);
Ties tn_unit_ties(Arena *arena, const Unit *u);

static inline ValueId sent(const Unit *u, const Sender *sender, uint32_t item)
{
    return op_operand(u, sender->op, sender->first + item);
}

static inline ValueId received(const Unit *u, const Tie *tie, const Receiver *to, uint32_t item)
{
    return EXISTS(to->block) ? block_argument(u, to->block, to->first + item)
                             : op_result(u, tie->op, item);
}

#endif
