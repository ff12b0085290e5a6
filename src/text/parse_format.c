/* parse_format.c: reads an op's custom syntax by following the format in its definition. */
#include "text/parse_internal.h"

static bool peek_part(const Parser *p, const Draft *d, Ref part)
{
    if (part.kind == REF_ATTR)
        return tn_peek_form(p, &d->def->attrs.at[part.index]);
    if (part.kind == REF_REGION)
        return peek_brace(p);
    return peek_char(p, part.kind == REF_OPERAND ? '%' : '^');
}

static bool parse_one_part(Parser *p, Draft *d, Ref part, uint32_t repeat)
{
    switch (part.kind) {
    case REF_OPERAND:
        return tn_parse_operand(p, &d->operands[part.index], NULL);
    case REF_ATTR:
        return (d->attrs[part.index] = tn_parse_form(p, &d->def->attrs.at[part.index]));
    case REF_REGION:
        return tn_parse_region(p, d, part.index + repeat, (Arguments){0});
    default:
        return tn_parse_successor(p, d);
    }
}

static bool parse_part(Parser *p, Draft *d, Ref part)
{
    Arity arity = tn_def_arity(d->def, part);
    bool may_be_alias = part.kind == REF_ATTR && peek_char(p, '#');
    if (arity != ARITY_ONE && !peek_part(p, d, part) && !may_be_alias)
        return true;
    for (uint32_t repeat = 0; parse_one_part(p, d, part, repeat); repeat++)
        if (arity != ARITY_MANY || !accept_char(p, ','))
            return true;
    return false;
}

/* The group that varies in size takes the values that the others leave. */
static bool parse_all_operands(Parser *p, Draft *d)
{
    const char *start = p->at;
    ValueRefs all = {0};
    if (peek_char(p, '%') && !tn_parse_values(p, &all))
        return false;
    uint32_t varies = d->def->variable_operands, single = d->def->operands.count - varies;
    if (all.count < single || (!varies && all.count > single))
        return tn_parse_error(p, start, "'%.*s' op expects %s%u operands, but has %u",
                              TEXT_ARG(d->def->name), varies ? "at least " : "", single, all.count);
    for (uint32_t i = 0, dealt = 0; dealt < all.count; i++) {
        uint32_t count = d->def->operands.at[i].arity == ARITY_ONE ? 1 : all.count - single;
        d->operands[i].refs = (ValueRefs){all.at + dealt, count, count};
        dealt += count;
    }
    return true;
}

static Types *types_of(Draft *d, const FormatItem *item)
{
    if (ref_exists(item->ref))
        return draft_types(d, item->ref);
    return item->all == REF_OPERAND ? &d->all_operand_types : &d->all_result_types;
}

static bool parse_group_types(Parser *p, Draft *d, const FormatItem *item)
{
    Arity arity = tn_def_arity(d->def, item->ref);
    if (arity != ARITY_ONE && !tn_peek_type(p))
        return true;
    if (arity == ARITY_MANY)
        return tn_parse_types(p, types_of(d, item));
    const Type *type = item->literal.size && peek_char(p, '<')
                           ? tn_parse_type_body(p, item->literal)
                           : tn_parse_type(p);
    if (type)
        VEC_PUSH(p->arena, *types_of(d, item), type);
    return type;
}

/* A group is there if its first item is. A hook in that place is judged by its first argument. */
static bool peek_group(const Parser *p, const Draft *d, const FormatItem *group)
{
    VEC_EACH(const FormatItem, first, group->items) {
        if (format_is_blank(first))
            continue;
        if (first->kind == FORMAT_LITERAL)
            return peek_token(p, first->literal.at);
        if (first->kind == FORMAT_TYPE || first->kind == FORMAT_FUNCTIONAL_TYPE)
            return tn_peek_type(p);
        return ref_exists(first->ref) && first->ref.kind != REF_WORD && peek_part(p, d, first->ref);
    }
    return false;
}

