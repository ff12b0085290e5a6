/* fortran_control.c: the syntax of the loops and the multiway branches of Flang's FIR. */
#include "dialect/loop.h"

enum { LOWER, UPPER, STEP, REDUCED, INITS, RESULTS, BODY, UNORDERED, FINAL };

/* counter ::= '%i' '=' value 'to' value 'step' value */
static bool parse_counter(Parser *p, Draft *d, const Call *call, Arguments *arguments)
{
    static const char *const BEFORE[] = {"=", "to", "step"};
    if (!tn_parse_argument(p, arguments, 0))
        return false;
    arguments->at[0].type = p->ctx->index_type;
    for (uint32_t bound = LOWER; bound <= STEP; bound++)
        if (!tn_expect(p, BEFORE[bound]) ||
            !tn_parse_operand(p, draft_operands(d, call, bound), NULL))
            return false;
    return true;
}

static void print_counter(Printer *p, const Unit *u, OpId op, const Call *call, BlockId body)
{
    static const char *const BEFORE[] = {" = ", " to ", " step "};
    tn_print_value(p, u, block_argument(u, body, 0));
    for (uint32_t bound = LOWER; bound <= STEP; bound++) {
        print(p, BEFORE[bound]);
        tn_print_group(p, u, op, call_part(call, bound));
    }
}

static bool has_no_more_attrs(const Unit *u, OpId op)
{
    return !op_extra(u, op)->discardable && !op_extra(u, op)->properties;
}

/* In both loops, the results and the body are the two arguments after the initial values. */
static bool verify_carried(Verifier *v, const Unit *u, OpId op, const Call *call, uint32_t inits,
                           bool has_final)
{
    BlockId body = op_entry_block(u, op, call_part(call, inits + 2).index);
    Types carried = tn_group_types(v->scratch, u, op, call_part(call, inits));
    uint32_t wanted = carried.count + has_final;
    return tn_verify_counters(v, u, op, body, 1, carried) &&
           (call_span(u, op, call, inits + 1).count == wanted ||
            tn_verify_error(v, u, op, "needs %u result%s", wanted, wanted == 1 ? "" : "s"));
}

/* The results may start with the counter's last value, which has no initial one. */
static bool parse_carried(Parser *p, Draft *d, const Call *call, Arguments *arguments)
{
    DraftGroup *inits = draft_operands(d, call, INITS);
    Types *results = draft_results(d, call, RESULTS);
    if (accept_token(p, "iter_args") && !tn_parse_assignments(p, arguments, &inits->refs))
        return false;
    if (accept_token(p, "->") && !tn_parse_result_types(p, results))
        return false;
    bool has_final = results->count == inits->refs.count + 1;
    if (has_final)
        *draft_attr(d, call, FINAL) = tn_unit_attr(p->ctx);
    for (uint32_t i = has_final; i < results->count; i++)
        VEC_PUSH(p->arena, inits->types, results->at[i]);
    return tn_type_arguments(p, *arguments, 1, inits->types);
}

/* do_loop ::= counter 'unordered'? ('iter_args' assignments)? ('->' types)? ('attributes' dict)?
 *             region */
static bool parse_do_loop(Parser *p, Draft *d, const Call *call)
{
    Arguments arguments = {0};
    if (!parse_counter(p, d, call, &arguments))
        return false;
    if (accept_token(p, "unordered"))
        *draft_attr(d, call, UNORDERED) = tn_unit_attr(p->ctx);
    return parse_carried(p, d, call, &arguments) && tn_parse_keyword_attr_dict(p, d) &&
           tn_parse_region(p, d, call_part(call, BODY).index, arguments);
}

