/* messages.h: shows diagnostics on standard error. */
#ifndef TENURE_TOOLS_MESSAGES_H
#define TENURE_TOOLS_MESSAGES_H

#include "tenure.h"

/* A tn_diagnostic_handler. `program` is the name shown before a message that has no place. */
void show_diagnostic(void *program, const tn_diagnostic *diagnostic);

const char *severity_name(tn_severity severity);

/* Shows an error that has no place, and returns false. */
bool show_error(const char *program, const char *format, ...) __attribute__((format(printf, 2, 3)));

#endif
