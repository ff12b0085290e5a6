/* guards.c: a declarative format can write some ops in a way that MLIR cannot read back, when a
 * list is empty. Hooks at the end of the format make Tenure write those in generic form. */
#include "import/format.h"

/* The items from this place on may all write nothing. */
static size_t open_end(List items)
{
    size_t place = items.count;
    while (place && ((const Item *)items.at[place - 1])->may_be_empty)
        place--;
    return place;
}

const char *guards_for(const Op *op, List items)
{
    List guards = {0};
    size_t open = find_trait(op, "IsTerminator") ? items.count : open_end(items);
    for (size_t i = 0; i < items.count; i++) {
        const Item *item = items.at[i];
        if (item->is_type && item->part && item->part->arity == MANY)
            list_add(&guards, formatted(" generic_if_empty(%s)", item->part->name));
        if (i >= open && item->opener && item->opener->kind == OPERAND)
            list_add(&guards, formatted(" generic_if_open(%s)", item->opener->name));
    }
    return list_join(guards, "");
}
