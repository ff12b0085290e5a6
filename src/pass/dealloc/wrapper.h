/* wrapper.h: spares a module's own calls the copies that the ABI would force on a function that
 * code elsewhere can link to.
 *
 * Such a function is first free to have any convention. If it then does not happen to meet the ABI,
 * its body becomes an inner function, which the module calls, and its name goes to a wrapper for
 * all others. */
#ifndef TENURE_PASS_DEALLOC_WRAPPER_H
#define TENURE_PASS_DEALLOC_WRAPPER_H

#include "pass/dealloc/convention.h"

/* Whether a plain call can forward to the function. */
bool tn_can_wrap(const Function *function);

/* Whether the function's convention, now fixed, falls short of the ABI that outsiders expect. */
bool tn_needs_wrapper(const Conventions *all, uint32_t function);

/* Adds the wrapper, which keeps the ABI and is still to be deallocated, and returns its index. */
uint32_t tn_add_wrapper(Conventions *all, uint32_t function);

/* Gives the function its inner name. Any wrapper must have been added first. */
void tn_make_inner(Conventions *all, uint32_t function);

/* Renames the callee of each call to an inner function. No callee can be looked up afterwards. */
void tn_call_inner_functions(Conventions *all);

#endif
