/* opdef.h: what a definition file says about an op. docs/dialects.md describes the language.
 * Everything here is immutable once its file has been read. */
#ifndef TENURE_OPDEF_OPDEF_H
#define TENURE_OPDEF_OPDEF_H

#include "base/text.h"
#include "base/vec.h"
#include "tenure.h"

typedef struct Hook Hook; /* C code that a definition names; see ir/hook.h */

/* A part of the op, named in its definition. */
typedef enum {
    REF_NONE,
    REF_OPERAND,
    REF_RESULT,
    REF_ATTR,
    REF_REGION,
    REF_SUCCESSOR,
    REF_WORD, /* no part: a quoted word, a number or a scalar type, in `name` */
} RefKind;

typedef struct {
    RefKind kind;
    uint32_t index;
    Text name;
} Ref;

/* `hook(arguments)`, in a format, a type rule or a check. */
typedef struct {
    const Hook *hook;
    VEC(Ref) args;
    Text name; /* of the hook */
} Call;

/* Whether a statement that may end in `if CONDITION` applies to an op; see clause_holds. */
typedef struct {
    bool is_given;
    Call test; /* without a hook, the statement always applies */
} Clause;

/* Each type is of exactly one sort. */
enum {
    SORT_I1 = 1 << 0,
    SORT_I8 = 1 << 1,
    SORT_I16 = 1 << 2,
    SORT_I32 = 1 << 3,
    SORT_I64 = 1 << 4,
    SORT_OTHER_SIGNLESS = 1 << 5,
    SORT_WITH_SIGN = 1 << 6,
    SORT_INDEX = 1 << 7,
    SORT_FLOAT = 1 << 8,
    SORT_COMPLEX = 1 << 9,
    SORT_VECTOR = 1 << 10,
    SORT_TENSOR = 1 << 11,
    SORT_UNRANKED_TENSOR = 1 << 12,
    SORT_MEMREF = 1 << 13,
    SORT_UNRANKED_MEMREF = 1 << 14,
    SORT_FUNCTION = 1 << 15,
    SORT_TUPLE = 1 << 16,
    SORT_NONE = 1 << 17,
    SORT_DIALECT = 1 << 18,
};

typedef struct {
    uint32_t sorts;      /* allowed outright */
    uint32_t containers; /* allowed if their elements are of `element_sorts` */
    uint32_t element_sorts;
    Text spelling; /* for messages; empty if any type will do */
} TypeClass;

typedef enum { ARITY_ONE, ARITY_OPTIONAL, ARITY_MANY } Arity;

/* A named run of operands or results. */
typedef struct {
    Text name;
    Arity arity;
    TypeClass allowed;
    bool is_index; /* the commonest rule, which then needs no evaluation */
    bool spelled;  /* for results: the format gives their types */
    Call rule;     /* the type, if it has arguments or a hook; with no hook, that of its argument */
    Ref split;     /* an i32 array that divides the group into lists, one for each successor */
    uint32_t variable_before; /* how many earlier groups are optional or repeated */
} GroupDef;

typedef VEC(GroupDef) GroupDefs;

typedef struct {
    Text name;
    int64_t value;
} EnumCase;

/* Keywords that stand for an integer attribute, or for the `$` in a dialect attribute's text. */
typedef struct {
    uint32_t width; /* of the integer, or 0 */
    Text before, after;
    Text separator; /* between flags; empty if only one case is allowed */
    VEC(EnumCase) cases;
} EnumDef;

typedef enum {
    FORM_ANY,
    FORM_UNIT,
    FORM_INTEGER, /* of `width` bits, or an index if that is 0 */
    FORM_STRING,
    FORM_SYMBOL_NAME, /* a string written as @name */
    FORM_SYMBOL,
    FORM_TYPE,
    FORM_ARRAY,
    FORM_DICT,
    FORM_MAP,
    FORM_SET,
    FORM_INTEGERS, /* array<iN: ...>, written as [...] */
    FORM_ENUM,
    FORM_BODY,   /* a dialect attribute written without its `prefix` */
    FORM_NUMBER, /* of the scalar type that `prefix` names */
} AttrForm;

