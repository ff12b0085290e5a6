/* pointer_steps.c: what one op does to the focus, and to what is known of values and cells. Any use
 * of the focus that is not listed here is an escape. */
#include "inspect/check/pointer_paths.h"
#include "ir/hook.h"

static uint32_t place_for(const PathState *state, uint32_t key)
{
    uint32_t place = 0;
    while (place < state->count && state->facts[place].key < key)
        place++;
    return place;
}

Knowledge tn_path_knows(const PathStep *s, uint32_t key)
{
    uint32_t place = place_for(&s->state, key);
    bool is_known = place < s->state.count && s->state.facts[place].key == key;
    return is_known ? (Knowledge)s->state.facts[place].knowledge : IS_UNKNOWN;
}

void tn_path_learn(PathStep *s, uint32_t key, Knowledge knowledge)
{
    PathState *state = &s->state;
    uint32_t place = place_for(state, key);
    Fact *at = &state->facts[place];
    if (place < state->count && at->key == key)
        memmove(at, at + 1, (--state->count - place) * sizeof *at);
    s->is_full |= knowledge && state->count == MOST_FACTS;
    if (!knowledge || s->is_full)
        return;
    memmove(at + 1, at, (state->count++ - place) * sizeof *at);
    *at = (Fact){key, knowledge};
}

static Knowledge truth_of(bool truth)
{
    return truth ? IS_TRUE : IS_FALSE;
}

/* The fact about a cell's name is about its contents, and not about that value. */
static Knowledge fact_about(const PathStep *s, ValueId value)
{
    return EXISTS(value) && !s->b->cell_of[value.index] ? tn_path_knows(s, value.index)
                                                        : IS_UNKNOWN;
}

Knowledge tn_path_value(const PathStep *s, ValueId value)
{
    Knowledge known = fact_about(s, value);
    if (known || !is_flag(s->unit, value))
        return known ? known : EXISTS(tn_null_behind(s->unit, value)) ? IS_NULL : IS_UNKNOWN;
    int64_t number = tn_value_number(s->unit, value);
    return number == DYNAMIC ? IS_UNKNOWN : truth_of(number);
}

/* A step keeps its gravest finding. Contents that were never stored matter only if they are freed.
 */
static void blame(PathStep *s, Fault fault, bool is_sure, OpId op, ValueId subject)
{
    if (s->fault.is_sure || (!s->site->allocator.resource && fault != DOUBT_UNKNOWN_FREE))
        return;
    s->fault = (Finding){fault, is_sure, .at = {s->unit, op}};
    s->subject = subject;
}

static void escape(PathStep *s, OpId op, ValueId value)
{
    if (!(s->state.flags & PATH_KEPT))
        blame(s, DOUBT_ESCAPE, false, op, value);
    s->state.flags |= PATH_KEPT;
}

static void use(PathStep *s, OpId op, ValueId value, Knowledge known, bool is_sure)
{
    if (known == IS_STALE || (known > IS_STALE && EXISTS(s->state.freed_by)))
        blame(s, FAULT_USE_AFTER_FREE, is_sure && known != IS_STALE, op, value);
}

/* False if the free is at fault, or is not that of the focus. */
static bool may_free(PathStep *s, OpId op, ValueId value, Knowledge known, Allocator allocator)
{
    if (!s->site->allocator.resource)
        blame(s, DOUBT_UNKNOWN_FREE, false, op, value);
    else if (known == IS_INSIDE)
        s->state.flags |= PATH_KEPT; /* pointer_origins.c has reported it. */
    else if (known == IS_STALE || EXISTS(s->state.freed_by))
        blame(s, FAULT_DOUBLE_FREE, known == IS_FOCUS, op, value);
    else if (!allocator_equal(allocator, s->site->allocator))
        blame(s, FAULT_WRONG_ALLOCATOR, true, op, value);
    else
        return true;
    return false;
}

static bool is_resize(const PathStep *s, OpId op)
{
    const OpDef *called = tn_called_def(s->b->checker, s->unit, op);
    return called && called->traits & TRAIT_RESIZES;
}

/* A resize that fails gives the null pointer, and leaves the old one allocated. */
static void run_free(PathStep *s, OpId op, ValueId value, Knowledge known, Allocator allocator)
{
    if (!may_free(s, op, value, known, allocator))
        return;
    bool resizes = is_resize(s, op), fails = resizes && tn_path_knows(s, KEY_WAY) == IS_FALSE;
    s->state.freed_by = fails ? (OpId){0} : op;
    s->state.flags |= fails ? PATH_UNSURE : 0;
    if (resizes)
        tn_path_learn(s, op_result(s->unit, op, 0).index, fails ? IS_NULL : IS_OTHER);
    tn_path_learn(s, KEY_WAY, IS_UNKNOWN);
}

