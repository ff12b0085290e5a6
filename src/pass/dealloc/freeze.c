/* freeze.c: a condition needs no freezing if poison there would already make the program undefined.
 * Each search for such a proof is short, since freezing is always right. */
#include "pass/dealloc/freeze.h"

#include "analysis/effects.h"
#include "pass/build.h"

enum { MOST_STEPS = 16 };

static bool is_made_sound(const Unit *u, ValueId condition)
{
    OpId op = value_defining_op(u, condition);
    return EXISTS(op) && (op_plays(u, op, "llvm-freeze") ||
                          attr_is(tn_value_constant(u, condition), ATTR_INTEGER));
}

static bool branches_on(const Unit *u, OpId op, ValueId condition)
{
    return SAME(tn_op_group_value(u, op, op_def(u, op)->entry_condition), condition);
}

static bool is_tested_before(const Flow *flow, ValueId condition, uint32_t time)
{
    uint32_t steps = 0;
    FOR_EACH_USE(use, flow->unit, condition) {
        uint32_t tested = flow->op_times[use->user.index];
        if (++steps > MOST_STEPS)
            break;
        if (tested && tested < time && branches_on(flow->unit, use->user, condition) &&
            dominates(&flow->tree, node_of_time(flow, tested), node_of_time(flow, time)))
            return true;
    }
    return false;
}

static bool accesses(const Unit *u, OpId op, const DeclaredAccess *access, ValueId buffer)
{
    return !access->test.hook && SAME(tn_op_group_value(u, op, access->address), buffer);
}

/* Only an op that is not simple can keep the next from running. */
static bool is_relied_on_at_once(const Unit *u, OpId choice, ValueId condition, ValueId buffer)
{
    OpId op = op_next(u, choice);
    for (uint32_t steps = 0; EXISTS(op) && steps < MOST_STEPS; steps++, op = op_next(u, op)) {
        const OpDef *def = op_def(u, op);
        if (accesses(u, op, &def->load, buffer) || accesses(u, op, &def->store, buffer) ||
            branches_on(u, op, condition))
            return true;
        if (!def->is_simple || tn_op_has_effect_anywhere(u, op))
            break;
    }
    return false;
}

ValueIds tn_doubtful_conditions(const Identities *ids)
{
    const Model *model = ids->model;
    const Unit *u = model->unit;
    IndexMap listed = {0};
    ValueIds doubtful = {0};
    for (uint32_t index = 1; index < model->roots->all.count; index++) {
        const Root *root = root_at(model->roots, index);
        if (root->kind != ROOT_CHOICE || !(ids->is_followed[index] || ids->compares_merges))
            continue;
        OpId op = root_op(model->roots, index);
        ValueId condition = tn_op_group_value(u, op, tn_root_alias(model->roots, index)->condition);
        if (!is_made_sound(u, condition) && !is_tested_before(model->flow, condition, root->time) &&
            !is_relied_on_at_once(u, op, condition, root->value) &&
            !(*tn_index_map_slot(model->arena, &listed, condition.index))++)
            VEC_PUSH(model->arena, doubtful, condition);
    }
    return doubtful;
}

void tn_freeze_conditions(const Model *model, ValueIds conditions)
{
    Unit *u = model->unit;
    VEC_EACH(const ValueId, condition, conditions) {
        OpId op = value_defining_op(u, *condition);
        Cursor at =
            EXISTS(op) ? cursor_after(u, op) : cursor_at_start(u, value_block(u, *condition));
        Builder b = {u, at, value_first_use(u, *condition)->user};
        ValueId frozen = tn_named(
            &b, tn_build_unary(&b, "llvm-freeze", *condition, u->ctx->bool_type), "frozen");
        tn_value_replace_uses(u, *condition, frozen);
        tn_op_set_operand(u, value_defining_op(u, frozen), 0, *condition);
    }
}
