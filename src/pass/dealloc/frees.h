/* frees.h: puts the planned frees into the IR. */
#ifndef TENURE_PASS_DEALLOC_FREES_H
#define TENURE_PASS_DEALLOC_FREES_H

#include "pass/dealloc/ownership.h"
#include "pass/ssa/emit.h"

/* Adds to the convention's `guarded_frees` the calls that it leaves without a callee. */
void tn_emit_frees(const Ownership *o, Emitter *e);

/* Gives those calls their callees. This changes the symbol table, which threads share. */
void tn_add_free_functions(Conventions *all, Unit *u, const Convention *convention);

#endif
