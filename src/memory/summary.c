/* summary.c: reads a function's summary off its model, from the escapes of its arguments and the
 * origins of what it returns. */
#include "base/order.h"
#include "memory/uses.h"

/* Which roots may end up as which results. Every list is in order. */
typedef struct {
    Lists roots;       /* by result */
    Lists results;     /* by root */
    uint32_t *same_as; /* by result: the last that it was found to share a buffer with, plus one */
    Indices same_results; /* of the result at hand: those that may be its new buffer, itself too */
} Reaches;

/* `seen` holds, by root, the last result that it was found to reach, plus one. */
static void reach(Arena *arena, uint32_t *seen, Arcs *arcs, uint32_t root, uint32_t result)
{
    if (root && seen[root] != result + 1)
        VEC_PUSH(arena, *arcs, (Arc){root, result});
    seen[root] = result + 1;
}

static Arcs walk_from_results(Arena *arena, const Model *model)
{
    const Unit *u = model->unit;
    uint32_t *seen = ARENA_ARRAY(arena, uint32_t, model->roots->all.count);
    Arcs arcs = {0};
    for (uint32_t result = 0, next = 0; result < model->summary->result_count; result++) {
        VEC_EACH(const OpId, op, model->returns) {
            Span span = tn_op_group(u, *op, op_def(u, *op)->returns);
            if (result < span.count)
                reach(arena, seen, &arcs,
                      root_of(model->roots, op_operand(u, *op, span.first + result)), result);
        }
        for (; next < arcs.count; next++) {
            IndexList feeders = list_of(&model->graph.predecessors, arcs.at[next].from);
            for (uint32_t i = 0; i < feeders.count; i++)
                reach(arena, seen, &arcs, feeders.at[i], result);
        }
    }
    return arcs;
}

static Reaches find_reaches(Arena *arena, const Model *model)
{
    uint32_t root_count = model->roots->all.count, result_count = model->summary->result_count;
    Arcs arcs = walk_from_results(arena, model);
    Reaches reaches = {.results = tn_lists_forward(arena, root_count, arcs),
                       .same_as = ARENA_ARRAY(arena, uint32_t, result_count)};
    for (uint32_t root = 0, next = 0; root < root_count; root++) {
        IndexList results = list_of(&reaches.results, root);
        for (uint32_t i = 0; i < results.count; i++)
            arcs.at[next++] = (Arc){root, results.at[i]};
    }
    reaches.roots = tn_lists_backward(arena, result_count, arcs);
    return reaches;
}

static void add_same_results(const Model *model, Reaches *reaches, uint32_t place, uint32_t root)
{
    IndexList results = list_of(&reaches->results, root);
    for (uint32_t i = 0; i < results.count; i++) {
        if (reaches->same_as[results.at[i]] != place + 1)
            VEC_PUSH(model->arena, reaches->same_results, results.at[i]);
        reaches->same_as[results.at[i]] = place + 1;
    }
}

/* That of the global that the op names, if it names one. */
static int64_t symbol_alignment(const Model *model, OpId op)
{
    const Unit *u = model->unit;
    for (uint32_t i = 0; EXISTS(op) && i < op_def(u, op)->attrs.count; i++) {
        OpRef global = tn_symbol_resolve(&model->program->calls.symbols, u, op, op_attr(u, op, i));
        const Attr *alignment =
            EXISTS(global.op) ? tn_op_attr_named(global.unit, global.op, "alignment") : NULL;
        if (attr_is(alignment, ATTR_INTEGER))
            return alignment->number;
    }
    return 0;
}

static bool may_be_unknown(const Model *model, uint32_t index)
{
    const Root *root = root_at(model->roots, index);
    if (root->kind == ROOT_RESULT &&
        tn_op_is_opaque(model->program, model->unit, root_op(model->roots, index)))
        return true;
    bool may_be_new = root->kind == ROOT_ALLOCATION || root->kind == ROOT_RESULT;
    return root_is_open(root) || root->kind == ROOT_FUTURE ||
           (may_be_new && model->escapes[index].flags & ESCAPE_OUT_OF_SIGHT);
}

/* Adds what the root itself, apart from all that feeds it, may bring to a result. Returns whether
 * that is a managed buffer. */
