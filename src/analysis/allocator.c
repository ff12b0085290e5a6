/* allocator.c: follows the tests on resources down their tree. A choice costs a look at each
 * resource that has a test, of which there are none unless a user's file declares one. */
#include "analysis/allocator.h"

#include <stdlib.h>

static bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static bool equal_but_for_spaces(Text a, Text b)
{
    for (size_t i = 0, k = 0;; i++, k++) {
        while (i < a.size && is_blank(a.at[i]))
            i++;
        while (k < b.size && is_blank(b.at[k]))
            k++;
        if (i == a.size || k == b.size || a.at[i] != b.at[k])
            return i == a.size && k == b.size;
    }
}

static bool is_spelled(const Attr *attr, Text text)
{
    if (attr_is(attr, ATTR_OPAQUE))
        return equal_but_for_spaces(attr->text, text);
    return attr_is(attr, ATTR_STRING) && text_equal(attr->text, text);
}

static bool is_in_space(const Type *type, Text space)
{
    const Attr *given = type && type_is_memref(type) ? memref_space(type) : NULL;
    if (attr_is(given, ATTR_INTEGER))
        return is_digit(*space.at) && given->number == strtoll(space.at, NULL, 10);
    return is_spelled(given, space);
}

static const Attr *attr_for(OpRef self, Text key)
{
    return EXISTS(self.op) && key.size ? tn_op_attr_named(self.unit, self.op, key.at) : NULL;
}

static bool passes_tests(const Resource *resource, OpRef self, const Type *type)
{
    return (!resource->space.size || is_in_space(type, resource->space)) &&
           (!resource->key.size || is_spelled(attr_for(self, resource->key), resource->value));
}

/* A child is declared after its parent, so one sweep goes all the way down. */
static const Resource *choose(const Context *ctx, OpRef self, const Resource *resource,
                              const Type *type)
{
    VEC_EACH(const Resource *const, child, context_registry(ctx)->chosen)
        if ((*child)->parent == resource && passes_tests(*child, self, type))
            resource = *child;
    return resource;
}

const Resource *tn_resource_for(const Unit *u, OpId op, const Resource *declared, const Type *type)
{
    return choose(u->ctx, (OpRef){u, op}, declared, type);
}

Allocator tn_allocator_for(const Unit *u, OpId op, const Resource *declared, const Type *type)
{
    const Resource *resource = tn_resource_for(u, op, declared, type);
    return (Allocator){resource, memref_space(type),
                       attr_for((OpRef){u, op}, resource->instance_key)};
}

Allocator tn_heap_allocator(Context *ctx, const Type *type)
{
    const Resource *heap = heap_resource(ctx);
    return (Allocator){choose(ctx, (OpRef){0}, heap, type), memref_space(type), NULL};
}
