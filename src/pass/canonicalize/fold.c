/* fold.c: simplifies one op from what its definition says. A folded op is left for the sweep. */
#include "dialect/fold.h"
#include "analysis/effects.h"
#include "analysis/stack_use.h"
#include "pass/canonicalize/round.h"

/* Hooks then look for a constant only on the right. */
static void order_operands(Round *round, OpId op)
{
    Unit *u = round->unit;
    if (!op_has_trait(u, op, TRAIT_COMMUTATIVE) || op_operand_count(u, op) != 2)
        return;
    ValueId left = op_operand(u, op, 0), right = op_operand(u, op, 1);
    if (tn_value_constant(u, left) && !tn_value_constant(u, right) &&
        value_type(u, left) == value_type(u, right)) {
        tn_op_set_operand(u, op, 0, right);
        tn_op_set_operand(u, op, 1, left);
    }
}

/* Whether the op does no more than give a ranked buffer another shape or layout in its type. */
static bool is_retype(const Unit *u, OpId op)
{
    const Alias *view = op_maps(u, op, 1) ? tn_alias_of_result(u, op, 0) : NULL;
    if (!view || view->placement != PLACED_SAME || view->shifts || !has_no_effects(op_def(u, op)))
        return false;
    const Type *from = op_operand_type(u, op, 0), *to = op_result_type(u, op, 0);
    return from != to && from->kind == TYPE_MEMREF && to->kind == TYPE_MEMREF &&
           from->type == to->type && type_rank(from) == type_rank(to) &&
           memref_space(from) == memref_space(to);
}

/* Notes the buffer that a chain of retypes began with. */
static void note_retype(Round *round, OpId op)
{
    const Unit *u = round->unit;
    if (!is_retype(u, op))
        return;
    uint32_t source = op_operand(u, op, 0).index,
             origin = tn_index_map_get(&round->origins, source);
    *tn_index_map_slot(round->arena, &round->origins, op_result(u, op, 0).index) =
        origin ? origin : source;
}

/* load (cast %m)  =>  load %m */
static void see_through(Round *round, OpId op, Ref group)
{
    Unit *u = round->unit;
    Span span = tn_op_group(u, op, group);
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        ValueId source = {tn_index_map_get(&round->origins, op_operand(u, op, i).index)};
        /* In a graph region, the source may have been visited and erased since. */
        if (EXISTS(source) && EXISTS(value_block(u, source)) && spend(round)) {
            tn_op_set_operand(u, op, i, source);
            round->changed = true;
        }
    }
}

static Folded fold_choice(const Unit *u, OpId op, uint32_t result)
{
    const Alias *choice = tn_alias_of_result(u, op, result);
    if (!choice || choice->kind != ALIAS_CHOICE || op_result_count(u, op) != 1)
        return NOT_FOLDED;
    ValueId first = tn_op_group_value(u, op, choice->source);
    ValueId second = tn_op_group_value(u, op, choice->other);
    ValueId condition = tn_op_group_value(u, op, choice->condition);
    Integer a, b;
    if (tn_value_integer(u, condition, &a))
        return folded_value(a.bits ? first : second);
    if (tn_value_integer(u, first, &a) && tn_value_integer(u, second, &b) && a.width == 1 &&
        a.bits > b.bits)
        return folded_value(condition);
    return SAME(first, second) ? folded_value(first) : NOT_FOLDED;
}

static bool is_usable(const Unit *u, Folded folded, ValueId result)
{
    if (folded.constant)
        return folded.constant->type == value_type(u, result);
    return EXISTS(folded.value) && !SAME(folded.value, result) &&
           value_type(u, folded.value) == value_type(u, result);
}

/* An earlier unranked memref is no stand-in for a new one once its descriptor may have ended. */
static bool needs_own_stack(const Round *round, OpId op, Folded folded)
{
    return round->restores_stack && !folded.constant && op_lowers_to_stack(round->unit, op);
}

static void fold_result(Round *round, RegionId constant_region, OpId op, uint32_t place)
{
    const Unit *u = round->unit;
    ValueId result = op_result(u, op, place);
    Folded folded = fold_choice(u, op, place);
    VEC_EACH(const Call, call, op_def(u, op)->folding.folds)
        if (call->hook->fold && !is_usable(u, folded, result))
            folded = call->hook->fold(u, op, call, place);
    if (!is_usable(u, folded, result) || needs_own_stack(round, op, folded) || !spend(round))
        return;
    if (folded.constant)
        folded.value = tn_make_constant(round, constant_region, op, folded.constant);
    if (EXISTS(folded.value))
        replace_value(round, result, folded.value);
}

static bool is_idle(const Unit *u, OpId op)
{
    if (op_result_count(u, op) || op_successor_count(u, op) ||
        op_has_trait(u, op, TRAIT_TERMINATOR))
        return false;
    VEC_EACH(const Call, call, op_def(u, op)->folding.folds)
        if (call->hook->is_idle && call->hook->is_idle(u, op, call))
            return true;
    return false;
}

void tn_fold_op(Round *round, RegionId constant_region, OpId op)
{
    const Unit *u = round->unit;
    order_operands(round, op);
    note_retype(round, op);
    VEC_EACH(const Ref, group, op_def(u, op)->folding.retyped)
        see_through(round, op, *group);
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        if (value_is_used(u, op_result(u, op, i)))
            fold_result(round, constant_region, op, i);
    if (is_idle(u, op) && spend(round))
        erase_op(round, op);
}
