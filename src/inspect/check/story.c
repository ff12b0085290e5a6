/* story.c: tells a path as notes. */
#include "analysis/loops.h"
#include "inspect/check/explore.h"

/* Of a longer run of branches, only the first and the last few are shown. */
enum { MOST_BRANCHES = 12 };

/* Regions have no names, so one among several is shown by its first op. */
static Note way_into_region(const Machine *m, const Node *node, OpId op)
{
    const Unit *u = m->unit;
    bool is_loop = tn_def_is_loop(op_def(u, op));
    if (node->kind == NODE_AFTER)
        return (Note){{u, op}, is_loop ? "the loop ends" : "this op ends"};
    if (is_loop || op_region_count(u, op) == 1)
        return (Note){{u, op}, is_loop ? "the loop's body runs" : "this op's region runs"};
    OpId first = tn_node_first(m->flow, node);
    if (EXISTS(first) && op_at(u, first)->offset > op_at(u, op)->offset)
        return (Note){{u, first}, "the region that starts here is chosen"};
    return (Note){{u, op}, "an empty region of this op is chosen"};
}

static const char *way_to_block(const Machine *m, uint32_t edge)
{
    Arena *arena = m->q->checker->arena;
    BlockId block = node_at(m->flow, node_successors(m->flow, edge).at[0])->block;
    const char *name = EXISTS(block) ? block_at(m->unit, block)->name : NULL;
    if (!name)
        return tn_text_format(arena, "this branches to its successor #%u",
                              node_at(m->flow, edge)->place)
            .at;
    return tn_text_format(arena, "this branches to ^%.*s", (int)name_at(name).size, name).at;
}

/* A note with no text if control had no choice, or none that matters. */
static Note branch_into(const Machine *m, uint32_t index)
{
    const Unit *u = m->unit;
    const Node *node = node_at(m->flow, index);
    IndexList before = node_predecessors(m->flow, index);
    if (before.count != 1 || node_successors(m->flow, before.at[0]).count < 2)
        return (Note){0};
    const Node *from = node_at(m->flow, before.at[0]);
    OpId op = from->kind == NODE_JUNCTION ? from->op : from->last;
    bool truth = false;
    if (from->kind == NODE_JUNCTION && node->kind == NODE_AFTER &&
        (tn_is_inert(m, op) || tn_op_runs_later(op_def(u, op))))
        return (Note){0};
    if (EXISTS(tn_guard_of(m, index, &truth)) && !tn_def_is_loop(op_def(u, op)))
        return (Note){{u, op}, truth ? "the condition is true" : "the condition is false"};
    if (from->kind == NODE_JUNCTION)
        return way_into_region(m, node, op);
    return (Note){{u, op},
                  node->kind == NODE_EDGE ? way_to_block(m, index) : "this branch is taken"};
}

static Note change_at(const Machine *m, const Stop *stop)
{
    OpId op = tn_flow_op_near(m->flow, stop->step->time);
    bool is_at_op = EXISTS(op_at_time(m->flow, stop->step->time));
    bool is_call = ref_exists(op_def(m->unit, op)->callee);
    OpRef at = {m->unit, op};
    if (!stop->gives_birth && !stop->frees)
        return (Note){at, "this task uses it"};
    if (stop->gives_birth && stop->frees)
        return (Note){at, "this call allocates the buffer, and frees it"};
    if (stop->gives_birth)
        return (Note){at, tn_def_effect(op_def(m->unit, op), EFFECT_ALLOCATE)
                              ? "the buffer is allocated here"
                              : "the buffer comes from here"};
    if (op_has_trait(m->unit, op, TRAIT_STACK_RESTORE) && is_at_op)
        return (Note){at, "this op ends the slot"};
    return (Note){at, !is_at_op ? "its stack scope ends here"
                      : is_call ? "this call frees it"
                                : "it is freed here"};
}

/* Where the focus is born. Without a birth it is an argument's, and the whole path counts. */
static uint32_t start_of_story(Path path)
{
    for (uint32_t i = 0; i < path.count; i++)
        if (path.at[i].gives_birth)
            return i;
    return 0;
}

static uint32_t last_task(Path path)
{
    for (uint32_t i = path.count; i-- > 0;)
        if (path.at[i].starts_task)
            return i;
    return path.count;
}

Notes tn_tell_path(const Machine *m, Path path, Fault fault)
{
    Arena *arena = m->q->checker->arena;
    Notes notes = {0};
    uint32_t start = start_of_story(path), total = 0, shown = 0;
    uint32_t task = fault == FAULT_FREE_DURING_TASK ? last_task(path) : path.count;
    for (uint32_t i = start; i < path.count; i++)
        total += !path.at[i].step && branch_into(m, path.at[i].node).text;
    for (uint32_t i = start; i < path.count; i++) {
        const Stop *stop = &path.at[i];
        if (stop->gives_birth || stop->frees || i == task)
            VEC_PUSH(arena, notes, change_at(m, stop));
        Note branch = stop->step ? (Note){0} : branch_into(m, stop->node);
        if (!branch.text)
            continue;
        if (total > MOST_BRANCHES + 1 && shown == MOST_BRANCHES / 2)
            branch.text = tn_text_format(arena, "%u branches are taken from here on, and not shown",
                                         total - MOST_BRANCHES)
                              .at;
        if (total <= MOST_BRANCHES + 1 || shown <= MOST_BRANCHES / 2 ||
            total - shown <= MOST_BRANCHES / 2)
            VEC_PUSH(arena, notes, branch);
        shown++;
    }
    return notes;
}
