/* exact_access.c: checks that an op's parts have the shape of the access that it declares. */
#include "analysis/exact_access.h"

#include "ir/hook.h"

bool tn_op_is_fixed(const Unit *u, OpId op)
{
    if (!(u->features & FEATURE_FIXES_REGION))
        return false;
    const Region *region = region_at(u, block_at(u, op_at(u, op)->block)->region);
    const RegionDef *def =
        EXISTS(region->op) ? tn_op_region_def(op_def(u, region->op), region->place) : NULL;
    return def && def->flags & REGION_FIXED;
}

/* A fill with a body must pass its value on as it is. */
static bool passes_first_argument(const Unit *u, OpId op)
{
    if (!op_region_count(u, op))
        return true;
    const Unit *body = op_body(u, op);
    BlockId block = op_entry_block(u, op, 0);
    OpId only = EXISTS(block) ? block_at(body, block)->first : (OpId){0};
    return EXISTS(only) && SAME(only, block_at(body, block)->last) &&
           op_operand_count(body, only) == 1 && block_argument_count(body, block) &&
           SAME(op_operand(body, only, 0), block_argument(body, block, 0));
}

static bool subscripts_fit(const OpAccess *access, const Type *buffer)
{
    const Attr *map = access->map;
    if (!map)
        return access->indices.count == type_rank(buffer);
    return map->kind == ATTR_MAP && map->item_count == type_rank(buffer) &&
           map_dim_count(map) + map_symbol_count(map) == access->indices.count;
}

static bool has_right_shape(const Unit *u, OpId op, const OpAccess *access)
{
    const Type *buffer = value_type(u, access->address), *value = value_type(u, access->value);
    if (access->kind == ACCESS_FILL)
        return type_is_memref(buffer) && value == buffer->type && passes_first_argument(u, op);
    if (type_is_memref(buffer))
        return buffer->kind == TYPE_MEMREF && (access->wide || value == buffer->type) &&
               subscripts_fit(access, buffer);
    return !type_is_tensor(buffer) && !access->indices.count && !access->map;
}

static const Attr *attr_or_null(const Unit *u, OpId op, Ref ref)
{
    return ref_exists(ref) ? op_attr(u, op, ref.index) : NULL;
}

OpAccess tn_access_of(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    AccessKind kind = ref_exists(def->load.value)    ? ACCESS_LOAD
                      : ref_exists(def->store.value) ? ACCESS_STORE
                      : ref_exists(def->fill.value)  ? ACCESS_FILL
                                                     : ACCESS_NONE;
    const DeclaredAccess *parts = kind == ACCESS_LOAD    ? &def->load
                                  : kind == ACCESS_STORE ? &def->store
                                                         : &def->fill;
    if (kind == ACCESS_NONE)
        return (OpAccess){0};
    Span value = tn_op_group(u, op, parts->value), address = tn_op_group(u, op, parts->address);
    if (value.count != 1 || address.count != 1 || tn_op_is_fixed(u, op) ||
        (parts->test.hook && !call_holds(u, op, &parts->test)))
        return (OpAccess){0};
    OpAccess access = {
        kind,          op_value(u, op, parts->value, value.first), op_operand(u, op, address.first),
        address.first, tn_op_group(u, op, parts->indices),         attr_or_null(u, op, parts->map),
        parts->wide,   attr_or_null(u, op, parts->spread)};
    return has_right_shape(u, op, &access) ? access : (OpAccess){0};
}
