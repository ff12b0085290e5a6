/* unique_names.c: gives values and blocks names that a parser will resolve to just them.
 *
 * A unit that has not been edited is as the parser accepted it, so its names are printed as they
 * are. In any other, nothing is assumed of what the edits were:
 *
 * 1. One sweep puts the names from the source in a table, and so finds those that repeat.
 * 2. If any does, a walk in the order of the text opens and closes scopes as a parser would. A
 *    value whose name is in scope already gives it up.
 * 3. Every other value gets, when it is first printed, a name that is new to the whole unit.
 *
 * So `prefers_name` only decides who keeps a name, and no setting of it can give invalid text. */
#include "text/unique_names.h"

/* A search steps past the neighbours that a name's like have taken. The step is odd. */
enum { STRIDE = 17 };

static bool is_in(const TextMap *set, Text name)
{
    return tn_text_map_get(set, name);
}

static void add_to(Arena *arena, TextMap *set, Text name)
{
    *tn_text_map_slot(arena, set, name) = name.at;
}

/* The value that stands for a whole pack. */
static ValueId first_of_pack(const Unit *u, ValueId id)
{
    const Value *value = value_at(u, id);
    return value->packed
               ? op_result(u, (OpId){value->owner}, value->place - tn_value_place_in_pack(u, id))
               : id;
}

/* The last digit of each number in a name only shifts its place a little. So names that are made
 * one after another, such as %x7_0 and %x8_0, share a line of the cache. */
static ALWAYS_INLINE uint64_t hash_name(const char *name)
{
    uint8_t wanted = is_digit(*name) ? CHAR_DIGIT : CHAR_NAME;
    uint64_t hash = 0;
    uint32_t shift = 0;
    for (uint32_t weight = 1; tn_char_classes[(uint8_t)*name] & wanted; name++) {
        if (is_digit(name[0]) && !is_digit(name[1]) && weight < 100) {
            shift += weight * (uint32_t)(*name - '0');
            weight *= 10;
        } else {
            hash = hash * 131 + (uint8_t)*name;
        }
    }
    return hash_mix(hash_mix(0, hash), 0) + shift + ((uint64_t)shift << 56);
}

/* An entry is a value's id. The bits that no id needs hold some of its name's hash, so that a
 * search seldom has to look at another name. */
static uint32_t tag_of(const UnitNames *names, uint64_t hash)
{
    return (uint32_t)(hash >> 32) & ~names->mask;
}

static ValueId value_in(const UnitNames *names, uint32_t entry)
{
    return (ValueId){entry & names->mask};
}

/* The table's entry for the name, or the empty one where it belongs. */
static ALWAYS_INLINE uint32_t *entry_for(const UnitNames *names, const char *name, uint64_t hash)
{
    for (uint32_t at = (uint32_t)hash;; at += STRIDE) {
        uint32_t *entry = &names->by_name[at & names->mask];
        if (!*entry ||
            ((*entry & ~names->mask) == tag_of(names, hash) &&
             text_equal(name_at(value_name(names->unit, value_in(names, *entry))), name_at(name))))
            return entry;
    }
}

static void note_namesakes(UnitNames *names, ValueId first, ValueId later)
{
    if (!names->namesakes)
        names->namesakes = ARENA_ARRAY(names->arena, ValueId, names->unit->values.limit);
    names->namesakes[first.index] = names->namesakes[later.index] = first;
}

static void index_value(UnitNames *names, ValueId id)
{
    const char *name = value_name(names->unit, id);
    uint64_t hash = hash_name(name);
    uint32_t *entry = entry_for(names, name, hash);
    if (*entry)
        note_namesakes(names, value_in(names, *entry), id);
    else
        *entry = tag_of(names, hash) | id.index;
}

/* Erased values count too, so that a new value is not mistaken for one that the input had. */
static void index_values(UnitNames *names)
{
    uint32_t limit = names->unit->values.limit;
    if (names->by_name)
        return;
    for (names->mask = 1; names->mask < limit + limit / 2;)
        names->mask = 2 * names->mask + 1;
    names->by_name = ARENA_ARRAY(names->arena, uint32_t, names->mask + 1);
    for (ValueId id = {1}; id.index < limit; id.index++)
        if (value_at(names->unit, id)->prefers_name)
            index_value(names, id);
}

