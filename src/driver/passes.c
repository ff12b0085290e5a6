/* passes.c: every pass, in the order that --help lists them. */
#include "driver/passes.h"

#include "pass/canonicalize/passes.h"
#include "pass/dealloc/passes.h"
#include "pass/heapless/passes.h"
#include "pass/optimise/passes.h"
#include "pass/place/passes.h"
#include "pass/promote/passes.h"
#include "pass/remove/passes.h"
#include "pass/signature/passes.h"
#include "tenure.h"

static const char *const STORAGES[] = {"heap", "global", "argument", NULL};
static const char *const OWNERSHIPS[] = {"inner", "true", "false", NULL};
static const char *const TRUTHS[] = {"true", "false", NULL};
static const char *const FALSE_FIRST[] = {"false", "true", NULL};
static const char *const HEAPS[] = {"allowed", "none", NULL};
static const char NO_HEAP[] = "heap=none";

#define PLANNING "report=false max-alloc-size-in-bytes=1024 drop-private-originals"

/* docs/planning.md gives the reasons for this order. */
static const Stage RECOMMENDED[] = {
    {.pass = "canonicalize"},
    {"buffer-results-to-out-params",
     "modify-public-functions hoist-dynamic-allocs add-result-attr add-contract "
     "keep-borrowed-results",
     .when = NO_HEAP},
    {.pass = "fold-buffers"},
    {.pass = "reuse-buffers"},
    {.pass = "eliminate-copies"},
    {"promote-buffers-to-stack", .options = "take=values"},
    {"sroa", .options = "max-growth=8"},
    {.pass = "mem2reg"},
    {.pass = "cse"},
    {.pass = "loop-invariant-code-motion"},
    {.pass = "carry-accumulators"},
    {.pass = "cse"},
    {.pass = "canonicalize"},
    {.pass = "symbol-dce"},
    {.pass = "optimize-allocation-liveness"},
    {"plan-memory", PLANNING, .unless = NO_HEAP},
    {"plan-memory", PLANNING " arena=global", .when = NO_HEAP},
    {"promote-buffers-to-stack", .options = "take=arenas"},
    {"buffer-loop-hoisting", .options = "only-slots"},
    {"buffer-deallocation-pipeline", .options = "drop-private-originals"},
    {"expand-strided-copies", .when = NO_HEAP},
    {"verify-no-heap", .when = NO_HEAP},
    {0},
};

static const Pass TENURE_PIPELINE = {
    .name = "tenure-pipeline",
    .summary = "Promote, optimise, plan and free, in the recommended order",
    .options = {{"arena", .choices = STORAGES},
                {"capacity", .kind = OPTION_COUNT},
                {"effort", .kind = OPTION_COUNT},
                {"report", .choices = TRUTHS},
                {"max-alloc-size-in-bytes", .kind = OPTION_COUNT},
                {"private-function-dynamic-ownership", .choices = OWNERSHIPS},
                {"heap", .choices = HEAPS},
                {"outline-reductions", .choices = FALSE_FIRST}},
    .stages = RECOMMENDED,
    .conflict = {NO_HEAP, "arena=heap"},
};

static const Pass *const PASSES[] = {
    &TENURE_PIPELINE,
    &tn_deallocation_pipeline,
    &tn_ownership_based_deallocation,
    &tn_deallocation_simplification,
    &tn_lower_deallocations,
    &tn_expand_realloc,
    &tn_mem2reg,
    &tn_sroa,
    &tn_canonicalize,
    &tn_cse,
    &tn_affine_scalrep,
    &tn_code_motion,
    &tn_affine_code_motion,
    &tn_carrying,
    &tn_symbol_dce,
    &tn_eliminate_copies,
    &tn_fold_buffers,
    &tn_reuse_buffers,
    &tn_splitting,
    &tn_buffer_hoisting,
    &tn_buffer_loop_hoisting,
    &tn_promote_to_stack,
    &tn_results_to_out_params,
    &tn_drop_equivalent_results,
    &tn_allocation_liveness,
    &tn_plan_memory,
    &tn_expand_strided_copies,
    &tn_verify_no_heap,
    &tn_verify_memory,
};

const Pass *tn_pass_at(size_t index)
{
    return index < COUNT_OF(PASSES) ? PASSES[index] : NULL;
}

const Pass *tn_pass_named(Text name)
{
    for (size_t i = 0; i < COUNT_OF(PASSES); i++)
        if (text_is(name, PASSES[i]->name))
            return PASSES[i];
    return NULL;
}

const char *tn_pass_name(size_t index)
{
    return tn_pass_at(index) ? tn_pass_at(index)->name : NULL;
}

const char *tn_pass_summary(size_t index)
{
    return tn_pass_at(index) ? tn_pass_at(index)->summary : NULL;
}
