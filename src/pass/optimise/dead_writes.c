/* dead_writes.c: erases ops whose every write is to memory that nobody reads afterwards. */
#include "pass/optimise/optimise.h"

/* Marks come in pairs, such as the start and end of a lifetime, and go only with their memory. */
static bool can_go(const Subject *subject, OpId op)
{
    const Unit *u = subject->unit;
    const Summary *callee = tn_call_summary(subject->summaries, u, op);
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        if (value_is_used(u, op_result(u, op, i)))
            return false;
    return !op_has_trait(u, op, TRAIT_TERMINATOR | TRAIT_SYMBOL) && !tn_op_is_fixed(u, op) &&
           !op_def(u, op)->slot_use.marked.count && !subject->versions->holds_touches[op.index] &&
           !(callee && callee->may_not_return);
}

static bool only_writes_in_vain(const Subject *subject, OpId op)
{
    Span touches = op_touches(subject, op);
    bool writes = false;
    for (uint32_t i = touches.first; i < touches.first + touches.count; i++) {
        const Touch *touch = touch_at(subject->aliasing, i);
        if (touch->deeds & DEED_FREES ||
            (touch->deeds & DEED_WRITES && touch->reach != REACH_VALUE))
            return false;
        writes |= touch->deeds & DEED_WRITES;
    }
    if (!writes || !can_go(subject, op))
        return false;
    for (uint32_t i = touches.first; i < touches.first + touches.count; i++)
        if (touch_at(subject->aliasing, i)->deeds & DEED_WRITES &&
            !tn_write_is_dead(subject->versions, i))
            return false;
    return true;
}

/* A fresh analysis knows more if a pointer has been replaced, or an allocation has lost a read. */
static bool is_out_of_date(const Subject *subject)
{
    const Unit *u = subject->unit;
    const Origins *origins = subject->aliasing->origins;
    VEC_EACH(const Pointer, pointer, origins->pointers) {
        OpId op = EXISTS(pointer->value) ? value_defining_op(u, pointer->value) : (OpId){0};
        if (EXISTS(op) && op_is_erased(u, op))
            return true;
        if (pointer->kind == ORIGIN_ALLOCATION && pointer->deeds & DEED_WRITES)
            return true;
    }
    return false;
}

bool tn_may_have_dead_writes(const Subject *subject)
{
    if (is_out_of_date(subject))
        return true;
    OpId judged = {0};
    VEC_EACH(const Touch, touch, subject->aliasing->origins->touches) {
        if (!(touch->deeds & DEED_WRITES) || SAME(touch->op, judged) ||
            op_is_erased(subject->unit, touch->op))
            continue;
        if (only_writes_in_vain(subject, judged = touch->op))
            return true;
    }
    return false;
}

/* Latest first, since an erased copy no longer reads its source. */
uint32_t tn_remove_dead_writes(const Subject *subject)
{
    uint32_t erased = 0;
    for (uint32_t time = subject->flow->moments.count; time-- > 1;) {
        OpId op = subject->flow->moments.at[time].op;
        if (EXISTS(op) && !op_is_erased(subject->unit, op) && only_writes_in_vain(subject, op)) {
            tn_op_erase(subject->unit, op);
            erased++;
        }
    }
    return erased;
}
