/* touches.c: turns effect instances and function summaries into touches. */
#include "analysis/touches.h"

#include "analysis/access.h"
#include "ir/hook.h"

static const Deeds DEED_OF[] = {
    [EFFECT_FREE] = DEED_FREES, [EFFECT_READ] = DEED_READS, [EFFECT_WRITE] = DEED_WRITES};

const Summary *tn_call_summary(Summaries *summaries, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (def->callee.kind != REF_ATTR)
        return NULL;
    uint32_t callee = tn_callee(&summaries->calls, u, op);
    const Summary *summary = callee == NO_NODE ? NULL : summaries->by_function[callee];
    bool fits = summary && summary->argument_count == tn_op_group(u, op, def->arguments).count;
    return fits ? summary : NULL;
}

bool tn_op_has_timing(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    const Timing *timing = &def->timing;
    VEC_EACH(const Ref, group, timing->after)
        if (tn_op_group(u, op, *group).count)
            return true;
    VEC_EACH(const RegionDef, region, def->regions)
        if (region->flags & REGION_LATER)
            return true;
    if (def->traits & TRAIT_SYNCHRONIZES || clause_holds(u, op, &timing->spawns.clause) ||
        timing->syncs.clause.is_given || clause_holds(u, op, &timing->encloses.clause))
        return true;
    return ref_exists(timing->signals) || ref_exists(timing->awaits) || ref_exists(timing->group) ||
           (ref_exists(timing->token) && tn_op_group(u, op, timing->token).count);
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

bool tn_op_is_opaque(Summaries *summaries, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (def->is_simple)
        return false;
    if (tn_op_has_timing(u, op) || op_extra(u, op)->body)
        return true;
    if (ref_exists(def->callee))
        return !tn_call_summary(summaries, u, op);
    if (def->traits & TRAIT_EFFECTS_KNOWN)
        return puts_off_effects(u, op);
    return !ref_exists(def->yields) && !ref_exists(def->returns);
}

Touch tn_untargeted_touch(const Effect *effect, const Resource *resource)
{
    bool is_state = effect->family || (resource && resource->apart);
    return (Touch){is_state ? REACH_STATE : REACH_MEMORY, DEED_OF[effect->kind], .operand = NO_NODE,
                   .resource = resource, .family = effect->family};
}

static void add_touch(Summaries *summaries, OpId op, Touch touch)
{
    touch.op = op;
    VEC_PUSH(summaries->arena, summaries->touches, touch);
}

/* A tensor is a value, not memory. A number that stands for an address may be any address. */
static void add_instance(Summaries *summaries, const Unit *u, OpId op, const Instance *instance)
{
    const Effect *effect = instance->effect;
    Touch touch = tn_untargeted_touch(effect, instance->resource);
    const Type *type = EXISTS(instance->value) ? value_type(u, instance->value) : NULL;
    bool on_memory = touch.reach == REACH_MEMORY;
    if (effect->kind == EFFECT_ALLOCATE || (on_memory && type && type_is_tensor(type)))
        return;
    if (on_memory && type && type_is_pointer(type)) {
        touch.reach = REACH_VALUE;
        touch.value = instance->value;
        touch.operand = effect->target.kind == REF_OPERAND ? instance->place : NO_NODE;
        touch.is_access = effect->is_access;
        touch.whole =
            effect->kind == EFFECT_FREE ? !op_has_trait(u, op, TRAIT_FREES_SET) : effect->whole;
    } else if (on_memory && instance->symbol) {
        touch.symbol = tn_symbol_resolve(&summaries->calls.symbols, u, op, instance->symbol);
        touch.reach = EXISTS(touch.symbol.op) ? REACH_SYMBOL : REACH_MEMORY;
    }
    /* A deallocator may give the op a copy to free, and the buffer then lives on. */
    if (touch.deeds == DEED_FREES && op_def(u, op)->deallocator) {
        touch.deeds |= DEED_READS;
        touch.whole = false;
    }
    add_touch(summaries, op, touch);
}

static void add_call(Summaries *summaries, const Unit *u, OpId op, const Summary *summary)
{
    Span arguments = tn_op_group(u, op, op_def(u, op)->arguments);
    for (uint32_t i = 0; i < arguments.count; i++) {
        Touch touch = {REACH_VALUE, summary->arguments[i] & DEED_TOUCHES,
                       .value = op_operand(u, op, arguments.first + i),
                       .operand = arguments.first + i};
        if (!type_is_pointer(value_type(u, touch.value)))
            touch = (Touch){REACH_MEMORY, touch.deeds, .operand = NO_NODE};
        if (touch.deeds)
            add_touch(summaries, op, touch);
    }
    VEC_EACH(const Touch, touch, summary->others)
        add_touch(summaries, op, *touch);
}

/* Stages are not told apart: with its reads first, no write of an op hides what the op reads. */
static void put_reads_first(Touches touches)
{
    uint32_t reads = 0;
    VEC_EACH(Touch, touch, touches) {
        if (touch->deeds & DEED_READS) {
            Touch read = *touch;
            *touch = touches.at[reads];
            touches.at[reads++] = read;
        }
    }
}

Touches tn_op_touches(Summaries *summaries, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    summaries->touches.count = summaries->instances.count = 0;
    if (def_does_nothing(def))
        return summaries->touches;
    if (tn_op_is_opaque(summaries, u, op)) {
        add_touch(summaries, op, (Touch){REACH_MEMORY, DEED_TOUCHES, .operand = NO_NODE});
        add_touch(summaries, op, (Touch){REACH_ALL_STATE, DEED_TOUCHES, .operand = NO_NODE});
    } else if (ref_exists(def->callee)) {
        add_call(summaries, u, op, tn_call_summary(summaries, u, op));
    }
    if (!op_extra(u, op)->body)
        tn_op_effects(summaries->arena, u, op, &summaries->instances);
    VEC_EACH(const Instance, instance, summaries->instances)
        add_instance(summaries, u, op, instance);
    put_reads_first(summaries->touches);
    return summaries->touches;
}
