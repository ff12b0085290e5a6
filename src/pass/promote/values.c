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
        if (!first || !tn_flow_is_visible(round->flow, first, use->time))
            return made;
    }
    return first ? first : made;
}

void tn_round_describe(const Round *round, const Slot *slot, Variables *vars, Traffic traffic)
{
    const Flow *flow = round->flow;
    prefetch_slots_after(flow->unit, round->slots, slot);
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

typedef struct {
    const Round *round;
    Unit *unit;
    Arena *arena;
    VEC(const Slot *) slots; /* by variable */
    bool *goes;              /* by op: a load or store of one of them */
    TermId *moved;           /* by such an op: what it loads or stores */
    IndexMap llvm_types;     /* those that some llvm slot holds */
    Terms terms;
    Variables vars;
    Emitter emitter;
} Promoter;

/* What another load gives may not be known yet. */
static TermId stored(void *user, const AddressUse *store)
{
    Promoter *p = user;
    ValueId value = stored_value(p->unit, store);
    OpId source = value_defining_op(p->unit, value);
    if (p->round->dead_stores[store->op.index])
        return TERM_ANY;
    if (!p->goes[source.index])
        return p->moved[store->op.index] = term_of_plain_value(&p->terms, value);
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

static void choose_slots(Promoter *p)
{
    for (uint32_t i = 0; i < p->round->slots.count; i++) {
        const Slot *slot = &p->round->slots.at[i];
        if (p->round->standings[i] != STANDING_ADMITTED)
            continue;
        VEC_PUSH(p->arena, p->slots, slot);
        if (slot->kind == SLOT_BYTES)
            *tn_index_map_slot(p->arena, &p->llvm_types, pointer_key(slot->type)) = 1;
        VEC_EACH(const AddressUse, use, slot->uses)
            p->goes[use->op.index] |= use->kind == USE_LOAD || use->kind == USE_STORE;
    }
}

/* Whether the value matters other than as what is stored in a slot that goes. */
static bool is_used_by_others(const Promoter *p, ValueId value)
{
    FOR_EACH_USE(use, p->unit, value)
        if (!p->goes[use->user.index])
            return true;
    return false;
}

/* Poison would spoil the rest of a value that is written in parts, so llvm's own kind is kept. */
static const char *undefined_role(const void *user, const Type *type)
{
    const Promoter *p = user;
    bool is_llvm = llvm_kind(type) || tn_index_map_get(&p->llvm_types, pointer_key(type));
    return slot_undefined_role(is_llvm ? SLOT_BYTES : SLOT_MEMREF);
}

/* What is only stored is simplified too, for the debugger's sake, but gets no merges for it. */
static void emit(Promoter *p)
{
    TermIds all = {0};
    VEC_EACH(const Slot *, slot, p->slots) {
        prefetch_slots_after(p->unit, p->round->slots, *slot);
        VEC_EACH(const AddressUse, use, (*slot)->uses)
            if (use->kind == USE_LOAD && is_used_by_others(p, use->value))
                VEC_PUSH(p->arena, all, p->moved[use->op.index]);
    }
    uint32_t loads = all.count;
    VEC_EACH(const Slot *, slot, p->slots) {
        bool is_located = tn_slot_locators(p->arena, *slot).count;
        VEC_EACH(const AddressUse, use, (*slot)->uses)
            if (is_located && use->kind == USE_STORE)
                VEC_PUSH(p->arena, all, p->moved[use->op.index]);
    }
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

static ValueId value_moved(Promoter *p, const Slot *slot, OpId op)
{
    ValueId value = tn_emitted_already(&p->emitter, p->moved[op.index]);
    return EXISTS(value) ? value : undefined_at(p, op, slot->type);
}

static void replace_accesses(Promoter *p, const Slot *slot, OpIds locators)
{
    Unit *u = p->unit;
    prefetch_slots_after(u, p->round->slots, slot);
    VEC_EACH(const AddressUse, use, slot->uses) {
        if (use->kind == USE_LOAD && is_used_by_others(p, use->value))
            tn_value_replace_uses(u, use->value, value_moved(p, slot, use->op));
        else if (use->kind == USE_STORE && locators.count)
            tn_debug_show(u, locators, cursor_before(u, use->op), value_moved(p, slot, use->op));
        else if (use->kind == USE_SHOW)
            tn_debug_hide(u, use->op, undefined_at(p, use->op, value_type(u, use->value)));
    }
}

/* Names the new arguments and results after their slots, and returns how many there are. */
static uint32_t introduce_params(Promoter *p, const OpIds *locators)
{
    const Flow *flow = p->round->flow;
    VEC_EACH(const VariableMerge, merge, p->vars.merges) {
        const Slot *slot = p->slots.at[merge->variable];
        LIST_EACH(target, tn_merge_targets(flow, &term_at(&p->terms, merge->term)->node)) {
            ValueId param = tn_emitted_param(&p->emitter, merge->term, target);
            if (!EXISTS(param))
                continue;
            if (!value_name(p->unit, param))
                tn_value_set_name(p->unit, param, value_name(p->unit, slot->address));
            tn_debug_show(p->unit, locators[merge->variable], tn_debug_place_for(p->unit, param),
                          param);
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
                  .goes = ARENA_ARRAY(arena, bool, u->ops.limit),
                  .moved = ARENA_ARRAY(arena, TermId, u->ops.limit),
                  .terms = tn_terms(arena, round->flow),
                  .vars = {.terms = &p.terms, .arena = tn_scratch_open(u->ctx)}};
    choose_slots(&p);
    VEC_EACH(const Slot *, slot, p.slots)
        tn_round_describe(round, *slot, &p.vars, (Traffic){stored, loaded, &p});
    ARENA_DROP(arena, round->dead_stores, u->ops.limit);
    tn_variables_resolve(&p.vars);
    tn_scratch_close(u->ctx, p.vars.arena);
    emit(&p);
    OpIds *locators = ARENA_ARRAY(arena, OpIds, p.slots.count);
    for (uint32_t i = 0; i < p.slots.count; i++) {
        locators[i] = tn_slot_locators(arena, p.slots.at[i]);
        replace_accesses(&p, p.slots.at[i], locators[i]);
    }
    Promoted promoted = {p.slots.count, introduce_params(&p, locators)};
    VEC_DROP(arena, p.terms.all);
    tn_emit_finish(&p.emitter);
    VEC_EACH(const Slot *, slot, p.slots) {
        prefetch_slots_after(u, round->slots, *slot);
        tn_slot_erase(u, *slot);
    }
    return promoted;
}
