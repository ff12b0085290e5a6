/* simplify.c: reduces the wanted terms, each after those that it is made from. Terms on a cycle
 * start from the hope that every merge is needless, and are swept until that settles, as in
 * SCC-based value numbering (Cooper and Simpson, 1995). So a flag that a loop never changes needs
 * no loop argument. */
#include "pass/ssa/simplify.h"

#include "pass/ssa/fold.h"

/* A cycle that has not settled by then keeps all its merges, which bounds the time. */
enum { MOST_HOPEFUL_SWEEPS = 12 };

typedef struct {
    Folder folder;
    Terms *terms;
    uint32_t count; /* How many terms there were at the start. */
} Simplifier;

static TermId *simplified_inputs(const Simplifier *s, TermId merge)
{
    TermIds parts = tn_term_parts(s->terms, term_at(s->terms, merge));
    TermId *inputs = ARENA_ARRAY(s->terms->arena, TermId, parts.count);
    for (uint32_t i = 0; i < parts.count; i++)
        inputs[i] = term_simplified(s->terms, parts.at[i]);
    return inputs;
}

static TermId evaluate(Simplifier *s, TermId id)
{
    Term term = *term_at(s->terms, id);
    TermIds parts = term.kind == TERM_MERGE ? (TermIds){0} : tn_term_parts(s->terms, &term);
    VEC_EACH(TermId, part, parts)
        *part = term_simplified(s->terms, *part);
    switch (term.kind) {
    case TERM_CONSTANT:
        return id;
    case TERM_VALUE:
        return tn_fold_value(&s->folder, id);
    case TERM_COPY:
        return term.operands[0];
    case TERM_CHOICE:
        return tn_fold_choice(&s->folder, term.operands[0], term.operands[1], term.operands[2]);
    case TERM_PARAM:
        return tn_fold_param(&s->folder, term.merge, term.node);
    case TERM_MERGE:
        return tn_fold_merge(&s->folder, term.node, term.type, simplified_inputs(s, id));
    default:
        return tn_fold_leaf(&s->folder, term);
    }
}

/* A merge that turns out to be needed stays so. It gets its inputs when the cycle has settled. */
static TermId evaluate_on_cycle(Simplifier *s, TermId id, bool hopeful)
{
    Term term = *term_at(s->terms, id);
    if (term.kind != TERM_MERGE)
        return evaluate(s, id);
    TermId before = term_simplified(s->terms, id);
    if (term_at(s->terms, before)->kind == TERM_MERGE)
        return before;
    bool agree = false;
    TermId common =
        hopeful ? tn_fold_common_input(&s->folder, term.node, simplified_inputs(s, id), &agree)
                : TERM_ANY;
    return agree ? common
                 : tn_term_add(s->terms, (Term){TERM_MERGE, .type = term.type, .node = term.node});
}

static void settle_cycle(Simplifier *s, IndexList cycle)
{
    TermId *simplified = s->terms->simplified;
    bool changed = true;
    for (int sweep = 0; changed; sweep++) {
        changed = false;
        for (uint32_t i = 0; i < cycle.count; i++) {
            TermId id = {cycle.at[i]};
            TermId now = evaluate_on_cycle(s, id, sweep < MOST_HOPEFUL_SWEEPS);
            changed |= !SAME(now, simplified[id.index]);
            simplified[id.index] = now;
        }
    }
    for (uint32_t i = 0; i < cycle.count; i++) {
        TermId id = {cycle.at[i]};
        Term *result = term_at(s->terms, simplified[id.index]);
        if (term_at(s->terms, id)->kind == TERM_MERGE && result->kind == TERM_MERGE)
            result->inputs = simplified_inputs(s, id);
    }
}

/* Numbers the terms that the wanted ones need, and lists what each is made from. */
static Lists find_needed(const Simplifier *s, Arena *arena, TermIds wanted, TermIds *needed)
{
    uint32_t *numbers = ARENA_ARRAY(arena, uint32_t, s->count);
    Indices starts = {0}, items = {0};
    for (uint32_t next = 0; next <= needed->count; next++) {
        TermIds parts =
            next ? tn_term_parts(s->terms, term_at(s->terms, needed->at[next - 1])) : wanted;
        VEC_EACH(TermId, part, parts) {
            if (part->index <= TERM_TRUE.index)
                continue;
            if (!numbers[part->index]) {
                VEC_PUSH(arena, *needed, *part);
                numbers[part->index] = needed->count;
            }
            if (next)
                VEC_PUSH(arena, items, numbers[part->index] - 1);
        }
        VEC_PUSH(arena, starts, items.count);
    }
    ARENA_DROP(arena, numbers, s->count);
    VEC_PUSH(arena, items, NO_NODE); /* so that empty lists have an address too */
    return (Lists){needed->count, starts.at, items.at};
}

/* Groups the needed terms into cycles, each after those that it is made from. */
static Lists order_needed(const Simplifier *s, Arena *arena, TermIds wanted)
{
    TermIds needed = {0};
    Graph graph = {.successors = find_needed(s, arena, wanted, &needed)};
    graph.predecessors = tn_lists_reversed(arena, &graph.successors);
    Lists components = tn_components(arena, &graph);
    tn_lists_drop(arena, &graph.successors);
    tn_lists_drop(arena, &graph.predecessors);
    for (uint32_t i = 0; i < needed.count; i++)
        components.items[i] = needed.at[components.items[i]].index;
    VEC_DROP(arena, needed);
    return components;
}

void tn_terms_simplify(Terms *terms, TermIds wanted)
{
    Context *ctx = terms->flow->unit->ctx;
    Arena *scratch = tn_scratch_open(ctx);
    Simplifier s = {{.terms = terms, .scratch = scratch}, terms, terms->all.count};
    Lists components = order_needed(&s, scratch, wanted);
    terms->simplified = ARENA_ARRAY(terms->arena, TermId, s.count);
    terms->simplified[TERM_FALSE.index] = TERM_FALSE;
    terms->simplified[TERM_TRUE.index] = TERM_TRUE;
    for (uint32_t i = 0; i < components.node_count; i++) {
        IndexList component = list_of(&components, i);
        TermId first = {component.at[0]};
        if (component.count == 1)
            terms->simplified[first.index] = evaluate(&s, first);
        else
            settle_cycle(&s, component);
    }
    tn_scratch_close(ctx, scratch);
}

bool *tn_terms_needed(const Terms *terms, TermIds wanted)
{
    bool *needed = ARENA_ARRAY(terms->arena, bool, terms->all.count);
    TermIds work = {0};
    VEC_EACH(TermId, term, wanted)
        VEC_PUSH(terms->arena, work, term_simplified(terms, *term));
    while (work.count) {
        TermId term = VEC_POP(work);
        if (term.index <= TERM_TRUE.index || needed[term.index])
            continue;
        needed[term.index] = true;
        TermIds parts = tn_term_parts(terms, term_at(terms, term));
        VEC_EACH(TermId, part, parts)
            VEC_PUSH(terms->arena, work, *part);
    }
    VEC_DROP(terms->arena, work);
    return needed;
}
