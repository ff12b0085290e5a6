/* parse_internal.h: what the parser's files share and hooks do not need. */
#ifndef TENURE_TEXT_PARSE_INTERNAL_H
#define TENURE_TEXT_PARSE_INTERNAL_H

#include "text/parser.h"

/* parse_names.c. A scope is a region: its names go when it closes. */
typedef struct {
    uint32_t first, outer_unit_start;
} NameScope;

NameScopes *tn_names_new(Arena *arena);
NameScope tn_names_open(Parser *p, bool starts_unit);
bool tn_names_close(Parser *p, NameScope scope);

/* Names `count` consecutive values, from `first`. */
bool tn_define_values(Parser *p, Text name, ValueId first, uint32_t count, bool packed);

/* As tn_resolve_value, for an op that is not being read in full. */
ValueId tn_look_up_value(Parser *p, ValueRef ref, const Type *type);

/* The block with this label in the current region, made if it is new. */
BlockId tn_block_named(Parser *p, Text name);

/* Reports any value that was used and never defined. */
bool tn_names_finish(Parser *p);

/* Whether no name is in scope, or waits for its definition. */
bool tn_names_are_empty(const Parser *p);

/* parse_shared.c: between two ops of a module, this may have threads read on from there. */
void tn_parse_ahead(Parser *p, BlockId block);

/* parse_op_shape.c */
OpShapes *tn_op_shapes_new(Arena *arena);

/* Whether the op that comes next has a known shape. Then it is made, unless there is an error.
 * Otherwise the op is read in full, and tn_resolve_value and the other call learn from that. */
bool tn_accept_by_shape(Parser *p, OpId *op);
void tn_remember_shape(Parser *p, OpId op, const OpSpec *spec, const char *start, const char *end);

/* draft.c */

/* Infers the types that the custom form left out, and lays the groups end to end. */
bool tn_draft_flatten(Parser *p, Draft *d, OpSpec *spec);

/* parse_type.c: the `<...>` of the dialect type with this name, which the text leaves out. */
const Type *tn_parse_type_body(Parser *p, Text name);

/* parse_format.c */
bool tn_parse_format(Parser *p, Draft *d, Format format);

/* parse_op.c */
bool tn_parse_op(Parser *p, BlockId block);

/* parse_op.c: the `{...}` of a defined op's properties. */
bool tn_parse_properties(Parser *p, Draft *d);

/* parse_form.c: an attribute or type of unread text, whose `<...>` follows the prefix. */
const Attr *tn_parse_body(Parser *p, AttrKind opaque, Text prefix);

/* parse_region.c: a region exactly as written. */
bool tn_parse_plain_region(Parser *p, Draft *d, uint32_t place, Arguments arguments);

/* parse_version.c: a property may rule out the versions that lack it. */
void tn_note_property(Parser *p, const OpDef *def, const AttrDef *attr, const Attr *value);

/* Adds what some other part of the module's text has shown. */
void tn_note_versions(Module *module, uint8_t since, uint8_t earlier);

/* For an op whose region has been read from the text, just before it is made. */
void tn_settle_written_body(Parser *p, const OpSpec *spec);

#endif
