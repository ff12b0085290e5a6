/* import.c: `tenure import`. The work is in tools/import. */
#include "import/import.h"
#include "tenure/command.h"

static const Option OPTIONS[] = {
    {"dialect", "NAME", "The dialect to import, if the dump has ops of several", false},
    {0},
};

static bool run(Job *job)
{
    return import_dialect(job->input_name, job->input, job_option(job, "dialect"), job->output,
                          stderr);
}

const Command IMPORT_COMMAND = {
    .name = "import",
    .usage = "[options] [DUMP.json]",
    .summary = "Turn a dialect's TableGen records into a definition file",
    .description = "Turns the output of 'llvm-tblgen --dump-json' into a definition file for\n"
                   "--load-dialect, and lists on standard error what the records leave to C++.",
    .options = OPTIONS,
    .run = run,
};
