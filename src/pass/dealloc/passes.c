/* passes.c: deallocates a module, callees first. docs/deallocation.md has the rules. */
#include "pass/dealloc/passes.h"

#include "ir/team.h"
#include "pass/dealloc/free_set.h"
#include "pass/dealloc/frees.h"
#include "pass/dealloc/levels.h"
#include "pass/dealloc/resize.h"
#include "pass/dealloc/wrapper.h"

enum { COUNT_FREES, COUNT_CONDITIONAL, COUNT_COPIES };

enum { OPTION_SIGNATURES, OPTION_DROPS_ORIGINALS };

static const char *const TRUE_BY_DEFAULT[] = {"true", "false", NULL};
static const char *const FALSE_BY_DEFAULT[] = {"false", "true", NULL};
static const char *const SIGNATURES[] = {[SIGNATURES_WRAPPED] = "inner",
                                         [SIGNATURES_PRIVATE] = "true",
                                         [SIGNATURES_KEPT] = "false",
                                         NULL};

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

static void place_frees(const PassRun *run, Body *body, bool convention_is_fixed)
{
    OpIds old_frees = tn_frees_of_exposed(body);
    tn_body_warn(body);
    Ownership *ownership = tn_ownership_start(body);
    tn_ownership_plan(ownership);
    tn_ownership_apply(ownership, convention_is_fixed);
    tn_erase_frees(body, old_frees);
    count_changes(run, ownership);
}

static void deallocate_function(const PassRun *run, Conventions *all, uint32_t function,
                                bool convention_is_fixed)
{
    Unit *u = all->calls.functions.at[function].body;
    if (!tn_has_buffers(u))
        return;
    Arena *arena = tn_scratch_open(u->ctx);
    tn_add_call_flags(all, function);
    Body *body = tn_body_study(arena, all, function);
    bool has_moved = tn_release_outlasting(body);
    if (tn_body_remove_frees(body) || has_moved) {
        arena_reset(arena);
        body = tn_body_study(arena, all, function);
    }
    if (!convention_is_fixed)
        tn_body_summarize(body);
    place_frees(run, body, convention_is_fixed);
    tn_scratch_close(u->ctx, arena);
}

static void deallocate_region(const PassRun *run, Conventions *all, Unit *u, RegionId region)
{
    Arena *arena = tn_scratch_open(u->ctx);
    Body *body = tn_region_study(arena, all, u, region);
    bool has_moved = tn_release_outlasting(body);
    if (tn_body_remove_frees(body) || has_moved) {
        arena_reset(arena);
        body = tn_region_study(arena, all, u, region);
    }
    place_frees(run, body, true);
    tn_add_free_functions(all, u, body->convention);
    tn_scratch_close(u->ctx, arena);
}

/* An isolated op that is no function borrows its regions' arguments, and keeps what they yield. The
 * call graph takes its calls for uses of an address, so their callees have kept the ABI. */
static void deallocate_other_units(const PassRun *run, Conventions *all)
{
    VEC_EACH(Unit *const, unit, run->units) {
        Unit *u = *unit;
        if (!EXISTS(u->owner) || ref_exists(op_def(u->parent, u->owner)->signature) ||
            !tn_has_buffers(u))
            continue;
        for (uint32_t i = 0; i < op_region_count(u->parent, u->owner); i++)
            if (EXISTS(op_entry_block(u->parent, u->owner, i)))
                deallocate_region(run, all, u, op_region(u->parent, u->owner, i));
    }
}

static void wrap_linked_functions(const PassRun *run, Conventions *all)
{
    bool any_is_wrapped = false;
    for (uint32_t function = 0, count = all->calls.functions.count; function < count; function++) {
        if (!tn_needs_wrapper(all, function))
            continue;
        if (!run->options[OPTION_DROPS_ORIGINALS] ||
            tn_function_is_exposed(&all->calls.functions.at[function]))
            deallocate_function(run, all, tn_add_wrapper(all, function), false);
        tn_make_inner(all, function);
        any_is_wrapped = true;
    }
    if (any_is_wrapped)
        tn_call_inner_functions(all);
}

