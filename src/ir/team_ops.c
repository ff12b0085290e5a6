/* team_ops.c: shares the ops of a module, for work that only reads them. */
#include "ir/edit.h"
#include "ir/team.h"

typedef struct {
    const Unit *unit;
    OpIds ops;
    OpsTask task;
    void *data;
} Listing;

static void bind_bodies(const Unit *u, OpId op, Context *ctx)
{
    Unit *body = op_extra(u, op)->body;
    if (!body)
        return;
    unit_bind(body, ctx);
    for (OpId inner = {0}; body->has_inner_units && EXISTS(inner = unit_next_op(body, inner));)
        bind_bodies(body, inner, ctx);
}

static uint32_t weigh_op(void *data, uint32_t item)
{
    const Listing *listing = data;
    const Unit *body = op_extra(listing->unit, listing->ops.at[item])->body;
    return body ? body->ops.limit : 0;
}

static void run_on_ops(Context *helper, void *data, Span items)
{
    const Listing *listing = data;
    Unit view = *listing->unit;
    view.ctx = helper;
    OpIds ops = {listing->ops.at + items.first, items.count, items.count};
    VEC_EACH(const OpId, op, ops)
        bind_bodies(&view, *op, helper);
    listing->task(&view, ops, listing->data);
    VEC_EACH(const OpId, op, ops)
        bind_bodies(&view, *op, listing->unit->ctx);
}

bool tn_share_ops(const Unit *u, OpsTask task, void *data)
{
    if (!u->has_inner_units || u->values.limit != 1 || u->blocks.limit != 2 ||
        !tn_may_share(u->ctx, u->module))
        return false;
    Arena *scratch = tn_scratch_open(u->ctx);
    Listing listing = {u, .task = task, .data = data};
    FOR_EACH_OP(op, u, (BlockId){1})
        VEC_PUSH(scratch, listing.ops, op);
    bool shared =
        tn_share(u->ctx, (Workload){u->module, listing.ops.count, weigh_op, run_on_ops, &listing});
    tn_scratch_close(u->ctx, scratch);
    tn_team_rest(u->ctx);
    return shared;
}
