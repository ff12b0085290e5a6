/* inquiry.h: what the checker knows of a module, and of the function that it is checking. */
#ifndef TENURE_INSPECT_CHECK_INQUIRY_H
#define TENURE_INSPECT_CHECK_INQUIRY_H

#include "analysis/allocator.h"
#include "analysis/calls.h"
#include "analysis/liveness.h"
#include "analysis/ops.h"
#include "analysis/tasks.h"
#include "analysis/waits.h"
#include "base/bdd.h"
#include "inspect/check/check.h"
#include "memory/graph.h"

/* Where a buffer's memory comes from. */
enum {
    KIND_UNKNOWN,
    KIND_GLOBAL,
    KIND_SENTINEL,      /* and the next, each for one global that stands for "no buffer" */
    KIND_BORROWED = 67, /* an argument from outside the module */
    KIND_STACK,         /* and the next few, for scopes that nest inside a function */
    KIND_POOL = 72,     /* and all the rest, for the heap and each other allocator */
    KIND_LIMIT = 128,
};

typedef enum { PASSED_UNUSED, PASSED_USED, PASSED_FREED, PASSED_KEPT, PASSED_TRACKED } Passing;

/* What may become of a buffer on some path through a call. */
typedef struct {
    bool may_be_kept, is_exposed;
} Escapes;

/* Work on exposed buffers that nothing may have waited for yet; see exposure.c. The op that starts
 * work of the first kind may itself wait for it. */
enum { PENDING_REGION = 1, PENDING_LAUNCH = 2 };

typedef struct {
    Passing passing;
    uint32_t kind;  /* The kind of memory that the callee frees it as. */
    bool is_unsure; /* a flag that the caller passes may decide whether it is used */
    Escapes escapes;
} ArgumentTerms;

typedef enum { RETURNS_NEW, RETURNS_ARGUMENT, RETURNS_TRACKED } Returning;

typedef struct {
    Returning returning;
    uint32_t detail; /* the kind of a new buffer, or which argument */
    bool is_in_lost_pool;
    Escapes escapes;
} ResultTerms;

/* A state in which a function must not be called. */
typedef struct {
    SavedBdd states;
    OpRef at; /* one op that would be at fault */
} Hazard;

/* What a call does. The terms serve simple arguments and results, and `relation` the tracked ones.
 */
typedef struct {
    ArgumentTerms *arguments;
    ResultTerms *results;
    uint32_t argument_count, result_count;
    bool may_repeat_result; /* two new results may be one buffer */
    bool acts;              /* two calls with the same arguments may give different answers */
    bool breaks_abi; /* it may keep or free an argument, or return what is not new on the heap */
    bool is_declared_to_free;
    bool may_free_arguments; /* It may free an argument that is tracked. */
    bool may_wait;           /* It may wait for work on exposed buffers. */
    uint8_t pending;         /* The work that it leaves running on exposed arguments and results. */
    uint32_t class_count;    /* The classes of containers that it shares with its caller. */

    /* Arguments are numbered first, and then results. A link leads from a token to a value that
     * includes it after the call, or to NO_NODE if the call awaits it. */
    Arcs token_links;
    uint64_t clear_tokens; /* A bit for each argument that is awaited only as its links say. */
    Hazard *left_running;  /* by token: when a task that it stands for uses the focus; or NULL */

    bool has_relation;
    bool is_doubtful; /* the relation may allow paths that no run takes */
    SavedBdd relation;
    Hazard (*hazards)[2]; /* by fault, and by whether it is sure; or NULL */
} Contract;

typedef struct {
    Context *ctx;
    Arena *arena;
    CallGraph calls;
    Contract *contracts;     /* by function */
    Contract *abi_contracts; /* the same, for calls that the call graph does not have */
    int64_t contract_room;   /* how many more nodes of decision diagrams they may hold */
    VEC(Allocator) pools;
    TextMap assumed[ASSUMPTION_COUNT]; /* the names in the verdict's assumptions */
    bool has_shifts;                   /* some view reports another address than its source */
    uint16_t **address_fates; /* by function and argument, once they are known; see trails.c */
    uint32_t nested_traces;
    struct Containers *containers;
    Verdict verdict;
} Checker;

