/* escapes.h: where an op sends a pointer that no view, choice or merge accounts for. */
#ifndef TENURE_ANALYSIS_ESCAPES_H
#define TENURE_ANALYSIS_ESCAPES_H

#include "analysis/flow.h"
#include "analysis/touches.h"

/* Give the first three members, and use one for all of an op's operands. */
typedef struct {
    const Flow *flow;
    Summaries *summaries;
    OpId op;
    bool judged, keeps_all;
    const Summary *callee;
} Escapes;

/* Some of DEED_KEEPS, DEED_RETURNS and DEED_SHARES. The op must be one that can run. */
Deeds tn_operand_escapes(Escapes *escapes, uint32_t operand);

#endif
