/* output.h: an output file that is replaced only when all of it has been written. */
#ifndef TENURE_TOOLS_OUTPUT_H
#define TENURE_TOOLS_OUTPUT_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    const char *path; /* until it is opened */
    int descriptor;
    char *target, *temporary; /* both NULL when writing straight to a stream or device */
    int error;                /* the errno of the first failure, or 0 */
} Output;

/* "-" is standard output. Nothing is opened before the first write. */
Output output_to(const char *path);

/* This and the next return false once `error` is set. */
bool output_write(void *output, const char *bytes, size_t size);

/* Puts the new file in place if `keep` is set and nothing failed, and otherwise removes it. */
bool output_close(Output *output, bool keep);

#endif
