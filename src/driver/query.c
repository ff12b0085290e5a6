/* query.c: the host's analyses. What is known of a function is worked out at the first question. */
#include "analysis/liveness.h"
#include "driver/driver.h"
#include "inspect/listing.h"
#include "memory/alias.h"
#include "text/printer.h"

/* Of one region of a function, with all that is inside. Each part is NULL until it is needed. */
typedef struct {
    const Flow *flow;
    Aliasing *aliasing;
    Liveness *liveness;
    ValueId live_value; /* whose range that holds */
    bool is_unordered;  /* it has a use that its definition does not come before */
} Facts;

struct tn_analysis {
    tn_module *module;
    tn_analysis *next, **link;
    uint64_t changes; /* the module's count, at the start */
    uint32_t hooks;   /* how many the context had then */
    bool spoiled;     /* memory ran out in a query, which may have left anything half done */
    Arena arena;
    Program *program;
    LineIndex lines;
    IndexMap by_region; /* from its node to a place in `facts`, plus one */
    VEC(Facts) facts;
};

typedef struct {
    tn_module *module;
    tn_analysis *made;
} Creation;

static tn_status create(tn_context *context, void *data)
{
    Creation *creation = data;
    tn_module *module = creation->module;
    tn_status status = tn_module_settle(module);
    if (status != TN_OK)
        return status;
    tn_analysis *analysis = creation->made = tn_heap_alloc(&context->ctx.heap, sizeof *analysis);
    *analysis =
        (tn_analysis){module,          module->analyses,     &module->analyses,
                      module->changes, context->hooks_added, .arena.heap = &context->ctx.heap};
    if (analysis->next)
        analysis->next->link = &analysis->next;
    module->analyses = analysis;
    analysis->program = tn_program(&analysis->arena, &module->module, FOR_READING);
    tn_summarize_accesses(analysis->program);
    return TN_OK;
}

tn_status tn_analysis_create(tn_module *module, tn_analysis **analysis)
{
    Creation creation = {module, NULL};
    tn_status status = tn_guarded(module->owned.context, create, &creation);
    if (status != TN_OK)
        tn_analysis_destroy(creation.made);
    *analysis = status == TN_OK ? creation.made : NULL;
    return status;
}

void tn_analysis_destroy(tn_analysis *analysis)
{
    if (!analysis)
        return;
    *analysis->link = analysis->next;
    if (analysis->next)
        analysis->next->link = analysis->link;
    tn_arena_free(&analysis->arena);
    tn_heap_free(analysis->arena.heap, analysis);
}

/* The arguments of any query, and its answer. */
typedef struct Query {
    tn_analysis *analysis;
    tn_status (*ask)(struct Query *query);
    tn_op op, earlier;
    tn_value value, other;
    tn_op_listing listing;
    bool answer;
} Query;

static tn_status refuse(const Query *query, const char *problem)
{
    return tn_refuse(query->analysis->module->owned.context, "%s", problem);
}

static tn_status check_unit(const Query *query, const Unit *u)
{
    const tn_analysis *analysis = query->analysis;
    if (module_of(u) != analysis->module)
        return refuse(query, "the analysis is of another module");
    if (analysis->module->spoiled || analysis->module->last_global_change > analysis->changes ||
        u->host_edit > analysis->changes ||
        analysis->module->owned.context->hooks_added != analysis->hooks)
        return refuse(query, "the analysis is out of date; ask first, and edit afterwards");
    return TN_OK;
}

static RegionId outermost_region(tn_block block)
{
    const Unit *u = block.unit;
    if (op_region_count(u->parent, u->owner) == 1)
        return op_region(u->parent, u->owner, 0);
    RegionId region = block_at(u, (BlockId){block.id})->region;
    while (EXISTS(region_at(u, region)->op))
        region = op_region_around(u, region_at(u, region)->op);
    return region;
}

/* For the region that holds both blocks. NULL after a refusal. */
static Facts *facts_for(const Query *query, tn_block a, tn_block b)
{
    tn_analysis *analysis = query->analysis;
    const Unit *u = a.unit;
    if (!TN_EXISTS(a) || !TN_EXISTS(b) || a.unit != b.unit ||
        !SAME(outermost_region(a), outermost_region(b))) {
        refuse(query, "a query is about two things that exist, in one function");
        return NULL;
    }
    if (check_unit(query, u) != TN_OK)
        return NULL;
    RegionId region = outermost_region(a);
    uint32_t *place = tn_index_map_slot(&analysis->arena, &analysis->by_region,
                                        pointer_key(region_at(u, region)));
    if (!*place) {
        VEC_PUSH(&analysis->arena, analysis->facts,
                 (Facts){.flow = tn_flow_build(&analysis->arena, u, region)});
        *place = analysis->facts.count;
    }
    return &analysis->facts.at[*place - 1];
}

static tn_status run_query(tn_context *context, void *data)
{
    (void)context;
    Query *query = data;
    if (query->analysis->spoiled)
        return TN_OUT_OF_MEMORY;
    query->analysis->spoiled = true;
    tn_status status = query->ask(query);
    query->analysis->spoiled = false;
    return status;
}

static tn_status put(Query *query)
{
    return tn_guarded(query->analysis->module->owned.context, run_query, query);
}

static tn_status put_question(Query query, bool *answer)
{
    tn_status status = put(&query);
    *answer = query.answer;
    return status;
}

