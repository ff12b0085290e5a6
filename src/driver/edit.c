/* edit.c: the host's edits. Each is checked for what would leave the IR unsafe to walk. All else is
 * left to the verifier, which runs before the module is next used. */
#include "driver/driver.h"
#include "ir/clone.h"
#include "ir/reshape.h"
#include "text/parser.h"

/* The arguments of any edit, and what it makes. */
typedef struct Edit {
    Unit *unit;
    const char *(*run)(struct Edit *edit); /* makes the edit, or else says why it is refused */

    tn_op op, before, original;
    tn_block block;
    tn_value value, other;
    size_t index;
    const char *name;
    const Attr *attr;
    const tn_op_parts *parts;
    const OpDef *def;
    const tn_substitution *substitutions; /* `index` is their count */
    ValueMap map;
    Arena *scratch;
} Edit;

static tn_status run_edit(tn_context *context, void *data)
{
    Edit *edit = data;
    Unit *u = edit->unit;
    tn_module *module = module_of(u);
    if (module->spoiled)
        return tn_module_settle(module);
    edit->scratch = tn_scratch_open(&context->ctx);
    module->spoiled = true;
    const char *problem = edit->run(edit);
    module->spoiled = false;
    if (problem) {
        tn_refuse(context, "%s", problem);
    } else {
        module->needs_verifying = u->edited = true;
        tn_module_note_change(module, u);
    }
    tn_scratch_close(&context->ctx, edit->scratch);
    return problem ? TN_INVALID : TN_OK;
}

/* A handle that is none leads to no context, and so to no message. */
static tn_status carry_out(Edit *edit)
{
    return edit->unit ? tn_guarded(context_of(edit->unit), run_edit, edit) : TN_INVALID;
}

static const char *check_op(const Edit *edit, tn_op op)
{
    if (!EXISTS(tn_op_behind(op)))
        return "the op is none, or has been erased";
    return op.unit == edit->unit ? NULL : "an op cannot leave its function or module";
}

static const char *check_block(const Edit *edit, tn_block block)
{
    if (!EXISTS(tn_block_behind(block)))
        return "the block is none, or has been erased";
    return block.unit == edit->unit ? NULL : "the block is in another function or module";
}

static const char *check_value(const Edit *edit, tn_value value)
{
    if (!EXISTS(tn_value_behind(value)))
        return "the value is none, or has been erased";
    return value.unit == edit->unit ? NULL : "the value is in another function or module";
}

static const char *check_type(const Attr *type)
{
    return attr_is_type(type) ? NULL : "a value needs a type";
}

static const char *check_cursor(const Edit *edit)
{
    const char *problem = check_block(edit, edit->block);
    if (!problem && TN_EXISTS(edit->before) && !TN_SAME(tn_op_block(edit->before), edit->block))
        return "the op to go before is not in that block";
    return problem;
}

static Cursor cursor_of(const Edit *edit)
{
    return (Cursor){{edit->block.id}, {edit->before.id}};
}

static uint32_t height_of(const Unit *u, OpId op)
{
    const Unit *body = op_body(u, op);
    uint32_t height = op_region_count(u, op) > 0;
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        FOR_EACH_BLOCK(block, body, op_region(u, op, i)) {
            FOR_EACH_OP(inner, body, block) {
                uint32_t above = height_of(body, inner) + 1;
                height = above > height ? above : height;
            }
        }
    }
    return height;
}

/* Whether the block can take an op whose regions nest this deep. It costs the block's own depth. */
static const char *check_nesting(const Edit *edit, uint32_t height)
{
    tn_op around = height ? tn_block_op(edit->block) : (tn_op){0};
    for (; TN_EXISTS(around); around = tn_block_op(tn_op_block(around))) {
        if (TN_SAME(around, edit->op))
            return "an op cannot move into itself";
        if (++height > MAX_NESTING)
            return "regions would nest too deeply";
    }
    return NULL;
}

/* At least the largest id of any kind, and less than twice that. */
static size_t ids_used(const Unit *u)
{
    return u->ops.limit | u->values.limit | u->blocks.limit | u->regions.limit;
}

/* Half of the ids are kept for the passes, as the parser keeps them. */
static const char *check_room(const Unit *u, size_t wanted)
{
    return (ids_used(u) | wanted) < MAX_IDS / 2 ? NULL
                                                : "a function or module cannot grow so large";
}

