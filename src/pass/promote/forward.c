/* forward.c: sees through slots that hold the addresses of other slots.
 *
 *     store %x, %p;  %q = load %p;  store %v, %q      ->      store %v, %x
 *
 * Only operands change here, so the flow graph stays valid. Each holder is resolved once, at the
 * cost of its own accesses, so a chain of slots of any length needs just one round. */
#include "pass/promote/round.h"
#include "pass/ssa/simplify.h"

typedef struct {
    uint32_t slot;
    Position at;
} Pointee;

typedef struct {
    Round *round;
    Unit *unit;
    Arena *arena;
    uint32_t *pointee_of; /* by value: its place in `pointees`, plus one */
    VEC(Pointee) pointees;
    bool *holds, *done; /* by slot: whether an address is stored in it, and has been forwarded */
    Indices work;
    Terms terms; /* These describe the one holder at hand. */
    Variables vars;
    ValueIds loads; /* those that are used, each with its term in `loaded` */
    TermIds loaded;
    uint32_t *needed_by; /* by value: the last holder, plus one, whose merges need it */
} Forwarder;

static const Pointee *pointee_of(const Forwarder *f, ValueId value)
{
    uint32_t place = f->pointee_of[value.index];
    return place ? &f->pointees.at[place - 1] : NULL;
}

static void add_pointee(Forwarder *f, ValueId value, Pointee pointee)
{
    VEC_PUSH(f->arena, f->pointees, pointee);
    f->pointee_of[value.index] = f->pointees.count;
}

static void note_holder(Forwarder *f, uint32_t slot)
{
    f->holds[slot] = true;
    VEC_PUSH(f->arena, f->work, slot);
}

/* Takes in a slot's uses from `first` on. Either end of a store may become known first. */
static void note_uses(Forwarder *f, uint32_t index, uint32_t first)
{
    const Slot *slot = &f->round->slots.at[index];
    for (uint32_t i = first; i < slot->uses.count; i++) {
        const AddressUse *use = &slot->uses.at[i];
        if (use->kind == USE_VIEW && EXISTS(use->value))
            add_pointee(f, use->value, (Pointee){index, use->at});
        else if (use->kind == USE_KEEP && pointee_of(f, use->value))
            note_holder(f, pointee_of(f, use->value)->slot);
        else if (use->kind == USE_STORE && pointee_of(f, use->value))
            note_holder(f, index);
    }
}

static TermId stored(void *user, const AddressUse *store)
{
    Forwarder *f = user;
    return term_of_plain_value(&f->terms, stored_value(f->unit, store));
}

static void loaded(void *user, const AddressUse *load, TermId term)
{
    Forwarder *f = user;
    if (!value_is_used(f->unit, load->value))
        return;
    VEC_PUSH(f->arena, f->loads, load->value);
    VEC_PUSH(f->arena, f->loaded, term);
}

/* The address that a load is sure to give, or none. */
static ValueId address_loaded(const Forwarder *f, uint32_t load)
{
    const Term *term = term_at(&f->terms, term_simplified(&f->terms, f->loaded.at[load]));
    return term->kind == TERM_VALUE && pointee_of(f, term->value) ? term->value : (ValueId){0};
}

static void find_dead_stores(Forwarder *f, uint32_t holder)
{
    TermIds rest = {0};
    for (uint32_t i = 0; i < f->loads.count; i++)
        if (!EXISTS(address_loaded(f, i)))
            VEC_PUSH(f->arena, rest, f->loaded.at[i]);
    const bool *needed = tn_terms_needed(&f->terms, rest);
    for (uint32_t i = 0; i < f->terms.all.count; i++)
        if (needed[i] && f->terms.all.at[i].kind == TERM_VALUE)
            f->needed_by[f->terms.all.at[i].value.index] = holder + 1;
    VEC_EACH(const AddressUse, use, f->round->slots.at[holder].uses) {
        ValueId value = use->kind == USE_STORE ? stored_value(f->unit, use) : (ValueId){0};
        const Pointee *pointee = pointee_of(f, value);
        if (!pointee || f->needed_by[value.index] == holder + 1 ||
            f->round->slots.at[pointee->slot].obstacle.reason)
            continue;
        f->round->dead_stores[use->op.index] = true;
        f->round->slots.at[pointee->slot].kept--;
        VEC_PUSH(f->arena, f->work, pointee->slot);
    }
}

static void forward_load(Forwarder *f, ValueId load, ValueId address)
{
    Pointee pointee = *pointee_of(f, address);
    Slot *slot = &f->round->slots.at[pointee.slot];
    uint32_t first = slot->uses.count;
    if (!slot->obstacle.reason)
        tn_slot_survey_address(f->round->scope, slot, load, pointee.at);
    add_pointee(f, load, pointee);
    note_uses(f, pointee.slot, first);
    tn_value_replace_uses(f->unit, load, address);
}

static void forward_from(Forwarder *f, uint32_t holder)
{
    f->terms = tn_terms(f->arena, f->round->flow);
    f->loads.count = f->loaded.count = 0;
    tn_round_describe(f->round, &f->round->slots.at[holder], &f->vars,
                      (Traffic){stored, loaded, f});
    tn_variables_resolve(&f->vars);
    tn_terms_simplify(&f->terms, f->loaded);
    find_dead_stores(f, holder);
    ValueId *addresses = ARENA_ARRAY(f->arena, ValueId, f->loads.count);
    for (uint32_t i = 0; i < f->loads.count; i++)
        addresses[i] = address_loaded(f, i);
    for (uint32_t i = 0; i < f->loads.count; i++)
        if (EXISTS(addresses[i]))
            forward_load(f, f->loads.at[i], addresses[i]);
}

static bool is_only_kept(const Slot *slot)
{
    return slot->kept && !slot->obstacle.reason;
}

void tn_round_forward_addresses(Round *round)
{
    bool any = false;
    VEC_EACH(const Slot, slot, round->slots)
        any |= is_only_kept(slot);
    if (!any)
        return;
    Arena *arena = round->scope->arena;
    Unit *u = round->scope->unit;
    Forwarder f = {round,
                   u,
                   arena,
                   ARENA_ARRAY(arena, uint32_t, u->values.limit),
                   .holds = ARENA_ARRAY(arena, bool, round->slots.count),
                   .done = ARENA_ARRAY(arena, bool, round->slots.count),
                   .vars = {.terms = &f.terms, .arena = arena},
                   .needed_by = ARENA_ARRAY(arena, uint32_t, u->values.limit)};
    for (uint32_t i = 0; i < round->slots.count; i++) {
        if (round->slots.at[i].obstacle.reason)
            continue;
        add_pointee(&f, round->slots.at[i].address, (Pointee){i, round->slots.at[i].start});
        note_uses(&f, i, 0);
    }
    for (uint32_t next = 0; next < f.work.count; next++) {
        uint32_t slot = f.work.at[next];
        if (!f.holds[slot] || f.done[slot])
            continue;
        tn_round_admit(round, slot);
        if ((f.done[slot] = round->standings[slot] == STANDING_ADMITTED))
            forward_from(&f, slot);
    }
}
