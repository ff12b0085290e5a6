/* check.c: `tenure check` proves a file's buffers safe, or shows what is wrong. */
#include <string.h>
#include <unistd.h>

#include "tenure/command.h"

/* Of the faults, and again of what is unproved, so that neither can hide the other. */
enum { MOST_SHOWN = 20 };

/* Of each assumption, in the last line. */
enum { MOST_NAMES = 8 };

typedef struct {
    MessageSink sink;
    bool shows_all;
    size_t faults, unproved, leaks, hidden;
    const tn_check_totals *totals; /* complete once the findings have been visited */
    bool has_verdict;
} Listing;

static bool show_finding(void *user, const tn_finding *finding)
{
    Listing *listing = user;
    tn_diagnostic headline = finding->diagnostic;
    bool is_fault = headline.severity == TN_ERROR;
    listing->leaks += is_fault && strcmp(finding->rule, "leak") == 0;
    if (++*(is_fault ? &listing->faults : &listing->unproved) > MOST_SHOWN && !listing->shows_all) {
        listing->hidden++;
        return true;
    }
    char message[MOST_MESSAGE_BYTES];
    snprintf(message, sizeof message, "%s%s [%s]", is_fault ? "" : "unproved: ", headline.message,
             finding->rule);
    headline.message = message;
    write_diagnostic(listing->sink, &headline, finding->origin);
    for (size_t i = 0; i < finding->note_count; i++)
        write_diagnostic(listing->sink, &finding->notes[i], finding->note_origins[i]);
    return true;
}

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Leaves the last line open, for the assumptions. */
static void show_verdict(FILE *output, const Listing *listing)
{
    tn_check_totals totals = *listing->totals;
    if (listing->hidden)
        fprintf(output, "%zu more finding%s not shown; --all shows every one.\n", listing->hidden,
                listing->hidden == 1 ? " is" : "s are");
    if (listing->leaks && !totals.has_frees)
        fputs("This file frees nothing. 'tenure-opt --buffer-deallocation-pipeline' inserts the "
              "frees.\n",
              output);
    if (totals.faults)
        fprintf(output, "Not safe: %zu fault%s", totals.faults, plural(totals.faults));
    else
        fputs(totals.unproved ? "Not proved: no fault found" : "Proved: no fault", output);
    if (totals.unproved)
        fprintf(output, ", and %zu finding%s unproved,", totals.unproved, plural(totals.unproved));
    fprintf(output, " in %zu function%s with %zu allocation%s", totals.functions,
            plural(totals.functions), totals.allocations, plural(totals.allocations));
}

static bool show_assumption(void *user, const tn_assumption *assumption)
{
    Listing *listing = user;
    FILE *output = listing->sink.stream;
    if (!listing->has_verdict)
        show_verdict(output, listing);
    fprintf(output, "%s that %s", listing->has_verdict ? "; and" : ", assuming", assumption->claim);
    listing->has_verdict = true;
    size_t count = assumption->name_count;
    size_t shown = count < MOST_NAMES || listing->shows_all ? count : MOST_NAMES;
    for (size_t i = 0; i < shown; i++)
        fprintf(output, "%s%s", i ? ", " : " (", assumption->names[i]);
    if (shown < count)
        fprintf(output, " and %zu more", count - shown);
    fputs(count ? ")" : "", output);
    return true;
}

static bool check_to_text(Job *job, tn_check_totals *totals)
{
    const char *path = flag_value(&job->line, "o");
    bool is_coloured = (!path || strcmp(path, "-") == 0) && wants_colour(STDOUT_FILENO);
    Listing listing = {
        {job->output, is_coloured}, .shows_all = flag_value(&job->line, "all"), .totals = totals};
    if (!succeeded(tn_module_check_with_assumptions(job->module, show_finding, show_assumption,
                                                    &listing, totals)))
        return false;
    if (!listing.has_verdict)
        show_verdict(job->output, &listing);
    fputs(".\n", job->output);
    return true;
}

static bool run(Job *job)
{
    bool is_sarif = false;
    tn_check_totals totals;
    if (!read_choice(&job->line, "format", "text", "sarif", &is_sarif) ||
        !(is_sarif
              ? succeeded(tn_module_write_sarif(job->module, write_to_stream, job->output, &totals))
              : check_to_text(job, &totals)))
        return false;
    job->finds_fault = totals.faults || (totals.unproved && flag_value(&job->line, "strict"));
    return true;
}

static const Option OPTIONS[] = {
    {"strict", .summary = "Exit with 1 if anything is unproved"},
    {"format", "text|sarif", .summary = "Write for people, or SARIF 2.1.0 for tools"},
    {"all", .summary = "Show every finding and name, not just the first few"},
    {"unknown-ops", "borrow", .summary = "Promise that no undeclared op keeps a buffer"},
    {0},
};

const Command CHECK_COMMAND = {
    .name = "check",
    .usage = "[options] [FILE]",
    .summary = "Prove that every buffer is freed once, after its last use",
    .description =
        "Looks for leaks, double frees, uses after free, frees of memory that the program\n"
        "does not own, and breaches of the function ABI. Each fault comes with a path that\n"
        "leads to it. What can be neither proved nor refuted is listed as unproved.\n"
        "Exits with 0 if there is no fault, 1 if there is one, and 2 if it cannot check.",
    .options = OPTIONS,
    .reads_mlir = true,
    .has_verdict = true,
    .run = run,
};
