/* callee.h: the syntax of a call whose callee is a symbol or a value. The hook's first two
 * arguments are the optional symbol and the operands. */
#ifndef TENURE_DIALECT_CALLEE_H
#define TENURE_DIALECT_CALLEE_H

#include "dialect/common.h"

enum { CALLEE, OPERANDS, AFTER_OPERANDS };

/* With no symbol, the first operand is what is called, and so is no argument. */
Span tn_call_arguments(const Unit *u, OpId op, const Call *call);

/* callee ::= (symbol | value) '(' values ')' */
bool tn_parse_callee(Parser *p, Draft *d, const Call *call);
void tn_print_callee(Printer *p, const Unit *u, OpId op, const Call *call);

#endif
