/* results.c: reads off a function's body which results are new, which buffers it must free once it
 * has copied them, and which allocations an out-parameter can replace. */
#include "analysis/effects.h"
#include "pass/dealloc/wrapper.h"
#include "pass/signature/out_params.h"

typedef struct {
    Arena *arena; /* for the plan */
    const Body *body;
    Signature *signature;
    OutParam *params;
    bool *has_twin; /* by result: another may be the same new buffer */
    OpId *freed_at; /* by root: the last return that was found to free it */
} Study;

static uint32_t returned_root(const Body *body, OpId op, uint32_t result)
{
    return root_of(body->roots, op_operand(body->unit, op, result));
}

static bool *find_twins(const Body *body)
{
    const Convention *convention = body->convention;
    bool *has_twin = ARENA_ARRAY(body->arena, bool, convention->result_count);
    for (uint32_t i = 0; i < convention->result_count; i++) {
        VEC_EACH(const Claim, claim, convention->results[i].claims)
            if (claim->kind == CLAIM_RESULT)
                has_twin[i] = has_twin[claim->other] = true;
    }
    return has_twin;
}

/* The allocator to free the root's buffer with, as this type, whenever it is new; or none. */
static Allocators owner_if_new(const Body *body, uint32_t root, const Type *type)
{
    const Custody *custody = &body->custody[root];
    if (custody->flags & CUSTODY_LEFT || has_several(custody->allocators))
        return 0;
    Allocator allocator = tn_allocator_in(body->conventions, custody->allocators, type);
    return allocator.space == memref_space(type) ? custody->allocators : 0;
}

/* The same, for a buffer that is surely the function's to free. */
static Allocators sure_owner(const Body *body, uint32_t root, const Type *type)
{
    return body->custody[root].flags & CUSTODY_FOREIGN ? 0 : owner_if_new(body, root, type);
}

static bool is_new(const Study *s, uint32_t result)
{
    const Body *body = s->body;
    Allocators allocators = body->convention->results[result].allocators;
    bool is_owned = allocators && !s->has_twin[result];
    VEC_EACH(const OpId, op, body->returns)
        is_owned &= sure_owner(body, returned_root(body, *op, result), s->params[result].type) ==
                    allocators;
    return is_owned;
}

/* Whether roots tell this return's new buffers apart, and none of them stays a result. */
static bool twins_are_plain(const Study *s, OpId op)
{
    for (uint32_t i = 0; i < s->body->convention->result_count; i++) {
        uint32_t root = returned_root(s->body, op, i);
        if (s->has_twin[i] && s->body->custody[root].allocators &&
            (!s->params[i].type || root_at(s->body->roots, root)->kind != ROOT_ALLOCATION))
            return false;
    }
    return true;
}

/* A shared result that is not freed here was lost before too, since the module's calls only read
 * it. But a caller that the pass does not see would have freed it. */
static void free_for_unseen_callers(const Study *s, Exit *exit, uint32_t result)
{
    const Body *body = s->body;
    uint32_t root = returned_root(body, exit->op, result);
    const Custody *custody = &body->custody[root];
    if (!custody->allocators && !custody->source && !(custody->flags & CUSTODY_PROGRAMS))
        return;
    if (!s->has_twin[result] && !(custody->flags & CUSTODY_PROGRAMS) &&
        tn_find_named_frees(s->arena, body, root, exit))
        exit->owner = owner_if_new(body, root, s->params[result].type);
    if (!exit->owner)
        keep_signature(s->signature, "it cannot tell whether to free a result");
}

static void add_exits(Study *s, OpId op, const Doubts *doubts)
{
    const Body *body = s->body;
    bool is_exposed = tn_function_is_exposed(s->signature->code);
    bool can_free_twins = twins_are_plain(s, op);
    for (uint32_t i = 0; i < body->convention->result_count; i++) {
        OutParam *param = &s->params[i];
        if (!param->type)
            continue;
        uint32_t root = returned_root(body, op, i);
        const Custody *custody = &body->custody[root];
        Exit exit = {op, .owner = !s->has_twin[i] || can_free_twins
                                      ? sure_owner(body, root, param->type)
                                      : 0};
        if (!exit.owner && (is_exposed || !s->signature->calls.count))
            free_for_unseen_callers(s, &exit, i);
        exit.may_be_view = custody->flags & CUSTODY_HOLDS_VIEW ||
                           tn_is_proper_view(body->roots, op_operand(body->unit, op, i));
        if (custody->allocators && custody->flags & CUSTODY_HOLDS_EXPOSED)
            keep_signature(s->signature, "code that Tenure cannot see may still use a result");
        if (custody->flags & CUSTODY_CAPTURED && is_exposed)
            keep_signature(s->signature, "a result may still be written after it is returned");
        param->doubts |= doubts[root];
        exit.owner = SAME(s->freed_at[root], op) ? 0 : exit.owner;
        VEC_PUSH(s->arena, param->exits, exit);
        s->freed_at[root] = op;
    }
}

/* Whether the return gives the root's own value, or one cast of it. */
static bool returns_directly(const Body *body, OpId op, uint32_t result)
{
    ValueId value = op_operand(body->unit, op, result);
    ValueId own = root_at(body->roots, root_of(body->roots, value))->value;
    return SAME(value, own) || SAME(tn_cast_source(body->unit, value), own);
}

static bool is_made_in(const Body *body, uint32_t root, BlockId block)
{
    return SAME(value_block(body->unit, root_at(body->roots, root)->value), block);
}

