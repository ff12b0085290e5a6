/* subscripts.c: the hooks of `kernel`, which say where each iteration accesses an operand. */
#include "dialect/common.h"

static uint32_t rank_of(const Unit *u, OpId op, uint32_t operand)
{
    return type_rank(op_operand_type(u, op, operand));
}

static bool start(Subscripts *found, size_t loop_count, size_t rank)
{
    *found = (Subscripts){(uint32_t)loop_count, (uint32_t)rank, {0}};
    return loop_count <= MAX_KERNEL_RANK && rank <= MAX_KERNEL_RANK;
}

static bool identity(Subscripts *found, uint32_t loop_count, uint32_t rank)
{
    if (!start(found, loop_count, rank))
        return false;
    for (uint32_t dim = 0; dim < rank; dim++)
        found->loops[dim] = (int8_t)dim;
    return true;
}

/* same_place(): a loop for each dimension of the output. An operand of rank 0 is repeated. */
static bool same_place(const Unit *u, OpId op, const Call *call, uint32_t operand,
                       Subscripts *found)
{
    (void)call;
    uint32_t rank = rank_of(u, op, kernel_operand_count(u, op) - 1);
    return identity(found, rank, rank_of(u, op, operand) ? rank : 0);
}

/* by_maps(maps): an affine map for each operand. If they are absent, this is same_place(). */
static bool by_maps(const Unit *u, OpId op, const Call *call, uint32_t operand, Subscripts *found)
{
    const Attr *maps = named_attr(u, op, call, 0);
    if (!maps)
        return same_place(u, op, call, operand, found);
    if (maps->kind != ATTR_ARRAY || maps->item_count != kernel_operand_count(u, op))
        return false;
    const Attr *map = maps->items[operand];
    if (map->kind != ATTR_MAP || !start(found, map_dim_count(map), map->item_count))
        return false;
    for (uint32_t dim = 0; dim < map->item_count; dim++) {
        const Attr *expr = map->items[dim];
        found->loops[dim] = (int8_t)(expr->kind == AFFINE_DIM ? expr->number : SUBSCRIPT_IRREGULAR);
    }
    return true;
}

static bool read_letters(Text loops, Text words, uint32_t count, uint32_t operand,
                         Subscripts *found)
{
    Text word = {0};
    uint32_t seen = 0;
    for (size_t at = 0; at < words.size; seen++) {
        Text next = text_before((Text){words.at + at, words.size - at}, ' ');
        word = seen == operand ? next : word;
        at += next.size + 1;
    }
    if (seen != count || !start(found, loops.size, text_is(word, "-") ? 0 : word.size))
        return false;
    for (uint32_t dim = 0; dim < found->rank; dim++) {
        size_t loop = text_before(loops, word.at[dim]).size;
        found->loops[dim] = (int8_t)(loop < loops.size ? (int)loop : SUBSCRIPT_IRREGULAR);
    }
    return true;
}

/* by_letters("mnk", "mk kn mn"): a letter for each loop, and a word for each operand. */
static bool by_letters(const Unit *u, OpId op, const Call *call, uint32_t operand,
                       Subscripts *found)
{
    return read_letters(call_part(call, 0).name, call_part(call, 1).name,
                        kernel_operand_count(u, op), operand, found);
}

/* linalg_letters([maps]): the same from `data loops` and `data shapes`, unless there are maps. */
static bool by_data(const Unit *u, OpId op, const Call *call, uint32_t operand, Subscripts *found)
{
    const OpDef *def = op_def(u, op);
    return named_attr(u, op, call, 0)
               ? by_maps(u, op, call, operand, found)
               : read_letters(tn_def_data(def, "loops"), tn_def_data(def, "shapes"),
                              kernel_operand_count(u, op), operand, found);
}

/* linalg_permuted(permutation): the loops are the output's dimensions. */
static bool permuted(const Unit *u, OpId op, const Call *call, uint32_t operand, Subscripts *found)
{
    const Attr *order = call_attr(u, op, call, 0);
    if (!identity(found, order->int_count, order->int_count))
        return false;
    for (uint32_t loop = 0; !operand && loop < order->int_count; loop++)
        found->loops[order->ints[loop]] = (int8_t)loop;
    return true;
}

/* linalg_dropped(larger, dimensions): the loops are the dimensions of `larger`, and every other
 * operand lacks those that are listed. */
static bool dropped(const Unit *u, OpId op, const Call *call, uint32_t operand, Subscripts *found)
{
    Span larger = call_span(u, op, call, 0);
    uint32_t rank = larger.count ? rank_of(u, op, larger.first) : 0;
    if (!larger.count || !identity(found, rank, rank))
        return false;
    if (span_holds(larger, operand))
        return true;
    const Attr *listed = call_attr(u, op, call, 1);
    uint32_t lacking = 0;
    for (uint32_t i = 0; i < listed->int_count; i++)
        lacking |= 1U << listed->ints[i];
    found->rank = 0;
    for (uint32_t loop = 0; loop < rank; loop++)
        if (!(lacking & 1U << loop))
            found->loops[found->rank++] = (int8_t)loop;
    return true;
}

const Hook tn_subscripts_hooks[] = {
    {"same_place", .subscripts = same_place},
    {"by_maps", .subscripts = by_maps},
    {"by_letters", .subscripts = by_letters},
    {"linalg_letters", .subscripts = by_data},
    {"linalg_permuted", .subscripts = permuted},
    {"linalg_dropped", .subscripts = dropped},
    {0},
};
