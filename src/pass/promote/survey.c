/* survey.c: follows a slot's address through its views, and sorts each use by its op's definition.
 */
#include "analysis/exact_access.h"
#include "dialect/llvm_types.h"
#include "pass/promote/slot.h"

typedef struct {
    SlotScope *scope;
    const Unit *unit;
    Slot *slot;
    OpId op; /* the use in hand, and where its operand points */
    Port port;
    Position at;
} Survey;

static const char USES_ADDRESS[] = "uses its address";
static const char UNKNOWN_PLACE[] = "reaches it at a place that is not a constant within it";

static bool refuse(const Survey *s, const char *reason)
{
    return slot_refuse(s->slot, s->op, reason);
}

static bool is_operand(const Survey *s, Ref group)
{
    return group_holds(s->unit, s->op, group, s->port);
}

static bool add(const Survey *s, UseKind kind, ValueId value, int64_t length)
{
    VEC_PUSH(s->scope->surveys, s->slot->uses,
             (AddressUse){kind, (int)length, s->op, value, 0, s->at});
    return true;
}

/* Whether the op can be taken out of its block, given that its results are seen to. */
static bool stands_alone(const Unit *u, OpId op, uint32_t results)
{
    const OpDef *def = op_def(u, op);
    return op_result_count(u, op) == results && !(def->traits & TRAIT_TERMINATOR) &&
           !op_successor_count(u, op) && !def_may_synchronize(def) && !ref_exists(def->callee) &&
           !tn_op_is_fixed(u, op);
}

/* Whether the op does nothing but read one address and write another. No other thread can see a
 * slot, so an atomic access to it orders nothing. */
static bool only_accesses(const Survey *s, ValueId read, ValueId written)
{
    Instances *effects = &s->scope->effects;
    Ref atomic = op_def(s->unit, s->op)->slot_use.atomic;
    effects->count = 0;
    tn_op_effects(s->scope->arena, s->unit, s->op, effects);
    VEC_EACH(const Instance, instance, *effects) {
        const Effect *effect = instance->effect;
        if (ref_exists(atomic) && ref_equal(effect->condition, atomic))
            continue;
        ValueId allowed = effect->kind == EFFECT_READ    ? read
                          : effect->kind == EFFECT_WRITE ? written
                                                         : (ValueId){0};
        if (effect->family || effect->resource || !EXISTS(allowed) ||
            !SAME(instance->value, allowed))
            return refuse(s, "is volatile, or has effects besides its access");
    }
    return true;
}

/* Whatever its subscripts, an access to a memref of one element is to that element. */
static int64_t element_offset(const Survey *s)
{
    if (s->slot->kind != SLOT_MEMREF)
        return s->at.offset;
    return s->slot->count == 1 ? 0 : tn_position_of_element(s->scope, s->op, s->at);
}

static bool add_load_or_store(Survey *s, const OpAccess *access)
{
    Slot *slot = s->slot;
    const Type *type = value_type(s->unit, access->value);
    bool loads = access->kind == ACCESS_LOAD;
    slot->type = slot->type ? slot->type : type;
    if (access->wide)
        return refuse(s, "accesses several of its elements as one value");
    if (op_region_count(s->unit, s->op) ||
        type_is_memref(value_type(s->unit, access->address)) != (slot->kind == SLOT_MEMREF))
        return refuse(s, USES_ADDRESS);
    if (slot->kind != SLOT_BYTES && type != slot->type)
        return refuse(s, "accesses it as another type");
    if ((s->at.offset = element_offset(s)) == DYNAMIC)
        return refuse(s, UNKNOWN_PLACE);
    slot->is_read |= loads;
    slot->has_fields |= s->at.offset != 0;
    slot->is_mixed |= s->at.offset || type != slot->type;
    return add(s, loads ? USE_LOAD : USE_STORE, access->value, 0);
}

static bool add_block(Survey *s, UseKind kind, ValueId value, int64_t length)
{
    if (s->at.offset == DYNAMIC)
        return refuse(s, UNKNOWN_PLACE);
    if (length < 0)
        return refuse(s, "fills or copies a part of it that is not one run of known length");
    if (length > LONGEST_RUN)
        return refuse(s, "fills or copies too much of it at once");
    if (s->slot->kind == SLOT_MEMREF && s->slot->count == 1)
        s->at.offset = 0;
    s->slot->is_read |= kind == USE_COPY_OUT;
    s->slot->has_fields |= s->at.offset != 0;
    s->slot->is_mixed = true;
    return add(s, kind, value, length);
}

