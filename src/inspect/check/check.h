/* check.h: proves that a module frees its buffers rightly, or shows a path on which it does not.
 * docs/checking.md has the rules. It shares the flow graph with deallocation, but none of that
 * pass's reasoning, so that each tests the other. */
#ifndef TENURE_INSPECT_CHECK_CHECK_H
#define TENURE_INSPECT_CHECK_CHECK_H

#include "ir/ir.h"

typedef enum {
    FAULT_LEAK,
    FAULT_DOUBLE_FREE,
    FAULT_USE_AFTER_FREE,
    FAULT_FREE_OF_STACK,
    FAULT_FREE_OF_GLOBAL,
    FAULT_FREE_OF_BORROWED,
    FAULT_WRONG_ALLOCATOR,
    FAULT_FREE_DURING_TASK,
    FAULT_RETURNED_STACK,
    FAULT_RETURNED_UNOWNED,

    /* These only keep a buffer from being proved. */
    DOUBT_ESCAPE,
    DOUBT_UNKNOWN_FREE,
    DOUBT_UNKNOWN_RESULT,
    DOUBT_CONTENTS,
    DOUBT_STALE_ADDRESS,
    DOUBT_OUTLASTING_TASK,
    DOUBT_POOL,
    DOUBT_FORK,
    DOUBT_UNFOLLOWED,
    DOUBT_TOO_HARD,
    FAULT_COUNT,
} Fault;

typedef struct {
    OpRef at;
    const char *text;
} Note;
typedef VEC(Note) Notes;

typedef struct {
    Fault fault;
    bool is_sure; /* an error; otherwise it could be neither proved nor refuted */
    OpRef at;
    const char *message;
    Notes notes; /* in the order that they happen */
} Finding;

typedef enum {
    ASSUME_EXTERNAL,
    ASSUME_REPLACEABLE,
    ASSUME_INDIRECT,
    ASSUME_DESCRIBED,
    ASSUME_UNDECLARED,
    ASSUME_AWAITED,
    ASSUME_PRIVATE,
    ASSUME_NOT_REENTERED,
    ASSUMPTION_COUNT,
} AssumptionKind;

/* What the verdict takes on trust, and of which functions or ops. */
typedef struct {
    const char *kind, *claim; /* NULL if the verdict does not rest on it */
    VEC(const char *) names;
} Assumption;

typedef struct {
    VEC(Finding) findings; /* in the order of the source */
    Assumption assumptions[ASSUMPTION_COUNT];
    uint32_t function_count, allocation_count;
    bool has_frees;
} Verdict;

Verdict tn_check_memory(Arena *arena, const Module *module);

/* A short name that does not change between releases, and a sentence. */
const char *tn_fault_name(Fault fault);
const char *tn_fault_summary(Fault fault);

#endif
