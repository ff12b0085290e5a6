/* accesses.c: turns effect instances and function summaries into accesses. */
#include "memory/accesses.h"

#include "analysis/exact_access.h"
#include "ir/hook.h"
#include "memory/summary.h"

static const ModRef MOD_REF_OF[] = {
    [EFFECT_FREE] = MAY_FREE, [EFFECT_READ] = MAY_READ, [EFFECT_WRITE] = MAY_WRITE};

const Summary *tn_call_summary(Program *program, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (def->callee.kind != REF_ATTR)
        return NULL;
    const Summary *summary = tn_callee_summary(program, u, op);
    uint32_t count = tn_op_group(u, op, def->arguments).count;
    bool fits = count <= summary->argument_count &&
                count + summary->scratch_count >= summary->argument_count;
    return fits && !summary->is_opaque ? summary : NULL;
}

static bool is_inert(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    return def->traits & TRAIT_EFFECTS_KNOWN && !def->effects.count && !op_region_count(u, op);
}

/* An op that does not answer for its regions, as a closure does not, may run them at any time. */
static bool puts_off_effects(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (def->entry || def->traits & (TRAIT_RECURSIVE | TRAIT_LOOP))
        return false;
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        FOR_EACH_BLOCK(block, u, op_region(u, op, i))
            FOR_EACH_OP(inner, u, block)
                if (!is_inert(u, inner) && !tn_op_is_fixed(u, inner))
                    return true;
    }
    return false;
}

bool tn_op_is_opaque(Program *program, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (def->is_simple)
        return false;
    if (tn_op_has_timing(u, op) || op_extra(u, op)->body)
        return true;
    if (ref_exists(def->callee))
        return !tn_call_summary(program, u, op);
    if (def->traits & TRAIT_EFFECTS_KNOWN)
        return puts_off_effects(u, op);
    return !ref_exists(def->yields) && !ref_exists(def->returns);
}

Access tn_untargeted_access(const Effect *effect, const Resource *resource)
{
    bool is_state = effect->family || (resource && resource->apart);
    return (Access){is_state ? REACH_STATE : REACH_MEMORY, MOD_REF_OF[effect->kind],
                    .operand = NO_NODE, .resource = resource, .family = effect->family};
}

static void add_access(Program *program, OpId op, Access access)
{
    access.op = op;
    VEC_PUSH(program->arena, program->accesses, access);
}

/* A tensor is a value, not memory. A number that stands for an address may be any address. */
static void add_instance(Program *program, const Unit *u, OpId op, const Instance *instance)
{
    const Effect *effect = instance->effect;
    Access access = tn_untargeted_access(effect, instance->resource);
    const Type *type = EXISTS(instance->value) ? value_type(u, instance->value) : NULL;
    bool on_memory = access.reach == REACH_MEMORY;
    if (effect->kind == EFFECT_ALLOCATE || (on_memory && type && type_is_tensor(type)))
        return;
    if (on_memory && type && type_is_pointer(type)) {
        access.reach = REACH_VALUE;
        access.value = instance->value;
        access.operand = effect->target.kind == REF_OPERAND ? instance->place : NO_NODE;
        access.is_exact = effect->is_exact;
        access.whole =
            effect->kind == EFFECT_FREE ? !op_has_trait(u, op, TRAIT_FREES_SET) : effect->whole;
    } else if (on_memory && instance->symbol) {
        OpRef symbol = tn_symbol_resolve(&program->calls.symbols, u, op, instance->symbol);
        if (EXISTS(symbol.op)) {
            access.reach = REACH_SYMBOL;
            access.symbol = symbol;
        }
    }
    /* A deallocator may give the op a copy to free, and the buffer then lives on. */
    if (access.mod_ref == MAY_FREE && op_def(u, op)->deallocator) {
        access.mod_ref |= MAY_READ;
        access.whole = false;
    }
    add_access(program, op, access);
}

