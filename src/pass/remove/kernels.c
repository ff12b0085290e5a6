/* kernels.c: tells copies, fills and overwrites from other kernels, and edits a kernel's inputs. */
#include "analysis/copies.h"
#include "ir/reshape.h"
#include "pass/remove/rewrites.h"

static bool is_operand_user(const Kernel *kernel, OpId op)
{
    VEC_EACH(const KernelOperand, operand, kernel->operands)
        if (SAME(operand->user, op))
            return true;
    return false;
}

const KernelOperand *tn_sole_output(Schedule *s, const Kernel *kernel)
{
    const Unit *u = s->unit;
    const KernelOperand *output = NULL;
    VEC_EACH(const KernelOperand, operand, kernel->operands) {
        if (operand->is_written && output)
            return NULL;
        output = operand->is_written ? operand : output;
    }
    for (OpId op = EXISTS(kernel->body) ? block_at(u, kernel->body)->first : (OpId){0}; EXISTS(op);
         op = op_next(u, op)) {
        bool is_harmless = !op_region_count(u, op) &&
                           tn_op_is_dispensable(s->all->model->program, u, op) &&
                           !tn_def_effect(op_def(u, op), EFFECT_ALLOCATE);
        if (!is_harmless && !is_operand_user(kernel, op))
            return NULL;
    }
    return output && !output->is_read ? output : NULL;
}

const KernelOperand *tn_moved_input(const Unit *u, const Kernel *kernel,
                                    const KernelOperand *output)
{
    bool copies = !kernel->is_nest && ref_exists(op_def(u, kernel->op)->block_write.source);
    VEC_EACH(const KernelOperand, operand, kernel->operands)
        if (operand < output && operand->is_read && type_is_memref(value_type(u, operand->value)) &&
            value_type(u, operand->value)->type == value_type(u, output->value)->type &&
            (copies || (EXISTS(output->result) && SAME(operand->element, output->result))))
            return operand;
    return NULL;
}

static bool lies_within(const Unit *u, BlockId block, OpId outer)
{
    uint32_t depth = 0;
    OpId op = region_at(u, block_at(u, block)->region)->op;
    while (EXISTS(op) && !SAME(op, outer) && depth++ < MAX_KERNEL_RANK)
        op = op_parent(u, op);
    return SAME(op, outer);
}

ValueId tn_filled_value(const Unit *u, const Kernel *kernel, const KernelOperand *output)
{
    ValueId value = output->result;
    if (!EXISTS(value))
        return value;
    VEC_EACH(const KernelOperand, operand, kernel->operands)
        if (SAME(operand->element, value) && !type_is_memref(value_type(u, operand->value)))
            return operand->value;
    bool is_invariant =
        tn_value_constant(u, value) || !lies_within(u, value_block(u, value), kernel->op);
    return is_invariant ? value : (ValueId){0};
}

bool tn_has_same_subscripts(const Unit *u, const KernelOperand *a, const KernelOperand *b)
{
    uint32_t rank = type_rank(value_type(u, a->value));
    bool are_same = rank == type_rank(value_type(u, b->value));
    for (uint32_t dim = 0; are_same && dim < rank; dim++)
        are_same = a->loops[dim] == b->loops[dim] && a->loops[dim] != SUBSCRIPT_IRREGULAR;
    return are_same;
}

bool tn_only_operands_mention(const Schedule *s, const Kernel *kernel, const Buffer *memory)
{
    uint32_t step = tn_step_of(s, kernel->op);
    for (uint32_t i = tn_first_mention(memory, step);
         i < memory->mentions.count && memory->mentions.at[i].step == step; i++)
        if (!is_operand_user(kernel, tn_mentioning_op(s, &memory->mentions.at[i])))
            return false;
    return true;
}

const KernelOperand *tn_overwriting_operand(Schedule *s, const Kernel *kernel, Buffer *buffer)
{
    const KernelOperand *first = NULL;
    VEC_EACH(const KernelOperand, operand, kernel->operands) {
        if (tn_buffer_of(s->all, operand->value) != buffer)
            continue;
        bool follows_write = first && kernel->is_nest && SAME(operand->value, first->value) &&
                             tn_has_same_subscripts(s->unit, operand, first);
        if (first ? !follows_write : operand->is_read)
            return NULL;
        first = first || !operand->is_written ? first : operand;
    }
    return first && first->is_one_to_one && tn_is_whole(s->all, first->value) &&
                   tn_only_operands_mention(s, kernel, tn_memory_in_block(s, buffer))
               ? first
               : NULL;
}

bool tn_kernel_has_open_body(const Unit *u, const Kernel *kernel)
{
    const OpDef *def = op_def(u, kernel->op);
    return !kernel->is_nest && EXISTS(kernel->body) && !def_has_region(def, REGION_FIXED) &&
           def->kernel.any_layout && ref_exists(def->kernel.inputs) && !def->is_users &&
           def_group(def, def->kernel.inputs)->arity == ARITY_MANY &&
           !op_extra(u, kernel->op)->discardable;
}

/* Versions of MLIR may differ on the arguments of a body, which an edit may bring into the text. */
bool tn_kernel_is_editable(const Unit *u, const Kernel *kernel)
{
    const OpDef *oldest = def_edition(op_def(u, kernel->op), u->module->versions.since);
    return tn_kernel_has_open_body(u, kernel) && !(oldest && def_hides_output(oldest));
}

static const Attr *maps_of(const Unit *u, OpId op)
{
    Ref maps = op_def(u, op)->kernel.maps;
    return ref_exists(maps) ? op_attr(u, op, maps.index) : NULL;
}

