/* shaped.h: checks of ranks and sizes that ops on memrefs and on tensors share. */
#ifndef TENURE_DIALECT_SHAPED_H
#define TENURE_DIALECT_SHAPED_H

#include "dialect/common.h"

/* Checks that a required array of integers has one for each dimension, if the type is ranked. */
bool tn_verify_lists_each_dim(Verifier *v, const Unit *u, OpId op, Ref numbers, const Type *type);

#endif
