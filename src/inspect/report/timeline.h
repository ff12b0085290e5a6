/* timeline.h: puts traces and globals in the terms of tenure.h. */
#ifndef TENURE_INSPECT_REPORT_TIMELINE_H
#define TENURE_INSPECT_REPORT_TIMELINE_H

#include "inspect/report/trace.h"
#include "ir/origin.h"

typedef struct {
    Reporting *program;
    const Module *module;
    LineIndex lines;
    OriginIndex origins;
    IndexMap spelled; /* It maps a type to its place in `spellings`, plus one. */
    VEC(const char *) spellings;
    const char **function_names; /* No two with a body are the same. */
    const uint32_t *usage_of;    /* It has each function's usage of this memory, plus one. */
} Describer;

void tn_name_functions(Describer *d);
tn_usage tn_describe_trace(Describer *d, uint32_t function, const Survey *survey, uint32_t memory,
                           const Trace *trace);
tn_usage tn_describe_globals(Describer *d);

#endif
