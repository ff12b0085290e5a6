/* llvm_types.h: the types of the llvm dialect, as TYPE_DIALECT nodes.
 *
 * number: the LlvmKind; type: a name, as a string, or NULL; items: the types inside; ints: flags,
 * then a length, an address space or a target's parameters. A struct that contains itself is a
 * finite tree, in which the inner mention is a reference with no members. */
#ifndef TENURE_DIALECT_LLVM_TYPES_H
#define TENURE_DIALECT_LLVM_TYPES_H

#include "ir/types.h"

typedef enum {
    LLVM_OTHER, /* not a type of this dialect */
    LLVM_POINTER,
    LLVM_STRUCT,
    LLVM_ARRAY,
    LLVM_FUNCTION, /* items: the result, which may be void, then the inputs */
    LLVM_TARGET,
    LLVM_VOID,
    LLVM_TOKEN,
    LLVM_LABEL,
    LLVM_METADATA,
    LLVM_PPC_FP128,
    LLVM_X86_AMX,
    LLVM_KIND_COUNT,
} LlvmKind;

enum {
    LLVM_PACKED = 1 << 0,
    LLVM_OPAQUE = 1 << 1,    /* a struct whose members are not known */
    LLVM_REFERENCE = 1 << 2, /* stands for the struct of this name around it */
    LLVM_RECURSIVE = 1 << 3, /* is a reference, or holds one */
    LLVM_VARIADIC = 1 << 4,
};

/* What a type is made from. */
typedef struct {
    LlvmKind kind;
    int64_t flags;
    const Attr *name;
    Types items;
    const int64_t *numbers;
    uint32_t number_count;
} LlvmParts;

const Type *tn_llvm_type(Context *ctx, LlvmParts parts);
const Type *tn_llvm_pointer_type(Context *ctx, int64_t address_space);
const Type *tn_llvm_array_type(Context *ctx, const Type *element, int64_t length);

/* The word after `!llvm.`, and the kind that has this word. */
Text tn_llvm_kind_name(LlvmKind kind);
LlvmKind tn_llvm_kind_named(Text word);

/* A member of a struct or an element of an array, as a type that can stand alone. NULL if there is
 * none at this index. */
const Type *tn_llvm_member(Context *ctx, const Type *aggregate, int64_t index);

static inline LlvmKind llvm_kind(const Type *type)
{
    return attr_is(type, TYPE_DIALECT) && text_starts_with(type->text, text_of("llvm."))
               ? (LlvmKind)type->number
               : LLVM_OTHER;
}

static inline bool llvm_has_flag(const Type *type, int64_t flag)
{
    return llvm_kind(type) && type->ints[0] & flag;
}

static inline int64_t llvm_address_space(const Type *pointer)
{
    return pointer->ints[1];
}

static inline const Type *llvm_array_element(const Type *array)
{
    return array->items[0];
}

/* 0 for a type that is neither a struct nor an array. */
static inline int64_t llvm_member_count(const Type *type)
{
    LlvmKind kind = llvm_kind(type);
    return kind == LLVM_ARRAY ? type->ints[1] : kind == LLVM_STRUCT ? type->item_count : 0;
}

/* These two lend the type's own items. A function that returns void has no results. */
static inline Types llvm_function_inputs(const Type *function)
{
    uint32_t count = function->item_count - 1;
    return (Types){(const Type **)function->items + 1, count, count};
}

static inline Types llvm_function_results(const Type *function)
{
    uint32_t count = llvm_kind(function->items[0]) != LLVM_VOID;
    return (Types){(const Type **)function->items, count, count};
}

#endif
