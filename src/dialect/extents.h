/* extents.h: the hooks' answers to how far each counter of a loop runs; see `extent` in Hook. */
#ifndef TENURE_DIALECT_EXTENTS_H
#define TENURE_DIALECT_EXTENTS_H

#include "dialect/common.h"

bool tn_counted_extent(const Unit *u, OpId op, const Call *call, uint32_t counter,
                       CounterBound *extent);
bool tn_mapped_extent(const Unit *u, OpId op, const Call *call, uint32_t counter,
                      CounterBound *extent);

#endif