static const char *check_new_op(Edit *edit)
{
    const tn_op_parts *parts = edit->parts;
    const char *problem = check_cursor(edit);
    if (!problem)
        problem = check_room(edit->unit, parts->operand_count | parts->result_count |
                                             parts->successor_count | parts->region_count);
    for (size_t i = 0; !problem && i < parts->operand_count; i++)
        problem = check_value(edit, parts->operands[i]);
    for (size_t i = 0; !problem && i < parts->result_count; i++)
        problem = check_type(attr_behind(parts->results[i]));
    for (size_t i = 0; !problem && i < parts->successor_count; i++)
        problem = check_block(edit, parts->successors[i]);
    if (!problem)
        edit->def = tn_generic_def(edit->unit->ctx, edit->scratch,
                                   text_of(parts->name ? parts->name : ""), &problem);
    if (!problem && !unit_edition(edit->unit, edit->def))
        problem = tn_no_edition(edit->scratch, edit->def, edit->unit->module->versions.until);
    if (problem)
        return problem;
    edit->def = unit_edition(edit->unit, edit->def);
    return check_nesting(edit, parts->region_count > 0);
}

static const char *add_op(Edit *edit)
{
    const char *problem = check_new_op(edit);
    if (problem)
        return problem;
    Unit *u = edit->unit;
    const tn_op_parts *parts = edit->parts;
    tn_op cause = TN_EXISTS(edit->before) ? edit->before : tn_block_op(edit->block);
    OpSpec spec = {edit->def, op_at(cause.unit, (OpId){cause.id})->offset,
                   .extra.location = op_extra(cause.unit, (OpId){cause.id})->location};
    for (size_t i = 0; i < parts->operand_count; i++)
        VEC_PUSH(edit->scratch, spec.operands, (ValueId){parts->operands[i].id});
    for (size_t i = 0; i < parts->result_count; i++)
        VEC_PUSH(edit->scratch, spec.results, attr_behind(parts->results[i]));
    for (size_t i = 0; i < parts->successor_count; i++)
        VEC_PUSH(edit->scratch, spec.successors, (BlockId){parts->successors[i].id});
    if (parts->region_count && edit->def->traits & TRAIT_ISOLATED)
        spec.extra.body = tn_unit_new(u->ctx, u->module, u);
    while (spec.regions.count < parts->region_count)
        VEC_PUSH(edit->scratch, spec.regions, tn_region_new(spec.extra.body ? spec.extra.body : u));
    OpId op = tn_op_new(u, &spec);
    tn_op_insert(u, op, cursor_of(edit));
    edit->op = handle_of_op(u, op);
    return NULL;
}

tn_status tn_edit_add_op(tn_block block, tn_op before, const tn_op_parts *parts, tn_op *op)
{
    Edit edit = {block.unit, add_op, .before = before, .block = block, .parts = parts};
    tn_status status = carry_out(&edit);
    if (op)
        *op = edit.op;
    return status;
}

static const char *move_op(Edit *edit)
{
    const char *problem = check_op(edit, edit->op);
    problem = problem ? problem : check_cursor(edit);
    if (!problem)
        problem = check_nesting(edit, height_of(edit->unit, (OpId){edit->op.id}));
    if (!problem)
        tn_op_move(edit->unit, (OpId){edit->op.id}, cursor_of(edit));
    return problem;
}

tn_status tn_edit_move(tn_op op, tn_block block, tn_op before)
{
    return carry_out(&(Edit){op.unit, move_op, op, before, .block = block});
}

/* The ops and blocks of one unit that are to be erased or cloned together. */
typedef struct {
    Arena *arena;
    const Unit *unit;
    OpIds ops;
    ValueIds values;            /* all that they define */
    IndexMap has_op, has_block; /* by id */
} Subtree;

static void gather_op(Subtree *tree, OpId op);

static void gather_block(Subtree *tree, BlockId block)
{
    *tn_index_map_slot(tree->arena, &tree->has_block, block.index) = true;
    VEC_EACH(const ValueId, argument, block_at(tree->unit, block)->arguments)
        VEC_PUSH(tree->arena, tree->values, *argument);
    FOR_EACH_OP(op, tree->unit, block)
        gather_op(tree, op);
}

static void gather_op(Subtree *tree, OpId op)
{
    const Unit *u = tree->unit;
    *tn_index_map_slot(tree->arena, &tree->has_op, op.index) = true;
    VEC_PUSH(tree->arena, tree->ops, op);
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        VEC_PUSH(tree->arena, tree->values, op_result(u, op, i));
    for (uint32_t i = 0; op_body(u, op) == u && i < op_region_count(u, op); i++)
        FOR_EACH_BLOCK(block, u, op_region(u, op, i))
            gather_block(tree, block);
}

