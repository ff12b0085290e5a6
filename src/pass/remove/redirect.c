/* redirect.c: replaces a temporary by its substitute. One that is laid out alike simply takes the
 * place of its value. Any other is given to each op in turn: through a new map if the op has maps,
 * and otherwise as a strided view, so that a named op stays what it is. */
#include "base/order.h"
#include "memory/size.h"
#include "pass/remove/rewrites.h"

/* A buffer this small stays in the nearest cache, in whatever order it is read. */
enum { CACHED_BYTES = 32 << 10 };

bool tn_takes_any_layout(const Unit *u, OpId op, uint32_t operand)
{
    const OpDef *def = op_def(u, op);
    Port port = operand_port(operand);
    if (def->kernel.any_layout && (group_holds(u, op, def->kernel.inputs, port) ||
                                   group_holds(u, op, def->kernel.outputs, port)))
        return true;
    VEC_EACH(const Ref, group, def->folding.retyped)
        if (group_holds(u, op, *group, port))
            return !tn_op_attr_named(u, op, "alignment");
    return false;
}

int64_t tn_assumed_alignment(const Buffer *buffer)
{
    bool is_from_malloc = !buffer->is_on_stack && !buffer->is_borrowed && buffer->bytes;
    return max_i64(buffer->alignment, is_from_malloc ? MALLOC_ALIGNMENT : 0);
}

bool tn_can_align(const Buffer *buffer, int64_t alignment)
{
    return buffer->is_allocation ||
           (is_temporary(buffer) && tn_assumed_alignment(buffer) >= alignment);
}

/* What a view declares is no promise of the allocation's, so that is asked anew. */
void tn_align(Buffers *all, Buffer *buffer, int64_t alignment)
{
    Unit *u = all->unit;
    if (!buffer->is_allocation)
        return;
    OpId op = allocation_of(all, buffer);
    const Attr *own = tn_op_attr_named(u, op, "alignment");
    if (alignment > (own ? own->number : buffer->is_on_stack ? 0 : MALLOC_ALIGNMENT))
        tn_op_set_named_attr(u, op, text_of("alignment"),
                             tn_integer_attr(u->ctx, u->ctx->i64_type, alignment));
    buffer->alignment = max_i64(buffer->alignment, alignment);
}

bool tn_project_subscripts(Schedule *s, const Substitute *substitute, const Window *window,
                           const KernelOperand *operand, int8_t *loops)
{
    int8_t dims[MAX_KERNEL_RANK] = {0};
    if (!tn_window_is_projection(s->all, substitute, window, dims))
        return false;
    for (uint32_t axis = 0; axis < type_rank(value_type(s->unit, substitute->target)); axis++) {
        loops[axis] = SUBSCRIPT_ZERO;
        if (dims[axis] != NO_AXIS)
            loops[axis] = operand->loops[dims[axis]];
        if (loops[axis] == SUBSCRIPT_IRREGULAR)
            return false;
    }
    return true;
}

static const KernelOperand *operand_at(const Kernel *kernel, OpId user, uint32_t place)
{
    VEC_EACH(const KernelOperand, operand, kernel->operands)
        if (SAME(operand->user, user) && operand->operand == place)
            return operand;
    return NULL;
}

/* The dimension along which the innermost loop steps, or NO_AXIS. Where that is not known, code is
 * taken to be written for the layout that it had. */
static int innermost_dimension(const Kernel *kernel, const KernelOperand *operand, const Type *type)
{
    int loop = operand ? (int)kernel->loop_count - 1 : 0, guess = NO_AXIS;
    while (operand && loop > 0 && kernel->sizes[loop] == 1)
        loop--;
    for (int dim = 0; dim < (int)type_rank(type); dim++) {
        if (operand && operand->loops[dim] == loop)
            return dim;
        if (type->ints[dim] != 1 && (!operand || operand->loops[dim] == SUBSCRIPT_IRREGULAR))
            guess = dim;
    }
    return guess;
}

/* One strided pass costs no more than the transposition that it saves, but many do. */
static bool would_slow(Schedule *s, const Substitute *substitute, const Window *window,
                       const Kernel *kernel, const KernelOperand *operand)
{
    if (substitute->temporary->bytes <= CACHED_BYTES || (operand && operand->is_one_to_one))
        return false;
    int dim = innermost_dimension(kernel, operand, value_type(s->unit, window->view));
    Layout old;
    bool was_dense = tn_static_layout(s->all, window->view, &old)
                         ? dim != NO_AXIS && old.strides[dim] == 1
                         : dim + 1 == (int)window->rank;
    return dim != NO_AXIS && was_dense &&
           tn_likely_stride(s->all, substitute, window->strides[dim]) > 1;
}

static bool can_take(Schedule *s, const Substitute *substitute, const Kernel *kernel, OpId op,
                     uint32_t place)
{
    const Unit *u = s->unit;
    Buffer *temporary = substitute->temporary;
    const Type *type = op_operand_type(u, op, place);
    Window window;
    if (!tn_takes_any_layout(u, op, place) ||
        (op_plays(u, op, "copy") && !tn_can_build_move(s->all, type)))
        return stays(temporary, "an op that has it needs its layout");
    if (!tn_find_window(s->all, substitute, op_operand(u, op, place), &window))
        return stays(temporary, "a view of it could not be given other strides");
    return !would_slow(s, substitute, &window, kernel, operand_at(kernel, op, place)) ||
           stays(temporary, "an inner loop would become strided");
}

