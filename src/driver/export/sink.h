/* sink.h: the host's writer, with a status that keeps the first failure.
 *
 * The files that use it turn what the library's visitors give into JSON, SARIF and text. They
 * run outside any recovery point and take their memory from malloc, as Jansson does, so nothing
 * unwinds past a JSON value that must be released. */
#ifndef TENURE_DRIVER_EXPORT_SINK_H
#define TENURE_DRIVER_EXPORT_SINK_H

#include <jansson.h>

#include "base/text.h"
#include "tenure.h"

/* Once it has failed, it writes nothing more, so callers test only at the end. */
typedef struct {
    tn_writer writer;
    void *user;
    tn_status status;
} Sink;

/* Keeps the status unless the sink has already failed. Returns whether all is still well. */
bool tn_sink_note(Sink *sink, tn_status status);

bool tn_sink_write(Sink *sink, const char *bytes, size_t size);
bool tn_sink_text(Sink *sink, const char *text);
bool tn_sink_format(Sink *sink, const char *format, ...) PRINTF_LIKE(2, 3);

/* A value of NULL means that memory ran out while it was built. The flags are Jansson's. */
bool tn_sink_json(Sink *sink, const json_t *value, size_t flags);

#endif
