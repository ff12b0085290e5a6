/* definitions.c: loads the definition files that the command line names. */
#include "common/definitions.h"

#include <errno.h>
#include <string.h>

#include "common/messages.h"

bool load_definitions(const char *program, tn_context *context, const char *path)
{
    if (!path || !*path)
        return show_error(program, "--load-dialect needs a definition file's name");
    FILE *stream = fopen(path, "rb");
    if (!stream)
        return show_error(program, "cannot open '%s': %s", path, strerror(errno));
    tn_status status = tn_definitions_read(context, path, stream);
    fclose(stream);
    return status == TN_OUT_OF_MEMORY ? show_error(program, "out of memory") : status == TN_OK;
}
