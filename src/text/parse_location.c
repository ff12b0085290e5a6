/* parse_location.c: source locations. */
#include "text/parser.h"

static const Attr *parse_nested(Parser *p);

static const Attr *make_location(Parser *p, AttrKind kind, Text text, Attrs items)
{
    return tn_parse_intern(
        p, &(Attr){.kind = kind, .text = text, .items = items.at, .item_count = items.count});
}

static void push_integer(Parser *p, Ints *ints)
{
    int64_t value = 0;
    tn_parse_integer(p, &value);
    VEC_PUSH(p->arena, *ints, value);
}

/* position ::= line (':' column ('to' line? ':' column)?)? */
static const Attr *parse_position(Parser *p, Text file)
{
    Ints ints = {0};
    push_integer(p, &ints);
    if (accept_char(p, ':'))
        push_integer(p, &ints);
    if (ints.count == 2 && accept_token(p, "to")) {
        int64_t line = ints.at[0];
        if (peek_char(p, ':'))
            VEC_PUSH(p->arena, ints, line);
        else
            push_integer(p, &ints);
        expect_char(p, ':');
        push_integer(p, &ints);
    }
    return tn_parse_intern(
        p, &(Attr){.kind = LOC_FILE, .text = file, .ints = ints.at, .int_count = ints.count});
}

/* named ::= string (':' position | '(' location ')')? */
static const Attr *parse_named(Parser *p)
{
    Text text;
    Attrs child = {0};
    if (tn_parse_string(p, &text) && accept_char(p, ':'))
        return parse_position(p, text);
    if (accept_char(p, '(')) {
        VEC_PUSH(p->arena, child, parse_nested(p));
        expect_char(p, ')');
    }
    return make_location(p, LOC_NAME, text, child);
}

/* callsite ::= '(' location 'at' location ')' */
static const Attr *parse_callsite(Parser *p)
{
    Attrs items = {0};
    expect_char(p, '(');
    VEC_PUSH(p->arena, items, parse_nested(p));
    tn_expect(p, "at");
    VEC_PUSH(p->arena, items, parse_nested(p));
    expect_char(p, ')');
    return make_location(p, LOC_CALLSITE, (Text){0}, items);
}

/* fused ::= ('<' attribute '>')? '[' (location (',' location)*)? ']' */
static const Attr *parse_fused(Parser *p)
{
    Attrs items = {0};
    bool has_metadata = accept_char(p, '<');
    VEC_PUSH(p->arena, items, has_metadata ? tn_parse_attr(p) : NULL);
    if (has_metadata)
        expect_char(p, '>');
    FOR_EACH_LISTED(p, "[]")
        VEC_PUSH(p->arena, items, parse_nested(p));
    return make_location(p, LOC_FUSED, (Text){0}, items);
}

static const Attr *parse_alias(Parser *p)
{
    const char *start = p->at;
    const Attr *value = tn_parse_extended(p, ATTR_OPAQUE);
    if (!value || attr_is_location(value) || value->kind == ATTR_OPAQUE)
        return value;
    tn_parse_error(p, start, "expected a location");
    return NULL;
}

static const Attr *parse_nested(Parser *p)
{
    const Attr *location = NULL;
    if (!tn_parse_nest(p))
        return NULL;
    if (peek_char(p, '"'))
        location = parse_named(p);
    else if (peek_char(p, '#'))
        location = parse_alias(p);
    else if (accept_token(p, "callsite"))
        location = parse_callsite(p);
    else if (accept_token(p, "fused"))
        location = parse_fused(p);
    else if (accept_token(p, "unknown") || tn_parse_expected(p, "a location"))
        location = tn_parse_intern(p, &(Attr){.kind = LOC_UNKNOWN});
    parse_unnest(p);
    return location;
}

const Attr *tn_parse_location(Parser *p)
{
    const Attr *location = tn_expect(p, "loc") && expect_char(p, '(') ? parse_nested(p) : NULL;
    return expect_char(p, ')') ? location : NULL;
}

/* Only here may a location be an alias that is defined further down, as MLIR prints them. */
const Attr *tn_parse_optional_location(Parser *p)
{
    if (!accept_token(p, "loc") || !expect_char(p, '('))
        return NULL;
    Text name = {p->at, peek_char(p, '#') ? name_at(p->at + 1).size + 1 : 0};
    const Attr *location = NULL;
    if (name.size && text_before(name, '.').size == name.size &&
        !tn_text_map_get(&p->aliases, name)) {
        VEC_PUSH(p->tables, p->later_aliases, name);
        advance_to(p, name.at + name.size);
        location = make_location(p, LOC_ALIAS, name, (Attrs){0});
    } else {
        location = parse_nested(p);
    }
    return expect_char(p, ')') ? location : NULL;
}
