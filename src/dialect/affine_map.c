/* affine_map.c: maps with their operands, and the affine ops that only compute indices. */
#include "dialect/affine_map.h"

/* A map with more inputs is left in generic form, which bounds the search for repeats. */
enum { MAX_VALUE_MAP_INPUTS = 64 };

bool tn_parse_map_operands(Parser *p, const Attr *map, ValueRefs *operands)
{
    const char *start = p->at;
    uint32_t before = operands->count;
    tn_parse_enclosed_values(p, "()", operands);
    uint32_t dims = operands->count - before;
    if (peek_char(p, '['))
        tn_parse_enclosed_values(p, "[]", operands);
    if (p->failed)
        return false;
    return (dims == map_dim_count(map) && operands->count - before == map_input_count(map)) ||
           tn_parse_error(p, start, "expected operands for %u dimensions and %u symbols",
                          map_dim_count(map), map_symbol_count(map));
}

void tn_print_applied_map(Printer *p, const Unit *u, OpId op, const Attr *map, uint32_t first)
{
    tn_print_attr(p, map);
    tn_print_enclosed(p, u, op, "(", (Span){first, map_dim_count(map)}, ')');
    if (map_symbol_count(map))
        tn_print_enclosed(p, u, op, "[", (Span){first + map_dim_count(map), map_symbol_count(map)},
                          ']');
}

bool tn_parse_value_exprs(Parser *p, const char *brackets, AffineValueMap *map)
{
    FOR_EACH_LISTED(p, brackets)
        VEC_PUSH(p->arena, map->results, tn_parse_value_expr(p, &map->dims, &map->symbols));
    return !p->failed;
}

const Attr *tn_finish_value_map(Parser *p, const AffineValueMap *map, ValueRefs *operands)
{
    VEC_EACH(const ValueRef, dim, map->dims)
        VEC_PUSH(p->arena, *operands, *dim);
    VEC_EACH(const ValueRef, symbol, map->symbols)
        VEC_PUSH(p->arena, *operands, *symbol);
    const int64_t counts[] = {map->dims.count, map->symbols.count};
    return tn_parse_intern(p, &(Attr){.kind = ATTR_MAP,
                                      .ints = counts,
                                      .int_count = 2,
                                      .items = map->results.at,
                                      .item_count = map->results.count});
}

void tn_print_value_exprs(Printer *p, const Unit *u, OpId op, const Attr *map, uint32_t first,
                          Span results)
{
    AffineLeaves leaves = {.unit = u};
    if (map_input_count(map)) {
        leaves.dims = op_uses(u, op) + first;
        leaves.symbols = leaves.dims + map_dim_count(map);
    }
    for (uint32_t i = 0; i < results.count; i++) {
        print_separator(p, i);
        tn_print_affine_expr(p, map->items[results.first + i], leaves);
    }
}

typedef struct {
    const Unit *unit;
    OpId op;
    uint32_t first[2]; /* the operand for the first dimension, and for the first symbol */
    uint32_t seen[2];  /* how many of each have appeared */
} Reading;

/* The parser numbers inputs as it meets them. MLIR's also stops at the `#` of a name that it has
 * met before, so one of a pack of results, such as %r#1, can appear only once. */
static bool reads_back(Reading *reading, const Attr *node)
{
    if (node->kind != AFFINE_DIM && node->kind != AFFINE_SYMBOL) {
        for (uint32_t i = 0; i < node->item_count; i++)
            if (!reads_back(reading, node->items[i]))
                return false;
        return true;
    }
    bool is_symbol = node->kind == AFFINE_SYMBOL;
    if (node->number >= reading->seen[is_symbol])
        return node->number == reading->seen[is_symbol]++;
    uint32_t place = reading->first[is_symbol] + (uint32_t)node->number;
    return !value_at(reading->unit, op_operand(reading->unit, reading->op, place))->packed;
}

