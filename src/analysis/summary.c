/* summary.c: summarises functions, callees first. A cycle of calls starts from no effects and goes
 * round until nothing is added; after a few rounds it gives up, which keeps the cost linear. */
#include "analysis/summary.h"

#include "analysis/origins.h"

enum { MAX_OTHERS = 16, MAX_ROUNDS = 5 };

static Summary *new_summary(Summaries *summaries, uint32_t argument_count)
{
    Summary *summary = ARENA_NEW(summaries->arena, Summary);
    summary->arguments = ARENA_ARRAY(summaries->arena, Deeds, argument_count);
    summary->argument_count = argument_count;
    return summary;
}

static bool same_reach(const Touch *a, const Touch *b)
{
    return a->reach == b->reach && a->resource == b->resource && a->family == b->family &&
           a->symbol.unit == b->symbol.unit && SAME(a->symbol.op, b->symbol.op);
}

/* Past a few entries only the two widest are added, so that a call has few touches. */
static void add_other(Summaries *summaries, Summary *summary, Touch touch)
{
    Touch widest = {touch.reach >= REACH_STATE ? REACH_ALL_STATE : REACH_MEMORY, touch.deeds,
                    .operand = NO_NODE};
    bool is_full = summary->others.count >= MAX_OTHERS;
    if (!touch.deeds)
        return;
    VEC_EACH(Touch, old, summary->others) {
        if (same_reach(old, &touch) || (is_full && same_reach(old, &widest))) {
            old->deeds |= touch.deeds;
            return;
        }
    }
    VEC_PUSH(summaries->arena, summary->others, is_full ? widest : touch);
}

static void add_pointer(Summaries *summaries, Summary *summary, const Unit *u,
                        const Pointer *pointer)
{
    Deeds deeds = pointer->deeds;
    bool is_returned = deeds & DEED_RETURNS;
    if (pointer->kind == ORIGIN_ARGUMENT) {
        summary->arguments[value_at(u, pointer->value)->place] |= deeds & ~(Deeds)DEED_SHARES;
    } else if (pointer->kind == ORIGIN_ALLOCATION) {
        summary->allocates |= is_returned || deeds & DEED_KEEPS;
        summary->returns_outside |= is_returned && deeds & DEED_KEEPS;
        summary->returns_shared |= is_returned && deeds & DEED_SHARES;
        /* Once others can reach it, what is done to it shows. */
        if (deeds & DEED_KEEPS)
            add_other(summaries, summary,
                      (Touch){REACH_MEMORY, deeds & DEED_TOUCHES, .operand = NO_NODE});
    } else if (pointer->kind != ORIGIN_NONE) {
        summary->returns_outside |= is_returned;
        add_other(summaries, summary,
                  (Touch){pointer->kind == ORIGIN_GLOBAL ? REACH_SYMBOL : REACH_MEMORY,
                          deeds & DEED_TOUCHES, .operand = NO_NODE, .symbol = pointer->symbol});
    }
}

/* Only a loop that counts its trips is taken to end. */
static bool has_open_cycle(const Flow *flow)
{
    for (uint32_t i = 0; i < flow->tree.reached_count; i++) {
        IndexList next = node_successors(flow, flow->tree.order[i]);
        for (uint32_t k = 0; k < next.count; k++) {
            const Node *head = node_at(flow, next.at[k]);
            const OpDef *def = head->kind == NODE_JUNCTION ? op_def(flow->unit, head->op) : NULL;
            if (flow->tree.rank[next.at[k]] <= i && (!def || (def->entry && !def->trips.hook)))
                return true;
        }
    }
    return false;
}

static void add_ops(Summaries *summaries, Summary *summary, const Flow *flow)
{
    VEC_EACH(const Moment, moment, flow->moments) {
        if (!EXISTS(moment->op))
            continue;
        const Summary *callee = tn_call_summary(summaries, flow->unit, moment->op);
        summary->may_not_return |= callee && callee->may_not_return;
        summary->allocates |= callee && callee->allocates;
        summary->anchored |=
            callee ? callee->anchored : op_has_trait(flow->unit, moment->op, TRAIT_ANCHORED);
    }
}

