/* flags.c: the steps of the ops that compute flags, choose pointers, or compare addresses. */
#include "analysis/effects.h"
#include "inspect/check/machine.h"
#include "ir/hook.h"

void tn_add_unknown_flag(Machine *m, ValueId value)
{
    Step step = tn_start_step(m);
    if (is_flag(m->unit, value) && value_is_used(m->unit, value) &&
        tn_value_number(m->unit, value) == DYNAMIC)
        step.decision.flag = value;
    tn_add_step(m, step);
}

static void define(Machine *m, ValueId value, Bdd truth)
{
    Step step = tn_start_step(m);
    tn_assign(m, &step, tn_variable_of(m, value), truth);
    tn_add_step(m, step);
}

/* Two buffers that are not the focus may be anything to each other. Memory that the function did
 * not allocate may be reached by two pointers that nothing here connects. */
static void encode_comparison(Machine *m, OpId op, ValueId result, bool if_equal)
{
    const Unit *u = m->unit;
    ValueId left = op_operand(u, op, 0), right = op_operand(u, op, 1);
    Bdd a = BDD_FALSE, b = BDD_FALSE;
    tn_read_value(m, left, &a);
    tn_read_value(m, right, &b);
    Bdd any = either(m, a, b), all = both(m, a, b), one = but_not(m, any, all);
    tn_check_for(m, (Charge){.op = op}, DOUBT_STALE_ADDRESS, one, now(m, STATE_FREED));
    bool may_differ = is_shifted(m->q, left) || is_shifted(m->q, right);
    Bdd guessed = either(m, both(m, one, tn_is_kind(m, KIND_UNKNOWN, KIND_BORROWED)),
                         may_differ && !SAME(left, right) ? all : BDD_FALSE);
    Step step = tn_start_step(m);
    uint32_t variable = tn_variable_of(m, result);
    Bdd is_expected = bdd_same(m->sets, next(m, variable), if_equal ? all : bdd_not(m->sets, all));
    tn_renew(m, &step, variable, 1);
    tn_require(m, &step, tn_bdd_choose(m->sets, but_not(m, any, guessed), is_expected, BDD_TRUE));
    tn_assign(m, &step, STATE_UNSURE, either(m, now(m, STATE_UNSURE), guessed));
    tn_add_step(m, step);
}

static int truth_table(const Unit *u, OpId op)
{
    VEC_EACH(const Call, fold, op_def(u, op)->folding.folds)
        if (fold->hook->truth_table && op_operand_count(u, op) == 2 && op_result_count(u, op) == 1)
            return fold->hook->truth_table(u, op, fold);
    return NO_TRUTH_TABLE;
}

static bool encode_logic(Machine *m, OpId op, ValueId result)
{
    const Unit *u = m->unit;
    int table = truth_table(u, op);
    if (table == NO_TRUTH_TABLE)
        return false;
    ValueId left = op_operand(u, op, 0), right = op_operand(u, op, 1);
    if (is_derived(m->q, left) || is_derived(m->q, right))
        return false;
    if (is_address(m->q, left) && is_address(m->q, right) && op_has_trait(u, op, TRAIT_COMPARES)) {
        encode_comparison(m, op, result, table == TRUTH_SAME);
        return true;
    }
    Bdd a = BDD_FALSE, b = BDD_FALSE;
    if (!is_flag(u, left) || !tn_read_value(m, left, &a) || !tn_read_value(m, right, &b))
        return false;
    Bdd if_true = tn_bdd_choose(m->sets, b, table >> 3 & 1, table >> 2 & 1);
    define(
        m, result,
        tn_bdd_choose(m->sets, a, if_true, tn_bdd_choose(m->sets, b, table >> 1 & 1, table & 1)));
    return true;
}

