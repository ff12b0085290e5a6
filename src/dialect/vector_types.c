/* vector_types.c: the types that vector ops derive from their operands. */
#include "dialect/common.h"

typedef struct {
    int64_t size;
    bool scalable;
} Dim;

static Dim dim_of(const Type *vector, uint32_t dim)
{
    return (Dim){vector->ints[dim], vector_is_scalable(vector, dim)};
}

/* The vector with `removed` dimensions taken out at `place`, and `added`, if given, put there. */
static const Type *splice(Context *ctx, const Type *vector, uint32_t place, uint32_t removed,
                          const Dim *added)
{
    if (added && added->size <= 0)
        return NULL;
    uint32_t count = added != NULL, rank = type_rank(vector) - removed + count;
    Arena *scratch = tn_scratch_open(ctx);
    int64_t *ints = ARENA_ARRAY(scratch, int64_t, 2 * (size_t)rank);
    for (uint32_t i = 0; i < rank; i++) {
        Dim dim =
            added && i == place ? *added : dim_of(vector, i < place ? i : i - count + removed);
        ints[i] = dim.size;
        ints[rank + i] = dim.scalable;
    }
    const Type *type = tn_vector_type(ctx, vector->type, ints, rank);
    tn_scratch_close(ctx, scratch);
    return type;
}

static bool has_dims(const Attr *type)
{
    return attr_is(type, TYPE_VECTOR) && type_rank(type);
}

/* vector_doubled(vector): twice as long in its last dimension. */
static const Type *doubled(Context *ctx, const Attr *const *args)
{
    if (!has_dims(args[0]))
        return attr_is(args[0], TYPE_VECTOR) ? splice(ctx, args[0], 0, 0, &(Dim){2, false}) : NULL;
    uint32_t last = type_rank(args[0]) - 1;
    Dim dim = dim_of(args[0], last);
    dim.size = tn_dynamic_multiply(dim.size, 2);
    return splice(ctx, args[0], last, 1, &dim);
}

/* vector_halved(vector) */
static const Type *halved(Context *ctx, const Attr *const *args)
{
    if (!has_dims(args[0]))
        return NULL;
    uint32_t last = type_rank(args[0]) - 1;
    Dim dim = dim_of(args[0], last);
    dim.size /= 2;
    return splice(ctx, args[0], last, 1, &dim);
}

/* vector_shuffled(vector, mask): as long in its first dimension as the mask. */
static const Type *shuffled(Context *ctx, const Attr *const *args)
{
    if (!attr_is(args[0], TYPE_VECTOR) ||
        !(attr_is(args[1], ATTR_DENSE_ARRAY) || attr_is(args[1], ATTR_ARRAY)))
        return NULL;
    return splice(ctx, args[0], 0, has_dims(args[0]), &(Dim){list_length(args[1]), false});
}

/* vector_outer(left, right): the outer product with a vector or a scalar. */
static const Type *outer(Context *ctx, const Attr *const *args)
{
    if (!has_dims(args[0]))
        return NULL;
    if (!has_dims(args[1]))
        return args[0];
    Dim dim = dim_of(args[1], 0);
    return splice(ctx, args[0], 1, type_rank(args[0]) - 1, &dim);
}

/* vector_of(element, size...), with fixed sizes. */
static const Type *vector_of(Context *ctx, const Attr *const *args)
{
    int64_t ints[2 * MAX_RULE_ARGUMENTS] = {0};
    uint32_t rank = 0;
    for (; rank + 1 < MAX_RULE_ARGUMENTS && args[rank + 1]; rank++)
        if ((ints[rank] = args[rank + 1]->number) <= 0)
            return NULL;
    if (!args[0] || args[0]->kind > TYPE_FLOAT)
        return NULL;
    return tn_vector_type(ctx, args[0], ints, rank);
}

const Hook tn_vector_types_hooks[] = {
    {"vector_of", .type = vector_of},  {"vector_doubled", .type = doubled},
    {"vector_halved", .type = halved}, {"vector_shuffled", .type = shuffled},
    {"vector_outer", .type = outer},   {0},
};
