/* build_memory.c: allocations, copies and frees. Operands go where the op's effects say they
 * belong. */
#include "pass/build_memory.h"

#include "analysis/effects.h"
#include "ir/hook.h"

/* An op under construction, with room for all that its definition lists. */
typedef struct {
    Builder *builder;
    Arena *scratch;
    const OpDef *def;
    ValueIds *groups;
    const Attr **attrs;
    Attrs discardable;
} Parts;

static Parts start_parts(Builder *b, const OpDef *def)
{
    Arena *scratch = tn_scratch_open(b->unit->ctx);
    return (Parts){b, scratch, def, ARENA_ARRAY(scratch, ValueIds, def->operands.count),
                   .attrs = ARENA_ARRAY(scratch, const Attr *, def->attrs.count)};
}

static Parts start_named(Builder *b, Text name)
{
    return start_parts(b, tn_registry_op(context_registry(b->unit->ctx), name));
}

/* The first value for a name stays. */
static void put_attr(Parts *parts, Text name, const Attr *value)
{
    int index = tn_def_find(parts->def, REF_ATTR, name);
    if (index >= 0) {
        parts->attrs[index] = parts->attrs[index] ? parts->attrs[index] : value;
        return;
    }
    for (uint32_t i = 0; i < parts->discardable.count; i += 2)
        if (text_equal(parts->discardable.at[i]->text, name))
            return;
    VEC_PUSH(parts->scratch, parts->discardable, tn_string_attr(parts->builder->unit->ctx, name));
    VEC_PUSH(parts->scratch, parts->discardable, value);
}

/* What the buffer's own op had for a test, or else what the test spells. */
static const Attr *tested_value(Context *ctx, Allocator allocator, const Resource *test,
                                uint32_t place)
{
    if (allocator.tested && place < allocator.tested->item_count)
        return allocator.tested->items[place];
    return text_starts_with(test->value, text_of("#")) ? tn_opaque_attr(ctx, test->value)
                                                       : tn_string_attr(ctx, test->value);
}

/* Starts one of an allocator's ops, with the attributes that choose that allocator. */
static Parts start_for(Builder *b, Allocator allocator, Text name)
{
    Context *ctx = b->unit->ctx;
    Parts parts = start_named(b, name);
    if (allocator.instance)
        put_attr(&parts, allocator.resource->instance_key, allocator.instance);
    uint32_t place = 0;
    for (const Resource *at = allocator.resource; at; at = at->parent)
        if (at->key.size)
            put_attr(&parts, at->key, tested_value(ctx, allocator, at, place++));
    return parts;
}

static void put_affected(Parts *parts, EffectKind kind, ValueId buffer)
{
    VEC_PUSH(parts->scratch, parts->groups[tn_def_effect(parts->def, kind)->target.index], buffer);
}

/* Returns its result, if it is given a type for one. */
static ValueId finish_parts(Parts *parts, const Type *result)
{
    Unit *u = parts->builder->unit;
    OpId op = tn_build(parts->builder, parts->def, parts->groups, parts->def->operands.count,
                       result ? one_type(&result) : (Types){0}, parts->attrs);
    if (parts->discardable.count)
        tn_op_set_discardable(
            u, op, tn_dict_attr(u->ctx, parts->discardable.at, parts->discardable.count));
    tn_scratch_close(u->ctx, parts->scratch);
    return result ? op_result(u, op, 0) : (ValueId){0};
}

ValueId tn_build_in_space(Builder *b, ValueId buffer, const Attr *space)
{
    Context *ctx = b->unit->ctx;
    const Type *type = value_type(b->unit, buffer);
    if (tn_spaces_may_agree(ctx, memref_space(type), space))
        return buffer;
    const Attr *layout = memref_is_ambiguous(type) ? NULL : memref_layout(type);
    type = type_is_ranked(type)
               ? tn_memref_type(ctx, type->type, type->ints, type_rank(type), layout, space)
               : tn_unranked_memref_type(ctx, type->type, space);
    return tn_build_unary(b, "space-cast", buffer, type);
}

