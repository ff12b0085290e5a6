/* stack.c: turns small heap buffers into stack slots.
 * A slot is made once for each run of its frame, never once for each iteration: lowering a loop to
 * branches does not give its stack memory back, whatever the loop op promises. */
#include "analysis/exact_access.h"
#include "base/order.h"
#include "pass/place/buffers.h"
#include "pass/place/passes.h"

enum { OPTION_SIZE, OPTION_RANK, OPTION_TOTAL, OPTION_NO_REENTRY, OPTION_TAKE };
enum { TAKE_SMALL, TAKE_VALUES, TAKE_ARENAS };
enum { COUNT_PROMOTED, COUNT_BYTES };

/* What a buffer that is sized by ranks is taken to need, for each dimension. */
enum { USUAL_RANK = 8 };

/* By default a chain of calls gets room for this many of the largest buffers, by what is taken. At
 * the default size the first is half of the 128 KiB that musl gives a thread. The pipeline takes
 * both of the others, which come to 16 KiB. */
static const int64_t BUFFERS_IN_A_CHAIN[] = {64, 4, 12};
enum { NOT_GIVEN = -1, MOST_BYTES_IN_A_CHAIN = 1 << 20 };

/* A frame that may be on the stack many times over gets only what it would have spent on keeping
 * the descriptor of one heap buffer across a call. */
enum { MOST_BYTES_IF_REENTERED = 64 };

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
    return is_sized_by_ranks(all, root)
               ? tn_buffer_size(all->model, buffer_value(all, root), USUAL_RANK).number
               : tn_buffer_bytes(all, root);
}

/* A task or a kernel has a stack of its own. The body of a parallel loop may not. */
static bool has_own_stack(const Buffers *all, uint32_t after)
{
    OpId op = node_at(all->flow, after)->op;
    return op_has_trait(all->unit, op, TRAIT_STACK_SCOPE) &&
           !op_has_trait(all->unit, op, TRAIT_LOOP) && op_region_count(all->unit, op) == 1;
}

/* The top of a frame also comes before every saved mark, so no restore ends a slot there. */
static bool can_stay_in_place(const Buffers *all, uint32_t root)
{
    const Nest *nest = buffer_nest(all, root);
    return nest->loop == NO_NODE && nest->frame == NO_NODE && !all->nesting.is_irreducible &&
           !all->restores_stack;
}

/* An arena counts as small if each buffer in it is. */
static int64_t largest_part(const Buffers *all, uint32_t root, int64_t size)
{
    const Unit *u = all->unit;
    int64_t largest = 0;
    FOR_EACH_USE(use, u, buffer_value(all, root)) {
        if (tn_def_effect(op_def(u, use->user), EFFECT_FREE))
            continue;
        if (!op_plays(u, use->user, "view"))
            return size;
        Size part = tn_buffer_size(all->model, op_result(u, use->user, 0), 0);
        largest = max_i64(largest, min_i64(part.most, size));
    }
    return largest;
}

static bool is_small(const Buffers *all, uint32_t root, int64_t size)
{
    bool by_ranks = is_sized_by_ranks(all, root);
    if (size == DYNAMIC || (by_ranks && !can_stay_in_place(all, root)))
        return tn_buffer_stays(all, root, "its size is not known");
    if (all->run->options[OPTION_TAKE] == TAKE_ARENAS)
        size = largest_part(all, root, size);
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
    if (all->frame->is_recursive)
        return tn_buffer_stays(all, root, "the stack would grow with the depth of recursion");
    if (opaque != NO_NODE && !has_own_stack(all, opaque))
        return tn_buffer_stays(all, root, "it is in a region that may run in parallel");
    if (opaque == NO_NODE && !op_has_trait(all->unit->parent, all->unit->owner, TRAIT_STACK_SCOPE))
        return tn_buffer_stays(all, root, "its function is no stack scope");
    /* With no free to end it, unseen code may go on using each iteration's buffer. */
    uint32_t flags = all->model->escapes[root].flags;
    if (flags & ESCAPE_EXPOSED && !(flags & ESCAPE_FREED) &&
        (buffer_nest(all, root)->loop != NO_NODE || all->nesting.is_irreducible))
        return tn_buffer_stays(all, root, "unseen code may still use it in the next iteration");
    return !tn_is_loop_carried(all->model, root) ||
           tn_buffer_stays(all, root, "the next iteration may still use it");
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

/* Its elements may be viewed as wider ones, for which the heap would have been aligned. */
static int64_t alignment_for(const Buffers *all, uint32_t root)
{
    return max_i64(root_alignment(root_at(all->roots, root)),
                   tn_natural_alignment(all->model, buffer_type(all, root), MALLOC_ALIGNMENT));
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
            size = tn_build_constant(&b, u->ctx->index_type,
                                     tn_dimension(all->model, size, NO_DIMENSION).number);
        VEC_PUSH(all->arena, sizes, size);
    }
    ValueId old = buffer_value(all, root);
    Resource stack = {.allocate = tn_role(&b, "slot")->name};
    tn_value_take_over(u, old,
                       tn_build_allocation(&b, (Allocator){.resource = &stack}, value_type(u, old),
                                           sizes, alignment_for(all, root)));
    tn_op_erase(u, op);
}

