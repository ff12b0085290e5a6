/* carry.c: loads each accumulator before its loop, stores it afterwards, and makes it a variable of
 * the SSA builder in between.
 *
 *     for %j {                              %first = load %m[%i]
 *       %old = load %m[%i]                  %last = for %j iter_args(%old = %first) {
 *       store f(%old), %m[%i]       ->        yield f(%old)
 *     }                                     }
 *                                           store %last, %m[%i] */
#include "analysis/loops.h"
#include "analysis/variables.h"
#include "ir/clone.h"
#include "pass/optimise/accumulators.h"
#include "pass/ssa/emit.h"

/* Where an accumulator comes from memory, and goes back. */
typedef struct {
    ValueId first;
    OpId store;
    TermId last;
} Ends;

typedef struct {
    const Subject *subject;
    Unit *unit;
    Terms terms;
    Variables vars;
    TermId *loaded; /* by op: what a load that goes would give */
    TermIds wanted;
} Carrier;

static uint32_t stored_operand(const Unit *u, OpId store)
{
    return tn_op_group(u, store, op_def(u, store)->store.value).first;
}

static OpId copy_op(const Carrier *c, const Builder *b, OpId op)
{
    OpId copy = tn_op_clone(c->unit, c->unit, op, &(ValueMap){.arena = c->subject->arena});
    tn_op_insert(c->unit, copy, b->at);
    return copy;
}

/* Operands that the loop defines are constants, and are copied too. A store gets a new value. */
static OpId copy_access(const Carrier *c, const Builder *b, OpId op, OpId loop, ValueId stored)
{
    Unit *u = c->unit;
    OpId copy = copy_op(c, b, op);
    Builder before = builder_before((OpRef){u, copy});
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        ValueId value = op_operand(u, op, i);
        if (EXISTS(stored) && i == stored_operand(u, op))
            value = stored;
        else if (tn_is_defined_inside(c->subject->flow, value, loop))
            value = op_result(u, copy_op(c, &before, value_defining_op(u, value)),
                              value_at(u, value)->place);
        tn_op_set_operand(u, copy, i, value);
    }
    return copy;
}

/* A loop that takes no iteration carries poison, which nothing uses. */
static ValueId build_first(const Carrier *c, Builder *b, const Accumulator *a, ValueId runs)
{
    Unit *u = c->unit;
    if (!EXISTS(runs))
        return op_result(u, copy_access(c, b, a->load, a->loop, (ValueId){0}), 0);
    const Type *type = op_result_type(u, a->load, 0);
    OpId guard = tn_build_conditional(b, runs, one_type(&type));
    Builder entered = tn_build_region(b, guard, 0), skipped = tn_build_region(b, guard, 1);
    ValueId loaded = op_result(u, copy_access(c, &entered, a->load, a->loop, (ValueId){0}), 0);
    ValueId unused = tn_build_undefined(&skipped, "poison", type);
    tn_build_yield(&entered, one_value(&loaded));
    tn_build_yield(&skipped, one_value(&unused));
    return op_result(u, guard, 0);
}

/* The store has the first value until the last one exists. */
static Ends build_ends(const Carrier *c, const Accumulator *a)
{
    Unit *u = c->unit;
    Builder before = builder_before((OpRef){u, a->loop});
    Builder after = {u, cursor_after(u, a->loop), a->store};
    ValueId runs =
        a->is_guarded ? tn_build_entry_test(&before, tn_loop_bounds(u, a->loop)) : (ValueId){0};
    ValueId first = tn_named(&before, build_first(c, &before, a, runs), "first");
    if (a->is_guarded)
        after = tn_build_region(&after, tn_build_conditional(&after, runs, (Types){0}), 0);
    return (Ends){first, .store = copy_access(c, &after, a->store, a->loop, first)};
}

static bool is_load(const Unit *u, OpId access)
{
    return op_result_count(u, access);
}

