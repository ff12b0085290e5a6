/* results.c: reads off a function's body which results are new, which buffers it must free once it
 * has copied them, and which allocations an out-parameter can replace. */
#include "analysis/effects.h"
#include "pass/signature/out_params.h"

typedef struct {
    Arena *arena; /* for the plan */
    const Model *model;
    Signature *signature;
    OutParam *params;
    bool *may_repeat; /* by result: another may be the same new buffer */
    OpId *freed_at;   /* by root: the last return that was found to free it */
} Study;

static uint32_t returned_root(const Model *model, OpId op, uint32_t result)
{
    return root_of(model->roots, op_operand(model->unit, op, result));
}

static bool *find_repeats(const Model *model)
{
    const Summary *summary = model->summary;
    bool *may_repeat = ARENA_ARRAY(model->arena, bool, summary->result_count);
    for (uint32_t i = 0; i < summary->result_count; i++) {
        VEC_EACH(const Claim, claim, summary->results[i].claims)
            if (claim->kind == CLAIM_RESULT)
                may_repeat[i] = may_repeat[claim->other] = true;
    }
    return may_repeat;
}

/* The allocator to free the root's buffer with, as this type, whenever it is new; or none. */
static Allocators owner_if_new(const Model *model, uint32_t root, const Type *type)
{
    const Escape *escape = &model->escapes[root];
    if (escape->flags & ESCAPE_UNMANAGED || has_several(escape->allocators))
        return 0;
    Allocator allocator = allocator_in(model->program, escape->allocators, type);
    return allocator.space == memref_space(type) ? escape->allocators : 0;
}

/* The same, for a buffer that is surely the function's to free. */
static Allocators sure_owner(const Model *model, uint32_t root, const Type *type)
{
    return model->escapes[root].flags & HOLDS_FOREIGN ? 0 : owner_if_new(model, root, type);
}

static bool is_new(const Study *s, uint32_t result)
{
    const Model *model = s->model;
    Allocators allocators = model->summary->results[result].allocators;
    bool is_owned = allocators && !s->may_repeat[result];
    VEC_EACH(const OpId, op, model->returns)
        is_owned &= sure_owner(model, returned_root(model, *op, result), s->params[result].type) ==
                    allocators;
    return is_owned;
}

/* Whether roots tell this return's new buffers apart, and none of them stays a result. */
static bool repeats_are_plain(const Study *s, OpId op)
{
    for (uint32_t i = 0; i < s->model->summary->result_count; i++) {
        uint32_t root = returned_root(s->model, op, i);
        if (s->may_repeat[i] && s->model->escapes[root].allocators &&
            (!s->params[i].type || root_at(s->model->roots, root)->kind != ROOT_ALLOCATION))
            return false;
    }
    return true;
}

/* A shared result that is not freed here was lost before too, since the module's calls only read
 * it. But a caller that the pass does not see would have freed it. */
static void free_for_unseen_callers(const Study *s, Exit *exit, uint32_t result)
{
    const Model *model = s->model;
    uint32_t root = returned_root(model, exit->op, result);
    const Escape *escape = &model->escapes[root];
    if (!escape->allocators && !escape->source && !(escape->flags & HOLDS_MANUAL))
        return;
    if (!s->may_repeat[result] && !(escape->flags & HOLDS_MANUAL) &&
        tn_find_named_frees(s->arena, model, root, exit))
        exit->owner = owner_if_new(model, root, s->params[result].type);
    if (!exit->owner)
        keep_signature(s->signature, "it cannot tell whether to free a result");
}

static void add_exits(Study *s, OpId op, const Doubts *doubts)
{
    const Model *model = s->model;
    bool is_exported = tn_function_is_exported(s->signature->code);
    bool can_free_repeats = repeats_are_plain(s, op);
    for (uint32_t i = 0; i < model->summary->result_count; i++) {
        OutParam *param = &s->params[i];
        if (!param->type)
            continue;
        uint32_t root = returned_root(model, op, i);
        const Escape *escape = &model->escapes[root];
        Exit exit = {op, .owner = !s->may_repeat[i] || can_free_repeats
                                      ? sure_owner(model, root, param->type)
                                      : 0};
        if (!exit.owner && (is_exported || !s->signature->calls.count))
            free_for_unseen_callers(s, &exit, i);
        exit.may_be_view = escape->flags & HOLDS_VIEW ||
                           tn_is_proper_view(model->roots, op_operand(model->unit, op, i));
        if (escape->allocators && escape->flags & HOLDS_EXPOSED)
            keep_signature(s->signature, "code that Tenure cannot see may still use a result");
        if ((escape->flags & ESCAPE_CAPTURED || model->handovers.count) && is_exported)
            keep_signature(s->signature, "a result may still be written after it is returned");
        param->doubts |= doubts[root];
        exit.owner = SAME(s->freed_at[root], op) ? 0 : exit.owner;
        VEC_PUSH(s->arena, param->exits, exit);
        s->freed_at[root] = op;
    }
}

/* Whether the return gives the root's own value, or one cast of it. */
static bool returns_directly(const Model *model, OpId op, uint32_t result)
{
    ValueId value = op_operand(model->unit, op, result);
    ValueId own = root_at(model->roots, root_of(model->roots, value))->value;
    return SAME(value, own) || SAME(tn_cast_source(model->unit, value), own);
}

