/* hoist.c: moves allocations up, out of loops or above the merges that they flow into. Each takes
 * one step for each loop or merge that it passes.
 *
 * An allocation that could fail never runs where it did not. To leave a loop that may take no
 * iteration, it asks for nothing in that case:
 *
 *     scf.for %i = %lower to %upper {          %runs = arith.cmpi slt, %lower, %upper
 *       %m = memref.alloc(%n)            ->    %size = arith.select %runs, %n, %c0
 *                                              %m = memref.alloc(%size)
 *                                              scf.for %i = %lower to %upper { */
#include "analysis/loops.h"
#include "pass/place/motion.h"
#include "pass/place/passes.h"

enum { OPTION_ONLY_SLOTS };
enum { COUNT_HOISTED };
enum { MOST_SLOT_BYTES_IN_A_CHAIN = 1 << 20 };

/* Where a buffer should be allocated. */
typedef struct {
    uint32_t anchor; /* a time, or 0 if it is to stay */
    Guards guards;
} Move;

typedef Move (*FindMove)(Buffers *all, uint32_t root);

/* Why the buffer cannot be allocated at the anchor, or NULL. */
static const char *obstacle_at(const Buffers *all, uint32_t root, uint32_t anchor)
{
    OpId op = buffer_op(all, root);
    if (nest_of(all, anchor)->opaque != buffer_nest(all, root)->opaque)
        return "it is in a region that may run in parallel, or later";
    if (!tn_flow_is_visible(all->flow, anchor, root_at(all->roots, root)->time))
        return "no earlier place comes before all of its uses";
    for (uint32_t i = 0; i < op_operand_count(all->unit, op); i++) {
        ValueId size = op_operand(all->unit, op, i);
        if (!tn_is_ready(all, size, anchor))
            return "its size is not known any earlier";
    }
    return NULL;
}

static Move unless_loop_carried(Buffers *all, uint32_t root, Move move)
{
    if (!move.anchor || !tn_is_loop_carried(all->model, root))
        return move;
    tn_buffer_stays(all, root, "the next iteration may still use it");
    return (Move){0};
}

/* Whether the allocation takes no bytes once its sizes are zero, and nothing else minds. */
static bool can_be_guarded(Buffers *all, uint32_t root)
{
    return tn_has_dynamic_size(all, root) && !memref_layout(buffer_type(all, root)) &&
           tn_allocation_sizes(all->unit, buffer_op(all, root)).count ==
               op_operand_count(all->unit, buffer_op(all, root)) &&
           !tn_buffer_is_measured(all, root);
}

/* Why a heap buffer cannot go on from the time `at`, out of its loop, to the move's anchor; or
 * NULL. It adds the loop to the guards if it must. */
static const char *heap_obstacle(Buffers *all, uint32_t root, uint32_t at, Move *move)
{
    if (!tn_allocation_may_fail(all, root))
        return NULL;
    const char *obstacle = tn_leave_loop(all, at, move->anchor, &move->guards);
    if (!obstacle && move->guards.count && !can_be_guarded(all, root))
        return "it could fail, and its loop may take no iteration";
    return obstacle;
}

static bool ends_its_slots(const Buffers *all, uint32_t after)
{
    return tn_def_ends_its_slots(op_def(all->unit, node_at(all->flow, after)->op));
}

/* The anchor can be seen from `at`, so its region lies around that one. */
static bool leaves_stack_scope(const Buffers *all, uint32_t at, uint32_t anchor)
{
    const Scope *outer = node_at(all->flow, node_of_time(all->flow, anchor))->scope;
    const Scope *scope = node_at(all->flow, node_of_time(all->flow, at))->scope;
    for (; scope->depth > outer->depth; scope = node_at(all->flow, scope->after)->scope)
        if (ends_its_slots(all, scope->after))
            return true;
    return false;
}

/* Why a slot cannot go on from the time `at`, out of its loop, to the anchor; or NULL. It leaves
 * only a loop in which every iteration makes the stack grow, since elsewhere it could only cost
 * more. */
static const char *slot_obstacle(const Buffers *all, uint32_t root, uint32_t at, uint32_t anchor)
{
    if (tn_has_dynamic_size(all, root))
        return "it is on the stack, and its size is not constant";
    if (all->frame->is_recursive)
        return "the stack would grow with the depth of recursion";
    if (all->restores_stack || leaves_stack_scope(all, at, anchor))
        return "its stack memory may be given back in each iteration";
    if (!tn_runs_in_every_iteration(all->flow, node_of_time(all->flow, at), nest_of(all, at)->loop))
        return "it is on the stack, and some iterations do not make it";
    if (nest_of(all, anchor)->frame == NO_NODE &&
        !op_has_trait(all->unit->parent, all->unit->owner, TRAIT_STACK_SCOPE))
        return "its function is no stack scope";
    return NULL;
}