static bool encode_choice(Machine *m, OpId op, const Alias *alias, ValueId result)
{
    const Unit *u = m->unit;
    ValueId condition = tn_op_group_value(u, op, alias->condition);
    Bdd picks = BDD_FALSE, a = BDD_FALSE, b = BDD_FALSE;
    if (!is_flag(u, condition) || !tn_read_value(m, tn_op_group_value(u, op, alias->source), &a) ||
        !tn_read_value(m, tn_op_group_value(u, op, alias->other), &b))
        return false;
    Step step = tn_start_step(m);
    uint32_t variable = tn_variable_of(m, result);
    a = bdd_same(m->sets, next(m, variable), a);
    b = bdd_same(m->sets, next(m, variable), b);
    tn_renew(m, &step, variable, 1);
    tn_require(m, &step,
               tn_read_value(m, condition, &picks) ? tn_bdd_choose(m->sets, picks, a, b)
                                                   : either(m, a, b));
    tn_add_step(m, step);
    return true;
}

/* A frozen flag differs from its source only if that is poison, which may be taken for either. */
static bool encode_same_flag(Machine *m, ValueId source, ValueId result)
{
    Bdd truth = BDD_FALSE;
    if (!EXISTS(source) || !is_flag(m->unit, source) || !tn_read_value(m, source, &truth))
        return false;
    define(m, result, truth);
    return true;
}

static bool encode_result(Machine *m, OpId op, uint32_t place)
{
    const Unit *u = m->unit;
    ValueId result = op_result(u, op, place);
    const Alias *alias = tn_alias_of_result(u, op, place);
    if (alias && alias->kind == ALIAS_CHOICE && tn_variable_of(m, result))
        return encode_choice(m, op, alias, result);
    if (is_derived(m->q, result))
        return true;
    if (alias && alias->kind == ALIAS_ADDRESS && is_address(m->q, result)) {
        define(m, result,
               tn_holds(m, root_of(m->q->roots, tn_op_group_value(u, op, alias->source))));
        return true;
    }
    if (alias && alias->kind == ALIAS_VIEW && alias->placement == PLACED_SAME && is_flag(u, result))
        return encode_same_flag(m, tn_alias_source(u, op, alias, place), result);
    return is_flag(u, result) && encode_logic(m, op, result);
}

/* Where the buffers that a free-set lists hold the focus. */
typedef struct {
    Bdd owned;    /* with a true condition */
    Bdd shifted;  /* the same, by a view whose address may not be the buffer's */
    Bdd repeated; /* twice, at addresses that may differ */
    Bdd other;    /* where it lists another buffer with a true condition */
} Listing;

static Listing read_listing(Machine *m, OpId op, uint32_t count)
{
    const Unit *u = m->unit;
    Listing list = {0};
    for (uint32_t i = 0; i < count; i++) {
        Bdd holds = BDD_FALSE, condition = BDD_FALSE;
        tn_read_value(m, op_operand(u, op, i), &holds);
        if (!tn_read_value(m, op_operand(u, op, count + i), &condition))
            tn_add_doubt(m->q, DOUBT_ESCAPE, op, 0);
        bool shifts = is_shifted(m->q, op_operand(u, op, i));
        Bdd owned = both(m, holds, condition);
        list.repeated =
            either(m, list.repeated, both(m, owned, shifts ? list.owned : list.shifted));
        list.owned = either(m, list.owned, owned);
        list.shifted = either(m, list.shifted, shifts ? owned : BDD_FALSE);
        list.other = either(m, list.other, but_not(m, condition, holds));
    }
    return list;
}

/* The groups are the buffers, their conditions, and those to retain, each with a result that says
 * whether it takes over a free. The op tells buffers apart by their addresses, so it may fail to
 * retain a shifted view, or take a freed buffer for a new one. */
