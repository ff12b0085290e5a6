/* linalg_body.h: the bodies that linalg's custom syntax leaves out, or gives in short. */
#ifndef TENURE_DIALECT_LINALG_BODY_H
#define TENURE_DIALECT_LINALG_BODY_H

#include "dialect/common.h"

/* Builds the body that the op's formula implies, once its operands' types and attributes are read.
 */
bool tn_linalg_build_body(Parser *p, Draft *d);

/* Whether a verified op has the very body that would be built for it. */
bool tn_linalg_has_implied_body(const Unit *u, OpId op);

/* What the one op in a short body takes: the inputs, or the output and then the inputs. */
typedef enum { PAYLOAD_MAPS, PAYLOAD_REDUCES } PayloadKind;

/* Builds a body around `payload`, an op of which only the name and attributes have been read. */
bool tn_linalg_build_payload(Parser *p, Draft *d, Draft *payload, PayloadKind kind);

/* The op from which the above would build this verified op's body, or none. */
OpId tn_linalg_payload(const Unit *u, OpId op, PayloadKind kind);

#endif
