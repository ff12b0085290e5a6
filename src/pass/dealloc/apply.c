/* apply.c: carries out a plan: emits the flags that it needs, then its copies and frees. */
#include "pass/build_memory.h"
#include "pass/dealloc/frees.h"
#include "pass/dealloc/freeze.h"

static uint32_t claims_per_return(const Ownership *o)
{
    return o->model->returns.count ? o->claims.count / o->model->returns.count : 0;
}

static Truth truth_on_every_return(const Ownership *o, uint32_t index)
{
    bool can_hold = false, can_fail = false;
    for (uint32_t at = index; at < o->claims.count; at += claims_per_return(o)) {
        TermId term = term_simplified(&o->terms, o->claims.at[at]);
        can_hold |= !SAME(term, TERM_FALSE);
        can_fail |= !SAME(term, TERM_TRUE);
    }
    return !can_hold ? NEVER : can_fail ? SOMETIMES : ALWAYS;
}

static void fix_convention(const Ownership *o)
{
    Summary *summary = o->model->summary;
    for (uint32_t place = 0, index = 0; place < summary->result_count; place++) {
        VEC_EACH(Claim, claim, summary->results[place].claims)
            claim->truth = truth_on_every_return(o, index++);
    }
    tn_convention_fix(o->convention, summary);
}

/* Keeps only the terms of claims that have a flag. */
static void keep_flagged_claims(Ownership *o)
{
    const Summary *summary = o->model->summary;
    uint32_t kept = 0;
    for (uint32_t at = 0; at < o->claims.count;) {
        for (uint32_t place = 0; place < summary->result_count; place++) {
            VEC_EACH(const Claim, claim, summary->results[place].claims) {
                if (claim->truth == SOMETIMES)
                    o->claims.at[kept++] = o->claims.at[at];
                at++;
            }
        }
    }
    o->claims.count = kept;
}

static TermIds wanted_terms(const Ownership *o)
{
    Arena *arena = o->model->arena;
    TermIds wanted = {0};
    VEC_EACH(const PlannedFree, planned, o->frees)
        if (!term_is_constant(planned->condition))
            VEC_PUSH(arena, wanted, planned->condition);
    VEC_EACH(const PlannedCopy, copy, o->copies)
        VEC_PUSH(arena, wanted, copy->owned);
    VEC_EACH(const PlannedFlag, flag, o->flags)
        VEC_PUSH(arena, wanted, flag->condition);
    VEC_EACH(const TermId, claim, o->claims)
        VEC_PUSH(arena, wanted, *claim);
    return wanted;
}

static uint32_t node_of_op(const Ownership *o, OpId op)
{
    return node_of_time(o->model->flow, o->model->flow->op_times[op.index]);
}

/*     return %m      ->      %r = scf.if %owned { yield %m } else { yield (a copy of %m) }
 *                            return %r */
static void emit_copy(const Ownership *o, Emitter *e, const PlannedCopy *copy)
{
    Unit *u = e->unit;
    TermId owned = term_simplified(&o->terms, copy->owned);
    ValueId value = op_operand(u, copy->op, copy->operand);
    const Type *type = value_type(u, value);
    Builder b = {u, cursor_before(u, copy->op), copy->op};
    if (SAME(owned, TERM_FALSE)) {
        value = tn_build_duplicate(&b, copy->allocator, value, copy->alignment);
    } else if (!SAME(owned, TERM_TRUE)) {
        OpId choice = tn_build_conditional(&b, tn_emitted(e, copy->owned, node_of_op(o, copy->op)),
                                           one_type(&type));
        Builder keeping = tn_build_region(&b, choice, 0), copying = tn_build_region(&b, choice, 1);
        ValueId duplicate = tn_build_duplicate(&copying, copy->allocator, value, copy->alignment);
        tn_build_yield(&keeping, one_value(&value));
        tn_build_yield(&copying, one_value(&duplicate));
        value = tn_named(&b, op_result(u, choice, 0), "result");
    }
    tn_op_set_operand(u, copy->op, copy->operand, value);
}

/* The returns were planned in time order. One that cannot run needs operands all the same. A
 * cleanup block may still be empty. */
static void emit_claims(const Ownership *o, Emitter *e)
{
    Unit *u = e->unit;
    const Flow *flow = o->model->flow;
    uint32_t count = o->convention->flag_count;
    ValueIds flags = {ARENA_ARRAY(o->model->arena, ValueId, count), count, count};
    for (uint32_t k = 0; count && k < o->model->returns.count; k++) {
        OpId op = o->model->returns.at[k];
        for (uint32_t i = 0; i < count; i++)
            flags.at[i] = tn_emitted(e, o->claims.at[k * count + i], 0);
        tn_op_add_operands(u, op, op_def(u, op)->returns, flags);
    }
    FOR_EACH_BLOCK(block, u, node_at(flow, 0)->scope->region) {
        OpId op = block_at(u, block)->last;
        if (!count || !EXISTS(op) || !ref_exists(op_def(u, op)->returns) ||
            flow->op_times[op.index])
            continue;
        for (uint32_t i = 0; i < count; i++)
            flags.at[i] = tn_emitted(e, TERM_FALSE, 0);
        tn_op_add_operands(u, op, op_def(u, op)->returns, flags);
    }
}

void tn_ownership_apply(Ownership *o, bool convention_is_fixed)
{
    ValueIds doubtful = tn_doubtful_conditions(&o->identities);
    tn_variables_resolve(&o->variables);
    tn_scratch_close(o->model->unit->ctx, o->planning);
    ARENA_DROP(o->model->arena, o->model->escapes, o->model->roots->all.count);
    TermIds wanted = wanted_terms(o);
    tn_terms_simplify(&o->terms, wanted);
    VEC_DROP(o->model->arena, wanted);
    if (!convention_is_fixed)
        fix_convention(o);
    keep_flagged_claims(o);

    Emitter e = tn_emit_terms(o->model->unit, &o->terms, wanted_terms(o),
                              (EmitStyle){"owned", .index_name = "address"});
    VEC_EACH(const PlannedCopy, copy, o->copies)
        emit_copy(o, &e, copy);
    VEC_EACH(const PlannedFlag, flag, o->flags)
        tn_op_set_operand(e.unit, flag->op, flag->operand,
                          tn_emitted(&e, flag->condition, node_of_op(o, flag->op)));
    tn_open_cleanups(&o->exits, &e);
    tn_emit_frees(o, &e);
    emit_claims(o, &e);
    VEC_DROP(o->terms.arena, o->terms.all);
    tn_emit_finish(&e);
    tn_link_cleanups(&o->exits, &e);
    tn_freeze_conditions(o->model, doubtful);
}
