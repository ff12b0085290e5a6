/* addresses.c: follows an address through every value that may be computed from it.
 *
 *     %a = memref.alloc()
 *     %i = memref.extract_aligned_pointer_as_index %a
 *     %p = llvm.inttoptr (arith.index_cast %i)        a carrier, and no use of %a
 *     %q = func.call @advance(%p)                     a use, and by its summary a carrier
 *     llvm.load %q                                    the last use of %a
 *
 * The invariant is that the buffer can be reached only through carriers, or else it is exposed or
 * captured. So the address may not be written to memory, and no value that is loaded is a carrier.
 *
 * A carrier stands for the buffer that the root names now, unless it has come through a merge that
 * the root's definition does not dominate. Then it is distant: it may be from a region that has
 * ended, or from an earlier iteration, and so is every carrier that is computed from it.
 *
 * Each buffer has a walk of its own. All the walks in a function share a budget that is linear in
 * its size, and a buffer whose walk finds that spent is captured. */
#include "memory/addresses.h"

#include "analysis/exact_access.h"
#include "base/order.h"
#include "memory/uses.h"

enum { STEPS_PER_VALUE = 64, SPARE_STEPS = 1 << 16 };

typedef struct {
    ValueId value;
    bool is_distant;
} Carrier;

struct Tracer {
    Arena *arena;
    Program *program;
    const Flow *flow;
    const Unit *unit;
    Lists merges; /* by value: the parameters that it is passed to */
    uint64_t budget;

    uint32_t walk;   /* It grows by two with each walk. */
    uint32_t *marks; /* by value: the last walk that found it, plus one if it was distant there */
    VEC(Carrier) work;
    uint32_t time; /* The buffer is defined then. */
    bool has_distant_use;
    Trail trail;
};

static void add_merges(Arena *arena, const Flow *flow, const Node *node, Arcs *arcs)
{
    IndexList before = node_predecessors(flow, node->meet);
    for (uint32_t k = 0; k < before.count; k++) {
        uint32_t passed = node_at(flow, before.at[k])->passed.count;
        for (uint32_t i = 0; i < passed && i < node->params.count; i++)
            VEC_PUSH(
                arena, *arcs,
                (Arc){node_passed(flow, before.at[k], i).index, node_param(flow, node, i).index});
    }
}

Tracer *tn_tracer(Arena *arena, Program *program, const Flow *flow)
{
    uint32_t count = flow->unit->values.limit;
    Arcs arcs = {0};
    VEC_EACH(const Node, node, flow->nodes)
        if (node->start && node->params.count && node->meet != NO_NODE)
            add_merges(arena, flow, node, &arcs);
    Tracer *t = ARENA_NEW(arena, Tracer);
    *t = (Tracer){arena, program, flow, flow->unit, .merges = tn_lists_forward(arena, count, arcs)};
    t->budget = (uint64_t)STEPS_PER_VALUE * count + SPARE_STEPS;
    t->marks = ARENA_ARRAY(arena, uint32_t, count);
    return t;
}

static bool is_lost(const Tracer *t)
{
    return t->trail.summary.escapes & ESCAPE_LOST;
}

static void lose(Tracer *t, OpId op, CaptureReason reason)
{
    if (is_lost(t))
        return;
    t->trail.summary.escapes |= ESCAPE_FOR_EVER;
    t->trail.capturing_op = op;
    t->trail.reason = reason;
}

static void spend(Tracer *t, OpId op, uint32_t steps)
{
    if (t->budget < steps)
        lose(t, op, CAPTURED_BY_BUDGET);
    else
        t->budget -= steps;
}

static void carry(Tracer *t, ValueId value, bool is_distant)
{
    if (t->marks[value.index] >= t->walk + is_distant ||
        value_type(t->unit, value) == t->unit->ctx->bool_type)
        return;
    t->marks[value.index] = t->walk + is_distant;
    VEC_PUSH(t->arena, t->work, (Carrier){value, is_distant});
}

