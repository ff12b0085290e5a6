/* attr.c: attributes and types as the host sees them. It is held to the rules that the parser has.
 */
#include "driver/driver.h"
#include "text/parser.h"
#include "text/printer.h"

static bool is_plain_number_type(const Type *type)
{
    return type && (type->kind == TYPE_INDEX || (type->kind == TYPE_INTEGER && type->number <= 64));
}

static bool is_scalable(const Type *vector)
{
    for (uint32_t dim = 0; dim < type_rank(vector); dim++)
        if (vector_is_scalable(vector, dim))
            return true;
    return false;
}

static tn_attr_kind kind_of(const Attr *attr)
{
    switch (attr->kind) {
    case TYPE_INTEGER:
        return type_is_signless(attr) ? TN_INTEGER_TYPE : TN_OTHER_ATTR;
    case TYPE_INDEX:
        return TN_INDEX_TYPE;
    case TYPE_FLOAT:
        return TN_FLOAT_TYPE;
    case TYPE_VECTOR:
        return is_scalable(attr) ? TN_OTHER_ATTR : TN_VECTOR_TYPE;
    case TYPE_TENSOR:
        return attr->item_count ? TN_OTHER_ATTR : TN_TENSOR_TYPE;
    case TYPE_MEMREF:
        return TN_MEMREF_TYPE;
    case TYPE_FUNCTION:
        return TN_FUNCTION_TYPE;
    case ATTR_UNIT:
        return TN_UNIT_ATTR;
    case ATTR_INTEGER:
        return is_plain_number_type(attr->type) ? TN_INTEGER_ATTR : TN_OTHER_ATTR;
    case ATTR_STRING:
        return attr->type ? TN_OTHER_ATTR : TN_STRING_ATTR;
    case ATTR_SYMBOL:
        return attr->item_count == 1 ? TN_SYMBOL_ATTR : TN_OTHER_ATTR;
    case ATTR_ARRAY:
        return TN_ARRAY_ATTR;
    case ATTR_DENSE_ARRAY:
        return is_plain_number_type(attr->type) ? TN_NUMBERS_ATTR : TN_OTHER_ATTR;
    default:
        return TN_OTHER_ATTR;
    }
}

tn_attr_parts tn_attr_inspect(const tn_attr *attr)
{
    const Attr *node = attr_behind(attr);
    tn_attr_kind kind = node ? kind_of(node) : TN_OTHER_ATTR;
    tn_attr_parts parts = {kind, .text = ""};
    if (kind == TN_OTHER_ATTR)
        return parts;
    parts.type = handle_of_attr(node->type);
    parts.number = type_is_ranked(node) ? 0 : node->number;
    parts.numbers = node->ints;
    parts.number_count = type_is_ranked(node) ? type_rank(node) : node->int_count;
    if (kind == TN_SYMBOL_ATTR)
        node = node->items[0];
    parts.items = (const tn_attr *const *)node->items;
    parts.item_count = node->item_count;
    if (kind != TN_INTEGER_TYPE && node->text.size) {
        parts.text = node->text.at;
        parts.text_size = node->text.size;
    }
    return parts;
}

const tn_attr *tn_attr_entry(const tn_attr *attr, size_t index, const char **name,
                             size_t *name_size)
{
    const Attr *dict = attr_behind(attr);
    bool exists = attr_is(dict, ATTR_DICT) && index < dict->item_count / 2;
    Text text = exists ? dict->items[2 * index]->text : (Text){0};
    *name = text.at;
    *name_size = text.size;
    return exists ? handle_of_attr(dict->items[2 * index + 1]) : NULL;
}

/* Each maker returns NULL if the parts do not fit its kind. */

static const Type *make_shaped(Context *ctx, AttrKind kind, const tn_attr_parts *parts)
{
    const Type *element = attr_behind(parts->type);
    uint32_t rank = (uint32_t)parts->number_count;
    if (!attr_is_type(element) || !tn_can_be_element(kind, element))
        return NULL;
    for (uint32_t dim = 0; dim < rank; dim++) {
        int64_t size = parts->numbers[dim];
        if (kind == TYPE_VECTOR ? size <= 0 : size < 0 && size != DYNAMIC)
            return NULL;
    }
    if (kind != TYPE_MEMREF)
        return tn_shaped_type(ctx, kind, element, parts->numbers, rank);
    if (parts->item_count != 0 && parts->item_count != 2)
        return NULL;
    const Attr *layout = parts->item_count ? attr_behind(parts->items[0]) : NULL;
    const Attr *space = parts->item_count ? attr_behind(parts->items[1]) : NULL;
    bool layout_fits = attr_is_layout(layout) ? layout_rank(layout) == rank
                                              : !layout || layout->kind == ATTR_OPAQUE;
    return layout_fits && attr_can_be_space(space)
               ? tn_memref_type(ctx, element, parts->numbers, rank, layout, space)
               : NULL;
}

static const Attr *make_list(Context *ctx, AttrKind kind, const tn_attr_parts *parts)
{
    Attr key = {kind, .number = kind == TYPE_FUNCTION ? parts->number : 0,
                .items = (const Attr *const *)parts->items,
                .item_count = (uint32_t)parts->item_count};
    for (uint32_t i = 0; i < key.item_count; i++)
        if (kind == TYPE_FUNCTION ? !attr_is_type(key.items[i]) : !key.items[i])
            return NULL;
    return key.number >= 0 && key.number <= key.item_count ? tn_intern(ctx, &key) : NULL;
}

