/* terms.c: makes terms. Only what is plain at once is folded here. */
#include "analysis/terms.h"

TermId tn_term_add(Terms *terms, Term term)
{
    VEC_PUSH(terms->arena, terms->all, term);
    return (TermId){terms->all.count - 1};
}

Terms tn_terms(Arena *arena, const Flow *flow)
{
    Terms terms = {.arena = arena, .flow = flow};
    while (terms.all.count <= TERM_TRUE.index)
        tn_term_add(&terms, (Term){TERM_CONSTANT, .type = flow->unit->ctx->bool_type});
    return terms;
}

TermId tn_term_value(Terms *terms, ValueId value)
{
    const Unit *u = terms->flow->unit;
    const Attr *constant = tn_value_constant(u, value);
    if (attr_is(constant, ATTR_INTEGER) && value_type(u, value) == u->ctx->bool_type)
        return constant->number ? TERM_TRUE : TERM_FALSE;
    return tn_term_add(terms, (Term){TERM_VALUE, .type = value_type(u, value), .value = value});
}

TermId tn_term_address(Terms *terms, ValueId buffer)
{
    return tn_term_add(
        terms, (Term){TERM_ADDRESS, .type = terms->flow->unit->ctx->index_type, .value = buffer});
}

TermId tn_term_equal(Terms *terms, TermId a, TermId b)
{
    return tn_term_add(
        terms, (Term){TERM_EQUAL, .type = terms->flow->unit->ctx->bool_type, .operands = {a, b}});
}

TermId tn_term_choice(Terms *terms, TermId condition, TermId if_true, TermId if_false)
{
    if (SAME(condition, TERM_TRUE) || SAME(if_true, if_false))
        return if_true;
    if (SAME(condition, TERM_FALSE))
        return if_false;
    if (SAME(if_true, TERM_TRUE) && SAME(if_false, TERM_FALSE))
        return condition;
    const Type *type = term_at(terms, EXISTS(if_true) ? if_true : if_false)->type;
    return tn_term_add(
        terms, (Term){TERM_CHOICE, .type = type, .operands = {condition, if_true, if_false}});
}

TermId tn_term_merge(Terms *terms, uint32_t meet, const Type *type, TermId initial)
{
    IndexList before = node_predecessors(terms->flow, meet);
    TermId *inputs = ARENA_ARRAY(terms->arena, TermId, before.count);
    for (uint32_t i = 0; i < before.count; i++)
        inputs[i] = is_reached(&terms->flow->tree, before.at[i]) ? initial : TERM_ANY;
    return tn_term_add(terms, (Term){TERM_MERGE, .type = type, .node = meet, .inputs = inputs});
}

TermId tn_term_param(Terms *terms, TermId merge, uint32_t node)
{
    return tn_term_add(terms, (Term){TERM_PARAM, .type = term_at(terms, merge)->type, .node = node,
                                     .merge = merge});
}

IndexList tn_merge_targets(const Flow *flow, const uint32_t *meet)
{
    return node_at(flow, *meet)->kind == NODE_JUNCTION ? node_successors(flow, *meet)
                                                       : (IndexList){meet, 1};
}

TermId tn_term_placeholder(Terms *terms, const Type *type)
{
    return tn_term_add(terms, (Term){TERM_COPY, .type = type});
}

TermIds tn_term_parts(const Terms *terms, Term *term)
{
    switch (term->kind) {
    case TERM_MERGE:
        return (TermIds){term->inputs, .count = node_predecessors(terms->flow, term->node).count};
    case TERM_PARAM:
        return (TermIds){&term->merge, .count = 1};
    case TERM_COPY:
        return (TermIds){term->operands, .count = 1};
    case TERM_EQUAL:
        return (TermIds){term->operands, .count = 2};
    case TERM_CHOICE:
        return (TermIds){term->operands, .count = 3};
    default:
        return (TermIds){0};
    }
}
