/* convention.h: what a caller must know of a function: what it does with the buffers that it is
 * given, and where those that it returns come from.
 *
 * A function that keeps MLIR's ABI returns only buffers that its caller owns. Any other makes
 * claims about each result, and returns an i1 after its own results for each that is not always
 * true. */
#ifndef TENURE_PASS_DEALLOC_CONVENTION_H
#define TENURE_PASS_DEALLOC_CONVENTION_H

#include "analysis/opaque.h"
#include "pass/build_memory.h"

/* A set of allocators, by their places in Conventions.allocators. */
typedef uint64_t Allocators;
enum { MAX_ALLOCATORS = 64 };

static inline Allocators allocator_bit(uint32_t place)
{
    return (Allocators)1 << place;
}

static inline uint32_t first_allocator(Allocators set)
{
    return (uint32_t)__builtin_ctzll(set);
}

static inline bool has_several(Allocators set)
{
    return set & (set - 1);
}

typedef enum {
    CLAIM_OWNED,     /* the caller is to free it */
    CLAIM_ARGUMENT,  /* it is the buffer of the argument `other` */
    CLAIM_RESULT,    /* it is the buffer of the earlier result `other` */
    CLAIM_ALLOCATOR, /* it comes from the allocator `other` */
} ClaimKind;

typedef enum { NEVER, SOMETIMES, ALWAYS } Truth;

typedef struct {
    ClaimKind kind;
    uint32_t other;
    Truth truth;
    uint32_t flag; /* if SOMETIMES: the place of the result that tells */
} Claim;

typedef struct {
    Allocators allocators; /* that a new buffer may come from */
    bool outside;          /* may be memory that no caller frees */
    bool programs;         /* may be a buffer that the program frees by hand */
    bool exposed;          /* code that Tenure cannot see may still use it */
    bool is_view;          /* may be a view of its buffer, which no free may take */
    int64_t alignment;
    VEC(Claim) claims; /* what is not listed is never true */
} ResultSummary;

typedef struct {
    bool captured; /* may be kept for ever */
    bool released; /* may be freed */
    bool exposed;  /* may still be used by code that Tenure cannot see */
    bool resized;  /* may reach a resize */
    bool ended;    /* may reach a free that is no resize, or be handed back under the ABI */
} ArgumentSummary;

/* A call that frees a buffer under a condition; see frees.h. */
typedef struct {
    OpId call;
    uint32_t allocator;
} GuardedFree;

typedef struct {
    bool keeps_abi;
    bool is_linked; /* code elsewhere may call it by name; see wrapper.h */
    bool is_wrapped;
    bool is_declared;     /* a definition file says what it does, in place of the ABI */
    bool is_unseen;       /* its code may be elsewhere, so two of its results may be one buffer */
    bool has_shifts;      /* a result may report another address than its allocation */
    bool expands_resizes; /* even those of its arguments; see resized_arguments.c */
    uint32_t argument_count, result_count, flag_count;
    ArgumentSummary *arguments;
    ResultSummary *results;
    VEC(GuardedFree) guarded_frees;
} Convention;

/* A thread works with a copy that has its own context and arena. */
typedef struct {
    Arena *arena;
    CallGraph calls;
    Convention *by_function;
    const bool *synchronizes; /* by function; see analysis/opaque.h */
    Context *ctx;
    bool calls_hooks; /* those of the host; otherwise an op that has one may keep its operands */
    struct {
        Allocator *at;
        _Atomic uint32_t *count;
    } allocators; /* in the order in which one thread would meet them */
} Conventions;

/* Which functions may leave the ABI. */
typedef enum {
    SIGNATURES_WRAPPED, /* any that the module calls, behind a wrapper that keeps its name */
    SIGNATURES_PRIVATE, /* the same, but private functions need no wrapper */
    SIGNATURES_KEPT,    /* none */
} Signatures;

/* Starts each function from the least that it could do. */
void tn_conventions_start(Conventions *all, Context *ctx, Arena *arena, const Module *module,
                          Signatures signatures);

/* external.c: follows what a definition file declares of a function that has no body. */
void tn_convention_declare(Conventions *all, uint32_t function);

/* Adds a new function that keeps the ABI, and that the call graph does not know. At most one for
 * each that was there. */
uint32_t tn_conventions_add(Conventions *all, Function function);

/* The set of just this one. Empty for a resource that has no free, and past MAX_ALLOCATORS. */
Allocators tn_allocator_of(Conventions *all, Allocator wanted);

/* The same, for the allocator that the ABI assumes for this type. */
static inline Allocators heap_for(Conventions *all, const Type *type)
{
    return tn_allocator_of(all, tn_heap_allocator(all->ctx, type));
}

/* The first in the set; or, if it is empty, the heap for this type. */
Allocator tn_allocator_in(const Conventions *all, Allocators set, const Type *type);

/* Looks the callee up through cached symbol tables. An unknown one keeps the ABI. */
const Convention *tn_callee_convention(Conventions *all, const Unit *u, OpId call);

ArgumentSummary tn_argument_summary(const Convention *convention, uint32_t place);
const ResultSummary *tn_result_summary(const Convention *convention, uint32_t place);

/* Lets a stand-in for calls through values do whatever its targets may. True if that is news. */
bool tn_summarize_stand_in(Conventions *all, uint32_t function);

/* Settles the claims that the summary alone proves: a result that is always new is always owned. */
void tn_convention_settle_claims(Convention *convention);

/* Gives each claim that is SOMETIMES true a flag. */
void tn_convention_fix(Conventions *all, uint32_t function);

/* Adds the flags to each function's signature, which is in a unit that threads share. */
void tn_add_signature_flags(Conventions *all);

/* Adds a result to each call in the function for each flag that its callee returns. */
void tn_add_call_flags(Conventions *all, uint32_t function);

#endif
