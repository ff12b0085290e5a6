/* data_layout.c: reads the target's description from the attributes of modules. */
#include "analysis/data_layout.h"

#include "base/order.h"
#include "text/printer.h"

enum { LARGEST_NUMBER = 1 << 28, MOST_RULES = 256 };

/* Aliases can unfold exponentially. A spec that needs more than this is left unread. */
enum { MOST_ALIAS_BYTES = 1 << 16, MOST_ALIAS_DEPTH = 32 };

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
    if (take(text, "!llvm.ptr")) {
        skip_any_of(text, "<" BLANKS);
        return (LayoutRule){'p', .key = take_number(text)};
    }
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

/* A spec's text, with each alias replaced by its value. */
typedef struct {
    DataLayouts *layouts;
    Context *ctx;
    VEC(char) text;
    int64_t budget; /* of bytes from aliases; negative once that has run out */
} Expansion;

static const Attr *alias_value(DataLayouts *layouts, Text name)
{
    if (!layouts->aliases.count)
        VEC_EACH(const AliasDef, alias, layouts->module->aliases)
            *tn_text_map_slot(layouts->arena, &layouts->aliases, alias->name) = alias->value;
    return tn_text_map_get(&layouts->aliases, name);
}

/* Any key or value that matters is short enough to be spelled in full. */
static Text spelling_of(const Expansion *e, const Attr *attr)
{
    if (attr->kind == ATTR_OPAQUE)
        return attr->text;
    Text quoted = text_of(tn_spell(e->ctx, e->layouts->arena, attr));
    return (Text){quoted.at + 1, quoted.size - 2};
}

static void expand(Expansion *e, Text text, uint32_t depth)
{
    while (text.size && e->budget >= 0) {
        Text name = {text.at, 1};
        bool has_sigil = *text.at == '#' || *text.at == '!';
        while (has_sigil && name.size < text.size && is_name_char(text.at[name.size]))
            name.size++;
        text = text_between(name.at + name.size, text.at + text.size);
        const Attr *value = has_sigil ? alias_value(e->layouts, name) : NULL;
        for (size_t i = 0; !value && i < name.size; i++)
            VEC_PUSH(e->layouts->arena, e->text, name.at[i]);
        if (!value)
            continue;
        Text inner = spelling_of(e, value);
        e->budget = depth < MOST_ALIAS_DEPTH ? e->budget - (int64_t)inner.size : -1;
        expand(e, inner, depth + 1);
    }
}

/* The attribute is unread text: #dlti.dl_spec<i64 = dense<64> : vector<2xi64>, ...>. */
static void read_spec(DataLayout *layout, Text text)
{
    while (text.size) {
        LayoutRule rule = take_key(&text);
        if (rule.sort) {
            take_numbers(layout, &text, rule);
        } else if (take(&text, "\"dlti.endianness\"")) {
            skip_any_of(&text, "=," BLANKS);
            layout->big_endian = take(&text, "\"big\"");
        } else if (take(&text, "index")) {
            skip_any_of(&text, "=," BLANKS);
            layout->index_bits = max_i64(layout->index_bits, take_number(&text));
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
    *layout = (DataLayout){layouts->arena, outer->unread, outer->big_endian,
                           .index_bits = outer->index_bits};
    VEC_EACH(const LayoutRule, rule, outer->rules)
        add_rule(layout, *rule);
    return layout;
}

/* `ctx` is the asker's, since an outer unit may belong to another thread. */
static DataLayout *known_layout(DataLayouts *layouts, Context *ctx, const Unit *u);

/* A lowering takes the width of an index from the module that it is run on, which may be any of
 * those around. So an inner module can only widen it. */
static DataLayout *layout_within(DataLayouts *layouts, Context *ctx, const Unit *u)
{
    if (!EXISTS(u->owner))
        return derive(layouts, &(DataLayout){0});
    DataLayout *layout = known_layout(layouts, ctx, u->parent);
    const Attr *spec = tn_op_attr_named(u->parent, u->owner, "dlti.dl_spec");
    const Attr *string = tn_op_attr_named(u->parent, u->owner, "llvm.data_layout");
    if (attr_is(spec, ATTR_OPAQUE)) {
        Expansion whole = {layouts, ctx, .budget = MOST_ALIAS_BYTES};
        expand(&whole, spec->text, 0);
        layout = derive(layouts, layout);
        layout->unread |= whole.budget < 0;
        read_spec(layout, (Text){whole.text.at, whole.text.count});
    }
    if (!layout->index_bits || layout->unread)
        layout->index_bits = max_i64(layout->index_bits, 64);
    if (attr_is(string, ATTR_STRING) && string->text.size) {
        layout = derive(layouts, &(DataLayout){.index_bits = layout->index_bits});
        read_string(layout, string->text);
    }
    return layout;
}

static DataLayout *known_layout(DataLayouts *layouts, Context *ctx, const Unit *u)
{
    uint32_t known = tn_index_map_get(&layouts->by_unit, pointer_key(u));
    if (known)
        return layouts->all.at[known - 1];
    DataLayout *layout = layout_within(layouts, ctx, u);
    VEC_PUSH(layouts->arena, layouts->all, layout);
    *tn_index_map_slot(layouts->arena, &layouts->by_unit, pointer_key(u)) = layouts->all.count;
    return layout;
}

DataLayout *tn_data_layout(DataLayouts *layouts, const Unit *u)
{
    return known_layout(layouts, u->ctx, u);
}
