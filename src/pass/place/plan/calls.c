/* calls.c: passes a function's arena down from its callers.
 *
 *     func.func @f(%x) {             ->    func.func private @f_inner(%x, %arena) { ... }
 *       %arena = memref.alloc()            func.func @f(%x) {
 *       ...                                  %arena = memref.alloc()
 *                                            call @f_inner(%x, %arena)
 *
 * The module's calls go to the inner function. The wrapper is there for other files.
 * Until the last step every call still says @f, which leads to the inner one. */
#include "ir/verify.h"
#include "pass/build_function.h"
#include "pass/place/plan/plan.h"

static const Type *requested_type(const Planner *planner, Request request)
{
    return arena_type(planner->run->ctx, allocator_at(planner, request.allocator),
                      size_number(request.bytes));
}

/* Whether MLIR could lower the function with each memref as a bare pointer. */
static bool may_take_bare_pointers(const Function *code)
{
    for (uint32_t i = 0; i < function_input_count(code->type); i++) {
        const Type *type = function_input(code->type, i);
        if (type_is_memref(type) && (type->kind != TYPE_MEMREF || tn_dynamic_size_count(type)))
            return false;
    }
    return true;
}

/* Bare pointers need static types, so such a function takes only the base of a run-time arena. */
static const Type *parameter_type(const Planner *planner, const Function *code, Request request)
{
    const Type *type = requested_type(planner, request);
    if (!request.bytes.count || !may_take_bare_pointers(code))
        return type;
    return tn_memref_type(planner->run->ctx, type->type, NULL, 0, NULL, memref_space(type));
}

ValueId tn_ask_callers(Planner *planner, uint32_t function, Request request)
{
    Arena *arena = planner->run->scratch;
    const Function *code = &planner->program->calls.functions.at[function];
    if (request.bytes.count)
        request.bytes.terms =
            arena_copy(arena, request.bytes.terms, request.bytes.count * sizeof(Monomial));
    VEC_PUSH(arena, planner->by_function[function].requests, request);
    tn_summary_add_argument(planner->program, function);
    return tn_block_add_argument(code->body, op_entry_block(code->unit, code->op, 0),
                                 parameter_type(planner, code, request));
}

ValueId tn_add_global(Planner *planner, uint32_t function, Builder *b, Request request)
{
    Context *ctx = planner->run->ctx;
    CallGraph *calls = &planner->program->calls;
    OpRef code = {calls->functions.at[function].unit, calls->functions.at[function].op};
    const Type *type = requested_type(planner, request);
    request.global = tn_fresh_symbol(&calls->symbols, code, "arena");
    OpId global = tn_build_private_global(code, request.global, type, NULL);
    tn_op_set_named_attr((Unit *)code.unit, global, text_of("alignment"),
                         tn_integer_attr(ctx, ctx->i64_type, request.alignment));
    VEC_PUSH(planner->run->scratch, planner->by_function[function].globals, request);
    return tn_build_global_address(b, request.global, type);
}

typedef struct {
    const Function *callee;
    Unit *unit;
    OpId call;
} CallSite;

static ValueId operand_for(void *state, ValueId argument)
{
    const CallSite *site = state;
    Span arguments = tn_op_group(site->unit, site->call, op_def(site->unit, site->call)->arguments);
    return op_operand(site->unit, site->call,
                      arguments.first + tn_argument_place(site->callee, argument));
}

static void pass_arena(CallSite site, ValueId arena)
{
    tn_op_add_operands(site.unit, site.call, op_def(site.unit, site.call)->arguments,
                       one_value(&arena));
    tn_pad_attr_list(site.unit, site.call, "arg_attrs", 1);
}

/* Each is a buffer like any other, so it can become a part of the caller's own arena. */
static void supply(Planner *planner, CallSite site, Request request)
{
    Allocator allocator = allocator_at(planner, request.allocator);
    Calculator c = {builder_before((OpRef){site.unit, site.call}), tn_scratch_open(site.unit->ctx),
                    .value_for = operand_for, .state = &site};
    ValueId size = request.bytes.count ? tn_compute_formula(&c, request.bytes) : (ValueId){0};
    ValueId arena =
        tn_build_allocation(&c.builder, allocator, requested_type(planner, request),
                            EXISTS(size) ? one_value(&size) : (ValueIds){0}, request.alignment);
    ValueId passed = tn_named(&c.builder, arena, "callee_arena");
    if (!type_rank(parameter_type(planner, site.callee, request)))
        passed = tn_named(&c.builder, op_result(site.unit, tn_build_metadata(&c.builder, arena), 0),
                          "base");
    pass_arena(site, passed);
    c.builder.at = cursor_after(site.unit, site.call);
    tn_build_free(&c.builder, allocator, arena);
    tn_scratch_close(site.unit->ctx, c.arena);
}