static bool is_used_outside(const Subtree *tree)
{
    VEC_EACH(const ValueId, value, tree->values)
        FOR_EACH_USE(use, tree->unit, *value)
            if (!tn_index_map_get(&tree->has_op, use->user.index))
                return true;
    return false;
}

/* Ids mean nothing in another unit, so a copy that goes there can refer to nothing of this one. */
static const char *check_self_contained(Edit *edit)
{
    const Unit *u = edit->original.unit;
    Subtree tree = {edit->scratch, .unit = u};
    gather_op(&tree, (OpId){edit->original.id});
    IndexMap known = tn_index_map_copy(edit->scratch, &edit->map.values);
    VEC_EACH(const ValueId, value, tree.values)
        *tn_index_map_slot(edit->scratch, &known, value->index) = true;
    VEC_EACH(const OpId, op, tree.ops) {
        for (uint32_t i = 0; i < op_operand_count(u, *op); i++)
            if (!tn_index_map_get(&known, op_operand(u, *op, i).index))
                return "a copy in another function needs a substitute for each value from outside";
        for (uint32_t i = 0; i < op_successor_count(u, *op); i++)
            if (!tn_index_map_get(&tree.has_block, op_successor(u, *op, i).index))
                return "a copy cannot branch to a block of another function";
    }
    return NULL;
}

static const char *check_clone(Edit *edit)
{
    const Unit *from = edit->original.unit;
    const Edit source = {.unit = edit->original.unit};
    const char *problem = check_op(&source, edit->original);
    problem = problem ? problem : check_cursor(edit);
    if (!problem && from->module != edit->unit->module)
        return "an op cannot be cloned into another module";
    edit->map.arena = edit->scratch;
    for (size_t i = 0; !problem && i < edit->index; i++) {
        tn_substitution pair = edit->substitutions[i];
        problem = check_value(&source, pair.from);
        problem = problem ? problem : check_value(edit, pair.to);
        if (!problem)
            value_map_set(&edit->map, (ValueId){pair.from.id}, (ValueId){pair.to.id});
    }
    if (!problem && from != edit->unit)
        problem = check_self_contained(edit);
    problem = problem ? problem : check_room(edit->unit, ids_used(from));
    return problem ? problem : check_nesting(edit, height_of(from, (OpId){edit->original.id}));
}

static const char *clone_op(Edit *edit)
{
    const char *problem = check_clone(edit);
    if (problem)
        return problem;
    OpId copy = tn_op_clone(edit->unit, edit->original.unit, (OpId){edit->original.id}, &edit->map);
    tn_op_insert(edit->unit, copy, cursor_of(edit));
    edit->op = handle_of_op(edit->unit, copy);
    return NULL;
}

tn_status tn_edit_clone(tn_op op, tn_block block, tn_op before,
                        const tn_substitution *substitutions, size_t count, tn_op *copy)
{
    Edit edit = {block.unit,
                 clone_op,
                 .before = before,
                 .original = op,
                 .block = block,
                 .index = count,
                 .substitutions = substitutions};
    tn_status status = carry_out(&edit);
    if (copy)
        *copy = edit.op;
    return status;
}

static const char *erase_op(Edit *edit)
{
    const Unit *u = edit->unit;
    OpId op = tn_op_behind(edit->op);
    if (!EXISTS(op))
        return check_op(edit, edit->op);
    if (u == u->module->top)
        return "the root cannot be erased";
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        if (value_is_used(u, op_result(u, op, i)))
            return tn_text_format(edit->scratch,
                                  "'%.*s' cannot be erased while its result #%u is used",
                                  TEXT_ARG(op_def(u, op)->name), i)
                .at;
    /* Only IR that is invalid for now has such a use, as when an op has left its loop. */
    Subtree tree = {edit->scratch, .unit = u};
    gather_op(&tree, op);
    if (is_used_outside(&tree))
        return "an op cannot be erased while a value in it is used outside it";
    tn_op_erase(edit->unit, op);
    return NULL;
}

tn_status tn_edit_erase(tn_op op)
{
    return carry_out(&(Edit){op.unit, erase_op, .op = op});
}

