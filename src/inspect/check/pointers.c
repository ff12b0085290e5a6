/* pointers.c: stack slots whose address is no memref, as with llvm.alloca. The machine does not
 * follow them. One is right if nothing ends it before its region does, and if its address, with its
 * views, is only accessed, compared, or lent to calls that do the same. Any other is unproved.
 *
 * Each function is swept once, callees first. What loses an address is spread back to its sources.
 */
#include "analysis/effects.h"
#include "inspect/check/inquiry.h"

/* For each argument of a function, whether it is only accessed. Empty until it has been swept. */
typedef VEC(bool) Borrows;

typedef struct {
    Checker *checker;
    Arena *arena;
    const Unit *unit;
    Borrows *borrows; /* by function */
    uint32_t *losers; /* by value: an op at which the address cannot be followed further */
    uint32_t *tasks;  /* by region: the nearest op around it that may run it later, plus one */
    Arcs sources;     /* from a view or a choice to what it refers to */
} Sweep;

bool tn_is_pointer_slot(const Unit *u, OpId op, uint32_t result)
{
    const Effect *effect = tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(result));
    const Type *type = op_result_type(u, op, result);
    return effect && !type_is_buffer(type) && type_is_pointer(type) &&
           tn_resource_lies_within(tn_resource_for(u, op, effect->resource, type),
                                   stack_resource(u->ctx));
}

static bool may_run_later(const Unit *u, OpId op)
{
    return tn_op_is_task(u, op) || tn_may_leave_regions_running(u, op);
}

/* The recursion is as deep as regions nest, which the parser bounds. */
static uint32_t task_around(const Sweep *s, RegionId region)
{
    OpId op = region_at(s->unit, region)->op;
    if (!s->tasks[region.index])
        s->tasks[region.index] = !EXISTS(op) || may_run_later(s->unit, op)
                                     ? op.index + 1
                                     : task_around(s, op_region_around(s->unit, op));
    return s->tasks[region.index];
}

/* The verdict names the functions without a body that are taken to keep nothing. */
static bool is_lent(const Sweep *s, OpId call, uint32_t operand)
{
    const Unit *u = s->unit;
    uint32_t callee = tn_callee(&s->checker->calls, u, call);
    Span arguments = tn_op_group(u, call, op_def(u, call)->arguments);
    if (callee == NO_NODE || !span_holds(arguments, operand))
        return false;
    const Function *function = &s->checker->calls.functions.at[callee];
    uint32_t place = operand - arguments.first;
    if (function->body || !function->unit)
        return place < s->borrows[callee].count && s->borrows[callee].at[place];
    const OpDef *def = tn_external_def(function->unit, function->op);
    for (uint32_t i = 0; def && i < def->aliases.count; i++)
        if (def->aliases.at[i].source.index == place || def->aliases.at[i].kind == ALIAS_CHOICE)
            return false;
    return true;
}

/* A marker that writes leaves the contents undefined, as the end of a lifetime does. */
static bool may_end_lifetime(const OpDef *def)
{
    return def->slot_use.marked.count && tn_def_effect(def, EFFECT_WRITE);
}

/* False if one of the op's results may hold the operand in a way that is not followed. */
static bool follow_results(Sweep *s, OpId op, uint32_t operand)
{
    const Unit *u = s->unit;
    Port port = operand_port(operand);
    VEC_EACH(const Alias, alias, op_def(u, op)->aliases) {
        if (!group_holds(u, op, alias->source, port) && !group_holds(u, op, alias->other, port))
            continue;
        ValueId result = tn_op_group_value(u, op, alias->result);
        if (alias->kind == ALIAS_CAPTURE || alias->kind == ALIAS_ADDRESS ||
            op_result_count(u, op) != 1 || !EXISTS(result))
            return false;
        VEC_PUSH(s->arena, s->sources, (Arc){result.index, op_operand(u, op, operand).index});
        return true;
    }
    return op_has_trait(u, op, TRAIT_COMPARES) || op_def(u, op)->slot_use.marked.count ||
           ref_exists(op_def(u, op)->slot_use.located) || tn_effect_on(u, op, EFFECT_READ, port) ||
           tn_effect_on(u, op, EFFECT_WRITE, port);
}

static bool follow_operand(Sweep *s, OpId op, uint32_t operand)
{
    const Unit *u = s->unit;
    const OpDef *def = op_def(u, op);
    if (may_run_later(u, op) || tn_op_captures(u, op, operand) || tn_op_exposes(u, op, operand) ||
        op_may_end_block(u, op) || op_region_count(u, op) || may_end_lifetime(def) ||
        task_around(s, op_region_around(u, op)) !=
            task_around(s, block_at(u, value_block(u, op_operand(u, op, operand)))->region))
        return false;
    return ref_exists(def->callee) ? is_lent(s, op, operand) : follow_results(s, op, operand);
}

