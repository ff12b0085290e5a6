/* scf_parallel.c: the syntax and rules of scf's parallel loops and their reductions. */
#include "dialect/loop.h"
#include "dialect/mixed.h"

enum { LOWER, UPPER, STEP, RANGE_PARTS };
static const char *const RANGE_WORDS[RANGE_PARTS] = {"=", "to", "step"};

static void print_range_word(Printer *p, uint32_t part)
{
    print_char(p, ' ');
    print(p, RANGE_WORDS[part]);
    print_char(p, ' ');
}

static bool ragged_range(Verifier *v, const Unit *u, OpId op)
{
    return tn_verify_error(v, u, op, "needs two bounds and a step for each counter");
}

/* scf_parallel(lower, upper, step, inits, results, body) */
enum { INITS = RANGE_PARTS, RESULTS, BODY };

/* parallel ::= counters '=' values 'to' values 'step' values ('init' values)? ('->' types)? region
 */
static bool parse_parallel(Parser *p, Draft *d, const Call *call)
{
    Arguments counters = {0};
    tn_parse_counters(p, &counters);
    for (uint32_t part = 0; part < RANGE_PARTS; part++)
        if (tn_expect(p, RANGE_WORDS[part]))
            tn_parse_enclosed_values(p, "()", &draft_operands(d, call, part)->refs);
    if (accept_token(p, "init"))
        tn_parse_enclosed_values(p, "()", &draft_operands(d, call, INITS)->refs);
    if (accept_token(p, "->"))
        tn_parse_result_types(p, draft_results(d, call, RESULTS));
    return tn_parse_region(p, d, call_part(call, BODY).index, counters);
}

static void print_parallel(Printer *p, const Unit *u, OpId op, const Call *call)
{
    uint32_t place = call_part(call, BODY).index;
    tn_print_counters(p, u, op_entry_block(u, op, place),
                      (Span){0, call_span(u, op, call, STEP).count});
    for (uint32_t part = 0; part < RANGE_PARTS; part++) {
        print_range_word(p, part);
        tn_print_enclosed(p, u, op, "(", call_span(u, op, call, part), ')');
    }
    if (call_span(u, op, call, INITS).count) {
        print(p, " init (");
        tn_print_group(p, u, op, call_part(call, INITS));
        print(p, ") -> ");
        tn_print_span_result_types(p, u, op, REF_RESULT, call_span(u, op, call, RESULTS));
    }
    print_char(p, ' ');
    tn_print_region(p, u, op, place, 0);
}

static bool verify_parallel(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    uint32_t count = call_span(u, op, call, STEP).count;
    BlockId body = op_entry_block(u, op, call_part(call, BODY).index);
    OpId reduce = block_at(u, body)->last;
    if (!count)
        return tn_verify_error(v, u, op, "needs at least one counter");
    if (call_span(u, op, call, LOWER).count != count ||
        call_span(u, op, call, UPPER).count != count)
        return ragged_range(v, u, op);
    Span reduced = {0, op_operand_count(u, reduce)};
    return tn_verify_counters(v, u, op, body, count, (Types){0}) &&
           tn_verify_passed(
               v, u, reduce, tn_span_types(v->scratch, u, reduce, REF_OPERAND, reduced),
               tn_group_types(v->scratch, u, op, call_part(call, RESULTS)), "the list of results");
}

/* scf_reductions(operands): each has a region that makes one value of its type out of two. */
static bool verify_reductions(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    Types types = tn_group_types(v->scratch, u, op, call_part(call, 0));
    if (types.count != op_region_count(u, op))
        return tn_verify_error(v, u, op, "needs one region for each operand");
    for (uint32_t i = 0; i < types.count; i++) {
        const Type *pair[] = {types.at[i], types.at[i]};
        BlockId body = op_entry_block(u, op, i);
        OpId last = block_at(u, body)->last;
        if (!tn_verify_passed(v, u, op, (Types){pair, 2, 2}, tn_argument_types(v->scratch, u, body),
                              "its region"))
            return false;
        if (!types_match(op_operand_type(u, last, 0), types.at[i]))
            return tn_verify_error(v, u, last, "must return %s", spell(v, types.at[i]));
    }
    return true;
}

