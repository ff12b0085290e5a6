/* verbs.c: reads the effects of a record, in the words of the definition language. */
#include "import/op.h"

static const char *const VERBS[][2] = {
    {"Allocate", "allocates"}, {"Free", "frees"}, {"Read", "reads"}, {"Write", "writes"}};

bool is_about_memory(Record *record)
{
    return strstr(text_field(record, "baseEffectName"), "MemoryEffects::Effect");
}

const char *effect_verb(Record *effect)
{
    for (size_t i = 0; is_about_memory(effect) && i < sizeof VERBS / sizeof *VERBS; i++)
        if (strstr(text_field(effect, "effect"), "MemoryEffects::") &&
            same(last_name(text_field(effect, "effect")), VERBS[i][0]))
            return VERBS[i][1];
    return NULL;
}

bool has_verb(List effects, const char *verb)
{
    LIST_EACH(Record, effect, effects)
        if (effect_verb(effect) && same(effect_verb(effect), verb))
            return true;
    return false;
}

List own_effects(const Op *op)
{
    List all = {0};
    LIST_EACH(Record, trait, op->traits) {
        List effects = list_field(op->import->dump, trait, "effects");
        LIST_EACH(Record, effect, effects)
            list_add(&all, effect);
    }
    return all;
}
