/* extents.c: which counters of a loop run from 0 by 1, and to where. */
#include "dialect/extents.h"

#include "dialect/affine_map.h"

static CounterBound of_value(const Unit *u, ValueId value)
{
    return (CounterBound){value, tn_value_number(u, value)};
}

static bool is_plain(CounterBound lower, int64_t step, CounterBound upper)
{
    return lower.number == 0 && step == 1 && (EXISTS(upper.value) || upper.number != DYNAMIC);
}

/* count(lower, upper, step[, unsigned]) */
bool tn_counted_extent(const Unit *u, OpId op, const Call *call, uint32_t counter,
                       CounterBound *extent)
{
    CounterBound parts[3];
    for (uint32_t i = 0; i < COUNT_OF(parts); i++) {
        Span span = call_span(u, op, call, i);
        if (call_part(call, i).kind != REF_OPERAND || counter >= span.count)
            return false;
        parts[i] = of_value(u, op_operand(u, op, span.first + counter));
    }
    *extent = parts[1];
    return is_plain(parts[0], parts[2].number, parts[1]) && !named_attr(u, op, call, 3);
}

/* One of the `count` results of a map, if it is a number or one of the map's inputs. */
static CounterBound of_map(const Unit *u, OpId op, const Attr *map, Span inputs, uint32_t result,
                           uint32_t count)
{
    CounterBound unknown = {.number = DYNAMIC};
    if (!attr_is(map, ATTR_MAP) || map->item_count != count || map_input_count(map) > inputs.count)
        return unknown;
    const Attr *expr = map->items[result];
    if (expr->kind != AFFINE_DIM && expr->kind != AFFINE_SYMBOL)
        return (CounterBound){.number = tn_affine_constant(expr)};
    uint32_t first = inputs.first + (expr->kind == AFFINE_DIM ? 0 : map_dim_count(map));
    return of_value(u, op_operand(u, op, first + (uint32_t)expr->number));
}

/* mapped_count(lower map, its operands, upper map, its operands, step) */
bool tn_mapped_extent(const Unit *u, OpId op, const Call *call, uint32_t counter,
                      CounterBound *extent)
{
    const Attr *step = call_attr(u, op, call, 4);
    if (counter || !step || call_part(call, 1).kind != REF_OPERAND ||
        call_part(call, 3).kind != REF_OPERAND)
        return false;
    *extent = of_map(u, op, call_attr(u, op, call, 2), call_span(u, op, call, 3), 0, 1);
    return is_plain(of_map(u, op, call_attr(u, op, call, 0), call_span(u, op, call, 1), 0, 1),
                    step->number, *extent);
}

/* grouped_count(lower map, upper map, the operands of both, steps). Each counter has at least one
 * result in each map, so with as many results as counters it has just its own. */
static bool grouped_extent(const Unit *u, OpId op, const Call *call, uint32_t counter,
                           CounterBound *extent)
{
    const Attr *lower = call_attr(u, op, call, 0), *steps = call_attr(u, op, call, 3);
    Span inputs = call_span(u, op, call, 2);
    Span rest = {inputs.first + map_input_count(lower), inputs.count - map_input_count(lower)};
    if (counter >= steps->item_count)
        return false;
    *extent = of_map(u, op, call_attr(u, op, call, 1), rest, counter, steps->item_count);
    return is_plain(of_map(u, op, lower, inputs, counter, steps->item_count),
                    steps->items[counter]->number, *extent);
}

/* mixed_count(values, numbers, ...): a mixed list each of lower bounds, upper bounds and steps. */
static bool mixed_extent(const Unit *u, OpId op, const Call *call, uint32_t counter,
                         CounterBound *extent)
{
    CounterBound parts[3];
    for (uint32_t i = 0; i < COUNT_OF(parts); i++) {
        const Attr *numbers = call_attr(u, op, call, 2 * i + 1);
        if (counter >= numbers->int_count)
            return false;
        uint32_t at =
            call_span(u, op, call, 2 * i).first + tn_count_dynamic(numbers->ints, counter);
        parts[i] = numbers->ints[counter] == DYNAMIC
                       ? of_value(u, op_operand(u, op, at))
                       : (CounterBound){.number = numbers->ints[counter]};
    }
    *extent = parts[1];
    return is_plain(parts[0], parts[2].number, parts[1]);
}

const Hook tn_extents_hooks[] = {
    {"grouped_count", .extent = grouped_extent},
    {"mixed_count", .extent = mixed_extent},
    {0},
};
