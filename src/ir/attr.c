/* attr.c: makes attributes in their one normal form, and answers questions about them. */
#include "ir/attr.h"

#include <stdlib.h>

#include "ir/types.h"

const Attr *tn_unit_attr(Context *ctx)
{
    return tn_intern(ctx, &(Attr){.kind = ATTR_UNIT});
}

const Attr *tn_integer_attr(Context *ctx, const Type *type, int64_t value)
{
    return tn_intern(
        ctx, &(Attr){.kind = ATTR_INTEGER, .type = type, .number = tn_wrap_integer(type, value)});
}

const Attr *tn_string_attr(Context *ctx, Text text)
{
    return tn_intern(ctx, &(Attr){.kind = ATTR_STRING, .text = text});
}

const Attr *tn_symbol_attr(Context *ctx, Text name)
{
    const Attr *step = tn_string_attr(ctx, name);
    return tn_intern(ctx, &(Attr){.kind = ATTR_SYMBOL, .items = &step, .item_count = 1});
}

const Attr *tn_array_attr(Context *ctx, const Attr *const *items, uint32_t count)
{
    return tn_intern(ctx, &(Attr){.kind = ATTR_ARRAY, .items = items, .item_count = count});
}

bool tn_is_array_of(const Attr *array, AttrKind kind, uint32_t count)
{
    bool holds = attr_is(array, ATTR_ARRAY) && array->item_count == count;
    for (uint32_t i = 0; holds && i < count; i++)
        holds = array->items[i]->kind == kind && !array->items[i]->type;
    return holds;
}

const Attr *tn_integers_attr(Context *ctx, const Type *element, const int64_t *ints, uint32_t count)
{
    return tn_intern(
        ctx, &(Attr){.kind = ATTR_DENSE_ARRAY, .type = element, .ints = ints, .int_count = count});
}

const Attr *tn_opaque_attr(Context *ctx, Text text)
{
    return tn_intern(ctx, &(Attr){.kind = ATTR_OPAQUE, .text = text});
}

static int compare_entries(const void *a, const void *b)
{
    return tn_text_compare((*(const Attr *const *)a)->text, (*(const Attr *const *)b)->text);
}

const Attr *tn_dict_attr(Context *ctx, const Attr **items, uint32_t count)
{
    if (count > 2)
        qsort(items, count / 2, 2 * sizeof(const Attr *), compare_entries);
    return tn_intern(ctx, &(Attr){.kind = ATTR_DICT, .items = items, .item_count = count});
}

const Attr *tn_dict_get(const Attr *dict, Text name)
{
    if (!attr_is(dict, ATTR_DICT) || !dict->item_count)
        return NULL;
    const Attr wanted = {.text = name}, *key = &wanted;
    const Attr *const *entry =
        bsearch(&key, dict->items, dict->item_count / 2, 2 * sizeof(const Attr *), compare_entries);
    return entry ? entry[1] : NULL;
}

const Attr *tn_affine_leaf(Context *ctx, AttrKind kind, int64_t number)
{
    return tn_intern(ctx, &(Attr){.kind = kind, .number = number});
}

const Attr *tn_affine_map(Context *ctx, uint32_t dims, uint32_t symbols, const Attr *const *results,
                          uint32_t count)
{
    const int64_t inputs[] = {dims, symbols};
    Attr map = {
        .kind = ATTR_MAP, .ints = inputs, .int_count = 2, .items = results, .item_count = count};
    return tn_intern(ctx, &map);
}

const Attr *tn_minor_identity_map(Context *ctx, uint32_t dims, uint32_t count)
{
    Arena *scratch = tn_scratch_open(ctx);
    Attrs results = {0};
    for (uint32_t dim = dims - count; dim < dims; dim++)
        VEC_PUSH(scratch, results, tn_affine_leaf(ctx, AFFINE_DIM, dim));
    const Attr *map = tn_affine_map(ctx, dims, 0, results.at, count);
    tn_scratch_close(ctx, scratch);
    return map;
}

static const Attr *enum_text_attr(Context *ctx, const EnumDef *def, Text word)
{
    Arena *scratch = tn_scratch_open(ctx);
    Text text = tn_text_format(scratch, "%.*s%.*s%.*s", TEXT_ARG(def->before), (int)word.size,
                               word.at, TEXT_ARG(def->after));
    const Attr *attr = tn_opaque_attr(ctx, text);
    tn_scratch_close(ctx, scratch);
    return attr;
}

const Attr *tn_enum_attr(Context *ctx, const EnumDef *def, Text word)
{
    if (def->separator.size && !def->width)
        return enum_text_attr(ctx, def, word);
    VEC_EACH(const EnumCase, known, def->cases) {
        if (text_equal(known->name, word))
            return def->width ? tn_integer_attr(ctx, tn_integer_type(ctx, def->width), known->value)
                              : enum_text_attr(ctx, def, word);
    }
    return NULL;
}

static Text enum_text_word(const EnumDef *def, Text text)
{
    if (text.size <= def->before.size + def->after.size || !text_starts_with(text, def->before))
        return (Text){0};
    const char *end = text.at + text.size - def->after.size;
    if (!text_equal((Text){end, def->after.size}, def->after))
        return (Text){0};
    return text_between(text.at + def->before.size, end);
}

Text tn_enum_word(const EnumDef *def, const Attr *attr)
{
    if (!attr_is(attr, def->width ? ATTR_INTEGER : ATTR_OPAQUE))
        return (Text){0};
    Text word = def->width ? (Text){0} : enum_text_word(def, attr->text);
    if (def->separator.size && !def->width)
        return word;
    VEC_EACH(const EnumCase, known, def->cases) {
        if (def->width ? known->value == attr->number : text_equal(known->name, word))
            return known->name;
    }
    return (Text){0};
}
