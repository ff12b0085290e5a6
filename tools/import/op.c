/* op.c: questions about an op that every step asks. */
#include "import/op.h"

void note(Op *op, Gap gap, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = vformatted(format, arguments);
    va_end(arguments);
    op->has_gap[gap] = true;
    if (!list_has(op->notes, text))
        list_add(&op->notes, text);
}

Record *find_trait(const Op *op, const char *name)
{
    LIST_EACH(Record, trait, op->traits)
        if (is_a(trait, name) || same(text_field(trait, "trait"), name))
            return trait;
    return NULL;
}

Part *find_part(const Op *op, const char *name_in_record)
{
    LIST_EACH(Part, part, op->parts)
        if (*name_in_record && same(part->name_in_record, name_in_record))
            return part;
    return NULL;
}

List parts_of(const Op *op, PartKind kind)
{
    List parts = {0};
    LIST_EACH(Part, part, op->parts)
        if (part->kind == kind)
            list_add(&parts, part);
    return parts;
}

size_t count_varying(const Op *op, PartKind kind)
{
    size_t count = 0;
    LIST_EACH(Part, part, op->parts)
        count += part->kind == kind && part->arity != ONE;
    return count;
}

const char *declare(Import *import, const char *keyword, const char *wanted, const char *rest)
{
    const char *key = formatted("%s %s%s", keyword, wanted, rest);
    const char *name = text_field(import->declared, key);
    if (*name)
        return name;
    json_int_t earlier = number_field(import->names_taken, wanted);
    name = earlier ? formatted("%s-%lld", wanted, (long long)earlier + 1) : wanted;
    json_object_set_new(import->names_taken, wanted, json_integer(earlier + 1));
    json_object_set_new(import->declared, key, json_string(name));
    list_add(&import->declarations, formatted("%s %s%s", keyword, name, rest));
    return name;
}
