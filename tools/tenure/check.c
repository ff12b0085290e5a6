/* check.c: `tenure check` proves a file's buffers safe, or shows what is wrong. */
#include <string.h>
#include <unistd.h>

#include "common/messages.h"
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
    write_diagnostic(listing->sink, PROGRAM, &headline);
    for (size_t i = 0; i < finding->note_count; i++)
        write_diagnostic(listing->sink, PROGRAM, &finding->notes[i]);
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

static bool check_to_text(Job *job, const tn_module *module, tn_check_totals *totals)
{
    const char *path = job_option(job, "o");
    bool is_coloured = (!path || strcmp(path, "-") == 0) && wants_colour(STDOUT_FILENO);
    Listing listing = {
        {job->output, is_coloured}, .shows_all = job_option(job, "all"), .totals = totals};
    if (!succeeded(tn_module_check_with_assumptions(module, show_finding, show_assumption, &listing,
                                                    totals)))
        return false;
    if (!listing.has_verdict)
        show_verdict(job->output, &listing);
    fputs(".\n", job->output);
    return true;
}

/* An option with two values, of which the first is the default. */
static bool read_choice(const Job *job, const char *name, const char *usual, const char *other,
                        bool *is_other)
{
    const char *value = job_option(job, name);
    *is_other = value && strcmp(value, other) == 0;
    return !value || *is_other || strcmp(value, usual) == 0 ||
           show_error(PROGRAM, "--%s takes %s or %s, not '%s'", name, usual, other, value);
}

static bool run(Job *job)
{
    bool is_sarif = false, borrows = false;
    if (!read_choice(job, "format", "text", "sarif", &is_sarif) ||
        !read_choice(job, "unknown-ops", "capture", "borrow", &borrows))
        return false;
    tn_context_set(job->context, TN_UNKNOWN_OPS_BORROW, borrows);
    const tn_module *module = job_read_module(job);
    tn_check_totals totals;
    if (!module ||
        !(is_sarif ? succeeded(tn_module_write_sarif(module, write_to_stream, job->output, &totals))
                   : check_to_text(job, module, &totals)))
        return false;
    job->finds_fault = totals.faults || (totals.unproved && job_option(job, "strict"));
    return true;
}

static const Option OPTIONS[] = {
    {"strict", NULL, "Exit with 1 if anything is unproved", false},
    {"format", "text|sarif", "Write for people, or SARIF 2.1.0 for tools", false},
    {"all", NULL, "Show every finding and name, not just the first few", false},
    {"unknown-ops", "borrow", "Promise that no undeclared op keeps a buffer", false},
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
