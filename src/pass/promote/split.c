/* split.c: rewrites each access to a slot as loads and stores of whole pieces.
 *
 *     %s = alloca {i32, i64}                  %s_0 = alloca i32;  %s_1 = alloca i64
 *     memset %s, 0, 16              ->        store 0, %s_0;  store 0, %s_1
 *     load (%s + 8)                           load %s_1
 */
#include "analysis/opaque.h"
#include "base/order.h"
#include "pass/promote/bits.h"
#include "pass/promote/debug.h"
#include "pass/promote/pieces.h"

typedef struct {
    const SlotScope *scope;
    const Slot *slot;
    Unit *unit;
    DataLayout *layout;
    Parts pieces;
    ValueId *addresses; /* by piece */
    Builder b;          /* before the op in hand */
} Splitter;

static bool in_bytes(const Splitter *s)
{
    return s->slot->kind == SLOT_BYTES;
}

static void make_pieces(Splitter *s)
{
    Context *ctx = s->unit->ctx;
    const Type *old = value_type(s->unit, s->slot->address);
    s->b = (Builder){s->unit, cursor_before(s->unit, s->slot->op), s->slot->op};
    ValueId one =
        in_bytes(s) && s->pieces.count ? tn_bits_constant(&s->b, ctx->i32_type, 1) : (ValueId){0};
    for (uint32_t i = 0; i < s->pieces.count; i++) {
        const Type *type = s->pieces.at[i].type;
        OpId op = in_bytes(s)
                      ? tn_bits_build(&s->b, "llvm-slot", one_value(&one), old)
                      : tn_bits_build(&s->b, "slot", (ValueIds){0},
                                      tn_memref_type(ctx, type, NULL, 0, NULL, memref_space(old)));
        if (in_bytes(s))
            tn_op_set_named_attr(s->unit, op, text_of("elem_type"), type);
        s->addresses[i] =
            tn_named(&s->b, op_result(s->unit, op, 0), value_name(s->unit, s->slot->address));
    }
}

/* Memory that is accessed as one value. */
typedef struct {
    ValueId address;
    ValueIds indices;
    int64_t alignment; /* 0 for the type's own */
} Cell;

static OpId build_access(Splitter *s, const char *role, ValueId *value, Cell cell, const Type *type)
{
    ValueIds groups[] = {one_value(value), one_value(&cell.address), cell.indices};
    uint32_t first = value ? 0 : 1, end = in_bytes(s) ? 2 : 3;
    OpId op = tn_build(&s->b, tn_role(&s->b, role), groups + first, end - first,
                       type ? one_type(&type) : (Types){0}, NULL);
    if (cell.alignment)
        tn_op_set_named_attr(s->unit, op, text_of("alignment"),
                             tn_integer_attr(s->unit->ctx, s->unit->ctx->i64_type, cell.alignment));
    return op;
}

static ValueId load(Splitter *s, Cell cell, const Type *type)
{
    OpId op = build_access(s, in_bytes(s) ? "llvm-load" : "load", NULL, cell, type);
    return op_result(s->unit, op, 0);
}

static void store(Splitter *s, Cell cell, ValueId value)
{
    build_access(s, in_bytes(s) ? "llvm-store" : "store", &value, cell, NULL);
}

/* Each part that is read or written lies within one piece. */
static ValueId read_part(Splitter *s, int64_t offset, const Type *type)
{
    uint32_t index = tn_pieces_within(s->pieces, offset, 1).first;
    const Part *piece = &s->pieces.at[index];
    ValueId whole = load(s, (Cell){.address = s->addresses[index]}, piece->type);
    return tn_bits_extract(&s->b, s->layout, whole, offset - piece->offset, type);
}

static void write_part(Splitter *s, int64_t offset, int64_t size, ValueId value)
{
    uint32_t index = tn_pieces_within(s->pieces, offset, 1).first;
    const Part *piece = &s->pieces.at[index];
    Cell cell = {.address = s->addresses[index]};
    if (size == piece->size)
        value = tn_bits_extract(&s->b, s->layout, value, 0, piece->type);
    else
        value = tn_bits_insert(&s->b, s->layout, load(s, cell, piece->type), offset - piece->offset,
                               value);
    store(s, cell, value);
}

