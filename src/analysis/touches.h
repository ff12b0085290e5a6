/* touches.h: everything that an op may read or change, with calls and undeclared ops spelled out.
 * This is the form in which the optimisations see effects. */
#ifndef TENURE_ANALYSIS_TOUCHES_H
#define TENURE_ANALYSIS_TOUCHES_H

#include "analysis/calls.h"
#include "analysis/effects.h"

/* What may be done to some memory. A touch has only the first three. */
enum {
    DEED_READS = 1 << 0,
    DEED_WRITES = 1 << 1,
    DEED_FREES = 1 << 2,
    DEED_KEEPS = 1 << 3,   /* a reference gets out of sight */
    DEED_RETURNS = 1 << 4, /* the function returns it */
    DEED_SHARES = 1 << 5,  /* other threads may use it, so a barrier can change it */
    DEED_CHANGES = DEED_WRITES | DEED_FREES,
    DEED_TOUCHES = DEED_READS | DEED_CHANGES,
};
typedef uint32_t Deeds;

typedef enum {
    REACH_VALUE,     /* what `value` refers to */
    REACH_SYMBOL,    /* the storage of `symbol` */
    REACH_MEMORY,    /* whatever of `resource` can be reached without being given it */
    REACH_STATE,     /* a `family`, or a `resource` that is not addressable */
    REACH_ALL_STATE, /* every one of those */
} Reach;

typedef struct {
    Reach reach : 8;
    Deeds deeds : 8;
    bool whole;     /* it is sure to free the buffer, or to cover the view and no more */
    bool is_access; /* it is the op's load or store */
    OpId op;
    ValueId value;
    uint32_t operand; /* where the op has `value`, or NO_NODE */
    OpRef symbol;
    const Resource *resource;
    const Family *family;
} Touch;
typedef VEC(Touch) Touches;

/* What a function may do, as its callers see it. */
typedef struct {
    Deeds *arguments;
    uint32_t argument_count;
    const bool *explained; /* by result of a declared function: it is new, or a view */
    uint32_t explained_count;
    Touches others;
    bool allocates;       /* some memory of its own outlasts the call */
    bool returns_outside; /* a result may be neither an argument nor new */
    bool returns_shared;  /* other threads may use a new result */
    bool may_not_return;
    bool anchored; /* its results depend on where the call stands */
} Summary;

typedef struct Summaries {
    Arena *arena;
    CallGraph calls;
    const Summary **by_function; /* NULL where nothing is known */
    const Registry *registry;
    bool calls_unseen;   /* some function that the module calls has no summary */
    Instances instances; /* for the op at hand */
    Touches touches;
} Summaries;

/* Most ops are such, and need no closer look. */
static inline bool def_does_nothing(const OpDef *def)
{
    return def->is_simple && !def->effects.count;
}

/* NULL if the op is no call, or nothing is known of what it calls. */
const Summary *tn_call_summary(Summaries *summaries, const Unit *u, OpId op);

/* Whether the op starts work that outlasts it, or waits for some. */
bool tn_op_has_timing(const Unit *u, OpId op);

/* Whether the op may do anything: it is undeclared, calls the unknown, has timing, or holds effects
 * that it may put off. */
bool tn_op_is_opaque(Summaries *summaries, const Unit *u, OpId op);

/* The op's own touches, reads first, without those of its regions. They hold until the next call.
 */
Touches tn_op_touches(Summaries *summaries, const Unit *u, OpId op);

/* The touch that an effect with no value makes. */
Touch tn_untargeted_touch(const Effect *effect, const Resource *resource);

#endif
