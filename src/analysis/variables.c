/* variables.c: SSA construction after Cytron et al. (1991), with no liveness. Merges may go at the
 * iterated dominance frontiers of a variable's writes, and at the junctions of each op whose
 * regions hide a write. Each read then looks up the nearest definition above it in the dominator
 * tree. A merge gets a term, and inputs, only when a read leads to it, so a dead one costs O(1).
 *
 *     x = a;  if (c) { x = b };  read x        the read gives merge(a, b) at the exit junction
 */
#include "analysis/variables.h"

#include "base/order.h"

#include <stdlib.h>

/* A node's first read, if no write comes before it, or its last write. */
typedef struct {
    uint32_t node;
    TermId term;
    bool is_read;
} Event;

typedef struct Variable {
    uint32_t declared_in;
    const Type *type;
    VEC(Event) events;
    bool is_read;
} Variable;

uint32_t tn_variable_declare(Variables *vars, uint32_t node, const Type *type)
{
    VEC_PUSH(vars->arena, vars->variables, (Variable){.declared_in = node, .type = type});
    return vars->variables.count - 1;
}

static Event *latest_event_in(const Variable *var, uint32_t node)
{
    return var->events.count && VEC_LAST(var->events).node == node ? &VEC_LAST(var->events) : NULL;
}

void tn_variable_write(Variables *vars, uint32_t node, uint32_t variable, TermId term)
{
    Variable *var = &vars->variables.at[variable];
    Event *latest = latest_event_in(var, node);
    if (latest && !latest->is_read)
        latest->term = term;
    else
        VEC_PUSH(vars->arena, var->events, (Event){node, term, false});
}

TermId tn_variable_read(Variables *vars, uint32_t node, uint32_t variable)
{
    Variable *var = &vars->variables.at[variable];
    if (!latest_event_in(var, node)) {
        VEC_PUSH(vars->arena, var->events,
                 (Event){node, tn_term_placeholder(vars->terms, var->type), true});
        var->is_read = true;
    }
    return VEC_LAST(var->events).term;
}

/* Points number the start and the end of each node, in a preorder of the dominator tree. What a
 * point dominates is then an interval. */
static uint32_t start_point(const Flow *flow, uint32_t node)
{
    return 2 * flow->tree.enter[node];
}

static uint32_t end_point(const Flow *flow, uint32_t node)
{
    return start_point(flow, node) + 1;
}

typedef struct {
    uint32_t node;
    TermId term; /* none until it is needed */
} Merge;

/* A write, or a merge as the parameter of a node. */
typedef struct {
    uint32_t from, until; /* the points that it dominates */
    uint32_t node;
    uint32_t merge; /* its index plus one, or 0 for a write */
    TermId term;
} Definition;

/* From this point to the next span, one definition is the nearest, or none is. */
typedef struct {
    uint32_t from;
    uint32_t nearest; /* its place among the definitions, plus one; or 0 */
} DominatorSpan;

/* The work on one variable. */
typedef struct {
    Variables *vars;
    const Flow *flow;
    Arena *scratch;
    uint32_t variable;
    bool is_searching; /* the frontiers are set up for it */
    VEC(Merge) merges;
    VEC(Definition) definitions;
    VEC(DominatorSpan) spans;
    TermIds unfilled; /* merges that lack their inputs */
} Resolver;

static const Variable *variable_of(const Resolver *r)
{
    return &r->vars->variables.at[r->variable];
}

static void define(Resolver *r, uint32_t node, uint32_t merge, TermId term)
{
    uint32_t from = merge ? start_point(r->flow, node) : end_point(r->flow, node);
    VEC_PUSH(r->scratch, r->definitions,
             (Definition){from, 2 * r->flow->tree.leave[node], node, merge, term});
}

/* A variable is read only where its declaration is in scope, so the search stops there. */
static void place_merge(Resolver *r, uint32_t node)
{
    const Flow *flow = r->flow;
    uint32_t declared_in = variable_of(r)->declared_in;
    if (r->vars->merged_for[node] == r->variable + 1 || node == declared_in ||
        !is_reached(&flow->tree, node) || !dominates(&flow->tree, declared_in, node) ||
        node_at(flow, node)->scope->depth < node_at(flow, declared_in)->scope->depth)
        return;
    r->vars->merged_for[node] = r->variable + 1;
    VEC_PUSH(r->scratch, r->merges, (Merge){.node = node});
    LIST_EACH(target, tn_merge_targets(flow, &node))
        define(r, target, r->merges.count, TERM_ANY);
}

static void start_search(Resolver *r)
{
    Variables *vars = r->vars;
    const Flow *flow = r->flow;
    if (!vars->merged_for) {
        vars->frontiers = tn_frontiers(vars->arena, &flow->graph, &flow->tree);
        vars->merged_for = ARENA_ARRAY(vars->arena, uint32_t, flow->nodes.count);
    }
    tn_frontiers_restart(&vars->frontiers, variable_of(r)->declared_in);
    r->is_searching = true;
}

