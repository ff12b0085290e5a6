/* fold.c: the algebra of terms. Not, and and or are all choices, so a few rules cover them.
 * Every rule looks a fixed distance into its operands, which keeps the work linear. */
#include "pass/ssa/fold.h"

#include "base/order.h"

enum { LOOK_DEPTH = 3 };

/* What tells a term from others of its kind, apart from its parts. */
static uint32_t mark_of(const Term *term)
{
    if (term->kind == TERM_VALUE || term->kind == TERM_ADDRESS)
        return term->value.index;
    return term->kind == TERM_MERGE || term->kind == TERM_PARAM ? term->node : 0;
}

static uint32_t *slot_for(Folder *f, Term *term)
{
    uint64_t hash = hash_mix(hash_mix(1, term->kind), mark_of(term));
    TermIds parts = tn_term_parts(f->terms, term);
    VEC_EACH(const TermId, part, parts)
        hash = hash_mix(hash, part->index);
    return tn_index_map_slot(f->scratch, &f->known, hash | 1);
}

static bool terms_are_equal(const Folder *f, Term *a, Term *b)
{
    TermIds ours = tn_term_parts(f->terms, a), theirs = tn_term_parts(f->terms, b);
    return a->kind == b->kind && mark_of(a) == mark_of(b) && a->type == b->type &&
           (!ours.count || memcmp(ours.at, theirs.at, ours.count * sizeof(TermId)) == 0);
}

/* Equal terms have the same newest part, and most terms are that of just one other. So the first is
 * found in an array, which is read nearly in order, and only the rest by their hashes. */
static uint32_t *first_user_slot(Folder *f, Term *term)
{
    uint32_t newest = 0;
    TermIds parts = tn_term_parts(f->terms, term);
    VEC_EACH(const TermId, part, parts)
        newest = max_u32(newest, part->index);
    while (f->first_users.count <= newest)
        VEC_PUSH(f->scratch, f->first_users, 0);
    return &f->first_users.at[newest];
}

static bool may_take_slot(const Folder *f, uint32_t held, Term *term)
{
    return !held || terms_are_equal(f, term_at(f->terms, (TermId){held}), term);
}

/* Of two different terms with one hash, the second is simply not shared. */
static TermId share(Folder *f, Term term)
{
    uint32_t *slot = first_user_slot(f, &term);
    if (!may_take_slot(f, *slot, &term) && !may_take_slot(f, *(slot = slot_for(f, &term)), &term))
        return tn_term_add(f->terms, term);
    if (!*slot)
        *slot = tn_term_add(f->terms, term).index;
    return (TermId){*slot};
}

/* A computed term can be had as soon as its latest operand can. */
static TermId share_computed(Folder *f, Term term)
{
    TermIds parts = tn_term_parts(f->terms, &term);
    VEC_EACH(const TermId, part, parts)
        if (term_at(f->terms, *part)->time > term.time)
            term.time = term_at(f->terms, *part)->time;
    return share(f, term);
}

TermId tn_fold_value(Folder *f, TermId id)
{
    Term *term = term_at(f->terms, id);
    uint32_t *first = tn_index_map_slot(f->scratch, &f->of_value, term->value.index);
    term->time = tn_flow_time_of(f->terms->flow, term->value) % MAX_TIMES;
    return (TermId){*first = *first ? *first : id.index};
}

TermId tn_fold_leaf(Folder *f, Term term)
{
    if (term.kind == TERM_ADDRESS) {
        term.time = tn_flow_time_of(f->terms->flow, term.value) % MAX_TIMES;
        return share(f, term);
    }
    TermId a = term.operands[0], b = term.operands[1];
    if (!EXISTS(a) || !EXISTS(b) || SAME(a, b))
        return EXISTS(a) && EXISTS(b) ? TERM_TRUE : TERM_ANY;
    term.operands[0] = a.index < b.index ? a : b;
    term.operands[1] = a.index < b.index ? b : a;
    return share_computed(f, term);
}

static bool is_negation(const Term *term)
{
    return term->kind == TERM_CHOICE && SAME(term->operands[1], TERM_FALSE) &&
           SAME(term->operands[2], TERM_TRUE);
}

