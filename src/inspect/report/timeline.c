/* timeline.c: numbers the steps that some path reaches, and names the buffers. */
#include "inspect/report/timeline.h"

#include <stdlib.h>

#include "base/order.h"
#include "text/printer.h"

typedef VEC(tn_lifetime) Rows;
typedef VEC(tn_origin) Origins;

static const char *spelling_of(Describer *d, const Attr *attr)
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

static const char *symbol_of(const Describer *d, const Unit *u, OpId op)
{
    const Attr *name = u ? tn_symbol_name(u, op) : NULL;
    return name ? tn_text_format(d->program->arena, "@%.*s", (int)name->text.size, name->text.at).at
                : "a function value";
}

/* Functions in different modules may share a name. The second is `@name#2`. */
void tn_name_functions(Describer *d)
{
    Arena *arena = d->program->arena;
    const CallGraph *calls = d->program->calls;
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

static const char *shown_name(const Describer *d, const Unit *u, ValueId id)
{
    const Value *value = value_at(u, id);
    Text name = value_name(u, id) ? name_at(value_name(u, id)) : text_of("?");
    return tn_text_format(d->program->arena, value->packed ? "%%%.*s#%u" : "%%%.*s", (int)name.size,
                          name.at, value->packed ? tn_value_place_in_pack(u, id) : 0)
        .at;
}

static const char *add_term(const Describer *d, const Unit *u, const char *text, Monomial term)
{
    Arena *arena = d->program->arena;
    const char *sign = term.coefficient < 0 ? (*text ? " - " : "-") : *text ? " + " : "";
    long long times = llabs(term.coefficient);
    text = tn_text_format(arena, "%s%s", text, sign).at;
    text = times == 1 && term.degree ? text : tn_text_format(arena, "%s%lld", text, times).at;
    for (uint32_t i = 0; i < term.degree; i++) {
        const char *name = shown_name(d, u, term.factors[i].value);
        if (term.factors[i].dim != NO_DIMENSION)
            name = tn_text_format(arena, "dim(%s, %u)", name, term.factors[i].dim).at;
        text = tn_text_format(arena, "%s%s%s", text, i || times != 1 ? "*" : "", name).at;
    }
    return text;
}

/* Returns NULL if the size has no formula. */
static const char *spell_size(const Describer *d, const Unit *u, Size size)
{
    const char *text = "";
    if (!size_is_known(size))
        return NULL;
    for (uint32_t i = 0; i < size.count; i++)
        text = add_term(d, u, text, size.terms[i]);
    return size.number || !size.count ? add_term(d, u, text, (Monomial){.coefficient = size.number})
                                      : text;
}

static const char *space_name(Describer *d, const Attr *space)
{
    if (space->kind != ATTR_INTEGER)
        return spelling_of(d, space);
    return tn_text_format(d->program->arena, "%lld", (long long)space->number).at;
}

static const char *memory_name(Describer *d, uint32_t memory)
{
    Allocator allocator = d->program->memories.at[memory];
    return tn_text_format(d->program->arena, "%.*s%s%s%s%s", TEXT_ARG(allocator.resource->name),
                          allocator.instance ? " " : "",
                          allocator.instance ? spelling_of(d, allocator.instance) : "",
                          allocator.space ? " in space " : "",
                          allocator.space ? space_name(d, allocator.space) : "")
        .at;
}

static Place place_of(Describer *d, const Unit *u, OpId op)
{
    return tn_source_place(d->program->arena, &d->lines, d->module->source, op_at(u, op)->offset);
}

static tn_origin origin_of(Describer *d, const Unit *u, OpId op)
{
    return tn_find_origin(d->program->arena, &d->origins, d->module->source, tn_op_location(u, op));
}

static tn_lifetime lifetime_at(Place place, Bytes size)
{
    bool is_unknown = size.caveats & (TN_UNKNOWN_SIZE | TN_UNDECLARED | TN_ISOLATED) && !size.bytes;
    tn_lifetime lifetime = {
        .line = place.line, place.column, place.line_text.at, place.line_text.size};
    lifetime.bytes = is_unknown ? -1 : size.bytes;
    lifetime.caveats = size.caveats;
    lifetime.offset = lifetime.arena = lifetime.callee = -1;
    lifetime.first_use = lifetime.last_use = -1;
    return lifetime;
}

/* Returns, by time, how many steps come before it. */
static const uint32_t *add_steps(Describer *d, const Survey *survey, const Trace *trace,
                                 tn_usage *usage)
{
    const Flow *flow = survey->flow;
    uint32_t *before = ARENA_ARRAY(d->program->arena, uint32_t, flow->moments.count + 1);
    VEC(tn_step) steps = {0};
    Origins origins = {0};
    uint32_t times = flow->moments.count;
    const char **texts = ARENA_ARRAY(d->program->arena, const char *, FIGURE_COUNT *times);
    for (uint32_t time = 1; time < times; time++) {
        const Level *level = &trace->levels[time];
        for (Figure i = HELD; level->is_reached && i < FIGURE_COUNT && trace->formulas[i]; i++)
            texts[i * times + steps.count] = spell_size(d, survey->unit, trace->formulas[i][time]);
        if (level->is_reached) {
            OpId op = flow->moments.at[time].op;
            VEC_PUSH(d->program->arena, steps,
                     (tn_step){level->held, level->needed, place_of(d, survey->unit, op).line});
            VEC_PUSH(d->program->arena, origins, origin_of(d, survey->unit, op));
        }
        before[time + 1] = steps.count;
    }
    usage->held_formulas = texts;
    usage->needed_formulas = texts + times;
    usage->steps = steps.at;
    usage->step_origins = origins.at;
    usage->step_count = steps.count;
    usage->peak_step = before[trace->peak_time];
    return before;
}

static void set_steps(tn_lifetime *lifetime, const Survey *survey, const Site *site,
                      const Life *life, const uint32_t *before, int64_t last_step)
{
    int64_t first = before[survey->step_times[life->first_use]];
    int64_t last = (int64_t)before[life->last_use + 1] - 1;
    int64_t start = min_i64(before[site->time], last_step);
    int64_t end = life->is_lost || site->kind == SITE_GIVEN ? last_step : before[life->end];
    bool is_used = life->first_use && first <= last &&
                   tn_model_starts(survey->model)[site->root].first_use &&
                   (!site->has_tenants || survey->is_accessed[site->root]);
    /* A tenant is held only while in use. What a loop carries is held at steps before its own. */
    if (is_used && (site->kind == SITE_TENANT || life->is_carried)) {
        start = site->kind == SITE_TENANT ? first : min_i64(start, first);
        end = max_i64(end, last);
    }
    lifetime->start = start;
    lifetime->end = end = max_i64(start, end);
    /* An interval is that of all the holders, and so may reach past the buffer's own free. */
    if (is_used || site->kind == SITE_CALL) {
        lifetime->first_use = min_i64(max_i64(first, start), end);
        lifetime->last_use = max_i64(min_i64(last, end), lifetime->first_use);
    }
}

/* An arena is in use while any tenant is. */
static void cover_tenant(tn_lifetime *arena, const tn_lifetime *tenant)
{
    if (tenant->first_use >= 0 && (arena->first_use < 0 || tenant->first_use < arena->first_use))
        arena->first_use = tenant->first_use;
    arena->last_use = max_i64(arena->last_use, tenant->last_use);
}

/* An argument is shown at its function. */
static OpRef op_of_site(const Unit *u, const Site *site)
{
    return EXISTS(site->op) ? (OpRef){u, site->op} : (OpRef){u->parent, u->owner};
}

static tn_lifetime describe_site(Describer *d, const Unit *u, const Site *site, const Life *life)
{
    static const char *const KINDS[] = {"allocation", "result", "call", "left",
                                        "tenant",     "given",  "merge"};
    OpRef at = op_of_site(u, site);
    tn_lifetime lifetime = lifetime_at(place_of(d, at.unit, at.op), life->size);
    lifetime.kind = KINDS[site->kind];
    lifetime.name =
        EXISTS(site->value) ? shown_name(d, u, site->value) : d->function_names[site->callee];
    lifetime.type = EXISTS(site->value) ? spelling_of(d, value_type(u, site->value)) : "";
    lifetime.at_peak = life->at_peak;
    lifetime.offset = site->kind == SITE_TENANT ? site->offset : -1;
    lifetime.callee = site->kind == SITE_CALL ? (int64_t)d->usage_of[site->callee] - 1 : -1;
    return lifetime;
}

tn_usage tn_describe_trace(Describer *d, uint32_t function, const Survey *survey, uint32_t memory,
                           const Trace *trace)
{
    tn_usage usage = {.peak = trace->peak, trace->least, trace->allocations, trace->copies};
    usage.function = d->function_names[function];
    usage.memory = memory_name(d, memory);
    usage.caveats = trace->caveats;
    usage.is_fixed = tn_memory_is_stack(d->program, memory);
    const uint32_t *before = add_steps(d, survey, trace, &usage);
    uint32_t *numbers = ARENA_ARRAY(d->program->arena, uint32_t, survey->sites.count);
    Rows all = {0};
    Origins origins = {0};
    usage.buffer_formulas = ARENA_ARRAY(d->program->arena, const char *, survey->sites.count);
    if (trace->formulas[HELD]) {
        usage.peak_formula = spell_size(d, survey->unit, trace->bounds[HELD]);
        usage.least_formula = spell_size(d, survey->unit, trace->bounds[NEEDED]);
    }
    for (uint32_t i = 1; usage.step_count && i < survey->sites.count; i++) {
        const Site *site = &survey->sites.at[i];
        const Life *life = &trace->lives[i];
        if (site->kind == SITE_GIVEN
                ? site->memory != memory
                : !life->is_seen || !(life->is_counted || numbers[site->arena]))
            continue;
        tn_lifetime lifetime = describe_site(d, survey->unit, site, life);
        lifetime.arena = (int64_t)numbers[site->arena] - 1;
        set_steps(&lifetime, survey, site, life, before, (int64_t)usage.step_count - 1);
        if (lifetime.arena >= 0)
            cover_tenant(&all.at[lifetime.arena], &lifetime);
        if (life->formula.count || lifetime.caveats & TN_UNKNOWN_SIZE)
            usage.buffer_formulas[all.count] = spell_size(d, survey->unit, life->formula);
        VEC_PUSH(d->program->arena, all, lifetime);
        OpRef at = op_of_site(survey->unit, site);
        VEC_PUSH(d->program->arena, origins, origin_of(d, at.unit, at.op));
        numbers[i] = all.count;
    }
    usage.buffers = all.at;
    usage.buffer_origins = origins.at;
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
    global.type = spelling_of(d, type);
    global.at_peak = size.bytes;
    global.first_use = global.last_use = 0;
    return global;
}

tn_usage tn_describe_globals(Describer *d)
{
    tn_usage usage = {.memory = "globals", .is_fixed = true, .step_count = 1};
    Rows all = {0};
    Origins origins = {0};
    VEC_EACH(Unit *const, unit, d->module->units) {
        const Unit *u = *unit;
        if (!EXISTS(u->owner) || !op_has_trait(u->parent, u->owner, TRAIT_SYMBOL_TABLE))
            continue;
        FOR_EACH_OP_IN_UNIT(op, u) {
            if (!stored_type(u, op))
                continue;
            VEC_PUSH(d->program->arena, all, describe_global(d, u, op, stored_type(u, op)));
            VEC_PUSH(d->program->arena, origins, origin_of(d, u, op));
        }
    }
    VEC_EACH(const tn_lifetime, global, all) {
        usage.least = usage.peak = capped_sum(usage.peak, global->at_peak);
        usage.caveats |= global->caveats;
    }
    usage.buffer_formulas = usage.held_formulas = usage.needed_formulas =
        ARENA_ARRAY(d->program->arena, const char *, all.count + 1);
    tn_step step = {usage.peak, usage.peak, all.count ? all.at[0].line : 0};
    usage.steps = arena_copy(d->program->arena, &step, sizeof step);
    usage.step_origins = origins.at;
    usage.allocations = all.count;
    usage.buffers = all.at;
    usage.buffer_origins = origins.at;
    usage.buffer_count = all.count;
    return usage;
}
