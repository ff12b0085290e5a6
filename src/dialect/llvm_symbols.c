/* llvm_symbols.c: the llvm dialect's globals and functions. */
#include "dialect/function.h"
#include "dialect/llvm_types.h"

/* llvm_keyword(attr): an enum's keyword, or nothing for its first case, which is then recorded.
 * A case named `default` is never written. */
static bool parse_keyword(Parser *p, Draft *d, const Call *call)
{
    const AttrDef *def = &d->def->attrs.at[call_part(call, 0).index];
    return (*draft_attr(d, call, 0) =
                tn_peek_form(p, def)
                    ? tn_parse_form(p, def)
                    : tn_enum_attr(p->ctx, def->enumeration, def->enumeration->cases.at[0].name));
}

static void print_keyword(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const AttrDef *def = &op_def(u, op)->attrs.at[call_part(call, 0).index];
    Text word = tn_enum_word(def->enumeration, call_attr(u, op, call, 0));
    if (!text_is(word, "default"))
        print_text(p, word);
}

static bool keyword_fits(const Unit *u, OpId op, const Call *call)
{
    return call_attr(u, op, call, 0);
}

/* llvm_global_type(type, value, initializer): `: type {...}`. A string needs neither part. */
static const Type *string_type(Context *ctx, const Attr *value)
{
    if (!attr_is(value, ATTR_STRING))
        return NULL;
    return tn_llvm_array_type(ctx, tn_integer_type(ctx, 8), (int64_t)value->text.size);
}

static bool parse_global_type(Parser *p, Draft *d, const Call *call)
{
    const Type **type = draft_attr(d, call, 0);
    if (!accept_char(p, ':'))
        return (*type = string_type(p->ctx, *draft_attr(d, call, 1))) ||
               tn_parse_error(p, d->at, "only a global that holds a string may omit its type");
    return (*type = tn_parse_type(p)) &&
           (!peek_brace(p) || tn_parse_region(p, d, call_part(call, 2).index, (Arguments){0}));
}

static void print_global_type(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const Type *type = call_attr(u, op, call, 0);
    uint32_t place = call_part(call, 2).index;
    if (type == string_type(p->ctx, call_attr(u, op, call, 1)))
        return;
    print(p, ": ");
    tn_print_type(p, type);
    if (EXISTS(op_entry_block(u, op, place))) {
        print_char(p, ' ');
        tn_print_region(p, u, op, place, PRINT_ENTRY_ARGUMENTS | PRINT_TERMINATOR);
    }
}

static bool verify_global_type(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    return !call_attr(u, op, call, 1) || !EXISTS(op_entry_block(u, op, call_part(call, 2).index)) ||
           tn_verify_error(v, u, op, "cannot have both a value and an initializer region");
}

/* llvm_defined(symbol) */
static bool verify_defined(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    OpRef found;
    return tn_verify_symbol(v, u, op, call_attr(u, op, call, 0), &found);
}

/* llvm_function(type, input-attrs, result-attrs, comdat, body): all that follows the name. */
enum { TYPE, INPUT_ATTRS, RESULT_ATTRS, COMDAT, BODY };

static const Type *function_type(Parser *p, const Signature *signature)
{
    LlvmParts parts = {LLVM_FUNCTION, .flags = signature->variadic ? LLVM_VARIADIC : 0};
    VEC_PUSH(p->arena, parts.items,
             signature->results.count ? signature->results.at[0]
                                      : tn_llvm_type(p->ctx, (LlvmParts){.kind = LLVM_VOID}));
    VEC_EACH(const Type *, input, signature->inputs)
        VEC_PUSH(p->arena, parts.items, *input);
    return tn_llvm_type(p->ctx, parts);
}