/* What a term comes to when `condition` is known, if that is a term that exists already. */
static TermId given(const Folder *f, TermId id, TermId condition, bool holds, int depth)
{
    const Term *term = term_at(f->terms, id);
    if (SAME(id, condition))
        return holds ? TERM_TRUE : TERM_FALSE;
    if (term->kind != TERM_CHOICE || !depth)
        return id;
    TermId test = given(f, term->operands[0], condition, holds, depth - 1);
    if (term_is_constant(test))
        return given(f, term->operands[SAME(test, TERM_TRUE) ? 1 : 2], condition, holds, depth - 1);
    TermId if_true = given(f, term->operands[1], condition, holds, depth - 1);
    TermId if_false = given(f, term->operands[2], condition, holds, depth - 1);
    if (SAME(if_true, if_false))
        return if_true;
    return SAME(if_true, TERM_TRUE) && SAME(if_false, TERM_FALSE) ? test : id;
}

/* Where `a and b` holds so do both, and where `a or b` fails so do both. */
static TermId given_all(const Folder *f, TermId id, TermId condition, bool holds)
{
    const Term *test = term_at(f->terms, condition);
    id = given(f, id, condition, holds, LOOK_DEPTH);
    if (test->kind != TERM_CHOICE)
        return id;
    for (int side = 1; side <= 2; side++) {
        if (SAME(test->operands[3 - side], holds ? TERM_FALSE : TERM_TRUE)) {
            id = given(f, id, test->operands[0], side == 1, LOOK_DEPTH);
            if (!term_is_constant(test->operands[side]))
                id = given(f, id, test->operands[side], holds, LOOK_DEPTH);
        }
    }
    return id;
}

/* Applies the rules that make no new term. Leaves the choice in `parts` if one is still needed. */
static bool reduce(const Folder *f, TermId parts[3], TermId *result)
{
    if (is_negation(term_at(f->terms, parts[0]))) {
        TermId if_true = parts[1];
        parts[0] = term_at(f->terms, parts[0])->operands[0];
        parts[1] = parts[2];
        parts[2] = if_true;
    }
    if (!EXISTS(parts[0]) || term_is_constant(parts[0])) {
        *result = EXISTS(parts[0]) ? parts[SAME(parts[0], TERM_TRUE) ? 1 : 2] : TERM_ANY;
        return true;
    }
    TermId if_true = given_all(f, parts[1], parts[0], true),
           if_false = given_all(f, parts[2], parts[0], false);
    if (!EXISTS(if_true) || !EXISTS(if_false))
        *result = TERM_ANY;
    else if (SAME(if_true, TERM_TRUE) && SAME(if_false, TERM_FALSE))
        *result = parts[0];
    else if (SAME(if_true, if_false))
        *result = if_true;
    else if (SAME(given_all(f, parts[2], parts[0], true), if_true))
        *result = parts[2];
    else if (SAME(given_all(f, parts[1], parts[0], false), if_false))
        *result = parts[1];
    else {
        parts[1] = if_true;
        parts[2] = if_false;
        return false;
    }
    return true;
}

/* What a term is on the edge from one predecessor, if it is a constant or a parameter of the node.
 */
static bool input_for(const Folder *f, TermId id, uint32_t node, uint32_t slot, TermId *input)
{
    const Term *term = term_at(f->terms, id);
    bool is_param =
        term->kind == TERM_PARAM && term->node == node && term_at(f->terms, term->merge)->inputs;
    *input = is_param ? term_at(f->terms, term->merge)->inputs[slot] : id;
    return is_param || term_is_constant(id);
}

/* A choice among the parameters of one node needs no op if it folds on every edge into the node:
 *     merge(true, false) and merge(false, %x)   ->   merge(false, false)   ->   false */
static TermId fold_into_merge(Folder *f, const TermId parts[3])
{
    Term param = *term_at(f->terms, parts[0]);
    if (param.kind != TERM_PARAM)
        return TERM_ANY;
    uint32_t meet = term_at(f->terms, param.merge)->node;
    uint32_t count = node_predecessors(f->terms->flow, meet).count;
    TermId *inputs = NULL;
    for (uint32_t slot = 0; slot < count; slot++) {
        TermId on_edge[3];
        for (int i = 0; i < 3; i++)
            if (!input_for(f, parts[i], param.node, slot, &on_edge[i]))
                return TERM_ANY;
        inputs = inputs ? inputs : ARENA_ARRAY(f->terms->arena, TermId, count);
        if (!reduce(f, on_edge, &inputs[slot]))
            return TERM_ANY;
    }
    return tn_fold_param(f, tn_fold_merge(f, meet, term_at(f->terms, parts[1])->type, inputs),
                         param.node);
}

static TermId share_choice(Folder *f, const TermId parts[3])
{
    Term term = {TERM_CHOICE, .type = term_at(f->terms, parts[1])->type};
    memcpy(term.operands, parts, sizeof term.operands);
    return share_computed(f, term);
}

/* A condition that is a choice with constant sides can be split into its two cases:
 *     (c and x) or (not c and y)   ->   c ? x : y */
