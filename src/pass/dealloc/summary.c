/* summary.c: reads a function's convention off its body, from the origins of what it returns.
 * A convention only ever grows, so the functions of a recursive cycle reach a fixed point. */
#include "base/order.h"
#include "pass/dealloc/body.h"

/* Which roots may end up as which results. Every list is in order. */
typedef struct {
    Lists roots;       /* by result */
    Lists results;     /* by root */
    uint32_t *twin_of; /* by result: the last whose twin it was found to be, plus one */
    Indices twins;     /* of the result at hand: those that may be its new buffer, itself too */
} Reaches;

/* `seen` holds, by root, the last result that it was found to reach, plus one. */
static void reach(const Body *body, uint32_t *seen, Arcs *arcs, uint32_t root, uint32_t result)
{
    if (root && seen[root] != result + 1)
        VEC_PUSH(body->arena, *arcs, (Arc){root, result});
    seen[root] = result + 1;
}

static Arcs walk_from_results(const Body *body)
{
    const Unit *u = body->unit;
    uint32_t *seen = ARENA_ARRAY(body->arena, uint32_t, body->roots->all.count);
    Arcs arcs = {0};
    for (uint32_t result = 0, next = 0; result < body->convention->result_count; result++) {
        VEC_EACH(const OpId, op, body->returns) {
            Span span = tn_op_group(u, *op, op_def(u, *op)->returns);
            if (result < span.count)
                reach(body, seen, &arcs,
                      root_of(body->roots, op_operand(u, *op, span.first + result)), result);
        }
        for (; next < arcs.count; next++) {
            IndexList feeders = list_of(&body->graph.predecessors, arcs.at[next].from);
            for (uint32_t i = 0; i < feeders.count; i++)
                reach(body, seen, &arcs, feeders.at[i], result);
        }
    }
    return arcs;
}

static Reaches find_reaches(const Body *body)
{
    uint32_t root_count = body->roots->all.count, result_count = body->convention->result_count;
    Arcs arcs = walk_from_results(body);
    Reaches reaches = {.results = tn_lists_forward(body->arena, root_count, arcs),
                       .twin_of = ARENA_ARRAY(body->arena, uint32_t, result_count)};
    for (uint32_t root = 0, next = 0; root < root_count; root++) {
        IndexList results = list_of(&reaches.results, root);
        for (uint32_t i = 0; i < results.count; i++)
            arcs.at[next++] = (Arc){root, results.at[i]};
    }
    reaches.roots = tn_lists_backward(body->arena, result_count, arcs);
    return reaches;
}

static void add_twins(const Body *body, Reaches *reaches, uint32_t place, uint32_t root)
{
    IndexList results = list_of(&reaches->results, root);
    for (uint32_t i = 0; i < results.count; i++) {
        if (reaches->twin_of[results.at[i]] != place + 1)
            VEC_PUSH(body->arena, reaches->twins, results.at[i]);
        reaches->twin_of[results.at[i]] = place + 1;
    }
}

/* That of the global that the op names, if it names one. */
static int64_t symbol_alignment(const Body *body, OpId op)
{
    const Unit *u = body->unit;
    for (uint32_t i = 0; EXISTS(op) && i < op_def(u, op)->attrs.count; i++) {
        OpRef global =
            tn_symbol_resolve(&body->conventions->calls.symbols, u, op, op_attr(u, op, i));
        const Attr *alignment =
            EXISTS(global.op) ? tn_op_attr_named(global.unit, global.op, "alignment") : NULL;
        if (attr_is(alignment, ATTR_INTEGER))
            return alignment->number;
    }
    return 0;
}

static void widen(ResultSummary *to, const ResultSummary *from)
{
    to->allocators |= from->allocators;
    to->outside |= from->outside;
    to->programs |= from->programs;
    to->exposed |= from->exposed;
    to->is_view |= from->is_view;
    to->alignment = from->alignment > to->alignment ? from->alignment : to->alignment;
}

