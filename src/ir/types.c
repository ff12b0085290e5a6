/* types.c: builtin types in their one normal form, their classes, and memref layouts. */
#include "ir/types.h"

enum { MOST_COMPARISON_STEPS = 256 };

static const struct {
    const char *name;
    int width;
} FLOATS[] = {
    {"f32", 32},       {"f64", 64},       {"f16", 16},          {"bf16", 16},  {"tf32", 19},
    {"f80", 80},       {"f128", 128},     {"f8E5M2", 8},        {"f8E4M3", 8}, {"f8E4M3FN", 8},
    {"f8E5M2FNUZ", 8}, {"f8E4M3FNUZ", 8}, {"f8E4M3B11FNUZ", 8}, {"f8E3M4", 8}, {"f8E8M0FNU", 8},
    {"f6E2M3FN", 6},   {"f6E3M2FN", 6},   {"f4E2M1FN", 4},
};

const Type *tn_integer_type(Context *ctx, uint32_t width)
{
    return tn_intern(ctx, &(Attr){.kind = TYPE_INTEGER, .number = width, .text = text_of("i")});
}

const Type *tn_function_type(Context *ctx, Types inputs, Types results)
{
    Arena *scratch = tn_scratch_open(ctx);
    uint32_t count = inputs.count + results.count;
    const Type **items = ARENA_ARRAY(scratch, const Type *, count);
    for (uint32_t i = 0; i < count; i++)
        items[i] = i < inputs.count ? inputs.at[i] : results.at[i - inputs.count];
    Attr key = {.kind = TYPE_FUNCTION, .number = inputs.count, .items = items, .item_count = count};
    const Type *type = tn_intern(ctx, &key);
    tn_scratch_close(ctx, scratch);
    return type;
}

const Type *tn_shaped_type(Context *ctx, AttrKind kind, const Type *element, const int64_t *sizes,
                           uint32_t rank)
{
    Arena *scratch = tn_scratch_open(ctx);
    uint32_t count = kind == TYPE_VECTOR ? 2 * rank : rank;
    int64_t *ints = ARENA_ARRAY(scratch, int64_t, count);
    for (uint32_t i = 0; i < rank; i++)
        ints[i] = sizes[i];
    Attr key = {.kind = kind, .type = element, .number = rank, .ints = ints, .int_count = count};
    const Type *type = tn_intern(ctx, &key);
    tn_scratch_close(ctx, scratch);
    return type;
}

const Type *tn_vector_type(Context *ctx, const Type *element, const int64_t *ints, uint32_t rank)
{
    return tn_intern(ctx, &(Attr){TYPE_VECTOR, .type = element, .number = rank, .ints = ints,
                                  .int_count = 2 * rank});
}

static const Attr *unless_default_space(const Attr *space)
{
    return attr_is(space, ATTR_INTEGER) && !space->number && !space->text.size ? NULL : space;
}

/* MLIR 22 has no layout outside the builtin dialect, but in the one for its own tests. */
static bool has_no_layouts(const Registry *registry, Text dialect)
{
    for (size_t i = 0; i < registry->builtins.file_count; i++)
        if (text_is(dialect, registry->builtins.files[i].dialect))
            return true;
    return tn_text_map_get(&registry->foreign, dialect) && !text_is(dialect, "test");
}

/* The `#dialect.name` of `#dialect.name<...>`. In `#dialect<...>` only the whole text tells. */
static Text attribute_name(Text text)
{
    Text name = text_before(text, '<');
    return text_before(name, '.').size < name.size ? name : text;
}

/* Whether MLIR may take this attribute, alone in a ranked memref type, for a layout and not for a
 * memory space. Only the code of its dialect knows, unless a definition file has it as a space. */
static bool space_may_be_layout(Context *ctx, const Attr *space)
{
    if (!attr_is(space, ATTR_OPAQUE))
        return false;
    const Registry *registry = context_registry(ctx);
    VEC_EACH(const Resource *const, resource, registry->chosen)
        if ((*resource)->space.size &&
            text_equal(attribute_name((*resource)->space), attribute_name(space->text)))
            return false;
    return !has_no_layouts(registry, text_before(name_at(space->text.at + 1), '.'));
}

static size_t skip_punctuation(Text text, size_t at)
{
    while (at < text.size && strchr(" \t\r\n.<>", text.at[at]))
        at++;
    return at;
}

