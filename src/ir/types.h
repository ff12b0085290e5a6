/* types.h: makes builtin types, and answers questions about them. attr.h gives their fields. */
#ifndef TENURE_IR_TYPES_H
#define TENURE_IR_TYPES_H

#include "ir/attr.h"

const Type *tn_integer_type(Context *ctx, uint32_t width);
const Type *tn_function_type(Context *ctx, Types inputs, Types results);

/* A vector or tensor of fixed sizes. */
const Type *tn_shaped_type(Context *ctx, AttrKind kind, const Type *element, const int64_t *sizes,
                           uint32_t rank);

/* `ints` holds the sizes, and then a 1 for each that is scalable and a 0 for each other. */
const Type *tn_vector_type(Context *ctx, const Type *element, const int64_t *ints, uint32_t rank);

/* NULL is the default space. */
static inline bool attr_can_be_space(const Attr *attr)
{
    return !attr || attr->kind == ATTR_INTEGER || attr->kind == ATTR_STRING ||
           attr->kind == ATTR_DICT || attr->kind == ATTR_OPAQUE;
}

/* False only if the two are sure to be different spaces. What may be a layout may leave its buffer
 * in the default space. */
bool tn_spaces_may_agree(Context *ctx, const Attr *a, const Attr *b);

/* An identity layout and the integer memory space 0 are dropped. A dialect's attribute that is then
 * left alone is held as both layout and space if it may be either; see memref_is_ambiguous. */
const Type *tn_memref_type(Context *ctx, const Type *element, const int64_t *sizes, uint32_t rank,
                           const Attr *layout, const Attr *space);
const Type *tn_unranked_memref_type(Context *ctx, const Type *element, const Attr *space);

/* The scalar type with this name (i32, ui8, index, bf16, none), an opaque type if it starts with
 * `!`, or else NULL. An integer's width is not checked against MAX_INTEGER_WIDTH. */
const Type *tn_type_named(Context *ctx, Text name);

/* A shaped type with other elements; for any other type, just `element`. */
const Type *tn_with_element(Context *ctx, const Type *type, const Type *element);

static inline bool type_is_memref(const Type *type)
{
    return type->kind == TYPE_MEMREF || type->kind == TYPE_UNRANKED_MEMREF;
}

static inline bool type_is_tensor(const Type *type)
{
    return type->kind == TYPE_TENSOR || type->kind == TYPE_UNRANKED_TENSOR;
}

static inline bool type_is_shaped(const Type *type)
{
    return type->kind >= TYPE_VECTOR && type->kind <= TYPE_UNRANKED_MEMREF;
}

static inline bool type_is_ranked(const Type *type)
{
    return type->kind == TYPE_VECTOR || type->kind == TYPE_TENSOR || type->kind == TYPE_MEMREF;
}

/* A container is a memref of memrefs. */
static inline bool type_is_container(const Type *type)
{
    return type_is_memref(type) && type_is_memref(type->type);
}

/* A memref, or a wrapper that stands for one, such as the future result of a task. */
static inline bool type_is_buffer(const Type *type)
{
    return type_is_memref(type) || (type->kind == TYPE_WRAPPER && type_is_memref(type->type));
}

/* Whether a value of this type may refer to memory. Any type of another dialect may. */
static inline bool type_is_pointer(const Type *type)
{
    return type_is_memref(type) || (type->kind >= TYPE_WRAPPER && type->kind <= TYPE_OPAQUE);
}

static inline bool type_is_signless(const Type *type)
{
    return type->kind == TYPE_INTEGER && type->text.size == 1;
}

static inline bool type_is_unsigned(const Type *type)
{
    return type->kind == TYPE_INTEGER && *type->text.at == 'u';
}

/* For two sizes, strides or offsets. */
static inline bool extents_may_agree(int64_t a, int64_t b)
{
    return a == b || a == DYNAMIC || b == DYNAMIC;
}

/* 0 for a type that is not ranked. */
static inline uint32_t type_rank(const Type *type)
{
    return type_is_ranked(type) ? (uint32_t)type->number : 0;
}

/* The element of a shaped type, or the type itself. */
static inline const Type *type_element(const Type *type)
{
    return type_is_shaped(type) ? type->type : type;
}

static inline bool vector_is_scalable(const Type *vector, uint32_t dim)
{
    return vector->ints[vector->number + dim];
}

static inline const Attr *memref_layout(const Type *memref)
{
    return memref->items[0];
}

static inline const Attr *memref_space(const Type *memref)
{
    return memref->items[1];
}

/* The type has one attribute, which may be its layout or its space, and both functions above give
 * it. So the type is neither strided nor in the default space, and yet another may be cast to it.
 */
static inline bool memref_is_ambiguous(const Type *memref)
{
    return memref_layout(memref) && memref_layout(memref) == memref_space(memref);
}

static inline uint32_t function_input_count(const Type *function)
{
    return (uint32_t)function->number;
}

static inline uint32_t function_result_count(const Type *function)
{
    return function->item_count - function_input_count(function);
}

static inline const Type *function_input(const Type *function, uint32_t index)
{
    return function->items[index];
}

static inline const Type *function_result(const Type *function, uint32_t index)
{
    return function->items[function_input_count(function) + index];
}

static inline bool function_returns_memref(const Type *type)
{
    for (uint32_t i = 0; i < function_result_count(type); i++)
        if (type_is_memref(function_result(type, i)))
            return true;
    return false;
}

bool tn_may_be_equal(const Attr *a, const Attr *b);

/* False only if MLIR is sure to see two types: unread text that differs proves nothing. */
static inline bool types_match(const Type *a, const Type *b)
{
    return a == b || tn_may_be_equal(a, b);
}

uint32_t tn_count_dynamic(const int64_t *numbers, uint32_t count);
uint32_t tn_dynamic_size_count(const Type *type);

/* Whether the ranks and sizes are equal. A type that is not ranked counts as one of rank 0. */
bool tn_same_shape(const Type *a, const Type *b);

/* DYNAMIC if a size is, or if the product overflows. */
int64_t tn_element_count(const Type *ranked);

/* Whether an element, such as an i24, has bits in memory that are no part of its value. A copy
 * moves them and a load does not, which a view of the same bytes may tell apart. */
bool tn_has_padding(const Type *element);

/* Fills in a ranked memref's offset and `rank` strides. False if its layout is not strided. */
bool tn_memref_strides(const Type *memref, int64_t *offset, int64_t *strides);

/* The value as its type holds it: extended from the type's width, by sign unless unsigned or i1. */
int64_t tn_wrap_integer(const Type *type, int64_t value);

/* Whether a vector, a tensor or a memref can hold it. */
bool tn_can_be_element(AttrKind container, const Type *type);

static inline bool attr_is_layout(const Attr *attr)
{
    return attr_is(attr, ATTR_MAP) || attr_is(attr, ATTR_STRIDED);
}

/* The first versions of MLIR in which a strided layout may have a stride of 0, and a built-in
 * vector may hold a dialect's type. */
enum { ZERO_STRIDES_SINCE = 20, DIALECT_VECTORS_SINCE = 21 };

static inline uint32_t layout_rank(const Attr *layout)
{
    return layout->kind == ATTR_MAP ? map_dim_count(layout) : layout->int_count;
}

bool tn_type_in_class(const Type *type, const TypeClass *allowed);

/* Arithmetic in which DYNAMIC, or an overflow, gives DYNAMIC. */
int64_t tn_dynamic_add(int64_t a, int64_t b);
int64_t tn_dynamic_multiply(int64_t a, int64_t b);

#endif
