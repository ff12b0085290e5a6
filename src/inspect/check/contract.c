/* contract.c: kinds of memory, and the contracts of functions whose bodies are not checked. */
#include "analysis/effects.h"
#include "inspect/check/inquiry.h"

/* A free through a cast to another memory space still reaches the same allocator. */
uint32_t tn_kind_of(Checker *checker, Allocator allocator)
{
    const Resource *stack = stack_resource(checker->ctx);
    if (allocator.resource && tn_resource_lies_within(allocator.resource, stack))
        return KIND_STACK;
    if (!allocator.resource || !allocator.resource->free.size)
        return KIND_UNKNOWN;
    allocator.space = NULL;
    for (uint32_t i = 0; i < checker->pools.count; i++)
        if (allocator_equal(checker->pools.at[i], allocator))
            return KIND_POOL + i;
    if (KIND_POOL + checker->pools.count == KIND_LIMIT)
        return KIND_UNKNOWN;
    VEC_PUSH(checker->arena, checker->pools, allocator);
    return KIND_POOL + checker->pools.count - 1;
}

uint32_t tn_heap_kind(Checker *checker, const Type *type)
{
    return tn_kind_of(checker, tn_heap_allocator(checker->ctx, type));
}

bool tn_is_lost_pool(const Checker *checker, const Resource *resource, uint32_t kind)
{
    return kind == KIND_UNKNOWN && resource &&
           (resource->free.size || tn_resource_is_swept(context_registry(checker->ctx), resource));
}

bool tn_returns_heap_buffers(Checker *checker, const Contract *contract, const Type *type)
{
    for (uint32_t i = 0; i < contract->result_count; i++) {
        ResultTerms terms = contract->results[i];
        const Type *result = function_result(type, i);
        if (type_is_memref(result) && terms.returning != RETURNS_TRACKED &&
            (terms.returning != RETURNS_NEW || terms.detail != tn_heap_kind(checker, result)))
            return false;
    }
    return true;
}

Contract tn_plain_contract(Checker *checker, const Type *type, bool tracks)
{
    Contract contract = {.acts = true};
    if (type->kind != TYPE_FUNCTION)
        return contract;
    contract.argument_count = function_input_count(type);
    contract.result_count = function_result_count(type);
    contract.arguments = ARENA_ARRAY(checker->arena, ArgumentTerms, contract.argument_count);
    contract.results = ARENA_ARRAY(checker->arena, ResultTerms, contract.result_count);
    for (uint32_t i = 0; i < contract.argument_count; i++) {
        bool is_memref = type_is_memref(function_input(type, i));
        contract.arguments[i].passing = !is_memref ? PASSED_KEPT
                                        : tracks   ? PASSED_TRACKED
                                                   : PASSED_USED;
        contract.has_relation |= tracks && is_memref;
    }
    for (uint32_t i = 0; i < contract.result_count; i++) {
        const Type *result = function_result(type, i);
        if (!type_is_memref(result))
            continue;
        contract.has_relation |= tracks;
        contract.results[i] = (ResultTerms){tracks ? RETURNS_TRACKED : RETURNS_NEW,
                                            .detail = tn_heap_kind(checker, result)};
    }
    return contract;
}

static void keep_all(Contract *contract)
{
    contract->breaks_abi = true;
    for (uint32_t i = 0; i < contract->argument_count; i++)
        contract->arguments[i].passing = PASSED_KEPT;
}

Contract tn_unknown_contract(Checker *checker, const Type *type)
{
    Contract contract = tn_plain_contract(checker, type, false);
    keep_all(&contract);
    contract.may_wait = true;
    for (uint32_t i = 0; i < contract.result_count; i++)
        contract.results[i].detail = KIND_UNKNOWN;
    return contract;
}

static void follow_effect(Checker *checker, const Function *code, Contract *contract,
                          const Effect *effect)
{
    Ref target = effect->target;
    if (effect->family || (effect->kind != EFFECT_FREE && effect->kind != EFFECT_ALLOCATE))
        return;
    contract->is_declared_to_free |= effect->kind == EFFECT_FREE;
    if (target.kind != (effect->kind == EFFECT_FREE ? REF_OPERAND : REF_RESULT)) {
        if (effect->kind == EFFECT_FREE)
            keep_all(contract);
        return;
    }
    const Type *type = effect->kind == EFFECT_FREE ? function_input(code->type, target.index)
                                                   : function_result(code->type, target.index);
    if (!type_is_memref(type))
        return;
    Allocator allocator = tn_allocator_for(code->unit, (OpId){0}, effect->resource, type);
    uint32_t kind = tn_kind_of(checker, allocator);
    if (effect->kind == EFFECT_ALLOCATE)
        contract->results[target.index] =
            (ResultTerms){RETURNS_NEW, kind,
                          .is_in_lost_pool = tn_is_lost_pool(checker, allocator.resource, kind)};
    else if (contract->arguments[target.index].passing != PASSED_KEPT)
        contract->arguments[target.index] = (ArgumentTerms){PASSED_FREED, .kind = kind};
}

