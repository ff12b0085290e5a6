/* story.c: tells a path as notes. */
#include "analysis/loops.h"
#include "inspect/check/explore.h"

/* Of a longer run of branches, only the first and the last few are shown. */
enum { MOST_BRANCHES = 12 };

static const char *way_into_region(const Model *m, const Node *node, OpId op)
{
    bool is_loop = tn_def_is_loop(op_def(m->unit, op));
    if (node->kind == NODE_AFTER)
        return is_loop ? "the loop ends" : "this op ends";
    if (is_loop || op_region_count(m->unit, op) == 1)
        return is_loop ? "the loop's body runs" : "its region runs";
    return tn_text_format(m->q->checker->arena, "its region #%u runs", node->place).at;
}

/* A note with no text if control had no choice, or none that matters. */
static Note branch_into(const Model *m, uint32_t index)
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
        return (Note){{u, op}, way_into_region(m, node, op)};
    return (Note){{u, op},
                  tn_text_format(m->q->checker->arena, "it goes to successor #%u", node->place).at};
}

static Note change_at(const Model *m, const Stop *stop)
{
    const Moment *moment = &m->flow->moments.at[stop->step->time];
    const Node *node = node_at(m->flow, moment->node);
    OpId op = EXISTS(moment->op) ? moment->op : EXISTS(node->op) ? node->op : node->first;
    bool is_call = ref_exists(op_def(m->unit, op)->callee);
    OpRef at = {m->unit, op};
    if (stop->gives_birth && stop->frees)
        return (Note){at, "this call allocates the buffer, and frees it"};
    if (stop->gives_birth)
        return (Note){at, tn_def_effect(op_def(m->unit, op), EFFECT_ALLOCATE)
                              ? "the buffer is allocated here"
                              : "the buffer comes from here"};
    return (Note){at, !EXISTS(moment->op) ? "its stack scope ends here"
                      : is_call           ? "this call frees it"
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

Notes tn_tell_path(const Model *m, Path path)
{
    Arena *arena = m->q->checker->arena;
    Notes notes = {0};
    uint32_t start = start_of_story(path), total = 0, shown = 0;
    for (uint32_t i = start; i < path.count; i++)
        total += !path.at[i].step && branch_into(m, path.at[i].node).text;
    for (uint32_t i = start; i < path.count; i++) {
        const Stop *stop = &path.at[i];
        if (stop->gives_birth || stop->frees)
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
