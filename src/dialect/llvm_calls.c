/* llvm_calls.c: the llvm dialect's calls. One with no symbol calls its first operand. */
#include "dialect/callee.h"
#include "dialect/function.h"
#include "dialect/llvm_types.h"

/* The first two arguments of the hooks that need to know what is called. */
enum { RESULTS = AFTER_OPERANDS, INPUT_ATTRS, RESULT_ATTRS };

static bool verify_callee(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *first = call_type(u, op, call, OPERANDS);
    return call_attr(u, op, call, CALLEE) || llvm_kind(first) == LLVM_POINTER ||
           attr_is(first, TYPE_OPAQUE) ||
           tn_verify_error(v, u, op, "needs a symbol or a pointer to call");
}

/* llvm_call_type(callee, operands, results, input-attrs, result-attrs): a signature, after the
 * pointer's type and a comma if the call is indirect. */
static bool parse_call_type(Parser *p, Draft *d, const Call *call)
{
    Types *types = &draft_operands(d, call, OPERANDS)->types;
    if (!*draft_attr(d, call, CALLEE)) {
        VEC_PUSH(p->arena, *types, tn_parse_type(p));
        expect_char(p, ',');
    }
    const char *at = p->at;
    Signature signature;
    if (!tn_parse_signature(p, &signature))
        return false;
    if (signature.arguments.count || signature.variadic)
        return tn_parse_error(p, at, "expected the types of the call's arguments");
    VEC_EACH(const Type *, input, signature.inputs)
        VEC_PUSH(p->arena, *types, *input);
    *draft_results(d, call, RESULTS) = signature.results;
    *draft_attr(d, call, INPUT_ATTRS) = signature.input_attrs;
    *draft_attr(d, call, RESULT_ATTRS) = signature.result_attrs;
    return true;
}

static void print_call_type(Printer *p, const Unit *u, OpId op, const Call *call)
{
    if (!call_attr(u, op, call, CALLEE)) {
        tn_print_type(p, call_type(u, op, call, OPERANDS));
        print(p, ", ");
    }
    Arena *scratch = tn_scratch_open(p->ctx);
    Signature signature = {
        .inputs = tn_span_types(scratch, u, op, REF_OPERAND, tn_call_arguments(u, op, call)),
        .results = tn_group_types(scratch, u, op, call_part(call, RESULTS)),
        .input_attrs = call_attr(u, op, call, INPUT_ATTRS),
        .result_attrs = call_attr(u, op, call, RESULT_ATTRS)};
    tn_print_signature(p, u, (BlockId){0}, &signature);
    print(p, signature.results.count ? "" : " -> ()");
    tn_scratch_close(p->ctx, scratch);
}

static bool call_type_fits(const Unit *u, OpId op, const Call *call)
{
    const Attr *inputs = call_attr(u, op, call, INPUT_ATTRS);
    const Attr *results = call_attr(u, op, call, RESULT_ATTRS);
    return (!inputs || tn_is_array_of(inputs, ATTR_DICT, tn_call_arguments(u, op, call).count)) &&
           (!results || tn_is_array_of(results, ATTR_DICT, op_result_count(u, op))) &&
           tn_signature_fits(&(Signature){.input_attrs = inputs, .result_attrs = results});
}

/* llvm_suits_callee(callee, operands, results) */
static bool verify_suits_callee(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *type =
        tn_op_signature(tn_symbol_resolve(&v->symbols, u, op, call_attr(u, op, call, CALLEE)));
    if (llvm_kind(type) != LLVM_FUNCTION)
        return true;
    Types given = tn_group_types(v->scratch, u, op, call_part(call, OPERANDS));
    Types wanted = llvm_function_inputs(type);
    if (llvm_has_flag(type, LLVM_VARIADIC) && given.count > wanted.count)
        given.count = wanted.count;
    return tn_verify_passed(v, u, op, given, wanted, "its callee") &&
           tn_verify_passed(v, u, op, llvm_function_results(type),
                            tn_group_types(v->scratch, u, op, call_part(call, RESULTS)),
                            "the list of results");
}

/* llvm_bundles(operands, sizes, tags): `["tag"(%a, %b : t, u), "other"()]`, or nothing. */
enum { BUNDLED, SIZES, TAGS };

static bool parse_bundle(Parser *p, DraftGroup *group, Attrs *tags)
{
    Text tag;
    if (!tn_parse_string(p, &tag))
        return false;
    VEC_PUSH(p->arena, *tags, tn_string_attr(p->ctx, tag));
    return tn_parse_typed_operands(p, group, "bundle");
}

static bool parse_bundles(Parser *p, Draft *d, const Call *call)
{
    DraftGroup *group = draft_operands(d, call, BUNDLED);
    Ints sizes = {0};
    Attrs tags = {0};
    if (peek_char(p, '[')) {
        FOR_EACH_LISTED(p, "[]") {
            uint32_t before = group->refs.count;
            if (!parse_bundle(p, group, &tags))
                return false;
            VEC_PUSH(p->arena, sizes, group->refs.count - before);
        }
    }
    if (tags.count)
        *draft_attr(d, call, TAGS) = tn_array_attr(p->ctx, tags.at, tags.count);
    *draft_attr(d, call, SIZES) = tn_sizes_attr(p->ctx, sizes.at, sizes.count);
    return !p->failed;
}

static void print_bundles(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const Attr *sizes = call_attr(u, op, call, SIZES), *tags = call_attr(u, op, call, TAGS);
    Span span = {call_span(u, op, call, BUNDLED).first, 0};
    for (uint32_t i = 0; i < sizes->int_count; i++) {
        span = (Span){span.first + span.count, (uint32_t)sizes->ints[i]};
        print(p, i ? ", " : "[");
        tn_print_string(p, tags->items[i]->text);
        tn_print_typed_operands(p, u, op, "(", span);
        print(p, span.count ? "" : "()");
    }
    print(p, sizes->int_count ? "]" : "");
}

static bool bundles_fit(const Unit *u, OpId op, const Call *call)
{
    const Attr *tags = call_attr(u, op, call, TAGS);
    uint32_t count = call_attr(u, op, call, SIZES)->int_count;
    return tags ? count && tn_is_array_of(tags, ATTR_STRING, count) : !count;
}

const Hook tn_llvm_calls_hooks[] = {
    {"llvm_callee", tn_parse_callee, tn_print_callee, .verify = verify_callee},
    {"llvm_call_type", parse_call_type, print_call_type, .fits = call_type_fits},
    {"llvm_suits_callee", .verify = verify_suits_callee, .looks_around = true},
    {"llvm_bundles", parse_bundles, print_bundles, .fits = bundles_fit},
    {0},
};
