/* cf.c: the syntax of branches, for the cf dialect and others like it. */
#include <inttypes.h>
#include <stdio.h>

#include "dialect/common.h"

/* jump(successor, operands): ^block, or ^block(%a : t). */
static bool parse_jump(Parser *p, Draft *d, const Call *call)
{
    return tn_parse_successor_and_operands(p, d, draft_operands(d, call, 1));
}

static void print_jump(Printer *p, const Unit *u, OpId op, const Call *call)
{
    tn_print_successor(p, u, op, call_part(call, 0).index, call_span(u, op, call, 1));
}

/* cases(flag, values, successors, operands, sizes): `, 1: ^a` for each case of a switch.
 * With a sixth argument, the first case has no comma before it. */
enum { FLAG, VALUES, SUCCESSORS, OPERANDS, SIZES, NO_FIRST_COMMA };

static const Attr *case_values(Parser *p, const Type *element, Attrs numbers)
{
    size_t size = strlen("dense<[]>");
    VEC_EACH(const Attr *, number, numbers)
        size += (*number)->text.size + strlen("-9223372036854775808, ");
    char *text = tn_store_grow(p->ctx, NULL, 0, size);
    Printer out = {.start = text, .at = text, .end = text + size, .ctx = p->ctx};
    print(&out, "dense<[");
    for (uint32_t i = 0; i < numbers.count; i++) {
        print_separator(&out, i);
        tn_print_attr_without_type(&out, numbers.at[i]);
    }
    print(&out, "]>");
    const Type *type = tn_shaped_type(p->ctx, TYPE_VECTOR, element, (int64_t[]){numbers.count}, 1);
    return tn_intern(
        p->ctx, &(Attr){.kind = ATTR_ELEMENTS, .type = type, .text = text_between(text, out.at)});
}

static bool peek_case(const Parser *p)
{
    return peek_number(p) || peek_token(p, "true") || peek_token(p, "false");
}

/* MLIR extends `true` by its sign. */
static const Attr *parse_case(Parser *p, const Type *flag)
{
    bool is_true = accept_token(p, "true");
    return is_true || accept_token(p, "false") ? tn_integer_attr(p->ctx, flag, -is_true)
                                               : tn_parse_number(p, flag);
}

static bool parse_cases(Parser *p, Draft *d, const Call *call)
{
    const Type *flag = draft_operands(d, call, FLAG)->types.at[0];
    DraftGroup *operands = draft_operands(d, call, OPERANDS);
    if (flag->kind != TYPE_INTEGER)
        return tn_parse_error(p, d->at, "a switch needs an integer to switch on");
    Attrs numbers = {0};
    Ints sizes = {0};
    for (bool bare = call->args.count > NO_FIRST_COMMA && peek_case(p); bare || accept_char(p, ',');
         bare = false) {
        uint32_t before = operands->refs.count;
        VEC_PUSH(p->arena, numbers, parse_case(p, flag));
        if (!expect_char(p, ':') || !tn_parse_successor_and_operands(p, d, operands))
            return false;
        VEC_PUSH(p->arena, sizes, operands->refs.count - before);
    }
    *draft_attr(d, call, VALUES) = numbers.count ? case_values(p, flag, numbers) : NULL;
    *draft_attr(d, call, SIZES) = tn_sizes_attr(p->ctx, sizes.at, sizes.count);
    return true;
}

/* The elements of a dense constant, still as text. */
static Text case_list(const Attr *values)
{
    const char *start = values->text.at + strlen("dense<"),
               *end = values->text.at + values->text.size - 1;
    return *start == '[' ? text_between(start + 1, end - 1) : text_between(start, end);
}

/* The last number, or a splat's only one, stays in the list. */
static Text take_case(Text *list)
{
    Text number = text_before(*list, ',');
    if (number.size < list->size)
        *list = text_between(number.at + number.size + 2, list->at + list->size);
    return number;
}

