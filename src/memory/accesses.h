/* accesses.h: everything that an op may read or change, with calls and undeclared ops spelled out.
 * This is the form in which the optimisations see effects. */
#ifndef TENURE_MEMORY_ACCESSES_H
#define TENURE_MEMORY_ACCESSES_H

#include "analysis/calls.h"
#include "analysis/effects.h"

typedef struct Program Program;
typedef struct Summary Summary;

/* What an access may do to its memory. */
typedef uint32_t ModRef;
enum {
    MAY_READ = 1 << 0,
    MAY_WRITE = 1 << 1,
    MAY_FREE = 1 << 2,
    MAY_CHANGE = MAY_WRITE | MAY_FREE,
    MAY_ACCESS = MAY_READ | MAY_CHANGE,
};

typedef enum {
    REACH_VALUE,     /* what `value` refers to */
    REACH_SYMBOL,    /* the storage of `symbol` */
    REACH_MEMORY,    /* whatever of `resource` can be reached without being given it */
    REACH_STATE,     /* a `family`, or a `resource` that is not addressable */
    REACH_ALL_STATE, /* every one of those */
} Reach;

typedef struct {
    Reach reach : 8;
    ModRef mod_ref : 8;
    bool whole;    /* it is sure to free the buffer, or to cover the view and no more */
    bool is_exact; /* it is the op's load or store */
    OpId op;
    ValueId value;
    uint32_t operand; /* where the op has `value`, or NO_NODE */
    union {
        OpRef symbol; /* only for REACH_SYMBOL */
        struct {
            const Resource *resource;
            const Family *family;
        };
    };
} Access;
typedef VEC(Access) Accesses;

/* NULL if the op is no call, or nothing is known of what it calls. */
const Summary *tn_call_summary(Program *program, const Unit *u, OpId op);

/* Whether the op may do anything: it is undeclared, calls the unknown, has timing, or holds effects
 * that it may put off. */
bool tn_op_is_opaque(Program *program, const Unit *u, OpId op);

/* The op's own accesses, reads first, without those of its regions. They hold until the next call.
 */
Accesses tn_op_accesses(Program *program, const Unit *u, OpId op);

/* The access that an effect with no value makes. */
Access tn_untargeted_access(const Effect *effect, const Resource *resource);

/* An assertion is declared as a change to anything, and so is whatever else may end the program. */
static inline bool access_may_end_program(const Access *access)
{
    return access->reach >= REACH_MEMORY && access->mod_ref & MAY_CHANGE;
}

/* Whether the op, leaving its regions aside, may end the program, or is a call that may not return.
 */
bool tn_op_may_stop(Program *program, const Unit *u, OpId op);

/* Whether nothing would miss the op but the users of its results, whatever its regions hold. */
bool tn_op_is_dispensable(Program *program, const Unit *u, OpId op);

/* Whether an access is to memory that its own op returns. */
static inline bool accesses_own_result(const Unit *u, const Access *access)
{
    return access->reach == REACH_VALUE && SAME(value_defining_op(u, access->value), access->op) &&
           tn_effect_on(u, access->op, EFFECT_ALLOCATE,
                        result_port(value_at(u, access->value)->place));
}

#endif
