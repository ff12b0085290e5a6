/* print_attr.c: attributes, in their full form and in the short forms of custom syntax. */
#include "text/print_internal.h"

enum { LONGEST_SPELLING = 200 };

bool tn_print_known(Printer *p, const Attr *node)
{
    uint32_t place = tn_index_map_get(&p->known, pointer_key(node));
    if (place)
        print_text(p, p->spellings.at[place - 1]);
    return place;
}

void tn_print_remember(Printer *p, const Attr *node, Text spelling)
{
    VEC_PUSH(p->tables, p->spellings, spelling);
    *tn_index_map_slot(p->tables, &p->known, pointer_key(node)) = p->spellings.count;
}

static bool is_boolean(const Type *type)
{
    return type_is_signless(type) && type->number == 1;
}

static void print_typed_integer(Printer *p, const Type *type, int64_t value)
{
    if (is_boolean(type)) {
        print(p, value ? "true" : "false");
    } else if (type_is_unsigned(type) && value < 0) {
        tn_print_integer(p, (int64_t)((uint64_t)value / 10));
        tn_print_integer(p, (int64_t)((uint64_t)value % 10));
    } else {
        tn_print_integer(p, value);
    }
}

static void print_integer_items(Printer *p, const Attr *array)
{
    for (uint32_t i = 0; i < array->int_count; i++) {
        print_separator(p, i);
        if (array->type->number == 1)
            print(p, array->ints[i] ? "true" : "false");
        else
            print_typed_integer(p, array->type, array->ints[i]);
    }
}

void tn_print_integers(Printer *p, const int64_t *ints, uint32_t count)
{
    print_char(p, '[');
    print_integer_items(p, &(Attr){.type = p->ctx->i64_type, .ints = ints, .int_count = count});
    print_char(p, ']');
}

void tn_print_symbol_name(Printer *p, const Attr *string)
{
    print_char(p, '@');
    tn_print_word_or_string(p, string->text);
}

void tn_print_entries(Printer *p, const Attr *const *items, uint32_t count)
{
    print_char(p, '{');
    for (uint32_t i = 0; i < count; i += 2) {
        print_separator(p, i);
        tn_print_word_or_string(p, items[i]->text);
        if (items[i + 1]->kind != ATTR_UNIT) {
            print(p, " = ");
            tn_print_attr(p, items[i + 1]);
        }
    }
    print_char(p, '}');
}

void tn_print_list_item(Printer *p, const Attr *attr)
{
    if (attr->kind == ATTR_INTEGER && attr->type == p->ctx->i64_type)
        tn_print_attr_without_type(p, attr);
    else
        tn_print_attr(p, attr);
}

static void print_array(Printer *p, const Attr *array)
{
    print_char(p, '[');
    for (uint32_t i = 0; i < array->item_count; i++) {
        print_separator(p, i);
        tn_print_list_item(p, array->items[i]);
    }
    print_char(p, ']');
}

static void print_dense_array(Printer *p, const Attr *array)
{
    print(p, "array<");
    tn_print_type(p, array->type);
    print(p, array->int_count || array->item_count ? ": " : "");
    print_integer_items(p, array);
    for (uint32_t i = 0; i < array->item_count; i++) {
        print_separator(p, i);
        tn_print_attr_without_type(p, array->items[i]);
    }
    print_char(p, '>');
}

void tn_print_extent(Printer *p, int64_t value)
{
    if (value == DYNAMIC)
        print_char(p, '?');
    else
        tn_print_integer(p, value);
}

static void print_strided(Printer *p, const Attr *layout)
{
    print(p, "strided<[");
    for (uint32_t i = 0; i < layout->int_count; i++) {
        print_separator(p, i);
        tn_print_extent(p, layout->ints[i]);
    }
    print(p, layout->number ? "], offset: " : "]");
    if (layout->number)
        tn_print_extent(p, layout->number);
    print_char(p, '>');
}

static void print_distinct(Printer *p, const Attr *attr)
{
    print(p, "distinct[");
    tn_print_integer(p, attr->number);
    print(p, "]<");
    if (attr->items[0]->kind != ATTR_UNIT)
        tn_print_attr(p, attr->items[0]);
    print_char(p, '>');
}

static void print_symbol(Printer *p, const Attr *symbol)
{
    for (uint32_t i = 0; i < symbol->item_count; i++) {
        print(p, i ? "::" : "");
        tn_print_symbol_name(p, symbol->items[i]);
    }
}

