/* arena.c: puts a plan into the IR.
 *
 *     %a = memref.alloc() : memref<4xf32>    ->    %arena = memref.alloc() : memref<80xi8>
 *     %b = memref.alloc() : memref<8xi64>          %a = memref.view %arena[64][] : ...
 *                                                  %b = memref.view %arena[0][] : ...
 *                                                  memref.dealloc %arena : memref<80xi8> */
#include "ir/verify.h"
#include "pass/build_function.h"
#include "pass/place/plan.h"

/* The op of the function's own region that runs at this time, or holds what does. */
static OpId outermost_op(const Flow *flow, uint32_t time)
{
    const Node *node = node_at(flow, node_of_time(flow, time));
    OpId op = EXISTS(flow->moments.at[time].op) ? flow->moments.at[time].op : node->op;
    while (node->scope->depth) {
        node = node_at(flow, node->scope->after);
        op = node->op;
    }
    return op;
}

/* As late in the entry block as comes before every view. */
static Cursor start_of(const Buffers *all, const Plan *plan)
{
    const Unit *u = all->unit;
    BlockId entry = node_at(all->flow, 0)->block;
    OpId first = outermost_op(all->flow, root_at(all->roots, plan->tenants.at[0].root)->time);
    return cursor_before(u, SAME(op_at(u, first)->block, entry) ? first : block_at(u, entry)->last);
}

static Cursor end_of_block(const Buffers *all, BlockId block)
{
    const Unit *u = all->unit;
    OpId last = block_at(u, block)->last;
    bool may_end = op_has_trait(u, last, TRAIT_TERMINATOR) || !op_has_trait(u, last, TRAIT_DEFINED);
    return may_end ? cursor_before(u, last) : cursor_at_end(block);
}

/* With branches it is freed at each exit, and deallocation can do better afterwards. */
static void free_arena(const Buffers *all, const Plan *plan, Builder b, ValueId arena)
{
    const Unit *u = all->unit;
    RegionId body = node_at(all->flow, 0)->scope->region;
    OpId last_user = outermost_op(all->flow, plan->last_time);
    FOR_EACH_BLOCK(block, u, body) {
        OpId last = block_at(u, block)->last;
        if (!all->flow->op_times[last.index] || op_successor_count(u, last))
            continue;
        bool is_straight = !region_has_many_blocks(u, body) && !SAME(last_user, last);
        b.at = is_straight ? cursor_after(u, last_user) : end_of_block(all, block);
        tn_build_free(&b, plan->allocator, arena);
    }
}

static ValueId allocate(Builder *b, Request request)
{
    return tn_build_allocation(b, request.allocator, request.type, (ValueIds){0},
                               request.alignment);
}

static ValueId add_global(Planner *planner, Builder *b, uint32_t function, Request request)
{
    Context *ctx = planner->run->ctx;
    const Function *code = &planner->program->calls.functions.at[function];
    const Attr *name =
        tn_fresh_symbol(&planner->program->calls.symbols, (OpRef){code->unit, code->op}, "arena");
    OpId global = tn_build_private_global((OpRef){code->unit, code->op}, name, request.type, NULL);
    tn_op_set_named_attr(code->unit, global, text_of("alignment"),
                         tn_integer_attr(ctx, ctx->i64_type, request.alignment));
    return tn_build_global_address(b, name, request.type);
}

static ValueId add_argument(Planner *planner, uint32_t function, Request request)
{
    Arena *arena = planner->run->scratch;
    const Function *code = &planner->program->calls.functions.at[function];
    uint32_t signature = op_def(code->unit, code->op)->signature.index;
    const Type *old = op_attr(code->unit, code->op, signature);
    Types inputs = {0};
    for (uint32_t i = 0; i <= function_input_count(old); i++)
        VEC_PUSH(arena, inputs,
                 i < function_input_count(old) ? function_input(old, i) : request.type);
    tn_op_set_attr(code->unit, code->op, signature,
                   tn_function_type(planner->run->ctx, inputs, tn_function_results(old)));
    tn_pad_attr_list(code->unit, code->op, "arg_attrs", 1);
    VEC_PUSH(arena, planner->by_function[function].requests, request);
    return tn_block_add_argument(code->body, op_entry_block(code->unit, code->op, 0), request.type);
}

static void make_view(const Buffers *all, uint32_t root, ValueId arena, int64_t offset)
{
    Unit *u = all->unit;
    OpId op = buffer_op(all, root);
    Builder b = {u, cursor_before(u, op), op};
    ValueId shift = tn_named(&b, tn_build_constant(&b, u->ctx->index_type, offset), "offset");
    ValueIds groups[] = {one_value(&arena), one_value(&shift), {0}};
    Span sizes = tn_allocation_sizes(u, op);
    for (uint32_t i = 0; i < sizes.count; i++)
        VEC_PUSH(all->arena, groups[2], op_operand(u, op, sizes.first + i));
    const Type *type = value_type(u, buffer_value(all, root));
    OpId view = tn_build(&b, tn_role(&b, "view"), groups, COUNT_OF(groups), one_type(&type), NULL);
    tn_value_take_over(u, buffer_value(all, root), op_result(u, view, 0));
}

void tn_build_arena(Planner *planner, Buffers *all, const Plan *plan, Storage storage)
{
    Context *ctx = all->unit->ctx;
    Request request = {plan->allocator, arena_type(ctx, plan->allocator, plan->packing.height),
                       plan->alignment};
    Builder b = {all->unit, start_of(all, plan), buffer_op(all, plan->tenants.at[0].root)};
    ValueId arena = storage == STORAGE_GLOBAL     ? add_global(planner, &b, all->function, request)
                    : storage == STORAGE_ARGUMENT ? add_argument(planner, all->function, request)
                                                  : allocate(&b, request);
    tn_named(&b, arena, "arena");
    if (storage == STORAGE_HEAP)
        free_arena(all, plan, b, arena);
    VEC_EACH(const Tenant, tenant, plan->tenants)
        make_view(all, tenant->root, arena, plan->items.at[tenant->item].offset);
}

/* Each is a buffer like any other, so it becomes a part of the caller's own arena. */
static void supply(Unit *u, OpId call, Request request)
{
    Builder b = {u, cursor_before(u, call), call};
    ValueId arena = tn_named(&b, allocate(&b, request), "callee_arena");
    tn_op_add_operands(u, call, op_def(u, call)->arguments, one_value(&arena));
    tn_pad_attr_list(u, call, "arg_attrs", 1);
    b.at = cursor_after(u, call);
    tn_build_free(&b, request.allocator, arena);
}

void tn_supply_arenas(Planner *planner, uint32_t function)
{
    Unit *u = planner->program->calls.functions.at[function].body;
    FOR_EACH_OP_IN_UNIT(op, u) {
        uint32_t callee = ref_exists(op_def(u, op)->callee)
                              ? tn_callee(&planner->program->calls, u, op)
                              : NO_NODE;
        if (callee == NO_NODE)
            continue;
        VEC_EACH(const Request, request, planner->by_function[callee].requests)
            supply(u, op, *request);
    }
}
