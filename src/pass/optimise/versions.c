/* versions.c: builds the graph of steps with the SSA builder. */
#include "pass/optimise/versions.h"

#include "pass/ssa/variables.h"

enum { FREE_INPUTS = 1 << 16, INPUTS_PER_MOMENT = 8 };

typedef struct {
    Arena *arena;
    const Flow *flow;
    const Origins *origins;
    Versions *versions;
    Terms terms;
    Variables classes;
    Arcs made; /* from a term to its step */
    uint32_t local_variables;
} Builder;

/* Each variable may need an input for each way into the widest merge, and a merge at each level of
 * the deepest nest. Where that would be quadratic, classes share variables. Walks get longer, but
 * no less sound, since they ask of each step whether it aliases. */
static uint32_t count_local_variables(const Flow *flow, uint32_t classes)
{
    uint64_t cost = 1;
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        uint64_t inputs = node_predecessors(flow, i).count + node_at(flow, i)->scope->depth;
        cost = inputs > cost ? inputs : cost;
    }
    uint64_t most = 1 + (FREE_INPUTS + (uint64_t)INPUTS_PER_MOMENT * flow->moments.count) / cost;
    return classes < most ? classes : (uint32_t)most;
}

static uint32_t variable_of(const Builder *b, uint32_t class)
{
    return class < FIRST_LOCAL_CLASS
               ? class
               : FIRST_LOCAL_CLASS + (class - FIRST_LOCAL_CLASS) % b->local_variables;
}

static uint32_t add_step(Builder *b, Step step, uint32_t class)
{
    uint32_t node = node_of_time(b->flow, step.time), index = b->versions->steps.count;
    if (step.kind != STEP_START)
        step.before = tn_variable_read(&b->classes, node, variable_of(b, class));
    VEC_PUSH(b->arena, b->versions->steps, step);
    if (step.kind == STEP_START || step.kind == STEP_CHANGE) {
        TermId term = tn_term_add(&b->terms, (Term){.kind = TERM_VALUE});
        tn_variable_write(&b->classes, node, variable_of(b, class), term);
        VEC_PUSH(b->arena, b->made, (Arc){term.index, index});
    }
    return index;
}

/* Adds the op's touches at a time: its own, or one at an edge of its regions. */
static void add_touches(Builder *b, OpId op, uint32_t time)
{
    Versions *versions = b->versions;
    Span span = touches_at(b->origins, b->flow->op_times[op.index]);
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        const Touch *touch = &b->origins->touches.at[i];
        uint32_t class = tn_touch_class(b->origins, touch), first = versions->steps.count;
        Step step = {STEP_READ, time, i, .is_gradual = versions->holds_touches[op.index]};
        if (touch->deeds & DEED_READS)
            add_step(b, step, class);
        step.kind = STEP_CHANGE;
        uint32_t change = touch->deeds & DEED_CHANGES ? add_step(b, step, class) : 0;
        if (time == b->flow->op_times[op.index]) {
            versions->first_step[i] = first;
            versions->change_step[i] = change;
        }
    }
}

static void add_exit(Builder *b, const Node *node)
{
    const Unit *u = b->flow->unit;
    Step step = {.kind = STEP_EXIT, .time = node->end};
    add_step(b, step, CLASS_OUTSIDE);
    for (uint32_t i = 0; EXISTS(node->last) && i < op_operand_count(u, node->last); i++) {
        uint32_t pointer = b->origins->of_value[op_operand(u, node->last, i).index];
        if (pointer)
            add_step(b, step, pointer_at(b->origins, pointer)->class);
    }
}

/* The op whose regions are entered or left at the node's start, or none. */
static OpId op_at_boundary(const Flow *flow, const Node *node)
{
    if (node->kind == NODE_AFTER)
        return node->op;
    bool is_entry = node->kind == NODE_BLOCK && node->scope->after != NO_NODE &&
                    !EXISTS(block_at(flow->unit, node->block)->previous);
    return is_entry ? node_at(flow, node->scope->after)->op : (OpId){0};
}

/* An op's own effects may come at any moment while its regions run. */
static void add_node(Builder *b, uint32_t index, IndexList homed)
{
    const Node *node = node_at(b->flow, index);
    for (uint32_t i = 0; i < homed.count; i++)
        add_step(b, (Step){.kind = STEP_START, .time = node->start}, homed.at[i]);
    OpId around = op_at_boundary(b->flow, node);
    if (EXISTS(around) && b->versions->holds_touches[around.index])
        add_touches(b, around, node->start);
    for (uint32_t time = node->start + 1; time <= node->end; time++)
        if (touches_at(b->origins, time).count)
            add_touches(b, b->flow->moments.at[time].op, time);
    if (!node_successors(b->flow, index).count && node->kind != NODE_JUNCTION)
        add_exit(b, node);
}

