/* values.c: makes each admitted slot a variable of the SSA builder, and its loads values.
 *
 *     store %a, %s                              %s = scf.if %c -> i32 { yield %b }
 *     scf.if %c { store %b, %s }       ->                        else { yield %a }
 *     use(load %s)                              use(%s)
 */
#include "dialect/llvm_types.h"
#include "pass/promote/debug.h"
#include "pass/promote/round.h"
#include "pass/ssa/emit.h"

static bool is_exact(const AddressUse *use)
{
    return use->time && (use->kind == USE_LOAD || use->kind == USE_STORE);
}

/* A variable starts at its first write if every access is in the scope of that. Then a temporary
 * that is declared far above its use costs no merges on the way there. */
static uint32_t find_declaration_time(const Round *round, const Slot *slot)
{
    uint32_t made = round->flow->op_times[slot->op.index], first = 0;
    VEC_EACH(const AddressUse, use, slot->uses) {
        if (!is_exact(use))
            continue;
        if (!first && use->kind == USE_STORE)
            first = use->time;
        if (!first || first <= node_at_time(round->flow, made)->end ||
            !tn_flow_is_visible(round->flow, first, use->time))
            return made;
    }
    return first ? first : made;
}

void tn_round_describe(const Round *round, const Slot *slot, Variables *vars, Traffic traffic)
{
    const Flow *flow = round->flow;
    VEC_EACH(const AddressUse, use, slot_ahead(round->slots, slot)->uses)
        __builtin_prefetch(&flow->moments.at[use->time]);
    uint32_t start = slot->is_read ? find_declaration_time(round, slot) : 0;
    uint32_t declared_in = start ? node_of_time(flow, start) : 0;
    uint32_t variable = tn_variable_declare(vars, declared_in, slot->type);
    tn_variable_write(vars, declared_in, variable, TERM_ANY);
    VEC_EACH(const AddressUse, use, slot->uses) {
        uint32_t node = node_of_time(flow, use->time);
        if (use->kind == USE_LOAD)
            traffic.loaded(traffic.user, use,
                           use->time ? tn_variable_read(vars, node, variable) : TERM_ANY);
        else if (is_exact(use))
            tn_variable_write(vars, node, variable, traffic.stored(traffic.user, use));
    }
}

/* What becomes of an op. */
enum {
    STAYS,
    GOES,     /* It makes an admitted slot, or says something of one. */
    ACCESSES, /* It goes too, and is a load or store. */
    GIVES,    /* It is such a load, and some op that is no such store needs its value. */
};

/* A slot that a debugger knows of. */
typedef struct {
    Slot slot;
    OpIds locators;
} Watched;

/* What is kept of an admitted slot. */
typedef struct {
    ValueId address;
    uint32_t watched; /* its place among those, plus one; or 0 */
} PromotedSlot;

typedef struct {
    const Round *round;
    Unit *unit;
    Arena *arena;
    VEC(PromotedSlot) slots; /* by variable */
    VEC(Watched) watched;
    uint8_t *fates;       /* by op */
    uint32_t op_limit;    /* Later ops are new, and have no fate. */
    TermId *moved;        /* by load or store: what it moves */
    IndexMap kept_values; /* from a stored value that has several uses to its term */
    IndexMap llvm_types;  /* those that some llvm slot holds */
    Terms terms;
    Variables vars;
    Emitter emitter;
} Promoter;

/* One value, such as a zero, often starts many slots, and then gets just one term. */
static TermId term_for_kept_value(Promoter *p, ValueId value)
{
    const Use *use = value_first_use(p->unit, value);
    if (!EXISTS(use->next))
        return term_of_plain_value(&p->terms, value);
    uint32_t *term = tn_index_map_slot(p->vars.arena, &p->kept_values, value.index);
    *term = *term ? *term : term_of_plain_value(&p->terms, value).index;
    return (TermId){*term};
}

