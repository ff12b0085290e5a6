/* passes.c: --sroa splits aggregates into pieces, and --mem2reg turns slots into values.
 *
 * Both start from a survey of every use of a slot's address (survey.c). A slot with a use that is
 * not understood is left exactly as it is. Splitting leaves slots that are only loaded and stored
 * whole, and each of those becomes a variable of the SSA builder:
 *
 *     %s = alloca {i32, i32}               %s_1 = alloca i32
 *     store %x, (%s + 4)            ->     store %x, %s_1         ->
 *     use(load (%s + 4))                   use(load %s_1)                use(%x)
 *
 * Promoting one slot may make another promotable, so --mem2reg works in rounds. */
#include "pass/promote/passes.h"

#include "ir/team.h"
#include "memory/model.h"
#include "pass/function_pass.h"
#include "pass/promote/pieces.h"
#include "pass/promote/round.h"

/* A round costs the size of the function, so their number is bounded. Chains of plain loads and
 * stores take one round, however long they are. */
enum { MOST_ROUNDS = 32 };

/* Of one slot. */
enum { USUAL_USES = 4 };

enum { NEW_ARGUMENTS, PROMOTED_SLOTS };
enum { SPLIT_SLOTS, NEW_SLOTS };

static Obstacle obstacle_of(const Unit *u, const Slot *slot)
{
    if (slot->obstacle.reason)
        return slot->obstacle;
    OpId first = {0};
    VEC_EACH(const AddressUse, use, slot->uses)
        if (use->kind == USE_KEEP &&
            (!EXISTS(first) || op_at(u, use->op)->offset < op_at(u, first)->offset))
            first = use->op;
    if (EXISTS(first))
        return (Obstacle){first, "stores its address"};
    return (Obstacle){slot->op, "is an aggregate, which only --sroa splits"};
}

static void explain(const Unit *u, const Slot *slot, const char *outcome)
{
    if (!u->ctx->remarks)
        return;
    Obstacle obstacle = obstacle_of(u, slot);
    if (SAME(obstacle.op, slot->op)) {
        tn_op_report(u, slot->op, SEVERITY_REMARK, "this slot %s: it %s", outcome, obstacle.reason);
        return;
    }
    tn_op_report(u, slot->op, SEVERITY_REMARK, "this slot %s: '%.*s' %s", outcome,
                 TEXT_ARG(op_def(u, obstacle.op)->name), obstacle.reason);
    tn_op_report(u, obstacle.op, SEVERITY_NOTE, "here");
}

/* A slot whose pieces would all stay in memory is better left whole. */
static bool try_split(const SlotScope *scope, Slot *slot, uint64_t *pieces)
{
    Partition partition;
    if (!slot_is_private(slot) || !tn_slot_check_regions(scope, slot) ||
        !tn_slot_partition(scope, slot, &partition))
        return false;
    tn_slot_split(scope, slot, &partition);
    *pieces += partition.pieces.count;
    return true;
}

/* Returns the slots that are left. Each is surveyed only now, since splitting one slot turns its
 * copies into loads and stores of another. */
static OpIds split_each(const PassRun *run, SlotScope *scope, OpIds slots, bool is_last)
{
    OpIds left = {0};
    VEC_EACH(const OpId, op, slots) {
        Slot slot = tn_slot_of(scope, *op);
        if (!tn_slot_is_aggregate(&slot))
            continue;
        slot = tn_slot_survey(scope, *op);
        if (slot_is_simple(&slot) && slot.count == 1)
            continue; /* A struct that is only ever moved whole is one value already. */
        if (try_split(scope, &slot, &run->counts[NEW_SLOTS]))
            run->counts[SPLIT_SLOTS]++;
        else if (is_last)
            explain(scope->unit, &slot, "is not split");
        else
            VEC_PUSH(scope->arena, left, *op);
    }
    return left;
}

/* A copy that was too large to cut may have been cut by its other end since. */
static bool split_aggregates(const PassRun *run, SlotScope *scope, uint32_t round)
{
    (void)round;
    split_each(run, scope, split_each(run, scope, tn_scope_scan(scope), false), true);
    return false;
}

/* Each use leads to the next, so the slots further on are followed one more step at each turn. */
static void prefetch_uses_after(const Unit *u, OpIds ops, const OpId *op)
{
    enum { STEPS = 5 };
    for (uint32_t steps = 0; steps < STEPS && ops.at + ops.count - op > STEPS; steps++) {
        const Use *use = value_first_use(u, op_result(u, op[STEPS - steps], 0));
        for (uint32_t i = 0; use && i < steps; i++) {
            __builtin_prefetch(op_at(u, use->user));
            use = use_at(u, use->next);
        }
        __builtin_prefetch(use);
    }
}

static Slots survey_all(SlotScope *scope)
{
    Slots slots = {0};
    OpIds ops = tn_scope_scan(scope);
    VEC_RESERVE(scope->surveys, slots, ops.count);
    tn_arena_expect(scope->surveys, sizeof(AddressUse) * USUAL_USES * ops.count);
    VEC_EACH(const OpId, op, ops) {
        prefetch_uses_after(scope->unit, ops, op);
        VEC_PUSH(scope->surveys, slots, tn_slot_survey(scope, *op));
    }
    return slots;
}

/* One variable may be accessed in several ways. Picking out fields is left to --sroa. */
static bool needs_converting(const Slot *slot)
{
    return slot_is_private(slot) && slot->is_mixed &&
           (!tn_slot_is_aggregate(slot) || (slot->kind == SLOT_BYTES && !slot->has_fields));
}

