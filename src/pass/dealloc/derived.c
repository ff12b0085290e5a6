/* derived.c: follows the results that stand for a buffer without sharing its root, such as a tensor
 * that wraps it, or its address. A use of one is a use of the buffer. */
#include "pass/dealloc/uses.h"

/* Values that stand for a buffer without being views of it are followed only so far, for each
 * buffer that they come from. Past that the buffer counts as captured. */
enum { MOST_DERIVED_VALUES = 256 };

static bool takes_address(const OpDef *def)
{
    VEC_EACH(const Alias, alias, def->aliases)
        if (alias->kind == ALIAS_ADDRESS)
            return true;
    return false;
}

static bool may_pass_on(const Unit *u, const Use *use)
{
    const OpDef *def = op_def(u, use->user);
    return !op_is_trusted(u, use->user) || op_may_end_block(u, use->user) ||
           ref_exists(def->callee) || def->entry ||
           tn_op_captures(u, use->user, use_operand_index(u, use)) ||
           tn_op_exposes(u, use->user, use_operand_index(u, use)) ||
           tn_def_effect(def, EFFECT_FREE) || takes_address(def);
}

static bool may_refer_to_operands(const Unit *u, OpId op, uint32_t result)
{
    const Type *type = op_result_type(u, op, result);
    bool is_handle = type->kind >= TYPE_WRAPPER && !tn_op_is_declared(op_def(u, op));
    return (type_is_tensor(type) || type_is_buffer(type) || is_handle) &&
           !tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(result));
}

static bool is_among(const ValueId *values, uint32_t count, ValueId wanted)
{
    while (count && !SAME(values[count - 1], wanted))
        count--;
    return count;
}

/* A tensor that wraps a buffer, or a result that may be a view of it, keeps it alive while it is
 * used. */
static void follow_derived(Body *body, uint32_t root, ValueId first)
{
    const Unit *u = body->unit;
    ValueId derived[MOST_DERIVED_VALUES] = {first};
    for (uint32_t next = 0, count = 1; next < count; next++) {
        FOR_EACH_USE(use, u, derived[next]) {
            if (may_pass_on(u, use) ||
                count + op_result_count(u, use->user) > MOST_DERIVED_VALUES) {
                capture_by(body, root, use->user);
                return;
            }
            tn_use_by_op(body, root, use->user);
            for (uint32_t i = 0; i < op_result_count(u, use->user); i++)
                if (may_refer_to_operands(u, use->user, i) &&
                    !is_among(derived, count, op_result(u, use->user, i)))
                    derived[count++] = op_result(u, use->user, i);
        }
    }
}

/* An address that is only compared is no capture, but it means nothing once its buffer is freed. */
static void follow_address(Body *body, uint32_t root, OpId op, ValueId address)
{
    FOR_EACH_USE(use, body->unit, address) {
        if (op_has_trait(body->unit, use->user, TRAIT_COMPARES))
            tn_use_by_op(body, root, use->user);
        else
            tn_body_capture(body, root, op, KEPT_BY_OP);
    }
}

/* Whether the result may stand for the operand's buffer, though it does not share its root. */
static bool is_derived_from(const Body *body, OpId op, uint32_t operand, uint32_t place)
{
    const Unit *u = body->unit;
    ValueId result = op_result(u, op, place);
    const Alias *alias = tn_alias_of_result(u, op, place);
    uint32_t root = root_of(body->roots, result);
    if (alias && alias->kind == ALIAS_VIEW && !root)
        return true;
    bool is_declared = tn_op_is_declared(op_def(u, op));
    const Root *own = root_at(body->roots, root);
    if (!SAME(own->value, result) || own->kind != ROOT_OUTSIDE)
        return !is_declared && may_refer_to_operands(u, op, place);
    /* A buffer that is loaded from the operand is one of its elements, and no view of it. */
    return !is_declared || value_type(u, result) != op_operand_type(u, op, operand)->type;
}

void tn_follow_result(Body *body, uint32_t root, OpId op, uint32_t operand, uint32_t place)
{
    const Alias *alias = tn_alias_of_result(body->unit, op, place);
    if (alias && alias->kind == ALIAS_ADDRESS)
        follow_address(body, root, op, op_result(body->unit, op, place));
    else if (is_derived_from(body, op, operand, place))
        follow_derived(body, root, op_result(body->unit, op, place));
}

uint32_t tn_results_to_follow(const Body *body, OpId op)
{
    const Unit *u = body->unit;
    uint32_t count = op_result_count(u, op);
    while (count > 1 && tn_op_is_declared(op_def(u, op)) && !tn_alias_of_result(u, op, count - 1) &&
           !root_of(body->roots, op_result(u, op, count - 1)))
        count--;
    return count;
}
