/* questions.c: hooks that passes ask about an op: whether it is safe, and how often it runs.
 * Users' definitions name these too, so a missing or odd part just gives the cautious answer. */
#include "dialect/common.h"
#include "dialect/extents.h"

static ValueId value_or_none(const Unit *u, OpId op, const Call *call, uint32_t arg)
{
    return tn_op_group_value(u, op, named_part(call, arg));
}

/* safe_divisor(rhs): a constant that is neither 0 nor -1, even where an index has 32 bits. */
static bool is_safe_divisor(const Unit *u, OpId op, const Call *call)
{
    ValueId divisor = value_or_none(u, op, call, 0);
    int64_t number = tn_value_number(u, divisor);
    if (number == DYNAMIC)
        return false;
    const Type *type = value_type(u, divisor);
    int64_t width = type->kind == TYPE_INTEGER ? type->number : 32;
    uint64_t mask = width < 64 ? ((uint64_t)1 << width) - 1 : UINT64_MAX;
    return ((uint64_t)number & mask) != 0 && ((uint64_t)number & mask) != mask;
}

/* is_dim_of(index, source) */
static bool is_dim_of(const Unit *u, OpId op, const Call *call)
{
    int64_t dim = tn_value_number(u, value_or_none(u, op, call, 0));
    ValueId source = value_or_none(u, op, call, 1);
    return EXISTS(source) && dim >= 0 && dim < type_rank(value_type(u, source));
}

/* unmasked(mask, in_bounds): every lane of a transfer reaches memory. */
static bool is_unmasked(const Unit *u, OpId op, const Call *call)
{
    const Attr *bounds = named_attr(u, op, call, 1);
    bool all = attr_is(bounds, ATTR_ARRAY) && !EXISTS(value_or_none(u, op, call, 0));
    for (uint32_t i = 0; all && i < bounds->item_count; i++)
        all = attr_is(bounds->items[i], ATTR_INTEGER) && bounds->items[i]->number;
    return all;
}

/* absent(part...): the op has none of these values and attributes. */
static bool is_absent(const Unit *u, OpId op, const Call *call)
{
    for (uint32_t i = 0; i < call->args.count; i++)
        if (named_attr(u, op, call, i) || tn_op_group(u, op, call_part(call, i)).count)
            return false;
    return true;
}

/* present(part...): it has at least one. */
static bool is_present(const Unit *u, OpId op, const Call *call)
{
    return !is_absent(u, op, call);
}

/* one_of(enum, "case"...) */
static bool is_one_of(const Unit *u, OpId op, const Call *call)
{
    const Attr *attr = named_attr(u, op, call, 0);
    const EnumDef *cases =
        attr ? op_def(u, op)->attrs.at[call_part(call, 0).index].enumeration : NULL;
    for (uint32_t i = 1; cases && i < call->args.count; i++)
        if (text_equal(tn_enum_word(cases, attr), call_part(call, i).name))
            return true;
    return false;
}

/* A linkage stays unread text, which ends with a NUL, and MLIR has several ways to spell one. */
static bool is_weak_linkage(const Attr *linkage)
{
    static const char *const WORDS[] = {"weak", "linkonce", "common", "available_externally"};
    for (size_t i = 0; attr_is(linkage, ATTR_OPAQUE) && i < COUNT_OF(WORDS); i++)
        if (strstr(linkage->text.at, WORDS[i]))
            return true;
    return false;
}

/* links_weakly(): the linker may keep another file's definition. That counts under the one
 * definition rule too, since another copy may have been optimised to have other effects. */
static bool links_weakly(const Unit *u, OpId op, const Call *call)
{
    (void)call;
    return is_weak_linkage(tn_op_attr_named(u, op, "linkage")) ||
           is_weak_linkage(tn_op_attr_named(u, op, "llvm.linkage")) ||
           tn_op_attr_named(u, op, "comdat");
}

/* DYNAMIC too if the counter could overflow on its way past the bound. */
static int64_t steps_between(int64_t lower, int64_t upper, int64_t step, int64_t largest)
{
    if (lower == DYNAMIC || upper == DYNAMIC || lower < -largest || lower > largest)
        return DYNAMIC;
    if (upper <= lower)
        return upper < -largest ? DYNAMIC : 0;
    int64_t distance = tn_dynamic_add(upper, -lower);
    if (step <= 0 || distance == DYNAMIC || upper > largest - step)
        return DYNAMIC;
    return (distance - 1) / step + 1;
}

static int64_t count_one(const Unit *u, ValueId lower, ValueId upper, ValueId step, bool is_signed)
{
    if (SAME(lower, upper))
        return 0;
    const Type *type = value_type(u, lower);
    int64_t width = type->kind == TYPE_INTEGER && type->number < 64 ? type->number : 64;
    int64_t from = tn_value_number(u, lower), to = tn_value_number(u, upper);
    if (width < 2 || (!is_signed && (from < 0 || to < 0)))
        return DYNAMIC;
    return steps_between(from, to, tn_value_number(u, step), INT64_MAX >> (64 - width));
}