static bool is_made_in(const Model *model, uint32_t root, BlockId block)
{
    return SAME(value_block(model->unit, root_at(model->roots, root)->value), block);
}

static bool frees_only_what_it_makes(const Model *model)
{
    VEC_EACH(const InputFree, found, model->frees)
        if (list_of(&model->graph.predecessors, found->root).count)
            return false;
    return true;
}

/* Whether no other name for the buffer can be freed, or can hold the one from an earlier iteration.
 */
static bool can_live_in_param(const Model *model, uint32_t root, uint32_t result)
{
    RootKind kind = root_at(model->roots, root)->kind;
    bool is_always_returned = true;
    if ((kind != ROOT_ALLOCATION && kind != ROOT_RESULT) ||
        list_of(&model->graph.predecessors, root).count)
        return false;
    VEC_EACH(const OpId, op, model->returns) {
        bool is_returned = returned_root(model, *op, result) == root;
        if (is_returned && !returns_directly(model, *op, result))
            return false;
        is_always_returned &= is_returned;
    }
    return !list_of(&model->graph.successors, root).count ||
           (is_always_returned && is_made_in(model, root, node_at(model->flow, 0)->block) &&
            frees_only_what_it_makes(model));
}

/* A root that is made in the block that returns it, and goes nowhere else. */
static bool is_made_to_return(const Model *model, const Exit *exit, uint32_t result)
{
    uint32_t root = returned_root(model, exit->op, result);
    return is_made_in(model, root, op_at(model->unit, exit->op)->block) &&
           root_at(model->roots, root)->kind != ROOT_MERGE &&
           !(model->escapes[root].flags &
             (ESCAPE_UNMANAGED | ESCAPE_EXPOSED | ESCAPE_RESIZED | ESCAPE_FREED | HOLDS_FORWARD)) &&
           returns_directly(model, exit->op, result) &&
           !list_of(&model->graph.predecessors, root).count &&
           !list_of(&model->graph.successors, root).count;
}

static void hoist_root(const Study *s, uint32_t root, uint32_t result)
{
    const Model *model = s->model;
    OpIds frees = {0};
    VEC_EACH(const InputFree, found, model->frees) {
        if (found->root != root)
            continue;
        if (op_has_trait(model->unit, found->op, TRAIT_RESIZES))
            return;
        VEC_PUSH(s->arena, frees, found->op);
    }
    VEC_EACH(Exit, exit, s->params[result].exits) {
        if (returned_root(model, exit->op, result) == root) {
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
    const Model *model = s->model;
    OutParam *param = &s->params[result];
    bool found = false;
    VEC_EACH(Exit, exit, param->exits)
        found |= exit->may_hoist = is_made_to_return(model, exit, result);
    for (uint32_t i = 0; !found && i < param->exits.count && i < MOST_STEPS; i++) {
        uint32_t root = returned_root(model, param->exits.at[i].op, result);
        found = can_live_in_param(model, root, result);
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
    const Model *model = s->model;
    Context *ctx = model->unit->ctx;
    const ResultSummary *summary = &model->summary->results[result];
    OutParam *param = &s->params[result];
    param->type = type;
    param->is_new = is_new(s, result);
    param->alignment = summary->alignment;
    param->allocator = allocator_in(model->program, summary->allocators, type);
    if (!takes_any_buffer(model->arena, type))
        keep_signature(s->signature, "a result has a fixed layout");
    if (has_several(summary->allocators) || param->allocator.space != memref_space(type) ||
        !tn_can_duplicate(ctx, param->allocator, type) ||
        tn_resource_is_swept(context_registry(ctx), param->allocator.resource))
        keep_signature(s->signature, "a caller cannot allocate a result as the function does");
}

/* Within the module, a result that is never a new buffer needs no allocation as it is. Code
 * elsewhere owns every result, so it would be given a copy. */
static bool stays_borrowed(const Conversion *c, const Study *s, uint32_t result)
{
    return c->run->options[KEEP_BORROWED] && !tn_function_is_exported(s->signature->code) &&
           !s->model->summary->results[result].may_be_new;
}

void tn_study_results(Conversion *c, Model *model, uint32_t function)
{
    Signature *signature = &c->signatures[function];
    uint32_t count = model->summary->result_count;
    Study s = {c->run->scratch,     model,
               signature,           ARENA_ARRAY(c->run->scratch, OutParam, count),
               find_repeats(model), ARENA_ARRAY(model->arena, OpId, model->roots->all.count)};
    if (model->forks)
        keep_signature(signature, "it may be suspended");
    VEC_EACH(const OpId, op, model->returns) {
        if (!op_plays(model->unit, *op, "return") || !signature->returns.count) {
            keep_signature(signature, "it may end in something other than a plain return");
            return;
        }
    }
    bool has_params = false;
    for (uint32_t i = 0; i < count; i++) {
        const Type *type = function_result(signature->code->type, i);
        if (type->kind == TYPE_MEMREF && !stays_borrowed(c, &s, i))
            start_param(&s, i, type);
        has_params |= s.params[i].type != NULL;
    }
    if (!has_params)
        keep_signature(signature, "it returns no new buffer");
    const Doubts *doubts = tn_find_doubts(c, model);
    VEC_EACH(const OpId, op, model->returns)
        add_exits(&s, *op, doubts);
    for (uint32_t i = 0; i < count; i++)
        if (s.params[i].is_new)
            choose_hoists(&s, i);
    c->params[function] = s.params;
}
