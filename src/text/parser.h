/* parser.h: reads MLIR's textual form. Beside the entry point, these are the pieces from which
 * hooks build an op's custom syntax. scanner.h says how errors travel. */
#ifndef TENURE_TEXT_PARSER_H
#define TENURE_TEXT_PARSER_H

#include "text/scanner.h"

/* Fills an empty module from its source. The result is not verified. */
bool tn_parse_module(Context *ctx, Module *module);

/* The attribute or type that is all of the source, or NULL after an error. */
const Attr *tn_parse_lone_attr(Context *ctx, const Source *source);

/* As tn_registry_any_op. A new name would change the registry, which threads share, so a helper
 * that meets one abandons its batch. */
const OpDef *tn_any_op(Context *ctx, Text name);

/* The definition for an op that is written, or built, in generic form. NULL, with the reason in
 * `problem`, if no op may have that name. */
const OpDef *tn_generic_def(Context *ctx, Arena *arena, Text name, const char **problem);

/* parse_version.c: the edition of an op for the module's version, or NULL after an error at `at`;
 * and the reason why a version has no edition. */
const OpDef *tn_parse_edition(Parser *p, const OpDef *def, const char *at);
const char *tn_no_edition(Arena *arena, const OpDef *def, unsigned version);

/* For a hook's syntax that `version` has dropped. False after an error, if the module is that new.
 */
bool tn_parse_is_before(Parser *p, uint8_t version, const char *at, const char *what);

/* Types: parse_type.c */

bool tn_peek_type(const Parser *p);
const Type *tn_parse_type(Parser *p);
const Type *tn_parse_colon_type(Parser *p);
bool tn_parse_types(Parser *p, Types *types);        /* one or more, with commas; appends */
bool tn_parse_type_tuple(Parser *p, Types *types);   /* zero or more, in parentheses */
bool tn_parse_result_types(Parser *p, Types *types); /* such a tuple, or one bare type */
const Type *tn_parse_function_type(Parser *p);

/* The same as two lists, which saves interning the whole. Appends to both. */
bool tn_parse_function_parts(Parser *p, Types *inputs, Types *results);

/* `!name`, `#name`, and either with a body: an alias's value, or a node of kind `opaque`. */
const Attr *tn_parse_extended(Parser *p, AttrKind opaque);

/* Attributes: parse_attr.c, parse_number.c, parse_elements.c, parse_location.c */

bool tn_peek_attr(const Parser *p);
const Attr *tn_parse_attr(Parser *p);

/* An attribute with no `: type` after it, for syntax that gives the type elsewhere. */
const Attr *tn_parse_attr_of_type(Parser *p, const Type *type);
const Attr *tn_parse_number(Parser *p, const Type *type); /* with NULL, reads `: type` if present */
const Attr *tn_parse_elements(Parser *p, const Type *type); /* the same */
const Attr *tn_parse_dict(Parser *p);
bool tn_parse_entries(Parser *p, Attrs *entries); /* {a = 1, b}: appends names and values */
const Attr *tn_parse_entries_dict(Parser *p, Attrs entries, const char *at); /* refuses repeats */
const Attr *tn_parse_symbol_name(Parser *p);   /* @name, as a string */
bool tn_parse_integers(Parser *p, Ints *ints); /* [1, 2]: appends */
const Attr *tn_parse_location(Parser *p);      /* loc(...) */
const Attr *tn_parse_optional_location(Parser *p);

/* The float that `digits`, a decimal with a point and no sign, would be read as. */
const Attr *tn_decimal_attr(Context *ctx, const Type *type, Text digits);

/* An inherent attribute in the short form that its definition gives it: parse_form.c */
bool tn_peek_form(const Parser *p, const AttrDef *def);
const Attr *tn_parse_form(Parser *p, const AttrDef *def);

/* Values: parse_names.c */

/* A use of a value, or the name of a new one, before its type is known. */
typedef struct {
    Text name;
    uint32_t number; /* after the `#` */
} ValueRef;
typedef VEC(ValueRef) ValueRefs;

bool tn_parse_value(Parser *p, ValueRef *ref);
bool tn_parse_values(Parser *p, ValueRefs *refs); /* zero or more, with commas; appends */
bool tn_parse_enclosed_values(Parser *p, const char *brackets, ValueRefs *refs); /* "()" or "[]" */

/* With no type, the value must be defined already. None after an error. */
ValueId tn_resolve_value(Parser *p, ValueRef ref, const Type *type);

/* Affine expressions: parse_affine.c */