/* Once its group has begun, an enum that decides the group is no longer optional. */
static bool is_required_enum(const Draft *d, const FormatItem *group, const FormatItem *item)
{
    return item->kind == FORMAT_PART && item->ref.kind == REF_ATTR && group->ref.kind == REF_ATTR &&
           item->ref.index == group->ref.index &&
           d->def->attrs.at[item->ref.index].form == FORM_ENUM;
}

/* In `"keyword" "<" enum ">"` the brackets may be a dialect attribute's own, and then the whole
 * attribute or its alias can take their place. */
static bool peek_whole_enum(const Parser *p, const Draft *d, const FormatItem *group,
                            const FormatItem *item)
{
    return peek_char(p, '#') && item->kind == FORMAT_LITERAL && text_is(item->literal, "<") &&
           item + 3 == group->items.at + group->items.count &&
           is_required_enum(d, group, item + 1) &&
           !d->def->attrs.at[group->ref.index].enumeration->width;
}

static bool parse_group(Parser *p, Draft *d, const FormatItem *group)
{
    if (def_is_unit_attr(d->def, group->ref))
        d->attrs[group->ref.index] = tn_unit_attr(p->ctx);
    VEC_EACH(FormatItem, item, group->items) {
        if (peek_whole_enum(p, d, group, item))
            return parse_one_part(p, d, group->ref, 0);
        if (!(is_required_enum(d, group, item) ? parse_one_part(p, d, item->ref, 0)
                                               : tn_parse_format(p, d, (Format){item, 1, 1})))
            return false;
    }
    return true;
}

static bool parse_any_order(Parser *p, Draft *d, Format clauses)
{
    bool *seen = ARENA_ARRAY(p->arena, bool, clauses.count);
    for (uint32_t i = 0; i < clauses.count;) {
        if (!peek_group(p, d, &clauses.at[i])) {
            i++;
            continue;
        }
        if (seen[i])
            return tn_parse_error(p, p->at, "this clause is given twice");
        if (!parse_group(p, d, &clauses.at[i]))
            return false;
        seen[i] = true;
        i = 0;
    }
    return true;
}

static ALWAYS_INLINE bool parse_item(Parser *p, Draft *d, const FormatItem *item)
{
    switch (item->kind) {
    case FORMAT_LITERAL:
        if (item->literal.size == 1 && !(item->spacing & (LITERAL_WORD | LITERAL_BLANK)))
            return expect_char(p, *item->literal.at);
        return format_is_blank(item) || accept_token(p, item->literal.at) ||
               tn_expect(p, item->literal.at);
    case FORMAT_PART:
        return def_is_unit_attr(d->def, item->ref) || parse_part(p, d, item->ref);
    case FORMAT_OPERANDS:
        return parse_all_operands(p, d);
    case FORMAT_TYPE:
        return parse_group_types(p, d, item);
    case FORMAT_FUNCTIONAL_TYPE:
        return tn_parse_function_parts(p, types_of(d, &item->items.at[0]),
                                       types_of(d, &item->items.at[1]));
    case FORMAT_ATTR_DICT:
        return !peek_brace(p) || tn_parse_attr_dict(p, d);
    case FORMAT_KEYWORD_ATTR_DICT:
        return tn_parse_keyword_attr_dict(p, d);
    case FORMAT_PROP_DICT:
        return !accept_char(p, '<') || (tn_parse_properties(p, d) && expect_char(p, '>'));
    case FORMAT_CALL:
        return !item->call.hook->parse || item->call.hook->parse(p, d, &item->call);
    case FORMAT_OPTIONAL:
        return peek_group(p, d, item) ? parse_group(p, d, item)
                                      : tn_parse_format(p, d, item->otherwise);
    default:
        return parse_any_order(p, d, item->items);
    }
}

bool tn_parse_format(Parser *p, Draft *d, Format format)
{
    for (uint32_t i = 0; i < format.count; i++)
        if (!parse_item(p, d, &format.at[i]) || p->failed)
            return tn_parse_error(p, d->at, "'%.*s' op is malformed", TEXT_ARG(d->def->name));
    return true;
}
