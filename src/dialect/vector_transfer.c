/* vector_transfer.c: vector.transfer_read and transfer_write, whose syntax leaves out the usual
 * permutation, the usual bounds and the type of the mask. */
#include "dialect/common.h"

/* The arguments of transfer_dict and transfer_usual. */
enum { BASE, VECTOR, PERMUTATION, IN_BOUNDS };

/* How many of the vector's dimensions come from the base's shape, and not from its elements. */
static int64_t transfer_rank(const Type *base, const Type *vector)
{
    const Type *element = type_element(base);
    return (int64_t)type_rank(vector) - (element->kind == TYPE_VECTOR ? type_rank(element) : 0);
}

/* The base's last dimensions in order, or NULL if it has too few. */
static const Attr *usual_permutation(Context *ctx, const Type *base, const Type *vector)
{
    int64_t rank = type_rank(base), count = transfer_rank(base, vector);
    return count < 0 || count > rank ? NULL
                                     : tn_minor_identity_map(ctx, (uint32_t)rank, (uint32_t)count);
}

static const Attr *usual_bounds(Parser *p, uint32_t count)
{
    Attrs flags = {0};
    for (uint32_t i = 0; i < count; i++)
        VEC_PUSH(p->arena, flags, tn_integer_attr(p->ctx, p->ctx->bool_type, 0));
    return tn_array_attr(p->ctx, flags.at, count);
}

/* transfer_usual(base, vector, permutation, in_bounds): no text. Once the types are known, it
 * supplies what the dictionary left out, and the result of writing to a tensor. */
static bool supply_usual(Parser *p, Draft *d, const Call *call)
{
    const Type *base = draft_types(d, call_part(call, BASE))->at[0];
    const Type *vector = draft_types(d, call_part(call, VECTOR))->at[0];
    const Attr **map = draft_attr(d, call, PERMUTATION), **bounds = draft_attr(d, call, IN_BOUNDS);
    if (vector->kind != TYPE_VECTOR || (base->kind != TYPE_MEMREF && base->kind != TYPE_TENSOR))
        return tn_parse_error(p, d->at, "a transfer needs a vector, and a ranked memref or tensor");
    if (!*map)
        *map = usual_permutation(p->ctx, base, vector);
    if (!attr_is(*map, ATTR_MAP))
        return tn_parse_error(p, d->at, "this transfer needs an affine 'permutation_map'");
    if (!*bounds)
        *bounds = usual_bounds(p, (*map)->item_count);
    if (call_part(call, VECTOR).kind == REF_OPERAND && base->kind == TYPE_TENSOR)
        VEC_PUSH(p->arena, d->results[0], base);
    return true;
}

static const Type *part_type(const Unit *u, OpId op, RefKind kind, uint32_t index)
{
    return value_type(u, tn_op_group_value(u, op, (Ref){.kind = kind, .index = index}));
}

static bool is_unusual(const Unit *u, OpId op, uint32_t index)
{
    const OpDef *def = op_def(u, op);
    const Attr *attr = op_attr(u, op, index);
    if (attr->kind == ATTR_MAP) {
        /* A read has its base first, and a write has the vector first. */
        bool is_read = text_is(def->operands.at[0].name, "base");
        return attr != usual_permutation(u->ctx, part_type(u, op, REF_OPERAND, !is_read),
                                         part_type(u, op, is_read ? REF_RESULT : REF_OPERAND, 0));
    }
    for (uint32_t i = 0; attr->kind == ATTR_ARRAY && i < attr->item_count; i++)
        if (attr->items[i]->number)
            return true;
    return false;
}

/* transfer_dict(base, vector, permutation, in_bounds): the attribute dictionary. */
static bool parse_dict(Parser *p, Draft *d, const Call *call)
{
    (void)call;
    return tn_parse_attr_dict(p, d);
}

static void print_dict(Printer *p, const Unit *u, OpId op, const Call *call)
{
    (void)call;
    tn_print_attr_dict(p, u, op, "", is_unusual);
}

static bool verify_bounds(Verifier *v, const Unit *u, OpId op, const Attr *bounds, uint32_t count)
{
    bool fits = bounds->item_count == count;
    for (uint32_t i = 0; fits && i < count; i++)
        fits =
            bounds->items[i]->kind == ATTR_INTEGER && bounds->items[i]->type == v->ctx->bool_type;
    return fits || tn_verify_error(v, u, op, "needs %u booleans in 'in_bounds'", count);
}

static bool verify_transfer(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *base = call_type(u, op, call, BASE), *vector = call_type(u, op, call, VECTOR);
    const Attr *map = call_attr(u, op, call, PERMUTATION);
    if (map_dim_count(map) != type_rank(base) || map_symbol_count(map) ||
        map->item_count != transfer_rank(base, vector))
        return tn_verify_error(v, u, op, "has a 'permutation_map' that does not lead from %s to %s",
                               spell(v, base), spell(v, vector));
    if (call_part(call, VECTOR).kind == REF_OPERAND &&
        op_result_count(u, op) != (base->kind == TYPE_TENSOR))
        return tn_verify_error(v, u, op, "has a result exactly when it writes to a tensor");
    return verify_bounds(v, u, op, call_attr(u, op, call, IN_BOUNDS), map->item_count);
}

/* The vector's sizes in the order of the base's dimensions, with none for a broadcast. */
static const Type *mask_type(Context *ctx, Arena *arena, const Type *vector, const Attr *map)
{
    uint32_t *places = ARENA_ARRAY(arena, uint32_t, map_dim_count(map)); /* each plus one */
    for (uint32_t i = 0; i < map->item_count; i++) {
        if (map->items[i]->kind == AFFINE_DIM)
            places[map->items[i]->number] = i + 1;
        else if (map->items[i]->kind != AFFINE_CONSTANT)
            return NULL;
    }
    Ints ints = {0};
    for (uint32_t scalable = 0; scalable < 2; scalable++)
        for (uint32_t dim = 0; dim < map_dim_count(map); dim++)
            if (places[dim])
                VEC_PUSH(arena, ints, vector->ints[scalable * type_rank(vector) + places[dim] - 1]);
    if (!ints.count)
        return tn_shaped_type(ctx, TYPE_VECTOR, ctx->bool_type, (int64_t[]){1}, 1);
    return tn_vector_type(ctx, ctx->bool_type, ints.at, ints.count / 2);
}

/* transfer_mask(vector, permutation) */
static const Type *transfer_mask(Context *ctx, const Attr *const *args)
{
    if (!attr_is(args[0], TYPE_VECTOR) || !attr_is(args[1], ATTR_MAP) ||
        args[1]->item_count > type_rank(args[0]))
        return NULL;
    Arena *scratch = tn_scratch_open(ctx);
    const Type *type = mask_type(ctx, scratch, args[0], args[1]);
    tn_scratch_close(ctx, scratch);
    return type;
}

/* The mask's type is not printed, so it must follow from the permutation. */
static bool has_plain_permutation(const Unit *u, OpId op, const Call *call)
{
    const Attr *map = call_attr(u, op, call, PERMUTATION);
    for (uint32_t i = 0; i < map->item_count; i++)
        if (map->items[i]->kind != AFFINE_DIM && map->items[i]->kind != AFFINE_CONSTANT)
            return false;
    return true;
}

const Hook tn_vector_transfer_hooks[] = {
    {"transfer_dict", parse_dict, print_dict, has_plain_permutation, .verify = verify_transfer},
    {"transfer_usual", .parse = supply_usual},
    {"transfer_mask", .type = transfer_mask},
    {0},
};
