/* header.c: `tenure header` writes the C header for a module's entry points. */
#include "tenure/command.h"

static bool run(Job *job)
{
    return succeeded(tn_module_write_header(job->module, write_to_stream, job->output));
}

const Command HEADER_COMMAND = {
    .name = "header",
    .usage = "[options] [FILE]",
    .summary = "Write a C header for a module's entry points",
    .description = "Writes each entry point's prototype as MLIR lowers it, the size and alignment\n"
                   "of its arena, and the bytes of its stack slots. Give it tenure-opt's output.",
    .reads_mlir = true,
    .run = run,
};
