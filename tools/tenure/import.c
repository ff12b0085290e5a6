/* import.c: `tenure import`. The work is in tools/import. */
#include "import/import.h"
#include "tenure/command.h"

#ifdef TENURE_SANITIZE
#include <sanitizer/lsan_interface.h>
#endif

static const Option OPTIONS[] = {
    {"dialect", "NAME", .summary = "The dialect to import, if the dump has ops of several"},
    {0},
};

static bool run(Job *job)
{
#ifdef TENURE_SANITIZE
    __lsan_disable(); /* The importer frees nothing, by design. */
#endif
    return import_dialect(job->input_name, job->input, flag_value(&job->line, "dialect"),
                          job->output, stderr);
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
