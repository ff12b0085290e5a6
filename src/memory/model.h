/* model.h: what is true of one function's buffers. Every pass and report decides from this.
 *
 *     graph.h      which values may refer to which buffers
 *     escape.h     how each leaves the function's sight, and who must free it
 *     size.h       how many bytes it takes
 *     lifetime.h   when its contents matter, and whether a loop carries it
 *     contents.h   which write a read sees
 *     clusters.h   which are linked through containers
 *     summary.h    what callers need to know of all that
 *
 * The graph and the escapes are found when a model is opened, and each other part when it is first
 * asked for. A model describes the IR as it was then. Within a batch of passes it is kept until one
 * changes the function; see pass/function_pass.h. */
#ifndef TENURE_MEMORY_MODEL_H
#define TENURE_MEMORY_MODEL_H

#include "analysis/nesting.h"
#include "analysis/tasks.h"
#include "memory/summary.h"

typedef struct Model {
    Arena *arena;
    Program *program;
    Unit *unit;
    uint32_t function; /* NO_NODE for a region of any other isolated op */
    Summary *summary;  /* The function's own; or an empty one. */
    uint64_t edits;

    const Flow *flow;
    Roots *roots;
    Tasks tasks;
    TokenWalk *token_walk;     /* NULL until a task has to be followed along its paths. */
    Arcs task_uses;            /* From each such task to a root that it uses. */
    Lists merge_inputs;        /* by merge or choice, once such a task uses one */
    VEC(TaskRun) unnamed_runs; /* Those whose buffer no value holds at some wait. */
    Handovers handovers;       /* The buffers that tasks still use when the function returns. */

    Arcs feeds;      /* From a root to one that may receive its buffer, through calls too. */
    Graph graph;     /* of those feeds */
    Escape *escapes; /* by root */

    Arcs uses;               /* From a root to a time; lifetime.h completes them. */
    Arcs distant_uses;       /* The same, for times that the root's own scope does not reach. */
    Arcs addresses;          /* From a root to the index of a value that is its buffer's address. */
    Arcs returned_addresses; /* From an argument's root to a set of results; see AddressSummary. */
    VEC(InputFree) frees;
    OpIds returns;        /* Those that can run. */
    Indices acting_times; /* Those of the ops that may access something. */

    /* From an exposed root to the node after the outermost op that runs it once, and after which
     * it may still be needed. It is there once the lifetimes are. */
    Arcs outlasting;
    bool has_shifts;
    bool has_unknown_exit; /* An undeclared op may leave the function, and return anything. */
    bool has_hooks;        /* Some op has a deallocator. */
    bool forks;            /* Some branch may take several of its edges. */

    /* Each of these is NULL until the function of its name is called. */
    const Nesting *nesting;
    struct Lifetimes *lifetimes;
    struct Origins *origins;
    struct Contents *contents;
    struct Sizes *sizes; /* tn_dimension fills it in. */
} Model;

typedef struct KeptModel {
    Arena *arena;
    Model *model; /* or NULL */
    bool is_open; /* A pass holds it. */

    /* This unit had no dead op when it had this count of edits. */
    const Unit *swept;
    uint64_t edits_at_sweep;
} KeptModel;

/* These give back the kept model's memory: at once; only if its function has changed; or only if it
 * is too large to be worth holding through a pass that does not read it. The first takes NULL for a
 * program too. */
void tn_drop_model(Program *program);
void tn_drop_stale_model(Program *program);
void tn_drop_large_model(Program *program);

/* The region is one of the unit's outermost, and has a block. The summaries of all that it calls
 * must be done. Close models in the opposite order, with the scratch arenas opened in between. */
Model *tn_model_open(Program *program, Unit *u, RegionId region);
Model *tn_function_model(Program *program, uint32_t function);
void tn_model_close(Model *model);

/* A model that belongs to the caller's arena. It adds nothing to its function's summary. */
Model *tn_model_build(Arena *arena, Program *program, Unit *u, RegionId region);

/* Adds what the model shows to its function's summary. */
void tn_summarize_model(Model *model);

const Nesting *tn_model_nesting(Model *model);

static inline RegionId function_region(const Function *function)
{
    return op_region(function->unit, function->op, 0);
}

static inline bool model_is_function(const Model *model)
{
    return model->function != NO_NODE;
}

static inline const Summary *model_callee(const Model *model, OpId call)
{
    return tn_callee_summary(model->program, model->unit, call);
}

#endif
