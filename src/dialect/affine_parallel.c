/* affine_parallel.c: the syntax and rules of affine.parallel. All lower bounds share one map, and
 * so do all upper bounds. A dense constant says how many of a map's results bound each counter. */
#include <stdlib.h>

#include "dialect/affine_map.h"
#include "dialect/loop.h"

/* affine_parallel(lower-map, lower-groups, upper-map, upper-groups, operands, steps, reductions,
 *                 results, body) */
enum { OPERANDS = 4, STEPS, REDUCTIONS, RESULTS, BODY };

/* The word at this place in the op's `data reductions`, or empty text. */
static Text reduction_name(const OpDef *def, int64_t kind)
{
    const char *at = tn_def_data(def, "reductions").at;
    for (; *at && kind; at++)
        kind -= *at == ' ';
    return (Text){at, strcspn(at, " ")};
}

/* dense<>, dense<1> or dense<[2, 1]>, as MLIR spells them. */
static const Attr *groups_attr(Parser *p, Ints sizes)
{
    bool is_splat = true;
    VEC_EACH(const int64_t, size, sizes)
        is_splat &= *size == sizes.at[0];
    uint32_t listed = is_splat && sizes.count ? 1 : sizes.count;
    size_t room = sizeof "dense<[]>" + listed * sizeof ", 4294967295";
    char *text = tn_store_grow(p->ctx, NULL, 0, room);
    Printer out = {text, text, text + room, .ctx = p->ctx};
    print(&out, "dense<");
    if (!is_splat)
        tn_print_integers(&out, sizes.at, listed);
    else if (listed)
        tn_print_integer(&out, sizes.at[0]);
    print_char(&out, '>');
    int64_t count = sizes.count;
    const Type *type = tn_shaped_type(p->ctx, TYPE_TENSOR, p->ctx->i32_type, &count, 1);
    return tn_parse_intern(
        p, &(Attr){.kind = ATTR_ELEMENTS, .type = type, .text = text_between(text, out.at)});
}

/* The size at `*at` in such a constant, or 0 if it is spelled in any other way. Moves on to the
 * next size, but stays on the last, which is how a splat repeats. */
static uint32_t next_group(const char **at)
{
    const char *digits = *at + (**at == '[');
    char *end = NULL;
    unsigned long size = is_digit(*digits) ? strtoul(digits, &end, 10) : 0;
    if (!size || size > INT32_MAX || is_word_char(*end))
        return 0;
    if (*end == ',')
        *at = end + strlen(", ");
    return (uint32_t)size;
}

static const char *first_group(const Attr *groups)
{
    return groups->text.at + strlen("dense<");
}

/* Linear in the values of one loop's bounds, which are as few as a loop nest is deep. */
static int64_t merge_value(Parser *p, ValueRefs *values, ValueRef value)
{
    if (tn_find_value_ref(values, value) < 0)
        VEC_PUSH(p->arena, *values, value);
    return tn_find_value_ref(values, value);
}

/* An expression over the values of `from`, numbered by those of `into`. */
static const Attr *renumber(Parser *p, const Attr *expr, const AffineValueMap *from,
                            AffineValueMap *into)
{
    if (expr->kind == AFFINE_DIM)
        return tn_affine_leaf(p->ctx, AFFINE_DIM,
                              merge_value(p, &into->dims, from->dims.at[expr->number]));
    if (expr->kind == AFFINE_SYMBOL)
        return tn_affine_leaf(p->ctx, AFFINE_SYMBOL,
                              merge_value(p, &into->symbols, from->symbols.at[expr->number]));
    const Attr *sides[2];
    for (uint32_t i = 0; i < expr->item_count; i++)
        sides[i] = renumber(p, expr->items[i], from, into);
    Attr key = {.kind = expr->kind, .items = sides, .item_count = expr->item_count};
    return expr->item_count ? tn_parse_intern(p, &key) : expr;
}

/* group ::= expression | ('max' | 'min') '(' expressions ')'
 * Each is read by itself, since a value may be a dimension in one and a symbol in the next. */
static uint32_t parse_group(Parser *p, uint32_t bound, AffineValueMap *map)
{
    AffineValueMap group = {0};
    if (accept_token(p, combiner_of(bound)))
        tn_parse_value_exprs(p, "()", &group);
    else
        VEC_PUSH(p->arena, group.results, tn_parse_value_expr(p, &group.dims, &group.symbols));
    for (uint32_t i = 0; i < group.results.count && !p->failed; i++) {
        const Attr *result = renumber(p, group.results.at[i], &group, map);
        VEC_PUSH(p->arena, map->results, result);
    }
    return group.results.count;
}

