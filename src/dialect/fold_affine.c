/* fold_affine.c: evaluates affine maps and sets. DYNAMIC stands for a number that is not known. */
#include "dialect/affine_map.h"
#include "dialect/fold.h"

enum { LEAST, GREATEST };

typedef struct {
    const Unit *unit;
    OpId op;
    const Attr *map; /* NULL if the op has none that fits its operands */
    uint32_t first;  /* of those operands */
} Applied;

static Applied applied_map(const Unit *u, OpId op, const Call *call, AttrKind kind)
{
    const Attr *map = named_attr(u, op, call, 0);
    Span inputs = named_operands(u, op, call, 1);
    bool fits = attr_is(map, kind) && inputs.count == map_input_count(map);
    return (Applied){u, op, fits ? map : NULL, inputs.first};
}

/* The operand that a dimension or a symbol stands for; none for any other expression. */
static ValueId input_of(const Applied *applied, const Attr *expr)
{
    if (expr->kind != AFFINE_DIM && expr->kind != AFFINE_SYMBOL)
        return (ValueId){0};
    uint32_t skipped = expr->kind == AFFINE_SYMBOL ? map_dim_count(applied->map) : 0;
    return op_operand(applied->unit, applied->op,
                      applied->first + skipped + (uint32_t)expr->number);
}

static int64_t combine(AttrKind kind, int64_t a, int64_t b)
{
    switch (kind) {
    case AFFINE_ADD:
        return tn_dynamic_add(a, b);
    case AFFINE_SUBTRACT:
        return tn_dynamic_add(a, -b);
    case AFFINE_MULTIPLY:
        return tn_dynamic_multiply(a, b);
    case AFFINE_MOD:
        return b > 0 ? a % b + (a % b < 0 ? b : 0) : DYNAMIC;
    case AFFINE_FLOORDIV:
        return b > 0 ? a / b - (a % b < 0) : DYNAMIC;
    case AFFINE_CEILDIV:
        return b > 0 ? a / b + (a % b > 0) : DYNAMIC;
    case AFFINE_AT_LEAST:
        return a >= b;
    case AFFINE_AT_MOST:
        return a <= b;
    case AFFINE_EQUAL:
        return a == b;
    default:
        return DYNAMIC;
    }
}

/* With no map at hand, no input is known. */
static int64_t evaluate(const Applied *applied, const Attr *expr)
{
    Integer input;
    if (expr->kind == AFFINE_CONSTANT)
        return expr->number;
    if (!expr->item_count)
        return applied && tn_value_integer(applied->unit, input_of(applied, expr), &input)
                   ? integer_signed(input)
                   : DYNAMIC;
    int64_t left = evaluate(applied, expr->items[0]);
    if (left == DYNAMIC || expr->kind == AFFINE_NEGATE)
        return left == DYNAMIC ? DYNAMIC : -left;
    int64_t right = evaluate(applied, expr->items[1]);
    return right == DYNAMIC ? DYNAMIC : combine(expr->kind, left, right);
}

int64_t tn_affine_result(const Unit *u, OpId op, const Attr *map, uint32_t result, uint32_t first)
{
    return evaluate(&(Applied){u, op, map, first}, map->items[result]);
}

int64_t tn_affine_constant(const Attr *expr)
{
    return evaluate(NULL, expr);
}

/* counts_from_map(map, operands): the greatest of the map's results, or the least. */
static Folded find_extreme(const Unit *u, OpId op, const Call *call)
{
    Applied applied = applied_map(u, op, call, ATTR_MAP);
    const Attr *map = applied.map;
    if (!map || !map->item_count)
        return NOT_FOLDED;
    int64_t best = 0;
    for (uint32_t i = 0; i < map->item_count; i++) {
        int64_t number = evaluate(&applied, map->items[i]);
        if (number == DYNAMIC)
            return map->item_count == 1 ? folded_value(input_of(&applied, map->items[0]))
                                        : NOT_FOLDED;
        if (i == 0 || (number < best) == (call->hook->variant == LEAST))
            best = number;
    }
    return folded_integer(u, u->ctx->index_type, (uint64_t)best);
}

/* affine_least(map, operands), affine_greatest(map, operands) */
static Folded fold_map(const Unit *u, OpId op, const Call *call, uint32_t result)
{
    return result == 0 ? find_extreme(u, op, call) : NOT_FOLDED;
}

/* by_set(set, operands): the first if the operands lie in the set, or else the second. */
static uint32_t pick_by_set(const Unit *u, OpId op, const Call *call)
{
    Applied applied = applied_map(u, op, call, ATTR_SET);
    uint32_t picked = applied.map ? 0 : UNDECIDED;
    for (uint32_t i = 0; applied.map && i < applied.map->item_count; i++) {
        int64_t holds = evaluate(&applied, applied.map->items[i]);
        if (!holds)
            return 1;
        if (holds == DYNAMIC)
            picked = UNDECIDED;
    }
    return picked;
}

const Hook tn_fold_affine_hooks[] = {
    {"affine_least", .fold = fold_map, .arithmetic = ARITHMETIC_MIN_OF_MAP, .variant = LEAST},
    {"affine_greatest", .fold = fold_map, .variant = GREATEST},
    {"counts_from_map", .start = find_extreme, .variant = GREATEST},
    {"by_set", .pick = pick_by_set},
    {0},
};