/* MLIR's parser lets no name hide one from an enclosing unit. */
static bool is_value_name(UnitNames *names, Text name)
{
    for (; names; names = names->outer) {
        if (names->unit->values.limit == 1)
            continue;
        index_values(names);
        if (*entry_for(names, name.at, hash_name(name.at)) || is_in(&names->chosen, name))
            return true;
    }
    return false;
}

static void add_inner_names(UnitNames *names, const Unit *u)
{
    if (!u->has_inner_units)
        return;
    FOR_EACH_OP_IN_UNIT(op, u) {
        const Unit *inner = op_extra(u, op)->body;
        for (ValueId id = {1}; inner && id.index < inner->values.limit; id.index++)
            if (value_at(inner, id)->prefers_name)
                add_to(names->arena, &names->inner, name_at(value_name(inner, id)));
        if (inner)
            add_inner_names(names, inner);
    }
}

static Text with_suffix(Arena *arena, Text stem, uint32_t suffix)
{
    char *name = arena_alloc_raw(arena, stem.size + 16);
    Printer p = {.start = name, .at = name, .end = name + stem.size + 16};
    print_text(&p, stem);
    print(&p, stem.size ? "_" : "");
    tn_print_integer(&p, suffix);
    *p.at = '\0';
    return text_between(name, p.at);
}

static bool is_taken(UnitNames *names, Text name, bool for_block)
{
    return for_block ? is_in(&names->labels, name)
                     : is_value_name(names, name) || is_in(&names->inner, name);
}

/* `wanted`, or it with a suffix; or a number, if nothing is wanted or it is one itself. */
static const char *choose(UnitNames *names, const char *wanted, bool for_block)
{
    Text stem = wanted && !is_digit(*wanted) ? name_at(wanted) : text_of(""), name = stem;
    const void **slot = tn_text_map_slot(names->arena, &names->counters, stem);
    bool try_bare = !*slot && stem.size;
    if (!*slot)
        *slot = ARENA_NEW(names->arena, uint32_t);
    uint32_t *counter = (uint32_t *)*slot;
    for (; !try_bare || is_taken(names, name, for_block); try_bare = true)
        name = with_suffix(names->arena, stem, (*counter)++);
    add_to(names->arena, for_block ? &names->labels : &names->chosen, name);
    return name.at;
}

static const char *new_value_name(UnitNames *names, ValueId id)
{
    if (!names->value_names) {
        names->value_names = ARENA_ARRAY(names->arena, const char *, names->unit->values.limit);
        add_inner_names(names, names->unit);
    }
    const char **name = &names->value_names[id.index];
    if (!*name)
        *name = choose(names, value_name(names->unit, id), false);
    return *name;
}

const char *tn_unique_value_name(UnitNames *names, ValueId id)
{
    id = first_of_pack(names->unit, id);
    const Value *value = value_at(names->unit, id);
    bool keeps = value->prefers_name && !(names->has_renamed && names->value_names[id.index]);
    return keeps ? value_name(names->unit, id) : new_value_name(names, id);
}

static void give_way(UnitNames *names, ValueId id)
{
    new_value_name(names, id);
    names->has_renamed = true;
}

/* The scopes of a walk in the order of the text. */
typedef struct {
    UnitNames *names;
    RegionId *holders; /* by a name's first value: the region that last defined that name */
    bool *is_open;     /* by region */
} Scopes;

static void bring_into_scope(Scopes *s, ValueId id)
{
    const Unit *u = s->names->unit;
    id = first_of_pack(u, id);
    ValueId name = s->names->namesakes[id.index];
    if (!EXISTS(name))
        return;
    s->names->namesakes[id.index] = (ValueId){0};
    if (s->is_open[s->holders[name.index].index])
        give_way(s->names, id);
    else
        s->holders[name.index] = block_at(u, value_block(u, id))->region;
}

