/* arenas.c: bounds the arenas of run-time size.
 *
 * An arena's length is not a dimension of the user's data, so an assumed size does not limit it. It
 * limits the values that the length is computed from. With --assume-size=10:
 *
 *     %a = arith.muli %n, %c256
 *     %b = arith.muli %m, %c64
 *     %bytes = arith.maxui %a, %b
 *     %arena = memref.alloc(%bytes) : memref<?xi8>       at most 2560, and not 10
 *
 * An arena is a buffer that has tenants, here or in a function that it is passed to. */
#include "base/order.h"
#include "inspect/report/survey.h"

/* This bounds the recursion. A length that is computed in more steps stays unknown. */
enum { MAX_DEPTH = 512 };

typedef struct {
    Model *model;
    int64_t assumed;
    IndexMap places; /* It maps a factor to its place in `bounds`, plus one. */
    VEC(int64_t) bounds;
    uint32_t depth;
} Bounder;

static int64_t most_of(Bounder *b, Factor factor);

/* Rounding down and the unsigned maximum, of which the planner makes lengths, have no formula. */
static int64_t most_of_factor(Bounder *b, Factor factor)
{
    const Unit *u = b->model->unit;
    OpId op = factor.dim == NO_DIMENSION ? value_defining_op(u, factor.value) : (OpId){0};
    bool is_maximum = EXISTS(op) && op_plays(u, op, "unsigned-maximum");
    int64_t mask =
        EXISTS(op) && op_plays(u, op, "and") ? tn_value_number(u, op_operand(u, op, 1)) : DYNAMIC;
    if (is_maximum || (mask < 0 && mask != DYNAMIC)) {
        int64_t left = most_of(b, (Factor){op_operand(u, op, 0), NO_DIMENSION});
        int64_t right = most_of(b, (Factor){op_operand(u, op, 1), NO_DIMENSION});
        if (left == DYNAMIC || right == DYNAMIC)
            return DYNAMIC;
        return is_maximum ? max_i64(left, right) : (int64_t)((uint64_t)left & (uint64_t)mask);
    }
    Size range = tn_dimension(b->model, factor.value, factor.dim);
    if (b->assumed)
        return max_i64(min_i64(b->assumed, range.most), 0);
    return range.least >= 0 && range.most <= LARGEST_BUFFER ? range.most : DYNAMIC;
}

/* No factor is negative, so a term that is subtracted is left out. */
static int64_t most_of_formula(Bounder *b, Size size)
{
    int64_t sum = size.number;
    for (uint32_t i = 0; i < size.count; i++) {
        int64_t product = size.terms[i].coefficient;
        for (uint32_t k = 0; k < size.terms[i].degree; k++)
            product = tn_dynamic_multiply(product, most_of_factor(b, size.terms[i].factors[k]));
        sum = tn_dynamic_add(sum, product == DYNAMIC ? DYNAMIC : max_i64(product, 0));
    }
    return sum == DYNAMIC ? DYNAMIC : max_i64(sum, 0);
}

/* The most that a value or a dimension may be, or DYNAMIC. */
static int64_t most_of(Bounder *b, Factor factor)
{
    Arena *arena = b->model->arena;
    uint32_t *slot = tn_index_map_slot(arena, &b->places, pair_key(factor.value.index, factor.dim));
    if (*slot)
        return b->bounds.at[*slot - 1];
    uint32_t place = b->bounds.count;
    VEC_PUSH(arena, b->bounds, DYNAMIC);
    *slot = b->bounds.count;
    int64_t most = b->depth++ < MAX_DEPTH
                       ? most_of_formula(b, tn_dimension(b->model, factor.value, factor.dim))
                       : DYNAMIC;
    b->depth--;
    return b->bounds.at[place] = most;
}

/* Marks each root that is an arena. */
static bool *find_arenas(const Reporting *program, const Survey *survey)
{
    const Unit *u = survey->unit;
    bool *is_arena = ARENA_ARRAY(program->arena, bool, survey->roots->all.count);
    VEC_EACH(const Site, site, survey->sites)
        is_arena[site->root] |= site->has_tenants;
    VEC_EACH(const Moment, moment, survey->flow->moments) {
        OpId op = moment->op;
        bool is_call = EXISTS(op) && ref_exists(op_def(u, op)->callee);
        uint32_t callee = is_call ? tn_callee(program->calls, u, op) : NO_NODE;
        if (callee == NO_NODE)
            continue;
        Span arguments = tn_op_group(u, op, op_def(u, op)->arguments);
        VEC_EACH(const uint32_t, place, program->arena_arguments[callee])
            if (*place < arguments.count)
                is_arena[root_of(survey->roots, op_operand(u, op, arguments.first + *place))] =
                    true;
    }
    return is_arena;
}

static Bytes bytes_of_arena(Bounder *sure, Bounder *assuming, const Site *site)
{
    Factor length = {site->value, 0};
    int64_t stride = tn_element_size(sure->model, value_type(sure->model->unit, site->value));
    int64_t most = tn_dynamic_multiply(most_of(sure, length), stride);
    most = min_i64(most == DYNAMIC ? INT64_MAX : most, site->formula.most);
    int64_t assumed =
        site->kind == SITE_GIVEN ? DYNAMIC : tn_dynamic_multiply(most_of(assuming, length), stride);
    int64_t bytes = assumed == DYNAMIC ? most : min_i64(assumed, most);
    if (bytes < 0 || bytes > LARGEST_BUFFER)
        return (Bytes){0, TN_UNKNOWN_SIZE};
    return (Bytes){bytes, TN_UPPER_BOUND | (bytes < most ? TN_ASSUMED : 0)};
}

void tn_size_arenas(Reporting *program, Survey *survey, uint32_t function)
{
    const bool *is_arena = find_arenas(program, survey);
    for (uint32_t root = 1; root < survey->roots->all.count; root++)
        if (is_arena[root] && root_at(survey->roots, root)->kind == ROOT_ARGUMENT)
            VEC_PUSH(program->arena, program->arena_arguments[function],
                     root_at(survey->roots, root)->place);
    Bounder sure = {.model = survey->model};
    Bounder assuming = {.model = survey->model, .assumed = program->assumed.size};
    VEC_EACH(Site, site, survey->sites) {
        const Type *type = site->root ? value_type(survey->unit, site->value) : NULL;
        if (type && is_arena[site->root] && site->formula.count && type->kind == TYPE_MEMREF &&
            type_rank(type) == 1 && !memref_layout(type))
            site->size = bytes_of_arena(&sure, &assuming, site);
    }
}