static tn_status ask_effects(Query *query)
{
    tn_analysis *analysis = query->analysis;
    OpRef op = {query->op.unit, tn_op_behind(query->op)};
    if (!EXISTS(op.op))
        return refuse(query, "the op is none, or has been erased");
    if (check_unit(query, op.unit) != TN_OK || check_unit(query, op_body(op.unit, op.op)) != TN_OK)
        return TN_INVALID;
    query->listing = tn_list_op(analysis->program, &analysis->lines, op, tn_spell);
    return TN_OK;
}

tn_status tn_query_effects(tn_analysis *analysis, tn_op op, tn_op_listing *listing)
{
    Query query = {analysis, ask_effects, .op = op};
    tn_status status = put(&query);
    *listing = query.listing;
    return status;
}

static tn_status ask_may_alias(Query *query)
{
    tn_analysis *analysis = query->analysis;
    Facts *facts = facts_for(query, tn_value_block(query->value), tn_value_block(query->other));
    if (!facts)
        return TN_INVALID;
    const Unit *u = facts->flow->unit;
    ValueId a = {query->value.id}, b = {query->other.id};
    if (!type_is_pointer(value_type(u, a)) || !type_is_pointer(value_type(u, b)))
        return refuse(query, "only buffers and pointers can alias");
    if (!facts->aliasing)
        facts->aliasing = tn_aliasing(tn_model_build(&analysis->arena, analysis->program, (Unit *)u,
                                                     node_at(facts->flow, 0)->scope->region));
    query->answer = tn_may_alias(facts->aliasing, a, b);
    return TN_OK;
}

tn_status tn_query_may_alias(tn_analysis *analysis, tn_value a, tn_value b, bool *answer)
{
    return put_question((Query){analysis, ask_may_alias, .value = a, .other = b}, answer);
}

static tn_status ask_dominates(Query *query)
{
    const Facts *facts = facts_for(query, tn_op_block(query->earlier), tn_op_block(query->op));
    if (!facts)
        return TN_INVALID;
    uint32_t end = tn_flow_end_of(facts->flow, (OpId){query->earlier.id});
    uint32_t start = facts->flow->op_times[query->op.id];
    query->answer = end && end < start && tn_flow_is_visible(facts->flow, end, start);
    return TN_OK;
}

tn_status tn_query_dominates(tn_analysis *analysis, tn_op earlier, tn_op op, bool *answer)
{
    return put_question((Query){analysis, ask_dominates, .op = op, .earlier = earlier}, answer);
}

/* An op needs an operand until its own end, unless it only passes that on. */
static uint32_t time_of_use(const Flow *flow, const Use *use)
{
    uint32_t end = tn_flow_end_of(flow, use->user);
    return end && !tn_flow_passes(flow, use->user, use_operand_index(flow->unit, use))
               ? end
               : flow->op_times[use->user.index];
}

static void add_views(Arena *arena, const Unit *u, const Use *use, IndexMap *seen, ValueIds *views)
{
    for (uint32_t i = 0; op_def(u, use->user)->aliases.count && i < op_result_count(u, use->user);
         i++) {
        const Alias *alias = tn_alias_of_result(u, use->user, i);
        ValueId result = op_result(u, use->user, i);
        if (alias && alias->kind == ALIAS_VIEW &&
            SAME(tn_alias_source(u, use->user, alias, i), use->value) &&
            !(*tn_index_map_slot(arena, seen, result.index))++)
            VEC_PUSH(arena, *views, result);
    }
}

static void find_range(Facts *facts, ValueId value, uint32_t defined)
{
    const Flow *flow = facts->flow;
    const Unit *u = flow->unit;
    Arena *scratch = tn_scratch_open(u->ctx);
    ValueIds views = {0};
    IndexMap seen = {0};
    Indices times = {0};
    facts->live_value = value;
    facts->is_unordered = false;
    VEC_PUSH(scratch, views, value);
    while (views.count) {
        FOR_EACH_USE(use, u, VEC_POP(views)) {
            uint32_t start = flow->op_times[use->user.index];
            if (!start)
                continue;
            facts->is_unordered |= start <= defined || !tn_flow_is_visible(flow, defined, start);
            VEC_PUSH(scratch, times, time_of_use(flow, use));
            add_views(scratch, u, use, &seen, &views);
        }
    }
    if (!facts->is_unordered)
        tn_live_range(facts->liveness, defined, (IndexList){times.at, times.count});
    tn_scratch_close(u->ctx, scratch);
}

static tn_status ask_live_after(Query *query)
{
    Arena *arena = &query->analysis->arena;
    Facts *facts = facts_for(query, tn_value_block(query->value), tn_op_block(query->op));
    if (!facts)
        return TN_INVALID;
    ValueId value = {query->value.id};
    uint32_t defined = tn_flow_time_of(facts->flow, value);
    uint32_t time = tn_flow_end_of(facts->flow, (OpId){query->op.id});
    if (!defined || !time)
        return TN_OK;
    if (!facts->liveness) {
        facts->liveness = ARENA_NEW(arena, Liveness);
        *facts->liveness = tn_liveness(arena, facts->flow);
    }
    if (!SAME(facts->live_value, value))
        find_range(facts, value, defined);
    query->answer = facts->is_unordered || tn_is_live_after(facts->liveness, time);
    return TN_OK;
}

tn_status tn_query_live_after(tn_analysis *analysis, tn_value value, tn_op op, bool *answer)
{
    return put_question((Query){analysis, ask_live_after, .op = op, .value = value}, answer);
}
