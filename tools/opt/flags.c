/* flags.c: reads the command line as mlir-opt does: one dash or two, and a value after `=`. */
#include "opt/flags.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "common/definitions.h"
#include "common/messages.h"

static const struct {
    const char *name, *summary;
} SWITCHES[SWITCH_COUNT] = {
    [ALLOW_UNREGISTERED] = {"allow-unregistered-dialect",
                            "Accept dialects that MLIR does not know"},
    [VERIFY_EACH] = {"verify-each", "Verify the IR after every pass"},
    [REMARKS] = {"remarks", "Say what each pass left undone, and why"},
    [PRINT_GENERIC] = {"mlir-print-op-generic", "Print every op in generic form"},
    [PRINT_LOCATIONS] = {"mlir-print-debuginfo", "Print source locations"},
    [PRINT_LOCAL_SCOPE] = {"mlir-print-local-scope", "Print no aliases"},
    [PRINT_BEFORE_ALL] = {"mlir-print-ir-before-all", "Show the IR before each pass"},
    [PRINT_AFTER_ALL] = {"mlir-print-ir-after-all", "Show the IR after each pass"},
    [TIMING] = {"mlir-timing", "Show how long each stage took"},
    [STATISTICS] = {"mlir-pass-statistics", "Show what each pass did"},
    [DISABLE_THREADING] = {"mlir-disable-threading", "Use one thread, whatever --threads says"},
    [THREADS_ON_SMALL_INPUT] = {"threads-on-small-input",
                                "Use threads where they cannot pay, to test them"},
    [SHOW_DIALECTS] = {"show-dialects", "List the dialects that have definitions"},
    [HELP] = {"help", "Show this help"},
    [VERSION] = {"version", "Show the version"},
};

typedef struct {
    Flags *flags;
    tn_context *context;
    tn_pipeline *pipeline;
} Reading;

bool succeeded(tn_status status)
{
    return status == TN_OUT_OF_MEMORY ? show_error(PROGRAM, "out of memory") : status == TN_OK;
}

static bool is(const char *value, const char *word)
{
    return value && strcmp(value, word) == 0;
}

static bool take_path(const char **slot, const char *path, const char *what)
{
    if (!path || !*path)
        return show_error(PROGRAM, "the %s file's name is missing", what);
    if (*slot)
        return show_error(PROGRAM, "two %s files are given: '%s' and '%s'", what, *slot, path);
    *slot = path;
    return true;
}

static bool take_output(const Reading *reading, const char *value)
{
    return take_path(&reading->flags->output, value, "output");
}

static bool take_pipeline(const Reading *reading, const char *value)
{
    /* mlir-opt would run only the last. */
    if (reading->flags->has_pipeline)
        return show_error(PROGRAM, "--pass-pipeline is given twice; join the two into one");
    reading->flags->has_pipeline = true;
    return value ? succeeded(tn_pipeline_parse(reading->pipeline, value))
                 : show_error(PROGRAM, "--pass-pipeline needs a pipeline");
}

static bool take_definitions(const Reading *reading, const char *value)
{
    reading->flags->definitions[reading->flags->definition_count++] = value;
    return load_definitions(PROGRAM, reading->context, value);
}

static bool take_unknown_ops(const Reading *reading, const char *value)
{
    reading->flags->unknown_ops_borrow = is(value, "borrow");
    return is(value, "borrow") || is(value, "capture") ||
           show_error(PROGRAM, "write --unknown-ops=capture or --unknown-ops=borrow");
}

static bool take_threads(const Reading *reading, const char *value)
{
    bool is_number = value && !value[strspn(value, "0123456789")];
    unsigned long count = is_number ? strtoul(value, NULL, 10) : 0;
    reading->flags->threads = count < UINT_MAX ? (unsigned)count : UINT_MAX;
    return count ||
           show_error(PROGRAM, "--threads takes a number from 1 up, not '%s'", value ? value : "");
}

static bool take_split(const Reading *reading, const char *value)
{
    reading->flags->split_marker = value && *value ? value : USUAL_MARKER;
    return true;
}

static bool take_expecting(const Reading *reading, const char *value)
{
    reading->flags->expecting = is(value, "only-expected") ? EXPECT_SOME : EXPECT_ALL;
    return !value || !*value || is(value, "all") || is(value, "only-expected") ||
           show_error(PROGRAM, "--verify-diagnostics takes 'all' or 'only-expected', not '%s'",
                      value);
}