static bool add_access(Survey *s, const OpAccess *access)
{
    bool loads = access->kind == ACCESS_LOAD;
    if (!stands_alone(s->unit, s->op, loads))
        return refuse(s, USES_ADDRESS);
    if (access->operand != s->port.index) {
        if (access->kind != ACCESS_STORE || !is_operand(s, op_def(s->unit, s->op)->store.value))
            return refuse(s, USES_ADDRESS);
        s->slot->kept++;
        return add(s, USE_KEEP, access->address, 0);
    }
    ValueId none = {0};
    if (!only_accesses(s, loads ? access->address : none, loads ? none : access->address))
        return false;
    if (access->kind != ACCESS_FILL)
        return add_load_or_store(s, access);
    if (s->slot->kind != SLOT_MEMREF || value_type(s->unit, access->value) != s->slot->type)
        return refuse(s, "accesses it as another type");
    return add_block(s, USE_FILL, access->value, tn_position_length(s->scope, s->at));
}

static int64_t block_length(const Survey *s, Ref length)
{
    if (!ref_exists(length))
        return tn_position_length(s->scope, s->at);
    if (length.kind == REF_OPERAND) {
        ValueId value = tn_op_group_value(s->unit, s->op, length);
        return EXISTS(value) ? tn_constant_number(s->unit, value) : DYNAMIC;
    }
    const Attr *attr = op_attr(s->unit, s->op, length.index);
    return attr_is(attr, ATTR_INTEGER) && !attr->text.size ? attr->number : DYNAMIC;
}

/* Whether loads and stores of the slot's kind can stand in for the op at its other end. */
static bool suits_other_end(const Survey *s, const BlockWrite *write, ValueId other)
{
    if (!EXISTS(other) || s->slot->kind == SLOT_CELL)
        return false;
    const Type *type = value_type(s->unit, other);
    if (s->slot->kind == SLOT_MEMREF)
        return !ref_exists(write->length) && type->kind == TYPE_MEMREF &&
               type->type == s->slot->type && !tn_has_padding(type->type) &&
               (!s->at.shape || type_rank(type) == type_rank(s->at.shape));
    if (ref_exists(write->byte))
        return type == tn_integer_type(s->unit->ctx, 8);
    return ref_exists(write->length) && llvm_kind(type) == LLVM_POINTER;
}

static bool add_block_write(Survey *s, const BlockWrite *write)
{
    const Unit *u = s->unit;
    bool sets = ref_exists(write->byte), is_target = is_operand(s, write->target);
    ValueId source = tn_op_group_value(u, s->op, write->source);
    ValueId target = tn_op_group_value(u, s->op, write->target);
    ValueId other = sets ? tn_op_group_value(u, s->op, write->byte) : is_target ? source : target;
    if (!(is_target || is_operand(s, write->source)) || !stands_alone(u, s->op, 0) ||
        op_region_count(u, s->op) || !suits_other_end(s, write, other))
        return refuse(s, USES_ADDRESS);
    UseKind kind = sets ? USE_FILL : is_target ? USE_COPY_IN : USE_COPY_OUT;
    return only_accesses(s, source, target) &&
           add_block(s, kind, other, block_length(s, write->length));
}

static bool is_marked(const Survey *s)
{
    VEC_EACH(const Ref, marked, op_def(s->unit, s->op)->slot_use.marked)
        if (is_operand(s, *marked))
            return true;
    return false;
}

static bool is_viewed(const Survey *s)
{
    const OpDef *def = op_def(s->unit, s->op);
    const Alias *view =
        op_result_count(s->unit, s->op) ? tn_alias_of_result(s->unit, s->op, 0) : NULL;
    return view && view->kind == ALIAS_VIEW && is_operand(s, view->source) &&
           tn_op_group(s->unit, s->op, view->source).count == 1 &&
           def->traits & TRAIT_EFFECTS_KNOWN && !def->effects.count;
}

/* A marker's result is followed too, so that only other markers can use it. */
static bool add_view(Survey *s)
{
    bool has_result = op_result_count(s->unit, s->op);
    if (!stands_alone(s->unit, s->op, has_result) || op_region_count(s->unit, s->op))
        return refuse(s, USES_ADDRESS);
    if (!has_result)
        return add(s, USE_VIEW, (ValueId){0}, 0);
    if (!is_viewed(s) && op_operand_count(s->unit, s->op) > 1)
        return refuse(s, USES_ADDRESS);
    s->at = tn_position_of_view(s->scope, s->slot, s->op, s->at);
    return add(s, USE_VIEW, op_result(s->unit, s->op, 0), 0);
}

