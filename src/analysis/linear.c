/* linear.c: arithmetic on sums. Whatever is not linear, is too long or would overflow becomes a new
 * unknown, which is the same one each time that it is made from the same parts. */
#include "analysis/linear.h"

#include "base/order.h"

enum { MAX_MULTIPLES = 8, MAX_DEPTH = 8 };

typedef struct {
    int64_t unknown, factor;
} Multiple;

/* An unknown is a sum with no multiples, and is named by its id. */
typedef struct Sum {
    uint32_t id, time, count;
    Multiple multiples[];
} Sum;

Algebra tn_algebra(Arena *arena, const Flow *flow)
{
    Algebra algebra = {.arena = arena, .flow = flow};
    algebra.places = ARENA_ARRAY(arena, uint32_t, flow->unit->values.limit);
    VEC_PUSH(arena, algebra.sums, ARENA_NEW(arena, Sum));
    return algebra;
}

uint32_t tn_linear_time(const Algebra *algebra, Linear a)
{
    return algebra->sums.at[a.sum]->time;
}

static uint32_t intern(Algebra *algebra, Text key, const Multiple *multiples, uint32_t count,
                       uint32_t time)
{
    const Sum *old = tn_text_map_get(&algebra->interned, key);
    if (old)
        return old->id;
    Sum *sum = arena_alloc(algebra->arena, sizeof(Sum) + count * sizeof(Multiple));
    *sum = (Sum){algebra->sums.count, time, count};
    for (uint32_t i = 0; i < count; i++)
        sum->multiples[i] = multiples[i];
    *tn_text_map_slot(algebra->arena, &algebra->interned, tn_text_copy(algebra->arena, key)) = sum;
    VEC_PUSH(algebra->arena, algebra->sums, sum);
    return sum->id;
}

static Linear sum_of(Algebra *algebra, const Multiple *multiples, uint32_t count, int64_t number)
{
    uint32_t time = 0;
    for (uint32_t i = 0; i < count; i++)
        time = max_u32(time, algebra->sums.at[multiples[i].unknown]->time);
    Text key = {(const char *)multiples, count * sizeof(Multiple)};
    return (Linear){count ? intern(algebra, key, multiples, count, time) : 0, number};
}

/* Its key has an odd number of words, and so is never that of a sum. */
static Linear unknown_for(Algebra *algebra, int64_t kind, Linear a, Linear b, uint32_t time)
{
    int64_t words[] = {kind, a.sum, a.number, b.sum, b.number};
    Multiple once = {intern(algebra, (Text){(const char *)words, sizeof words}, NULL, 0, time), 1};
    return sum_of(algebra, &once, 1, 0);
}

static Linear unknown_result(Algebra *algebra, AttrKind operation, Linear a, Linear b)
{
    return unknown_for(algebra, operation, a, b,
                       max_u32(tn_linear_time(algebra, a), tn_linear_time(algebra, b)));
}

Linear tn_linear_unknown(Algebra *algebra, ValueId value, uint32_t which)
{
    return unknown_for(algebra, AFFINE_SYMBOL, linear_number(value.index), linear_number(which),
                       tn_flow_time_of(algebra->flow, value));
}

Linear tn_linear_add(Algebra *algebra, Linear a, Linear b)
{
    int64_t number = tn_dynamic_add(a.number, b.number);
    if (number != DYNAMIC && (!a.sum || !b.sum))
        return (Linear){a.sum + b.sum, number};
    const Sum *left = algebra->sums.at[a.sum], *right = algebra->sums.at[b.sum];
    Multiple all[2 * MAX_MULTIPLES];
    uint32_t count = 0;
    bool overflows = number == DYNAMIC;
    for (uint32_t i = 0, k = 0; i < left->count || k < right->count;) {
        int64_t x = i < left->count ? left->multiples[i].unknown : INT64_MAX;
        int64_t y = k < right->count ? right->multiples[k].unknown : INT64_MAX;
        int64_t factor = tn_dynamic_add(x <= y ? left->multiples[i++].factor : 0,
                                        y <= x ? right->multiples[k++].factor : 0);
        overflows |= factor == DYNAMIC;
        if (factor)
            all[count++] = (Multiple){x < y ? x : y, factor};
    }
    return overflows || count > MAX_MULTIPLES ? unknown_result(algebra, AFFINE_ADD, a, b)
                                              : sum_of(algebra, all, count, number);
}