ValueId tn_build_allocation(Builder *b, Allocator allocator, const Type *type, ValueIds sizes,
                            int64_t alignment)
{
    Context *ctx = b->unit->ctx;
    Parts parts = start_for(b, allocator, allocator.resource->allocate);
    int sizes_at = tn_def_sizes_group(parts.def);
    int alignment_at = tn_def_find(parts.def, REF_ATTR, text_of("alignment"));
    if (sizes_at >= 0)
        parts.groups[sizes_at] = sizes;
    uint32_t width = alignment_at >= 0 ? parts.def->attrs.at[alignment_at].width : 0;
    if (alignment && alignment_at >= 0)
        parts.attrs[alignment_at] =
            tn_integer_attr(ctx, width ? tn_integer_type(ctx, width) : ctx->i64_type, alignment);
    return finish_parts(&parts, type);
}

/* Any view names the allocation, so one of rank 0 serves an op that takes only ranked buffers. */
static ValueId with_a_rank(Builder *b, ValueId buffer)
{
    const Type *type = value_type(b->unit, buffer);
    if (type_is_ranked(type))
        return buffer;
    type = tn_memref_type(b->unit->ctx, type->type, NULL, 0, NULL, memref_space(type));
    return tn_build_reinterpret(b, buffer, type, (Extent){0}, NULL, NULL);
}

/* A base buffer has rank 0, which a rule of a user's op may forbid. */
static bool frees_any_shape(const OpDef *free)
{
    const GroupDef *freed = &free->operands.at[tn_def_effect(free, EFFECT_FREE)->target.index];
    return !free->is_users || (!free->checks.count && !rule_exists(&freed->rule));
}

static bool has_base(Context *ctx, Allocator allocator, const Type *type)
{
    Arena *scratch = tn_scratch_open(ctx);
    int64_t offset = 0, *strides = ARENA_ARRAY(scratch, int64_t, type_rank(type));
    bool is_strided = !type_is_ranked(type) || tn_memref_strides(type, &offset, strides);
    tn_scratch_close(ctx, scratch);
    return is_strided &&
           frees_any_shape(tn_registry_op(context_registry(ctx), allocator.resource->free));
}

const Type *tn_base_type(Context *ctx, Allocator allocator, const Type *type)
{
    return has_base(ctx, allocator, type)
               ? tn_memref_type(ctx, type->type, NULL, 0, NULL, memref_space(type))
               : type;
}

OpId tn_build_metadata(Builder *b, ValueId buffer)
{
    Context *ctx = b->unit->ctx;
    const Type *type = value_type(b->unit, buffer);
    Arena *scratch = tn_scratch_open(ctx);
    Types results = {0};
    VEC_PUSH(scratch, results, tn_memref_type(ctx, type->type, NULL, 0, NULL, memref_space(type)));
    while (results.count < 2 + 2 * type_rank(type))
        VEC_PUSH(scratch, results, ctx->index_type);
    ValueIds source = one_value(&buffer);
    OpId op = tn_build(b, tn_role(b, "base"), &source, 1, results, NULL);
    tn_scratch_close(ctx, scratch);
    return op;
}

ValueId tn_build_base(Builder *b, Allocator allocator, ValueId buffer)
{
    if (!has_base(b->unit->ctx, allocator, value_type(b->unit, buffer)))
        return buffer;
    return tn_named(b, op_result(b->unit, tn_build_metadata(b, with_a_rank(b, buffer)), 0), "base");
}

/* The operand groups of a store are those of a load, after its value. */
static Parts start_access(Builder *b, const char *role, ValueId *buffer, ValueIds indices,
                          const Attr *map)
{
    Parts parts = start_parts(b, tn_role(b, role));
    parts.groups[parts.def->operands.count - 2] = one_value(buffer);
    parts.groups[parts.def->operands.count - 1] = indices;
    if (map)
        put_attr(&parts, text_of("map"), map);
    return parts;
}

ValueId tn_build_load(Builder *b, ValueId buffer, ValueIds indices, const Attr *map)
{
    Parts parts = start_access(b, map ? "mapped-load" : "load", &buffer, indices, map);
    return finish_parts(&parts, value_type(b->unit, buffer)->type);
}

void tn_build_store(Builder *b, ValueId value, ValueId buffer, ValueIds indices, const Attr *map)
{
    Parts parts = start_access(b, map ? "mapped-store" : "store", &buffer, indices, map);
    parts.groups[0] = one_value(&value);
    finish_parts(&parts, NULL);
}

