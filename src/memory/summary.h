/* summary.h: all that a caller needs to know of a function, for every function of a module.
 *
 * A summary says how each argument escapes, where each result comes from, and what the function
 * accesses. It is read off the function's model, which in turn reads the summaries of its callees.
 * So functions are taken callees first, and a cycle of calls starts from empty summaries, which
 * only grow, until nothing changes. */
#ifndef TENURE_MEMORY_SUMMARY_H
#define TENURE_MEMORY_SUMMARY_H

#include "analysis/data_layout.h"
#include "analysis/opaque.h"
#include "analysis/tokens.h"
#include "memory/accesses.h"
#include "memory/escape.h"
#include "memory/formula.h"
#include "memory/graph.h"

typedef enum {
    CLAIM_OWNED,     /* The caller is to free it. */
    CLAIM_ARGUMENT,  /* It is the buffer of the argument `other`. */
    CLAIM_RESULT,    /* It is the buffer of the earlier result `other`. */
    CLAIM_ALLOCATOR, /* It comes from the allocator `other`. */
} ClaimKind;

typedef enum { NEVER, SOMETIMES, ALWAYS } Truth;

/* Something that may be true of a result. */
typedef struct {
    ClaimKind kind;
    uint32_t other;
    Truth truth;
    uint32_t flag; /* If deallocation has made a result say when it is true: that one's place. */
} Claim;

typedef struct {
    Allocators allocators; /* Those that a managed buffer may come from. */
    bool outside;          /* It may be memory that no caller frees. */
    bool is_manual;        /* It may be a buffer that the program frees by hand. */
    bool exposed;          /* Code that Tenure cannot see may still use it. */
    bool is_view;          /* It may be a view of its buffer, which no free may take. */
    bool is_shared;        /* Other threads may use it. */
    bool may_be_new;       /* The call may have allocated it, on any resource. */
    bool may_be_unknown;   /* Code other than the caller may reach it too. */
    bool may_be_copied;    /* To keep the ABI, the function may have to return a copy. */
    bool joins_cluster;    /* It is a member of the function's interface; see clusters.h. */
    int64_t alignment;
    const Size *dimensions; /* If it has dynamic ones: each as a formula in the arguments. */
    VEC(Claim) claims;      /* What is not listed is never true. */
} ResultSummary;

enum { MOST_ADDRESS_RESULTS = 32 };

/* What a function does with an address: the one in a number or a pointer, or that of a buffer. */
typedef struct {
    Escapes escapes;  /* For a buffer these are among the argument's own. */
    uint32_t results; /* A bit for each result that may be computed from it. */
} AddressSummary;

typedef struct {
    Escapes escapes;
    AddressSummary address;
    ModRef mod_ref;
    bool joins_cluster;
    bool is_stored_locally; /* Only containers that end with the call hold it, so none captures. */
    bool may_miss_its_free; /* Some path may not free it; see always_freed.h. */
} ArgumentSummary;

typedef struct {
    uint32_t traits;
    uint64_t lists; /* The set of deferred lists that it needs, as deallocation numbers them. */
} ClusterSummary;

typedef struct Summary {
    bool is_unseen;        /* Its code may be elsewhere, so two of its results may be one buffer. */
    bool is_declared;      /* A definition file says what it does, in place of the ABI. */
    bool is_opaque;        /* It may access anything. */
    bool keeps_abi;        /* Its caller owns each result, so these have no claims. */
    bool has_shifts;       /* A result may report another address than its allocation. */
    bool expands_resizes;  /* It is about to stop freeing the arguments that it resizes. */
    bool spares_arguments; /* It is about to lose the frees of its arguments. */
    bool has_addresses;    /* Its numbers and pointers have been followed as addresses. */
    uint32_t argument_count, result_count;
    uint32_t scratch_count; /* These last arguments are new, and a call may not pass them yet. */
    ArgumentSummary *arguments;
    ResultSummary *results;
    Handovers handovers; /* The tasks that it awaits, passes on or leaves running. */

    bool has_clusters; /* Its containers are followed, and the next is about its interface. */
    ClusterSummary cluster;

    /* These, and each argument's `mod_ref`, are there after tn_summarize_accesses. */
    Accesses others; /* It makes these besides those through its arguments. */
    bool allocates;  /* Some memory of its own outlasts the call. */
    bool may_not_return;
    bool anchored; /* Its results depend on where the call stands. */

    bool is_done, has_accesses;
} Summary;

