/* print_format.c: writes an op's custom syntax by following the format in its definition, with
 * spaces where MLIR puts them. */
#include "text/print_internal.h"

static void print_items(Printer *p, const Unit *u, OpId op, Format format);

/* Whether the parser would spell these flags the same way: known ones, in their declared order. */
static bool flags_are_tidy(const EnumDef *def, Text flags)
{
    VEC_EACH(const EnumCase, flag, def->cases) {
        if (!text_starts_with(flags, flag->name))
            continue;
        Text rest = text_between(flags.at + flag->name.size, flags.at + flags.size);
        if (!rest.size)
            return true;
        if (text_starts_with(rest, def->separator))
            flags = text_between(rest.at + def->separator.size, rest.at + rest.size);
    }
    return false;
}

static bool has_keywords(const EnumDef *def, const Attr *value)
{
    Text word = tn_enum_word(def, value);
    return word.size && (!def->separator.size || flags_are_tidy(def, word));
}

/* A dialect attribute that is spelled in an unusual way has no keyword to print. */
static bool attrs_fit(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    for (uint32_t i = 0; op_at(u, op)->attrs && i < def->attrs.count; i++) {
        const AttrDef *attr = &def->attrs.at[i];
        const Attr *value = op_attr(u, op, i);
        if (!value || !attr->spelled)
            continue;
        if (attr->form == FORM_ENUM && value->kind == ATTR_OPAQUE &&
            !has_keywords(attr->enumeration, value))
            return false;
        if ((attr->form == FORM_STRING || attr->form == FORM_SYMBOL_NAME) && value->type)
            return false;
    }
    return true;
}

/* A hook may give no type, as from a type that is unread text. The parser could then infer none. */
static bool operand_types_survive(const Unit *u, OpId op, GroupDefs groups)
{
    for (uint32_t i = 0; i < groups.count; i++) {
        const Call *rule = &groups.at[i].rule;
        if (!rule->hook)
            continue;
        uint32_t count = tn_op_group(u, op, (Ref){.kind = REF_OPERAND, .index = i}).count;
        for (uint32_t k = 0; k < count; k++)
            if (!tn_op_rule_type(u->ctx, u, op, rule, k))
                return false;
    }
    return true;
}

/* Besides, the verifier lets unread text differ from what a rule gives, but a result whose type is
 * left out would come back with the rule's. A scalar type holds no such text. */
static bool result_type_survives(const Unit *u, OpId op, const GroupDef *group, uint32_t index,
                                 const Type *type)
{
    bool must_match = !group->spelled && type->kind > TYPE_NONE;
    if (!must_match && !group->rule.hook)
        return true;
    const Type *given = tn_op_rule_type(u->ctx, u, op, &group->rule, index);
    return must_match ? given == type : given != NULL;
}

static bool result_types_survive(const Unit *u, OpId op, GroupDefs groups)
{
    for (uint32_t i = 0; i < groups.count; i++) {
        const GroupDef *group = &groups.at[i];
        if (!group->rule.hook && (group->spelled || !rule_exists(&group->rule)))
            continue;
        Span span = tn_op_group(u, op, (Ref){.kind = REF_RESULT, .index = i});
        for (uint32_t k = 0; k < span.count; k++)
            if (!result_type_survives(u, op, group, k, op_result_type(u, op, span.first + k)))
                return false;
    }
    return true;
}

static bool is_present(const Unit *u, OpId op, Ref part)
{
    const OpDef *def = op_def(u, op);
    switch (part.kind) {
    case REF_ATTR:
        return !tn_attr_is_default(u->ctx, &def->attrs.at[part.index], op_attr(u, op, part.index));
    case REF_REGION:
        return part.index < op_region_count(u, op) && EXISTS(op_entry_block(u, op, part.index));
    case REF_SUCCESSOR:
        return part.index < op_successor_count(u, op);
    default:
        return tn_op_group(u, op, part).count;
    }
}

static bool holds_anything(const Unit *u, OpId op, Format format)
{
    VEC_EACH(const FormatItem, item, format) {
        bool shows_part = item->kind == FORMAT_PART || item->kind == FORMAT_TYPE;
        if ((shows_part && is_present(u, op, item->ref)) || holds_anything(u, op, item->items) ||
            holds_anything(u, op, item->otherwise))
            return true;
        VEC_EACH(const Ref, argument, item->call.args)
            if (is_present(u, op, *argument))
                return true;
    }
    return false;
}

static bool lacks_spelling_for_default(const Unit *u, OpId op, Ref part)
{
    const AttrDef *attr = &op_def(u, op)->attrs.at[part.index];
    return !op_attr(u, op, part.index) && attr->fallback.size &&
           (attr->form == FORM_INTEGERS || attr->form == FORM_SYMBOL_NAME);
}

/* A user's format may put a part in a group that another part decides. */
static bool hides_something(const Unit *u, OpId op, Format format)
{
    VEC_EACH(const FormatItem, item, format) {
        bool is_taken = item->kind != FORMAT_OPTIONAL || is_present(u, op, item->ref);
        if (hides_something(u, op, is_taken ? item->items : item->otherwise) ||
            holds_anything(u, op, is_taken ? item->otherwise : item->items) ||
            (item->kind == FORMAT_PART && item->ref.kind == REF_ATTR &&
             lacks_spelling_for_default(u, op, item->ref)))
            return true;
    }
    return false;
}

bool tn_format_fits(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (!def->has_format || op_extra(u, op)->properties || !attrs_fit(u, op) ||
        (def->is_users && hides_something(u, op, def->format)))
        return false;
    if (!operand_types_survive(u, op, def->operands) || !result_types_survive(u, op, def->results))
        return false;
    VEC_EACH(const Call *const, call, def->format_calls)
        if ((*call)->hook->fits && !(*call)->hook->fits(u, op, *call))
            return false;
    return true;
}

