/* layout.c: gives the members of a group their offsets.
 *
 * Static sizes go straight to the packer. Run-time sizes are packed at a typical value, which
 * decides only who lies above whom. Each offset is then the top of whatever lies below it, and so
 * is right for any values:
 *
 *     %a: 256*%n, at 0         %c: 256*%m, at 0, once %a is dead
 *     %b: 64*%m, alive with both, at max(256*%n, 256*%m)
 *
 * Where all the sizes are multiples of one product, each offset is a single multiplication. */
#include <stdlib.h>

#include "base/order.h"
#include "pass/place/plan/plan.h"

static int64_t round_up(int64_t number, int64_t alignment)
{
    return (number + alignment - 1) / alignment * alignment;
}

static bool are_same_guards(const Guards *a, const Guards *b)
{
    return a->count == b->count && memcmp(a->loops, b->loops, a->count * sizeof *a->loops) == 0;
}

/* The place of the unit among the group's, or MOST_UNITS if there is no room for another. */
static uint32_t find_unit(Plan *plan, Group *group, SizeUnit unit)
{
    for (uint32_t i = 0; i < group->units.count; i++) {
        const SizeUnit *other = &group->units.at[i];
        if (other->rounding == unit.rounding &&
            tn_sizes_equal(other->room.bytes, unit.room.bytes) &&
            are_same_guards(&other->room.guards, &unit.room.guards))
            return i;
    }
    if (group->units.count == MOST_UNITS)
        return MOST_UNITS;
    VEC_PUSH(plan->arena, group->units, unit);
    return group->units.count - 1;
}

/* Whether the size is an aligned multiple of one product, which then cannot be negative either. */
static bool is_aligned_multiple(Size bytes, int64_t alignment)
{
    return bytes.count == 1 && !bytes.number && bytes.terms->coefficient > 0 &&
           bytes.terms->coefficient < LARGEST_SAMPLE && bytes.terms->coefficient % alignment == 0;
}

static Size product_of(Plan *plan, Size bytes)
{
    Monomial *product = arena_copy(plan->arena, bytes.terms, sizeof *product);
    product->coefficient = 1;
    return (Size){0, 0, bytes.most / bytes.terms->coefficient, 1, product};
}

/* Every sum is a multiple of the group's alignment, so every offset is. */
static bool find_size(Plan *plan, Group *group, Room room, Sum *size)
{
    *size = (Sum){0};
    if (room_is_static(&room)) {
        size->constant = round_up(max_i64(room.bytes.number, 1), group->alignment);
        return true;
    }
    int64_t multiple = 1;
    SizeUnit unit = {room, group->alignment};
    if (is_aligned_multiple(room.bytes, group->alignment)) {
        multiple = room.bytes.terms->coefficient;
        unit = (SizeUnit){{product_of(plan, room.bytes), room.guards}, 1};
    }
    uint32_t place = find_unit(plan, group, unit);
    if (place < MOST_UNITS)
        size->multiples[place] = multiple;
    return place < MOST_UNITS;
}

static bool covers(const Sum *a, const Sum *b)
{
    bool does = a->constant >= b->constant;
    for (uint32_t i = 0; i < MOST_UNITS; i++)
        does &= a->multiples[i] >= b->multiples[i];
    return does;
}

static void cover(Sum *sum, const Sum *other)
{
    sum->constant = max_i64(sum->constant, other->constant);
    for (uint32_t i = 0; i < MOST_UNITS; i++)
        sum->multiples[i] = max_i64(sum->multiples[i], other->multiples[i]);
}

/* An offset that is being worked out. */
typedef struct {
    uint32_t count;
    Sum sums[MOST_SUMS];
} Maximum;

/* A sum for which there is no room is merged with another, which can only raise the offset. */
static void raise_to(Maximum *maximum, Sum sum)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < maximum->count; i++)
        if (covers(&maximum->sums[i], &sum))
            return;
    for (uint32_t i = 0; i < maximum->count; i++)
        if (!covers(&sum, &maximum->sums[i]))
            maximum->sums[kept++] = maximum->sums[i];
    if (kept == MOST_SUMS)
        cover(&sum, &maximum->sums[--kept]);
    maximum->sums[kept] = sum;
    maximum->count = kept + 1;
}

static void raise_above(Maximum *maximum, Offset offset, const Sum *size)
{
    for (uint32_t i = 0; i < offset.count; i++) {
        Sum top = offset.sums[i];
        top.constant += size->constant;
        for (uint32_t k = 0; k < MOST_UNITS; k++)
            top.multiples[k] += size->multiples[k];
        raise_to(maximum, top);
    }
}

static Offset finish(Plan *plan, const Maximum *maximum)
{
    return (Offset){maximum->count,
                    arena_copy(plan->arena, maximum->sums, maximum->count * sizeof(Sum))};
}

static int lowest_first(const void *a, const void *b)
{
    const PackItem *left = *(const PackItem *const *)a, *right = *(const PackItem *const *)b;
    if (left->offset != right->offset)
        return left->offset < right->offset ? -1 : 1;
    return (left > right) - (left < right);
}

/* Two items overlap just if one is alive when the other starts, so only those times count. Each
 * item passes all that lie in its life, which is quadratic at worst, but groups.c bounds the count.
 */
