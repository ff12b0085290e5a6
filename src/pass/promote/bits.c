/* bits.c: conversions go through an integer as wide as the value's bytes. A role fixes the names
 * of its op's attributes. */
#include "pass/promote/bits.h"

#include <assert.h>

#include "dialect/llvm_types.h"
#include "pass/promote/slot.h"

static bool is_number(const Type *type)
{
    return type_is_signless(type) || type->kind == TYPE_FLOAT;
}

/* 0 if the type is not made of numbers or a pointer. */
static int64_t width_of(DataLayout *layout, const Type *type)
{
    int64_t size = tn_measure_of(layout, type).size;
    if (size == DYNAMIC || 8 * size > MAX_INTEGER_WIDTH)
        return 0;
    if (type->kind == TYPE_VECTOR)
        return is_number(type->type) ? type->ints[0] * type->type->number : 0;
    if (is_number(type))
        return type->number;
    return llvm_kind(type) == LLVM_POINTER || llvm_kind(type) == LLVM_PPC_FP128 ? 8 * size : 0;
}

bool tn_bits_can_hold(DataLayout *layout, const Type *type)
{
    return width_of(layout, type) > 0;
}

bool tn_bits_fill_bytes(DataLayout *layout, const Type *type)
{
    return tn_bits_can_hold(layout, type) && width_of(layout, type) % 8 == 0;
}

OpId tn_bits_build(Builder *b, const char *role, ValueIds operands, const Type *result)
{
    ValueIds groups[2];
    assert(operands.count <= COUNT_OF(groups));
    for (uint32_t i = 0; i < operands.count; i++)
        groups[i] = one_value(&operands.at[i]);
    return tn_build(b, tn_role(b, role), groups, operands.count,
                    result ? one_type(&result) : (Types){0}, NULL);
}

ValueId tn_bits_constant(Builder *b, const Type *type, int64_t value)
{
    OpId op = tn_bits_build(b, "llvm-constant", (ValueIds){0}, type);
    tn_op_set_named_attr(b->unit, op, text_of("value"),
                         tn_integer_attr(b->unit->ctx, type, tn_wrap_integer(type, value)));
    return op_result(b->unit, op, 0);
}

static ValueId convert(Builder *b, const char *role, ValueId value, const Type *type)
{
    return value_type(b->unit, value) == type ? value : tn_build_unary(b, role, value, type);
}

/* Memory keeps poison to the bytes that have it, but a value that is made from several parts is
 * poison if any of them is. So a part is frozen before it is joined with others. */
static ValueId freeze(Builder *b, ValueId value)
{
    if (attr_is(tn_value_constant(b->unit, value), ATTR_INTEGER))
        return value;
    return tn_build_unary(b, "llvm-freeze", value, value_type(b->unit, value));
}

/* A cast of a vector joins its lanes. */
static ValueId freeze_lanes(Builder *b, ValueId value)
{
    return value_type(b->unit, value)->kind == TYPE_VECTOR ? freeze(b, value) : value;
}

static ValueId resize(Builder *b, ValueId integer, int64_t width)
{
    return convert(b, value_type(b->unit, integer)->number < width ? "llvm-widen" : "llvm-narrow",
                   integer, tn_integer_type(b->unit->ctx, (uint32_t)width));
}

static ValueId to_integer(Builder *b, DataLayout *layout, ValueId value, int64_t size)
{
    const Type *type = value_type(b->unit, value);
    value = convert(b, llvm_kind(type) == LLVM_POINTER ? "llvm-from-pointer" : "llvm-bitcast",
                    value, tn_integer_type(b->unit->ctx, (uint32_t)width_of(layout, type)));
    return resize(b, value, 8 * size);
}

static ValueId from_integer(Builder *b, DataLayout *layout, ValueId integer, const Type *type)
{
    return convert(b, llvm_kind(type) == LLVM_POINTER ? "llvm-to-pointer" : "llvm-bitcast",
                   resize(b, integer, width_of(layout, type)), type);
}

