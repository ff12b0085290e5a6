/* function.c: signatures, and the whole syntax of a function with a builtin type. */
#include "dialect/function.h"

static const Attr *attr_list(Parser *p, Attrs dicts)
{
    bool any = false;
    VEC_EACH(const Attr *, dict, dicts)
        any |= *dict && (*dict)->item_count;
    if (!any || p->failed)
        return NULL;
    VEC_EACH(const Attr *, dict, dicts)
        *dict = *dict ? *dict : tn_dict_attr(p->ctx, NULL, 0);
    return tn_array_attr(p->ctx, dicts.at, dicts.count);
}

static void parse_unnamed(Parser *p, Types *types, Attrs *dicts)
{
    VEC_PUSH(p->arena, *types, tn_parse_type(p));
    VEC_PUSH(p->arena, *dicts, peek_brace(p) ? tn_parse_dict(p) : NULL);
    tn_parse_optional_location(p);
}

static void parse_inputs(Parser *p, Signature *signature)
{
    Attrs dicts = {0};
    bool named = peek_char(p, '%');
    do {
        if ((signature->variadic = accept_token(p, "...")))
            break;
        if (!named) {
            parse_unnamed(p, &signature->inputs, &dicts);
        } else if (tn_parse_argument(p, &signature->arguments, ARGUMENT_TYPE | ARGUMENT_ATTRS)) {
            VEC_PUSH(p->arena, signature->inputs, VEC_LAST(signature->arguments).type);
            VEC_PUSH(p->arena, dicts, VEC_LAST(signature->arguments).attrs);
        }
    } while (accept_char(p, ','));
    signature->input_attrs = attr_list(p, dicts);
}

bool tn_parse_signature(Parser *p, Signature *signature)
{
    *signature = (Signature){0};
    if (expect_char(p, '(') && !peek_char(p, ')'))
        parse_inputs(p, signature);
    if (!expect_char(p, ')') || !accept_token(p, "->"))
        return !p->failed;
    if (!peek_char(p, '('))
        return tn_parse_result_types(p, &signature->results);
    Attrs dicts = {0};
    FOR_EACH_LISTED(p, "()")
        parse_unnamed(p, &signature->results, &dicts);
    signature->result_attrs = attr_list(p, dicts);
    return !p->failed;
}

static void print_unnamed(Printer *p, Types types, const Attr *dicts)
{
    for (uint32_t i = 0; i < types.count; i++) {
        print_separator(p, i);
        tn_print_type(p, types.at[i]);
        if (dicts && dicts->items[i]->item_count) {
            print_char(p, ' ');
            tn_print_entries(p, dicts->items[i]->items, dicts->items[i]->item_count);
        }
    }
}

void tn_print_signature(Printer *p, const Unit *body, BlockId entry, const Signature *signature)
{
    const Attr *dicts = signature->input_attrs;
    print_char(p, '(');
    for (uint32_t i = 0; EXISTS(entry) && i < signature->inputs.count; i++) {
        print_separator(p, i);
        tn_print_argument(p, body, block_argument(body, entry, i), dicts ? dicts->items[i] : NULL);
    }
    if (!EXISTS(entry))
        print_unnamed(p, signature->inputs, dicts);
    if (signature->variadic)
        print(p, signature->inputs.count ? ", ..." : "...");
    print(p, signature->results.count ? ") -> " : ")");
    if (signature->result_attrs) {
        print_char(p, '(');
        print_unnamed(p, signature->results, signature->result_attrs);
        print_char(p, ')');
    } else if (signature->results.count) {
        tn_print_result_types(p, signature->results.at, signature->results.count);
    }
}

void tn_print_function_body(Printer *p, const Unit *u, OpId op, uint32_t place)
{
    tn_print_attr_dict(p, u, op, " attributes ", NULL);
    if (EXISTS(op_entry_block(u, op, place))) {
        print_char(p, ' ');
        tn_print_region(p, u, op, place, 0);
    }
}

static bool attr_list_fits(const Attr *dicts)
{
    for (uint32_t i = 0; dicts && i < dicts->item_count; i++)
        if (dicts->items[i]->item_count)
            return true;
    return !dicts;
}

bool tn_signature_fits(const Signature *signature)
{
    return attr_list_fits(signature->input_attrs) && attr_list_fits(signature->result_attrs);
}

static bool is_attr_list(const Attr *dicts, uint32_t count)
{
    return !dicts || tn_is_array_of(dicts, ATTR_DICT, count);
}

static bool verify_attr_names(Verifier *v, const Unit *u, OpId op, const Attr *dicts)
{
    for (uint32_t i = 0; dicts && i < dicts->item_count; i++)
        if (!tn_verify_prefixed(v, u, op, dicts->items[i]))
            return false;
    return true;
}

bool tn_verify_signature(Verifier *v, const Unit *u, OpId op, const Signature *signature)
{
    if (!is_attr_list(signature->input_attrs, signature->inputs.count) ||
        !is_attr_list(signature->result_attrs, signature->results.count))
        return tn_verify_error(v, u, op,
                               "needs one dictionary for each argument or result, or none");
    if (!verify_attr_names(v, u, op, signature->input_attrs) ||
        !verify_attr_names(v, u, op, signature->result_attrs))
        return false;
    BlockId entry = op_region_count(u, op) ? op_entry_block(u, op, 0) : (BlockId){0};
    if (!EXISTS(entry))
        return true;
    Types arguments = tn_argument_types(v->scratch, op_body(u, op), entry);
    /* A kernel's memory attributions follow its inputs. */
    if (arguments.count > signature->inputs.count &&
        tn_def_data(op_def(u, op), "extra-arguments").size)
        arguments.count = signature->inputs.count;
    return tn_verify_passed(v, u, op, signature->inputs, arguments, "its entry block");
}