static void encode_free_set(Machine *m, OpId op)
{
    const Unit *u = m->unit;
    Span buffers = tn_op_group(u, op, (Ref){REF_OPERAND, .index = 0});
    Span retained = tn_op_group(u, op, (Ref){REF_OPERAND, .index = 2});
    Listing list = read_listing(m, op, buffers.count);
    Bdd kept = BDD_FALSE, missed = BDD_FALSE;
    for (uint32_t i = 0; i < retained.count; i++) {
        ValueId value = op_operand(u, op, retained.first + i);
        uint32_t variable = tn_variable_of(m, op_result(u, op, i));
        Bdd holds = BDD_FALSE;
        tn_read_value(m, value, &holds);
        kept = either(m, kept, holds);
        missed =
            either(m, missed, both(m, holds, is_shifted(m->q, value) ? list.owned : list.shifted));
        Step step = tn_start_step(m);
        tn_renew(m, &step, variable, 1);
        Bdd takes_over = bdd_same(m->sets, next(m, variable), list.owned);
        tn_require(m, &step, tn_bdd_choose(m->sets, holds, takes_over, BDD_TRUE));
        tn_add_step(m, step);
    }
    Charge guess = {.op = op};
    tn_check_for(m, guess, FAULT_USE_AFTER_FREE, missed, BDD_TRUE);
    tn_check_for(m, guess, FAULT_DOUBLE_FREE, but_not(m, list.repeated, kept), BDD_TRUE);
    tn_check_for(m, guess, DOUBT_STALE_ADDRESS, both(m, kept, list.other), now(m, STATE_FREED));
    if (buffers.count)
        tn_check_frees(m, (Charge){.is_sure = true, .op = op}, but_not(m, list.owned, kept),
                       tn_heap_kind(m->q->checker, op_operand_type(u, op, 0)));
}

/* Where any address that the op takes points into the focus. With `surely`, only those count that
 * point into every buffer that they come from. */
static Bdd takes_address(Machine *m, OpId op, bool surely)
{
    Bdd any = BDD_FALSE;
    for (uint32_t i = 0; i < op_operand_count(m->unit, op); i++) {
        ValueId value = op_operand(m->unit, op, i);
        Bdd holds = BDD_FALSE;
        if (is_address(m->q, value) && !(surely && m->q->addresses[value.index] & ADDRESS_BLENDED))
            tn_read_value(m, value, &holds);
        any = either(m, any, holds);
    }
    return any;
}

static void check_address_use(Machine *m, OpId op)
{
    Bdd freed = now(m, STATE_FREED);
    if (!m->q->address_users || !m->q->address_users[op.index])
        return;
    if (!ref_exists(op_def(m->unit, op)->callee))
        tn_check_for(m, (Charge){.is_sure = true, .op = op}, FAULT_USE_AFTER_FREE,
                     takes_address(m, op, true), freed);
    tn_check_for(m, (Charge){.op = op}, FAULT_USE_AFTER_FREE, takes_address(m, op, false), freed);
}

static void derive_addresses(Machine *m, OpId op)
{
    const Unit *u = m->unit;
    if (!m->q->addresses || op_region_count(u, op) || def_alias(op_def(u, op), ALIAS_CHOICE))
        return;
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        if (is_derived(m->q, op_result(u, op, i)))
            define(m, op_result(u, op, i), takes_address(m, op, false));
}

static void encode_action(Machine *m, OpId op)
{
    const Unit *u = m->unit;
    const Contract *callee = tn_contract_for(m->q, op);
    if (callee && callee->has_relation && !task_completion(&m->q->tasks, op))
        tn_encode_call(m, op, callee);
    else if (op_has_trait(u, op, TRAIT_FREES_SET))
        encode_free_set(m, op);
    else if (op_has_trait(u, op, TRAIT_STACK_SAVE))
        tn_encode_save(m, op);
    else if (op_has_trait(u, op, TRAIT_STACK_RESTORE))
        tn_encode_restore(m, op);
    else if (ref_exists(op_def(u, op)->returns) && !EXISTS(op_parent(u, op)))
        tn_encode_return(m, op);
    else
        for (uint32_t i = 0; !node_after(m->flow, op) && i < op_result_count(u, op); i++)
            if (!encode_result(m, op, i))
                tn_add_unknown_flag(m, op_result(u, op, i));
}

/* A callee may free a buffer before it uses the address, so that counts as a use at its end. */
void tn_encode_op(Machine *m, OpId op)
{
    encode_action(m, op);
    derive_addresses(m, op);
    check_address_use(m, op);
}