/* With no region before it, a dictionary would be read as one. */
static bool reductions_fit(const Unit *u, OpId op, const Call *call)
{
    (void)call;
    return op_region_count(u, op) || !op_extra(u, op)->discardable;
}

/* scf_forall(lower-values, lower-numbers, upper-values, upper-numbers, step-values, step-numbers,
 *            outputs, results, body) */
enum { OUTPUTS = 2 * RANGE_PARTS, FORALL_RESULTS, FORALL_BODY };

static const Attr *range_numbers(const Unit *u, OpId op, const Call *call, uint32_t part)
{
    return call_attr(u, op, call, 2 * part + 1);
}

/* What a loop that gives only its upper bounds has for the other parts. */
static int64_t implied_number(uint32_t part)
{
    return part == STEP ? 1 : 0;
}

/* forall ::= counters ('in' mixed | '=' mixed 'to' mixed 'step' mixed)
 *            ('shared_outs' assignments '->' types)? region */
static bool parse_forall(Parser *p, Draft *d, const Call *call)
{
    Arguments arguments = {0};
    tn_parse_counters(p, &arguments);
    bool is_normal = accept_token(p, "in");
    for (uint32_t part = 0; part < RANGE_PARTS; part++) {
        Ints numbers = {0};
        if (is_normal ? part == UPPER : tn_expect(p, RANGE_WORDS[part]))
            tn_parse_mixed(p, "()", &draft_operands(d, call, 2 * part)->refs, &numbers);
        else
            while (numbers.count < arguments.count)
                VEC_PUSH(p->arena, numbers, implied_number(part));
        *draft_attr(d, call, 2 * part + 1) =
            tn_integers_attr(p->ctx, p->ctx->i64_type, numbers.at, numbers.count);
    }
    return tn_parse_carried(p, "shared_outs", &arguments, &draft_operands(d, call, OUTPUTS)->refs,
                            draft_results(d, call, FORALL_RESULTS)) &&
           tn_parse_region(p, d, call_part(call, FORALL_BODY).index, arguments);
}

static bool is_implied(const Unit *u, OpId op, const Call *call, uint32_t part)
{
    const Attr *numbers = range_numbers(u, op, call, part);
    for (uint32_t i = 0; i < numbers->int_count; i++)
        if (numbers->ints[i] != implied_number(part))
            return false;
    return true;
}

static void print_forall(Printer *p, const Unit *u, OpId op, const Call *call)
{
    uint32_t place = call_part(call, FORALL_BODY).index;
    BlockId body = op_entry_block(u, op, place);
    bool is_normal = is_implied(u, op, call, LOWER) && is_implied(u, op, call, STEP);
    tn_print_counters(p, u, body, (Span){0, range_numbers(u, op, call, UPPER)->int_count});
    for (uint32_t part = 0; part < RANGE_PARTS; part++) {
        if (!is_normal)
            print_range_word(p, part);
        else if (part == UPPER)
            print(p, " in ");
        else
            continue;
        tn_print_mixed(p, u, op, "()", call_span(u, op, call, 2 * part),
                       range_numbers(u, op, call, part));
    }
    tn_print_carried(p, u, op, "shared_outs", body, call_span(u, op, call, OUTPUTS));
    print_char(p, ' ');
    tn_print_region(p, u, op, place, 0);
}

static bool verify_forall(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    uint32_t count = range_numbers(u, op, call, UPPER)->int_count;
    for (uint32_t part = 0; part < RANGE_PARTS; part++) {
        if (range_numbers(u, op, call, part)->int_count != count)
            return ragged_range(v, u, op);
        if (!tn_verify_mixed(v, u, op, call_part(call, 2 * part), call_part(call, 2 * part + 1)))
            return false;
    }
    return tn_verify_counters(v, u, op, op_entry_block(u, op, call_part(call, FORALL_BODY).index),
                              count, tn_group_types(v->scratch, u, op, call_part(call, OUTPUTS)));
}

const Hook tn_scf_parallel_hooks[] = {
    {"scf_parallel", parse_parallel, print_parallel, .verify = verify_parallel},
    {"scf_reductions", .fits = reductions_fit, .verify = verify_reductions},
    {"scf_forall", parse_forall, print_forall, .verify = verify_forall},
    {0},
};
