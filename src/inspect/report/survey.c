/* survey.c: finds a function's sites and copies, in one walk in the order of time. */
#include "inspect/report/survey.h"

#include "analysis/effects.h"

typedef struct {
    Reporting *program;
    Survey *survey;
    const Unit *unit;
    bool matters;
} Surveyor;

static uint32_t memory_number(Reporting *program, Allocator allocator)
{
    Text key = {(const char *)&allocator, sizeof allocator};
    const uint32_t *known = tn_text_map_get(&program->memory_numbers, key);
    if (known)
        return *known;
    key.at = arena_copy(program->arena, key.at, key.size);
    *tn_text_map_slot(program->arena, &program->memory_numbers, key) =
        arena_copy(program->arena, &program->memories.count, sizeof(uint32_t));
    VEC_PUSH(program->arena, program->memories, allocator);
    return program->memories.count - 1;
}

bool tn_memory_is_stack(const Reporting *program, uint32_t memory)
{
    const Resource *resource = program->memories.at[memory].resource;
    return resource && tn_resource_lies_within(resource, stack_resource(program->ctx));
}

/* A size that varies counts at its bound, if it has one or the user has assumed one. */
static Bytes bytes_of(const Surveyor *s, ValueId value)
{
    Size size = tn_buffer_size(s->survey->model, value, 0);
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
        site.size = bytes_of(s, site.value);
        survey->value_sites[site.value.index] = survey->sites.count;
        survey->handles[site.value.index] = site.value;
    }
    VEC_PUSH(s->program->arena, survey->sites, site);
    survey->is_busy[site.op.index] = EXISTS(site.op);
    return survey->sites.count - 1;
}

static Site site_of(const Surveyor *s, SiteKind kind, ValueId value, uint32_t memory)
{
    uint32_t time = tn_flow_time_of(s->survey->flow, value);
    return (Site){
        kind,        value_defining_op(s->unit, value), value, time, memory, .callee = NO_NODE,
        .offset = -1};
}

static uint32_t heap_of(const Surveyor *s, ValueId value)
{
    return memory_number(s->program, tn_heap_allocator(s->unit->ctx, value_type(s->unit, value)));
}

static void add_allocations(Surveyor *s, OpId op)
{
    const Unit *u = s->unit;
    for (uint32_t i = 0; i < op_result_count(u, op); i++) {
        const Effect *effect = tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(i));
        const Type *type = op_result_type(u, op, i);
        if (!effect || (effect->resource && effect->resource->apart))
            continue;
        Allocator allocator = {.resource = tn_resource_for(u, op, effect->resource, type)};
        if (!allocator.resource)
            allocator.resource = heap_resource(u->ctx);
        if (type_is_memref(type))
            allocator = tn_allocator_for(u, op, allocator.resource, type);
        add_site(s, site_of(s, SITE_ALLOCATION, op_result(u, op, i),
                            memory_number(s->program, allocator)));
        s->matters = true;
    }
}

/* A function that is only declared returns new buffers, unless a definition file says otherwise. */
static bool may_return_new(const Surveyor *s, uint32_t callee)
{
    const Function *function = callee == NO_NODE ? NULL : &s->program->calls.functions.at[callee];
    const OpDef *def = function && function->unit && !function->body
                           ? tn_external_def(function->unit, function->op)
                           : NULL;
    return !def || tn_def_effect(def, EFFECT_ALLOCATE);
}

static void add_call(Surveyor *s, OpId op, uint32_t time)
{
    const Unit *u = s->unit;
    uint32_t callee = tn_callee(&s->program->calls, u, op);
    bool matters = callee != NO_NODE && s->program->matters[callee];
    for (uint32_t i = 0; may_return_new(s, callee) && i < op_result_count(u, op); i++) {
        ValueId result = op_result(u, op, i);
        if (!type_is_memref(value_type(u, result)))
            continue;
        Site site = site_of(s, SITE_RESULT, result, heap_of(s, result));
        site.callee = callee;
        add_site(s, site);
        matters = true;
    }
    if (!matters)
        return;
    Site site = {SITE_CALL, op, .time = time, .memory = NO_NODE, .callee = callee, .offset = -1};
    s->survey->call_sites[op.index] = add_site(s, site);
    site.kind = SITE_LEFT;
    add_site(s, site);
    s->matters = true;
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
        s->matters = true;
    }
}

/* A byte view of a tenant is only a view. */
static void add_tenant(Surveyor *s, OpId op, const Alias *alias, ValueId view)
{
    Survey *survey = s->survey;
    ValueId source = tn_alias_source(s->unit, op, alias, value_at(s->unit, view)->place);
    ValueId root = root_at(survey->roots, root_of(survey->roots, view))->value;
    if (!SAME(survey->handles[source.index], root))
        return;
    uint32_t arena = survey->value_sites[root.index];
    if (!arena)
        arena = add_site(s, site_of(s, SITE_GIVEN, root, heap_of(s, root)));
    Site site = site_of(s, SITE_TENANT, view, survey->sites.at[arena].memory);
    int64_t offset = tn_value_number(s->unit, tn_op_group_value(s->unit, op, alias->where[0]));
    site.arena = arena;
    site.offset = SAME(source, root) && offset >= 0 && offset < MOST_BYTES ? offset : -1;
    add_site(s, site);
}

