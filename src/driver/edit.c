/* edit.c: the host's edits. Each is checked for what would leave the IR unsafe to walk. All else is
 * left to the verifier, which runs before the module is next used. */
#include "driver/driver.h"
#include "text/parser.h"

/* The arguments of any edit, and what it makes. */
typedef struct Edit {
    Unit *unit;
    const char *(*check)(struct Edit *edit, Arena *scratch); /* says why it is refused, or NULL */
    void (*apply)(struct Edit *edit, Arena *scratch);

    tn_op op, before;
    tn_block block;
    tn_value value, other;
    size_t index;
    const char *name;
    const Attr *attr;
    const tn_op_parts *parts;
    const OpDef *def;
} Edit;

static tn_status run_edit(tn_context *context, void *data)
{
    Edit *edit = data;
    Unit *u = edit->unit;
    tn_module *module = module_of(u);
    if (module->spoiled)
        return tn_module_settle(module);
    Arena *scratch = tn_scratch_open(&context->ctx);
    const char *problem = edit->check(edit, scratch);
    if (problem) {
        tn_refuse(context, "%s", problem);
    } else {
        module->spoiled = true;
        edit->apply(edit, scratch);
        module->spoiled = false;
        module->needs_verifying = u->edited = true;
        tn_module_note_change(module, u);
    }
    tn_scratch_close(&context->ctx, scratch);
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

/* Half of the ids are kept for the passes, as the parser keeps them. */
static const char *check_room(const Unit *u, size_t wanted)
{
    size_t used = u->ops.limit | u->values.limit | u->blocks.limit | u->regions.limit;
    return (used | wanted) < MAX_IDS / 2 ? NULL : "a function or module cannot grow so large";
}

static const char *check_new_op(Edit *edit, Arena *scratch)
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
        edit->def = tn_generic_def(edit->unit->ctx, scratch,
                                   text_of(parts->name ? parts->name : ""), &problem);
    return problem ? problem : check_nesting(edit, parts->region_count > 0);
}

static void add_op(Edit *edit, Arena *scratch)
{
    Unit *u = edit->unit;
    const tn_op_parts *parts = edit->parts;
    tn_op cause = TN_EXISTS(edit->before) ? edit->before : tn_block_op(edit->block);
    OpSpec spec = {edit->def, op_at(cause.unit, (OpId){cause.id})->offset,
                   .extra = {ARENA_ARRAY(scratch, RegionId, parts->region_count),
                             ARENA_ARRAY(scratch, BlockId, parts->successor_count),
                             .location = op_extra(cause.unit, (OpId){cause.id})->location}};
    OpExtra *extra = &spec.extra;
    for (size_t i = 0; i < parts->operand_count; i++)
        VEC_PUSH(scratch, spec.operands, (ValueId){parts->operands[i].id});
    for (size_t i = 0; i < parts->result_count; i++)
        VEC_PUSH(scratch, spec.results, attr_behind(parts->results[i]));
    for (size_t i = 0; i < parts->successor_count; i++)
        extra->successors[extra->successor_count++] = (BlockId){parts->successors[i].id};
    if (parts->region_count && edit->def->traits & TRAIT_ISOLATED)
        extra->body = tn_unit_new(u->ctx, u->module, u);
    while (extra->region_count < parts->region_count)
        extra->regions[extra->region_count++] = tn_region_new(extra->body ? extra->body : u);
    OpId op = tn_op_new(u, &spec);
    tn_op_insert(u, op, cursor_of(edit));
    edit->op = handle_of_op(u, op);
}

tn_status tn_edit_add_op(tn_block block, tn_op before, const tn_op_parts *parts, tn_op *op)
{
    Edit edit = {block.unit,       check_new_op,   add_op,
                 .before = before, .block = block, .parts = parts};
    tn_status status = carry_out(&edit);
    if (op)
        *op = edit.op;
    return status;
}

static const char *check_move(Edit *edit, Arena *scratch)
{
    (void)scratch;
    const char *problem = check_op(edit, edit->op);
    problem = problem ? problem : check_cursor(edit);
    return problem ? problem : check_nesting(edit, height_of(edit->unit, (OpId){edit->op.id}));
}

static void move_op(Edit *edit, Arena *scratch)
{
    (void)scratch;
    tn_op_move(edit->unit, (OpId){edit->op.id}, cursor_of(edit));
}

tn_status tn_edit_move(tn_op op, tn_block block, tn_op before)
{
    return carry_out(&(Edit){op.unit, check_move, move_op, op, before, .block = block});
}

static bool is_used_outside(tn_value value, const IndexMap *inside)
{
    FOR_EACH_USE(use, (const Unit *)value.unit, (ValueId){value.id})
        if (!tn_index_map_get(inside, use->user.index))
            return true;
    return false;
}

static bool defines_for_outside(tn_op op, const IndexMap *inside)
{
    bool found = false;
    for (size_t i = 0; TN_EXISTS(tn_op_result(op, i)); i++)
        found |= is_used_outside(tn_op_result(op, i), inside);
    for (size_t region = 0; region < tn_op_region_count(op); region++) {
        tn_block block = tn_op_first_block(op, region);
        for (; block.unit == op.unit; block = tn_block_next(block))
            for (size_t i = 0; TN_EXISTS(tn_block_argument(block, i)); i++)
                found |= is_used_outside(tn_block_argument(block, i), inside);
    }
    return found;
}

