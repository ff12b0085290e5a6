/* plan.c: walks the function in time order and decides what happens when each owner dies.
 *
 * Its buffer passes to the oldest live root that holds it too; failing that it moves along the edge
 * or out of the function, if that is where the owner goes; and failing that it is freed. Since an
 * owner is always among the oldest holders, only younger roots need be asked, and no loop changes
 * the ownership of a root from outside it. A death costs the younger heirs of its group that are
 * still live. heirs.c and lenders.c keep those few. */
#include "pass/dealloc/hook_call.h"

typedef struct {
    uint32_t older;
    unsigned younger : 31;
    bool is_listed : 1;
} Heir;

typedef struct {
    Ownership *o;
    Model *model;
    uint32_t node;
    uint32_t next_root; /* the first that is not defined yet */
    Heir *heirs;        /* by root: the live heirs of one group form a list, by age */
    uint32_t *youngest; /* by group */
    TermId *merges;     /* by tie: the ownership that each edge brings */
    TermId *leaving; /* by root that dies at the end of the node: the ownership that goes with it */
} Planner;

static void list_heir(Planner *p, uint32_t root)
{
    uint32_t *youngest = &p->youngest[p->o->groups[root]];
    p->heirs[root] = (Heir){*youngest, 0, true};
    p->heirs[*youngest].younger = root;
    *youngest = root;
}

static void unlist_heir(Planner *p, uint32_t root)
{
    Heir heir = p->heirs[root];
    if (!heir.is_listed)
        return;
    p->heirs[heir.older].younger = heir.younger;
    *(heir.younger ? &p->heirs[heir.younger].older : &p->youngest[p->o->groups[root]]) = heir.older;
    p->heirs[root].is_listed = false;
}

static TermId merge_of(Planner *p, uint32_t root)
{
    TermId *merge = &p->merges[p->o->identities.ties[root]];
    uint32_t meet = node_at(p->model->flow, root_node(p->model->roots, root))->meet;
    if (!EXISTS(*merge))
        *merge = tn_term_merge(&p->o->terms, meet, p->model->unit->ctx->bool_type, TERM_FALSE);
    return *merge;
}

static TermId first_ownership(Planner *p, uint32_t root)
{
    switch (root_at(p->model->roots, root)->kind) {
    case ROOT_MERGE:
        return tn_term_param(&p->o->terms, merge_of(p, root), p->node);
    case ROOT_RESULT:
        return tn_owned_by_caller(&p->o->identities, root);
    case ROOT_CHOICE:
        return TERM_FALSE;
    default:
        return p->model->escapes[root].flags & ROOT_IS_ADOPTED ? TERM_FALSE : TERM_TRUE;
    }
}

static void define_roots(Planner *p, uint32_t time)
{
    const Roots *roots = p->model->roots;
    for (; p->next_root < roots->all.count && root_at(roots, p->next_root)->time == time;
         p->next_root++) {
        if (!is_managed(p->o, p->next_root))
            continue;
        tn_ownership_reset(p->o, p->node, p->next_root, first_ownership(p, p->next_root));
        if (can_inherit(p->o, p->next_root))
            list_heir(p, p->next_root);
    }
}

/* Returns the ownership that is left once each heir has been offered it. */
static TermId bequeath(Planner *p, uint32_t root)
{
    Ownership *o = p->o;
    const Roots *roots = p->model->roots;
    TermId owned = tn_ownership_read(o, p->node, root);
    uint32_t heir = 0;
    for (uint32_t at = p->youngest[o->groups[root]];
         at && !SAME(owned, TERM_FALSE) && root_at(roots, at)->time >= root_at(roots, root)->time;
         at = p->heirs[at].older)
        heir = at;
    for (; heir && !SAME(owned, TERM_FALSE); heir = p->heirs[heir].younger) {
        TermId same = tn_same_buffer(&o->identities, root, heir);
        tn_ownership_join(o, p->node, heir, term_and(&o->terms, same, owned));
        owned = tn_term_choice(&o->terms, same, TERM_FALSE, owned);
    }
    return owned;
}

