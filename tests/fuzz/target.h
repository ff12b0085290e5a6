/* target.h: what the fuzz targets share. Each failed requirement prints why, and aborts. */
#ifndef TENURE_TESTS_FUZZ_TARGET_H
#define TENURE_TESTS_FUZZ_TARGET_H

#include "tenure.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* A context, and what its handler has been told since the last parse began. */
typedef struct {
    tn_context *context;
    size_t errors, located_errors;
    char first_error[512];
} Run;

void run_open(Run *run);
void run_close(Run *run);

/* A run that many inputs share, since reading the dialects takes far longer than one input. */
Run *shared_run(void);

/* `text` is shown with the failure, and may be NULL. */
void require(const Run *run, bool holds, const char *what, const char *text);

/* NULL if the text is refused, which takes an error with a place. */
tn_module *parse_input(Run *run, const void *text, size_t size);

/* Its output must be accepted, and must print as the same text again. */
void require_fixed_point(Run *run, const tn_module *module, unsigned flags);

#endif
