/* slot.h: a stack slot, and everything that is done with its address. */
#ifndef TENURE_PASS_PROMOTE_SLOT_H
#define TENURE_PASS_PROMOTE_SLOT_H

#include "analysis/data_layout.h"
#include "analysis/effects.h"
#include "analysis/exact_access.h"
#include "ir/edit.h"

/* The kind decides what offsets and sizes count. */
typedef enum {
    SLOT_MEMREF, /* elements */
    SLOT_BYTES,  /* bytes, behind an llvm pointer */
    SLOT_CELL,   /* nothing: a user's reference to one value */
} SlotKind;

/* Where an address points in its slot. */
typedef struct {
    int64_t offset;    /* or DYNAMIC */
    const Type *shape; /* in a memref: a type that has the view's sizes and strides */
} Position;

typedef enum {
    USE_LOAD,     /* of `value` */
    USE_STORE,    /* of `value` */
    USE_FILL,     /* with `value`, an element or a byte */
    USE_COPY_IN,  /* from the address `value` */
    USE_COPY_OUT, /* to the address `value` */
    USE_VIEW,     /* goes when the slot goes; `value` is the address that it gives, if any */
    USE_LOCATE,   /* tells a debugger that a variable is in the slot */
    USE_SHOW,     /* tells a debugger that a variable's value is the address */
    USE_KEEP,     /* stores the address, perhaps in another slot */
} UseKind;

enum { LONGEST_RUN = (1 << 27) - 1 };

typedef struct {
    UseKind kind : 4;
    signed length : 28; /* How many elements or bytes a fill or a copy covers. */
    OpId op;
    ValueId value;
    uint32_t time; /* in the flow graph, once the slot has been put up for a round */
    Position at;
} AddressUse;

/* Why a slot stays as it is. The reason goes on from the op's name. */
typedef struct {
    OpId op;
    const char *reason;
} Obstacle;

typedef struct {
    OpId op;
    ValueId address;
    const Type *type; /* of an element; NULL for a cell that nothing accesses */
    int64_t count;    /* How many elements it has. */
    Position start;   /* Where `address` points. */
    VEC(AddressUse) uses;
    Obstacle obstacle; /* once there is one, the uses are incomplete */
    uint32_t kept;     /* how many stores of its address still count */
    SlotKind kind : 8;
    bool is_read;
    bool is_mixed;   /* some access is not a load or store of the first element */
    bool has_fields; /* some access does not start at the start */
} Slot;
typedef VEC(Slot) Slots;

/* What lies around a region. */
typedef struct {
    RegionId closed; /* the nearest region, itself included, that no value can be passed out of */
    OpId deferred;   /* the nearest op whose regions may still run when it is over */
    bool has_llvm_branch;
    BlockId llvm_block; /* the nearest block around it whose region has one */
} Enclosure;

/* One region of a unit's owner, such as a function's body, with all that is inside. */
typedef struct {
    Unit *unit;
    RegionId region;
    Arena *arena;
    Arena *surveys; /* It holds only slots and their uses, which a round can give back early. */
    DataLayouts *layouts;
    uint64_t most_growth;  /* accesses that a slot's fills and copies may become, for each use */
    Enclosure *enclosures; /* by region */
    bool has_closed, has_deferred; /* Some enclosure has such a region, or such an op. */
    Instances effects;             /* Scratch space for the effects of the op at hand. */
} SlotScope;

static inline DataLayout *scope_layout(const SlotScope *scope)
{
    return tn_data_layout(scope->layouts, scope->unit);
}

static inline Enclosure enclosure_of(const SlotScope *scope, OpId op)
{
    return scope->enclosures[op_region_around(scope->unit, op).index];
}

/* Keeps the first obstacle, and returns false. */
static inline bool slot_refuse(Slot *slot, OpId op, const char *reason)
{
    if (!slot->obstacle.reason)
        slot->obstacle = (Obstacle){op, reason};
    return false;
}

/* Whether every use of its address is known. */
static inline bool slot_is_private(const Slot *slot)
{
    return !slot->obstacle.reason && !slot->kept;
}

static inline const char *slot_undefined_role(SlotKind kind)
{
    return kind == SLOT_BYTES ? "llvm-undefined" : "poison";
}

/* The use's own value is out of date if that was a load, and has been replaced. */
static inline ValueId stored_value(const Unit *u, const AddressUse *store)
{
    return tn_access_of(u, store->op).value;
}

static inline bool use_goes_with_slot(const AddressUse *use)
{
    return use->kind != USE_SHOW && use->kind != USE_KEEP;
}

/* A slot's accesses lie all over a large function, so a sweep over slots waits for memory at each,
 * unless it asks early for what it will need of this one. */
static inline const Slot *slot_ahead(Slots slots, const Slot *slot)
{
    enum { DISTANCE = 8 };
    return slots.at + slots.count - slot > DISTANCE ? slot + DISTANCE : slot;
}

/* regions.c */

bool tn_op_makes_slot(const Unit *u, OpId op);

/* Fills in the enclosures, and lists the ops that make slots. */
OpIds tn_scope_scan(SlotScope *scope);

/* Whether each write can pass its value on to the reads. */
bool tn_slot_check_regions(const SlotScope *scope, Slot *slot);

/* Whether each branch that may have to pass its value on can take one of that type. */
bool tn_slot_check_branches(const SlotScope *scope, Slot *slot);

/* stand_ins.c */

OpIds tn_stand_ins_add(Arena *arena, Unit *u);
void tn_stand_ins_remove(Unit *u, OpIds stand_ins);

/* survey.c */

/* The first gives only what the slot's own op says, and the second its uses too. */
Slot tn_slot_of(const SlotScope *scope, OpId op);
Slot tn_slot_survey(SlotScope *scope, OpId op);

/* Adds the uses of one more value that turns out to be an address in the slot. */
void tn_slot_survey_address(SlotScope *scope, Slot *slot, ValueId address, Position at);

bool tn_slot_is_aggregate(const Slot *slot);

/* Erases its op and those that use it, but for the ones that show or keep its address. */
void tn_slot_erase(Unit *u, const Slot *slot);

/* position.c: each gives DYNAMIC where the answer is not a known constant. */

int64_t tn_constant_number(const Unit *u, ValueId value);

/* Where the one result of a view op points. */
Position tn_position_of_view(const SlotScope *scope, const Slot *slot, OpId op, Position source);

/* A whole memref, from the base of its allocation. */
Position tn_position_by_type(const SlotScope *scope, const Type *type);

/* The offset of the element that a load or store names. */
int64_t tn_position_of_element(const SlotScope *scope, OpId op, Position view);

/* How many elements a view has, if they lie in order with no gaps. */
int64_t tn_position_length(const SlotScope *scope, Position view);

#endif