static bool some_callee_asks(const Planner *planner, uint32_t function)
{
    LIST_EACH(callee, list_of(&planner->program->calls.graph.successors, function))
        if (planner->by_function[callee].requests.count)
            return true;
    return false;
}

void tn_supply_arenas(Planner *planner, uint32_t function)
{
    CallGraph *calls = &planner->program->calls;
    Unit *u = calls->functions.at[function].body;
    if (!some_callee_asks(planner, function))
        return;
    FOR_EACH_OP_WITH(op, u, FEATURE_CALLS) {
        uint32_t callee = tn_callee(calls, u, op);
        if (callee == NO_NODE)
            continue;
        FunctionArenas *arenas = &planner->by_function[callee];
        VEC_EACH(const Request, request, arenas->requests)
            supply(planner, (CallSite){&calls->functions.at[callee], u, op}, *request);
        if (arenas->requests.count)
            VEC_PUSH(planner->run->scratch, planner->by_function[function].calls, op);
    }
}

/* The entry point's global has room for this arena somewhere, and so at its start too. But
 * the entry point is using those bytes if it has called the code that calls the wrapper. */
static bool supply_from_global(Planner *planner, CallSite site, uint32_t entry, Request request)
{
    if (planner->by_function[entry].may_be_reentered)
        return false;
    VEC_EACH(const Request, global, planner->by_function[entry].globals) {
        if (global->allocator != request.allocator || global->alignment < request.alignment ||
            global->bytes.number < request.bytes.number)
            continue;
        Builder b = builder_before((OpRef){site.unit, site.call});
        ValueId whole =
            tn_build_global_address(&b, global->global, requested_type(planner, *global));
        ValueId shift = tn_build_constant(&b, site.unit->ctx->index_type, 0);
        pass_arena(
            site, tn_build_view(&b, whole, shift, requested_type(planner, request), (ValueIds){0}));
        return true;
    }
    return false;
}

static void call_inner(Unit *u, OpId call, const Attr *name)
{
    tn_op_set_attr(u, call, op_def(u, call)->callee.index, tn_symbol_attr(u->ctx, name->text));
}

static void add_wrapper(Planner *planner, uint32_t function)
{
    const Function *inner = &planner->program->calls.functions.at[function];
    FunctionArenas *arenas = &planner->by_function[function];
    Function wrapper = tn_build_wrapper(planner->run->scratch, inner);
    BlockId entry = op_entry_block(wrapper.unit, wrapper.op, 0);
    CallSite site = {inner, wrapper.body, block_at(wrapper.body, entry)->first};
    Builder b = builder_before((OpRef){site.unit, site.call});
    VEC_EACH(const Request, request, arenas->requests) {
        if (planner->run->options[PLAN_STORAGE] != STORAGE_GLOBAL)
            supply(planner, site, *request);
        else if (!supply_from_global(planner, site, arenas->entry, *request))
            pass_arena(site, tn_add_global(planner, function, &b, *request));
    }
    call_inner(site.unit, site.call, arenas->inner_name);
}

static void wrap(Planner *planner, uint32_t function)
{
    CallGraph *calls = &planner->program->calls;
    const Function *code = &calls->functions.at[function];
    if (tn_function_is_internal(code))
        return;
    const Attr *name = tn_fresh_symbol(&calls->symbols, (OpRef){code->unit, code->op}, "inner");
    planner->by_function[function].inner_name = name;
    if (tn_function_is_exported(code) || !planner->run->options[PLAN_DROP_ORIGINALS])
        add_wrapper(planner, function);
    tn_make_internal(code->unit, code->op, name);
}

static void add_parameters(Planner *planner, uint32_t function)
{
    const Function *code = &planner->program->calls.functions.at[function];
    Types inputs = {0};
    VEC_EACH(const ValueId, argument,
             block_at(code->body, op_entry_block(code->unit, code->op, 0))->arguments)
        VEC_PUSH(planner->run->scratch, inputs, value_type(code->body, *argument));
    tn_op_set_attr(code->unit, code->op, op_def(code->unit, code->op)->signature.index,
                   tn_function_type(planner->run->ctx, inputs, tn_function_results(code->type)));
    tn_pad_attr_list(code->unit, code->op, "arg_attrs",
                     planner->by_function[function].requests.count);
}

void tn_change_signatures(Planner *planner)
{
    CallGraph *calls = &planner->program->calls;
    for (uint32_t i = 0; i < calls->functions.count; i++) {
        if (!planner->by_function[i].requests.count)
            continue;
        add_parameters(planner, i);
        if (planner->run->options[PLAN_STORAGE] != STORAGE_ARGUMENT)
            wrap(planner, i);
    }
    for (uint32_t i = 0; i < calls->functions.count; i++) {
        Unit *u = calls->functions.at[i].body;
        VEC_EACH(const OpId, call, planner->by_function[i].calls) {
            const Attr *name = planner->by_function[tn_callee(calls, u, *call)].inner_name;
            if (name)
                call_inner(u, *call, name);
        }
    }
}
