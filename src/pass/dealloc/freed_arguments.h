/* freed_arguments.h: takes over from callees that free their arguments on some paths only. */
#ifndef TENURE_PASS_DEALLOC_FREED_ARGUMENTS_H
#define TENURE_PASS_DEALLOC_FREED_ARGUMENTS_H

#include "pass/dealloc/convention.h"
#include "pass/pass.h"

/* Gives the callers that own such arguments a copy of the function that only borrows them. The
 * copies join the run's units. */
void tn_spare_freed_arguments(PassRun *run, Signatures signatures);

/* A call, and the function that it names. */
typedef struct {
    Unit *unit;
    OpId op;
    uint32_t callee;
} FreeingCall;
typedef VEC(FreeingCall) FreeingCalls;

/* partial_frees.c: the calls that may free an argument which is borrowed, or which the program does
 * not free on every path. There are none unless some are of the second kind. */
FreeingCalls tn_find_partial_frees(const PassRun *run, Program *program);

#endif
