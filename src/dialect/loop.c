/* loop.c: the syntax and rules of counters and carried values. */
#include "dialect/loop.h"

bool tn_parse_counters(Parser *p, Arguments *arguments)
{
    FOR_EACH_LISTED(p, "()") {
        tn_parse_argument(p, arguments, 0);
        VEC_LAST(*arguments).type = p->ctx->index_type;
    }
    return !p->failed;
}

void tn_print_counters(Printer *p, const Unit *u, BlockId body, Span arguments)
{
    print_char(p, '(');
    for (uint32_t i = 0; i < arguments.count; i++) {
        print_separator(p, i);
        tn_print_value(p, u, block_argument(u, body, arguments.first + i));
    }
    print_char(p, ')');
}

bool tn_parse_carried(Parser *p, const char *keyword, Arguments *arguments, ValueRefs *inits,
                      Types *types)
{
    uint32_t first = arguments->count;
    if (!accept_token(p, keyword))
        return !p->failed;
    return tn_parse_assignments(p, arguments, inits) &&
           (!accept_token(p, "->") || tn_parse_result_types(p, types)) &&
           tn_type_arguments(p, *arguments, first, *types);
}

void tn_print_carried(Printer *p, const Unit *u, OpId op, const char *keyword, BlockId body,
                      Span inits)
{
    if (!inits.count)
        return;
    print_char(p, ' ');
    print(p, keyword);
    tn_print_assignments(p, u, op, body, inits);
    print(p, " -> (");
    tn_print_span_types(p, u, op, REF_OPERAND, inits);
    print_char(p, ')');
}

bool tn_verify_counters(Verifier *v, const Unit *u, OpId op, BlockId body, uint32_t count,
                        Types carried)
{
    if (block_argument_count(u, body) != count + carried.count)
        return tn_verify_error(v, u, op, "needs %u arguments in its body, but has %u",
                               count + carried.count, block_argument_count(u, body));
    for (uint32_t i = 0; i < count + carried.count; i++) {
        const Type *wanted = i < count ? v->ctx->index_type : carried.at[i - count];
        if (!types_match(value_type(u, block_argument(u, body, i)), wanted))
            return tn_verify_error(v, u, op, "needs argument #%u of its body to have type %s", i,
                                   spell(v, wanted));
    }
    return true;
}
