/* steps.c: what one op does to the running state. */
#include "analysis/effects.h"
#include "inspect/report/trace.h"

/* The operands of an op that frees a set. */
enum { BUFFERS, CONDITIONS, RETAINED };

static bool is_truth(Fact fact)
{
    return fact == FACT_FALSE || fact == FACT_TRUE;
}

/* Of two flags, or of the allocations behind two buffers or addresses. */
static Fact are_equal(const Tracer *t, Fact a, Fact b)
{
    a = whole_of(t, a);
    b = whole_of(t, b);
    if (a == FACT_UNKNOWN || b == FACT_UNKNOWN)
        return FACT_UNKNOWN;
    if (a >= FACT_BUFFER || b >= FACT_BUFFER || is_truth(a))
        return fact_of_truth(a == b);
    return a == b && a >= FACT_ARGUMENT ? FACT_TRUE : FACT_UNKNOWN;
}

static Fact compute(const Tracer *t, Logic logic, Fact a, Fact b)
{
    if (logic == LOGIC_AND || logic == LOGIC_OR) {
        Fact absorbing = fact_of_truth(logic == LOGIC_OR);
        if (a == absorbing || b == absorbing)
            return absorbing;
        return a == b ? a : FACT_UNKNOWN;
    }
    /* Two views of an arena have addresses of their own. */
    bool is_shifted = a != b && (whole_of(t, a) != a || whole_of(t, b) != b);
    Fact equal = are_equal(t, a, b);
    if (equal == FACT_UNKNOWN || (is_shifted && equal == FACT_TRUE))
        return FACT_UNKNOWN;
    return fact_of_truth((equal == FACT_TRUE) == (logic == LOGIC_EQUALS));
}

static bool settle_operands(Tracer *t, OpId op)
{
    const Unit *u = t->survey->unit;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (!tn_state_settle(t, op_operand(u, op, i), 2 * t->time))
            return false;
    return true;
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
            Fact same = are_equal(t, buffer, fact_of(t, op_operand(u, op, retained.first + k)));
            tn_state_set(t, owns, compute(t, LOGIC_OR, fact_of(t, owns), same));
            kept = compute(t, LOGIC_OR, kept, same);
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
    SiteKind kind = t->survey->sites.at[site].kind;
    if (site && kind != SITE_GIVEN) {
        Fact arena = kind == SITE_TENANT ? whole_of(t, source) : FACT_UNKNOWN;
        tn_state_set(t, result, tn_ledger_make(t, site, arena));
    } else if (alias && alias->kind == ALIAS_ADDRESS) {
        tn_state_set(t, result, source);
    } else if (alias && alias->kind == ALIAS_CHOICE) {
        Fact flag = fact_of(t, tn_op_group_value(u, op, alias->condition));
        Fact other = fact_of(t, tn_op_group_value(u, op, alias->other));
        if (is_truth(flag))
            tn_state_set(t, result, flag == FACT_TRUE ? source : other);
    }
}

static void note_uses(Tracer *t)
{
    IndexList handles = list_of(&t->survey->uses, t->time);
    for (uint32_t i = 0; i < handles.count; i++) {
        Fact fact = t->facts[handles.at[i]];
        uint32_t site = fact >= FACT_BUFFER ? t->buffers.at[fact - FACT_BUFFER].site
                                            : t->survey->value_sites[handles.at[i]];
        if (!site)
            continue;
        Life *life = life_of(t, site);
        const Site *made = &t->survey->sites.at[site];
        Span times = tn_times_of_use(&t->survey->cycles, made->time, t->time);
        uint32_t first = made->kind == SITE_RESULT ? made->time : times.first;
        life->first_use = life->first_use && life->first_use < first ? life->first_use : first;
        life->last_use = life->last_use > last_of(times) ? life->last_use : last_of(times);
    }
}

static bool run_busy(Tracer *t, OpId op)
{
    const Unit *u = t->survey->unit;
    const OpDef *def = op_def(u, op);
    Logic logic = tn_logic_of(u, op);
    if ((logic || def->aliases.count || def->traits & TRAIT_FREES_SET) && !settle_operands(t, op))
        return false;
    if (logic)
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
    if (!t->is_measuring)
        note_uses(t);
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