typedef struct {
    Text name;
    AttrForm form;
    uint32_t width;
    const EnumDef *enumeration;
    Text prefix;
    Text fallback; /* what MLIR fills in when the attribute is absent */
    bool optional;
    bool bracketed;    /* an enum whose keywords are written in `<>` */
    bool spelled;      /* the format has a place for it outside the attribute dictionary */
    bool before_colon; /* a user's format may put a colon right after that place */
    bool discardable;  /* MLIR keeps it in the generic form's dictionary, not as a property */
    bool native;       /* only ever a property: in a dictionary, its name is another attribute's */
    uint8_t inherent_since; /* Earlier versions of MLIR take it for a discardable one. */
} AttrDef;

enum {
    REGION_SINGLE = 1 << 0,        /* at most one block */
    REGION_OPTIONAL = 1 << 1,      /* may have no block */
    REGION_GRAPH = 1 << 2,         /* values may be used before they are defined */
    REGION_NO_TERMINATOR = 1 << 3, /* its blocks just end */
    REGION_PARALLEL = 1 << 4,      /* may run many times at once */
    REGION_LATER = 1 << 5,         /* runs until the op's token is awaited */
    REGION_STRAIGHT = 1 << 6,      /* cannot be lowered once it holds control flow */
    REGION_FIXED =
        1 << 7, /* the op gives its own sense to what is inside, which must stay as it is */
    REGION_HIDES_OUTPUT = 1 << 8, /* the text lacks its last argument, which nothing may use */
};

/* Where control goes next: bit 0 is the op's exit, and bit 1 + i is region definition i. */
typedef uint32_t FlowTargets;
enum { FLOW_TO_EXIT = 1, MAX_REGION_DEFS = 30 };

typedef struct {
    Text name;
    Arity arity;
    uint32_t flags;
    Text terminator; /* the op that the custom form may leave out */
    FlowTargets next;
} RegionDef;

typedef struct {
    Text name;
    Arity arity;
    Ref operands; /* what the block's arguments receive */
} SuccessorDef;

typedef enum {
    FORMAT_LITERAL,
    FORMAT_PART,            /* `ref` */
    FORMAT_OPERANDS,        /* all of them, in one list */
    FORMAT_TYPE,            /* the types of `ref`; with REF_NONE, see `all` */
    FORMAT_FUNCTIONAL_TYPE, /* two FORMAT_TYPE children */
    FORMAT_ATTR_DICT,
    FORMAT_KEYWORD_ATTR_DICT,
    FORMAT_PROP_DICT,
    FORMAT_CALL,
    FORMAT_OPTIONAL,  /* `items` if `ref` is present, or else `otherwise` */
    FORMAT_ANY_ORDER, /* FORMAT_OPTIONAL children, each led by a keyword */
} FormatKind;

/* What decides the spaces around a literal. */
enum { LITERAL_BLANK = 1, LITERAL_OPENS = 2, LITERAL_CLOSES = 4, LITERAL_WORD = 8 };

typedef struct FormatItem FormatItem;
typedef VEC(FormatItem) Format;

struct FormatItem {
    FormatKind kind;
    RefKind all; /* FORMAT_TYPE: every operand, or every result */
    Ref ref;
    Text literal;     /* or, in FORMAT_TYPE, a type's name that may be left out */
    uint32_t spacing; /* of a literal */
    Call call;
    Format items, otherwise;
};

/* A kind of memory, or other state, with the names of the ops that manage it. Stacks have none.
 * Resources form trees. Those that are addressable all lie within the default one, which is NULL.
 */
typedef struct Resource {
    Text name;
    const struct Resource *parent; /* NULL at the top of its tree */
    bool apart;                    /* not addressable: no load or store can reach it */
    bool is_users;
    Text allocate, free, copy;

    /* Either test moves an effect on the parent down to this resource. */
    Text space;        /* the target's memory space: a number, or an attribute's text */
    Text key, value;   /* an attribute of the op */
    Text instance_key; /* each value of this attribute names a pool of its own, with the same ops */
} Resource;

