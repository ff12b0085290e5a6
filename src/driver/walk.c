/* walk.c: reads the IR through handles. Nothing here allocates, or minds invalid IR. */
#include "driver/driver.h"

tn_op tn_module_root(const tn_module *module)
{
    return handle_of_op(module->module.top, module->module.root);
}

/* NULL if the op is none or erased. */
static const Op *node_of(tn_op op)
{
    OpId id = tn_op_behind(op);
    return EXISTS(id) ? op_at(op.unit, id) : NULL;
}

static const Block *block_of(tn_block block)
{
    BlockId id = tn_block_behind(block);
    return EXISTS(id) ? block_at(block.unit, id) : NULL;
}

/* The first op in this block of `owner`, or in any that comes after it in any region. */
static tn_op first_op_from(tn_op owner, size_t region, tn_block block)
{
    while (region < tn_op_region_count(owner)) {
        for (; TN_EXISTS(block); block = tn_block_next(block))
            if (TN_EXISTS(tn_block_first_op(block)))
                return tn_block_first_op(block);
        block = tn_op_first_block(owner, ++region);
    }
    return (tn_op){0};
}

tn_op tn_walk_next(tn_op root, tn_op op)
{
    tn_op next = first_op_from(op, 0, tn_op_first_block(op, 0));
    while (!TN_EXISTS(next) && !TN_SAME(op, root) && TN_EXISTS(tn_op_block(op))) {
        tn_block block = tn_op_block(op);
        next = tn_op_next(op);
        op = tn_block_op(block);
        if (!TN_EXISTS(next))
            next = first_op_from(op, region_at(block.unit, block_of(block)->region)->place,
                                 tn_block_next(block));
    }
    return next;
}

const char *tn_op_name(tn_op op)
{
    const Op *node = node_of(op);
    return node ? node->shape->def->name.at : NULL;
}

tn_value tn_op_operand(tn_op op, size_t index)
{
    const Op *node = node_of(op);
    if (!node || index >= node->shape->operand_count)
        return (tn_value){0};
    return handle_of_value(op.unit, op_operand(op.unit, tn_op_behind(op), index));
}

tn_value tn_op_result(tn_op op, size_t index)
{
    const Op *node = node_of(op);
    if (!node || index >= node->shape->result_count)
        return (tn_value){0};
    return handle_of_value(op.unit, op_result(op.unit, (OpId){op.id}, (uint32_t)index));
}

tn_block tn_op_successor(tn_op op, size_t index)
{
    OpId id = tn_op_behind(op);
    if (!EXISTS(id) || index >= op_successor_count(op.unit, id))
        return (tn_block){0};
    return handle_of_block(op.unit, op_successor(op.unit, id, (uint32_t)index));
}

size_t tn_op_region_count(tn_op op)
{
    OpId id = tn_op_behind(op);
    return EXISTS(id) ? op_region_count(op.unit, id) : 0;
}

tn_block tn_op_first_block(tn_op op, size_t region)
{
    if (region >= tn_op_region_count(op))
        return (tn_block){0};
    OpId id = {op.id};
    return handle_of_block(op_body(op.unit, id), op_entry_block(op.unit, id, (uint32_t)region));
}

/* The root stands in a block too, but that is no business of the host's. */
tn_block tn_op_block(tn_op op)
{
    const Unit *u = op.unit;
    const Op *node = node_of(op);
    return node && u != u->module->top ? handle_of_block(u, node->block) : (tn_block){0};
}

tn_op tn_op_next(tn_op op)
{
    const Op *node = node_of(op);
    return node ? handle_of_op(op.unit, node->next) : (tn_op){0};
}

size_t tn_op_offset(tn_op op)
{
    const Op *node = node_of(op);
    return node ? node->offset : 0;
}

const tn_attr *tn_op_attr(tn_op op, const char *name)
{
    OpId id = tn_op_behind(op);
    return EXISTS(id) ? handle_of_attr(tn_op_attr_named(op.unit, id, name)) : NULL;
}

/* The inherent attributes come first. */
static const Attr *attr_at(const Unit *u, OpId op, size_t index, Text *name)
{
    const OpDef *def = op_def(u, op);
    for (uint32_t i = 0; i < def->attrs.count; i++) {
        if (op_attr(u, op, i) && !index--) {
            *name = def->attrs.at[i].name;
            return op_attr(u, op, i);
        }
    }
    const Attr *dicts[] = {op_extra(u, op)->properties, op_extra(u, op)->discardable};
    for (size_t i = 0; i < COUNT_OF(dicts); i++) {
        size_t count = attr_is(dicts[i], ATTR_DICT) ? dicts[i]->item_count / 2 : 0;
        if (index < count) {
            *name = dicts[i]->items[2 * index]->text;
            return dicts[i]->items[2 * index + 1];
        }
        index -= count;
    }
    return NULL;
}

const tn_attr *tn_op_attr_at(tn_op op, size_t index, const char **name, size_t *name_size)
{
    OpId id = tn_op_behind(op);
    Text text = {0};
    const Attr *attr = EXISTS(id) ? attr_at(op.unit, id, index, &text) : NULL;
    *name = text.at;
    *name_size = text.size;
    return handle_of_attr(attr);
}

tn_value tn_block_argument(tn_block block, size_t index)
{
    const Block *node = block_of(block);
    if (!node || index >= node->arguments.count)
        return (tn_value){0};
    return handle_of_value(block.unit, node->arguments.at[index]);
}

tn_op tn_block_first_op(tn_block block)
{
    const Block *node = block_of(block);
    return node ? handle_of_op(block.unit, node->first) : (tn_op){0};
}

tn_block tn_block_next(tn_block block)
{
    const Block *node = block_of(block);
    return node ? handle_of_block(block.unit, node->next) : (tn_block){0};
}

tn_op tn_block_op(tn_block block)
{
    const Block *node = block_of(block);
    OpRef owner = node ? region_owner(block.unit, node->region) : (OpRef){0};
    return handle_of_op(owner.unit, owner.op);
}

const tn_type *tn_value_type(tn_value value)
{
    ValueId id = tn_value_behind(value);
    return EXISTS(id) ? handle_of_attr(value_type(value.unit, id)) : NULL;
}

tn_op tn_value_op(tn_value value)
{
    ValueId id = tn_value_behind(value);
    return EXISTS(id) ? handle_of_op(value.unit, value_defining_op(value.unit, id)) : (tn_op){0};
}

tn_block tn_value_block(tn_value value)
{
    ValueId id = tn_value_behind(value);
    return EXISTS(id) ? handle_of_block(value.unit, value_block(value.unit, id)) : (tn_block){0};
}

static tn_use handle_of_use(const Unit *u, const Use *use)
{
    return use ? (tn_use){handle_of_op(u, use->user), use_operand_index(u, use)}
               : (tn_use){.operand = 0};
}

tn_use tn_value_first_use(tn_value value)
{
    ValueId id = tn_value_behind(value);
    return handle_of_use(value.unit, EXISTS(id) ? value_first_use(value.unit, id) : NULL);
}

tn_use tn_use_next(tn_use use)
{
    const Op *node = node_of(use.op);
    bool is_there = node && use.operand < node->shape->operand_count;
    const Unit *u = use.op.unit;
    UseId next = is_there ? op_uses(u, tn_op_behind(use.op))[use.operand].next : (UseId){0};
    return handle_of_use(u, use_at(u, next));
}