static void print_cases(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const Attr *values = call_attr(u, op, call, VALUES), *sizes = call_attr(u, op, call, SIZES);
    Text rest = values ? case_list(values) : (Text){0};
    Span operands = {call_span(u, op, call, OPERANDS).first, 0};
    p->indent += 2;
    for (uint32_t i = 0; i < sizes->int_count; i++) {
        Text number = take_case(&rest);
        print(p, i || call->args.count <= NO_FIRST_COMMA ? "," : "");
        tn_print_newline(p);
        if (text_is(number, "true") || text_is(number, "false"))
            number = text_of(*number.at == 't' ? "1" : "0");
        print_text(p, number);
        print(p, ": ");
        operands = (Span){operands.first + operands.count, (uint32_t)sizes->ints[i]};
        tn_print_successor(p, u, op, call_part(call, SUCCESSORS).index + i, operands);
    }
    p->indent -= 2;
    tn_print_newline(p);
}

/* Whether a case would be read back with this spelling. MLIR reads a signed 64-bit number. */
static bool is_plain_case(Text number, const Type *flag)
{
    if (type_is_signless(flag) && flag->number == 1)
        return text_is(number, "true") || text_is(number, "false") || text_is(number, "0") ||
               text_is(number, "1");
    int64_t value = strtoimax(number.at, NULL, 10);
    char plain[sizeof "-9223372036854775808"];
    snprintf(plain, sizeof plain, "%" PRId64, tn_wrap_integer(flag, value));
    return text_is(number, plain) && (value >= 0 || !type_is_unsigned(flag));
}

static bool are_plain_cases(const Attr *values, const Type *flag)
{
    if (!text_starts_with(values->text, text_of("dense<")) || values->type->kind != TYPE_VECTOR)
        return false;
    Text rest = case_list(values);
    for (int64_t i = 0; i < values->type->ints[0]; i++)
        if (!is_plain_case(take_case(&rest), flag))
            return false;
    return true;
}

static bool cases_fit(const Unit *u, OpId op, const Call *call)
{
    /* Nor can it read %name#1 among the default's operands, which lie before those of the cases. */
    for (uint32_t i = 1; i < call_span(u, op, call, OPERANDS).first; i++)
        if (value_at(u, op_operand(u, op, i))->packed)
            return false;
    const Attr *values = call_attr(u, op, call, VALUES);
    const Type *flag = call_type(u, op, call, FLAG);
    return flag->kind == TYPE_INTEGER && (!values || are_plain_cases(values, flag));
}

static bool verify_cases(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *values = call_attr(u, op, call, VALUES);
    uint32_t count = op_successor_count(u, op) - call_part(call, SUCCESSORS).index;
    if (values && (values->kind != ATTR_ELEMENTS || type_rank(values->type) != 1 ||
                   !types_match(values->type->type, call_type(u, op, call, FLAG))))
        return tn_verify_error(v, u, op, "needs a list of case values of its flag's type");
    return (values ? values->type->ints[0] : 0) == count ||
           tn_verify_error(v, u, op, "needs one case value for each of its %u cases", count);
}

/* weighs_successors(weights): an empty list is as good as none. */
static bool verify_weights(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *weights = call_attr(u, op, call, 0);
    return !weights || !weights->int_count || weights->int_count == op_successor_count(u, op) ||
           tn_verify_error(v, u, op, "needs one weight for each successor");
}

/* new_line(): breaks the line, and indents by one step more. */
static void print_new_line(Printer *p, const Unit *u, OpId op, const Call *call)
{
    (void)u, (void)op, (void)call;
    tn_print_newline(p);
    print_char(p, ' ');
}

const Hook tn_cf_hooks[] = {
    {"jump", .parse = parse_jump, .print = print_jump},
    {"cases", parse_cases, print_cases, cases_fit, .verify = verify_cases},
    {"weighs_successors", .verify = verify_weights},
    {"new_line", .print = print_new_line},
    {0},
};