static int64_t room_in_a_chain(const int64_t *options)
{
    int64_t largest = options[OPTION_SIZE], total = options[OPTION_TOTAL];
    if (total == NOT_GIVEN)
        total = min_i64(min_i64(largest, MOST_BYTES_IN_A_CHAIN) *
                            BUFFERS_IN_A_CHAIN[options[OPTION_TAKE]],
                        MOST_BYTES_IN_A_CHAIN);
    return max_i64(total, largest);
}

static bool has_constant_subscripts(const Unit *u, OpId op, OpAccess access)
{
    for (uint32_t i = 0; i < access.indices.count; i++)
        if (tn_value_number(u, op_operand(u, op, access.indices.first + i)) == DYNAMIC)
            return false;
    return true;
}

/* An access that is out of bounds may be one that never runs, but it keeps its slot whole. */
static bool is_in_bounds(const Unit *u, OpId op, OpAccess access)
{
    const Type *type = value_type(u, access.address);
    for (uint32_t dim = 0; dim < type_rank(type); dim++) {
        const Attr *expr = access.map ? access.map->items[dim] : NULL;
        int64_t subscript = !expr
                                ? tn_value_number(u, op_operand(u, op, access.indices.first + dim))
                            : expr->kind == AFFINE_CONSTANT ? expr->number
                                                            : DYNAMIC;
        if (subscript < 0 || subscript >= type->ints[dim])
            return false;
    }
    return true;
}

/* Whether --sroa and --mem2reg are sure to turn it into values, so that it takes no room. */
static bool becomes_values(const Buffers *all, uint32_t root)
{
    const Unit *u = all->unit;
    const Type *type = buffer_type(all, root);
    FOR_EACH_USE(use, u, buffer_value(all, root)) {
        OpAccess access = tn_access_of(u, use->user);
        uint32_t time = all->flow->op_times[use->user.index];
        bool is_exact = (access.kind == ACCESS_LOAD || access.kind == ACCESS_STORE) &&
                        !access.wide && SAME(access.address, buffer_value(all, root)) && time &&
                        nest_of(all, time)->opaque == buffer_nest(all, root)->opaque &&
                        is_in_bounds(u, use->user, access);
        if (!is_exact && !tn_def_effect(op_def(u, use->user), EFFECT_FREE))
            return false;
    }
    return !memref_layout(type) && !tn_dynamic_size_count(type);
}

/* A scalar that is only loaded and stored ends up in a register, and not in the frame. */
static bool is_scalar_variable(const Buffers *all, uint32_t root)
{
    const Type *type = buffer_type(all, root);
    return tn_element_count(type) == 1 && type->type->kind != TYPE_VECTOR &&
           becomes_values(all, root);
}

/* By root: some use is sure to keep it in memory. Its views' uses count too. */
static const bool *find_buffers_in_memory(const Buffers *all)
{
    const Unit *u = all->unit;
    bool *stays = ARENA_ARRAY(all->arena, bool, all->roots->all.count);
    VEC_EACH(const ValueId, value, all->roots->values) {
        FOR_EACH_USE(use, u, *value) {
            const OpDef *def = op_def(u, use->user);
            OpAccess access = tn_access_of(u, use->user);
            bool is_single = tn_element_count(value_type(u, *value)) == 1;
            stays[root_of(all->roots, *value)] |=
                access.kind != ACCESS_NONE
                    ? access.kind != ACCESS_FILL && !is_single &&
                          !has_constant_subscripts(u, use->user, access)
                    : ref_exists(def->callee) || op_region_count(u, use->user);
        }
    }
    return stays;
}

