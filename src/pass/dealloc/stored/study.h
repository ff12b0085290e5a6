/* study.h: what the files of this folder share: the state of the module, and the study of one
 * function, which decides all that is to be done to it before anything is. */
#ifndef TENURE_PASS_DEALLOC_STORED_STUDY_H
#define TENURE_PASS_DEALLOC_STORED_STUDY_H

#include "memory/clusters.h"
#include "memory/lifetime.h"
#include "pass/dealloc/stored/helpers.h"
#include "pass/dealloc/stored/stored.h"
#include "pass/ssa/emit.h"

/* These traits are summed over all the functions of a cluster, like those of clusters.h. */
enum {
    CLUSTER_CANNOT_DEFER = CLUSTER_FIRST_FREE_TRAIT << 0,
    CLUSTER_GROWS_IN_PARALLEL = CLUSTER_FIRST_FREE_TRAIT << 1, /* Threads would share one list. */
    CLUSTER_REPLACES_BUFFERS = CLUSTER_FIRST_FREE_TRAIT << 2,
    CLUSTER_REPLACES_CONTAINERS = CLUSTER_FIRST_FREE_TRAIT << 3,
    CLUSTER_IS_THREADED = CLUSTER_FIRST_FREE_TRAIT << 4,
    CLUSTER_IS_HELD_ACROSS_WAIT = CLUSTER_FIRST_FREE_TRAIT << 5,
    CLUSTER_MAKES_SEVERAL = CLUSTER_FIRST_FREE_TRAIT << 6, /* in one call of its function */
    CLUSTER_MAKES_MANY = CLUSTER_FIRST_FREE_TRAIT << 7,    /* more than a short loop would */

    /* These are for hand_frees.c. */
    CLUSTER_SPARES_FREES = CLUSTER_FIRST_FREE_TRAIT << 8,
    CLUSTER_FREES_ELEMENTS = CLUSTER_FIRST_FREE_TRAIT << 9, /* that come out of memory */
    CLUSTER_HOLDS_FOREIGN = CLUSTER_FIRST_FREE_TRAIT << 10,
    CLUSTER_IS_MANUAL = CLUSTER_FIRST_FREE_TRAIT << 11, /* A member reaches a free so marked. */
    CLUSTER_PUTS_OFF_FREES = CLUSTER_FIRST_FREE_TRAIT << 12, /* A list would, of many buffers. */
};

/* Keeping is deferring for a single buffer, whose list is just a cell on the stack. */
typedef enum { WAY_OWNING, WAY_DEFERRING, WAY_KEEPING, WAY_GLOBAL, WAY_NONE } Way;
enum { VERSION_COUNT = WAY_KEEPING + 1, MAX_LIST_KINDS = 64 };

/* A list holds buffers of one type, from one allocator. */
typedef struct {
    const Type *element;
    uint32_t allocator;
} ListKind;

typedef struct {
    OpId versions[VERSION_COUNT]; /* They stand in the unit of the original. */
    bool is_selected, is_recursive;
    bool is_called_as_it_is;
    bool stores_to_global;    /* It may, itself or in a callee, store a buffer in some global. */
    bool has_manual_free;     /* itself or in a callee */
    bool has_copied_elements; /* It, or some caller above it, returns an element under the ABI. */
} StoredFunction;

typedef struct {
    uint32_t function;
    Way way;
} Version;

/* A call of the helper that adds to a list, and the call's result that it adds. */
typedef struct {
    Unit *unit;
    OpId add, call;
    uint32_t place;
} PendingFlag;

typedef struct {
    bool is_spoiled; /* Some function may still hold an element when it is replaced. */
    const Attr *flags;
} GlobalCell;

struct Stored {
    PassRun *run;
    Arena *arena;
    Program *program;
    void (*summarize)(Model *);
    Helpers helpers;
    StoredFunction *by_function;
    VEC(ListKind) kinds;
    VEC(Version) unedited;
    VEC(PendingFlag) pending_flags;
    IndexMap cell_places; /* from a global's op to its place in `cells`, plus one */
    VEC(GlobalCell) cells;
};

/* A store, and the time from which nothing needs the element that it replaces. */
typedef struct {
    OpId store;
    uint32_t time;
    bool is_owned; /* The place is to own the new element. */
} Replacement;

typedef struct {
    Way way;
    VEC(Replacement) replacements;
    Arcs drains;      /* from a container to each time at which it dies with its elements */
    uint32_t opening; /* when the lists are made */
    Indices closings; /* when they are freed */
    OpRef global;
    OpIds spared;      /* the input's frees that go if the cluster has a way */
    OpIds final_frees; /* those that go only if that way has no list */
} ClusterPlan;

typedef struct {
    Stored *stored;
    Model *model;
    Unit *unit;
    Arena *arena;
    Clusters clusters;
    ClusterPlan *plans; /* by cluster */
    Liveness live;
    Lists distant_uses; /* by root */
    Indices *misses;    /* by root: empty unless its frees are final; see final_frees.c */
    bool restores_stack;

    /* These are for holders.c. */
    uint32_t *parents;   /* by root: the one container that its buffer is in, or 0 */
    uint32_t *stored_at; /* by root: when it is stored there, or 0 if it is loaded */
    Indices *deep_uses;  /* by root: its uses, and those of all that it contains */
    Indices waits;       /* the times at which another thread may be waited for, in order */
    Indices global_writes;
} Study;

