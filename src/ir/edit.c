/* edit.c: creates, links, changes and erases IR. */
#include "ir/edit.h"

#include <assert.h>

static void add_page(Unit *u, Table *table, size_t node_size)
{
    if (table->limit == MAX_IDS)
        tn_heap_exhausted(u->arena.heap);
    VEC_PUSH(&u->arena, table->pages, arena_alloc(&u->arena, TABLE_PAGE * node_size));
}

static ALWAYS_INLINE uint32_t table_add(Unit *u, Table *table, size_t node_size)
{
    if (table->limit / TABLE_PAGE == table->pages.count)
        add_page(u, table, node_size);
    return table->limit++;
}

Unit *tn_unit_new(Context *ctx, Module *module, Unit *parent)
{
    Unit *u = ARENA_NEW(&module->arena, Unit);
    *u = (Unit){.module = module, .parent = parent};
    u->ops.limit = u->values.limit = u->blocks.limit = u->regions.limit = 1;
    unit_bind(u, ctx);
    if (parent)
        parent->has_inner_units = true;
    VEC_PUSH(&module->arena, module->units, u);
    return u;
}

void tn_unit_drop_model(Unit *u)
{
    if (!u->cache)
        return;
    u->cache->model = NULL;
    u->cache->arena.heap = u->arena.heap;
    tn_arena_free(&u->cache->arena);
    u->cache->arena = (Arena){.heap = u->arena.heap};
}

void tn_module_clear(Module *module)
{
    VEC_EACH(Unit *, unit, module->units) {
        tn_unit_drop_model(*unit);
        tn_arena_free(&(*unit)->arena);
    }
    tn_arena_free(&module->lender);
    tn_arena_free(&module->arena);
}

RegionId tn_region_new(Unit *u)
{
    return (RegionId){table_add(u, &u->regions, sizeof(Region))};
}

BlockId tn_block_new(Unit *u)
{
    BlockId block = {table_add(u, &u->blocks, sizeof(Block))};
    block_at(u, block)->ordered = true;
    return block;
}

void tn_block_insert(Unit *u, BlockId block, RegionId region, BlockId after)
{
    Region *owner = region_at(u, region);
    Block *node = block_at(u, block);
    node->region = region;
    node->previous = EXISTS(after) ? after : owner->last;
    BlockId *from = EXISTS(node->previous) ? &block_at(u, node->previous)->next : &owner->first;
    node->next = *from;
    *from = block;
    *(EXISTS(node->next) ? &block_at(u, node->next)->previous : &owner->last) = block;
    unit_note_edit(u);
}

BlockId tn_region_add_block(Unit *u, RegionId region)
{
    BlockId block = tn_block_new(u);
    tn_block_insert(u, block, region, (BlockId){0});
    return block;
}

static ALWAYS_INLINE ValueId new_value(Unit *u, const Type *type, uint32_t owner, uint32_t place)
{
    ValueId value = {table_add(u, &u->values, sizeof(Value))};
    *value_at(u, value) = (Value){.type = type, .owner = owner, .place = place & (MAX_IDS - 1)};
    return value;
}

ValueId tn_value_placeholder(Unit *u, const Type *type)
{
    return new_value(u, type, 0, 0);
}

ValueId tn_block_add_argument(Unit *u, BlockId block, const Type *type)
{
    ValueIds *arguments = &block_at(u, block)->arguments;
    ValueId value = new_value(u, type, block.index, arguments->count);
    value_at(u, value)->is_argument = true;
    VEC_PUSH(&u->arena, *arguments, value);
    unit_note_edit(u);
    return value;
}

ValueId tn_block_insert_argument(Unit *u, BlockId block, uint32_t place, const Type *type)
{
    ValueId value = tn_block_add_argument(u, block, type);
    Block *node = block_at(u, block);
    for (uint32_t i = node->arguments.count - 1; i > place; i--) {
        node->arguments.at[i] = node->arguments.at[i - 1];
        value_at(u, node->arguments.at[i])->place = i;
    }
    node->arguments.at[place] = value;
    value_at(u, value)->place = place;
    node->location_count = node->location_count < place ? node->location_count : place;
    return value;
}

