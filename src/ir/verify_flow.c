/* verify_flow.c: checks that values arrive with the types that await them, along each edge that a
 * definition declares: to successors, into and out of regions, and through calls and returns. */
#include "ir/hook.h"
#include "ir/verify.h"

static Types new_types(Arena *arena, uint32_t count)
{
    return (Types){arena_alloc_raw(arena, count * sizeof(const Type *)), count, count};
}

Types tn_span_types(Arena *arena, const Unit *u, OpId op, RefKind kind, Span span)
{
    Types types = new_types(arena, span.count);
    for (uint32_t i = 0; i < span.count; i++)
        types.at[i] = value_type(u, op_value(u, op, (Ref){.kind = kind}, span.first + i));
    return types;
}

Types tn_group_types(Arena *arena, const Unit *u, OpId op, Ref group)
{
    return tn_span_types(arena, u, op, group.kind, tn_op_group(u, op, group));
}

Types tn_argument_types(Arena *arena, const Unit *u, BlockId block)
{
    Types types = new_types(arena, block_argument_count(u, block));
    for (uint32_t i = 0; i < types.count; i++)
        types.at[i] = value_type(u, block_argument(u, block, i));
    return types;
}

/* These two lend the type's own items. Nothing may be pushed: a large list is resized in place. */
static Types borrow_items(const Type *type, uint32_t first, uint32_t count)
{
    return count ? (Types){(const Type **)type->items + first, count, count} : (Types){0};
}

Types tn_function_inputs(const Type *function)
{
    return borrow_items(function, 0, function_input_count(function));
}

Types tn_function_results(const Type *function)
{
    return borrow_items(function, function_input_count(function), function_result_count(function));
}

static Types result_types(Verifier *v, const Unit *u, OpId op)
{
    return tn_span_types(v->scratch, u, op, REF_RESULT, (Span){0, op_result_count(u, op)});
}

bool tn_verify_passed(Verifier *v, const Unit *u, OpId op, Types given, Types wanted,
                      const char *receiver)
{
    if (given.count != wanted.count)
        return tn_verify_error(v, u, op, "passes %u value%s to %s, which takes %u", given.count,
                               given.count == 1 ? "" : "s", receiver, wanted.count);
    for (uint32_t i = 0; i < given.count; i++)
        if (!types_match(given.at[i], wanted.at[i]))
            return tn_verify_error(v, u, op, "passes %s as value #%u to %s, which takes %s",
                                   spell(v, given.at[i]), i, receiver, spell(v, wanted.at[i]));
    return true;
}

static bool verify_branch(Verifier *v, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    uint32_t count = op_successor_count(u, op);
    Span *spans = ARENA_ARRAY(v->scratch, Span, count);
    if (!tn_op_successor_operands(u, op, spans))
        return true;
    const SuccessorDef *last = &VEC_LAST(def->successors);
    if (last->arity == ARITY_MANY &&
        op_attr(u, op, def->operands.at[last->operands.index].split.index)->int_count !=
            count + 1 - def->successors.count)
        return tn_verify_error(v, u, op, "needs one list of operands for each successor");
    for (uint32_t i = 0; i < count; i++)
        if (!tn_verify_passed(v, u, op, tn_span_types(v->scratch, u, op, REF_OPERAND, spans[i]),
                              tn_argument_types(v->scratch, u, op_successor(u, op, i)),
                              "its successor"))
            return false;
    return true;
}

uint32_t tn_carried_count(const Unit *u, OpId op, uint32_t passed)
{
    return passed - (passed && passed == op_result_count(u, op) &&
                     clause_holds(u, op, &op_def(u, op)->uncarried));
}

static Types last_types(Types types, uint32_t count)
{
    return types.count > count ? (Types){types.at + types.count - count, count, count} : types;
}

