/* fuse.c: an elementwise kernel whose result has one reader, which takes each element once, moves
 * into that reader's body. Every operation still runs once, on the same operands.
 *
 *     mul ins(%x, %x) outs(%t)
 *     reduce ins(%t) { add }        ->        reduce ins(%x) { mul; add }
 *
 * The producer may be a named op, as here, and is then gone. A reader stays the op that it is, so
 * it has to be one whose body is its own. No contraction is a producer, since it reads its output.
 *
 * Each input of the producer is a substitute for the temporary, so it reaches the reader through
 * whatever view the reader had. A kernel with a single iteration becomes plain loads and stores,
 * which promotion then removes. */
#include "ir/reshape.h"
#include "pass/remove/rewrites.h"

/* These keep a chain of fusions linear, and a loop's streams within what a processor follows. */
enum { MOST_FUSED_OPS = 96, MOST_FUSED_OPERANDS = 12 };

typedef struct {
    const KernelOperand *operand;
    Substitute substitute;
    Window window;
    int8_t loops[MAX_KERNEL_RANK]; /* in the reader */
    bool is_projected;
    uint32_t same_as; /* the first input that has the same elements */
} Input;

typedef struct {
    Schedule *schedule;
    Unit *unit;
    uint32_t step;
    Kernel producer, reader;
    const KernelOperand *output, *taken;
    Buffer *temporary;
    uint32_t taken_count, distinct_inputs;
    VEC(Input) inputs;
    VEC(Buffer *) sources;
} Fusion;

/* Flags that let a back end contract or reorder would now reach across the two bodies. */
static bool has_fast_math(const Unit *u, OpId op)
{
    const Attr *flags = tn_op_attr_named(u, op, "fastmath");
    return flags && !text_is(flags->text, "#arith.fastmath<none>");
}

static uint32_t weight_of(const Unit *u, BlockId body)
{
    uint32_t count = 0;
    FOR_EACH_OP(op, u, body)
        count += has_fast_math(u, op) ? MOST_FUSED_OPS : 1;
    return count;
}

static bool find_reader(Fusion *f)
{
    Schedule *s = f->schedule;
    Buffer *temporary = f->temporary;
    uint32_t next = tn_first_mention(temporary, f->step + 1);
    if (next == temporary->mentions.count || temporary->mentions.at[next].step != temporary->last)
        return stays(temporary, "several ops have it");
    if (!tn_kernel_at(s, temporary->last, &f->reader) ||
        !tn_kernel_is_editable(f->unit, &f->reader) ||
        !tn_only_operands_mention(s, &f->reader, temporary))
        return stays(temporary, "its reader's body cannot be changed");
    VEC_EACH(const KernelOperand, operand, f->reader.operands) {
        if (tn_buffer_of(s->all, operand->value) != temporary)
            continue;
        f->taken = f->taken ? f->taken : operand;
        f->taken_count++;
        if (operand->is_written || !operand->is_one_to_one ||
            !SAME(operand->value, f->taken->value) ||
            !tn_has_same_subscripts(f->unit, operand, f->taken))
            return stays(temporary, "its reader takes an element more than once");
    }
    return f->taken && value_type(f->unit, f->taken->value)->type ==
                           value_type(f->unit, f->output->value)->type;
}

static bool add_source(Fusion *f, ValueId value)
{
    Buffer *source = tn_buffer_of(f->schedule->all, value);
    VEC_EACH(Buffer *const, known, f->sources)
        if (*known == source)
            return true;
    VEC_PUSH(f->schedule->turn, f->sources, source);
    return !tn_may_change(f->schedule, source, f->step, f->temporary->last) ||
           stays(f->temporary, "what it is computed from may change before it is read");
}

static bool add_input(Fusion *f, const KernelOperand *operand)
{
    Schedule *s = f->schedule;
    Input input = {operand, .same_as = f->inputs.count};
    if (!tn_substitute_for(s->all, operand, f->output, &input.substitute) ||
        !tn_find_window(s->all, &input.substitute, f->taken->value, &input.window))
        return stays(f->temporary, "an input could not follow it into its reader");
    input.is_projected =
        ref_exists(op_def(f->unit, f->reader.op)->kernel.maps) &&
        tn_project_subscripts(s, &input.substitute, &input.window, f->taken, input.loops);
    if (!input.is_projected)
        memcpy(input.loops, f->taken->loops, sizeof input.loops);
    for (uint32_t i = f->inputs.count; i-- > 0;)
        if (SAME(f->inputs.at[i].operand->value, operand->value) &&
            tn_has_same_subscripts(f->unit, f->inputs.at[i].operand, operand))
            input.same_as = i;
    f->distinct_inputs += input.same_as == f->inputs.count;
    VEC_PUSH(s->turn, f->inputs, input);
    return add_source(f, operand->value);
}