static void place_merges_after(Resolver *r, uint32_t node)
{
    const Flow *flow = r->flow;
    Frontiers *frontiers = &r->vars->frontiers;
    if (!r->is_searching)
        start_search(r);
    tn_frontiers_add(frontiers, node);
    for (uint32_t join = 0; (join = tn_frontiers_next(frontiers)) != NO_NODE;)
        place_merge(r, join);
    uint32_t after = node_at(flow, node)->scope->after;
    Span junctions = after == NO_NODE ? (Span){0} : junctions_before(flow, after);
    for (uint32_t i = 0; i < junctions.count; i++)
        place_merge(r, junctions.first + i);
}

static void find_definitions(Resolver *r)
{
    const Variable *var = variable_of(r);
    VEC_EACH(const Event, event, var->events) {
        if (event->is_read || !is_reached(&r->flow->tree, event->node))
            continue;
        define(r, event->node, 0, event->term);
        if (event->node != var->declared_in)
            place_merges_after(r, event->node);
    }
    for (uint32_t i = 0; i < r->merges.count; i++)
        place_merges_after(r, r->merges.at[i].node);
}

static int compare_definitions(const void *a, const void *b)
{
    uint32_t first = ((const Definition *)a)->from, second = ((const Definition *)b)->from;
    return (first > second) - (first < second);
}

/* A span that has no point is replaced. */
static void start_span(Resolver *r, uint32_t from, uint32_t nearest)
{
    r->spans.count -= r->spans.count && VEC_LAST(r->spans).from == from;
    VEC_PUSH(r->scratch, r->spans, (DominatorSpan){from, nearest});
}

/* The intervals nest, so a stack of those that are open gives the nearest at each point. */
static void find_spans(Resolver *r)
{
    const Definition *all = r->definitions.at;
    if (r->definitions.count > 1)
        qsort(r->definitions.at, r->definitions.count, sizeof(Definition), compare_definitions);
    Indices open = {0};
    start_span(r, 0, 0);
    for (uint32_t i = 0; i <= r->definitions.count; i++) {
        bool is_end = i == r->definitions.count;
        while (open.count && (is_end || all[VEC_LAST(open)].until <= all[i].from)) {
            uint32_t until = all[VEC_POP(open)].until;
            start_span(r, until, open.count ? VEC_LAST(open) + 1 : 0);
        }
        if (!is_end) {
            VEC_PUSH(r->scratch, open, i);
            start_span(r, all[i].from, i + 1);
        }
    }
    VEC_DROP(r->scratch, open);
}

static TermId merge_term(Resolver *r, Merge *merge)
{
    Terms *terms = r->vars->terms;
    if (!EXISTS(merge->term)) {
        merge->term = tn_term_merge(terms, merge->node, variable_of(r)->type, TERM_ANY);
        VEC_PUSH(r->scratch, r->unfilled, merge->term);
        VEC_PUSH(terms->arena, r->vars->merges, (VariableMerge){r->variable, merge->term});
    }
    return merge->term;
}

static TermId term_at_point(Resolver *r, uint32_t point)
{
    uint32_t next = 1;
    BISECT(next, r->spans.count, i, r->spans.at[i].from <= point);
    uint32_t place = r->spans.at[next - 1].nearest;
    Definition *nearest = place ? &r->definitions.at[place - 1] : NULL;
    if (nearest && nearest->merge && !EXISTS(nearest->term))
        nearest->term = tn_term_param(
            r->vars->terms, merge_term(r, &r->merges.at[nearest->merge - 1]), nearest->node);
    return nearest ? nearest->term : TERM_ANY;
}

static void fill_merge(Resolver *r, TermId merge)
{
    const Term term = *term_at(r->vars->terms, merge);
    IndexList before = node_predecessors(r->flow, term.node);
    for (uint32_t i = 0; i < before.count; i++)
        if (is_reached(&r->flow->tree, before.at[i]))
            term.inputs[i] = term_at_point(r, end_point(r->flow, before.at[i]));
}

static void resolve(Resolver *r)
{
    find_definitions(r);
    find_spans(r);
    VEC_EACH(const Event, event, variable_of(r)->events)
        if (event->is_read && is_reached(&r->flow->tree, event->node))
            term_fill(r->vars->terms, event->term,
                      term_at_point(r, start_point(r->flow, event->node)));
    while (r->unfilled.count)
        fill_merge(r, VEC_POP(r->unfilled));
}

void tn_variables_resolve(Variables *vars)
{
    const Flow *flow = vars->terms->flow;
    Arena *scratch = tn_scratch_open(flow->unit->ctx);
    for (; vars->resolved < vars->variables.count; vars->resolved++) {
        if (!vars->variables.at[vars->resolved].is_read)
            continue;
        resolve(&(Resolver){vars, flow, scratch, .variable = vars->resolved});
        arena_reset(scratch);
    }
    tn_scratch_close(flow->unit->ctx, scratch);
}
