/* stages.c: the passes one by one, and the reports on standard error. */
#include "opt/stages.h"

#include <inttypes.h>
#include <stdlib.h>
#include <time.h>

#include "common/messages.h"

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static size_t stage_count(const Stages *stages)
{
    return STAGE_FIRST_PASS + tn_pipeline_size(stages->pipeline);
}

bool stages_start(Stages *stages, const CommandLine *line, tn_pipeline *pipeline)
{
    *stages = (Stages){line, pipeline, NULL, now()};
    stages->seconds = calloc(stage_count(stages), sizeof *stages->seconds);
    return stages->seconds || succeeded(TN_OUT_OF_MEMORY);
}

void stages_lap(Stages *stages, size_t stage)
{
    double start = stages->lap_start;
    stages->lap_start = now();
    stages->seconds[stage] += stages->lap_start - start;
}

tn_status stages_print(Stages *stages, const tn_module *module, tn_writer writer, void *user)
{
    const CommandLine *line = stages->line;
    unsigned how = (flag_value(line, "mlir-print-op-generic") ? TN_PRINT_GENERIC : 0) |
                   (flag_value(line, "mlir-print-debuginfo") ? TN_PRINT_LOCATIONS : 0) |
                   (flag_value(line, "mlir-print-local-scope") ? TN_PRINT_LOCAL_SCOPE : 0);
    tn_status status = tn_module_print(module, how, writer, user);
    stages_lap(stages, STAGE_WRITE);
    return status;
}

static tn_status dump(Stages *stages, const tn_module *module, bool is_before, size_t pass)
{
    if (!flag_value(stages->line,
                    is_before ? "mlir-print-ir-before-all" : "mlir-print-ir-after-all"))
        return TN_OK;
    const char *name = tn_pipeline_pass(stages->pipeline, pass);
    fprintf(stderr, "// -----// IR Dump %s %s (%s) //----- //\n", is_before ? "Before" : "After",
            name, name);
    tn_status status = stages_print(stages, module, write_to_stream, stderr);
    fputc('\n', stderr);
    fflush(stderr);
    return status;
}

/* Passes run fastest together, and are taken one by one only for someone who looks in between. */
tn_status stages_run_passes(Stages *stages, tn_module *module)
{
    if (!flag_value(stages->line, "mlir-print-ir-before-all") &&
        !flag_value(stages->line, "mlir-print-ir-after-all") &&
        !flag_value(stages->line, "mlir-timing"))
        return tn_pipeline_run(stages->pipeline, module);
    tn_status status = TN_OK;
    for (size_t pass = 0; status == TN_OK && pass < tn_pipeline_size(stages->pipeline); pass++) {
        status = dump(stages, module, true, pass);
        status = status == TN_OK ? tn_pipeline_run_pass(stages->pipeline, pass, module) : status;
        stages_lap(stages, STAGE_FIRST_PASS + pass);
        status = status == TN_OK ? dump(stages, module, false, pass) : status;
    }
    return status;
}

static void show_time(double seconds, double total, const char *name)
{
    fprintf(stderr, "%10.4f (%5.1f%%)  %s\n", seconds, total > 0 ? 100 * seconds / total : 0, name);
}

static void show_times(const Stages *stages)
{
    double total = 0;
    for (size_t stage = 0; stage < stage_count(stages); stage++)
        total += stages->seconds[stage];
    fputs("Execution time report, in seconds of wall time\n", stderr);
    show_time(stages->seconds[STAGE_READ], total, "Parser");
    for (size_t pass = 0; pass < tn_pipeline_size(stages->pipeline); pass++)
        show_time(stages->seconds[STAGE_FIRST_PASS + pass], total,
                  tn_pipeline_pass(stages->pipeline, pass));
    show_time(stages->seconds[STAGE_WRITE], total, "Output");
    show_time(total, total, "Total");
}

static void show_statistics(const Stages *stages)
{
    fputs("Pass statistics report\n", stderr);
    for (size_t pass = 0; pass < tn_pipeline_size(stages->pipeline); pass++) {
        fprintf(stderr, "%s\n", tn_pipeline_pass(stages->pipeline, pass));
        uint64_t count = 0;
        const char *name = NULL;
        for (size_t i = 0; (name = tn_pipeline_statistic(stages->pipeline, pass, i, &count)); i++)
            fprintf(stderr, "  (S) %" PRIu64 " %s\n", count, name);
    }
}

void stages_finish(Stages *stages)
{
    if (flag_value(stages->line, "mlir-pass-statistics"))
        show_statistics(stages);
    if (flag_value(stages->line, "mlir-timing"))
        show_times(stages);
    free(stages->seconds);
}
