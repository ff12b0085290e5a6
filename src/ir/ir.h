/* ir.h: ops, values, blocks and regions, and how to read them. edit.h changes them.
 *
 * The regions of an isolated op form a unit, with its own arena and its own dense ids. The op
 * itself belongs to the unit around it. Ids start at 1 and are never reused, and nodes never move,
 * so an analysis is an array indexed by id, and one thread can own one unit. */
#ifndef TENURE_IR_IR_H
#define TENURE_IR_IR_H

#include "ir/types.h"

/* clang-format off */
typedef struct { uint32_t index; } OpId;
typedef struct { uint32_t index; } ValueId;
typedef struct { uint32_t index; } BlockId;
typedef struct { uint32_t index; } RegionId;
typedef struct { uint32_t index; } UseId;
/* clang-format on */

/* These serve every kind of id. Zero means none. */
#define EXISTS(id) ((id).index != 0)
#define SAME(a, b) ((a).index == (b).index)

typedef VEC(OpId) OpIds;
typedef VEC(ValueId) ValueIds;
typedef VEC(BlockId) BlockIds;
typedef VEC(RegionId) RegionIds;

enum { MAX_IDS = 1 << 28 };

typedef struct Unit Unit;
typedef struct Module Module;

/* An operand, and a link in its value's list of uses. */
typedef struct Use {
    ValueId value;
    OpId user;
    UseId previous, next;
} Use;

typedef struct {
    const Type *type;
    UseId first_use;
    uint32_t name_index; /* see value_name */
    uint32_t owner;      /* the index of an op, or of a block for an argument */
    unsigned place : 28; /* its position among the results or arguments */
    bool is_argument : 1;
    bool packed : 1;       /* shares its name with its neighbours, as in %name:2 */
    bool prefers_name : 1; /* has a name from the source, and the first claim on it */
    bool has_own_name : 1; /* has a name that is not in the source */
} Value;

/* What most ops do without. */
typedef struct {
    Unit *body;              /* holds the regions, if the op is isolated */
    const Attr *discardable; /* a dictionary, or NULL */
    const Attr *properties;  /* those that its definition does not list, or NULL */
    const Attr *location;    /* an explicit loc(...), or NULL */
} OpExtra;

/* An op's *shape*: all of it but its place and its values. Ops share their shapes where they can.
 * An edit changes one that is the op's own, and otherwise gives the op another. */
typedef struct {
    const OpDef *def;
    const Attr *const *attrs; /* one for each in the definition, or NULL if all are absent */
    const OpExtra *extra;     /* or NULL */
    const ValueId *results;   /* NULL if their ids are consecutive */
    uint32_t operand_count, result_count, region_count, successor_count;

    /* Ops with the same number here also agree in their types, and have no region or successor. The
     * parser gives the numbers, so that the verifier and the printer can do their work once for
     * each. An edit to anything but which values the op uses leaves 0. */
    uint32_t number;
    uint32_t ids[]; /* of its regions, and then of its successors */
} OpShape;
enum { MOST_OP_SHAPES = 1 << 16 };

/* Two fit in a line of the cache. */
typedef struct {
    const OpShape *shape;
    BlockId block; /* none once erased */
    OpId previous, next;
    UseId first_operand;        /* the others follow it, by id and in memory */
    unsigned first_result : 31; /* the index of a value */
    bool uses_nothing : 1;      /* It has been erased, and so has left its operands' lists. */
    uint32_t offset;            /* in the source; a new op has that of its cause */
} Op;

typedef struct {
    RegionId region;
    BlockId previous, next;
    OpId first, last;
    unsigned location_count : 28;
    bool is_ordered : 1; /* Its ops have their places in the unit's `orders`. */
    bool prefers_name : 1;
    const char *name; /* as value_name gives a value's */
    ValueIds arguments;
    const Attr **locations; /* of the first `location_count` arguments */
} Block;

