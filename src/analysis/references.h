/* references.h: finds the symbols that an attribute or a type names, unread dialect text included.
 */
#ifndef TENURE_ANALYSIS_REFERENCES_H
#define TENURE_ANALYSIS_REFERENCES_H

#include "ir/ir.h"

typedef struct {
    Context *ctx;
    Arena *arena;
    Attrs found;      /* for the caller to use and empty */
    IndexMap seen;    /* pairs of a scope and an attribute */
    IndexMap numbers; /* It numbers scopes and attributes, to make those pairs. */
} References;

/* Adds to `found`. `scope` is any pointer that stands for where the symbols will be looked up: what
 * was searched for a scope before is passed over. The attribute may be NULL. */
void tn_find_references(References *references, const void *scope, const Attr *attr);

/* The set of names, as strings, that the module's aliases refer to. Any unread text may name an
 * alias, so these count as used in every symbol table. */
IndexMap tn_aliased_names(References *references, const Module *module);

#endif
