/* async.c: tasks, and the values that they promise. !async.value<T> is a wrapper around T. */
#include "dialect/common.h"

static const Type *payload_of(const Type *type)
{
    return attr_is(type, TYPE_WRAPPER) ? type->type : NULL;
}

static bool is_token(const Type *type)
{
    return type->kind == TYPE_OPAQUE && text_is(type->text, "!async.token");
}

/* In the spelling !async<...> a type is only text, which says nothing of what it holds. */
static bool is_unread(const Type *type)
{
    return type->kind == TYPE_OPAQUE && text_starts_with(type->text, text_of("!async<"));
}

static bool any_unread(Types types)
{
    VEC_EACH(const Type *, type, types)
        if (is_unread(*type))
            return true;
    return false;
}

/* async_payload(value) */
static const Type *payload_type(Context *ctx, const Attr *const *args)
{
    (void)ctx;
    return payload_of(args[0]);
}

/* Checks that `payloads` are what `values` hold. */
static bool verify_payloads(Verifier *v, const Unit *u, OpId op, Types values, Types payloads,
                            const char *place)
{
    if (any_unread(values))
        return true;
    if (values.count != payloads.count)
        return tn_verify_error(v, u, op, "has %u %s for %u async values", payloads.count, place,
                               values.count);
    for (uint32_t i = 0; i < values.count; i++) {
        const Type *held = payload_of(values.at[i]);
        if (!held || !types_match(held, payloads.at[i]))
            return tn_verify_error(v, u, op, "has %s among its %s, which %s does not hold",
                                   spell(v, payloads.at[i]), place, spell(v, values.at[i]));
    }
    return true;
}

/* async_execute(operands, results, body) */
enum { OPERANDS, RESULTS, BODY };

/* binding ::= value 'as' '%name' ':' type */
static bool parse_binding(Parser *p, DraftGroup *operands, Arguments *arguments)
{
    const char *start = p->at;
    if (!tn_parse_operand(p, operands, NULL) || !tn_expect(p, "as") ||
        !tn_parse_argument(p, arguments, 0))
        return false;
    const Type *type = tn_parse_colon_type(p);
    VEC_PUSH(p->arena, operands->types, type);
    VEC_LAST(*arguments).type = payload_of(type);
    return payload_of(type) || tn_parse_error(p, start, "this operand must be an !async.value");
}

/* execute ::= ('(' bindings ')')? ('->' types)? ('attributes' dictionary)? region */
static bool parse_execute(Parser *p, Draft *d, const Call *call)
{
    Arguments arguments = {0};
    if (peek_char(p, '('))
        FOR_EACH_LISTED(p, "()")
            parse_binding(p, draft_operands(d, call, OPERANDS), &arguments);
    return (!accept_token(p, "->") || tn_parse_result_types(p, draft_results(d, call, RESULTS))) &&
           tn_parse_keyword_attr_dict(p, d) &&
           tn_parse_region(p, d, call_part(call, BODY).index, arguments);
}

/* MLIR's parser adds no terminator here, so even an empty one is printed. */
static void print_execute(Printer *p, const Unit *u, OpId op, const Call *call)
{
    uint32_t place = call_part(call, BODY).index;
    Span operands = call_span(u, op, call, OPERANDS), results = call_span(u, op, call, RESULTS);
    for (uint32_t i = 0; i < operands.count; i++) {
        print(p, i ? ", " : "(");
        tn_print_value(p, u, op_operand(u, op, operands.first + i));
        print(p, " as ");
        tn_print_value(p, u, block_argument(u, op_entry_block(u, op, place), i));
        print(p, ": ");
        tn_print_type(p, op_operand_type(u, op, operands.first + i));
    }
    print(p, operands.count ? ") " : "");
    if (results.count) {
        print(p, "-> ");
        tn_print_span_result_types(p, u, op, REF_RESULT, results);
        print_char(p, ' ');
    }
    uint64_t before = print_position(p);
    tn_print_attr_dict(p, u, op, "attributes ", NULL);
    print(p, print_position(p) == before ? "" : " ");
    tn_print_region(p, u, op, place, PRINT_TERMINATOR);
}

static bool execute_fits(const Unit *u, OpId op, const Call *call)
{
    Span operands = call_span(u, op, call, OPERANDS);
    for (uint32_t i = 0; i < operands.count; i++)
        if (!payload_of(op_operand_type(u, op, operands.first + i)))
            return false;
    return true;
}

static bool verify_execute(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    BlockId body = op_entry_block(u, op, call_part(call, BODY).index);
    OpId yield = block_at(u, body)->last;
    return verify_payloads(v, u, op, tn_group_types(v->scratch, u, op, call_part(call, OPERANDS)),
                           tn_argument_types(v->scratch, u, body), "body arguments") &&
           verify_payloads(v, u, yield, tn_group_types(v->scratch, u, op, call_part(call, RESULTS)),
                           tn_group_types(v->scratch, u, yield, op_def(u, yield)->yields),
                           "operands");
}

/* async_awaited(operand, result): the operand's type. Only a value gives a result. */
static bool parse_awaited(Parser *p, Draft *d, const Call *call)
{
    const Type *type = tn_parse_type(p);
    VEC_PUSH(p->arena, draft_operands(d, call, 0)->types, type);
    if (payload_of(type))
        VEC_PUSH(p->arena, *draft_results(d, call, 1), payload_of(type));
    return type;
}

static void print_awaited(Printer *p, const Unit *u, OpId op, const Call *call)
{
    tn_print_type(p, call_type(u, op, call, 0));
}

static bool awaited_fits(const Unit *u, OpId op, const Call *call)
{
    return !is_unread(call_type(u, op, call, 0));
}

static bool verify_awaited(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *type = call_type(u, op, call, 0);
    return verify_payloads(v, u, op, (Types){&type, !is_token(type), 1},
                           tn_group_types(v->scratch, u, op, call_part(call, 1)), "results");
}

/* A function's results, but for the token that may come first. */
static Types promised_values(const Type *function)
{
    Types results = tn_function_results(function);
    if (results.count && is_token(results.at[0]))
        return (Types){results.at + 1, results.count - 1, results.count - 1};
    return results;
}

/* async_results(function-type) */
static bool verify_results(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *function = call_attr(u, op, call, 0);
    Types values = promised_values(function);
    bool ok = function_result_count(function);
    VEC_EACH(const Type *, type, values)
        ok &= payload_of(*type) || is_unread(*type);
    return ok || tn_verify_error(v, u, op, "must return a token, async values, or both in order");
}

/* async_returned(operands). The function around it has not yet been checked in full. */
static bool verify_returned(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *function = tn_op_signature(tn_op_enclosing(u, op));
    return function->kind != TYPE_FUNCTION ||
           verify_payloads(v, u, op, promised_values(function),
                           tn_group_types(v->scratch, u, op, call_part(call, 0)), "operands");
}

const Hook tn_async_hooks[] = {
    {"async_payload", .type = payload_type},
    {"async_execute", parse_execute, print_execute, execute_fits, .verify = verify_execute},
    {"async_awaited", parse_awaited, print_awaited, awaited_fits, .verify = verify_awaited},
    {"async_results", .verify = verify_results},
    {"async_returned", .verify = verify_returned, .looks_around = true},
    {0},
};
