/* options.c: the options of tenure-opt, and the pipeline that they build. */
#include "opt/options.h"

#include <assert.h>
#include <string.h>

#include "common/messages.h"

static const Option OPTIONS[] = {
    {"pass-pipeline", "PIPELINE", "Run 'builtin.module(pass,func.func(pass{a=b}))'",
     .may_be_empty = true, .alias = "p"},
    {"unknown-ops", "borrow", "Promise that no undeclared op keeps a buffer", .repeats = true},
    {"threads", "N", "Use at most N threads; by default, one per processor", .repeats = true,
     .may_be_empty = true},
    {"split-input-file", "[=MARKER]", .summary = "Treat each piece between '// -----' lines alone"},
    {"verify-diagnostics", "[=only-expected]",
     .summary = "Check messages against 'expected-error' comments"},
    {"verify-each", .summary = "Verify the IR after every pass"},
    {"remarks", .summary = "Say what each pass left undone, and why"},
    {"mlir-print-op-generic", .summary = "Print every op in generic form"},
    {"mlir-print-debuginfo", .summary = "Print source locations"},
    {"mlir-print-local-scope", .summary = "Print no aliases"},
    {"mlir-print-ir-before-all", .summary = "Show the IR before each pass"},
    {"mlir-print-ir-after-all", .summary = "Show the IR after each pass"},
    {"mlir-timing", .summary = "Show how long each stage took"},
    {"mlir-pass-statistics", .summary = "Show what each pass did"},
    {"mlir-disable-threading", .summary = "Use one thread, whatever --threads says"},
    {"threads-on-small-input", .summary = "Use threads where they cannot pay, to test them"},
    {"show-dialects", .summary = "List the dialects that have definitions"},
    {"version", .summary = "Show the version"},
    {0},
};

enum { MOST_PASSES = 127 };

static const char PASS_OPTIONS[] = "[=OPTIONS]";

static const Option *list_passes(void)
{
    static Option passes[MOST_PASSES + 1];
    assert(!tn_pass_name(MOST_PASSES));
    for (size_t i = 0; i < MOST_PASSES; i++)
        passes[i] = (Option){tn_pass_name(i), .value = PASS_OPTIONS};
    return passes;
}

bool read_options(CommandLine *line, tn_pipeline *pipeline, char **words)
{
    *line = (CommandLine){.options = {COMMON_OPTIONS, MLIR_OPTIONS, OPTIONS, list_passes()}};
    bool ok = (!TENURE_CHECKED || read_flags(line, (char *[]){"--verify-each", NULL})) &&
              read_flags(line, words);
    for (size_t i = 0; ok && i < line->count; i++) {
        const Flag *flag = &line->flags[i];
        if (flag->option->value == PASS_OPTIONS)
            ok = succeeded(tn_pipeline_add(pipeline, flag->option->name, flag->value));
        else if (strcmp(flag->option->name, "pass-pipeline") == 0)
            ok = succeeded(tn_pipeline_parse(pipeline, flag->value));
    }
    return ok;
}

void show_help(const CommandLine *line)
{
    printf("usage: %s [options] [passes] [FILE]\n\n"
           "Reads MLIR from FILE or standard input, runs the passes in order, and writes MLIR.\n"
           "A flag takes one dash or two.\n\nOptions:\n",
           PROGRAM);
    show_options(line, MOST_OPTION_LISTS - 1, 42);
    printf("\nPasses, with options as in --pass='name=value other=value':\n");
    for (size_t i = 0; tn_pass_name(i); i++)
        printf("  --%-38s%s\n", tn_pass_name(i), tn_pass_summary(i));
}
