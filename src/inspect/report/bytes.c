/* bytes.c: the size of a buffer, from its type, its constant operands and the user's assumption. */
#include "analysis/effects.h"
#include "analysis/sizes.h"
#include "inspect/report/survey.h"

/* How far back a dynamic size is looked for, through casts and clones. */
enum { MAX_SOURCES = 16 };

static Size finished(Size size)
{
    bool is_known = size.bytes >= 0 && size.bytes <= LARGEST_BUFFER;
    return is_known ? size : (Size){0, TN_UNKNOWN_SIZE};
}

static int64_t or_assumed(const Reporting *program, int64_t count, Size *size)
{
    if (count != DYNAMIC || !program->assumed.size)
        return count < 0 ? DYNAMIC : count;
    size->caveats |= TN_ASSUMED | TN_UPPER_BOUND;
    return program->assumed.size;
}

static int64_t element_bytes(Reporting *program, const Unit *u, const Type *element)
{
    int64_t bytes = tn_element_size(element);
    return bytes != DYNAMIC ? bytes
                            : tn_measure_of(tn_data_layout(&program->layouts, u), element).stride;
}

/* The buffer whose shape a cast or a clone takes, or none. */
static ValueId shape_source(const Unit *u, OpId op, ValueId buffer)
{
    uint32_t place = value_at(u, buffer)->place;
    const Alias *alias = tn_alias_of_result(u, op, place);
    if (alias && alias->kind == ALIAS_VIEW && alias->placement == PLACED_SAME)
        return tn_alias_source(u, op, alias, place);
    const Effect *read =
        op_operand_count(u, op) == 1 ? tn_effect_on(u, op, EFFECT_READ, operand_port(0)) : NULL;
    bool is_clone = read && read->whole && op_operand_type(u, op, 0) == value_type(u, buffer);
    return is_clone ? op_operand(u, op, 0) : (ValueId){0};
}

/* An allocation's sizes or, as the last operands, those of a byte view or a resized buffer. */
static Span size_operands(const Unit *u, OpId op, ValueId buffer)
{
    uint32_t wanted = tn_dynamic_size_count(value_type(u, buffer)), all = op_operand_count(u, op);
    uint32_t place = value_at(u, buffer)->place;
    const Alias *alias = tn_alias_of_result(u, op, place);
    if (op_has_trait(u, op, TRAIT_RESIZES) || (alias && alias->placement == PLACED_BYTES))
        return all > wanted ? (Span){all - wanted, wanted} : (Span){0};
    if (!tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(place)))
        return (Span){0};
    Span sizes = tn_allocation_sizes(u, op);
    return sizes.count == wanted ? sizes : (Span){0};
}

static int64_t dimension_of(const Unit *u, ValueId buffer, uint32_t dim)
{
    for (uint32_t step = 0; EXISTS(buffer) && step < MAX_SOURCES; step++) {
        const Type *type = value_type(u, buffer);
        OpId op = value_defining_op(u, buffer);
        if (type->kind != TYPE_MEMREF || dim >= type_rank(type))
            return DYNAMIC;
        if (type->ints[dim] != DYNAMIC || !EXISTS(op))
            return type->ints[dim];
        Span sizes = size_operands(u, op, buffer);
        for (uint32_t before = 0; sizes.count && before < dim; before++)
            sizes.first += type->ints[before] == DYNAMIC;
        if (sizes.count)
            return tn_value_number(u, op_operand(u, op, sizes.first));
        buffer = shape_source(u, op, buffer);
    }
    return DYNAMIC;
}

/* With fixed strides, the elements from the base to the last. Otherwise they are taken as dense. */
static Size memref_bytes(Reporting *program, const Unit *u, const Type *type, ValueId buffer)
{
    Size size = {0};
    int64_t reach = DYNAMIC, count = 1;
    int64_t *strides = ARENA_ARRAY(program->arena, int64_t, type_rank(type) + 1);
    if (memref_layout(type) && !tn_memref_strides(type, &reach, strides))
        return finished((Size){DYNAMIC, 0});
    for (uint32_t dim = 0; dim < type_rank(type); dim++) {
        int64_t extent = EXISTS(buffer) ? dimension_of(u, buffer, dim) : type->ints[dim];
        extent = or_assumed(program, extent, &size);
        count = tn_dynamic_multiply(count, extent);
        reach =
            tn_dynamic_add(reach, tn_dynamic_multiply(tn_dynamic_add(extent, -1), strides[dim]));
    }
    if (count > 0 && reach >= count)
        count = tn_dynamic_add(reach, 1);
    size.bytes = tn_dynamic_multiply(count, element_bytes(program, u, type->type));
    return finished(size);
}

Size tn_storage_bytes(Reporting *program, const Unit *u, const Type *type)
{
    if (type->kind == TYPE_MEMREF)
        return memref_bytes(program, u, type, (ValueId){0});
    return finished((Size){element_bytes(program, u, type), 0});
}

/* A slot that says what it holds, and how many. */
static Size slot_bytes(Reporting *program, const Unit *u, OpId op)
{
    const SlotUse *slot = &op_def(u, op)->slot_use;
    const Type *held = slot->held.kind == REF_ATTR ? op_attr(u, op, slot->held.index) : NULL;
    Size size = {DYNAMIC, 0};
    ValueId many = tn_op_group_value(u, op, slot->count);
    int64_t count = or_assumed(program, EXISTS(many) ? tn_value_number(u, many) : 1, &size);
    if (held)
        size.bytes = tn_dynamic_multiply(count, element_bytes(program, u, held));
    return finished(size);
}

Size tn_buffer_bytes(Reporting *program, const Unit *u, ValueId buffer)
{
    const Type *type = value_type(u, buffer);
    OpId op = value_defining_op(u, buffer);
    if (type->kind == TYPE_MEMREF)
        return memref_bytes(program, u, type, buffer);
    return EXISTS(op) ? slot_bytes(program, u, op) : finished((Size){DYNAMIC, 0});
}
