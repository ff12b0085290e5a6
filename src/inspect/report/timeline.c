/* timeline.c: numbers the steps that some path reaches, and names the buffers. */
#include "inspect/report/timeline.h"

#include "text/printer.h"

typedef VEC(tn_lifetime) Lifetimes;

static const char *spell(Describer *d, const Attr *attr)
{
    Arena *arena = d->program->arena;
    uint32_t *slot = tn_index_map_slot(arena, &d->spelled, pointer_key(attr));
    if (!*slot) {
        /* It comes in quotes, as for a message. */
        Text quoted = text_of(tn_spell(d->program->ctx, arena, attr));
        VEC_PUSH(arena, d->spellings,
                 tn_text_copy(arena, (Text){quoted.at + 1, quoted.size - 2}).at);
        *slot = d->spellings.count;
    }
    return d->spellings.at[*slot - 1];
}

static const char *prefixed(const Describer *d, char sigil, Text name)
{
    char *text = arena_alloc(d->program->arena, name.size + 2);
    text[0] = sigil;
    if (name.size)
        memcpy(text + 1, name.at, name.size);
    return text;
}

static const char *symbol_of(const Describer *d, const Unit *u, OpId op)
{
    const Attr *name = u ? tn_symbol_name(u, op) : NULL;
    return name ? prefixed(d, '@', name->text) : "a function value";
}

/* Functions in different modules may share a name. The second is `@name#2`. */
void tn_name_functions(Describer *d)
{
    Arena *arena = d->program->arena;
    const CallGraph *calls = &d->program->calls;
    IndexMap counts = {0};
    d->function_names = ARENA_ARRAY(arena, const char *, calls->functions.count);
    for (uint32_t i = 0; i < calls->functions.count; i++) {
        const Function *function = &calls->functions.at[i];
        const char *name = symbol_of(d, function->unit, function->op);
        const Attr *key = function->body ? tn_symbol_name(function->unit, function->op) : NULL;
        uint32_t count = key ? ++*tn_index_map_slot(arena, &counts, pointer_key(key)) : 1;
        d->function_names[i] = count == 1 ? name : tn_text_format(arena, "%s#%u", name, count).at;
    }
}

static const char *name_of(const Describer *d, const Survey *survey, const Site *site)
{
    if (!EXISTS(site->value))
        return d->function_names[site->callee];
    const Value *value = value_at(survey->unit, site->value);
    const char *name = prefixed(d, '%', value->name ? name_at(value->name) : text_of("?"));
    if (!value->packed)
        return name;
    return tn_text_format(d->program->arena, "%s#%u", name,
                          tn_value_place_in_pack(survey->unit, site->value))
        .at;
}

static const char *space_name(Describer *d, const Attr *space)
{
    if (space->kind != ATTR_INTEGER)
        return spell(d, space);
    return tn_text_format(d->program->arena, "%lld", (long long)space->number).at;
}

static const char *memory_name(Describer *d, uint32_t memory)
{
    Allocator allocator = d->program->memories.at[memory];
    return tn_text_format(d->program->arena, "%.*s%s%s%s%s", TEXT_ARG(allocator.resource->name),
                          allocator.instance ? " " : "",
                          allocator.instance ? spell(d, allocator.instance) : "",
                          allocator.space ? " in space " : "",
                          allocator.space ? space_name(d, allocator.space) : "")
        .at;
}

static Place place_of(Describer *d, const Unit *u, OpId op)
{
    return tn_source_place(d->program->arena, &d->lines, d->module->source, op_at(u, op)->offset);
}

static tn_lifetime lifetime_at(Place place, Bytes size)
{
    return (tn_lifetime){
        .line = place.line,
        .column = place.column,
        .line_text = place.line_text.at,
        .line_size = place.line_text.size,
        .bytes = size.caveats & (TN_UNKNOWN_SIZE | TN_UNDECLARED) && !size.bytes ? -1 : size.bytes,
        .caveats = size.caveats,
        .offset = -1,
        .arena = -1,
        .callee = -1,
        .first_use = -1,
        .last_use = -1};
}

/* Returns, by time, how many steps come before it. */
static const uint32_t *add_steps(Describer *d, const Survey *survey, const Trace *trace,
                                 tn_usage *usage)
{
    const Flow *flow = survey->flow;
    uint32_t *before = ARENA_ARRAY(d->program->arena, uint32_t, flow->moments.count + 1);
    VEC(tn_step) steps = {0};
    for (uint32_t time = 1; time < flow->moments.count; time++) {
        const Level *level = &trace->levels[time];
        if (level->is_reached)
            VEC_PUSH(d->program->arena, steps,
                     (tn_step){level->held, level->needed,
                               place_of(d, survey->unit, flow->moments.at[time].op).line});
        before[time + 1] = steps.count;
    }
    usage->steps = steps.at;
    usage->step_count = steps.count;
    usage->peak_step = before[trace->peak_time];
    return before;
}

