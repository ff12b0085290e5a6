/* noalias.c: tells LLVM that a reduction's output is apart from its inputs.
 *
 * LLVM knows that of separate allocations, and so keeps the running total in a register. Of two
 * views of one arena it knows nothing, and stores the total in every iteration. The only sound way
 * to say that they differ just while the kernel runs is a `noalias` argument:
 *
 *     linalg.matmul ins(%a, %b) outs(%c)    ->    call @f_kernel(%a, %b, %c)
 *                                                 func.func private @f_kernel(%a, %b, %c {noalias})
 *
 * MLIR keeps that attribute only on a memref that it passes as a bare pointer, which needs a static
 * type. So any other is passed as its base and its extents, and is put together again inside. LLVM
 * then inlines the function, and keeps what it has learnt. */
#include "analysis/effects.h"
#include "ir/clone.h"
#include "memory/kernel.h"
#include "pass/build_function.h"
#include "pass/place/plan/plan.h"

/* A shorter kernel would not repay the larger module. */
enum { FEWEST_ITERATIONS = 4096 };

static bool is_long(const Kernel *kernel)
{
    int64_t count = 1;
    for (uint32_t loop = 0; loop < kernel->loop_count; loop++)
        count = tn_dynamic_multiply(count, kernel->sizes[loop]);
    return count == DYNAMIC || count >= FEWEST_ITERATIONS;
}

static bool is_number(const Type *type)
{
    type = type->kind == TYPE_VECTOR ? type->type : type;
    return type->kind == TYPE_INDEX || type_is_signless(type) || type->kind == TYPE_FLOAT;
}

static bool body_only_computes(const Unit *u, BlockId body)
{
    for (OpId op = EXISTS(body) ? block_at(u, body)->first : (OpId){0}; EXISTS(op);
         op = op_at(u, op)->next) {
        if (!def_does_nothing(op_def(u, op)) || op_region_count(u, op))
            return false;
        for (uint32_t i = 0; i < op_operand_count(u, op); i++)
            if (!is_number(op_operand_type(u, op, i)))
                return false;
    }
    return true;
}

static bool can_be_passed(const Type *type)
{
    int64_t offset = 0, strides[MAX_KERNEL_RANK];
    if (!type_is_memref(type))
        return is_number(type);
    return is_number(type->type) && !memref_space(type) &&
           tn_memref_strides(type, &offset, strides);
}

/* A holder that is older than the allocation can only have the buffer of an earlier iteration. */
static bool may_hold(const Buffers *all, const Holders *holders, uint32_t root)
{
    for (uint32_t i = 0; i < holders->count; i++)
        if (holders->at[i] == root)
            return buffer_time(all, root) >= buffer_time(all, holders->at[0]);
    return !holders->are_all;
}

/* LLVM still tells an arena on the heap from whatever was there before it. */
static bool needs_promise(const Buffers *all, const Kernel *kernel, bool is_on_own_heap)
{
    const KernelOperand *output = &VEC_LAST(kernel->operands);
    uint32_t root = root_of(all->roots, output->value);
    if (!all->chosen[root] || !output->is_read || output->is_one_to_one || !is_long(kernel) ||
        all->model->escapes[root].flags & ESCAPE_OUT_OF_SIGHT)
        return false;
    Holders holders = tn_holders(all->model, root);
    bool may_seem_to_overlap = !is_on_own_heap;
    VEC_EACH(const KernelOperand, operand, kernel->operands) {
        uint32_t other = operand == output ? 0 : root_of(all->roots, operand->value);
        if (!can_be_passed(value_type(all->unit, operand->value)) ||
            (other && (operand->is_written || may_hold(all, &holders, other))))
            return false;
        RootKind kind = other ? root_at(all->roots, other)->kind : ROOT_OUTSIDE;
        may_seem_to_overlap |= kind == ROOT_ALLOCATION
                                   ? all->chosen[other]
                                   : kind != ROOT_ARGUMENT && kind != ROOT_OUTSIDE;
    }
    return may_seem_to_overlap && body_only_computes(all->unit, kernel->body);
}