/* The first taker gets the ownership. */
static TermId take_leaving(Planner *p, ValueId value)
{
    uint32_t root = root_of(p->model->roots, value);
    TermId owned = p->leaving[root];
    p->leaving[root] = TERM_ANY;
    return EXISTS(owned) ? owned : TERM_FALSE;
}

/* Every target of a junction has a root for each passed buffer, and those roots share one merge. */
static void move_along_edge(Planner *p)
{
    const Flow *flow = p->model->flow;
    const Node *node = node_at(flow, p->node);
    uint32_t target = node_successors(flow, p->node).at[0];
    if (node_at(flow, target)->kind == NODE_JUNCTION)
        target = node_successors(flow, target).at[0];
    const Node *taker = node_at(flow, target);
    for (uint32_t i = 0; i < node->passed.count && i < taker->params.count; i++) {
        TermId owned = take_leaving(p, node_passed(flow, p->node, i));
        if (!SAME(owned, TERM_FALSE)) {
            TermId merge = merge_of(p, root_of(p->model->roots, node_param(flow, taker, i)));
            term_at(&p->o->terms, merge)->inputs[node->slot] = owned;
        }
    }
}

/* Under the ABI a result is copied unless it is owned, and of the allocator that callers assume. */
static void return_owned(Planner *p, OpId op, uint32_t operand, const ResultSummary *result)
{
    Ownership *o = p->o;
    ValueId value = op_operand(p->model->unit, op, operand);
    uint32_t root = root_of(p->model->roots, value);
    TermId owned = take_leaving(p, value);
    if (result->is_manual && p->model->escapes[root].flags & HOLDS_MANUAL)
        return;
    if (p->model->escapes[root].allocators & ~result->allocators) {
        TermId fits = result->allocators ? tn_from_allocator(&o->identities, root,
                                                             first_allocator(result->allocators))
                                         : TERM_FALSE;
        tn_ownership_add_free(o, node_at(p->model->flow, p->node)->end, root,
                              tn_term_choice(&o->terms, fits, TERM_FALSE, owned));
        owned = term_and(&o->terms, owned, fits);
    }
    tn_ownership_require(o, (PlannedCopy){op, operand, owned,
                                          allocator_in(p->model->program, result->allocators,
                                                       value_type(p->model->unit, value)),
                                          result->alignment});
}

static TermId prove_claim(Planner *p, OpId op, uint32_t first, uint32_t place, const Claim *claim)
{
    const Unit *u = p->model->unit;
    const Roots *roots = p->model->roots;
    ValueId value = op_operand(u, op, first + place);
    if (claim->kind == CLAIM_OWNED)
        return take_leaving(p, value);
    if (claim->kind == CLAIM_ALLOCATOR)
        return tn_from_allocator(&p->o->identities, root_of(roots, value), claim->other);
    ValueId other = claim->kind == CLAIM_RESULT
                        ? op_operand(u, op, first + claim->other)
                        : block_argument(u, node_at(p->model->flow, 0)->block, claim->other);
    return tn_same_buffer(&p->o->identities, root_of(roots, value), root_of(roots, other));
}

static void move_to_caller(Planner *p, OpId op)
{
    const Summary *summary = p->model->summary;
    Span span = tn_op_group(p->model->unit, op, op_def(p->model->unit, op)->returns);
    for (uint32_t place = 0; place < span.count; place++) {
        const ResultSummary *result = tn_result_summary(summary, place);
        if (summary->keeps_abi &&
            type_is_memref(op_operand_type(p->model->unit, op, span.first + place)))
            return_owned(p, op, span.first + place, result);
        VEC_EACH(const Claim, claim, result->claims) {
            TermId holds = prove_claim(p, op, span.first, place, claim);
            VEC_PUSH(p->model->arena, p->o->claims, holds);
        }
    }
}

