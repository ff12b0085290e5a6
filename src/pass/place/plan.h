/* plan.h: one function's arenas, before any of them is in the IR. */
#ifndef TENURE_PASS_PLACE_PLAN_H
#define TENURE_PASS_PLACE_PLAN_H

#include "pack/pack.h"
#include "pass/place/buffers.h"

enum { PLAN_STORAGE, PLAN_CAPACITY, PLAN_EFFORT, PLAN_REPORT }; /* the pass's options */
typedef enum { STORAGE_HEAP, STORAGE_GLOBAL, STORAGE_ARGUMENT } Storage;

typedef struct {
    uint32_t root, item;
} Tenant;

/* The buffers of one allocator. Some that are never live together share an item. */
typedef struct {
    Allocator allocator;
    VEC(Tenant) tenants; /* in time order */
    PackItems items;
    Packing packing;
    int64_t alignment;
    uint32_t last_time;
} Plan;
typedef VEC(Plan) Plans;

static inline const Type *arena_type(Context *ctx, Allocator allocator, int64_t size)
{
    return tn_memref_type(ctx, tn_integer_type(ctx, 8), &size, 1, NULL, allocator.space);
}

/* layout.c: the chosen buffers as items, which are still to be packed. */
Plans tn_lay_out(Buffers *all);

/* What a function asks of its callers. */
typedef struct {
    Allocator allocator;
    const Type *type;
    int64_t alignment;
} Request;

typedef struct {
    const char *obstacle; /* why its arenas cannot have the storage that was asked for, or NULL */
    bool passes_it_on;    /* it may run twice at once, and then so may all that it calls */
    VEC(Request) requests;
} FunctionArenas;

typedef struct {
    const PassRun *run;
    Program *program;
    FunctionArenas *by_function;
    bool has_failed; /* some arena is over the capacity */
} Planner;

/* report.c: a remark, and the statistics. */
void tn_report_plan(const Buffers *all, const Plan *plan);

/* An error, with the buffers alive at the peak. Returns false. */
bool tn_refuse_plan(const Buffers *all, const Plan *plan, int64_t capacity);

/* storage.c: whether it is a plain function in a plain module, and so no kernel or coroutine. */
bool tn_is_host_function(Unit *u, OpId function);

/* Fills in each function's obstacle. */
void tn_find_obstacles(Planner *planner, Storage storage);

/* arena.c: makes the arena, and turns its buffers into views of it. The old ops stay, unused. */
void tn_build_arena(Planner *planner, Buffers *all, const Plan *plan, Storage storage);

/* Gives each call in the function the arenas that its callee asks for. */
void tn_supply_arenas(Planner *planner, uint32_t function);

#endif