Linear tn_linear_multiply(Algebra *algebra, Linear a, Linear b)
{
    if (a.sum && b.sum)
        return unknown_result(algebra, AFFINE_MULTIPLY, a, b);
    int64_t by = a.sum ? b.number : a.number;
    Linear other = a.sum ? a : b;
    if (by == 0 || by == 1)
        return by ? other : linear_number(0);
    const Sum *sum = algebra->sums.at[other.sum];
    Multiple all[MAX_MULTIPLES];
    int64_t number = tn_dynamic_multiply(other.number, by);
    bool overflows = number == DYNAMIC;
    for (uint32_t i = 0; i < sum->count; i++) {
        all[i] = sum->multiples[i];
        all[i].factor = tn_dynamic_multiply(all[i].factor, by);
        overflows |= all[i].factor == DYNAMIC;
    }
    return overflows ? unknown_result(algebra, AFFINE_MULTIPLY, a, b)
                     : sum_of(algebra, all, sum->count, number);
}

static Linear combine(Algebra *algebra, AttrKind operation, Linear a, Linear b)
{
    if (operation == AFFINE_SUBTRACT)
        return tn_linear_add(algebra, a, tn_linear_multiply(algebra, b, linear_number(-1)));
    if (operation == AFFINE_ADD)
        return tn_linear_add(algebra, a, b);
    return operation == AFFINE_MULTIPLY ? tn_linear_multiply(algebra, a, b)
                                        : unknown_result(algebra, operation, a, b);
}

/* A map with its operands. */
typedef struct {
    const Attr *map;
    OpId op;
    uint32_t first, depth;
} Applied;

static Linear value_at_depth(Algebra *algebra, ValueId value, uint32_t depth);

static Linear evaluate(Algebra *algebra, const Applied *at, const Attr *expr)
{
    if (expr->kind == AFFINE_CONSTANT)
        return linear_number(expr->number);
    if (expr->kind == AFFINE_DIM || expr->kind == AFFINE_SYMBOL) {
        uint32_t place =
            (uint32_t)expr->number + (expr->kind == AFFINE_DIM ? 0 : map_dim_count(at->map));
        return value_at_depth(algebra, op_operand(algebra->flow->unit, at->op, at->first + place),
                              at->depth);
    }
    Linear left = evaluate(algebra, at, expr->items[0]);
    return expr->kind == AFFINE_NEGATE
               ? combine(algebra, AFFINE_SUBTRACT, linear_number(0), left)
               : combine(algebra, expr->kind, left, evaluate(algebra, at, expr->items[1]));
}

static bool maps_to_one(const Attr *map, Span inputs)
{
    return attr_is(map, ATTR_MAP) && map->item_count == 1 &&
           map_dim_count(map) + map_symbol_count(map) == inputs.count;
}

static Linear compute(Algebra *algebra, ValueId value, uint32_t depth)
{
    static const struct {
        const char *role;
        AttrKind operation;
    } BINARY[] = {
        {"add", AFFINE_ADD}, {"subtract", AFFINE_SUBTRACT}, {"multiply", AFFINE_MULTIPLY}};
    const Unit *u = algebra->flow->unit;
    OpId op = value_defining_op(u, value);
    if (value_type(u, value) != u->ctx->index_type || !EXISTS(op) || depth > MAX_DEPTH)
        return tn_linear_unknown(algebra, value, 0);
    const OpDef *def = op_def(u, op);
    Span inputs = tn_op_group(u, op, def->inputs);
    const Attr *map = ref_exists(def->applied) ? op_attr(u, op, def->applied.index) : NULL;
    if (maps_to_one(map, inputs) && op_result_count(u, op) == 1 && map->depth <= 8 * MAX_DEPTH)
        return evaluate(algebra, &(Applied){map, op, inputs.first, depth + 1}, map->items[0]);
    for (size_t i = 0; op_operand_count(u, op) == 2 && i < COUNT_OF(BINARY); i++) {
        if (op_plays(u, op, BINARY[i].role)) {
            Linear left = value_at_depth(algebra, op_operand(u, op, 0), depth + 1);
            return combine(algebra, BINARY[i].operation, left,
                           value_at_depth(algebra, op_operand(u, op, 1), depth + 1));
        }
    }
    return tn_linear_unknown(algebra, value, 0);
}

static Linear value_at_depth(Algebra *algebra, ValueId value, uint32_t depth)
{
    if (!algebra->places[value.index]) {
        int64_t number = tn_value_number(algebra->flow->unit, value);
        Linear found = number != DYNAMIC ? linear_number(number) : compute(algebra, value, depth);
        VEC_PUSH(algebra->arena, algebra->known, found);
        algebra->places[value.index] = algebra->known.count;
    }
    return algebra->known.at[algebra->places[value.index] - 1];
}

Linear tn_linear_of(Algebra *algebra, ValueId value)
{
    return value_at_depth(algebra, value, 0);
}

Linear tn_linear_mapped(Algebra *algebra, const Attr *map, uint32_t result, OpId op, Span inputs)
{
    return evaluate(algebra, &(Applied){map, op, inputs.first, 0}, map->items[result]);
}