static ALWAYS_INLINE void link_use(Unit *u, Use *use, OpId user, ValueId value)
{
    Use **head = &value_at(u, value)->first_use;
    *use = (Use){value, user, *head, head};
    if (use->next)
        use->next->link = &use->next;
    *head = use;
}

static void unlink_use(Use *use)
{
    *use->link = use->next;
    if (use->next)
        use->next->link = use->link;
}

static void set_operands(Unit *u, OpId op, ValueIds values)
{
    Op *node = op_at(u, op);
    Use *uses = node->operands;
    if (values.count > node->operand_count)
        uses = arena_alloc_raw(&u->arena, values.count * sizeof(Use));
    for (uint32_t i = 0; i < node->operand_count; i++)
        unlink_use(&node->operands[i]);
    node->op_shape = 0;
    node->operands = uses;
    node->operand_count = values.count;
    for (uint32_t i = 0; i < values.count; i++)
        link_use(u, &uses[i], op, values.at[i]);
}

void tn_op_add_results(Unit *u, OpId op, Types types)
{
    Op *node = op_at(u, op);
    uint32_t old = node->result_count, count = old + types.count;
    ValueId *results = node->results.few;
    if (count > COUNT_OF(node->results.few)) {
        results = ARENA_ARRAY(&u->arena, ValueId, count);
        for (uint32_t i = 0; i < old; i++)
            results[i] = op_result(u, op, i);
    }
    for (uint32_t i = old; i < count; i++)
        results[i] = new_value(u, types.at[i - old], op.index, i);
    if (results != node->results.few)
        node->results.many = results;
    node->result_count = count;
    unit_note_edit(u);
    node->op_shape = 0;
}

static OpExtra *adopt_extra(Unit *u, OpId op, const OpExtra *given)
{
    OpExtra *extra = arena_copy(&u->arena, given, sizeof *given);
    extra->regions = arena_copy(&u->arena, given->regions, given->region_count * sizeof(RegionId));
    extra->successors =
        arena_copy(&u->arena, given->successors, given->successor_count * sizeof(BlockId));
    if (extra->body)
        extra->body->owner = op;
    for (uint32_t i = 0; i < extra->region_count; i++) {
        Region *region = region_at(extra->body ? extra->body : u, extra->regions[i]);
        region->op = extra->body ? (OpId){0} : op;
        region->place = i;
    }
    return extra;
}

OpId tn_op_new(Unit *u, const OpSpec *spec)
{
    OpId op = {table_add(u, &u->ops, sizeof(Op))};
    Op *node = op_at(u, op);
    node->def = spec->def;
    node->offset = spec->offset;
    node->operand_count = spec->operands.count;
    if (node->operand_count)
        node->operands = arena_alloc_raw(&u->arena, node->operand_count * sizeof(Use));
    for (uint32_t i = 0; i < spec->operands.count; i++)
        link_use(u, &node->operands[i], op, spec->operands.at[i]);
    if (spec->results.count > 1)
        tn_op_add_results(u, op, spec->results);
    else if ((node->result_count = spec->results.count))
        node->results.few[0] = new_value(u, spec->results.at[0], op.index, 0);
    for (uint32_t i = 0; spec->attrs && !node->attrs && i < spec->def->attrs.count; i++)
        if (spec->attrs[i])
            node->attrs =
                arena_copy(&u->arena, spec->attrs, spec->def->attrs.count * sizeof(Attr *));
    const OpExtra *extra = &spec->extra;
    if (extra->region_count || extra->successor_count || extra->discardable || extra->properties ||
        extra->location)
        node->extra = adopt_extra(u, op, extra);
    return op;
}

void tn_op_insert(Unit *u, OpId op, Cursor at)
{
    Block *block = block_at(u, at.block);
    Op *node = op_at(u, op);
    OpId *back = EXISTS(at.before) ? &op_at(u, at.before)->previous : &block->last;
    node->block = at.block;
    node->previous = *back;
    node->next = at.before;
    *(EXISTS(*back) ? &op_at(u, *back)->next : &block->first) = op;

    uint32_t low = EXISTS(*back) ? op_at(u, *back)->order : 0;
    uint32_t high = EXISTS(at.before) ? op_at(u, at.before)->order : low + 2 * ORDER_GAP;
    node->order = low + (high - low) / 2;
    block->ordered &= low < node->order && node->order < high;
    *back = op;
    unit_note_edit(u);
}

