/* hoist.c: moves each invariant op, once, to just before the outermost loop that it can leave.
 *
 *     for %i {                             level 1
 *       for %j {                           level 2
 *         %x = arith.muli %i, %n           needs level 1, so it goes before the loop on %j
 *
 * The walk keeps a stack of the regions around the op, and a region's level is its place there. An
 * op moves no further out than its operands, the writes to what it reads, or its risk of trapping
 * allow. Definitions come before uses, so a whole chain of ops moves in one walk. */
#include "analysis/loops.h"
#include "analysis/must_execute.h"
#include "base/order.h"
#include "pass/optimise/optimise.h"

/* Each floor is the lowest level that one kind of op, at the walk's place, may be moved to. */
typedef struct {
    OpId op; /* The op that holds the region; none at level 0. */
    uint32_t region;
    BlockId block;
    OpId next;
    uint32_t floor;        /* for a cheap op that cannot trap: through loops and conditions */
    uint32_t direct_floor; /* for a costly one: through loops only */
    uint32_t sure_floor;   /* for any other: from where this place is sure to be reached */
    uint32_t stack_floor;  /* for one that takes stack memory: within what gives that back */
    bool may_stop;         /* some op in these regions may end the program, or never end */
} Frame;

typedef struct {
    const Subject *subject;
    Unit *unit;
    VEC(Frame) frames;
    Indices loops;    /* the levels whose ops are loops */
    uint32_t *levels; /* by block */
    uint32_t moved;
} Hoister;

static uint32_t level_of_operands(const Hoister *h, OpId op, BlockId ignored)
{
    uint32_t level = 0;
    for (uint32_t i = 0; i < op_operand_count(h->unit, op); i++) {
        BlockId block = value_block(h->unit, op_operand(h->unit, op, i));
        level = max_u32(level, SAME(block, ignored) ? 0 : h->levels[block.index]);
    }
    return level;
}

/* Only plain arithmetic leaves a condition. What a view assumes, such as an alignment, may be just
 * what the condition tests, and so may a divisor of an op that splits a number into several. */
static bool is_cheap(const Unit *u, OpId op)
{
    const Type *type = op_result_type(u, op, 0);
    return !op_region_count(u, op) && op_result_count(u, op) == 1 &&
           !op_takes(u, op, type_is_tensor) && !type_is_tensor(type) && !type_is_memref(type);
}

static bool is_safe_load(const Hoister *h, OpId op)
{
    Span accesses = op_accesses(h->subject, op);
    const Footprint *place =
        accesses.count == 1 ? tn_access_place(h->subject->aliasing, accesses.first) : NULL;
    return place && place->within_view && tn_access_cannot_trap(h->subject, accesses.first);
}

/* The level that the op's operands allow, and that which its risk of trapping does. */
typedef struct {
    uint32_t needed, allowed;
} Limits;

static Limits limits_of(const Hoister *h, OpId op)
{
    const Unit *u = h->unit;
    const Frame *frame = &VEC_LAST(h->frames);
    uint32_t needed = max_u32(frame->floor, level_of_operands(h, op, (BlockId){0}));
    bool reads = op_accesses(h->subject, op).count;
    bool is_safe = reads ? is_safe_load(h, op) : tn_op_is_speculatable(u, op);
    FOR_EACH_CHILD(inner, u, op) {
        needed = max_u32(needed, level_of_operands(h, inner, op_at(u, inner)->block));
        is_safe &= op_has_trait(u, inner, TRAIT_TERMINATOR) || tn_op_is_speculatable(u, inner);
    }
    /* An op that ran less often before, or in a scope, could now make the stack grow in a loop. */
    if (tn_op_takes_stack(h->subject, op))
        return (Limits){max_u32(needed, frame->stack_floor), frame->sure_floor};
    uint32_t risked = !reads && is_cheap(u, op) ? frame->floor : frame->direct_floor;
    return (Limits){needed, is_safe && risked < frame->sure_floor ? risked : frame->sure_floor};
}

static OpId loop_at(const Hoister *h, uint32_t loop)
{
    return h->frames.at[h->loops.at[loop]].op;
}

static bool can_leave(const Hoister *h, OpId op, uint32_t level, uint32_t loop)
{
    return h->loops.at[loop] > level &&
           tn_reads_are_unchanged(h->subject, op,
                                  h->subject->flow->op_times[loop_at(h, loop).index] - 1);
}

/* An op that can leave a loop can leave those inside it, so a binary search finds the outermost. */
static uint32_t outermost_loop(const Hoister *h, OpId op, uint32_t level)
{
    uint32_t loop = 0;
    BISECT(loop, h->loops.count - 1, i, !can_leave(h, op, level, i));
    return loop;
}

