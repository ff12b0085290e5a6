/* pieces.c: chooses a slot's pieces in one sweep over the starts and ends of its accesses. A piece
 * lasts while some load or store is open, so each of those lies within one piece:
 *
 *     load i32 at 0,  store i16 at 2,  load i64 at 8        pieces [0, 4) and [8, 16) */
#include "pass/promote/pieces.h"

#include <stdlib.h>

#include "base/order.h"
#include "pass/promote/bits.h"

/* Accesses of several types are joined in an integer of at most this many bytes. */
enum { WIDEST_MIXTURE = 4096 };

static const char TOO_MANY[] = "would become too many separate accesses";

typedef enum { RUN_TYPED, RUN_IN, RUN_OUT, RUN_KINDS } RunKind;

typedef struct {
    int64_t offset;
    bool starts;
    uint32_t order;
    RunKind kind;
    OpId op;
    Part part;
} Edge;

/* The piece that the sweep is in. */
typedef struct {
    Part widest; /* of the accesses at its start */
    int64_t end;
    bool is_mixed; /* it is accessed in more than one way */
    OpId rigid;    /* an access whose type cannot be seen as bits */
} Growing;

typedef struct {
    const SlotScope *scope;
    Slot *slot;
    Partition *partition;
    VEC(Edge) edges;
    uint32_t open[RUN_KINDS];
    Growing piece;
    uint32_t fillers; /* pieces that no load or store asked for */
} Cutter;

static bool lies_within_slot(const Cutter *c, int64_t offset, int64_t size)
{
    int64_t end = tn_dynamic_add(offset, size);
    if (offset < 0 || end == DYNAMIC)
        return false;
    if (c->slot->kind != SLOT_BYTES)
        return true;
    int64_t stride = tn_measure_of(scope_layout(c->scope), c->slot->type).stride;
    return end <= tn_dynamic_multiply(stride, c->slot->count);
}

static bool check_run(const Cutter *c, const AddressUse *use, int64_t size)
{
    DataLayout *layout = scope_layout(c->scope);
    if (size == DYNAMIC ||
        (c->slot->kind == SLOT_BYTES && tn_measure_of(layout, c->slot->type).size == DYNAMIC))
        return slot_refuse(c->slot, use->op, "accesses it with a type whose size is not known");
    return lies_within_slot(c, use->at.offset, size) ||
           slot_refuse(c->slot, use->op, "reaches outside it");
}

static void add_run(Cutter *c, RunKind kind, OpId op, Part part)
{
    for (int starts = 0; part.size && starts < 2; starts++) {
        Edge edge = {
            part.offset + (starts ? 0 : part.size), starts, c->edges.count, kind, op, part};
        VEC_PUSH(c->scope->arena, c->edges, edge);
    }
}

static void add_typed_runs(Cutter *c, OpId op, Parts parts, int64_t offset)
{
    VEC_EACH(const Part, part, parts)
        add_run(c, RUN_TYPED, op, (Part){offset + part->offset, part->size, part->type, NULL});
}

static bool cut_value(Cutter *c, const AddressUse *use, Cut *cut)
{
    const Type *type = value_type(c->scope->unit, use->value);
    bool in_bytes = c->slot->kind == SLOT_BYTES;
    if (!check_run(c, use, in_bytes ? tn_measure_of(scope_layout(c->scope), type).size : 1))
        return false;
    cut->parts = tn_parts_of_value(c->scope, c->slot, type);
    add_typed_runs(c, use->op, cut->parts, use->at.offset);
    return true;
}

/* A copy within the slot is a load and a store of each part of its source. */
static bool cut_inner_copy(Cutter *c, const AddressUse *in, const AddressUse *out, Cut *cut)
{
    cut->source = out->at.offset;
    if (in->at.offset == cut->source)
        return true;
    if (!check_run(c, in, out->length) || !check_run(c, out, out->length))
        return false;
    if (!tn_parts_cover(c->scope, c->slot, cut->source, cut->source + out->length, MOST_PARTS,
                        &cut->parts))
        return slot_refuse(c->slot, in->op, TOO_MANY);
    VEC_EACH(Part, part, cut->parts)
        part->offset -= cut->source;
    add_typed_runs(c, in->op, cut->parts, cut->source);
    add_typed_runs(c, in->op, cut->parts, in->at.offset);
    return true;
}

static uint64_t use_key(const AddressUse *use, UseKind kind)
{
    return pair_key(use->op.index, kind);
}

static bool cut_block(Cutter *c, const IndexMap *copies, const AddressUse *use, Cut *cut)
{
    bool is_out = use->kind == USE_COPY_OUT;
    uint32_t other_end =
        tn_index_map_get(copies, use_key(use, is_out ? USE_COPY_IN : USE_COPY_OUT));
    if (other_end && is_out)
        cut->source = use->at.offset;
    if (other_end)
        return is_out || cut_inner_copy(c, use, &c->slot->uses.at[other_end - 1], cut);
    if (!check_run(c, use, use->length))
        return false;
    add_run(c, is_out ? RUN_OUT : RUN_IN, use->op, (Part){use->at.offset, .size = use->length});
    return true;
}

static bool is_block(const AddressUse *use)
{
    return use->kind == USE_FILL || use->kind == USE_COPY_IN || use->kind == USE_COPY_OUT;
}