typedef struct {
    OpId op; /* none if it belongs to the unit's owner */
    uint32_t place;
    BlockId first, last;
} Region;

/* Nodes in small pages, which never move. The pages of a large table lie in long runs, so that the
 * processor can see a sweep coming and fetch ahead of it. */
typedef struct {
    VEC(char *) pages;
    uint32_t limit; /* one past the last id */
} Table;

/* How many nodes a page has. A small function should leave few of them unused. */
enum { OP_PAGE = 8, VALUE_PAGE = 8, USE_PAGE = 16, BLOCK_PAGE = 4, REGION_PAGE = 4 };

struct Unit {
    Context *ctx; /* belongs to the thread that works on the unit */
    Module *module;
    Unit *parent;
    OpId owner;  /* in the parent; none in the unit that holds only the root, and once erased */
    bool edited; /* has changed since it was parsed */
    bool has_inner_units; /* stays set when they are erased */
    bool has_tables;      /* likewise, of ops that may be symbol tables */
    uint64_t host_edit;   /* the module's count of changes, when the host last edited this */
    uint64_t edits;       /* grows with every change to the unit's ops, values or blocks */

    /* At least those of all its ops, so that a search for another can end at once. */
    uint32_t traits, features;

    Arena arena;
    Text first_memory; /* what it took from the lender, which has all of a small function */
    Table ops, values, uses, blocks, regions;
    Indices orders;   /* by op: a number that grows along its block, if that is ordered */
    const char *text; /* of the module's source */
    VEC(const char *) own_names; /* those of its values that are not in the source */
};

/* `#name = attribute` or `!name = type`. */
typedef struct {
    Text name; /* with its sigil */
    const Attr *value;
} AliasDef;

struct Module {
    Arena arena;
    Arena lender; /* lends its memory to the units of functions while they are parsed */
    const Source *source;
    VEC(Unit *) units;     /* each after its parent */
    VEC(Module *) annexes; /* They own the memory of what other threads have parsed. */
    Unit *top;
    OpId root;         /* in `top` */
    bool root_implied; /* the source had no `module` around its ops */
    Versions versions; /* Its text may be for any of these. Its ops are the last one's editions. */
    uint8_t earlier_version; /* the last before those to define one of its ops otherwise, or 0 */
    _Atomic uint32_t op_shape_count;
    const OpShape **recent_shapes[MAX_SEATS]; /* a cache for each thread, or NULL */
    VEC(AliasDef) aliases;
    TextMap alias_values;       /* the same, by name */
    bool uses_location_aliases; /* in an attribute, and not only in trailing locations */
    VEC(Text) metadata;         /* each {-# ... #-} */
};

/* A run of an op's operands or results. */
typedef struct {
    uint32_t first, count;
} Span;

#define TABLE_AT(T, table, page, id) \
    ((T *)(table).pages.at[(id).index / (page)] + (id).index % (page))

static ALWAYS_INLINE Op *op_at(const Unit *u, OpId op)
{
    return TABLE_AT(Op, u->ops, OP_PAGE, op);
}

static ALWAYS_INLINE Value *value_at(const Unit *u, ValueId value)
{
    return TABLE_AT(Value, u->values, VALUE_PAGE, value);
}

/* NULL for none. */
static ALWAYS_INLINE Use *use_at(const Unit *u, UseId use)
{
    return EXISTS(use) ? TABLE_AT(Use, u->uses, USE_PAGE, use) : NULL;
}

static ALWAYS_INLINE Block *block_at(const Unit *u, BlockId block)
{
    return TABLE_AT(Block, u->blocks, BLOCK_PAGE, block);
}

static ALWAYS_INLINE Region *region_at(const Unit *u, RegionId region)
{
    return TABLE_AT(Region, u->regions, REGION_PAGE, region);
}

/* A small function's nodes lie side by side, so they can all be asked for before its first is read.
 */
