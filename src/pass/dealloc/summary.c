/* summary.c: reads a function's convention off its body, from the origins of what it returns.
 * A convention only ever grows, so the functions of a recursive cycle reach a fixed point. */
#include "pass/dealloc/body.h"

/* A set of results. Beyond 64 they share bits, which can only add claims that prove false. */
typedef uint64_t ResultSet;

static ResultSet bit_for(uint32_t result)
{
    return (ResultSet)1 << result % 64;
}

static void reach(const Body *body, ResultSet *reaches, Indices *work, uint32_t root,
                  ResultSet results)
{
    if (root && results & ~reaches[root]) {
        reaches[root] |= results;
        VEC_PUSH(body->arena, *work, root);
    }
}

/* By root: the results that it may end up as. */
static ResultSet *find_reaches(const Body *body)
{
    const Unit *u = body->unit;
    ResultSet *reaches = ARENA_ARRAY(body->arena, ResultSet, body->roots->all.count);
    Indices work = {0};
    VEC_EACH(const OpId, op, body->returns) {
        Span span = tn_op_group(u, *op, op_def(u, *op)->returns);
        for (uint32_t i = 0; i < span.count; i++)
            reach(body, reaches, &work, root_of(body->roots, op_operand(u, *op, span.first + i)),
                  bit_for(i));
    }
    while (work.count) {
        uint32_t root = VEC_POP(work);
        IndexList feeders = list_of(&body->graph.predecessors, root);
        for (uint32_t i = 0; i < feeders.count; i++)
            reach(body, reaches, &work, feeders.at[i], reaches[root]);
    }
    return reaches;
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
                         .alignment = root->alignment};
    own.outside = custody->source ? is_left : root_is_open(root) || root->kind == ROOT_ALLOCATION;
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

static bool add_claims(const Body *body, uint32_t place, const ResultSet *reaches, ResultSet twins)
{
    ResultSummary *result = &body->convention->results[place];
    bool changed = result->allocators && add_claim(body, result, CLAIM_OWNED, 0);
    for (uint32_t root = 1;
         root < body->roots->all.count && root_at(body->roots, root)->kind == ROOT_ARGUMENT; root++)
        if (reaches[root] & bit_for(place))
            changed |= add_claim(body, result, CLAIM_ARGUMENT, root_at(body->roots, root)->place);
    for (uint32_t earlier = 0; earlier < place; earlier++)
        if (twins & bit_for(earlier) && body->convention->results[earlier].allocators)
            changed |= add_claim(body, result, CLAIM_RESULT, earlier);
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

static bool summarize_result(const Body *body, uint32_t place, const Type *type,
                             const ResultSet *reaches)
{
    ResultSummary *result = &body->convention->results[place], before = *result;
    ResultSet twins = 0;
    bool may_be_argument = false;
    for (uint32_t root = 1; root < body->roots->all.count; root++) {
        if (!(reaches[root] & bit_for(place)))
            continue;
        ResultSummary own = contribution(body, root);
        widen(result, &own);
        twins |= own.allocators ? reaches[root] : 0;
        may_be_argument |= root_at(body->roots, root)->kind == ROOT_ARGUMENT;
    }
    bool changed = false;
    if (!body->convention->keeps_abi) {
        changed = add_claims(body, place, reaches, twins);
    } else {
        /* Whatever else it may be is copied, into the one allocator that callers will assume. Only
         * the heap can hold every kind of copy. */
        bool may_be_copied = result->outside || may_be_argument || twins & ~bit_for(place);
        result->outside = false;
        if (has_several(result->allocators) || !result->allocators ||
            !can_serve(body->conventions, result->allocators, type, may_be_copied))
            result->allocators = heap_for(body->conventions, type);
    }
    return changed || result->allocators != before.allocators ||
           result->outside != before.outside || result->programs != before.programs ||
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
        changed |= argument->captured != before.captured || argument->released != before.released;
    }
    return changed;
}

/* The cost is that of the roots for each result that is a buffer. */
bool tn_body_summarize(Body *body)
{
    Convention *convention = body->convention;
    const Type *type =
        body->conventions->calls.functions.at[convention - body->conventions->by_function].type;
    bool changed = summarize_arguments(body) || (body->has_shifts && !convention->has_shifts);
    convention->has_shifts |= body->has_shifts;
    const ResultSet *reaches = find_reaches(body);
    for (uint32_t place = 0; place < convention->result_count; place++)
        if (type_is_memref(function_result(type, place)))
            changed |= summarize_result(body, place, function_result(type, place), reaches);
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
