/* variables.h: turns variables that are written and read at places in the flow graph into terms.
 * The reads and writes of one node must be given in their order, and without those of another node
 * in between. Nodes can come in any order. */
#ifndef TENURE_PASS_SSA_VARIABLES_H
#define TENURE_PASS_SSA_VARIABLES_H

#include "pass/ssa/terms.h"

typedef struct {
    Terms *terms;
    VEC(struct Variable) variables;
    VEC(struct Event) events;
} Variables;

/* A new variable, which can be used only where `node` dominates. Write it there first. */
uint32_t tn_variable_declare(Variables *vars, uint32_t node, const Type *type);
void tn_variable_write(Variables *vars, uint32_t node, uint32_t variable, TermId term);

/* The result may be a placeholder, which tn_variables_resolve fills in. */
TermId tn_variable_read(Variables *vars, uint32_t node, uint32_t variable);
void tn_variables_resolve(Variables *vars);

#endif