/* What another load gives may not be known yet. */
static TermId stored(void *user, const AddressUse *store)
{
    Promoter *p = user;
    ValueId value = stored_value(p->unit, store);
    OpId source = value_defining_op(p->unit, value);
    if (p->round->dead_stores[store->op.index])
        return TERM_ANY;
    if (p->fates[source.index] < ACCESSES)
        return p->moved[store->op.index] = term_for_kept_value(p, value);
    if (!EXISTS(p->moved[source.index]))
        p->moved[source.index] = tn_term_placeholder(&p->terms, value_type(p->unit, value));
    return p->moved[store->op.index] = p->moved[source.index];
}

static void loaded(void *user, const AddressUse *load, TermId term)
{
    Promoter *p = user;
    if (EXISTS(p->moved[load->op.index]))
        term_fill(&p->terms, p->moved[load->op.index], term);
    else
        p->moved[load->op.index] = term;
}

static uint32_t watch(Promoter *p, const Slot *slot)
{
    Watched watched = {*slot, tn_slot_locators(p->arena, slot)};
    VEC_MOVE(p->arena, watched.slot.uses);
    VEC_PUSH(p->arena, p->watched, watched);
    return p->watched.count;
}

static void add_slot(Promoter *p, const Slot *slot)
{
    bool is_watched = false;
    if (slot->kind == SLOT_BYTES)
        *tn_index_map_slot(p->arena, &p->llvm_types, pointer_key(slot->type)) = 1;
    p->fates[slot->op.index] = GOES;
    VEC_EACH(const AddressUse, use, slot->uses) {
        is_watched |= use->kind == USE_LOCATE || use->kind == USE_SHOW;
        if (use_goes_with_slot(use))
            p->fates[use->op.index] =
                use->kind == USE_LOAD || use->kind == USE_STORE ? ACCESSES : GOES;
    }
    PromotedSlot kept = {slot->address, is_watched ? watch(p, slot) : 0};
    VEC_PUSH(p->arena, p->slots, kept);
}

/* Whether the value matters other than as what is stored in a slot that goes. */
static bool is_used_by_others(const Promoter *p, ValueId value)
{
    FOR_EACH_USE(use, p->unit, value)
        if (p->fates[use->user.index] < ACCESSES)
            return true;
    return false;
}

/* A slot's accesses lie all over a large function, so what must look at the ops takes them in the
 * order of their ids, and not slot by slot. */
static void find_wanted_loads(Promoter *p)
{
    for (OpId op = {1}; op.index < p->op_limit; op.index++)
        if (p->fates[op.index] == ACCESSES && op_result_count(p->unit, op) &&
            is_used_by_others(p, op_result(p->unit, op, 0)))
            p->fates[op.index] = GIVES;
}

/* Makes the variables, and returns the terms of the loads whose values are needed. */
static TermIds describe_slots(Promoter *p)
{
    const Round *round = p->round;
    TermIds wanted = {0};
    find_wanted_loads(p);
    for (uint32_t i = 0; i < round->slots.count; i++) {
        if (round->standings[i] != STANDING_ADMITTED)
            continue;
        tn_round_describe(round, &round->slots.at[i], &p->vars, (Traffic){stored, loaded, p});
        VEC_EACH(const AddressUse, use, round->slots.at[i].uses)
            if (use->kind == USE_LOAD && p->fates[use->op.index] == GIVES)
                VEC_PUSH(p->arena, wanted, p->moved[use->op.index]);
    }
    return wanted;
}

/* Poison would spoil the rest of a value that is written in parts, so llvm's own kind is kept. */
static const char *undefined_role(const void *user, const Type *type)
{
    const Promoter *p = user;
    bool is_llvm = llvm_kind(type) || tn_index_map_get(&p->llvm_types, pointer_key(type));
    return slot_undefined_role(is_llvm ? SLOT_BYTES : SLOT_MEMREF);
}

/* What is only stored is simplified too, for the debugger's sake, but gets no merges for it. */
static void emit(Promoter *p, TermIds all)
{
    uint32_t loads = all.count;
    VEC_EACH(const Watched, watched, p->watched)
        VEC_EACH(const AddressUse, use, watched->slot.uses)
            if (watched->locators.count && use->kind == USE_STORE)
                VEC_PUSH(p->arena, all, p->moved[use->op.index]);
    tn_terms_simplify(&p->terms, all);
    p->emitter = tn_emit_terms(p->unit, &p->terms, (TermIds){all.at, loads, loads},
                               (EmitStyle){.undefined_role = undefined_role, .user = p});
    VEC_DROP(p->arena, all);
}

