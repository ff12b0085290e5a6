/* position.c: works out where views and accesses lie in a slot. */
#include "analysis/exact_access.h"
#include "dialect/fold.h"
#include "dialect/llvm_types.h"
#include "pass/promote/slot.h"

static const Position NOWHERE = {DYNAMIC, NULL};

/* An i1 is left out, since some ops take true for -1. */
int64_t tn_constant_number(const Unit *u, ValueId value)
{
    const Attr *constant = tn_value_constant(u, value);
    const Type *type = value_type(u, value);
    return attr_is(constant, ATTR_INTEGER) && !constant->text.size && type != u->ctx->bool_type
               ? tn_wrap_integer(type, constant->number)
               : DYNAMIC;
}

/* NULL unless they are all known. */
static const int64_t *strides_of(const SlotScope *scope, const Type *type, int64_t *offset)
{
    if (type->kind != TYPE_MEMREF)
        return NULL;
    int64_t *strides = ARENA_ARRAY(scope->arena, int64_t, type_rank(type) + 1);
    bool known = tn_memref_strides(type, offset, strides);
    for (uint32_t i = 0; known && i < type_rank(type); i++)
        known = strides[i] != DYNAMIC;
    return known ? strides : NULL;
}

Position tn_position_by_type(const SlotScope *scope, const Type *type)
{
    int64_t offset = 0;
    return strides_of(scope, type, &offset) && offset != DYNAMIC ? (Position){offset, type}
                                                                 : NOWHERE;
}

/* The next of a list of numbers, in which `marker` stands for the next of some operands. */
static int64_t next_number(const Unit *u, OpId op, int64_t number, int64_t marker, Span *operands)
{
    if (number != marker)
        return number;
    if (!operands->count)
        return DYNAMIC;
    operands->count--;
    return tn_constant_number(u, op_operand(u, op, operands->first++));
}

static Position slice_position(const SlotScope *scope, OpId op, const Alias *view, Position source)
{
    const Unit *u = scope->unit;
    const Type *type = op_result_type(u, op, 0);
    const Attr *starts = op_attr(u, op, view->where[1].index);
    Span operands = tn_op_group(u, op, view->where[0]);
    int64_t unused = 0, offset = source.offset;
    const int64_t *strides = strides_of(scope, source.shape, &unused);
    if (!strides_of(scope, type, &unused) || !attr_is(starts, ATTR_DENSE_ARRAY) ||
        starts->int_count != type_rank(source.shape))
        return NOWHERE;
    for (uint32_t i = 0; i < starts->int_count; i++) {
        int64_t start = next_number(u, op, starts->ints[i], DYNAMIC, &operands);
        offset = tn_dynamic_add(offset, tn_dynamic_multiply(start, strides[i]));
    }
    return offset == DYNAMIC ? NOWHERE : (Position){offset, type};
}

/* Goes into a member of `*type`, and returns how far that is. */
static int64_t step_into(DataLayout *layout, const Type **type, int64_t index)
{
    const Type *outer = *type;
    if (llvm_kind(outer) == LLVM_STRUCT) {
        if (index < 0 || index >= outer->item_count)
            return DYNAMIC;
        *type = outer->items[index];
        const int64_t *offsets = tn_measure_of(layout, outer).offsets;
        return !index ? 0 : offsets ? offsets[index] : DYNAMIC;
    }
    if (llvm_kind(outer) != LLVM_ARRAY && outer->kind != TYPE_VECTOR)
        return DYNAMIC;
    *type = outer->kind == TYPE_VECTOR ? outer->type : llvm_array_element(outer);
    Measure element = tn_measure_of(layout, *type);
    int64_t step = outer->kind == TYPE_VECTOR ? element.size : element.stride; /* no padding */
    return index ? tn_dynamic_multiply(index, step) : 0;
}

/* The first index counts whole elements, and each later one goes a level into the element. */
static int64_t step_distance(const SlotScope *scope, OpId op)
{
    const Unit *u = scope->unit;
    const SlotUse *use = &op_def(u, op)->slot_use;
    const Type *type = op_attr(u, op, use->stepped.index);
    const Attr *numbers = op_attr(u, op, use->step_numbers.index);
    Span operands = tn_op_group(u, op, use->step_indices);
    if (!attr_is_type(type) || !attr_is(numbers, ATTR_DENSE_ARRAY))
        return DYNAMIC;
    DataLayout *layout = scope_layout(scope);
    int64_t distance = 0;
    for (uint32_t i = 0; i < numbers->int_count && distance != DYNAMIC; i++) {
        int64_t index = next_number(u, op, numbers->ints[i], INT32_MIN, &operands);
        if (i)
            distance = tn_dynamic_add(distance, step_into(layout, &type, index));
        else if (index)
            distance = tn_dynamic_multiply(index, tn_measure_of(layout, type).stride);
    }
    return distance;
}

Position tn_position_of_view(const SlotScope *scope, const Slot *slot, OpId op, Position source)
{
    const Unit *u = scope->unit;
    const Alias *view = tn_alias_of_result(u, op, 0);
    const Type *type = op_result_type(u, op, 0);
    if (!view || source.offset == DYNAMIC)
        return NOWHERE;
    if (view->placement == PLACED_SAME)
        return source;
    if (slot->kind == SLOT_BYTES && ref_exists(op_def(u, op)->slot_use.stepped))
        return (Position){tn_dynamic_add(source.offset, step_distance(scope, op)), NULL};
    if (slot->kind != SLOT_MEMREF || type->kind != TYPE_MEMREF || type->type != slot->type)
        return NOWHERE;
    if (view->placement == PLACED_SLICE)
        return slice_position(scope, op, view, source);
    return view->placement == PLACED_BY_TYPE ? tn_position_by_type(scope, type) : NOWHERE;
}

int64_t tn_position_of_element(const SlotScope *scope, OpId op, Position view)
{
    const Unit *u = scope->unit;
    OpAccess access = tn_access_of(u, op);
    const Type *type = value_type(u, access.address);
    if (view.offset == DYNAMIC || type->kind != TYPE_MEMREF ||
        type_rank(type) != type_rank(view.shape))
        return DYNAMIC;
    int64_t unused = 0, offset = view.offset;
    const int64_t *strides = strides_of(scope, view.shape, &unused);
    for (uint32_t i = 0; i < type_rank(type); i++) {
        int64_t index = access.map
                            ? tn_affine_result(u, op, access.map, i, access.indices.first)
                            : tn_constant_number(u, op_operand(u, op, access.indices.first + i));
        if (index < 0 || (view.shape->ints[i] != DYNAMIC && index >= view.shape->ints[i]))
            return DYNAMIC;
        offset = tn_dynamic_add(offset, tn_dynamic_multiply(index, strides[i]));
    }
    return offset;
}

int64_t tn_position_length(const SlotScope *scope, Position view)
{
    if (view.offset == DYNAMIC)
        return DYNAMIC;
    int64_t unused = 0, length = 1;
    const int64_t *strides = strides_of(scope, view.shape, &unused);
    for (uint32_t i = type_rank(view.shape); i-- > 0 && length != DYNAMIC;) {
        int64_t size = view.shape->ints[i];
        length = size == 1 || strides[i] == length ? tn_dynamic_multiply(length, size) : DYNAMIC;
    }
    return length;
}
