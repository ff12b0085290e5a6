/* function.h: the signature syntax that the functions of all dialects share. */
#ifndef TENURE_DIALECT_FUNCTION_H
#define TENURE_DIALECT_FUNCTION_H

#include "dialect/common.h"

typedef struct {
    Arguments arguments; /* empty unless they are named */
    Types inputs, results;
    const Attr *input_attrs, *result_attrs; /* arrays of dictionaries, or NULL if all are empty */
    bool variadic;                          /* the inputs end with `...` */
} Signature;

/* From three arguments of the call, starting at `first`: a function type, the inputs' attributes
 * and the results' attributes. */
Signature tn_read_signature(const Unit *u, OpId op, const Call *call, uint32_t first);

/* `(%a: t {...}, ...) -> (t {...}, ...)`, with or without the names. */
bool tn_parse_signature(Parser *p, Signature *signature);

/* The inputs are named after the arguments of `entry`, a block of `body`, if there is one. */
void tn_print_signature(Printer *p, const Unit *body, BlockId entry, const Signature *signature);

/* What ends a function: its other attributes, and the region at `place` unless that is empty. */
void tn_print_function_body(Printer *p, const Unit *u, OpId op, uint32_t place);

/* Whether the attribute lists survive printing: each is absent, or has a dictionary that is not
 * empty. */
bool tn_signature_fits(const Signature *signature);

/* Checks the attribute lists, and that the op's first region starts with the inputs. */
bool tn_verify_signature(Verifier *v, const Unit *u, OpId op, const Signature *signature);

#endif
