/* mixed.h: lists of sizes or offsets in which each item is a number or a value, as in [4, %n].
 * An attribute holds the numbers, with DYNAMIC wherever the next operand of a group belongs. */
#ifndef TENURE_DIALECT_MIXED_H
#define TENURE_DIALECT_MIXED_H

#include "dialect/common.h"

/* `brackets` is "[]" or "()". Appends to both lists. */
bool tn_parse_mixed(Parser *p, const char *brackets, ValueRefs *values, Ints *numbers);
void tn_print_mixed(Printer *p, const Unit *u, OpId op, const char *brackets, Span values,
                    const Attr *numbers);
bool tn_verify_mixed(Verifier *v, const Unit *u, OpId op, Ref values, Ref numbers);

#endif
