/* steps.c: what one op does to the running state. */
#include "analysis/effects.h"
#include "inspect/report/trace.h"

/* The operands of an op that frees a set. */
enum { BUFFERS, CONDITIONS, RETAINED };

static bool is_truth(Fact fact)
{
    return fact == FACT_FALSE || fact == FACT_TRUE;
}

/* Compares two flags, or the allocations behind two buffers or addresses. */
static Fact are_equal(Fact a, Fact b)
{
    if (a == FACT_UNKNOWN || b == FACT_UNKNOWN)
        return FACT_UNKNOWN;
    if (a >= FACT_BUFFER || b >= FACT_BUFFER || is_truth(a))
        return fact_of_truth(a == b);
    return a == b && a >= FACT_ARGUMENT ? FACT_TRUE : FACT_UNKNOWN;
}

static Fact compute(const Tracer *t, int logic, Fact a, Fact b)
{
    if (logic == TRUTH_BOTH || logic == TRUTH_EITHER) {
        Fact absorbing = fact_of_truth(logic == TRUTH_EITHER);
        if (a == absorbing || b == absorbing)
            return absorbing;
        return a == b ? a : FACT_UNKNOWN;
    }
    /* Two views of an arena have addresses of their own. */
    bool is_shifted = a >= FACT_BUFFER
                          ? t->survey->sites.at[t->buffers.at[a - FACT_BUFFER].site].has_tenants
                          : a >= FACT_ARGUMENT && t->survey->roots->has_shifts;
    Fact equal = are_equal(a, b);
    if (equal == FACT_UNKNOWN || (is_shifted && equal == FACT_TRUE))
        return FACT_UNKNOWN;
    return fact_of_truth((equal == FACT_TRUE) == (logic == TRUTH_SAME));
}

static Span operands_of(const Unit *u, OpId op, uint32_t group)
{
    return tn_op_group(u, op, (Ref){REF_OPERAND, .index = group});
}

/* Asks about each pair of a buffer and a retained value, since that is the op's meaning. */
static void free_set(Tracer *t, OpId op)
{
    const Unit *u = t->survey->unit;
    Span buffers = operands_of(u, op, BUFFERS), conditions = operands_of(u, op, CONDITIONS);
    Span retained = operands_of(u, op, RETAINED);
    for (uint32_t k = 0; k < retained.count; k++)
        tn_state_set(t, op_result(u, op, k), FACT_FALSE);
    for (uint32_t i = 0; !t->is_coarse && i < buffers.count; i++) {
        Fact buffer = fact_of(t, op_operand(u, op, buffers.first + i)), kept = FACT_FALSE;
        if (fact_of(t, op_operand(u, op, conditions.first + i)) != FACT_TRUE)
            continue;
        for (uint32_t k = 0; k < retained.count; k++) {
            ValueId owns = op_result(u, op, k);
            Fact same = are_equal(buffer, fact_of(t, op_operand(u, op, retained.first + k)));
            tn_state_set(t, owns, compute(t, TRUTH_EITHER, fact_of(t, owns), same));
            kept = compute(t, TRUTH_EITHER, kept, same);
        }
        t->tally.is_vague |= kept == FACT_UNKNOWN;
        if (kept == FACT_FALSE)
            tn_ledger_free(t, buffer);
    }
}

static void free_operand(Tracer *t, OpId op, ValueId buffer)
{
    uint32_t site = t->survey->value_sites[t->survey->handles[buffer.index].index];
    if (t->is_coarse && SAME(t->survey->sites.at[site].free, op))
        tn_ledger_give_back(t, site);
    else
        tn_ledger_free(t, fact_of(t, buffer));
}

static void define_result(Tracer *t, OpId op, uint32_t place)
{
    const Unit *u = t->survey->unit;
    ValueId result = op_result(u, op, place);
    const Alias *alias = tn_alias_of_result(u, op, place);
    Fact source = alias ? fact_of(t, tn_alias_source(u, op, alias, place)) : FACT_UNKNOWN;
    uint32_t site = t->survey->value_sites[result.index];
    if (site && t->survey->sites.at[site].kind != SITE_GIVEN) {
        tn_state_set(t, result, tn_ledger_make(t, site));
    } else if (alias && alias->kind == ALIAS_ADDRESS) {
        tn_state_set(t, result, source);
    } else if (alias && alias->kind == ALIAS_CHOICE) {
        Fact flag = fact_of(t, tn_op_group_value(u, op, alias->condition));
        Fact other = fact_of(t, tn_op_group_value(u, op, alias->other));
        if (is_truth(flag))
            tn_state_set(t, result, flag == FACT_TRUE ? source : other);
    }
}

static bool run_busy(Tracer *t, OpId op)
{
    const Unit *u = t->survey->unit;
    const OpDef *def = op_def(u, op);
    int logic = logic_of(u, op);
    bool is_logic = logic != NO_TRUTH_TABLE;
    bool reads_flags = is_logic || def->aliases.count || def->traits & TRAIT_FREES_SET;
    for (uint32_t i = 0; reads_flags && i < op_operand_count(u, op); i++)
        if (!tn_state_settle(t, op_operand(u, op, i), 2 * t->time))
            return false;
    if (is_logic)
        tn_state_set(
            t, op_result(u, op, 0),
            compute(t, logic, fact_of(t, op_operand(u, op, 0)), fact_of(t, op_operand(u, op, 1))));
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        define_result(t, op, i);
    /* A resize that finds room in place never holds both buffers. */
    bool was_vague = t->tally.is_vague;
    t->tally.is_vague |= (def->traits & TRAIT_RESIZES) != 0;
    if (t->survey->is_step[t->time])
        tn_ledger_measure(t, 0, NULL);
    t->tally.is_vague = was_vague;
    if (def->traits & TRAIT_FREES_SET) {
        free_set(t, op);
        return true;
    }
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (tn_effect_on(u, op, EFFECT_FREE, operand_port(i)))
            free_operand(t, op, op_operand(u, op, i));
    return true;
}

bool tn_step_op(Tracer *t, OpId op)
{
    if (t->survey->call_sites[op.index])
        return tn_step_call(t, op);
    if (ref_exists(op_def(t->survey->unit, op)->returns)) {
        tn_ledger_measure(t, 0, NULL);
        tn_step_return(t, op);
        return true;
    }
    if (t->survey->is_busy[op.index])
        return run_busy(t, op);
    if (t->survey->is_step[t->time])
        tn_ledger_measure(t, 0, NULL);
    return true;
}
