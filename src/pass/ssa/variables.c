/* variables.c: SSA construction after Cytron et al. (1991), with no liveness. Merges go at the
 * iterated dominance frontiers of a variable's writes, and at the junctions of each op whose
 * regions hide a write. One walk of the dominator tree then renames all variables. Merges that turn
 * out dead or trivial cost nothing later, since terms are simplified on demand. */
#include "pass/ssa/variables.h"

typedef struct Variable {
    uint32_t home;
    const Type *type;
    uint32_t last_node; /* of the latest access given, and what the variable held after it */
    TermId last_term;
} Variable;

typedef struct Event {
    uint32_t node, variable;
    TermId term;
    bool is_read;
} Event;

uint32_t tn_variable_declare(Variables *vars, uint32_t node, const Type *type)
{
    VEC_PUSH(vars->terms->arena, vars->variables, (Variable){node, type, NO_NODE, TERM_ANY});
    return vars->variables.count - 1;
}

static void record(Variables *vars, Event event)
{
    VEC_PUSH(vars->terms->arena, vars->events, event);
    vars->variables.at[event.variable].last_node = event.node;
    vars->variables.at[event.variable].last_term = event.term;
}

void tn_variable_write(Variables *vars, uint32_t node, uint32_t variable, TermId term)
{
    record(vars, (Event){node, variable, term, false});
}

TermId tn_variable_read(Variables *vars, uint32_t node, uint32_t variable)
{
    const Variable *known = &vars->variables.at[variable];
    if (known->last_node != node)
        record(vars, (Event){node, variable, tn_term_placeholder(vars->terms, known->type), true});
    return known->last_term;
}

typedef struct {
    uint32_t variable;
    TermId term;
} Binding;

typedef struct {
    Variables *vars;
    const Flow *flow;
    Arena *scratch;
    Lists frontiers;
    uint32_t *merged_for; /* by node: the last variable, plus one, that got a merge there */
    Indices work;
    VEC(Binding) merges;
    Arcs merge_places; /* from a node to an index in `merges` */
} Placer;

/* Beyond its home's dominance and depth a variable is never read, so the search stops there. */
static void place_merge(Placer *p, uint32_t variable, uint32_t node)
{
    const Variable *var = &p->vars->variables.at[variable];
    const Dominators *tree = &p->flow->tree;
    if (p->merged_for[node] == variable + 1 || node == var->home || !is_reached(tree, node) ||
        !dominates(tree, var->home, node) ||
        node_at(p->flow, node)->scope.depth < node_at(p->flow, var->home)->scope.depth)
        return;
    p->merged_for[node] = variable + 1;
    VEC_PUSH(p->scratch, p->merge_places, (Arc){node, p->merges.count});
    VEC_PUSH(p->scratch, p->merges,
             (Binding){variable, tn_term_merge(p->vars->terms, node, var->type, TERM_ANY)});
    VEC_PUSH(p->scratch, p->work, node);
}

static void place_merges_for(Placer *p, uint32_t variable, IndexList writes)
{
    for (uint32_t i = 0; i < writes.count; i++)
        VEC_PUSH(p->scratch, p->work, writes.at[i]);
    while (p->work.count) {
        uint32_t node = VEC_POP(p->work), after = node_at(p->flow, node)->scope.after;
        IndexList frontier = list_of(&p->frontiers, node);
        for (uint32_t i = 0; i < frontier.count; i++)
            place_merge(p, variable, frontier.at[i]);
        for (uint32_t i = 0; after != NO_NODE && i < node_at(p->flow, after)->junction_count; i++)
            place_merge(p, variable, node_at(p->flow, after)->first_junction + i);
    }
}

