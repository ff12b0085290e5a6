/* fortran.c: the syntax that a definition of Flang's FIR needs, and that a format cannot say: types
 * that point to other types, linkages, and calls whose callee is optional. */
#include "dialect/callee.h"
#include "dialect/common.h"

/* A rule that gives no type is reported at its op, so the parser's own message is dropped. */
static const Type *type_from(Context *ctx, Text text)
{
    uint32_t message_count = ctx->diagnostics.messages.count;
    const Attr *type = tn_parse_lone_attr(ctx, &(Source){.name = "", .text = text});
    ctx->diagnostics.messages.count = message_count;
    return type && attr_is_type(type) ? type : NULL;
}

typedef struct {
    Arena *arena;
    VEC(char) bytes;
} Spelling;

static bool append(void *state, const char *bytes, size_t size)
{
    Spelling *spelling = state;
    for (size_t i = 0; i < size; i++)
        VEC_PUSH(spelling->arena, spelling->bytes, bytes[i]);
    return true;
}

/* pointee(x): the T of `!dialect.name<T>`, or of `!dialect.name<T, volatile>`. */
static const Type *pointee(Context *ctx, const Attr *const *args)
{
    static const char QUALIFIER[] = ", volatile";
    Text text = attr_is(args[0], TYPE_OPAQUE) ? args[0]->text : (Text){0};
    size_t start = text.size ? text_before(text, '<').size + 1 : 1, tail = sizeof QUALIFIER - 1;
    if (start + 1 >= text.size)
        return NULL;
    Text inner = {text.at + start, text.size - start - 1};
    if (inner.size > tail && text_is((Text){inner.at + inner.size - tail, tail}, QUALIFIER))
        inner.size -= tail;
    Arena *scratch = tn_scratch_open(ctx);
    const Type *type = type_from(ctx, tn_text_copy(scratch, inner));
    tn_scratch_close(ctx, scratch);
    return type;
}

/* pointer_to("dialect.name", x): `!dialect.name<x>`. */
static const Type *pointer_to(Context *ctx, const Attr *const *args)
{
    if (!attr_is(args[0], ATTR_STRING) || !args[1] || !attr_is_type(args[1]))
        return NULL;
    Arena *scratch = tn_scratch_open(ctx);
    Spelling inner = {.arena = scratch};
    tn_print_lone_attr(ctx, args[1], (Writer){append, &inner});
    Text name = args[0]->text;
    const Type *type =
        type_from(ctx, tn_text_format(scratch, "!%.*s<%.*s>", (int)name.size, name.at,
                                      (int)inner.bytes.count, inner.bytes.at));
    tn_scratch_close(ctx, scratch);
    return type;
}

/* keyword(string): a string that is written as a bare word, and may be left out. */
static bool parse_keyword(Parser *p, Draft *d, const Call *call)
{
    if (!is_letter(*p->at))
        return true;
    const char *end = p->at;
    while (is_word_char(*end))
        end++;
    *draft_attr(d, call, 0) = tn_string_attr(p->ctx, text_between(p->at, end));
    advance_to(p, end);
    return true;
}

static void print_keyword(Printer *p, const Unit *u, OpId op, const Call *call)
{
    if (call_attr(u, op, call, 0))
        tn_print_word_or_string(p, call_attr(u, op, call, 0)->text);
}

static bool keyword_fits(const Unit *u, OpId op, const Call *call)
{
    const Attr *word = call_attr(u, op, call, 0);
    bool fits = attr_is(word, ATTR_STRING) && word->text.size && is_letter(*word->text.at);
    for (size_t i = 0; fits && i < word->text.size; i++)
        fits = is_letter(word->text.at[i]) || word->text.at[i] == '_';
    return fits || !word;
}

/* says(string, "text") */
static bool says(const Unit *u, OpId op, const Call *call)
{
    const Attr *string = call_attr(u, op, call, 0);
    return attr_is(string, ATTR_STRING) && text_equal(string->text, call_part(call, 1).name);
}

enum { CALL_RESULTS = AFTER_OPERANDS };

static bool has_callee(const Unit *u, OpId op, const Call *call)
{
    return call_attr(u, op, call, CALLEE) || call_span(u, op, call, OPERANDS).count;
}

/* called_type(callee, operands, results): a function type, which a value that is called has too. */
static bool parse_called_type(Parser *p, Draft *d, const Call *call)
{
    const Type *type = tn_parse_function_type(p);
    if (!type)
        return false;
    Types *types = &draft_operands(d, call, OPERANDS)->types;
    if (!*draft_attr(d, call, CALLEE))
        VEC_PUSH(p->arena, *types, type);
    for (uint32_t i = 0; i < function_input_count(type); i++)
        VEC_PUSH(p->arena, *types, function_input(type, i));
    *draft_results(d, call, CALL_RESULTS) = tn_function_results(type);
    return true;
}

static void print_called_type(Printer *p, const Unit *u, OpId op, const Call *call)
{
    print_char(p, '(');
    tn_print_span_types(p, u, op, REF_OPERAND, tn_call_arguments(u, op, call));
    print(p, ") -> ");
    tn_print_span_result_types(p, u, op, REF_RESULT, call_span(u, op, call, CALL_RESULTS));
}

static bool verify_called_type(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    if (call_attr(u, op, call, CALLEE))
        return true;
    const Type *type = call_type(u, op, call, OPERANDS);
    if (!attr_is(type, TYPE_FUNCTION))
        return tn_verify_error(v, u, op, "needs a symbol or a function to call");
    Types arguments = tn_span_types(v->scratch, u, op, REF_OPERAND, tn_call_arguments(u, op, call));
    return tn_verify_passed(v, u, op, arguments, tn_function_inputs(type), "its callee") &&
           tn_verify_passed(v, u, op, tn_function_results(type),
                            tn_group_types(v->scratch, u, op, call_part(call, CALL_RESULTS)),
                            "the list of results");
}

const Hook tn_fortran_hooks[] = {
    {"pointee", .type = pointee},
    {"pointer_to", .type = pointer_to},
    {"keyword", parse_keyword, print_keyword, .fits = keyword_fits},
    {"says", .holds = says},
    {"symbol_or_value", tn_parse_callee, tn_print_callee, .fits = has_callee},
    {"called_type", parse_called_type, print_called_type, .verify = verify_called_type},
    {0},
};