/* A block keeps no list of its predecessors, so this looks at every op of the unit. */
static const char *erase_block(Edit *edit)
{
    const Unit *u = edit->unit;
    BlockId block = tn_block_behind(edit->block);
    if (!EXISTS(block))
        return check_block(edit, edit->block);
    Subtree tree = {edit->scratch, .unit = u};
    gather_block(&tree, block);
    FOR_EACH_OP_IN_UNIT(op, u)
        for (uint32_t i = 0; i < op_successor_count(u, op); i++)
            if (SAME(op_successor(u, op, i), block) && !tn_index_map_get(&tree.has_op, op.index))
                return "a block cannot be erased while an op outside it branches to it";
    if (is_used_outside(&tree))
        return "a block cannot be erased while a value in it is used outside it";
    tn_block_erase(edit->unit, block);
    return NULL;
}

tn_status tn_edit_erase_block(tn_block block)
{
    return carry_out(&(Edit){block.unit, erase_block, .block = block});
}

static const char *add_block(Edit *edit)
{
    if (edit->index >= tn_op_region_count(edit->op))
        return "the op has no such region, or has been erased";
    const char *problem = check_room(edit->unit, 0);
    if (problem)
        return problem;
    RegionId region = op_region(edit->op.unit, (OpId){edit->op.id}, (uint32_t)edit->index);
    edit->block = handle_of_block(edit->unit, tn_region_add_block(edit->unit, region));
    return NULL;
}

tn_status tn_edit_add_block(tn_op op, size_t region, tn_block *block)
{
    Unit *body = TN_EXISTS(op) ? op_extra(op.unit, (OpId){op.id})->body : NULL;
    Edit edit = {body ? body : op.unit, add_block, op, .index = region};
    tn_status status = carry_out(&edit);
    if (block)
        *block = edit.block;
    return status;
}

static const char *add_argument(Edit *edit)
{
    Unit *u = edit->unit;
    const char *problem = check_block(edit, edit->block);
    problem = problem ? problem : check_type(edit->attr);
    problem = problem ? problem : check_room(u, 0);
    if (!problem)
        edit->value =
            handle_of_value(u, tn_block_add_argument(u, (BlockId){edit->block.id}, edit->attr));
    return problem;
}

tn_status tn_edit_add_argument(tn_block block, const tn_type *type, tn_value *argument)
{
    Edit edit = {block.unit, add_argument, .block = block, .attr = attr_behind(type)};
    tn_status status = carry_out(&edit);
    if (argument)
        *argument = edit.value;
    return status;
}

static const char *set_attr(Edit *edit)
{
    const char *problem =
        edit->name && *edit->name ? check_op(edit, edit->op) : "an attribute needs a name";
    if (!problem)
        tn_op_set_named_attr(edit->unit, (OpId){edit->op.id}, text_of(edit->name), edit->attr);
    return problem;
}

tn_status tn_edit_set_attr(tn_op op, const char *name, const tn_attr *attr)
{
    return carry_out(&(Edit){op.unit, set_attr, op, .name = name, .attr = attr_behind(attr)});
}

static const char *set_operand(Edit *edit)
{
    if (!TN_EXISTS(tn_op_operand(edit->op, edit->index)))
        return "the op has no such operand, or has been erased";
    const char *problem = check_value(edit, edit->value);
    if (!problem)
        tn_op_set_operand(edit->unit, (OpId){edit->op.id}, (uint32_t)edit->index,
                          (ValueId){edit->value.id});
    return problem;
}

tn_status tn_edit_set_operand(tn_op op, size_t index, tn_value value)
{
    return carry_out(&(Edit){op.unit, set_operand, op, .value = value, .index = index});
}

static const char *set_successor(Edit *edit)
{
    if (!EXISTS(tn_op_behind(edit->op)) ||
        edit->index >= op_successor_count(edit->unit, (OpId){edit->op.id}))
        return "the op has no such successor, or has been erased";
    const char *problem = check_block(edit, edit->block);
    if (!problem)
        tn_op_set_successor(edit->unit, (OpId){edit->op.id}, (uint32_t)edit->index,
                            (BlockId){edit->block.id});
    return problem;
}

tn_status tn_edit_set_successor(tn_op op, size_t index, tn_block block)
{
    return carry_out(&(Edit){op.unit, set_successor, op, .block = block, .index = index});
}

static const char *replace_uses(Edit *edit)
{
    const char *problem = check_value(edit, edit->value);
    problem = problem ? problem : check_value(edit, edit->other);
    if (!problem && !TN_SAME(edit->value, edit->other))
        tn_value_replace_uses(edit->unit, (ValueId){edit->value.id}, (ValueId){edit->other.id});
    return problem;
}

tn_status tn_edit_replace_uses(tn_value from, tn_value to)
{
    return carry_out(&(Edit){from.unit, replace_uses, .value = from, .other = to});
}
