/* dead_writes.c: erases ops whose every write is to memory that nobody reads afterwards. The model
 * says so of a write if each path covers it, or ends its buffer, before any read:
 *
 *     memref.store %x, %a[%i]              goes
 *     linalg.fill ins(%y) outs(%a) */
#include "pass/optimise/optimise.h"

/* Marks come in pairs, such as the start and end of a lifetime, and go only with their memory. */
static bool can_go(const Subject *subject, OpId op)
{
    const Unit *u = subject->unit;
    const Summary *callee = tn_call_summary(subject->program, u, op);
    return !op_is_used(u, op) && !op_has_trait(u, op, TRAIT_TERMINATOR | TRAIT_SYMBOL) &&
           !tn_op_is_fixed(u, op) && !op_def(u, op)->slot_use.marked.count &&
           !subject->contents->holds_accesses[op.index] && !(callee && callee->may_not_return);
}

static bool only_writes_in_vain(const Subject *subject, OpId op)
{
    Span accesses = op_accesses(subject, op);
    bool writes = false;
    for (uint32_t i = accesses.first; i < accesses.first + accesses.count; i++) {
        const Access *access = access_at(subject->aliasing, i);
        if (access->mod_ref & MAY_FREE ||
            (access->mod_ref & MAY_WRITE && access->reach != REACH_VALUE))
            return false;
        writes |= access->mod_ref & MAY_WRITE;
    }
    if (!writes || !can_go(subject, op))
        return false;
    for (uint32_t i = accesses.first; i < accesses.first + accesses.count; i++)
        if (access_at(subject->aliasing, i)->mod_ref & MAY_WRITE &&
            !tn_write_is_dead(subject->contents, i))
            return false;
    return true;
}

/* A fresh analysis knows more if a pointer has been replaced, or an allocation has lost a read. */
static bool is_out_of_date(const Subject *subject)
{
    const Unit *u = subject->unit;
    const Origins *origins = subject->aliasing->origins;
    VEC_EACH(const ValueId, value, origins->roots->values)
        if (EXISTS(value_defining_op(u, *value)) && op_is_erased(u, value_defining_op(u, *value)))
            return true;
    VEC_EACH(const Pointer, pointer, origins->pointers)
        if (pointer->kind == ORIGIN_ALLOCATION && pointer->mod_ref & MAY_WRITE)
            return true;
    return false;
}

bool tn_may_have_dead_writes(const Subject *subject)
{
    if (is_out_of_date(subject))
        return true;
    OpId judged = {0};
    VEC_EACH(const Access, access, subject->aliasing->origins->accesses) {
        if (!(access->mod_ref & MAY_WRITE) || SAME(access->op, judged) ||
            op_is_erased(subject->unit, access->op))
            continue;
        if (only_writes_in_vain(subject, judged = access->op))
            return true;
    }
    return false;
}

/* Latest first, since an erased copy no longer reads its source. */
uint32_t tn_remove_dead_writes(const Subject *subject)
{
    uint32_t erased = 0;
    for (uint32_t time = subject->flow->moments.count; time-- > 1;) {
        OpId op = op_at_time(subject->flow, time);
        if (EXISTS(op) && !op_is_erased(subject->unit, op) && only_writes_in_vain(subject, op)) {
            tn_op_erase(subject->unit, op);
            erased++;
        }
    }
    return erased;
}