static ALWAYS_INLINE void mention(Scopes *s, ValueId id)
{
    if (EXISTS(s->names->namesakes[id.index]))
        bring_into_scope(s, id);
}

/* A name is in scope from its first mention, which may be a use, since any definition between a
 * use and the right one would capture it. An op's results come after its regions. */
static void walk_region(Scopes *s, RegionId region)
{
    const Unit *u = s->names->unit;
    s->is_open[region.index] = true;
    FOR_EACH_BLOCK(block, u, region) {
        VEC_EACH(const ValueId, argument, block_at(u, block)->arguments)
            mention(s, *argument);
        FOR_EACH_OP(op, u, block) {
            for (uint32_t i = 0; i < op_operand_count(u, op); i++)
                mention(s, op_operand(u, op, i));
            for (uint32_t i = 0; i < op_region_count(u, op) && op_body(u, op) == u; i++)
                walk_region(s, op_region(u, op, i));
            for (uint32_t i = 0; i < op_result_count(u, op); i++)
                mention(s, op_result(u, op, i));
        }
    }
    s->is_open[region.index] = false;
}

static void separate_namesakes(UnitNames *names)
{
    const Unit *u = names->unit;
    index_values(names);
    if (!names->namesakes)
        return;
    Scopes s = {names, ARENA_ARRAY(names->arena, RegionId, u->values.limit),
                ARENA_ARRAY(names->arena, bool, u->regions.limit)};
    for (RegionId region = {1}; region.index < u->regions.limit; region.index++)
        if (!EXISTS(region_at(u, region)->op))
            walk_region(&s, region);
}

static bool has_values(const UnitNames *names)
{
    while (names && names->unit->values.limit == 1)
        names = names->outer;
    return names;
}

/* The operands of the unit's owner are named first, since they may be printed among its names. */
static void separate_from_outer(UnitNames *names)
{
    const Unit *u = names->unit;
    for (uint32_t i = 0; i < op_operand_count(u->parent, u->owner); i++)
        tn_unique_value_name(names->outer, op_operand(u->parent, u->owner, i));
    for (ValueId id = {1}; id.index < u->values.limit; id.index++) {
        const Value *value = value_at(u, id);
        if (value->prefers_name && is_value_name(names->outer, name_at(value_name(u, id))))
            give_way(names, id);
    }
}

/* A label is visible only in its own region, so one that is alone there cannot clash. */
static void name_blocks(UnitNames *names)
{
    const Unit *u = names->unit;
    names->block_names = ARENA_ARRAY(names->arena, const char *, u->blocks.limit);
    for (RegionId region = {1}; region.index < u->regions.limit; region.index++) {
        if (!region_has_many_blocks(u, region))
            continue;
        FOR_EACH_BLOCK(id, u, region) {
            const Block *block = block_at(u, id);
            if (!block->prefers_name)
                continue;
            const void **holder =
                tn_text_map_slot(names->arena, &names->labels, name_at(block->name));
            if (*holder != region_at(u, region))
                names->block_names[id.index] = block->name;
            *holder = region_at(u, region);
        }
    }
}

const char *tn_unique_block_name(UnitNames *names, BlockId id)
{
    const Unit *u = names->unit;
    const Block *block = block_at(u, id);
    if (block->name && !u->edited)
        return block->name;
    const char *wanted = block->name ? block->name : "bb0";
    if (!region_has_many_blocks(u, block->region))
        return wanted;
    if (!names->block_names)
        name_blocks(names);
    if (!names->block_names[id.index])
        names->block_names[id.index] = choose(names, wanted, true);
    return names->block_names[id.index];
}

UnitNames *tn_unit_names(Arena *arena, const Unit *u, UnitNames *outer)
{
    UnitNames *names = ARENA_NEW(arena, UnitNames);
    bool is_within_values = has_values(outer);
    names->outer = outer;
    names->unit = u;
    names->arena = arena;
    names->is_edited = (u->edited && u->values.limit > 1) || (outer && outer->is_edited);
    if (names->is_edited && is_within_values)
        separate_from_outer(names);
    if (u->edited)
        separate_namesakes(names);
    return names;
}