static void print_literal(Printer *p, const FormatItem *item)
{
    uint32_t hugs = LITERAL_BLANK | LITERAL_CLOSES | (p->after_punctuation ? 0 : LITERAL_OPENS);
    if (p->wants_space && !(item->spacing & hugs))
        print_char(p, ' ');
    if (item->literal.size == 1)
        print_char(p, *item->literal.at);
    else
        print_text(p, item->literal);
    p->wants_space = !(item->spacing & (LITERAL_BLANK | LITERAL_OPENS));
    p->after_punctuation = !(item->spacing & LITERAL_WORD);
}

static uint32_t repeated_count(Arity arity, uint32_t index, uint32_t total)
{
    return arity == ARITY_MANY ? total - index : 1;
}

/* An attribute that is absent, but has a place and a default, is written as that default. */
static void print_fallback(Printer *p, const AttrDef *def)
{
    if (def->form == FORM_ANY) {
        print_text(p, def->fallback);
        return;
    }
    Attr stand_in = {.kind = ATTR_OPAQUE, .text = def->fallback};
    if (def->form == FORM_ENUM && def->enumeration->width) {
        stand_in = (Attr){.kind = ATTR_INTEGER};
        for (const char *at = def->fallback.at; is_digit(*at); at++)
            stand_in.number = stand_in.number * 10 + (*at - '0');
    } else if (def->form == FORM_INTEGER) {
        stand_in.text = text_before(def->fallback, ' ');
    }
    tn_print_form(p, def, &stand_in);
}

static void print_part(Printer *p, const Unit *u, OpId op, Ref part)
{
    const OpDef *def = op_def(u, op);
    uint32_t index = part.index;
    if (part.kind == REF_OPERAND) {
        tn_print_group(p, u, op, part);
    } else if (part.kind == REF_ATTR) {
        const AttrDef *attr = &def->attrs.at[index];
        if (op_attr(u, op, index) && attr->form != FORM_UNIT)
            tn_print_form(p, attr, op_attr(u, op, index));
        else if (attr->fallback.size)
            print_fallback(p, attr);
    } else if (part.kind == REF_REGION) {
        for (uint32_t i = 0;
             i < repeated_count(def->regions.at[index].arity, index, op_region_count(u, op)); i++) {
            print_separator(p, i);
            tn_print_region(p, u, op, index + i, PRINT_ENTRY_ARGUMENTS);
        }
    } else {
        for (uint32_t i = 0;
             i < repeated_count(def->successors.at[index].arity, index, op_successor_count(u, op));
             i++) {
            print_separator(p, i);
            tn_print_successor(p, u, op, index + i, (Span){0});
        }
    }
}

static RefKind kind_of(const FormatItem *item)
{
    return ref_exists(item->ref) ? item->ref.kind : item->all;
}

static Span span_of(const Unit *u, OpId op, const FormatItem *item)
{
    if (ref_exists(item->ref))
        return tn_op_group(u, op, item->ref);
    return (Span){0, item->all == REF_OPERAND ? op_operand_count(u, op) : op_result_count(u, op)};
}

static void print_element(Printer *p, const Unit *u, OpId op, const FormatItem *item)
{
    if (item->kind == FORMAT_PART) {
        print_part(p, u, op, item->ref);
    } else if (item->kind == FORMAT_TYPE) {
        tn_print_span_types(p, u, op, kind_of(item), span_of(u, op, item));
    } else if (item->kind == FORMAT_FUNCTIONAL_TYPE) {
        const FormatItem *sides = item->items.at;
        print_char(p, '(');
        tn_print_span_types(p, u, op, kind_of(&sides[0]), span_of(u, op, &sides[0]));
        print(p, ") -> ");
        tn_print_span_result_types(p, u, op, kind_of(&sides[1]), span_of(u, op, &sides[1]));
    } else if (item->call.hook->print) {
        item->call.hook->print(p, u, op, &item->call);
    }
}

/* The space before an element is taken back if the element turns out to be empty. */
static void print_spaced(Printer *p, const Unit *u, OpId op, const FormatItem *item)
{
    bool spaced = p->wants_space || !p->after_punctuation;
    if (spaced)
        print_char(p, ' ');
    uint64_t before = print_position(p);
    print_element(p, u, op, item);
    if (print_position(p) == before) {
        p->at -= spaced;
        return;
    }
    p->wants_space = true;
    p->after_punctuation = false;
}

static void print_item(Printer *p, const Unit *u, OpId op, const FormatItem *item)
{
    switch (item->kind) {
    case FORMAT_ATTR_DICT:
    case FORMAT_KEYWORD_ATTR_DICT:
        tn_print_attr_dict(p, u, op, item->kind == FORMAT_ATTR_DICT ? " " : " attributes ", NULL);
        p->after_punctuation = false;
        break;
    case FORMAT_OPTIONAL:
        print_items(p, u, op, is_present(u, op, item->ref) ? item->items : item->otherwise);
        break;
    case FORMAT_ANY_ORDER:
        print_items(p, u, op, item->items);
        break;
    default:
        print_spaced(p, u, op, item);
    }
}

static void print_items(Printer *p, const Unit *u, OpId op, Format format)
{
    VEC_EACH(const FormatItem, item, format) {
        if (item->kind == FORMAT_LITERAL)
            print_literal(p, item);
        else
            print_item(p, u, op, item);
    }
}

void tn_print_format(Printer *p, const Unit *u, OpId op)
{
    p->wants_space = true;
    p->after_punctuation = false;
    print_items(p, u, op, op_def(u, op)->format);
}