enum { MAX_RESOURCE_DEPTH = 64 };

static inline bool resource_is_chosen(const Resource *resource)
{
    return resource->space.size || resource->key.size;
}

/* Effects that a user declares, which order among themselves and never against memory. */
typedef struct {
    Text name;
    const Resource *resource; /* of the same name, and apart; all its effects lie within it */
} Family;

typedef enum { EFFECT_ALLOCATE, EFFECT_FREE, EFFECT_READ, EFFECT_WRITE } EffectKind;

typedef struct {
    EffectKind kind;          /* in a family: whether it only observes, as a read, or not */
    const Family *family;     /* NULL for memory */
    Text verb;                /* in a family: the user's word for it */
    Ref target;               /* REF_NONE: anywhere in the resource */
    uint32_t argument;        /* with a region as the target: which one, from 1; or 0 for all */
    const Resource *resource; /* NULL: all addressable memory. An op may choose one within it */
    Ref parameters;           /* an attribute or a word, which only tools read */
    Ref condition;            /* an attribute that must be present */
    uint32_t threshold;       /* the condition must be above this, if it is a number */
    bool if_used;             /* only where the first region uses the operand's argument */
    bool is_exact;            /* it comes from `loads` or `stores` */
    bool if_buffer;           /* not where the operand is a plain value */
    bool whole;               /* covers every element of the target */
    uint32_t stage;           /* an op's effects happen in the order of their stages */
} Effect;

typedef enum {
    ALIAS_VIEW,    /* `result` refers to the memory of `source` */
    ALIAS_CHOICE,  /* `result` is `source` if `condition` holds, or else `other` */
    ALIAS_ADDRESS, /* `result` is the address of `source`, as a number */
    ALIAS_CAPTURE, /* the op may keep `source` for ever */
} AliasKind;

/* Where a view lies in its source. */
typedef enum {
    PLACED_ANYWHERE,
    PLACED_BY_TYPE, /* from the same base, where its own layout says */
    PLACED_SAME,    /* the same elements, at the same subscripts */
    PLACED_SLICE,   /* `where`: offsets and steps, each as operands and then numbers */
    PLACED_BYTES,   /* `where[0]` bytes from the source's start */
} Placement;

typedef struct {
    AliasKind kind;
    Ref result, source, other, condition;
    Placement placement;
    Ref where[4];
    bool distinct;   /* the program promises that no two of these views overlap */
    bool shifts;     /* the view reports another address than its source */
    Call shift_test; /* with a hook, it does so only where this holds */
} Alias;

/* A load or store of one value, or a fill of every element with it. */
typedef struct {
    Ref value, address, indices;
    Ref map;    /* an affine map from the indices to the subscripts */
    bool wide;  /* the value covers several elements */
    Ref spread; /* an attribute that says which */
    Call test;  /* unless it holds, the op only reads or writes somewhere in the buffer */
} DeclaredAccess;

/* A copy of a block of memory or, with `byte` for its source, a block set to one byte. */
typedef struct {
    Ref source, byte, target;
    Ref length; /* in bytes, as an operand or an attribute; without it, every element */
} BlockWrite;

enum { MAX_KERNEL_RANK = 12 }; /* of its loops, and of each operand */

/* The op runs an iteration space, and accesses one element of each buffer in each iteration. */
typedef struct {
    Call subscripts; /* It has no hook unless the op is a kernel. */
    Call test;       /* With a hook, the op is a kernel only where this holds. */
    Ref inputs,
        outputs;        /* Every operand before `outputs` is an input; this is their first group. */
    Ref maps;           /* an array of one map for each operand, which passes may change at will */
    bool any_layout;    /* An operand may be replaced by a memref with any strides and offset. */
    bool takes_scalars; /* An input may be replaced by a scalar that stands for each element. */
} KernelDef;

