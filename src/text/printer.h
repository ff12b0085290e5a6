/* printer.h: writes MLIR's textual form. Beside the entry points, these are the pieces from which
 * hooks build an op's custom syntax. A hook's output gets one space before it, if it has any. */
#ifndef TENURE_TEXT_PRINTER_H
#define TENURE_TEXT_PRINTER_H

#include "ir/hook.h"

typedef struct {
    bool generic;     /* no op in its custom form */
    bool locations;   /* a loc(...) after each op and argument */
    bool local_scope; /* no aliases */
} PrintOptions;

/* Takes the output piece by piece. Once it returns false it is not called again. */
typedef struct {
    bool (*write)(void *user, const char *bytes, size_t size);
    void *user;
} Writer;

/* The module must be verified. False if the sink failed. */
bool tn_print_module(Context *ctx, const Module *module, PrintOptions options, Writer sink);

/* The same for one attribute or type, with no aliases. */
bool tn_print_lone_attr(Context *ctx, const Attr *attr, Writer sink);

/* A type or attribute for a message, cut short if it is long. */
const char *tn_spell(Context *ctx, Arena *arena, const Attr *attr);

typedef struct UnitNames UnitNames;
typedef struct Stencil Stencil;
typedef struct Tracing Tracing;

struct Printer {
    char *start, *at, *end;
    uint64_t flushed;
    Writer sink;
    bool stopped; /* the sink failed, or there is none and the buffer is full */
    Context *ctx;
    const Module *module;
    PrintOptions options;
    Arena *tables;       /* lasts as long as the printer; NULL while spelling for a message */
    IndexMap known;      /* from a node to its place in `spellings`, plus one */
    VEC(Text) spellings; /* an alias, or a short type's whole text */
    LineIndex lines;
    TextMap aliases;           /* those to expand, by name */
    const AliasDef *expanding; /* the innermost, which can name only earlier ones */
    uint32_t expansion_depth;
    UnitNames *names;         /* of the innermost unit */
    const Stencil **stencils; /* has one for each op shape, or NULL */
    Tracing *tracing;         /* while a stencil is being made */
    uint32_t indent;
    Text default_dialect;
    bool wants_space, after_punctuation; /* the format interpreter's state */
};

/* Text: print_text.c */

void tn_print_overflow(Printer *p, Text text);
void tn_print_flush(Printer *p);

static ALWAYS_INLINE void print_text(Printer *p, Text text)
{
    if (text.size > (size_t)(p->end - p->at)) {
        tn_print_overflow(p, text);
    } else if (text.size) {
        memcpy(p->at, text.at, text.size);
        p->at += text.size;
    }
}

static ALWAYS_INLINE void print(Printer *p, const char *string)
{
    print_text(p, text_of(string));
}

static ALWAYS_INLINE void print_char(Printer *p, char c)
{
    if (p->at == p->end)
        tn_print_overflow(p, (Text){&c, 1});
    else
        *p->at++ = c;
}

/* A comma before every item of a list but the first. */
static ALWAYS_INLINE void print_separator(Printer *p, uint32_t index)
{
    if (index)
        print(p, ", ");
}

static inline uint64_t print_position(const Printer *p)
{
    return p->flushed + (uint64_t)(p->at - p->start);
}

void tn_print_integer(Printer *p, int64_t value);
void tn_print_string(Printer *p, Text text); /* quoted and escaped */
void tn_print_word_or_string(Printer *p, Text text);
void tn_print_newline(Printer *p); /* and the indent */

/* Types and attributes: print_attr.c, print_type.c, print_affine.c */

void tn_print_type(Printer *p, const Type *type);
void tn_print_result_types(Printer *p, const Type *const *types, uint32_t count); /* after `->` */
void tn_print_attr(Printer *p, const Attr *attr);
void tn_print_attr_without_type(Printer *p, const Attr *attr); /* and never as an alias */
void tn_print_list_item(Printer *p, const Attr *attr);         /* an i64 goes without its type */
void tn_print_extent(Printer *p, int64_t value);               /* a number, or `?` for DYNAMIC */
void tn_print_symbol_name(Printer *p, const Attr *string);
void tn_print_integers(Printer *p, const int64_t *ints, uint32_t count);     /* [1, 2] */
void tn_print_entries(Printer *p, const Attr *const *items, uint32_t count); /* {a = 1, b} */
void tn_print_location(Printer *p, const Attr *location);                    /* loc(...) */

/* With `dims`, the leaves are those operands, and the symbols start at `symbols`. */
typedef struct {
    const Unit *unit;
    const Use *dims, *symbols;
} AffineLeaves;
void tn_print_affine_expr(Printer *p, const Attr *expr, AffineLeaves leaves);
void tn_print_bare_map(Printer *p, const Attr *attr); /* (d0, d1) -> (d1, d0); or a set */

/* An inherent attribute in its short form, and whether it is absent or just the default. */
void tn_print_form(Printer *p, const AttrDef *def, const Attr *attr);
bool tn_attr_is_default(Context *ctx, const AttrDef *def, const Attr *attr);

/* Values and blocks: print_names.c. `u` is the op's unit, or its body. */

void tn_print_value(Printer *p, const Unit *u, ValueId id);
void tn_print_block_name(Printer *p, const Unit *u, BlockId id);

/* Ops: print_op.c */

/* The values in a span of operands, and the types in a span of operands or results. */
void tn_print_operands(Printer *p, const Unit *u, OpId op, Span span);
void tn_print_span_types(Printer *p, const Unit *u, OpId op, RefKind kind, Span span);
void tn_print_span_result_types(Printer *p, const Unit *u, OpId op, RefKind kind, Span span);

/* The operands between an opening, such as " init (", and a bracket. */
void tn_print_enclosed(Printer *p, const Unit *u, OpId op, const char *opening, Span span,
                       char closer);

/* The opening and then `%a, %b : t, u)`, or nothing if there is no operand. */
void tn_print_typed_operands(Printer *p, const Unit *u, OpId op, const char *opening, Span span);

/* The values or the types of a whole group, with commas. */
void tn_print_group(Printer *p, const Unit *u, OpId op, Ref group);
void tn_print_group_types(Printer *p, const Unit *u, OpId op, Ref group);

/* ^block, or ^block(%a, %b : t, u). */
void tn_print_successor(Printer *p, const Unit *u, OpId op, uint32_t index, Span operands);

/* `%name: type`, then the dictionary if there is one, then the location if those are wanted. */
void tn_print_argument(Printer *p, const Unit *u, ValueId argument, const Attr *attrs);

/* `(%argument = %operand, ...)`, for the last arguments of `block`. */
void tn_print_assignments(Printer *p, const Unit *u, OpId op, BlockId block, Span operands);

/* `prefix{...}` with the attributes that the format does not name, or nothing if there are none.
 * `keep`, if given, decides instead for each inherent attribute that is present. */
typedef bool (*AttrFilter)(const Unit *u, OpId op, uint32_t index);
void tn_print_attr_dict(Printer *p, const Unit *u, OpId op, const char *prefix, AttrFilter keep);

enum {
    PRINT_ENTRY_ARGUMENTS = 1, /* the op's own syntax has not named them */
    PRINT_TERMINATOR = 2,      /* even one that the parser would add */
};
void tn_print_region(Printer *p, const Unit *u, OpId op, uint32_t place, unsigned flags);

#endif
