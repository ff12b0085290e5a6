/* moves.c: the values that go along an edge. A set that ties two runs of variables pair by pair is
 * exponential in their length, unless each pair is adjacent. So variables that belong together are
 * made together, and a long list moves one value at a time, forgetting each source as it goes. */
#include "inspect/check/machine.h"

enum { MOST_MOVED_AT_ONCE = 4 };

/* A future in a merge has no known origin, and gets its variable from that. */
static uint32_t merged_variable(Machine *m, ValueId param)
{
    return value_type(m->unit, param)->kind == TYPE_WRAPPER && !is_token(m, param)
               ? 0
               : tn_variable_of(m, param);
}

/* What a junction carries at this place, from its sources to its targets; or 0. */
static uint32_t carried_by(Machine *m, uint32_t junction, uint32_t place)
{
    uint32_t known = tn_index_map_get(&m->of_junction, pair_key(junction, place));
    if (known)
        return known;
    LIST_EACH(successor, node_successors(m->flow, junction)) {
        const Node *taker = node_at(m->flow, successor);
        uint32_t target =
            place < taker->params.count ? merged_variable(m, node_param(m->flow, taker, place)) : 0;
        if (!target || known)
            continue;
        Variable carried = m->variables.at[target];
        carried.time = node_at(m->flow, junction)->start;
        known = tn_new_variable(m, carried);
        *tn_index_map_slot(m->q->arena, &m->of_junction, pair_key(junction, place)) = known;
    }
    return known;
}

void tn_take_from_junction(Machine *m, const Node *node)
{
    Step step = tn_start_step(m);
    for (uint32_t i = 0; i < node->params.count; i++) {
        uint32_t variable = merged_variable(m, node_param(m->flow, node, i));
        if (variable)
            tn_assign(m, &step, variable, tn_read(m, carried_by(m, node->meet, i)));
    }
    tn_add_step(m, step);
}

/* Ownership flags follow the buffers, in the same order. This puts each beside its buffer. */
static Indices paired_places(const Machine *m, uint32_t index, uint32_t count)
{
    Indices flags = {0}, buffers = {0}, places = {0};
    for (uint32_t i = 0; i < count; i++) {
        bool is_passed = i < node_at(m->flow, index)->passed.count;
        ValueId value = is_passed ? node_passed(m->flow, index, i) : (ValueId){0};
        if (is_passed && is_flag(m->unit, value))
            VEC_PUSH(m->q->arena, flags, i);
        else if (root_of(m->q->roots, value))
            VEC_PUSH(m->q->arena, buffers, i);
        else
            VEC_PUSH(m->q->arena, places, i);
    }
    while (flags.count || buffers.count) {
        if (buffers.count)
            VEC_PUSH(m->q->arena, places, VEC_POP(buffers));
        if (flags.count)
            VEC_PUSH(m->q->arena, places, VEC_POP(flags));
    }
    return places;
}

static void add_move(Machine *m, Step *step, Move move)
{
    if (move.is_known)
        tn_assign(m, step, move.target, move.value);
    else
        tn_renew(m, step, move.target, 1);
}

void tn_add_moves(Machine *m, Moves moves)
{
    Step first = tn_start_step(m);
    bool is_short = moves.count <= MOST_MOVED_AT_ONCE;
    VEC_EACH(const Move, move, moves)
        if (is_short || move->reads_target)
            add_move(m, &first, *move);
    tn_add_step(m, first);
    VEC_EACH(const Move, move, moves) {
        if (is_short || move->reads_target)
            continue;
        Step step = tn_start_step(m);
        add_move(m, &step, *move);
        step.moved = move->source;
        tn_add_step(m, step);
    }
}

Move tn_move(Machine *m, uint32_t target, ValueId value)
{
    Move move = {.target = target};
    move.is_known = EXISTS(value) ? tn_read_value(m, value, &move.value)
                                  : m->variables.at[target].sort != VARIABLE_FLAG;
    move.source = move.value > BDD_TRUE ? tn_variable_of(m, value) : 0;
    return move;
}

void tn_pass_values(Machine *m, uint32_t index)
{
    uint32_t to = node_successors(m->flow, index).at[0];
    const Node *node = node_at(m->flow, index), *target = node_at(m->flow, to);
    bool to_junction = target->kind == NODE_JUNCTION;
    Indices places =
        paired_places(m, index, to_junction ? node->passed.count : target->params.count);
    Moves moves = {0};
    VEC_EACH(const uint32_t, place, places) {
        uint32_t variable = to_junction ? carried_by(m, to, *place)
                                        : merged_variable(m, node_param(m->flow, target, *place));
        if (!variable)
            continue;
        Move move = tn_move(m, variable,
                            *place < node->passed.count ? node_passed(m->flow, index, *place)
                                                        : (ValueId){0});
        move.reads_target = move.source && m->variables.at[move.source].time == target->start;
        VEC_PUSH(m->q->arena, moves, move);
    }
    tn_add_moves(m, moves);
}