static void find_losers(Sweep *s)
{
    const Unit *u = s->unit;
    FOR_EACH_OP_IN_UNIT(op, u) {
        for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
            ValueId value = op_operand(u, op, i);
            bool may_be_address = type_is_pointer(value_type(u, value)) ||
                                  (EXISTS(value_defining_op(u, value)) &&
                                   op_def(u, value_defining_op(u, value))->aliases.count);
            if (may_be_address && !s->losers[value.index] && !follow_operand(s, op, i))
                s->losers[value.index] = op.index;
        }
    }
    Lists sources = tn_lists_forward(s->arena, u->values.limit, s->sources);
    tn_spread_labels(s->arena, &sources, s->losers);
}

/* No restore ends a slot that is made on entry, before the first mark is taken. */
static void expose_to_restores(const Sweep *s, BlockId entry)
{
    const Unit *u = s->unit;
    OpId restore = {0};
    FOR_EACH_OP_IN_UNIT(op, u)
        restore = op_has_trait(u, op, TRAIT_STACK_RESTORE) ? op : restore;
    if (!EXISTS(restore))
        return;
    bool *is_early = ARENA_ARRAY(s->arena, bool, u->ops.limit);
    for (OpId op = EXISTS(entry) ? block_at(u, entry)->first : (OpId){0};
         EXISTS(op) && !op_has_trait(u, op, TRAIT_STACK_SAVE) && !op_region_count(u, op);
         op = op_next(u, op))
        is_early[op.index] = true;
    FOR_EACH_OP_IN_UNIT(op, u)
        for (uint32_t i = 0; !is_early[op.index] && i < op_result_count(u, op); i++)
            if (tn_is_pointer_slot(u, op, i) && !s->losers[op_result(u, op, i).index])
                s->losers[op_result(u, op, i).index] = restore.index;
}

static void report_slots(const Sweep *s)
{
    const Unit *u = s->unit;
    Checker *checker = s->checker;
    FOR_EACH_OP_IN_UNIT(op, u) {
        for (uint32_t i = 0; i < op_result_count(u, op); i++) {
            if (!tn_is_pointer_slot(u, op, i))
                continue;
            OpId loser = {s->losers[op_result(u, op, i).index]};
            checker->verdict.allocation_count++;
            if (!EXISTS(loser))
                continue;
            tn_add_plain_doubt(checker, DOUBT_UNFOLLOWED, (OpRef){u, op},
                               "this slot is no memref, and may be used after it has ended");
            VEC_PUSH(checker->arena, VEC_LAST(checker->verdict.findings).notes,
                     (Note){{u, loser}, "it cannot be followed past this op"});
        }
    }
}

/* `own` is NULL if the unit is no function's. */
static void sweep_unit(Checker *checker, const Unit *u, Borrows *all, Borrows *own)
{
    Arena *arena = tn_scratch_open(checker->ctx);
    Sweep s = {checker,
               arena,
               u,
               all,
               ARENA_ARRAY(arena, uint32_t, u->values.limit),
               .tasks = ARENA_ARRAY(arena, uint32_t, u->regions.limit)};
    BlockId entry = own ? op_entry_block(u->parent, u->owner, 0) : (BlockId){0};
    find_losers(&s);
    expose_to_restores(&s, entry);
    report_slots(&s);
    for (uint32_t i = 0; own && i < block_argument_count(u, entry); i++)
        VEC_PUSH(checker->arena, *own, !s.losers[block_argument(u, entry, i).index]);
    tn_scratch_close(checker->ctx, arena);
}

static bool has_pointer_slots(const Module *module)
{
    VEC_EACH(Unit *const, unit, module->units) {
        FOR_EACH_OP_IN_UNIT(op, *unit) {
            for (uint32_t i = 0; i < op_result_count(*unit, op); i++)
                if (tn_is_pointer_slot(*unit, op, i))
                    return true;
        }
    }
    return false;
}

void tn_check_pointer_slots(Checker *checker, const Module *module)
{
    const CallGraph *calls = &checker->calls;
    if (!has_pointer_slots(module))
        return;
    Borrows *borrows = ARENA_ARRAY(checker->arena, Borrows, calls->functions.count);
    for (uint32_t i = 0; i < calls->components.node_count; i++) {
        LIST_EACH(member, list_of(&calls->components, i)) {
            const Unit *body = calls->functions.at[member].body;
            if (body)
                sweep_unit(checker, body, borrows, &borrows[member]);
        }
    }
    VEC_EACH(Unit *const, unit, module->units) {
        uint32_t index = tn_function_at(calls, (OpRef){(*unit)->parent, (*unit)->owner});
        if (EXISTS((*unit)->owner) && (index == NO_NODE || !calls->functions.at[index].body))
            sweep_unit(checker, *unit, borrows, NULL);
    }
}