static bool frees_only_what_it_makes(const Body *body)
{
    VEC_EACH(const InputFree, found, body->frees)
        if (list_of(&body->graph.predecessors, found->root).count)
            return false;
    return true;
}

/* Whether no other name for the buffer can be freed, or can hold the one from an earlier trip. */
static bool can_live_in_param(const Body *body, uint32_t root, uint32_t result)
{
    RootKind kind = root_at(body->roots, root)->kind;
    bool is_always_returned = true;
    if ((kind != ROOT_ALLOCATION && kind != ROOT_RESULT) ||
        list_of(&body->graph.predecessors, root).count)
        return false;
    VEC_EACH(const OpId, op, body->returns) {
        bool is_returned = returned_root(body, *op, result) == root;
        if (is_returned && !returns_directly(body, *op, result))
            return false;
        is_always_returned &= is_returned;
    }
    return !list_of(&body->graph.successors, root).count ||
           (is_always_returned && is_made_in(body, root, node_at(body->flow, 0)->block) &&
            frees_only_what_it_makes(body));
}

/* A root that is made in the block that returns it, and goes nowhere else. */
static bool is_made_to_return(const Body *body, const Exit *exit, uint32_t result)
{
    uint32_t root = returned_root(body, exit->op, result);
    return is_made_in(body, root, op_at(body->unit, exit->op)->block) &&
           root_at(body->roots, root)->kind != ROOT_MERGE &&
           !(body->custody[root].flags & ~(unsigned)CUSTODY_LEAVES) &&
           returns_directly(body, exit->op, result) &&
           !list_of(&body->graph.predecessors, root).count &&
           !list_of(&body->graph.successors, root).count;
}

static void hoist_root(const Study *s, uint32_t root, uint32_t result)
{
    const Body *body = s->body;
    OpIds frees = {0};
    VEC_EACH(const InputFree, found, body->frees) {
        if (found->root != root)
            continue;
        if (op_has_trait(body->unit, found->op, TRAIT_RESIZES))
            return;
        VEC_PUSH(s->arena, frees, found->op);
    }
    VEC_EACH(Exit, exit, s->params[result].exits) {
        if (returned_root(body, exit->op, result) == root) {
            exit->may_hoist = true;
            exit->frees = frees;
            frees = (OpIds){0};
        }
    }
}

/* One out-parameter holds one buffer at a time: any number that are each made on the way out, or
 * else one other. */
static void choose_hoists(const Study *s, uint32_t result)
{
    const Body *body = s->body;
    OutParam *param = &s->params[result];
    bool found = false;
    VEC_EACH(Exit, exit, param->exits)
        found |= exit->may_hoist = is_made_to_return(body, exit, result);
    for (uint32_t i = 0; !found && i < param->exits.count && i < MOST_STEPS; i++) {
        uint32_t root = returned_root(body, param->exits.at[i].op, result);
        found = can_live_in_param(body, root, result);
        if (found)
            hoist_root(s, root, result);
    }
}

/* Whether a buffer with no layout can be cast to the type, whatever its sizes. */
static bool takes_any_buffer(Arena *arena, const Type *type)
{
    if (!memref_layout(type) || memref_is_ambiguous(type))
        return true;
    int64_t offset = 0, *strides = ARENA_ARRAY(arena, int64_t, type_rank(type));
    bool is_open = tn_memref_strides(type, &offset, strides) && offset == DYNAMIC;
    for (uint32_t i = 0; i < type_rank(type); i++)
        is_open &= strides[i] == DYNAMIC;
    return is_open;
}

static void start_param(const Study *s, uint32_t result, const Type *type)
{
    const Body *body = s->body;
    Context *ctx = body->unit->ctx;
    const ResultSummary *summary = &body->convention->results[result];
    OutParam *param = &s->params[result];
    param->type = type;
    param->is_new = is_new(s, result);
    param->alignment = summary->alignment;
    param->allocator = tn_allocator_in(body->conventions, summary->allocators, type);
    if (!takes_any_buffer(body->arena, type))
        keep_signature(s->signature, "a result has a fixed layout");
    if (has_several(summary->allocators) || param->allocator.space != memref_space(type) ||
        !tn_can_duplicate(ctx, param->allocator, type) ||
        tn_resource_is_swept(context_registry(ctx), param->allocator.resource))
        keep_signature(s->signature, "a caller cannot allocate a result as the function does");
}

void tn_study_results(Conversion *c, Body *body, uint32_t function)
{
    Signature *signature = &c->signatures[function];
    uint32_t count = body->convention->result_count;
    Study s = {c->run->scratch,  body,
               signature,        ARENA_ARRAY(c->run->scratch, OutParam, count),
               find_twins(body), ARENA_ARRAY(body->arena, OpId, body->roots->all.count)};
    if (body->forks)
        keep_signature(signature, "it may be suspended");
    VEC_EACH(const OpId, op, body->returns) {
        if (!op_plays(body->unit, *op, "return") || !signature->returns.count) {
            keep_signature(signature, "it may end in something other than a plain return");
            return;
        }
    }
    for (uint32_t i = 0; i < count; i++)
        if (function_result(signature->code->type, i)->kind == TYPE_MEMREF)
            start_param(&s, i, function_result(signature->code->type, i));
    const Doubts *doubts = tn_find_doubts(c, body);
    VEC_EACH(const OpId, op, body->returns)
        add_exits(&s, *op, doubts);
    for (uint32_t i = 0; i < count; i++)
        if (s.params[i].is_new)
            choose_hoists(&s, i);
    c->params[function] = s.params;
}
