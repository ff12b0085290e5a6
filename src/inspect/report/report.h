/* report.h: how much of each memory each function holds, and in which buffers. */
#ifndef TENURE_INSPECT_REPORT_REPORT_H
#define TENURE_INSPECT_REPORT_REPORT_H

#include "base/graph.h"
#include "ir/ir.h"
#include "tenure.h"

typedef VEC(tn_usage) Usages;

/* For each memory, the functions that use it, callees first; and then the globals. Unless it is
 * NULL, `functions` gets each one's index in the call graph, with none for the globals. */
Usages tn_find_usages(Arena *arena, const Module *module, tn_assumptions assumed,
                      Indices *functions);

#endif