static bool add_source(const Model *model, ResultSummary *result, uint32_t index)
{
    static const ResultSummary NO_CALL = {0};
    const Root *root = root_at(model->roots, index);
    const Escape *escape = &model->escapes[index];
    OpId op = root_op(model->roots, index);
    const ResultSummary *called = root->kind == ROOT_RESULT
                                      ? tn_result_summary(model_callee(model, op), root->place)
                                      : &NO_CALL;
    bool is_managed = escape->source && !(escape->flags & ESCAPE_UNMANAGED);
    bool is_source = escape->source || root_is_open(root) || root->kind == ROOT_ALLOCATION;
    result->allocators |= is_managed ? escape->source : 0;
    result->outside |= (is_source && !is_managed) || escape->flags & ROOT_IS_ADOPTED ||
                       called->outside || called->is_manual;
    result->is_manual |= (escape->flags & HOLDS_MANUAL) != 0;
    result->exposed |= escape->source && escape->flags & ESCAPE_EXPOSED;
    result->is_view |= (escape->flags & HOLDS_VIEW) != 0;
    result->is_shared |= (escape->flags & ESCAPE_SHARED) != 0;
    result->may_be_new |= root->kind == ROOT_ALLOCATION || called->may_be_new;
    result->may_be_unknown |= called->may_be_unknown || may_be_unknown(model, index);
    result->may_be_copied |= root->kind == ROOT_ARGUMENT;
    int64_t inherited =
        root->kind == ROOT_OUTSIDE ? symbol_alignment(model, op) : called->alignment;
    result->alignment = max_i64(result->alignment, max_i64(root_alignment(root), inherited));
    return is_managed;
}

/* A result has as many claims as it has possible sources, so the search is short. */
static void add_claim(const Model *model, ResultSummary *result, ClaimKind kind, uint32_t other)
{
    VEC_EACH(Claim, claim, result->claims)
        if (claim->kind == kind && claim->other == other)
            return;
    VEC_PUSH(model->program->arena, result->claims, (Claim){kind, other, SOMETIMES, 0});
}

static void add_claims(const Model *model, uint32_t place, Reaches *reaches)
{
    ResultSummary *result = &model->summary->results[place];
    if (result->allocators)
        add_claim(model, result, CLAIM_OWNED, 0);
    IndexList roots = list_of(&reaches->roots, place);
    for (uint32_t i = 0; i < roots.count; i++) {
        const Root *root = root_at(model->roots, roots.at[i]);
        if (root->kind == ROOT_ARGUMENT)
            add_claim(model, result, CLAIM_ARGUMENT, root->place);
    }
    tn_sort_indices(reaches->same_results);
    VEC_EACH(const uint32_t, other, reaches->same_results)
        if (*other < place && model->summary->results[*other].allocators)
            add_claim(model, result, CLAIM_RESULT, *other);
    for (uint32_t i = 0; has_several(result->allocators) && i < MAX_ALLOCATORS; i++)
        if (result->allocators & allocator_bit(i))
            add_claim(model, result, CLAIM_ALLOCATOR, i);
}

static void summarize_result(const Model *model, uint32_t place, Reaches *reaches)
{
    const Unit *u = model->unit;
    ResultSummary *result = &model->summary->results[place];
    VEC_EACH(const OpId, op, model->returns) {
        Span span = tn_op_group(u, *op, op_def(u, *op)->returns);
        ValueId value = place < span.count ? op_operand(u, *op, span.first + place) : (ValueId){0};
        if (EXISTS(value) && type_is_future(value_type(u, value)))
            return;
        result->is_view |= tn_is_proper_view(model->roots, value);
    }
    IndexList roots = list_of(&reaches->roots, place);
    reaches->same_results.count = 0;
    for (uint32_t i = 0; i < roots.count; i++)
        if (add_source(model, result, roots.at[i]))
            add_same_results(model, reaches, place, roots.at[i]);
    result->may_be_unknown |= model->has_unknown_exit;
    result->outside |= model->has_unknown_exit && !model->summary->keeps_abi;
    result->may_be_copied |= result->outside || reaches->same_results.count > 1;
    if (!model->summary->keeps_abi)
        add_claims(model, place, reaches);
}

/* Under the ABI a caller cannot see that a result is its argument, which so counts as freed. */
static void summarize_arguments(const Model *model)
{
    for (uint32_t root = 1;
         root < model->roots->all.count && root_at(model->roots, root)->kind == ROOT_ARGUMENT;
         root++) {
        Escapes escapes = model->escapes[root].flags & ESCAPE_BACKWARD;
        if (escapes & ESCAPE_RETURNED && model->summary->keeps_abi)
            escapes |= ESCAPE_FREED;
        ArgumentSummary *argument = &model->summary->arguments[root_at(model->roots, root)->place];
        if (argument->is_stored_locally && !(escapes & ESCAPE_LOST))
            escapes &= ~(Escapes)ESCAPE_CAPTURED;
        argument->escapes |= escapes;
    }
    VEC_EACH(const Arc, returned, model->returned_addresses) {
        uint32_t place = root_at(model->roots, returned->from)->place;
        model->summary->arguments[place].address.results |= returned->to;
    }
}

