/* passes.c: no pass refuses valid IR, or turns it into IR that is invalid or cannot be read. The
 * checker gives any valid IR a verdict, with a place for each finding. */
#include "target.h"

#include <string.h>

static const char DEALLOCATION[] = "buffer-deallocation-pipeline";
static const char VERIFICATION[] = "verify-"; /* Such passes rightly refuse some programs. */
static const char *const PLANS[] = {"arena=heap", "arena=global", "arena=argument"};

/* Takes one choice among `count` out of a number. */
static size_t choose(size_t *choices, size_t count)
{
    size_t choice = *choices % count;
    *choices /= count;
    return choice;
}

static size_t count_passes(void)
{
    size_t count = 1;
    while (tn_pass_name(count))
        count++;
    return count;
}

static void run_pass(Run *run, tn_module *module, const char *pass, const char *options)
{
    tn_pipeline *pipeline = NULL;
    bool ok = tn_pipeline_create(run->context, &pipeline) == TN_OK &&
              tn_pipeline_add(pipeline, pass, options) == TN_OK &&
              tn_pipeline_run(pipeline, module) == TN_OK;
    require(run, ok && !run->errors, pass, NULL);
}

static bool has_places(void *user, const tn_finding *finding)
{
    (void)user;
    bool has = finding->diagnostic.line && *finding->diagnostic.message;
    for (size_t i = 0; i < finding->note_count; i++)
        has &= finding->notes[i].line && *finding->notes[i].message;
    return has;
}

static void run_checker(Run *run, const tn_module *module)
{
    tn_check_totals totals;
    tn_status status = tn_module_check(module, has_places, NULL, &totals);
    require(run, status == TN_OK && !run->errors, "the checker", NULL);
}

/* Any one pass, deallocation and planning, which so also meet their own output. */
static void run_passes(Run *run, tn_module *module, size_t choices)
{
    tn_context_set(run->context, TN_VERIFY_EACH, true);
    tn_context_set(run->context, TN_UNKNOWN_OPS_BORROW, choose(&choices, 2));
    const char *options = choose(&choices, 2) ? "private-function-dynamic-ownership=false" : NULL;
    const char *first = tn_pass_name(choose(&choices, count_passes()));
    run_checker(run, module);
    if (strncmp(first, VERIFICATION, strlen(VERIFICATION)) != 0)
        run_pass(run, module, first, NULL);
    const char *plan = PLANS[choose(&choices, sizeof PLANS / sizeof *PLANS)];
    bool plans_first = choose(&choices, 2);
    if (plans_first)
        run_pass(run, module, "plan-memory", plan);
    run_pass(run, module, DEALLOCATION, options);
    if (!plans_first)
        run_pass(run, module, "plan-memory", plan);
    run_checker(run, module);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Run *run = shared_run();
    tn_module *module = parse_input(run, data, size);
    if (module) {
        /* The size makes the choices, so that an input is plain MLIR. */
        run_passes(run, module, size);
        require_fixed_point(run, module, 0);
    }
    tn_module_destroy(module);
    return 0;
}
