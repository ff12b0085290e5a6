/* pointers.h: deallocation of a dialect's own pointers, where its definition asks for it. */
#ifndef TENURE_PASS_DEALLOC_POINTERS_H
#define TENURE_PASS_DEALLOC_POINTERS_H

#include "pass/pass.h"

/* Returns how many frees it has added. */
uint64_t tn_free_pointers(const PassRun *run);

#endif
