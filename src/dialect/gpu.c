/* gpu.c: small pieces of the gpu dialect's syntax. gpu_kernel.c has the ops that hold kernels. */
#include "dialect/common.h"

static const char TOKEN[] = "!gpu.async.token";

/* gpu_async(token, dependencies): 'async'? ('[' values ']')? */
static bool parse_async(Parser *p, Draft *d, const Call *call)
{
    if (accept_token(p, "async"))
        VEC_PUSH(p->arena, *draft_results(d, call, 0), tn_type_named(p->ctx, text_of(TOKEN)));
    return !peek_char(p, '[') ||
           tn_parse_enclosed_values(p, "[]", &draft_operands(d, call, 1)->refs);
}

static void print_async(Printer *p, const Unit *u, OpId op, const Call *call)
{
    bool has_token = call_span(u, op, call, 0).count;
    print(p, has_token ? "async" : "");
    if (call_span(u, op, call, 1).count)
        tn_print_enclosed(p, u, op, has_token ? " [" : "[", call_span(u, op, call, 1), ']');
}

static bool async_fits(const Unit *u, OpId op, const Call *call)
{
    Span token = call_span(u, op, call, 0);
    return !token.count || text_is(op_result_type(u, op, token.first)->text, TOKEN);
}

/* gpu_size_type(grid-size, cluster-x, cluster-y, cluster-z): `: type`, or nothing for index. */
static bool parse_size_type(Parser *p, Draft *d, const Call *call)
{
    const Type *type = accept_char(p, ':') ? tn_parse_type(p) : p->ctx->index_type;
    for (uint32_t arg = 0; arg < call->args.count; arg++)
        if (draft_operands(d, call, arg)->refs.count)
            VEC_PUSH(p->arena, draft_operands(d, call, arg)->types, type);
    return type;
}

static void print_size_type(Printer *p, const Unit *u, OpId op, const Call *call)
{
    if (call_type(u, op, call, 0) == p->ctx->index_type)
        return;
    print(p, ": ");
    tn_print_type(p, call_type(u, op, call, 0));
}

static bool size_type_fits(const Unit *u, OpId op, const Call *call)
{
    const Type *cluster = call_type(u, op, call, 1);
    return cluster == call_type(u, op, call, 2) && cluster == call_type(u, op, call, 3) &&
           (!cluster || cluster == call_type(u, op, call, 0));
}

/* gpu_arguments(operands): ('args' '(' (value ':' type),* ')')? */
static bool parse_arguments(Parser *p, Draft *d, const Call *call)
{
    DraftGroup *group = draft_operands(d, call, 0);
    if (!accept_token(p, "args"))
        return !p->failed;
    FOR_EACH_LISTED(p, "()") {
        tn_parse_operand(p, group, NULL);
        VEC_PUSH(p->arena, group->types, tn_parse_colon_type(p));
    }
    return !p->failed;
}

static void print_arguments(Printer *p, const Unit *u, OpId op, const Call *call)
{
    Span span = call_span(u, op, call, 0);
    for (uint32_t i = 0; i < span.count; i++) {
        print(p, i ? ", " : "args(");
        tn_print_value(p, u, op_operand(u, op, span.first + i));
        print(p, " : ");
        tn_print_type(p, op_operand_type(u, op, span.first + i));
    }
    print(p, span.count ? ")" : "");
}

/* gpu_handler(attribute): `<attribute>`. Only the custom form has a default. */
static const char DEFAULT_HANDLER[] = "#gpu.select_object";

static bool parse_handler(Parser *p, Draft *d, const Call *call)
{
    bool is_given = accept_char(p, '<');
    *draft_attr(d, call, 0) =
        is_given ? tn_parse_attr(p) : tn_opaque_attr(p->ctx, text_of(DEFAULT_HANDLER));
    return !is_given || expect_char(p, '>');
}

static void print_handler(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const Attr *handler = call_attr(u, op, call, 0);
    if (handler->kind == ATTR_OPAQUE && text_is(handler->text, DEFAULT_HANDLER))
        return;
    print_char(p, '<');
    tn_print_attr(p, handler);
    print_char(p, '>');
}

static bool handler_fits(const Unit *u, OpId op, const Call *call)
{
    return call_attr(u, op, call, 0);
}

/* gpu_matrix_element(matrix): f16, for the text !gpu.mma_matrix<16x16xf16, "AOp">. */
static const Type *matrix_element(Context *ctx, const Attr *const *args)
{
    Text prefix = text_of("!gpu.mma_matrix<");
    if (!attr_is(args[0], TYPE_OPAQUE) || !text_starts_with(args[0]->text, prefix))
        return NULL;
    Text head = text_before(args[0]->text, ',');
    const char *start = head.at + prefix.size, *limit = head.at + head.size;
    while (start < limit && (*start == 'x' || !is_letter(*start)))
        start++;
    const char *end = start;
    while (end < limit && is_word_char(*end))
        end++;
    return tn_type_named(ctx, text_between(start, end));
}

/* gpu_stride_needs_size(stride, size) */
static bool verify_stride(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *stride = call_attr(u, op, call, 0);
    return !stride || stride->number == 1 || call_attr(u, op, call, 1) ||
           tn_verify_error(v, u, op, "has a cluster stride, but no cluster size");
}

/* gpu_distributes(operands, results, region): values pair up, though their types differ. */
static bool verify_distributes(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    BlockId body = op_entry_block(u, op, call_part(call, 2).index);
    if (block_argument_count(u, body) != call_span(u, op, call, 0).count)
        return tn_verify_error(v, u, op, "needs one argument in its region for each of its own");
    return op_operand_count(u, block_at(u, body)->last) == call_span(u, op, call, 1).count ||
           tn_verify_error(v, u, op, "needs its region to yield one value for each result");
}

const Hook tn_gpu_hooks[] = {
    {"gpu_async", parse_async, print_async, .fits = async_fits},
    {"gpu_size_type", parse_size_type, print_size_type, .fits = size_type_fits},
    {"gpu_arguments", .parse = parse_arguments, .print = print_arguments},
    {"gpu_handler", parse_handler, print_handler, .fits = handler_fits},
    {"gpu_matrix_element", .type = matrix_element},
    {"gpu_stride_needs_size", .verify = verify_stride},
    {"gpu_distributes", .verify = verify_distributes},
    {0},
};