/* range ::= '(' integer ',' integer ')'. It is written back in the dictionary. */
static bool parse_vscale_range(Parser *p, Draft *d)
{
    int64_t least = 0, most = 0;
    if (!expect_char(p, '(') || !tn_parse_integer(p, &least) || !expect_char(p, ',') ||
        !tn_parse_integer(p, &most) || !expect_char(p, ')'))
        return false;
    Text text =
        tn_text_format(p->arena, "#llvm.vscale_range<minRange = %lld : i32, maxRange = %lld : i32>",
                       (long long)least, (long long)most);
    return tn_draft_set_attr(p, d, tn_string_attr(p->ctx, text_of("vscale_range")),
                             tn_opaque_attr(p->ctx, text));
}

static bool parse_function(Parser *p, Draft *d, const Call *call)
{
    Signature signature;
    if (!tn_parse_signature(p, &signature))
        return false;
    if (signature.results.count > 1)
        return tn_parse_error(p, d->at, "an LLVM function has at most one result");
    *draft_attr(d, call, TYPE) = function_type(p, &signature);
    *draft_attr(d, call, INPUT_ATTRS) = signature.input_attrs;
    *draft_attr(d, call, RESULT_ATTRS) = signature.result_attrs;
    if (accept_token(p, "vscale_range"))
        parse_vscale_range(p, d);
    if (accept_token(p, "comdat") && expect_char(p, '(')) {
        *draft_attr(d, call, COMDAT) = tn_parse_attr(p);
        expect_char(p, ')');
    }
    return tn_parse_keyword_attr_dict(p, d) &&
           (!peek_brace(p) ||
            tn_parse_region(p, d, call_part(call, BODY).index, signature.arguments));
}

static Signature signature_of(const Unit *u, OpId op, const Call *call)
{
    const Type *type = call_attr(u, op, call, TYPE);
    return (Signature){.inputs = llvm_function_inputs(type),
                       .results = llvm_function_results(type),
                       .input_attrs = call_attr(u, op, call, INPUT_ATTRS),
                       .result_attrs = call_attr(u, op, call, RESULT_ATTRS),
                       .variadic = llvm_has_flag(type, LLVM_VARIADIC)};
}

static void print_function(Printer *p, const Unit *u, OpId op, const Call *call)
{
    uint32_t place = call_part(call, BODY).index;
    BlockId entry = op_entry_block(u, op, place);
    Signature signature = signature_of(u, op, call);
    tn_print_signature(p, op_body(u, op), entry, &signature);
    if (call_attr(u, op, call, COMDAT)) {
        print(p, " comdat(");
        tn_print_attr(p, call_attr(u, op, call, COMDAT));
        print_char(p, ')');
    }
    tn_print_function_body(p, u, op, place);
}

static bool function_fits(const Unit *u, OpId op, const Call *call)
{
    if (llvm_kind(call_attr(u, op, call, TYPE)) != LLVM_FUNCTION)
        return false;
    Signature signature = signature_of(u, op, call);
    return tn_signature_fits(&signature);
}

static bool verify_function(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *type = call_attr(u, op, call, TYPE);
    if (llvm_kind(type) != LLVM_FUNCTION)
        return type->kind == TYPE_OPAQUE || tn_verify_error(v, u, op, "needs an !llvm.func type");
    Signature signature = signature_of(u, op, call);
    return tn_verify_signature(v, u, op, &signature) &&
           tn_verify_external(v, u, op, signature.inputs, signature.results);
}

/* llvm_returned(values): they suit the function around the op, if there is one. */
static bool verify_returned(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *type = tn_op_signature(tn_op_enclosing(u, op));
    return llvm_kind(type) != LLVM_FUNCTION ||
           tn_verify_passed(v, u, op, tn_group_types(v->scratch, u, op, call_part(call, 0)),
                            llvm_function_results(type), "its function's list of results");
}

const Hook tn_llvm_symbols_hooks[] = {
    {"llvm_keyword", parse_keyword, print_keyword, .fits = keyword_fits},
    {"llvm_global_type", parse_global_type, print_global_type, .verify = verify_global_type},
    {"llvm_defined", .verify = verify_defined, .looks_around = true},
    {"llvm_function", parse_function, print_function, function_fits, .verify = verify_function},
    {"llvm_returned", .verify = verify_returned, .looks_around = true},
    {0},
};
