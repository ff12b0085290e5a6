/* read_format.c: the `format` statement, which gives an op its custom syntax. */
#include "opdef/reader.h"

enum { MAX_FORMAT_DEPTH = 16 };

static Format read_items(Reader *r, Ref *anchor, int depth);

static void mark_spelled(Reader *r, Ref ref)
{
    if (ref.kind == REF_ATTR)
        r->op->attrs.at[ref.index].spelled = true;
    else if (ref.kind == REF_RESULT)
        r->op->results.at[ref.index].spelled = true;
}

/* typed ::= operand | result | 'all-operands' | 'all-results' */
static FormatItem read_typed(Reader *r)
{
    FormatItem item = {.kind = FORMAT_TYPE};
    if (tn_read_accept(r, "all-operands"))
        item.all = REF_OPERAND;
    else if (tn_read_accept(r, "all-results"))
        item.all = REF_RESULT;
    else
        item.ref = tn_read_ref(r, A_VALUE);
    mark_spelled(r, item.ref);
    if (item.all == REF_RESULT)
        VEC_EACH(GroupDef, group, r->op->results)
            group->spelled = true;
    return item;
}

static FormatItem read_functional_type(Reader *r)
{
    FormatItem item = {.kind = FORMAT_FUNCTIONAL_TYPE};
    VEC_PUSH(r->arena, item.items, read_typed(r));
    tn_read_expect(r, ",");
    VEC_PUSH(r->arena, item.items, read_typed(r));
    return item;
}

/* optional ::= item+ (')' ':' '(' item+)? , where one item of the first list has a '^' */
static FormatItem read_optional(Reader *r, int depth)
{
    FormatItem item = {.kind = FORMAT_OPTIONAL};
    const char *start = r->token.text.at;
    item.items = read_items(r, &item.ref, depth + 1);
    if (!ref_exists(item.ref))
        tn_read_error(r, start, "mark with '^' the part whose presence decides this group");
    return item;
}

/* any-order ::= optional ('|' optional)* */
static FormatItem read_any_order(Reader *r, int depth)
{
    FormatItem item = {.kind = FORMAT_ANY_ORDER};
    do {
        if (r->token.kind != TOKEN_STRING)
            tn_read_expected(r, "a keyword to start the clause");
        VEC_PUSH(r->arena, item.items, read_optional(r, depth));
    } while (tn_read_accept(r, "|"));
    return item;
}

static FormatItem read_directive(Reader *r, int depth)
{
    FormatItem item = {.kind = FORMAT_CALL};
    if (tn_read_accept(r, "type") && tn_read_expect(r, "(")) {
        item = read_typed(r);
        if (tn_read_accept(r, ","))
            item.literal = tn_read_token(r, TOKEN_STRING, "a type's name");
    } else if (tn_read_accept(r, "functional-type") && tn_read_expect(r, "(")) {
        item = read_functional_type(r);
    } else if (tn_read_accept(r, "any-order") && tn_read_expect(r, "(")) {
        item = read_any_order(r, depth);
    } else {
        item.call = tn_read_call_in(r, IN_FORMAT);
        VEC_EACH(Ref, arg, item.call.args)
            mark_spelled(r, *arg);
        if (item.call.args.count)
            item.ref = item.call.args.at[0];
        const Call *copy = arena_copy(r->arena, &item.call, sizeof item.call);
        VEC_PUSH(r->arena, r->op->format_calls, copy);
        return item;
    }
    tn_read_expect(r, ")");
    return item;
}

static FormatItem read_literal(Reader *r)
{
    Text text = tn_text_copy(r->arena, tn_read_token(r, TOKEN_STRING, "a literal"));
    FormatItem item = {.kind = FORMAT_LITERAL, .literal = text};
    if (!text.size || *text.at == ' ')
        item.spacing = LITERAL_BLANK;
    else if (is_letter(*text.at))
        item.spacing = LITERAL_WORD;
    else if (text.size == 1 && strchr("<({[", *text.at))
        item.spacing = LITERAL_OPENS;
    else if (text.size == 1 && strchr(">)}],", *text.at))
        item.spacing = LITERAL_CLOSES;
    return item;
}

/* One list can be shared out only if its length gives the size of each group. */
static FormatItem read_all_operands(Reader *r)
{
    uint32_t variable = 0;
    VEC_EACH(const GroupDef, group, r->op->operands)
        variable += group->arity != ARITY_ONE;
    if (variable > 1)
        tn_read_error(r, r->token.text.at, "'all-operands' allows one group that varies in size");
    tn_read_advance(r);
    return (FormatItem){.kind = FORMAT_OPERANDS};
}

static FormatItem read_item(Reader *r, int depth)
{
    if (r->token.kind == TOKEN_STRING)
        return read_literal(r);
    if (tn_read_accept(r, "attr-dict"))
        return (FormatItem){.kind = FORMAT_ATTR_DICT};
    if (tn_read_accept(r, "attr-dict-with-keyword"))
        return (FormatItem){.kind = FORMAT_KEYWORD_ATTR_DICT};
    if (tn_read_accept(r, "prop-dict")) {
        r->op->has_prop_dict = true;
        return (FormatItem){.kind = FORMAT_PROP_DICT};
    }
    if (tn_read_is(r, "all-operands"))
        return read_all_operands(r);
    if (tn_read_is_call(r))
        return read_directive(r, depth);
    if (tn_read_accept(r, "(")) {
        FormatItem item = read_optional(r, depth);
        if (tn_read_expect(r, ")") && tn_read_accept(r, ":") && tn_read_expect(r, "(")) {
            item.otherwise = read_items(r, NULL, depth + 1);
            tn_read_expect(r, ")");
        }
        tn_read_expect(r, "?");
        return item;
    }
    FormatItem item = {.kind = FORMAT_PART, .ref = tn_read_ref(r, A_PART & ~(unsigned)A_RESULT)};
    mark_spelled(r, item.ref);
    return item;
}

static Format read_items(Reader *r, Ref *anchor, int depth)
{
    Format items = {0};
    if (depth > MAX_FORMAT_DEPTH)
        tn_read_error(r, r->token.text.at, "groups nest more than %d deep", MAX_FORMAT_DEPTH);
    while (r->token.kind != TOKEN_END && !tn_read_is(r, ")") && !tn_read_is(r, "|")) {
        FormatItem item = read_item(r, depth);
        if (anchor && tn_read_accept(r, "^"))
            *anchor = item.ref;
        VEC_PUSH(r->arena, items, item);
    }
    return items;
}

void tn_read_format(Reader *r)
{
    if (r->op->has_format)
        tn_read_error(r, r->token.text.at, "the op already has a format");
    r->op->has_format = true;
    r->op->format = read_items(r, NULL, 0);
}
