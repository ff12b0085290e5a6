/* print_internal.h: what the printer's files share and hooks do not need. */
#ifndef TENURE_TEXT_PRINT_INTERNAL_H
#define TENURE_TEXT_PRINT_INTERNAL_H

#include "text/printer.h"

/* print_text.c: gives a printer its buffer; and passes text on, ahead of what the buffer holds. */
void tn_print_start(Printer *p, size_t buffer_size);
void tn_print_send(Printer *p, Text text);

/* print_shared.c: prints all the ops of a module's body, with a newline before each or after each.
 * False, with none printed, if threads would not pay. */
bool tn_print_shared(Printer *p, const Unit *u, bool ends_lines);

/* print_attr.c: prints the node's alias or remembered text, if it has one. */
bool tn_print_known(Printer *p, const Attr *node);
void tn_print_remember(Printer *p, const Attr *node, Text spelling);

/* print_opaque.c: a dialect's type or attribute, with its aliases expanded if there are to be none.
 */
void tn_print_opaque(Printer *p, Text text);
void tn_print_location_alias(Printer *p, Text name);

/* print_location.c: without the loc() around it. */
void tn_print_bare_location(Printer *p, const Attr *location);

/* print_affine.c */
void tn_print_map_or_set(Printer *p, const Attr *attr);

/* print_names.c: bracket the ops of a unit. */
void tn_names_enter(Printer *p, const Unit *u);
void tn_names_leave(Printer *p);
void tn_print_result_names(Printer *p, const Unit *u, OpId op);

/* format_fits.c. An attribute that has its default is not present. */
bool tn_format_fits(const Unit *u, OpId op);
bool tn_part_is_present(const Unit *u, OpId op, Ref part);

/* print_format.c */
void tn_print_format(Printer *p, const Unit *u, OpId op);

/* print_op.c: ` <{...}>` with the properties that the format does not name, if there are any. */
void tn_print_prop_dict(Printer *p, const Unit *u, OpId op);

enum { MOST_HOLES = 16 };

typedef struct {
    uint32_t start, end; /* where a name lies in the stencil's text */
    uint32_t operand;
} Hole;

/* Where the names of an op's operands fall, while its text is made into a stencil. */
struct Tracing {
    const Unit *unit;
    OpId op;
    uint64_t start;
    uint32_t hole_count;
    bool is_spoiled;
    Hole holes[MOST_HOLES];
};

/* print_op_shape.c: as tn_print_op_syntax, for an op with a shape. */
void tn_print_by_shape(Printer *p, const Unit *u, OpId op);

/* print_op.c: what stands between the names of the op's results and its location. */
void tn_print_op_syntax(Printer *p, const Unit *u, OpId op);

/* print_op.c: an op's line or lines, without the indent before or the newline after. */
void tn_print_op(Printer *p, const Unit *u, OpId op);

/* format_fits.c. Generic text can be the same in versions that give it other custom forms, or even
 * other meanings, as with the number of an enum's case. So an op that was read in generic form is
 * written for every version that the module may be for, and stays generic if its edition is in
 * doubt. Any other op is written for the last of those versions. */
unsigned tn_oldest_reader(const Unit *u, OpId op);
bool tn_edition_is_in_doubt(const Unit *u, OpId op);

#endif