/* What the root itself, apart from all that feeds it, may bring to a result. */
static ResultSummary contribution(const Body *body, uint32_t index)
{
    const Root *root = root_at(body->roots, index);
    const Custody *custody = &body->custody[index];
    bool is_left = custody->flags & CUSTODY_LEFT;
    ResultSummary own = {.allocators = is_left ? 0 : custody->source,
                         .programs = custody->flags & CUSTODY_PROGRAMS,
                         .exposed = custody->source && custody->flags & CUSTODY_EXPOSED,
                         .is_view = custody->flags & CUSTODY_HOLDS_VIEW,
                         .alignment = root->alignment};
    own.outside = custody->source ? is_left : root_is_open(root) || root->kind == ROOT_ALLOCATION;
    own.outside |= (custody->flags & CUSTODY_ADOPTED) != 0;
    if (root->kind == ROOT_OUTSIDE)
        widen(&own,
              &(ResultSummary){.alignment = symbol_alignment(body, root_op(body->roots, index))});
    if (root->kind == ROOT_RESULT) {
        const ResultSummary *called =
            tn_result_summary(body_callee(body, root_op(body->roots, index)), root->place);
        widen(&own, &(ResultSummary){.outside = called->outside || called->programs,
                                     .alignment = called->alignment});
    }
    return own;
}

/* A result has as many claims as it has possible sources, so the search is short. */
static bool add_claim(const Body *body, ResultSummary *result, ClaimKind kind, uint32_t other)
{
    VEC_EACH(Claim, claim, result->claims)
        if (claim->kind == kind && claim->other == other)
            return false;
    VEC_PUSH(body->conventions->arena, result->claims, (Claim){kind, other, SOMETIMES, 0});
    return true;
}

static bool add_claims(const Body *body, uint32_t place, Reaches *reaches)
{
    ResultSummary *result = &body->convention->results[place];
    bool changed = result->allocators && add_claim(body, result, CLAIM_OWNED, 0);
    IndexList roots = list_of(&reaches->roots, place);
    for (uint32_t i = 0; i < roots.count; i++) {
        const Root *root = root_at(body->roots, roots.at[i]);
        if (root->kind == ROOT_ARGUMENT)
            changed |= add_claim(body, result, CLAIM_ARGUMENT, root->place);
    }
    tn_sort_indices(reaches->twins);
    VEC_EACH(const uint32_t, twin, reaches->twins)
        if (*twin < place && body->convention->results[*twin].allocators)
            changed |= add_claim(body, result, CLAIM_RESULT, *twin);
    for (uint32_t i = 0; has_several(result->allocators) && i < MAX_ALLOCATORS; i++)
        if (result->allocators & allocator_bit(i))
            changed |= add_claim(body, result, CLAIM_ALLOCATOR, i);
    return changed;
}

/* Whether the allocator can stand behind a result. The plan may ask for a copy that never runs. */
static bool can_serve(Conventions *all, Allocators one, const Type *type, bool may_be_copied)
{
    Allocator allocator = tn_allocator_in(all, one, type);
    return allocator.resource->allocate.size &&
           (!may_be_copied || tn_can_duplicate(all->ctx, allocator, type));
}

static bool returns_view(const Body *body, uint32_t place)
{
    const Unit *u = body->unit;
    VEC_EACH(const OpId, op, body->returns) {
        Span span = tn_op_group(u, *op, op_def(u, *op)->returns);
        if (place < span.count &&
            tn_is_proper_view(body->roots, op_operand(u, *op, span.first + place)))
            return true;
    }
    return false;
}

