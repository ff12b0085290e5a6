/* passes.c: every pass, in the order that --help lists them. */
#include "driver/passes.h"

#include "pass/canonicalize/passes.h"
#include "pass/dealloc/passes.h"
#include "pass/optimise/passes.h"
#include "pass/promote/passes.h"
#include "tenure.h"

static const Pass *const PASSES[] = {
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
    &tn_symbol_dce,
};

const Pass *tn_pass_at(size_t index)
{
    return index < COUNT_OF(PASSES) ? PASSES[index] : NULL;
}

const char *tn_pass_name(size_t index)
{
    return tn_pass_at(index) ? tn_pass_at(index)->name : NULL;
}

const char *tn_pass_summary(size_t index)
{
    return tn_pass_at(index) ? tn_pass_at(index)->summary : NULL;
}
