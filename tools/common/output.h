/* output.h: an output file that is replaced only when all of it has been written. */
#ifndef TENURE_TOOLS_OUTPUT_H
#define TENURE_TOOLS_OUTPUT_H

#include <limits.h>
#include <stdbool.h>
#include <stddef.h>

typedef enum {
    OUTPUT_UNOPENED,
    OUTPUT_INHERITED, /* a descriptor that the caller opened */
    OUTPUT_DIRECT,    /* a device or a pipe */
    OUTPUT_RENAMED,   /* a temporary file, which takes the target's place */
    OUTPUT_COPIED,    /* the same, but it cannot have the target's owner, so is copied into it */
} OutputKind;

typedef struct {
    const char *path;
    OutputKind kind;
    int descriptor;
    int error;             /* the errno of the first failure, or 0 */
    char target[PATH_MAX]; /* where the path's links lead */
} Output;

/* "-" is standard output. A run has one output. */
Output output_to(const char *path);

/* Shows an error, and returns false, if writing to `path` would change the file `input`, which is
 * NULL for standard input. */
bool output_spares(const char *path, const char *input);

/* The first call opens the output, and no other thread may be running then. This and the next
 * return false once `error` is set. */
bool output_write(void *output, const char *bytes, size_t size);

/* Puts the new file in place if `keep` is set and nothing failed, and otherwise removes it. False,
 * after it has shown the error, if anything failed. */
bool output_close(Output *output, bool keep);

#endif