/* A buffer that is made from an address would be a name that no root's uses account for. */
static void carry_from(Tracer *t, OpId op, ValueId value, bool is_distant)
{
    if (type_is_buffer(value_type(t->unit, value)))
        lose(t, op, CAPTURED_BY_ADDRESS);
    else
        carry(t, value, is_distant);
}

static void follow_merges(Tracer *t, Carrier from)
{
    IndexList params = list_of(&t->merges, from.value.index);
    for (uint32_t i = 0; i < params.count; i++) {
        ValueId param = {params.at[i]};
        uint32_t time = tn_flow_time_of(t->flow, param);
        bool leaves = time <= t->time || !tn_flow_is_visible(t->flow, t->time, time);
        if (leaves && !EXISTS(t->trail.carrying_op))
            t->trail.carrying_op = tn_flow_op_near(t->flow, time);
        if (leaves || from.is_distant)
            VEC_PUSH(t->arena, t->trail.distant_times, time);
        carry(t, param, leaves || from.is_distant);
    }
}

static bool starts_task(const OpDef *def)
{
    return ref_exists(def->timing.token) || ref_exists(def->timing.signals) ||
           def->timing.spawns.clause.is_given || tn_op_runs_later(def);
}

/* No root is at hand to tell which wait ends a task, so a use that may go on later is a capture.
 * An op that only borrows needs the buffer to its own end. */
static void use_without_root(Tracer *t, OpId op)
{
    const Flow *flow = t->flow;
    uint32_t home = node_at_time(flow, t->time)->scope->nest.first;
    const Scope *scope = node_at_time(flow, flow->op_times[op.index])->scope;
    if (starts_task(op_def(t->unit, op)))
        lose(t, op, CAPTURED_BY_ADDRESS);
    VEC_PUSH(t->arena, t->trail.distant_times,
             max_u32(flow->op_times[op.index], tn_flow_end_of(flow, op)));
    while (scope->after != NO_NODE && !span_holds(scope->nest, home)) {
        const Node *after = node_at(flow, scope->after);
        spend(t, op, 1);
        if (starts_task(op_def(t->unit, after->op)) ||
            (tn_regions_may_outlast(t->unit, after->op) && !t->unit->ctx->unknown_ops_borrow))
            lose(t, after->op, CAPTURED_BY_ADDRESS);
        if (scope->pinned == scope->after && after->start)
            VEC_PUSH(t->arena, t->trail.distant_times, after->start);
        scope = after->scope;
    }
}

static void use_buffer(Tracer *t, OpId op, bool is_distant, Escapes escapes)
{
    t->trail.summary.escapes |= escapes;
    t->has_distant_use |= is_distant;
    if (is_distant)
        use_without_root(t, op);
    else
        VEC_PUSH(t->arena, t->trail.users, op);
}

/* LLVM marks the argument that an allocator's function takes back. The C library's own are known
 * without that, since a second free would corrupt the heap. */
static bool is_given_back(Tracer *t, OpId call, uint32_t place)
{
    const Function *code = NULL;
    uint32_t callee = tn_callee(&t->program->calls, t->unit, call);
    if (callee != NO_NODE)
        code = &t->program->calls.functions.at[callee];
    if (!code || !code->unit || code->body)
        return false;
    Text name = tn_symbol_name(code->unit, code->op)->text;
    return text_is(name, "free") || text_is(name, "realloc") ||
           tn_argument_attr(code->unit, code->op, place, text_of("llvm.allocptr"));
}

static Escapes escapes_in_call(Tracer *t, OpId call, const Summary *callee, uint32_t place)
{
    ArgumentSummary argument = tn_argument_summary(callee, place);
    Escapes escapes = callee->is_declared ? argument.escapes : argument.address.escapes;
    if (!callee->is_unseen && !callee->is_declared &&
        (!callee->has_addresses || place >= callee->argument_count))
        escapes |= ESCAPE_FOR_EVER;
    if (callee->is_unseen && !t->unit->ctx->unknown_ops_borrow)
        escapes |= ESCAPE_EXPOSED;
    if (is_given_back(t, call, place))
        escapes |= ESCAPE_BY_HAND;
    return escapes & ESCAPE_INHERITED;
}