typedef enum {
    EVENT_BIRTH, /* of `detail` kind */
    EVENT_USE,
    EVENT_FREE, /* by `detail` kind */
    EVENT_KEEP,
    EVENT_COPY,   /* the root takes the buffer of the root `detail`, or none */
    EVENT_TASK,   /* the task `op` goes on using it */
    EVENT_RETURN, /* as the result `detail` */
    EVENT_TRACK,  /* the op does something that only the states can follow */

    /* These concern containers that are followed; see containers.h. */
    EVENT_STORE, /* in the class `detail` */
    EVENT_LOAD,  /* from that class */
    EVENT_TAKE,  /* out of that class */
    EVENT_VISIT, /* of one place of a container that owns its buffers */
    EVENT_SWEEP, /* of all places: a fill if `detail` is set, or else a drain */
} EventKind;

typedef struct {
    EventKind kind;
    uint32_t root, time;
    OpId op;
    uint32_t detail;
    bool is_unsure;
} Event;

typedef struct {
    Checker *checker;
    Arena *arena;
    const Unit *unit;
    const Function *function;
    Contract *contract; /* The one that is being made for this body. */
    bool is_exposed, is_called, is_recursive;
    bool is_outside; /* the body is no function's, so its callees know nothing of it */
    bool is_silent;  /* it is only working out the contract of a cycle */
    bool is_dormant; /* it hands buffers over in containers, but no call of it can run */
    const struct Holdings *holdings; /* NULL if it has no containers that are followed */

    const Flow *flow;
    const Roots *roots;
    Tasks tasks;
    Liveness live;
    VEC(Event) events;
    int64_t events_left;        /* below 0, events are missing */
    Lists events_at, events_of; /* by time, and by root */
    uint32_t *stack_kinds;      /* by node */
    uint16_t *addresses;        /* by value, or NULL if none is taken or compared */
    const bool *address_users;  /* by op, or NULL: whether it accesses memory through addresses */
    bool *marks; /* by value: whether it is a mark that is followed; NULL if none is restored */
    uint32_t first_save; /* the time of the first mark */
    uint32_t *capturing_ops,
        *exposing_ops; /* by root: an op that may capture or expose it; or NULL */
    uint8_t *started;  /* by time: the work that starts on exposed buffers */
    bool *tracked;     /* by root */
    IndexMap reported;
} Inquiry;

enum {
    ADDRESS_HELD = 1 << 0,
    ADDRESS_SHIFTED = 1 << 1,
    ADDRESS_DERIVED = 1 << 2, /* It may have been computed, and so may equal any other. */
    ADDRESS_BLENDED = 1 << 3, /* It may not point into each buffer that it comes from. */

    /* What may become of it, or of an address that is computed from it. */
    ADDRESS_ACCESSED = 1 << 4,
    ADDRESS_EXPOSED = 1 << 5,
    ADDRESS_RETURNED = 1 << 6,
    ADDRESS_ESCAPES = 1 << 7,
};

/* body.c: checks that region of the function, and completes its contract. */
void tn_check_body(Inquiry *q, uint32_t region);

/* outside.c */
void tn_check_code_outside_functions(Checker *checker, Unit *u);

/* unfollowed.c */
bool tn_calls_allocator(Checker *checker, const Unit *u, OpId call);
void tn_doubt_unfollowed_memory(Checker *checker, const Module *module);

/* A buffer that an op allocates for its region is right if it is only used there. */
void tn_doubt_region_buffers(Inquiry *q);

/* pointer_effects.c */
bool tn_def_allocates_or_frees(const OpDef *def);
bool tn_is_pointer_slot(const Unit *u, OpId op, uint32_t result);

/* pointers.c */
void tn_check_pointers(Checker *checker, const Module *module);

/* assumptions.c */
void tn_list_assumptions(Checker *checker, const Module *module);
void tn_assume_of_function(Checker *checker, const Function *function);
void tn_assume_frees_nothing(Checker *checker, const OpDef *def);
void tn_assume_not_reentered(Checker *checker, const Function *function);
void tn_assume_awaited(Checker *checker, const Unit *u, OpId exposer);

/* contract.c */
uint32_t tn_kind_of(Checker *checker, Allocator allocator);
uint32_t tn_heap_kind(Checker *checker, const Type *type);

/* Whether buffers on the resource can be freed, though they have no kind to follow them by. */
bool tn_is_lost_pool(const Checker *checker, const Resource *resource, uint32_t kind);

/* Whether each new result is on the heap, as a call through a value takes it to be. */
bool tn_returns_heap_buffers(Checker *checker, const Contract *contract, const Type *type);

/* Every buffer is used, and every result is new. With `tracks`, all are left to the relation. */
Contract tn_plain_contract(Checker *checker, const Type *type, bool tracks);
Contract tn_external_contract(Checker *checker, uint32_t function);
Contract tn_unknown_contract(Checker *checker, const Type *type);