static bool split_condition(const Folder *f, TermId parts[3])
{
    const Term *test = term_at(f->terms, parts[0]);
    TermId sides[2];
    for (int side = 0; test->kind == TERM_CHOICE && side < 2; side++) {
        TermId half[] = {test->operands[1 + side], given_all(f, parts[1], test->operands[0], !side),
                         given_all(f, parts[2], test->operands[0], !side)};
        if (!reduce(f, half, &sides[side]))
            return false;
    }
    if (test->kind != TERM_CHOICE)
        return false;
    parts[0] = test->operands[0];
    parts[1] = sides[0];
    parts[2] = sides[1];
    return true;
}

TermId tn_fold_choice(Folder *f, TermId condition, TermId if_true, TermId if_false)
{
    TermId parts[] = {condition, if_true, if_false}, result = TERM_ANY;
    if (reduce(f, parts, &result) || (split_condition(f, parts) && reduce(f, parts, &result)))
        return result;
    result = fold_into_merge(f, parts);
    return EXISTS(result) ? result : share_choice(f, parts);
}

TermId tn_fold_param(Folder *f, TermId merge, uint32_t node)
{
    const Term *term = term_at(f->terms, merge);
    if (term->kind != TERM_MERGE)
        return merge;
    return share(f, (Term){TERM_PARAM, node_at(f->terms->flow, node)->start % MAX_TIMES,
                           .type = term->type, .node = node, .merge = merge});
}

/* An input is in scope at its own edge, so only its depth and its dominance are in question. */
static bool is_usable_at(const Folder *f, TermId term, uint32_t meet)
{
    const Flow *flow = f->terms->flow;
    uint32_t time = term_at(f->terms, term)->time;
    if (!time)
        return true;
    uint32_t def_node = node_of_time(flow, time);
    return def_node != meet && dominates(&flow->tree, def_node, meet) &&
           node_at(flow, def_node)->scope->depth <= node_at(flow, meet)->scope->depth;
}

TermId tn_fold_common_input(const Folder *f, uint32_t meet, const TermId *inputs, bool *agree)
{
    TermId common = TERM_ANY;
    *agree = true;
    for (uint32_t i = 0; *agree && i < node_predecessors(f->terms->flow, meet).count; i++) {
        *agree = !EXISTS(inputs[i]) || !EXISTS(common) || SAME(inputs[i], common);
        common = EXISTS(inputs[i]) ? inputs[i] : common;
    }
    *agree = *agree && is_usable_at(f, common, meet);
    return *agree ? common : TERM_ANY;
}

/* After a conditional, true from one side and false from the other is its own condition. */
static TermId fold_into_condition(Folder *f, uint32_t meet, const TermId *inputs)
{
    const Flow *flow = f->terms->flow;
    const Unit *u = flow->unit;
    const Node *junction = node_at(flow, meet);
    IndexList before = node_predecessors(flow, meet);
    if (junction->kind != NODE_JUNCTION || before.count != 2 || !term_is_constant(inputs[0]) ||
        !term_is_constant(inputs[1]))
        return TERM_ANY;
    const OpDef *def = op_def(u, junction->op);
    ValueId value = tn_op_group_value(u, junction->op, def->entry_condition);
    if (!EXISTS(value) || op_region_count(u, junction->op) != 2 || def->entry & FLOW_TO_EXIT ||
        def->regions.at[0].next != FLOW_TO_EXIT || VEC_LAST(def->regions).next != FLOW_TO_EXIT)
        return TERM_ANY;
    uint32_t places[2];
    for (int i = 0; i < 2; i++)
        places[i] = region_at(u, node_at(flow, before.at[i])->scope->region)->place;
    uint32_t time = tn_flow_time_of(flow, value);
    if (places[0] == places[1] || node_successors(flow, meet).count != 1 || !time ||
        time >= junction->start || !tn_flow_has_room(flow, time))
        return TERM_ANY;
    TermId condition = tn_term_value(f->terms, value);
    if (!term_is_constant(condition))
        condition = tn_fold_value(f, condition);
    return tn_fold_choice(f, condition, inputs[places[0]], inputs[places[1]]);
}

TermId tn_fold_merge(Folder *f, uint32_t meet, const Type *type, TermId *inputs)
{
    bool agree = false;
    TermId plain = tn_fold_common_input(f, meet, inputs, &agree);
    if (agree || EXISTS(plain = fold_into_condition(f, meet, inputs)))
        return plain;
    return share(f, (Term){TERM_MERGE, .type = type, .node = meet, .inputs = inputs});
}