/* What promotion needs to know of an op that makes or uses a stack slot. */
typedef struct {
    Ref held, count;                         /* an allocation's element type, and how many */
    Ref stepped, step_numbers, step_indices; /* a view's way into a type, as getelementptr's */
    Ref atomic;      /* the effects under this condition order threads, and do nothing else */
    VEC(Ref) marked; /* the op only says something about this memory, and may go with it */
    Ref shown;       /* the op tells a debugger that a variable has this value */
    Ref located, located_part; /* the address of a variable, and which part is there */
    Text shower;               /* the op that takes over once the variable is a value */
} SlotUse;

/* The op may free the pointer that `cell` holds, and leaves an allocated one there. */
typedef struct {
    Ref cell;
    const Resource *resource;
    Text type_part; /* It only uses a pointer whose type does not have this in its text. */
} Reallocation;

/* What an op is to the tasks of one kind, which have no token. A kind is only a name, and two
 * statements are about the same tasks if their names are equal. "Tasks without tokens" in
 * docs/dialects.md has the rules. */
typedef struct {
    Text kind;
    Clause clause;
} TaskRole;

/* How an op takes part in work that outlasts it. */
typedef struct {
    Ref token;         /* a result: the op's effects last until it is awaited */
    VEC(Ref) after;    /* tokens that the op waits for, or that its own token includes */
    Ref member, group; /* the op adds a token to a group */
    Ref signals;       /* the last buffer here is a tag; the op's effects last until its wait */
    Ref awaits;        /* the first buffer here is a tag that the op waits for */
    TaskRole spawns;   /* the op is such a task: its effects and its regions may outlast it */
    TaskRole syncs;    /* when it is over, so are those that the code around it spawned before it */
    bool syncs_nested; /* `syncs` also ends the tasks that those spawned */
    TaskRole encloses; /* when it is over, so are all that were spawned in its regions */
} Timing;

/* How an op gets simpler once more is known of its operands. */
typedef struct {
    VEC(Call) folds;
    Call picks;       /* which region or successor comes next */
    Text becomes;     /* the op that holds a folded constant, or makes a picked jump */
    VEC(Ref) retyped; /* operands that may take another type for the same buffer */
    bool is_label;    /* something outside may refer to its block */
} Folding;

enum {
    TRAIT_DEFINED = 1 << 0, /* has a definition; of any other op only the name is known */
    TRAIT_TERMINATOR = 1 << 1,
    TRAIT_ISOLATED = 1 << 2,
    TRAIT_SYMBOL = 1 << 3,
    TRAIT_SYMBOL_TABLE = 1 << 4,
    TRAIT_EFFECTS_KNOWN = 1 << 5, /* has no effects but those listed */
    TRAIT_RECURSIVE = 1 << 6,     /* also has the effects of the ops in its regions */
    TRAIT_SPECULATABLE = 1 << 7,
    TRAIT_COMMUTATIVE = 1 << 8,
    TRAIT_CONSTANT = 1 << 9,
    TRAIT_COMPARES = 1 << 10, /* learns from its operands only how they compare */
    TRAIT_EQUAL_GROUPS = 1 << 11,
    TRAIT_OPERAND_SEGMENTS = 1 << 12,
    TRAIT_AFFINE_SCOPE = 1 << 13,
    TRAIT_STACK_SCOPE = 1 << 14,
    TRAIT_ELEMENTWISE = 1 << 15,
    TRAIT_RESIZES = 1 << 16,       /* keeps its operand's contents, and may keep its place */
    TRAIT_FREES_SET = 1 << 17,     /* frees under conditions, but for what it retains */
    TRAIT_LLVM_BRANCH = 1 << 18,   /* passes on only values of types that LLVM has */
    TRAIT_STACK_SAVE = 1 << 19,    /* its result marks the top of the stack */
    TRAIT_STACK_RESTORE = 1 << 20, /* ends the slots made since the mark that is its operand */
    TRAIT_NULL = 1 << 21,          /* its result, if that is a pointer, is the null one */
    TRAIT_UNREACHABLE = 1 << 22,   /* a terminator that no run gets past */
    TRAIT_KEEPS_LISTS = 1 << 23,   /* no value is taken from the lists that its flow passes */
    TRAIT_LOOP = 1 << 24,          /* only repeats its regions, though it declares no flow */
    TRAIT_ANCHORED = 1 << 25,      /* its results depend on where it stands */
    TRAIT_STORAGE = 1 << 26,       /* a symbol that stands for memory of its own */
    TRAIT_SYNCHRONIZES = 1 << 30,  /* what other threads did, to any state, may show at it */
};