static bool is_visibility(Text word)
{
    return text_is(word, "private") || text_is(word, "public") || text_is(word, "nested");
}

/* visibility(string): one of those words, without quotes. */
static bool parse_visibility(Parser *p, Draft *d, const Call *call)
{
    Text word = peek_word(p);
    if (!accept_token(p, "private") && !accept_token(p, "public") && !accept_token(p, "nested"))
        return tn_parse_error(p, p->at, "expected 'public', 'private' or 'nested'");
    return (*draft_attr(d, call, 0) = tn_string_attr(p->ctx, word));
}

static void print_visibility(Printer *p, const Unit *u, OpId op, const Call *call)
{
    print_text(p, call_attr(u, op, call, 0)->text);
}

static bool visibility_fits(const Unit *u, OpId op, const Call *call)
{
    const Attr *visibility = call_attr(u, op, call, 0);
    return attr_is(visibility, ATTR_STRING) && !visibility->type && is_visibility(visibility->text);
}

/* function(visibility, name, type, input-attrs, result-attrs, body) */
enum { VISIBILITY, NAME, TYPE, INPUT_ATTRS, RESULT_ATTRS, BODY };

static bool parse_function(Parser *p, Draft *d, const Call *call)
{
    if (is_visibility(peek_word(p)))
        parse_visibility(p, d, call);
    *draft_attr(d, call, NAME) = tn_parse_symbol_name(p);
    Signature signature;
    if (!tn_parse_signature(p, &signature))
        return false;
    if (signature.variadic)
        return tn_parse_error(p, d->at, "'%.*s' op cannot be variadic", TEXT_ARG(d->def->name));
    *draft_attr(d, call, TYPE) = tn_function_type(p->ctx, signature.inputs, signature.results);
    *draft_attr(d, call, INPUT_ATTRS) = signature.input_attrs;
    *draft_attr(d, call, RESULT_ATTRS) = signature.result_attrs;
    if (!tn_parse_keyword_attr_dict(p, d) || !peek_brace(p))
        return !p->failed;
    const char *brace = p->at;
    uint32_t place = call_part(call, BODY).index;
    return tn_parse_region(p, d, place, signature.arguments) &&
           (EXISTS(region_at(tn_draft_body(p, d), d->regions.at[place])->first) ||
            tn_parse_error(p, brace, "a function's body cannot be empty"));
}

Signature tn_read_signature(const Unit *u, OpId op, const Call *call, uint32_t first)
{
    const Type *type = call_attr(u, op, call, first);
    return (Signature){.inputs = tn_function_inputs(type),
                       .results = tn_function_results(type),
                       .input_attrs = call_attr(u, op, call, first + 1),
                       .result_attrs = call_attr(u, op, call, first + 2)};
}

static void print_function(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const Attr *visibility = call_attr(u, op, call, VISIBILITY);
    uint32_t place = call_part(call, BODY).index;
    BlockId entry = op_entry_block(u, op, place);
    if (visibility) {
        print_text(p, visibility->text);
        print_char(p, ' ');
    }
    tn_print_symbol_name(p, call_attr(u, op, call, NAME));
    Signature signature = tn_read_signature(u, op, call, TYPE);
    tn_print_signature(p, op_body(u, op), entry, &signature);
    tn_print_function_body(p, u, op, place);
}

static bool function_fits(const Unit *u, OpId op, const Call *call)
{
    Signature signature = tn_read_signature(u, op, call, TYPE);
    return tn_signature_fits(&signature);
}

static bool verify_function(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    if (call_attr(u, op, call, TYPE)->kind != TYPE_FUNCTION)
        return tn_verify_error(v, u, op, "needs a function type");
    const Attr *visibility = call_attr(u, op, call, VISIBILITY);
    if (!EXISTS(op_entry_block(u, op, call_part(call, BODY).index)) &&
        (!visibility || text_is(visibility->text, "public")))
        return tn_verify_error(v, u, op, "has no body, so it cannot be public");
    Signature signature = tn_read_signature(u, op, call, TYPE);
    return tn_verify_signature(v, u, op, &signature);
}

/* names_function(symbol, result): the result has the type of that function. */
static bool verify_names_function(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    OpRef found = {0};
    if (!tn_verify_symbol(v, u, op, call_attr(u, op, call, 0), &found))
        return false;
    if (!EXISTS(found.op))
        return true;
    const Type *type = call_type(u, op, call, 1);
    /* A function further down has not been verified yet, and may lack its type. */
    const Attr *known = tn_op_signature(found);
    return (known && types_match(known, type)) ||
           tn_verify_error(v, u, op, "needs %s to be a function of type %s",
                           spell(v, call_attr(u, op, call, 0)), spell(v, type));
}

/* callee_type(callee, arguments, results): one function type gives the types of all three. */
static bool parse_callee_type(Parser *p, Draft *d, const Call *call)
{
    const Type *type = tn_parse_function_type(p);
    if (!type)
        return false;
    VEC_PUSH(p->arena, draft_operands(d, call, 0)->types, type);
    draft_operands(d, call, 1)->types = tn_function_inputs(type);
    *draft_results(d, call, 2) = tn_function_results(type);
    return true;
}

static void print_callee_type(Printer *p, const Unit *u, OpId op, const Call *call)
{
    tn_print_type(p, call_type(u, op, call, 0));
}

const Hook tn_function_hooks[] = {
    {"visibility", .parse = parse_visibility, .print = print_visibility, .fits = visibility_fits},
    {"function", parse_function, print_function, function_fits, .verify = verify_function},
    {"names_function", .verify = verify_names_function, .looks_around = true},
    {"callee_type", .parse = parse_callee_type, .print = print_callee_type},
    {0},
};