static void place_merges(Placer *p)
{
    Arcs writes = {0};
    VEC_EACH(Event, event, p->vars->events)
        if (!event->is_read && event->node != p->vars->variables.at[event->variable].home)
            VEC_PUSH(p->scratch, writes, (Arc){event->variable, event->node});
    if (!writes.count)
        return;
    Lists by_variable = tn_lists_forward(p->scratch, p->vars->variables.count, writes);
    p->frontiers = tn_dominance_frontiers(p->scratch, &p->flow->graph, &p->flow->tree);
    p->merged_for = ARENA_ARRAY(p->scratch, uint32_t, p->flow->nodes.count);
    for (uint32_t variable = 0; variable < p->vars->variables.count; variable++)
        place_merges_for(p, variable, list_of(&by_variable, variable));
}

/* What a variable held before a node of the tree changed it. */
typedef struct {
    Binding old;
    uint32_t until; /* the end of that node's subtree */
} Undo;

typedef struct {
    const Placer *placer;
    Lists merges, events;
    TermId *current;
    VEC(Undo) undo;
} Renamer;

static void bind(Renamer *r, uint32_t node, uint32_t variable, TermId term)
{
    VEC_PUSH(r->placer->scratch, r->undo,
             (Undo){{variable, r->current[variable]}, r->placer->flow->tree.leave[node]});
    r->current[variable] = term;
}

/* A junction holds no ops, so its merges become values only in the nodes that follow it. */
static void bind_merges(Renamer *r, uint32_t node)
{
    const Flow *flow = r->placer->flow;
    uint32_t above = flow->tree.parent[node];
    if (node_at(flow, node)->kind == NODE_JUNCTION)
        return;
    bool follows_junction = above != NO_NODE && node_at(flow, above)->kind == NODE_JUNCTION;
    IndexList merges = list_of(&r->merges, follows_junction ? above : node);
    for (uint32_t i = 0; i < merges.count; i++) {
        Binding merge = r->placer->merges.at[merges.at[i]];
        bind(r, node, merge.variable, tn_term_param(r->placer->vars->terms, merge.term, node));
    }
}

static void rename_node(Renamer *r, uint32_t node)
{
    const Placer *p = r->placer;
    Terms *terms = p->vars->terms;
    while (r->undo.count && VEC_LAST(r->undo).until <= p->flow->tree.enter[node]) {
        Binding old = VEC_POP(r->undo).old;
        r->current[old.variable] = old.term;
    }
    bind_merges(r, node);
    IndexList events = list_of(&r->events, node), next = node_successors(p->flow, node);
    for (uint32_t i = 0; i < events.count; i++) {
        const Event *event = &p->vars->events.at[events.at[i]];
        if (event->is_read)
            term_fill(terms, event->term, r->current[event->variable]);
        else
            bind(r, node, event->variable, event->term);
    }
    IndexList merges = next.count == 1 ? list_of(&r->merges, next.at[0]) : (IndexList){0};
    for (uint32_t i = 0; i < merges.count; i++) {
        Binding merge = p->merges.at[merges.at[i]];
        term_at(terms, merge.term)->inputs[node_at(p->flow, node)->slot] =
            r->current[merge.variable];
    }
}

void tn_variables_resolve(Variables *vars)
{
    const Flow *flow = vars->terms->flow;
    if (!vars->events.count)
        return;
    Arena *scratch = tn_scratch_open(flow->unit->ctx);
    Placer placer = {.vars = vars, .flow = flow, .scratch = scratch};
    place_merges(&placer);

    Arcs event_places = {0};
    for (uint32_t i = 0; i < vars->events.count; i++)
        VEC_PUSH(scratch, event_places, (Arc){vars->events.at[i].node, i});
    Renamer renamer = {&placer, tn_lists_forward(scratch, flow->nodes.count, placer.merge_places),
                       tn_lists_forward(scratch, flow->nodes.count, event_places),
                       .current = ARENA_ARRAY(scratch, TermId, vars->variables.count)};
    const uint32_t *preorder = tn_dominator_preorder(scratch, &flow->tree);
    for (uint32_t i = 0; i < flow->tree.reached_count; i++)
        rename_node(&renamer, preorder[i]);
    tn_scratch_close(flow->unit->ctx, scratch);
}