static bool summarize_result(const Body *body, uint32_t place, const Type *type, Reaches *reaches)
{
    ResultSummary *result = &body->convention->results[place], before = *result;
    IndexList roots = list_of(&reaches->roots, place);
    bool may_be_argument = false;
    reaches->twins.count = 0;
    for (uint32_t i = 0; i < roots.count; i++) {
        uint32_t root = roots.at[i];
        ResultSummary own = contribution(body, root);
        widen(result, &own);
        if (own.allocators)
            add_twins(body, reaches, place, root);
        may_be_argument |= root_at(body->roots, root)->kind == ROOT_ARGUMENT;
    }
    result->is_view |= returns_view(body, place);
    bool changed = false;
    if (!body->convention->keeps_abi) {
        changed = add_claims(body, place, reaches);
    } else {
        /* Whatever else it may be is copied, into the one allocator that callers will assume. Only
         * the heap can hold every kind of copy. */
        bool may_be_copied = result->outside || may_be_argument || reaches->twins.count > 1;
        result->outside = false;
        if (has_several(result->allocators) || !result->allocators || body->convention->is_unseen ||
            !can_serve(body->conventions, result->allocators, type, may_be_copied))
            result->allocators = heap_for(body->conventions, type);
    }
    return changed || result->allocators != before.allocators ||
           result->outside != before.outside || result->programs != before.programs ||
           result->exposed != before.exposed || result->is_view != before.is_view ||
           result->alignment != before.alignment;
}

static bool summarize_arguments(const Body *body)
{
    bool changed = false;
    for (uint32_t root = 1;
         root < body->roots->all.count && root_at(body->roots, root)->kind == ROOT_ARGUMENT;
         root++) {
        uint32_t place = root_at(body->roots, root)->place, flags = body->custody[root].flags;
        if (place >= body->convention->argument_count)
            break;
        ArgumentSummary *argument = &body->convention->arguments[place], before = *argument;
        argument->captured |= (flags & CUSTODY_CAPTURED) != 0;
        argument->released |= (flags & CUSTODY_RELEASED) != 0;
        argument->exposed |= (flags & CUSTODY_EXPOSED) != 0;
        argument->resized |= (flags & CUSTODY_RESIZED) != 0;
        argument->ended |=
            flags & CUSTODY_ENDED || (flags & CUSTODY_LEAVES && body->convention->keeps_abi);
        changed |= memcmp(argument, &before, sizeof before) != 0;
    }
    return changed;
}

/* The cost is that of the roots that may become each result, and of the results that share them. */
bool tn_body_summarize(Body *body)
{
    Convention *convention = body->convention;
    const Type *type =
        body->conventions->calls.functions.at[convention - body->conventions->by_function].type;
    bool changed = summarize_arguments(body) || (body->has_shifts && !convention->has_shifts);
    convention->has_shifts |= body->has_shifts;
    Reaches reaches = find_reaches(body);
    for (uint32_t place = 0; place < convention->result_count; place++)
        if (type_is_memref(function_result(type, place)))
            changed |= summarize_result(body, place, function_result(type, place), &reaches);
    return changed;
}

bool tn_summarize_function(Conventions *all, uint32_t function)
{
    const Function *code = &all->calls.functions.at[function];
    if (!code->unit)
        return tn_summarize_stand_in(all, function);
    if (!tn_has_buffers(code->body))
        return false;
    Arena *arena = tn_scratch_open(code->body->ctx);
    bool changed = tn_body_summarize(tn_body_study(arena, all, function));
    tn_scratch_close(code->body->ctx, arena);
    return changed;
}

/* A function is studied again only when one of its callees has news, of which each has little.
 * `state` is 0 for a function outside the cycle, 1 for one at rest, and 2 for one in the queue. */
void tn_summarize_cycle(Conventions *all, IndexList cycle, uint8_t *state)
{
    Indices queue = {0};
    for (uint32_t i = 0; i < cycle.count; i++) {
        VEC_PUSH(all->arena, queue, cycle.at[i]);
        state[cycle.at[i]] = 2;
    }
    for (uint32_t next = 0; next < queue.count; next++) {
        uint32_t function = queue.at[next];
        state[function] = 1;
        IndexList callers = tn_summarize_function(all, function)
                                ? list_of(&all->calls.graph.predecessors, function)
                                : (IndexList){0};
        for (uint32_t i = 0; i < callers.count; i++) {
            if (state[callers.at[i]] == 1) {
                VEC_PUSH(all->arena, queue, callers.at[i]);
                state[callers.at[i]] = 2;
            }
        }
    }
    for (uint32_t i = 0; i < cycle.count; i++)
        state[cycle.at[i]] = 0;
}
