/* memref_layout.c: hooks about the layouts and memory spaces of memrefs. */
#include "dialect/shaped.h"

typedef struct {
    bool known;
    int64_t offset, *strides;
} Strides;

static Strides strides_of(Verifier *v, const Type *type)
{
    Strides layout = {.strides = ARENA_ARRAY(v->scratch, int64_t, type_rank(type))};
    layout.known =
        type->kind == TYPE_MEMREF && tn_memref_strides(type, &layout.offset, layout.strides);
    /* MLIR takes the strides outside an empty dimension to be unknown. */
    for (uint32_t i = type_rank(type), empty = 0;
         layout.known && !memref_layout(type) && i-- > 0;) {
        if (empty)
            layout.strides[i] = DYNAMIC;
        empty |= type->ints[i] == 0;
    }
    return layout;
}

/* memref_symbols(values, memref): one for each unknown in the layout. */
static bool verify_symbols(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *layout = memref_layout(call_type(u, op, call, 1));
    uint32_t count = call_span(u, op, call, 0).count, wanted = 0;
    if (attr_is(layout, ATTR_MAP)) {
        wanted = map_symbol_count(layout);
    } else if (attr_is(layout, ATTR_STRIDED)) {
        wanted = (layout->number == DYNAMIC) + tn_count_dynamic(layout->ints, layout->int_count);
    } else if (layout) {
        return true;
    }
    return count == wanted ||
           tn_verify_error(v, u, op, "has %u symbols, but its layout takes %u", count, wanted);
}

/* memref_same_space(a, b) */
static bool verify_same_space(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *a = call_type(u, op, call, 0), *b = call_type(u, op, call, 1);
    const Attr *here = memref_space(a), *there = memref_space(b);
    bool may_be_default = (!here || memref_is_ambiguous(a)) && (!there || memref_is_ambiguous(b));
    return here == there || may_be_default ||
           (here && there && (here->flags | there->flags) & ATTR_LOOSE) ||
           tn_verify_error(v, u, op, "needs one memory space, but has %s and %s", spell(v, a),
                           spell(v, b));
}

/* memref_plain_row(memref): one dimension, in order from offset 0. */
static bool verify_plain_row(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *type = call_type(u, op, call, 0);
    Strides layout = strides_of(v, type);
    return (type_rank(type) == 1 && (!layout.known || (!layout.offset && *layout.strides == 1))) ||
           tn_verify_error(v, u, op, "needs one dimension and the identity layout, but has %s",
                           spell(v, type));
}

/* memref_compatible_layouts(a, b): equal wherever both are known. */
static bool verify_compatible_layouts(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *a = call_type(u, op, call, 0), *b = call_type(u, op, call, 1);
    Strides from = strides_of(v, a), to = strides_of(v, b);
    if (!from.known || !to.known || type_rank(a) != type_rank(b) ||
        memref_layout(a) == memref_layout(b))
        return true;
    bool agree = extents_may_agree(from.offset, to.offset);
    for (uint32_t i = 0; agree && i < type_rank(a); i++)
        agree = extents_may_agree(from.strides[i], to.strides[i]);
    return agree || tn_verify_error(v, u, op, "needs compatible layouts, but has %s and %s",
                                    spell(v, a), spell(v, b));
}

/* memref_describes(memref, offsets, sizes, strides): the lists agree with the type. */
static bool verify_describes(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    enum { MEMREF, OFFSETS, SIZES, STRIDES };
    const Type *type = call_type(u, op, call, MEMREF);
    const Attr *offsets = call_attr(u, op, call, OFFSETS);
    if (offsets->int_count != 1)
        return tn_verify_error(v, u, op, "needs one offset, but has %u", offsets->int_count);
    if (!tn_verify_lists_each_dim(v, u, op, call_part(call, SIZES), type) ||
        !tn_verify_lists_each_dim(v, u, op, call_part(call, STRIDES), type))
        return false;
    const Attr *sizes = call_attr(u, op, call, SIZES), *strides = call_attr(u, op, call, STRIDES);
    Strides layout = strides_of(v, type);
    bool agree = !layout.known || extents_may_agree(layout.offset, offsets->ints[0]);
    for (uint32_t i = 0; agree && i < type_rank(type); i++)
        agree = extents_may_agree(type->ints[i], sizes->ints[i]) &&
                (!layout.known || extents_may_agree(layout.strides[i], strides->ints[i]));
    return agree || tn_verify_error(v, u, op, "has an offset, size or stride that contradicts %s",
                                    spell(v, type));
}

/* memref_permutation(map, source, result): (i, j) -> (j, i) */
static bool parse_permutation(Parser *p, Draft *d, const Call *call)
{
    return (*draft_attr(d, call, 0) = tn_parse_bare_map(p));
}

static void print_permutation(Printer *p, const Unit *u, OpId op, const Call *call)
{
    tn_print_bare_map(p, call_attr(u, op, call, 0));
}

static bool verify_permutation(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *map = call_attr(u, op, call, 0);
    uint32_t rank = type_rank(call_type(u, op, call, 1));
    bool *seen = ARENA_ARRAY(v->scratch, bool, rank);
    bool permutes = map_dim_count(map) == rank && map->item_count == rank &&
                    type_rank(call_type(u, op, call, 2)) == rank;
    for (uint32_t i = 0; permutes && i < rank; i++) {
        if (map->items[i]->kind == AFFINE_DIM) {
            permutes = !seen[map->items[i]->number];
            seen[map->items[i]->number] = true;
        }
    }
    return permutes || tn_verify_error(v, u, op, "needs a permutation of %u dimensions", rank);
}

const Hook tn_memref_layout_hooks[] = {
    {"memref_symbols", .verify = verify_symbols},
    {"memref_same_space", .verify = verify_same_space},
    {"memref_plain_row", .verify = verify_plain_row},
    {"memref_compatible_layouts", .verify = verify_compatible_layouts},
    {"memref_describes", .verify = verify_describes},
    {"memref_permutation", parse_permutation, print_permutation, .verify = verify_permutation},
    {0},
};