/* What the cell holds afterwards needs a free, whether it is the old allocation or a new one, so it
 * stays the focus. Other copies of the old address can no longer be trusted. */
static void run_reallocation(PathStep *s, OpId op)
{
    const Reallocation *how = NULL;
    uint32_t cell = s->b->cell_of[tn_reallocated(s->b->checker, s->unit, op, &how).index];
    Knowledge known = cell ? tn_path_knows(s, cell) : IS_UNKNOWN;
    Allocator allocator;
    if (!cell || !tn_renewed_cell(s->b, op, &allocator)) {
        use(s, op, (ValueId){0}, known, true);
    } else if (known < IS_STALE) {
        tn_path_learn(s, cell, IS_UNKNOWN);
    } else if (may_free(s, op, (ValueId){0}, known, allocator)) {
        for (Fact *fact = s->state.facts; fact != s->state.facts + s->state.count; fact++)
            if (fact->knowledge > IS_STALE && fact->key != cell)
                fact->knowledge = IS_STALE;
    }
}

static const Alias *alias_from(const Unit *u, OpId op, uint32_t operand)
{
    VEC_EACH(const Alias, alias, op_def(u, op)->aliases)
        if (group_holds(u, op, alias->source, operand_port(operand)) ||
            group_holds(u, op, alias->other, operand_port(operand)))
            return alias;
    return NULL;
}

/* Whether derive_result says all that the op's results may know of the operand. */
static bool is_passed_to_result(const Unit *u, OpId op, const Alias *alias)
{
    ValueId result = tn_op_group_value(u, op, alias->result);
    if (!EXISTS(result) || type_is_buffer(value_type(u, result)))
        return false;
    return alias->kind != ALIAS_CHOICE || is_flag(u, tn_op_group_value(u, op, alias->condition));
}

static bool is_borrowed_by_promise(const Unit *u, OpId op)
{
    return u->ctx->unknown_ops_borrow && !tn_op_is_declared(op_def(u, op)) &&
           !op_gives(u, op, type_is_pointer);
}

static void run_call_operand(PathStep *s, OpId op, uint32_t operand, Knowledge known)
{
    ValueId value = op_operand(s->unit, op, operand);
    const CallGraph *calls = &s->b->checker->calls;
    if (tn_is_lent(s->b->module, s->unit, op, operand))
        use(s, op, value, known,
            !calls->functions.at[tn_callee(&s->b->checker->calls, s->unit, op)].body);
    else
        escape(s, op, value);
}

static void run_plain_operand(PathStep *s, OpId op, uint32_t operand, Knowledge known)
{
    const Unit *u = s->unit;
    const OpDef *def = op_def(u, op);
    ValueId value = op_operand(u, op, operand);
    Port port = operand_port(operand);
    const Alias *alias = alias_from(u, op, operand);
    bool accesses = tn_effect_on(u, op, EFFECT_READ, port) || is_borrowed_by_promise(u, op) ||
                    tn_effect_on(u, op, EFFECT_WRITE, port);
    if (accesses)
        use(s, op, value, known, true);
    if (tn_ignores_pointer(u, op, operand) ||
        (tn_stored_cell(s->b, op) && group_holds(u, op, def->store.value, port)))
        return;
    bool is_harmless = alias ? is_passed_to_result(u, op, alias)
                             : accesses || def->traits & TRAIT_COMPARES ||
                                   ref_exists(def->slot_use.located) ||
                                   ref_exists(def->slot_use.shown);
    if (!is_harmless || tn_op_captures(u, op, operand) || tn_effect_on(u, op, EFFECT_FREE, port))
        escape(s, op, value);
}

static void run_operand(PathStep *s, OpId op, uint32_t operand, Knowledge known)
{
    const Unit *u = s->unit;
    ValueId value = op_operand(u, op, operand);
    bool is_in_order = tn_context_of(s->b, op) == tn_context_of(s->b, s->site->op);
    if (is_in_order && tn_flow_passes(s->b->flow, op, operand) && !tn_op_is_task(u, op))
        return;
    Allocator allocator = tn_pointer_allocator(s->b->checker, u, op, operand_port(operand));
    if (!is_in_order || op_region_count(u, op) || op_may_end_block(u, op) || tn_op_is_task(u, op) ||
        tn_op_exposes(u, op, operand))
        escape(s, op, value);
    else if (allocator.resource)
        run_free(s, op, value, known, allocator);
    else if (ref_exists(op_def(u, op)->callee))
        run_call_operand(s, op, operand, known);
    else
        run_plain_operand(s, op, operand, known);
}

