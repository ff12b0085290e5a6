/* flags.h: the command line of tenure-opt. */
#ifndef TENURE_TOOLS_OPT_FLAGS_H
#define TENURE_TOOLS_OPT_FLAGS_H

#include "tenure.h"

#define PROGRAM "tenure-opt"
#define USUAL_MARKER "// -----"

typedef enum {
    ALLOW_UNREGISTERED,
    VERIFY_EACH,
    REMARKS,
    PRINT_GENERIC,
    PRINT_LOCATIONS,
    PRINT_LOCAL_SCOPE,
    PRINT_BEFORE_ALL,
    PRINT_AFTER_ALL,
    TIMING,
    STATISTICS,
    DISABLE_THREADING,
    THREADS_ON_SMALL_INPUT,
    SHOW_DIALECTS,
    HELP,
    VERSION,
    SWITCH_COUNT
} Switch;

typedef enum { EXPECT_NOTHING, EXPECT_ALL, EXPECT_SOME } Expecting;

typedef struct {
    const char *input, *output; /* NULL for the standard streams */
    const char *split_marker;   /* NULL if the input is one piece */
    const char **definitions;   /* the files loaded; the caller gives room for one for each word */
    size_t definition_count;
    Expecting expecting;
    unsigned threads; /* 0 if the flag is not given */
    bool unknown_ops_borrow, has_pipeline;
    bool on[SWITCH_COUNT];
} Flags;

/* Definitions go to the context and passes to the pipeline, in order. The words are cut at their
 * `=`. False after an error. */
bool read_flags(Flags *flags, tn_context *context, tn_pipeline *pipeline, char **words);

void show_help(void);

/* Whether the status is TN_OK. The library cannot report that memory ran out, so this does. */
bool succeeded(tn_status status);

#endif
