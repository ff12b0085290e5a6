/* definitions.h: what --load-dialect does, in both tools. */
#ifndef TENURE_TOOLS_DEFINITIONS_H
#define TENURE_TOOLS_DEFINITIONS_H

#include "tenure.h"

#define LOAD_DIALECT_SUMMARY "Read op definitions from FILE; may be repeated"

/* Loads a definition file into the context. False once an error has been shown. */
bool load_definitions(const char *program, tn_context *context, const char *path);

#endif