static ValueId shift(Builder *b, const char *role, ValueId integer, int64_t bits)
{
    if (!bits)
        return integer;
    return tn_build_binary(b, role, integer,
                           tn_bits_constant(b, value_type(b->unit, integer), bits));
}

/* How far a part's lowest bit is from that of the whole. */
static int64_t bit_position(const DataLayout *layout, int64_t whole, int64_t offset, int64_t part)
{
    return 8 * (layout->big_endian ? whole - offset - part : offset);
}

static int64_t size_of(const Builder *b, DataLayout *layout, ValueId value)
{
    return tn_measure_of(layout, value_type(b->unit, value)).size;
}

ValueId tn_bits_extract(Builder *b, DataLayout *layout, ValueId whole, int64_t offset,
                        const Type *type)
{
    const Type *from = value_type(b->unit, whole);
    if (from == type)
        return whole;
    whole = freeze_lanes(b, whole);
    if (llvm_kind(from) != LLVM_POINTER && llvm_kind(type) != LLVM_POINTER &&
        width_of(layout, from) == width_of(layout, type))
        return convert(b, "llvm-bitcast", whole, type);
    int64_t size = size_of(b, layout, whole);
    int64_t position = bit_position(layout, size, offset, tn_measure_of(layout, type).size);
    ValueId integer = to_integer(b, layout, whole, size);
    return from_integer(b, layout, shift(b, "llvm-shift-right", integer, position), type);
}

/* All ones, but for `width` zeros from `position` up. */
static ValueId build_mask(Builder *b, const Type *type, int64_t position, int64_t width)
{
    if (type->number <= 64)
        return tn_bits_constant(b, type, (int64_t) ~((((uint64_t)1 << width) - 1) << position));
    ValueId ones = tn_bits_constant(b, tn_integer_type(b->unit->ctx, (uint32_t)width), -1);
    ValueId hole = shift(b, "llvm-shift-left", resize(b, ones, type->number), position);
    return tn_build_binary(b, "llvm-xor", hole, tn_bits_constant(b, type, -1));
}

ValueId tn_bits_insert(Builder *b, DataLayout *layout, ValueId whole, int64_t offset, ValueId part)
{
    int64_t size = size_of(b, layout, whole), part_size = size_of(b, layout, part);
    int64_t position = bit_position(layout, size, offset, part_size);
    ValueId old = to_integer(b, layout, freeze(b, whole), size);
    ValueId kept = tn_build_binary(
        b, "llvm-and", old, build_mask(b, value_type(b->unit, old), position, 8 * part_size));
    ValueId placed =
        shift(b, "llvm-shift-left", to_integer(b, layout, freeze(b, part), size), position);
    return from_integer(b, layout, tn_build_binary(b, "llvm-or", kept, placed),
                        value_type(b->unit, whole));
}

ValueId tn_bits_repeat(Builder *b, DataLayout *layout, ValueId byte, const Type *type)
{
    int64_t size = tn_measure_of(layout, type).size, known = tn_constant_number(b->unit, byte);
    if (!known && !type_is_signless(type))
        return op_result(b->unit, tn_bits_build(b, "llvm-zero", (ValueIds){0}, type), 0);
    if (!known || (known != DYNAMIC && size <= 8)) {
        int64_t pattern = (int64_t)(((uint64_t)known & 0xFF) * 0x0101010101010101U);
        return from_integer(b, layout,
                            tn_bits_constant(b, tn_bits_type(b->unit->ctx, size), pattern), type);
    }
    ValueId pattern = resize(b, byte, 8 * size);
    for (int64_t done = 1; done < size; done *= 2)
        pattern =
            tn_build_binary(b, "llvm-or", pattern, shift(b, "llvm-shift-left", pattern, 8 * done));
    return from_integer(b, layout, pattern, type);
}
