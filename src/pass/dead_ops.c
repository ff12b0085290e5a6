/* dead_ops.c: erases what nothing needs, in O(ops + uses), with one worklist for two rules.
 *   - An op goes when its results are unused and neither it nor anything in it changes memory.
 *   - An op that only writes or frees one allocation serves it, and so does a view of it. When all
 *     the uses of an allocation serve it, they go, and then the first rule takes the allocation. */
#include "pass/dead_ops.h"

#include "analysis/allocator.h"
#include "analysis/exact_access.h"
#include "memory/model.h"

typedef struct {
    uint32_t pins; /* the ops directly in it that cannot go, and one if it cannot itself */
    union {
        uint32_t unused;  /* how many of its first results are known to be unused */
        OpId next_server; /* of the allocation that it serves, if it has no result */
    };
} Standing;

typedef struct {
    uint32_t needs; /* the uses that do not serve it */
    OpId op;
    OpId first_server; /* The first op, other than a view, that serves it. */
} Allocation;

typedef struct {
    Arena *arena;
    Program *program;
    Unit *unit;
    Standing *ops;
    VEC(Allocation) allocations; /* The first stands for none. */

    /* These two name allocations, and are NULL if there is none. */
    uint32_t *of_value; /* by value: the one that it is, or is a view of */
    uint32_t *served;   /* by op: the one that it serves */
    OpIds work, inside;
    ValueIds views;
    uint32_t erased;
} Sweeper;

/* The climb ends at the first op that was pinned already, so all climbs together are linear. */
static void pin(Sweeper *s, OpId op)
{
    while (EXISTS(op) && !s->ops[op.index].pins++)
        op = op_parent(s->unit, op);
}

static void unpin(Sweeper *s, OpId op)
{
    for (; EXISTS(op) && !--s->ops[op.index].pins; op = op_parent(s->unit, op))
        VEC_PUSH(s->arena, s->work, op);
}

static bool is_plain_allocation(Sweeper *s, OpId op)
{
    const Unit *u = s->unit;
    const Effect *effect = op_result_count(u, op) == 1 && !s->ops[op.index].pins
                               ? tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(0))
                               : NULL;
    return effect && !tn_op_is_fixed(u, op) &&
           !tn_resource_is_swept(
               context_registry(s->program->ctx),
               tn_resource_for(u, op, effect->resource, op_result_type(u, op, 0)));
}

static bool is_lone_view(Sweeper *s, OpId op, ValueId source)
{
    const Unit *u = s->unit;
    const Alias *alias = op_result_count(u, op) == 1 ? tn_alias_of_result(u, op, 0) : NULL;
    return alias && alias->kind == ALIAS_VIEW && SAME(tn_alias_source(u, op, alias, 0), source) &&
           type_is_pointer(op_result_type(u, op, 0)) && !s->ops[op.index].pins &&
           !s->served[op.index] && !tn_op_is_fixed(u, op);
}

static void add_allocation(Sweeper *s, OpId op)
{
    uint32_t allocation = s->allocations.count;
    VEC_PUSH(s->arena, s->allocations, (Allocation){.op = op});
    VEC_PUSH(s->arena, s->views, op_result(s->unit, op, 0));
    while (s->views.count) {
        ValueId value = VEC_POP(s->views);
        s->of_value[value.index] = allocation;
        FOR_EACH_USE(use, s->unit, value) {
            if (is_lone_view(s, use->user, value)) {
                s->served[use->user.index] = allocation;
                VEC_PUSH(s->arena, s->views, op_result(s->unit, use->user, 0));
            }
        }
    }
}

/* The one allocation that the op changes, if it does nothing else that anyone could miss. */
static uint32_t only_changed(Sweeper *s, OpId op)
{
    const Unit *u = s->unit;
    if (op_result_count(u, op) || s->ops[op.index].pins != 1 || tn_op_is_fixed(u, op) ||
        op_has_trait(u, op, TRAIT_TERMINATOR | TRAIT_SYMBOL))
        return 0;
    const Summary *callee = tn_call_summary(s->program, u, op);
    if (callee && callee->may_not_return)
        return 0;
    uint32_t found = 0;
    Accesses accesses = tn_op_accesses(s->program, u, op);
    VEC_EACH(const Access, access, accesses) {
        uint32_t target = access->reach == REACH_VALUE ? s->of_value[access->value.index] : 0;
        if (!(access->mod_ref & MAY_CHANGE))
            continue;
        if (!target || (found && found != target))
            return 0;
        found = target;
    }
    return found;
}

static bool keeps_operand(Sweeper *s, OpId op, uint32_t operand)
{
    const Summary *callee = tn_call_summary(s->program, s->unit, op);
    Span arguments = callee ? tn_op_group(s->unit, op, op_def(s->unit, op)->arguments) : (Span){0};
    return tn_op_captures(s->unit, op, operand) ||
           (span_holds(arguments, operand) &&
            callee->arguments[operand - arguments.first].escapes & ESCAPE_OUT_OF_SIGHT);
}

static void find_server(Sweeper *s, OpId op)
{
    const Unit *u = s->unit;
    uint32_t allocation = only_changed(s, op);
    for (uint32_t i = 0; allocation && i < op_operand_count(u, op); i++)
        if (s->of_value[op_operand(u, op, i).index] == allocation && keeps_operand(s, op, i))
            return;
    if (!allocation)
        return;
    s->served[op.index] = allocation;
    s->ops[op.index].next_server = s->allocations.at[allocation].first_server;
    s->allocations.at[allocation].first_server = op;
}

