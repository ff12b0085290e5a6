/* affine_for.c: the syntax and rules of affine.for. */
#include "dialect/affine_map.h"
#include "dialect/loop.h"

/* affine_for(lower-map, lower-operands, upper-map, upper-operands, step, inits, results, body) */
enum { STEP = 4, INITS, RESULTS, BODY };

static const Attr *leaf_map(Context *ctx, AttrKind kind, int64_t number)
{
    const Attr *leaf = tn_affine_leaf(ctx, kind, number);
    return tn_affine_map(ctx, 0, kind == AFFINE_SYMBOL, &leaf, 1);
}

/* bound ::= ('max' | 'min')? (value | integer | map operands) */
static bool parse_bound(Parser *p, Draft *d, const Call *call, uint32_t bound)
{
    const Attr **map = draft_attr(d, call, bound);
    DraftGroup *operands = draft_operands(d, call, bound + 1);
    bool combines = accept_token(p, combiner_of(bound));
    if (peek_char(p, '%')) {
        *map = leaf_map(p->ctx, AFFINE_SYMBOL, 0);
        return tn_parse_operand(p, operands, NULL);
    }
    const char *start = p->at;
    const Attr *given = tn_parse_attr_of_type(p, p->ctx->index_type);
    if (attr_is(given, ATTR_INTEGER) && !given->text.size) {
        *map = leaf_map(p->ctx, AFFINE_CONSTANT, given->number);
        return true;
    }
    if (!attr_is(given, ATTR_MAP))
        return tn_parse_error(p, start, "expected a value, an integer or a map as a bound");
    if (given->item_count > 1 && !combines)
        return tn_parse_error(p, start, "a bound with several results needs '%s' before it",
                              combiner_of(bound));
    *map = given;
    return tn_parse_map_operands(p, given, &operands->refs);
}

/* for ::= '%i' '=' bound 'to' bound ('step' integer)? ('iter_args' assignments '->' types)?
 *         region */
static bool parse_for(Parser *p, Draft *d, const Call *call)
{
    Arguments arguments = {0};
    int64_t step = 1;
    if (!tn_parse_argument(p, &arguments, 0) || !expect_char(p, '=') ||
        !parse_bound(p, d, call, LOWER) || !tn_expect(p, "to") || !parse_bound(p, d, call, UPPER) ||
        (accept_token(p, "step") && !tn_parse_integer(p, &step)))
        return false;
    if (step < 0)
        return tn_parse_error(p, d->at, "a loop's step cannot be negative");
    arguments.at[0].type = p->ctx->index_type;
    *draft_attr(d, call, STEP) = tn_integer_attr(p->ctx, p->ctx->index_type, step);
    return tn_parse_carried(p, "iter_args", &arguments, &draft_operands(d, call, INITS)->refs,
                            draft_results(d, call, RESULTS)) &&
           tn_parse_region(p, d, call_part(call, BODY).index, arguments);
}

static void print_bound(Printer *p, const Unit *u, OpId op, const Call *call, uint32_t bound)
{
    const Attr *map = call_attr(u, op, call, bound), *first = map->items[0];
    Span operands = call_span(u, op, call, bound + 1);
    if (map->item_count > 1) {
        print(p, combiner_of(bound));
        print_char(p, ' ');
        tn_print_applied_map(p, u, op, map, operands.first);
    } else if (first->kind == AFFINE_CONSTANT && !operands.count) {
        tn_print_integer(p, first->number);
    } else if (first->kind == AFFINE_SYMBOL && operands.count == 1) {
        tn_print_operands(p, u, op, operands);
    } else {
        tn_print_applied_map(p, u, op, map, operands.first);
    }
}

static void print_for(Printer *p, const Unit *u, OpId op, const Call *call)
{
    BlockId body = op_entry_block(u, op, call_part(call, BODY).index);
    int64_t step = call_attr(u, op, call, STEP)->number;
    tn_print_value(p, u, block_argument(u, body, 0));
    print(p, " = ");
    print_bound(p, u, op, call, LOWER);
    print(p, " to ");
    print_bound(p, u, op, call, UPPER);
    if (step != 1) {
        print(p, " step ");
        tn_print_integer(p, step);
    }
    tn_print_carried(p, u, op, "iter_args", body, call_span(u, op, call, INITS));
    print_char(p, ' ');
    tn_print_region(p, u, op, call_part(call, BODY).index, 0);
}

/* MLIR refuses a negative step only in the custom form. */
static bool for_fits(const Unit *u, OpId op, const Call *call)
{
    return call_attr(u, op, call, STEP)->number >= 0;
}

static bool verify_bound(Verifier *v, const Unit *u, OpId op, const Call *call, uint32_t bound)
{
    const Attr *map = call_attr(u, op, call, bound);
    if (!map->item_count)
        return tn_verify_error(v, u, op, "needs at least one result in '%.*s'",
                               TEXT_ARG(call_part(call, bound).name));
    return tn_verify_map_inputs(v, u, op, map, call_span(u, op, call, bound + 1).count);
}

static bool verify_for(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    return verify_bound(v, u, op, call, LOWER) && verify_bound(v, u, op, call, UPPER) &&
           tn_verify_counters(v, u, op, op_entry_block(u, op, call_part(call, BODY).index), 1,
                              tn_group_types(v->scratch, u, op, call_part(call, INITS)));
}

const Hook tn_affine_for_hooks[] = {
    {"affine_for", parse_for, print_for, for_fits, .verify = verify_for},
    {0},
};
