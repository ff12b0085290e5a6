/* derived.c: follows the results that stand for a buffer without sharing its root, such as a tensor
 * that wraps it, or its address. A use of one is a use of the buffer. */
#include "memory/addresses.h"
#include "memory/uses.h"

/* Values that stand for a buffer without being views of it are followed only so far, for each
 * buffer that they come from. Past that the buffer counts as captured. */
enum { MOST_DERIVED_VALUES = 256 };

static bool may_pass_on(const Unit *u, const Use *use)
{
    const OpDef *def = op_def(u, use->user);
    return !op_is_trusted(u, use->user) || op_may_end_block(u, use->user) ||
           ref_exists(def->callee) || def->entry ||
           tn_op_captures(u, use->user, use_operand_index(u, use)) ||
           tn_op_exposes(u, use->user, use_operand_index(u, use)) ||
           tn_def_effect(def, EFFECT_FREE) || tn_op_takes_address(u, use->user);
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
static void follow_derived(Model *model, uint32_t root, ValueId first)
{
    const Unit *u = model->unit;
    ValueId derived[MOST_DERIVED_VALUES] = {first};
    for (uint32_t next = 0, count = 1; next < count; next++) {
        FOR_EACH_USE(use, u, derived[next]) {
            if (may_pass_on(u, use) ||
                count + op_result_count(u, use->user) > MOST_DERIVED_VALUES) {
                capture_by(model, root, use->user);
                return;
            }
            tn_use_by_op(model, root, use->user);
            for (uint32_t i = 0; i < op_result_count(u, use->user); i++)
                if (may_refer_to_operands(u, use->user, i) &&
                    !is_among(derived, count, op_result(u, use->user, i)))
                    derived[count++] = op_result(u, use->user, i);
        }
    }
}

/* A caller can follow the address of its own argument, but has no name for any other buffer. */
static void note_returned_address(Model *model, uint32_t root, const Trail *trail)
{
    if (root_at(model->roots, root)->kind == ROOT_ARGUMENT && model_is_function(model))
        VEC_PUSH(model->arena, model->returned_addresses, (Arc){root, trail->summary.results});
    else
        tn_capture(model, root, trail->returning_op, CAPTURED_BY_ADDRESS);
}

static void note_trail(Model *model, uint32_t root, const Trail *trail)
{
    if (trail->summary.escapes & ESCAPE_LOST)
        tn_capture(model, root, trail->capturing_op, trail->reason);
    if (trail->summary.results)
        note_returned_address(model, root, trail);
    model->escapes[root].flags |= trail->summary.escapes;
    VEC_EACH(const OpId, user, trail->users)
        tn_use_by_op(model, root, *user);
    VEC_EACH(const uint32_t, time, trail->distant_times)
        tn_use_out_of_scope(model, root, *time, trail->carrying_op, CAPTURED_BY_MERGE);
}

void tn_use_through_addresses(Model *model)
{
    if (!model->addresses.count)
        return;
    Arena *arena = tn_scratch_open(model->unit->ctx);
    Tracer *tracer = tn_tracer(arena, model->program, model->flow);
    Lists by_root = tn_lists_forward(arena, model->roots->all.count, model->addresses);
    for (uint32_t root = 1; root < model->roots->all.count; root++) {
        Trail trail =
            tn_address_trail(tracer, root_at(model->roots, root)->time, list_of(&by_root, root));
        note_trail(model, root, &trail);
    }
    tn_scratch_close(model->unit->ctx, arena);
}

/* Whether the result may stand for the operand's buffer, though it does not share its root. */
static bool is_derived_from(const Model *model, OpId op, uint32_t operand, uint32_t place)
{
    const Unit *u = model->unit;
    ValueId result = op_result(u, op, place);
    const Alias *alias = tn_alias_of_result(u, op, place);
    uint32_t root = root_of(model->roots, result);
    if (alias && alias->kind == ALIAS_VIEW && !type_is_buffer(value_type(u, result)))
        return true;
    bool is_declared = tn_op_is_declared(op_def(u, op));
    const Root *own = root_at(model->roots, root);
    if (!SAME(own->value, result) || own->kind != ROOT_OUTSIDE ||
        !type_is_buffer(value_type(u, result)))
        return !is_declared && may_refer_to_operands(u, op, place);
    /* A buffer that is loaded from the operand is one of its elements, and no view of it. */
    return !is_declared || value_type(u, result) != op_operand_type(u, op, operand)->type;
}

/* A raw pointer with such a result is untracked, and so is never freed. */
void tn_follow_results(Model *model, uint32_t root, OpId op, uint32_t operand, uint32_t results)
{
    const Unit *u = model->unit;
    for (uint32_t i = 0; i < results && type_is_buffer(op_operand_type(u, op, operand)); i++) {
        const Alias *alias = tn_alias_of_result(u, op, i);
        if (alias && alias->kind == ALIAS_ADDRESS)
            VEC_PUSH(model->arena, model->addresses, (Arc){root, op_result(u, op, i).index});
        else if (is_derived_from(model, op, operand, i))
            follow_derived(model, root, op_result(u, op, i));
    }
}

void tn_note_returned_addresses(Model *model, uint32_t root, OpId call, AddressSummary callee)
{
    const Unit *u = model->unit;
    for (uint32_t i = 0; callee.results && i < op_result_count(u, call); i++)
        if (may_return_address(callee, i))
            VEC_PUSH(model->arena, model->addresses, (Arc){root, op_result(u, call, i).index});
}

uint32_t tn_results_to_follow(const Model *model, OpId op)
{
    const Unit *u = model->unit;
    uint32_t count = op_result_count(u, op);
    while (count > 1 && tn_op_is_declared(op_def(u, op)) && !tn_alias_of_result(u, op, count - 1) &&
           !root_of(model->roots, op_result(u, op, count - 1)))
        count--;
    return count;
}

/* A vector, a tensor, a tuple or a closure can hand back a pointer that was put into it. */
static bool may_hold_pointer(const Type *type)
{
    while (type->kind == TYPE_VECTOR || type_is_tensor(type))
        type = type->type;
    return type_is_pointer(type) || type->kind == TYPE_TUPLE || type->kind == TYPE_FUNCTION;
}

static bool is_in_graph(const Model *model, ValueId value)
{
    uint32_t root = root_of(model->roots, value);
    const Root *own = root_at(model->roots, root);
    return root && (own->kind != ROOT_OUTSIDE || !SAME(own->value, value));
}

/* A load that is not exact may give one of its operands, as padding. */
static bool may_be_an_operand(const Model *model, OpId op, uint32_t place)
{
    const Unit *u = model->unit;
    const OpDef *def = op_def(u, op);
    const Alias *alias = def->aliases.count ? tn_alias_of_result(u, op, place) : NULL;
    Port port = result_port(place);
    if (!may_hold_pointer(op_result_type(u, op, place)))
        return alias && alias->kind != ALIAS_CHOICE;
    return !is_in_graph(model, op_result(u, op, place)) &&
           !group_holds(u, op, def->pointer, port) && !tn_effect_on(u, op, EFFECT_ALLOCATE, port) &&
           !(group_holds(u, op, def->load.value, port) && !def->load.test.hook);
}

/* What a function with a body does to its arguments is in its summary. */
static bool declared_call_loses_track(const Model *model, OpId call, const Summary *callee)
{
    for (uint32_t i = 0; callee->is_declared && i < op_result_count(model->unit, call); i++) {
        const ResultSummary *result = tn_result_summary(callee, i);
        ValueId value = op_result(model->unit, call, i);
        if (result->claims.count
                ? !is_in_graph(model, value)
                : !result->may_be_new && may_hold_pointer(value_type(model->unit, value)))
            return true;
    }
    return false;
}

bool tn_op_loses_track(const Model *model, OpId op)
{
    const Unit *u = model->unit;
    if (!op_def(u, op)->is_simple && tn_op_is_opaque(model->program, u, op))
        return true;
    if (ref_exists(op_def(u, op)->callee))
        return declared_call_loses_track(model, op, model_callee(model, op));
    uint32_t after = node_after(model->flow, op);
    bool carries = after && node_at(model->flow, after)->meet != NO_NODE;
    for (uint32_t i = 0; !carries && i < op_result_count(u, op); i++)
        if (may_be_an_operand(model, op, i))
            return true;
    for (uint32_t region = 0; region < op_region_count(u, op); region++) {
        BlockId entry = op_entry_block(u, op, region);
        uint32_t fed = node_at(model->flow, model->flow->block_nodes[entry.index])->params.count;
        for (uint32_t i = 0; EXISTS(entry) && i < block_argument_count(u, entry) - fed; i++)
            if (may_hold_pointer(value_type(u, block_argument(u, entry, i))))
                return true;
    }
    return false;
}
