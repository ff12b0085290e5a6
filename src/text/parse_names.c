/* parse_names.c: the names of values and blocks, in scopes that follow regions.
 *
 * All names that are in scope lie on one stack, and a hash table chains those of each bucket,
 * newest first. Closing a region pops its names, so the table holds just what is visible. An
 * isolated op hides the values around it by marking the height of the stack.
 *
 * A value that is used before its definition, as %x is in `use(%x) ... ^earlier: %x = ...`, gets a
 * placeholder, which the definition replaces. One that is left at the end of the file is an error.
 */
#include "text/parse_internal.h"
#include "text/printer.h"

/* A name with its sigil, which keeps values and blocks apart. Most fit in `tail`, and are then
 * compared without a look at the source. */
typedef struct {
    uint64_t tail; /* the last 8 bytes, with zeros before a shorter name */
    uint32_t offset, size;
} Key;

/* Entries form a stack, and each bucket chains them newest first, so a scope closes by popping. */
typedef struct {
    Key key;
    uint32_t hash, older;
    uint32_t id;    /* of a block, or of the first value */
    uint32_t count; /* of values; for a block, IS_BLOCK and the id of its region */
} Entry;
enum { IS_BLOCK = MAX_IDS };

typedef struct Pending {
    ValueRef ref;
    const Unit *unit;
    ValueId placeholder; /* none once defined */
    struct Pending *same_name;
} Pending;

struct NameScopes {
    VEC(Entry) entries; /* the first is unused */
    uint32_t *buckets, mask;
    uint32_t unit_start; /* the entries up to this one belong to enclosing units */
    TextMap pending_by_name;
    VEC(Pending *) pending;
    uint32_t pending_count;
};

NameScopes *tn_names_new(Arena *arena)
{
    NameScopes *names = ARENA_NEW(arena, NameScopes);
    names->mask = 255;
    names->buckets = ARENA_ARRAY(arena, uint32_t, names->mask + 1);
    VEC_PUSH(arena, names->entries, (Entry){0});
    return names;
}

static Text key_text(const Parser *p, Key key)
{
    return (Text){p->module->source->text.at + key.offset, key.size};
}