static void unlink_op(Unit *u, OpId op)
{
    Op *node = op_at(u, op);
    Block *block = block_at(u, node->block);
    *(EXISTS(node->previous) ? &op_at(u, node->previous)->next : &block->first) = node->next;
    *(EXISTS(node->next) ? &op_at(u, node->next)->previous : &block->last) = node->previous;
    node->block = (BlockId){0};
    unit_note_edit(u);
}

void tn_op_move(Unit *u, OpId op, Cursor to)
{
    if (SAME(to.before, op))
        return;
    unlink_op(u, op);
    tn_op_insert(u, op, to);
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        value_at(u, op_result(u, op, i))->prefers_name = false;
}

void tn_op_erase(Unit *u, OpId op)
{
    const OpExtra *extra = op_extra(u, op);
    Unit *body = extra->body ? extra->body : u;
    for (uint32_t i = 0; i < extra->region_count; i++)
        FOR_EACH_BLOCK(inner, body, extra->regions[i])
            while (EXISTS(block_at(body, inner)->last))
                tn_op_erase(body, block_at(body, inner)->last);
    if (extra->body)
        extra->body->owner = (OpId){0};
    set_operands(u, op, (ValueIds){0});
    unlink_op(u, op);
}

void tn_op_set_attr(Unit *u, OpId op, uint32_t index, const Attr *value)
{
    u->edits++;
    Op *node = op_at(u, op);
    if (!node->attrs)
        node->attrs = ARENA_ARRAY(&u->arena, const Attr *, node->def->attrs.count);
    node->attrs[index] = value;
    node->op_shape = 0;
}

void tn_op_set_discardable(Unit *u, OpId op, const Attr *dict)
{
    u->edits++;
    Op *node = op_at(u, op);
    if (!node->extra)
        node->extra = ARENA_NEW(&u->arena, OpExtra);
    node->extra->discardable = dict;
    node->op_shape = 0;
}

/* NULL if no entry is left. */
static const Attr *dict_with(Context *ctx, const Attr *dict, Text name, const Attr *value)
{
    Arena *scratch = tn_scratch_open(ctx);
    Attrs items = {0};
    for (uint32_t i = 0; dict && i < dict->item_count; i++)
        if (!text_equal(dict->items[i - i % 2]->text, name))
            VEC_PUSH(scratch, items, dict->items[i]);
    if (value) {
        VEC_PUSH(scratch, items, tn_string_attr(ctx, name));
        VEC_PUSH(scratch, items, value);
    }
    dict = items.count ? tn_dict_attr(ctx, items.at, items.count) : NULL;
    tn_scratch_close(ctx, scratch);
    return dict;
}

void tn_op_set_named_attr(Unit *u, OpId op, Text name, const Attr *value)
{
    u->edits++;
    Op *node = op_at(u, op);
    const OpExtra *extra = op_extra(u, op);
    int index = tn_def_find(node->def, REF_ATTR, name);
    if (index >= 0)
        tn_op_set_attr(u, op, (uint32_t)index, value);
    else if (tn_dict_get(extra->properties, name))
        node->extra->properties = dict_with(u->ctx, extra->properties, name, value);
    else
        tn_op_set_discardable(u, op, dict_with(u->ctx, extra->discardable, name, value));
    node->op_shape = 0;
}

void tn_op_set_def(Unit *u, OpId op, const OpDef *def)
{
    u->edits++;
    op_at(u, op)->def = def;
    op_at(u, op)->op_shape = 0;
}

void tn_op_set_operand(Unit *u, OpId op, uint32_t index, ValueId value)
{
    Use *use = &op_at(u, op)->operands[index];
    if (value_type(u, use->value) != value_type(u, value))
        op_at(u, op)->op_shape = 0;
    unlink_use(use);
    link_use(u, use, op, value);
    unit_note_edit(u);
}

