/* terms.h: values that a pass plans to have, before any of them is in the IR.
 *
 * A pass describes what it needs as a graph of terms: existing values, choices between terms, and
 * merges where control flow joins. The graph may have cycles, and most of it may be needless.
 * simplify.c reduces the part that is wanted, and emit.h puts what remains into the IR. */
#ifndef TENURE_ANALYSIS_TERMS_H
#define TENURE_ANALYSIS_TERMS_H

#include "analysis/flow.h"

/* clang-format off */
typedef struct { uint32_t index; } TermId;
/* clang-format on */
typedef VEC(TermId) TermIds;

/* No term at all stands for a value that does not matter, as on a path that is never taken. */
#define TERM_ANY ((TermId){0})
#define TERM_FALSE ((TermId){1})
#define TERM_TRUE ((TermId){2})

typedef enum {
    TERM_CONSTANT,
    TERM_VALUE,   /* `value` */
    TERM_ADDRESS, /* of the buffer `value` */
    TERM_EQUAL,   /* of two operands */
    TERM_CHOICE,  /* operands: a condition, the term if it holds, and the term if not */
    TERM_MERGE,   /* at `node`, with an input for each predecessor; it is no value by itself */
    TERM_PARAM,   /* `merge`, as the parameter that `node` would have for it */
    TERM_COPY,    /* of its operand, which can be filled in later */
} TermKind;

typedef struct {
    TermKind kind : 3;
    unsigned time : 29; /* when a simplified term can first be computed; 0 for a constant */
    union {
        TermId operands[3];
        ValueId value;
        struct __attribute__((packed, aligned(4))) { /* terms are a large pass's largest table */
            uint32_t node;
            union {
                TermId *inputs;
                TermId merge;
            };
        };
    };
    const Type *type;
} Term;

typedef struct {
    Arena *arena;
    const Flow *flow;
    VEC(Term) all;
    TermId *simplified; /* by term, once tn_terms_simplify has run */
} Terms;

Terms tn_terms(Arena *arena, const Flow *flow);

static inline Term *term_at(const Terms *terms, TermId term)
{
    return &terms->all.at[term.index];
}

TermId tn_term_add(Terms *terms, Term term);
TermId tn_term_value(Terms *terms, ValueId value);
TermId tn_term_address(Terms *terms, ValueId buffer);
TermId tn_term_equal(Terms *terms, TermId a, TermId b);
TermId tn_term_choice(Terms *terms, TermId condition, TermId if_true, TermId if_false);

/* Every input starts as `initial`. A node's input is at its `slot`. */
TermId tn_term_merge(Terms *terms, uint32_t meet, const Type *type, TermId initial);
TermId tn_term_param(Terms *terms, TermId merge, uint32_t node);

/* The nodes that get a parameter for a merge at `*meet`: itself or, since a junction holds no ops,
 * those that follow it. */
IndexList tn_merge_targets(const Flow *flow, const uint32_t *meet);

TermId tn_term_placeholder(Terms *terms, const Type *type);

static inline void term_fill(Terms *terms, TermId placeholder, TermId term)
{
    term_at(terms, placeholder)->operands[0] = term;
}

static inline TermId term_and(Terms *terms, TermId a, TermId b)
{
    return tn_term_choice(terms, a, b, TERM_FALSE);
}

static inline TermId term_or(Terms *terms, TermId a, TermId b)
{
    return tn_term_choice(terms, a, TERM_TRUE, b);
}

static inline bool term_is_constant(TermId term)
{
    return SAME(term, TERM_FALSE) || SAME(term, TERM_TRUE);
}

/* The terms that one is made from, some of which may be none. */
TermIds tn_term_parts(const Terms *terms, Term *term);

static inline TermId term_simplified(const Terms *terms, TermId term)
{
    return terms->simplified[term.index];
}

#endif
