/* print_format.c: writes an op's custom syntax by following the format in its definition, with
 * spaces where MLIR puts them. */
#include <stdlib.h>

#include "text/print_internal.h"

static void print_items(Printer *p, const Unit *u, OpId op, Format format);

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
        stand_in = (Attr){ATTR_INTEGER, .number = strtoll(def->fallback.at, NULL, 10)};
    } else if (def->form == FORM_INTEGER || def->form == FORM_NUMBER) {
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
    } else if (item->kind == FORMAT_OPERANDS) {
        tn_print_operands(p, u, op, (Span){0, op_operand_count(u, op)});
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
    case FORMAT_PROP_DICT:
        tn_print_prop_dict(p, u, op);
        p->after_punctuation = false;
        break;
    case FORMAT_OPTIONAL:
        print_items(p, u, op, tn_part_is_present(u, op, item->ref) ? item->items : item->otherwise);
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
