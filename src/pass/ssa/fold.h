/* fold.h: makes simplified terms from simplified parts. Equal terms come out as one, so that two
 * ways to the same condition can be seen to agree. */
#ifndef TENURE_PASS_SSA_FOLD_H
#define TENURE_PASS_SSA_FOLD_H

#include "analysis/terms.h"

typedef struct {
    Terms *terms;
    Arena *scratch;
    Indices first_users; /* by term: the first that had it as its newest part */
    IndexMap known;      /* from a hash to any other term */
    IndexMap of_value;   /* the first term that was folded for it */
} Folder;

/* A value has no parts, so its own term can serve. */
TermId tn_fold_value(Folder *f, TermId id);

/* An address, or an equality. */
TermId tn_fold_leaf(Folder *f, Term term);
TermId tn_fold_choice(Folder *f, TermId condition, TermId if_true, TermId if_false);

/* `merge` is what tn_fold_merge returned, or a merge whose inputs are not known yet (NULL). */
TermId tn_fold_param(Folder *f, TermId merge, uint32_t node);

/* The one term that all the inputs are, where it can stand for their merge. TERM_ANY if they do not
 * matter, and also, with `agree` cleared, if they need a merge. */
TermId tn_fold_common_input(const Folder *f, uint32_t meet, const TermId *inputs, bool *agree);

/* A merge, or a plain term that does as well. The inputs must last as long as the terms. */
TermId tn_fold_merge(Folder *f, uint32_t meet, const Type *type, TermId *inputs);

#endif
