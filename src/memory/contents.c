/* contents.c: builds the graph of steps with the SSA builder. */
#include "memory/contents.h"

#include "analysis/variables.h"

enum { FREE_INPUTS = 1 << 16, INPUTS_PER_MOMENT = 8, INPUTS_PER_LEVEL = 4 };

typedef struct {
    Arena *arena, *scratch;
    const Flow *flow;
    const Origins *origins;
    Contents *contents;
    Terms terms;
    Variables classes;
    TermIds before; /* by step: what it follows, or the merge that it is */
    Arcs made;      /* from a term to its step */
    uint32_t local_variables;
} Builder;

/* With a variable for each class, a change needs a merge for each region between it and the
 * class's declaration. */
static uint64_t count_levels_left(const Flow *flow, const Origins *origins)
{
    uint64_t levels = 0;
    for (uint32_t time = 1; time < flow->moments.count; time++) {
        Span span = accesses_at(origins, time);
        for (uint32_t i = span.first; i < span.first + span.count; i++) {
            const Access *access = &origins->accesses.at[i];
            uint32_t class = tn_access_class(origins, access);
            uint32_t depth = node_at_time(flow, time)->scope->depth;
            uint32_t declared = node_at(flow, origins->dominators.at[class])->scope->depth;
            if (class >= FIRST_LOCAL_CLASS && access->mod_ref & MAY_CHANGE && depth > declared)
                levels += depth - declared;
        }
    }
    return levels;
}

/* Each variable may need an input for each way into the widest merge, and a merge at each level of
 * the deepest nest, which takes the room of several inputs. Where that would be quadratic, classes
 * share variables. Walks get longer, but no less sound, since they ask of each step whether it
 * aliases. */
static uint32_t count_local_variables(const Flow *flow, const Origins *origins)
{
    uint32_t classes = origins->dominators.count - FIRST_LOCAL_CLASS;
    uint64_t cost = 1, widest = 1;
    for (uint32_t i = 0; i < flow->nodes.count; i++) {
        uint64_t ways = node_predecessors(flow, i).count,
                 inputs = ways + (uint64_t)INPUTS_PER_LEVEL * node_at(flow, i)->scope->depth;
        widest = ways > widest ? ways : widest;
        cost = inputs > cost ? inputs : cost;
    }
    uint64_t allowed = FREE_INPUTS + (uint64_t)INPUTS_PER_MOMENT * flow->moments.count;
    uint64_t most = 1 + allowed / cost;
    bool all_fit = classes < most || classes * widest + count_levels_left(flow, origins) <= allowed;
    return all_fit ? classes : (uint32_t)most;
}

static uint32_t variable_of(const Builder *b, uint32_t class)
{
    return class < FIRST_LOCAL_CLASS
               ? class
               : FIRST_LOCAL_CLASS + (class - FIRST_LOCAL_CLASS) % b->local_variables;
}

static uint32_t add_step(Builder *b, Step step, uint32_t class)
{
    uint32_t node = node_of_time(b->flow, step.time), index = b->contents->steps.count;
    VEC_PUSH(b->scratch, b->before,
             step.kind == STEP_START ? TERM_ANY
                                     : tn_variable_read(&b->classes, node, variable_of(b, class)));
    VEC_PUSH(b->arena, b->contents->steps, step);
    if (step.kind == STEP_START || step.kind == STEP_CHANGE) {
        TermId term = tn_term_add(&b->terms, (Term){.kind = TERM_VALUE});
        tn_variable_write(&b->classes, node, variable_of(b, class), term);
        VEC_PUSH(b->scratch, b->made, (Arc){term.index, index});
    }
    return index;
}

/* Adds the op's accesses at a time: its own, or one at an edge of its regions. */
static void add_accesses(Builder *b, OpId op, uint32_t time)
{
    Contents *contents = b->contents;
    Span span = accesses_at(b->origins, b->flow->op_times[op.index]);
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        const Access *access = &b->origins->accesses.at[i];
        uint32_t class = tn_access_class(b->origins, access), first = contents->steps.count;
        Step step = {STEP_READ, contents->holds_accesses[op.index], time, i};
        if (access->mod_ref & MAY_READ)
            add_step(b, step, class);
        step.kind = STEP_CHANGE;
        uint32_t change = access->mod_ref & MAY_CHANGE ? add_step(b, step, class) : 0;
        if (time == b->flow->op_times[op.index]) {
            contents->first_step[i] = first;
            contents->change_step[i] = change;
        }
    }
}