/* Only IR that is invalid for now has such a use, as when an op has been moved out of a loop. */
static bool has_uses_from_outside(tn_op root, Arena *scratch)
{
    IndexMap inside = {0};
    for (tn_op op = root; TN_EXISTS(op); op = tn_walk_next(root, op))
        if (op.unit == root.unit)
            *tn_index_map_slot(scratch, &inside, op.id) = true;
    for (tn_op op = root; TN_EXISTS(op); op = tn_walk_next(root, op))
        if (op.unit == root.unit && defines_for_outside(op, &inside))
            return true;
    return false;
}

static const char *check_erasure(Edit *edit, Arena *scratch)
{
    const Unit *u = edit->unit;
    OpId op = tn_op_behind(edit->op);
    if (!EXISTS(op))
        return check_op(edit, edit->op);
    if (u == u->module->top)
        return "the root cannot be erased";
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        if (value_is_used(u, op_result(u, op, i)))
            return tn_text_format(scratch, "'%.*s' cannot be erased while its result #%u is used",
                                  TEXT_ARG(op_def(u, op)->name), i)
                .at;
    return has_uses_from_outside(edit->op, scratch)
               ? "an op cannot be erased while a value in it is used outside it"
               : NULL;
}

static void erase_op(Edit *edit, Arena *scratch)
{
    (void)scratch;
    tn_op_erase(edit->unit, (OpId){edit->op.id});
}

tn_status tn_edit_erase(tn_op op)
{
    return carry_out(&(Edit){op.unit, check_erasure, erase_op, .op = op});
}

static const char *check_new_block(Edit *edit, Arena *scratch)
{
    (void)scratch;
    if (edit->index >= tn_op_region_count(edit->op))
        return "the op has no such region, or has been erased";
    return check_room(edit->unit, 0);
}

static void add_block(Edit *edit, Arena *scratch)
{
    (void)scratch;
    RegionId region = op_region(edit->op.unit, (OpId){edit->op.id}, (uint32_t)edit->index);
    edit->block = handle_of_block(edit->unit, tn_region_add_block(edit->unit, region));
}

tn_status tn_edit_add_block(tn_op op, size_t region, tn_block *block)
{
    Unit *body = TN_EXISTS(op) ? op_extra(op.unit, (OpId){op.id})->body : NULL;
    Edit edit = {body ? body : op.unit, check_new_block, add_block, op, .index = region};
    tn_status status = carry_out(&edit);
    if (block)
        *block = edit.block;
    return status;
}

static const char *check_new_argument(Edit *edit, Arena *scratch)
{
    (void)scratch;
    const char *problem = check_block(edit, edit->block);
    problem = problem ? problem : check_type(edit->attr);
    return problem ? problem : check_room(edit->unit, 0);
}

static void add_argument(Edit *edit, Arena *scratch)
{
    (void)scratch;
    Unit *u = edit->unit;
    edit->value =
        handle_of_value(u, tn_block_add_argument(u, (BlockId){edit->block.id}, edit->attr));
}

tn_status tn_edit_add_argument(tn_block block, const tn_type *type, tn_value *argument)
{
    Edit edit = {block.unit, check_new_argument, add_argument, .block = block,
                 .attr = attr_behind(type)};
    tn_status status = carry_out(&edit);
    if (argument)
        *argument = edit.value;
    return status;
}

static const char *check_attr(Edit *edit, Arena *scratch)
{
    (void)scratch;
    return edit->name && *edit->name ? check_op(edit, edit->op) : "an attribute needs a name";
}

static void set_attr(Edit *edit, Arena *scratch)
{
    (void)scratch;
    tn_op_set_named_attr(edit->unit, (OpId){edit->op.id}, text_of(edit->name), edit->attr);
}

tn_status tn_edit_set_attr(tn_op op, const char *name, const tn_attr *attr)
{
    return carry_out(
        &(Edit){op.unit, check_attr, set_attr, op, .name = name, .attr = attr_behind(attr)});
}

static const char *check_operand(Edit *edit, Arena *scratch)
{
    (void)scratch;
    if (!TN_EXISTS(tn_op_operand(edit->op, edit->index)))
        return "the op has no such operand, or has been erased";
    return check_value(edit, edit->value);
}

static void set_operand(Edit *edit, Arena *scratch)
{
    (void)scratch;
    tn_op_set_operand(edit->unit, (OpId){edit->op.id}, (uint32_t)edit->index,
                      (ValueId){edit->value.id});
}

tn_status tn_edit_set_operand(tn_op op, size_t index, tn_value value)
{
    return carry_out(
        &(Edit){op.unit, check_operand, set_operand, op, .value = value, .index = index});
}

static const char *check_replacement(Edit *edit, Arena *scratch)
{
    (void)scratch;
    const char *problem = check_value(edit, edit->value);
    return problem ? problem : check_value(edit, edit->other);
}

static void replace_uses(Edit *edit, Arena *scratch)
{
    (void)scratch;
    if (!TN_SAME(edit->value, edit->other))
        tn_value_replace_uses(edit->unit, (ValueId){edit->value.id}, (ValueId){edit->other.id});
}

tn_status tn_edit_replace_uses(tn_value from, tn_value to)
{
    return carry_out(
        &(Edit){from.unit, check_replacement, replace_uses, .value = from, .other = to});
}
