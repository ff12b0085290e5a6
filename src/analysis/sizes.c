/* sizes.c: sizes of elements and allocations, as MLIR lowers them to LLVM. */
#include "analysis/sizes.h"

enum { MALLOC_ALIGNMENT = 16 };

static int64_t next_power_of_two(int64_t size)
{
    if (size == DYNAMIC || size > LARGEST_BUFFER)
        return DYNAMIC;
    int64_t power = 1;
    while (power < size)
        power *= 2;
    return power;
}

/* A vector is an array of its rows, and each row is padded to a power of two. */
static int64_t row_size(const Type *vector)
{
    uint32_t rank = type_rank(vector);
    return next_power_of_two(
        tn_dynamic_multiply(rank ? vector->ints[rank - 1] : 1, tn_element_size(vector->type)));
}

static int64_t vector_size(const Type *vector)
{
    int64_t size = row_size(vector);
    for (uint32_t dim = 0; dim < type_rank(vector); dim++) {
        if (vector_is_scalable(vector, dim))
            return DYNAMIC;
        if (dim + 1 < type_rank(vector))
            size = tn_dynamic_multiply(size, vector->ints[dim]);
    }
    return size;
}

int64_t tn_element_size(const Type *element)
{
    switch (element->kind) {
    case TYPE_INTEGER:
    case TYPE_FLOAT:
        return next_power_of_two((element->number + 7) / 8);
    case TYPE_INDEX:
        return 8;
    case TYPE_COMPLEX:
        return tn_dynamic_multiply(2, tn_element_size(element->type));
    case TYPE_VECTOR:
        return vector_size(element);
    default:
        return DYNAMIC;
    }
}

Span tn_allocation_sizes(const Unit *u, OpId op)
{
    int group = tn_def_sizes_group(op_def(u, op));
    return group < 0 ? (Span){0} : tn_op_group(u, op, (Ref){REF_OPERAND, .index = (uint32_t)group});
}

int64_t tn_allocation_size(const Unit *u, ValueId buffer)
{
    const Type *type = value_type(u, buffer);
    OpId op = value_defining_op(u, buffer);
    Span sizes = tn_allocation_sizes(u, op);
    if (type->kind != TYPE_MEMREF || memref_layout(type) ||
        sizes.count != tn_dynamic_size_count(type))
        return DYNAMIC;
    int64_t bytes = tn_element_size(type->type);
    for (uint32_t dim = 0, next = sizes.first; dim < type_rank(type); dim++) {
        int64_t size = type->ints[dim] != DYNAMIC ? type->ints[dim]
                                                  : tn_value_number(u, op_operand(u, op, next++));
        bytes = size < 0 ? DYNAMIC : tn_dynamic_multiply(bytes, size);
    }
    return bytes > LARGEST_BUFFER ? DYNAMIC : bytes;
}

int64_t tn_natural_alignment(const Type *memref, int64_t size)
{
    const Type *element = memref->type;
    int64_t own = element->kind == TYPE_VECTOR ? row_size(element) : tn_element_size(element);
    int64_t given = size < MALLOC_ALIGNMENT ? next_power_of_two(size) : MALLOC_ALIGNMENT;
    return own > given ? own : given;
}

int64_t tn_heap_alignment(const Type *memref)
{
    return tn_natural_alignment(memref, MALLOC_ALIGNMENT);
}
