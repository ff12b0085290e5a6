/* survey.c: finds a function's sites and copies, in one walk in the order of time. */
#include "inspect/report/survey.h"

#include "analysis/effects.h"

typedef struct {
    Reporting *program;
    Survey *survey;
    const Unit *unit;
    bool matters;
} Surveyor;

/* A program has few memories, and each costs a trace of the whole module anyway. */
static uint32_t memory_number(Reporting *program, Allocator allocator)
{
    for (uint32_t i = 0; i < program->memories.count; i++)
        if (allocator_equal(program->memories.at[i], allocator))
            return i;
    VEC_PUSH(program->arena, program->memories, allocator);
    return program->memories.count - 1;
}

bool tn_memory_is_stack(const Reporting *program, uint32_t memory)
{
    const Resource *resource = program->memories.at[memory].resource;
    return resource && tn_resource_lies_within(resource, stack_resource(program->ctx));
}

/* A size that varies counts at its bound, if it has one or the user has assumed one. */
static Bytes bytes_of(const Surveyor *s, ValueId value, Size size)
{
    Size assumed = tn_buffer_size(s->survey->model, value, s->program->assumed.size);
    if (!size_is_known(assumed) || assumed.most > LARGEST_BUFFER)
        return (Bytes){0, TN_UNKNOWN_SIZE};
    return (Bytes){assumed.most,
                   (size.count ? TN_UPPER_BOUND : 0) | (assumed.most < size.most ? TN_ASSUMED : 0)};
}

static uint32_t add_site(Surveyor *s, Site site)
{
    Survey *survey = s->survey;
    if (EXISTS(site.value)) {
        site.formula = tn_buffer_size(survey->model, site.value, 0);
        site.size = bytes_of(s, site.value, site.formula);
        survey->value_sites[site.value.index] = survey->sites.count;
        survey->handles[site.value.index] = site.value;
    }
    VEC_PUSH(s->program->arena, survey->sites, site);
    s->matters |= site.kind < SITE_TENANT;
    survey->is_busy[site.op.index] = EXISTS(site.op);
    return survey->sites.count - 1;
}

static Site site_of(const Surveyor *s, SiteKind kind, ValueId value, uint32_t memory)
{
    Site site = {.kind = kind, .value = value, .memory = memory, .callee = NO_NODE};
    site.op = value_defining_op(s->unit, value);
    site.root = root_of(s->survey->roots, value);
    site.time = tn_flow_time_of(s->survey->flow, value);
    return site;
}

static uint32_t heap_of(const Surveyor *s, ValueId value)
{
    return memory_number(s->program, tn_heap_allocator(s->unit->ctx, value_type(s->unit, value)));
}

/* The memory in which the op allocates this result, or NO_NODE. */
static uint32_t allocated_in(Reporting *program, const Unit *u, OpId op, uint32_t place)
{
    const Effect *effect = tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(place));
    const Type *type = op_result_type(u, op, place);
    if (!effect || (effect->resource && effect->resource->apart))
        return NO_NODE;
    Allocator allocator = {.resource = tn_resource_for(u, op, effect->resource, type)};
    if (!allocator.resource)
        allocator.resource = heap_resource(u->ctx);
    if (type_is_memref(type))
        allocator = tn_allocator_for(u, op, allocator.resource, type);
    return memory_number(program, allocator);
}

static void add_allocations(Surveyor *s, OpId op)
{
    for (uint32_t i = 0; i < op_result_count(s->unit, op); i++) {
        uint32_t memory = allocated_in(s->program, s->unit, op, i);
        if (memory == NO_NODE)
            continue;
        Site site = site_of(s, SITE_ALLOCATION, op_result(s->unit, op, i), memory);
        LIST_EACH(index, list_of(&tn_model_lifetimes(s->survey->model)->frees, site.root))
            if (!EXISTS(site.free) &&
                SAME(op_at(s->unit, (OpId){index})->block, op_at(s->unit, op)->block))
                site.free = (OpId){index};
        add_site(s, site);
    }
}

/* Nothing says when or how often an isolated op runs its regions, so their buffers are not counted.
 * A call in there is taken to use the heap. The recursion is as deep as such ops nest. */
static void note_isolated(Surveyor *s, const Unit *outer, OpId isolated)
{
    const Unit *u = op_body(outer, isolated);
    if (!u || u == outer || ref_exists(op_def(outer, isolated)->signature))
        return;
    FOR_EACH_OP_IN_UNIT(op, u) {
        Indices *memories = &s->survey->isolated_memories;
        for (uint32_t i = 0; i < op_result_count(u, op); i++)
            if (allocated_in(s->program, u, op, i) != NO_NODE)
                VEC_PUSH(s->program->arena, *memories, allocated_in(s->program, u, op, i));
        if (ref_exists(op_def(u, op)->callee))
            VEC_PUSH(s->program->arena, *memories,
                     memory_number(s->program, (Allocator){.resource = heap_resource(u->ctx)}));
        note_isolated(s, u, op);
    }
}