/* A counter has a counterpart only if the reader takes the temporary in the producer's shape. */
static bool can_move_body(Fusion *f)
{
    const Unit *u = f->unit;
    bool is_direct = SAME(tn_strip_casts(u, f->taken->value), tn_strip_casts(u, f->output->value));
    FOR_EACH_OP(op, u, f->producer.body) {
        if (ref_exists(op_def(u, op)->counter) && op_is_used(u, op) && !is_direct)
            return stays(f->temporary, "it depends on its subscripts, and is read reshaped");
        if (!op_def(u, op)->is_simple && !op_may_end_block(u, op))
            return false;
        for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
            const Type *type = op_operand_type(u, op, i);
            if (type_is_memref(type) ? !add_source(f, op_operand(u, op, i)) : type_is_pointer(type))
                return false;
        }
        if (tn_op_has_effect_anywhere(u, op) || op_gives(u, op, type_is_pointer))
            return false;
    }
    return true;
}

static bool fits_reader(Fusion *f)
{
    uint32_t loops = 0, operands = f->reader.operands.count - f->taken_count + f->distinct_inputs;
    VEC_EACH(const Input, input, f->inputs) {
        ValueId shape = input->is_projected ? input->substitute.target : f->taken->value;
        for (uint32_t dim = 0; dim < type_rank(value_type(f->unit, shape)); dim++)
            loops |= input->loops[dim] < 0 ? 0 : 1U << input->loops[dim];
    }
    if (op_has_trait(f->unit, f->reader.op, TRAIT_EQUAL_GROUPS) &&
        (f->taken_count != 1 || f->distinct_inputs != 1))
        return stays(f->temporary, "its reader cannot take more inputs");
    return tn_keeps_its_loops(f->schedule, &f->reader, f->temporary, loops) &&
           operands <= MOST_FUSED_OPERANDS &&
           weight_of(f->unit, f->producer.body) + weight_of(f->unit, f->reader.body) <=
               MOST_FUSED_OPS;
}

static bool can_fuse(Fusion *f)
{
    Schedule *s = f->schedule;
    if (!find_reader(f))
        return false;
    VEC_EACH(const KernelOperand, operand, f->producer.operands)
        if (operand->is_read && type_is_memref(value_type(f->unit, operand->value)) &&
            value_is_used(f->unit, operand->element) && !add_input(f, operand))
            return false;
    if (!can_move_body(f) || !fits_reader(f))
        return false;
    LoadChanges changes = {0};
    VEC_PUSH(s->turn, changes, removal_of(f->temporary));
    VEC_EACH(Buffer *const, source, f->sources)
        tn_plan_longer_life(s, &changes, *source, f->step, f->temporary->last);
    return tn_try_load_changes(&s->loads, changes) ||
           stays(f->temporary, "keeping its inputs alive would raise the peak");
}

/* Moves a structured op's body, but for its terminator. `loops` has, for each of its own loops, the
 * one that takes its place; or SUBSCRIPT_ZERO. Its scalar operands take the place of their
 * elements.
 */
static void move_body(Unit *u, const Kernel *kernel, Cursor to, const int8_t *loops)
{
    VEC_EACH(const KernelOperand, operand, kernel->operands)
        if (!type_is_memref(value_type(u, operand->value)))
            tn_value_replace_uses(u, block_argument(u, kernel->body, operand->operand),
                                  operand->value);
    for (OpId op; !SAME(op = block_at(u, kernel->body)->first, block_at(u, kernel->body)->last);) {
        Ref counter = op_def(u, op)->counter;
        int8_t loop = 0;
        if (ref_exists(counter))
            loop = loops[op_attr(u, op, counter.index)->number];
        tn_op_move(u, op, to);
        if (ref_exists(counter) && loop >= 0 && op_is_used(u, op)) {
            tn_op_set_attr(u, op, counter.index, tn_integer_attr(u->ctx, u->ctx->i64_type, loop));
        } else if (ref_exists(counter)) {
            Builder b = {u, cursor_before(u, op), op};
            if (op_is_used(u, op))
                tn_value_replace_uses(u, op_result(u, op, 0),
                                      tn_build_constant(&b, u->ctx->index_type, 0));
            tn_op_erase(u, op);
        }
    }
}

