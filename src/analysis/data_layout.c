/* data_layout.c: reads the target's description from the attributes of modules. */
#include "analysis/data_layout.h"

enum { LARGEST_NUMBER = 1 << 28, MOST_RULES = 256 };

static bool take(Text *text, const char *prefix)
{
    Text wanted = text_of(prefix);
    if (!text_starts_with(*text, wanted))
        return false;
    *text = (Text){text->at + wanted.size, text->size - wanted.size};
    return true;
}

static void skip_one(Text *text)
{
    *text = (Text){text->at + 1, text->size - 1};
}

static void skip_any_of(Text *text, const char *marks)
{
    while (text->size && *text->at && strchr(marks, *text->at))
        skip_one(text);
}

/* 0 if there is none. */
static int64_t take_number(Text *text)
{
    int64_t number = 0;
    for (; text->size && is_digit(*text->at); skip_one(text))
        number = number < LARGEST_NUMBER ? number * 10 + (*text->at - '0') : number;
    return number;
}

static void add_rule(DataLayout *layout, LayoutRule rule)
{
    layout->unread |= layout->rules.count == MOST_RULES || (rule.sort == 'p' && !rule.size);
    if (!layout->unread)
        VEC_PUSH(layout->arena, layout->rules, rule);
}

/* "e-p:32:32-i64:64". Any such string starts from LLVM's defaults. */
static void read_string(DataLayout *layout, Text text)
{
    for (int64_t width = 8; width <= 64; width *= 2)
        add_rule(layout, (LayoutRule){'i', width, .alignment = width < 32 ? width : 32});
    while (text.size) {
        Text item = text_before(text, '-');
        text = text_between(item.at + item.size + (item.size < text.size), text.at + text.size);
        if (text_is(item, "e") || text_is(item, "E"))
            layout->big_endian = *item.at == 'E';
        if (!item.size || !*item.at || !strchr("ifvpa", *item.at))
            continue;
        LayoutRule rule = {.sort = *item.at};
        skip_one(&item);
        skip_any_of(&item, "ue"); /* a pointer's flags */
        rule.key = take_number(&item);
        rule.size = rule.sort == 'p' && take(&item, ":") ? take_number(&item) : 0;
        rule.alignment = take(&item, ":") ? take_number(&item) : 0;
        add_rule(layout, rule);
    }
}

#define BLANKS " \t\r\n"

/* Reads a key that is a type. The sort stays 0 for one that does not matter. */
static LayoutRule take_key(Text *text)
{
    if (take(text, "!llvm.ptr"))
        return (LayoutRule){'p', .key = take(text, "<") ? take_number(text) : 0};
    if (take(text, "!llvm.struct<()"))
        return (LayoutRule){.sort = 'a'};
    if (text->size > 1 && (*text->at == 'i' || *text->at == 'f') && is_digit(text->at[1])) {
        char sort = *text->at;
        skip_one(text);
        return (LayoutRule){sort, .key = take_number(text)};
    }
    return (LayoutRule){0};
}

/* `= dense<[64, 32]>` after a key. A single number stands for all of them. */
static void take_numbers(DataLayout *layout, Text *text, LayoutRule rule)
{
    skip_any_of(text, ">=," BLANKS);
    if (!take(text, "dense<"))
        return;
    skip_any_of(text, "[" BLANKS);
    rule.size = rule.alignment = take_number(text);
    layout->unread |= !rule.size && rule.sort != 'a';
    skip_any_of(text, BLANKS);
    if (rule.sort == 'p' && take(text, ",")) {
        skip_any_of(text, BLANKS);
        rule.alignment = take_number(text);
    }
    add_rule(layout, rule);
}

/* An alias is a sigil and a name with no dialect in it. */
static bool starts_with_alias(Text text)
{
    if (*text.at != '#' && *text.at != '!')
        return false;
    for (skip_one(&text); text.size && is_name_char(*text.at); skip_one(&text))
        if (*text.at == '.')
            return false;
    return true;
}

/* The attribute is unread text: #dlti.dl_spec<i64 = dense<64> : vector<2xi64>, ...>. */
static void read_spec(DataLayout *layout, Text text)
{
    while (text.size) {
        layout->unread |= starts_with_alias(text);
        LayoutRule rule = take_key(&text);
        if (rule.sort) {
            take_numbers(layout, &text, rule);
        } else if (take(&text, "\"dlti.endianness\"")) {
            skip_any_of(&text, "=," BLANKS);
            layout->big_endian = take(&text, "\"big\"");
        } else if (is_word_char(*text.at)) {
            while (text.size && is_word_char(*text.at))
                skip_one(&text);
        } else {
            skip_one(&text);
        }
    }
}

static DataLayout *derive(DataLayouts *layouts, const DataLayout *outer)
{
    DataLayout *layout = ARENA_NEW(layouts->arena, DataLayout);
    *layout = (DataLayout){layouts->arena, outer->unread, .big_endian = outer->big_endian};
    VEC_EACH(const LayoutRule, rule, outer->rules)
        add_rule(layout, *rule);
    return layout;
}

static DataLayout *layout_within(DataLayouts *layouts, const Unit *u)
{
    if (!EXISTS(u->owner))
        return derive(layouts, &(DataLayout){0});
    DataLayout *layout = tn_data_layout(layouts, u->parent);
    const Attr *spec = tn_op_attr_named(u->parent, u->owner, "dlti.dl_spec");
    const Attr *string = tn_op_attr_named(u->parent, u->owner, "llvm.data_layout");
    if (attr_is(string, ATTR_STRING) && string->text.size)
        read_string(layout = derive(layouts, &(DataLayout){0}), string->text);
    else if (attr_is(spec, ATTR_OPAQUE))
        read_spec(layout = derive(layouts, layout), spec->text);
    return layout;
}

DataLayout *tn_data_layout(DataLayouts *layouts, const Unit *u)
{
    uint32_t known = tn_index_map_get(&layouts->by_unit, pointer_key(u));
    if (known)
        return layouts->all.at[known - 1];
    DataLayout *layout = layout_within(layouts, u);
    VEC_PUSH(layouts->arena, layouts->all, layout);
    *tn_index_map_slot(layouts->arena, &layouts->by_unit, pointer_key(u)) = layouts->all.count;
    return layout;
}