static void add_exit(Builder *b, const Node *node)
{
    const Unit *u = b->flow->unit;
    Step step = {.kind = STEP_EXIT, .time = node->end};
    add_step(b, step, CLASS_OUTSIDE);
    for (uint32_t i = 0; EXISTS(node->last) && i < op_operand_count(u, node->last); i++) {
        uint32_t pointer = pointer_of(b->origins, op_operand(u, node->last, i));
        if (pointer != UNKNOWN_POINTER)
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
static void add_node(Builder *b, uint32_t index, IndexList declared)
{
    const Node *node = node_at(b->flow, index);
    for (uint32_t i = 0; i < declared.count; i++)
        add_step(b, (Step){.kind = STEP_START, .time = node->start}, declared.at[i]);
    OpId around = op_at_boundary(b->flow, node);
    if (EXISTS(around) && b->contents->holds_accesses[around.index])
        add_accesses(b, around, node->start);
    for (uint32_t time = node->start + 1; time <= node->end; time++)
        if (accesses_at(b->origins, time).count)
            add_accesses(b, b->flow->moments.at[time].op, time);
    if (!node_successors(b->flow, index).count && node->kind != NODE_JUNCTION)
        add_exit(b, node);
}

static void mark_holders(Builder *b)
{
    const Unit *u = b->flow->unit;
    bool *holds = b->contents->holds_accesses = ARENA_ARRAY(b->arena, bool, u->ops.limit);
    for (uint32_t time = 1; time < b->flow->moments.count; time++) {
        OpId op = b->flow->moments.at[time].op;
        if (!EXISTS(op) ||
            !(accesses_at(b->origins, time).count || ref_exists(op_def(u, op)->callee)))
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
        VEC_PUSH(b->scratch, *arcs, (Arc){step_of[term.index], step});
}

static Arcs link_steps(Builder *b)
{
    Contents *contents = b->contents;
    uint32_t *step_of = ARENA_ARRAY(b->scratch, uint32_t, b->terms.all.count);
    VEC_EACH(const Arc, made, b->made)
        step_of[made->from] = made->to;
    for (TermId id = {0}; id.index < b->terms.all.count; id.index++) {
        const Term *term = term_at(&b->terms, id);
        if (term->kind != TERM_MERGE)
            continue;
        step_of[id.index] = contents->steps.count;
        VEC_PUSH(b->arena, contents->steps,
                 (Step){STEP_MERGE, .time = node_at(b->flow, term->node)->start});
        VEC_PUSH(b->scratch, b->before, id);
    }
    Arcs arcs = {0};
    for (uint32_t i = 0; i < contents->steps.count; i++) {
        TermId *before = &b->before.at[i];
        TermIds inputs = contents->steps.at[i].kind == STEP_MERGE
                             ? tn_term_parts(&b->terms, term_at(&b->terms, *before))
                             : (TermIds){before, 1, 1};
        VEC_EACH(const TermId, input, inputs)
            link(b, &arcs, step_of, *input, i);
    }
    VEC_DROP(b->scratch, b->terms.all);
    return arcs;
}

/* Lists the variables by the nodes that declare them. A shared one lives everywhere. */
static Lists declare_variables(Builder *b)
{
    Indices by_class = b->origins->dominators;
    b->local_variables = count_local_variables(b->flow, b->origins);
    uint32_t count = FIRST_LOCAL_CLASS + b->local_variables;
    Arcs declarations = {0};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t declared_in = count == by_class.count ? by_class.at[i] : 0;
        VEC_PUSH(b->scratch, declarations,
                 (Arc){declared_in, tn_variable_declare(&b->classes, declared_in, NULL)});
    }
    return tn_lists_forward(b->classes.arena, b->flow->nodes.count, declarations);
}

static Contents *find_contents(Arena *arena, Aliasing *aliasing)
{
    const Flow *flow = aliasing->flow;
    const Origins *origins = aliasing->origins;
    Contents *contents = ARENA_NEW(arena, Contents);
    contents->aliasing = aliasing;
    contents->first_step = ARENA_ARRAY(arena, uint32_t, origins->accesses.count);
    contents->change_step = ARENA_ARRAY(arena, uint32_t, origins->accesses.count);
    Context *ctx = flow->unit->ctx;
    Arena *scratch = tn_scratch_open(ctx);
    Builder b = {arena, scratch, flow, origins, contents, .terms = tn_terms(scratch, flow)};
    b.classes = (Variables){.terms = &b.terms, .arena = tn_scratch_open(ctx)};
    mark_holders(&b);

    Lists declared = declare_variables(&b);
    for (uint32_t i = 0; i < flow->tree.reached_count; i++)
        add_node(&b, flow->tree.order[i], list_of(&declared, flow->tree.order[i]));
    tn_lists_drop(b.classes.arena, &declared);
    tn_variables_resolve(&b.classes);
    tn_scratch_close(ctx, b.classes.arena);
    Arcs arcs = link_steps(&b);
    contents->graph = tn_graph(arena, contents->steps.count, arcs);
    tn_scratch_close(ctx, scratch);
    contents->visited = ARENA_ARRAY(arena, uint32_t, contents->steps.count);
    return contents;
}

Contents *tn_model_contents(Model *model)
{
    if (!model->contents)
        model->contents = find_contents(model->arena, tn_aliasing(model));
    return model->contents;
}