/* `#gpu.address_space<global>` and `#gpu<address_space <global>>` are one attribute. */
static bool are_spelled_alike(Text a, Text b)
{
    for (size_t i = 0, k = 0;; i++, k++) {
        i = skip_punctuation(a, i);
        k = skip_punctuation(b, k);
        if (i == a.size || k == b.size || a.at[i] != b.at[k])
            return i == a.size && k == b.size;
    }
}

bool tn_spaces_may_agree(Context *ctx, const Attr *a, const Attr *b)
{
    if (attr_is(a, ATTR_OPAQUE) && attr_is(b, ATTR_OPAQUE) && are_spelled_alike(a->text, b->text))
        return true;
    return a == b || ((!a || space_may_be_layout(ctx, a)) && (!b || space_may_be_layout(ctx, b)));
}

const Type *tn_memref_type(Context *ctx, const Type *element, const int64_t *sizes, uint32_t rank,
                           const Attr *layout, const Attr *space)
{
    bool is_plain = tn_map_is_identity(layout) && !map_symbol_count(layout);
    const Attr *items[] = {is_plain ? NULL : layout, unless_default_space(space)};
    const Attr *lone = !items[0] ? items[1] : !items[1] ? items[0] : NULL;
    if (attr_is(lone, ATTR_OPAQUE)) {
        items[0] = space_may_be_layout(ctx, lone) ? lone : NULL;
        items[1] = lone;
    }
    return tn_intern(ctx, &(Attr){.kind = TYPE_MEMREF,
                                  .type = element,
                                  .number = rank,
                                  .ints = sizes,
                                  .int_count = rank,
                                  .items = items,
                                  .item_count = 2});
}

const Type *tn_unranked_memref_type(Context *ctx, const Type *element, const Attr *space)
{
    const Attr *items[] = {NULL, unless_default_space(space)};
    Attr key = {.kind = TYPE_UNRANKED_MEMREF, .type = element, .items = items, .item_count = 2};
    return tn_intern(ctx, &key);
}

static const Type *integer_type_named(Context *ctx, Text name)
{
    Text prefix = {name.at, *name.at == 's' || *name.at == 'u' ? 2 : 1};
    if (name.size <= prefix.size || name.at[prefix.size - 1] != 'i')
        return NULL;
    int64_t width = 0;
    for (size_t i = prefix.size; i < name.size; i++) {
        if (!is_digit(name.at[i]))
            return NULL;
        if (width <= MAX_INTEGER_WIDTH)
            width = width * 10 + (name.at[i] - '0');
    }
    return tn_intern(ctx, &(Attr){.kind = TYPE_INTEGER, .number = width, .text = prefix});
}

const Type *tn_type_named(Context *ctx, Text name)
{
    if (text_is(name, "index"))
        return ctx->index_type;
    if (text_is(name, "i1"))
        return ctx->bool_type;
    if (text_is(name, "none"))
        return tn_intern(ctx, &(Attr){.kind = TYPE_NONE});
    if (name.size < 2)
        return NULL;
    if (*name.at == '!')
        return tn_intern(ctx, &(Attr){.kind = TYPE_OPAQUE, .text = name});
    for (size_t i = 0; i < COUNT_OF(FLOATS); i++)
        if (*name.at == *FLOATS[i].name && text_is(name, FLOATS[i].name))
            return tn_intern(ctx,
                             &(Attr){.kind = TYPE_FLOAT, .number = FLOATS[i].width, .text = name});
    return integer_type_named(ctx, name);
}

const Type *tn_with_element(Context *ctx, const Type *type, const Type *element)
{
    if (!type_is_shaped(type))
        return element;
    Attr key = *type;
    key.type = element;
    return tn_intern(ctx, &key);
}

static bool is_dialect_type(const Attr *node)
{
    return node->kind >= TYPE_WRAPPER && node->kind <= TYPE_OPAQUE;
}

/* Aliases can make a small file unfold to huge trees, so the search gives up when `steps` run out.
 */
