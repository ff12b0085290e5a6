/* helpers.c: builds the helpers' bodies. A helper for a container of containers needs those for its
 * elements, so this recurses as deeply as a type nests. */
#include "pass/dealloc/stored/helpers.h"

#include "memory/clusters.h"
#include "pass/build_function.h"

/* A list's capacity is not stored: it is the least power of two that fits, and at least this. */
enum { LEAST_LIST_CAPACITY = 8 };

typedef struct {
    const void *table;
    uintptr_t kind;
    const Type *type;
    const void *resource, *space, *instance;
} HelperKey;

/* The mark of an empty place is a view of a global, which is cached like a helper. */
enum { EMPTY_MARK = HELPER_FREE_IF + 1 };

static const void **cached_name(Helpers *helpers, OpRef beside, uintptr_t kind, const Type *type,
                                Allocator allocator)
{
    HelperKey key = {beside.unit,       kind, type, allocator.resource, allocator.space,
                     allocator.instance};
    Text bytes = {(const char *)&key, sizeof key};
    if (!tn_text_map_get(&helpers->names, bytes))
        bytes.at = arena_copy(helpers->arena, &key, sizeof key);
    return tn_text_map_slot(helpers->arena, &helpers->names, bytes);
}

static ValueId argument(const Builder *b, uint32_t place, const char *name)
{
    return tn_named(b, block_argument(b->unit, b->at.block, place), name);
}

static ValueId build_index(Builder *b, int64_t number)
{
    return tn_build_extent(b, known_extent(number));
}

static void mark_last_as_manual(const Builder *b)
{
    tn_op_set_named_attr(b->unit, op_at(b->unit, b->at.before)->previous, text_of(MANUAL_ATTR),
                         tn_unit_attr(b->unit->ctx));
}

static void free_by_hand(Builder *b, Allocator allocator, ValueId buffer)
{
    tn_build_free(b, allocator, buffer);
    mark_last_as_manual(b);
}

static void free_base(Builder *b, Allocator allocator, ValueId view)
{
    free_by_hand(b, allocator, tn_build_base(b, allocator, view));
}

/* Moves the builder into a nest of loops over every place of the container. */
static ValueIds enter_places(Arena *arena, Builder *b, ValueId container)
{
    ValueIds indices = {0};
    for (uint32_t dim = 0; dim < type_rank(value_type(b->unit, container)); dim++) {
        ValueId index = tn_enter_loop(b, tn_build_extent(b, tn_build_size(b, container, dim)));
        VEC_PUSH(arena, indices, index);
    }
    return indices;
}

static ValueIds indices_of(Arena *arena, const Unit *u, OpAccess access, OpId op)
{
    ValueIds indices = {0};
    for (uint32_t i = 0; i < access.indices.count; i++)
        VEC_PUSH(arena, indices, op_operand(u, op, access.indices.first + i));
    return indices;
}

ValueId tn_load_beside(Builder *b, OpId store, ValueId container)
{
    Arena *scratch = tn_scratch_open(b->unit->ctx);
    OpAccess access = tn_access_of(b->unit, store);
    ValueId value =
        tn_build_load(b, container, indices_of(scratch, b->unit, access, store), access.map);
    tn_scratch_close(b->unit->ctx, scratch);
    return value;
}

void tn_store_beside(Builder *b, OpId store, ValueId container, ValueId value)
{
    Arena *scratch = tn_scratch_open(b->unit->ctx);
    OpAccess access = tn_access_of(b->unit, store);
    tn_build_store(b, value, container, indices_of(scratch, b->unit, access, store), access.map);
    tn_scratch_close(b->unit->ctx, scratch);
}

/* Lists */

const Type *tn_list_type(Context *ctx, const Type *element)
{
    const Type *array = tn_memref_type(ctx, element, &(int64_t){DYNAMIC}, 1, NULL, NULL);
    return tn_memref_type(ctx, array, NULL, 0, NULL, NULL);
}

static Allocator array_allocator(const Builder *b, ValueId list)
{
    return tn_heap_allocator(b->unit->ctx, value_type(b->unit, list));
}

static ValueId new_array(Builder *b, ValueId list, ValueId capacity)
{
    ValueId array = tn_build_allocation(b, array_allocator(b, list),
                                        value_type(b->unit, list)->type, one_value(&capacity), 0);
    mark_last_as_manual(b);
    return tn_named(b, array, "room");
}

static ValueId with_size(Builder *b, ValueId array, ValueId size)
{
    Extent extent = {DYNAMIC, size}, stride = known_extent(1);
    return tn_named(b,
                    tn_build_reinterpret(b, array, value_type(b->unit, array), known_extent(0),
                                         &extent, &stride),
                    "items");
}