/* What a caller can count on if it may reach this body, or another that keeps the ABI. */
Contract tn_abi_contract(Checker *checker, const Type *type, const Contract *body);

/* NULL if the op is no call, or does not fit what it calls. */
const Contract *tn_contract_for(const Inquiry *q, OpId op);

/* events.c */
void tn_find_events(Inquiry *q);

/* record.c */
void tn_add_event(Inquiry *q, Event event);

/* marks.c */
void tn_follow_marks(Inquiry *q);
void tn_doubt_descriptors(Inquiry *q);
bool tn_restore_may_end(const Inquiry *q, uint32_t root);

/* escapes.c: completes `capturing_ops` and `exposing_ops`, and puts them in the contract's terms.
 */
void tn_trace_escapes(Inquiry *q);
uint32_t tn_escape_node_count(const Inquiry *q);

/* timing.c */
bool tn_is_undeclared_action(const Unit *u, OpId op);
bool tn_may_leave_regions_running(const Unit *u, OpId op);
bool tn_def_synchronizes(const OpDef *def);
bool tn_may_wait(Checker *checker, const Unit *u, OpId op);

/* token_terms.c: fills in the contract's links. */
void tn_find_token_terms(const Inquiry *of);
ValueId tn_value_at_call(const Unit *u, OpId call, uint32_t number);

/* A task also waits for the tokens from outside that its region awaits, if that has one block. */
ValueIds tn_tokens_awaited_by(const Inquiry *q, OpId op);

/* Whether the op does no more with the token than await it or pass it on, in ways that show. */
bool tn_token_use_is_clear(const Inquiry *q, OpId op, uint32_t operand);

/* exposure.c */
void tn_check_exposed_buffers(Inquiry *q);

/* simple.c: proves the buffers that need no states, and fills in `tracked` and the terms. */
void tn_settle_simple_buffers(Inquiry *q);

/* elements.c */
void tn_doubt_exposed_elements(Inquiry *q);

/* judge.c: checks the rest. False if there are too many states. */
bool tn_judge_tracked_buffers(Inquiry *q);

/* findings.c */

/* Where a fault shows. The root may be 0. */
typedef struct {
    Fault fault;
    bool is_sure;
    OpId op;
    uint32_t root;
} Charge;

/* Whether nothing as grave has been said of the root's buffer yet. */
bool tn_is_news(const Inquiry *q, Charge charge);

/* `reason` says why a fault is not sure, and may be NULL. */
void tn_add_finding(Inquiry *q, Charge charge, const char *reason, Notes notes);
void tn_add_doubt(Inquiry *q, Fault doubt, OpId op, uint32_t root);

/* Gives the finding its message, about that pointer, which may be none. */
void tn_add_pointer_finding(Checker *checker, Finding finding, ValueId subject);
void tn_add_plain_doubt(Checker *checker, Fault doubt, OpRef at, const char *message);

/* Whether code that the call graph does not have may call it, or another body may take its place.
 */
static inline bool is_open_to_others(const Function *function)
{
    return function->address_taken || function->is_replaceable || tn_function_is_exported(function);
}

static inline bool kind_is_stack(uint32_t kind)
{
    return kind >= KIND_STACK && kind < KIND_POOL;
}

static inline bool is_flag(const Unit *u, ValueId value)
{
    return value_type(u, value) == u->ctx->bool_type;
}

static inline bool is_address(const Inquiry *q, ValueId value)
{
    return q->addresses && q->addresses[value.index] & ADDRESS_HELD;
}

static inline bool is_derived(const Inquiry *q, ValueId value)
{
    return q->addresses && q->addresses[value.index] & ADDRESS_DERIVED;
}

static inline bool is_mark(const Inquiry *q, ValueId value)
{
    return q->marks && q->marks[value.index];
}

/* Whether a buffer's address, or an address, may not be that of the allocation. */
static inline bool is_shifted(const Inquiry *q, ValueId value)
{
    return q->addresses && q->addresses[value.index] & ADDRESS_SHIFTED;
}

/* In a graph region a use may come before its definition, and then no order can be trusted. */
static inline bool is_defined_by(const Flow *flow, ValueId value, uint32_t time)
{
    uint32_t defined = tn_flow_time_of(flow, value);
    return defined && defined <= time &&
           dominates(&flow->tree, node_of_time(flow, defined), node_of_time(flow, time));
}

#endif
