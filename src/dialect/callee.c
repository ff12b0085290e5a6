/* callee.c: reads and writes `@f(%a)` and `%f(%a)`. */
#include "dialect/callee.h"

Span tn_call_arguments(const Unit *u, OpId op, const Call *call)
{
    Span span = call_span(u, op, call, OPERANDS);
    return call_attr(u, op, call, CALLEE) ? span : (Span){span.first + 1, span.count - 1};
}

bool tn_parse_callee(Parser *p, Draft *d, const Call *call)
{
    DraftGroup *operands = draft_operands(d, call, OPERANDS);
    if (peek_char(p, '%'))
        tn_parse_operand(p, operands, NULL);
    else
        *draft_attr(d, call, CALLEE) = tn_parse_attr(p);
    return tn_parse_enclosed_values(p, "()", &operands->refs);
}

void tn_print_callee(Printer *p, const Unit *u, OpId op, const Call *call)
{
    if (call_attr(u, op, call, CALLEE))
        tn_print_attr(p, call_attr(u, op, call, CALLEE));
    else
        tn_print_value(p, u, tn_op_group_value(u, op, call_part(call, OPERANDS)));
    tn_print_enclosed(p, u, op, "(", tn_call_arguments(u, op, call), ')');
}
