/* format_fits.c: whether an op's custom syntax would say all that its generic form does. */
#include "text/print_internal.h"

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

static bool bits_have_names(const EnumDef *def, int64_t bits)
{
    int64_t named = 0;
    VEC_EACH(const EnumCase, flag, def->cases)
        named |= flag->value & ~bits ? 0 : flag->value;
    return named == bits;
}

static bool has_keywords(const EnumDef *def, const Attr *value)
{
    if (value->kind != ATTR_OPAQUE)
        return !def->separator.size || bits_have_names(def, value->number);
    Text word = tn_enum_word(def, value);
    return word.size && (!def->separator.size || flags_are_tidy(def, word));
}

/* An unknown flag, or a dialect attribute that is spelled in an unusual way, has no keyword. */
static bool attrs_fit(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    for (uint32_t i = 0; op_shape(u, op)->attrs && i < def->attrs.count; i++) {
        const AttrDef *attr = &def->attrs.at[i];
        const Attr *value = op_attr(u, op, i);
        if (!value || !attr->spelled)
            continue;
        if (attr->form == FORM_ENUM && !has_keywords(attr->enumeration, value))
            return false;
        if ((attr->form == FORM_STRING || attr->form == FORM_SYMBOL_NAME) && value->type)
            return false;
        if (attr->before_colon && (value->kind == ATTR_STRING || value->kind == ATTR_OPAQUE) &&
            value->type)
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

static bool is_respelled(const Type *a, const Type *b)
{
    return a != b && tn_may_be_equal(a, b);
}

/* Likewise, a loop's form has one type for a carried value's start, its argument and its result.
 * Carried values come last in each list, and an op with more regions has results of its own. */
static bool carried_types_survive(const Unit *u, OpId op)
{
    Ref starts = op_def(u, op)->entry_operands;
    if (!ref_exists(starts) || !op_region_count(u, op) || !EXISTS(op_entry_block(u, op, 0)))
        return true;
    const Unit *body = op_body(u, op);
    ValueIds arguments = block_at(body, op_entry_block(u, op, 0))->arguments;
    Span span = tn_op_group(u, op, starts);
    uint32_t results = op_region_count(u, op) == 1 ? op_result_count(u, op) : 0;
    for (uint32_t back = 1; back <= span.count && back <= arguments.count; back++) {
        const Type *type = op_operand_type(u, op, span.first + span.count - back);
        if (is_respelled(type, value_type(body, arguments.at[arguments.count - back])) ||
            (back <= results && is_respelled(type, op_result_type(u, op, results - back))))
            return false;
    }
    return true;
}

bool tn_part_is_present(const Unit *u, OpId op, Ref part)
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
        if ((shows_part && tn_part_is_present(u, op, item->ref)) ||
            holds_anything(u, op, item->items) || holds_anything(u, op, item->otherwise))
            return true;
        if (item->kind == FORMAT_OPERANDS && op_operand_count(u, op))
            return true;
        VEC_EACH(const Ref, argument, item->call.args)
            if (tn_part_is_present(u, op, *argument))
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
        bool is_taken = item->kind != FORMAT_OPTIONAL || tn_part_is_present(u, op, item->ref);
        if (hides_something(u, op, is_taken ? item->items : item->otherwise) ||
            holds_anything(u, op, is_taken ? item->otherwise : item->items) ||
            (item->kind == FORMAT_PART && item->ref.kind == REF_ATTR &&
             lacks_spelling_for_default(u, op, item->ref)))
            return true;
    }
    return false;
}

/* Whether the parser, when it looks for this absent part, could take the start of the next op. */
static bool could_take_next(const Unit *u, OpId op, const FormatItem *item)
{
    bool has_results = op_result_count(u, op_at(u, op)->next);
    if (item->kind == FORMAT_OPERANDS)
        return has_results;
    if (item->kind != FORMAT_PART)
        return false;
    if (item->ref.kind != REF_ATTR)
        return item->ref.kind == REF_OPERAND && has_results;
    const AttrDef *attr = &op_def(u, op)->attrs.at[item->ref.index];
    return !has_results && (attr->form == FORM_ANY || attr->form == FORM_STRING ||
                            (attr->form == FORM_ENUM && !attr->bracketed));
}

/* The parser looks for an optional group by its first item. */
static bool group_could_take_next(const Unit *u, OpId op, const FormatItem *group)
{
    VEC_EACH(const FormatItem, item, group->items)
        if (!format_is_blank(item))
            return could_take_next(u, op, item);
    return false;
}

static bool surely_prints(const Unit *u, OpId op, const FormatItem *item)
{
    if (item->kind == FORMAT_LITERAL)
        return !format_is_blank(item);
    if (item->kind == FORMAT_OPERANDS)
        return op_operand_count(u, op);
    if (item->kind == FORMAT_TYPE && !ref_exists(item->ref))
        return item->all == REF_OPERAND ? op_operand_count(u, op) : op_result_count(u, op);
    if (item->kind == FORMAT_PART || item->kind == FORMAT_TYPE)
        return tn_part_is_present(u, op, item->ref);
    return item->kind == FORMAT_FUNCTIONAL_TYPE;
}

/* Whether nothing is printed after an absent part that could take the start of the next op.
 * `is_open` says the same of what comes before these items. */
static bool ends_open(const Unit *u, OpId op, Format format, bool is_open)
{
    VEC_EACH(const FormatItem, item, format) {
        if (item->kind == FORMAT_OPTIONAL && !tn_part_is_present(u, op, item->ref))
            is_open =
                ends_open(u, op, item->otherwise, is_open || group_could_take_next(u, op, item));
        else if (item->kind == FORMAT_OPTIONAL || item->kind == FORMAT_ANY_ORDER)
            is_open = ends_open(u, op, item->items, is_open);
        else
            is_open = !surely_prints(u, op, item) && (is_open || could_take_next(u, op, item));
    }
    return is_open;
}

static bool users_format_fails(const Unit *u, OpId op, Format format)
{
    return hides_something(u, op, format) ||
           (EXISTS(op_at(u, op)->next) && ends_open(u, op, format, false));
}

unsigned tn_oldest_reader(const Unit *u, OpId op)
{
    const Module *module = u->module;
    bool was_generic = module->source->text.at[op_at(u, op)->offset] == '"';
    return was_generic ? module->versions.since : module->versions.until;
}

bool tn_edition_is_in_doubt(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    return def->earlier && tn_oldest_reader(u, op) < def->versions.since;
}

bool tn_format_fits(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (!def->has_format || tn_edition_is_in_doubt(u, op) || op_extra(u, op)->properties ||
        !attrs_fit(u, op) || (def->is_users && users_format_fails(u, op, def->format)))
        return false;
    if (!operand_types_survive(u, op, def->operands) ||
        !result_types_survive(u, op, def->results) || !carried_types_survive(u, op))
        return false;
    VEC_EACH(const Call *const, call, def->format_calls)
        if ((*call)->hook->fits && !(*call)->hook->fits(u, op, *call))
            return false;
    return true;
}