static bool cut_uses(Cutter *c)
{
    const Slot *slot = c->slot;
    IndexMap copies = {0};
    for (uint32_t i = 0; i < slot->uses.count; i++)
        if (is_block(&slot->uses.at[i]))
            *tn_index_map_slot(c->scope->arena, &copies,
                               use_key(&slot->uses.at[i], slot->uses.at[i].kind)) = i + 1;
    for (uint32_t i = 0; i < slot->uses.count && !slot->obstacle.reason; i++) {
        const AddressUse *use = &slot->uses.at[i];
        Cut *cut = &c->partition->cuts[i];
        cut->source = DYNAMIC;
        if (use->kind == USE_LOAD || use->kind == USE_STORE)
            cut_value(c, use, cut);
        else if (is_block(use))
            cut_block(c, &copies, use, cut);
    }
    return !slot->obstacle.reason;
}

/* Ends come first, so that runs that only meet stay apart. */
static int compare_edges(const void *a, const void *b)
{
    const Edge *first = a, *second = b;
    if (first->offset != second->offset)
        return first->offset < second->offset ? -1 : 1;
    if (first->starts != second->starts)
        return first->starts ? 1 : -1;
    return (first->order > second->order) - (first->order < second->order);
}

static void grow_piece(Cutter *c, const Edge *edge)
{
    Growing *piece = &c->piece;
    Part part = edge->part;
    if (!c->open[RUN_TYPED])
        *piece = (Growing){.widest = part};
    piece->is_mixed |= part.offset != piece->widest.offset || part.type != piece->widest.type;
    if (part.offset == piece->widest.offset && part.size > piece->widest.size)
        piece->widest = part;
    if (part.offset + part.size > piece->end)
        piece->end = part.offset + part.size;
    if (c->slot->kind == SLOT_BYTES && !tn_bits_can_hold(scope_layout(c->scope), part.type))
        piece->rigid = edge->op;
}

static bool finish_piece(Cutter *c, OpId op)
{
    Part piece = c->piece.widest;
    int64_t size = c->piece.end - piece.offset;
    if (c->slot->kind == SLOT_BYTES && c->piece.is_mixed) {
        if (EXISTS(c->piece.rigid))
            return slot_refuse(c->slot, c->piece.rigid,
                               "accesses it with a type that cannot be converted to the others");
        if (size > WIDEST_MIXTURE)
            return slot_refuse(c->slot, op, "is one of overlapping accesses that span too much");
        if (size != piece.size || !tn_bits_fill_bytes(scope_layout(c->scope), piece.type))
            piece = (Part){piece.offset, size, tn_bits_type(c->scope->unit->ctx, size), NULL};
    }
    VEC_PUSH(c->scope->arena, c->partition->pieces, piece);
    return true;
}

/* Deals with the bytes or elements between two edges. */
static bool pass_over(Cutter *c, int64_t from, const Edge *edge)
{
    Parts *pieces = &c->partition->pieces;
    uint32_t before = pieces->count;
    if (c->open[RUN_TYPED])
        c->piece.is_mixed |= c->open[RUN_IN] || c->open[RUN_OUT];
    else if (c->open[RUN_IN] && c->open[RUN_OUT] &&
             !tn_parts_cover(c->scope, c->slot, from, edge->offset,
                             before + MOST_PARTS - c->fillers, pieces))
        return slot_refuse(c->slot, edge->op, TOO_MANY);
    c->fillers += pieces->count - before;
    return true;
}

static bool sweep(Cutter *c)
{
    if (c->edges.count)
        qsort(c->edges.at, c->edges.count, sizeof(Edge), compare_edges);
    int64_t from = 0;
    VEC_EACH(const Edge, edge, c->edges) {
        if (edge->offset > from && !pass_over(c, from, edge))
            return false;
        from = edge->offset;
        if (edge->kind == RUN_TYPED && edge->starts)
            grow_piece(c, edge);
        c->open[edge->kind] = edge->starts ? c->open[edge->kind] + 1 : c->open[edge->kind] - 1;
        if (edge->kind == RUN_TYPED && !c->open[RUN_TYPED] && !finish_piece(c, edge->op))
            return false;
    }
    return true;
}

/* How many pieces end at or before the offset. */
static uint32_t pieces_before(Parts pieces, int64_t offset)
{
    uint32_t count = 0;
    BISECT(count, pieces.count, i, pieces.at[i].offset + pieces.at[i].size <= offset);
    return count;
}

Span tn_pieces_within(Parts pieces, int64_t offset, int64_t size)
{
    uint32_t first = pieces_before(pieces, offset), end = pieces_before(pieces, offset + size);
    end += size && end < pieces.count && pieces.at[end].offset < offset + size;
    return (Span){first, end - first};
}

static bool check_growth(const Cutter *c)
{
    uint64_t budget = c->scope->most_growth * c->slot->uses.count, spent = 0;
    for (uint32_t i = 0; i < c->slot->uses.count; i++) {
        const AddressUse *use = &c->slot->uses.at[i];
        if (use->kind == USE_LOCATE)
            spent += c->partition->pieces.count;
        else if (is_block(use) && c->partition->cuts[i].source == DYNAMIC)
            spent += tn_pieces_within(c->partition->pieces, use->at.offset, use->length).count;
        if (spent > budget)
            return slot_refuse(c->slot, use->op, TOO_MANY);
    }
    return true;
}

bool tn_slot_partition(const SlotScope *scope, Slot *slot, Partition *partition)
{
    *partition = (Partition){.cuts = ARENA_ARRAY(scope->arena, Cut, slot->uses.count)};
    Cutter c = {scope, slot, .partition = partition};
    return cut_uses(&c) && sweep(&c) && check_growth(&c);
}