static ValueId load_items(Builder *b, ValueId list)
{
    return tn_named(b, tn_build_load(b, list, (ValueIds){0}, NULL), "items");
}

static void build_list_open(Builder *b)
{
    ValueId list = argument(b, 0, "list");
    ValueId array = new_array(b, list, build_index(b, LEAST_LIST_CAPACITY));
    ValueId items = with_size(b, array, build_index(b, 0));
    tn_build_store(b, items, list, (ValueIds){0}, NULL);
}

static ValueId build_is_full(Builder *b, ValueId count, ValueId one)
{
    ValueId below = tn_build_binary(b, "subtract", count, one);
    ValueId lower_bits = tn_build_binary(b, "and", count, below);
    ValueId is_power = tn_build_compare(b, "eq", lower_bits, build_index(b, 0));
    ValueId is_large = tn_build_compare(b, "ult", build_index(b, LEAST_LIST_CAPACITY - 1), count);
    return tn_named(b, tn_build_binary(b, "and", is_power, is_large), "full");
}

/* The items, in an array that has room for one more. */
static ValueId build_room(Builder *b, ValueId list, ValueId items, ValueId count, ValueId is_full)
{
    const Type *type = value_type(b->unit, items);
    OpId choice = tn_build_conditional(b, is_full, one_type(&type));
    Builder growing = tn_build_region(b, choice, 0), keeping = tn_build_region(b, choice, 1);
    ValueId array = new_array(&growing, list, tn_build_binary(&growing, "add", count, count));
    ValueId moved = with_size(&growing, array, count);
    tn_build_copy(&growing, array_allocator(b, list), items, moved);
    free_base(&growing, array_allocator(b, list), items);
    tn_build_yield(&growing, one_value(&moved));
    tn_build_yield(&keeping, one_value(&items));
    return tn_named(b, op_result(b->unit, choice, 0), "items");
}

static void build_list_add(Builder *outer)
{
    ValueId flag = argument(outer, 0, "owned"), list = argument(outer, 1, "list"),
            buffer = argument(outer, 2, "buffer");
    Builder b = tn_build_region(outer, tn_build_conditional(outer, flag, (Types){0}), 0);
    ValueId items = load_items(&b, list), count = tn_build_size(&b, items, 0).value,
            one = build_index(&b, 1);
    items = build_room(&b, list, items, count, build_is_full(&b, count, one));
    items = with_size(&b, items, tn_build_binary(&b, "add", count, one));
    tn_build_store(&b, buffer, items, one_value(&count), NULL);
    tn_build_store(&b, items, list, (ValueIds){0}, NULL);
}

static void build_list_close(Helpers *helpers, Builder *b, Allocator allocator)
{
    ValueId list = argument(b, 0, "list"), items = load_items(b, list);
    Builder each = *b;
    ValueIds place = enter_places(helpers->arena, &each, items);
    free_by_hand(&each, allocator,
                 tn_named(&each, tn_build_load(&each, items, place, NULL), "buffer"));
    free_base(b, array_allocator(b, list), items);
}

/* Owning containers */

bool tn_has_empty_mark(Context *ctx, const Type *element)
{
    Arena *scratch = tn_scratch_open(ctx);
    bool has = element->kind == TYPE_MEMREF && !memref_space(element) &&
               tn_memref_strides(element, &(int64_t){0},
                                 ARENA_ARRAY(scratch, int64_t, type_rank(element)));
    tn_scratch_close(ctx, scratch);
    return has;
}

/* Only its address matters, which no allocation can have. One that stands for a container has no
 * places, so that it is plain that no buffer can be stored there. */
static ValueId build_mark_storage(Helpers *helpers, Builder *b, const Type *element)
{
    uint32_t rank = type_is_container(element);
    const Type *type = tn_memref_type(b->unit->ctx, element->type, &(int64_t){0}, rank, NULL, NULL);
    OpRef beside = tn_symbol_around(b->unit);
    const void **name = cached_name(helpers, beside, EMPTY_MARK, type, (Allocator){0});
    if (!*name) {
        *name = tn_fresh_symbol(helpers->symbols, beside, "empty");
        tn_build_private_global(beside, *name, type, NULL);
    }
    return tn_named(b, tn_build_global_address(b, *name, type), "empty");
}

static void build_clear(Helpers *helpers, Builder *b)
{
    ValueId container = argument(b, 0, "container");
    const Type *element = value_type(b->unit, container)->type;
    Extent *zeros = ARENA_ARRAY(helpers->arena, Extent, type_rank(element));
    ValueId storage = build_mark_storage(helpers, b, element);
    ValueId mark = tn_build_reinterpret(b, storage, element, known_extent(0), zeros, zeros);
    ValueIds place = enter_places(helpers->arena, b, container);
    tn_build_store(b, tn_named(b, mark, "mark"), container, place, NULL);
}

