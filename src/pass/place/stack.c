/* stack.c: turns small heap buffers into stack slots.
 * A slot is made once for each run of its frame, never once for each trip: lowering a loop to
 * branches does not give its stack memory back, whatever the loop op promises. */
#include "analysis/affine_inputs.h"
#include "analysis/sizes.h"
#include "pass/place/buffers.h"
#include "pass/place/passes.h"

enum { OPTION_SIZE, OPTION_RANK, OPTION_TOTAL };
enum { COUNT_PROMOTED, COUNT_BYTES };

/* What a buffer that is sized by ranks is taken to need, for each dimension. */
enum { USUAL_RANK = 8 };

static bool is_sized_by_ranks(const Buffers *all, uint32_t root)
{
    const Unit *u = all->unit;
    OpId op = buffer_op(all, root);
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        OpId source = value_defining_op(u, op_operand(u, op, i));
        if (!EXISTS(source) || !op_plays(u, source, "rank"))
            return false;
    }
    const Type *type = value_type(u, buffer_value(all, root));
    return op_operand_count(u, op) && !memref_layout(type) &&
           type_rank(type) <= all->run->options[OPTION_RANK];
}

static int64_t expected_size(const Buffers *all, uint32_t root)
{
    if (!is_sized_by_ranks(all, root))
        return tn_allocation_size(all->unit, buffer_value(all, root));
    const Type *type = value_type(all->unit, buffer_value(all, root));
    int64_t size = tn_element_size(type->type);
    for (uint32_t dim = 0; dim < type_rank(type); dim++)
        size = tn_dynamic_multiply(size, type->ints[dim] == DYNAMIC ? USUAL_RANK : type->ints[dim]);
    return size;
}

/* A task or a kernel has a stack of its own. The body of a parallel loop may not. */
static bool has_own_stack(const Buffers *all, uint32_t after)
{
    OpId op = node_at(all->flow, after)->op;
    return op_has_trait(all->unit, op, TRAIT_STACK_SCOPE) &&
           !op_has_trait(all->unit, op, TRAIT_LOOP) && op_region_count(all->unit, op) == 1;
}

static bool can_stay_in_place(const Buffers *all, uint32_t root)
{
    const Nest *nest = buffer_nest(all, root);
    return nest->loop == NO_NODE && nest->frame == NO_NODE && !all->nesting.is_irreducible;
}

static bool is_small(const Buffers *all, uint32_t root, int64_t size)
{
    bool by_ranks = is_sized_by_ranks(all, root);
    if (size == DYNAMIC || size > LARGEST_BUFFER || (by_ranks && !can_stay_in_place(all, root)))
        return tn_buffer_stays(all, root, "its size is not known");
    return by_ranks || size <= all->run->options[OPTION_SIZE] ||
           tn_buffer_stays(all, root, "it is larger than max-alloc-size-in-bytes");
}

static bool is_plain_heap(const Buffers *all, uint32_t root)
{
    Allocator allocator = tn_buffer_allocator(all, root);
    return (!allocator.space && allocator.resource == heap_resource(all->unit->ctx)) ||
           tn_buffer_stays(all, root, "it is in another memory space or pool");
}

static bool has_a_frame(Buffers *all, uint32_t root)
{
    uint32_t opaque = buffer_nest(all, root)->opaque;
    if (all->is_recursive)
        return tn_buffer_stays(all, root, "the stack would grow with the depth of recursion");
    if (opaque != NO_NODE && !has_own_stack(all, opaque))
        return tn_buffer_stays(all, root, "it is in a region that may run in parallel");
    return !tn_outlives_its_trip(all, root) ||
           tn_buffer_stays(all, root, "the next trip may still use it");
}

static Cursor place_for(const Buffers *all, uint32_t root)
{
    const Unit *u = all->unit;
    uint32_t opaque = buffer_nest(all, root)->opaque;
    if (can_stay_in_place(all, root))
        return cursor_before(u, buffer_op(all, root));
    return cursor_at_start(u, opaque == NO_NODE
                                  ? node_at(all->flow, 0)->block
                                  : op_entry_block(u, node_at(all->flow, opaque)->op, 0));
}