static void add_call(Surveyor *s, OpId op, uint32_t time)
{
    const Unit *u = s->unit;
    uint32_t callee = tn_callee(s->program->calls, u, op);
    bool matters = callee != NO_NODE && s->program->matters[callee];
    const Summary *summary = model_callee(s->survey->model, op);
    for (uint32_t i = 0; i < op_result_count(u, op); i++) {
        ValueId result = op_result(u, op, i);
        /* A result is new by the ABI, unless a definition file says otherwise. */
        if (!type_is_memref(value_type(u, result)) ||
            (summary->is_declared && !tn_result_summary(summary, i)->may_be_new))
            continue;
        Site site = site_of(s, SITE_RESULT, result, heap_of(s, result));
        site.callee = callee;
        add_site(s, site);
        /* A view does not tell how large its buffer is. */
        if (tn_result_summary(summary, i)->is_view)
            VEC_LAST(s->survey->sites).formula = UNKNOWN_SIZE;
        matters = true;
    }
    if (!matters)
        return;
    Site site = {SITE_CALL, op, .time = time, NO_NODE, .formula = UNKNOWN_SIZE, callee};
    s->survey->call_sites[op.index] = add_site(s, site);
    site.kind = SITE_LEFT;
    add_site(s, site);
}

/* Each may be a new buffer or a view, so it is shown and not counted. */
static void add_undeclared(Surveyor *s, OpId op)
{
    for (uint32_t i = 0; i < op_result_count(s->unit, op); i++) {
        ValueId result = op_result(s->unit, op, i);
        const Root *root = root_at(s->survey->roots, root_of(s->survey->roots, result));
        if (!type_is_memref(value_type(s->unit, result)) || root->kind != ROOT_OUTSIDE ||
            !root->time || s->survey->value_sites[result.index])
            continue;
        add_site(s, site_of(s, SITE_RESULT, result, heap_of(s, result)));
        VEC_LAST(s->survey->sites).size = (Bytes){0, TN_UNDECLARED};
        VEC_LAST(s->survey->sites).formula = UNKNOWN_SIZE;
    }
}

static void add_tenant(Surveyor *s, OpId op, uint32_t place)
{
    Survey *survey = s->survey;
    const Alias *alias = tn_alias_of_result(s->unit, op, place);
    ValueId source = tn_alias_source(s->unit, op, alias, place);
    ValueId whole = root_at(survey->roots, root_of(survey->roots, source))->value;
    uint32_t arena = survey->value_sites[whole.index];
    if (!arena)
        arena = add_site(s, site_of(s, SITE_GIVEN, whole, heap_of(s, whole)));
    survey->sites.at[arena].has_tenants = true;
    Site site =
        site_of(s, SITE_TENANT, op_result(s->unit, op, place), survey->sites.at[arena].memory);
    int64_t offset = tn_value_number(s->unit, tn_op_group_value(s->unit, op, alias->where[0]));
    site.arena = arena;
    site.offset = SAME(source, whole) && offset >= 0 && offset < MOST_BYTES ? offset : -1;
    add_site(s, site);
    survey->handles[site.value.index] = whole;
}

/* A copy is a block copy, a clone, the copy of a resource, or a structured op that passes each
 * element on. */
static bool is_copy(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (ref_exists(def->block_write.source))
        return true;
    if (!def->effects.count || !op_operand_count(u, op) ||
        !type_is_memref(op_operand_type(u, op, 0)))
        return false;
    VEC_EACH(const Resource *const, resource, context_registry(u->ctx)->freed)
        if (text_equal((*resource)->copy, def->name))
            return true;
    const Effect *read = tn_effect_on(u, op, EFFECT_READ, operand_port(0));
    if (read && read->whole && op_operand_count(u, op) == 1 && op_result_count(u, op) == 1)
        return tn_def_effect(def, EFFECT_ALLOCATE);
    return text_is(tn_def_data(def, "body"), "cast(a)") && op_operand_count(u, op) == 2 &&
           op_operand_type(u, op, 0)->type == type_element(op_operand_type(u, op, 1));
}