/* What follows from the rest of a definition. Each says that such an op may do the thing. */
enum {
    FEATURE_ALLOCATES = 1 << 0,
    FEATURE_MAKES_SLOT = 1 << 1,
    FEATURE_FREES = 1 << 2,
    FEATURE_ASKS_FOR_FREE = 1 << 3, /* of a pointer; see `freed_by` */
    FEATURE_CALLS = 1 << 4,
    FEATURE_HAS_REGIONS = 1 << 5,
    FEATURE_IS_KERNEL = 1 << 6,
    FEATURE_APPLIES_MAP = 1 << 7,
    FEATURE_TAKES_ADDRESS = 1 << 8,
    FEATURE_HAS_TIMING = 1 << 9,
    FEATURE_MAY_RESTORE_STACK = 1 << 10,
    FEATURE_FIXES_REGION = 1 << 11,
    FEATURE_CHANGES = 1 << 12, /* It lists a write or a free, of memory or of other state. */
};

typedef struct {
    Text key, value;
} Datum;

/* Which of the lists that an op passes on can lose values. */
typedef struct {
    bool flow, yields, successors;
} Shrinkable;

typedef struct Deallocator Deallocator; /* the host's; see pass/dealloc/hook_call.h */

/* A range of MLIR's major versions, with both its ends. */
typedef struct {
    uint8_t since, until;
} Versions;

#define ALL_VERSIONS ((Versions){TN_OLDEST_MLIR, TN_NEWEST_MLIR})

typedef struct OpDef {
    Text name; /* with the dialect's prefix */
    uint32_t traits, features;
    bool is_users;   /* comes from a loaded file, and so what it claims is verified on each op */
    bool is_default; /* the host worked it out, and a user's file may define the op anew */
    bool is_rigid; /* passes may not add to or take from the values that it passes on or returns */
    bool
        is_simple; /* does just what `effects` lists, at once: it has no region, callee or timing */
    Shrinkable shrinkable;

    GroupDefs operands, results;
    VEC(AttrDef) attrs;
    VEC(RegionDef) regions;
    VEC(SuccessorDef) successors;
    Ref operand_segments, result_segments;        /* attributes that hold the sizes of the groups */
    uint32_t variable_operands, variable_results; /* how many groups are optional or repeated */
    VEC(Text) parents;
    VEC(Call) checks;
    VEC(Datum) data; /* for the op's hooks */

    bool has_format;
    bool has_prop_dict; /* its format writes inherent attributes apart from the others */
    Format format;
    VEC(const Call *) format_calls; /* every hook in the format, nested or not */
    Text default_dialect;           /* the prefix that ops in its regions may leave out */

    VEC(Effect) effects;
    VEC(Alias) aliases;
    DeclaredAccess load, store, fill;
    BlockWrite block_write;
    KernelDef kernel;
    Ref counter; /* the attribute that says which loop of the kernel around it the result counts */
    SlotUse slot_use;
    Reallocation reallocation;
    Text freed_by;      /* the op that deallocation may add for a pointer that this one allocates */
    Clause is_internal; /* storage that only the module can name */
    Clause sequential;  /* one thread's runs of its regions come one after another */
    Call safe;          /* it is speculatable where this holds */
    Call trips;         /* how many times a loop runs */
    Ref applied, inputs;    /* its result is that of an affine map, on these operands */
    Ref pointer, pointee;   /* a result that refers to the storage that a symbol names */
    Ref read_only;          /* an attribute that makes storage constant */
    Call replaceable;       /* where this holds, the linker may choose another body */
    Clause lowers_to_stack; /* its lowering takes stack that only the end of a scope gives back */
    Clause may_restore_stack;
    Ref exposed; /* operands that later code, which Tenure cannot see, may still use */
    Clause exposes;
    Timing timing;
    Folding folding;

    FlowTargets entry;   /* 0 if nothing is known of how the regions run */
    Ref entry_operands;  /* what the first regions, or the results, receive */
    Ref entry_condition; /* an i1 that picks the first region over the second */
    Clause uncarried;    /* the first result is the op's own, and the rest are those of its flow */
    Ref yields, returns; /* a terminator's operands that leave its region, or its function */
    Ref signature;       /* a function's type attribute */
    Ref callee, arguments; /* a call's symbol or function value, and what it passes */

    /* Has a bit for each statement that a user's op may have only once, and already has. */
    uint64_t singles_given;

    /* An op that MLIR has changed has an edition for each of its forms, newest first. */
    Versions versions;
    const struct OpDef *earlier;

    /* In a variant, which the host's hooks have given to some ops in place of `base`. */
    const struct OpDef *base;
    const Deallocator *deallocator;
} OpDef;

