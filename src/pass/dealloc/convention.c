/* convention.c: keeps the conventions of a module's functions, and writes them into signatures. */
#include "pass/dealloc/convention.h"

#include "ir/edit.h"

#include "ir/verify.h"
#include "pass/dealloc/wrapper.h"

static bool has_one_list_of_results(const OpDef *def)
{
    return def->results.count == 1 && def->results.at[0].arity == ARITY_MANY && !def->is_rigid;
}

/* Only a return that names its parent is verified against the signature. */
static bool is_checked_return(const OpDef *def)
{
    return ref_exists(def->returns) && def->parents.count && !def->is_rigid;
}

/* An op that may leave the function, but does not say what it returns, cannot be given flags. */
static bool has_unknown_exit(const Function *function)
{
    const Unit *body = function->body;
    FOR_EACH_BLOCK(block, body, op_region(function->unit, function->op, 0)) {
        OpId last = block_at(body, block)->last;
        if (EXISTS(last) && !op_successor_count(body, last) &&
            !is_checked_return(op_def(body, last)) &&
            (op_operand_count(body, last) || !op_has_trait(body, last, TRAIT_DEFINED) ||
             ref_exists(op_def(body, last)->returns)))
            return true;
    }
    return false;
}

static void decide_on_inference(Conventions *all, uint32_t index, Signatures signatures)
{
    const Function *function = &all->program->calls.functions.at[index];
    Convention *convention = &all->by_function[index];
    if (!function->body || function->is_replaceable || function->address_taken ||
        function->type->kind != TYPE_FUNCTION || !function_returns_memref(function->type) ||
        signatures == SIGNATURES_KEPT || has_unknown_exit(function))
        return;
    convention->is_linked = signatures == SIGNATURES_PRIVATE ? tn_function_is_exported(function)
                                                             : !tn_function_is_internal(function);
    bool is_called = list_of(&all->program->calls.graph.predecessors, index).count;
    all->program->summaries[index]->keeps_abi =
        convention->is_linked && !(is_called && tn_can_wrap(function));
}

/* A call that cannot take flags, or that reaches into another symbol table, relies on the ABI. */
static void keep_abi_for_fixed_calls(Conventions *all, const Unit *u)
{
    unit_prefetch(u);
    FOR_EACH_OP_WITH(op, u, FEATURE_CALLS) {
        const OpDef *def = op_def(u, op);
        const Attr *symbol =
            def->callee.kind == REF_ATTR ? op_attr(u, op, def->callee.index) : NULL;
        bool is_fixed = symbol && (!has_one_list_of_results(def) || symbol->item_count > 1);
        uint32_t callee = is_fixed ? tn_callee(&all->program->calls, u, op) : NO_NODE;
        if (callee != NO_NODE && !all->program->summaries[callee]->is_declared)
            all->program->summaries[callee]->keeps_abi = true;
    }
}

Conventions tn_conventions_start(Arena *arena, const Module *module, Signatures signatures)
{
    Program *program = tn_program(arena, module, FOR_DEALLOCATION);
    uint32_t count = program->calls.functions.count;
    Conventions all = {program, ARENA_ARRAY(arena, Convention, 2 * (size_t)count)};
    bool infers = false;
    for (uint32_t i = 0; i < count; i++) {
        decide_on_inference(&all, i, signatures);
        infers |= !program->summaries[i]->keeps_abi && !program->summaries[i]->is_declared;
    }
    for (uint32_t i = 0; infers && i < count; i++) {
        const Function *function = &program->calls.functions.at[i];
        if (function->body && list_of(&program->calls.graph.successors, i).count)
            keep_abi_for_fixed_calls(&all, function->body);
    }
    return all;
}

/* Whatever else a result may be is copied, into the one allocator that callers will assume. Only
 * the heap can hold every kind of copy. The plan may ask for a copy that never runs. */
static void impose_abi(Program *program, const Summary *summary, ResultSummary *result,
                       const Type *type)
{
    Allocator allocator = allocator_in(program, result->allocators, type);
    result->outside = false;
    if (has_several(result->allocators) || !result->allocators || summary->is_unseen ||
        !allocator.resource->allocate.size ||
        (result->may_be_copied && !tn_can_duplicate(program->ctx, allocator, type)))
        result->allocators = heap_for(program, type);
}

