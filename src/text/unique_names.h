/* unique_names.h: which name each value and block of a unit is printed with. */
#ifndef TENURE_TEXT_UNIQUE_NAMES_H
#define TENURE_TEXT_UNIQUE_NAMES_H

#include "text/printer.h"

struct UnitNames {
    UnitNames *outer;
    const Unit *unit;
    Arena *arena;
    bool is_edited;   /* this unit is, or one around it that has values */
    bool has_renamed; /* some name from the source has had to give way */

    /* The rest is filled in when first needed. */
    uint32_t *by_name; /* a hash table of the first value with each name from the source */
    uint32_t mask;
    ValueId *namesakes; /* by id: that first value, if there are several; NULL if none are */
    TextMap chosen, inner, labels; /* sets: new names, the names in inner units, and blocks' */
    TextMap counters;              /* from a wanted name to the next suffix to try */
    const char **value_names, **block_names; /* by id: the new name, where one was needed */
};

/* Finds the names from the source that must give way. `outer` is for the unit around, or NULL. */
UnitNames *tn_unit_names(Arena *arena, const Unit *u, UnitNames *outer);

/* Neither has its sigil, and each ends at the first character that a name cannot hold. All the
 * values of a pack have one name. */
const char *tn_unique_value_name(UnitNames *names, ValueId id);
const char *tn_unique_block_name(UnitNames *names, BlockId id);

#endif
