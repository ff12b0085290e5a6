/* op.h: an op on its way from a record to a definition, and the steps that fill it in.
 * Some steps are quadratic in the parts of one op, of which there are at most MOST_PARTS. */
#ifndef TENURE_TOOLS_IMPORT_OP_H
#define TENURE_TOOLS_IMPORT_OP_H

#include "import/records.h"

enum { MOST_PARTS = 500 };

typedef struct {
    Record *dump, *dialect;
    const char *name;    /* of the dialect */
    bool has_properties; /* its ops keep their attributes as properties */
    List ops;
    List declarations; /* the statements that ops refer to: enums, resources, families */

    /* Objects that serve as maps. */
    json_t *type_records; /* by their C++ class */
    json_t *op_records;   /* by the last part of their namespace, and their class */
    json_t *managers;     /* by resource: how many ops allocate on it and free on it, and which */
    json_t *sorts;        /* of the predicates that have been looked at */
    json_t *declared;     /* the name that each declaration has been given */
    json_t *names_taken;  /* by declarations */
} Import;

/* The kinds of type that a class tells apart. */
enum {
    SORT_I1 = 1 << 0,
    SORT_I8 = 1 << 1,
    SORT_I16 = 1 << 2,
    SORT_I32 = 1 << 3,
    SORT_I64 = 1 << 4,
    SORTS_SIGNLESS = (1 << 6) - 1,
    SORTS_INTEGER = (1 << 7) - 1,
    SORT_INDEX = 1 << 7,
    SORT_FLOAT = 1 << 8,
    SORT_COMPLEX = 1 << 9,
    SORT_VECTOR = 1 << 10,
    SORT_TENSOR = 1 << 11,
    SORTS_TENSOR = 3 << 11, /* ranked or not */
    SORT_MEMREF = 1 << 13,
    SORTS_MEMREF = 3 << 13,
    SORT_FUNCTION = 1 << 15,
    SORT_TUPLE = 1 << 16,
    SORT_NONE = 1 << 17,
    SORT_DIALECT = 1 << 18,
    SORTS_ALL = (1 << 19) - 1,
};

typedef enum { OPERAND, RESULT, ATTRIBUTE, REGION, SUCCESSOR } PartKind;
typedef enum { ONE, OPTIONAL, MANY } Arity;

typedef struct {
    PartKind kind;
    Arity arity;
    const char *name;
    const char *name_in_record; /* which may be empty, or no word */
    Record *constraint;
    List effects;          /* records */
    const char *details;   /* what follows the name: a class or flags */
    const char *unwritten; /* why a format cannot hold it, or NULL */
    bool in_format;

    /* Operands and results. */
    unsigned sorts;    /* all that it may be */
    const char *rule;  /* or NULL */
    bool type_written; /* by the format */
    bool type_follows; /* from the types that the format writes */
    bool is_any_type;  /* its constraint asks for nothing */
    bool is_element;   /* its type is that of some operand's elements */

    /* Attributes. */
    const char *form;
    bool is_shortened;    /* in a format, which leaves out its start */
    const char *fallback; /* the default that MLIR fills in, or NULL */
    bool is_property;     /* and no attribute in C++ */
} Part;

/* What the record leaves to C++. */
typedef enum { GAP_SYNTAX, GAP_EFFECTS, GAP_KEEPS, GAP_FLOW, GAP_OP, GAP_COUNT } Gap;

typedef struct {
    Import *import;
    Record *record;
    const char *name; /* without the dialect */
    List traits;      /* records, with lists flattened */
    List parts;
    List is, meaning, checks; /* words for `is`, whole statements, and calls for `check` */
    const char *format;       /* NULL if it has only the generic form */
    bool is_declared;         /* its effects are */
    List notes;
    bool has_gap[GAP_COUNT];
} Op;

/* op.c */
void note(Op *op, Gap gap, const char *format, ...) __attribute__((format(printf, 3, 4)));
Record *find_trait(const Op *op, const char *name); /* by its record's class, or its C++ name */
Part *find_part(const Op *op, const char *name_in_record);
List parts_of(const Op *op, PartKind kind);
size_t count_varying(const Op *op, PartKind kind);

/* The name under which `keyword NAME rest` is declared, once, at the top of the file. */
const char *declare(Import *import, const char *keyword, const char *wanted, const char *rest);

static inline bool is_value(const Part *part)
{
    return part->kind == OPERAND || part->kind == RESULT;
}

static inline bool is_only(const Part *part, unsigned sorts)
{
    return !(part->sorts & ~sorts);
}

/* parts.c: false, with a note, if no definition could describe the op. */
bool read_parts(Op *op);

/* classes.c */
void read_class(Op *op, Part *value);

/* types.c: the dialect type that a constraint stands for, and the rule for its only type. */
Record *type_record(const Import *import, Record *constraint);
const char *fixed_type(Import *import, Record *constraint);

/* `d.t`, if all the types that the constraint allows are `!d.t<...>`; or NULL. */
const char *name_before_body(const Import *import, Record *constraint);

/* attributes.c */
void read_attribute(Op *op, Part *attribute);

/* enums.c: the form of an attribute that is an enum, and its value for a default in C++; or NULL.
 */
const char *enum_form(Import *import, Record *attribute);
const char *enum_value(Import *import, Record *attribute, const char *code);

/* traits.c. The full name of the op with this C++ class may be NULL. */
void read_traits(Op *op);
const char *op_of_class(const Op *op, const char *cpp_name);

/* format.c, and then rules.c, which drops the format if some type does not follow from it. */
void read_format(Op *op);
void read_type_rules(Op *op);

/* resources.c. Every op is counted before any resource is asked for. */
void count_managers(Op *op);

/* ` on RESOURCE` for an effect, "" for all memory, or NULL if Tenure could not manage what the op
 * allocates or frees. */
const char *resource_clause(Op *op, const Part *target, Record *effect);

/* verbs.c and doubt.c */
bool is_about_memory(Record *record);
bool has_verb(List effects, const char *verb);
const char *effect_verb(Record *effect); /* NULL if it is no memory effect */
List own_effects(const Op *op);          /* those on the op as a whole */
const char *find_doubt(const Op *op);    /* why the record's are not the whole story, or NULL */

/* effects.c, and then keeps.c, for the ops whose effects it declared. */
void read_effects(Op *op);
void read_captures(Op *op);
bool sounds_asynchronous(const Op *op); /* by a trait, or by its name or that of a part */

/* Whether the op may start work that outlasts it, or reach memory through a dialect's type. */
bool has_hidden_reach(const Op *op);

/* write.c */
void write_definitions(const Import *import, FILE *out);
void write_summary(const Import *import, FILE *out);

#endif