static inline void unit_prefetch(const Unit *u)
{
    enum { CACHE_LINE = 64, MOST_BYTES = 16 << 10 };
    for (size_t i = 0; i < u->first_memory.size && i < MOST_BYTES; i += CACHE_LINE)
        __builtin_prefetch(u->first_memory.at + i);
}

static ALWAYS_INLINE OpId op_next(const Unit *u, OpId op)
{
    return op_at(u, op)->next;
}

#define FOR_EACH_OP(op, u, block) \
    for (OpId op = block_at(u, block)->first; EXISTS(op); (op) = op_next(u, op))

#define FOR_EACH_BLOCK(block, u, region)                             \
    for (BlockId block = region_at(u, region)->first; EXISTS(block); \
         (block) = block_at(u, block)->next)

#define FOR_EACH_USE(use, u, value) \
    for (const Use *use = value_first_use(u, value); use; (use) = use_at(u, (use)->next))

/* Every op that is in a block, by id and so in no useful order. Ops may be added or erased. */
#define FOR_EACH_OP_IN_UNIT(op, u) \
    for (OpId op = unit_next_op(u, (OpId){0}); EXISTS(op); (op) = unit_next_op(u, op))

static inline OpId unit_next_op(const Unit *u, OpId op)
{
    while (++op.index < u->ops.limit)
        if (EXISTS(op_at(u, op)->block))
            return op;
    return (OpId){0};
}

/* Ops */

static ALWAYS_INLINE const OpShape *op_shape(const Unit *u, OpId op)
{
    return op_at(u, op)->shape;
}

static ALWAYS_INLINE const OpDef *op_def(const Unit *u, OpId op)
{
    return op_shape(u, op)->def;
}

/* As FOR_EACH_OP_IN_UNIT, for just the ops that have one of these features. */
static inline OpId unit_next_op_with(const Unit *u, OpId op, uint32_t features)
{
    while (u->features & features && EXISTS(op = unit_next_op(u, op)))
        if (op_def(u, op)->features & features)
            return op;
    return (OpId){0};
}

#define FOR_EACH_OP_WITH(op, u, features) \
    for (OpId op = {0}; EXISTS((op) = unit_next_op_with(u, op, features));)

static inline bool op_is_erased(const Unit *u, OpId op)
{
    return !EXISTS(op_at(u, op)->block);
}

static inline bool op_has_trait(const Unit *u, OpId op, uint32_t trait)
{
    return op_def(u, op)->traits & trait;
}

/* The edition of an op that the unit's module uses, or NULL. */
static inline const OpDef *unit_edition(const Unit *u, const OpDef *def)
{
    return def_edition(def, u->module->versions.until);
}

/* Whether a definition file gives this op the role, such as "function" or "cast". */
static inline bool op_plays(const Unit *u, OpId op, const char *role)
{
    Registry *registry = context_registry(u->ctx);
    const Text *name = tn_text_map_get(&registry->roles, text_of(role));
    return name && text_equal(*name, op_def(u, op)->name) &&
           op_def(u, op) == unit_edition(u, tn_registry_op(registry, *name));
}

/* The last op of a block may pass its operands on, even if nothing says that it is a terminator. */
static inline bool op_may_end_block(const Unit *u, OpId op)
{
    return op_has_trait(u, op, TRAIT_TERMINATOR) ||
           (!op_has_trait(u, op, TRAIT_DEFINED) && !EXISTS(op_at(u, op)->next));
}

static inline uint32_t op_operand_count(const Unit *u, OpId op)
{
    return op_at(u, op)->uses_nothing ? 0 : op_shape(u, op)->operand_count;
}

/* The op's operands, as an array. */
static ALWAYS_INLINE Use *op_uses(const Unit *u, OpId op)
{
    return use_at(u, op_at(u, op)->first_operand);
}

static ALWAYS_INLINE ValueId op_operand(const Unit *u, OpId op, uint32_t index)
{
    return TABLE_AT(Use, u->uses, USE_PAGE, op_at(u, op)->first_operand)[index].value;
}

