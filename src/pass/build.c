/* build.c: makes ops by role. A role fixes the order of its op's operand groups, and that a
 * constant's value or a comparison's predicate is its first attribute. */
#include "pass/build.h"

#include <assert.h>

const OpDef *tn_role(const Builder *b, const char *role)
{
    const OpDef *def = tn_registry_role(context_registry(b->unit->ctx), role);
    def = unit_edition(b->unit, def);
    assert(def);
    return def;
}

static OpId place_op(Builder *b, OpSpec *spec)
{
    Unit *u = b->unit;
    spec->offset = op_at(u, b->cause)->offset;
    spec->extra.location = op_extra(u, b->cause)->location;
    OpId op = tn_op_new(u, spec);
    tn_op_insert(u, op, b->at);
    return op;
}

OpId tn_build(Builder *b, const OpDef *def, const ValueIds *groups, uint32_t group_count,
              Types results, const Attr **attrs)
{
    Unit *u = b->unit;
    Arena *scratch = tn_scratch_open(u->ctx);
    OpSpec spec = {.def = def, .results = results, .attrs = attrs};
    int64_t *sizes = ARENA_ARRAY(scratch, int64_t, def->operands.count);
    for (uint32_t i = 0; i < group_count; i++) {
        sizes[i] = groups[i].count;
        VEC_EACH(const ValueId, value, groups[i])
            VEC_PUSH(scratch, spec.operands, *value);
    }
    while (spec.regions.count < def->regions.count)
        VEC_PUSH(scratch, spec.regions, tn_region_new(u));
    OpId op = place_op(b, &spec);
    if (ref_exists(def->operand_segments))
        tn_op_set_attr(u, op, def->operand_segments.index,
                       tn_sizes_attr(u->ctx, sizes, def->operands.count));
    tn_scratch_close(u->ctx, scratch);
    return op;
}

ValueId tn_named(const Builder *b, ValueId value, const char *name)
{
    tn_value_set_name(b->unit, value, name);
    return value;
}

/* An op whose groups each hold one operand, with one result and perhaps a first attribute. */
static ValueId build_simple(Builder *b, const char *role, ValueIds operands, const Type *result,
                            const Attr *attr)
{
    OpSpec spec = {.def = tn_role(b, role), .operands = operands, .results = one_type(&result)};
    OpId op = place_op(b, &spec);
    if (attr)
        tn_op_set_attr(b->unit, op, 0, attr);
    return op_result(b->unit, op, 0);
}

ValueId tn_build_constant(Builder *b, const Type *type, int64_t value)
{
    Context *ctx = b->unit->ctx;
    ValueId made =
        build_simple(b, "constant", (ValueIds){0}, type, tn_integer_attr(ctx, type, value));
    return tn_named(b, made, type != ctx->bool_type ? "c" : value ? "true" : "false");
}

ValueId tn_build_undefined(Builder *b, const char *role, const Type *type)
{
    return tn_named(b, build_simple(b, role, (ValueIds){0}, type, NULL), "undefined");
}

ValueId tn_build_binary(Builder *b, const char *role, ValueId left, ValueId right)
{
    return build_simple(b, role, (ValueIds){(ValueId[]){left, right}, 2, 2},
                        value_type(b->unit, left), NULL);
}

ValueId tn_build_compare(Builder *b, const char *predicate, ValueId left, ValueId right)
{
    Context *ctx = b->unit->ctx;
    const Attr *attr =
        tn_enum_attr(ctx, tn_role(b, "compare")->attrs.at[0].enumeration, text_of(predicate));
    return build_simple(b, "compare", (ValueIds){(ValueId[]){left, right}, 2, 2}, ctx->bool_type,
                        attr);
}

ValueId tn_build_entry_test(Builder *b, LoopBounds bounds)
{
    for (uint32_t i = 0; i < COUNT_OF(bounds.values); i++)
        if (!EXISTS(bounds.values[i]))
            bounds.values[i] = tn_build_constant(b, b->unit->ctx->index_type, bounds.numbers[i]);
    const char *less = bounds.is_unsigned ? "ult" : "slt";
    return tn_named(b, tn_build_compare(b, less, bounds.values[0], bounds.values[1]), "runs");
}

ValueId tn_build_select(Builder *b, ValueId condition, ValueId if_true, ValueId if_false)
{
    ValueIds operands = {(ValueId[]){condition, if_true, if_false}, 3, 3};
    return build_simple(b, "select", operands, value_type(b->unit, if_true), NULL);
}

ValueId tn_build_unary(Builder *b, const char *role, ValueId operand, const Type *result)
{
    return build_simple(b, role, one_value(&operand), result, NULL);
}

OpId tn_build_conditional(Builder *b, ValueId condition, Types results)
{
    ValueIds group = one_value(&condition);
    return tn_build(b, tn_role(b, "conditional"), &group, 1, results, NULL);
}

Builder tn_build_region(const Builder *b, OpId op, uint32_t place)
{
    Unit *u = b->unit;
    Text name = tn_op_region_def(op_def(u, op), place)->terminator;
    Builder inside = {u, cursor_at_end(tn_region_add_block(u, op_region(u, op, place))), b->cause};
    inside.at.before =
        place_op(&inside, &(OpSpec){.def = tn_registry_op(context_registry(u->ctx), name)});
    return inside;
}

ValueId tn_enter_loop(Builder *b, ValueId count)
{
    const Type *index = b->unit->ctx->index_type;
    ValueId first = tn_build_constant(b, index, 0), step = tn_build_constant(b, index, 1);
    ValueIds groups[] = {one_value(&first), one_value(&count), one_value(&step)};
    OpId loop = tn_build(b, tn_role(b, "loop"), groups, COUNT_OF(groups), (Types){0}, NULL);
    *b = tn_build_region(b, loop, 0);
    return tn_named(b, tn_block_add_argument(b->unit, b->at.block, index), "i");
}

void tn_build_yield(const Builder *inside, ValueIds values)
{
    OpId terminator = inside->at.before;
    tn_op_add_operands(inside->unit, terminator, op_def(inside->unit, terminator)->yields, values);
}

void tn_build_branch(Builder *b, BlockId target, ValueIds operands)
{
    tn_build_jump(b, tn_role(b, "branch"), target, operands);
}

void tn_build_jump(Builder *b, const OpDef *def, BlockId target, ValueIds operands)
{
    OpSpec spec = {.def = def, .operands = operands, .successors = {&target, 1, 1}};
    place_op(b, &spec);
}

void tn_pad_attr_list(Unit *u, OpId op, const char *name, uint32_t added)
{
    int index = tn_def_find(op_def(u, op), REF_ATTR, text_of(name));
    const Attr *list = index >= 0 ? op_attr(u, op, (uint32_t)index) : NULL;
    if (!attr_is(list, ATTR_ARRAY))
        return;
    Arena *scratch = tn_scratch_open(u->ctx);
    Attrs items = {0};
    for (uint32_t i = 0; i < list->item_count + added; i++)
        VEC_PUSH(scratch, items,
                 i < list->item_count ? list->items[i] : tn_dict_attr(u->ctx, NULL, 0));
    tn_op_set_attr(u, op, (uint32_t)index, tn_array_attr(u->ctx, items.at, items.count));
    tn_scratch_close(u->ctx, scratch);
}