/* Code with no body may return a pointer into the buffer, as `strchr` does. If it returns that as a
 * number, exposure covers the accesses. A described function has no exposure to rely on. */
static bool may_hand_back(const Summary *callee, ArgumentSummary argument, const Type *type)
{
    if (type_is_buffer(type))
        return false;
    if (callee->is_declared)
        return type_is_pointer(type) || argument.escapes & ESCAPE_RETURNED || !argument.mod_ref;
    return callee->is_unseen && type_is_pointer(type);
}

static void follow_call(Tracer *t, OpId call, uint32_t place, bool is_distant)
{
    const Unit *u = t->unit;
    const Summary *callee = tn_callee_summary(t->program, u, call);
    ArgumentSummary argument = tn_argument_summary(callee, place);
    Escapes escapes = escapes_in_call(t, call, callee, place);
    bool is_promised = tn_promises_no_capture(&t->program->calls, u, call, place);
    if (escapes & ESCAPE_CAPTURED)
        lose(t, call, CAPTURED_BY_CALLEE);
    spend(t, call, op_result_count(u, call));
    if (is_promised)
        escapes &= ~(Escapes)ESCAPE_EXPOSED;
    use_buffer(t, call, is_distant, escapes | ESCAPE_UNTRACKED);
    for (uint32_t i = 0; i < op_result_count(u, call); i++)
        if (may_return_address(argument.address, i) ||
            (!is_promised && may_hand_back(callee, argument, op_result_type(u, call, i))))
            carry_from(t, call, op_result(u, call, i), is_distant);
}

static void follow_return(Tracer *t, OpId op, uint32_t operand, bool is_distant)
{
    Span returned = tn_op_group(t->unit, op, op_def(t->unit, op)->returns);
    if (is_distant || !span_holds(returned, operand) || EXISTS(op_parent(t->unit, op)) ||
        operand - returned.first >= MOST_ADDRESS_RESULTS) {
        lose(t, op, CAPTURED_BY_ADDRESS);
        return;
    }
    t->trail.summary.escapes |= ESCAPE_UNTRACKED;
    t->trail.summary.results |= 1U << (operand - returned.first);
    t->trail.returning_op = op;
}

/* Whether the op reads or writes the memory at the operand, and not the operand as a value. */
static bool is_accessed(const Unit *u, OpId op, uint32_t operand)
{
    const Effect *effect = tn_effect_on(u, op, EFFECT_READ, operand_port(operand));
    effect = effect ? effect : tn_effect_on(u, op, EFFECT_WRITE, operand_port(operand));
    const Type *type = op_operand_type(u, op, operand);
    return effect && !op_def(u, op)->regions.count &&
           (type_is_pointer(type) ||
            (!type_is_shaped(type) && !effect->if_buffer && op_def(u, op)->is_simple));
}

/* Whether the operand only says where in some other memory the op works, or on how much of it. */
static bool is_extent(const Unit *u, OpId op, uint32_t operand)
{
    return span_holds(tn_access_of(u, op).indices, operand) ||
           group_holds(u, op, op_def(u, op)->block_write.length, operand_port(operand));
}

/* A definition says which pointers its op captures, but has no reason to say that of a number. An
 * op with no effects can keep an operand only in its results. */
static bool may_store(const Unit *u, OpId op, uint32_t operand)
{
    const OpDef *def = op_def(u, op);
    if (def_does_nothing(def) && op_result_count(u, op))
        return false;
    bool is_described = type_is_pointer(op_operand_type(u, op, operand)) && !def->regions.count;
    return tn_op_captures(u, op, operand) ||
           (!is_described && tn_def_effect(def, EFFECT_WRITE) && !is_accessed(u, op, operand));
}