static inline uint32_t op_result_count(const Unit *u, OpId op)
{
    return op_shape(u, op)->result_count;
}

static inline ValueId op_result(const Unit *u, OpId op, uint32_t index)
{
    const Op *node = op_at(u, op);
    return index && node->shape->results ? node->shape->results[index]
                                         : (ValueId){node->first_result + index};
}

static ALWAYS_INLINE const OpExtra *op_extra(const Unit *u, OpId op)
{
    static const OpExtra NOTHING = {0};
    const OpExtra *extra = op_shape(u, op)->extra;
    return extra ? extra : &NOTHING;
}

static inline uint32_t op_region_count(const Unit *u, OpId op)
{
    return op_shape(u, op)->region_count;
}

/* The id belongs to op_body(u, op). */
static inline RegionId op_region(const Unit *u, OpId op, uint32_t index)
{
    return (RegionId){op_shape(u, op)->ids[index]};
}

/* An undefined op with one region may be a symbol table, for all that is known. */
static inline bool op_may_be_table(const Unit *u, OpId op)
{
    return op_has_trait(u, op, TRAIT_SYMBOL_TABLE) ||
           (!op_has_trait(u, op, TRAIT_DEFINED) && op_region_count(u, op) == 1);
}

/* The unit that holds the op's regions: its own if it is isolated, or else `u`. */
static inline const Unit *op_body(const Unit *u, OpId op)
{
    const Unit *body = op_extra(u, op)->body;
    return body ? body : u;
}

/* The first block of a region, in op_body(u, op), or none. */
static inline BlockId op_entry_block(const Unit *u, OpId op, uint32_t region)
{
    return region_at(op_body(u, op), op_region(u, op, region))->first;
}

static inline uint32_t op_successor_count(const Unit *u, OpId op)
{
    return op_shape(u, op)->successor_count;
}

static inline BlockId op_successor(const Unit *u, OpId op, uint32_t index)
{
    return (BlockId){op_shape(u, op)->ids[op_region_count(u, op) + index]};
}

/* The attribute that the definition lists at `index`, or NULL. */
static inline const Attr *op_attr(const Unit *u, OpId op, uint32_t index)
{
    const Attr *const *attrs = op_shape(u, op)->attrs;
    return attrs ? attrs[index] : NULL;
}

/* An attribute of any op by name, whether inherent or discardable, or NULL. */
const Attr *tn_op_attr_named(const Unit *u, OpId op, const char *name);

static inline RegionId op_region_around(const Unit *u, OpId op)
{
    return block_at(u, op_at(u, op)->block)->region;
}

/* The op around this one in the same unit, or none. */
static inline OpId op_parent(const Unit *u, OpId op)
{
    return region_at(u, block_at(u, op_at(u, op)->block)->region)->op;
}

/* An op with the unit that its id belongs to. */
typedef struct {
    const Unit *unit;
    OpId op;
} OpRef;

/* The attribute that holds a function's type. NULL for any other op, and for none. */
const Attr *tn_op_signature(OpRef function);

/* The op around this one, in this unit or the next one out. None around the root. */
OpRef tn_op_enclosing(const Unit *u, OpId op);

/* The definition of an op's region, or NULL if the op has no definition. */
const RegionDef *tn_op_region_def(const OpDef *def, uint32_t region);

/* The same, for the op that holds this region. */
const RegionDef *tn_region_def(const Unit *u, RegionId region);

/* Where a group of operands or results lies. Empty for any other reference. The op's counts must
 * have been verified. */
Span tn_op_group(const Unit *u, OpId op, Ref group);

/* A group's value at `index` in the span above. */
static inline ValueId op_value(const Unit *u, OpId op, Ref group, uint32_t index)
{
    return group.kind == REF_OPERAND ? op_operand(u, op, index) : op_result(u, op, index);
}

/* The first value of a group, or none. */
ValueId tn_op_group_value(const Unit *u, OpId op, Ref group);