static void add_call(Program *program, const Unit *u, OpId op, const Summary *summary)
{
    Span arguments = tn_op_group(u, op, op_def(u, op)->arguments);
    for (uint32_t i = 0; i < arguments.count; i++) {
        Access access = {REACH_VALUE, summary->arguments[i].mod_ref,
                         .value = op_operand(u, op, arguments.first + i),
                         .operand = arguments.first + i};
        if (!type_is_pointer(value_type(u, access.value)))
            access = (Access){REACH_MEMORY, access.mod_ref, .operand = NO_NODE};
        if (access.mod_ref)
            add_access(program, op, access);
    }
    VEC_EACH(const Access, access, summary->others)
        add_access(program, op, *access);
}

/* Stages are not told apart: with its reads first, no write of an op hides what the op reads. */
static void put_reads_first(Accesses accesses)
{
    uint32_t reads = 0;
    VEC_EACH(Access, access, accesses) {
        if (access->mod_ref & MAY_READ) {
            Access read = *access;
            *access = accesses.at[reads];
            accesses.at[reads++] = read;
        }
    }
}

Accesses tn_op_accesses(Program *program, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    program->accesses.count = program->instances.count = 0;
    if (def_does_nothing(def))
        return program->accesses;
    if (tn_op_is_opaque(program, u, op)) {
        add_access(program, op, (Access){REACH_MEMORY, MAY_ACCESS, .operand = NO_NODE});
        add_access(program, op, (Access){REACH_ALL_STATE, MAY_ACCESS, .operand = NO_NODE});
    } else if (ref_exists(def->callee)) {
        add_call(program, u, op, tn_call_summary(program, u, op));
    }
    if (!op_extra(u, op)->body)
        tn_op_effects(program->arena, u, op, &program->instances);
    VEC_EACH(const Instance, instance, program->instances)
        add_instance(program, u, op, instance);
    put_reads_first(program->accesses);
    return program->accesses;
}

/* MLIR frees a buffer in the last block that uses it, and keeps every call. So a call that does
 * nothing may still be what lets unseen code use the buffer for that long. */
static bool may_prolong_exposure(const Unit *u, OpId call)
{
    for (uint32_t i = 0; i < op_operand_count(u, call); i++) {
        BlockId defining_block = value_block(u, op_operand(u, call, i));
        if (type_is_buffer(op_operand_type(u, call, i)) &&
            !SAME(defining_block, op_at(u, call)->block) &&
            region_has_many_blocks(u, block_at(u, defining_block)->region))
            return true;
    }
    return false;
}

/* Most ops that change anything are such, which shows without a list of their accesses. */
static bool always_writes_operand(const Unit *u, OpId op)
{
    VEC_EACH(const Effect, effect, op_def(u, op)->effects) {
        if (effect->kind != EFFECT_WRITE || effect->target.kind != REF_OPERAND || effect->if_used ||
            ref_exists(effect->condition))
            continue;
        ValueId target = tn_op_group_value(u, op, effect->target);
        return EXISTS(target) && type_is_memref(value_type(u, target));
    }
    return false;
}

bool tn_op_is_dispensable(Program *program, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (def->is_simple && !(def->features & FEATURE_CHANGES))
        return !(def->traits & TRAIT_SYMBOL);
    if (always_writes_operand(u, op))
        return false;
    const Summary *callee = tn_call_summary(program, u, op);
    if (def->traits & TRAIT_SYMBOL || (callee && callee->may_not_return) ||
        (callee && program->calls_unseen && may_prolong_exposure(u, op)))
        return false;
    Accesses accesses = tn_op_accesses(program, u, op);
    VEC_EACH(const Access, access, accesses)
        if (access->mod_ref & MAY_CHANGE && !accesses_own_result(u, access))
            return false;
    return true;
}

bool tn_op_may_stop(Program *program, const Unit *u, OpId op)
{
    const Summary *callee = tn_call_summary(program, u, op);
    Accesses accesses = tn_op_accesses(program, u, op);
    VEC_EACH(const Access, access, accesses)
        if (access_may_end_program(access))
            return true;
    return callee && (callee->may_not_return || !callee->has_accesses);
}
