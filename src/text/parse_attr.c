/* parse_attr.c: attributes in their full form. */
#include "text/parser.h"

static const Attr *parse_string_attr(Parser *p, const Type *type)
{
    Text text;
    if (tn_parse_string(p, &text) && !type && accept_char(p, ':'))
        type = tn_parse_type(p);
    type = attr_is(type, TYPE_NONE) ? NULL : type;
    return tn_parse_intern(p, &(Attr){.kind = ATTR_STRING, .text = text, .type = type});
}

const Attr *tn_parse_symbol_name(Parser *p)
{
    Text name;
    if (!peek_char(p, '@') || !(p->at[1] == '"' || is_letter(p->at[1]))) {
        tn_parse_expected(p, "a symbol, such as @name");
        return NULL;
    }
    p->at++;
    return tn_parse_word_or_string(p, &name) ? tn_string_attr(p->ctx, name) : NULL;
}

/* symbol ::= '@' name ('::' '@' name)* */
static const Attr *parse_symbol(Parser *p)
{
    Attrs steps = {0};
    do
        VEC_PUSH(p->arena, steps, tn_parse_symbol_name(p));
    while (accept_token(p, "::"));
    return tn_parse_intern(
        p, &(Attr){.kind = ATTR_SYMBOL, .items = steps.at, .item_count = steps.count});
}

static const Attr *parse_array(Parser *p)
{
    Attrs items = {0};
    FOR_EACH_LISTED(p, "[]")
        VEC_PUSH(p->arena, items, tn_parse_attr(p));
    return tn_parse_intern(
        p, &(Attr){.kind = ATTR_ARRAY, .items = items.at, .item_count = items.count});
}

bool tn_parse_entries(Parser *p, Attrs *entries)
{
    FOR_EACH_LISTED(p, "{}") {
        Text name = {0};
        if (!peek_char(p, '"') && !is_letter(*p->at))
            return tn_parse_expected(p, "the name of an attribute");
        if (tn_parse_word_or_string(p, &name) && !name.size)
            return tn_parse_error(p, p->token_end - 2, "an attribute's name cannot be empty");
        VEC_PUSH(p->arena, *entries, tn_string_attr(p->ctx, name));
        VEC_PUSH(p->arena, *entries, accept_char(p, '=') ? tn_parse_attr(p) : tn_unit_attr(p->ctx));
    }
    return !p->failed;
}

const Attr *tn_parse_entries_dict(Parser *p, Attrs entries, const char *at)
{
    if (p->failed)
        return NULL;
    const Attr *dict = tn_dict_attr(p->ctx, entries.at, entries.count);
    for (uint32_t i = 2; i < dict->item_count; i += 2)
        if (dict->items[i] == dict->items[i - 2])
            tn_parse_error(p, at, "the attribute '%.*s' is given twice",
                           TEXT_ARG(dict->items[i]->text));
    return p->failed || dict->depth > MAX_NESTING ? tn_parse_intern(p, dict) : dict;
}

const Attr *tn_parse_dict(Parser *p)
{
    const char *start = p->at;
    Attrs entries = {0};
    tn_parse_entries(p, &entries);
    return tn_parse_entries_dict(p, entries, start);
}

bool tn_parse_integers(Parser *p, Ints *ints)
{
    FOR_EACH_LISTED(p, "[]") {
        int64_t value = accept_token(p, "true");
        if (!value && !accept_token(p, "false"))
            tn_parse_integer(p, &value);
        VEC_PUSH(p->arena, *ints, value);
    }
    return !p->failed;
}

/* dense-array ::= '<' type (':' number (',' number)*)? '>' */
static const Attr *parse_dense_array(Parser *p)
{
    const char *start = p->at;
    const Type *type = expect_char(p, '<') ? tn_parse_type(p) : NULL;
    if (!type || !(type->kind == TYPE_INTEGER || type->kind == TYPE_FLOAT)) {
        tn_parse_error(p, start, "a dense array holds integers or floats");
        return NULL;
    }
    Ints ints = {0};
    Attrs items = {0};
    for (char before = ':'; accept_char(p, before); before = ',') {
        bool is_truth = peek_token(p, "true") || peek_token(p, "false");
        const Attr *item =
            is_truth && type->number == 1 ? tn_parse_attr(p) : tn_parse_number(p, type);
        if (item && type->kind == TYPE_INTEGER && type->number <= 64)
            VEC_PUSH(p->arena, ints, item->number);
        else
            VEC_PUSH(p->arena, items, item);
    }
    expect_char(p, '>');
    return tn_parse_intern(p, &(Attr){.kind = ATTR_DENSE_ARRAY,
                                      .type = type,
                                      .ints = ints.at,
                                      .int_count = ints.count,
                                      .items = items.at,
                                      .item_count = items.count});
}

