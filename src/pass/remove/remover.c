/* remover.c: takes a function's blocks from the inside out, so that each knows the peaks of those
 * within it, and builds a block's schedule again only after a sweep that has changed it. */
#include "pass/remove/remover.h"

#include "analysis/loops.h"
#include "analysis/stack_use.h"
#include "base/order.h"

/* An op is in the schedule of each block around it, so deeper blocks are left alone. */
enum { DEEPEST_BLOCK = 24, MOST_ROUNDS = 4, LEAST_BYTES_FOR_REMARK = 4096 };

static void note_peak(Buffers *all, int64_t *function_peak, BlockId block, int64_t peak)
{
    OpId op = region_at(all->unit, block_at(all->unit, block)->region)->op;
    uint32_t *place = EXISTS(op) ? tn_index_map_slot(all->arena, &all->op_peaks, op.index) : NULL;
    if (place && !*place) {
        VEC_PUSH(all->arena, all->peaks, 0);
        *place = all->peaks.count;
    }
    int64_t *known = place ? &all->peaks.at[*place - 1] : function_peak;
    *known = max_i64(*known, peak);
}

/* A rewrite leaves frees where they were, and a fresh schedule tells where they now belong. */
static void refresh(Schedule *s)
{
    for (bool is_settled = false;; is_settled = true) {
        arena_reset(s->arena);
        *s = tn_schedule(s->arena, s->turn, s->all, s->block);
        if (is_settled || !tn_settle_lives(s))
            return;
    }
}

static void run_sweep(Schedule *s, Sweep sweep)
{
    for (uint32_t round = 0; round < MOST_ROUNDS; round++) {
        uint32_t before = s->all->rewrites;
        sweep(s);
        bool wants_another = s->wants_another;
        if (s->all->rewrites == before || s->all->only_looks)
            return;
        refresh(s);
        if (!wants_another)
            return;
    }
}

static int64_t rewrite_block(Buffers *all, BlockId block, Job job)
{
    Arena *arena = tn_scratch_open(all->unit->ctx);
    Schedule s = tn_schedule(arena, tn_scratch_open(all->unit->ctx), all, block);
    for (const Sweep *sweep = job.sweeps; sweep && *sweep; sweep++)
        if (!all->only_looks || *sweep != tn_split_buffers)
            run_sweep(&s, *sweep);
    if (job.visit)
        job.visit(&s, job.state);
    int64_t peak = peak_load(&s.loads);
    tn_scratch_close(all->unit->ctx, s.arena);
    return peak;
}

/* The entry and each block that makes a buffer, as arcs from their depths, the deepest last. */
static Arcs find_blocks(const Buffers *all)
{
    const Flow *flow = all->model->flow;
    IndexMap seen = {0};
    Arcs blocks = {0};
    for (uint32_t i = 0; i <= all->allocations.count; i++) {
        BlockId block =
            i ? value_block(all->unit, all->allocations.at[i - 1]->whole) : node_at(flow, 0)->block;
        const Scope *scope = node_at(flow, flow->block_nodes[block.index])->scope;
        const RegionDef *region = tn_region_def(all->unit, scope->region);
        if (scope->depth <= DEEPEST_BLOCK && region &&
            !(region->flags & (REGION_GRAPH | REGION_FIXED)) &&
            !(*tn_index_map_slot(all->arena, &seen, block.index))++)
            VEC_PUSH(all->arena, blocks, (Arc){scope->depth, block.index});
    }
    tn_sort_arcs(blocks);
    return blocks;
}

static void remark_on_buffers(const Buffers *all)
{
    VEC_EACH(Buffer *const, each, all->allocations) {
        const Buffer *buffer = *each;
        OpId op = allocation_of(all, buffer);
        if (!buffer->merged_into && buffer->bytes >= LEAST_BYTES_FOR_REMARK && EXISTS(op) &&
            !op_is_erased(all->unit, op) && !ref_exists(op_def(all->unit, op)->callee))
            tn_op_report(all->unit, op, SEVERITY_REMARK, "this buffer stays: %s",
                         buffer->obstacle ? buffer->obstacle : "no rewrite of this pass fits it");
    }
}

static void note_taken_arguments(Buffers *all, bool *taken)
{
    BlockId entry = node_at(all->model->flow, 0)->block;
    for (uint32_t i = 0; i < block_argument_count(all->unit, entry); i++) {
        const Buffer *buffer = tn_buffer_of(all, block_argument(all->unit, entry, i));
        taken[i] = buffer && buffer->is_taken;
    }
}

static bool has_structured_ops(const Unit *u)
{
    FOR_EACH_OP_WITH(op, u, FEATURE_IS_KERNEL)
        if (op_def(u, op)->regions.count && !op_def(u, op)->is_users)
            return true;
    return false;
}

static bool is_scalar(const Unit *u, OpId allocation)
{
    const Type *type = op_result_count(u, allocation) ? op_result_type(u, allocation, 0) : NULL;
    return !type || !type_is_memref(type) || (type->kind == TYPE_MEMREF && !type_rank(type));
}

bool tn_may_have_rewrites(const Unit *body)
{
    bool allocates = false, has_array = false, has_kernel = false, has_loop = false;
    if (!body || !(body->features & FEATURE_ALLOCATES))
        return false;
    FOR_EACH_OP_WITH(op, body, FEATURE_ALLOCATES | FEATURE_IS_KERNEL | FEATURE_HAS_REGIONS) {
        const OpDef *def = op_def(body, op);
        if (def->features & FEATURE_ALLOCATES) {
            allocates = true;
            has_array = has_array || !is_scalar(body, op);
        }
        has_kernel |= def->kernel.subscripts.hook != NULL;
        has_loop = has_loop || (def->regions.count && tn_def_is_loop(def));
        if ((allocates && has_kernel) || (has_array && has_loop))
            return true;
    }
    return false;
}

uint32_t tn_run_sweeps(Remover *r, uint32_t function, Unit *body, Job job)
{
    Model *model = tn_model_open(r->program, body, op_region(body->parent, body->owner, 0));
    Arena *arena = tn_scratch_open(body->ctx);
    Buffers all = {r->run,
                   arena,
                   model,
                   body,
                   .callee_peaks = r->peaks,
                   .minds_alignment = r->minds_alignment,
                   .module_has_frees = r->module_has_frees,
                   .serves_write_only = r->serves_write_only[function],
                   .has_structured_ops = has_structured_ops(body),
                   .only_looks = job.only_looks};
    tn_find_buffers(&all, job.guarantees);
    Arcs blocks = all.model->forks || unit_restores_stack(body) ? (Arcs){0} : find_blocks(&all);
    int64_t peak = 0;
    while (blocks.count) {
        BlockId block = {VEC_POP(blocks).to};
        note_peak(&all, &peak, block, rewrite_block(&all, block, job));
    }
    if (job.sweeps && !job.only_looks) {
        r->peaks[function] = peak;
        r->run->counts[COUNT_REWRITES] += all.rewrites;
        tn_restate_strided_copies(&all);
    }
    if (job.taken)
        note_taken_arguments(&all, job.taken);
    if (job.makes_remarks && body->ctx->remarks)
        remark_on_buffers(&all);
    tn_scratch_close(body->ctx, arena);
    tn_model_close(model);
    return all.rewrites;
}