static ValueId build_address(Builder *b, ValueId buffer)
{
    return tn_named(b, tn_build_unary(b, "address", buffer, b->unit->ctx->index_type), "address");
}

static void build_drop(Helpers *helpers, Builder *b, Allocator allocator)
{
    ValueId element = argument(b, 0, "element");
    const Type *type = value_type(b->unit, element);
    ValueId empty = build_address(b, build_mark_storage(helpers, b, type));
    ValueId is_set =
        tn_named(b, tn_build_compare(b, "ne", build_address(b, element), empty), "set");
    Builder inside = tn_build_region(b, tn_build_conditional(b, is_set, (Types){0}), 0);
    if (type_is_container(type))
        tn_call_helper(helpers, &inside, HELPER_DRAIN, allocator, one_value(&element));
    free_base(&inside, allocator, element);
}

static void build_drain(Helpers *helpers, Builder *b, Allocator allocator)
{
    ValueId container = argument(b, 0, "container");
    ValueIds place = enter_places(helpers->arena, b, container);
    ValueId element = tn_named(b, tn_build_load(b, container, place, NULL), "element");
    tn_call_helper(helpers, b, HELPER_DROP, allocator, one_value(&element));
}

/* The cell is empty whenever this runs. Dropping what it had shows as much to the checker. */
static void build_keep(Helpers *helpers, Builder *outer, Allocator allocator)
{
    ValueId flag = argument(outer, 0, "owned"), cell = argument(outer, 1, "cell"),
            buffer = argument(outer, 2, "buffer");
    Builder b = tn_build_region(outer, tn_build_conditional(outer, flag, (Types){0}), 0);
    ValueId replaced = tn_named(&b, tn_build_load(&b, cell, (ValueIds){0}, NULL), "replaced");
    tn_build_store(&b, buffer, cell, (ValueIds){0}, NULL);
    tn_call_helper(helpers, &b, HELPER_DROP, allocator, one_value(&replaced));
}

static void build_free_if(Builder *b, Allocator allocator)
{
    ValueId flag = argument(b, 0, "owned"), buffer = argument(b, 1, "buffer");
    Builder inside = tn_build_region(b, tn_build_conditional(b, flag, (Types){0}), 0);
    free_base(&inside, allocator, buffer);
}

static void build_body(Helpers *helpers, Builder *b, HelperKind kind, Allocator allocator)
{
    switch (kind) {
    case HELPER_LIST_OPEN:
        build_list_open(b);
        break;
    case HELPER_LIST_ADD:
        build_list_add(b);
        break;
    case HELPER_LIST_CLOSE:
        build_list_close(helpers, b, allocator);
        break;
    case HELPER_KEEP:
        build_keep(helpers, b, allocator);
        break;
    case HELPER_CLEAR:
        build_clear(helpers, b);
        break;
    case HELPER_DROP:
        build_drop(helpers, b, allocator);
        break;
    case HELPER_DRAIN:
        build_drain(helpers, b, allocator);
        break;
    case HELPER_FREE_IF:
        build_free_if(b, allocator);
    }
}

static const Attr *helper_name(Helpers *helpers, const Builder *caller, HelperKind kind,
                               Allocator allocator, ValueIds arguments)
{
    static const char *const SUFFIXES[] = {"list_open", "list_add", "list_close", "keep",
                                           "clear",     "drop",     "drain",      "free_if"};
    OpRef beside = tn_symbol_around(caller->unit);
    const Type *last = value_type(caller->unit, VEC_LAST(arguments));
    const void **cached = cached_name(helpers, beside, kind, last, allocator);
    if (*cached)
        return *cached;
    const Attr *name = *cached = tn_fresh_symbol(helpers->symbols, beside, SUFFIXES[kind]);
    Types inputs = {0};
    VEC_EACH(const ValueId, value, arguments)
        VEC_PUSH(helpers->arena, inputs, value_type(caller->unit, *value));
    Builder outside = builder_before(beside);
    Builder body = tn_build_internal_function(&outside, name, inputs);
    build_body(helpers, &body, kind, allocator);
    return name;
}

OpId tn_call_helper(Helpers *helpers, Builder *b, HelperKind kind, Allocator allocator,
                    ValueIds arguments)
{
    const Attr *name = helper_name(helpers, b, kind, allocator, arguments);
    OpId call = tn_build(b, tn_role(b, "call"), &arguments, 1, (Types){0}, NULL);
    tn_op_set_attr(b->unit, call, op_def(b->unit, call)->callee.index,
                   tn_symbol_attr(b->unit->ctx, name->text));
    return call;
}
