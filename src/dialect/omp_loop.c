/* omp_loop.c: OpenMP's nest of loops, and the wrappers that say how it is run. */
#include "dialect/loop.h"

/* omp_loop_nest(lower, upper, step, inclusive, collapse, tiles, body) */
enum { LOWER, UPPER, STEP, INCLUSIVE, COLLAPSE, TILES, BODY };

static bool parse_bounds(Parser *p, const char *word, DraftGroup *group, const Type *type)
{
    if (!tn_expect(p, word) || !tn_parse_enclosed_values(p, "()", &group->refs))
        return false;
    while (group->types.count < group->refs.count)
        VEC_PUSH(p->arena, group->types, type);
    return true;
}

/* collapse ::= 'collapse' '(' number ')'. MLIR keeps no attribute for a single loop. */
static void parse_collapse(Parser *p, Draft *d, const Call *call)
{
    int64_t count = 0;
    if (expect_char(p, '(') && tn_parse_integer(p, &count) && expect_char(p, ')') && count > 1)
        *draft_attr(d, call, COLLAPSE) = tn_integer_attr(p->ctx, p->ctx->i64_type, count);
}

/* tiles ::= 'tiles' '(' number (',' number)* ')' */
static void parse_tiles(Parser *p, Draft *d, const Call *call)
{
    Ints sizes = {0};
    expect_char(p, '(');
    do
        VEC_PUSH(p->arena, sizes, 0);
    while (tn_parse_integer(p, &VEC_LAST(sizes)) && accept_char(p, ','));
    expect_char(p, ')');
    *draft_attr(d, call, TILES) = tn_integers_attr(p->ctx, p->ctx->i64_type, sizes.at, sizes.count);
}

/* nest ::= counters ':' type '=' values 'to' values 'inclusive'? 'step' values collapse? tiles?
 * region */
static bool parse_nest(Parser *p, Draft *d, const Call *call)
{
    Arguments counters = {0};
    const Type *type = tn_parse_counters(p, &counters) ? tn_parse_colon_type(p) : NULL;
    if (!type || !parse_bounds(p, "=", draft_operands(d, call, LOWER), type) ||
        !parse_bounds(p, "to", draft_operands(d, call, UPPER), type))
        return false;
    VEC_EACH(Argument, counter, counters)
        counter->type = type;
    if (accept_token(p, "inclusive"))
        *draft_attr(d, call, INCLUSIVE) = tn_unit_attr(p->ctx);
    if (!parse_bounds(p, "step", draft_operands(d, call, STEP), type))
        return false;
    for (uint32_t part = LOWER; part <= STEP; part++)
        if (draft_operands(d, call, part)->refs.count != counters.count)
            return tn_parse_error(p, d->at,
                                  "this loop needs two bounds and a step for each counter");
    if (accept_token(p, "collapse"))
        parse_collapse(p, d, call);
    if (accept_token(p, "tiles"))
        parse_tiles(p, d, call);
    return !p->failed && tn_parse_region(p, d, call_part(call, BODY).index, counters);
}

static void print_numbers(Printer *p, const char *word, const int64_t *numbers, uint32_t count)
{
    print(p, word);
    for (uint32_t i = 0; i < count; i++) {
        print_separator(p, i);
        tn_print_integer(p, numbers[i]);
    }
    print_char(p, ')');
}

static void print_nest(Printer *p, const Unit *u, OpId op, const Call *call)
{
    uint32_t place = call_part(call, BODY).index;
    const Attr *collapse = call_attr(u, op, call, COLLAPSE), *tiles = call_attr(u, op, call, TILES);
    tn_print_counters(p, u, op_entry_block(u, op, place),
                      (Span){0, call_span(u, op, call, STEP).count});
    print(p, " : ");
    tn_print_type(p, call_type(u, op, call, LOWER));
    tn_print_enclosed(p, u, op, " = (", call_span(u, op, call, LOWER), ')');
    tn_print_enclosed(p, u, op, " to (", call_span(u, op, call, UPPER), ')');
    tn_print_enclosed(p, u, op, call_attr(u, op, call, INCLUSIVE) ? " inclusive step (" : " step (",
                      call_span(u, op, call, STEP), ')');
    if (collapse)
        print_numbers(p, " collapse(", &collapse->number, 1);
    if (tiles)
        print_numbers(p, " tiles(", tiles->ints, tiles->int_count);
    print_char(p, ' ');
    tn_print_region(p, u, op, place, 0);
}

/* The syntax has one type for all the counters and bounds. */
static bool nest_fits(const Unit *u, OpId op, const Call *call)
{
    const Attr *collapse = call_attr(u, op, call, COLLAPSE), *tiles = call_attr(u, op, call, TILES);
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (op_operand_type(u, op, i) != call_type(u, op, call, LOWER))
            return false;
    return (!collapse || collapse->number > 1) && (!tiles || tiles->int_count);
}

static bool verify_nest(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    BlockId body = op_entry_block(u, op, call_part(call, BODY).index);
    if (!call_span(u, op, call, LOWER).count)
        return tn_verify_error(v, u, op, "needs at least one counter");
    return tn_verify_passed(v, u, op, tn_group_types(v->scratch, u, op, call_part(call, LOWER)),
                            tn_argument_types(v->scratch, u, body), "its body");
}

/* omp_wrapper(region) */
static bool verify_wrapper(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Block *body = block_at(u, op_entry_block(u, op, call_part(call, 0).index));
    return (EXISTS(body->first) && SAME(body->first, body->last) &&
            op_region_count(u, body->first)) ||
           tn_verify_error(v, u, op, "must hold exactly one op: a loop, or another wrapper");
}

const Hook tn_omp_loop_hooks[] = {
    {"omp_loop_nest", parse_nest, print_nest, nest_fits, .verify = verify_nest},
    {"omp_wrapper", .verify = verify_wrapper},
    {0},
};