static const struct {
    const char *name, *usage, *summary;
    bool needs_value; /* which may then be the next word */
    bool (*take)(const Reading *reading, const char *value);
} OPTIONS[] = {
    {"o", "-o FILE", "Write to FILE, which is replaced only on success", true, take_output},
    {"pass-pipeline", "--pass-pipeline=PIPELINE", "Run 'builtin.module(pass,func.func(pass{a=b}))'",
     true, take_pipeline},
    {"load-dialect", "--load-dialect=FILE", LOAD_DIALECT_SUMMARY, true, take_definitions},
    {"unknown-ops", "--unknown-ops=borrow", "Promise that no undeclared op keeps a buffer", true,
     take_unknown_ops},
    {"threads", "--threads=N", "Use at most N threads; by default, one per processor", true,
     take_threads},
    {"split-input-file", "--split-input-file[=MARKER]",
     "Treat each piece between '// -----' lines alone", false, take_split},
    {"verify-diagnostics", "--verify-diagnostics[=only-expected]",
     "Check messages against 'expected-error' comments", false, take_expecting},
};
enum { OPTION_COUNT = sizeof OPTIONS / sizeof *OPTIONS };

void show_help(void)
{
    printf("usage: " PROGRAM " [options] [passes] [FILE]\n\n"
           "Reads MLIR from FILE or standard input, runs the passes in order, and writes MLIR.\n"
           "A flag takes one dash or two.\n\nOptions:\n");
    for (size_t i = 0; i < OPTION_COUNT; i++)
        printf("  %-40s%s\n", OPTIONS[i].usage, OPTIONS[i].summary);
    for (size_t i = 0; i < SWITCH_COUNT; i++)
        printf("  --%-38s%s\n", SWITCHES[i].name, SWITCHES[i].summary);
    printf("\nPasses, with options as in --pass='name=value other=value':\n");
    for (size_t i = 0; tn_pass_name(i); i++)
        printf("  --%-38s%s\n", tn_pass_name(i), tn_pass_summary(i));
}

static bool set_switch(Flags *flags, size_t which, const char *value)
{
    flags->on[which] = !value || !*value || strcasecmp(value, "true") == 0 || is(value, "1");
    return flags->on[which] || strcasecmp(value, "false") == 0 || is(value, "0") ||
           show_error(PROGRAM, "--%s takes true or false, not '%s'", SWITCHES[which].name, value);
}

static const char *flag_name(size_t index)
{
    if (index < OPTION_COUNT)
        return OPTIONS[index].name;
    index -= OPTION_COUNT;
    return index < SWITCH_COUNT ? SWITCHES[index].name : tn_pass_name(index - SWITCH_COUNT);
}

static bool refuse_flag(const char *name)
{
    const char *nearest = tn_nearest_name(name, flag_name);
    if (nearest)
        return show_error(PROGRAM, "unknown flag '--%s'; did you mean '--%s'?", name, nearest);
    return show_error(
        PROGRAM,
        "unknown flag '--%s'; see '" PROGRAM
        " --help'. If it is one of MLIR's passes, pipe the output through 'mlir-opt --%s'",
        name, name);
}

/* `*words` is the flag's own word, and moves on if the next one is its value. */
static bool take_flag(const Reading *reading, const char *name, const char *value, char ***words)
{
    for (size_t i = 0; i < OPTION_COUNT; i++)
        if (is(name, OPTIONS[i].name) || (OPTIONS[i].take == take_pipeline && is(name, "p")))
            return OPTIONS[i].take(
                reading, value || !OPTIONS[i].needs_value || !(*words)[1] ? value : *++*words);
    for (size_t i = 0; i < SWITCH_COUNT; i++)
        if (is(name, SWITCHES[i].name) || (i == HELP && is(name, "h")))
            return set_switch(reading->flags, i, value);
    for (size_t i = 0; tn_pass_name(i); i++)
        if (is(name, tn_pass_name(i)))
            return succeeded(tn_pipeline_add(reading->pipeline, name, value));
    return refuse_flag(name);
}

bool read_flags(Flags *flags, tn_context *context, tn_pipeline *pipeline, char **words)
{
    bool ok = true, flags_ended = false;
    for (; ok && *words; words++) {
        char *word = *words;
        if (flags_ended || word[0] != '-' || !word[1]) {
            ok = take_path(&flags->input, word, "input");
            continue;
        }
        char *name = word + (word[1] == '-' ? 2 : 1), *value = strchr(name, '=');
        if (value)
            *value++ = '\0';
        flags_ended = !*name && !value;
        ok = flags_ended || take_flag(&(Reading){flags, context, pipeline}, name, value, &words);
    }
    return ok;
}