static void warn_of_no_room(const Planner *p, uint32_t root)
{
    const Node *node = node_at(p->model->flow, p->node);
    OpId op = EXISTS(node->last) ? node->last : node->op;
    tn_op_report(p->model->unit, op, SEVERITY_WARNING,
                 "a buffer is never freed, because nothing can follow '%.*s', which uses it last; "
                 "allocate it outside the enclosing op",
                 TEXT_ARG(op_def(p->model->unit, op)->name));
    if (EXISTS(root_op(p->model->roots, root)))
        tn_op_report(p->model->unit, root_op(p->model->roots, root), SEVERITY_NOTE,
                     "the buffer comes from here");
}

/* What a task yields belongs to its future, which memory/escape.c has made sure is the only owner.
 */
static bool yields_to_future(const Planner *p, OpId last)
{
    const Unit *u = p->model->unit;
    return EXISTS(last) && ref_exists(op_def(u, last)->yields) && EXISTS(op_parent(u, last)) &&
           tn_op_runs_later(op_def(u, op_parent(u, last)));
}

static void leave_node(Planner *p, IndexList dying)
{
    const Unit *u = p->model->unit;
    const Node *node = node_at(p->model->flow, p->node);
    if (node->passed.count)
        move_along_edge(p);
    else if (EXISTS(node->last) && ref_exists(op_def(u, node->last)->returns) &&
             !EXISTS(op_parent(u, node->last)) && p->model->function != NO_NODE)
        move_to_caller(p, node->last);
    for (uint32_t i = 0; i < dying.count; i++)
        if (!SAME(take_leaving(p, root_at(p->model->roots, dying.at[i])->value), TERM_FALSE) &&
            !yields_to_future(p, node->last))
            warn_of_no_room(p, dying.at[i]);
}

static void settle_deaths(Planner *p, uint32_t time)
{
    IndexList dying = list_of(&p->o->deaths, time);
    bool has_room = tn_flow_has_room(p->model->flow, time);
    for (uint32_t i = 0; i < dying.count; i++)
        unlist_heir(p, dying.at[i]);
    for (uint32_t i = 0; i < dying.count; i++) {
        uint32_t root = dying.at[i];
        if (is_borrowed_in(p->o, p->node, root))
            continue;
        TermId owned = bequeath(p, root);
        if (has_room)
            tn_ownership_add_free(p->o, time, root, owned);
        else
            p->leaving[root] = owned;
    }
    if (!has_room)
        leave_node(p, dying);
}

static void plan_node(Planner *p, uint32_t index)
{
    const Node *node = node_at(p->model->flow, index);
    IndexList live = list_of(&p->o->live_heirs, index);
    uint32_t first_root = p->next_root;
    p->node = index;
    for (uint32_t i = 0; i < live.count; i++)
        list_heir(p, live.at[i]);
    for (uint32_t time = node->start; time <= node->end; time++) {
        define_roots(p, time);
        if (time == node->end || list_of(&p->o->deaths, time).count)
            settle_deaths(p, time);
        if (p->model->has_hooks)
            tn_call_hook(p->o, time);
    }
    for (uint32_t i = 0; i < live.count; i++)
        unlist_heir(p, live.at[i]);
    for (uint32_t root = first_root; root < p->next_root; root++)
        unlist_heir(p, root);
}

void tn_ownership_plan(Ownership *o)
{
    Model *model = o->model;
    Arena *scratch = tn_scratch_open(model->unit->ctx);
    uint32_t count = model->roots->all.count;
    Planner p = {o,
                 model,
                 0,
                 1,
                 ARENA_ARRAY(scratch, Heir, count),
                 ARENA_ARRAY(scratch, uint32_t, count),
                 ARENA_ARRAY(scratch, TermId, count),
                 ARENA_ARRAY(scratch, TermId, count)};
    for (uint32_t i = 0; i < model->flow->tree.reached_count; i++)
        if (node_at(model->flow, model->flow->tree.order[i])->kind != NODE_JUNCTION)
            plan_node(&p, model->flow->tree.order[i]);
    VEC_EACH(const Arc, death, o->exits.deaths)
        tn_ownership_add_free(o, model->flow->moments.count + death->from, death->to,
                              tn_ownership_read(o, root_node(model->roots, death->to), death->to));
    tn_scratch_close(model->unit->ctx, scratch);
}
