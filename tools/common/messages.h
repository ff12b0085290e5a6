/* messages.h: shows diagnostics on standard error or another stream. */
#ifndef TENURE_TOOLS_MESSAGES_H
#define TENURE_TOOLS_MESSAGES_H

#include "tenure.h"

/* Each tool defines its name, which is shown before a message that has no place. */
extern const char PROGRAM[];

enum { MOST_MESSAGE_BYTES = 1000 };

typedef struct {
    FILE *stream;
    bool is_coloured;
} MessageSink;

/* Only a terminal gets colour, and not if its user has asked for none. */
bool wants_colour(int descriptor);

void write_diagnostic(MessageSink sink, const tn_diagnostic *diagnostic, tn_origin origin);

/* The same on standard error, as a tn_origin_handler and as a tn_diagnostic_handler. */
void show_with_origin(void *unused, const tn_diagnostic *diagnostic, tn_origin origin);
void show_diagnostic(void *unused, const tn_diagnostic *diagnostic);

const char *severity_name(tn_severity severity);

/* Shows an error that has no place, and returns false. */
bool show_error(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Shows a message about the byte at `at` in a file's text, which ends with a NUL. */
void show_at(tn_severity severity, const char *file, const char *text, const char *at,
             const char *message);

/* Whether the status is TN_OK. The library cannot report that memory ran out, so this does. */
bool succeeded(tn_status status);

/* Ends an answer such as --help. False, after an error, if it could not all be written. */
bool finish_answer(void);

/* A tn_writer whose `user` is a FILE. */
bool write_to_stream(void *stream, const char *bytes, size_t size);

#endif
