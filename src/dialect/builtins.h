/* builtins.h: the definition files and hooks that are compiled into the library. */
#ifndef TENURE_DIALECT_BUILTINS_H
#define TENURE_DIALECT_BUILTINS_H

#include "opdef/registry.h"

/* Generated from dialects/. */
extern const DialectFile tn_dialect_files[];
extern const size_t tn_dialect_file_count;

Builtins tn_builtins(void);

#endif
