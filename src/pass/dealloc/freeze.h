/* freeze.h: keeps frees from branching on poison.
 *
 * A select on poison is well defined as long as nothing uses its result, but a branch on poison is
 * not. So where the frees follow a select, its condition is frozen, for every user at once. */
#ifndef TENURE_PASS_DEALLOC_FREEZE_H
#define TENURE_PASS_DEALLOC_FREEZE_H

#include "pass/dealloc/identity.h"

/* The conditions that the plan relies on, and that the program itself may not. Ask before the IR
 * changes. */
ValueIds tn_doubtful_conditions(const Identities *ids);

void tn_freeze_conditions(const Model *model, ValueIds conditions);

#endif
