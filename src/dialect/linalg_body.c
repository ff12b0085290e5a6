/* linalg_body.c: builds the body of a linalg op, and recognizes one that it would have built. */
#include "dialect/linalg_body.h"

#include "dialect/linalg_plan.h"

static Types operand_types(Parser *p, const Draft *d)
{
    Types all = {0};
    for (uint32_t i = 0; i < d->def->operands.count; i++)
        VEC_EACH(const Type *, type, d->operands[i].types)
            VEC_PUSH(p->arena, all, *type);
    return all;
}

static Draft start_op(Parser *p, const Draft *owner, const char *name)
{
    const OpDef *def = tn_any_op(p->ctx, text_of(name));
    return tn_draft_start(p, unit_edition(p->unit, def), owner->at);
}

/* Appends an op with one result, or with none if `type` is NULL. */
static ValueId finish_op(Parser *p, Draft *d, BlockId block, ValueIds operands, const Type *type)
{
    OpId op = tn_draft_finish(p, d, &(OpSpec){.operands = operands, .results = {&type, !!type, 1}});
    if (!EXISTS(op))
        return (ValueId){0};
    tn_op_insert(p->unit, op, cursor_at_end(block));
    return type ? op_result(p->unit, op, 0) : (ValueId){0};
}

static bool add_yield(Parser *p, const Draft *owner, BlockId block, ValueId value)
{
    Draft yield = start_op(p, owner, "linalg.yield");
    finish_op(p, &yield, block, (ValueIds){&value, 1, 1}, NULL);
    return !p->failed;
}

static ValueId build_step(Parser *p, const Draft *owner, BlockId block, const Step *step,
                          const ValueId *values)
{
    if (!step->op)
        return tn_block_add_argument(p->unit, block, step->type);
    ValueId operands[MAX_STEP_OPERANDS];
    for (uint32_t i = 0; i < step->operand_count; i++)
        operands[i] = values[step->operands[i]];
    Draft d = start_op(p, owner, step->op);
    if (d.def->attrs.count)
        d.attrs[0] = step->attr;
    return finish_op(p, &d, block, (ValueIds){operands, step->operand_count, MAX_STEP_OPERANDS},
                     step->type);
}

bool tn_linalg_build_body(Parser *p, Draft *d)
{
    Plan plan;
    if (!tn_linalg_plan(p->ctx, d->def, d->attrs, operand_types(p, d), &plan))
        return tn_parse_error(p, d->at, "'%.*s' op cannot be given a body: %s",
                              TEXT_ARG(d->def->name), plan.error);
    BlockId block = tn_region_add_block(p->unit, tn_draft_region(p, d, 0));
    ValueId values[MAX_PLAN_VALUES] = {0};
    for (uint32_t i = 0; i < plan.count; i++)
        values[i] = build_step(p, d, block, &plan.steps[i], values);
    return add_yield(p, d, block, values[plan.result]);
}

static bool is_flat(const Unit *u, OpId op)
{
    return !op_region_count(u, op) && !op_successor_count(u, op) && !op_extra(u, op)->properties;
}

static bool yields_only(const Unit *u, OpId yield, ValueId value)
{
    return EXISTS(yield) && !EXISTS(op_at(u, yield)->next) && is_flat(u, yield) &&
           !op_extra(u, yield)->discardable && op_operand_count(u, yield) == 1 &&
           SAME(op_operand(u, yield, 0), value);
}

static bool has_step_attrs(const Unit *u, OpId op, const Step *step)
{
    const OpDef *def = op_def(u, op);
    for (uint32_t i = 0; i < def->attrs.count; i++) {
        const Attr *attr = op_attr(u, op, i);
        if (i == 0 && step->attr ? attr != step->attr
                                 : !tn_attr_is_default(u->ctx, &def->attrs.at[i], attr))
            return false;
    }
    return !op_extra(u, op)->discardable;
}

