/* wrapper.h: spares a module's own calls the copies that the ABI would force on a public function.
 *
 * Such a function is first treated as private. If it then does not happen to meet the ABI, its body
 * becomes a private function, which the module calls, and its name goes to a wrapper for all
 * others. */
#ifndef TENURE_PASS_DEALLOC_WRAPPER_H
#define TENURE_PASS_DEALLOC_WRAPPER_H

#include "pass/dealloc/convention.h"

/* Whether lowering will give the function an entry for C, even if it is private. */

/* Whether nothing about the function could tell a wrapper from the function itself. */
bool tn_can_wrap(const Function *function);

/* Whether the function's convention, now fixed, falls short of the ABI that outsiders expect. */
bool tn_needs_wrapper(const Conventions *all, uint32_t function);

/* Adds the wrapper, which keeps the ABI and is still to be deallocated, and returns its index. */
uint32_t tn_add_wrapper(Conventions *all, uint32_t function);

/* Renames the callee of each call to a wrapped function. No callee can be looked up afterwards. */
void tn_call_inner_functions(Conventions *all);

#endif