static bool parse_bounds(Parser *p, Draft *d, const Call *call, uint32_t bound)
{
    AffineValueMap map = {0};
    Ints sizes = {0};
    FOR_EACH_LISTED(p, "()")
        VEC_PUSH(p->arena, sizes, parse_group(p, bound, &map));
    *draft_attr(d, call, bound) =
        tn_finish_value_map(p, &map, &draft_operands(d, call, OPERANDS)->refs);
    *draft_attr(d, call, bound + 1) = groups_attr(p, sizes);
    return !p->failed;
}

static bool parse_reduction(Parser *p, const OpDef *def, int64_t *kind)
{
    const char *start = p->at;
    Text name;
    if (!tn_parse_string(p, &name))
        return false;
    for (*kind = 0; reduction_name(def, *kind).size; ++*kind)
        if (text_equal(name, reduction_name(def, *kind)))
            return true;
    return tn_parse_error(p, start, "'%.*s' is not a kind of reduction", TEXT_ARG(name));
}

static bool parse_step(Parser *p, const OpDef *def, int64_t *step)
{
    (void)def;
    const char *start = p->at;
    AffineValueMap map = {0};
    const Attr *expr = tn_parse_value_expr(p, &map.dims, &map.symbols);
    return expr && ((*step = tn_affine_constant(expr)) != DYNAMIC ||
                    tn_parse_error(p, start, "a step must be a constant"));
}

/* `keyword(item, ...)` as an array of integers; or `ones` ones, if the keyword is not next. */
static const Attr *parse_clause(Parser *p, const OpDef *def, const char *keyword,
                                bool (*parse)(Parser *, const OpDef *, int64_t *), uint32_t ones)
{
    Attrs items = {0};
    if (!accept_token(p, keyword)) {
        while (items.count < ones)
            VEC_PUSH(p->arena, items, tn_integer_attr(p->ctx, p->ctx->i64_type, 1));
    } else {
        FOR_EACH_LISTED(p, "()") {
            int64_t value = 0;
            parse(p, def, &value);
            VEC_PUSH(p->arena, items, tn_integer_attr(p->ctx, p->ctx->i64_type, value));
        }
    }
    return tn_array_attr(p->ctx, items.at, items.count);
}

/* parallel ::= counters '=' '(' groups ')' 'to' '(' groups ')' ('step' '(' expressions ')')?
 *              ('reduce' '(' strings ')')? ('->' types)? region */
static bool parse_parallel(Parser *p, Draft *d, const Call *call)
{
    Arguments counters = {0};
    if (!tn_parse_counters(p, &counters) || !expect_char(p, '=') ||
        !parse_bounds(p, d, call, LOWER) || !tn_expect(p, "to") || !parse_bounds(p, d, call, UPPER))
        return false;
    *draft_attr(d, call, STEPS) = parse_clause(p, d->def, "step", parse_step, counters.count);
    *draft_attr(d, call, REDUCTIONS) = parse_clause(p, d->def, "reduce", parse_reduction, 0);
    return (!accept_token(p, "->") || tn_parse_result_types(p, draft_results(d, call, RESULTS))) &&
           tn_parse_region(p, d, call_part(call, BODY).index, counters);
}

static uint32_t first_operand(const Unit *u, OpId op, const Call *call, uint32_t bound)
{
    return bound == LOWER ? 0 : map_input_count(call_attr(u, op, call, LOWER));
}

static void print_bounds(Printer *p, const Unit *u, OpId op, const Call *call, uint32_t bound)
{
    const Attr *map = call_attr(u, op, call, bound);
    const char *at = first_group(call_attr(u, op, call, bound + 1));
    print_char(p, '(');
    for (Span group = {0}; group.first < map->item_count; group.first += group.count) {
        group.count = next_group(&at);
        print_separator(p, group.first);
        if (group.count > 1) {
            print(p, combiner_of(bound));
            print_char(p, '(');
        }
        tn_print_value_exprs(p, u, op, map, first_operand(u, op, call, bound), group);
        print(p, group.count > 1 ? ")" : "");
    }
    print_char(p, ')');
}

static void print_steps(Printer *p, const Attr *steps)
{
    bool all_one = true;
    for (uint32_t i = 0; i < steps->item_count; i++)
        all_one &= steps->items[i]->number == 1;
    if (all_one)
        return;
    for (uint32_t i = 0; i < steps->item_count; i++) {
        print(p, i ? ", " : " step (");
        tn_print_integer(p, steps->items[i]->number);
    }
    print_char(p, ')');
}