static bool is_step(const Unit *u, OpId op, const Step *step, const ValueId *values)
{
    if (!EXISTS(op) || !text_is(op_def(u, op)->name, step->op) || !is_flat(u, op) ||
        op_operand_count(u, op) != step->operand_count || op_result_count(u, op) != 1 ||
        op_result_type(u, op, 0) != step->type)
        return false;
    for (uint32_t i = 0; i < step->operand_count; i++)
        if (!SAME(op_operand(u, op, i), values[step->operands[i]]))
            return false;
    return has_step_attrs(u, op, step);
}

static bool takes_payload_types(const Unit *u, OpId op, BlockId block)
{
    if (block_argument_count(u, block) != op_operand_count(u, op))
        return false;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (value_type(u, block_argument(u, block, i)) != payload_type(op_operand_type(u, op, i)))
            return false;
    return true;
}

bool tn_linalg_has_implied_body(const Unit *u, OpId op)
{
    BlockId block = op_entry_block(u, op, 0);
    const Type *types[MAX_PLAN_ARGUMENTS];
    ValueId values[MAX_PLAN_VALUES] = {0};
    uint32_t count = op_operand_count(u, op);
    if (count > MAX_PLAN_ARGUMENTS || !takes_payload_types(u, op, block))
        return false;
    for (uint32_t i = 0; i < count; i++) {
        types[i] = op_operand_type(u, op, i);
        values[i] = block_argument(u, block, i);
    }
    Plan plan;
    if (!tn_linalg_plan(u->ctx, op_def(u, op), op_shape(u, op)->attrs, (Types){types, count, count},
                        &plan))
        return false;
    OpId inner = block_at(u, block)->first;
    for (uint32_t i = count; i < plan.count; i++, inner = op_at(u, inner)->next) {
        if (!is_step(u, inner, &plan.steps[i], values))
            return false;
        values[i] = op_result(u, inner, 0);
    }
    return yields_only(u, inner, values[plan.result]);
}

static uint32_t payload_operand_count(PayloadKind kind, uint32_t arguments)
{
    return kind == PAYLOAD_MAPS ? arguments - 1 : arguments;
}

static ValueId payload_operand(const Unit *u, BlockId block, PayloadKind kind, uint32_t index)
{
    if (kind == PAYLOAD_REDUCES)
        index = (index ? index : block_argument_count(u, block)) - 1;
    return block_argument(u, block, index);
}

bool tn_linalg_build_payload(Parser *p, Draft *d, Draft *payload, PayloadKind kind)
{
    Types types = operand_types(p, d);
    if (!types.count)
        return tn_parse_error(p, d->at, "'%.*s' op needs an output", TEXT_ARG(d->def->name));
    BlockId block = tn_region_add_block(p->unit, tn_draft_region(p, d, 0));
    VEC_EACH(const Type *, type, types)
        tn_block_add_argument(p->unit, block, payload_type(*type));
    ValueIds operands = {0};
    for (uint32_t i = 0; i < payload_operand_count(kind, types.count); i++)
        VEC_PUSH(p->arena, operands, payload_operand(p->unit, block, kind, i));
    return add_yield(p, d, block,
                     finish_op(p, payload, block, operands, payload_type(VEC_LAST(types))));
}

OpId tn_linalg_payload(const Unit *u, OpId op, PayloadKind kind)
{
    BlockId block = op_entry_block(u, op, 0);
    OpId inner = block_at(u, block)->first;
    uint32_t arguments = block_argument_count(u, block), count = op_operand_count(u, inner);
    const OpDef *def = op_def(u, inner);
    bool fits =
        count && count == payload_operand_count(kind, arguments) && def->has_format &&
        !ref_exists(def->operand_segments) && is_flat(u, inner) && op_result_count(u, inner) == 1 &&
        takes_payload_types(u, op, block) &&
        op_result_type(u, inner, 0) == value_type(u, block_argument(u, block, arguments - 1)) &&
        yields_only(u, op_at(u, inner)->next, op_result(u, inner, 0));
    for (uint32_t i = 0; fits && i < count; i++)
        fits = SAME(op_operand(u, inner, i), payload_operand(u, block, kind, i));
    return fits ? inner : (OpId){0};
}