static bool convert_mixed_slots(SlotScope *scope, Slots slots)
{
    bool changed = false;
    uint64_t pieces = 0;
    VEC_EACH(Slot, slot, slots) {
        if (!needs_converting(slot))
            continue;
        if (changed) /* its copies may have been cut up by their other ends */
            *slot = tn_slot_survey(scope, slot->op);
        if (slot->is_mixed)
            changed |= try_split(scope, slot, &pieces);
    }
    return changed;
}

static Promoted promote_simple_slots(SlotScope *scope, Slots slots)
{
    bool any = false;
    VEC_EACH(const Slot, slot, slots)
        any |= slot_is_simple(slot);
    if (!any)
        return (Promoted){0};
    const Unit *u = scope->unit;
    Round round = {scope, tn_flow_build(scope->arena, u, scope->region), slots,
                   ARENA_ARRAY(scope->arena, Standing, slots.count),
                   .dead_stores = ARENA_ARRAY(scope->arena, bool, u->ops.limit)};
    if (scope->has_deferred)
        round.seen_for = ARENA_ARRAY(scope->arena, uint32_t, u->ops.limit);
    tn_round_forward_addresses(&round);
    for (uint32_t i = 0; i < slots.count; i++)
        tn_round_admit(&round, i);
    tn_round_settle_doubts(&round);
    return tn_round_promote(&round);
}

/* Promoting one slot may show where another's address goes, or that an index is a constant. */
static bool promote_slots(const PassRun *run, SlotScope *scope, uint32_t round)
{
    Slots slots = survey_all(scope);
    if (round < MOST_ROUNDS) {
        bool converted = convert_mixed_slots(scope, slots);
        slots = converted ? survey_all(scope) : slots;
        Promoted promoted = promote_simple_slots(scope, slots);
        run->counts[NEW_ARGUMENTS] += promoted.arguments;
        run->counts[PROMOTED_SLOTS] += promoted.slots;
        if (converted || promoted.slots)
            return promoted.slots < slots.count;
    }
    VEC_EACH(Slot, slot, slots) {
        if (slot_is_simple(slot) || needs_converting(slot))
            slot_refuse(slot, slot->op, "needs another run of --mem2reg");
        explain(scope->unit, slot, "stays in memory");
    }
    return false;
}

static bool has_slots(const Unit *u)
{
    FOR_EACH_OP_WITH(op, u, FEATURE_MAKES_SLOT)
        if (tn_op_makes_slot(u, op))
            return true;
    return false;
}

/* Takes the number of the round, and returns whether another is needed. */
typedef bool (*Work)(const PassRun *run, SlotScope *scope, uint32_t round);

static void repeat(const PassRun *run, Work work, SlotScope first)
{
    bool again = EXISTS(region_at(first.unit, first.region)->first);
    for (uint32_t round = 0; again; round++) {
        SlotScope scope = first;
        scope.arena = tn_scratch_open(run->ctx);
        scope.surveys = tn_scratch_open(run->ctx);
        again = work(run, &scope, round);
        tn_scratch_close(run->ctx, scope.arena);
    }
}

/* Each thread keeps the layouts that it has read. */
static Start start(const PassRun *run, Program *program)
{
    (void)program;
    return (Start){.state = ARENA_ARRAY(run->scratch, DataLayouts *, MAX_SEATS)};
}

static bool for_each_scope(const Visit *visit, Work work, int64_t most_growth)
{
    const PassRun *run = visit->run;
    Unit *u = visit->unit;
    if (!has_slots(u))
        return true;
    tn_drop_model(visit->program);
    DataLayouts **layouts = (DataLayouts **)visit->state + run->ctx->seat;
    if (!*layouts) {
        *layouts = ARENA_NEW(run->scratch, DataLayouts);
        **layouts = (DataLayouts){.arena = run->scratch, .module = run->module};
    }
    uint32_t bounded = most_growth < UINT32_MAX ? (uint32_t)most_growth : UINT32_MAX;
    Arena *arena = tn_scratch_open(run->ctx);
    uint64_t edits = u->edits;
    OpIds stand_ins = tn_stand_ins_add(arena, u);
    for (uint32_t i = 0; i < op_region_count(u->parent, u->owner); i++)
        repeat(run, work,
               (SlotScope){u, op_region(u->parent, u->owner, i), .layouts = *layouts,
                           .most_growth = bounded});
    tn_stand_ins_remove(u, stand_ins);
    if (u->edits != edits)
        tn_unit_renew_features(u);
    tn_scratch_close(run->ctx, arena);
    return true;
}

static bool run_mem2reg(const Visit *visit)
{
    return for_each_scope(visit, promote_slots, MOST_PARTS);
}

static bool run_sroa(const Visit *visit)
{
    return for_each_scope(visit, split_aggregates, visit->run->options[0]);
}

static const char *const TRUTHS[] = {"true", "false", NULL};

/* MLIR takes the option too, and simplifies no region either way. */
const Pass tn_mem2reg = {
    .name = "mem2reg",
    .summary = "Turn stack slots into values, through every region",
    .options = {{"region-simplify", .choices = TRUTHS}},
    .by_function = &(const FunctionPass){start, run_mem2reg, .needs_no_program = true},
    .statistics = {"new block args", "promoted slots"},
};

const Pass tn_sroa = {
    .name = "sroa",
    .summary = "Split arrays and structs on the stack into scalar slots",
    .options = {{"max-growth", .kind = OPTION_COUNT, .fallback = MOST_PARTS}},
    .by_function = &(const FunctionPass){start, run_sroa, .needs_no_program = true},
    .statistics = {"destructured slots", "new slots"},
};
