/* definitions.c: any definition file is read, or else refused at a place in it. */
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Run run;
    run_open(&run);
    tn_status status = tn_definitions_parse(run.context, "input", (const char *)data, size);
    if (status == TN_OK)
        require(&run, !run.errors, "the file is accepted despite an error", NULL);
    else
        require(&run, status == TN_INVALID && run.located_errors, "a refusal has no place", NULL);
    run_close(&run);
    return 0;
}