static ValueId undefined_at(Promoter *p, OpId op, const Type *type)
{
    uint32_t node = p->round->flow->block_nodes[op_at(p->unit, op)->block.index];
    return tn_emitted_any(&p->emitter, type, node);
}

static ValueId value_moved(Promoter *p, OpId op, const Type *type)
{
    ValueId value = tn_emitted_already(&p->emitter, p->moved[op.index]);
    return EXISTS(value) ? value : undefined_at(p, op, type);
}

static void replace_loads(Promoter *p)
{
    Unit *u = p->unit;
    for (OpId op = {1}; op.index < p->op_limit; op.index++)
        if (p->fates[op.index] == GIVES)
            tn_value_replace_uses(u, op_result(u, op, 0),
                                  value_moved(p, op, op_result_type(u, op, 0)));
}

static void tell_debugger(Promoter *p, const Slot *slot, OpIds locators)
{
    Unit *u = p->unit;
    VEC_EACH(const AddressUse, use, slot->uses) {
        if (use->kind == USE_STORE && locators.count)
            tn_debug_show(u, locators, cursor_before(u, use->op),
                          value_moved(p, use->op, slot->type));
        else if (use->kind == USE_SHOW)
            tn_debug_hide(u, use->op, undefined_at(p, use->op, value_type(u, use->value)));
    }
}

static void erase_slots(Promoter *p)
{
    for (OpId op = {p->op_limit}; --op.index;)
        if (p->fates[op.index] != STAYS && !op_is_erased(p->unit, op))
            tn_op_erase(p->unit, op);
}

/* Names the new arguments and results after their slots, and returns how many there are. */
static uint32_t introduce_params(Promoter *p)
{
    const Flow *flow = p->round->flow;
    VEC_EACH(const VariableMerge, merge, p->vars.merges) {
        const PromotedSlot *slot = &p->slots.at[merge->variable];
        LIST_EACH(target, tn_merge_targets(flow, &term_at(&p->terms, merge->term)->node)) {
            ValueId param = tn_emitted_param(&p->emitter, merge->term, target);
            if (!EXISTS(param))
                continue;
            if (!value_name(p->unit, param))
                tn_value_set_name(p->unit, param, value_name(p->unit, slot->address));
            if (slot->watched)
                tn_debug_show(p->unit, p->watched.at[slot->watched - 1].locators,
                              tn_debug_place_for(p->unit, param), param);
        }
    }
    return p->emitter.param_count;
}

Promoted tn_round_promote(Round *round)
{
    Unit *u = round->scope->unit;
    Arena *arena = round->scope->arena;
    Promoter p = {round,
                  u,
                  arena,
                  .fates = ARENA_ARRAY(arena, uint8_t, u->ops.limit),
                  .op_limit = u->ops.limit,
                  .moved = ARENA_ARRAY(arena, TermId, u->ops.limit),
                  .terms = tn_terms(arena, round->flow),
                  .vars = {.terms = &p.terms, .arena = tn_scratch_open(u->ctx)}};
    for (uint32_t i = 0; i < round->slots.count; i++)
        if (round->standings[i] == STANDING_ADMITTED)
            add_slot(&p, &round->slots.at[i]);
    TermIds wanted = describe_slots(&p);
    ARENA_DROP(arena, round->dead_stores, u->ops.limit);
    if (p.slots.count)
        arena_reset(round->scope->surveys);
    tn_variables_resolve(&p.vars);
    tn_scratch_close(u->ctx, p.vars.arena);
    emit(&p, wanted);
    replace_loads(&p);
    VEC_EACH(const Watched, watched, p.watched)
        tell_debugger(&p, &watched->slot, watched->locators);
    Promoted promoted = {p.slots.count, introduce_params(&p)};
    VEC_DROP(arena, p.terms.all);
    tn_emit_finish(&p.emitter);
    erase_slots(&p);
    return promoted;
}