static bool add_use(Survey *s)
{
    const OpDef *def = op_def(s->unit, s->op);
    OpAccess access = tn_access_of(s->unit, s->op);
    if (access.kind != ACCESS_NONE)
        return add_access(s, &access);
    if (ref_exists(def->block_write.target))
        return add_block_write(s, &def->block_write);
    if (is_marked(s) || is_viewed(s))
        return add_view(s);
    if (is_operand(s, def->slot_use.shown))
        return add(s, USE_SHOW, op_operand(s->unit, s->op, s->port.index), 0);
    if (is_operand(s, def->slot_use.located) && stands_alone(s->unit, s->op, 0))
        return add(s, s->at.offset ? USE_VIEW : USE_LOCATE, (ValueId){0}, 0);
    return refuse(s, USES_ADDRESS);
}

static void add_uses(SlotScope *scope, Slot *slot, ValueId address, Position at)
{
    const Unit *u = scope->unit;
    FOR_EACH_USE(use, u, address)
        if (!add_use(
                &(Survey){scope, u, slot, use->user, operand_port(use_operand_index(u, use)), at}))
            return;
}

/* The uses are their own worklist. A view has one source, so none is met twice. */
void tn_slot_survey_address(SlotScope *scope, Slot *slot, ValueId address, Position at)
{
    uint32_t next = slot->uses.count;
    add_uses(scope, slot, address, at);
    for (; next < slot->uses.count && !slot->obstacle.reason; next++) {
        AddressUse use = slot->uses.at[next];
        if (use.kind == USE_VIEW && EXISTS(use.value))
            add_uses(scope, slot, use.value, use.at);
    }
}

static Position start_memref(const SlotScope *scope, Slot *slot, const Type *type)
{
    slot->kind = SLOT_MEMREF;
    slot->type = type->type;
    slot->count = tn_element_count(type);
    if (slot->count == DYNAMIC)
        slot_refuse(slot, slot->op, "has a size that is not a constant");
    return tn_position_by_type(scope, type);
}

/* A count that is not known is taken for 1, so that only the first element may be used. */
static Position start_typed(const Unit *u, Slot *slot, const Type *type)
{
    const SlotUse *use = &op_def(u, slot->op)->slot_use;
    const Attr *held = ref_exists(use->held) ? op_attr(u, slot->op, use->held.index) : NULL;
    ValueId times = tn_op_group_value(u, slot->op, use->count);
    int64_t count = EXISTS(times) ? tn_constant_number(u, times) : 1;
    slot->type = attr_is_type(held) ? held : NULL;
    slot->kind = slot->type && llvm_kind(type) == LLVM_POINTER ? SLOT_BYTES : SLOT_CELL;
    slot->count = slot->kind == SLOT_BYTES && count > 1 ? count : 1;
    return (Position){0, NULL};
}

Slot tn_slot_of(const SlotScope *scope, OpId op)
{
    const Unit *u = scope->unit;
    Slot slot = {.op = op, .address = op_result(u, op, 0)};
    const Type *type = value_type(u, slot.address);
    slot.start =
        type->kind == TYPE_MEMREF ? start_memref(scope, &slot, type) : start_typed(u, &slot, type);
    return slot;
}

Slot tn_slot_survey(SlotScope *scope, OpId op)
{
    Slot slot = tn_slot_of(scope, op);
    if (value_is_used(scope->unit, slot.address))
        tn_slot_survey_address(scope, &slot, slot.address, slot.start);
    else
        slot.obstacle = (Obstacle){0};
    VEC_TRIM(scope->surveys, slot.uses);
    return slot;
}

bool tn_slot_is_aggregate(const Slot *slot)
{
    LlvmKind kind = slot->kind == SLOT_BYTES ? llvm_kind(slot->type) : LLVM_OTHER;
    return slot->count != 1 || kind == LLVM_STRUCT || kind == LLVM_ARRAY;
}

void tn_slot_erase(Unit *u, const Slot *slot)
{
    for (uint32_t i = slot->uses.count; i-- > 0;) {
        const AddressUse *use = &slot->uses.at[i];
        if (use_goes_with_slot(use) && EXISTS(op_at(u, use->op)->block))
            tn_op_erase(u, use->op);
    }
    tn_op_erase(u, slot->op);
}
