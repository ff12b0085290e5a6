/* sink.c: writes text and JSON to the host's writer. */
#include "driver/export/sink.h"

#include <stdlib.h>

bool tn_sink_note(Sink *sink, tn_status status)
{
    if (sink->status == TN_OK)
        sink->status = status;
    return sink->status == TN_OK;
}

bool tn_sink_write(Sink *sink, const char *bytes, size_t size)
{
    if (sink->status == TN_OK && size && !sink->writer(sink->user, bytes, size))
        sink->status = TN_IO_ERROR;
    return sink->status == TN_OK;
}

bool tn_sink_text(Sink *sink, const char *text)
{
    return tn_sink_write(sink, text, strlen(text));
}

bool tn_sink_format(Sink *sink, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *text = malloc(size + 1);
    if (!text)
        return tn_sink_note(sink, TN_OUT_OF_MEMORY);
    va_start(arguments, format);
    vsnprintf(text, size + 1, format, arguments);
    va_end(arguments);
    bool ok = tn_sink_write(sink, text, size);
    free(text);
    return ok;
}

static int take_json(const char *bytes, size_t size, void *sink)
{
    return tn_sink_write(sink, bytes, size) ? 0 : -1;
}

bool tn_sink_json(Sink *sink, const json_t *value, size_t flags)
{
    bool ok = value && json_dump_callback(value, take_json, sink, flags) == 0;
    return tn_sink_note(sink, ok ? TN_OK : TN_OUT_OF_MEMORY);
}