static bool share_name(const Unit *u, ValueId a, ValueId b)
{
    const Value *one = value_at(u, a), *other = value_at(u, b);
    return one == other || (one->packed && other->packed && one->owner == other->owner);
}

bool tn_value_map_fits(const Unit *u, OpId op, const Attr *map, uint32_t first)
{
    Reading reading = {u, op, .first = {first, first + map_dim_count(map)}};
    uint32_t count = map_input_count(map);
    if (count > MAX_VALUE_MAP_INPUTS || !reads_back(&reading, map) ||
        reading.seen[0] + reading.seen[1] != count)
        return false;
    /* Two inputs with one name would be read as one. */
    for (uint32_t i = first; i < first + count; i++)
        for (uint32_t k = first; k < i; k++)
            if (share_name(u, op_operand(u, op, i), op_operand(u, op, k)))
                return false;
    return true;
}

bool tn_verify_map_inputs(Verifier *v, const Unit *u, OpId op, const Attr *map, uint32_t count)
{
    return count == map_input_count(map) ||
           tn_verify_error(v, u, op, "has %u operands for %s, which takes %u", count, spell(v, map),
                           map_input_count(map));
}

/* affine_applied(map-or-set, operands) */
static bool parse_applied(Parser *p, Draft *d, const Call *call)
{
    const char *start = p->at;
    const Attr *map = tn_parse_form(p, &d->def->attrs.at[call_part(call, 0).index]);
    if (!attr_is(map, ATTR_MAP) && !attr_is(map, ATTR_SET))
        return tn_parse_error(p, start, "expected an affine map or set");
    *draft_attr(d, call, 0) = map;
    return tn_parse_map_operands(p, map, &draft_operands(d, call, 1)->refs);
}

static void print_applied(Printer *p, const Unit *u, OpId op, const Call *call)
{
    tn_print_applied_map(p, u, op, call_attr(u, op, call, 0), call_span(u, op, call, 1).first);
}

static bool verify_applied(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    return tn_verify_map_inputs(v, u, op, call_attr(u, op, call, 0),
                                call_span(u, op, call, 1).count);
}

/* affine_one_result(map) */
static bool verify_one_result(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    return call_attr(u, op, call, 0)->item_count == 1 ||
           tn_verify_error(v, u, op, "needs a map with one result");
}

/* affine_basis(basis, indices): the outermost index needs no size. */
static bool verify_basis(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    uint32_t sizes = call_attr(u, op, call, 0)->int_count, count = call_span(u, op, call, 1).count;
    return count == sizes || count == sizes + 1 ||
           tn_verify_error(v, u, op, "has %u indices for a basis of %u sizes", count, sizes);
}

/* affine_disjoint(flag): a keyword, for a flag that MLIR writes as a unit or as a boolean. */
static bool parse_disjoint(Parser *p, Draft *d, const Call *call)
{
    if (accept_token(p, "disjoint"))
        *draft_attr(d, call, 0) = tn_unit_attr(p->ctx);
    return true;
}

static void print_disjoint(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const Attr *flag = call_attr(u, op, call, 0);
    if (flag && (flag->kind == ATTR_UNIT || flag->number))
        print(p, "disjoint");
}

static bool verify_disjoint(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *flag = call_attr(u, op, call, 0);
    return !flag || flag->kind == ATTR_UNIT ||
           (flag->kind == ATTR_INTEGER && flag->type == v->ctx->bool_type) ||
           tn_verify_error(v, u, op, "attribute 'disjoint' must be a unit or a boolean");
}

const Hook tn_affine_map_hooks[] = {
    {"affine_applied", parse_applied, print_applied, .verify = verify_applied},
    {"affine_one_result", .verify = verify_one_result},
    {"affine_basis", .verify = verify_basis},
    {"affine_disjoint", parse_disjoint, print_disjoint, .verify = verify_disjoint},
    {0},
};
