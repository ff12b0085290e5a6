/* print_names.c: the names of values and blocks. A name from the source is printed as it is. Any
 * other is made unique in its unit when it is first printed, so untouched code pays nothing. */
#include "text/print_internal.h"

struct UnitNames {
    UnitNames *outer;
    const Unit *unit;
    Arena *arena;
    bool indexed;
    bool has_renamed;                        /* some name from the source has had to give way */
    TextMap taken;                           /* from a name in use to anything */
    TextMap counters;                        /* from a wanted name to the next suffix to try */
    const char **value_names, **block_names; /* by id: the chosen name, where one was needed */
};

static void take(UnitNames *names, const char *name)
{
    *tn_text_map_slot(names->arena, &names->taken, name_at(name)) = name;
}

static void index_names(UnitNames *names)
{
    const Unit *u = names->unit;
    if (names->indexed)
        return;
    names->indexed = true;
    names->value_names = ARENA_ARRAY(names->arena, const char *, u->values.limit);
    names->block_names = ARENA_ARRAY(names->arena, const char *, u->blocks.limit);
    for (ValueId value = {1}; value.index < u->values.limit; value.index++)
        if (value_at(u, value)->settled)
            take(names, value_at(u, value)->name);
    for (BlockId block = {1}; block.index < u->blocks.limit; block.index++)
        if (block_at(u, block)->settled)
            take(names, block_at(u, block)->name);
}

/* A name must not be one that a unit inside this one has, either. */
static void add_inner_names(Arena *arena, TextMap *map, const Unit *u)
{
    FOR_EACH_OP_IN_UNIT(op, u) {
        const Unit *inner = op_extra(u, op)->body;
        for (ValueId value = {1}; inner && value.index < inner->values.limit; value.index++) {
            const Value *node = value_at(inner, value);
            if (node->settled)
                *tn_text_map_slot(arena, map, name_at(node->name)) = node->name;
        }
        if (inner)
            add_inner_names(arena, map, inner);
    }
}

