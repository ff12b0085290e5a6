/* stages.h: runs the passes and prints, with the dumps, times and counts that the flags ask for. */
#ifndef TENURE_TOOLS_OPT_STAGES_H
#define TENURE_TOOLS_OPT_STAGES_H

#include "common/flags.h"

typedef struct {
    const CommandLine *line;
    tn_pipeline *pipeline;
    double *seconds; /* reading, writing, then each pass */
    double lap_start;
} Stages;

enum { STAGE_READ, STAGE_WRITE, STAGE_FIRST_PASS };

bool stages_start(Stages *stages, const CommandLine *line, tn_pipeline *pipeline);

/* Charges the time since the last lap to a stage. */
void stages_lap(Stages *stages, size_t stage);

tn_status stages_run_passes(Stages *stages, tn_module *module);
tn_status stages_print(Stages *stages, const tn_module *module, tn_writer writer, void *user);

/* Shows the reports, and frees the times. */
void stages_finish(Stages *stages);

#endif