static void print_do_loop(Printer *p, const Unit *u, OpId op, const Call *call)
{
    BlockId body = op_entry_block(u, op, call_part(call, BODY).index);
    Span inits = call_span(u, op, call, INITS), results = call_span(u, op, call, RESULTS);
    print_counter(p, u, op, call, body);
    if (call_attr(u, op, call, UNORDERED))
        print(p, " unordered");
    if (inits.count) {
        print(p, " iter_args");
        tn_print_assignments(p, u, op, body, inits);
    }
    if (results.count) {
        print(p, inits.count ? " -> (" : " -> ");
        tn_print_group_types(p, u, op, call_part(call, RESULTS));
    }
    print(p, inits.count ? ") " : " ");
    tn_print_region(p, u, op, call_part(call, BODY).index, 0);
}

/* Reductions and further attributes are left to the generic form. */
static bool do_loop_fits(const Unit *u, OpId op, const Call *call)
{
    return !call_span(u, op, call, REDUCED).count && has_no_more_attrs(u, op);
}

static bool verify_do_loop(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    return verify_carried(v, u, op, call, INITS, call_attr(u, op, call, FINAL));
}

enum { WHILE_INITS = STEP + 1, WHILE_RESULTS, WHILE_BODY, WHILE_FINAL };

/* iterate_while ::= '(' counter ')' 'and' assignments ('iter_args' assignments)? ('->' types)?
 *                   ('attributes' dict)? region
 * The first value that it carries says whether to go on. Its type is listed only after that of the
 * counter's last value. */
static bool parse_iterate_while(Parser *p, Draft *d, const Call *call)
{
    Arguments arguments = {0};
    DraftGroup *inits = draft_operands(d, call, WHILE_INITS);
    Types listed = {0}, *results = draft_results(d, call, WHILE_RESULTS);
    if (!expect_char(p, '(') || !parse_counter(p, d, call, &arguments) || !expect_char(p, ')') ||
        !tn_expect(p, "and") || !tn_parse_assignments(p, &arguments, &inits->refs) ||
        (accept_token(p, "iter_args") && !tn_parse_assignments(p, &arguments, &inits->refs)) ||
        (accept_token(p, "->") && !tn_parse_result_types(p, &listed)))
        return false;
    bool has_final = listed.count == inits->refs.count + 1;
    if (has_final)
        *draft_attr(d, call, WHILE_FINAL) = tn_unit_attr(p->ctx);
    else
        VEC_PUSH(p->arena, *results, p->ctx->bool_type);
    VEC_EACH(const Type *, type, listed)
        VEC_PUSH(p->arena, *results, *type);
    for (uint32_t i = has_final; i < results->count; i++)
        VEC_PUSH(p->arena, inits->types, results->at[i]);
    return tn_type_arguments(p, arguments, 1, inits->types) && tn_parse_keyword_attr_dict(p, d) &&
           tn_parse_region(p, d, call_part(call, WHILE_BODY).index, arguments);
}

static void print_iterate_while(Printer *p, const Unit *u, OpId op, const Call *call)
{
    BlockId body = op_entry_block(u, op, call_part(call, WHILE_BODY).index);
    Span inits = call_span(u, op, call, WHILE_INITS),
         listed = call_span(u, op, call, WHILE_RESULTS);
    print_char(p, '(');
    print_counter(p, u, op, call, body);
    print(p, ") and (");
    tn_print_value(p, u, block_argument(u, body, 1));
    print(p, " = ");
    tn_print_value(p, u, op_operand(u, op, inits.first));
    print_char(p, ')');
    if (inits.count > 1) {
        print(p, " iter_args");
        tn_print_assignments(p, u, op, body, (Span){inits.first + 1, inits.count - 1});
    }
    if (!call_attr(u, op, call, WHILE_FINAL))
        listed = (Span){listed.first + 1, listed.count - 1};
    if (listed.count) {
        print(p, " -> (");
        tn_print_span_types(p, u, op, REF_RESULT, listed);
        print_char(p, ')');
    }
    print_char(p, ' ');
    tn_print_region(p, u, op, call_part(call, WHILE_BODY).index, 0);
}

static bool iterate_while_fits(const Unit *u, OpId op, const Call *call)
{
    return call_type(u, op, call, WHILE_INITS) == u->ctx->bool_type && has_no_more_attrs(u, op);
}