static void impose_abi_on_results(Program *program, uint32_t function)
{
    const Function *code = &program->calls.functions.at[function];
    Summary *summary = program->summaries[function];
    if (!summary->keeps_abi || code->type->kind != TYPE_FUNCTION)
        return;
    for (uint32_t i = 0; i < summary->result_count; i++)
        if (type_is_memref(function_result(code->type, i)))
            impose_abi(program, summary, &summary->results[i], function_result(code->type, i));
}

void tn_summarize_convention(Model *model)
{
    tn_summarize_model(model);
    impose_abi_on_results(model->program, model->function);
}

void tn_summarize_deallocated(Program *program, uint32_t function)
{
    tn_summarize_function(program, function);
    if (tn_has_roots(program->calls.functions.at[function].body, OF_BUFFERS))
        impose_abi_on_results(program, function);
}

void tn_settle_claims(Summary *summary)
{
    bool may_repeat = false;
    for (uint32_t i = 0; i < summary->result_count; i++) {
        VEC_EACH(Claim, claim, summary->results[i].claims)
            may_repeat |= claim->kind == CLAIM_RESULT;
    }
    for (uint32_t i = 0; !may_repeat && i < summary->result_count; i++) {
        ResultSummary *result = &summary->results[i];
        if (result->claims.count == 1 && result->claims.at[0].kind == CLAIM_OWNED &&
            !result->outside)
            result->claims.at[0].truth = ALWAYS;
    }
}

void tn_convention_fix(Convention *convention, Summary *summary)
{
    for (uint32_t i = 0; i < summary->result_count; i++) {
        VEC_EACH(Claim, claim, summary->results[i].claims)
            if (claim->truth == SOMETIMES)
                claim->flag = summary->result_count + convention->flag_count++;
    }
}

static void extend_signature(Conventions *all, const Function *code, const Convention *convention)
{
    Unit *u = code->unit;
    /* The declared results are a view of the function's type, and a view cannot grow. */
    Types declared = tn_function_results(code->type), results = {0};
    for (uint32_t i = 0; i < declared.count + convention->flag_count; i++)
        VEC_PUSH(all->program->arena, results,
                 i < declared.count ? declared.at[i] : u->ctx->bool_type);
    tn_op_set_attr(u, code->op, op_def(u, code->op)->signature.index,
                   tn_function_type(u->ctx, tn_function_inputs(code->type), results));
    tn_pad_attr_list(u, code->op, "res_attrs", convention->flag_count);
}

void tn_add_signature_flags(Conventions *all)
{
    for (uint32_t i = 0; i < all->program->calls.functions.count; i++)
        if (all->by_function[i].flag_count)
            extend_signature(all, &all->program->calls.functions.at[i], &all->by_function[i]);
}

static void add_flags(Arena *scratch, Unit *u, OpId call, const Summary *callee,
                      uint32_t flag_count)
{
    static const char *const NAMES[] = {"owned", "is_argument", "is_result", "allocator"};
    Types flags = {0};
    for (uint32_t i = 0; i < flag_count; i++)
        VEC_PUSH(scratch, flags, u->ctx->bool_type);
    tn_op_add_results(u, call, flags);
    tn_pad_attr_list(u, call, "res_attrs", flags.count);
    for (uint32_t i = 0; i < callee->result_count; i++) {
        VEC_EACH(const Claim, claim, callee->results[i].claims)
            if (claim->truth == SOMETIMES)
                tn_value_set_name(u, op_result(u, call, claim->flag), NAMES[claim->kind]);
    }
}

static bool may_get_flags(const Conventions *all, uint32_t function)
{
    const Lists *calls = &all->program->calls.graph.successors;
    if (function >= calls->node_count)
        return true;
    IndexList callees = list_of(calls, function);
    for (uint32_t i = 0; i < callees.count; i++)
        if (all->by_function[callees.at[i]].flag_count)
            return true;
    return false;
}

void tn_add_call_flags(Conventions *all, uint32_t function)
{
    if (!may_get_flags(all, function))
        return;
    Unit *u = all->program->calls.functions.at[function].body;
    Arena *scratch = tn_scratch_open(u->ctx);
    FOR_EACH_OP_WITH(op, u, FEATURE_CALLS) {
        uint32_t callee = tn_callee(&all->program->calls, u, op);
        if (callee != NO_NODE && all->by_function[callee].flag_count)
            add_flags(scratch, u, op, all->program->summaries[callee],
                      all->by_function[callee].flag_count);
    }
    tn_scratch_close(u->ctx, scratch);
}