/* Whether no loop repeats the time before the stack is given back. The region of a task looks like
 * a loop in the flow graph, but each run of it has its own stack. */
static bool runs_once_in_its_frame(const Buffers *all, uint32_t time)
{
    const Nest *nest = nest_of(all, time);
    if (all->nesting.is_irreducible || nest->loop == NO_NODE)
        return !all->nesting.is_irreducible;
    if (nest->frame == NO_NODE || !ends_its_slots(all, nest->frame))
        return false;
    const Node *header = node_at(all->flow, nest->loop);
    return nest->loop == all->nesting.of_node[nest->frame].loop ||
           (header->kind == NODE_JUNCTION && SAME(header->op, node_at(all->flow, nest->frame)->op));
}

/* A slot that may not have been made at all must not be made over and over, or be of any size. */
static bool can_hold_slot(Buffers *all, uint32_t root, uint32_t anchor)
{
    enum { LARGEST_IN_EVERY_FRAME = 1024 };
    bool may_pile_up =
        all->frame->may_be_reentered && tn_buffer_bytes(all, root) > LARGEST_IN_EVERY_FRAME;
    return (!tn_allocation_may_fail(all, root) && !may_pile_up &&
            runs_once_in_its_frame(all, anchor)) ||
           tn_must_reach(tn_buffers_must_execute(all), anchor, root_at(all->roots, root)->time);
}

/* A loop that is entered along several edges may be dominated from within another, so only a place
 * in fewer loops counts. */
static Move before_loops(Buffers *all, uint32_t root)
{
    bool is_wanted = !all->run->options[OPTION_ONLY_SLOTS] || tn_buffer_is_slot(all, root);
    if (!is_wanted || !tn_buffer_may_outlast_loop(all, root))
        return (Move){0};
    const char *obstacle = NULL;
    bool is_slot = tn_buffer_is_slot(all, root);
    uint32_t depth = buffer_nest(all, root)->depth;
    Move move = {.anchor = time_before(all, buffer_op(all, root))}, best = {0};
    while (!obstacle && nest_of(all, move.anchor)->loop != NO_NODE) {
        uint32_t at = move.anchor;
        move.anchor = tn_way_in(all, nest_of(all, at)->loop);
        obstacle = obstacle_at(all, root, move.anchor);
        if (!obstacle)
            obstacle = is_slot ? slot_obstacle(all, root, at, move.anchor)
                               : heap_obstacle(all, root, at, &move);
        if (!obstacle && nest_of(all, move.anchor)->depth < depth &&
            (!is_slot || can_hold_slot(all, root, move.anchor))) {
            best = move;
            depth = nest_of(all, move.anchor)->depth;
        }
    }
    if (depth && !best.anchor)
        tn_buffer_stays(all, root, obstacle ? obstacle : "its loop may take no iteration");
    return unless_loop_carried(all, root, best);
}

/* Within one iteration of its loop, each run of the allocation still gets a buffer of its own. A
 * cycle with two ways in is no loop, and could be left unnoticed. */
static Move before_merges(Buffers *all, uint32_t root)
{
    Holders holders = tn_holders(all->model, root);
    uint32_t at = time_before(all, buffer_op(all, root));
    Move best = {0};
    const char *obstacle = NULL;
    for (uint32_t i = 1; i < holders.count; i++) {
        const Root *holder = root_at(all->roots, holders.at[i]);
        if (holder->kind != ROOT_MERGE || tn_flow_is_visible(all->flow, at, holder->time))
            continue;
        uint32_t anchor =
            time_before(all, tn_op_before_meeting(all->flow, root_node(all->roots, holders.at[i])));
        if (nest_of(all, anchor)->loop != buffer_nest(all, root)->loop || anchor > at)
            continue;
        const char *found = obstacle_at(all, root, anchor);
        if (!found && tn_allocation_may_fail(all, root) && !tn_is_sure_to_run(all, anchor, at))
            found = "a condition may guard its size";
        obstacle = found ? found : obstacle;
        if (!found)
            best.anchor = at = anchor;
    }
    if (obstacle && !best.anchor)
        tn_buffer_stays(all, root, obstacle);
    return all->nesting.is_irreducible ? unless_loop_carried(all, root, best) : best;
}

/* A slot at the top of a function takes its room during every call that the function makes. */
static bool find_room_for_slot(Buffers *all, uint32_t root)
{
    int64_t size = tn_buffer_bytes(all, root);
    return size == DYNAMIC || tn_frame_grow(all->frame, size, MOST_SLOT_BYTES_IN_A_CHAIN) ||
           tn_buffer_stays(all, root,
                           "the frames of the function and its callees would be too large");
}

