/* cells.c: turns a local container of one element into a value, so that the rest of deallocation
 * frees each buffer in it at its last use, whoever else holds that buffer.
 *
 *     store %first, %cell[]
 *     scf.for ... {                          %last = scf.for ... iter_args(%old = %first) {
 *       %old = load %cell[]           ->       ...
 *       store %new, %cell[]                    scf.yield %new
 *     }                                      }
 *     %last = load %cell[]
 *
 * Only a cell whose first store comes before all its other accesses is taken. Any other would need
 * an undefined buffer, whose address no free could safely compare. */
#include "analysis/exact_access.h"
#include "analysis/variables.h"
#include "base/order.h"
#include "memory/clusters.h"
#include "pass/dealloc/stored/stored.h"
#include "pass/ssa/emit.h"

/* A cell that another held can be taken one round later. */
enum { MOST_ROUNDS = 4 };

typedef struct {
    Unit *unit;
    Arena *arena;
    const Flow *flow;
    Terms terms;
    Variables variables;
    OpIds doomed; /* Each cell comes after its uses. */
    Arcs loads;   /* from the time of each to its term */
} Promoter;

static bool is_sole_effect(const Unit *u, OpId op, EffectKind kind)
{
    const OpDef *def = op_def(u, op);
    return def->is_simple && !def->deallocator && def->effects.count == 1 &&
           tn_def_effect(def, kind) && !op_is_manual(u, op);
}

/* Memory in another space may be one buffer for many threads. */
static bool makes_cell(const Unit *u, OpId op)
{
    const Type *type = op_result_count(u, op) == 1 ? op_result_type(u, op, 0) : NULL;
    return type && type->kind == TYPE_MEMREF && type_is_container(type) &&
           tn_element_count(type) == 1 && !memref_space(type) &&
           is_sole_effect(u, op, EFFECT_ALLOCATE);
}

static bool is_plain_access(const Unit *u, const Use *use)
{
    OpAccess access = tn_access_of(u, use->user);
    return !access.wide && access.operand == use_operand_index(u, use) &&
           ((access.kind == ACCESS_LOAD && is_sole_effect(u, use->user, EFFECT_READ)) ||
            (access.kind == ACCESS_STORE && is_sole_effect(u, use->user, EFFECT_WRITE)));
}

static bool is_plain_free(const Unit *u, OpId op)
{
    return op_operand_count(u, op) == 1 && !op_result_count(u, op) &&
           is_sole_effect(u, op, EFFECT_FREE);
}

/* The times of the cell's loads and stores, in order. Empty if it has to stay. */
static Indices find_accesses(const Promoter *p, ValueId cell)
{
    const Flow *flow = p->flow;
    Indices times = {0};
    FOR_EACH_USE(use, p->unit, cell) {
        uint32_t time = flow->op_times[use->user.index];
        if (is_plain_free(p->unit, use->user))
            continue;
        if (!time || !is_plain_access(p->unit, use))
            return (Indices){0};
        VEC_PUSH(p->arena, times, time);
    }
    tn_sort_indices(times);
    const Scope *own = node_at_time(flow, tn_flow_time_of(flow, cell))->scope;
    VEC_EACH(const uint32_t, time, times)
        if (node_at_time(flow, *time)->scope->pinned != own->pinned ||
            !tn_flow_is_visible(flow, times.at[0], *time))
            return (Indices){0};
    bool starts_written =
        times.count && tn_access_of(p->unit, op_at_time(flow, times.at[0])).kind == ACCESS_STORE;
    return starts_written ? times : (Indices){0};
}

static void describe(Promoter *p, OpId made)
{
    ValueId cell = op_result(p->unit, made, 0);
    Indices times = find_accesses(p, cell);
    if (!times.count)
        return;
    uint32_t variable = tn_variable_declare(&p->variables, node_of_time(p->flow, times.at[0]),
                                            value_type(p->unit, cell)->type);
    VEC_EACH(const uint32_t, time, times) {
        OpAccess access = tn_access_of(p->unit, op_at_time(p->flow, *time));
        uint32_t node = node_of_time(p->flow, *time);
        if (access.kind == ACCESS_STORE)
            tn_variable_write(&p->variables, node, variable,
                              tn_term_value(&p->terms, access.value));
        else
            VEC_PUSH(p->arena, p->loads,
                     (Arc){*time, tn_variable_read(&p->variables, node, variable).index});
    }
    FOR_EACH_USE(use, p->unit, cell)
        VEC_PUSH(p->arena, p->doomed, use->user);
    VEC_PUSH(p->arena, p->doomed, made);
}

/* A load may be replaced by an earlier one, so the latest goes first. */
static void replace_loads(Promoter *p)
{
    TermIds wanted = {0};
    ValueIds values = {0};
    tn_sort_arcs(p->loads);
    VEC_EACH(const Arc, load, p->loads)
        VEC_PUSH(p->arena, wanted, (TermId){load->to});
    tn_variables_resolve(&p->variables);
    tn_terms_simplify(&p->terms, wanted);
    Emitter e = tn_emit_terms(p->unit, &p->terms, wanted, (EmitStyle){.name = "element"});
    VEC_EACH(const Arc, load, p->loads)
        VEC_PUSH(p->arena, values,
                 tn_emitted(&e, (TermId){load->to}, node_of_time(p->flow, load->from)));
    tn_emit_finish(&e);
    for (uint32_t i = p->loads.count; i-- > 0;)
        tn_value_replace_uses(
            p->unit, op_result(p->unit, op_at_time(p->flow, p->loads.at[i].from), 0), values.at[i]);
    VEC_EACH(const OpId, op, p->doomed)
        tn_op_erase(p->unit, *op);
}

/* A branch that forks can carry nothing, and one of the llvm dialect no memref. */
static bool has_rigid_branch(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    const OpDef *usual = tn_registry_role(context_registry(u->ctx), "branch");
    return op_successor_count(u, op) && (tn_op_may_fork(u, op) || def->is_rigid ||
                                         !text_equal(def_dialect(def), def_dialect(usual)));
}

static bool makes_some_cell(const Unit *u)
{
    FOR_EACH_OP_WITH(op, u, FEATURE_ALLOCATES)
        if (makes_cell(u, op))
            return true;
    return false;
}

static bool promote_round(Unit *u)
{
    Promoter p = {u, .arena = tn_scratch_open(u->ctx)};
    OpIds cells = {0};
    bool is_rigid = false;
    FOR_EACH_OP_IN_UNIT(op, u) {
        is_rigid |= has_rigid_branch(u, op);
        if (makes_cell(u, op))
            VEC_PUSH(p.arena, cells, op);
    }
    if (cells.count && !is_rigid) {
        p.flow = tn_flow_build(p.arena, u, op_region(u->parent, u->owner, 0));
        p.terms = tn_terms(p.arena, p.flow);
        p.variables = (Variables){.terms = &p.terms, .arena = p.arena};
        VEC_EACH(const OpId, op, cells)
            if (p.flow->op_times[op->index])
                describe(&p, *op);
    }
    if (p.doomed.count)
        replace_loads(&p);
    tn_scratch_close(u->ctx, p.arena);
    return p.doomed.count;
}

void tn_promote_cells(const PassRun *run)
{
    const bool *has_cells = tn_test_selected(run, makes_some_cell);
    for (uint32_t i = 0; i < run->units.count; i++) {
        Unit *u = run->units.at[i];
        bool goes_on = has_cells[i] && ref_exists(op_def(u->parent, u->owner)->signature);
        for (uint32_t round = 0; goes_on && round < MOST_ROUNDS; round++)
            goes_on = promote_round(u);
    }
}
