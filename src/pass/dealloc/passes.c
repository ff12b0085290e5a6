/* passes.c: deallocates a module, callees first. docs/deallocation.md has the rules. */
#include "pass/dealloc/passes.h"

#include "pass/dealloc/free_set.h"
#include "pass/dealloc/ownership.h"
#include "pass/dealloc/resize.h"
#include "pass/dealloc/wrapper.h"

enum { COUNT_FREES, COUNT_CONDITIONAL, COUNT_COPIES };

static const char *const TRUE_BY_DEFAULT[] = {"true", "false", NULL};

static Body *study_without_frees(Arena *arena, Conventions *all, uint32_t function)
{
    Body *body = tn_body_study(arena, all, function);
    if (!tn_body_remove_frees(body))
        return body;
    arena_reset(arena);
    return tn_body_study(arena, all, function);
}

static void settle_cycle(Conventions *all, IndexList cycle, uint8_t *state)
{
    tn_summarize_cycle(all, cycle, state);
    for (uint32_t i = 0; i < cycle.count; i++) {
        tn_convention_settle_claims(&all->by_function[cycle.at[i]]);
        tn_convention_fix(all, cycle.at[i]);
    }
}

static void count_changes(const PassRun *run, const Ownership *o)
{
    VEC_EACH(const PlannedFree, planned, o->frees) {
        TermId condition = term_simplified(&o->terms, planned->condition);
        run->counts[COUNT_FREES] += !SAME(condition, TERM_FALSE);
        run->counts[COUNT_CONDITIONAL] += !term_is_constant(condition);
    }
    VEC_EACH(const PlannedCopy, copy, o->copies)
        run->counts[COUNT_COPIES] += !SAME(term_simplified(&o->terms, copy->owned), TERM_TRUE);
}

static void deallocate_function(const PassRun *run, Conventions *all, uint32_t function,
                                bool convention_is_fixed)
{
    Unit *u = all->calls.functions.at[function].body;
    if (!tn_has_buffers(u))
        return;
    Arena *arena = tn_scratch_open(u->ctx);
    if (all->has_flags)
        tn_add_call_flags(all, u);
    Body *body = study_without_frees(arena, all, function);
    if (!convention_is_fixed)
        tn_body_summarize(body);
    tn_body_warn(body);
    Ownership *ownership = tn_ownership_start(body);
    tn_ownership_plan(ownership);
    tn_ownership_apply(ownership, convention_is_fixed);
    count_changes(run, ownership);
    tn_scratch_close(u->ctx, arena);
}

static void wrap_exposed_functions(const PassRun *run, Conventions *all)
{
    uint32_t count = all->calls.functions.count;
    for (uint32_t function = 0; function < count; function++)
        if (tn_needs_wrapper(all, function))
            deallocate_function(run, all, tn_add_wrapper(all, function), false);
    if (all->calls.functions.count > count)
        tn_call_inner_functions(all);
}

static bool for_each_unit(const PassRun *run, void (*rewrite)(Unit *u))
{
    VEC_EACH(Unit *, unit, run->units)
        rewrite(*unit);
    return true;
}

/* A signature can change only where the pass may change all of its callers too. Returns, by
 * function, whether the pass may change its body. */
static const bool *keep_to_selection(const PassRun *run, Conventions *all)
{
    IndexMap selected = tn_selected_units(run);
    bool *may_change = ARENA_ARRAY(run->scratch, bool, all->calls.functions.count);
    for (uint32_t i = 0; i < all->calls.functions.count; i++) {
        const Function *function = &all->calls.functions.at[i];
        may_change[i] = function->body && tn_index_map_get(&selected, pointer_key(function->body));
        if (function->body && !tn_index_map_get(&selected, pointer_key(function->unit)))
            all->by_function[i].keeps_abi = true;
    }
    return may_change;
}

static bool deallocate(const PassRun *run)
{
    for_each_unit(run, tn_lower_free_sets);
    Conventions all;
    tn_conventions_start(&all, run->ctx, run->scratch, run->module, run->options[0] == 0);
    const bool *may_change = keep_to_selection(run, &all);
    uint8_t *state = ARENA_ARRAY(run->scratch, uint8_t, all.calls.functions.count);
    for (uint32_t i = 0; i < all.calls.components.node_count; i++) {
        IndexList component = list_of(&all.calls.components, i);
        bool is_recursive = tn_component_is_recursive(&all.calls, component);
        if (is_recursive)
            settle_cycle(&all, component, state);
        else if (!may_change[component.at[0]])
            tn_summarize_function(&all, component.at[0]);
        for (uint32_t k = 0; k < component.count; k++)
            if (may_change[component.at[k]])
                deallocate_function(run, &all, component.at[k], is_recursive);
    }
    wrap_exposed_functions(run, &all);
    return true;
}

static bool simplify_deallocations(const PassRun *run)
{
    return for_each_unit(run, tn_simplify_free_sets);
}

static bool lower_deallocations(const PassRun *run)
{
    return for_each_unit(run, tn_lower_free_sets);
}

static bool expand_reallocs(const PassRun *run)
{
    VEC_EACH(Unit *, unit, run->units) {
        FOR_EACH_OP_IN_UNIT(op, *unit)
            if (op_has_trait(*unit, op, TRAIT_RESIZES))
                tn_expand_resize(*unit, op, run->options[0] == 0);
    }
    return true;
}

const Pass tn_deallocation_pipeline = {
    .name = "buffer-deallocation-pipeline",
    .summary = "Free every buffer at its last use",
    .options = {{"private-function-dynamic-ownership", .choices = TRUE_BY_DEFAULT}},
    .run = deallocate,
    .statistics = {"frees placed", "of them conditional", "copies"},
};

const Pass tn_ownership_based_deallocation = {
    .name = "ownership-based-buffer-deallocation",
    .summary = "The same: it gives the final form at once",
    .options = {{"private-function-dynamic-ownership", .choices = TRUE_BY_DEFAULT}},
    .run = deallocate,
    .statistics = {"frees placed", "of them conditional", "copies"},
};

const Pass tn_deallocation_simplification = {
    .name = "buffer-deallocation-simplification",
    .summary = "Drop what is known from bufferization.dealloc",
    .run = simplify_deallocations,
};

const Pass tn_lower_deallocations = {
    .name = "bufferization-lower-deallocations",
    .summary = "Turn bufferization.dealloc into plain frees",
    .run = lower_deallocations,
};

const Pass tn_expand_realloc = {
    .name = "expand-realloc",
    .summary = "Turn memref.realloc into an allocation and a copy",
    .options = {{"emit-deallocs", .choices = TRUE_BY_DEFAULT}},
    .run = expand_reallocs,
};