static void lower_free_sets(const PassRun *run, Unit *u, void *data)
{
    (void)run, (void)data;
    tn_lower_free_sets(u);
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

typedef struct {
    const PassRun *run;
    Conventions *all;
    const bool *may_change;
    uint8_t *state;  /* for tn_summarize_cycle */
    IndexList level; /* components that do not call one another */
} Deallocation;

static IndexList component_at(const Deallocation *d, uint32_t item)
{
    return list_of(&d->all->calls.components, d->level.at[item]);
}

static void deallocate_component(const Deallocation *d, uint32_t item)
{
    IndexList component = component_at(d, item);
    d->run->ctx->diagnostics.rank = d->level.at[item];
    bool is_recursive = tn_component_is_recursive(&d->all->calls, component);
    if (is_recursive)
        settle_cycle(d->all, component, d->state);
    else if (!d->may_change[component.at[0]])
        tn_summarize_function(d->all, component.at[0]);
    for (uint32_t k = 0; k < component.count; k++)
        if (d->may_change[component.at[k]])
            deallocate_function(d->run, d->all, component.at[k], is_recursive);
}

static uint32_t weigh_component(void *data, uint32_t item)
{
    const Deallocation *d = data;
    IndexList component = component_at(d, item);
    uint32_t weight = 0;
    for (uint32_t k = 0; k < component.count; k++) {
        const Unit *body = d->all->calls.functions.at[component.at[k]].body;
        weight += body ? body->ops.limit : 0;
    }
    return weight;
}

static void bind_component(const Deallocation *d, uint32_t item, Context *ctx)
{
    IndexList component = component_at(d, item);
    for (uint32_t k = 0; k < component.count; k++)
        if (d->all->calls.functions.at[component.at[k]].body)
            tn_unit_bind(d->all->calls.functions.at[component.at[k]].body, ctx);
}

static void deallocate_batch(Context *helper, void *data, Span items)
{
    const Deallocation *whole = data;
    uint64_t counts[MAX_PASS_STATISTICS] = {0};
    PassRun run = tn_pass_for_helper(whole->run, helper, counts);
    Conventions all = *whole->all;
    all.ctx = helper;
    all.arena = run.scratch;
    all.calls.symbols = (Symbols){.arena = run.scratch, .shared = &whole->all->calls.symbols};
    Deallocation own = {&run, &all, whole->may_change, whole->state, whole->level};
    for (uint32_t i = items.first; i < items.first + items.count; i++) {
        bind_component(&own, i, helper);
        deallocate_component(&own, i);
        bind_component(&own, i, whole->run->ctx);
    }
    tn_pass_add_counts(whole->run, counts);
}

/* The thread of an inner function would read the outer one while that changes. */
static bool has_nested_functions(const CallGraph *calls)
{
    VEC_EACH(const Function, function, calls->functions)
        if (function->body && function->body->has_inner_units)
            return true;
    return false;
}

/* One thread goes by levels too, so that it meets the allocators in the same order. */
static void deallocate_by_levels(const PassRun *run, Conventions *all)
{
    Deallocation d = {run, all, keep_to_selection(run, all),
                      .state = ARENA_ARRAY(run->scratch, uint8_t, all->calls.functions.count)};
    Lists levels = tn_call_levels(run->scratch, &all->calls);
    bool may_share = tn_may_share(run->ctx, run->module) && !run->ctx->has_deallocators &&
                     !has_nested_functions(&all->calls);
    uint32_t first_message = run->ctx->diagnostics.messages.count;
    for (uint32_t level = 0; level < levels.node_count; level++) {
        d.level = list_of(&levels, level);
        if (may_share && tn_share(run->ctx, (Workload){run->module, d.level.count, weigh_component,
                                                       deallocate_batch, &d}))
            continue;
        for (uint32_t i = 0; i < d.level.count; i++)
            deallocate_component(&d, i);
    }
    tn_sort_messages(&run->ctx->diagnostics, first_message);
}

static bool lower_deallocations(const PassRun *run)
{
    tn_for_each_unit(run, lower_free_sets, NULL);
    return true;
}

static bool deallocate(const PassRun *run)
{
    lower_deallocations(run);
    Signatures signatures = (Signatures)run->options[OPTION_SIGNATURES];
    tn_expand_resized_arguments(run, signatures);
    Conventions all;
    tn_conventions_start(&all, run->ctx, run->scratch, run->module, signatures);
    all.calls_hooks = true;
    deallocate_by_levels(run, &all);
    for (uint32_t i = 0; i < all.calls.functions.count; i++)
        tn_add_free_functions(&all, all.calls.functions.at[i].body, &all.by_function[i]);
    deallocate_other_units(run, &all);
    tn_add_signature_flags(&all);
    wrap_linked_functions(run, &all);
    return true;
}

static bool simplify_deallocations(const PassRun *run)
{
    VEC_EACH(Unit *, unit, run->units)
        tn_simplify_free_sets(*unit);
    return true;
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
    .options = {{"private-function-dynamic-ownership", .choices = SIGNATURES},
                {"drop-private-originals", .choices = FALSE_BY_DEFAULT}},
    .run = deallocate,
    .statistics = {"frees placed", "of them conditional", "copies"},
};

const Pass tn_ownership_based_deallocation = {
    .name = "ownership-based-buffer-deallocation",
    .summary = "The same: it gives the final form at once",
    .options = {{"private-function-dynamic-ownership", .choices = SIGNATURES},
                {"drop-private-originals", .choices = FALSE_BY_DEFAULT}},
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
