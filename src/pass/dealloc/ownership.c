/* ownership.c: keeps the ownership state, and answers questions about it. */
#include "pass/dealloc/ownership.h"

#include <assert.h>

#include "analysis/liveness.h"

static bool *find_heirs(const Ownership *o)
{
    const Model *model = o->model;
    bool *is_heir = ARENA_ARRAY(o->planning, bool, model->roots->all.count);
    for (uint32_t root = 1; root < model->roots->all.count; root++) {
        RootKind kind = root_at(model->roots, root)->kind;
        is_heir[root] = is_managed(o, root) && list_of(&model->graph.predecessors, root).count &&
                        (kind == ROOT_MERGE || kind == ROOT_CHOICE || kind == ROOT_RESULT);
    }
    return is_heir;
}

static void find_lifetimes(Ownership *o)
{
    Model *model = o->model;
    Arena *scratch = tn_scratch_open(model->unit->ctx);
    Liveness live = tn_liveness(scratch, model->flow);
    Arcs deaths = {0}, heirs = {0};
    bool some_heir_leaps = false;
    for (uint32_t root = 1; root < model->roots->all.count; root++) {
        if (!is_managed(o, root))
            continue;
        uint32_t defined = root_at(model->roots, root)->time;
        find_live_range(o->model, &live, root, defined);
        some_heir_leaps |= can_inherit(o, root) && live.leaps.count;
        VEC_EACH(uint32_t, time, live.ends)
            VEC_PUSH(scratch, deaths, (Arc){*time, root});
        for (uint32_t i = 0, count = can_inherit(o, root) ? live.live_in.count : 0; i < count; i++)
            VEC_PUSH(scratch, heirs, (Arc){live.live_in.at[i], root});
    }
    o->deaths = tn_lists_forward(o->planning, model->flow->moments.count, deaths);
    if (some_heir_leaps)
        heirs = tn_list_lasting_heirs(o, scratch);
    o->live_heirs = tn_lists_forward(o->planning, model->flow->nodes.count, heirs);
    tn_scratch_close(model->unit->ctx, scratch);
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
    VEC_DROP(model->arena, model->roots->values);
    o->is_heir = find_heirs(o);
    tn_lists_drop(model->arena, &model->graph.successors);
    tn_lists_drop(model->arena, &model->graph.predecessors);
    o->identities = tn_identities(o->planning, model, &o->terms);
    VEC_DROP(model->arena, model->feeds);
    find_lifetimes(o);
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
