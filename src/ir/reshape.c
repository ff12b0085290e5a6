/* reshape.c: shortens lists, and erases and moves blocks. */
#include "ir/reshape.h"

#include "ir/shape.h"

/* `sizes` divides the operands from `first` on. */
static const Attr *smaller_sizes(Arena *scratch, Context *ctx, const Attr *sizes, const bool *first)
{
    int64_t *kept = ARENA_ARRAY(scratch, int64_t, sizes->int_count);
    for (uint32_t i = 0; i < sizes->int_count; i++)
        for (int64_t k = 0; k < sizes->ints[i]; k++)
            kept[i] += !*first++;
    return tn_integers_attr(ctx, sizes->type, kept, sizes->int_count);
}

static void shrink_sizes(Arena *scratch, Unit *u, OpId op, Ref attr, const bool *first)
{
    if (ref_exists(attr))
        tn_op_set_attr(u, op, attr.index,
                       smaller_sizes(scratch, u->ctx, op_attr(u, op, attr.index), first));
}

void tn_op_drop_operands(Unit *u, OpId op, const bool *dropped)
{
    Arena *scratch = tn_scratch_open(u->ctx);
    const OpDef *def = op_def(u, op);
    for (uint32_t i = 0; i < def->operands.count; i++) {
        Span group = tn_op_group(u, op, (Ref){.kind = REF_OPERAND, .index = i});
        shrink_sizes(scratch, u, op, def->operands.at[i].split, dropped + group.first);
    }
    shrink_sizes(scratch, u, op, def->operand_segments, dropped);
    ValueIds kept = {0};
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (!dropped[i])
            VEC_PUSH(scratch, kept, op_operand(u, op, i));
    tn_op_set_operands(u, op, kept);
    tn_scratch_close(u->ctx, scratch);
}

/* Closes the gaps, and returns how many values are left. */
static uint32_t drop_values(Unit *u, ValueId *values, uint32_t count, const bool *dropped)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        Value *value = value_at(u, values[i]);
        if (dropped[i]) {
            value->prefers_name = false;
        } else {
            value->place = kept & (MAX_IDS - 1);
            values[kept++] = values[i];
        }
    }
    unit_note_edit(u);
    return kept;
}

void tn_op_drop_results(Unit *u, OpId op, const bool *dropped)
{
    uint32_t count = op_result_count(u, op);
    ValueId *results = ARENA_ARRAY(&u->arena, ValueId, count);
    for (uint32_t i = 0; i < count; i++)
        results[i] = op_result(u, op, i);
    tn_op_list_results(u, op, results, drop_values(u, results, count, dropped));
}

void tn_block_drop_arguments(Unit *u, BlockId block, const bool *dropped)
{
    Block *node = block_at(u, block);
    uint32_t located = 0;
    for (uint32_t i = 0; i < node->location_count; i++)
        if (!dropped[i])
            node->locations[located++] = node->locations[i];
    node->location_count = located;
    node->arguments.count = drop_values(u, node->arguments.at, node->arguments.count, dropped);
}

static void unlink_block(Unit *u, BlockId block)
{
    Block *node = block_at(u, block);
    Region *region = region_at(u, node->region);
    *(EXISTS(node->previous) ? &block_at(u, node->previous)->next : &region->first) = node->next;
    *(EXISTS(node->next) ? &block_at(u, node->next)->previous : &region->last) = node->previous;
    node->prefers_name = false;
    VEC_EACH(const ValueId, argument, node->arguments)
        value_at(u, *argument)->prefers_name = false;
    unit_note_edit(u);
}

void tn_block_erase(Unit *u, BlockId block)
{
    while (EXISTS(block_at(u, block)->last))
        tn_op_erase(u, block_at(u, block)->last);
    unlink_block(u, block);
}

void tn_block_move(Unit *u, BlockId block, BlockId after)
{
    unlink_block(u, block);
    tn_block_insert(u, block, block_at(u, after)->region, after);
}

void tn_ops_move(Unit *u, OpId first, Cursor to)
{
    for (OpId op = first, next; EXISTS(op); op = next) {
        next = op_at(u, op)->next;
        tn_op_move(u, op, to);
    }
}
