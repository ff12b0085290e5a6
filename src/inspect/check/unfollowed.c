/* unfollowed.c: the checker follows memrefs and pointers, and only in code that runs in a known
 * order. This finds every other allocation and free, so that none is missing from a proof. */
#include "analysis/stack_use.h"
#include "inspect/check/pointers.h"

/* The entry points of C's allocator, and of those that MLIR's lowerings and runtimes call. A
 * name here only raises a doubt: a call is followed if a definition describes it. */
static const char *const ALLOCATORS[] = {"malloc",
                                         "calloc",
                                         "realloc",
                                         "reallocarray",
                                         "reallocf",
                                         "aligned_alloc",
                                         "posix_memalign",
                                         "memalign",
                                         "valloc",
                                         "pvalloc",
                                         "strdup",
                                         "strndup",
                                         "free",
                                         "free_sized",
                                         "free_aligned_sized",
                                         "mmap",
                                         "mremap",
                                         "munmap",
                                         "_aligned_malloc",
                                         "_aligned_realloc",
                                         "_aligned_free",
                                         "_mlir_memref_to_llvm_alloc",
                                         "_mlir_memref_to_llvm_aligned_alloc",
                                         "_mlir_memref_to_llvm_free",
                                         "mlirAlloc",
                                         "mlirAlignedAlloc",
                                         "mlirFree",
                                         "mlirAlignedFree",
                                         "mgpuMemAlloc",
                                         "mgpuMemFree",
                                         "omp_alloc",
                                         "omp_free",
                                         "__kmpc_alloc",
                                         "__kmpc_free"};

/* How the names of operator new and delete start, in the Itanium and the Microsoft mangling. */
static const char *const OPERATORS[] = {"_Znw", "_Zna", "_Zdl",  "_Zda",
                                        "??2@", "??3@", "??_U@", "??_V@"};

static bool is_allocator_name(Text name)
{
    for (size_t i = 0; i < COUNT_OF(ALLOCATORS); i++)
        if (text_is(name, ALLOCATORS[i]))
            return true;
    for (size_t i = 0; i < COUNT_OF(OPERATORS); i++)
        if (text_starts_with(name, text_of(OPERATORS[i])))
            return true;
    return false;
}

/* A contract has terms only for the memrefs that a function frees or returns. */
static bool is_in_contract(const Function *function, const Effect *effect)
{
    const Type *type = function->type;
    Ref target = effect->target;
    if (type->kind != TYPE_FUNCTION)
        return false;
    return effect->kind == EFFECT_FREE
               ? target.kind == REF_OPERAND && type_is_memref(function_input(type, target.index))
               : target.kind == REF_RESULT && type_is_memref(function_result(type, target.index));
}

/* What a definition says of allocations and frees counts for more than the function's name. */
static bool is_unfollowed_allocator(const Function *function)
{
    if (!function->unit)
        return false;
    const OpDef *def = tn_external_def(function->unit, function->op);
    bool is_described = false;
    for (uint32_t i = 0; def && i < def->effects.count; i++) {
        const Effect *effect = &def->effects.at[i];
        if (allocates_or_frees(effect) && !is_in_contract(function, effect))
            return true;
        is_described |= allocates_or_frees(effect);
    }
    const Attr *name = tn_symbol_name(function->unit, function->op);
    return !is_described && name && is_allocator_name(name->text);
}

/* The call's function must be known. */
bool tn_calls_allocator(Checker *checker, const Unit *u, OpId call)
{
    const Function *function = &checker->calls.functions.at[tn_callee(&checker->calls, u, call)];
    return !function->body && is_unfollowed_allocator(function);
}

/* A value that an op passes on or gets back is followed only as that. */
static bool is_followed(Checker *checker, const Unit *u, OpId op, const Instance *instance)
{
    const OpDef *def = op_def(u, op);
    const Effect *effect = instance->effect;
    if (!EXISTS(instance->value))
        return false;
    RefKind side = effect->kind == EFFECT_FREE ? REF_OPERAND : REF_RESULT;
    if (effect->target.kind == side && !ref_exists(def->callee) &&
        tn_pointer_allocator(checker, u, op, (Port){side, instance->place}).resource)
        return true;
    bool is_memref = effect->target.kind == REF_REGION
                         ? op_body(u, op) == u && type_is_memref(value_type(u, instance->value))
                         : type_is_memref(value_type(u, instance->value));
    if (effect->kind == EFFECT_FREE)
        return is_memref && effect->target.kind == REF_OPERAND && !ref_exists(def->callee) &&
               !op_may_end_block(u, op) &&
               !group_holds(u, op, def->entry_operands, operand_port(instance->place));
    if (effect->target.kind == REF_REGION)
        return is_memref;
    return effect->target.kind == REF_RESULT && !def->entry &&
           !tn_alias_of_result(u, op, instance->place) &&
           (is_memref || tn_is_pointer_slot(u, op, instance->place));
}

