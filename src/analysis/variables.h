/* variables.h: turns variables that are written and read at places in the flow graph into terms.
 * A variable's reads and writes in one node must be given in their order, and without those of
 * another node in between. Nodes can come in any order. */
#ifndef TENURE_ANALYSIS_VARIABLES_H
#define TENURE_ANALYSIS_VARIABLES_H

#include "analysis/frontiers.h"
#include "analysis/terms.h"

typedef struct {
    uint32_t variable;
    TermId term;
} VariableMerge;

typedef struct {
    Terms *terms;
    Arena *arena; /* for all but the terms and `merges`, so it can go once they are resolved */
    VEC(struct Variable) variables;
    VEC(VariableMerge) merges; /* those that some read depends on */
    uint32_t resolved;         /* how many variables are done */
    Frontiers frontiers;       /* these two are made when they are first needed */
    uint32_t *merged_for;      /* by node: the last variable, plus one, that got a merge there */
} Variables;

/* A new variable, which can be used only where `node` dominates. Write it there first. */
uint32_t tn_variable_declare(Variables *vars, uint32_t node, const Type *type);
void tn_variable_write(Variables *vars, uint32_t node, uint32_t variable, TermId term);

/* The result may be a placeholder, which tn_variables_resolve fills in. */
TermId tn_variable_read(Variables *vars, uint32_t node, uint32_t variable);

/* Finishes the variables declared since the last call, at a cost that depends on them alone. */
void tn_variables_resolve(Variables *vars);

#endif
