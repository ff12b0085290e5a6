/* build_function.h: makes the functions and globals that passes add for a module's own use. */
#ifndef TENURE_PASS_BUILD_FUNCTION_H
#define TENURE_PASS_BUILD_FUNCTION_H

#include "analysis/calls.h"
#include "pass/build.h"

/* Builds a private function with no results, marked as internal. Returns a builder that puts ops
 * before its return. */
Builder tn_build_internal_function(Builder *b, const Attr *name, Types inputs);

/* Makes a function private under this name, with a linkage that keeps it from clashing with another
 * file's. */
void tn_make_internal(Unit *u, OpId function, const Attr *name);

/* Builds a function after `inner`, with its name and with the signature that the call graph found,
 * whose first op calls that name and whose second returns. The caller must then rename `inner`. */
Function tn_build_wrapper(Arena *arena, const Function *inner);

/* Builds a private global before a symbol. With no `initial` value it is uninitialized. */
OpId tn_build_private_global(OpRef beside, const Attr *name, const Type *type, const Attr *initial);
ValueId tn_build_global_address(Builder *b, const Attr *name, const Type *type);

/* The op that holds the unit, and stands in a symbol table. */
OpRef tn_symbol_around(const Unit *u);

#endif