/* A reader whose inputs pair up with its outputs gets its one new input in the old one's place. */
static ValueId connect_input(Fusion *f, const Input *input)
{
    Unit *u = f->unit;
    Builder b = {u, cursor_before(u, f->reader.op), f->producer.op};
    ValueId value = input->is_projected
                        ? input->substitute.target
                        : tn_build_window(f->schedule->all, &b, &input->substitute, &input->window);
    if (!op_has_trait(u, f->reader.op, TRAIT_EQUAL_GROUPS))
        return tn_add_kernel_input(u, f->reader.op, value, input->loops);
    uint32_t place = f->taken->operand;
    tn_op_set_operand(u, f->reader.op, place, value);
    return tn_block_insert_argument(u, f->reader.body, place, value_type(u, value)->type);
}

static void fuse(Fusion *f)
{
    Unit *u = f->unit;
    Schedule *s = f->schedule;
    ValueIds taken = {0}, elements = {0};
    VEC_EACH(const KernelOperand, operand, f->reader.operands)
        if (tn_buffer_of(s->all, operand->value) == f->temporary)
            VEC_PUSH(s->turn, taken, block_argument(u, f->reader.body, operand->operand));
    VEC_EACH(const Input, input, f->inputs) {
        ValueId element =
            input->same_as < elements.count ? elements.at[input->same_as] : connect_input(f, input);
        VEC_PUSH(s->turn, elements, element);
        tn_value_replace_uses(u, input->operand->element, element);
    }
    int8_t loops[MAX_KERNEL_RANK];
    memset(loops, SUBSCRIPT_ZERO, sizeof loops);
    for (uint32_t dim = 0; dim < type_rank(value_type(u, f->output->value)); dim++)
        if (f->output->loops[dim] >= 0)
            loops[f->output->loops[dim]] = f->taken->loops[dim];
    move_body(u, &f->producer, cursor_at_start(u, f->reader.body), loops);
    VEC_EACH(const ValueId, element, taken)
        tn_value_replace_uses(u, *element, op_operand(u, block_at(u, f->producer.body)->last, 0));
    if (op_has_trait(u, f->reader.op, TRAIT_EQUAL_GROUPS)) {
        bool *dropped = ARENA_ARRAY(s->turn, bool, block_argument_count(u, f->reader.body));
        dropped[f->taken->operand + 1] = true;
        tn_block_drop_arguments(u, f->reader.body, dropped);
    } else {
        tn_drop_kernel_inputs(s, f->reader.op, f->temporary);
    }
    VEC_EACH(Buffer *const, source, f->sources)
        tn_lengthen_life(s, *source, f->step, f->temporary->last);
    tn_op_erase(u, f->producer.op);
    tn_erase_buffer(s, f->temporary);
}

/* For a transpose or a fill, the cause that a user can mend is the one that kept it from folding.
 */
static bool can_fuse_or_explain(Fusion *f)
{
    const char *unfolded = f->temporary->obstacle;
    if (can_fuse(f))
        return true;
    if (unfolded && (tn_moved_input(f->unit, &f->producer, f->output) ||
                     EXISTS(tn_filled_value(f->unit, &f->producer, f->output))))
        f->temporary->obstacle = unfolded;
    return false;
}

void tn_fuse_kernels(Schedule *s)
{
    for (uint32_t step = 0; step < s->steps.count; step++) {
        Fusion f = {s, s->unit, .step = step};
        if (!tn_turn_to_kernel(s, step, &f.producer) || f.producer.is_nest ||
            !EXISTS(f.producer.body) || op_extra(s->unit, f.producer.op)->discardable)
            continue;
        f.output = tn_sole_output(s, &f.producer);
        f.temporary = f.output ? tn_buffer_of(s->all, f.output->value) : NULL;
        if (f.temporary && is_removable(s, f.temporary) && f.temporary->first == step &&
            !tn_may_change(s, f.temporary, step, f.temporary->last) &&
            tn_overwriting_operand(s, &f.producer, f.temporary) && can_fuse_or_explain(&f) &&
            tn_begin_rewrite(s))
            fuse(&f);
    }
}