static ValueId build_on_member(Splitter *s, const char *role, ValueIds operands, const Type *type,
                               const Attr *path)
{
    OpId op = tn_bits_build(&s->b, role, operands, type);
    tn_op_set_named_attr(s->unit, op, text_of("position"), path);
    return op_result(s->unit, op, 0);
}

static void split_load(Splitter *s, const AddressUse *use, Parts parts)
{
    const Type *type = value_type(s->unit, use->value);
    bool is_scalar = parts.count == 1 && !parts.at[0].path;
    ValueId value = is_scalar ? read_part(s, use->at.offset, type)
                              : tn_build_undefined(&s->b, "llvm-undefined", type);
    for (uint32_t i = 0; !is_scalar && i < parts.count; i++) {
        const Part *part = &parts.at[i];
        ValueId operands[] = {value, read_part(s, use->at.offset + part->offset, part->type)};
        value = build_on_member(s, "llvm-insert", (ValueIds){operands, 2, 2}, type, part->path);
    }
    tn_value_take_over(s->unit, use->value, value);
}

static void split_store(Splitter *s, const AddressUse *use, Parts parts)
{
    ValueId whole = stored_value(s->unit, use);
    VEC_EACH(const Part, part, parts) {
        ValueId value = part->path ? build_on_member(s, "llvm-extract", one_value(&whole),
                                                     part->type, part->path)
                                   : whole;
        write_part(s, use->at.offset + part->offset, part->size, value);
    }
}

/* The two ends may overlap, so all is read before any is written. */
static void split_inner_copy(Splitter *s, const AddressUse *use, const Cut *cut)
{
    ValueIds values = {0};
    VEC_EACH(const Part, part, cut->parts)
        VEC_PUSH(s->scope->arena, values, read_part(s, cut->source + part->offset, part->type));
    for (uint32_t i = 0; i < values.count; i++)
        write_part(s, use->at.offset + cut->parts.at[i].offset, cut->parts.at[i].size,
                   values.at[i]);
}

/* A copy may promise an alignment for each operand. Otherwise its ends may have none. */
static int64_t promised_alignment(const Unit *u, OpId copy, Ref end)
{
    Text name = tn_def_data(op_def(u, copy), "alignment");
    const Attr *promise = tn_argument_attr(u, copy, tn_op_group(u, copy, end).first, name);
    return attr_is(promise, ATTR_INTEGER) && promise->number > 0 ? promise->number : 1;
}

static ValueId step_bytes(Splitter *s, ValueId base, int64_t distance)
{
    Context *ctx = s->unit->ctx;
    if (!distance)
        return base;
    bool fits = distance < 1 << 28; /* MLIR keeps a constant index in 29 bits */
    ValueId operands[] = {base, fits ? base : tn_bits_constant(&s->b, ctx->i64_type, distance)};
    OpId op = tn_bits_build(&s->b, "llvm-step", (ValueIds){operands, fits ? 1 : 2, 2},
                            value_type(s->unit, base));
    int64_t number = fits ? distance : INT32_MIN;
    tn_op_set_named_attr(s->unit, op, text_of("rawConstantIndices"),
                         tn_sizes_attr(ctx, &number, 1));
    tn_op_set_named_attr(s->unit, op, text_of("elem_type"), tn_bits_type(ctx, 1));
    return op_result(s->unit, op, 0);
}

static ValueIds subscripts_of(Splitter *s, const Type *shape, int64_t element)
{
    uint32_t rank = type_rank(shape);
    ValueIds indices = {ARENA_ARRAY(s->scope->arena, ValueId, rank), rank, rank};
    for (uint32_t i = rank; i-- > 0; element /= shape->ints[i])
        indices.at[i] =
            tn_build_constant(&s->b, s->unit->ctx->index_type, element % shape->ints[i]);
    return indices;
}

