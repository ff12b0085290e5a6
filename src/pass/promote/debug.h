/* debug.h: keeps a debugger's variables in step with slots that are split or promoted. */
#ifndef TENURE_PASS_PROMOTE_DEBUG_H
#define TENURE_PASS_PROMOTE_DEBUG_H

#include "pass/promote/slot.h"

/* The ops that say that a variable is in the slot. */
OpIds tn_slot_locators(Arena *arena, const Slot *slot);

/* Says that each of those variables now has this value. */
void tn_debug_show(Unit *u, OpIds locators, Cursor at, ValueId value);

/* Where to show a block's argument or an op's result. */
Cursor tn_debug_place_for(const Unit *u, ValueId value);

/* Makes an op that shows an address show an undefined value instead. */
void tn_debug_hide(Unit *u, OpId shower, ValueId undefined);

/* Says that the locator's variable is at another address or, unless `size` is 0, that these bytes
 * of it are. Nothing is said of a part of a variable that is already described in some other way.
 */
void tn_debug_locate(Unit *u, OpId locator, Cursor at, ValueId address, int64_t offset,
                     int64_t size);

#endif
