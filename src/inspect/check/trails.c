/* trails.c: follows addresses forwards through arithmetic, merges and calls, and then tells each
 * what may become of those that are computed from it.
 *
 *     %i = memref.extract_aligned_pointer_as_index %a      a seed, which is accessed
 *     %p = llvm.inttoptr %i                                derived, and accessed
 *     llvm.load %p
 *
 * A callee is traced once, from all its arguments, when an address first reaches it. */
#include "inspect/check/trails.h"

#include "analysis/effects.h"
#include "analysis/opaque.h"

/* Bounds the recursion from callers to callees. */
enum { MOST_NESTED_TRACES = 64 };

enum { FATES = ADDRESS_ACCESSED | ADDRESS_EXPOSED | ADDRESS_RETURNED | ADDRESS_ESCAPES };

typedef struct {
    Checker *checker;
    Arena *arena;
    const Flow *flow;
    const Unit *unit;
    Trails trails;
    Lists merges;
    Arcs arcs; /* from an address to each that it may become */
    ValueIds work;
    bool *has_address; /* by op: some operand is known to be an address */
} Tracer;

void tn_add_merge_arcs(Arena *arena, const Flow *flow, Arcs *arcs)
{
    VEC_EACH(const Node, node, flow->nodes) {
        if (node->meet == NO_NODE)
            continue;
        LIST_EACH(before, node_predecessors(flow, node->meet))
            for (uint32_t i = 0; i < node->params.count && i < node_at(flow, before)->passed.count;
                 i++)
                VEC_PUSH(
                    arena, *arcs,
                    (Arc){node_passed(flow, before, i).index, node_param(flow, node, i).index});
    }
}

static bool is_raw_pointer(const Type *type)
{
    return type_is_pointer(type) && !type_is_buffer(type);
}

static bool can_be_address(const Unit *u, ValueId value)
{
    const Type *type = value_type(u, value);
    return type->kind == TYPE_INDEX || (type->kind == TYPE_INTEGER && !is_flag(u, value)) ||
           is_raw_pointer(type);
}

static void reach(Tracer *t, ValueId value, uint16_t marks)
{
    if (!t->trails.marks[value.index])
        VEC_PUSH(t->arena, t->work, value);
    t->trails.marks[value.index] |= ADDRESS_HELD | marks;
}

static void pass_on(Tracer *t, ValueId from, ValueId to, uint16_t marks)
{
    VEC_PUSH(t->arena, t->arcs, (Arc){from.index, to.index});
    reach(t, to, marks);
}

/* Until it has been traced, as within a cycle of calls, a function loses every address. */
static const uint16_t *fates_of_arguments(Checker *checker, uint32_t index)
{
    const Function *function = &checker->calls.functions.at[index];
    if (!checker->address_fates)
        checker->address_fates =
            ARENA_ARRAY(checker->arena, uint16_t *, checker->calls.functions.count);
    if (checker->address_fates[index])
        return checker->address_fates[index];
    const Unit *u = function->body;
    BlockId entry = op_entry_block(function->unit, function->op, 0);
    uint32_t count = block_argument_count(u, entry);
    uint16_t *fates = checker->address_fates[index] = ARENA_ARRAY(checker->arena, uint16_t, count);
    for (uint32_t i = 0; i < count; i++)
        fates[i] = ADDRESS_ESCAPES;
    if (checker->nested_traces == MOST_NESTED_TRACES)
        return fates;
    Arena *arena = tn_scratch_open(checker->ctx);
    ValueIds seeds = {0};
    for (uint32_t i = 0; i < count; i++)
        if (can_be_address(u, block_argument(u, entry, i)))
            VEC_PUSH(arena, seeds, block_argument(u, entry, i));
    checker->nested_traces++;
    Trails trails = tn_trace_addresses(
        checker, arena, tn_flow_build(arena, u, op_region(function->unit, function->op, 0)), seeds);
    checker->nested_traces--;
    VEC_EACH(const ValueId, seed, seeds)
        fates[value_at(u, *seed)->place] = trails.marks[seed->index] & FATES;
    tn_scratch_close(checker->ctx, arena);
    return fates;
}