static void add_views(Surveyor *s, OpId op)
{
    const Roots *roots = s->survey->roots;
    for (uint32_t i = 0; i < op_result_count(s->unit, op); i++) {
        ValueId view = op_result(s->unit, op, i);
        if (!root_of(roots, view) || SAME(root_at(roots, root_of(roots, view))->value, view))
            continue;
        const Alias *alias = tn_alias_of_result(s->unit, op, i);
        s->survey->handles[view.index] =
            s->survey->handles[tn_alias_source(s->unit, op, alias, i).index];
        if (alias->placement == PLACED_BYTES)
            add_tenant(s, op, alias, view);
    }
}

/* A block copy, a clone, the copy of a resource, or a structured op that passes each element on. */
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

static void pair_frees(const Surveyor *s, OpId op)
{
    const Unit *u = s->unit;
    for (uint32_t i = 0; !op_has_trait(u, op, TRAIT_FREES_SET) && i < op_operand_count(u, op);
         i++) {
        ValueId handle = s->survey->handles[op_operand(u, op, i).index];
        Site *site = &s->survey->sites.at[s->survey->value_sites[handle.index]];
        if (EXISTS(site->op) && site->kind == SITE_ALLOCATION && !EXISTS(site->free) &&
            SAME(op_at(u, site->op)->block, op_at(u, op)->block) &&
            tn_effect_on(u, op, EFFECT_FREE, operand_port(i)))
            site->free = op;
    }
}

static void survey_op(Surveyor *s, OpId op, uint32_t time)
{
    const Unit *u = s->unit;
    const OpDef *def = op_def(u, op);
    if (def->aliases.count)
        add_views(s, op);
    if (tn_def_effect(def, EFFECT_ALLOCATE))
        add_allocations(s, op);
    if (ref_exists(def->callee))
        add_call(s, op, time);
    if (!tn_op_is_declared(def))
        add_undeclared(s, op);
    if (tn_def_effect(def, EFFECT_FREE)) {
        s->matters = s->survey->is_busy[op.index] = true;
        pair_frees(s, op);
    }
    if (is_copy(u, op)) {
        s->survey->copies++;
        s->matters = true;
    }
    for (uint32_t i = 0; ref_exists(def->returns) && i < op_operand_count(u, op); i++)
        s->matters |= type_is_memref(op_operand_type(u, op, i));
}

static void add_merges(const Surveyor *s)
{
    Survey *survey = s->survey;
    VEC_EACH(const Root, root, survey->roots->all) {
        if (root->kind != ROOT_MERGE && root->kind != ROOT_CHOICE)
            continue;
        Site site = site_of(s, SITE_MERGE, root->value, NO_NODE);
        if (!EXISTS(site.op))
            site.op = block_at(s->unit, value_block(s->unit, root->value))->first;
        survey->merge_sites[root->value.index] = survey->sites.count;
        VEC_PUSH(s->program->arena, survey->sites, site);
    }
}

Survey *tn_survey_function(Reporting *program, uint32_t function)
{
    Arena *arena = program->arena;
    const Function *own = &program->calls.functions.at[function];
    const Unit *u = own->body;
    Survey *survey = ARENA_NEW(arena, Survey);
    Model *model = tn_model_build(arena, program->program, own->body, function_region(own));
    const Flow *flow = model->flow;
    *survey = (Survey){u,
                       flow,
                       tn_roots_find(arena, flow, OF_BUFFERS),
                       model,
                       .value_sites = ARENA_ARRAY(arena, uint32_t, u->values.limit),
                       .merge_sites = ARENA_ARRAY(arena, uint32_t, u->values.limit),
                       .call_sites = ARENA_ARRAY(arena, uint32_t, u->ops.limit),
                       .handles = ARENA_ARRAY(arena, ValueId, u->values.limit),
                       .is_busy = ARENA_ARRAY(arena, bool, u->ops.limit)};
    VEC_PUSH(arena, survey->sites, (Site){0});
    VEC_EACH(const Root, root, survey->roots->all)
        survey->handles[root->value.index] = root->value;
    Surveyor s = {program, survey, u, false};
    for (uint32_t time = 1; time < flow->moments.count; time++)
        if (EXISTS(flow->moments.at[time].op))
            survey_op(&s, flow->moments.at[time].op, time);
    add_merges(&s);
    program->matters[function] |= s.matters;
    survey->cycles = tn_cycles_find(arena, flow);
    tn_survey_handles(program, survey);
    return survey;
}
