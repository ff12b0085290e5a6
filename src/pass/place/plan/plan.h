/* plan.h: which buffers share which arena, before any of that is in the IR.
 *
 * A tenant is what the packer places: a buffer, or several that can take the same bytes. Each has
 * an anchor, the earliest time at which memory may be asked for on its behalf. A group is the
 * tenants of one arena, which is held from the group's anchor until the last of them is dead.
 *
 * To hold an arena can cost more than separate buffers would:
 *
 *     time     0   1   2   3   4
 *     %a       8   8                      With frees alone the peak is 16, at time 1. One arena for
 *     %b           8   8                  %a, %b and %c has 16 bytes too, but is still held at time
 *     %c               2   2              3, when %result makes it 28. So the group is cut there:
 *     %result             12  12          %a and %b share an arena, and %c stays as it is.
 *
 * The invariant is that the bytes in use, which start as those of frees alone, never rise above
 * their first peak. A group that would break it is cut, and its parts are tried in turn.
 *
 * Functions are planned callees first. One that can hold its arena for a whole call takes it as an
 * argument, and each caller allocates it like any other buffer, which then becomes a tenant there.
 */
#ifndef TENURE_PASS_PLACE_PLAN_PLAN_H
#define TENURE_PASS_PLACE_PLAN_PLAN_H

#include "base/order.h"
#include "pack/pack.h"
#include "pass/place/motion.h"

/* The pass's options. */
enum {
    PLAN_STORAGE,
    PLAN_CAPACITY,
    PLAN_EFFORT,
    PLAN_REPORT,
    PLAN_SLOT_SIZE,
    PLAN_DROP_ORIGINALS,
    PLAN_NO_HEAP,
    PLAN_NO_ALIAS,
};
enum { NOT_GIVEN = -1 };

typedef enum { STORAGE_HEAP, STORAGE_GLOBAL, STORAGE_ARGUMENT } Storage;

/* A number of bytes under each of several guesses at the sizes that only a run decides. */
enum { SAMPLES = 9 };
typedef struct {
    int64_t at[SAMPLES];
} Samples;

#define LARGEST_SAMPLE ((int64_t)1 << 40) /* It stands for a size that has no bound. */

static inline Samples all_the_same(int64_t bytes)
{
    Samples samples;
    for (uint32_t i = 0; i < SAMPLES; i++)
        samples.at[i] = bytes;
    return samples;
}

static inline void raise_samples(Samples *samples, Samples other)
{
    for (uint32_t i = 0; i < SAMPLES; i++)
        samples->at[i] = max_i64(samples->at[i], other.at[i]);
}

/* Memory that is in use over a run of times. */
typedef struct {
    uint32_t first, last;
    OpId op;
    Samples bytes;
} Charge;
typedef VEC(Charge) Charges;

/* The bytes to set aside, which are none unless all of the guards hold. */
typedef struct {
    Size bytes;
    Guards guards;
} Room;

typedef struct {
    uint32_t time; /* 0 if there is no such anchor */
    Room room;
} Anchor;

enum { ALTERNATES = 2 };
typedef struct {
    uint32_t root;
    uint32_t place; /* 0 or 1; or ALTERNATES, if it takes each in turn */
} Occupant;

typedef struct {
    VEC(Occupant) buffers; /* The oldest comes first. */
    uint32_t place_count;
    uint32_t firsts[ALTERNATES], last; /* when each place is first needed, and when all are free */
    uint32_t restart; /* If it alternates: a time before its loop, at which place 0 is next. */
    int64_t alignment;
    Anchor outer, inner; /* as early as it can be, and right at its allocation */
    Charges charges;     /* what it takes if it stays as it is */
    Charges own_charges; /* the same, but only while its buffers' own roots are live */
    bool is_planned;
} Tenant;
typedef VEC(Tenant *) Tenants;

/* An offset is the largest of a few sums. Each sum has a constant, and a multiple of each of the
 * arena's units, which are numbers that are worked out at its anchor and are never negative. */
enum { MOST_UNITS = 15, MOST_SUMS = 4 };
typedef struct {
    int64_t constant, multiples[MOST_UNITS];
} Sum;

typedef struct {
    uint32_t count;
    const Sum *sums;
} Offset;

typedef struct {
    Room room;
    int64_t rounding; /* It is rounded up to a multiple of this. */
} SizeUnit;

typedef struct {
    Tenant *tenant;
    Room room;
    uint32_t item; /* of its first place */
} Member;

typedef struct {
    uint32_t anchor, end;
    VEC(Member) members;
    VEC(Room) sure_rooms; /* A few of the run-time sizes that are sure to be allocated. */
    Storage storage;
    uint32_t allocator;
    Indices deaths;

    /* These are filled in by layout.c. With no units, the items have their own offsets. */
    PackItems items;
    Packing packing;
    int64_t alignment;
    VEC(SizeUnit) units;
    Offset *offsets, height;
    Samples bytes;
} Group;
typedef VEC(Group) Groups;

/* What a function asks of its callers. The size is a formula in its arguments. */
typedef struct {
    uint32_t allocator;
    Size bytes;
    int64_t alignment;
    const Attr *global; /* The name of the global that meets it, if one does. */
} Request;