/* A definition that gives a function's effects does not say which numbers are addresses. */
static uint16_t fate_in_callee(const Tracer *t, OpId op, uint32_t operand)
{
    const Unit *u = t->unit;
    CallGraph *calls = &t->checker->calls;
    uint32_t callee = tn_callee(calls, u, op);
    Span arguments = tn_op_group(u, op, op_def(u, op)->arguments);
    if (callee == NO_NODE || !span_holds(arguments, operand))
        return ADDRESS_ESCAPES;
    const Function *function = &calls->functions.at[callee];
    uint32_t place = operand - arguments.first;
    if (!function->unit || function->is_replaceable || tn_calls_allocator(t->checker, u, op) ||
        (!function->body && tn_external_def(function->unit, function->op)))
        return ADDRESS_ESCAPES;
    if (!function->body) {
        tn_assume_of_function(t->checker, function);
        return ADDRESS_ACCESSED |
               (tn_promises_no_capture(calls, u, op, place) ? 0 : ADDRESS_EXPOSED);
    }
    BlockId entry = op_entry_block(function->unit, function->op, 0);
    return place < block_argument_count(function->body, entry)
               ? fates_of_arguments(t->checker, callee)[place]
               : ADDRESS_ESCAPES;
}

/* Code that may keep an address may also hand it back, as a pointer. */
static uint16_t follow_call(Tracer *t, ValueId address, OpId op, uint32_t operand)
{
    const Unit *u = t->unit;
    uint16_t fate = fate_in_callee(t, op, operand);
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        if (fate & ADDRESS_RETURNED
                ? can_be_address(u, op_result(u, op, i))
                : fate & ADDRESS_EXPOSED && is_raw_pointer(op_result_type(u, op, i)))
            pass_on(t, address, op_result(u, op, i), ADDRESS_DERIVED | ADDRESS_BLENDED);
    return fate & ~ADDRESS_RETURNED;
}

static uint16_t follow_computation(Tracer *t, ValueId address, OpId op)
{
    const Unit *u = t->unit;
    bool is_choice = def_alias(op_def(u, op), ALIAS_CHOICE);
    uint16_t marks = is_choice                  ? 0
                     : t->has_address[op.index] ? ADDRESS_DERIVED | ADDRESS_BLENDED
                                                : ADDRESS_DERIVED;
    if (!is_choice && !is_raw_pointer(value_type(u, address)) && op_takes(u, op, is_raw_pointer))
        marks |= ADDRESS_BLENDED;
    t->has_address[op.index] = true;
    for (uint32_t i = 0; i < op_result_count(u, op); i++) {
        if (!can_be_address(u, op_result(u, op, i)))
            return ADDRESS_ESCAPES;
        pass_on(t, address, op_result(u, op, i), marks);
    }
    return 0;
}

static bool only_accesses(const Unit *u, OpId op, uint32_t operand)
{
    Port port = operand_port(operand);
    const OpDef *def = op_def(u, op);
    return !def_alias(def, ALIAS_VIEW) && !def_alias(def, ALIAS_ADDRESS) &&
           !tn_def_effect(def, EFFECT_FREE) &&
           (tn_effect_on(u, op, EFFECT_READ, port) || tn_effect_on(u, op, EFFECT_WRITE, port));
}

/* Whether the use may come after the code around the definition has gone on. The walk is as long as
 * regions nest. */
static bool may_run_later(const Tracer *t, ValueId address, OpId op)
{
    const Flow *flow = t->flow;
    uint32_t depth = node_at_time(flow, tn_flow_time_of(flow, address))->scope->depth;
    const Node *node = node_at_time(flow, flow->op_times[op.index]);
    while (node->scope->pinned != NO_NODE &&
           (node = node_at(flow, node->scope->pinned))->scope->depth >= depth)
        if (tn_op_is_task(t->unit, node->op) || tn_may_leave_regions_running(t->unit, node->op))
            return true;
    return tn_op_is_task(t->unit, op);
}