/* Bytes may be viewed as wider elements, for which the heap would have been aligned. */
static int64_t alignment_for(const Buffers *all, uint32_t root)
{
    const Type *type = value_type(all->unit, buffer_value(all, root));
    int64_t declared = root_at(all->roots, root)->alignment;
    if (declared || tn_element_size(type->type) != 1)
        return declared;
    int64_t natural = tn_natural_alignment(type, expected_size(all, root));
    return natural > 1 ? natural : 0;
}

static void promote(Buffers *all, uint32_t root)
{
    Unit *u = all->unit;
    OpId op = buffer_op(all, root);
    Builder b = {u, place_for(all, root), op};
    all->run->counts[COUNT_PROMOTED]++;
    all->run->counts[COUNT_BYTES] += (uint64_t)expected_size(all, root);
    ValueIds sizes = {0};
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        ValueId size = op_operand(u, op, i);
        if (!can_stay_in_place(all, root))
            size = tn_build_constant(&b, u->ctx->index_type, tn_value_number(u, size));
        VEC_PUSH(all->arena, sizes, size);
    }
    ValueId old = buffer_value(all, root);
    Resource stack = {.allocate = tn_role(&b, "slot")->name};
    tn_value_take_over(u, old,
                       tn_build_allocation(&b, (Allocator){.resource = &stack}, value_type(u, old),
                                           sizes, alignment_for(all, root)));
    tn_op_erase(u, op);
}

/* By root. Inside a region, MLIR takes a heap buffer's size for a valid symbol, but not a slot's.
 */
static const bool *find_measured(const Buffers *all)
{
    const bool *is_input = tn_affine_inputs(all->arena, all->unit);
    bool *measured = ARENA_ARRAY(all->arena, bool, all->roots->all.count);
    VEC_EACH(const ValueId, value, all->roots->values)
        measured[root_of(all->roots, *value)] |= is_input[value->index];
    return measured;
}

static bool choose(Buffers *all, uint32_t root, bool is_measured, int64_t *room)
{
    int64_t size = expected_size(all, root), alignment = root_at(all->roots, root)->alignment;
    if (!is_small(all, root, size) || !is_plain_heap(all, root) || !tn_buffer_is_local(all, root) ||
        !tn_buffer_is_replaceable(all, root) || !has_a_frame(all, root))
        return false;
    if (is_measured)
        return tn_buffer_stays(all, root, "an affine map depends on its size");
    int64_t needed = size > alignment ? size : alignment;
    if (needed > *room)
        return tn_buffer_stays(all, root, "the function has used up max-total-size-in-bytes");
    *room -= needed;
    return true;
}

static bool promote_in(void *state, Buffers *all)
{
    (void)state;
    const int64_t *options = all->run->options;
    int64_t room =
        options[options[OPTION_SIZE] > options[OPTION_TOTAL] ? OPTION_SIZE : OPTION_TOTAL];
    const bool *measured = find_measured(all);
    VEC_EACH(const uint32_t, root, all->allocations)
        all->of_root[*root].chosen = choose(all, *root, measured[*root], &room);
    OpIds frees = tn_settle_choice(all);
    /* Backwards, so that slots at the top of a block keep their order. */
    for (uint32_t i = all->allocations.count; i-- > 0;)
        if (all->of_root[all->allocations.at[i]].chosen)
            promote(all, all->allocations.at[i]);
    tn_erase_frees(all->body, frees);
    return true;
}

static bool run(const PassRun *run)
{
    return tn_place(run, (Placer){"stays on the heap", .place = promote_in});
}

const Pass tn_promote_to_stack = {
    .name = "promote-buffers-to-stack",
    .summary = "Turn small buffers that do not escape into stack slots",
    .options = {{"max-alloc-size-in-bytes", .kind = OPTION_COUNT, .fallback = 1024},
                {"max-rank-of-allocated-memref", .kind = OPTION_COUNT, .fallback = 1},
                {"max-total-size-in-bytes", .kind = OPTION_COUNT, .fallback = 1 << 20}},
    .run = run,
    .statistics = {"buffers promoted", "bytes of stack"},
};
