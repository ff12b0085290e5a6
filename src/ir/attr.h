/* attr.h: attributes, types, affine expressions and locations, all one kind of immutable node.
 * Nodes are interned by value, so equal pointers mean equal values. A type used as an attribute is
 * the type itself. */
#ifndef TENURE_IR_ATTR_H
#define TENURE_IR_ATTR_H

#include "ir/context.h"

#define DYNAMIC INT64_MIN /* a size, stride or offset written as `?` */

enum { MAX_NESTING = 4096, MAX_INTEGER_WIDTH = (1 << 24) - 1 };

/* Beside each kind are the fields that it uses. */
typedef enum {
    TYPE_INTEGER,         /* number: width; text: "i", "si" or "ui" */
    TYPE_INDEX,           /* */
    TYPE_FLOAT,           /* number: width; text: its name */
    TYPE_NONE,            /* */
    TYPE_COMPLEX,         /* type: element */
    TYPE_TUPLE,           /* items */
    TYPE_FUNCTION,        /* items: inputs, then results; number: how many inputs */
    TYPE_VECTOR,          /* type: element; number: rank; ints: sizes, then 1 for each scalable */
    TYPE_TENSOR,          /* type: element; number: rank; ints: sizes; items: encoding, or none */
    TYPE_UNRANKED_TENSOR, /* type: element */
    TYPE_MEMREF,          /* as a tensor, but items: layout and memory space, each maybe NULL */
    TYPE_UNRANKED_MEMREF, /* type: element; items: NULL and the memory space */
    TYPE_WRAPPER,         /* !name<type>; text: the name */
    TYPE_DIALECT,         /* text: "dialect.name"; the rest is up to the dialect's hook */
    TYPE_OPAQUE,          /* text: all of it, from the `!` */

    ATTR_UNIT,
    ATTR_INTEGER, /* number, type; or text, if it needs more than 64 bits */
    ATTR_FLOAT,   /* type; text: spelling; ints: sign, digits and exponent, if decimal and short */
    ATTR_STRING,  /* text, unescaped; type or NULL */
    ATTR_SYMBOL,  /* items: a string for each step of @a::@b */
    ATTR_ARRAY,   /* items */
    ATTR_DICT,    /* items: name, value, name, value..., sorted by name */
    ATTR_DENSE_ARRAY, /* type: element; ints, or items for floats and wide integers */
    ATTR_ELEMENTS,    /* type; text: `dense<...>`, `sparse<...>` or `dense_resource<...>`, unread */
    ATTR_MAP,         /* ints: how many dimensions and symbols; items: results */
    ATTR_SET,         /* ints: the same; items: constraints */
    ATTR_STRIDED,     /* number: offset; ints: strides */
    ATTR_DISTINCT,    /* number: id; items: the attribute */
    ATTR_OPAQUE,      /* text: all of it, from the `#`; type or NULL */

    LOC_UNKNOWN,
    LOC_FILE,     /* text: file; ints: line, then maybe column, then maybe end line and column */
    LOC_NAME,     /* text; items: a child, or none */
    LOC_CALLSITE, /* items: callee, caller */
    LOC_FUSED,    /* items: metadata or NULL, then the locations */
    LOC_ALIAS,    /* text: an alias that is defined further down the file */

    /* Affine expressions keep the shape that they were written in. */
    AFFINE_DIM,      /* number: position */
    AFFINE_SYMBOL,   /* number: position */
    AFFINE_CONSTANT, /* number */
    AFFINE_NEGATE,   /* items: operand */
    AFFINE_ADD,      /* items: left, right, for this kind and all below */
    AFFINE_SUBTRACT,
    AFFINE_MULTIPLY,
    AFFINE_MOD,
    AFFINE_FLOORDIV,
    AFFINE_CEILDIV,
    AFFINE_AT_LEAST,
    AFFINE_AT_MOST,
    AFFINE_EQUAL,
} AttrKind;

/* A node has the flags of all that it contains. */
enum {
    ATTR_LOOSE = 1,       /* MLIR may take another node for the same value */
    ATTR_HAS_SYMBOLS = 2, /* may refer to a symbol */
    ATTR_HAS_DIMS = 4,    /* depends on an affine dimension */
};

struct Attr {
    uint8_t kind, flags;
    uint16_t depth;
    uint32_t hash;
    int64_t number;
    const Attr *type;
    Text text;
    const Attr *const *items;
    const int64_t *ints;
    uint32_t item_count, int_count;
};

typedef Attr Type;
typedef VEC(const Attr *) Attrs;
typedef Attrs Types;
typedef VEC(int64_t) Ints;

/* The node equal to `key`, whose arrays and text are copied if it is new. The exception is the text
 * of ATTR_ELEMENTS, which can be huge, and must already belong to the store. */
const Attr *tn_intern(Context *ctx, const Attr *key);

/* Memory that lasts as long as the store, for sources and large constants. `old` may be NULL. */
void *tn_store_grow(Context *ctx, void *old, size_t old_size, size_t new_size);

static inline bool attr_is(const Attr *attr, AttrKind kind)
{
    return attr && attr->kind == kind;
}

static inline bool attr_is_type(const Attr *attr)
{
    return attr && attr->kind <= TYPE_OPAQUE;
}

static inline bool attr_is_location(const Attr *attr)
{
    return attr && attr->kind >= LOC_UNKNOWN && attr->kind <= LOC_ALIAS;
}

const Attr *tn_unit_attr(Context *ctx);
const Attr *tn_integer_attr(Context *ctx, const Type *type, int64_t value);
const Attr *tn_string_attr(Context *ctx, Text text);
const Attr *tn_symbol_attr(Context *ctx, Text name);
const Attr *tn_array_attr(Context *ctx, const Attr *const *items, uint32_t count);
const Attr *tn_integers_attr(Context *ctx, const Type *element, const int64_t *ints,
                             uint32_t count);
const Attr *tn_opaque_attr(Context *ctx, Text text);

/* Whether it is an array of `count` items of this kind, none of which has a type. */
bool tn_is_array_of(const Attr *array, AttrKind kind, uint32_t count);

/* `items` holds `count` nodes, names and values in turn, and is sorted in place. */
const Attr *tn_dict_attr(Context *ctx, const Attr **items, uint32_t count);
const Attr *tn_dict_get(const Attr *dict, Text name); /* `dict` may be NULL */

const Attr *tn_affine_leaf(Context *ctx, AttrKind kind, int64_t number);
const Attr *tn_affine_map(Context *ctx, uint32_t dims, uint32_t symbols, const Attr *const *results,
                          uint32_t count);

/* The map whose results are the last `count` of its dimensions, in order. */
const Attr *tn_minor_identity_map(Context *ctx, uint32_t dims, uint32_t count);
bool tn_map_is_identity(const Attr *map);

/* These serve integer sets too. */
static inline uint32_t map_dim_count(const Attr *map)
{
    return (uint32_t)map->ints[0];
}

static inline uint32_t map_symbol_count(const Attr *map)
{
    return (uint32_t)map->ints[1];
}

/* The attribute for an enum's case, or for its flags as they are written, or NULL. */
const Attr *tn_enum_attr(Context *ctx, const EnumDef *def, Text word);

/* What tn_enum_attr would turn into `attr`, or empty text. */
Text tn_enum_word(const EnumDef *def, const Attr *attr);

#endif