void tn_build_free(Builder *b, Allocator allocator, ValueId buffer)
{
    Parts parts = start_for(b, allocator, allocator.resource->free);
    const GroupDef *freed =
        &parts.def->operands.at[tn_def_effect(parts.def, EFFECT_FREE)->target.index];
    if (freed->allowed.spelling.size &&
        !((freed->allowed.sorts | freed->allowed.containers) & SORT_UNRANKED_MEMREF))
        buffer = with_a_rank(b, buffer);
    put_affected(&parts, EFFECT_FREE, buffer);
    finish_parts(&parts, NULL);
}

void tn_build_copy(Builder *b, Allocator allocator, ValueId from, ValueId to)
{
    Text own = allocator.resource->copy;
    Parts parts = start_for(b, allocator, own.size ? own : tn_role(b, "copy")->name);
    parts.discardable.count = 0; /* a copy that has no place for them does not need them */
    put_affected(&parts, EFFECT_READ, from);
    put_affected(&parts, EFFECT_WRITE, to);
    finish_parts(&parts, NULL);
}

ValueId tn_build_view(Builder *b, ValueId arena, ValueId shift, const Type *type, ValueIds sizes)
{
    ValueIds operands[] = {one_value(&arena), one_value(&shift), sizes};
    OpId op = tn_build(b, tn_role(b, "view"), operands, COUNT_OF(operands), one_type(&type), NULL);
    return op_result(b->unit, op, 0);
}

ValueId tn_build_extent(Builder *b, Extent extent)
{
    return extent.number == DYNAMIC ? extent.value
                                    : tn_build_constant(b, b->unit->ctx->index_type, extent.number);
}

static Extent build_operation(Builder *b, const char *role, Extent left, Extent right)
{
    ValueId first = tn_build_extent(b, left);
    return (Extent){DYNAMIC, tn_build_binary(b, role, first, tn_build_extent(b, right))};
}

Extent tn_extent_sum(Builder *b, Extent left, Extent right)
{
    int64_t sum = tn_dynamic_add(left.number, right.number);
    if (sum != DYNAMIC || !left.number || !right.number)
        return sum != DYNAMIC ? known_extent(sum) : left.number ? left : right;
    return build_operation(b, "add", left, right);
}

Extent tn_extent_product(Builder *b, Extent left, Extent right)
{
    int64_t product = tn_dynamic_multiply(left.number, right.number);
    if (product != DYNAMIC || left.number == 1 || right.number == 1)
        return product != DYNAMIC ? known_extent(product) : left.number == 1 ? right : left;
    return build_operation(b, "multiply", left, right);
}

Extent tn_build_size(Builder *b, ValueId buffer, uint32_t dim)
{
    Unit *u = b->unit;
    if (value_type(u, buffer)->ints[dim] != DYNAMIC)
        return known_extent(value_type(u, buffer)->ints[dim]);
    ValueId which = tn_build_extent(b, known_extent(dim));
    Parts parts = start_parts(b, tn_role(b, "size"));
    parts.groups[0] = one_value(&buffer);
    parts.groups[1] = one_value(&which);
    return (Extent){DYNAMIC, tn_named(b, finish_parts(&parts, u->ctx->index_type), "size")};
}

/* The role has groups and attributes for offsets, sizes and strides, in that order, after its
 * source. Where the type has a `?`, even a known number must be passed as a value. */
static void put_extents(Parts *parts, uint32_t which, const Extent *extents, const int64_t *in_type,
                        uint32_t count)
{
    Context *ctx = parts->builder->unit->ctx;
    for (uint32_t i = 0; i < count; i++)
        if (in_type[i] == DYNAMIC)
            VEC_PUSH(parts->scratch, parts->groups[1 + which],
                     tn_build_extent(parts->builder, extents[i]));
    parts->attrs[which] = tn_integers_attr(ctx, ctx->i64_type, in_type, count);
}

ValueId tn_build_reinterpret(Builder *b, ValueId buffer, const Type *type, Extent offset,
                             const Extent *sizes, const Extent *strides)
{
    Parts parts = start_parts(b, tn_role(b, "reinterpret"));
    uint32_t rank = type_rank(type);
    int64_t type_offset = 0, *type_strides = ARENA_ARRAY(parts.scratch, int64_t, rank);
    tn_memref_strides(type, &type_offset, type_strides);
    parts.groups[0] = one_value(&buffer);
    put_extents(&parts, 0, &offset, &type_offset, 1);
    put_extents(&parts, 1, sizes, type->ints, rank);
    put_extents(&parts, 2, strides, type_strides, rank);
    return finish_parts(&parts, type);
}
