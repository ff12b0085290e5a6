/* out_params.h: the plan for turning results into out-parameters. All of it is made before any IR
 * changes.
 *
 * A result is *new* if it is always a buffer that nothing else refers to, and that the caller is to
 * free. The caller's own allocation then simply takes its place. Any other result is *shared*: a
 * copy can stand for it only while nothing writes to either, and needs a free of its own. */
#ifndef TENURE_PASS_SIGNATURE_OUT_PARAMS_H
#define TENURE_PASS_SIGNATURE_OUT_PARAMS_H

#include "memory/model.h"
#include "pass/build_memory.h"
#include "pass/signature/signature.h"

/* The pass's options. */
enum { ADD_RESULT_ATTR, HOIST_STATIC, HOIST_DYNAMIC, MODIFY_PUBLIC, ADD_CONTRACT, KEEP_BORROWED };

/* Why a copy of a buffer's elements may not be as good as the buffer. */
enum {
    DOUBT_PART = 1 << 0,      /* it may be a part of a larger one, or lie in another order */
    DOUBT_UNDEFINED = 1 << 1, /* it may be poison */
    DOUBT_SPECIAL = 1 << 2,   /* its allocation asks for more than a new one would */
};
typedef uint8_t Doubts;

/* What one return that can run gives for one result. */
typedef struct {
    OpId op;
    Allocators owner; /* the one to free it with once it is copied, or none */
    ValueIds named;   /* the allocations to free in its place */
    bool may_be_view; /* so the free takes its base */
    bool may_hoist;   /* if an allocation makes it, the out-parameter can take that one's place */
    OpIds frees;      /* of that allocation, on other paths; only its first exit lists them */
} Exit;

typedef struct {
    const Type *type; /* NULL if it stays a result */
    bool is_new;
    Doubts doubts;
    Allocator allocator;
    int64_t alignment;
    bool clamps_sizes; /* the function may stop the program before it uses a negative one */
    const Size *sizes; /* By dimension, if one is dynamic and the module calls the function. */
    VEC(Exit) exits;
    OpId *last_readers; /* if shared, by call: the op that its free follows, or none */
} OutParam;

typedef struct {
    const PassRun *run;
    Program *program;
    Signature *signatures; /* by function */
    OutParam **params;     /* by function and result; NULL if no result is a ranked memref */
    int64_t alignment;     /* the largest that any op of the module declares */
} Conversion;

static inline bool is_converted(const Conversion *c, uint32_t function)
{
    return c->params[function] && !c->signatures[function].obstacle;
}

static inline uint32_t param_count(const Conversion *c, uint32_t function)
{
    return c->program->summaries[function]->result_count;
}

/* results.c: fills in the function's `params`, but for their sizes and readers. */
void tn_study_results(Conversion *c, Model *model, uint32_t function);

/* owners.c */

/* Fills in the exit's `named`. False unless each new buffer that the returned root may be is
 * allocated in the entry block, and is still there to be freed. */
bool tn_find_named_frees(Arena *arena, const Model *model, uint32_t returned, Exit *exit);
void tn_free_at_exit(Unit *u, Allocator allocator, const Exit *exit, uint32_t result);

/* views.c */

/* By root. */
const Doubts *tn_find_doubts(const Conversion *c, const Model *model);

/* Keeps the results that a copy cannot stand for, and aligns those whose source is not known. */
void tn_settle_doubts(Conversion *c);

/* readers.c: keeps the shared results that some caller could tell from a copy. */
void tn_check_readers(Conversion *c);

/* result_sizes.c: finds the sizes that callers must allocate. */
void tn_find_sizes(Conversion *c, uint32_t function);

/* contract.c: says on each exported function how its caller must align the memory that it gives
 * the function to work in. */
void tn_state_alignment(const Conversion *c);

/* rewrite.c */
void tn_rewrite_calls(Conversion *c, uint32_t function);

/* Returns how many copies it makes. The calls inside the function must have been rewritten. */
uint32_t tn_rewrite_function(Conversion *c, uint32_t function);

#endif