static void try_hoisting(Hoister *h, OpId op)
{
    if (!h->loops.count || !tn_op_is_repeatable(h->subject, op) ||
        tn_op_is_anchored(h->subject, op))
        return;
    Limits limits = limits_of(h, op);
    if (limits.needed >= VEC_LAST(h->loops))
        return;
    if (!can_leave(h, op, limits.needed, h->loops.count - 1)) {
        tn_remark_on_change(h->subject, op, "hoisted");
    } else if (limits.allowed < VEC_LAST(h->loops)) {
        uint32_t loop = outermost_loop(h, op, max_u32(limits.needed, limits.allowed));
        tn_op_move(h->unit, op, cursor_before(h->unit, loop_at(h, loop)));
        h->moved++;
    } else if (h->unit->ctx->remarks) {
        tn_op_report(
            h->unit, op, SEVERITY_REMARK,
            "'%.*s' is not hoisted, since it might not have run, and may trap or be costly",
            TEXT_ARG(op_def(h->unit, op)->name));
    }
}

static void note_stop(Hoister *h)
{
    VEC_LAST(h->frames).may_stop = true;
    VEC_LAST(h->frames).sure_floor = h->frames.count - 1;
}

/* Each iteration of a parallel loop gets a stack scope when it is lowered to threads. In a function
 * that is no scope itself, a loop may be the only one that the op's lowering can use. */
static bool bounds_the_stack(const Unit *u, OpId op, uint32_t region)
{
    const OpDef *def = op_def(u, op);
    return tn_def_ends_its_slots(def) || tn_op_region_def(def, region)->flags & REGION_PARALLEL ||
           !op_has_trait(u->parent, u->owner, TRAIT_STACK_SCOPE);
}

static void open_region(Hoister *h, RegionId region)
{
    Frame *frame = &VEC_LAST(h->frames);
    FOR_EACH_BLOCK(block, h->unit, region)
        h->levels[block.index] = h->frames.count - 1;
    frame->block = region_at(h->unit, region)->first;
    frame->next = EXISTS(frame->block) ? block_at(h->unit, frame->block)->first : (OpId){0};
}

static void enter(Hoister *h, OpId op, uint32_t region)
{
    Frame outer = VEC_LAST(h->frames);
    uint32_t level = h->frames.count;
    bool is_open = tn_region_lets_ops_out(h->subject, op, region);
    bool shares_stack = is_open && !bounds_the_stack(h->unit, op, region);
    bool is_loop = is_open && tn_def_is_loop(op_def(h->unit, op));
    VEC_PUSH(h->subject->arena, h->frames,
             (Frame){op, region, .floor = is_open ? outer.floor : level,
                     .direct_floor = is_loop ? outer.direct_floor : level,
                     .sure_floor = is_open && tn_region_runs_first(h->subject, op, region)
                                       ? outer.sure_floor
                                       : level,
                     .stack_floor = shares_stack ? outer.stack_floor : level});
    if (is_loop)
        VEC_PUSH(h->subject->arena, h->loops, level);
    open_region(h, op_region(h->unit, op, region));
}

static void finish_op(Hoister *h, OpId op)
{
    try_hoisting(h, op);
    if (tn_op_may_cut_short(h->subject, op))
        note_stop(h);
}

static void leave(Hoister *h)
{
    Frame done = VEC_POP(h->frames);
    if (h->loops.count && VEC_LAST(h->loops) == h->frames.count)
        h->loops.count--;
    if (!EXISTS(done.op))
        return;
    if (done.may_stop)
        note_stop(h);
    if (done.region + 1 < op_region_count(h->unit, done.op))
        enter(h, done.op, done.region + 1);
    else
        finish_op(h, done.op);
}

static void step(Hoister *h)
{
    Frame *frame = &VEC_LAST(h->frames);
    OpId op = frame->next;
    if (EXISTS(op)) {
        frame->next = op_at(h->unit, op)->next;
        if (h->subject->flow->op_times[op.index] && node_after(h->subject->flow, op))
            enter(h, op, 0);
        else if (h->subject->flow->op_times[op.index])
            finish_op(h, op);
    } else if (EXISTS(frame->block) && EXISTS(block_at(h->unit, frame->block)->next)) {
        frame->block = block_at(h->unit, frame->block)->next;
        frame->next = block_at(h->unit, frame->block)->first;
        frame->direct_floor = h->frames.count - 1;
    } else {
        leave(h);
    }
}

uint32_t tn_hoist_invariants(const Subject *subject)
{
    Hoister h = {subject, subject->unit,
                 .levels = ARENA_ARRAY(subject->arena, uint32_t, subject->unit->blocks.limit)};
    VEC_PUSH(subject->arena, h.frames, (Frame){0});
    open_region(&h, subject->region);
    while (h.frames.count)
        step(&h);
    return h.moved;
}
