/* emit.c: the one place where planned terms and merges become ops, arguments and operands.
 *
 * Merges get their parameters first, so that terms on a cycle can use them. Each other term is then
 * computed once, after its operands. The inputs of the merges are passed last, in tn_emit_finish,
 * so the flow graph's spans of operands stay true until then. */
#include "pass/ssa/emit.h"

#include <assert.h>

/*     cf.cond_br %c, ^a(%x), ^b      ->      cf.cond_br %c, ^edge(%x), ^b
 *                                          ^edge(%y):  cf.br ^a(%y)
 * The operands stay on the branch until tn_emit_finish, which moves them if the branch declares
 * them. */
static Cursor split_edge(Emitter *e, uint32_t index)
{
    Unit *u = e->unit;
    const Node *edge = node_at(e->terms->flow, index);
    const Node *target = node_at(e->terms->flow, node_successors(e->terms->flow, index).at[0]);
    BlockId block = tn_block_new(u), from = op_at(u, edge->op)->block;
    block_at(u, block)->name = "edge";
    tn_block_insert(u, block, edge->scope->region, from);
    ValueIds operands = {0};
    for (uint32_t i = 0; i < target->params.count; i++)
        VEC_PUSH(e->terms->arena, operands,
                 edge->has_sender
                     ? node_passed(e->terms->flow, index, i)
                     : tn_block_add_argument(u, block,
                                             value_type(u, node_param(e->terms->flow, target, i))));
    tn_build_branch(&(Builder){u, cursor_at_end(block), edge->op}, target->block, operands);
    tn_op_set_successor(u, edge->op, edge->place, block);
    e->split[index] = true;
    return cursor_at_start(u, block);
}

static Cursor open_node(Emitter *e, uint32_t index)
{
    const Flow *flow = e->terms->flow;
    const Node *node = node_at(flow, index);
    if (node->kind == NODE_EMPTY_REGION)
        return tn_build_region(&(Builder){.unit = e->unit, .cause = node->op}, node->op,
                               node->place)
            .at;
    /* A block with no other way in is as good as the edge. */
    uint32_t target = node_successors(flow, index).at[0];
    if (node_predecessors(flow, target).count == 1 && node->has_sender)
        return (Cursor){node_at(flow, target)->block, tn_node_first(flow, node_at(flow, target))};
    return split_edge(e, index);
}

static Cursor opening_of(Emitter *e, uint32_t index)
{
    uint32_t *number = tn_index_map_slot(e->terms->arena, &e->opened, index);
    if (!*number) {
        VEC_PUSH(e->terms->arena, e->openings, open_node(e, index));
        *number = e->openings.count;
    }
    return e->openings.at[*number - 1];
}

Builder tn_emit_at(Emitter *e, uint32_t time, OpId cause)
{
    const Moment *moment = &e->terms->flow->moments.at[time];
    const Node *node = node_at(e->terms->flow, moment->node);
    Cursor at = EXISTS(node->block) ? (Cursor){node->block, tn_flow_op_after(e->terms->flow, time)}
                                    : opening_of(e, moment->node);
    return (Builder){e->unit, at, EXISTS(cause) ? cause : tn_flow_op_near(e->terms->flow, time)};
}

/* Constants go at the top of the function, or of a region that may be isolated. */
static ValueId constant_for(Emitter *e, const Type *type, TermId term, uint32_t node)
{
    Arena *arena = e->terms->arena;
    uint32_t sealed = node_at(e->terms->flow, node)->scope->sealed;
    bool is_undefined = !EXISTS(term) && e->style.undefined_role, truth = SAME(term, TERM_TRUE);
    uint32_t *number = tn_index_map_slot(arena, &e->types, pointer_key(type));
    *number = *number ? *number : e->types.count;
    uint32_t which = 3 * *number + (is_undefined ? 2 : truth);
    uint32_t *slot = tn_index_map_slot(arena, &e->constants, pair_key(sealed, which));
    if (*slot)
        return (ValueId){*slot};
    const Node *top = node_at(e->terms->flow, sealed);
    Builder b = {e->unit, cursor_at_start(e->unit, top->block), tn_node_first(e->terms->flow, top)};
    ValueId value = is_undefined
                        ? tn_build_undefined(&b, e->style.undefined_role(e->style.user, type), type)
                        : tn_build_constant(&b, type, truth);
    *slot = value.index;
    return value;
}

static ValueId value_of(Emitter *e, TermId term, const Type *type, uint32_t node)
{
    if (term_at(e->terms, term)->kind == TERM_CONSTANT)
        return constant_for(e, type, term, node);
    assert(EXISTS(e->values[term.index]));
    return e->values[term.index];
}

ValueId tn_emitted(Emitter *e, TermId term, uint32_t node)
{
    return value_of(e, term_simplified(e->terms, term), term_at(e->terms, term)->type, node);
}

ValueId tn_emitted_any(Emitter *e, const Type *type, uint32_t node)
{
    return constant_for(e, type, TERM_ANY, node);
}

