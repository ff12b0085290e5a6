/* allocator.c: follows the tests on resources down their tree. A choice costs a look at each
 * resource that has a test, of which there are none unless a user's file declares one. */
#include "analysis/allocator.h"

#include <stdlib.h>

#include "text/printer.h"

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static Text skip_blanks(Text text)
{
    while (text.size && is_blank(*text.at))
        text = (Text){text.at + 1, text.size - 1};
    return text;
}

/* Takes the bytes off the front of the text, but for spaces. False if it does not start with them.
 */
static bool take_prefix(void *text, const char *bytes, size_t size)
{
    Text *rest = text;
    for (size_t i = 0; i < size; i++) {
        if (is_blank(bytes[i]))
            continue;
        *rest = skip_blanks(*rest);
        if (!rest->size || *rest->at != bytes[i])
            return false;
        *rest = (Text){rest->at + 1, rest->size - 1};
    }
    return true;
}

/* The text is part of a definition file, which goes on after it with a quote, a blank or a NUL. */
static bool is_number(const Attr *attr, Text text)
{
    char *end = NULL;
    bool is_small = attr->kind == ATTR_INTEGER && !attr->text.size;
    if (!is_small || !text.size || is_blank(*text.at))
        return false;
    int64_t number = strtoll(text.at, &end, 10);
    return end == text.at + text.size && tn_wrap_integer(attr->type, number) == attr->number &&
           (attr->number == number ||
            (number > 0 && attr->type->number < 63 && !(number >> attr->type->number)));
}

/* A string is given by its contents, and any other attribute as it is printed. An integer may also
 * leave out its type. */
static bool is_spelled(Context *ctx, const Attr *attr, Text text)
{
    if (!attr || attr->kind == ATTR_STRING)
        return attr && text_equal(attr->text, text);
    if (is_number(attr, text))
        return true;
    bool starts = attr->kind == ATTR_OPAQUE
                      ? take_prefix(&text, attr->text.at, attr->text.size)
                      : tn_print_lone_attr(ctx, attr, (Writer){take_prefix, &text});
    return starts && !skip_blanks(text).size;
}

static bool is_in_space(Context *ctx, const Type *type, Text space)
{
    return type && type_is_memref(type) && is_spelled(ctx, memref_space(type), space);
}

static const Attr *attr_for(OpRef self, Text key)
{
    return EXISTS(self.op) && key.size ? tn_op_attr_named(self.unit, self.op, key.at) : NULL;
}

/* An enum may also be given by its keyword. */
static bool has_value(Context *ctx, OpRef self, Text key, Text value)
{
    const Attr *attr = attr_for(self, key);
    if (!attr)
        return false;
    const OpDef *def = op_def(self.unit, self.op);
    int index = tn_def_find(def, REF_ATTR, key);
    const EnumDef *cases = index < 0 ? NULL : def->attrs.at[index].enumeration;
    return is_spelled(ctx, attr, value) ||
           (cases && value.size && text_equal(tn_enum_word(cases, attr), value));
}

static bool passes_tests(Context *ctx, const Resource *resource, OpRef self, const Type *type)
{
    return (!resource->space.size || is_in_space(ctx, type, resource->space)) &&
           (!resource->key.size || has_value(ctx, self, resource->key, resource->value));
}

/* A child is declared after its parent, so one sweep goes all the way down. */
static const Resource *choose(Context *ctx, OpRef self, const Resource *resource, const Type *type)
{
    VEC_EACH(const Resource *const, child, context_registry(ctx)->chosen)
        if ((*child)->parent == resource && passes_tests(ctx, *child, self, type))
            resource = *child;
    return resource;
}

const Resource *tn_resource_for(const Unit *u, OpId op, const Resource *declared, const Type *type)
{
    return choose(u->ctx, (OpRef){u, op}, declared, type);
}

/* The text of a test does not say whether it met a number or a string, or of what type. */
static const Attr *tested_attrs(Context *ctx, OpRef self, const Resource *resource)
{
    const Attr *found[MAX_RESOURCE_DEPTH];
    uint32_t count = 0;
    for (; resource; resource = resource->parent)
        if (resource->key.size && has_value(ctx, self, resource->key, resource->value))
            found[count++] = attr_for(self, resource->key);
        else if (resource->key.size)
            break;
    return count ? tn_array_attr(ctx, found, count) : NULL;
}

Allocator tn_allocator_for(const Unit *u, OpId op, const Resource *declared, const Type *type)
{
    const Resource *resource = tn_resource_for(u, op, declared, type);
    return (Allocator){resource, memref_space(type),
                       attr_for((OpRef){u, op}, resource->instance_key),
                       tested_attrs(u->ctx, (OpRef){u, op}, resource)};
}

Allocator tn_heap_allocator(Context *ctx, const Type *type)
{
    const Resource *heap = heap_resource(ctx);
    return (Allocator){choose(ctx, (OpRef){0}, heap, type), .space = memref_space(type)};
}

bool tn_attr_is_understood(const Resource *resource, Text name)
{
    bool chooses = text_equal(name, resource->instance_key);
    for (; resource; resource = resource->parent)
        chooses |= text_equal(name, resource->key);
    return chooses || text_is(name, "alignment");
}