static ALWAYS_INLINE uint64_t word_at(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

/* A mask for the last `count` bytes of a word in memory, whatever the machine's byte order. */
static ALWAYS_INLINE uint64_t last_bytes(size_t count)
{
    static const uint8_t MASKS[16] = {[8] = 255, 255, 255, 255, 255, 255, 255, 255};
    return word_at(MASKS + (count < 8 ? count : 8));
}

static ALWAYS_INLINE Key key_for(const Parser *p, Text name)
{
    uint32_t offset = parse_offset(p, name.at - 1), size = (uint32_t)name.size + 1;
    if (offset + size >= sizeof(uint64_t))
        return (Key){word_at(name.at + name.size - sizeof(uint64_t)) & last_bytes(size), offset,
                     size};
    char tail[sizeof(uint64_t)] = {0};
    memcpy(tail + sizeof tail - size, name.at - 1, size);
    return (Key){word_at(tail), offset, size};
}

/* Names that differ only at the end, as numbered ones do, get neighbouring buckets. */
static ALWAYS_INLINE uint32_t hash_of(Key key, Text name)
{
    const char *end = name.at + name.size;
    uint64_t hash = key.tail & ~last_bytes(2);
    if (key.size > sizeof key.tail)
        hash ^= tn_text_hash((Text){name.at - 1, key.size - sizeof key.tail});
    uint32_t ending = 10U * (uint8_t)end[-2] + (uint8_t)end[-1];
    return (uint32_t)hash_mix(hash_mix(0, hash), 0) + ending;
}

/* Among the entries after `start`. */
static ALWAYS_INLINE const Entry *find(const Parser *p, Key key, uint32_t hash, uint32_t start)
{
    const NameScopes *names = p->names;
    for (uint32_t at = names->buckets[hash & names->mask]; at > start;
         at = names->entries.at[at].older) {
        const Entry *entry = &names->entries.at[at];
        if (entry->key.tail == key.tail && entry->key.size == key.size &&
            (key.size <= sizeof key.tail || text_equal(key_text(p, entry->key), key_text(p, key))))
            return entry;
    }
    return NULL;
}

static void link_entry(NameScopes *names, uint32_t index)
{
    Entry *entry = &names->entries.at[index];
    entry->older = names->buckets[entry->hash & names->mask];
    names->buckets[entry->hash & names->mask] = index;
}

static ALWAYS_INLINE void add(Parser *p, Key key, uint32_t hash, uint32_t id, uint32_t count)
{
    NameScopes *names = p->names;
    if (names->entries.count > names->mask / 2) {
        names->mask = names->mask * 4 + 3;
        names->buckets = ARENA_ARRAY(p->tables, uint32_t, (size_t)names->mask + 1);
        for (uint32_t i = 1; i < names->entries.count; i++)
            link_entry(names, i);
    }
    VEC_PUSH(p->tables, names->entries, (Entry){key, hash, .id = id, .count = count});
    link_entry(names, names->entries.count - 1);
}

NameScope tn_names_open(Parser *p, bool starts_unit)
{
    NameScopes *names = p->names;
    NameScope scope = {names->entries.count, names->unit_start};
    if (starts_unit)
        names->unit_start = names->entries.count - 1;
    return scope;
}

bool tn_names_close(Parser *p, NameScope scope)
{
    NameScopes *names = p->names;
    names->unit_start = scope.outer_unit_start;
    Text undefined = {0};
    while (names->entries.count > scope.first) {
        const Entry *entry = &VEC_POP(names->entries);
        names->buckets[entry->hash & names->mask] = entry->older;
        if (entry->count & IS_BLOCK && !EXISTS(block_at(p->unit, (BlockId){entry->id})->region))
            undefined = key_text(p, entry->key);
    }
    if (undefined.size)
        tn_parse_error(p, undefined.at, "the block '%.*s' is not defined in this region",
                       TEXT_ARG(undefined));
    return !p->failed;
}

BlockId tn_block_named(Parser *p, Text name)
{
    Key key = key_for(p, name);
    uint32_t hash = hash_of(key, name), here = IS_BLOCK | p->region.index;
    const Entry *entry = find(p, key, hash, p->names->unit_start);
    if (entry && entry->count == here)
        return (BlockId){entry->id};
    BlockId block = tn_block_new(p->unit);
    add(p, key, hash, block.index, here);
    return block;
}

bool tn_parse_value(Parser *p, ValueRef *ref)
{
    int64_t number = 0;
    *ref = (ValueRef){0};
    if (!peek_char(p, '%'))
        return tn_parse_expected(p, "a value, such as %name");
    if (!tn_parse_name(p, '%', &ref->name))
        return false;
    if (peek_char(p, '#') && is_digit(p->at[1])) {
        p->at++;
        if (tn_parse_integer(p, &number) && number >= MAX_IDS)
            tn_parse_error(p, ref->name.at - 1, "no op has so many results");
    }
    ref->number = (uint32_t)number;
    return !p->failed;
}

bool tn_parse_values(Parser *p, ValueRefs *refs)
{
    if (!peek_char(p, '%'))
        return !p->failed;
    do {
        ValueRef ref;
        if (!tn_parse_value(p, &ref))
            return false;
        VEC_PUSH(p->arena, *refs, ref);
    } while (accept_char(p, ','));
    return true;
}

bool tn_parse_enclosed_values(Parser *p, const char *brackets, ValueRefs *refs)
{
    return expect_char(p, brackets[0]) && tn_parse_values(p, refs) && expect_char(p, brackets[1]);
}

static bool check_type(Parser *p, ValueRef ref, const Type *used, const Type *defined)
{
    return types_match(used, defined) ||
           tn_parse_error(p, ref.name.at - 1, "'%%%.*s' is used as %s, but has type %s",
                          TEXT_ARG(ref.name), tn_spell(p->ctx, p->arena, used),
                          tn_spell(p->ctx, p->arena, defined));
}

static bool no_such_result(Parser *p, ValueRef ref, uint32_t count)
{
    return tn_parse_error(p, ref.name.at - 1, "'%%%.*s' has no result #%u: it names %u",
                          TEXT_ARG(ref.name), ref.number, count);
}

static bool undefined_value(Parser *p, ValueRef ref)
{
    return tn_parse_error(p, ref.name.at - 1, "'%%%.*s' is not defined, or not visible here",
                          TEXT_ARG(ref.name));
}

static ValueId use_before_definition(Parser *p, ValueRef ref, const Type *type)
{
    NameScopes *names = p->names;
    const void **slot = tn_text_map_slot(p->tables, &names->pending_by_name, ref.name);
    Pending *pending = ARENA_NEW(p->tables, Pending);
    *pending = (Pending){ref, p->unit, tn_value_placeholder(p->unit, type), (Pending *)*slot};
    *slot = pending;
    VEC_PUSH(p->tables, names->pending, pending);
    names->pending_count++;
    return pending->placeholder;
}

ValueId tn_look_up_value(Parser *p, ValueRef ref, const Type *type)
{
    if (p->failed)
        return (ValueId){0};
    Key key = key_for(p, ref.name);
    const Entry *entry = find(p, key, hash_of(key, ref.name), p->names->unit_start);
    if (!entry)
        return type || undefined_value(p, ref) ? use_before_definition(p, ref, type) : (ValueId){0};
    ValueId value = {entry->id + ref.number};
    bool ok = (ref.number < entry->count || no_such_result(p, ref, entry->count)) &&
              (!type || check_type(p, ref, type, value_type(p->unit, value)));
    return ok ? value : (ValueId){0};
}

/* A use that waits in another unit can never see this definition, so it is left to be reported. */
static bool settle_pending(Parser *p, Text name, ValueId first, uint32_t count)
{
    NameScopes *names = p->names;
    Pending *waiting = (Pending *)tn_text_map_get(&names->pending_by_name, name);
    if (!waiting)
        return true;
    for (; waiting && waiting->unit == p->unit; waiting = waiting->same_name) {
        ValueRef ref = waiting->ref;
        ValueId value = {first.index + ref.number};
        if ((ref.number >= count && !no_such_result(p, ref, count)) ||
            !check_type(p, ref, value_type(p->unit, waiting->placeholder),
                        value_type(p->unit, value)))
            return false;
        tn_value_replace_uses(p->unit, waiting->placeholder, value);
        waiting->placeholder = (ValueId){0};
        names->pending_count--;
    }
    *tn_text_map_slot(p->tables, &names->pending_by_name, name) = waiting;
    return true;
}

/* As in MLIR, not even a function may reuse a name from around it. */
bool tn_define_values(Parser *p, Text name, ValueId first, uint32_t count, bool packed)
{
    Key key = key_for(p, name);
    uint32_t hash = hash_of(key, name);
    const Entry *earlier = find(p, key, hash, 0);
    if (earlier) {
        tn_parse_error(p, name.at - 1, "'%%%.*s' is already defined", TEXT_ARG(name));
        tn_report(&p->ctx->diagnostics, SEVERITY_NOTE, p->module->source, earlier->key.offset,
                  "previously defined here");
        return false;
    }
    add(p, key, hash, first.index, count);
    for (uint32_t i = 0; i < count; i++) {
        Value *value = value_at(p->unit, (ValueId){first.index + i});
        value->name_index = key.offset + 1;
        value->packed = packed;
        value->prefers_name = true;
    }
    return !p->names->pending_count || settle_pending(p, name, first, count);
}

bool tn_names_are_empty(const Parser *p)
{
    return p->names->entries.count == 1 && !p->names->pending_count;
}

bool tn_names_finish(Parser *p)
{
    VEC_EACH(Pending *, pending, p->names->pending)
        if (EXISTS((*pending)->placeholder))
            return undefined_value(p, (*pending)->ref);
    return true;
}