typedef enum {
    FOR_READING, /* Each function is described as it is. */
    FOR_REPORTS, /* So it is here, and the tenants of an arena are told apart. */

    /* Only buffers are followed, the host's hooks will have their say, and a function is described
     * as it will be once the pass has changed it. */
    FOR_DEALLOCATION,
} Purpose;

/* The function that a name stands for in a unit. Analyses ask about one call many times in a row.
 */
typedef struct {
    const Unit *unit;
    const Attr *symbol;
    uint32_t function;
} KnownCallee;

/* A thread works with a copy that has its own context and arena. */
struct Program {
    Arena *arena;
    Context *ctx;
    Purpose purpose;
    CallGraph calls;
    Summary **summaries; /* by function */
    AllocatorTable *allocators;
    DataLayouts layouts;
    const bool *synchronizes; /* by function; ask tn_synchronization */
    uint8_t *queued;          /* by function, for tn_summarize_cycle */
    bool calls_unseen;        /* Some function that the module calls may access anything. */
    bool wants_accesses;
    struct KeptModel *kept; /* NULL unless a batch of passes is at one function */
    void *user;             /* for a pass's own Summarizer */
    Instances instances;    /* These two are for the op at hand. */
    Accesses accesses;
    KnownCallee last_callee;
};

/* Each function with a body starts with an empty summary. */
Program *tn_program(Arena *arena, const Module *module, Purpose purpose);

/* The copy for a thread, which keeps what it adds in its own arena. */
Program tn_program_for_helper(const Program *program, Context *helper, Arena *arena);

/* Adds a function that the call graph does not know; at most one for each that was there. */
uint32_t tn_program_add(Program *program, Function function);

/* For a pass that has given a function a last argument, whose contents matter only during a call.
 * The summary then suits a call with or without it. */
void tn_summary_add_argument(Program *program, uint32_t function);

/* Calls `visit` on each function, once the summaries of all that it calls are done. It may be NULL.
 */
void tn_for_each_function(Program *program, void (*visit)(void *state, uint32_t function),
                          void *state);

/* Finishes the summaries of the functions that the module calls, with their accesses. They stay
 * true while passes only remove or move effects. */
void tn_summarize_accesses(Program *program);

/* The summary of any function, if those of its callees are done. */
const Summary *tn_function_summary(Program *program, uint32_t function);

/* Adds to the function's summary all that follows from those of its callees as they are now. */
typedef void (*Summarizer)(Program *program, uint32_t function);
void tn_summarize_function(Program *program, uint32_t function);

/* Repeats such a step on the functions of a component, until no summary changes. */
void tn_summarize_cycle(Program *program, IndexList cycle, Summarizer step);

/* Finishes the summaries of a component that is recursive. */
void tn_settle_cycle(Program *program, IndexList cycle);

/* Empties the summary of a function that has changed; and the second finishes it again. */
void tn_forget_summary(Program *program, uint32_t function);
void tn_renew_summary(Program *program, uint32_t function);

Synchronization tn_synchronization(Program *program);

/* Looks the callee up through cached symbol tables. An unknown one keeps the ABI. */
const Summary *tn_callee_summary(Program *program, const Unit *u, OpId call);

ArgumentSummary tn_argument_summary(const Summary *summary, uint32_t place);
const ResultSummary *tn_result_summary(const Summary *summary, uint32_t place);

static inline bool function_is_called(const Program *program, uint32_t function)
{
    return program->calls.functions.at[function].address_taken ||
           (function < program->calls.graph.predecessors.node_count &&
            list_of(&program->calls.graph.predecessors, function).count);
}

static inline RootScope program_scope(const Program *program)
{
    if (program->purpose == FOR_REPORTS)
        return OF_TENANTS_TOO;
    return program->purpose == FOR_DEALLOCATION ? OF_BUFFERS : OF_ALL_POINTERS;
}

static inline Allocators allocator_set(Program *program, Allocator allocator)
{
    return tn_allocator_set(program->ctx, program->allocators, allocator);
}

/* The set of the allocator that the ABI assumes for this type. */
static inline Allocators heap_for(Program *program, const Type *type)
{
    return allocator_set(program, tn_heap_allocator(program->ctx, type));
}

/* The first in the set; or, if it is empty, the heap for this type. */
static inline Allocator allocator_in(const Program *program, Allocators set, const Type *type)
{
    return set ? program->allocators->at[first_allocator(set)]
               : tn_heap_allocator(program->ctx, type);
}

#endif