static void mark_holders(Builder *b)
{
    const Unit *u = b->flow->unit;
    bool *holds = b->versions->holds_touches = ARENA_ARRAY(b->arena, bool, u->ops.limit);
    for (uint32_t time = 1; time < b->flow->moments.count; time++) {
        OpId op = b->flow->moments.at[time].op;
        if (!EXISTS(op) ||
            !(touches_at(b->origins, time).count || ref_exists(op_def(u, op)->callee)))
            continue;
        while (op = op_parent(u, op), EXISTS(op) && !holds[op.index])
            holds[op.index] = true;
    }
}

/* The builder wraps a version in a placeholder where it is read, and a merge in a parameter. */
static void link(Builder *b, Arcs *arcs, const uint32_t *step_of, TermId term, uint32_t step)
{
    while (term_at(&b->terms, term)->kind == TERM_COPY ||
           term_at(&b->terms, term)->kind == TERM_PARAM)
        term = tn_term_parts(&b->terms, term_at(&b->terms, term)).at[0];
    if (EXISTS(term))
        VEC_PUSH(b->arena, *arcs, (Arc){step_of[term.index], step});
}

static void link_steps(Builder *b)
{
    Versions *versions = b->versions;
    uint32_t *step_of = ARENA_ARRAY(b->arena, uint32_t, b->terms.all.count);
    VEC_EACH(const Arc, made, b->made)
        step_of[made->from] = made->to;
    for (TermId id = {0}; id.index < b->terms.all.count; id.index++) {
        const Term *term = term_at(&b->terms, id);
        if (term->kind != TERM_MERGE)
            continue;
        step_of[id.index] = versions->steps.count;
        VEC_PUSH(b->arena, versions->steps,
                 (Step){STEP_MERGE, node_at(b->flow, term->node)->start, .before = id});
    }
    Arcs arcs = {0};
    for (uint32_t i = 0; i < versions->steps.count; i++) {
        Step *step = &versions->steps.at[i];
        TermIds inputs = step->kind == STEP_MERGE
                             ? tn_term_parts(&b->terms, term_at(&b->terms, step->before))
                             : (TermIds){&step->before, 1, 1};
        VEC_EACH(const TermId, input, inputs)
            link(b, &arcs, step_of, *input, i);
    }
    versions->graph = tn_graph(b->arena, versions->steps.count, arcs);
}

/* Lists the variables by their homes. A shared one lives everywhere. */
static Lists declare_variables(Builder *b)
{
    Indices by_class = b->origins->homes;
    b->local_variables = count_local_variables(b->flow, by_class.count - FIRST_LOCAL_CLASS);
    uint32_t count = FIRST_LOCAL_CLASS + b->local_variables;
    Arcs homes = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t home = count == by_class.count ? by_class.at[i] : 0;
        VEC_PUSH(b->arena, homes, (Arc){home, tn_variable_declare(&b->classes, home, NULL)});
    }
    return tn_lists_forward(b->arena, b->flow->nodes.count, homes);
}

Versions *tn_versions(Arena *arena, Aliasing *aliasing)
{
    const Flow *flow = aliasing->flow;
    const Origins *origins = aliasing->origins;
    Versions *versions = ARENA_NEW(arena, Versions);
    versions->aliasing = aliasing;
    versions->first_step = ARENA_ARRAY(arena, uint32_t, origins->touches.count);
    versions->change_step = ARENA_ARRAY(arena, uint32_t, origins->touches.count);
    Builder b = {arena, flow, origins, versions, .terms = tn_terms(arena, flow)};
    b.classes = (Variables){.terms = &b.terms, .arena = arena};
    mark_holders(&b);

    Lists homed = declare_variables(&b);
    for (uint32_t i = 0; i < flow->tree.reached_count; i++)
        add_node(&b, flow->tree.order[i], list_of(&homed, flow->tree.order[i]));
    tn_variables_resolve(&b.classes);
    link_steps(&b);
    versions->visited = ARENA_ARRAY(arena, uint32_t, versions->steps.count);
    return versions;
}