/* A buffer that the input frees gets new frees, so they must be able to name it. */
static bool choose(Buffers *all, uint32_t root, uint32_t anchor, Indices *deaths)
{
    if (!anchor || !tn_buffer_is_local(all, root))
        return false;
    if (tn_buffer_is_slot(all, root) && !find_room_for_slot(all, root))
        return false;
    return !(all->model->escapes[root].flags & ESCAPE_FREED) ||
           tn_find_deaths(all, root, anchor, "its free cannot move with it", deaths);
}

static void guard_sizes(const Buffers *all, Builder *b, OpId op, const Move *move)
{
    Unit *u = all->unit;
    ValueId zero = tn_build_constant(b, u->ctx->index_type, 0);
    for (uint32_t i = 0; i < move->guards.count; i++) {
        ValueId runs = tn_build_guard(all, b, move->guards.loops[i], move->anchor);
        for (uint32_t k = 0; k < op_operand_count(u, op); k++)
            if (tn_value_number(u, op_operand(u, op, k)) == DYNAMIC)
                tn_op_set_operand(
                    u, op, k,
                    tn_named(b, tn_build_select(b, runs, op_operand(u, op, k), zero), "size"));
    }
}

static void move_to(Buffers *all, Emitter *emitter, OpId op, const Move *move)
{
    Unit *u = all->unit;
    Builder b = tn_emit_at(emitter, move->anchor, op);
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        tn_op_set_operand(u, op, i, tn_value_at(all, &b, op_operand(u, op, i), move->anchor));
    if (move->guards.count)
        guard_sizes(all, &b, op, move);
    tn_op_move(u, op, b.at);
    all->run->counts[COUNT_HOISTED]++;
}

static bool hoist(FindMove find_move, Buffers *all)
{
    Move *moves = ARENA_ARRAY(all->arena, Move, all->roots->all.count);
    Indices *deaths = ARENA_ARRAY(all->arena, Indices, all->roots->all.count);
    VEC_EACH(const uint32_t, root, all->allocations) {
        moves[*root] = find_move(all, *root);
        all->chosen[*root] = choose(all, *root, moves[*root].anchor, &deaths[*root]);
    }
    OpIds old_frees = tn_settle_choice(all);
    Emitter emitter = tn_start_changes(all);
    tn_free_at_deaths(all, &emitter, deaths);
    VEC_EACH(const uint32_t, root, all->allocations)
        if (all->chosen[*root])
            move_to(all, &emitter, buffer_op(all, *root), &moves[*root]);
    tn_emit_finish(&emitter);
    tn_erase_frees(all->model->unit, old_frees);
    return true;
}

static bool hoist_out_of_loops(void *state, Buffers *all)
{
    (void)state;
    return hoist(before_loops, all);
}

static bool hoist_above_merges(void *state, Buffers *all)
{
    (void)state;
    return hoist(before_merges, all);
}

/* The entry block of a function is in no loop. */
static bool may_be_in_loop(const PassRun *run, const Unit *u, OpId allocation)
{
    return (!run->options[OPTION_ONLY_SLOTS] || tn_op_is_slot(u, allocation)) &&
           !SAME(op_at(u, allocation)->block, op_entry_block(u->parent, u->owner, 0));
}

static Start start_loop_hoisting(const PassRun *run, Program *program)
{
    return tn_start_placing(run, program,
                            (Placer){"stays in its loop", .place = hoist_out_of_loops,
                                     .takes_slots = true, .needs_frames = true,
                                     .may_speculate = !run->options[OPTION_ONLY_SLOTS],
                                     .wants = may_be_in_loop});
}

static Start start_hoisting(const PassRun *run, Program *program)
{
    return tn_start_placing(
        run, program,
        (Placer){"stays in its branch", .place = hoist_above_merges, .may_speculate = true});
}

static const char *const FALSE_BY_DEFAULT[] = {"false", "true", NULL};

const Pass tn_buffer_hoisting = {
    .name = "buffer-hoisting",
    .summary = "Move allocations above the merges that they flow into",
    .by_function = &(const FunctionPass){start_hoisting, tn_place, .sees_all_functions = true,
                                         .only_places = true},
    .statistics = {"allocations hoisted"},
};

const Pass tn_buffer_loop_hoisting = {
    .name = "buffer-loop-hoisting",
    .summary = "Move allocations, with their frees, out of loops",
    .options = {{"only-slots", .choices = FALSE_BY_DEFAULT}},
    .by_function = &(const FunctionPass){start_loop_hoisting, tn_place, .sees_all_functions = true,
                                         .only_places = true},
    .statistics = {"allocations hoisted"},
};
