/* constants.c: keeps one op for each constant, at the start of its constant region, in the order
 * that they were first met. */
#include <inttypes.h>

#include "pass/canonicalize/round.h"

typedef struct {
    RegionId constant_region;
    const OpDef *def;
    const Attr *attr;
    const Type *type;
} Key;

static bool has_key(const Unit *u, OpId op, Key key)
{
    return op_def(u, op) == key.def && op_attr(u, op, 0) == key.attr &&
           op_result_type(u, op, 0) == key.type &&
           SAME(block_at(u, op_at(u, op)->block)->region, key.constant_region);
}

static uint32_t *slot_for(Round *round, Key key)
{
    uint64_t hash =
        hash_mix(hash_mix(key.constant_region.index, pointer_key(key.def)), pointer_key(key.attr));
    for (hash = hash_mix(hash, pointer_key(key.type));; hash += 2) {
        uint32_t *slot = tn_index_map_slot(round->arena, &round->constants, hash | 1);
        if (!*slot || has_key(round->unit, (OpId){*slot}, key))
            return slot;
    }
}

static Cursor next_place(const Round *round, RegionId constant_region)
{
    const Unit *u = round->unit;
    OpId last = round->last_constants[constant_region.index];
    return EXISTS(last) ? cursor_after(u, last)
                        : cursor_at_start(u, region_at(u, constant_region)->first);
}

/* Whether the op is no more than one attribute and a type. */
static bool is_plain_constant(const OpDef *def)
{
    return def->traits & TRAIT_CONSTANT && has_no_effects(def) && def->attrs.count == 1 &&
           def->results.count == 1 && !def->variable_results && !def->operands.count &&
           !def->regions.count && !def->parents.count;
}

void tn_share_constant(Round *round, RegionId constant_region, OpId op)
{
    Unit *u = round->unit;
    const OpExtra *extra = op_extra(u, op);
    if (!EXISTS(constant_region) || !is_plain_constant(op_def(u, op)) || extra->discardable ||
        extra->properties)
        return;
    uint32_t *slot = slot_for(
        round, (Key){constant_region, op_def(u, op), op_attr(u, op, 0), op_result_type(u, op, 0)});
    if (!*slot) {
        *slot = op.index;
        tn_op_move(u, op, next_place(round, constant_region));
        round->last_constants[constant_region.index] = op;
    } else if (*slot != op.index) {
        replace_value(round, op_result(u, op, 0), op_result(u, (OpId){*slot}, 0));
        erase_op(round, op);
    }
}

static const char *name_for(Unit *u, const Attr *attr)
{
    if (attr->kind != ATTR_INTEGER)
        return "cst";
    if (attr->type == u->ctx->bool_type)
        return attr->number ? "true" : "false";
    if (attr->type->kind == TYPE_INDEX)
        return tn_text_format(&u->arena, "c%" PRId64, attr->number).at;
    return tn_text_format(&u->arena, "c%" PRId64 "_i%" PRId64, attr->number, attr->type->number).at;
}

/* None if the definition names an op that cannot hold the constant. */
ValueId tn_make_constant(Round *round, RegionId constant_region, OpId cause, const Attr *attr)
{
    Unit *u = round->unit;
    Builder b = {
        u, EXISTS(constant_region) ? next_place(round, constant_region) : cursor_before(u, cause),
        cause};
    Text name = op_def(u, cause)->folding.becomes;
    const OpDef *def =
        name.size ? tn_registry_op(context_registry(u->ctx), name) : tn_role(&b, "constant");
    const Type *type = attr->type;
    if (!def || !is_plain_constant(def) || (type->kind == TYPE_INTEGER && !type_is_signless(type)))
        return (ValueId){0};
    uint32_t unshared = 0;
    uint32_t *slot = EXISTS(constant_region)
                         ? slot_for(round, (Key){constant_region, def, attr, type})
                         : &unshared;
    if (!*slot) {
        OpId op = tn_build(&b, def, NULL, 0, one_type(&type), &attr);
        tn_named(&b, op_result(u, op, 0), name_for(u, attr));
        round->last_constants[constant_region.index] = op;
        *slot = op.index;
    }
    return op_result(u, (OpId){*slot}, 0);
}