/* A number may give the size of a new buffer, or the place of a view in another. */
static bool is_other_buffer(const Unit *u, OpId op, uint32_t operand, uint32_t result)
{
    const Alias *alias = tn_alias_of_result(u, op, result);
    if (op_operand_type(u, op, operand)->kind != TYPE_INDEX ||
        !type_is_buffer(op_result_type(u, op, result)))
        return false;
    ValueId source = alias ? tn_alias_source(u, op, alias, result) : (ValueId){0};
    return EXISTS(source) ? type_is_buffer(value_type(u, source))
                          : tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(result)) != NULL;
}

static bool is_loaded(const Unit *u, OpId op, uint32_t result)
{
    return group_holds(u, op, op_def(u, op)->load.value, result_port(result)) ||
           (!type_is_pointer(op_result_type(u, op, result)) && !tn_alias_of_result(u, op, result));
}

/* An induction variable is computed from its loop's bounds. */
static void follow_into_regions(Tracer *t, OpId op, bool is_distant)
{
    const Unit *u = t->unit;
    for (uint32_t region = 0; region < op_region_count(u, op); region++) {
        BlockId entry = op_entry_block(u, op, region);
        uint32_t fed = node_at(t->flow, t->flow->block_nodes[entry.index])->params.count;
        for (uint32_t i = 0; EXISTS(entry) && i < block_argument_count(u, entry) - fed; i++)
            carry_from(t, op, block_argument(u, entry, i), is_distant);
    }
}

static Escapes escapes_in_op(const Unit *u, OpId op, uint32_t operand)
{
    Escapes escapes = ESCAPE_UNTRACKED | (tn_op_exposes(u, op, operand) ? ESCAPE_EXPOSED : 0);
    VEC_EACH(const Effect, effect, op_def(u, op)->effects)
        if (effect->kind == EFFECT_FREE &&
            (effect->target.kind != REF_OPERAND ||
             group_holds(u, op, effect->target, operand_port(operand))))
            escapes |= ESCAPE_BY_HAND;
    return escapes;
}

static void follow_op(Tracer *t, OpId op, uint32_t operand, bool is_distant)
{
    const Unit *u = t->unit;
    uint32_t after = node_after(t->flow, op);
    bool results_are_merges = after && node_at(t->flow, after)->meet != NO_NODE;
    bool accesses = is_accessed(u, op, operand);
    if (!def_does_nothing(op_def(u, op)) || tn_op_exposes(u, op, operand))
        use_buffer(t, op, is_distant, escapes_in_op(u, op, operand));
    follow_into_regions(t, op, is_distant);
    spend(t, op, op_result_count(u, op));
    for (uint32_t i = 0; !results_are_merges && i < op_result_count(u, op); i++)
        if (!(accesses && is_loaded(u, op, i)) && !is_other_buffer(u, op, operand, i))
            carry_from(t, op, op_result(u, op, i), is_distant);
}

/* Only a graph region can use a value that is not defined yet, and there no order can be trusted.
 */
static bool is_beyond_following(const Tracer *t, const Use *use, uint32_t operand)
{
    const Unit *u = t->unit;
    const OpDef *def = op_def(u, use->user);
    return tn_flow_time_of(t->flow, use->value) >= t->flow->op_times[use->user.index] ||
           op_body(u, use->user) != u || def->deallocator || may_store(u, use->user, operand) ||
           group_holds(u, use->user, def->entry_operands, operand_port(operand));
}

static void follow_use(Tracer *t, const Use *use, bool is_distant)
{
    const Unit *u = t->unit;
    OpId op = use->user;
    uint32_t operand = use_operand_index(u, use);
    Span arguments = tn_op_group(u, op, op_def(u, op)->arguments);
    if (!t->flow->op_times[op.index] || tn_flow_passes(t->flow, op, operand) ||
        is_extent(u, op, operand))
        return;
    if (!op_is_trusted(u, op))
        lose(t, op, CAPTURED_BY_UNDECLARED_OP);
    else if (is_beyond_following(t, use, operand) ||
             (ref_exists(op_def(u, op)->callee) && !span_holds(arguments, operand)))
        lose(t, op, CAPTURED_BY_ADDRESS);
    else if (span_holds(arguments, operand))
        follow_call(t, op, operand - arguments.first, is_distant);
    else if (op_may_end_block(u, op))
        follow_return(t, op, operand, is_distant);
    else if (op_has_trait(u, op, TRAIT_COMPARES)) /* An address means nothing once it is freed. */
        use_buffer(t, op, is_distant, 0);
    else
        follow_op(t, op, operand, is_distant);
}

