/* mixed.c: the syntax of lists that mix numbers and values. */
#include "dialect/mixed.h"

bool tn_parse_mixed(Parser *p, const char *brackets, ValueRefs *values, Ints *numbers)
{
    FOR_EACH_LISTED(p, brackets) {
        int64_t number = DYNAMIC;
        ValueRef value;
        if (!peek_char(p, '%'))
            tn_parse_integer(p, &number);
        else if (tn_parse_value(p, &value))
            VEC_PUSH(p->arena, *values, value);
        VEC_PUSH(p->arena, *numbers, number);
    }
    return !p->failed;
}

void tn_print_mixed(Printer *p, const Unit *u, OpId op, const char *brackets, Span values,
                    const Attr *numbers)
{
    print_char(p, brackets[0]);
    for (uint32_t i = 0; numbers && i < numbers->int_count; i++) {
        print_separator(p, i);
        if (numbers->ints[i] == DYNAMIC)
            tn_print_value(p, u, op_operand(u, op, values.first++));
        else
            tn_print_integer(p, numbers->ints[i]);
    }
    print_char(p, brackets[1]);
}

bool tn_verify_mixed(Verifier *v, const Unit *u, OpId op, Ref values, Ref numbers)
{
    const Attr *list = op_attr(u, op, numbers.index);
    uint32_t wanted = list ? tn_count_dynamic(list->ints, list->int_count) : 0;
    uint32_t count = tn_op_group(u, op, values).count;
    return count == wanted ||
           tn_verify_error(v, u, op, "has %u '%.*s', but '%.*s' leaves room for %u", count,
                           TEXT_ARG(values.name), TEXT_ARG(numbers.name), wanted);
}

/* mixed(values, numbers) in square brackets, or mixed(values, numbers, "()"). */
static const char *brackets_of(const Call *call)
{
    return call->args.count > 2 ? "()" : "[]";
}

static bool parse_mixed(Parser *p, Draft *d, const Call *call)
{
    Ints numbers = {0};
    if (!tn_parse_mixed(p, brackets_of(call), &draft_operands(d, call, 0)->refs, &numbers))
        return false;
    *draft_attr(d, call, 1) = tn_integers_attr(p->ctx, p->ctx->i64_type, numbers.at, numbers.count);
    return true;
}

static void print_mixed(Printer *p, const Unit *u, OpId op, const Call *call)
{
    tn_print_mixed(p, u, op, brackets_of(call), call_span(u, op, call, 0),
                   call_attr(u, op, call, 1));
}

static bool verify_mixed(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    return tn_verify_mixed(v, u, op, call_part(call, 0), call_part(call, 1));
}

const Hook tn_mixed_hooks[] = {
    {"mixed", parse_mixed, print_mixed, .verify = verify_mixed},
    {0},
};