/* The cost is that of the roots that may become each result, and of the results that share them. */
void tn_summarize_model(Model *model)
{
    summarize_arguments(model);
    tn_summarize_handovers(model);
    model->summary->has_shifts |= model->has_shifts;
    Arena *scratch = tn_scratch_open(model->unit->ctx);
    Reaches reaches = model->summary->result_count ? find_reaches(scratch, model) : (Reaches){0};
    for (uint32_t place = 0; place < model->summary->result_count; place++)
        summarize_result(model, place, &reaches);
    tn_scratch_close(model->unit->ctx, scratch);
    if (model->program->purpose != FOR_DEALLOCATION)
        tn_summarize_sizes(model);
    if (model->program->wants_accesses)
        tn_summarize_model_accesses(model);
}

/* A call through a value cannot say that its result is a view of an argument, nor which allocator
 * it has, so any but the heap is left to the program. Until deallocation enforces the ABI, it may
 * return anything. */
static void add_target_result(Program *program, Summary *any, const Summary *target, uint32_t place,
                              const Type *type)
{
    const ResultSummary *result = &target->results[place];
    bool is_odd = result->allocators ? result->allocators != heap_for(program, type)
                                     : target->is_declared && type_is_memref(type);
    any->results[place].is_manual |= result->is_manual || is_odd;
    VEC_EACH(const Claim, claim, result->claims)
        if (claim->kind == CLAIM_ARGUMENT && claim->other < any->argument_count)
            any->arguments[claim->other].escapes |= ESCAPE_FOR_EVER;
}

void tn_summarize_stand_in(Program *program, uint32_t function)
{
    Summary *any = program->summaries[function];
    const Type *type = program->calls.functions.at[function].type;
    IndexList targets = list_of(&program->calls.graph.successors, function);
    for (uint32_t i = 0; i < any->result_count; i++)
        any->results[i].outside = program->purpose != FOR_DEALLOCATION;
    for (uint32_t k = 0; type->kind == TYPE_FUNCTION && k < targets.count; k++) {
        const Summary *target = program->summaries[targets.at[k]];
        any->has_shifts |= target->has_shifts;
        for (uint32_t i = 0; i < any->argument_count; i++) {
            any->arguments[i].escapes |= target->arguments[i].escapes;
            any->arguments[i].may_miss_its_free |=
                target->arguments[i].may_miss_its_free ||
                !(target->arguments[i].escapes & ESCAPE_RELEASED);
            any->arguments[i].address.results |= target->arguments[i].address.results;
        }
        for (uint32_t i = 0; i < any->result_count; i++)
            add_target_result(program, any, target, i, function_result(type, i));
    }
}

uint64_t tn_summary_digest(const Summary *summary)
{
    uint64_t digest = summary->has_shifts + 2U * summary->allocates + 4U * summary->anchored;
    digest = hash_mix(hash_mix(digest, summary->cluster.traits), summary->cluster.lists);
    digest = hash_mix(digest, summary->handovers.count);
    for (uint32_t i = 0; i < summary->argument_count; i++) {
        const ArgumentSummary *a = &summary->arguments[i];
        digest = hash_mix(digest, pair_key(a->escapes, 2U * a->mod_ref + a->joins_cluster));
        digest = hash_mix(digest, pair_key(a->address.escapes, a->address.results));
    }
    for (uint32_t i = 0; i < summary->result_count; i++) {
        const ResultSummary *r = &summary->results[i];
        uint32_t flags = r->outside + r->is_manual + r->exposed + r->is_view + r->is_shared +
                         r->may_be_new + r->may_be_unknown + r->joins_cluster;
        digest = hash_mix(hash_mix(digest, r->allocators), (uint64_t)r->alignment);
        digest = hash_mix(digest, pair_key(flags, r->claims.count));
    }
    VEC_EACH(const Access, access, summary->others)
        digest = hash_mix(digest, access->mod_ref);
    return digest;
}

void tn_finish_summary(Model *model)
{
    if (!summary_is_finished(model->program, model->summary))
        tn_summarize_model(model);
    mark_finished(model->program, model->summary);
}
