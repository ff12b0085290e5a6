/* input.h: opens and reads the files that the tools are given. Each function here that returns
 * NULL has shown an error. */
#ifndef TENURE_TOOLS_INPUT_H
#define TENURE_TOOLS_INPUT_H

#include <stdio.h>

FILE *open_file(const char *path);

/* The same, but NULL and "-" mean standard input. `*name` is what messages should call it. */
FILE *open_input(const char *path, const char **name);

/* The rest of the stream and a NUL, which the caller frees. A limit above 0 is for a stream that
 * may be endless: a longer one is refused, and the reading stops soon after a NUL. */
char *read_whole(const char *name, FILE *stream, size_t most_mebibytes, size_t *size);

#endif
