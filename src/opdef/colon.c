/* colon.c: finds the attributes that a format may follow with a colon, which the parser must not
 * take for the start of their own type. */
#include "opdef/reader.h"

static bool mark_items(OpDef *def, Format format, bool colon_follows);

/* Returns whether the text from this item on may start with a colon. */
static bool mark_item(OpDef *def, const FormatItem *item, bool colon_follows)
{
    switch (item->kind) {
    case FORMAT_LITERAL:
        return item->spacing & LITERAL_BLANK ? colon_follows : text_is(item->literal, ":");
    case FORMAT_PART:
        if (item->ref.kind == REF_ATTR)
            def->attrs.at[item->ref.index].before_colon |= colon_follows;
        return colon_follows && tn_def_arity(def, item->ref) != ARITY_ONE;
    case FORMAT_OPTIONAL: {
        bool if_present = mark_items(def, item->items, colon_follows);
        return mark_items(def, item->otherwise, colon_follows) || if_present;
    }
    case FORMAT_ANY_ORDER:
        VEC_EACH(const FormatItem, clause, item->items)
            mark_item(def, clause, colon_follows);
        return colon_follows;
    default:
        return colon_follows;
    }
}

static bool mark_items(OpDef *def, Format format, bool colon_follows)
{
    for (uint32_t i = format.count; i-- > 0;)
        colon_follows = mark_item(def, &format.at[i], colon_follows);
    return colon_follows;
}

void tn_def_mark_colons(OpDef *def)
{
    mark_items(def, def->format, false);
}
