/* definitions.c: any definition file is read, or else refused at a place in it. */
#include "driver/driver.h"
#include "target.h"

static tn_status read_definitions(tn_context *context, void *data)
{
    Registry *registry = context_registry(&context->ctx);
    Source *source = ARENA_NEW(&registry->arena, Source);
    *source = (Source){"input", tn_text_copy(&registry->arena, *(const Text *)data)};
    return tn_registry_read(registry, source) ? TN_OK : TN_INVALID;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Run run;
    run_open(&run);
    tn_status status = tn_guarded(run.context, read_definitions, &(Text){(const char *)data, size});
    if (status == TN_OK)
        require(&run, !run.errors, "the file is accepted despite an error", NULL);
    else
        require(&run, status == TN_INVALID && run.located_errors, "a refusal has no place", NULL);
    run_close(&run);
    return 0;
}
