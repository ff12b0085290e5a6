/* emit.h: puts simplified terms into the IR, and finds the place in the IR for a time.
 * Each term is computed once, as early as it can be, where it dominates every possible use. A merge
 * becomes a block argument, or one more item in each list that its junction ties together. */
#ifndef TENURE_PASS_SSA_EMIT_H
#define TENURE_PASS_SSA_EMIT_H

#include "pass/build.h"
#include "pass/ssa/simplify.h"

typedef struct {
    const char *name, *index_name; /* for new values, and for those of type index; or NULL */

    /* The role of the op that stands for TERM_ANY. Without this, it is a constant zero. */
    const char *(*undefined_role)(const void *user, const Type *type);
    const void *user;
} EmitStyle;

typedef struct {
    Unit *unit;
    const Terms *terms;
    EmitStyle style;
    ValueId *values;    /* by term; for a merge, one more than its place among those of its node */
    IndexMap constants; /* from a sealed scope and a constant to its value */
    IndexMap types;     /* numbers the types of those constants */
    ValueId *params;    /* by node: its first new parameter, after which the others are numbered */
    uint32_t param_count;
    IndexMap opened; /* from a node that had no block to its opening, plus one */
    VEC(Cursor) openings;
    Span *passed; /* by node: the inputs that it is to pass on top of what it does */
    ValueIds inputs;
    bool *split; /* by node: an edge that has become a block */
} Emitter;

/* Emits the wanted terms, which have been simplified, and all that they need. */
Emitter tn_emit_terms(Unit *u, const Terms *terms, TermIds wanted, EmitStyle style);

/* The value of a wanted term, for use in `node`. */
ValueId tn_emitted(Emitter *e, TermId term, uint32_t node);

/* A value of this type that does not matter, for use in `node`. */
ValueId tn_emitted_any(Emitter *e, const Type *type, uint32_t node);

/* The value of a term that was simplified, if it is in the IR though it may not have been wanted.
 */
ValueId tn_emitted_already(const Emitter *e, TermId term);

/* The parameter that one of its targets has got for a merge, or none if the merge was needless. */
ValueId tn_emitted_param(const Emitter *e, TermId merge, uint32_t target);

/* Puts ops at a time that has room, after any that were put there before. Splits an edge, or fills
 * an empty region, if it must. */
Builder tn_emit_at(Emitter *e, uint32_t time, OpId cause);

/* Gives the merges their inputs. Call it last; it no longer needs the list of terms. */
void tn_emit_finish(Emitter *e);

#endif
