/* repeatable.c: what merging and hoisting both ask about an op. */
#include "analysis/stack_use.h"
#include "pass/optimise/optimise.h"

/* A call's buffer results belong to the caller, so each call makes its own. */
static bool makes_memory(const Subject *subject, OpId op)
{
    const Unit *u = subject->unit;
    const Summary *callee = tn_call_summary(subject->program, u, op);

    VEC_EACH(const Effect, effect, op_def(u, op)->effects)
        if (effect->kind == EFFECT_ALLOCATE)
            return true;
    return callee && (callee->allocates || op_gives(u, op, type_is_buffer));
}

static bool is_plain_region(const Subject *subject, RegionId region)
{
    const Unit *u = subject->unit;
    FOR_EACH_BLOCK(block, u, region) {
        FOR_EACH_OP(op, u, block)
            if (op_region_count(u, op) || op_successor_count(u, op) || makes_memory(subject, op) ||
                ref_exists(op_def(u, op)->returns) || !subject->flow->op_times[op.index])
                return false;
    }
    return !region_has_many_blocks(u, region);
}

bool tn_op_takes_stack(const Subject *subject, OpId op)
{
    const Unit *u = subject->unit;
    if (op_body(u, op) == u)
        FOR_EACH_CHILD(inner, u, op)
            if (op_lowers_to_stack(u, inner))
                return true;
    return op_lowers_to_stack(u, op);
}

/* Where the stack is restored, a result that points into it may be gone by the next run. */
bool tn_op_is_repeatable(const Subject *subject, OpId op)
{
    const Unit *u = subject->unit;
    if (!op_result_count(u, op) || op_has_trait(u, op, TRAIT_TERMINATOR | TRAIT_SYMBOL) ||
        subject->contents->holds_accesses[op.index] || tn_op_is_fixed(u, op) ||
        (subject->restores_stack && tn_op_takes_stack(subject, op)))
        return false;
    if (def_does_nothing(op_def(u, op)))
        return true;
    Span accesses = op_accesses(subject, op);
    for (uint32_t i = 0; i < accesses.count; i++)
        if (access_at(subject->aliasing, accesses.first + i)->mod_ref != MAY_READ)
            return false;
    for (uint32_t i = 0; i < op_region_count(u, op); i++)
        if (!is_plain_region(subject, op_region(u, op, i)))
            return false;
    return !makes_memory(subject, op);
}

bool tn_op_is_anchored(const Subject *subject, OpId op)
{
    const Unit *u = subject->unit;
    const Summary *callee = tn_call_summary(subject->program, u, op);
    FOR_EACH_CHILD(inner, u, op)
        if (op_has_trait(u, inner, TRAIT_ANCHORED))
            return true;
    return op_has_trait(u, op, TRAIT_ANCHORED) || op_def(u, op)->parents.count ||
           (callee && callee->anchored);
}

bool tn_reads_are_unchanged(const Subject *subject, OpId op, uint32_t time)
{
    Span accesses = op_accesses(subject, op);
    for (uint32_t i = 0; i < accesses.count; i++)
        if (!tn_unchanged_since(subject->contents, accesses.first + i, time))
            return false;
    return true;
}

void tn_remark_on_change(const Subject *subject, OpId op, const char *undone)
{
    const Unit *u = subject->unit;
    OpId obstacle = subject->contents->obstacle;
    if (!u->ctx->remarks)
        return;
    tn_op_report(u, op, SEVERITY_REMARK, "'%.*s' is not %s, since %s",
                 TEXT_ARG(op_def(u, op)->name), undone,
                 EXISTS(obstacle) ? "what it reads may change" : "too many writes lie in the way");
    if (EXISTS(obstacle))
        tn_op_report(u, obstacle, SEVERITY_NOTE, "this may change it");
}
