/* dead_ops.c: erases what nothing needs, in O(ops + uses), with one worklist for two rules.
 *   - An op goes when its results are unused and neither it nor anything in it changes memory.
 *   - An op that only writes or frees one allocation serves it, and so does a view of it. When all
 *     the uses of an allocation serve it, they go, and then the first rule takes the allocation. */
#include "pass/dead_ops.h"

#include "analysis/allocator.h"
#include "analysis/exact_access.h"

typedef struct {
    uint32_t pins;     /* the ops directly in it that cannot go, and one if it cannot itself */
    uint32_t unused;   /* how many of its first results are known to be unused */
    uint32_t needs;    /* of an allocation: the uses that do not serve it */
    OpId serves;       /* The allocation that it serves, or none. */
    OpId first_server; /* The first op, other than a view, that serves this allocation. */
    OpId next_server;
} Standing;

typedef struct {
    Arena *arena;
    Program *program;
    Unit *unit;
    Standing *ops;
    OpId *allocations; /* by value: the one that it is, or is a view of */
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
           !EXISTS(s->ops[op.index].serves) && !tn_op_is_fixed(u, op);
}

static void mark_views(Sweeper *s, OpId allocation)
{
    VEC_PUSH(s->arena, s->views, op_result(s->unit, allocation, 0));
    while (s->views.count) {
        ValueId value = VEC_POP(s->views);
        s->allocations[value.index] = allocation;
        FOR_EACH_USE(use, s->unit, value) {
            if (is_lone_view(s, use->user, value)) {
                s->ops[use->user.index].serves = allocation;
                VEC_PUSH(s->arena, s->views, op_result(s->unit, use->user, 0));
            }
        }
    }
}

/* The one allocation that the op changes, if it does nothing else that anyone could miss. */
static OpId only_changed(Sweeper *s, OpId op)
{
    const Unit *u = s->unit;
    const Summary *callee = tn_call_summary(s->program, u, op);
    if (op_result_count(u, op) || s->ops[op.index].pins != 1 || tn_op_is_fixed(u, op) ||
        op_has_trait(u, op, TRAIT_TERMINATOR | TRAIT_SYMBOL) || (callee && callee->may_not_return))
        return (OpId){0};
    OpId found = {0};
    Accesses accesses = tn_op_accesses(s->program, u, op);
    VEC_EACH(const Access, access, accesses) {
        OpId target =
            access->reach == REACH_VALUE ? s->allocations[access->value.index] : (OpId){0};
        if (!(access->mod_ref & MAY_CHANGE))
            continue;
        if (!EXISTS(target) || (EXISTS(found) && !SAME(found, target)))
            return (OpId){0};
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
    OpId allocation = only_changed(s, op);
    for (uint32_t i = 0; EXISTS(allocation) && i < op_operand_count(u, op); i++)
        if (SAME(s->allocations[op_operand(u, op, i).index], allocation) && keeps_operand(s, op, i))
            return;
    if (!EXISTS(allocation))
        return;
    s->ops[op.index].serves = allocation;
    s->ops[op.index].next_server = s->ops[allocation.index].first_server;
    s->ops[allocation.index].first_server = op;
}

/* The allocation that this operand keeps alive, or none. */
static OpId needed_by(const Sweeper *s, OpId op, uint32_t operand)
{
    OpId allocation = s->allocations[op_operand(s->unit, op, operand).index];
    return SAME(allocation, s->ops[op.index].serves) ? (OpId){0} : allocation;
}

static void release_operands(Sweeper *s, OpId op)
{
    for (uint32_t i = 0; i < op_operand_count(s->unit, op); i++) {
        OpId source = value_defining_op(s->unit, op_operand(s->unit, op, i));
        OpId allocation = needed_by(s, op, i);
        if (EXISTS(source))
            VEC_PUSH(s->arena, s->work, source);
        if (EXISTS(allocation) && !--s->ops[allocation.index].needs)
            VEC_PUSH(s->arena, s->work, allocation);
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

static void visit(Sweeper *s, OpId op)
{
    const Unit *u = s->unit;
    Standing *standing = &s->ops[op.index];
    while (!standing->needs && EXISTS(standing->first_server)) {
        OpId server = standing->first_server;
        standing->first_server = s->ops[server.index].next_server;
        if (!op_is_erased(u, server))
            erase(s, server);
    }
    while (standing->unused < op_result_count(u, op) &&
           !value_is_used(u, op_result(u, op, standing->unused)))
        standing->unused++;
    if (standing->unused == op_result_count(u, op) && !standing->pins && !op_is_erased(u, op) &&
        !op_has_trait(u, op, TRAIT_TERMINATOR) && !tn_op_is_fixed(u, op))
        erase(s, op);
}

static void survey(Sweeper *s)
{
    const Unit *u = s->unit;
    OpIds makers = {0};
    VEC_RESERVE(s->arena, s->work, u->ops.limit);
    FOR_EACH_OP_IN_UNIT(op, u) {
        VEC_PUSH(s->arena, s->work, op);
        if (ref_exists(op_def(u, op)->returns) || !tn_op_is_dispensable(s->program, u, op))
            pin(s, op);
        if (op_def(u, op)->features & FEATURE_ALLOCATES)
            VEC_PUSH(s->arena, makers, op);
    }
    bool allocates = false;
    VEC_EACH(const OpId, op, makers) {
        if (is_plain_allocation(s, *op)) {
            mark_views(s, *op);
            allocates = true;
        }
    }
    for (uint32_t i = 0; allocates && i < s->work.count; i++) {
        OpId op = s->work.at[i];
        find_server(s, op);
        for (uint32_t k = 0; k < op_operand_count(u, op); k++)
            s->ops[needed_by(s, op, k).index].needs++;
    }
}

uint32_t tn_remove_dead_ops(Program *program, Unit *u)
{
    Arena *scratch = tn_scratch_open(u->ctx);
    Sweeper s = {scratch, program, u, ARENA_ARRAY(scratch, Standing, u->ops.limit),
                 .allocations = ARENA_ARRAY(scratch, OpId, u->values.limit)};
    survey(&s);
    while (s.work.count) {
        OpId op = VEC_POP(s.work);
        if (!op_is_erased(u, op))
            visit(&s, op);
    }
    tn_scratch_close(u->ctx, scratch);
    return s.erased;
}
