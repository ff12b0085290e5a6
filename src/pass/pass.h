/* pass.h: what a pass is to the driver. */
#ifndef TENURE_PASS_PASS_H
#define TENURE_PASS_PASS_H

#include "ir/edit.h"

/* An option takes one of a few words. A pass sees the word's index; the first is the default. */
typedef struct {
    const char *name;
    const char *const *choices; /* ended by NULL */
} PassOption;

enum { MAX_PASS_OPTIONS = 8 };

typedef struct {
    Context *ctx;
    Module *module;
    Arena *scratch; /* emptied when the pass returns */
    const uint32_t *options;
} PassRun;

typedef struct {
    const char *name, *summary;
    PassOption options[MAX_PASS_OPTIONS];

    /* Needs verified IR and leaves it so. False after reporting an error. */
    bool (*run)(const PassRun *run);
} Pass;

#endif
