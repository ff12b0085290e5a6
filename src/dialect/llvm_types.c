/* llvm_types.c: makes the types of the llvm dialect, and looks inside them. */
#include "dialect/llvm_types.h"

/* Unfolding can take exponential time, so it gives up after this many types. */
enum { MAX_UNFOLDED = MAX_NESTING };

static const char *const NAMES[LLVM_KIND_COUNT] = {
    [LLVM_OTHER] = "llvm.",
    [LLVM_POINTER] = "llvm.ptr",
    [LLVM_STRUCT] = "llvm.struct",
    [LLVM_ARRAY] = "llvm.array",
    [LLVM_FUNCTION] = "llvm.func",
    [LLVM_TARGET] = "llvm.target",
    [LLVM_VOID] = "llvm.void",
    [LLVM_TOKEN] = "llvm.token",
    [LLVM_LABEL] = "llvm.label",
    [LLVM_METADATA] = "llvm.metadata",
    [LLVM_PPC_FP128] = "llvm.ppc_fp128",
    [LLVM_X86_AMX] = "llvm.x86_amx",
};

Text tn_llvm_kind_name(LlvmKind kind)
{
    return text_of(NAMES[kind] + strlen("llvm."));
}

LlvmKind tn_llvm_kind_named(Text word)
{
    for (LlvmKind kind = LLVM_POINTER; kind < LLVM_KIND_COUNT; kind++)
        if (text_equal(word, tn_llvm_kind_name(kind)))
            return kind;
    return LLVM_OTHER;
}

const Type *tn_llvm_type(Context *ctx, LlvmParts parts)
{
    Arena *scratch = tn_scratch_open(ctx);
    int64_t *ints = ARENA_ARRAY(scratch, int64_t, parts.number_count + 1);
    bool recursive = parts.flags & LLVM_REFERENCE;
    VEC_EACH(const Type *, item, parts.items)
        recursive |= llvm_has_flag(*item, LLVM_RECURSIVE);
    ints[0] = parts.flags | (recursive ? LLVM_RECURSIVE : 0);
    for (uint32_t i = 0; i < parts.number_count; i++)
        ints[i + 1] = parts.numbers[i];
    const Type *type = tn_intern(ctx, &(Attr){.kind = TYPE_DIALECT,
                                              .text = text_of(NAMES[parts.kind]),
                                              .number = parts.kind,
                                              .type = parts.name,
                                              .items = parts.items.at,
                                              .item_count = parts.items.count,
                                              .ints = ints,
                                              .int_count = parts.number_count + 1});
    tn_scratch_close(ctx, scratch);
    return type;
}

const Type *tn_llvm_pointer_type(Context *ctx, int64_t address_space)
{
    return tn_llvm_type(ctx,
                        (LlvmParts){LLVM_POINTER, .numbers = &address_space, .number_count = 1});
}

const Type *tn_llvm_array_type(Context *ctx, const Type *element, int64_t length)
{
    return tn_llvm_type(ctx, (LlvmParts){LLVM_ARRAY, .items = {&element, 1, 1}, .numbers = &length,
                                         .number_count = 1});
}

/* The names of the structs around a type, from the innermost. */
typedef struct Path {
    const Attr *name;
    const struct Path *outer;
} Path;

typedef struct {
    Context *ctx;
    Arena *scratch;
    const Type *whole;
    uint32_t steps;
} Unfolding;

/* Rewrites a part of `whole` so that it refers only to structs inside itself: the member of
 * struct<"a", (struct<"b", (struct<"a">)>)> is struct<"b", (struct<"a", (struct<"b">)>)>. */
static const Type *unfold(Unfolding *w, const Type *type, const Path *around)
{
    if (!llvm_has_flag(type, LLVM_RECURSIVE))
        return type;
    if (++w->steps > MAX_UNFOLDED)
        return NULL;
    Path path = {llvm_kind(type) == LLVM_STRUCT ? type->type : NULL, around};
    for (const Path *at = around; path.name && at; at = at->outer)
        if (at->name == path.name)
            return tn_llvm_type(w->ctx,
                                (LlvmParts){LLVM_STRUCT, LLVM_REFERENCE, .name = path.name});
    if (path.name && path.name == w->whole->type)
        type = w->whole;
    LlvmParts parts = {llvm_kind(type), type->ints[0], type->type, .numbers = type->ints + 1,
                       .number_count = type->int_count - 1};
    for (uint32_t i = 0; i < type->item_count; i++) {
        const Type *item = unfold(w, type->items[i], &path);
        if (!item)
            return NULL;
        VEC_PUSH(w->scratch, parts.items, item);
    }
    return tn_llvm_type(w->ctx, parts);
}

const Type *tn_llvm_member(Context *ctx, const Type *aggregate, int64_t index)
{
    if (index < 0 || index >= llvm_member_count(aggregate))
        return NULL;
    const Type *member = aggregate->items[llvm_kind(aggregate) == LLVM_ARRAY ? 0 : index];
    if (!aggregate->type || !llvm_has_flag(member, LLVM_RECURSIVE))
        return member;
    Unfolding w = {ctx, tn_scratch_open(ctx), aggregate, 0};
    member = unfold(&w, member, NULL);
    tn_scratch_close(ctx, w.scratch);
    return member;
}
