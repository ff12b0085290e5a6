/* pipeline.h: what stands behind a tn_pipeline. */
#ifndef TENURE_DRIVER_PIPELINE_H
#define TENURE_DRIVER_PIPELINE_H

#include "driver/driver.h"
#include "driver/passes.h"

#define BLANKS " \t\r\n"

/* The names of ops from the root down. Each but the first stands directly inside the one before. */
typedef VEC(Text) Anchors;

typedef struct {
    Pass pass; /* which has only a name */
    tn_pass run;
    void *user;
} HostPass;

typedef struct {
    const Pass *pass;
    const HostPass *host; /* if it is one; its options are then all in the first text */
    Anchors anchors; /* the pass sees only what is inside the last; with none, the whole module */
    bool is_stage;
    int64_t options[MAX_PASS_OPTIONS];
    Text option_texts[MAX_PASS_OPTIONS];
    uint64_t counts[MAX_PASS_STATISTICS];
} Step;

struct tn_pipeline {
    Owned owned;
    Arena arena;
    VEC(Step) steps;
};

/* Like strcspn, but passes over what stands in quotes or in braces. */
size_t tn_options_span(const char *text, const char *stops);

/* The anchors are copied. */
tn_status tn_pipeline_append(tn_pipeline *pipeline, Text pass, Text options, Anchors anchors);

/* host_pass.c: runs on the op that holds each of the outermost of these units. */
tn_status tn_run_host_pass(const Step *step, const PassRun *run);

#endif
