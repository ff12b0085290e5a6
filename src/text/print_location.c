/* print_location.c: source locations. */
#include "text/print_internal.h"

static void print_file_location(Printer *p, const Attr *location)
{
    static const char *const BEFORE[] = {":", ":", " to ", ":"};
    tn_print_string(p, location->text);
    for (uint32_t i = 0; i < location->int_count && i < COUNT_OF(BEFORE); i++) {
        print(p, BEFORE[i]);
        tn_print_integer(p, location->ints[i]);
    }
}

static void print_children(Printer *p, const Attr *location, uint32_t first, const char *between)
{
    for (uint32_t i = first; i < location->item_count && !p->stopped; i++) {
        print(p, i > first ? between : "");
        if (!tn_print_known(p, location->items[i]))
            tn_print_bare_location(p, location->items[i]);
    }
}

void tn_print_bare_location(Printer *p, const Attr *location)
{
    switch (location->kind) {
    case LOC_UNKNOWN:
        print(p, "unknown");
        break;
    case LOC_FILE:
        print_file_location(p, location);
        break;
    case LOC_NAME:
        tn_print_string(p, location->text);
        print(p, location->item_count ? "(" : "");
        print_children(p, location, 0, "");
        print(p, location->item_count ? ")" : "");
        break;
    case LOC_CALLSITE:
        print(p, "callsite(");
        print_children(p, location, 0, " at ");
        print_char(p, ')');
        break;
    case LOC_FUSED:
        print(p, location->items[0] ? "fused<" : "fused");
        if (location->items[0])
            tn_print_attr(p, location->items[0]);
        print(p, location->items[0] ? ">[" : "[");
        print_children(p, location, 1, ", ");
        print_char(p, ']');
        break;
    case LOC_ALIAS:
        tn_print_location_alias(p, location->text);
        break;
    default:
        tn_print_opaque(p, location->text);
    }
}

void tn_print_location(Printer *p, const Attr *location)
{
    print(p, "loc(");
    if (!tn_print_known(p, location))
        tn_print_bare_location(p, location);
    print_char(p, ')');
}
