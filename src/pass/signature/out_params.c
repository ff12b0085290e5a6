/* out_params.c: the steps of --buffer-results-to-out-params. Each is linear in the module, but for
 * a factor of a function's results. */
#include "pass/signature/out_params.h"

#include "pass/signature/passes.h"

enum { COUNT_FUNCTIONS, COUNT_COPIES };

static bool returns_ranked_buffer(const Function *code)
{
    const Type *type = code->type;
    for (uint32_t i = 0; type->kind == TYPE_FUNCTION && i < function_result_count(type); i++)
        if (function_result(type, i)->kind == TYPE_MEMREF)
            return true;
    return false;
}

static void study_function(void *state, uint32_t function)
{
    Conversion *c = state;
    const Function *code = c->signatures[function].code;
    if (!code->body || !returns_ranked_buffer(code))
        return;
    tn_function_summary(c->program, function);
    Model *model = tn_function_model(c->program, function);
    tn_study_results(c, model, function);
    tn_model_close(model);
}

/* Whether code elsewhere may have been written for the signature that the options ask for. */
static bool is_expected_to_change(const Conversion *c, const Function *code)
{
    if (!code->body || !op_plays(code->unit, code->op, "function"))
        return false;
    return tn_is_public(code) ? c->run->options[MODIFY_PUBLIC] : tn_function_is_exported(code);
}

static void apply(Conversion *c)
{
    uint32_t count = c->program->calls.functions.count;
    for (uint32_t function = 0; function < count; function++)
        if (is_converted(c, function))
            tn_rewrite_calls(c, function);
    for (uint32_t function = 0; function < count; function++) {
        const Signature *signature = &c->signatures[function];
        if (is_converted(c, function)) {
            c->run->counts[COUNT_FUNCTIONS]++;
            c->run->counts[COUNT_COPIES] += tn_rewrite_function(c, function);
        } else if (signature->code->unit && returns_ranked_buffer(signature->code)) {
            tn_explain_obstacle(signature, is_expected_to_change(c, signature->code)
                                               ? SEVERITY_WARNING
                                               : SEVERITY_REMARK);
        }
    }
}

static bool convert_results(const PassRun *run)
{
    Conversion c = {run, .program = tn_run_program(run)};
    tn_summarize_accesses(c.program);
    c.signatures = tn_signatures(run, &c.program->calls, run->options[MODIFY_PUBLIC]);
    c.params = ARENA_ARRAY(run->scratch, OutParam *, c.program->calls.functions.count);
    tn_for_each_function(c.program, study_function, &c);
    tn_settle_doubts(&c);
    tn_check_readers(&c);
    for (uint32_t function = 0; function < c.program->calls.functions.count; function++)
        if (is_converted(&c, function))
            tn_find_sizes(&c, function);
    if (run->options[ADD_CONTRACT])
        tn_state_alignment(&c);
    apply(&c);
    return true;
}

static const char *const FALSE_BY_DEFAULT[] = {"false", "true", NULL};

const Pass tn_results_to_out_params = {
    .name = "buffer-results-to-out-params",
    .summary = "Have callers allocate the buffers that functions return",
    .options = {[ADD_RESULT_ATTR] = {"add-result-attr", .choices = FALSE_BY_DEFAULT},
                [HOIST_STATIC] = {"hoist-static-allocs", .choices = FALSE_BY_DEFAULT},
                [HOIST_DYNAMIC] = {"hoist-dynamic-allocs", .choices = FALSE_BY_DEFAULT},
                [MODIFY_PUBLIC] = {"modify-public-functions", .choices = FALSE_BY_DEFAULT},
                [ADD_CONTRACT] = {"add-contract", .choices = FALSE_BY_DEFAULT},
                [KEEP_BORROWED] = {"keep-borrowed-results", .choices = FALSE_BY_DEFAULT}},
    .run = convert_results,
    .statistics = {"functions converted", "copies"},
};
