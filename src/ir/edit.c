/* edit.c: creates, links, changes and erases IR. */
#include "ir/edit.h"

#include <assert.h>

#include "ir/op_order.h"
#include "ir/shape.h"

/* The new pages lie end to end. A table grows by at least a sixteenth, up to the longest run. */
static void add_pages(Unit *u, Table *table, size_t page_size, uint32_t least)
{
    enum { LONGEST_RUN = 256 << 10 };
    size_t count = table->pages.count / 16;
    count = count * page_size < LONGEST_RUN ? count : LONGEST_RUN / page_size;
    count = count > least ? count : least;
    char *memory = arena_alloc_raw(&u->arena, count * page_size);
    if (!table->pages.count)
        memset(memory, 0, page_size); /* The node with the id 0 reads as empty. */
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(&u->arena, table->pages, memory + i * page_size);
}

static ALWAYS_INLINE uint32_t table_add(Unit *u, Table *table, size_t node_size, uint32_t page)
{
    if (table->limit / page == table->pages.count) {
        if (table->limit == MAX_IDS)
            tn_heap_exhausted(u->arena.heap);
        add_pages(u, table, page * node_size, 1);
    }
    return table->limit++;
}

/* Uses that do not fit in the last run of pages start a new one, so that they form an array. */
static ALWAYS_INLINE UseId new_uses(Unit *u, uint32_t count)
{
    Table *table = &u->uses;
    uint64_t room = (uint64_t)table->pages.count * USE_PAGE;
    if (table->limit + (uint64_t)count > room) {
        uint64_t start = room ? room : 1;
        if (start + count > UINT32_MAX - MAX_IDS)
            tn_heap_exhausted(u->arena.heap);
        table->limit = (uint32_t)start;
        add_pages(u, table, USE_PAGE * sizeof(Use),
                  (table->limit % USE_PAGE + count + USE_PAGE - 1) / USE_PAGE);
    }
    table->limit += count;
    return (UseId){table->limit - count};
}

Unit *tn_unit_new(Context *ctx, Module *module, Unit *parent)
{
    Unit *u = ARENA_NEW(&module->arena, Unit);
    *u = (Unit){.module = module, .parent = parent, .text = module->source->text.at};
    u->ops.limit = u->values.limit = u->blocks.limit = u->regions.limit = 1;
    unit_bind(u, ctx);
    if (parent)
        parent->has_inner_units = true;
    VEC_PUSH(&module->arena, module->units, u);
    return u;
}

void tn_module_clear(Module *module)
{
    VEC_EACH(Unit *, unit, module->units)
        tn_arena_free(&(*unit)->arena);
    VEC_EACH(Module *, annex, module->annexes)
        tn_module_clear(*annex);
    tn_arena_free(&module->lender);
    tn_arena_free(&module->arena);
}

void tn_unit_renew_features(Unit *u)
{
    u->traits = u->features = 0;
    FOR_EACH_OP_IN_UNIT(op, u)
        op_set_shape(u, op_at(u, op), op_shape(u, op));
}

RegionId tn_region_new(Unit *u)
{
    RegionId region = {table_add(u, &u->regions, sizeof(Region), REGION_PAGE)};
    *region_at(u, region) = (Region){0};
    return region;
}