/* The most that a function holds of one allocator, with its callees, but without what it asks for.
 */
typedef struct {
    uint32_t allocator;
    Samples bytes;
} Peak;

typedef struct {
    const char *obstacle;  /* why its arenas cannot have the storage that was asked for, or NULL */
    bool passes_it_on;     /* it may run twice at once, and then so may all that it calls */
    bool can_ask;          /* the module's calls of it can take another argument */
    bool takes_neighbours; /* the pass may put new functions beside it */
    bool may_be_reentered; /* with arena=global: as in its frame */
    uint32_t cycle;        /* It numbers the cycle of calls that the function is in, or is 0. */
    uint32_t entry;        /* with arena=global: the function whose global serves it */
    VEC(Request) requests, globals;
    VEC(Peak) peaks;
    VEC(int64_t) results; /* under a capacity: the largest allocation that each may keep alive */
    OpIds calls;          /* Those in it that have been given what their callees ask for. */
    OpIds reductions;     /* Those in it that are to get functions of their own. */
    const Attr *inner_name;
} FunctionArenas;

typedef struct {
    const PassRun *run;
    Program *program;
    FunctionArenas *by_function;
    bool has_failed; /* some function is over the capacity */
} Planner;

enum { GROWS = 1, SHRINKS = 2 };

/* What is known of one function while it is planned. */
typedef struct {
    Planner *planner;
    Buffers *all;
    Arena *arena;
    Arena *trials; /* It has the members and items of groups that are not yet accepted. */
    FunctionArenas *own;
    Storage storage; /* what was asked for, unless the function has an obstacle */
    int64_t capacity;
    bool needs_one_block; /* The usual plan was over the capacity. */
    int64_t effort;       /* What is left for the searches that could otherwise be quadratic. */

    uint32_t *outermost_ops; /* by node; see anchors.c */
    uint32_t *loop_ends;     /* by header */
    IndexMap trends;         /* by value: what the sizes in loops do as it grows */
    struct Carried *carried; /* by root */
    IndexMap factors;        /* numbers the values that run-time sizes depend on */
    Tenants tenants;         /* in time order */
    Groups groups;           /* those that were accepted */
} Plan;

static inline Allocator allocator_at(const Planner *planner, uint32_t place)
{
    return planner->program->allocators->at[place];
}

static inline uint32_t allocator_of(const Buffers *all, uint32_t root)
{
    return first_allocator(all->model->escapes[root].source);
}

static inline uint32_t oldest_root(const Tenant *tenant)
{
    return tenant->buffers.at[0].root;
}

static inline bool room_is_static(const Room *room)
{
    return !room->bytes.count && !room->guards.count;
}

/* `size` may be DYNAMIC. */
static inline const Type *arena_type(Context *ctx, Allocator allocator, int64_t size)
{
    return tn_memref_type(ctx, tn_integer_type(ctx, 8), &size, 1, NULL, allocator.space);
}

/* storage.c: whether it is a plain function in a plain module, and so no kernel or coroutine. */
bool tn_is_host_function(Unit *u, OpId function);

/* Fills in what the call graph says of each function. */
void tn_survey_functions(Planner *planner, Storage storage);

/* carried.c: a buffer that is still needed when its allocation runs again. */
typedef struct Carried {
    Indices carriers; /* the holders that are live then */
    uint32_t restart; /* as in a tenant; 0 if two places are not enough */
    uint32_t first;   /* a buffer that only starts the loop off, or 0 */
    uint32_t next;    /* the buffer whose `first` it is, or 0 */
} Carried;

void tn_find_carried(Plan *plan);

/* anchors.c */
void tn_start_anchors(Plan *plan);
void tn_find_anchors(Plan *plan, Tenant *tenant);

/* Whether the tenant can join the group, and with what room. */
bool tn_can_join(Plan *plan, Group *group, const Anchor *anchor, Room *room);

/* A time in the entry block that is no later than any member's outer anchor. */
uint32_t tn_first_anchor(const Plan *plan, const Group *group);

/* When an arena that is made at the anchor, and last needed at `last`, is freed at the latest. */
uint32_t tn_held_until(const Plan *plan, uint32_t anchor, uint32_t last);

/* tenants.c: marks the buffers that could be planned as chosen. */
void tn_choose_buffers(Plan *plan);

/* Makes the tenants of those that are chosen. */
void tn_find_tenants(Plan *plan);
bool tn_takes_alignment(const Planner *planner, uint32_t allocator);

/* samples.c */
Samples tn_sample(Plan *plan, Size size);
Samples tn_sample_buffer(Plan *plan, ValueId buffer);
Samples tn_sample_root(Plan *plan, uint32_t root);

/* Raises each root's bytes to those of the largest buffer that it may hold. */
void tn_spread_to_holders(Plan *plan, Samples *by_root);

/* Fills in the function's `results`. */
void tn_measure_results(Plan *plan);