/* features.c: the value for a definition's `features`, once all the rest of it is there. */
uint32_t tn_def_features(const OpDef *def, const Resource *stack);

/* The index of the part with this name, or -1. */
int tn_def_find(const OpDef *def, RefKind kind, Text name);

/* The first effect on memory, of this kind, on any operand or result, or NULL. */
const Effect *tn_def_effect(const OpDef *def, EffectKind kind);

/* Whether `inner` is `outer`, or lies below it. */
bool tn_resource_lies_within(const Resource *inner, const Resource *outer);

/* The group that takes an allocation's dynamic sizes: its first of repeated indices. Or -1. */
int tn_def_sizes_group(const OpDef *def);

/* How many of the part there may be. A reference to no part stands for any number. */
Arity tn_def_arity(const OpDef *def, Ref part);

/* The value of a `data` statement, or empty text. */
Text tn_def_data(const OpDef *def, const char *key);

/* The edition of an op that this version of MLIR has, or NULL. */
static inline const OpDef *def_edition(const OpDef *def, unsigned version)
{
    while (def && version < def->versions.since)
        def = def->earlier;
    return def && version <= def->versions.until ? def : NULL;
}

/* Whether some region of the definition has one of these flags. */
static inline bool def_has_region(const OpDef *def, uint32_t flags)
{
    VEC_EACH(const RegionDef, region, def->regions)
        if (region->flags & flags)
            return true;
    return false;
}

static inline bool def_hides_output(const OpDef *def)
{
    return def->regions.count && def->regions.at[0].flags & REGION_HIDES_OUTPUT;
}

static inline Text def_dialect(const OpDef *def)
{
    return text_before(def->name, '.');
}

static inline const GroupDef *def_group(const OpDef *def, Ref group)
{
    return &(group.kind == REF_OPERAND ? def->operands : def->results).at[group.index];
}

static inline bool def_is_unit_attr(const OpDef *def, Ref part)
{
    return part.kind == REF_ATTR && def->attrs.at[part.index].form == FORM_UNIT;
}

/* Whether the item is a literal that only adds or removes a space. */
static inline bool format_is_blank(const FormatItem *item)
{
    return item->spacing & LITERAL_BLANK;
}

static inline bool ref_equal(Ref a, Ref b)
{
    return a.kind == b.kind && a.index == b.index;
}

static inline bool ref_exists(Ref ref)
{
    return ref.kind != REF_NONE;
}

static inline bool def_has_task_role(const OpDef *def)
{
    const Timing *timing = &def->timing;
    return timing->spawns.clause.is_given || timing->syncs.clause.is_given ||
           timing->encloses.clause.is_given;
}

/* Whether such an op can wait for other work, or start work that no result of its own stands for.
 */
static inline bool def_may_synchronize(const OpDef *def)
{
    const Timing *timing = &def->timing;
    return timing->after.count || ref_exists(timing->signals) || ref_exists(timing->awaits) ||
           def_has_task_role(def) || def->traits & TRAIT_SYNCHRONIZES;
}

#endif
