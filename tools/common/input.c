/* input.c: opens and reads the files that the tools are given. */
#include "common/input.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "common/messages.h"

FILE *open_file(const char *path)
{
    FILE *stream = fopen(path, "rb");
    if (!stream)
        show_error("cannot open '%s': %s", path, strerror(errno));
    return stream;
}

FILE *open_input(const char *path, const char **name)
{
    bool is_piped = !path || strcmp(path, "-") == 0;
    *name = is_piped ? "<stdin>" : path;
    return is_piped ? stdin : open_file(path);
}

static bool copy_stream(const char *name, FILE *stream, size_t most_mebibytes, FILE *copy)
{
    char block[BUFSIZ];
    for (size_t total = 0, count = 0; (count = fread(block, 1, sizeof block, stream)) > 0;) {
        if (most_mebibytes && (total += count) > most_mebibytes << 20)
            return show_error("'%s' is larger than the limit of %zu MiB", name, most_mebibytes);
        if (!write_to_stream(copy, block, count))
            return succeeded(TN_OUT_OF_MEMORY);
        if (most_mebibytes && memchr(block, '\0', count))
            return true;
    }
    return !ferror(stream) || show_error("cannot read '%s': %s", name, strerror(errno));
}

char *read_whole(const char *name, FILE *stream, size_t most_mebibytes, size_t *size)
{
    char *text = NULL;
    FILE *copy = open_memstream(&text, size);
    bool ok = !copy || copy_stream(name, stream, most_mebibytes, copy);
    if (!copy || fclose(copy) != 0 || !text)
        ok = ok && succeeded(TN_OUT_OF_MEMORY);
    if (ok)
        return text;
    free(text);
    return NULL;
}