static void stack_items(Plan *plan, Group *group, const Sum *sizes)
{
    uint32_t count = group->items.count;
    const PackItem **order = ARENA_ARRAY(plan->arena, const PackItem *, count);
    Indices starts = {0};
    for (uint32_t i = 0; i < count; i++) {
        order[i] = &group->items.at[i];
        VEC_PUSH(plan->arena, starts, (uint32_t)order[i]->lower);
    }
    qsort((void *)order, count, sizeof *order, lowest_first);
    tn_sort_indices(starts);
    uint32_t *topmost = ARENA_ARRAY(plan->arena, uint32_t, count); /* by start: an item plus one */
    Maximum height = {.count = 1};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t item = (uint32_t)(order[i] - group->items.at), below = 0;
        Maximum offset = {.count = 1};
        for (uint32_t k = tn_count_below((IndexList){starts.at, count}, (uint32_t)order[i]->lower);
             k < count && starts.at[k] < order[i]->upper; topmost[k++] = item + 1) {
            if (topmost[k] && topmost[k] != below)
                raise_above(&offset, group->offsets[topmost[k] - 1], &sizes[topmost[k] - 1]);
            below = topmost[k];
        }
        group->offsets[item] = finish(plan, &offset);
        raise_above(&height, group->offsets[item], &sizes[item]);
    }
    group->height = finish(plan, &height);
}

static Samples sample_offset(Offset offset, const Samples *units, uint32_t unit_count)
{
    const double most = (double)((int64_t)1 << 60);
    Samples bytes = {0};
    for (uint32_t sample = 0; sample < SAMPLES; sample++) {
        for (uint32_t i = 0; i < offset.count; i++) {
            double sum = (double)offset.sums[i].constant;
            for (uint32_t k = 0; k < unit_count; k++)
                sum += (double)offset.sums[i].multiples[k] * (double)units[k].at[sample];
            bytes.at[sample] = max_i64(bytes.at[sample], (int64_t)(sum < most ? sum : most));
        }
    }
    return bytes;
}

static void pack(Plan *plan, Group *group, PackGoal goal)
{
    ArenaMark mark = arena_mark(plan->arena);
    group->packing = tn_pack(plan->arena, group->items, goal);
    arena_release(plan->arena, mark);
}

/* Rounding is padding, which only a capacity counts. */
static bool lay_out_formulas(Plan *plan, Group *group, PackGoal goal)
{
    Sum *sizes = ARENA_ARRAY(plan->arena, Sum, group->items.count);
    VEC_EACH(const Member, member, group->members)
        for (uint32_t place = 0; place < member->tenant->place_count; place++)
            if (!find_size(plan, group, member->room, &sizes[member->item + place]))
                return false;
    Samples units[MOST_UNITS];
    for (uint32_t i = 0; i < group->units.count; i++) {
        units[i] = tn_sample(plan, group->units.at[i].room.bytes);
        for (uint32_t k = 0; k < SAMPLES && plan->capacity != NOT_GIVEN; k++)
            units[i].at[k] = round_up(units[i].at[k], group->units.at[i].rounding);
    }
    for (uint32_t i = 0; i < group->items.count; i++) {
        int64_t typical = sample_offset((Offset){1, &sizes[i]}, units, group->units.count).at[0];
        group->items.at[i].size = max_i64(min_i64(typical, LARGEST_BUFFER), 1);
        group->items.at[i].alignment = 1;
    }
    pack(plan, group, goal);
    group->offsets = ARENA_ARRAY(plan->arena, Offset, group->items.count);
    stack_items(plan, group, sizes);
    group->bytes = sample_offset(group->height, units, group->units.count);
    for (uint32_t i = 0; i < SAMPLES && plan->capacity != NOT_GIVEN; i++)
        group->bytes.at[i]++; /* arena.c asks for one byte more. */
    return true;
}

/* An empty buffer takes a byte, since a program may compare its address with another's. */
bool tn_lay_out(Plan *plan, Group *group, PackGoal goal)
{
    bool is_static = true;
    group->items = (PackItems){0};
    VEC_EACH(Member, member, group->members) {
        const Tenant *tenant = member->tenant;
        member->item = group->items.count;
        for (uint32_t place = 0; place < tenant->place_count; place++)
            VEC_PUSH(plan->trials, group->items,
                     (PackItem){tenant->firsts[place], tenant->last + 1,
                                max_i64(member->room.bytes.number, 1),
                                .alignment = tenant->alignment});
        group->alignment = max_i64(group->alignment, tenant->alignment);
        is_static &= room_is_static(&member->room);
    }
    if (goal.effort == NOT_GIVEN)
        goal.effort = (int64_t)group->items.count * PACK_EFFORT_PER_ITEM;
    if (!is_static)
        return lay_out_formulas(plan, group, goal);
    pack(plan, group, goal);
    group->bytes = tn_sample(plan, size_of_number(group->packing.height));
    return true;
}

Size tn_height_formula(Plan *plan, const Group *group)
{
    if (!group->units.count)
        return size_of_number(group->packing.height);
    Sum top = {0};
    for (uint32_t i = 0; i < group->height.count; i++)
        cover(&top, &group->height.sums[i]);
    Size height = size_of_number(top.constant);
    for (uint32_t i = 0; i < group->units.count; i++) {
        const SizeUnit *unit = &group->units.at[i];
        Size most = tn_size_add(plan->arena, unit->room.bytes, size_of_number(unit->rounding - 1));
        most = tn_size_multiply(plan->arena, most, size_of_number(top.multiples[i]));
        height = tn_size_add(plan->arena, height, unit->room.guards.count ? UNKNOWN_SIZE : most);
    }
    return height;
}