/* The allocation need not be a temporary: loads can be forwarded from a loop's counter too. */
static bool works_on_a_scalar(Schedule *s, const Kernel *kernel)
{
    bool has_scalar = false, is_unit = true;
    for (uint32_t loop = 0; loop < kernel->loop_count; loop++)
        is_unit &= kernel->sizes[loop] == 1;
    VEC_EACH(const KernelOperand, operand, kernel->operands) {
        const Buffer *buffer = tn_buffer_of(s->all, operand->value);
        is_unit &= !buffer || tn_element_count(value_type(s->unit, operand->value)) == 1;
        has_scalar |=
            buffer && buffer->is_allocation && tn_element_count(whole_type(s->all, buffer)) == 1;
    }
    return is_unit && has_scalar;
}

static bool is_unit_kernel(Schedule *s, const Kernel *kernel)
{
    return tn_kernel_has_open_body(s->unit, kernel) && works_on_a_scalar(s, kernel) &&
           weight_of(s->unit, kernel->body) < MOST_FUSED_OPS;
}

static ValueIds zeros_for(Schedule *s, Builder *b, ValueId buffer)
{
    ValueIds zeros = {0};
    uint32_t rank = type_rank(value_type(s->unit, buffer));
    ValueId zero = rank ? tn_build_constant(b, s->unit->ctx->index_type, 0) : (ValueId){0};
    while (zeros.count < rank)
        VEC_PUSH(s->turn, zeros, zero);
    return zeros;
}

static void inline_kernel(Schedule *s, const Kernel *kernel)
{
    Unit *u = s->unit;
    Builder b = {u, cursor_before(u, kernel->op), kernel->op};
    int8_t loops[MAX_KERNEL_RANK];
    memset(loops, SUBSCRIPT_ZERO, sizeof loops);
    VEC_EACH(const KernelOperand, operand, kernel->operands) {
        ValueId element = block_argument(u, kernel->body, operand->operand);
        if (type_is_memref(value_type(u, operand->value)) && value_is_used(u, element))
            tn_value_replace_uses(
                u, element,
                tn_build_load(&b, operand->value, zeros_for(s, &b, operand->value), NULL));
    }
    move_body(u, kernel, b.at, loops);
    uint32_t yielded = 0;
    VEC_EACH(const KernelOperand, operand, kernel->operands)
        if (operand->is_written)
            tn_build_store(&b, op_operand(u, block_at(u, kernel->body)->last, yielded++),
                           operand->value, zeros_for(s, &b, operand->value), NULL);
    tn_op_erase(u, kernel->op);
}

void tn_inline_unit_kernels(Schedule *s)
{
    for (uint32_t step = 0; step < s->steps.count; step++) {
        Kernel kernel;
        if (tn_turn_to_kernel(s, step, &kernel) && is_unit_kernel(s, &kernel) &&
            tn_begin_rewrite(s))
            inline_kernel(s, &kernel);
    }
}

static bool is_unit_copy(Schedule *s, const Kernel *kernel)
{
    const Unit *u = s->unit;
    OpId op = kernel->op;
    return op_plays(u, op, "copy") && !op_extra(u, op)->discardable &&
           tn_holds_plain_numbers(op_operand_type(u, op, 0)) &&
           tn_holds_plain_numbers(op_operand_type(u, op, 1)) &&
           !tn_has_padding(op_operand_type(u, op, 0)->type) && works_on_a_scalar(s, kernel);
}

/* This comes after the sweeps that may remove such a copy together with its buffer. */
void tn_inline_unit_copies(Schedule *s)
{
    Unit *u = s->unit;
    for (uint32_t step = 0; step < s->steps.count; step++) {
        Kernel kernel;
        if (!tn_turn_to_kernel(s, step, &kernel) || !is_unit_copy(s, &kernel) ||
            !tn_begin_rewrite(s))
            continue;
        Builder b = {u, cursor_before(u, kernel.op), kernel.op};
        ValueId from = op_operand(u, kernel.op, 0), to = op_operand(u, kernel.op, 1);
        ValueIds zeros = zeros_for(s, &b, from);
        tn_build_store(&b, tn_build_load(&b, from, zeros, NULL), to, zeros, NULL);
        tn_op_erase(u, kernel.op);
    }
}