BlockId tn_block_new(Unit *u)
{
    BlockId block = {table_add(u, &u->blocks, sizeof(Block), BLOCK_PAGE)};
    *block_at(u, block) = (Block){0};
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
    ValueId value = {table_add(u, &u->values, sizeof(Value), VALUE_PAGE)};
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

void tn_value_set_name(Unit *u, ValueId value, const char *name)
{
    Value *node = value_at(u, value);
    uintptr_t offset = (uintptr_t)name - (uintptr_t)u->text;
    node->has_own_name = name && !(offset && offset < u->module->source->text.size);
    node->name_index = name ? (uint32_t)offset : 0;
    if (!node->has_own_name)
        return;
    /* The values of a pack are named in turn, and must get the same index. */
    if (!u->own_names.count || VEC_LAST(u->own_names) != name)
        VEC_PUSH(&u->arena, u->own_names, name);
    node->name_index = u->own_names.count - 1;
}

static ALWAYS_INLINE void link_use(Unit *u, Use *use, UseId id, OpId user, ValueId value)
{
    UseId *head = &value_at(u, value)->first_use;
    *use = (Use){value, user, .next = *head};
    if (EXISTS(*head))
        use_at(u, *head)->previous = id;
    *head = id;
}

static ALWAYS_INLINE void unlink_use(Unit *u, const Use *use)
{
    *(EXISTS(use->previous) ? &use_at(u, use->previous)->next
                            : &value_at(u, use->value)->first_use) = use->next;
    if (EXISTS(use->next))
        use_at(u, use->next)->previous = use->previous;
}

/* The op uses nothing, and has room for these. */
static ALWAYS_INLINE void link_operands(Unit *u, OpId op, UseId first, const ValueId *values,
                                        uint32_t count)
{
    Use *uses = use_at(u, first);
    for (uint32_t i = 0; i < count; i++)
        link_use(u, &uses[i], (UseId){first.index + i}, op, values[i]);
}

static void unlink_operands(Unit *u, OpId op)
{
    const Use *uses = op_uses(u, op);
    for (uint32_t i = 0, count = op_operand_count(u, op); i < count; i++)
        unlink_use(u, &uses[i]);
}

static void drop_shape_number(Unit *u, OpId op)
{
    OpShape shape = *op_shape(u, op);
    if (shape.number)
        tn_op_change_shape(u, op, &shape);
}

static void set_operands(Unit *u, OpId op, ValueIds values)
{
    Op *node = op_at(u, op);
    OpShape shape = *node->shape;
    unlink_operands(u, op);
    if (values.count > shape.operand_count)
        node->first_operand = new_uses(u, values.count);
    link_operands(u, op, node->first_operand, values.at, values.count);
    shape.operand_count = values.count;
    tn_op_change_shape(u, op, &shape);
}

void tn_op_add_results(Unit *u, OpId op, Types types)
{
    uint32_t old = op_result_count(u, op), count = old + types.count;
    ValueId *results = ARENA_ARRAY(&u->arena, ValueId, count);
    for (uint32_t i = 0; i < count; i++)
        results[i] = i < old ? op_result(u, op, i) : new_value(u, types.at[i - old], op.index, i);
    tn_op_list_results(u, op, results, count);
    unit_note_edit(u);
}

OpId tn_op_new_of_shape(Unit *u, const OpShape *shape, const ValueId *operands,
                        const Type *const *results, uint32_t offset)
{
    OpId op = {table_add(u, &u->ops, sizeof(Op), OP_PAGE)};
    Op *node = op_at(u, op);
    UseId first = shape->operand_count ? new_uses(u, shape->operand_count) : (UseId){0};
    *node = (Op){.first_operand = first,
                 .first_result = shape->result_count ? u->values.limit : 0,
                 .offset = offset};
    op_set_shape(u, node, shape);
    link_operands(u, op, first, operands, shape->operand_count);
    for (uint32_t i = 0; i < shape->result_count; i++)
        new_value(u, results[i], op.index, i);
    return op;
}

static void adopt_regions(Unit *u, OpId op)
{
    Unit *body = op_extra(u, op)->body;
    if (body)
        body->owner = op;
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        Region *region = region_at(body ? body : u, op_region(u, op, i));
        region->op = body ? (OpId){0} : op;
        region->place = i;
    }
    u->has_tables |= op_region_count(u, op) && op_may_be_table(u, op);
}

