/* handles.c: finds the flags and addresses that can bear on a free, by walking back from the ops
 * that must be followed. An op with regions that holds none of these is idle: it is one step, and
 * no path is followed through it. */
#include "analysis/effects.h"
#include "base/order.h"
#include "inspect/report/survey.h"

/* Past this, the last times alone say what is live, which keeps more and is still right. */
enum { MAX_LIVE_TABLE = 1 << 23 };

typedef struct {
    Arena *arena;
    Survey *survey;
    const Unit *unit;
    const Flow *flow;
    bool *is_marked; /* This is by op. */
    ValueIds work;
    Arcs reads; /* Each leads from a handle to a time when an op has it. */
} Finder;

static void want(Finder *f, ValueId value)
{
    if (!EXISTS(value) || EXISTS(f->survey->handles[value.index]))
        return;
    const Type *type = value_type(f->unit, value);
    if (type != f->unit->ctx->bool_type && type != f->unit->ctx->index_type)
        return;
    f->survey->handles[value.index] = value;
    VEC_PUSH(f->arena, f->work, value);
}

static void want_operands(Finder *f, OpId op)
{
    for (uint32_t i = 0; i < op_operand_count(f->unit, op); i++)
        want(f, op_operand(f->unit, op, i));
}

static void want_branches(Finder *f, RegionId region)
{
    FOR_EACH_BLOCK(block, f->unit, region)
        if (EXISTS(block_at(f->unit, block)->last))
            want(f, deciding_flag(f->unit, block_at(f->unit, block)->last));
}

static void mark_busy(Finder *f, OpId op)
{
    const Unit *u = f->unit;
    for (; EXISTS(op) && !f->is_marked[op.index]; op = op_parent(u, op)) {
        f->is_marked[op.index] = f->survey->is_busy[op.index] = true;
        want(f, deciding_flag(u, op));
        for (uint32_t i = 0; node_after(f->flow, op) && i < op_region_count(u, op); i++)
            want_branches(f, op_region(u, op, i));
    }
}

static void want_inputs(Finder *f, const Node *node, uint32_t place)
{
    LIST_EACH(before, node_predecessors(f->flow, node->meet))
        if (place < node_at(f->flow, before)->passed.count)
            want(f, node_passed(f->flow, before, place));
}

static void follow_back(Finder *f, ValueId value)
{
    const Unit *u = f->unit;
    uint32_t time = tn_flow_time_of(f->flow, value), place = value_at(u, value)->place;
    OpId op = value_defining_op(u, value);
    if (!time)
        return;
    const Node *node = node_at(f->flow, node_of_time(f->flow, time));
    if (time == node->start && node->params.count) {
        uint32_t first = value_at(u, node_param(f->flow, node, 0))->place;
        if (place < first)
            return;
        mark_busy(f, EXISTS(op) ? op : region_at(u, node->scope->region)->op);
        want_inputs(f, node, place - first);
    } else if (EXISTS(op)) {
        const Alias *alias = tn_alias_of_result(u, op, place);
        f->survey->loads_flags |=
            ref_exists(op_def(u, op)->load.value) && value_type(u, value) == u->ctx->bool_type;
        if (logic_of(u, op) != NO_TRUTH_TABLE || (alias && alias->kind != ALIAS_VIEW)) {
            mark_busy(f, op);
            want_operands(f, op);
        }
    }
}

static void find_handles(Finder *f)
{
    Survey *survey = f->survey;
    want_branches(f, node_at(f->flow, 0)->scope->region);
    for (uint32_t root = 1; root < survey->roots->all.count; root++)
        if (EXISTS(survey->handles[root_at(survey->roots, root)->value.index]))
            follow_back(f, root_at(survey->roots, root)->value);
    for (uint32_t time = 1; time < f->flow->moments.count; time++) {
        OpId op = f->flow->moments.at[time].op;
        if (!EXISTS(op))
            continue;
        const OpDef *def = op_def(f->unit, op);
        if (survey->is_busy[op.index] || ref_exists(def->returns))
            mark_busy(f, op);
        if (def->traits & TRAIT_FREES_SET || ref_exists(def->returns))
            want_operands(f, op);
    }
    while (f->work.count)
        follow_back(f, VEC_POP(f->work));
}

static void keep(Finder *f, ValueId value, uint32_t time)
{
    ValueId handle = f->survey->handles[value.index];
    if (EXISTS(handle))
        VEC_PUSH(f->arena, f->reads, (Arc){handle.index, f->survey->step_times[time]});
}

