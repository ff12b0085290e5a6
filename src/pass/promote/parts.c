/* parts.c: finds the scalars inside llvm structs and arrays. */
#include "base/order.h"
#include "dialect/llvm_types.h"
#include "pass/promote/bits.h"
#include "pass/promote/pieces.h"

typedef struct {
    const SlotScope *scope;
    DataLayout *layout;
    Ints path;
    Parts parts;
} Flattener;

static void flatten(Flattener *f, const Type *type, int64_t offset)
{
    Context *ctx = f->scope->unit->ctx;
    Measure measure = tn_measure_of(f->layout, type);
    LlvmKind kind = llvm_kind(type);
    if (kind != LLVM_STRUCT && kind != LLVM_ARRAY) {
        const Attr *path =
            f->path.count ? tn_integers_attr(ctx, ctx->i64_type, f->path.at, f->path.count) : NULL;
        VEC_PUSH(f->scope->arena, f->parts, (Part){offset, measure.size, type, path});
    }
    for (int64_t i = 0; measure.scalars && i < llvm_member_count(type); i++) {
        const Type *member = type->items[kind == LLVM_STRUCT ? i : 0];
        int64_t within =
            kind == LLVM_STRUCT ? measure.offsets[i] : i * tn_measure_of(f->layout, member).stride;
        VEC_PUSH(f->scope->arena, f->path, i);
        flatten(f, member, offset + within);
        f->path.count--;
    }
}

Parts tn_parts_of_value(const SlotScope *scope, const Slot *slot, const Type *type)
{
    Flattener f = {scope, .layout = scope_layout(scope)};
    Measure measure =
        slot->kind == SLOT_BYTES ? tn_measure_of(f.layout, type) : (Measure){1, .scalars = DYNAMIC};
    if (measure.scalars == DYNAMIC || measure.scalars > MOST_PARTS)
        VEC_PUSH(scope->arena, f.parts, (Part){0, measure.size, type, NULL});
    else
        flatten(&f, type, 0);
    return f.parts;
}

static uint32_t member_at(const Type *type, const int64_t *offsets, int64_t offset)
{
    uint32_t next = 1;
    BISECT(next, type->item_count, i, offsets[i] <= offset);
    return next - 1;
}

/* The scalar that starts at an offset in a row of `type`. NULL for padding, bytes or the middle of
 * a scalar, and then `*room` is cut down to where that ends. */
static const Type *scalar_at(DataLayout *layout, const Type *type, int64_t offset, int64_t *room)
{
    for (;;) {
        Measure measure = tn_measure_of(layout, type);
        if (measure.size <= 1)
            return NULL;
        offset %= measure.stride;
        *room = min_i64(*room, measure.stride - offset);
        if (llvm_kind(type) == LLVM_ARRAY) {
            type = llvm_array_element(type);
            continue;
        }
        if (llvm_kind(type) != LLVM_STRUCT)
            return offset ? NULL : type;
        uint32_t index = member_at(type, measure.offsets, offset);
        if (index + 1 < type->item_count)
            *room = min_i64(*room, measure.offsets[index + 1] - offset);
        offset -= measure.offsets[index];
        type = type->items[index];
        int64_t stride = tn_measure_of(layout, type).stride;
        if (offset >= stride)
            return NULL;
        *room = min_i64(*room, stride - offset);
    }
}

static Part part_at(const SlotScope *scope, const Slot *slot, int64_t offset, int64_t room)
{
    if (slot->kind != SLOT_BYTES)
        return (Part){offset, 1, slot->type, NULL};
    DataLayout *layout = scope_layout(scope);
    const Type *type = scalar_at(layout, slot->type, offset, &room);
    if (type && tn_bits_fill_bytes(layout, type) && tn_measure_of(layout, type).size <= room)
        return (Part){offset, tn_measure_of(layout, type).size, type, NULL};
    int64_t size = 8;
    while (size > room || offset % size)
        size /= 2;
    return (Part){offset, size, tn_bits_type(scope->unit->ctx, size), NULL};
}

bool tn_parts_cover(const SlotScope *scope, const Slot *slot, int64_t offset, int64_t end,
                    uint32_t most, Parts *parts)
{
    for (; offset < end && parts->count < most; offset += VEC_LAST(*parts).size)
        VEC_PUSH(scope->arena, *parts, part_at(scope, slot, offset, end - offset));
    return offset >= end;
}
