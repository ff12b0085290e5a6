/* nests.c: reads a nest of loops as a kernel.
 *
 * It descends for as long as a body holds one plain loop and nothing else that has an effect. The
 * block where that ends is the kernel's body. The iteration space is a box: no bound, and no
 * operand's buffer, may depend on a counter. */
#include "memory/nests.h"

#include "analysis/effects.h"
#include "analysis/loops.h"
#include "base/order.h"
#include "memory/size.h"

typedef struct {
    Model *model;
    Kernel *kernel;
    Size extents[MAX_KERNEL_RANK];
} LoopNest;

/* Of a value that the innermost loop so far can see. Each block of the nest has a counter. */
static bool is_outside(const LoopNest *nest, ValueId value)
{
    const Unit *u = nest->model->unit;
    BlockId block = value_block(u, value);
    for (uint32_t loop = 0; loop < nest->kernel->loop_count; loop++)
        if (SAME(block, value_block(u, nest->kernel->counters[loop])))
            return false;
    return EXISTS(block);
}

static bool has_outside_factors(const LoopNest *nest, Size size)
{
    for (uint32_t i = 0; i < size.count; i++)
        for (uint32_t k = 0; k < size.terms[i].degree; k++)
            if (!is_outside(nest, size.terms[i].factors[k].value))
                return false;
    return size_is_known(size);
}

/* The body of a loop that only repeats it and carries nothing, or none. Only `folds` says that the
 * argument of a user's loop is its counter. */
static BlockId plain_body(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    const Folding *folding = &def->folding;
    if (!def->trips.hook || !def->trips.hook->extent || !tn_def_is_loop(def) ||
        (def->traits & (TRAIT_RECURSIVE | TRAIT_ISOLATED)) != TRAIT_RECURSIVE ||
        def->effects.count || def_may_synchronize(def) || op_result_count(u, op) ||
        op_region_count(u, op) != 1 || region_has_many_blocks(u, op_region(u, op, 0)) ||
        def_has_region(def, REGION_GRAPH | REGION_NO_TERMINATOR | REGION_LATER | REGION_FIXED) ||
        (def->is_users && !(folding->folds.count && folding->folds.at[0].hook->start)))
        return (BlockId){0};
    return op_entry_block(u, op, 0);
}

/* Adds the loop's counters, and makes its body the kernel's. If it cannot, nothing changes. */
static bool enter(LoopNest *nest, OpId op)
{
    const Unit *u = nest->model->unit;
    const Call *trips = &op_def(u, op)->trips;
    Kernel *kernel = nest->kernel;
    BlockId body = plain_body(u, op);
    uint32_t count = EXISTS(body) ? block_argument_count(u, body) : 0;
    if (!count || count > MAX_KERNEL_RANK - kernel->loop_count || !block_is_short(u, body))
        return false;
    for (uint32_t i = 0, loop = kernel->loop_count; i < count; i++, loop++) {
        CounterBound extent;
        ValueId counter = block_argument(u, body, i);
        if (value_type(u, counter)->kind != TYPE_INDEX ||
            !trips->hook->extent(u, op, trips, i, &extent))
            return false;
        Size size = EXISTS(extent.value) ? tn_dimension(nest->model, extent.value, NO_DIMENSION)
                                         : size_of_number(extent.number);
        if (EXISTS(extent.value) && !is_outside(nest, extent.value) &&
            !has_outside_factors(nest, size))
            return false;
        nest->extents[loop] = size;
        kernel->sizes[loop] = size_number(size) == DYNAMIC ? DYNAMIC : max_i64(size.number, 0);
        kernel->counters[loop] = counter;
    }
    kernel->loop_count += count;
    kernel->body = body;
    return true;
}

/* The only op before the terminator that may do something, or none. */
static OpId only_actor(const Unit *u, BlockId block)
{
    OpId found = {0};
    FOR_EACH_OP(op, u, block) {
        const OpDef *def = op_def(u, op);
        if (def_does_nothing(def) || (!def->is_users && def->traits & TRAIT_TERMINATOR))
            continue;
        if (EXISTS(found))
            return (OpId){0};
        found = op;
    }
    return found;
}

/* The value that is the whole of a subscript, or none. */
static ValueId subscript_of(const Unit *u, OpId op, const DeclaredAccess *access, uint32_t dim)
{
    uint32_t first = tn_op_group(u, op, access->indices).first;
    if (!ref_exists(access->map))
        return op_operand(u, op, first + dim);
    const Attr *map = op_attr(u, op, access->map.index), *expr = map->items[dim];
    if (expr->kind != AFFINE_DIM && expr->kind != AFFINE_SYMBOL)
        return (ValueId){0};
    first += expr->kind == AFFINE_DIM ? 0 : map_dim_count(map);
    return op_operand(u, op, first + (uint32_t)expr->number);
}

static bool is_plain_access(const Unit *u, OpId op, const DeclaredAccess *access)
{
    const OpDef *def = op_def(u, op);
    if (!ref_exists(access->address) || access->wide || !def->is_simple ||
        def->effects.count != 1 || (access->test.hook && !call_holds(u, op, &access->test)))
        return false;
    const Type *type = value_type(u, tn_op_group_value(u, op, access->address));
    return type->kind == TYPE_MEMREF && type_rank(type) <= MAX_KERNEL_RANK &&
           (ref_exists(access->map) ||
            tn_op_group(u, op, access->indices).count == type_rank(type));
}

static void add_access(Arena *arena, LoopNest *nest, OpId op)
{
    const Unit *u = nest->model->unit;
    const OpDef *def = op_def(u, op);
    bool is_load = ref_exists(def->load.address);
    const DeclaredAccess *access = is_load ? &def->load : &def->store;
    if (!is_plain_access(u, op, access))
        return;
    uint32_t place = tn_op_group(u, op, access->address).first;
    KernelOperand operand = {op_operand(u, op, place), op, place, .is_read = is_load,
                             .is_written = !is_load};
    if (!is_outside(nest, operand.value))
        return;
    *(is_load ? &operand.element : &operand.result) = tn_op_group_value(u, op, access->value);
    for (uint32_t dim = 0; dim < type_rank(value_type(u, operand.value)); dim++) {
        uint32_t loop = nest_counter(nest->kernel, subscript_of(u, op, access, dim));
        bool spans =
            loop != NO_NODE &&
            tn_sizes_equal(nest->extents[loop], tn_dimension(nest->model, operand.value, dim));
        operand.loops[dim] = (int8_t)(spans ? (int)loop : SUBSCRIPT_IRREGULAR);
    }
    VEC_PUSH(arena, nest->kernel->operands, operand);
}

bool tn_nest_of(Arena *arena, Model *model, OpId op, Kernel *kernel)
{
    LoopNest nest = {.model = model, .kernel = kernel};
    kernel->is_nest = true;
    while (EXISTS(op) && enter(&nest, op))
        op = only_actor(model->unit, kernel->body);
    if (!kernel->loop_count)
        return false;
    FOR_EACH_OP(inner, model->unit, kernel->body)
        add_access(arena, &nest, inner);
    return true;
}