void tn_op_set_operands(Unit *u, OpId op, ValueIds values)
{
    set_operands(u, op, values);
    unit_note_edit(u);
}

void tn_op_set_successor(Unit *u, OpId op, uint32_t index, BlockId block)
{
    op_at(u, op)->extra->successors[index] = block;
    unit_note_edit(u);
}

void tn_value_replace_uses(Unit *u, ValueId from, ValueId to)
{
    assert(!SAME(from, to));
    for (Use *use = NULL; (use = value_at(u, from)->first_use);)
        tn_op_set_operand(u, use->user, use_operand_index(u, use), to);
}

void tn_value_take_over(Unit *u, ValueId from, ValueId to)
{
    Value *old = value_at(u, from), *heir = value_at(u, to);
    if (!heir->packed) {
        heir->name = old->name;
        heir->prefers_name = old->prefers_name && !old->packed;
    }
    unit_note_edit(u);
    tn_value_replace_uses(u, from, to);
}

const Attr *tn_sizes_attr(Context *ctx, const int64_t *sizes, uint32_t count)
{
    return tn_integers_attr(ctx, ctx->i32_type, sizes, count);
}

static ValueIds *read_groups(Arena *scratch, const Unit *u, OpId op)
{
    uint32_t count = op_def(u, op)->operands.count;
    ValueIds *groups = ARENA_ARRAY(scratch, ValueIds, count);
    for (uint32_t i = 0; i < count; i++) {
        Span span = tn_op_group(u, op, (Ref){.kind = REF_OPERAND, .index = i});
        for (uint32_t k = 0; k < span.count; k++)
            VEC_PUSH(scratch, groups[i], op_operand(u, op, span.first + k));
    }
    return groups;
}

static void append_values(Arena *scratch, ValueIds *to, ValueIds values)
{
    VEC_EACH(ValueId, value, values)
        VEC_PUSH(scratch, *to, *value);
}

static void write_groups(Arena *scratch, Unit *u, OpId op, const ValueIds *groups)
{
    const OpDef *def = op_def(u, op);
    int64_t *sizes = ARENA_ARRAY(scratch, int64_t, def->operands.count);
    ValueIds all = {0};
    for (uint32_t i = 0; i < def->operands.count; i++) {
        sizes[i] = groups[i].count;
        append_values(scratch, &all, groups[i]);
    }
    if (ref_exists(def->operand_segments))
        tn_op_set_attr(u, op, def->operand_segments.index,
                       tn_sizes_attr(u->ctx, sizes, def->operands.count));
    set_operands(u, op, all);
    unit_note_edit(u);
}

void tn_op_add_operands(Unit *u, OpId op, Ref group, ValueIds values)
{
    Arena *scratch = tn_scratch_open(u->ctx);
    ValueIds *groups = read_groups(scratch, u, op);
    append_values(scratch, &groups[group.index], values);
    write_groups(scratch, u, op, groups);
    tn_scratch_close(u->ctx, scratch);
}

void tn_op_set_successor_operands(Unit *u, OpId op, const ValueIds *lists)
{
    Arena *scratch = tn_scratch_open(u->ctx);
    const OpDef *def = op_def(u, op);
    ValueIds *groups = read_groups(scratch, u, op);
    for (uint32_t i = 0; i < def->successors.count; i++) {
        const SuccessorDef *successor = &def->successors.at[i];
        uint32_t group = successor->operands.index;
        if (successor->arity != ARITY_MANY) {
            groups[group] = lists[i];
            continue;
        }
        Ints sizes = {0};
        groups[group].count = 0;
        for (uint32_t k = i; k < op_successor_count(u, op); k++) {
            VEC_PUSH(scratch, sizes, lists[k].count);
            append_values(scratch, &groups[group], lists[k]);
        }
        tn_op_set_attr(u, op, def->operands.at[group].split.index,
                       tn_sizes_attr(u->ctx, sizes.at, sizes.count));
    }
    write_groups(scratch, u, op, groups);
    tn_scratch_close(u->ctx, scratch);
}