ValueId tn_emitted_already(const Emitter *e, TermId term)
{
    TermId simplified = term_simplified(e->terms, term);
    const Term *found = term_at(e->terms, simplified);
    return found->kind == TERM_VALUE ? found->value : e->values[simplified.index];
}

static ValueId param_for(const Emitter *e, TermId merge, uint32_t target)
{
    return (ValueId){e->params[target].index + e->values[merge.index].index - 1};
}

ValueId tn_emitted_param(const Emitter *e, TermId merge, uint32_t target)
{
    TermId simplified = term_simplified(e->terms, merge);
    bool is_emitted =
        term_at(e->terms, simplified)->kind == TERM_MERGE && EXISTS(e->values[simplified.index]);
    return is_emitted ? param_for(e, simplified, target) : (ValueId){0};
}

static const char *name_for(const Emitter *e, const Term *term)
{
    return term->type == e->unit->ctx->index_type ? e->style.index_name : e->style.name;
}

static void add_params(Emitter *e, uint32_t target, IndexList merges)
{
    Unit *u = e->unit;
    const Node *node = node_at(e->terms->flow, target);
    ArenaMark mark = arena_mark(e->terms->arena);
    assert(!EXISTS(e->params[target]));
    e->params[target] = (ValueId){u->values.limit};
    e->param_count += merges.count;
    Types types = {0};
    for (uint32_t i = 0; i < merges.count; i++)
        VEC_PUSH(e->terms->arena, types, term_at(e->terms, (TermId){merges.at[i]})->type);
    if (node->kind == NODE_AFTER)
        tn_op_add_results(u, node->op, types);
    for (uint32_t i = 0; i < types.count; i++) {
        ValueId value = node->kind == NODE_AFTER
                            ? op_result(u, node->op, op_result_count(u, node->op) - types.count + i)
                            : tn_block_add_argument(u, node->block, types.at[i]);
        tn_value_set_name(u, value, name_for(e, term_at(e->terms, (TermId){merges.at[i]})));
        e->values[merges.at[i]].index = i + 1;
    }
    arena_release(e->terms->arena, mark);
}

static void add_all_params(Emitter *e, const Lists *merges)
{
    const Flow *flow = e->terms->flow;
    for (uint32_t meet = 0; meet < flow->nodes.count; meet++) {
        IndexList here = list_of(merges, meet), targets = tn_merge_targets(flow, &meet);
        for (uint32_t i = 0; here.count && i < targets.count; i++)
            add_params(e, targets.at[i], here);
    }
}

static ValueId emit_choice(Emitter *e, Builder *b, const Term *term)
{
    uint32_t node = node_of_time(e->terms->flow, term->time);
    const TermId *parts = term->operands;
    ValueId test = e->values[parts[0].index];
    if (SAME(parts[1], TERM_FALSE) && SAME(parts[2], TERM_TRUE))
        return tn_build_binary(b, "xor", test, value_of(e, TERM_TRUE, term->type, node));
    if (SAME(parts[2], TERM_FALSE))
        return tn_build_binary(b, "and", test, e->values[parts[1].index]);
    if (SAME(parts[1], TERM_TRUE))
        return tn_build_binary(b, "or", test, e->values[parts[2].index]);
    ValueId if_true = value_of(e, parts[1], term->type, node);
    return tn_build_select(b, test, if_true, value_of(e, parts[2], term->type, node));
}

static ValueId emit_term(Emitter *e, TermId id)
{
    const Term *term = term_at(e->terms, id);
    if (term->kind == TERM_VALUE)
        return term->value;
    if (term->kind == TERM_PARAM)
        return param_for(e, term->merge, term->node);
    Builder b = tn_emit_at(e, term->time, (OpId){0});
    if (term->kind == TERM_EQUAL)
        return tn_named(&b,
                        tn_build_compare(&b, "eq", e->values[term->operands[0].index],
                                         e->values[term->operands[1].index]),
                        "same");
    ValueId value = term->kind == TERM_ADDRESS
                        ? tn_build_unary(&b, "address", term->value, term->type)
                        : emit_choice(e, &b, term);
    return tn_named(&b, value, name_for(e, term));
}

/* Each predecessor of a node passes one input for each of the merges there. */
static void make_room_for_inputs(Emitter *e, const Lists *merges)
{
    const Flow *flow = e->terms->flow;
    e->passed = ARENA_ARRAY(e->terms->arena, Span, flow->nodes.count);
    for (uint32_t meet = 0; meet < flow->nodes.count; meet++) {
        IndexList before = node_predecessors(flow, meet);
        uint32_t count = list_of(merges, meet).count;
        for (uint32_t i = 0; count && i < before.count; i++) {
            assert(node_successors(flow, before.at[i]).count == 1);
            e->passed[before.at[i]].first = e->inputs.count;
            for (uint32_t k = 0; k < count; k++)
                VEC_PUSH(e->terms->arena, e->inputs, (ValueId){0});
        }
    }
}

