/* passes.c: deallocates a module, callees first. docs/deallocation.md has the rules. */
#include "pass/dealloc/passes.h"

#include "memory/always_freed.h"
#include "pass/dead_ops.h"
#include "pass/dealloc/free_set.h"
#include "pass/dealloc/freed_arguments.h"
#include "pass/dealloc/frees.h"
#include "pass/dealloc/pointers.h"
#include "pass/dealloc/resize.h"
#include "pass/dealloc/wrapper.h"
#include "pass/levels.h"

enum { COUNT_FREES, COUNT_CONDITIONAL, COUNT_COPIES };

enum { OPTION_SIGNATURES, OPTION_DROPS_ORIGINALS };

static const char *const TRUE_BY_DEFAULT[] = {"true", "false", NULL};
static const char *const FALSE_BY_DEFAULT[] = {"false", "true", NULL};
static const char *const SIGNATURES[] = {[SIGNATURES_WRAPPED] = "inner",
                                         [SIGNATURES_PRIVATE] = "true",
                                         [SIGNATURES_KEPT] = "false",
                                         NULL};

/* Each function is looked at once for missed frees, which is too few if they call one another. */
static void settle_cycle(Conventions *all, IndexList cycle)
{
    if (cycle.count > 1)
        tn_assume_missed_frees(all->program, cycle);
    tn_summarize_cycle(all->program, cycle, tn_summarize_deallocated);
    for (uint32_t i = 0; i < cycle.count; i++) {
        tn_settle_claims(all->program->summaries[cycle.at[i]]);
        tn_convention_fix(&all->by_function[cycle.at[i]], all->program->summaries[cycle.at[i]]);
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

static void deallocate_region(const PassRun *run, Program *program, Convention *convention, Unit *u,
                              RegionId region, bool convention_is_fixed)
{
    Arena *arena = tn_scratch_open(u->ctx);
    Model *model = tn_model_build(arena, program, u, region);
    bool has_moved = tn_release_outlasting(model);
    if (tn_remove_input_frees(model) || has_moved) {
        arena_reset(arena);
        model = tn_model_build(arena, program, u, region);
    }
    if (!convention_is_fixed)
        tn_summarize_convention(model);
    OpIds old_frees = tn_frees_of_exposed(model);
    tn_warn_of_leaks(model, convention->standing);
    Ownership *ownership = tn_ownership_start(model, convention);
    tn_ownership_plan(ownership);
    tn_ownership_apply(ownership, convention_is_fixed);
    tn_erase_frees(u, old_frees);
    count_changes(run, ownership);
    tn_scratch_close(u->ctx, arena);
}

static void deallocate_function(const PassRun *run, Conventions *all, uint32_t function,
                                bool convention_is_fixed)
{
    const Function *code = &all->program->calls.functions.at[function];
    if (!tn_has_roots(code->body, OF_BUFFERS)) {
        tn_summarize_function(all->program, function); /* It may await its callers' tasks. */
        return;
    }
    tn_add_call_flags(all, function);
    deallocate_region(run, all->program, &all->by_function[function], code->body,
                      function_region(code), convention_is_fixed);
}

/* An isolated op that is no function borrows its regions' arguments, and keeps what they yield. The
 * call graph takes its calls for uses of an address, so their callees have kept the ABI. */
static void deallocate_other_units(const PassRun *run, Conventions *all)
{
    VEC_EACH(Unit *const, unit, run->units) {
        Unit *u = *unit;
        if (!EXISTS(u->owner) || ref_exists(op_def(u->parent, u->owner)->signature) ||
            !tn_has_roots(u, OF_BUFFERS))
            continue;
        Convention convention = {0};
        for (uint32_t i = 0; i < op_region_count(u->parent, u->owner); i++)
            if (EXISTS(op_entry_block(u->parent, u->owner, i)))
                deallocate_region(run, all->program, &convention, u,
                                  op_region(u->parent, u->owner, i), true);
        tn_add_free_functions(all, u, &convention);
    }
}

static void wrap_linked_functions(const PassRun *run, Conventions *all)
{
    bool any_is_wrapped = false;
    for (uint32_t function = 0, count = all->program->calls.functions.count; function < count;
         function++) {
        if (!tn_needs_wrapper(all, function))
            continue;
        if (!run->options[OPTION_DROPS_ORIGINALS] ||
            tn_function_is_exported(&all->program->calls.functions.at[function]))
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
    bool *may_change = ARENA_ARRAY(run->scratch, bool, all->program->calls.functions.count);
    for (uint32_t i = 0; i < all->program->calls.functions.count; i++) {
        const Function *function = &all->program->calls.functions.at[i];
        may_change[i] = function->body && tn_index_map_get(&selected, pointer_key(function->body));
        if (function->body && !tn_index_map_get(&selected, pointer_key(function->unit)))
            all->program->summaries[i]->keeps_abi = true;
    }
    return may_change;
}

typedef struct {
    Convention *by_function;
    const bool *may_change;
} Deallocation;

static void deallocate_component(const PassRun *run, Program *program, IndexList component,
                                 void *data)
{
    const Deallocation *d = data;
    Conventions all = {program, d->by_function};
    bool is_recursive = tn_component_is_recursive(&program->calls, component);
    if (is_recursive)
        settle_cycle(&all, component);
    else if (!d->may_change[component.at[0]])
        tn_summarize_deallocated(program, component.at[0]);
    LIST_EACH(function, component)
        if (d->may_change[function])
            deallocate_function(run, &all, function, is_recursive);
}

static bool lower_deallocations(const PassRun *run)
{
    tn_for_each_unit(run, lower_free_sets, NULL);
    return true;
}

/* Returns NULL if the module has no buffer that needs it. */
static Stored *free_stored_buffers(PassRun *run, Signatures signatures)
{
    if (!tn_may_need_stored(run))
        return NULL;
    Conventions all = tn_conventions_start(run->scratch, run->module, signatures);
    keep_to_selection(run, &all);
    return tn_free_stored(run, all.program, tn_summarize_convention, signatures == SIGNATURES_KEPT);
}

static bool deallocate(const PassRun *given)
{
    PassRun own = *given, *run = &own;
    /* The versions of functions join the run's units, whose array belongs to the driver. */
    own.units.capacity = own.units.count;
    own.units.at = arena_copy(run->scratch, own.units.at, own.units.count * sizeof(Unit *));
    run->counts[COUNT_FREES] += tn_free_pointers(run);
    lower_deallocations(run);
    tn_promote_cells(run);
    Signatures signatures = (Signatures)run->options[OPTION_SIGNATURES];
    tn_expand_resized_arguments(run, signatures);
    tn_spare_freed_arguments(run, signatures);
    Stored *stored = free_stored_buffers(run, signatures);
    Conventions all = tn_conventions_start(run->scratch, run->module, signatures);
    for (uint32_t i = 0; stored && i < all.program->calls.functions.count; i++)
        all.by_function[i].standing = tn_pass_on_findings(stored, all.program, i);
    tn_for_each_component(run, all.program, true, deallocate_component,
                          &(Deallocation){all.by_function, keep_to_selection(run, &all)});
    if (stored)
        tn_settle_list_flags(stored, all.program);
    for (uint32_t i = 0; i < all.program->calls.functions.count; i++)
        tn_add_free_functions(&all, all.program->calls.functions.at[i].body, &all.by_function[i]);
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
