/* doubt.c: whether a record lists all of its op's effects. */
#include "import/op.h"

static bool has_part_effects(const Op *op)
{
    LIST_EACH(Part, part, op->parts)
        LIST_EACH(Record, effect, part->effects)
            if (is_about_memory(effect))
                return true;
    return false;
}

static bool may_return_handle(const Op *op)
{
    LIST_EACH(Part, part, op->parts)
        if (part->kind == RESULT && part->sorts & SORT_DIALECT)
            return true;
    return false;
}

const char *find_doubt(const Op *op)
{
    bool is_listed = has_part_effects(op) || find_trait(op, "HasRecursiveMemoryEffects");
    LIST_EACH(Record, trait, op->traits) {
        bool has_list = json_object_get(trait, "effects");
        const char *name = text_field(trait, "trait");
        if (!has_list &&
            (same(name, "MemoryEffectOpInterface::Trait") || is_a(trait, "EffectOpInterfaceBase")))
            return "Its effects are computed in C++.";
        is_listed |= has_list && is_about_memory(trait);
    }
    if (!is_listed)
        return "Its record gives no effects.";
    if (parts_of(op, SUCCESSOR).count)
        return "It branches, so its effects can be declared only with what it passes.";
    if (parts_of(op, REGION).count && may_return_handle(op))
        return "A result may be a token, so its regions may run after it.";
    if (parts_of(op, REGION).count && sounds_asynchronous(op))
        return "It seems to be asynchronous, so its regions may run after it.";
    return NULL;
}