bool tn_keeps_its_loops(Schedule *s, const Kernel *kernel, const Buffer *without, uint32_t added)
{
    const Attr *maps = maps_of(s->unit, kernel->op);
    for (uint32_t i = 0; maps && i < maps->item_count; i++) {
        if (tn_buffer_of(s->all, op_operand(s->unit, kernel->op, i)) == without)
            continue;
        for (uint32_t dim = 0; dim < maps->items[i]->item_count; dim++)
            if (maps->items[i]->items[dim]->kind == AFFINE_DIM)
                added |= 1U << maps->items[i]->items[dim]->number;
    }
    return !maps || added == (1U << kernel->loop_count) - 1;
}

/* Rebuilds the array of maps, with one more at `place` or with that one replaced. */
static void put_map(Unit *u, OpId op, uint32_t place, const int8_t *loops, bool is_new)
{
    Context *ctx = u->ctx;
    const Attr *old = maps_of(u, op), *results[MAX_KERNEL_RANK];
    uint32_t rank = type_rank(op_operand_type(u, op, place));
    for (uint32_t dim = 0; dim < rank; dim++)
        results[dim] = loops[dim] < 0 ? tn_affine_leaf(ctx, AFFINE_CONSTANT, 0)
                                      : tn_affine_leaf(ctx, AFFINE_DIM, loops[dim]);
    Arena *scratch = tn_scratch_open(ctx);
    Attrs maps = {0};
    for (uint32_t i = 0; i < old->item_count; i++) {
        if (i == place)
            VEC_PUSH(scratch, maps,
                     tn_affine_map(ctx, map_dim_count(old->items[0]), 0, results, rank));
        if (i != place || is_new)
            VEC_PUSH(scratch, maps, old->items[i]);
    }
    tn_op_set_attr(u, op, op_def(u, op)->kernel.maps.index,
                   tn_array_attr(ctx, maps.at, maps.count));
    tn_scratch_close(ctx, scratch);
}

void tn_set_kernel_map(Unit *u, OpId op, uint32_t operand, const int8_t *loops)
{
    put_map(u, op, operand, loops, false);
}

/* The place comes from the body, since the groups of an op may be unequal for a moment. */
ValueId tn_add_kernel_input(Unit *u, OpId op, ValueId buffer, const int8_t *loops)
{
    BlockId body = op_entry_block(u, op, 0);
    uint32_t place = op_operand_count(u, op) - op_operand_count(u, block_at(u, body)->last);
    tn_op_add_operands(u, op, op_def(u, op)->kernel.inputs, one_value(&buffer));
    if (maps_of(u, op))
        put_map(u, op, place, loops, true);
    ValueId element = tn_block_insert_argument(u, body, place, value_type(u, buffer)->type);
    tn_value_set_name(u, element, "in");
    return element;
}

void tn_drop_kernel_inputs(Schedule *s, OpId op, const Buffer *buffer)
{
    Unit *u = s->unit;
    const Attr *old = maps_of(u, op);
    bool *dropped = ARENA_ARRAY(s->turn, bool, op_operand_count(u, op));
    Attrs maps = {0};
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        dropped[i] = tn_buffer_of(s->all, op_operand(u, op, i)) == buffer;
        if (old && !dropped[i])
            VEC_PUSH(s->turn, maps, old->items[i]);
    }
    if (old)
        tn_op_set_attr(u, op, op_def(u, op)->kernel.maps.index,
                       tn_array_attr(u->ctx, maps.at, maps.count));
    tn_op_drop_operands(u, op, dropped);
    tn_block_drop_arguments(u, op_entry_block(u, op, 0), dropped);
}

bool tn_holds_plain_numbers(const Type *memref)
{
    AttrKind element = memref->type->kind;
    return memref->kind == TYPE_MEMREF && !memref_space(memref) &&
           (element == TYPE_INTEGER || element == TYPE_FLOAT || element == TYPE_INDEX ||
            element == TYPE_COMPLEX);
}

/* A pipeline that has lowered its structured ops already would not lower a new one. */
bool tn_can_build_move(const Buffers *all, const Type *memref)
{
    return all->has_structured_ops && tn_holds_plain_numbers(memref);
}

OpId tn_build_move(Builder *b, const char *role, ValueId from, ValueId to)
{
    ValueIds groups[] = {one_value(&from), one_value(&to)};
    OpId op = tn_build(b, tn_role(b, role), groups, COUNT_OF(groups), (Types){0}, NULL);
    Builder body = tn_build_region(b, op, 0);
    const Type *element = value_type(b->unit, to)->type;
    ValueId moved = tn_block_add_argument(b->unit, body.at.block, element);
    tn_block_add_argument(b->unit, body.at.block, element);
    tn_build_yield(&body, one_value(&moved));
    return op;
}

void tn_restate_strided_copies(Buffers *all)
{
    Unit *u = all->unit;
    FOR_EACH_OP_IN_UNIT(op, u) {
        if (!tn_is_strided_copy(u, op) || op_extra(u, op)->discardable)
            continue;
        const Type *from = op_operand_type(u, op, 0), *to = op_operand_type(u, op, 1);
        if (!tn_can_build_move(all, from) || !tn_can_build_move(all, to) ||
            tn_has_padding(to->type))
            continue;
        Builder b = {u, cursor_before(u, op), op};
        tn_build_move(&b, "kernel-copy", op_operand(u, op, 0), op_operand(u, op, 1));
        tn_op_erase(u, op);
    }
}