static inline ClusterPlan *plan_of(const Study *s, const Cluster *cluster)
{
    return &s->plans[cluster - s->clusters.all.at];
}

static inline bool way_has_lists(Way way)
{
    return way == WAY_DEFERRING || way == WAY_KEEPING;
}

static inline const Type *root_type(const Study *s, uint32_t root)
{
    return value_type(s->unit, root_at(s->model->roots, root)->value);
}

/* Whether the root brings in a new buffer that is captured, but that its cluster can follow. */
static inline bool is_source(const Study *s, uint32_t root)
{
    const Escape *escape = &s->model->escapes[root];
    return escape->source && (escape->flags & (ESCAPE_UNMANAGED | ESCAPE_LOST)) == ESCAPE_CAPTURED;
}

static inline uint32_t pinned_at(const Flow *flow, uint32_t time)
{
    return node_at_time(flow, time)->scope->pinned;
}

static inline const Type *list_type_for(const Study *s, Way way, uint32_t kind)
{
    const Type *element = s->stored->kinds.at[kind].element;
    return way == WAY_KEEPING ? tn_memref_type(s->unit->ctx, element, NULL, 0, NULL, NULL)
                              : tn_list_type(s->unit->ctx, element);
}

/* holders.c */

/* The times at which an element may be replaced: in `stores` those where the free can be put off.
 */
typedef struct {
    Indices stores, calls;
} Hazards;

/* Notes that the store's container owns its value, unless that may be owned elsewhere too. */
bool tn_give_to_container(Study *s, OpId store);

/* Gives each loaded member its container, and fills in `deep_uses`. False if the buffer of a member
 * that has a container may go by another name. */
bool tn_trace_holders(Study *s, const Cluster *cluster);

/* Fills in the plan's replacements. False if some free cannot wait for all who hold its buffer. */
bool tn_plan_replacements(Study *s, Cluster *cluster, Hazards for_buffers, Hazards for_containers);

/* Where the range from a time to those uses that it reaches ends: once on each path, and never in
 * an op that only borrows. */
Indices tn_find_ends(Study *s, uint32_t start, Indices uses);

/* counts.c */

enum { MANY_RUNS = 65 };

/* How often the op at this time may run in one call, or MANY_RUNS if that may be as many. */
uint32_t tn_most_runs(Study *s, uint32_t time);
bool tn_runs_once_in_a_call(Study *s, uint32_t time);

/* Adds the traits that say how many buffers the cluster makes. */
void tn_count_buffers(Study *s, Cluster *cluster);

/* Each judge adds its traits to the cluster, and fills in its part of the plan. */

void tn_judge_hand_frees(Study *s); /* This one comes first, and may make members into sources. */

/* Erases the frees that the clusters' ways have taken over. */
void tn_erase_spared_frees(const Study *s);

/* Whether a spared free may take a buffer that no way frees. With `callers_answer`, the way is the
 * callers', so that is their question for an argument. */
bool tn_may_spare_foreign(const Study *s, const Cluster *cluster, bool callers_answer);

/* Whether the root may be stored, and has a free that stays but may not run. */
bool tn_is_partly_freed(Study *s, uint32_t root);

/* Notes the source's frees and misses, or returns false if a list could not leave those frees be.
 */
bool tn_plan_final_frees(Study *s, const Cluster *cluster, uint32_t root);

/* Sets each function's `has_copied_elements`, once all have their summaries. */
void tn_note_copied_elements(Stored *stored);

void tn_judge_owning(Study *s, Cluster *cluster);
bool tn_can_own(const Cluster *cluster);
void tn_emit_owning(Study *s, Emitter *e, const Cluster *cluster);

void tn_judge_deferring(Study *s, Cluster *cluster);
bool tn_can_defer(const Cluster *cluster);
bool tn_can_keep(Study *s, const Cluster *cluster);

/* `lists` has a value for each kind, which is made here unless the caller gives it. */
void tn_emit_deferring(Study *s, Emitter *e, const Cluster *cluster, ValueId *lists,
                       bool are_given);

void tn_judge_global(Study *s, Cluster *cluster);
void tn_spoil_unseen_globals(Stored *stored);
bool tn_global_can_own(Study *s, const Cluster *cluster);
void tn_emit_global(Study *s, Emitter *e, const Cluster *cluster);

/* versions.c */

/* The callee of one of a cluster's calls if it needs a version for this way, or else NO_NODE. */
uint32_t tn_callee_to_specialize(const Study *s, OpId call, Way way);

/* Makes that version if it is new, as a copy that is still to be edited. */
const Attr *tn_version_name(Stored *stored, uint32_t function, Way way);
void tn_call_version(Study *s, OpId call, Way way, const ValueId *lists);
void tn_take_lists(Study *s, Way way, uint64_t kinds, ValueId *lists);

/* leaks.c */
void tn_warn_of_cluster(Study *s, const Cluster *cluster);

/* carry.c: passes the buffers of `unnamed_runs` beside their tokens. True if the IR changed. */
bool tn_carry_task_buffers(const Model *model);

#endif