/* Only ever adds to the summary. */
static void add_body(Summaries *summaries, Summary *summary, const Function *function)
{
    const Unit *u = function->body;
    Arena *scratch = tn_scratch_open(u->ctx);
    const Flow *flow = tn_flow_build(scratch, u, op_region(function->unit, function->op, 0));
    const Origins *origins = tn_origins_find(scratch, summaries, flow);
    VEC_EACH(const Pointer, pointer, origins->pointers)
        add_pointer(summaries, summary, u, pointer);
    VEC_EACH(const Touch, touch, origins->touches)
        if (touch->reach >= REACH_MEMORY)
            add_other(summaries, summary, *touch);
    summary->may_not_return |= has_open_cycle(flow);
    add_ops(summaries, summary, flow);
    tn_scratch_close(u->ctx, scratch);
}

static bool allocates_result(const OpDef *def, uint32_t result)
{
    VEC_EACH(const Effect, effect, def->effects)
        if (effect->kind == EFFECT_ALLOCATE && effect->target.kind == REF_RESULT &&
            effect->target.index == result)
            return true;
    return false;
}

static const Alias *declared_view(const OpDef *def, uint32_t result)
{
    VEC_EACH(const Alias, alias, def->aliases)
        if (alias->result.kind == REF_RESULT && alias->result.index == result)
            return alias;
    return NULL;
}

/* An effect on a view is one on its source, and one on a new buffer shows to nobody. */
static void add_declared_effect(Summaries *summaries, Summary *summary, const OpDef *def,
                                const Effect *effect)
{
    Touch touch = tn_untargeted_touch(effect, effect->resource);
    const Alias *view =
        effect->target.kind == REF_RESULT ? declared_view(def, effect->target.index) : NULL;
    Ref target = view ? view->source : effect->target;
    bool on_memory = touch.reach == REACH_MEMORY;
    if (effect->kind == EFFECT_ALLOCATE)
        summary->allocates = true;
    else if (on_memory && target.kind == REF_OPERAND)
        summary->arguments[target.index] |= touch.deeds;
    else if (!on_memory || target.kind != REF_RESULT || !allocates_result(def, target.index))
        add_other(summaries, summary, touch);
}

/* From what a definition file says of an external function. */
static const Summary *declared_summary(Summaries *summaries, const OpDef *def)
{
    if (!def || !(def->traits & TRAIT_EFFECTS_KNOWN) || def->variable_operands ||
        def_may_synchronize(def) || ref_exists(def->timing.token))
        return NULL;
    Summary *summary = new_summary(summaries, def->operands.count);
    VEC_EACH(const Effect, effect, def->effects) {
        add_declared_effect(summaries, summary, def, effect);
        summary->returns_outside |= effect->kind == EFFECT_ALLOCATE &&
                                    tn_resource_is_swept(summaries->registry, effect->resource);
    }
    VEC_EACH(const Alias, alias, def->aliases) {
        bool refers = alias->kind == ALIAS_VIEW || alias->kind == ALIAS_CHOICE;
        summary->arguments[alias->source.index] |= refers ? DEED_RETURNS : DEED_KEEPS;
        if (alias->kind == ALIAS_CHOICE)
            summary->arguments[alias->other.index] |= DEED_RETURNS;
    }
    if (def->exposes.is_given)
        summary->arguments[def->exposed.index] |= DEED_KEEPS;
    bool *explained = ARENA_ARRAY(summaries->arena, bool, def->results.count);
    for (uint32_t i = 0; i < def->results.count; i++) {
        explained[i] = allocates_result(def, i) || declared_view(def, i);
        summary->returns_outside |= !explained[i];
    }
    summary->explained = explained;
    summary->explained_count = def->results.count;
    summary->anchored = def->traits & TRAIT_ANCHORED;
    return summary;
}

static const OpDef *external_def(const Function *function)
{
    const Attr *name =
        function->unit && !function->body ? tn_symbol_name(function->unit, function->op) : NULL;
    return name ? tn_registry_function(context_registry(function->unit->ctx), name->text) : NULL;
}

static bool has_final_body(const Function *function)
{
    return function->body && !function->is_replaceable;
}

static Summary *empty_summary(Summaries *summaries, const Function *function)
{
    BlockId entry = op_entry_block(function->unit, function->op, 0);
    return new_summary(summaries, block_argument_count(function->body, entry));
}

