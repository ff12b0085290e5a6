/* arena.c: puts a function's plan into the IR.
 *
 *     %a = memref.alloc() : memref<4xf32>    ->    %arena = memref.alloc() : memref<80xi8>
 *     %b = memref.alloc() : memref<8xi64>          %a = memref.view %arena[64][] : ...
 *                                                  %b = memref.view %arena[0][] : ...
 *                                                  memref.dealloc %arena : memref<80xi8>
 *
 * A buffer that alternates picks its offset by a flag, which its loop carries and inverts. */
#include <stdlib.h>

#include "analysis/variables.h"
#include "ir/verify.h"
#include "pass/place/plan/plan.h"

typedef struct {
    Plan *plan;
    Emitter emitter;
    TermId *turns;    /* by root: whether this run of its allocation takes place 1 */
    ValueId *arenas;  /* by group */
    ValueId **shifts; /* by group, and then by item; NULL if they are constants */
} Construction;

static TermId plan_turn(const Buffers *all, Variables *vars, uint32_t root, uint32_t restart)
{
    uint32_t start = node_of_time(all->flow, restart), node = root_node(all->roots, root);
    uint32_t flag = tn_variable_declare(vars, start, tn_integer_type(all->unit->ctx, 1));
    tn_variable_write(vars, start, flag, TERM_FALSE);
    TermId turn = tn_variable_read(vars, node, flag);
    tn_variable_write(vars, node, flag, tn_term_choice(vars->terms, turn, TERM_FALSE, TERM_TRUE));
    return turn;
}

static void emit_turns(Construction *c)
{
    Plan *plan = c->plan;
    const Buffers *all = plan->all;
    Terms *terms = ARENA_NEW(plan->arena, Terms);
    *terms = tn_terms(plan->arena, all->flow);
    Variables vars = {.terms = terms, .arena = plan->arena};
    TermIds wanted = {0};
    VEC_EACH(Tenant *, tenant, plan->tenants) {
        uint32_t root = VEC_LAST((*tenant)->buffers).root;
        if ((*tenant)->restart && all->chosen[root])
            VEC_PUSH(plan->arena, wanted,
                     c->turns[root] = plan_turn(all, &vars, root, (*tenant)->restart));
    }
    if (wanted.count) {
        tn_variables_resolve(&vars);
        tn_terms_simplify(terms, wanted);
    }
    c->emitter = tn_emit_terms(all->unit, terms, wanted, (EmitStyle){.name = "turn"});
}

static ValueId compute_unit(const Buffers *all, Calculator *c, const SizeUnit *unit, uint32_t time)
{
    ValueId value = tn_compute_formula(c, unit->room.bytes);
    for (uint32_t i = 0; i < unit->room.guards.count; i++) {
        ValueId runs = tn_build_guard(all, &c->builder, unit->room.guards.loops[i], time);
        value = tn_build_select(&c->builder, runs, value, tn_compute_constant(c, 0));
    }
    return tn_compute_rounded(c, value, unit->rounding);
}

/* Returns the arena's size. One byte more keeps an empty buffer's address within it. */
static ValueId compute_offsets(Plan *plan, Builder b, const Group *group, ValueId *shifts)
{
    Calculator c = {.builder = b, .arena = plan->arena};
    ValueId units[MOST_UNITS];
    for (uint32_t i = 0; i < group->units.count; i++)
        units[i] = compute_unit(plan->all, &c, &group->units.at[i], group->anchor);
    for (uint32_t i = 0; i < group->items.count; i++)
        shifts[i] = tn_compute_offset(&c, group->offsets[i], units, 0);
    return tn_compute_offset(&c, group->height, units, group->storage == STORAGE_HEAP);
}

