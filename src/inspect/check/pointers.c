/* pointers.c: stack slots whose address is no memref, as with llvm.alloca. The machine does not
 * follow them. One is right if nothing ends it before its region does, and if its address, with its
 * views and its copies in cells, is only accessed, compared, or lent to calls that do the same. Any
 * other is unproved.
 *
 * Each function is swept once, callees first. What loses an address is spread back to its sources.
 */
#include "inspect/check/pointers.h"

typedef struct {
    Checker *checker;
    Arena *arena;
    const Unit *unit;
    const PointerBody *body;
    uint32_t *losers; /* by value, and then by cell: an op past which it cannot be followed */
    uint32_t *tasks;  /* by region: the nearest op around it that may run it later, plus one */
    Arcs sources;     /* from a view or a choice to what it refers to */
    bool uses_cells;  /* No slot ends before the others, so a cell may hold the address of any. */
} Sweep;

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

static uint32_t local_cell(const Sweep *s, uint32_t cell)
{
    return s->uses_cells && !EXISTS(s->body->cells[cell].global.op) ? cell : 0;
}

static bool follow_operand(Sweep *s, OpId op, uint32_t operand)
{
    const Unit *u = s->unit;
    const OpDef *def = op_def(u, op);
    uint32_t cell = group_holds(u, op, def->store.value, operand_port(operand))
                        ? local_cell(s, tn_stored_cell(s->body, op))
                        : 0;
    if (tn_ignores_pointer(u, op, operand))
        return true;
    if (may_run_later(u, op) || (!cell && tn_op_captures(u, op, operand)) ||
        tn_op_exposes(u, op, operand) || tn_effect_on(u, op, EFFECT_FREE, operand_port(operand)) ||
        op_may_end_block(u, op) || op_region_count(u, op) || may_end_lifetime(def) ||
        task_around(s, op_region_around(u, op)) !=
            task_around(s, block_at(u, value_block(u, op_operand(u, op, operand)))->region))
        return false;
    if (cell) {
        VEC_PUSH(s->arena, s->sources,
                 (Arc){u->values.limit + cell, op_operand(u, op, operand).index});
        return true;
    }
    return ref_exists(def->callee) ? tn_is_lent(s->body->module, u, op, operand)
                                   : follow_results(s, op, operand);
}

static void find_losers(Sweep *s)
{
    const Unit *u = s->unit;
    FOR_EACH_OP_IN_UNIT(op, u) {
        uint32_t cell = local_cell(s, tn_loaded_cell(s->body, op));
        Allocator allocator;
        if (cell)
            VEC_PUSH(s->arena, s->sources,
                     (Arc){tn_op_group_value(u, op, op_def(u, op)->load.value).index,
                           u->values.limit + cell});
        if ((cell = tn_renewed_cell(s->body, op, &allocator)))
            s->losers[u->values.limit + cell] = op.index;
        for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
            ValueId value = op_operand(u, op, i);
            bool may_be_address = type_is_pointer(value_type(u, value)) ||
                                  (EXISTS(value_defining_op(u, value)) &&
                                   op_def(u, value_defining_op(u, value))->aliases.count);
            if (may_be_address && !s->losers[value.index] && !follow_operand(s, op, i))
                s->losers[value.index] = op.index;
        }
    }
    Lists sources = tn_lists_forward(s->arena, 2 * u->values.limit, s->sources);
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

/* The walk to the function is as long as regions nest, which the parser bounds. */
static bool has_short_lived_slots(const Unit *u)
{
    FOR_EACH_OP_IN_UNIT(op, u) {
        bool is_slot = false;
        for (uint32_t i = 0; i < op_result_count(u, op); i++)
            is_slot |= tn_is_pointer_slot(u, op, i);
        for (OpId around = op; is_slot && EXISTS(around = op_parent(u, around));)
            if (!op_def(u, around)->entry || op_has_trait(u, around, TRAIT_STACK_SCOPE))
                return true;
    }
    return false;
}