static void prepare_merges(Emitter *e, Arcs merges)
{
    Arena *arena = e->terms->arena;
    uint32_t node_count = e->terms->flow->nodes.count;
    Lists by_node = tn_lists_forward(arena, node_count, merges);
    e->params = ARENA_ARRAY(arena, ValueId, node_count);
    add_all_params(e, &by_node);
    make_room_for_inputs(e, &by_node);
    tn_lists_drop(arena, &by_node);
}

static void note_inputs(Emitter *e, const Term *merge)
{
    IndexList before = node_predecessors(e->terms->flow, merge->node);
    for (uint32_t i = 0; i < before.count; i++) {
        Span *passed = &e->passed[before.at[i]];
        e->inputs.at[passed->first + passed->count++] =
            value_of(e, merge->inputs[i], merge->type, before.at[i]);
    }
}

Emitter tn_emit_terms(Unit *u, const Terms *terms, TermIds wanted, EmitStyle style)
{
    Arena *arena = terms->arena;
    Emitter e = {u, terms, style, ARENA_ARRAY(arena, ValueId, terms->all.count),
                 .split = ARENA_ARRAY(arena, bool, terms->flow->nodes.count)};
    bool *needed = tn_terms_needed(terms, wanted);
    Arcs merges = {0};
    for (TermId id = {0}; id.index < terms->all.count; id.index++)
        if (needed[id.index] && term_at(terms, id)->kind == TERM_MERGE)
            VEC_PUSH(arena, merges, (Arc){term_at(terms, id)->node, id.index});
    if (merges.count)
        prepare_merges(&e, merges);
    /* A simplified term is made after its operands, so this order has each ready in time. */
    for (TermId id = {0}; id.index < terms->all.count; id.index++)
        if (needed[id.index] && term_at(terms, id)->kind != TERM_MERGE)
            e.values[id.index] = emit_term(&e, id);
    VEC_EACH(Arc, merge, merges)
        note_inputs(&e, term_at(terms, (TermId){merge->to}));
    VEC_DROP(arena, merges);
    ARENA_DROP(arena, needed, terms->all.count);
    return e;
}

static ValueIds extra_passed(const Emitter *e, uint32_t node)
{
    Span span = e->passed ? e->passed[node] : (Span){0};
    return (ValueIds){span.count ? e->inputs.at + span.first : NULL, span.count, span.count};
}

/* A branch is rewritten once for all its edges, or a wide switch would take quadratic time. */
static void finish_branch(Emitter *e, OpId branch, IndexList edges)
{
    const Flow *flow = e->terms->flow;
    bool changes = false;
    for (uint32_t i = 0; i < edges.count; i++)
        changes |= e->split[edges.at[i]] ? node_at(flow, edges.at[i])->passed.count
                                         : extra_passed(e, edges.at[i]).count;
    if (!changes)
        return;
    ArenaMark mark = arena_mark(e->terms->arena);
    ValueIds *lists = ARENA_ARRAY(e->terms->arena, ValueIds, edges.count);
    for (uint32_t i = 0; i < edges.count; i++) {
        ValueIds extra = extra_passed(e, edges.at[i]);
        uint32_t old = node_at(flow, edges.at[i])->passed.count;
        for (uint32_t k = 0; !e->split[edges.at[i]] && k < old + extra.count; k++)
            VEC_PUSH(e->terms->arena, lists[i],
                     k < old ? node_passed(flow, edges.at[i], k) : extra.at[k - old]);
    }
    tn_op_set_successor_operands(e->unit, branch, lists);
    arena_release(e->terms->arena, mark);
}

/* Passes the extra values of a node that has a new terminator of its own, or a yield, or a region
 * op. */
static void finish_sender(Emitter *e, uint32_t index, ValueIds extra)
{
    Unit *u = e->unit;
    const Node *node = node_at(e->terms->flow, index);
    if (node->kind == NODE_EDGE && node->has_sender && !e->split[index])
        return;
    OpId sender = EXISTS(node->block) ? node_sender(node) : opening_of(e, index).before;
    const OpDef *def = op_def(u, sender);
    Ref group = def->successors.count ? def->successors.at[0].operands
                : def->entry          ? def->entry_operands
                                      : def->yields;
    if (node->kind != NODE_EDGE && def->successors.count)
        finish_branch(e, sender, (IndexList){&index, 1});
    else
        tn_op_add_operands(u, sender, group, extra);
}

void tn_emit_finish(Emitter *e)
{
    const Flow *flow = e->terms->flow;
    for (uint32_t index = 0; index < flow->nodes.count; index++)
        if (extra_passed(e, index).count)
            finish_sender(e, index, extra_passed(e, index));
    for (uint32_t index = 0; index < flow->nodes.count; index++) {
        const Node *node = node_at(flow, index);
        if (node->kind == NODE_EDGE && !node->place && node->has_sender)
            finish_branch(e, node_sender(node),
                          node_successors(flow, node_predecessors(flow, index).at[0]));
    }
}
