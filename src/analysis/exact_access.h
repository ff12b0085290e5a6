/* exact_access.h: an op as the load, store or fill that its definition says it is. */
#ifndef TENURE_ANALYSIS_EXACT_ACCESS_H
#define TENURE_ANALYSIS_EXACT_ACCESS_H

#include "ir/ir.h"

typedef enum { ACCESS_NONE, ACCESS_LOAD, ACCESS_STORE, ACCESS_FILL } AccessKind;

typedef struct {
    AccessKind kind;
    ValueId value, address;
    uint32_t operand;   /* the place of the address */
    Span indices;       /* among the operands */
    const Attr *map;    /* from the indices to the subscripts, or NULL if they are the subscripts */
    bool wide;          /* the value covers several elements */
    const Attr *spread; /* With the value's type, it says which elements. It may be NULL. */
} OpAccess;

/* ACCESS_NONE too if the address is a tensor, or the op is masked or may reach out of bounds. An
 * access may have further effects, as when it is volatile. */
OpAccess tn_access_of(const Unit *u, OpId op);

/* Whether the op is in a region that gives it another sense, such as a mask. */
bool tn_op_is_fixed(const Unit *u, OpId op);

#endif
