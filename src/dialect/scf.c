/* scf.c: the syntax and rules of the sequential scf ops. */
#include "dialect/common.h"

/* scf_for(lower, upper, step, inits, results, body) */
enum { LOWER, UPPER, STEP, INITS, RESULTS, BODY };

/* for ::= '%i' '=' value 'to' value 'step' value ('iter_args' assignments '->' types)?
 *         (':' type)? region */
static bool parse_for(Parser *p, Draft *d, const Call *call)
{
    Arguments arguments = {0};
    Types *results = draft_results(d, call, RESULTS);
    if (!tn_parse_argument(p, &arguments, 0) || !expect_char(p, '=') ||
        !tn_parse_operand(p, draft_operands(d, call, LOWER), NULL) || !tn_expect(p, "to") ||
        !tn_parse_operand(p, draft_operands(d, call, UPPER), NULL) || !tn_expect(p, "step") ||
        !tn_parse_operand(p, draft_operands(d, call, STEP), NULL))
        return false;
    if (accept_token(p, "iter_args") &&
        !(tn_parse_assignments(p, &arguments, &draft_operands(d, call, INITS)->refs) &&
          tn_expect(p, "->") && tn_parse_result_types(p, results)))
        return false;
    arguments.at[0].type = accept_char(p, ':') ? tn_parse_type(p) : p->ctx->index_type;
    VEC_PUSH(p->arena, draft_operands(d, call, LOWER)->types, arguments.at[0].type);
    return tn_type_arguments(p, arguments, 1, *results) &&
           tn_parse_region(p, d, call_part(call, BODY).index, arguments);
}

static void print_for(Printer *p, const Unit *u, OpId op, const Call *call)
{
    static const char *const BEFORE[] = {" = ", " to ", " step "};
    BlockId body = op_entry_block(u, op, call_part(call, BODY).index);
    Span inits = call_span(u, op, call, INITS);
    tn_print_value(p, u, block_argument(u, body, 0));
    for (uint32_t bound = LOWER; bound <= STEP; bound++) {
        print(p, BEFORE[bound]);
        tn_print_group(p, u, op, call_part(call, bound));
    }
    if (inits.count) {
        print(p, " iter_args");
        tn_print_assignments(p, u, op, body, inits);
        print(p, " -> (");
        tn_print_group_types(p, u, op, call_part(call, RESULTS));
        print_char(p, ')');
    }
    if (call_type(u, op, call, LOWER) != p->ctx->index_type) {
        print(p, " : ");
        tn_print_type(p, call_type(u, op, call, LOWER));
    }
    print_char(p, ' ');
    tn_print_region(p, u, op, call_part(call, BODY).index, 0);
}

static bool verify_for(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    BlockId body = op_entry_block(u, op, call_part(call, BODY).index);
    return (block_argument_count(u, body) == call_span(u, op, call, INITS).count + 1 &&
            value_type(u, block_argument(u, body, 0)) == call_type(u, op, call, LOWER)) ||
           tn_verify_error(v, u, op,
                           "needs a counter of its bounds' type as its body's first argument");
}

/* scf_while(inits, results, before): assignments? ':' function-type region */
static bool parse_while(Parser *p, Draft *d, const Call *call)
{
    Arguments arguments = {0};
    DraftGroup *inits = draft_operands(d, call, 0);
    if ((peek_char(p, '(') && !tn_parse_assignments(p, &arguments, &inits->refs)) ||
        !expect_char(p, ':'))
        return false;
    const Type *type = tn_parse_function_type(p);
    if (!type)
        return false;
    inits->types = tn_function_inputs(type);
    *draft_results(d, call, 1) = tn_function_results(type);
    return tn_type_arguments(p, arguments, 0, inits->types) &&
           tn_parse_region(p, d, call_part(call, 2).index, arguments);
}