static uint16_t follow_use(Tracer *t, ValueId address, OpId op, uint32_t operand)
{
    const Unit *u = t->unit;
    const OpDef *def = op_def(u, op);
    if (def->traits & TRAIT_COMPARES)
        return 0;
    if (!is_defined_by(t->flow, address, t->flow->op_times[op.index] - 1) ||
        may_run_later(t, address, op))
        return ADDRESS_ESCAPES;
    if (tn_flow_passes(t->flow, op, operand))
        return 0;
    if (group_holds(u, op, def->returns, operand_port(operand)) && !EXISTS(op_parent(u, op)))
        return ADDRESS_RETURNED;
    if (op_may_end_block(u, op) || op_region_count(u, op))
        return ADDRESS_ESCAPES;
    if (ref_exists(def->callee))
        return follow_call(t, address, op, operand);
    if (!(def->traits & TRAIT_EFFECTS_KNOWN) || tn_op_captures(u, op, operand) ||
        tn_op_exposes(u, op, operand) ||
        group_holds(u, op, def->store.value, operand_port(operand)))
        return ADDRESS_ESCAPES;
    if (!def->effects.count)
        return follow_computation(t, address, op);
    return only_accesses(u, op, operand) ? ADDRESS_ACCESSED : ADDRESS_ESCAPES;
}

static void follow_address(Tracer *t, ValueId address)
{
    const Unit *u = t->unit;
    LIST_EACH(param, list_of(&t->merges, address.index))
        pass_on(t, address, (ValueId){param}, 0);
    FOR_EACH_USE(use, u, address) {
        if (!t->flow->op_times[use->user.index])
            continue;
        uint16_t fate = follow_use(t, address, use->user, use_operand_index(u, use));
        t->trails.marks[address.index] |= fate;
        t->trails.accesses[use->user.index] |= (fate & ADDRESS_ACCESSED) != 0;
        if (fate & ADDRESS_EXPOSED)
            t->trails.exposers[address.index] = use->user.index;
    }
}

void tn_spread_marks(Arena *arena, const Lists *next, uint16_t *marks, uint16_t wanted)
{
    Indices work = {0};
    for (uint32_t value = 1; value < next->node_count; value++)
        if (marks[value] & wanted)
            VEC_PUSH(arena, work, value);
    while (work.count) {
        uint32_t from = VEC_POP(work);
        LIST_EACH(target, list_of(next, from)) {
            uint16_t news = marks[from] & wanted & ~marks[target];
            marks[target] |= news;
            if (news)
                VEC_PUSH(arena, work, target);
        }
    }
}

Trails tn_trace_addresses(Checker *checker, Arena *arena, const Flow *flow, ValueIds seeds)
{
    const Unit *u = flow->unit;
    uint32_t count = u->values.limit;
    Arcs merges = {0};
    tn_add_merge_arcs(arena, flow, &merges);
    Tracer t = {checker,
                arena,
                flow,
                u,
                {ARENA_ARRAY(arena, uint16_t, count), ARENA_ARRAY(arena, uint32_t, count),
                 ARENA_ARRAY(arena, bool, u->ops.limit)},
                tn_lists_forward(arena, count, merges),
                .has_address = ARENA_ARRAY(arena, bool, u->ops.limit)};
    VEC_EACH(const ValueId, seed, seeds)
        reach(&t, *seed, 0);
    while (t.work.count)
        follow_address(&t, VEC_POP(t.work));
    Graph graph = tn_graph(arena, count, t.arcs);
    tn_spread_marks(arena, &graph.successors, t.trails.marks, ADDRESS_DERIVED | ADDRESS_BLENDED);
    tn_spread_marks(arena, &graph.predecessors, t.trails.marks, FATES);
    tn_spread_labels(arena, &graph.predecessors, t.trails.exposers);
    return t.trails;
}
