/* identity.c: answers a question about a root by asking it of what the root was made from.
 *
 *     %m = scf.if %c { yield %a } else { yield %b }       same(%m, %a) = merge(true, false) = %c
 *
 * So most sharing is settled by conditions that the program has, or by an i1 carried beside the
 * buffer. Only when that would take many flags are addresses compared instead. */
#include "pass/dealloc/identity.h"

/* Each step may cost a flag, where a comparison costs three ops in all. */
enum { MOST_STEPS_BEFORE_COMPARING = 96 };

typedef enum { FACT_SAME, FACT_ALLOCATOR, FACT_ADDRESS } FactKind;

/* `other` is an older root, an allocator's place, or nothing. */
typedef struct {
    FactKind kind;
    uint32_t root, other;
} Fact;

typedef struct Question {
    Fact fact;
    TermId term; /* a placeholder or a merge, still to be filled in */
} Question;

/* A future has no address until it is awaited, and an undeclared branch cannot carry one. */
static bool has_address(const Model *model, const Root *root)
{
    return type_is_memref(value_type(model->unit, root->value)) &&
           !(root->has_unknown_input && model->has_shifts);
}

/* Merges that take one value of a junction, such as a loop's argument and its result, are tied to
 * the first of them. */
static void tie_merges(Arena *arena, const Model *model, uint32_t *ties)
{
    const Roots *roots = model->roots;
    IndexMap first_with_inputs = {0};
    for (uint32_t root = 0; root < roots->all.count; root++) {
        if (root_at(roots, root)->kind != ROOT_MERGE)
            continue;
        uint32_t node = root_node(roots, root), meet = node_at(model->flow, node)->meet;
        if (node_successors(model->flow, meet).count > 1 && meet != node) {
            uint32_t *first = tn_index_map_slot(arena, &first_with_inputs,
                                                pair_key(meet, root_at(roots, root)->place));
            ties[root] = *first = *first ? *first : root;
        }
    }
    tn_index_map_drop(arena, &first_with_inputs);
}

Identities tn_identities(Arena *arena, const Model *model, Terms *terms)
{
    const Roots *roots = model->roots;
    uint32_t count = roots->all.count;
    Identities ids = {arena,
                      model,
                      terms,
                      ARENA_ARRAY(arena, uint32_t, count),
                      .ties = ARENA_ARRAY(arena, uint32_t, count),
                      .is_followed = ARENA_ARRAY(arena, bool, count),
                      .has_addresses = true};
    for (uint32_t root = 0; root < count; root++) {
        ids.classes[root] = ids.ties[root] = root;
        ids.has_addresses &= !root || has_address(model, root_at(roots, root));
    }
    tie_merges(arena, model, ids.ties);
    VEC_EACH(const Arc, feed, model->feeds)
        if (model->escapes[feed->from].allocators)
            tn_set_unite(ids.classes, feed->from, feed->to);
    for (uint32_t root = 0; root < count; root++)
        ids.classes[root] = tn_set_find(ids.classes, root);
    return ids;
}

static const Root *root_in(const Identities *ids, uint32_t root)
{
    return root_at(ids->model->roots, root);
}

static const Type *type_of(const Identities *ids, Fact fact)
{
    const Context *ctx = ids->model->unit->ctx;
    return fact.kind == FACT_ADDRESS ? ctx->index_type : ctx->bool_type;
}

static bool are_siblings(const Identities *ids, Fact fact)
{
    return fact.kind == FACT_SAME &&
           root_in(ids, fact.root)->time == root_in(ids, fact.other)->time &&
           root_in(ids, fact.root)->kind == root_in(ids, fact.other)->kind;
}

static uint64_t key_of(Fact fact, bool for_tie)
{
    return pair_key(fact.root | (uint32_t)fact.kind << 29 | (uint32_t)for_tie << 31, fact.other);
}

static TermId remember(Identities *ids, uint64_t key, TermId term)
{
    *tn_index_map_slot(ids->arena, &ids->known, key) = term.index;
    VEC_PUSH(ids->arena, ids->trail, key);
    return term;
}

static TermId leave_open(Identities *ids, Fact fact, TermId term)
{
    VEC_PUSH(ids->arena, ids->open, (Question){fact, term});
    return term;
}

/* Roots that take the same inputs share one merge, as the lists of a loop must. */
static TermId merge_for(Identities *ids, Fact fact)
{
    uint32_t node = root_node(ids->model->roots, fact.root);
    Fact tied = {fact.kind, ids->ties[fact.root],
                 are_siblings(ids, fact) ? ids->ties[fact.other] : fact.other};
    TermId merge = {tn_index_map_get(&ids->known, key_of(tied, true))};
    if (!EXISTS(merge)) {
        merge = tn_term_merge(ids->terms, node_at(ids->model->flow, node)->meet, type_of(ids, fact),
                              TERM_ANY);
        remember(ids, key_of(tied, true), leave_open(ids, fact, merge));
    }
    return tn_term_param(ids->terms, merge, node);
}