static bool manages_pointers(Checker *checker, const Unit *u, OpId op)
{
    const OpDef *called = tn_called_def(checker, u, op), *def = called ? called : op_def(u, op);
    if (ref_exists(def->reallocation.cell))
        return true;
    if (!tn_def_allocates_or_frees(def))
        return false;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (tn_pointer_allocator(checker, u, op, operand_port(i)).resource)
            return true;
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        if (tn_pointer_allocator(checker, u, op, result_port(i)).resource)
            return true;
    return false;
}

static void check_heap_pointers(PointerBody *b)
{
    const Unit *u = b->unit;
    bool has_any = false;
    FOR_EACH_OP_IN_UNIT(op, u) {
        const Reallocation *how = NULL;
        ValueId cell = tn_reallocated(b->checker, u, op, &how);
        if (EXISTS(cell) && (!b->cell_of[cell.index] || b->function == NO_NODE))
            tn_add_plain_doubt(b->checker, DOUBT_UNFOLLOWED, (OpRef){u, op},
                               "this op may reallocate a variable that cannot be followed");
        has_any |= manages_pointers(b->checker, u, op);
    }
    if (!has_any || b->function == NO_NODE)
        return;
    b->flow = tn_flow_build(b->arena, u, op_region(u->parent, u->owner, 0));
    tn_check_pointer_origins(b);
    tn_check_pointer_paths(b);
    for (uint32_t cell = 1; cell < u->values.limit; cell++)
        if (EXISTS(b->cells[cell].global.op))
            tn_assume_not_reentered(b->checker, &b->checker->calls.functions.at[b->function]);
}

/* `function` is NO_NODE if the unit is no function's. */
static void sweep_unit(PointerModule *all, const Unit *u, uint32_t function)
{
    Checker *checker = all->checker;
    Arena *arena = tn_scratch_open(checker->ctx);
    PointerBody body = {all, checker, arena, u, .function = function};
    tn_find_cells(&body);
    Sweep s = {checker,
               arena,
               u,
               &body,
               ARENA_ARRAY(arena, uint32_t, 2 * (size_t)u->values.limit),
               .tasks = ARENA_ARRAY(arena, uint32_t, u->regions.limit),
               .uses_cells = !has_short_lived_slots(u)};
    BlockId entry = function != NO_NODE ? op_entry_block(u->parent, u->owner, 0) : (BlockId){0};
    find_losers(&s);
    expose_to_restores(&s, entry);
    report_slots(&s);
    check_heap_pointers(&body);
    for (uint32_t i = 0; EXISTS(entry) && i < block_argument_count(u, entry); i++)
        VEC_PUSH(checker->arena, all->borrows[function],
                 !s.losers[block_argument(u, entry, i).index]);
    tn_scratch_close(checker->ctx, arena);
}

static bool has_pointers(Checker *checker, const Module *module)
{
    VEC_EACH(Unit *const, unit, module->units) {
        FOR_EACH_OP_IN_UNIT(op, *unit) {
            if (manages_pointers(checker, *unit, op))
                return true;
            for (uint32_t i = 0; i < op_result_count(*unit, op); i++)
                if (tn_is_pointer_slot(*unit, op, i))
                    return true;
        }
    }
    return false;
}

void tn_check_pointers(Checker *checker, const Module *module)
{
    const CallGraph *calls = &checker->calls;
    if (!has_pointers(checker, module))
        return;
    PointerModule all = {checker,
                         .borrows = ARENA_ARRAY(checker->arena, Borrows, calls->functions.count)};
    tn_find_global_users(&all, module);
    for (uint32_t i = 0; i < calls->components.node_count; i++) {
        all.is_recursive = tn_component_is_recursive(calls, list_of(&calls->components, i));
        LIST_EACH(member, list_of(&calls->components, i))
            if (calls->functions.at[member].body)
                sweep_unit(&all, calls->functions.at[member].body, member);
    }
    VEC_EACH(Unit *const, unit, module->units) {
        uint32_t index = tn_function_at(calls, (OpRef){(*unit)->parent, (*unit)->owner});
        if (EXISTS((*unit)->owner) && (index == NO_NODE || !calls->functions.at[index].body))
            sweep_unit(&all, *unit, NO_NODE);
    }
}