/* Views that are only made, or that a free takes, need no counterpart. */
typedef bool (*Visit)(Schedule *s, const Substitute *, const Kernel *, OpId op, uint32_t place);

static bool visit_users(Schedule *s, const Substitute *substitute, uint32_t spared, Visit visit)
{
    Kernel kernel = {0};
    uint32_t step = NO_STEP;
    VEC_EACH(const Mention, mention, substitute->temporary->mentions) {
        OpId op = tn_mentioning_op(s, mention);
        if (mention->step == spared || !EXISTS(op))
            continue;
        if (mention->step != step && !tn_kernel_at(s, mention->step, &kernel))
            kernel = (Kernel){0};
        step = mention->step;
        for (uint32_t i = 0; i < op_operand_count(s->unit, op); i++)
            if (tn_buffer_of(s->all, op_operand(s->unit, op, i)) == substitute->temporary &&
                !visit(s, substitute, &kernel, op, i))
                return false;
    }
    return true;
}

static bool is_aligned_enough(Buffers *all, const Substitute *substitute)
{
    const Buffer *target = tn_buffer_of(all, substitute->target);
    return !all->minds_alignment ||
           (tn_is_whole(all, substitute->target) &&
            tn_can_align(target, tn_assumed_alignment(substitute->temporary)));
}

static bool can_replace_value(Schedule *s, const Substitute *substitute)
{
    return tn_is_exact_substitute(s->all, substitute) && is_aligned_enough(s->all, substitute) &&
           tn_can_hoist(s, substitute->target, tn_first_user(s, substitute->temporary->whole));
}

static OpId first_step_op(const Schedule *s, const Substitute *substitute)
{
    return s->steps.at[substitute->temporary->first];
}

bool tn_can_redirect(Schedule *s, const Substitute *substitute, uint32_t spared)
{
    if (can_replace_value(s, substitute))
        return true;
    return visit_users(s, substitute, spared, can_take) &&
           (tn_can_hoist(s, substitute->target, first_step_op(s, substitute)) ||
            stays(substitute->temporary, "what could stand for it is made too late"));
}

static bool try_new_map(Schedule *s, const Substitute *substitute, const Window *window,
                        const Kernel *kernel, const KernelOperand *operand)
{
    int8_t loops[MAX_KERNEL_RANK] = {0};
    uint32_t added = 0;
    if (!operand || kernel->is_nest || !ref_exists(op_def(s->unit, kernel->op)->kernel.maps) ||
        operand->is_written || !tn_project_subscripts(s, substitute, window, operand, loops))
        return false;
    for (uint32_t axis = 0; axis < type_rank(value_type(s->unit, substitute->target)); axis++)
        added |= loops[axis] < 0 ? 0 : 1U << loops[axis];
    if (!tn_keeps_its_loops(s, kernel, substitute->temporary, added))
        return false;
    tn_op_set_operand(s->unit, kernel->op, operand->operand, substitute->target);
    tn_set_kernel_map(s->unit, kernel->op, operand->operand, loops);
    return true;
}

static bool give_window(Schedule *s, const Substitute *substitute, const Kernel *kernel, OpId op,
                        uint32_t place)
{
    Unit *u = s->unit;
    Window window;
    tn_find_window(s->all, substitute, op_operand(u, op, place), &window);
    if (try_new_map(s, substitute, &window, kernel, operand_at(kernel, op, place)))
        return true;
    uint32_t *made = tn_index_map_slot(s->arena, &s->windows, window.view.index);
    Builder b = {u, cursor_before(u, s->steps.at[tn_step_of(s, op)]), op};
    if (!*made)
        *made = tn_build_window(s->all, &b, substitute, &window).index;
    tn_op_set_operand(u, op, place, (ValueId){*made});
    return true;
}

static void replace_value(Schedule *s, const Substitute *substitute, uint32_t spared)
{
    Unit *u = s->unit;
    Buffer *temporary = substitute->temporary, *target = tn_buffer_of(s->all, substitute->target);
    OpId anchor = tn_first_user(s, temporary->whole);
    tn_hoist(s, substitute->target, anchor);
    if (s->all->minds_alignment)
        tn_align(s->all, target, tn_assumed_alignment(temporary));
    Builder b = {u, cursor_before(u, anchor), allocation_of(s->all, temporary)};
    ValueId replacement = tn_build_reshape(&b, substitute->target, whole_type(s->all, temporary));
    tn_op_erase(u, s->steps.at[spared]);
    if (EXISTS(temporary->free))
        tn_op_erase(u, temporary->free);
    tn_value_replace_uses(u, temporary->whole, replacement);
    tn_op_erase(u, allocation_of(s->all, temporary));
    temporary->merged_into = target;
}

void tn_redirect(Schedule *s, const Substitute *substitute, uint32_t spared)
{
    tn_buffer_of(s->all, substitute->target)->is_shared |= substitute->temporary->is_shared;
    if (can_replace_value(s, substitute)) {
        replace_value(s, substitute, spared);
        return;
    }
    tn_hoist(s, substitute->target, first_step_op(s, substitute));
    visit_users(s, substitute, spared, give_window);
    tn_op_erase(s->unit, s->steps.at[spared]);
    tn_erase_buffer(s, substitute->temporary);
}
