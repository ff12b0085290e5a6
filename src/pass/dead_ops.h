/* dead_ops.h: erases what nothing needs. Several passes end with this. */
#ifndef TENURE_PASS_DEAD_OPS_H
#define TENURE_PASS_DEAD_OPS_H

#include "memory/model.h"

/* Erases ops that nothing needs, and buffers that are only written or freed, with whatever that
 * leaves unused. Dead cycles stay. Returns how many ops it erased. */
uint32_t tn_remove_dead_ops(Program *program, Unit *u);

/* Erases these frees, and the tests that only guarded them. */
void tn_erase_frees(Unit *u, OpIds frees);

#endif