/* MLIR's parser lets no name hide one from an enclosing unit. */
static bool is_taken(UnitNames *names, Text name)
{
    for (; names; names = names->outer) {
        index_names(names);
        if (tn_text_map_get(&names->taken, name))
            return true;
    }
    return false;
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

/* `wanted`, or it with a suffix; or a number, if nothing is wanted or it is one itself. */
static const char *choose(UnitNames *names, const char *wanted)
{
    Text stem = wanted && !is_digit(*wanted) ? name_at(wanted) : text_of(""), name = stem;
    if (!names->counters.count)
        add_inner_names(names->arena, &names->taken, names->unit);
    const void **slot = tn_text_map_slot(names->arena, &names->counters, stem);
    bool try_bare = !*slot && stem.size;
    if (!*slot)
        *slot = ARENA_NEW(names->arena, uint32_t);
    uint32_t *counter = (uint32_t *)*slot;
    for (; !try_bare || is_taken(names, name); try_bare = true)
        name = with_suffix(names->arena, stem, (*counter)++);
    take(names, name.at);
    return name.at;
}

static uint32_t pack_start(const Unit *u, ValueId id)
{
    return value_at(u, id)->place - tn_value_place_in_pack(u, id);
}

static UnitNames *names_of(const Printer *p, const Unit *u)
{
    return p->names->unit == u ? p->names : p->names->outer;
}

/* Most names are a few bytes, which are copied while their end is sought. */
static ALWAYS_INLINE void print_name(Printer *p, char sigil, const char *name)
{
    enum { SHORT = 16 };
    uint8_t wanted = is_digit(*name) ? CHAR_DIGIT : CHAR_NAME;
    char *out = p->at;
    for (size_t i = 0; p->end - out > SHORT && i < SHORT; i++) {
        out[i + 1] = name[i];
        if (!(tn_char_classes[(uint8_t)name[i]] & wanted)) {
            *out = sigil;
            p->at = out + i + 1;
            return;
        }
    }
    print_char(p, sigil);
    print_text(p, name_at(name));
}

static void print_chosen_name(Printer *p, const Unit *u, ValueId id)
{
    UnitNames *names = names_of(p, u);
    const Value *value = value_at(u, id);
    const char *name = value->name;
    if (!value->settled)
        index_names(names);
    if (names->indexed) {
        id = value->packed ? op_result(u, (OpId){value->owner}, pack_start(u, id)) : id;
        const char **chosen = &names->value_names[id.index];
        if (!*chosen && !value->settled)
            *chosen = choose(names, name);
        name = *chosen ? *chosen : name;
    }
    print_name(p, '%', name);
}

static ALWAYS_INLINE void print_value_name(Printer *p, const Unit *u, ValueId id)
{
    const Value *value = value_at(u, id);
    if (value->settled && !names_of(p, u)->has_renamed)
        print_name(p, '%', value->name);
    else
        print_chosen_name(p, u, id);
}

void tn_print_value(Printer *p, const Unit *u, ValueId id)
{
    const Value *value = value_at(u, id);
    uint64_t start = print_position(p);
    print_value_name(p, u, id);
    if (value->packed) {
        print_char(p, '#');
        tn_print_integer(p, tn_value_place_in_pack(u, id));
    }
    if (p->tracing)
        tn_trace_value(p, id, start);
}

void tn_print_result_names(Printer *p, const Unit *u, OpId op)
{
    uint32_t count = op_result_count(u, op);
    if (count == 1 && !value_at(u, op_result(u, op, 0))->packed) {
        print_value_name(p, u, op_result(u, op, 0));
        return;
    }
    for (uint32_t first = 0, end = 0; first < count; first = end) {
        const Value *value = value_at(u, op_result(u, op, first));
        for (end = first + 1; value->packed && end < count; end++)
            if (value_at(u, op_result(u, op, end))->name != value->name)
                break;
        print_separator(p, first);
        print_value_name(p, u, op_result(u, op, first));
        if (value->packed) {
            print_char(p, ':');
            tn_print_integer(p, end - first);
        }
    }
}

void tn_print_block_name(Printer *p, const Unit *u, BlockId id)
{
    const Block *block = block_at(u, id);
    const char *name = block->name;
    if (!name && !region_has_many_blocks(u, block->region)) {
        name = "bb0";
    } else if (!block->settled) {
        UnitNames *names = names_of(p, u);
        index_names(names);
        if (!names->block_names[id.index])
            names->block_names[id.index] = choose(names, name ? name : "bb0");
        name = names->block_names[id.index];
    }
    print_name(p, '^', name);
}

static bool is_used_in_other_blocks(const Unit *u, ValueId value)
{
    FOR_EACH_USE(use, u, value)
        if (!SAME(op_at(u, use->user)->block, value_block(u, value)))
            return true;
    return false;
}

/* A pass may have added a use above the definition of a value in a later block. A nested region
 * between the two that has the same name would capture that use, so the outer value gives way.
 * Once a region has moved, any name that is defined twice may clash. */
static void rename_shadowed(UnitNames *names)
{
    const Unit *u = names->unit;
    bool has_later_blocks = false;
    for (RegionId region = {1}; region.index < u->regions.limit; region.index++)
        has_later_blocks |= region_has_many_blocks(u, region);
    if (!u->moved_regions && (!has_later_blocks || u->regions.limit <= 2))
        return;
    index_names(names);
    TextMap first_with_name = {0};
    if (u->moved_regions && u->has_inner_units && u->values.limit > 1)
        add_inner_names(names->arena, &first_with_name, u);
    for (ValueId id = {1}; id.index < u->values.limit; id.index++) {
        const Value *value = value_at(u, id);
        BlockId block = value->settled ? value_block(u, id) : (BlockId){0};
        if (!EXISTS(block))
            continue;
        const void **first = tn_text_map_slot(names->arena, &first_with_name, name_at(value->name));
        *first = *first ? *first : value->name;
        if (*first == value->name || !(u->moved_regions || (EXISTS(block_at(u, block)->previous) &&
                                                            is_used_in_other_blocks(u, id))))
            continue;
        ValueId head = value->packed ? op_result(u, (OpId){value->owner}, pack_start(u, id)) : id;
        names->has_renamed = true;
        if (!names->value_names[head.index])
            names->value_names[head.index] = choose(names, value->name);
    }
}

void tn_names_enter(Printer *p, const Unit *u)
{
    Arena *arena = tn_scratch_open(p->ctx);
    UnitNames *names = ARENA_NEW(arena, UnitNames);
    *names = (UnitNames){.outer = p->names, .unit = u, .arena = arena};
    p->names = names;
    if (u->edited)
        rename_shadowed(names);
}

void tn_names_leave(Printer *p)
{
    Arena *arena = p->names->arena;
    p->names = p->names->outer;
    tn_scratch_close(p->ctx, arena);
}