/* The answer, if it needs no look at the root's inputs. */
static TermId answer_at_once(Identities *ids, Fact fact)
{
    const Root *root = root_in(ids, fact.root);
    Allocators allocators = ids->model->escapes[fact.root].allocators;
    if (fact.kind == FACT_ADDRESS)
        return root_is_derived(root) && ids->model->has_shifts
                   ? TERM_ANY
                   : tn_term_address(ids->terms, root->value);
    if (fact.kind == FACT_ALLOCATOR) {
        if (root->kind == ROOT_ALLOCATION)
            allocators = ids->model->escapes[fact.root].source;
        if (has_several(allocators) && root_is_derived(root))
            return TERM_ANY;
        return allocators & allocator_bit(fact.other) ? TERM_TRUE : TERM_FALSE;
    }
    if (fact.root == fact.other)
        return TERM_TRUE;
    bool may_share = ids->classes[fact.root] == ids->classes[fact.other] ||
                     root_in(ids, fact.other)->kind == ROOT_ARGUMENT;
    return fact.other && may_share && root_is_derived(root) ? TERM_ANY : TERM_FALSE;
}

static TermId ask(Identities *ids, Fact fact)
{
    if (fact.kind == FACT_SAME && fact.root < fact.other)
        fact = (Fact){FACT_SAME, fact.other, fact.root};
    TermId term = answer_at_once(ids, fact);
    if (EXISTS(term) || (term.index = tn_index_map_get(&ids->known, key_of(fact, false))))
        return term;
    if (root_in(ids, fact.root)->kind == ROOT_MERGE)
        return remember(ids, key_of(fact, false), merge_for(ids, fact));
    term = tn_term_placeholder(ids->terms, type_of(ids, fact));
    return remember(ids, key_of(fact, false), leave_open(ids, fact, term));
}

static TermId ask_of(Identities *ids, Fact fact, ValueId value)
{
    fact.root = root_of(ids->model->roots, value);
    return ask(ids, fact);
}

static void answer_merge(Identities *ids, Question question)
{
    const Flow *flow = ids->model->flow;
    IndexList before = node_predecessors(flow, term_at(ids->terms, question.term)->node);
    uint32_t place = root_in(ids, question.fact.root)->place;
    for (uint32_t i = 0; i < before.count; i++) {
        if (!is_reached(&flow->tree, before.at[i]))
            continue;
        Fact fact = question.fact;
        TermId input = fact.kind == FACT_ADDRESS ? TERM_ANY : TERM_FALSE;
        if (place < node_at(flow, before.at[i])->passed.count) {
            if (are_siblings(ids, fact))
                fact.other =
                    root_of(ids->model->roots,
                            node_passed(flow, before.at[i], root_in(ids, fact.other)->place));
            input = ask_of(ids, fact, node_passed(flow, before.at[i], place));
        }
        term_at(ids->terms, question.term)->inputs[i] = input;
    }
}

static TermId answer_choice(Identities *ids, Fact fact)
{
    const Unit *u = ids->model->unit;
    const Alias *alias = tn_root_alias(ids->model->roots, fact.root);
    OpId op = root_op(ids->model->roots, fact.root);
    TermId condition = tn_term_value(ids->terms, tn_op_group_value(u, op, alias->condition));
    ids->is_followed[fact.root] = true;
    TermId if_true = ask_of(ids, fact, tn_op_group_value(u, op, alias->source));
    return tn_term_choice(ids->terms, condition, if_true,
                          ask_of(ids, fact, tn_op_group_value(u, op, alias->other)));
}

static TermId claim_holds(Identities *ids, OpId call, const Claim *claim)
{
    if (claim->truth == SOMETIMES)
        return tn_term_value(ids->terms, op_result(ids->model->unit, call, claim->flag));
    return claim->truth == ALWAYS ? TERM_TRUE : TERM_FALSE;
}

static TermId find_claim(Identities *ids, OpId call, const ResultSummary *result, ClaimKind kind,
                         uint32_t other)
{
    VEC_EACH(const Claim, claim, result->claims)
        if (claim->kind == kind && claim->other == other)
            return claim_holds(ids, call, claim);
    return TERM_FALSE;
}

static TermId compare_addresses(Identities *ids, uint32_t a, uint32_t b)
{
    const Type *left = value_type(ids->model->unit, root_in(ids, a)->value),
               *right = value_type(ids->model->unit, root_in(ids, b)->value);
    /* Two memory spaces may use one number for different places. */
    if (type_is_memref(left) && type_is_memref(right) &&
        !tn_spaces_may_agree(ids->model->unit->ctx, memref_space(left), memref_space(right)) &&
        !ids->model->has_shifts)
        return TERM_FALSE;
    TermId first = ask(ids, (Fact){FACT_ADDRESS, a, 0});
    return tn_term_equal(ids->terms, first, ask(ids, (Fact){FACT_ADDRESS, b, 0}));
}