/* `own` counts the bytes that this function's frame has taken of MOST_BYTES_IF_REENTERED. */
static bool take_room(Buffers *all, uint32_t root, int64_t *own)
{
    const int64_t *options = all->run->options;
    if (options[OPTION_TAKE] == TAKE_VALUES && becomes_values(all, root))
        return true;
    int64_t alignment = alignment_for(all, root);
    int64_t needed = (max_i64(expected_size(all, root), 1) + alignment - 1) / alignment * alignment;
    bool may_repeat = all->frame->may_be_reentered && !options[OPTION_NO_REENTRY] &&
                      !is_scalar_variable(all, root);
    if (may_repeat && needed > MOST_BYTES_IF_REENTERED - *own)
        return tn_buffer_stays(all, root,
                               "external code may call its function again; try assume-no-reentry");
    if (!tn_frame_grow(all->frame, needed, room_in_a_chain(options)))
        return tn_buffer_stays(all, root,
                               "the function and its callees have used up max-total-size-in-bytes");
    *own += may_repeat ? needed : 0;
    return true;
}

/* A slot is given only its sizes, and a layout's symbols are operands too. */
static bool takes_only_sizes(const Buffers *all, uint32_t root)
{
    return op_operand_count(all->unit, buffer_op(all, root)) ==
               tn_dynamic_size_count(buffer_type(all, root)) ||
           tn_buffer_stays(all, root, "it has an operand that is no size");
}

/* Inside a region, MLIR takes a heap buffer's size for a valid symbol, but not a slot's. */
static bool can_promote(Buffers *all, uint32_t root)
{
    if (!is_small(all, root, expected_size(all, root)) || !is_plain_heap(all, root) ||
        !tn_buffer_is_local(all, root) || !tn_buffer_is_replaceable(all, root) ||
        !takes_only_sizes(all, root) || !tn_buffer_may_outlast_loop(all, root) ||
        !has_a_frame(all, root))
        return false;
    if (buffer_has_odd_alignment(all, root))
        return tn_buffer_stays(all, root, "a slot could not keep its alignment");
    return !tn_buffer_is_measured(all, root) ||
           tn_buffer_stays(all, root, "an affine map depends on its size");
}

static bool promote_in(void *state, Buffers *all)
{
    (void)state;
    int64_t own = 0;
    const bool *stays_in_memory =
        all->run->options[OPTION_TAKE] == TAKE_VALUES ? find_buffers_in_memory(all) : NULL;
    VEC_EACH(const uint32_t, root, all->allocations) {
        /* A buffer of a thread or a task cannot share its function's arena. */
        bool is_wanted = !stays_in_memory || !stays_in_memory[*root] ||
                         buffer_nest(all, *root)->opaque != NO_NODE;
        all->chosen[*root] = is_wanted && can_promote(all, *root) && take_room(all, *root, &own);
    }
    OpIds frees = tn_settle_choice(all);
    /* Backwards, so that slots at the top of a block keep their order. */
    for (uint32_t i = all->allocations.count; i-- > 0;)
        if (all->chosen[all->allocations.at[i]])
            promote(all, all->allocations.at[i]);
    tn_erase_frees(all->model->unit, frees);
    return true;
}

/* A remark needs the model, to say why a buffer stays. An element takes at least a byte. */
static bool may_be_small(const PassRun *run, const Unit *u, OpId allocation)
{
    if (run->ctx->remarks || op_result_count(u, allocation) != 1)
        return run->ctx->remarks;
    const Type *type = op_result_type(u, allocation, 0);
    int64_t most = run->options[OPTION_TAKE] == TAKE_ARENAS ? room_in_a_chain(run->options)
                                                            : run->options[OPTION_SIZE];
    return type->kind == TYPE_MEMREF && tn_element_count(type) <= most &&
           !tn_op_is_slot(u, allocation);
}

static Start start(const PassRun *run, Program *program)
{
    return tn_start_placing(run, program,
                            (Placer){"stays on the heap", .place = promote_in, .needs_frames = true,
                                     .wants = may_be_small});
}

static const char *const TAKES[] = {"small", "values", "arenas", NULL};
static const char *const FALSE_BY_DEFAULT[] = {"false", "true", NULL};

const Pass tn_promote_to_stack = {
    .name = "promote-buffers-to-stack",
    .summary = "Turn small buffers that do not escape into stack slots",
    .options = {{"max-alloc-size-in-bytes", .kind = OPTION_COUNT, .fallback = 1024},
                {"max-rank-of-allocated-memref", .kind = OPTION_COUNT, .fallback = 1},
                {"max-total-size-in-bytes", .kind = OPTION_COUNT, .fallback = NOT_GIVEN},
                {"assume-no-reentry", .choices = FALSE_BY_DEFAULT},
                {"take", .choices = TAKES}},
    .by_function =
        &(const FunctionPass){start, tn_place, .sees_all_functions = true, .only_places = true},
    .statistics = {"buffers promoted", "bytes of stack"},
};