/* As in MLIR, a signless type takes a number with a sign or without one. */
static bool holds(const Type *type, int64_t number)
{
    if (tn_wrap_integer(type, number) == number)
        return true;
    int width = (int)type->number;
    return type_is_signless(type) && width && (number >> width == 0 || number >> (width - 1) == -1);
}

static const Attr *make_numbers(Context *ctx, const tn_attr_parts *parts)
{
    const Type *type = attr_behind(parts->type);
    if (!is_plain_number_type(type) || type->kind == TYPE_INDEX ||
        (type->number % 8 && type->number != 1))
        return NULL;
    Arena *scratch = tn_scratch_open(ctx);
    Ints wrapped = {0};
    for (size_t i = 0; i < parts->number_count && holds(type, parts->numbers[i]); i++)
        VEC_PUSH(scratch, wrapped, tn_wrap_integer(type, parts->numbers[i]));
    const Attr *attr = wrapped.count == parts->number_count
                           ? tn_integers_attr(ctx, type, wrapped.at, wrapped.count)
                           : NULL;
    tn_scratch_close(ctx, scratch);
    return attr;
}

static const Type *make_float_type(Context *ctx, Text name)
{
    const Type *type = name.size ? tn_type_named(ctx, name) : NULL;
    return attr_is(type, TYPE_FLOAT) ? type : NULL;
}

static const Attr *make(Context *ctx, const tn_attr_parts *parts)
{
    const Type *type = attr_behind(parts->type);
    Text text = {parts->text_size ? parts->text : "", parts->text_size};
    switch (parts->kind) {
    case TN_INTEGER_TYPE:
        return parts->number >= 0 && parts->number <= MAX_INTEGER_WIDTH
                   ? tn_integer_type(ctx, (uint32_t)parts->number)
                   : NULL;
    case TN_INDEX_TYPE:
        return ctx->index_type;
    case TN_FLOAT_TYPE:
        return make_float_type(ctx, text);
    case TN_VECTOR_TYPE:
        return make_shaped(ctx, TYPE_VECTOR, parts);
    case TN_TENSOR_TYPE:
        return make_shaped(ctx, TYPE_TENSOR, parts);
    case TN_MEMREF_TYPE:
        return make_shaped(ctx, TYPE_MEMREF, parts);
    case TN_FUNCTION_TYPE:
        return make_list(ctx, TYPE_FUNCTION, parts);
    case TN_UNIT_ATTR:
        return tn_unit_attr(ctx);
    case TN_INTEGER_ATTR:
        return is_plain_number_type(type) && holds(type, parts->number)
                   ? tn_integer_attr(ctx, type, parts->number)
                   : NULL;
    case TN_STRING_ATTR:
        return tn_string_attr(ctx, text);
    case TN_SYMBOL_ATTR:
        return tn_symbol_attr(ctx, text);
    case TN_ARRAY_ATTR:
        return make_list(ctx, ATTR_ARRAY, parts);
    case TN_NUMBERS_ATTR:
        return make_numbers(ctx, parts);
    default:
        return NULL;
    }
}

typedef struct {
    const tn_attr_parts *parts;
    const char *text;
    const Attr *made;
} Making;

static tn_status from_parts(tn_context *context, void *data)
{
    Making *making = data;
    const tn_attr_parts *parts = making->parts;
    if ((parts->item_count | parts->number_count) >= MAX_IDS)
        return tn_refuse(context, "an attribute is limited to %d items", MAX_IDS - 1);
    if (!(making->made = make(&context->ctx, parts)))
        return tn_refuse(context, "these parts make no attribute or type of their kind");
    if (making->made->depth > MAX_NESTING)
        return tn_refuse(context, "nesting is limited to %d levels", MAX_NESTING);
    return TN_OK;
}

static tn_status from_text(tn_context *context, void *data)
{
    Making *making = data;
    const Source *source = NULL;
    tn_status status =
        tn_keep_source(context, &(Input){"<attribute>", .text = text_of(making->text)}, &source);
    if (status != TN_OK)
        return status;
    making->made = tn_parse_lone_attr(&context->ctx, source);
    return making->made ? TN_OK : TN_INVALID;
}

static tn_status finish_making(tn_context *context, GuardedWork work, Making making,
                               const tn_attr **attr)
{
    tn_status status = tn_guarded_anywhere(context, work, &making);
    *attr = status == TN_OK ? handle_of_attr(making.made) : NULL;
    return status;
}

tn_status tn_attr_make(tn_context *context, const tn_attr_parts *parts, const tn_attr **attr)
{
    return finish_making(context, from_parts, (Making){.parts = parts}, attr);
}

tn_status tn_attr_parse(tn_context *context, const char *text, const tn_attr **attr)
{
    return finish_making(context, from_text, (Making){.text = text}, attr);
}

typedef struct {
    const Attr *attr;
    Writer sink;
} Printing;

static tn_status print_attr(tn_context *context, void *data)
{
    const Printing *printing = data;
    if (!printing->attr)
        return tn_refuse(context, "there is no attribute to print");
    return tn_print_lone_attr(&context->ctx, printing->attr, printing->sink) ? TN_OK : TN_IO_ERROR;
}

tn_status tn_attr_print(tn_context *context, const tn_attr *attr, tn_writer writer, void *user)
{
    return tn_guarded_anywhere(context, print_attr, &(Printing){attr_behind(attr), {writer, user}});
}
