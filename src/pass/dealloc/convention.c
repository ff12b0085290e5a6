/* convention.c: keeps the conventions of a module's functions, and writes them into signatures. */
#include "pass/dealloc/convention.h"

#include "ir/edit.h"
#include "ir/team.h"
#include "ir/verify.h"
#include "pass/dealloc/wrapper.h"

static const Convention UNSEEN = {.keeps_abi = true, .is_unseen = true};
static const ResultSummary UNSEEN_RESULT = {0};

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

static bool returns_buffers(const Type *type)
{
    for (uint32_t i = 0; i < function_result_count(type); i++)
        if (type_is_memref(function_result(type, i)))
            return true;
    return false;
}

static void start_convention(Arena *arena, Convention *convention, const Function *function)
{
    *convention =
        (Convention){.keeps_abi = true, .is_unseen = !function->body || function->is_replaceable};
    if (function->type->kind != TYPE_FUNCTION)
        return;
    convention->argument_count = function_input_count(function->type);
    convention->result_count = function_result_count(function->type);
    convention->arguments = ARENA_ARRAY(arena, ArgumentSummary, convention->argument_count);
    convention->results = ARENA_ARRAY(arena, ResultSummary, convention->result_count);
}

static void decide_on_inference(Conventions *all, uint32_t index, Signatures signatures)
{
    const Function *function = &all->calls.functions.at[index];
    Convention *convention = &all->by_function[index];
    if (!function->body || function->is_replaceable || function->address_taken ||
        function->type->kind != TYPE_FUNCTION || !returns_buffers(function->type) ||
        signatures == SIGNATURES_KEPT || has_unknown_exit(function))
        return;
    convention->is_linked = signatures == SIGNATURES_PRIVATE ? tn_function_is_exposed(function)
                                                             : !tn_function_is_internal(function);
    bool is_called = list_of(&all->calls.graph.predecessors, index).count;
    convention->keeps_abi = convention->is_linked && !(is_called && tn_can_wrap(function));
}

/* A call that cannot take flags, or that reaches into another symbol table, relies on the ABI. */
static void keep_abi_for_fixed_calls(Conventions *all, const Unit *u)
{
    FOR_EACH_OP_IN_UNIT(op, u) {
        const OpDef *def = op_def(u, op);
        const Attr *symbol =
            def->callee.kind == REF_ATTR ? op_attr(u, op, def->callee.index) : NULL;
        bool is_fixed = symbol && (!has_one_list_of_results(def) || symbol->item_count > 1);
        uint32_t callee = is_fixed ? tn_callee(&all->calls, u, op) : NO_NODE;
        if (callee != NO_NODE && !all->by_function[callee].is_declared)
            all->by_function[callee].keeps_abi = true;
    }
}

void tn_conventions_start(Conventions *all, Context *ctx, Arena *arena, const Module *module,
                          Signatures signatures)
{
    *all = (Conventions){.arena = arena, .ctx = ctx};
    all->allocators.at = ARENA_ARRAY(arena, Allocator, MAX_ALLOCATORS);
    all->allocators.count = ARENA_NEW(arena, _Atomic uint32_t);
    tn_call_graph_build(&all->calls, arena, module);
    uint32_t count = all->calls.functions.count;
    all->synchronizes = tn_find_synchronizing(arena, &all->calls);
    bool infers = false;
    all->by_function = arena_alloc_raw(arena, 2 * (size_t)count * sizeof(Convention));
    for (uint32_t i = 0; i < count; i++) {
        start_convention(arena, &all->by_function[i], &all->calls.functions.at[i]);
        tn_convention_declare(all, i);
        decide_on_inference(all, i, signatures);
        infers |= !all->by_function[i].keeps_abi && !all->by_function[i].is_declared;
    }
    for (uint32_t i = 0; infers && i < count; i++) {
        const Function *function = &all->calls.functions.at[i];
        if (function->body && list_of(&all->calls.graph.successors, i).count)
            keep_abi_for_fixed_calls(all, function->body);
    }
}

uint32_t tn_conventions_add(Conventions *all, Function function)
{
    uint32_t index = all->calls.functions.count;
    VEC_PUSH(all->arena, all->calls.functions, function);
    start_convention(all->arena, &all->by_function[index], &function);
    return index;
}

static Allocators known_allocator(const Conventions *all, Allocator wanted)
{
    for (uint32_t i = 0; i < *all->allocators.count; i++)
        if (allocator_equal(all->allocators.at[i], wanted))
            return allocator_bit(i);
    return 0;
}

Allocators tn_allocator_of(Conventions *all, Allocator wanted)
{
    Allocators known = known_allocator(all, wanted);
    if (known || !wanted.resource->free.size)
        return known;
    tn_take_turn(all->ctx);
    known = known_allocator(all, wanted);
    uint32_t place = *all->allocators.count;
    if (known || place == MAX_ALLOCATORS)
        return known;
    all->allocators.at[place] = wanted;
    *all->allocators.count = place + 1;
    return allocator_bit(place);
}

Allocator tn_allocator_in(const Conventions *all, Allocators set, const Type *type)
{
    return set ? all->allocators.at[first_allocator(set)] : tn_heap_allocator(all->ctx, type);
}

const Convention *tn_callee_convention(Conventions *all, const Unit *u, OpId call)
{
    uint32_t callee = tn_callee(&all->calls, u, call);
    return callee == NO_NODE ? &UNSEEN : &all->by_function[callee];
}

ArgumentSummary tn_argument_summary(const Convention *convention, uint32_t place)
{
    return place < convention->argument_count ? convention->arguments[place] : (ArgumentSummary){0};
}

