/* out_params.c: the steps of --buffer-results-to-out-params. Each is linear in the module, but for
 * a factor of a function's results. */
#include "pass/signature/out_params.h"

#include "pass/place/buffers.h"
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

/* Until deallocation enforces the ABI, a call through a value may return anything. */
static void distrust_stand_ins(Conventions *all)
{
    for (uint32_t i = 0; i < all->calls.functions.count; i++) {
        Convention *convention = &all->by_function[i];
        for (uint32_t k = 0; !all->calls.functions.at[i].unit && k < convention->result_count; k++)
            convention->results[k].outside = true;
    }
}

static void study_function(Conversion *c, uint32_t function, bool is_summarized)
{
    const Function *code = c->signatures[function].code;
    if (!code->body || !returns_ranked_buffer(code)) {
        if (!is_summarized)
            tn_summarize_function(&c->conventions, function);
        return;
    }
    Arena *arena = tn_scratch_open(c->run->ctx);
    Body *body = tn_body_study(arena, &c->conventions, function);
    if (!is_summarized)
        tn_body_summarize(body);
    tn_study_results(c, body, function);
    tn_scratch_close(c->run->ctx, arena);
}

/* Returns the functions, callees first. */
static Indices study_module(Conversion *c)
{
    const CallGraph *calls = &c->conventions.calls;
    uint8_t *state = ARENA_ARRAY(c->run->scratch, uint8_t, calls->functions.count);
    Indices order = {0};
    for (uint32_t i = 0; i < calls->components.node_count; i++) {
        IndexList component = list_of(&calls->components, i);
        bool is_recursive = tn_component_is_recursive(calls, component);
        if (is_recursive)
            tn_summarize_cycle(&c->conventions, component, state);
        for (uint32_t k = 0; k < component.count; k++) {
            study_function(c, component.at[k], is_recursive);
            VEC_PUSH(c->run->scratch, order, component.at[k]);
        }
    }
    return order;
}

/* Whether code elsewhere may have been written for the signature that the options ask for. */
static bool is_expected_to_change(const Conversion *c, const Function *code)
{
    if (!code->body || !op_plays(code->unit, code->op, "function"))
        return false;
    return tn_is_public(code) ? c->run->options[MODIFY_PUBLIC] : tn_function_is_exposed(code);
}

static void apply(Conversion *c)
{
    uint32_t count = c->conventions.calls.functions.count;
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
    Conversion c = {.run = run};
    tn_placement_start(&c.conventions, run);
    distrust_stand_ins(&c.conventions);
    c.signatures = tn_signatures(run, &c.conventions.calls, run->options[MODIFY_PUBLIC]);
    c.params = ARENA_ARRAY(run->scratch, OutParam *, c.conventions.calls.functions.count);
    Indices order = study_module(&c);
    tn_settle_doubts(&c);
    tn_check_readers(&c);
    VEC_EACH(const uint32_t, function, order)
        if (is_converted(&c, *function))
            tn_find_sizes(&c, *function);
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
                [MODIFY_PUBLIC] = {"modify-public-functions", .choices = FALSE_BY_DEFAULT}},
    .run = convert_results,
    .statistics = {"functions converted", "copies"},
};
