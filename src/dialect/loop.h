/* loop.h: the counters and carried values that loops of several dialects share. */
#ifndef TENURE_DIALECT_LOOP_H
#define TENURE_DIALECT_LOOP_H

#include "dialect/common.h"

/* `(%i, %j)`: zero or more arguments of type index. Appends. */
bool tn_parse_counters(Parser *p, Arguments *arguments);
void tn_print_counters(Printer *p, const Unit *u, BlockId body, Span arguments);

/* `keyword(%argument = %init, ...) -> (types)`, if the keyword comes next. Appends. */
bool tn_parse_carried(Parser *p, const char *keyword, Arguments *arguments, ValueRefs *inits,
                      Types *types);

/* The same after a space, or nothing if `inits` is empty. */
void tn_print_carried(Printer *p, const Unit *u, OpId op, const char *keyword, BlockId body,
                      Span inits);

/* The body's arguments are `count` indices, and then one for each of `carried`. */
bool tn_verify_counters(Verifier *v, const Unit *u, OpId op, BlockId body, uint32_t count,
                        Types carried);

#endif
