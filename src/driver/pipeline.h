/* pipeline.h: what stands behind a tn_pipeline. */
#ifndef TENURE_DRIVER_PIPELINE_H
#define TENURE_DRIVER_PIPELINE_H

#include "driver/driver.h"
#include "driver/passes.h"

#define BLANKS " \t\r\n"

/* The names of ops from the root down. Each but the first stands directly inside the one before. */
typedef VEC(Text) Anchors;

typedef struct {
    const Pass *pass;
    Anchors anchors; /* the pass sees only what is inside the last; with none, the whole module */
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

#endif