static void survey_op(Surveyor *s, OpId op, uint32_t time)
{
    const Unit *u = s->unit;
    const OpDef *def = op_def(u, op);
    for (uint32_t i = 0; def->aliases.count && i < op_result_count(u, op); i++) {
        ValueId result = op_result(u, op, i);
        const Root *root = root_at(s->survey->roots, root_of(s->survey->roots, result));
        if (root->kind == ROOT_TENANT && SAME(root->value, result) &&
            type_is_buffer(value_type(u, result)))
            add_tenant(s, op, i);
        else if (root->kind == ROOT_TENANT)
            s->survey->handles[result.index] = s->survey->handles[root->value.index];
    }
    note_isolated(s, u, op);
    if (tn_def_effect(def, EFFECT_ALLOCATE))
        add_allocations(s, op);
    if (ref_exists(def->callee))
        add_call(s, op, time);
    if (!tn_op_is_declared(def))
        add_undeclared(s, op);
    if (tn_def_effect(def, EFFECT_FREE))
        s->matters = s->survey->is_busy[op.index] = true;
    s->survey->is_step[time] =
        s->survey->call_sites[op.index] || ref_exists(def->returns) ||
        tn_def_effect(def, EFFECT_FREE) ||
        (s->survey->is_busy[op.index] && tn_def_effect(def, EFFECT_ALLOCATE));
    s->survey->copies += is_copy(u, op);
    for (uint32_t i = 0; ref_exists(def->returns) && i < op_operand_count(u, op); i++)
        s->matters |= type_is_memref(op_operand_type(u, op, i));
}

static void add_merges(const Surveyor *s)
{
    Survey *survey = s->survey;
    VEC_EACH(const Root, root, survey->roots->all) {
        if ((root->kind != ROOT_MERGE && root->kind != ROOT_CHOICE) ||
            !EXISTS(survey->handles[root->value.index]))
            continue;
        Site site = site_of(s, SITE_MERGE, root->value, NO_NODE);
        if (!EXISTS(site.op))
            site.op = block_at(s->unit, value_block(s->unit, root->value))->first;
        site.formula = UNKNOWN_SIZE;
        survey->merge_sites[root->value.index] = survey->sites.count;
        VEC_PUSH(s->program->arena, survey->sites, site);
    }
}

/* By root: whether it may be a dialect's pointer that the function allocates off the stack. Such a
 * pointer is traced through views and merges, as a buffer is. */
static const uint32_t *find_pool_pointers(Arena *arena, const Model *model)
{
    const Roots *roots = model->roots;
    uint32_t *found = ARENA_ARRAY(arena, uint32_t, roots->all.count);
    for (uint32_t i = 1; i < roots->all.count; i++) {
        const Root *root = root_at(roots, i);
        found[i] = root->kind == ROOT_ALLOCATION && !root->resource->apart &&
                   !type_is_buffer(value_type(model->unit, root->value)) &&
                   !tn_resource_lies_within(root->resource, stack_resource(model->unit->ctx));
    }
    tn_spread_labels(arena, &model->graph.successors, found);
    return found;
}

Survey *tn_survey_function(Reporting *program, uint32_t function)
{
    Arena *arena = program->arena;
    const Function *own = &program->calls->functions.at[function];
    const Unit *u = own->body;
    Survey *survey = ARENA_NEW(arena, Survey);
    Model *model = tn_model_build(arena, program->program, own->body, function_region(own));
    const Flow *flow = model->flow;
    *survey = (Survey){.unit = u, flow, model->roots, model};
    survey->value_sites = ARENA_ARRAY(arena, uint32_t, u->values.limit);
    survey->merge_sites = ARENA_ARRAY(arena, uint32_t, u->values.limit);
    survey->call_sites = ARENA_ARRAY(arena, uint32_t, u->ops.limit);
    survey->handles = ARENA_ARRAY(arena, ValueId, u->values.limit);
    survey->is_busy = ARENA_ARRAY(arena, bool, u->ops.limit);
    survey->is_step = ARENA_ARRAY(arena, bool, flow->moments.count);
    VEC_PUSH(arena, survey->sites, (Site){0});
    const uint32_t *may_be_allocated = find_pool_pointers(arena, model);
    VEC_EACH(const ValueId, value, model->roots->values)
        if (type_is_buffer(value_type(u, *value)) ||
            may_be_allocated[root_of(model->roots, *value)])
            survey->handles[value->index] =
                root_at(model->roots, root_of(model->roots, *value))->value;
    Surveyor s = {program, survey, u, false};
    for (uint32_t time = 1; time < flow->moments.count; time++)
        if (EXISTS(flow->moments.at[time].op))
            survey_op(&s, flow->moments.at[time].op, time);
    tn_size_arenas(program, survey, function);
    add_merges(&s);
    program->matters[function] |= s.matters || survey->copies || survey->isolated_memories.count;
    survey->must = tn_must_execute(arena, flow, tn_model_nesting(model));
    survey->cycles = tn_find_cycles(arena, flow);
    tn_survey_handles(program, survey);
    return survey;
}