static bool verify_iterate_while(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    return verify_carried(v, u, op, call, WHILE_INITS, call_attr(u, op, call, WHILE_FINAL));
}

enum { TAGS, COMPARED, TARGETS, PASSED, PASSED_COUNTS, COMPARED_COUNTS };

/* tagged_cases ::= (tag ',' (value ',')* successor), ... */
static bool parse_cases(Parser *p, Draft *d, const Call *call)
{
    DraftGroup *compared = draft_operands(d, call, COMPARED);
    DraftGroup *passed = draft_operands(d, call, PASSED);
    bool compares = call->args.count > COMPARED_COUNTS;
    Attrs tags = {0};
    Ints compared_counts = {0}, passed_counts = {0};
    do {
        uint32_t compared_before = compared->refs.count, passed_before = passed->refs.count;
        const Attr *tag = tn_parse_attr(p);
        while (expect_char(p, ',') && compares && peek_char(p, '%'))
            tn_parse_operand(p, compared, NULL);
        if (p->failed || !tn_parse_successor_and_operands(p, d, passed))
            return false;
        VEC_PUSH(p->arena, tags, tag);
        VEC_PUSH(p->arena, compared_counts, compared->refs.count - compared_before);
        VEC_PUSH(p->arena, passed_counts, passed->refs.count - passed_before);
    } while (accept_char(p, ','));
    *draft_attr(d, call, TAGS) = tn_array_attr(p->ctx, tags.at, tags.count);
    *draft_attr(d, call, PASSED_COUNTS) = tn_sizes_attr(p->ctx, passed_counts.at, tags.count);
    if (compares)
        *draft_attr(d, call, COMPARED_COUNTS) =
            tn_sizes_attr(p->ctx, compared_counts.at, tags.count);
    return true;
}

static void print_cases(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const Attr *tags = call_attr(u, op, call, TAGS);
    const Attr *counts = named_attr(u, op, call, COMPARED_COUNTS);
    uint32_t compared = call_span(u, op, call, COMPARED).first;
    Span passed = {call_span(u, op, call, PASSED).first, 0};
    for (uint32_t i = 0; i < tags->item_count; i++) {
        print_separator(p, i);
        tn_print_list_item(p, tags->items[i]);
        for (int64_t k = 0; counts && k < counts->ints[i]; k++) {
            print(p, ", ");
            tn_print_value(p, u, op_operand(u, op, compared++));
        }
        print(p, ", ");
        passed.first += passed.count;
        passed.count = (uint32_t)call_attr(u, op, call, PASSED_COUNTS)->ints[i];
        tn_print_successor(p, u, op, i, passed);
    }
}

/* Whether the list shares out that many values among the op's successors. */
static bool shares_out(const Unit *u, OpId op, const Attr *counts, uint32_t total)
{
    int64_t left = total;
    for (uint32_t i = 0; i < counts->int_count; i++)
        left = counts->ints[i] < 0 || left < 0 ? -1 : left - counts->ints[i];
    return counts->int_count == op_successor_count(u, op) && !left;
}

static bool cases_fit(const Unit *u, OpId op, const Call *call)
{
    const Attr *tags = call_attr(u, op, call, TAGS);
    const Attr *counts = named_attr(u, op, call, COMPARED_COUNTS);
    uint32_t compared = call_span(u, op, call, COMPARED).count;
    return attr_is(tags, ATTR_ARRAY) && tags->item_count &&
           tags->item_count == op_successor_count(u, op) &&
           shares_out(u, op, call_attr(u, op, call, PASSED_COUNTS),
                      call_span(u, op, call, PASSED).count) &&
           (counts ? shares_out(u, op, counts, compared) : !compared);
}

const Hook tn_fortran_control_hooks[] = {
    {"do_loop", parse_do_loop, print_do_loop, do_loop_fits, .verify = verify_do_loop},
    {"iterate_while", parse_iterate_while, print_iterate_while, iterate_while_fits,
     .verify = verify_iterate_while},
    {"tagged_cases", parse_cases, print_cases, .fits = cases_fit},
    {0},
};