static const char *unfollowed_effect(Checker *checker, const Unit *u, OpId op, Instances *effects)
{
    const OpDef *def = op_def(u, op);
    effects->count = 0;
    if (tn_def_allocates_or_frees(def))
        tn_op_effects(checker->arena, u, op, effects);
    VEC_EACH(const Instance, instance, *effects) {
        if (!allocates_or_frees(instance->effect) || is_followed(checker, u, op, instance))
            continue;
        checker->verdict.has_frees |= instance->effect->kind == EFFECT_FREE;
        return instance->effect->kind == EFFECT_FREE
                   ? "this op frees memory that cannot be followed"
                   : "this op allocates memory that cannot be followed";
    }
    return NULL;
}

static bool may_hide_allocation(const Unit *u, OpId op)
{
    return !tn_op_is_declared(op_def(u, op)) && !u->ctx->unknown_ops_borrow &&
           !tn_op_follows_its_flow(u, op) && op_gives(u, op, type_is_memref);
}

/* A merge or a choice of the marks' type may be a mark too. */
static bool may_be_mark(const Unit *u, ValueId value, const Type *mark_type)
{
    OpId op = value_defining_op(u, value);
    if (value_type(u, value) != mark_type)
        return false;
    if (!EXISTS(op))
        return value_at(u, value)->owner != op_entry_block(u->parent, u->owner, 0).index;
    const Alias *alias = tn_alias_of_result(u, op, value_at(u, value)->place);
    return op_has_trait(u, op, TRAIT_STACK_SAVE) || op_region_count(u, op) ||
           (alias && alias->kind == ALIAS_CHOICE);
}

static bool may_hide_restore(const Unit *u, OpId op, const Type *mark_type)
{
    if (op_may_restore_stack(u, op))
        return true;
    if (!tn_is_undeclared_action(u, op))
        return false;
    for (uint32_t i = 0; mark_type && i < op_operand_count(u, op); i++)
        if (may_be_mark(u, op_operand(u, op, i), mark_type))
            return true;
    return false;
}

static void sweep_unit(Checker *checker, const Unit *u, const bool *is_allocator)
{
    Instances effects = {0};
    OpId save = unit_op_with(u, TRAIT_STACK_SAVE);
    const Type *mark_type = EXISTS(u->owner) && EXISTS(save) ? op_result_type(u, save, 0) : NULL;
    FOR_EACH_OP_IN_UNIT(op, u) {
        uint32_t callee = tn_callee(&checker->calls, u, op);
        const char *message = unfollowed_effect(checker, u, op, &effects);
        if (callee != NO_NODE && is_allocator[callee] && !tn_is_followed_call(checker, u, op))
            message = "this call allocates or frees memory that cannot be followed";
        else if (may_hide_allocation(u, op))
            message =
                "this op has no declared effects, so a buffer that it returns may need a free";
        else if (may_hide_restore(u, op, mark_type))
            message = "this op may restore the stack, to a mark that cannot be followed";
        if (message)
            tn_add_plain_doubt(checker, DOUBT_UNFOLLOWED, (OpRef){u, op}, message);
    }
}

void tn_doubt_unfollowed_memory(Checker *checker, const Module *module)
{
    const CallGraph *calls = &checker->calls;
    bool *is_allocator = ARENA_ARRAY(checker->arena, bool, calls->functions.count);
    for (uint32_t i = 0; i < calls->functions.count; i++) {
        const Function *function = &calls->functions.at[i];
        is_allocator[i] = is_unfollowed_allocator(function);
        if (is_allocator[i] && function->address_taken)
            tn_add_plain_doubt(checker, DOUBT_UNFOLLOWED, (OpRef){function->unit, function->op},
                               "this function allocates or frees memory that cannot be followed, "
                               "and its address is taken");
    }
    VEC_EACH(Unit *const, unit, module->units)
        sweep_unit(checker, *unit, is_allocator);
}

static bool is_made_for_region(const Inquiry *q, const Root *root)
{
    const Node *node = node_at_time(q->flow, root->time);
    if (!value_at(q->unit, root->value)->is_argument || node->scope->after == NO_NODE)
        return false;
    const OpDef *def = op_def(q->unit, node_at(q->flow, node->scope->after)->op);
    VEC_EACH(const Effect, effect, def->effects)
        if (allocates_or_frees(effect) && effect->target.kind == REF_REGION)
            return true;
    return false;
}

void tn_doubt_region_buffers(Inquiry *q)
{
    for (uint32_t root = 1; root < q->roots->all.count; root++) {
        if (!is_made_for_region(q, root_at(q->roots, root)))
            continue;
        bool is_only_used = !q->tracked[root];
        LIST_EACH(event, list_of(&q->events_of, root))
            is_only_used &= q->events.at[event].kind <= EVENT_USE;
        uint32_t after = node_at(q->flow, root_node(q->roots, root))->scope->after;
        if (!is_only_used)
            tn_add_doubt(q, DOUBT_UNFOLLOWED, node_at(q->flow, after)->op, root);
    }
}
