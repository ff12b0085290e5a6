/* read_folding.c: the statements that say how an op may be simplified. */
#include "opdef/reader.h"

bool tn_read_folding(Reader *r)
{
    Folding *folding = &r->op->folding;
    if (tn_read_accept(r, "folds"))
        VEC_PUSH(r->arena, folding->folds, tn_read_call(r));
    else if (tn_read_accept(r, "picks"))
        folding->picks = tn_read_call(r);
    else if (tn_read_accept(r, "becomes"))
        folding->becomes = tn_read_token(r, TOKEN_WORD, "the name of an op");
    else if (tn_read_accept(r, "sees-through"))
        VEC_PUSH(r->arena, folding->retyped, tn_read_ref(r, AN_OPERAND));
    else if (tn_read_accept(r, "labels-block"))
        folding->is_label = true;
    else
        return false;
    return true;
}