const Attr *tn_parse_affine_map(Parser *p); /* from the `<` after affine_map */
const Attr *tn_parse_affine_set(Parser *p);
const Attr *tn_parse_bare_map(Parser *p); /* (i, j) -> (j, i) */

/* The place of the value in the list, or -1. */
int64_t tn_find_value_ref(const ValueRefs *refs, ValueRef wanted);

/* An expression over values, as in `%i + symbol(%n)`. A value that is not yet in either list is
 * added, and its position there is its number in the expression. */
const Attr *tn_parse_value_expr(Parser *p, ValueRefs *dims, ValueRefs *symbols);

/* Ops: draft.c, parse_op.c, parse_region.c, parse_format.c */

/* A group of operands. If it is given no types, they come from its rule. */
typedef struct {
    ValueRefs refs;
    Types types;
} DraftGroup;

/* An op that is being read. The arrays follow its definition. */
struct Draft {
    const OpDef *def;
    const char *at;
    DraftGroup *operands;
    Types *results; /* a group with no types, or with a rule, gets them from its rule */
    const Attr **attrs;
    Attrs discardable, properties; /* names and values in turn */
    RegionIds regions;
    bool has_written_region; /* One was in the text, and not implied by it. */
    BlockIds successors;     /* in the order that they are read */
    Unit *body;
    Types all_operand_types, all_result_types; /* if given, these stand for the groups' own */
};

Draft tn_draft_start(Parser *p, const OpDef *def, const char *at);

/* Makes the op from `spec`'s operands and results, and the rest of the draft. */
OpId tn_draft_finish(Parser *p, Draft *d, OpSpec *spec);

/* The parts that a call's arguments name. */
static inline DraftGroup *draft_operands(Draft *d, const Call *call, uint32_t arg)
{
    return &d->operands[call->args.at[arg].index];
}

static inline Types *draft_results(Draft *d, const Call *call, uint32_t arg)
{
    return &d->results[call->args.at[arg].index];
}

static inline const Attr **draft_attr(Draft *d, const Call *call, uint32_t arg)
{
    return &d->attrs[call->args.at[arg].index];
}

/* The types of a group of operands or of results. */
static inline Types *draft_types(Draft *d, Ref group)
{
    return group.kind == REF_OPERAND ? &d->operands[group.index].types : &d->results[group.index];
}

/* Adds one operand to a group. The type may be NULL only if it is for all of the group. */
bool tn_parse_operand(Parser *p, DraftGroup *group, const Type *type);

/* Sets an attribute by name, whether it is inherent or not. */
bool tn_draft_set_attr(Parser *p, Draft *d, const Attr *name, const Attr *value);
bool tn_parse_attr_dict(Parser *p, Draft *d);         /* `{...}`, if it comes next */
bool tn_parse_keyword_attr_dict(Parser *p, Draft *d); /* `attributes {...}`, if that does */

bool tn_parse_successor(Parser *p, Draft *d);

/* `(%a, %b : t, u)` or `()`, appended to `group`. Messages call what has them `owner`. */
bool tn_parse_typed_operands(Parser *p, DraftGroup *group, const char *owner);

/* ^block or ^block(%a, %b : t, u). The operands are appended to `group`. */
bool tn_parse_successor_and_operands(Parser *p, Draft *d, DraftGroup *group);

/* An argument of a region's entry block, named in the op's own syntax. */
typedef struct {
    ValueRef ref;
    const Type *type;
    const Attr *attrs, *location; /* each may be NULL */
} Argument;
typedef VEC(Argument) Arguments;

enum { ARGUMENT_TYPE = 1, ARGUMENT_ATTRS = 2 };

/* `%name`, then as the flags allow `: type` and `{...}`, then any location. Appends. */
bool tn_parse_argument(Parser *p, Arguments *arguments, unsigned flags);

/* `(%argument = %value, ...)`. Appends to both lists, with no types. */
bool tn_parse_assignments(Parser *p, Arguments *arguments, ValueRefs *values);

/* Gives `types` to the arguments from `first` on. Their numbers must agree. */
bool tn_type_arguments(Parser *p, Arguments arguments, uint32_t first, Types types);

/* `{...}` as the op's region at `place`. Adds the terminator that its definition leaves implicit.
 */
bool tn_parse_region(Parser *p, Draft *d, uint32_t place, Arguments arguments);

/* The op's region at `place`, empty if it has not been read, for a hook that builds one.
 * It belongs to tn_draft_body(p, d). */
RegionId tn_draft_region(Parser *p, Draft *d, uint32_t place);
Unit *tn_draft_body(Parser *p, Draft *d);

#endif
