/* signature.c: finds each function's calls and returns in one sweep, and shortens their lists. */
#include "pass/signature/signature.h"

#include "ir/reshape.h"
#include "ir/verify.h"
#include "memory/escape.h"

bool tn_is_public(const Function *code)
{
    const Attr *visibility = tn_op_attr_named(code->unit, code->op, "sym_visibility");
    return !visibility || text_is(visibility->text, "public");
}

static void find_returns(Arena *arena, Signature *signature)
{
    const Function *code = signature->code;
    const Unit *u = code->body;
    FOR_EACH_BLOCK(block, u, op_region(code->unit, code->op, 0)) {
        OpId last = block_at(u, block)->last;
        if (!EXISTS(last) || op_successor_count(u, last))
            continue;
        if (op_plays(u, last, "return"))
            VEC_PUSH(arena, signature->returns, last);
        else if (op_operand_count(u, last) || !op_has_trait(u, last, TRAIT_DEFINED) ||
                 ref_exists(op_def(u, last)->returns))
            keep_signature(signature, "it may end in something other than a plain return");
    }
}

static void judge_function(Arena *arena, Signature *signature, const IndexMap *selected,
                           bool may_change_public)
{
    const Function *code = signature->code;
    if (!code->body)
        keep_signature(signature, "it is only declared");
    else if (!op_plays(code->unit, code->op, "function"))
        keep_signature(signature, "it is not a plain function");
    else
        find_returns(arena, signature);
    if (signature->obstacle)
        return;
    if (tn_is_public(code) && !may_change_public)
        keep_signature(signature, "it is public");
    if (code->is_replaceable)
        keep_signature(signature, "the linker may replace its body");
    if (code->address_taken)
        keep_signature(signature, "its address is taken");
    if (!tn_index_map_get(selected, pointer_key(code->unit)) ||
        !tn_index_map_get(selected, pointer_key(code->body)))
        keep_signature(signature, "the pass does not run on the module around it");
}

static void find_calls(CallGraph *calls, Signature *signatures, Unit *u, bool is_selected)
{
    FOR_EACH_OP_IN_UNIT(op, u) {
        uint32_t callee = ref_exists(op_def(u, op)->callee) ? tn_callee(calls, u, op) : NO_NODE;
        if (callee == NO_NODE)
            continue;
        Signature *signature = &signatures[callee];
        VEC_PUSH(calls->arena, signature->calls, (CallSite){u, op});
        if (!op_plays(u, op, "call") || op_is_manual(u, op))
            keep_signature(signature, "one of its calls is not a plain call");
        if (!is_selected)
            keep_signature(signature, "the pass does not run on all of its callers");
    }
}

Signature *tn_signatures(const PassRun *run, CallGraph *calls, bool may_change_public)
{
    IndexMap selected = tn_selected_units(run);
    Signature *signatures = ARENA_ARRAY(run->scratch, Signature, calls->functions.count);
    for (uint32_t i = 0; i < calls->functions.count; i++) {
        signatures[i].code = &calls->functions.at[i];
        judge_function(run->scratch, &signatures[i], &selected, may_change_public);
    }
    VEC_EACH(const Function, caller, calls->functions)
        if (caller->body)
            find_calls(calls, signatures, caller->body,
                       tn_index_map_get(&selected, pointer_key(caller->body)));
    return signatures;
}

void tn_explain_obstacle(const Signature *signature, Severity severity)
{
    const Function *code = signature->code;
    if (severity != SEVERITY_REMARK || code->unit->ctx->remarks)
        tn_op_report(code->unit, code->op, severity, "this function keeps its results: %s",
                     signature->obstacle);
}

ValueId tn_cast_source(const Unit *u, ValueId value)
{
    OpId op = value_defining_op(u, value);
    return EXISTS(op) && op_plays(u, op, "cast") ? op_operand(u, op, 0) : (ValueId){0};
}

ValueId tn_build_as(Builder *b, ValueId value, const Type *type)
{
    if (value_type(b->unit, value) == type || !type_is_memref(type))
        return value;
    return tn_named(b, tn_build_unary(b, "cast", value, type), "cast");
}

Attrs tn_attr_list(Arena *arena, const Unit *u, OpId op, const char *name, uint32_t count)
{
    const Attr *given = tn_op_attr_named(u, op, name);
    const Attr *empty = tn_dict_attr(u->ctx, NULL, 0);
    Attrs list = {0};
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(arena, list, given && i < given->item_count ? given->items[i] : empty);
    return list;
}

void tn_set_attr_list(Unit *u, OpId op, const char *name, Attrs list)
{
    bool says_anything = false;
    VEC_EACH(const Attr *, dict, list)
        says_anything |= (*dict)->item_count > 0;
    tn_op_set_attr(u, op, (uint32_t)tn_def_find(op_def(u, op), REF_ATTR, text_of(name)),
                   says_anything ? tn_array_attr(u->ctx, list.at, list.count) : NULL);
}

static Attrs without(Arena *arena, Attrs items, const bool *dropped)
{
    Attrs kept = {0};
    for (uint32_t i = 0; i < items.count; i++)
        if (!dropped[i])
            VEC_PUSH(arena, kept, items.at[i]);
    return kept;
}

static void drop_result_attrs(Arena *arena, Unit *u, OpId op, const bool *dropped, uint32_t count)
{
    Attrs all = tn_attr_list(arena, u, op, "res_attrs", count);
    tn_set_attr_list(u, op, "res_attrs", without(arena, all, dropped));
}

void tn_drop_results(Arena *arena, const Signature *signature, const bool *dropped)
{
    const Function *code = signature->code;
    Types results = tn_function_results(code->type), inputs = {0};
    VEC_EACH(const CallSite, call, signature->calls) {
        drop_result_attrs(arena, call->unit, call->op, dropped, results.count);
        tn_op_drop_results(call->unit, call->op, dropped);
    }
    VEC_EACH(const OpId, op, signature->returns)
        tn_op_drop_operands(code->body, *op, dropped);
    drop_result_attrs(arena, code->unit, code->op, dropped, results.count);
    BlockId entry = op_entry_block(code->unit, code->op, 0);
    VEC_EACH(const ValueId, argument, block_at(code->body, entry)->arguments)
        VEC_PUSH(arena, inputs, value_type(code->body, *argument));
    tn_op_set_attr(code->unit, code->op, op_def(code->unit, code->op)->signature.index,
                   tn_function_type(code->unit->ctx, inputs, without(arena, results, dropped)));
}