void tn_find_reductions(Plan *plan)
{
    const Buffers *all = plan->all;
    bool is_on_own_heap = true;
    VEC_EACH(const Group, group, plan->groups)
        is_on_own_heap &= group->storage == STORAGE_HEAP;
    for (uint32_t time = 1; plan->own->takes_neighbours && time < all->flow->moments.count;
         time++) {
        OpId op = op_at_time(all->flow, time);
        if (!EXISTS(op) || !op_def(all->unit, op)->kernel.subscripts.hook ||
            nest_of(all, time)->opaque != NO_NODE)
            continue;
        ArenaMark mark = arena_mark(plan->arena);
        Kernel kernel;
        bool needs = tn_kernel_of(plan->arena, all->model, op, &kernel) &&
                     kernel.operands.count == op_operand_count(all->unit, op) &&
                     needs_promise(all, &kernel, is_on_own_heap);
        arena_release(plan->arena, mark);
        if (needs)
            VEC_PUSH(all->run->scratch, plan->own->reductions, op);
    }
}

typedef struct {
    Arena *arena;
    Builder outside;
    ValueIds passed;
    Types types;
    IndexMap places; /* from a value to the first of what is passed for it, plus one */
    ValueIds wanted; /* the values that the kernel uses from outside itself */
} Outline;

static void pass_value(Outline *o, ValueId value)
{
    VEC_PUSH(o->arena, o->passed, value);
    VEC_PUSH(o->arena, o->types, value_type(o->outside.unit, value));
}

static bool is_constant(const Unit *u, ValueId value)
{
    OpId maker = value_defining_op(u, value);
    return EXISTS(maker) && op_has_trait(u, maker, TRAIT_CONSTANT);
}

static bool is_passed_whole(const Type *type)
{
    return !type_is_memref(type) || (!memref_layout(type) && !tn_dynamic_size_count(type));
}

/* The offset, the sizes and the strides, in the order of the results of the "base" op. */
static uint32_t read_extents(const Type *type, int64_t *extents)
{
    uint32_t rank = type_rank(type);
    tn_memref_strides(type, extents, extents + 1 + rank);
    for (uint32_t dim = 0; dim < rank; dim++)
        extents[1 + dim] = type->ints[dim];
    return 1 + 2 * rank;
}

static void want(Outline *o, ValueId value)
{
    Unit *u = o->outside.unit;
    uint32_t *place = tn_index_map_slot(o->arena, &o->places, value.index);
    if (*place)
        return;
    *place = o->passed.count + 1;
    VEC_PUSH(o->arena, o->wanted, value);
    if (is_passed_whole(value_type(u, value))) {
        if (!is_constant(u, value))
            pass_value(o, value);
        return;
    }
    int64_t extents[1 + 2 * MAX_KERNEL_RANK];
    uint32_t count = read_extents(value_type(u, value), extents);
    OpId metadata = tn_build_metadata(&o->outside, value);
    pass_value(o, tn_named(&o->outside, op_result(u, metadata, 0), "base"));
    for (uint32_t i = 0; i < count; i++)
        if (extents[i] == DYNAMIC)
            pass_value(o, op_result(u, metadata, 1 + i));
}

static void want_all(Outline *o, OpId kernel)
{
    const Unit *u = o->outside.unit;
    for (uint32_t i = 0; i < op_operand_count(u, kernel); i++)
        want(o, op_operand(u, kernel, i));
    BlockId body = op_region_count(u, kernel) ? op_entry_block(u, kernel, 0) : (BlockId){0};
    for (OpId op = EXISTS(body) ? block_at(u, body)->first : (OpId){0}; EXISTS(op);
         op = op_at(u, op)->next)
        for (uint32_t i = 0; i < op_operand_count(u, op); i++)
            if (!SAME(value_block(u, op_operand(u, op, i)), body))
                want(o, op_operand(u, op, i));
}