static void build_arena(Construction *c, uint32_t index)
{
    Plan *plan = c->plan;
    const Group *group = &plan->groups.at[index];
    Allocator allocator = allocator_at(plan->planner, group->allocator);
    OpId cause = buffer_op(plan->all, oldest_root(group->members.at[0].tenant));
    uint32_t start =
        group->storage == STORAGE_GLOBAL ? tn_first_anchor(plan, group) : group->anchor;
    Builder b = tn_emit_at(&c->emitter, start, cause);
    ValueId size = {0}, *arena = &c->arenas[index];
    if (group->units.count) {
        c->shifts[index] = ARENA_ARRAY(plan->arena, ValueId, group->items.count);
        size = compute_offsets(plan, b, group, c->shifts[index]);
    }
    const Type *type =
        arena_type(b.unit->ctx, allocator, group->units.count ? DYNAMIC : group->packing.height);
    Request request = {group->allocator, .alignment = group->alignment};
    if (group->storage != STORAGE_HEAP)
        request.bytes = tn_height_formula(plan, group);
    if (group->storage == STORAGE_GLOBAL)
        *arena = tn_add_global(plan->planner, plan->all->function, &b, request);
    else if (group->storage == STORAGE_ARGUMENT)
        *arena = tn_ask_callers(plan->planner, plan->all->function, request);
    else
        *arena = tn_build_allocation(
            &b, allocator, type, EXISTS(size) ? one_value(&size) : (ValueIds){0}, group->alignment);
    if (!type_rank(value_type(b.unit, *arena)))
        *arena = tn_build_reinterpret(&b, tn_named(&b, *arena, "base"), type, known_extent(0),
                                      &(Extent){DYNAMIC, size}, &(Extent){.number = 1});
    tn_named(&b, *arena, "arena");
    VEC_EACH(const uint32_t, time, group->deaths) {
        b = tn_emit_at(&c->emitter, *time, cause);
        tn_build_free(&b, allocator, *arena);
    }
}

static ValueId shift_of(Construction *c, Builder *b, uint32_t group, uint32_t item)
{
    if (c->shifts[group])
        return c->shifts[group][item];
    int64_t offset = c->plan->groups.at[group].items.at[item].offset;
    return tn_named(b, tn_build_constant(b, b->unit->ctx->index_type, offset), "offset");
}

static ValueId choose_shift(Construction *c, Builder *b, uint32_t group, uint32_t item,
                            Occupant buffer)
{
    if (buffer.place != ALTERNATES)
        return shift_of(c, b, group, item + buffer.place);
    ValueId turn =
        tn_emitted(&c->emitter, c->turns[buffer.root], root_node(c->plan->all->roots, buffer.root));
    ValueId first = shift_of(c, b, group, item), second = shift_of(c, b, group, item + 1);
    return tn_named(b, tn_build_select(b, turn, second, first), "offset");
}

static void make_view(Construction *c, uint32_t group, uint32_t item, Occupant buffer)
{
    const Buffers *all = c->plan->all;
    Unit *u = all->unit;
    OpId op = buffer_op(all, buffer.root);
    Builder b = {u, cursor_before(u, op), op};
    ValueId shift = choose_shift(c, &b, group, item, buffer);
    ValueIds sizes = {0};
    Span span = tn_allocation_sizes(u, op);
    for (uint32_t i = 0; i < span.count; i++)
        VEC_PUSH(all->arena, sizes, op_operand(u, op, span.first + i));
    tn_value_take_over(
        u, buffer_value(all, buffer.root),
        tn_build_view(&b, c->arenas[group], shift, buffer_type(all, buffer.root), sizes));
}

/* An arena that dies where another is made is then freed first. */
static int earliest_first(const void *a, const void *b)
{
    const Group *left = a, *right = b;
    if (left->anchor != right->anchor)
        return left->anchor < right->anchor ? -1 : 1;
    return oldest_root(left->members.at[0].tenant) < oldest_root(right->members.at[0].tenant) ? -1
                                                                                              : 1;
}

void tn_build_arenas(Plan *plan)
{
    uint32_t count = plan->groups.count;
    Construction c = {plan, .turns = ARENA_ARRAY(plan->arena, TermId, plan->all->roots->all.count),
                      .arenas = ARENA_ARRAY(plan->arena, ValueId, count),
                      .shifts = ARENA_ARRAY(plan->arena, ValueId *, count)};
    qsort(plan->groups.at, count, sizeof(Group), earliest_first);
    emit_turns(&c);
    for (uint32_t i = 0; i < count; i++) {
        tn_report_group(plan, &plan->groups.at[i]);
        build_arena(&c, i);
    }
    for (uint32_t i = 0; i < count; i++)
        VEC_EACH(const Member, member, plan->groups.at[i].members)
            VEC_EACH(const Occupant, buffer, member->tenant->buffers)
                if (plan->all->chosen[buffer->root])
                    make_view(&c, i, member->item, *buffer);
    tn_emit_finish(&c.emitter);
}
