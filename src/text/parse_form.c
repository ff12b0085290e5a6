/* parse_form.c: inherent attributes in the short forms that custom syntax uses. */
#include "text/parse_internal.h"

/* A case is a word, or a string that holds one. Some syntax declares its cases with the quotes. */
static const EnumCase *peek_case(const Parser *p, const EnumDef *def, const char **end)
{
    Text whole = peek_word(p), inner = whole;
    if (peek_char(p, '"')) {
        inner = (Text){p->at + 1, strcspn(p->at + 1, "\"\n")};
        whole = (Text){p->at, inner.at[inner.size] == '"' ? inner.size + 2 : 0};
    }
    *end = whole.at + whole.size;
    VEC_EACH(const EnumCase, known, def->cases)
        if (whole.size && (text_equal(known->name, whole) || text_equal(known->name, inner)))
            return known;
    return NULL;
}

static const EnumCase *parse_case(Parser *p, const EnumDef *def)
{
    const char *end = NULL;
    const EnumCase *known = peek_case(p, def, &end);
    if (known) {
        advance_to(p, end);
        return known;
    }
    Text cases = tn_text_format(p->arena, "one of: %.*s", TEXT_ARG(def->cases.at[0].name));
    for (uint32_t i = 1; i < def->cases.count; i++)
        cases = tn_text_format(p->arena, "%s, %.*s", cases.at, TEXT_ARG(def->cases.at[i].name));
    tn_parse_expected(p, cases.at);
    return NULL;
}

/* Flags are put in the order of their declaration, so that one set has one spelling. */
static const Attr *parse_flags(Parser *p, const EnumDef *def)
{
    bool *given = ARENA_ARRAY(p->arena, bool, def->cases.count);
    char separator = def->separator.at[*def->separator.at == ' '];
    int64_t bits = 0;
    do {
        const EnumCase *known = parse_case(p, def);
        if (!known)
            return NULL;
        given[known - def->cases.at] = true;
        bits |= known->value;
    } while (accept_char(p, separator));
    if (def->width)
        return tn_integer_attr(p->ctx, tn_integer_type(p->ctx, def->width), bits);
    Text words = text_of("");
    for (uint32_t i = 0; i < def->cases.count; i++) {
        Text between = words.size ? def->separator : text_of("");
        if (given[i])
            words = tn_text_format(p->arena, "%s%.*s%.*s", words.at, TEXT_ARG(between),
                                   TEXT_ARG(def->cases.at[i].name));
    }
    return tn_enum_attr(p->ctx, def, words);
}

static const Attr *parse_enum(Parser *p, const EnumDef *def)
{
    if (def->separator.size)
        return parse_flags(p, def);
    const EnumCase *known = parse_case(p, def);
    return known ? tn_enum_attr(p->ctx, def, known->name) : NULL;
}

static const Attr *parse_bracketed_enum(Parser *p, const EnumDef *def)
{
    const Attr *value = expect_char(p, '<') ? parse_enum(p, def) : NULL;
    return value && expect_char(p, '>') ? value : NULL;
}

static const Attr *parse_integer_list(Parser *p, uint32_t width)
{
    const Type *element = tn_integer_type(p->ctx, width);
    Ints ints = {0};
    if (!tn_parse_integers(p, &ints))
        return NULL;
    VEC_EACH(int64_t, value, ints)
        *value = tn_wrap_integer(element, *value);
    return tn_integers_attr(p->ctx, element, ints.at, ints.count);
}

const Attr *tn_parse_body(Parser *p, AttrKind opaque, Text prefix)
{
    Text body;
    if (!tn_parse_balanced(p, &body))
        return NULL;
    /* A string in the body may hold a NUL, at which formatting would stop. */
    char *text = arena_alloc(p->arena, prefix.size + body.size + 1);
    memcpy(text, prefix.at, prefix.size);
    memcpy(text + prefix.size, body.at, body.size);
    return tn_parse_intern(p, &(Attr){.kind = opaque, .text = {text, prefix.size + body.size}});
}

bool tn_peek_form(const Parser *p, const AttrDef *def)
{
    const char *end = NULL;
    switch (def->form) {
    case FORM_ANY:
        return tn_peek_attr(p);
    case FORM_UNIT:
        return peek_token(p, "unit");
    case FORM_INTEGER:
    case FORM_NUMBER:
        return peek_number(p) || peek_token(p, "true") || peek_token(p, "false");
    case FORM_STRING:
        return peek_char(p, '"');
    case FORM_SYMBOL_NAME:
    case FORM_SYMBOL:
        return peek_char(p, '@');
    case FORM_TYPE:
        return tn_peek_type(p);
    case FORM_ARRAY:
    case FORM_INTEGERS:
        return peek_char(p, '[');
    case FORM_DICT:
        return peek_brace(p);
    case FORM_ENUM:
        return def->bracketed ? peek_char(p, '<') : peek_case(p, def->enumeration, &end) != NULL;
    case FORM_BODY:
        return peek_char(p, '<') || peek_char(p, '#');
    default:
        return peek_char(p, '#') || peek_token(p, "affine_map") || peek_token(p, "affine_set");
    }
}

const Attr *tn_parse_form(Parser *p, const AttrDef *def)
{
    /* A type of `none` stops a following colon from being taken as the attribute's own. */
    if (def->form == FORM_ANY ? def->before_colon && (peek_char(p, '#') || peek_char(p, '"'))
                              : peek_char(p, '#'))
        return tn_parse_attr_of_type(p, tn_type_named(p->ctx, text_of("none")));
    switch (def->form) {
    case FORM_INTEGER:
        return tn_parse_attr_of_type(p, def->width ? tn_integer_type(p->ctx, def->width)
                                                   : p->ctx->index_type);
    case FORM_NUMBER:
        return tn_parse_attr_of_type(p, tn_type_named(p->ctx, def->prefix));
    case FORM_STRING:
        return tn_parse_attr_of_type(p, tn_type_named(p->ctx, text_of("none")));
    case FORM_SYMBOL_NAME:
        return tn_parse_symbol_name(p);
    case FORM_TYPE:
        return tn_parse_type(p);
    case FORM_INTEGERS:
        return parse_integer_list(p, def->width);
    case FORM_ENUM:
        return (def->bracketed ? parse_bracketed_enum : parse_enum)(p, def->enumeration);
    case FORM_BODY:
        return tn_parse_body(p, ATTR_OPAQUE, def->prefix);
    default:
        return tn_parse_attr(p);
    }
}
