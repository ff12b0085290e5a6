/* result_sizes.c: finds the functions whose results a caller can allocate before the call. Each
 * dynamic size must be a number, an argument, or a dimension of an argument. */
#include "pass/signature/out_params.h"

static bool is_at_hand(const Function *code, Size size)
{
    if (!size.count)
        return size.number >= 0;
    Factor factor = size.terms[0].factors[0];
    return size.count == 1 && !size.number && size.terms[0].coefficient == 1 &&
           size.terms[0].degree == 1 &&
           (factor.dim == NO_DIMENSION ||
            factor.dim < type_rank(value_type(code->body, factor.value)));
}

void tn_find_sizes(Conversion *c, uint32_t function)
{
    Signature *signature = &c->signatures[function];
    for (uint32_t i = 0; signature->calls.count && i < param_count(c, function); i++) {
        OutParam *param = &c->params[function][i];
        if (!param->type || !tn_dynamic_size_count(param->type))
            continue;
        if (!c->run->options[HOIST_DYNAMIC])
            keep_signature(signature, "a result has a dynamic size; try hoist-dynamic-allocs");
        param->sizes = c->program->summaries[function]->results[i].dimensions;
        /* The caller allocates before the function has had the chance to refuse a size. */
        const CallSite *call = &signature->calls.at[0];
        param->clamps_sizes = tn_op_may_stop(c->program, call->unit, call->op);
        for (uint32_t dim = 0; dim < type_rank(param->type); dim++)
            if (!param->sizes || !is_at_hand(signature->code, param->sizes[dim]))
                keep_signature(signature, "a caller cannot compute the size of a result");
    }
}