/* The allocation that this operand keeps alive, or NULL. */
static Allocation *needed_by(const Sweeper *s, OpId op, uint32_t operand)
{
    uint32_t allocation = s->of_value ? s->of_value[op_operand(s->unit, op, operand).index] : 0;
    return allocation && allocation != s->served[op.index] ? &s->allocations.at[allocation] : NULL;
}

static void release_operands(Sweeper *s, OpId op)
{
    for (uint32_t i = 0; i < op_operand_count(s->unit, op); i++) {
        OpId source = value_defining_op(s->unit, op_operand(s->unit, op, i));
        Allocation *allocation = needed_by(s, op, i);
        if (EXISTS(source))
            VEC_PUSH(s->arena, s->work, source);
        if (allocation && !--allocation->needs)
            VEC_PUSH(s->arena, s->work, allocation->op);
    }
}

static void erase(Sweeper *s, OpId op)
{
    Unit *u = s->unit;
    VEC_PUSH(s->arena, s->inside, op);
    while (s->inside.count) {
        OpId next = VEC_POP(s->inside);
        release_operands(s, next);
        FOR_EACH_CHILD(inner, u, next)
            VEC_PUSH(s->arena, s->inside, inner);
    }
    if (s->ops[op.index].pins)
        unpin(s, op_parent(u, op));
    tn_op_erase(u, op);
    s->erased++;
}

static void erase_servers(Sweeper *s, Allocation *allocation)
{
    while (!allocation->needs && EXISTS(allocation->first_server)) {
        OpId server = allocation->first_server;
        allocation->first_server = s->ops[server.index].next_server;
        if (!op_is_erased(s->unit, server))
            erase(s, server);
    }
}

/* Amortized O(1), since a result that is unused stays so. */
static bool is_unused(Sweeper *s, OpId op)
{
    uint32_t *unused = &s->ops[op.index].unused, count = op_result_count(s->unit, op);
    while (*unused < count && !value_is_used(s->unit, op_result(s->unit, op, *unused)))
        ++*unused;
    return *unused >= count;
}

static void visit(Sweeper *s, OpId op)
{
    const Unit *u = s->unit;
    if (s->of_value && op_result_count(u, op) == 1) {
        Allocation *allocation = &s->allocations.at[s->of_value[op_result(u, op, 0).index]];
        if (SAME(allocation->op, op))
            erase_servers(s, allocation);
    }
    if (is_unused(s, op) && !s->ops[op.index].pins && !op_is_erased(u, op) &&
        !op_has_trait(u, op, TRAIT_TERMINATOR) && !tn_op_is_fixed(u, op))
        erase(s, op);
}

/* Pins the ops that cannot go, and lists those that might go at once. */
static OpIds survey(Sweeper *s)
{
    const Unit *u = s->unit;
    OpIds makers = {0};
    FOR_EACH_OP_IN_UNIT(op, u) {
        const OpDef *def = op_def(u, op);
        if (ref_exists(def->returns) || !tn_op_is_dispensable(s->program, u, op))
            pin(s, op);
        else if (def->features & FEATURE_ALLOCATES ||
                 (!(def->traits & TRAIT_TERMINATOR) && !op_is_used(u, op)))
            VEC_PUSH(s->arena, s->work, op);
        if (def->features & FEATURE_ALLOCATES)
            VEC_PUSH(s->arena, makers, op);
    }
    return makers;
}

static void survey_allocations(Sweeper *s, OpIds makers)
{
    const Unit *u = s->unit;
    s->of_value = ARENA_ARRAY(s->arena, uint32_t, u->values.limit);
    s->served = ARENA_ARRAY(s->arena, uint32_t, u->ops.limit);
    VEC_RESERVE(s->arena, s->allocations, makers.count + 1);
    VEC_PUSH(s->arena, s->allocations, (Allocation){0});
    VEC_EACH(const OpId, op, makers)
        if (is_plain_allocation(s, *op))
            add_allocation(s, *op);
    FOR_EACH_OP_IN_UNIT(op, u) {
        find_server(s, op);
        for (uint32_t i = 0; i < op_operand_count(u, op); i++)
            if (needed_by(s, op, i))
                needed_by(s, op, i)->needs++;
    }
}

uint32_t tn_remove_dead_ops(Program *program, Unit *u)
{
    KeptModel *kept = program->kept;
    if (kept && kept->swept == u && kept->edits_at_sweep == u->edits)
        return 0;
    Arena *scratch = tn_scratch_open(u->ctx);
    Sweeper s = {scratch, program, u, .ops = ARENA_ARRAY(scratch, Standing, u->ops.limit)};
    OpIds makers = survey(&s);
    if (makers.count)
        survey_allocations(&s, makers);
    while (s.work.count) {
        OpId op = VEC_POP(s.work);
        if (!op_is_erased(u, op))
            visit(&s, op);
    }
    tn_scratch_close(u->ctx, scratch);
    if (kept) {
        kept->swept = u;
        kept->edits_at_sweep = u->edits;
    }
    return s.erased;
}