/* usage.c: the bytes of one allocator that are in use at each time. */
typedef struct {
    uint32_t allocator;
    uint32_t samples;    /* 1 if all would be the same */
    int64_t *bytes;      /* by time, and then by sample */
    int64_t *by_holders; /* likewise, but from tn_charge_holders; or NULL */
    Samples budget;
    int64_t capacity; /* what the globals of callees leave of the plan's, if that is given */
    Tenants tenants;
    Charges others; /* all but those of the tenants */
} Usage;

Allocators tn_allocators_in_use(const Plan *plan);
Usage tn_measure_usage(Plan *plan, uint32_t allocator);

/* Adds what the buffers that were given up since then take beyond their tenants' charges. */
void tn_add_leftovers(Plan *plan, Usage *usage);
Samples tn_peak_usage(const Plan *plan, const Usage *usage);
void tn_set_budget(const Plan *plan, Usage *usage);

/* The times at which the group's arena would be too much. If there are none, `first` is 0. */
typedef struct {
    uint32_t first, last;
} Excess;

Excess tn_find_excess(Plan *plan, const Usage *usage, const Group *group);

/* The most that is in use beside the group's members while it is held, in the first sample. */
int64_t tn_most_beside(Plan *plan, const Usage *usage, const Group *group);

/* Charges the arena in place of its members. */
void tn_replace_charges(Plan *plan, Usage *usage, const Group *group);

/* charges.c: these fill in a tenant's `charges`, and a usage's `others`. */
void tn_charge_tenant(Plan *plan, Tenant *tenant);
void tn_charge_others(Plan *plan, Usage *usage);
Charges tn_charge_leftovers(Plan *plan, Tenants tenants);

/* All of a usage again, but with each root charged just while it is live itself. There are many
 * roots, so their charges are made one at a time. */
typedef struct {
    Samples *by_root;
    Charges others;
} HolderCharges;

HolderCharges tn_charge_holders(Plan *plan, const Usage *usage);
Charge tn_own_charge(const Plan *plan, uint32_t root, Samples bytes);

/* layout.c: gives each member its offset. False if the sizes depend on too many values. */
bool tn_lay_out(Plan *plan, Group *group, PackGoal goal);

/* A formula that is no less than the group's height, or none if that has a guard. */
Size tn_height_formula(Plan *plan, const Group *group);

/* groups.c */
void tn_extend_group(Group *group, const Tenant *tenant);
void tn_add_member(Plan *plan, Group *group, Tenant *tenant, Room room);
bool tn_try_to_join(Plan *plan, Group *group, Tenant *tenant, const Anchor *anchor);

/* Finds where its arena is freed. False if some such place has no room for an op. */
bool tn_find_group_deaths(Plan *plan, Group *group);
void tn_accept_group(Plan *plan, Usage *usage, const Group *group);

static inline PackGoal least_height(const Plan *plan)
{
    return (PackGoal){.effort = plan->all->run->options[PLAN_EFFORT]};
}

/* whole_call.c, and then search.c, add to the plan's groups those of one allocator. */
enum { EFFORT_OF_PACKING = 64 }; /* for each member, where a time costs 1 */
void tn_plan_whole_call(Plan *plan, Usage *usage);
void tn_search_for_groups(Plan *plan, Usage *usage);

/* report.c: a remark, and the statistics. */
void tn_report_group(const Plan *plan, const Group *group);

/* Tells the arenas of one function apart. Empty for the heap's own memory. */
const char *tn_whereabouts(const Plan *plan, uint32_t place);

/* capacity.c: each is false after an error. */
bool tn_check_bounded(Plan *plan, const Usage *usage);
bool tn_check_capacity(Plan *plan, const Usage *usage);

/* arithmetic.c: builds each number once. */
typedef struct {
    Builder builder;
    Arena *arena;
    IndexMap constants, sizes, results[4];

    /* Gives the value that stands for a factor's; or is NULL, if each stands for itself. */
    ValueId (*value_for)(void *state, ValueId value);
    void *state;
} Calculator;

ValueId tn_compute_formula(Calculator *c, Size size);
ValueId tn_compute_rounded(Calculator *c, ValueId value, int64_t rounding);
ValueId tn_compute_offset(Calculator *c, Offset offset, const ValueId *units, int64_t extra);
ValueId tn_compute_constant(Calculator *c, int64_t number);

/* arena.c: makes the arenas, and turns their buffers into views. The old ops stay, unused. */
void tn_build_arenas(Plan *plan);

/* noalias.c: lists the reductions whose output has just become a tenant. */
void tn_find_reductions(Plan *plan);

/* Moves each into a function that promises a separate output. The call graph is then out of date.
 */
void tn_outline_reductions(Planner *planner);

/* calls.c: gives the function a last argument, and has its callers pass that. */
ValueId tn_ask_callers(Planner *planner, uint32_t function, Request request);

/* Makes a global that meets the request, beside the function, and builds its address. */
ValueId tn_add_global(Planner *planner, uint32_t function, Builder *b, Request request);

/* Gives each call in the function the arenas that its callee asks for. */
void tn_supply_arenas(Planner *planner, uint32_t function);

/* Puts the new arguments into signatures. Unless the user has asked for that, a wrapper then takes
 * over the old name and signature. */
void tn_change_signatures(Planner *planner);

#endif
