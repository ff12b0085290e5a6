/* ownership.c: keeps the ownership state, and answers questions about it. */
#include "pass/dealloc/ownership.h"

#include <assert.h>

#include "pass/dealloc/deaths.h"

static void find_lifetimes(Ownership *o)
{
    Model *model = o->model;
    Arena *scratch = tn_scratch_open(model->unit->ctx);
    ExitRuns runs = tn_list_deaths(o, scratch);
    if (model->feeds.count || model->has_hooks) {
        const bool *shares = tn_find_sharers(o, scratch);
        tn_group_heirs(o, scratch, shares, NULL);
        const bool *lends = tn_choose_lenders(o, scratch, shares);
        if (lends) {
            runs = tn_list_deaths(o, scratch);
            tn_group_heirs(o, scratch, shares, lends);
        }
    }
    tn_settle_exit_runs(o, scratch, runs);
    arena_reset(scratch);
    tn_lists_drop(model->arena, &model->graph.successors);
    tn_lists_drop(model->arena, &model->graph.predecessors);
    tn_list_live_heirs(o, scratch);
    tn_scratch_close(model->unit->ctx, scratch);
    if (!model->has_hooks)
        tn_lists_drop(model->arena, &model->lifetimes->uses);
}

Ownership *tn_ownership_start(Model *model, Convention *convention)
{
    uint32_t count = model->roots->all.count;
    Ownership *o = ARENA_NEW(model->arena, Ownership);
    o->model = model;
    o->convention = convention;
    o->terms = tn_terms(model->arena, model->flow);
    o->planning = tn_scratch_open(model->unit->ctx);
    o->variables = (Variables){.terms = &o->terms, .arena = o->planning};
    tn_model_lifetimes(model);
    tn_lists_drop(model->arena, &model->lifetimes->frees);
    VEC_DROP(model->arena, model->roots->values);
    o->groups = ARENA_ARRAY(o->planning, uint32_t, count);
    o->is_heir = ARENA_ARRAY(o->planning, bool, count);
    find_lifetimes(o);
    o->identities = tn_identities(o->planning, model, &o->terms);
    VEC_DROP(model->arena, model->feeds);
    o->variable_of = ARENA_ARRAY(o->planning, uint32_t, count);
    o->local = ARENA_ARRAY(o->planning, TermId, count);
    return o;
}

/* Most heirs die in the node that defines them, and need no variable. */
static bool has_variable_in(Ownership *o, uint32_t node, uint32_t root)
{
    uint32_t def_node = root_node(o->model->roots, root);
    if (!o->variable_of[root] && node != def_node && can_inherit(o, root)) {
        uint32_t variable =
            tn_variable_declare(&o->variables, def_node, o->model->unit->ctx->bool_type);
        tn_variable_write(&o->variables, def_node, variable, o->local[root]);
        o->variable_of[root] = variable + 1;
    }
    return o->variable_of[root];
}

TermId tn_ownership_read(Ownership *o, uint32_t node, uint32_t root)
{
    if (has_variable_in(o, node, root))
        return tn_variable_read(&o->variables, node, o->variable_of[root] - 1);
    return EXISTS(o->local[root]) ? o->local[root] : TERM_FALSE;
}

void tn_ownership_reset(Ownership *o, uint32_t node, uint32_t root, TermId owned)
{
    if (has_variable_in(o, node, root)) {
        tn_variable_write(&o->variables, node, o->variable_of[root] - 1, owned);
        return;
    }
    assert(node == root_node(o->model->roots, root));
    o->local[root] = owned;
}

void tn_ownership_join(Ownership *o, uint32_t node, uint32_t root, TermId owned)
{
    if (!SAME(owned, TERM_FALSE))
        tn_ownership_reset(o, node, root,
                           term_or(&o->terms, owned, tn_ownership_read(o, node, root)));
}

void tn_ownership_add_free(Ownership *o, uint32_t time, uint32_t root, TermId condition)
{
    const Model *model = o->model;
    Allocators all = model->escapes[root].allocators;
    for (Allocators rest = SAME(condition, TERM_FALSE) ? 0 : all; rest; rest &= rest - 1) {
        TermId from_here = has_several(all)
                               ? tn_from_allocator(&o->identities, root, first_allocator(rest))
                               : TERM_TRUE;
        VEC_PUSH(model->arena, o->frees,
                 (PlannedFree){time, root, first_allocator(rest),
                               term_and(&o->terms, condition, from_here),
                               model->escapes[root].flags & HOLDS_VIEW});
    }
}

void tn_ownership_require(Ownership *o, PlannedCopy copy)
{
    if (!SAME(copy.owned, TERM_TRUE))
        VEC_PUSH(o->model->arena, o->copies, copy);
}
