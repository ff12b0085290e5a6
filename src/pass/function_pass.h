/* function_pass.h: passes that change one function at a time, and so can run back to back.
 *
 * Neighbours in a pipeline form a batch. Each function goes through all of the batch while it is in
 * the processor's cache, and keeps its model from one pass to the next until one changes it:
 *
 *     canonicalize @leaf, cse @leaf, summarize @leaf;  canonicalize @main, cse @main
 *
 * So a batch builds one call graph, and summarizes each function once, when it is finished. A pass
 * then finds its function's callees further on than it would by itself, and may do better for that.
 * Whatever reaches beyond one function waits for `finish`. */
#ifndef TENURE_PASS_FUNCTION_PASS_H
#define TENURE_PASS_FUNCTION_PASS_H

#include "memory/summary.h"
#include "pass/pass.h"

/* One pass's turn at one function. The run and the program are those of the thread. */
typedef struct {
    const PassRun *run;
    Program *program; /* NULL if no pass of the batch needs it */
    void *state;
    Unit *unit;          /* NULL if the function has no body, or the pass may not change that */
    uint32_t function;   /* NO_NODE for the regions of any other isolated op */
    IndexList component; /* the functions that call each other, this one among them */
} Visit;

typedef struct {
    void *state;
    bool needs_one_thread;
    bool ends_batch;          /* No other pass may run before its `finish`. */
    bool admits_only_placers; /* None may, unless it `only_places`. */
} Start;

typedef struct FunctionPass {
    /* It sees the module as it is before the whole batch. It may be NULL. */
    Start (*start)(const PassRun *run, Program *program);

    /* False after reporting an error. Callees come first. */
    bool (*visit)(const Visit *visit);

    /* It runs on one thread, once every function is done. It may be NULL. */
    void (*finish)(const PassRun *run, Program *program, void *state);

    bool needs_no_program;
    bool needs_accesses;     /* in the summaries */
    bool sees_all_functions; /* It is visited for each of the call graph's, and for nothing else. */
    bool only_places;        /* It changes nothing but allocations, frees and their views. */
} FunctionPass;

typedef struct {
    const Pass *pass;
    PassRun run;

    /* An earlier member of the batch after which there is nothing left to do, unless the function
     * has changed since; or NO_NODE. */
    uint32_t repeats;
} BatchMember;

/* Runs a batch from the start of the list, whose runs differ only in their options and counts.
 * Returns how many passes it took. */
uint32_t tn_run_batch(const BatchMember *members, uint32_t count, bool *ok);

enum { MOST_IN_BATCH = 32 };

#endif
