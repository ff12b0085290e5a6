/* wrapper.c: splits a function into an inner one and a wrapper.
 *
 *     func.func @f(%m) -> memref<..>    ->    func.func private @f_inner(%m) -> (memref<..>, i1)
 *                                             func.func @f(%m) -> memref<..> { call @f_inner(%m) }
 *
 * Until the last step every call says @f, and the cached symbol table still leads to the body. */
#include "pass/dealloc/wrapper.h"

#include "ir/verify.h"
#include "pass/build_function.h"

static uint32_t attr_place(const OpDef *def, const char *name)
{
    return (uint32_t)tn_def_find(def, REF_ATTR, text_of(name));
}

bool tn_can_wrap(const Function *function)
{
    return op_plays(function->unit, function->op, "function");
}

static bool is_always_owned(const ResultSummary *result)
{
    VEC_EACH(const Claim, claim, result->claims)
        if (claim->kind == CLAIM_OWNED)
            return claim->truth == ALWAYS;
    return false;
}

bool tn_needs_wrapper(const Conventions *all, uint32_t function)
{
    const Convention *convention = &all->by_function[function];
    const Summary *summary = all->program->summaries[function];
    if (summary->keeps_abi || !convention->is_linked)
        return false;
    const Type *type = all->program->calls.functions.at[function].type;
    bool falls_short = convention->flag_count;
    for (uint32_t i = 0; i < summary->result_count; i++)
        falls_short |= type_is_memref(function_result(type, i)) && !summary->results[i].is_manual &&
                       !is_always_owned(&summary->results[i]);
    return falls_short;
}

/* The wrapper has the attributes that the function had before it got flags. */
static OpId add_wrapper_op(Arena *arena, const Function *inner, Unit *body, RegionId region)
{
    Unit *u = inner->unit;
    const Op *old = op_at(u, inner->op);
    OpSpec spec = {.def = old->def, .offset = old->offset, .extra = *old->extra};
    spec.attrs = arena_copy(arena, old->attrs, old->def->attrs.count * sizeof(const Attr *));
    spec.attrs[old->def->signature.index] = inner->type;
    const Attr **result_attrs = &spec.attrs[attr_place(old->def, "res_attrs")];
    if (*result_attrs)
        *result_attrs =
            tn_array_attr(u->ctx, (*result_attrs)->items, function_result_count(inner->type));
    spec.extra.body = body;
    spec.extra.regions = &region;
    OpId op = tn_op_new(u, &spec);
    tn_op_insert(u, op, cursor_after(u, inner->op));
    return op;
}

static void add_forwarding_call(Arena *arena, const Function *inner, Unit *body, BlockId block)
{
    Context *ctx = body->ctx;
    const Op *function = op_at(inner->unit, inner->op);
    BlockId model = op_entry_block(inner->unit, inner->op, 0);
    OpSpec spec = {tn_registry_role(context_registry(ctx), "call"), function->offset,
                   .results = tn_function_results(inner->type),
                   .extra.location = function->extra->location};
    for (uint32_t i = 0; i < function_input_count(inner->type); i++) {
        ValueId argument = tn_block_add_argument(body, block, function_input(inner->type, i));
        value_at(body, argument)->name =
            value_at(inner->body, block_argument(inner->body, model, i))->name;
        VEC_PUSH(arena, spec.operands, argument);
    }
    OpId call = tn_op_new(body, &spec);
    tn_op_set_attr(body, call, spec.def->callee.index,
                   tn_symbol_attr(ctx, tn_symbol_name(inner->unit, inner->op)->text));
    tn_op_insert(body, call, cursor_at_end(block));

    ValueIds results = {0};
    for (uint32_t i = 0; i < op_result_count(body, call); i++)
        VEC_PUSH(arena, results, op_result(body, call, i));
    Builder b = {body, cursor_at_end(block), call};
    tn_build(&b, tn_role(&b, "return"), &results, 1, (Types){0}, NULL);
}

uint32_t tn_add_wrapper(Conventions *all, uint32_t function)
{
    Function inner = all->program->calls.functions.at[function];
    Unit *u = inner.unit, *body = tn_unit_new(u->ctx, u->module, u);
    RegionId region = tn_region_new(body);
    add_forwarding_call(all->program->arena, &inner, body, tn_region_add_block(body, region));
    OpId op = add_wrapper_op(all->program->arena, &inner, body, region);
    return tn_program_add(all->program, (Function){u, op, body, .type = inner.type});
}

/* Its other attributes may decide how its body is compiled, so they stay. */
void tn_make_inner(Conventions *all, uint32_t function)
{
    const Function *inner = &all->program->calls.functions.at[function];
    const Attr *name =
        tn_fresh_symbol(&all->program->calls.symbols, (OpRef){inner->unit, inner->op}, "inner");
    tn_make_internal(inner->unit, inner->op, name);
    all->by_function[function].is_wrapped = true;
}

void tn_call_inner_functions(Conventions *all)
{
    VEC_EACH(Function, caller, all->program->calls.functions) {
        Unit *u = caller->body;
        for (OpId op = {0}; u && EXISTS(op = unit_next_op(u, op));) {
            uint32_t index = op_def(u, op)->callee.kind == REF_ATTR
                                 ? tn_callee(&all->program->calls, u, op)
                                 : NO_NODE;
            if (index == NO_NODE || !all->by_function[index].is_wrapped)
                continue;
            const Function *callee = &all->program->calls.functions.at[index];
            tn_op_set_attr(u, op, op_def(u, op)->callee.index,
                           tn_symbol_attr(u->ctx, tn_symbol_name(callee->unit, callee->op)->text));
        }
    }
}
