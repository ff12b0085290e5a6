/* pass.h: what a pass is to the driver. */
#ifndef TENURE_PASS_PASS_H
#define TENURE_PASS_PASS_H

#include "ir/edit.h"
#include "ir/team.h"

typedef enum {
    OPTION_CHOICE, /* one of a few words; the pass sees the word's index */
    OPTION_NUMBER,
    OPTION_COUNT, /* a number that is not negative */
    OPTION_TEXT,  /* any word, which is empty by default */
} OptionKind;

typedef struct {
    const char *name;
    const char *const *choices; /* ended by NULL */
    OptionKind kind;
    int64_t fallback; /* the default number, or the index of the default choice */
} PassOption;

enum { MAX_PASS_OPTIONS = 8, MAX_PASS_STATISTICS = 8 };

typedef struct {
    Context *ctx;
    Module *module;
    Arena *scratch;           /* emptied when the pass returns */
    const int64_t *options;   /* one for each of the pass's options, in their order */
    const Text *option_texts; /* the same, as they were written */
    uint64_t *counts;         /* The pass adds to these, one for each statistic. */
    VEC(Unit *) units;        /* Those that it may change, each after the one around it. */
} PassRun;

/* A pass by name, with its options as they would be written. It may depend on a setting of the pass
 * that it is a stage of, such as "heap=none". */
typedef struct {
    const char *pass, *options;
    const char *when, *unless; /* Each may be NULL, as may the options. */
} Stage;

typedef struct {
    const char *name, *summary;
    PassOption options[MAX_PASS_OPTIONS];

    /* Needs verified IR and leaves it so. False after reporting an error. */
    bool (*run)(const PassRun *run);

    /* In place of `run`, if it takes one function at a time: see function_pass.h. */
    const struct FunctionPass *by_function;

    /* A pass that runs first as a part of this one, unless this is a stage of another; or NULL. */
    const char *prelude;

    /* In place of `run`: the passes that it stands for, ended by one with no name. Each takes the
     * options given here that it has too. */
    const Stage *stages;
    const char *conflict[2]; /* Two settings that cannot both be given, or NULL. */

    const char *statistics[MAX_PASS_STATISTICS];
} Pass;

/* The module's functions as they are. */
struct Program *tn_run_program(const PassRun *run);

/* The run's units, as a set of pointers. */
IndexMap tn_selected_units(const PassRun *run);

/* By place among the run's units; see tn_test_units. */
const bool *tn_test_selected(const PassRun *run, UnitPredicate test);

/* The run as a helper sees it, with its own context and scratch memory. `counts` must be zero, and
 * tn_pass_add_counts then adds them to the whole run's. */
PassRun tn_pass_for_helper(const PassRun *run, Context *helper, uint64_t *counts);
void tn_pass_add_counts(const PassRun *run, const uint64_t *counts);

/* Calls `task` on each of the run's units, perhaps on several threads: see ir/team.h. It may read
 * the units around its own, but not use their contexts. */
typedef void (*UnitTask)(const PassRun *run, Unit *u, void *data);
void tn_for_each_unit(const PassRun *run, UnitTask task, void *data);

#endif