/* The place at a copy's other end that goes with an offset in the slot. */
static Cell other_end(Splitter *s, const AddressUse *copy, int64_t offset)
{
    const BlockWrite *write = &op_def(s->unit, copy->op)->block_write;
    Ref end = copy->kind == USE_COPY_IN ? write->source : write->target;
    ValueId address = tn_op_group_value(s->unit, copy->op, end);
    int64_t distance = offset - copy->at.offset;
    if (!in_bytes(s))
        return (Cell){address, subscripts_of(s, copy->at.shape, distance), 0};
    int64_t bits = promised_alignment(s->unit, copy->op, end) | distance;
    return (Cell){step_bytes(s, address, distance), .alignment = bits & -bits};
}

static ValueId fill_value(Splitter *s, const AddressUse *fill, const Type *type)
{
    if (!in_bytes(s))
        return stored_value(s->unit, fill);
    ValueId byte =
        tn_op_group_value(s->unit, fill->op, op_def(s->unit, fill->op)->block_write.byte);
    return tn_bits_repeat(&s->b, s->layout, byte, type);
}

static Part clip(const Splitter *s, Part piece, const AddressUse *use)
{
    int64_t start = max_i64(piece.offset, use->at.offset);
    int64_t size = min_i64(piece.offset + piece.size, use->at.offset + use->length) - start;
    return size == piece.size ? piece : (Part){start, size, tn_bits_type(s->unit->ctx, size), NULL};
}

static void split_block(Splitter *s, const AddressUse *use)
{
    Span span = tn_pieces_within(s->pieces, use->at.offset, use->length);
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        Part part = clip(s, s->pieces.at[i], use);
        if (use->kind == USE_COPY_OUT) {
            ValueId value = read_part(s, part.offset, part.type);
            store(s, other_end(s, use, part.offset), value);
        } else if (use->kind == USE_COPY_IN) {
            write_part(s, part.offset, part.size,
                       load(s, other_end(s, use, part.offset), part.type));
        } else {
            write_part(s, part.offset, part.size, fill_value(s, use, part.type));
        }
    }
}

static void split_locator(Splitter *s, OpId locator)
{
    int64_t whole =
        in_bytes(s) && s->slot->count == 1 ? tn_measure_of(s->layout, s->slot->type).size : DYNAMIC;
    for (uint32_t i = 0; in_bytes(s) && i < s->pieces.count; i++) {
        const Part *piece = &s->pieces.at[i];
        if (whole != DYNAMIC && piece->offset >= whole)
            break;
        bool is_all = !piece->offset && whole != DYNAMIC && piece->size >= whole;
        tn_debug_locate(s->unit, locator, s->b.at, s->addresses[i], piece->offset,
                        is_all ? 0 : piece->size);
    }
}

static void split_use(Splitter *s, const AddressUse *use, const Cut *cut)
{
    s->b = (Builder){s->unit, cursor_before(s->unit, use->op), use->op};
    if (use->kind == USE_LOAD)
        split_load(s, use, cut->parts);
    else if (use->kind == USE_STORE)
        split_store(s, use, cut->parts);
    else if (use->kind == USE_LOCATE)
        split_locator(s, use->op);
    else if (use->kind == USE_SHOW)
        tn_debug_hide(s->unit, use->op,
                      tn_build_undefined(&s->b, slot_undefined_role(s->slot->kind),
                                         value_type(s->unit, use->value)));
    else if (cut->source != DYNAMIC)
        split_inner_copy(s, use, cut);
    else if (use->kind != USE_VIEW)
        split_block(s, use);
}

void tn_slot_split(const SlotScope *scope, const Slot *slot, const Partition *partition)
{
    Splitter s = {scope,
                  slot,
                  scope->unit,
                  scope_layout(scope),
                  partition->pieces,
                  .addresses = ARENA_ARRAY(scope->arena, ValueId, partition->pieces.count)};
    make_pieces(&s);
    for (uint32_t i = 0; i < slot->uses.count; i++)
        split_use(&s, &slot->uses.at[i], &partition->cuts[i]);
    tn_slot_erase(scope->unit, slot);
}