OpId tn_op_new(Unit *u, const OpSpec *spec)
{
    OpShape key = {spec->def,
                   spec->attrs,
                   tn_keep_extra(u, spec->extra),
                   .operand_count = spec->operands.count,
                   spec->results.count,
                   spec->regions.count,
                   spec->successors.count};
    const OpShape *shape = key.region_count || key.successor_count
                               ? tn_shape_with_ids(u, &key, spec->regions.at, spec->successors.at)
                               : tn_shape(u, &key);
    OpId op = tn_op_new_of_shape(u, shape, spec->operands.at, spec->results.at, spec->offset);
    adopt_regions(u, op);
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
    *back = op;
    if (block->is_ordered)
        tn_order_inserted_op(u, op);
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
    for (uint32_t i = 0; i < op_region_count(u, op); i++)
        FOR_EACH_BLOCK(inner, body, op_region(u, op, i))
            while (EXISTS(block_at(body, inner)->last))
                tn_op_erase(body, block_at(body, inner)->last);
    if (extra->body)
        extra->body->owner = (OpId){0};
    unlink_operands(u, op);
    op_at(u, op)->uses_nothing = true;
    unlink_op(u, op);
}

void tn_op_set_attr(Unit *u, OpId op, uint32_t index, const Attr *value)
{
    u->edits++;
    Arena *scratch = tn_scratch_open(u->ctx);
    OpShape shape = *op_shape(u, op);
    const Attr **attrs = ARENA_ARRAY(scratch, const Attr *, shape.def->attrs.count);
    for (uint32_t i = 0; i < shape.def->attrs.count; i++)
        attrs[i] = i == index ? value : op_attr(u, op, i);
    shape.attrs = attrs;
    tn_op_change_shape(u, op, &shape);
    tn_scratch_close(u->ctx, scratch);
}

/* Gives the op a copy of its extra parts, which the caller may change. */
static OpExtra *own_extra(Unit *u, OpId op)
{
    u->edits++;
    OpShape shape = *op_shape(u, op);
    OpExtra *extra = arena_copy(&u->arena, op_extra(u, op), sizeof *extra);
    shape.extra = extra;
    tn_op_change_shape(u, op, &shape);
    return extra;
}

void tn_op_set_discardable(Unit *u, OpId op, const Attr *dict)
{
    own_extra(u, op)->discardable = dict;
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
    const OpExtra *extra = op_extra(u, op);
    int index = tn_def_find(op_def(u, op), REF_ATTR, name);
    if (index >= 0)
        tn_op_set_attr(u, op, (uint32_t)index, value);
    else if (tn_dict_get(extra->properties, name))
        own_extra(u, op)->properties = dict_with(u->ctx, extra->properties, name, value);
    else
        tn_op_set_discardable(u, op, dict_with(u->ctx, extra->discardable, name, value));
}

void tn_op_set_def(Unit *u, OpId op, const OpDef *def)
{
    u->edits++;
    OpShape shape = *op_shape(u, op);
    shape.def = def;
    tn_op_change_shape(u, op, &shape);
    u->has_tables |= op_may_be_table(u, op);
}

void tn_op_set_operand(Unit *u, OpId op, uint32_t index, ValueId value)
{
    UseId id = {op_at(u, op)->first_operand.index + index};
    Use *use = use_at(u, id);
    if (value_type(u, use->value) != value_type(u, value))
        drop_shape_number(u, op);
    unlink_use(u, use);
    link_use(u, use, id, op, value);
    unit_note_edit(u);
}

void tn_op_set_operands(Unit *u, OpId op, ValueIds values)
{
    set_operands(u, op, values);
    unit_note_edit(u);
}

void tn_op_set_successor(Unit *u, OpId op, uint32_t index, BlockId block)
{
    own_shape(u, op)->ids[op_region_count(u, op) + index] = block.index;
    unit_note_edit(u);
}

void tn_value_replace_uses(Unit *u, ValueId from, ValueId to)
{
    assert(!SAME(from, to));
    for (Use *use = NULL; (use = value_first_use(u, from));)
        tn_op_set_operand(u, use->user, use_operand_index(u, use), to);
}

void tn_value_take_over(Unit *u, ValueId from, ValueId to)
{
    Value *old = value_at(u, from), *heir = value_at(u, to);
    if (!heir->packed) {
        heir->name_index = old->name_index;
        heir->has_own_name = old->has_own_name;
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