/* A region may have arguments of its own, such as a counter, before those that it is passed. */
static bool verify_region_edges(Verifier *v, const Unit *u, OpId op, OpId sender, Ref sent,
                                FlowTargets targets)
{
    const OpDef *def = op_def(u, op);
    Types given = tn_group_types(v->scratch, u, sender, sent);
    Types results = result_types(v, u, op);
    results = last_types(results, tn_carried_count(u, op, results.count));
    if (!SAME(sender, op))
        given = last_types(given, tn_carried_count(u, op, given.count));
    bool exits = targets & FLOW_TO_EXIT;
    for (uint32_t i = 0; targets > FLOW_TO_EXIT && i < op_region_count(u, op); i++) {
        if (!(targets & 2U << (tn_op_region_def(def, i) - def->regions.at)))
            continue;
        BlockId entry = op_entry_block(u, op, i);
        exits |= !EXISTS(entry);
        Types wanted = EXISTS(entry) ? tn_argument_types(v->scratch, u, entry) : given;
        wanted = last_types(wanted, given.count);
        if (!tn_verify_passed(v, u, sender, given, wanted, "the region that runs next"))
            return false;
    }
    return !exits || tn_verify_passed(v, u, sender, given, results, "the list of results");
}

static bool verify_region_flow(Verifier *v, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (!verify_region_edges(v, u, op, op, def->entry_operands, def->entry))
        return false;
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        FOR_EACH_BLOCK(block, u, op_region(u, op, i)) {
            OpId last = block_at(u, block)->last;
            if (EXISTS(last) && ref_exists(op_def(u, last)->yields) &&
                !verify_region_edges(v, u, op, last, op_def(u, last)->yields,
                                     tn_op_region_def(def, i)->next))
                return false;
        }
    }
    return true;
}

static bool verify_return(Verifier *v, const Unit *u, OpId op)
{
    /* A return that may stand anywhere, as LLVM's does half way through a lowering, is not held to
     * a builtin signature. */
    const Type *type =
        op_def(u, op)->parents.count ? tn_op_signature(tn_op_enclosing(u, op)) : NULL;
    return !attr_is(type, TYPE_FUNCTION) ||
           tn_verify_passed(v, u, op, tn_group_types(v->scratch, u, op, op_def(u, op)->returns),
                            tn_function_results(type), "its function's list of results");
}

bool tn_verify_symbol(Verifier *v, const Unit *u, OpId op, const Attr *reference, OpRef *found)
{
    *found = tn_symbol_resolve(&v->symbols, u, op, reference);
    return EXISTS(found->op) || tn_symbol_scope_is_unsure(u, op) ||
           tn_verify_error(v, u, op, "refers to %s, which is not defined", spell(v, reference));
}

static bool verify_call(Verifier *v, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    const Type *type = NULL;
    const Attr *symbol = def->callee.kind == REF_ATTR ? op_attr(u, op, def->callee.index) : NULL;
    ValueId pointer = tn_op_group_value(u, op, def->callee);
    if (symbol) {
        OpRef callee = {0};
        if (!tn_verify_symbol(v, u, op, symbol, &callee))
            return false;
        if (!EXISTS(callee.op) || !op_has_trait(callee.unit, callee.op, TRAIT_DEFINED))
            return true;
        /* An alias for a function has no signature or body of its own. */
        const OpDef *target = op_def(callee.unit, callee.op);
        if (!ref_exists(target->signature) && !tn_def_data(target, "callable").size)
            return tn_verify_error(v, u, op, "calls %s, which is not a function", spell(v, symbol));
        type = tn_op_signature(callee);
    } else if (EXISTS(pointer)) {
        type = value_type(u, pointer);
    }
    if (!attr_is(type, TYPE_FUNCTION))
        return true;
    return tn_verify_passed(v, u, op, tn_group_types(v->scratch, u, op, def->arguments),
                            tn_function_inputs(type), "its callee") &&
           tn_verify_passed(v, u, op, tn_function_results(type), result_types(v, u, op),
                            "the list of results");
}

bool tn_verify_flow(Verifier *v, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    return (!def->successors.count || verify_branch(v, u, op)) &&
           (!def->entry || op_body(u, op) != u || verify_region_flow(v, u, op)) &&
           (!ref_exists(def->returns) || verify_return(v, u, op)) &&
           (!ref_exists(def->callee) || verify_call(v, u, op));
}