Trail tn_address_trail(Tracer *t, uint32_t time, IndexList addresses)
{
    t->walk += 2;
    t->time = time;
    t->trail = (Trail){0};
    t->has_distant_use = false;
    t->work.count = 0;
    for (uint32_t i = 0; i < addresses.count; i++)
        carry(t, (ValueId){addresses.at[i]}, false);
    while (t->work.count && !is_lost(t)) {
        Carrier next = VEC_POP(t->work);
        follow_merges(t, next);
        FOR_EACH_USE(use, t->unit, next.value) {
            spend(t, use->user, 1);
            if (is_lost(t))
                break;
            follow_use(t, use, next.is_distant);
        }
    }
    if (!t->has_distant_use)
        t->trail.distant_times.count = 0;
    return t->trail;
}

bool tn_op_takes_address(const Unit *u, OpId op)
{
    VEC_EACH(const Alias, alias, op_def(u, op)->aliases)
        if (alias->kind == ALIAS_ADDRESS &&
            type_is_buffer(value_type(u, tn_op_group_value(u, op, alias->source))))
            return true;
    return false;
}

static void add_to_summary(AddressSummary *summary, AddressSummary more)
{
    summary->escapes |= more.escapes;
    summary->results |= more.results;
}

static bool may_be_suspended(const Unit *u)
{
    FOR_EACH_OP_IN_UNIT(op, u)
        if (tn_op_may_fork(u, op))
            return true;
    return false;
}

/* The buffer is the caller's, and so is defined before anything else. */
static AddressSummary trace_argument(Tracer *t, ValueId argument)
{
    Trail trail = tn_address_trail(t, 1, (IndexList){&argument.index, 1});
    VEC_EACH(const OpId, user, trail.users)
        use_without_root(t, *user);
    return t->trail.summary;
}

static void summarize_body(Program *program, const Function *code, Summary *summary)
{
    const Unit *u = code->body;
    Arena *arena = tn_scratch_open(u->ctx);
    Tracer *t = tn_tracer(arena, program, tn_flow_build(arena, u, function_region(code)));
    AddressSummary everywhere = {.escapes = may_be_suspended(u) ? ESCAPE_FOR_EVER : 0};
    for (uint32_t i = 0; i < summary->argument_count; i++) {
        ValueId argument = block_argument(u, node_at(t->flow, 0)->block, i);
        if (type_is_buffer(value_type(u, argument)))
            continue;
        add_to_summary(&summary->arguments[i].address, everywhere);
        add_to_summary(&summary->arguments[i].address, trace_argument(t, argument));
    }
    tn_scratch_close(u->ctx, arena);
}

/* A call through a value may do whatever any of its targets does. */
static void summarize_targets(Program *program, uint32_t function)
{
    Summary *any = program->summaries[function];
    IndexList targets = list_of(&program->calls.graph.successors, function);
    for (uint32_t k = 0; k < targets.count; k++) {
        const Summary *target = program->summaries[targets.at[k]];
        for (uint32_t i = 0; i < any->argument_count; i++) {
            ArgumentSummary argument = tn_argument_summary(target, i);
            add_to_summary(&any->arguments[i].address, argument.address);
            any->arguments[i].address.escapes |= target->is_declared ? argument.escapes : 0;
        }
    }
}

void tn_summarize_addresses(Program *program, uint32_t function)
{
    const Function *code = &program->calls.functions.at[function];
    if (!code->unit)
        summarize_targets(program, function);
    else if (code->body && function_is_called(program, function))
        summarize_body(program, code, program->summaries[function]);
}