const ResultSummary *tn_result_summary(const Convention *convention, uint32_t place)
{
    return place < convention->result_count ? &convention->results[place] : &UNSEEN_RESULT;
}

static bool raise_flag(bool *flag, bool value)
{
    bool is_news = value && !*flag;
    *flag |= value;
    return is_news;
}

/* A call through a value cannot say that its result is a view of an argument. */
static bool capture_viewed(Convention *any, const ResultSummary *result)
{
    bool changed = false;
    VEC_EACH(const Claim, claim, result->claims)
        if (claim->kind == CLAIM_ARGUMENT)
            changed |= raise_flag(&any->arguments[claim->other].captured, true);
    return changed;
}

bool tn_summarize_stand_in(Conventions *all, uint32_t function)
{
    Convention *any = &all->by_function[function];
    IndexList targets = list_of(&all->calls.graph.successors, function);
    bool changed = false;
    for (uint32_t k = 0; k < targets.count; k++) {
        const Convention *target = &all->by_function[targets.at[k]];
        changed |= raise_flag(&any->has_shifts, target->has_shifts);
        for (uint32_t i = 0; i < any->argument_count; i++) {
            changed |= raise_flag(&any->arguments[i].captured, target->arguments[i].captured);
            changed |= raise_flag(&any->arguments[i].released, target->arguments[i].released);
            changed |= raise_flag(&any->arguments[i].exposed, target->arguments[i].exposed);
            changed |= raise_flag(&any->arguments[i].resized, target->arguments[i].resized);
            changed |= raise_flag(&any->arguments[i].ended, target->arguments[i].ended);
        }
        /* No flag can say which allocator a result has, so any but the heap is left to the program.
         */
        for (uint32_t i = 0; i < any->result_count; i++) {
            const ResultSummary *result = &target->results[i];
            const Type *type = function_result(all->calls.functions.at[function].type, i);
            bool is_odd = result->allocators && result->allocators != heap_for(all, type);
            is_odd |= target->is_declared && !result->allocators && type_is_memref(type);
            changed |= raise_flag(&any->results[i].programs, result->programs || is_odd);
            changed |= (target->is_declared || !target->keeps_abi) && capture_viewed(any, result);
        }
    }
    return changed;
}

void tn_convention_settle_claims(Convention *convention)
{
    bool has_twins = false;
    for (uint32_t i = 0; i < convention->result_count; i++) {
        VEC_EACH(Claim, claim, convention->results[i].claims)
            has_twins |= claim->kind == CLAIM_RESULT;
    }
    for (uint32_t i = 0; !has_twins && i < convention->result_count; i++) {
        ResultSummary *result = &convention->results[i];
        if (result->claims.count == 1 && result->claims.at[0].kind == CLAIM_OWNED &&
            !result->outside)
            result->claims.at[0].truth = ALWAYS;
    }
}

void tn_convention_fix(Conventions *all, uint32_t function)
{
    Convention *convention = &all->by_function[function];
    for (uint32_t i = 0; i < convention->result_count; i++) {
        VEC_EACH(Claim, claim, convention->results[i].claims)
            if (claim->truth == SOMETIMES)
                claim->flag = convention->result_count + convention->flag_count++;
    }
}

static void extend_signature(Conventions *all, const Function *code, const Convention *convention)
{
    Unit *u = code->unit;
    /* The declared results are a view of the function's type, and a view cannot grow. */
    Types declared = tn_function_results(code->type), results = {0};
    for (uint32_t i = 0; i < declared.count + convention->flag_count; i++)
        VEC_PUSH(all->arena, results, i < declared.count ? declared.at[i] : u->ctx->bool_type);
    tn_op_set_attr(u, code->op, op_def(u, code->op)->signature.index,
                   tn_function_type(u->ctx, tn_function_inputs(code->type), results));
    tn_pad_attr_list(u, code->op, "res_attrs", convention->flag_count);
}

void tn_add_signature_flags(Conventions *all)
{
    for (uint32_t i = 0; i < all->calls.functions.count; i++)
        if (all->by_function[i].flag_count)
            extend_signature(all, &all->calls.functions.at[i], &all->by_function[i]);
}

static void add_flags(Arena *scratch, Unit *u, OpId call, const Convention *callee)
{
    static const char *const NAMES[] = {"owned", "is_argument", "is_result", "allocator"};
    Types flags = {0};
    for (uint32_t i = 0; i < callee->flag_count; i++)
        VEC_PUSH(scratch, flags, u->ctx->bool_type);
    tn_op_add_results(u, call, flags);
    tn_pad_attr_list(u, call, "res_attrs", flags.count);
    for (uint32_t i = 0; i < callee->result_count; i++) {
        VEC_EACH(const Claim, claim, callee->results[i].claims)
            if (claim->truth == SOMETIMES)
                value_at(u, op_result(u, call, claim->flag))->name = NAMES[claim->kind];
    }
}

static bool may_get_flags(const Conventions *all, uint32_t function)
{
    const Lists *calls = &all->calls.graph.successors;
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
    Unit *u = all->calls.functions.at[function].body;
    Arena *scratch = tn_scratch_open(u->ctx);
    FOR_EACH_OP_IN_UNIT(op, u) {
        const Convention *callee =
            ref_exists(op_def(u, op)->callee) ? tn_callee_convention(all, u, op) : NULL;
        if (callee && callee->flag_count)
            add_flags(scratch, u, op, callee);
    }
    tn_scratch_close(u->ctx, scratch);
}