/* count(lower, upper, step[, unsigned]): repeated groups are the dimensions of a nest. */
static int64_t counted_trip_count(const Unit *u, OpId op, const Call *call)
{
    Span spans[3];
    for (uint32_t i = 0; i < COUNT_OF(spans); i++) {
        spans[i] = tn_op_group(u, op, named_part(call, i));
        if (named_part(call, i).kind != REF_OPERAND || spans[i].count != spans[0].count)
            return DYNAMIC;
    }
    int64_t total = spans[0].count ? 1 : DYNAMIC;
    for (uint32_t i = 0; i < spans[0].count; i++) {
        int64_t count = count_one(
            u, op_operand(u, op, spans[0].first + i), op_operand(u, op, spans[1].first + i),
            op_operand(u, op, spans[2].first + i), !named_attr(u, op, call, 3));
        if (!count)
            return 0;
        total = tn_dynamic_multiply(total, count);
    }
    return total;
}

static LoopBounds counted_bounds(const Unit *u, OpId op, const Call *call)
{
    LoopBounds bounds = {.is_unsigned = named_attr(u, op, call, 3)};
    for (uint32_t i = 0; i < COUNT_OF(bounds.values); i++) {
        Ref group = named_part(call, i);
        if (group.kind != REF_OPERAND || tn_op_group(u, op, group).count != 1)
            return (LoopBounds){0};
        bounds.values[i] = tn_op_group_value(u, op, group);
    }
    ValueId step = tn_op_group_value(u, op, named_part(call, 2));
    bounds.steps_by_one = EXISTS(step) && tn_value_number(u, step) == 1;
    const Type *type = value_type(u, bounds.values[0]);
    bool is_counter = type->kind == TYPE_INDEX || type_is_signless(type);
    return is_counter && type == value_type(u, bounds.values[1]) ? bounds : (LoopBounds){0};
}

/* rising(lower, upper, step, is inclusive): a loop that may also count down, or include its limit,
 * has bounds only where it does neither. */
static LoopBounds rising_bounds(const Unit *u, OpId op, const Call *call)
{
    LoopBounds bounds = counted_bounds(u, op, call);
    bool rises = EXISTS(bounds.values[0]) && tn_value_number(u, value_or_none(u, op, call, 2)) > 0;
    return rises && !named_attr(u, op, call, 3) ? bounds : (LoopBounds){0};
}

/* The operand that the map at `arg` gives as its one result, or none. */
static ValueId mapped_operand(const Unit *u, OpId op, const Call *call, uint32_t arg)
{
    const Attr *map = named_attr(u, op, call, arg);
    bool is_operand = attr_is(map, ATTR_MAP) && map->item_count == 1 &&
                      (map->items[0]->kind == AFFINE_DIM || map->items[0]->kind == AFFINE_SYMBOL) &&
                      map_dim_count(map) + map_symbol_count(map) == 1;
    return is_operand ? value_or_none(u, op, call, arg + 1) : (ValueId){0};
}

/* The one result of the map at `arg`, if it is a number, or an operand that is a constant. */
static int64_t mapped_bound(const Unit *u, OpId op, const Call *call, uint32_t arg)
{
    const Attr *map = named_attr(u, op, call, arg);
    if (attr_is(map, ATTR_MAP) && map->item_count == 1 && map->items[0]->kind == AFFINE_CONSTANT)
        return map->items[0]->number;
    return tn_value_number(u, mapped_operand(u, op, call, arg));
}

static LoopBounds mapped_bounds(const Unit *u, OpId op, const Call *call)
{
    LoopBounds bounds = {0};
    for (uint32_t i = 0; i < COUNT_OF(bounds.values); i++) {
        ValueId value = bounds.values[i] = mapped_operand(u, op, call, 2 * i);
        bounds.numbers[i] = mapped_bound(u, op, call, 2 * i);
        if (EXISTS(value) ? value_type(u, value)->kind != TYPE_INDEX : bounds.numbers[i] == DYNAMIC)
            return (LoopBounds){0};
    }
    return bounds;
}

/* mapped_count(lower map, its operands, upper map, its operands, step) */
static int64_t mapped_trip_count(const Unit *u, OpId op, const Call *call)
{
    const Attr *step = named_attr(u, op, call, 4);
    return steps_between(mapped_bound(u, op, call, 0), mapped_bound(u, op, call, 2),
                         attr_is(step, ATTR_INTEGER) ? step->number : DYNAMIC, INT64_MAX);
}

/* starts_with(string, "prefix") */
static bool starts_with(const Unit *u, OpId op, const Call *call)
{
    const Attr *string = call_attr(u, op, call, 0);
    return attr_is(string, ATTR_STRING) && text_starts_with(string->text, call_part(call, 1).name);
}

const Hook tn_questions_hooks[] = {
    {"safe_divisor", .holds = is_safe_divisor},
    {"is_dim_of", .holds = is_dim_of},
    {"unmasked", .holds = is_unmasked},
    {"absent", .holds = is_absent},
    {"present", .holds = is_present},
    {"links_weakly", .holds = links_weakly},
    {"one_of", .holds = is_one_of},
    {"starts_with", .holds = starts_with},
    {"count", .trips = counted_trip_count, .bounds = counted_bounds, .extent = tn_counted_extent},
    {"rising", .bounds = rising_bounds},
    {"mapped_count", .trips = mapped_trip_count, .bounds = mapped_bounds,
     .extent = tn_mapped_extent},
    {0},
};