/* Two pointers are known to be equal or not if both are null or the focus, or just one is null. */
static Knowledge compute_flag(const PathStep *s, OpId op)
{
    const Unit *u = s->unit;
    int table = NO_TRUTH_TABLE;
    VEC_EACH(const Call, fold, op_def(u, op)->folding.folds)
        table = fold->hook->truth_table ? fold->hook->truth_table(u, op, fold) : table;
    if (table == NO_TRUTH_TABLE || op_operand_count(u, op) != 2)
        return IS_UNKNOWN;
    Knowledge a = tn_path_value(s, op_operand(u, op, 0)),
              b = tn_path_value(s, op_operand(u, op, 1));
    if (is_flag(u, op_operand(u, op, 0)))
        return is_truth(a) && is_truth(b)
                   ? truth_of(table >> (2 * (a == IS_TRUE) + (b == IS_TRUE)) & 1)
                   : IS_UNKNOWN;
    if (!s->site->allocator.resource || (table != TRUTH_SAME && table != TRUTH_DIFFER))
        return IS_UNKNOWN;
    Knowledge least = a < b ? a : b, most = a < b ? b : a;
    bool is_decided = least == IS_FOCUS || (least == IS_NULL && most != IS_INSIDE);
    return is_decided ? truth_of((a == b) == (table == TRUTH_SAME)) : IS_UNKNOWN;
}

static Knowledge derive_result(const PathStep *s, OpId op, uint32_t place)
{
    const Unit *u = s->unit;
    ValueId result = op_result(u, op, place);
    const Alias *alias = tn_alias_of_result(u, op, place);
    if (tn_loaded_cell(s->b, op) &&
        group_holds(u, op, op_def(u, op)->load.value, result_port(place)))
        return tn_path_knows(s, tn_loaded_cell(s->b, op));
    if (!alias)
        return is_flag(u, result) ? compute_flag(s, op) : IS_UNKNOWN;
    if (!is_passed_to_result(u, op, alias))
        return IS_UNKNOWN;
    if (alias->kind == ALIAS_CHOICE) {
        Knowledge way = tn_path_value(s, tn_op_group_value(u, op, alias->condition));
        Ref chosen = way == IS_TRUE ? alias->source : alias->other;
        return is_truth(way) ? tn_path_value(s, tn_op_group_value(u, op, chosen)) : IS_UNKNOWN;
    }
    Knowledge known = fact_about(s, tn_alias_source(u, op, alias, place));
    if (is_truth(known))
        return IS_UNKNOWN;
    if (EXISTS(tn_same_address(u, result)))
        return known;
    return known >= IS_STALE ? (known == IS_STALE ? IS_STALE : IS_INSIDE) : IS_UNKNOWN;
}

bool tn_path_must_decide(const PathStep *s, OpId op, uint32_t *key)
{
    const Unit *u = s->unit;
    const Alias *choice = def_alias(op_def(u, op), ALIAS_CHOICE);
    bool takes_focus = false;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        takes_focus |= fact_about(s, op_operand(u, op, i)) >= IS_STALE;
    if (takes_focus && is_resize(s, op)) {
        *key = KEY_WAY;
        return !tn_path_knows(s, KEY_WAY);
    }
    for (; takes_focus && choice &&
           choice != op_def(u, op)->aliases.at + op_def(u, op)->aliases.count;
         choice++) {
        ValueId condition = tn_op_group_value(u, op, choice->condition);
        *key = condition.index;
        if (EXISTS(condition) && is_flag(u, condition) && !is_truth(tn_path_value(s, condition)))
            return true;
    }
    return false;
}

/* A cell is known to be null only if it was known to be something, which keeps the states few. */
static void run_store(PathStep *s, OpId op, uint32_t cell)
{
    ValueId value = tn_op_group_value(s->unit, op, op_def(s->unit, op)->store.value);
    tn_path_learn(s, cell, tn_path_knows(s, cell) ? tn_path_value(s, value) : fact_about(s, value));
}

void tn_path_run_op(PathStep *s, OpId op)
{
    const Unit *u = s->unit;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        Knowledge known = fact_about(s, op_operand(u, op, i));
        if (known >= IS_STALE)
            run_operand(s, op, i, known);
    }
    run_reallocation(s, op);
    for (uint32_t i = 0; !op_region_count(u, op) && i < op_result_count(u, op); i++) {
        Knowledge known = derive_result(s, op, i);
        if (known)
            tn_path_learn(s, op_result(u, op, i).index, known);
    }
    if (tn_stored_cell(s->b, op))
        run_store(s, op, tn_stored_cell(s->b, op));
}
