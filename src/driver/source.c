/* source.c: takes in the text of a file, for the context to keep. */
#include <errno.h>
#include <sys/stat.h>

#include "driver/driver.h"

#define MAX_SOURCE_SIZE ((size_t)UINT32_MAX - 1)
enum { FIRST_READ = 64 * 1024 };

static Text keep_text(Context *ctx, Text text)
{
    char *copy = tn_store_grow(ctx, NULL, 0, text.size + 1);
    if (text.size)
        memcpy(copy, text.at, text.size);
    copy[text.size] = '\0';
    return (Text){copy, text.size};
}

/* Stops once the text is known to be too large, which for a file is before any of it is read. */
static Text read_stream(Context *ctx, FILE *stream)
{
    struct stat file;
    bool is_file = fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode);
    size_t size = 0, capacity = is_file ? (size_t)file.st_size + 1 : FIRST_READ;
    if (capacity - 1 > MAX_SOURCE_SIZE)
        return (Text){NULL, capacity};
    char *text = tn_store_grow(ctx, NULL, 0, capacity);
    while ((size += fread(text + size, 1, capacity - size, stream)) == capacity) {
        if (size > MAX_SOURCE_SIZE)
            return (Text){NULL, size};
        text = tn_store_grow(ctx, text, capacity, 2 * capacity);
        capacity *= 2;
    }
    text[size] = '\0';
    return (Text){text, size};
}

tn_status tn_keep_source(tn_context *context, const Input *input, const Source **kept)
{
    Context *ctx = &context->ctx;
    Text text = input->stream ? read_stream(ctx, input->stream) : input->text;
    if (input->stream && ferror(input->stream)) {
        tn_refuse(context, "cannot read '%s': %s", input->name, strerror(errno));
        return TN_IO_ERROR;
    }
    if (text.size > MAX_SOURCE_SIZE)
        return tn_refuse(context, "'%s' is larger than the limit of 4 GiB", input->name);

    Source *source = tn_store_grow(ctx, NULL, 0, sizeof *source);
    source->name = keep_text(ctx, text_of(input->name)).at;
    source->text = input->stream ? text : keep_text(ctx, text);
    source->lines_before = input->lines_before;
    *kept = source;
    return TN_OK;
}