const Summary *tn_function_summary(Summaries *summaries, uint32_t function)
{
    const Function *found = &summaries->calls.functions.at[function];
    if (summaries->by_function[function] || !has_final_body(found))
        return summaries->by_function[function];
    Summary *summary = empty_summary(summaries, found);
    add_body(summaries, summary, found);
    return summary;
}

/* Grows whenever a summary does. */
static uint64_t weight_of(const Summary *summary)
{
    uint64_t weight =
        summary->allocates + summary->returns_outside + summary->returns_shared + summary->anchored;
    for (uint32_t i = 0; i < summary->argument_count; i++)
        weight += summary->arguments[i];
    VEC_EACH(const Touch, touch, summary->others)
        weight += touch->deeds;
    return weight;
}

static void summarise_cycle(Summaries *summaries, IndexList members)
{
    const Function *functions = summaries->calls.functions.at;
    Summary **made = ARENA_ARRAY(summaries->arena, Summary *, members.count);
    for (uint32_t i = 0; i < members.count; i++) {
        if (has_final_body(&functions[members.at[i]])) {
            made[i] = empty_summary(summaries, &functions[members.at[i]]);
            made[i]->may_not_return = true;
            summaries->by_function[members.at[i]] = made[i];
        }
    }
    bool grew = true;
    for (uint32_t round = 0; grew && round < MAX_ROUNDS; round++) {
        grew = false;
        for (uint32_t i = 0; i < members.count; i++) {
            if (!made[i])
                continue;
            /* A function that calls itself reads its summary only before any of it is added. */
            uint64_t old = weight_of(made[i]);
            add_body(summaries, made[i], &functions[members.at[i]]);
            grew |= weight_of(made[i]) != old;
        }
    }
    for (uint32_t i = 0; grew && i < members.count; i++)
        summaries->by_function[members.at[i]] = NULL;
}

Summaries *tn_summaries_build(Arena *arena, const Module *module)
{
    Summaries *summaries = ARENA_NEW(arena, Summaries);
    CallGraph *calls = &summaries->calls;
    summaries->arena = arena;
    tn_call_graph_build(calls, arena, module);
    summaries->by_function = ARENA_ARRAY(arena, const Summary *, calls->functions.count);
    summaries->registry = context_registry(module->top->ctx);
    for (uint32_t i = 0; i < calls->functions.count; i++)
        summaries->by_function[i] =
            declared_summary(summaries, external_def(&calls->functions.at[i]));
    for (uint32_t i = 0; i < calls->components.node_count; i++) {
        IndexList members = list_of(&calls->components, i);
        if (tn_component_is_recursive(calls, members))
            summarise_cycle(summaries, members);
        else if (list_of(&calls->graph.predecessors, members.at[0]).count)
            summaries->by_function[members.at[0]] = tn_function_summary(summaries, members.at[0]);
    }
    for (uint32_t i = 0; i < calls->functions.count; i++)
        summaries->calls_unseen |=
            !summaries->by_function[i] && list_of(&calls->graph.predecessors, i).count;
    return summaries;
}

/* MLIR frees a buffer in the last block that uses it, and keeps every call. So a call that does
 * nothing may still be what lets unseen code use the buffer for that long. */
static bool may_prolong_exposure(const Unit *u, OpId call)
{
    for (uint32_t i = 0; i < op_operand_count(u, call); i++) {
        BlockId home = value_block(u, op_operand(u, call, i));
        if (type_is_buffer(op_operand_type(u, call, i)) && !SAME(home, op_at(u, call)->block) &&
            region_has_many_blocks(u, block_at(u, home)->region))
            return true;
    }
    return false;
}

bool tn_op_is_dispensable(Summaries *summaries, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (def_does_nothing(def))
        return !(def->traits & TRAIT_SYMBOL);
    const Summary *callee = tn_call_summary(summaries, u, op);
    if (def->traits & TRAIT_SYMBOL || (callee && callee->may_not_return) ||
        (callee && summaries->calls_unseen && may_prolong_exposure(u, op)))
        return false;
    Touches touches = tn_op_touches(summaries, u, op);
    VEC_EACH(const Touch, touch, touches)
        if (touch->deeds & DEED_CHANGES && !touches_own_result(u, touch))
            return false;
    return true;
}
