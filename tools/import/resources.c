/* resources.c: the resource of each effect. Tenure frees what it is told is allocated, so an
 * allocation is carried over only if the dialect has one plain op that frees on the same resource.
 * It is never put on `heap`, which would hand it to memref.dealloc. */
#include "import/op.h"

static const char *resource_of(Record *effect)
{
    return text_field(effect, "resource");
}

static bool is_default(const char *resource)
{
    return same(last_name(resource), "DefaultResource");
}

static bool is_stack(const char *resource)
{
    return same(last_name(resource), "AutomaticAllocationScopeResource");
}

static bool is_buffer(const Part *part, PartKind kind)
{
    return part && part->kind == kind && part->arity == ONE && is_only(part, SORTS_MEMREF);
}

/* Whether a pass can make the op from the buffer alone, and remove it, with nothing else lost. Even
 * an optional attribute may have to match the allocation's, as a bank does. */
static bool only_frees(const Op *op, const Part *buffer)
{
    return op->parts.count == 1 && is_buffer(buffer, OPERAND) && buffer->effects.count == 1 &&
           !own_effects(op).count && !find_doubt(op) && !sounds_asynchronous(op);
}

static json_t *managers_of(Import *import, const char *resource)
{
    if (!json_object_get(import->managers, resource))
        json_object_set_new(import->managers, resource, json_object());
    return json_object_get(import->managers, resource);
}

static void count(json_t *managers, const char *verb)
{
    json_object_set_new(managers, verb, json_integer(number_field(managers, verb) + 1));
}

/* `target` is NULL for an effect on the op as a whole. */
static void count_effect(Op *op, const Part *target, Record *effect)
{
    const char *verb = effect_verb(effect), *resource = resource_of(effect);
    if (!verb || is_stack(resource))
        return;
    /* To free the whole pool, or a handle to it, frees its buffers too. The default resource is
     * shared by things that have nothing to do with each other, so there only buffers count. */
    bool may_empty = same(verb, "frees") && (!target || !is_default(resource));
    if (!may_empty && !(target && target->sorts & SORTS_MEMREF))
        return;
    json_t *managers = managers_of(op->import, resource);
    count(managers, verb);
    if (same(verb, "frees") && only_frees(op, target))
        json_object_set_new(managers, "free", json_string(op->name));
}

void count_managers(Op *op)
{
    LIST_EACH(Part, part, op->parts)
        LIST_EACH(Record, effect, part->effects)
            count_effect(op, part, effect);
    List own = own_effects(op);
    LIST_EACH(Record, effect, own)
        count_effect(op, NULL, effect);
}

/* The default resource says nothing of whose memory it is, so there one allocator is the limit. */
static const char *free_op(Import *import, const char *resource)
{
    Record *managers = managers_of(import, resource);
    json_int_t allocators = number_field(managers, "allocates");
    bool is_clear = number_field(managers, "frees") == 1 && allocators &&
                    (allocators == 1 || !is_default(resource));
    return is_clear && *text_field(managers, "free") ? text_field(managers, "free") : NULL;
}

/* Resources are shared by all dialects, so the name has this one's in it. */
static const char *declare_resource(Import *import, const char *resource)
{
    const char *own = is_default(resource) ? "memory" : last_name(resource),
               *frees = free_op(import, resource);
    const char *name = formatted("%s.%s", import->name, is_word(own, "") ? own : "resource");
    const char *rest = frees ? formatted(" free %s.%s", import->name, frees) : "";
    return formatted(" on %s", declare(import, "resource", name, rest));
}

const char *resource_clause(Op *op, const Part *target, Record *effect)
{
    const char *resource = resource_of(effect), *verb = effect_verb(effect);
    bool allocates = same(verb, "allocates");
    if (!allocates && !same(verb, "frees"))
        return is_default(resource) || is_stack(resource) ? ""
                                                          : declare_resource(op->import, resource);
    if (!is_buffer(target, allocates ? RESULT : OPERAND))
        return NULL;
    if (is_stack(resource))
        return allocates ? " on stack" : NULL;
    return free_op(op->import, resource) ? declare_resource(op->import, resource) : NULL;
}