static bool may_access(const OpDef *def, uint32_t argument)
{
    VEC_EACH(const Effect, effect, def->effects)
        if (!ref_exists(effect->target) ||
            (effect->target.kind == REF_OPERAND && effect->target.index == argument))
            return true;
    return !(def->traits & TRAIT_EFFECTS_KNOWN);
}

/* A result that the definition does not explain may be any argument. */
static Contract declared_contract(Checker *checker, const Function *code, const OpDef *def)
{
    Contract contract = tn_plain_contract(checker, code->type, false);
    for (uint32_t i = 0; i < contract.result_count; i++)
        contract.results[i].detail = KIND_UNKNOWN;
    for (uint32_t i = 0; i < contract.argument_count; i++)
        if (contract.arguments[i].passing == PASSED_USED && !may_access(def, i))
            contract.arguments[i].passing = PASSED_UNUSED;
    VEC_EACH(const Effect, effect, def->effects)
        follow_effect(checker, code, &contract, effect);
    VEC_EACH(const Alias, alias, def->aliases) {
        if (alias->kind == ALIAS_VIEW &&
            type_is_memref(function_input(code->type, alias->source.index)) &&
            type_is_memref(function_result(code->type, alias->result.index)))
            contract.results[alias->result.index] =
                (ResultTerms){RETURNS_ARGUMENT, .detail = alias->source.index};
        else if (alias->kind != ALIAS_CHOICE)
            contract.arguments[alias->source.index].passing = PASSED_KEPT;
        checker->has_shifts |= alias->shifts;
    }
    for (uint32_t i = 0; i < contract.result_count; i++)
        if (type_is_buffer(function_result(code->type, i)) &&
            contract.results[i].returning == RETURNS_NEW &&
            contract.results[i].detail == KIND_UNKNOWN)
            keep_all(&contract);
    for (uint32_t i = 0; i < contract.argument_count; i++)
        contract.breaks_abi |= contract.arguments[i].passing >= PASSED_FREED &&
                               type_is_memref(function_input(code->type, i));
    contract.breaks_abi |= !tn_returns_heap_buffers(checker, &contract, code->type);
    contract.may_wait = !(def->traits & TRAIT_EFFECTS_KNOWN) || tn_def_synchronizes(def);
    return contract;
}

static Contract unseen_contract(Checker *checker, const Type *type, bool breaks_abi)
{
    Contract contract =
        breaks_abi ? tn_unknown_contract(checker, type) : tn_plain_contract(checker, type, false);
    contract.may_repeat_result = !breaks_abi;
    contract.may_wait = true;
    return contract;
}

/* The ABI does not forbid a function to expose a buffer, so callers must learn that it does. */
static void take_on_exposures(Contract *contract, const Contract *body)
{
    contract->pending |= body->pending;
    for (uint32_t i = 0; i < contract->argument_count; i++)
        contract->arguments[i].escapes.is_exposed |= body->arguments[i].escapes.is_exposed;
    for (uint32_t i = 0; i < contract->result_count; i++)
        contract->results[i].escapes.is_exposed |= body->results[i].escapes.is_exposed;
}

Contract tn_abi_contract(Checker *checker, const Type *type, const Contract *body)
{
    Contract contract = unseen_contract(checker, type, body->breaks_abi);
    take_on_exposures(&contract, body);
    return contract;
}

/* A call through a value relies on the ABI, against which each function that it may reach is
 * checked if that has a body. */
Contract tn_external_contract(Checker *checker, uint32_t function)
{
    const Function *code = &checker->calls.functions.at[function];
    const OpDef *def = code->unit ? tn_external_def(code->unit, code->op) : NULL;
    if (def && code->type->kind == TYPE_FUNCTION)
        return declared_contract(checker, code, def);
    IndexList targets = list_of(&checker->calls.graph.successors, function);
    bool breaks_abi = false;
    LIST_EACH(target, targets)
        breaks_abi |= checker->contracts[target].breaks_abi;
    Contract contract = unseen_contract(checker, code->type, breaks_abi);
    LIST_EACH(target, targets) {
        contract.is_declared_to_free |= checker->contracts[target].is_declared_to_free;
        take_on_exposures(&contract, &checker->contracts[target]);
    }
    return contract;
}

const Contract *tn_contract_for(const Inquiry *q, OpId op)
{
    const Unit *u = q->unit;
    const OpDef *def = op_def(u, op);
    uint32_t callee = tn_callee(&q->checker->calls, u, op);
    const Contract *all = q->is_outside ? q->checker->abi_contracts : q->checker->contracts;
    const Contract *contract = callee == NO_NODE ? NULL : &all[callee];
    bool fits = contract && contract->argument_count == tn_op_group(u, op, def->arguments).count &&
                contract->result_count == op_result_count(u, op) && !op_region_count(u, op);
    return fits ? contract : NULL;
}
