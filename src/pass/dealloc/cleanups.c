/* cleanups.c: builds the blocks in which exits share their frees. The topmost block of each tree
 * takes the terminator of its first exit. Operands on which its exits differ are passed along. */
#include "pass/dealloc/exits.h"

typedef struct Cleanup {
    bool has_deaths;
    BlockId block;       /* for a leaf, the block that its tail ends */
    uint32_t above, top; /* the nearest and the last node above it that have deaths, or 0 */

    /* These are for a top. */
    OpId terminator;
    bool *differs; /* by operand */
} Cleanup;

static const Node *first_edge_below(const Exits *exits, const Flow *flow, uint32_t node)
{
    while (node < exits->all.count)
        node *= 2;
    return node_at(flow, exits->all.at[node - exits->all.count].edge);
}

void tn_open_cleanups(Exits *exits, Emitter *e)
{
    const Flow *flow = e->terms->flow;
    uint32_t leaves = exits->all.count;
    Cleanup *all = exits->cleanups = ARENA_ARRAY(e->terms->arena, Cleanup, 2 * leaves);
    VEC_EACH(const Arc, death, exits->deaths)
        all[death->from].has_deaths = true;
    for (uint32_t node = 2; node < 2 * leaves; node++) {
        const Cleanup *parent = &all[node / 2];
        all[node].above = parent->has_deaths ? node / 2 : parent->above;
        all[node].top = parent->top ? parent->top : all[node].above;
    }
    for (uint32_t node = 2 * leaves; node-- > 1;) {
        if (all[node].has_deaths) {
            RegionId region = first_edge_below(exits, flow, node)->scope->region;
            all[node].block = tn_region_add_block(e->unit, region);
            block_at(e->unit, all[node].block)->name = "cleanup";
        } else if (node >= leaves && all[node].above) {
            const Node *tail = node_at(flow, exits->all.at[node - leaves].tail);
            all[node].block = tn_emit_at(e, tail->start, (OpId){0}).at.block;
        }
    }
}

BlockId tn_cleanup_block(const Exits *exits, uint32_t node)
{
    return exits->cleanups[node].block;
}

static void compare_operands(Arena *arena, const Unit *u, Cleanup *top, OpId terminator)
{
    if (!EXISTS(top->terminator)) {
        top->terminator = terminator;
        top->differs = ARENA_ARRAY(arena, bool, op_operand_count(u, terminator));
    }
    for (uint32_t i = 0; i < op_operand_count(u, terminator); i++)
        top->differs[i] |= !SAME(op_operand(u, terminator, i), op_operand(u, top->terminator, i));
}

static void link_leaf(Arena *arena, Unit *u, const Cleanup *all, const Cleanup *leaf)
{
    const Cleanup *top = &all[leaf->top];
    OpId terminator = block_at(u, leaf->block)->last;
    ValueIds passed = {0};
    for (uint32_t i = 0; i < op_operand_count(u, terminator); i++)
        if (top->differs[i])
            VEC_PUSH(arena, passed, op_operand(u, terminator, i));
    tn_build_branch(&(Builder){u, cursor_before(u, terminator), terminator}, all[leaf->above].block,
                    passed);
    if (SAME(terminator, top->terminator))
        tn_op_move(u, terminator, cursor_at_end(top->block));
    else
        tn_op_erase(u, terminator);
}

static void link_block(Arena *arena, Unit *u, const Cleanup *all, const Cleanup *cleanup)
{
    const Cleanup *top = cleanup->top ? &all[cleanup->top] : cleanup;
    ValueIds passed = {0};
    for (uint32_t i = 0; i < op_operand_count(u, top->terminator); i++) {
        if (!top->differs[i])
            continue;
        const Type *type = op_operand_type(u, top->terminator, i);
        VEC_PUSH(arena, passed, tn_block_add_argument(u, cleanup->block, type));
        if (cleanup == top)
            tn_op_set_operand(u, top->terminator, i, VEC_LAST(passed));
    }
    if (cleanup != top)
        tn_build_branch(&(Builder){u, cursor_at_end(cleanup->block), top->terminator},
                        all[cleanup->above].block, passed);
}

void tn_link_cleanups(const Exits *exits, const Emitter *e)
{
    Arena *arena = e->terms->arena;
    Cleanup *all = exits->cleanups;
    uint32_t leaves = exits->all.count;
    for (uint32_t node = leaves; node < 2 * leaves; node++)
        if (all[node].above)
            compare_operands(arena, e->unit, &all[all[node].top],
                             block_at(e->unit, all[node].block)->last);
    for (uint32_t node = 2 * leaves; node-- > 1;) {
        if (all[node].has_deaths)
            link_block(arena, e->unit, all, &all[node]);
        else if (node >= leaves && all[node].above)
            link_leaf(arena, e->unit, all, &all[node]);
    }
}