/* Fills in what each successor receives. False, with empty spans, if the op does not say. */
bool tn_op_successor_operands(const Unit *u, OpId op, Span *spans);

/* Both ops are in one block, of a unit that belongs to this thread. It takes amortized O(1). */
bool tn_op_precedes(const Unit *u, OpId a, OpId b);

/* The op's loc(...), with an alias looked up, or NULL. It outlasts the module. */
const Attr *tn_op_location(const Unit *u, OpId op);

/* Reports at the op's place in the source. */
void tn_op_report(const Unit *u, OpId op, Severity severity, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* The same, at the op that holds the unit. A thread may do this without the unit around its own. */
void tn_report_on_owner(const Unit *u, Severity severity, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Values */

static ALWAYS_INLINE const Type *value_type(const Unit *u, ValueId value)
{
    return value_at(u, value)->type;
}

static inline const Type *op_operand_type(const Unit *u, OpId op, uint32_t index)
{
    return value_type(u, op_operand(u, op, index));
}

static inline const Type *op_result_type(const Unit *u, OpId op, uint32_t index)
{
    return value_type(u, op_result(u, op, index));
}

/* None for a block argument. */
static inline OpId value_defining_op(const Unit *u, ValueId value)
{
    const Value *node = value_at(u, value);
    return (OpId){node->is_argument ? 0 : node->owner};
}

static inline BlockId value_block(const Unit *u, ValueId value)
{
    const Value *node = value_at(u, value);
    return node->is_argument ? (BlockId){node->owner} : op_at(u, (OpId){node->owner})->block;
}

static inline bool value_is_used(const Unit *u, ValueId value)
{
    return EXISTS(value_at(u, value)->first_use);
}

/* The newest use, or NULL. */
static inline Use *value_first_use(const Unit *u, ValueId value)
{
    return use_at(u, value_at(u, value)->first_use);
}

/* Without the `%`, and ended by any other character; or NULL. */
static ALWAYS_INLINE const char *value_name(const Unit *u, ValueId value)
{
    const Value *node = value_at(u, value);
    if (node->has_own_name)
        return u->own_names.at[node->name_index];
    return node->name_index ? u->text + node->name_index : NULL;
}

/* For two results of one op. */
static inline bool values_share_pack(const Value *a, const Value *b)
{
    return a->packed && b->packed && a->name_index == b->name_index &&
           a->has_own_name == b->has_own_name;
}

/* The 1 of %name#1. The value must be packed. */
uint32_t tn_value_place_in_pack(const Unit *u, ValueId id);

/* As the source has it, with its `%`. Empty if it has no name. */
Text tn_value_name(Arena *arena, const Unit *u, ValueId id);

/* The attribute of the constant op that defines the value, or NULL. */
const Attr *tn_value_constant(const Unit *u, ValueId value);

/* The integer that a constant op gives the value, as its type holds it. DYNAMIC for any other
 * value, and for none. */
int64_t tn_value_number(const Unit *u, ValueId value);

static inline uint32_t use_operand_index(const Unit *u, const Use *use)
{
    return (uint32_t)(use - op_uses(u, use->user));
}

/* Blocks and regions */

static inline uint32_t block_argument_count(const Unit *u, BlockId block)
{
    return block_at(u, block)->arguments.count;
}

static inline ValueId block_argument(const Unit *u, BlockId block, uint32_t index)
{
    return block_at(u, block)->arguments.at[index];
}

static inline bool region_has_many_blocks(const Unit *u, RegionId region)
{
    return !SAME(region_at(u, region)->first, region_at(u, region)->last);
}

static inline bool span_holds(Span span, uint32_t index)
{
    return index >= span.first && index - span.first < span.count;
}

/* The op that holds a region, which may be in the unit outside. */
static inline OpRef region_owner(const Unit *u, RegionId region)
{
    OpId op = region_at(u, region)->op;
    return EXISTS(op) ? (OpRef){u, op} : (OpRef){u->parent, u->owner};
}

#endif
