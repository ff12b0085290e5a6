/* messages.h: shows diagnostics on standard error or another stream. */
#ifndef TENURE_TOOLS_MESSAGES_H
#define TENURE_TOOLS_MESSAGES_H

#include "tenure.h"

enum { MOST_MESSAGE_BYTES = 1000 };

typedef struct {
    FILE *stream;
    bool is_coloured;
} MessageSink;

/* Only a terminal gets colour, and not if its user has asked for none. */
bool wants_colour(int descriptor);

/* `program` is the name shown before a message that has no place. */
void write_diagnostic(MessageSink sink, const char *program, const tn_diagnostic *diagnostic);

/* The same on standard error, as a tn_diagnostic_handler. */
void show_diagnostic(void *program, const tn_diagnostic *diagnostic);

const char *severity_name(tn_severity severity);

/* Shows an error that has no place, and returns false. */
bool show_error(const char *program, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* A tn_writer whose `user` is a FILE. */
bool write_to_stream(void *stream, const char *bytes, size_t size);

#endif