static bool may_be_equal(const Attr *a, const Attr *b, int *steps)
{
    if (a == b || --*steps < 0)
        return true;
    if (!a || !b)
        return attr_is(a, ATTR_MAP) || attr_is(b, ATTR_MAP); /* it may simplify to the identity */
    if (!((a->flags | b->flags) & ATTR_LOOSE))
        return false;
    if (is_dialect_type(a) && is_dialect_type(b) &&
        (a->kind != TYPE_WRAPPER || b->kind != TYPE_WRAPPER))
        return true;
    if (a->kind != b->kind)
        return false;
    if (a->kind == ATTR_OPAQUE || a->kind == ATTR_ELEMENTS || a->kind == ATTR_MAP ||
        a->kind == ATTR_SET || a->kind == ATTR_FLOAT)
        return true;
    bool equal = a->number == b->number && a->int_count == b->int_count &&
                 a->item_count == b->item_count && text_equal(a->text, b->text) &&
                 may_be_equal(a->type, b->type, steps);
    for (uint32_t i = 0; equal && i < a->int_count; i++)
        equal = a->ints[i] == b->ints[i];
    /* An ambiguous memref's attribute is compared once, since the other type may have it once. */
    bool skips_layout = type_is_memref(a) && (memref_is_ambiguous(a) || memref_is_ambiguous(b));
    for (uint32_t i = skips_layout; equal && i < a->item_count; i++)
        equal = may_be_equal(a->items[i], b->items[i], steps);
    return equal;
}

bool tn_may_be_equal(const Attr *a, const Attr *b)
{
    int steps = MOST_COMPARISON_STEPS;
    return may_be_equal(a, b, &steps);
}

uint32_t tn_count_dynamic(const int64_t *numbers, uint32_t count)
{
    uint32_t dynamic = 0;
    for (uint32_t i = 0; i < count; i++)
        dynamic += numbers[i] == DYNAMIC;
    return dynamic;
}

uint32_t tn_dynamic_size_count(const Type *type)
{
    return tn_count_dynamic(type->ints, type_rank(type));
}

bool tn_same_shape(const Type *a, const Type *b)
{
    uint32_t rank = type_rank(a);
    return rank == type_rank(b) && (!rank || memcmp(a->ints, b->ints, rank * sizeof *a->ints) == 0);
}

bool tn_has_padding(const Type *element)
{
    if (element->kind == TYPE_INTEGER || element->kind == TYPE_FLOAT)
        return element->number < 8 || element->number & (element->number - 1);
    if (element->kind != TYPE_VECTOR && element->kind != TYPE_COMPLEX)
        return false;
    uint64_t count = element->kind == TYPE_VECTOR ? (uint64_t)tn_element_count(element) : 2;
    return count & (count - 1) || tn_has_padding(element->type);
}

int64_t tn_dynamic_add(int64_t a, int64_t b)
{
    int64_t sum = 0;
    return a == DYNAMIC || b == DYNAMIC || __builtin_add_overflow(a, b, &sum) ? DYNAMIC : sum;
}

int64_t tn_dynamic_multiply(int64_t a, int64_t b)
{
    int64_t product = 0;
    if (a == DYNAMIC || b == DYNAMIC || __builtin_mul_overflow(a, b, &product))
        return DYNAMIC;
    return product;
}

int64_t tn_element_count(const Type *ranked)
{
    int64_t count = 1;
    for (uint32_t i = 0; i < type_rank(ranked); i++)
        count = tn_dynamic_multiply(count, ranked->ints[i]);
    return count;
}

static bool uses_dims(const Attr *expr)
{
    return expr->flags & ATTR_HAS_DIMS;
}

/* Adds `factor` times the expression to the offset and strides. False if it is not linear. */
static bool add_terms(const Attr *expr, int64_t factor, int64_t *offset, int64_t *strides)
{
    int64_t negated = tn_dynamic_multiply(factor, -1);
    switch (expr->kind) {
    case AFFINE_DIM:
        strides[expr->number] = tn_dynamic_add(strides[expr->number], factor);
        return true;
    case AFFINE_CONSTANT:
        *offset = tn_dynamic_add(*offset, tn_dynamic_multiply(factor, expr->number));
        return true;
    case AFFINE_NEGATE:
        return add_terms(expr->items[0], negated, offset, strides);
    case AFFINE_ADD:
    case AFFINE_SUBTRACT:
        return add_terms(expr->items[0], factor, offset, strides) &&
               add_terms(expr->items[1], expr->kind == AFFINE_ADD ? factor : negated, offset,
                         strides);
    case AFFINE_MULTIPLY: {
        bool left_scales = !uses_dims(expr->items[0]);
        int64_t scale = 0;
        return (left_scales || !uses_dims(expr->items[1])) &&
               add_terms(expr->items[!left_scales], factor, &scale, strides) &&
               add_terms(expr->items[left_scales], scale, offset, strides);
    }
    default:
        *offset = DYNAMIC;
        return !uses_dims(expr);
    }
}