static void print_while(Printer *p, const Unit *u, OpId op, const Call *call)
{
    Span inits = call_span(u, op, call, 0);
    if (inits.count) {
        tn_print_assignments(p, u, op, op_entry_block(u, op, call_part(call, 2).index), inits);
        print_char(p, ' ');
    }
    print(p, ": (");
    tn_print_span_types(p, u, op, REF_OPERAND, inits);
    print(p, ") -> ");
    tn_print_span_result_types(p, u, op, REF_RESULT, call_span(u, op, call, 1));
    print_char(p, ' ');
    tn_print_region(p, u, op, call_part(call, 2).index, 0);
}

/* takes_only(region, group): the region has no arguments beyond one for each of the values. */
static bool verify_takes_only(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    BlockId entry = op_entry_block(u, op, call_part(call, 0).index);
    return tn_verify_passed(v, u, op, tn_group_types(v->scratch, u, op, call_part(call, 1)),
                            tn_argument_types(v->scratch, op_body(u, op), entry), "its region");
}

/* ends_with(region, "name"): for a terminator that is never implicit. The region may be empty. */
static bool verify_ends_with(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Unit *body = op_body(u, op);
    BlockId entry = op_entry_block(u, op, call_part(call, 0).index);
    if (!EXISTS(entry))
        return true;
    OpId last = block_at(body, entry)->last;
    return (EXISTS(last) && text_equal(op_def(body, last)->name, call_part(call, 1).name)) ||
           tn_verify_error(v, u, op, "needs its region '%.*s' to end with '%.*s'",
                           TEXT_ARG(call_part(call, 0).name), TEXT_ARG(call_part(call, 1).name));
}

/* scf_cases(values, regions, default): ('case' integer region)* 'default' region */
static bool parse_index_cases(Parser *p, Draft *d, const Call *call)
{
    Ints values = {0};
    while (accept_token(p, "case")) {
        int64_t value = 0;
        if (!tn_parse_integer(p, &value) ||
            !tn_parse_region(p, d, call_part(call, 1).index + values.count, (Arguments){0}))
            return false;
        VEC_PUSH(p->arena, values, value);
    }
    *draft_attr(d, call, 0) = tn_integers_attr(p->ctx, p->ctx->i64_type, values.at, values.count);
    return tn_expect(p, "default") &&
           tn_parse_region(p, d, call_part(call, 2).index, (Arguments){0});
}

/* MLIR adds an implicit terminator only to the default region, so the cases keep theirs. */
static void print_index_cases(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const Attr *values = call_attr(u, op, call, 0);
    for (uint32_t i = 0; i < values->int_count; i++) {
        tn_print_newline(p);
        print(p, "case ");
        tn_print_integer(p, values->ints[i]);
        print_char(p, ' ');
        tn_print_region(p, u, op, call_part(call, 1).index + i, PRINT_TERMINATOR);
    }
    tn_print_newline(p);
    print(p, "default ");
    tn_print_region(p, u, op, call_part(call, 2).index, 0);
}

static bool verify_index_cases(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *values = call_attr(u, op, call, 0);
    if (values->int_count != op_region_count(u, op) - call_part(call, 1).index)
        return tn_verify_error(v, u, op, "needs one region for each case value");
    IndexMap seen = {0};
    bool seen_zero = false;
    for (uint32_t i = 0; i < values->int_count; i++) {
        int64_t value = values->ints[i];
        if (value ? (*tn_index_map_slot(v->scratch, &seen, (uint64_t)value))++ : seen_zero)
            return tn_verify_error(v, u, op, "has the case value %lld twice", (long long)value);
        seen_zero |= !value;
    }
    return true;
}

const Hook tn_scf_hooks[] = {
    {"scf_for", parse_for, print_for, .verify = verify_for},
    {"scf_while", .parse = parse_while, .print = print_while},
    {"scf_cases", parse_index_cases, print_index_cases, .verify = verify_index_cases},
    {"takes_only", .verify = verify_takes_only},
    {"ends_with", .verify = verify_ends_with},
    {0},
};
