/* callees.c: looks up what is known of functions so far. It works out no summary. */
#include "memory/uses.h"

static const Summary UNSEEN = {.keeps_abi = true, .is_unseen = true, .is_opaque = true};
static const ResultSummary UNSEEN_RESULT = {.may_be_unknown = true};

Synchronization tn_synchronization(Program *program)
{
    if (!program->synchronizes)
        program->synchronizes = tn_find_synchronizing(program->arena, &program->calls);
    return (Synchronization){&program->calls, program->synchronizes};
}

const Summary *tn_callee_summary(Program *program, const Unit *u, OpId call)
{
    KnownCallee *last = &program->last_callee;
    const Attr *symbol = callee_symbol(u, call);
    if (u == last->unit && symbol == last->symbol && !u->has_tables)
        return program->summaries[last->function];
    uint32_t callee = tn_callee(&program->calls, u, call);
    if (callee != NO_NODE && symbol)
        *last = (KnownCallee){u, symbol, callee};
    return callee == NO_NODE ? &UNSEEN : program->summaries[callee];
}

ArgumentSummary tn_argument_summary(const Summary *summary, uint32_t place)
{
    return place < summary->argument_count ? summary->arguments[place] : (ArgumentSummary){0};
}

const ResultSummary *tn_result_summary(const Summary *summary, uint32_t place)
{
    return place < summary->result_count ? &summary->results[place] : &UNSEEN_RESULT;
}