bool tn_memref_strides(const Type *memref, int64_t *offset, int64_t *strides)
{
    const Attr *layout = memref_layout(memref);
    uint32_t rank = type_rank(memref);
    *offset = attr_is(layout, ATTR_STRIDED) ? layout->number : 0;
    if (!layout || tn_map_is_identity(layout)) {
        int64_t stride = 1;
        for (uint32_t i = rank; i-- > 0; stride = tn_dynamic_multiply(stride, memref->ints[i]))
            strides[i] = stride;
        return true;
    }
    for (uint32_t i = 0; i < rank; i++)
        strides[i] = layout->kind == ATTR_STRIDED ? layout->ints[i] : 0;
    return layout->kind == ATTR_STRIDED || (layout->kind == ATTR_MAP && layout->item_count == 1 &&
                                            add_terms(layout->items[0], 1, offset, strides));
}

int64_t tn_wrap_integer(const Type *type, int64_t value)
{
    if (type->kind != TYPE_INTEGER || type->number >= 64)
        return value;
    uint64_t range = (uint64_t)1 << type->number, bits = (uint64_t)value & (range - 1);
    bool has_sign = !type_is_unsigned(type) && type->number > (type_is_signless(type) ? 1 : 0);
    return (int64_t)(has_sign && bits >= range / 2 ? bits - range : bits);
}

static uint32_t integer_sort(const Type *type)
{
    if (!type_is_signless(type))
        return SORT_WITH_SIGN;
    switch (type->number) {
    case 1:
        return SORT_I1;
    case 8:
        return SORT_I8;
    case 16:
        return SORT_I16;
    case 32:
        return SORT_I32;
    case 64:
        return SORT_I64;
    default:
        return SORT_OTHER_SIGNLESS;
    }
}

static uint32_t sort_of(const Type *type)
{
    static const uint32_t SORTS[] = {
        [TYPE_INDEX] = SORT_INDEX,
        [TYPE_FLOAT] = SORT_FLOAT,
        [TYPE_NONE] = SORT_NONE,
        [TYPE_COMPLEX] = SORT_COMPLEX,
        [TYPE_TUPLE] = SORT_TUPLE,
        [TYPE_FUNCTION] = SORT_FUNCTION,
        [TYPE_VECTOR] = SORT_VECTOR,
        [TYPE_TENSOR] = SORT_TENSOR,
        [TYPE_UNRANKED_TENSOR] = SORT_UNRANKED_TENSOR,
        [TYPE_MEMREF] = SORT_MEMREF,
        [TYPE_UNRANKED_MEMREF] = SORT_UNRANKED_MEMREF,
        [TYPE_WRAPPER] = SORT_DIALECT,
        [TYPE_DIALECT] = SORT_DIALECT,
        [TYPE_OPAQUE] = SORT_DIALECT,
    };
    return type->kind == TYPE_INTEGER ? integer_sort(type) : SORTS[type->kind];
}

bool tn_type_in_class(const Type *type, const TypeClass *allowed)
{
    if (!allowed->spelling.size)
        return true;
    uint32_t sort = sort_of(type);
    return allowed->sorts & sort || (allowed->containers & sort && type->type &&
                                     allowed->element_sorts & sort_of(type->type));
}

bool tn_can_be_element(AttrKind container, const Type *type)
{
    if (type->kind <= TYPE_FLOAT || type->kind >= TYPE_WRAPPER)
        return true;
    return container != TYPE_VECTOR && (type->kind == TYPE_COMPLEX || type->kind == TYPE_VECTOR ||
                                        (container == TYPE_MEMREF && type_is_memref(type)));
}

bool tn_map_is_identity(const Attr *map)
{
    if (!attr_is(map, ATTR_MAP) || map->item_count != map_dim_count(map))
        return false;
    for (uint32_t i = 0; i < map->item_count; i++)
        if (map->items[i]->kind != AFFINE_DIM || map->items[i]->number != i)
            return false;
    return true;
}

bool tn_context_start(Context *ctx)
{
    ctx->index_type = tn_intern(ctx, &(Attr){.kind = TYPE_INDEX});
    ctx->bool_type = tn_integer_type(ctx, 1);
    ctx->i32_type = tn_integer_type(ctx, 32);
    ctx->i64_type = tn_integer_type(ctx, 64);
    Registry *registry = context_registry(ctx);
    return tn_registry_dialect(registry, text_of(registry->builtins.files[0].dialect));
}