/* Passing a buffer on, making a view of it or freeing it needs nothing of what it holds. */
static bool uses_contents(const Finder *f, OpId op, uint32_t operand, const Node *node)
{
    const Unit *u = f->unit;
    const OpDef *def = op_def(u, op);
    if (tn_effect_on(u, op, EFFECT_READ, operand_port(operand)) ||
        tn_effect_on(u, op, EFFECT_WRITE, operand_port(operand)))
        return true;
    if (op_successor_count(u, op) || def->traits & TRAIT_FREES_SET ||
        tn_effect_on(u, op, EFFECT_FREE, operand_port(operand)) ||
        (SAME(node_sender(node), op) && span_holds(node->passed, operand)))
        return false;
    return !def->aliases.count || tn_op_captures(u, op, operand);
}

/* `step` is the op's own time, or that of the outermost idle op around it. */
static void note_operands(Finder *f, OpId op, const Node *node, uint32_t step)
{
    for (uint32_t i = 0; i < op_operand_count(f->unit, op); i++) {
        ValueId operand = op_operand(f->unit, op, i), handle = f->survey->handles[operand.index];
        if (!EXISTS(handle))
            continue;
        keep(f, operand, step);
        if (value_type(f->unit, operand)->kind > TYPE_INDEX && uses_contents(f, op, i, node))
            f->survey->is_accessed[root_of(f->survey->roots, operand)] = f->survey->is_step[step] =
                true;
    }
}

static void note_uses(Finder *f)
{
    const Flow *flow = f->flow;
    uint32_t *idle_times = ARENA_ARRAY(f->arena, uint32_t, f->unit->ops.limit);
    for (uint32_t time = 1; time < flow->moments.count; time++) {
        OpId op = flow->moments.at[time].op;
        const Node *node = node_at(flow, node_of_time(flow, time));
        OpId holder =
            node->kind == NODE_JUNCTION ? node->op : region_at(f->unit, node->scope->region)->op;
        uint32_t around = idle_times[holder.index];
        f->survey->step_times[time] = around ? around : time;
        for (uint32_t i = 0; time == node->end && i < node->passed.count; i++)
            keep(f, op_operand(f->unit, node_sender(node), node->passed.first + i), time);
        if (!EXISTS(op))
            continue;
        idle_times[op.index] = around || f->survey->is_busy[op.index] ? around : time;
        note_operands(f, op, node, f->survey->step_times[time]);
    }
}

/* A range that goes into a node has lasted to the end of each node before it. */
static void find_live_ranges(Finder *f)
{
    size_t values = f->unit->values.limit, cells = values * f->flow->nodes.count;
    bool *table = f->survey->is_live =
        cells > MAX_LIVE_TABLE ? NULL : ARENA_ARRAY(f->arena, bool, cells);
    Lists reads = tn_lists_forward(f->arena, f->unit->values.limit, f->reads);
    Liveness live = tn_liveness(f->arena, f->flow);
    for (ValueId handle = {1}; handle.index < values; handle.index++) {
        IndexList times = list_of(&reads, handle.index);
        uint32_t defined = times.count ? tn_flow_time_of(f->flow, handle) : 0;
        uint32_t *last = &f->survey->last_times[handle.index];
        /* What an idle op defines is read at the op's time, and is in no state. */
        if (!defined || times.at[0] < defined)
            continue;
        if (table) {
            tn_live_range(&live, defined, times);
            table[node_of_time(f->flow, defined) * values + handle.index] = true;
        } else {
            tn_live_outline(&live, defined, times, defined);
        }
        *last = times.at[times.count - 1];
        VEC_EACH(const uint32_t, node, live.live_in) {
            LIST_EACH(before, node_predecessors(f->flow, *node))
                *last = max_u32(*last, node_at(f->flow, before)->end);
            if (table)
                table[*node * values + handle.index] = true;
        }
    }
}

void tn_survey_handles(Reporting *program, Survey *survey)
{
    Arena *arena = program->arena;
    const Unit *u = survey->unit;
    Finder f = {arena, survey, u, survey->flow,
                .is_marked = ARENA_ARRAY(arena, bool, u->ops.limit)};
    survey->last_times = ARENA_ARRAY(arena, uint32_t, u->values.limit);

    survey->step_times = ARENA_ARRAY(arena, uint32_t, survey->flow->moments.count);
    survey->is_accessed = ARENA_ARRAY(arena, bool, survey->roots->all.count);
    find_handles(&f);
    note_uses(&f);
    find_live_ranges(&f);
}
