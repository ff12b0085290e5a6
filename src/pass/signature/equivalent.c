/* equivalent.c: drops each result that is the same argument at every return.
 *
 *     func.func private @f(%m) -> memref<..> { return %m }    ->    func.func private @f(%m)
 *     %r = call @f(%a); use(%r)                                     call @f(%a); use(%a)
 *
 * No buffer is made or freed, so it does not matter whether the program has its frees yet. */
#include "pass/signature/passes.h"
#include "pass/signature/signature.h"

static bool layouts_may_agree(Arena *arena, const Type *a, const Type *b)
{
    uint32_t rank = type_rank(a);
    int64_t *of_a = ARENA_ARRAY(arena, int64_t, rank + 1);
    int64_t *of_b = ARENA_ARRAY(arena, int64_t, rank + 1);
    bool agree = tn_memref_strides(a, &of_a[rank], of_a) && tn_memref_strides(b, &of_b[rank], of_b);
    for (uint32_t i = 0; i <= rank; i++)
        agree &= extents_may_agree(of_a[i], of_b[i]);
    return agree || memref_layout(a) == memref_layout(b);
}

/* Whether one cast can do what a chain of them does. */
static bool can_cast(Arena *arena, const Type *from, const Type *to)
{
    if (!type_is_ranked(from) || !type_is_ranked(to))
        return type_is_ranked(from) || type_is_ranked(to);
    bool agree = type_rank(from) == type_rank(to);
    for (uint32_t i = 0; agree && i < type_rank(from); i++)
        agree = extents_may_agree(from->ints[i], to->ints[i]);
    return agree && layouts_may_agree(arena, from, to);
}

static uint32_t returned_argument(Arena *arena, const Function *code, ValueId returned)
{
    const Unit *u = code->body;
    ValueId value = returned;
    uint32_t steps = 0;
    for (; steps < MOST_STEPS && EXISTS(tn_cast_source(u, value)); steps++)
        value = tn_cast_source(u, value);
    const Type *from = value_type(u, value), *to = value_type(u, returned);
    return steps < 2 || from == to || can_cast(arena, from, to) ? tn_argument_place(code, value)
                                                                : NO_NODE;
}

/* The argument that the result always is, or NO_NODE. */
static uint32_t equivalent_argument(Arena *arena, const Signature *signature, uint32_t result)
{
    const Function *code = signature->code;
    uint32_t found = NO_NODE;
    VEC_EACH(const OpId, op, signature->returns) {
        uint32_t place = returned_argument(arena, code, op_operand(code->body, *op, result));
        if (place == NO_NODE || (found != NO_NODE && found != place))
            return NO_NODE;
        found = place;
    }
    return found;
}

static void use_operand(CallSite call, uint32_t result, uint32_t argument)
{
    Unit *u = call.unit;
    Builder b = {u, cursor_before(u, call.op), call.op};
    ValueId old = op_result(u, call.op, result), given = op_operand(u, call.op, argument);
    if (!value_is_used(u, old))
        return;
    /* In dead code or a graph region, a call may be given its own result. */
    if (SAME(value_defining_op(u, given), call.op))
        given = tn_build_undefined(&b, "poison", value_type(u, old));
    tn_value_replace_uses(u, old, tn_build_as(&b, given, value_type(u, old)));
}

static void drop_from(const PassRun *run, const Signature *signature)
{
    uint32_t count = function_result_count(signature->code->type), found = 0;
    bool *dropped = ARENA_ARRAY(run->scratch, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t argument = equivalent_argument(run->scratch, signature, i);
        dropped[i] = argument != NO_NODE;
        found += dropped[i];
        for (uint32_t k = 0; dropped[i] && !signature->obstacle && k < signature->calls.count; k++)
            use_operand(signature->calls.at[k], i, argument);
    }
    if (found && signature->obstacle) {
        tn_explain_obstacle(signature, SEVERITY_REMARK);
    } else if (found) {
        tn_drop_results(run->scratch, signature, dropped);
        run->counts[0] += found;
    }
}

/* Callees come first, so a result that is only passed on goes too. */
static bool drop_equivalent_results(const PassRun *run)
{
    CallGraph calls;
    tn_call_graph_build(&calls, run->scratch, run->module);
    const Signature *signatures = tn_signatures(run, &calls, false);
    for (uint32_t i = 0; i < calls.components.node_count; i++) {
        IndexList component = list_of(&calls.components, i);
        for (uint32_t k = 0; k < component.count; k++)
            if (signatures[component.at[k]].returns.count)
                drop_from(run, &signatures[component.at[k]]);
    }
    return true;
}

const Pass tn_drop_equivalent_results = {
    .name = "drop-equivalent-buffer-results",
    .summary = "Drop the results that are always one argument",
    .run = drop_equivalent_results,
    .statistics = {"results dropped"},
};
