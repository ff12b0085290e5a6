/* import.h: turns the output of `llvm-tblgen --dump-json` into a definition file. */
#ifndef TENURE_TOOLS_IMPORT_IMPORT_H
#define TENURE_TOOLS_IMPORT_IMPORT_H

#include <stdbool.h>
#include <stdio.h>

/* Messages call the input `name`. With no `dialect`, the dump must have ops of just one.
 * False once an error has been shown. */
bool import_dialect(const char *name, FILE *input, const char *dialect, FILE *definitions,
                    FILE *summary);

#endif