static ValueId receive(Outline *o, Builder *inside, ValueMap *map, ValueId value)
{
    const Unit *u = o->outside.unit;
    const Type *type = value_type(u, value);
    if (is_passed_whole(type) && is_constant(u, value)) {
        OpId copy = tn_op_clone(inside->unit, u, value_defining_op(u, value), map);
        tn_op_insert(inside->unit, copy, inside->at);
        return op_result(inside->unit, copy, 0);
    }
    uint32_t place = tn_index_map_get(&o->places, value.index) - 1;
    ValueId first = block_argument(inside->unit, inside->at.block, place);
    if (is_passed_whole(type))
        return tn_named(inside, first, value_name(u, value));
    int64_t numbers[1 + 2 * MAX_KERNEL_RANK];
    Extent extents[1 + 2 * MAX_KERNEL_RANK] = {{0}};
    uint32_t count = read_extents(type, numbers);
    for (uint32_t i = 0; i < count; i++)
        extents[i] =
            numbers[i] == DYNAMIC
                ? (Extent){DYNAMIC, block_argument(inside->unit, inside->at.block, ++place)}
                : known_extent(numbers[i]);
    ValueId whole = tn_build_reinterpret(inside, first, type, extents[0], extents + 1,
                                         extents + 1 + type_rank(type));
    return tn_named(inside, whole, value_name(u, value));
}

static void mark_function(Outline *o, const Unit *body, uint32_t output)
{
    Context *ctx = body->ctx;
    const Attr *promise[] = {tn_string_attr(ctx, text_of(NO_ALIAS_ATTR)), tn_unit_attr(ctx)};
    const Attr **attrs = ARENA_ARRAY(o->arena, const Attr *, o->passed.count);
    for (uint32_t i = 0; i < o->passed.count; i++)
        attrs[i] = tn_dict_attr(ctx, promise, i == output ? COUNT_OF(promise) : 0);
    tn_op_set_named_attr(body->parent, body->owner, text_of("arg_attrs"),
                         tn_array_attr(ctx, attrs, o->passed.count));
    tn_op_set_named_attr(body->parent, body->owner, text_of("llvm.bareptr"), tn_unit_attr(ctx));
}

static void outline(Planner *planner, Arena *arena, Unit *u, OpId kernel)
{
    Outline o = {arena, .outside = {u, cursor_before(u, kernel), kernel}};
    want_all(&o, kernel);
    OpRef around = {u->parent, u->owner};
    const Attr *name = tn_fresh_symbol(&planner->program->calls.symbols, around, "kernel");
    Builder beside = builder_before(around);
    Builder inside = tn_build_internal_function(&beside, name, o.types);
    ValueMap map = {.arena = arena};
    VEC_EACH(const ValueId, value, o.wanted)
        value_map_set(&map, *value, receive(&o, &inside, &map, *value));
    tn_op_insert(inside.unit, tn_op_clone(inside.unit, u, kernel, &map), inside.at);
    ValueId output = op_operand(u, kernel, op_operand_count(u, kernel) - 1);
    mark_function(&o, inside.unit, tn_index_map_get(&o.places, output.index) - 1);
    const OpDef *def = tn_role(&o.outside, "call");
    OpId call = tn_build(&o.outside, def, &o.passed, 1, (Types){0}, NULL);
    tn_op_set_attr(u, call, def->callee.index, tn_symbol_attr(u->ctx, name->text));
    tn_op_erase(u, kernel);
}

void tn_outline_reductions(Planner *planner)
{
    const CallGraph *calls = &planner->program->calls;
    for (uint32_t i = 0; i < calls->functions.count; i++) {
        VEC_EACH(const OpId, kernel, planner->by_function[i].reductions) {
            Arena *arena = tn_scratch_open(planner->run->ctx);
            outline(planner, arena, calls->functions.at[i].body, *kernel);
            tn_scratch_close(planner->run->ctx, arena);
        }
    }
}