static void print_parallel(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const Attr *steps = call_attr(u, op, call, STEPS), *kinds = call_attr(u, op, call, REDUCTIONS);
    uint32_t place = call_part(call, BODY).index;
    tn_print_counters(p, u, op_entry_block(u, op, place), (Span){0, steps->item_count});
    print(p, " = ");
    print_bounds(p, u, op, call, LOWER);
    print(p, " to ");
    print_bounds(p, u, op, call, UPPER);
    print_steps(p, steps);
    for (uint32_t i = 0; i < kinds->item_count; i++) {
        print(p, i ? ", " : " reduce (");
        tn_print_string(p, reduction_name(op_def(u, op), kinds->items[i]->number));
    }
    if (kinds->item_count) {
        print(p, ") -> (");
        tn_print_group_types(p, u, op, call_part(call, RESULTS));
        print_char(p, ')');
    }
    print_char(p, ' ');
    tn_print_region(p, u, op, place, 0);
}

static bool bounds_fit(const Unit *u, OpId op, const Call *call, uint32_t bound)
{
    const Attr *map = call_attr(u, op, call, bound), *groups = call_attr(u, op, call, bound + 1);
    if (groups->type->kind != TYPE_TENSOR || type_rank(groups->type) != 1 ||
        groups->type->item_count || !text_starts_with(groups->text, text_of("dense<")))
        return false;
    const char *at = first_group(groups);
    uint64_t total = 0;
    for (int64_t i = 0; i < groups->type->ints[0]; i++) {
        uint32_t size = next_group(&at);
        if (!size)
            return false;
        total += size;
    }
    return total == map->item_count &&
           tn_value_map_fits(u, op, map, first_operand(u, op, call, bound));
}

static bool parallel_fits(const Unit *u, OpId op, const Call *call)
{
    return bounds_fit(u, op, call, LOWER) && bounds_fit(u, op, call, UPPER);
}

static bool is_group_list(const Verifier *v, const Attr *groups, uint32_t count)
{
    return groups->kind == ATTR_ELEMENTS && type_is_ranked(groups->type) &&
           groups->type->type == v->ctx->i32_type && tn_element_count(groups->type) == count;
}

static bool holds_integers(const Verifier *v, const Attr *array, uint64_t most)
{
    for (uint32_t i = 0; i < array->item_count; i++) {
        const Attr *item = array->items[i];
        if (item->kind != ATTR_INTEGER || item->type != v->ctx->i64_type ||
            (uint64_t)item->number > most)
            return false;
    }
    return true;
}

static bool verify_reductions(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *kinds = call_attr(u, op, call, REDUCTIONS);
    Types results = tn_group_types(v->scratch, u, op, call_part(call, RESULTS));
    int64_t last = 0;
    while (reduction_name(op_def(u, op), last + 1).size)
        last++;
    if (kinds->item_count != results.count || !holds_integers(v, kinds, (uint64_t)last))
        return tn_verify_error(v, u, op, "needs one kind of reduction for each result");
    OpId yield = block_at(u, op_entry_block(u, op, call_part(call, BODY).index))->last;
    return tn_verify_passed(v, u, yield,
                            tn_group_types(v->scratch, u, yield, op_def(u, yield)->yields), results,
                            "the list of results");
}

static bool verify_parallel(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *steps = call_attr(u, op, call, STEPS);
    uint32_t count = steps->item_count, operands = call_span(u, op, call, OPERANDS).count;
    uint32_t inputs = map_input_count(call_attr(u, op, call, LOWER)) +
                      map_input_count(call_attr(u, op, call, UPPER));
    if (!holds_integers(v, steps, UINT64_MAX) ||
        !is_group_list(v, call_attr(u, op, call, LOWER + 1), count) ||
        !is_group_list(v, call_attr(u, op, call, UPPER + 1), count))
        return tn_verify_error(v, u, op, "needs two bounds and a step for each counter");
    if (operands != inputs)
        return tn_verify_error(v, u, op, "has %u operands, but its bounds take %u", operands,
                               inputs);
    return tn_verify_counters(v, u, op, op_entry_block(u, op, call_part(call, BODY).index), count,
                              (Types){0}) &&
           verify_reductions(v, u, op, call);
}

const Hook tn_affine_parallel_hooks[] = {
    {"affine_parallel", parse_parallel, print_parallel, parallel_fits, .verify = verify_parallel},
    {0},
};
