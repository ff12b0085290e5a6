/* intern.c: the table that makes equal nodes one node.
 *
 * A node's children are interned before it is, so two nodes are equal if their own fields and their
 * children's pointers are. Interning `memref<4xf32>` thus compares one size and the pointer to
 * `f32`, however deep a type is. Each context first looks in a small cache of its own, which needs
 * no lock.
 *
 * This is the only code that takes the store's lock, and it never unwinds while holding it. */
#include "ir/attr.h"
#include "ir/team.h"

/* 1.0 and 1.000000e+00 are one value, which keeps the spelling that was met first. */
static Text identifying_text(const Attr *node)
{
    return node->kind == ATTR_FLOAT && node->int_count ? (Text){0} : node->text;
}

static void take_in(Attr *node, uint64_t *hash, const Attr *child)
{
    *hash = hash_mix(*hash, child ? child->hash : 1);
    if (!child)
        return;
    node->flags |= child->flags;
    if (child->depth >= node->depth && child->depth < UINT16_MAX)
        node->depth = child->depth + 1;
}

static void summarize(Attr *node)
{
    uint64_t hash = hash_mix(hash_mix(1, node->kind), (uint64_t)node->number);
    hash = hash_mix(hash, tn_text_hash(identifying_text(node)));
    node->depth = 0;
    take_in(node, &hash, node->type);
    for (uint32_t i = 0; i < node->item_count; i++)
        take_in(node, &hash, node->items[i]);
    for (uint32_t i = 0; i < node->int_count; i++)
        hash = hash_mix(hash, (uint64_t)node->ints[i]);
    node->hash = (uint32_t)hash;

    bool opaque = node->kind == ATTR_OPAQUE || node->kind == TYPE_OPAQUE;
    if (opaque || node->kind == ATTR_ELEMENTS || node->kind == ATTR_MAP || node->kind == ATTR_SET ||
        (node->kind == ATTR_FLOAT && !node->int_count))
        node->flags |= ATTR_LOOSE;
    if (node->kind == ATTR_SYMBOL ||
        (opaque && text_before(node->text, '@').size < node->text.size))
        node->flags |= ATTR_HAS_SYMBOLS;
    if (node->kind == AFFINE_DIM)
        node->flags |= ATTR_HAS_DIMS;
}

static bool same_bytes(const void *a, const void *b, size_t size)
{
    return size == 0 || memcmp(a, b, size) == 0;
}

static bool same_node(const Attr *a, const Attr *b)
{
    return a->hash == b->hash && a->kind == b->kind && a->number == b->number &&
           a->type == b->type && a->item_count == b->item_count && a->int_count == b->int_count &&
           same_bytes(a->items, b->items, a->item_count * sizeof(const Attr *)) &&
           same_bytes(a->ints, b->ints, a->int_count * sizeof *a->ints) &&
           text_equal(identifying_text(a), identifying_text(b));
}

static const Attr **find_slot(const Attr **slots, uint32_t capacity, const Attr *key)
{
    uint32_t at = key->hash & (capacity - 1);
    while (slots[at] && !same_node(slots[at], key))
        at = (at + 1) & (capacity - 1);
    return &slots[at];
}

static void grow_table(Store *store)
{
    if (store->capacity > UINT32_MAX / 8)
        tn_heap_exhausted(&store->heap);
    uint32_t capacity = store->capacity ? store->capacity * 4 : 256;
    const Attr **slots = tn_heap_alloc(&store->heap, capacity * sizeof(const Attr *));
    for (uint32_t i = 0; i < store->capacity; i++)
        if (store->slots[i])
            *find_slot(slots, capacity, store->slots[i]) = store->slots[i];
    tn_heap_free(&store->heap, store->slots);
    store->slots = slots;
    store->capacity = capacity;
}

static const Attr *add_node(Store *store, const Attr *key)
{
    if (store->count >= store->capacity / 2)
        grow_table(store);
    Attr *node = arena_copy(&store->arena, key, sizeof *key);
    node->items = arena_copy(&store->arena, key->items, key->item_count * sizeof(const Attr *));
    node->ints = arena_copy(&store->arena, key->ints, key->int_count * sizeof *key->ints);
    if (key->kind != ATTR_ELEMENTS)
        node->text = key->text.size ? tn_text_copy(&store->arena, key->text) : text_of("");
    *find_slot(store->slots, store->capacity, node) = node;
    store->count++;
    return node;
}

/* Each of these two returns NULL if memory runs out. */
static const Attr *try_add_node(Store *store, const Attr *key)
{
    jmp_buf unwind;
    store->heap.unwind = &unwind;
    if (setjmp(unwind))
        return NULL;
    return add_node(store, key);
}

static void *try_grow(Store *store, void *old, size_t old_size, size_t new_size)
{
    jmp_buf unwind;
    store->heap.unwind = &unwind;
    if (setjmp(unwind))
        return NULL;
    return tn_arena_grow(&store->arena, old, old_size, new_size);
}

static const Attr *find_or_add(Context *ctx, const Attr *key, bool may_add)
{
    Store *store = ctx->store;
    pthread_mutex_lock(&store->lock);
    const Attr *node = store->count ? *find_slot(store->slots, store->capacity, key) : NULL;
    if (!node && may_add)
        node = try_add_node(store, key);
    pthread_mutex_unlock(&store->lock);
    if (!node && may_add)
        tn_heap_exhausted(&ctx->heap);
    return node;
}

const Attr *tn_intern(Context *ctx, const Attr *key)
{
    Attr whole = *key;
    whole.flags = 0;
    summarize(&whole);
    const Attr **recent = &ctx->recent[whole.hash % RECENT_NODES];
    if (*recent && same_node(*recent, &whole))
        return *recent;

    /* Which spelling of a float is met first must not depend on how fast threads run. */
    if (ctx->seat && whole.kind == ATTR_FLOAT && !find_or_add(ctx, &whole, false))
        tn_enter_serial_section(ctx);
    return *recent = find_or_add(ctx, &whole, true);
}

void *tn_store_grow(Context *ctx, void *old, size_t old_size, size_t new_size)
{
    pthread_mutex_lock(&ctx->store->lock);
    void *memory = try_grow(ctx->store, old, old_size, new_size);
    pthread_mutex_unlock(&ctx->store->lock);
    if (!memory)
        tn_heap_exhausted(&ctx->heap);
    return memory;
}
