/* read_folding.c: the statements that say how an op may be simplified. */
#include "opdef/reader.h"

static void read_becomes(Reader *r)
{
    r->op->folding.becomes = tn_read_token(r, TOKEN_WORD, "the name of an op");
    if (!r->is_built_in)
        VEC_PUSH(r->arena, r->mentions, (Mention){TO_STAND_IN, .op = r->op->folding.becomes});
}

bool tn_read_folding(Reader *r)
{
    Folding *folding = &r->op->folding;
    if (tn_read_accept(r, "folds"))
        VEC_PUSH(r->arena, folding->folds, tn_read_call_in(r, IN_FOLDS));
    else if (tn_read_accept(r, "picks"))
        folding->picks = tn_read_call_in(r, IN_PICKS);
    else if (tn_read_accept(r, "becomes"))
        read_becomes(r);
    else if (tn_read_accept(r, "sees-through"))
        VEC_PUSH(r->arena, folding->retyped, tn_read_ref(r, AN_OPERAND));
    else if (tn_read_accept(r, "labels-block"))
        folding->is_label = true;
    else
        return false;
    return true;
}
