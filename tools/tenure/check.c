/* check.c: `tenure check` proves a file's buffers safe, or shows what is wrong. */
#include "common/messages.h"
#include "tenure/command.h"

static bool show_finding(void *user, const tn_finding *finding)
{
    (void)user;
    show_diagnostic(PROGRAM, &finding->diagnostic);
    for (size_t i = 0; i < finding->note_count; i++)
        show_diagnostic(PROGRAM, &finding->notes[i]);
    return true;
}

static bool run(Job *job)
{
    const tn_module *module = job_read_module(job);
    tn_check_totals totals;
    if (!module || !succeeded(tn_module_check(module, show_finding, job, &totals)))
        return false;
    job->finds_fault = totals.faults || (totals.unproved && job_option(job, "strict"));
    return true;
}

const Command CHECK_COMMAND = {
    .name = "check",
    .usage = "[options] [FILE]",
    .summary = "Prove that every buffer is freed once, after its last use",
    .description = "",
    .options =
        (const Option[]){{.name = "strict", .summary = "Exit with 1 if anything is unproved"}, {0}},
    .reads_mlir = true,
    .has_verdict = true,
    .run = run,
};