static int64_t parse_stride(Parser *p)
{
    int64_t value = DYNAMIC;
    if (!accept_char(p, '?'))
        tn_parse_integer(p, &value);
    return value;
}

/* strided ::= '<' '[' (stride (',' stride)*)? ']' (',' 'offset' ':' stride)? '>' */
static const Attr *parse_strided(Parser *p)
{
    Ints strides = {0};
    expect_char(p, '<');
    FOR_EACH_LISTED(p, "[]")
        VEC_PUSH(p->arena, strides, parse_stride(p));
    bool has_offset = accept_char(p, ',') && tn_expect(p, "offset") && expect_char(p, ':');
    Attr key = {.kind = ATTR_STRIDED, .ints = strides.at, .int_count = strides.count};
    key.number = has_offset ? parse_stride(p) : 0;
    expect_char(p, '>');
    return tn_parse_intern(p, &key);
}

/* distinct ::= '[' integer ']' '<' attribute? '>' */
static const Attr *parse_distinct(Parser *p)
{
    int64_t id = 0;
    if (!expect_char(p, '[') || !tn_parse_integer(p, &id) || !expect_char(p, ']') ||
        !expect_char(p, '<'))
        return NULL;
    const Attr *inner = peek_char(p, '>') ? tn_unit_attr(p->ctx) : tn_parse_attr(p);
    expect_char(p, '>');
    return tn_parse_intern(
        p, &(Attr){.kind = ATTR_DISTINCT, .number = id, .items = &inner, .item_count = 1});
}

static const Attr *parse_unit(Parser *p)
{
    return tn_unit_attr(p->ctx);
}

static const Attr *parse_true(Parser *p)
{
    return tn_integer_attr(p->ctx, p->ctx->bool_type, 1);
}

static const Attr *parse_false(Parser *p)
{
    return tn_integer_attr(p->ctx, p->ctx->bool_type, 0);
}

static const struct {
    const char *word;
    const Attr *(*parse_rest)(Parser *p);
} KEYWORDS[] = {
    {"array", parse_dense_array},
    {"strided", parse_strided},
    {"affine_map", tn_parse_affine_map},
    {"affine_set", tn_parse_affine_set},
    {"true", parse_true},
    {"false", parse_false},
    {"unit", parse_unit},
    {"distinct", parse_distinct},
};

static bool peek_elements(const Parser *p)
{
    return peek_token(p, "dense") || peek_token(p, "sparse") || peek_token(p, "dense_resource");
}

bool tn_peek_attr(const Parser *p)
{
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
        if (peek_token(p, KEYWORDS[i].word))
            return true;
    return (*p->at && strchr("\"@[#", *p->at)) || peek_brace(p) || peek_number(p) ||
           peek_elements(p) || tn_peek_type(p);
}

static const Attr *parse_hash_attr(Parser *p, const Type *type)
{
    Text name = name_at(p->at + 1);
    bool is_alias = name.at[name.size] != '<' && text_before(name, '.').size == name.size;
    const Attr *attr = tn_parse_extended(p, ATTR_OPAQUE);
    p->module->uses_location_aliases |= attr_is_location(attr);
    if (!attr || is_alias || type || !accept_char(p, ':'))
        return attr;
    return tn_parse_intern(
        p, &(Attr){.kind = ATTR_OPAQUE, .text = attr->text, .type = tn_parse_type(p)});
}

static const Attr *parse_worded_attr(Parser *p, const Type *type)
{
    for (size_t i = 0; i < COUNT_OF(KEYWORDS); i++)
        if (accept_token(p, KEYWORDS[i].word))
            return KEYWORDS[i].parse_rest(p);
    if (peek_elements(p))
        return tn_parse_elements(p, type);
    if (peek_token(p, "loc")) {
        p->module->uses_location_aliases = true;
        return tn_parse_location(p);
    }
    return tn_peek_type(p) || tn_parse_expected(p, "an attribute") ? tn_parse_type(p) : NULL;
}

static const Attr *parse_any_attr(Parser *p, const Type *type)
{
    switch (*p->at) {
    case '"':
        return parse_string_attr(p, type);
    case '@':
        return parse_symbol(p);
    case '[':
        return parse_array(p);
    case '{':
        return tn_parse_dict(p);
    case '#':
        return parse_hash_attr(p, type);
    default:
        return peek_number(p) ? tn_parse_number(p, type) : parse_worded_attr(p, type);
    }
}

const Attr *tn_parse_attr_of_type(Parser *p, const Type *type)
{
    const Attr *attr = tn_parse_nest(p) ? parse_any_attr(p, type) : NULL;
    parse_unnest(p);
    return attr;
}

const Attr *tn_parse_attr(Parser *p)
{
    return tn_parse_attr_of_type(p, NULL);
}