static void set_steps(tn_lifetime *lifetime, const Site *site, const Life *life,
                      const uint32_t *before, int64_t last_step)
{
    bool is_kept = life->is_lost || site->kind == SITE_GIVEN;
    lifetime->start = before[site->time] < last_step ? before[site->time] : last_step;
    lifetime->end = is_kept ? last_step : before[life->end];
    if (life->first_use) {
        lifetime->first_use = before[life->first_use];
        lifetime->last_use = (int64_t)before[life->last_use + 1] - 1;
    }
    if (site->kind == SITE_CALL)
        lifetime->first_use = lifetime->last_use = lifetime->start;
    if (site->kind == SITE_TENANT) {
        lifetime->start = life->first_use ? lifetime->first_use : lifetime->start;
        lifetime->end = lifetime->last_use;
    }
    /* What a loop carries is held, and used, at steps before its own. */
    if (life->first_use && lifetime->first_use < lifetime->start)
        lifetime->start = lifetime->first_use;
    lifetime->end = lifetime->end < lifetime->last_use ? lifetime->last_use : lifetime->end;
    lifetime->end = lifetime->end < lifetime->start ? lifetime->start : lifetime->end;
}

/* An arena is in use while any tenant is. */
static void cover_tenant(tn_lifetime *arena, const tn_lifetime *tenant)
{
    if (tenant->first_use < 0)
        return;
    if (arena->first_use < 0 || tenant->first_use < arena->first_use)
        arena->first_use = tenant->first_use;
    arena->last_use = tenant->last_use > arena->last_use ? tenant->last_use : arena->last_use;
}

static tn_lifetime describe_site(Describer *d, const Function *own, const Survey *survey,
                                 const Site *site, const Life *life)
{
    static const char *const KINDS[] = {"allocation", "result", "call", "left",
                                        "tenant",     "given",  "merge"};
    Place place =
        EXISTS(site->op) ? place_of(d, survey->unit, site->op) : place_of(d, own->unit, own->op);
    tn_lifetime lifetime = lifetime_at(place, life->size);
    lifetime.kind = KINDS[site->kind];
    lifetime.name = name_of(d, survey, site);
    lifetime.type = EXISTS(site->value) ? spell(d, value_type(survey->unit, site->value)) : "";
    lifetime.at_peak = life->at_peak;
    lifetime.offset = site->offset;
    lifetime.callee = site->kind == SITE_CALL ? (int64_t)d->usage_of[site->callee] - 1 : -1;
    return lifetime;
}

tn_usage tn_describe_trace(Describer *d, uint32_t function, const Survey *survey, uint32_t memory,
                           const Trace *trace)
{
    const Function *own = &d->program->calls.functions.at[function];
    tn_usage usage = {d->function_names[function],
                      memory_name(d, memory),
                      trace->peak,
                      trace->least,
                      trace->allocations,
                      trace->copies,
                      .caveats = trace->caveats,
                      .is_fixed = tn_memory_is_stack(d->program, memory)};
    const uint32_t *before = add_steps(d, survey, trace, &usage);
    uint32_t *numbers = ARENA_ARRAY(d->program->arena, uint32_t, survey->sites.count);
    Lifetimes all = {0};
    for (uint32_t i = 1; usage.step_count && i < survey->sites.count; i++) {
        const Site *site = &survey->sites.at[i];
        const Life *life = &trace->lives[i];
        if (site->kind == SITE_GIVEN
                ? site->memory != memory
                : !life->is_seen || !(life->is_counted || numbers[site->arena]))
            continue;
        tn_lifetime lifetime = describe_site(d, own, survey, site, life);
        lifetime.arena = (int64_t)numbers[site->arena] - 1;
        set_steps(&lifetime, site, life, before, (int64_t)usage.step_count - 1);
        if (lifetime.arena >= 0)
            cover_tenant(&all.at[lifetime.arena], &lifetime);
        VEC_PUSH(d->program->arena, all, lifetime);
        numbers[i] = all.count;
    }
    usage.buffers = all.at;
    usage.buffer_count = all.count;
    return usage;
}

static const Type *stored_type(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    for (uint32_t i = 0; def->traits & TRAIT_STORAGE && i < def->attrs.count; i++)
        if (def->attrs.at[i].form == FORM_TYPE)
            return op_attr(u, op, i);
    return NULL;
}

static tn_lifetime describe_global(Describer *d, const Unit *u, OpId op, const Type *type)
{
    int64_t bytes = tn_storage_size(d->program->program, u, type);
    Bytes size = bytes == DYNAMIC ? (Bytes){0, TN_UNKNOWN_SIZE} : (Bytes){bytes, 0};
    tn_lifetime global = lifetime_at(place_of(d, u, op), size);
    global.kind = "global";
    global.name = symbol_of(d, u, op);
    global.type = spell(d, type);
    global.at_peak = size.bytes;
    global.first_use = global.last_use = 0;
    return global;
}

tn_usage tn_describe_globals(Describer *d)
{
    tn_usage usage = {.memory = "globals", .is_fixed = true, .step_count = 1};
    Lifetimes all = {0};
    VEC_EACH(Unit *const, unit, d->module->units) {
        const Unit *u = *unit;
        if (!EXISTS(u->owner) || !op_has_trait(u->parent, u->owner, TRAIT_SYMBOL_TABLE))
            continue;
        FOR_EACH_OP_IN_UNIT(op, u)
            if (stored_type(u, op))
                VEC_PUSH(d->program->arena, all, describe_global(d, u, op, stored_type(u, op)));
    }
    VEC_EACH(const tn_lifetime, global, all) {
        usage.least = usage.peak = capped_sum(usage.peak, global->at_peak);
        usage.caveats |= global->caveats;
    }
    tn_step step = {usage.peak, usage.peak, all.count ? all.at[0].line : 0};
    usage.steps = arena_copy(d->program->arena, &step, sizeof step);
    usage.allocations = all.count;
    usage.buffers = all.at;
    usage.buffer_count = all.count;
    return usage;
}