static TermId term_for(Carrier *c, ValueId value)
{
    const Type *type = value_type(c->unit, value);
    TermId loaded = c->loaded[value_defining_op(c->unit, value).index];
    return EXISTS(loaded)
               ? loaded
               : tn_term_add(&c->terms, (Term){TERM_VALUE, .type = type, .value = value});
}

static void describe(Carrier *c, const Accumulator *a, Ends *ends)
{
    const Unit *u = c->unit;
    const Flow *flow = c->terms.flow;
    uint32_t start = node_of_time(flow, flow->op_times[a->loop.index]);
    uint32_t variable = tn_variable_declare(&c->vars, start, value_type(u, ends->first));
    tn_variable_write(&c->vars, start, variable, term_for(c, ends->first));
    VEC_EACH(const OpId, op, a->accesses) {
        uint32_t node = node_of_time(flow, flow->op_times[op->index]);
        if (is_load(u, *op))
            term_fill(&c->terms, c->loaded[op->index], tn_variable_read(&c->vars, node, variable));
        else
            tn_variable_write(&c->vars, node, variable,
                              term_for(c, op_operand(u, *op, stored_operand(u, *op))));
    }
    ends->last = tn_variable_read(&c->vars, node_after(flow, a->loop), variable);
    VEC_PUSH(c->subject->arena, c->wanted, ends->last);
}

/* One accumulator may store what another loads, so every load has its term before any store. */
static void reserve_loads(Carrier *c, const Accumulator *a)
{
    VEC_EACH(const OpId, op, a->accesses) {
        if (!is_load(c->unit, *op))
            continue;
        c->loaded[op->index] = tn_term_placeholder(&c->terms, op_result_type(c->unit, *op, 0));
        VEC_PUSH(c->subject->arena, c->wanted, c->loaded[op->index]);
    }
}

static void replace_loads(const Carrier *c, Emitter *emitter, const Accumulator *a, Ends ends)
{
    Unit *u = c->unit;
    tn_op_set_operand(u, ends.store, stored_operand(u, ends.store),
                      tn_emitted_already(emitter, ends.last));
    VEC_EACH(const OpId, op, a->accesses)
        if (is_load(u, *op))
            tn_value_replace_uses(u, op_result(u, *op, 0),
                                  tn_emitted_already(emitter, c->loaded[op->index]));
}

uint32_t tn_carry_accumulators(const Subject *subject)
{
    Arena *arena = subject->arena;
    Unit *u = subject->unit;
    Accumulators all = tn_find_accumulators(subject);
    if (!all.count)
        return 0;
    Carrier c = {subject, .unit = u};
    Ends *ends = ARENA_ARRAY(arena, Ends, all.count);
    for (uint32_t i = 0; i < all.count; i++)
        ends[i] = build_ends(&c, &all.at[i]);

    /* The builder needs a graph that has the new ops. */
    c.terms = tn_terms(arena, tn_flow_build(arena, u, subject->region));
    c.vars = (Variables){.terms = &c.terms, .arena = arena};
    c.loaded = ARENA_ARRAY(arena, TermId, u->ops.limit);
    VEC_EACH(const Accumulator, a, all)
        reserve_loads(&c, a);
    for (uint32_t i = 0; i < all.count; i++)
        describe(&c, &all.at[i], &ends[i]);
    tn_variables_resolve(&c.vars);
    tn_terms_simplify(&c.terms, c.wanted);
    Emitter emitter = tn_emit_terms(u, &c.terms, c.wanted,
                                    (EmitStyle){.name = "carried", .index_name = "carried"});
    for (uint32_t i = 0; i < all.count; i++)
        replace_loads(&c, &emitter, &all.at[i], ends[i]);
    tn_emit_finish(&emitter);
    VEC_EACH(const Accumulator, a, all)
        VEC_EACH(const OpId, op, a->accesses)
            tn_op_erase(u, *op);
    return all.count;
}