void tn_print_attr_without_type(Printer *p, const Attr *attr)
{
    switch (attr->kind) {
    case ATTR_UNIT:
        print(p, "unit");
        break;
    case ATTR_INTEGER:
    case ATTR_FLOAT:
    case ATTR_ELEMENTS:
        if (attr->text.size)
            print_text(p, attr->text);
        else
            print_typed_integer(p, attr->type, attr->number);
        break;
    case ATTR_STRING:
        tn_print_string(p, attr->text);
        break;
    case ATTR_SYMBOL:
        print_symbol(p, attr);
        break;
    case ATTR_ARRAY:
        print_array(p, attr);
        break;
    case ATTR_DICT:
        tn_print_entries(p, attr->items, attr->item_count);
        break;
    case ATTR_DENSE_ARRAY:
        print_dense_array(p, attr);
        break;
    case ATTR_MAP:
    case ATTR_SET:
        tn_print_map_or_set(p, attr);
        break;
    case ATTR_STRIDED:
        print_strided(p, attr);
        break;
    case ATTR_DISTINCT:
        print_distinct(p, attr);
        break;
    case ATTR_OPAQUE:
        tn_print_opaque(p, attr->text);
        break;
    default:
        (attr_is_type(attr) ? tn_print_type : tn_print_location)(p, attr);
    }
}

void tn_print_attr(Printer *p, const Attr *attr)
{
    if (p->stopped || tn_print_known(p, attr))
        return;
    tn_print_attr_without_type(p, attr);
    bool type_is_inside = attr_is_type(attr) || attr->kind == ATTR_DENSE_ARRAY ||
                          (attr->kind == ATTR_INTEGER && is_boolean(attr->type));
    if (attr->type && !type_is_inside) {
        print(p, " : ");
        tn_print_type(p, attr->type);
    }
}

bool tn_print_lone_attr(Context *ctx, const Attr *attr, Writer sink)
{
    char buffer[LONGEST_SPELLING];
    Printer p = {buffer, buffer, buffer + sizeof buffer, .sink = sink, .ctx = ctx};
    tn_print_attr(&p, attr);
    tn_print_flush(&p);
    return !p.stopped;
}

static Text spell_into(Context *ctx, char *buffer, const Attr *attr)
{
    Printer p = {.start = buffer, .at = buffer, .end = buffer + LONGEST_SPELLING, .ctx = ctx};
    tn_print_attr(&p, attr);
    return text_between(buffer, p.at);
}

const char *tn_spell(Context *ctx, Arena *arena, const Attr *attr)
{
    char buffer[LONGEST_SPELLING];
    Text text = attr ? spell_into(ctx, buffer, attr) : text_of("nothing");
    return tn_text_format(arena, "'%.*s%s'", (int)text.size, text.at,
                          text.size == LONGEST_SPELLING ? "..." : "")
        .at;
}

bool tn_attr_is_default(Context *ctx, const AttrDef *def, const Attr *attr)
{
    char buffer[LONGEST_SPELLING];
    if (!attr || !def->fallback.size)
        return !attr;
    return text_equal(def->fallback,
                      attr->kind == ATTR_OPAQUE ? attr->text : spell_into(ctx, buffer, attr));
}

static void print_bit_flags(Printer *p, const EnumDef *def, int64_t bits)
{
    bool first = true;
    VEC_EACH(const EnumCase, flag, def->cases) {
        if (flag->value && (bits & flag->value) == flag->value) {
            print_text(p, first ? (Text){0} : def->separator);
            print_text(p, flag->name);
            first = false;
            bits &= ~flag->value; /* a case may stand for several that follow it */
        }
    }
}

static void print_enum(Printer *p, const AttrDef *def, const Attr *attr)
{
    Text word = tn_enum_word(def->enumeration, attr);
    if (!word.size && !def->enumeration->width) {
        tn_print_attr(p, attr);
        return;
    }
    print(p, def->bracketed ? "<" : "");
    if (word.size)
        print_text(p, word);
    else
        print_bit_flags(p, def->enumeration, attr->number);
    print(p, def->bracketed ? ">" : "");
}

void tn_print_form(Printer *p, const AttrDef *def, const Attr *attr)
{
    if (def->form == FORM_ENUM) {
        print_enum(p, def, attr);
    } else if (def->form == FORM_INTEGER || def->form == FORM_NUMBER || def->form == FORM_STRING ||
               def->form == FORM_ARRAY) {
        tn_print_attr_without_type(p, attr);
    } else if (def->form == FORM_SYMBOL_NAME) {
        tn_print_symbol_name(p, attr);
    } else if (def->form == FORM_INTEGERS) {
        print_char(p, '[');
        print_integer_items(p, attr);
        print_char(p, ']');
    } else if (def->form == FORM_BODY && text_starts_with(attr->text, def->prefix) &&
               attr->text.at[def->prefix.size] == '<') {
        tn_print_opaque(
            p, text_between(attr->text.at + def->prefix.size, attr->text.at + attr->text.size));
    } else {
        tn_print_attr(p, attr);
    }
}