/* The answer for a result that is none of the call's arguments. */
static TermId answer_new_result(Identities *ids, Fact fact, OpId call, const Summary *callee)
{
    const Root *root = root_in(ids, fact.root);
    const ResultSummary *result = tn_result_summary(callee, root->place);
    if (fact.kind == FACT_ADDRESS)
        return tn_term_address(ids->terms, root->value);
    if (fact.kind == FACT_ALLOCATOR && has_several(result->allocators))
        return find_claim(ids, call, result, CLAIM_ALLOCATOR, fact.other);
    if (fact.kind == FACT_ALLOCATOR)
        return ids->model->escapes[fact.root].source & allocator_bit(fact.other) ? TERM_TRUE
                                                                                 : TERM_FALSE;
    if (!are_siblings(ids, fact))
        return TERM_FALSE;
    return callee->is_unseen
               ? compare_addresses(ids, fact.root, fact.other)
               : find_claim(ids, call, result, CLAIM_RESULT, root_in(ids, fact.other)->place);
}

static TermId answer_result(Identities *ids, Fact fact)
{
    const Unit *u = ids->model->unit;
    OpId call = root_op(ids->model->roots, fact.root);
    const Summary *callee = model_callee(ids->model, call);
    uint32_t first = tn_op_group(u, call, op_def(u, call)->arguments).first;
    TermId answer = answer_new_result(ids, fact, call, callee);
    VEC_EACH(const Claim, claim,
             tn_result_summary(callee, root_in(ids, fact.root)->place)->claims) {
        bool is_same_result = claim->kind == CLAIM_RESULT && fact.kind == FACT_ADDRESS;
        if (claim->truth == NEVER || (claim->kind != CLAIM_ARGUMENT && !is_same_result))
            continue;
        TermId then = ask_of(ids, fact,
                             is_same_result ? op_result(u, call, claim->other)
                                            : op_operand(u, call, first + claim->other));
        answer = tn_term_choice(ids->terms, claim_holds(ids, call, claim), then, answer);
    }
    return answer;
}

/* False if it gives up, having forgotten all that it had begun. */
static bool answer_all(Identities *ids, uint32_t most_steps)
{
    for (uint32_t steps = 0; ids->open.count; steps++) {
        if (steps == most_steps) {
            VEC_EACH(uint64_t, key, ids->trail)
                *tn_index_map_slot(ids->arena, &ids->known, *key) = 0;
            ids->open.count = ids->trail.count = 0;
            return false;
        }
        Question question = VEC_POP(ids->open);
        RootKind kind = root_in(ids, question.fact.root)->kind;
        if (kind == ROOT_MERGE)
            answer_merge(ids, question);
        else
            term_fill(ids->terms, question.term,
                      (kind == ROOT_CHOICE ? answer_choice : answer_result)(ids, question.fact));
    }
    ids->trail.count = 0;
    return true;
}

/* An answer that is plainly true ends the search for a buffer's next owner. */
static TermId plainly(const Identities *ids, TermId term)
{
    TermId answer = term;
    for (uint32_t i = 0; i < MOST_STEPS_BEFORE_COMPARING; i++) {
        if (!EXISTS(answer) || term_at(ids->terms, answer)->kind != TERM_COPY)
            break;
        answer = term_at(ids->terms, answer)->operands[0];
    }
    return SAME(answer, TERM_TRUE) ? answer : term;
}

TermId tn_same_buffer(Identities *ids, uint32_t a, uint32_t b)
{
    Fact fact = {FACT_SAME, a > b ? a : b, a > b ? b : a};
    TermId term = ask(ids, fact);
    /* An argument may be a shifted view already, so its address proves nothing. */
    bool may_compare = ids->has_addresses && root_in(ids, fact.other)->kind != ROOT_ARGUMENT;
    if (answer_all(ids, may_compare ? MOST_STEPS_BEFORE_COMPARING : UINT32_MAX))
        return plainly(ids, term);
    ids->compares_merges = true;
    term = remember(ids, key_of(fact, false), compare_addresses(ids, a, b));
    answer_all(ids, UINT32_MAX);
    return term;
}

TermId tn_from_allocator(Identities *ids, uint32_t root, uint32_t allocator)
{
    TermId term = ask(ids, (Fact){FACT_ALLOCATOR, root, allocator});
    answer_all(ids, UINT32_MAX);
    return term;
}

/* Of the results of code elsewhere that are one buffer, the first owns it. Each pair is compared.
 */
TermId tn_owned_by_caller(Identities *ids, uint32_t root)
{
    OpId call = root_op(ids->model->roots, root);
    const Summary *callee = model_callee(ids->model, call);
    if (!ids->model->escapes[root].source)
        return TERM_FALSE;
    if (!callee->keeps_abi)
        return find_claim(ids, call, tn_result_summary(callee, root_in(ids, root)->place),
                          CLAIM_OWNED, 0);
    TermId owned = TERM_TRUE;
    for (uint32_t earlier = root - 1;
         callee->is_unseen && are_siblings(ids, (Fact){FACT_SAME, root, earlier}); earlier--)
        owned = tn_term_choice(ids->terms, tn_same_buffer(ids, root, earlier), TERM_FALSE, owned);
    return owned;
}
