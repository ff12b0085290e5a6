/* wrapper.c: splits a function into an inner one and a wrapper.
 *
 *     func.func @f(%m) -> memref<..>    ->    func.func private @f_inner(%m) -> (memref<..>, i1)
 *                                             func.func @f(%m) -> memref<..> { call @f_inner(%m) }
 *
 * Until the last step every call says @f, and the cached symbol table still leads to the body. */
#include "pass/dealloc/wrapper.h"

#include "ir/verify.h"
#include "pass/build_function.h"

bool tn_can_wrap(const Function *function)
{
    return op_plays(function->unit, function->op, "function");
}

static bool is_always_owned(const ResultSummary *result)
{
    VEC_EACH(const Claim, claim, result->claims)
        if (claim->kind == CLAIM_OWNED)
            return claim->truth == ALWAYS;
    return false;
}

bool tn_needs_wrapper(const Conventions *all, uint32_t function)
{
    const Convention *convention = &all->by_function[function];
    const Summary *summary = all->program->summaries[function];
    if (summary->keeps_abi || !convention->is_linked)
        return false;
    const Type *type = all->program->calls.functions.at[function].type;
    bool falls_short = convention->flag_count;
    for (uint32_t i = 0; i < summary->result_count; i++)
        falls_short |= type_is_memref(function_result(type, i)) && !summary->results[i].is_manual &&
                       !is_always_owned(&summary->results[i]);
    return falls_short;
}

uint32_t tn_add_wrapper(Conventions *all, uint32_t function)
{
    Function inner = all->program->calls.functions.at[function];
    return tn_program_add(all->program, tn_build_wrapper(all->program->arena, &inner));
}

/* Its other attributes may decide how its body is compiled, so they stay. */
void tn_make_inner(Conventions *all, uint32_t function)
{
    const Function *inner = &all->program->calls.functions.at[function];
    const Attr *name =
        tn_fresh_symbol(&all->program->calls.symbols, (OpRef){inner->unit, inner->op}, "inner");
    tn_make_internal(inner->unit, inner->op, name);
    all->by_function[function].is_wrapped = true;
}

void tn_call_inner_functions(Conventions *all)
{
    VEC_EACH(Function, caller, all->program->calls.functions) {
        Unit *u = caller->body;
        for (OpId op = {0}; u && EXISTS(op = unit_next_op_with(u, op, FEATURE_CALLS));) {
            uint32_t index = op_def(u, op)->callee.kind == REF_ATTR
                                 ? tn_callee(&all->program->calls, u, op)
                                 : NO_NODE;
            if (index == NO_NODE || !all->by_function[index].is_wrapped)
                continue;
            const Function *callee = &all->program->calls.functions.at[index];
            tn_op_set_attr(u, op, op_def(u, op)->callee.index,
                           tn_symbol_attr(u->ctx, tn_symbol_name(callee->unit, callee->op)->text));
        }
    }
}
