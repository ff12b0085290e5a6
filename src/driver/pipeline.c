/* pipeline.c: lists of passes with their options. */
#include "driver/pipeline.h"

#include <errno.h>
#include <stdlib.h>

static void clear_pipeline(Owned *owned)
{
    tn_arena_free(&((tn_pipeline *)owned)->arena);
}

static tn_status create(tn_context *context, void *data)
{
    tn_pipeline *pipeline = tn_owned_new(context, sizeof *pipeline, clear_pipeline);
    pipeline->arena.heap = &context->ctx.heap;
    *(tn_pipeline **)data = pipeline;
    return TN_OK;
}

tn_status tn_pipeline_create(tn_context *context, tn_pipeline **pipeline)
{
    *pipeline = NULL;
    return tn_guarded(context, create, pipeline);
}

void tn_pipeline_destroy(tn_pipeline *pipeline)
{
    if (pipeline)
        tn_owned_destroy(&pipeline->owned);
}

/* As in mlir-opt, a bare name means true, and a truth has several spellings. */
static Text usual_spelling(Text value)
{
    if (!value.size || text_is(value, "1") || text_is(value, "True") || text_is(value, "TRUE"))
        return text_of("true");
    if (text_is(value, "0") || text_is(value, "False") || text_is(value, "FALSE"))
        return text_of("false");
    return value;
}

static tn_status read_choice(tn_pipeline *pipeline, const PassOption *option, Text value,
                             int64_t *index)
{
    tn_context *context = pipeline->owned.context;
    Text others = text_of(option->choices[0]);
    for (*index = 0; option->choices[*index]; ++*index)
        if (text_is(usual_spelling(value), option->choices[*index]))
            return TN_OK;
    for (int64_t i = 1; i + 1 < *index; i++)
        others = tn_text_format(&pipeline->arena, "%.*s', '%s", (int)others.size, others.at,
                                option->choices[i]);
    return tn_refuse(context, "'%.*s' is not a value of the option '%s'; try '%.*s' or '%s'",
                     TEXT_ARG(value), option->name, (int)others.size, others.at,
                     option->choices[*index - 1]);
}

/* A blank, a quote, a brace or a NUL follows the value. */
static tn_status read_number(tn_context *context, const PassOption *option, Text value,
                             int64_t *number)
{
    char *end = NULL;
    errno = 0;
    *number = strtoll(value.at, &end, 0);
    if (!value.size || errno || end != value.at + value.size)
        return tn_refuse(context, "the option '%s' needs a whole number, but has '%.*s'",
                         option->name, TEXT_ARG(value));
    if (option->kind == OPTION_COUNT && *number < 0)
        return tn_refuse(context, "the option '%s' cannot be negative, but is %.*s", option->name,
                         TEXT_ARG(value));
    return TN_OK;
}

/* A value may stand in quotes or in braces, so that it can hold blanks. */
static Text unwrapped(Text value)
{
    if (value.size < 2)
        return value;
    char first = value.at[0], last = value.at[value.size - 1];
    bool is_wrapped = first == '{' ? last == '}' : (first == '"' || first == '\'') && last == first;
    return is_wrapped ? (Text){value.at + 1, value.size - 2} : value;
}

size_t tn_options_span(const char *text, const char *stops)
{
    const char *at = text;
    for (size_t depth = 0; *at && (depth || !strchr(stops, *at)); at++) {
        const char *closing = *at == '"' || *at == '\'' ? strchr(at + 1, *at) : NULL;
        if (closing)
            at = closing;
        else if (*at == '{')
            depth++;
        else if (*at == '}' && depth)
            depth--;
    }
    return (size_t)(at - text);
}

static const char *option_names(Arena *arena, const Pass *pass)
{
    const char *names = "none";
    for (size_t i = 0; i < MAX_PASS_OPTIONS && pass->options[i].name; i++)
        names =
            tn_text_format(arena, "%s%s'%s'", i ? names : "", i ? ", " : "", pass->options[i].name)
                .at;
    return names;
}

static tn_status set_option(tn_pipeline *pipeline, Step *step, Text word)
{
    tn_context *context = pipeline->owned.context;
    Text name = text_before(word, '=');
    Text value = text_between(name.at + name.size + (name.size < word.size), word.at + word.size);
    value = unwrapped(value);
    for (size_t i = 0; i < MAX_PASS_OPTIONS && step->pass->options[i].name; i++) {
        const PassOption *option = &step->pass->options[i];
        if (!text_is(name, option->name))
            continue;
        step->option_texts[i] = value;
        if (option->kind == OPTION_CHOICE)
            return read_choice(pipeline, option, value, &step->options[i]);
        return option->kind == OPTION_TEXT ? TN_OK
                                           : read_number(context, option, value, &step->options[i]);
    }
    return tn_refuse(context, "the pass '%s' has no option '%.*s'; it takes %s", step->pass->name,
                     TEXT_ARG(name), option_names(&pipeline->arena, step->pass));
}

static tn_status refuse_pass(tn_pipeline *pipeline, Text name)
{
    tn_context *context = pipeline->owned.context;
    const char *nearest = tn_nearest_name(tn_text_copy(&pipeline->arena, name).at, tn_pass_name);
    if (nearest)
        return tn_refuse(context, "there is no pass named '%.*s'; did you mean '%s'?",
                         TEXT_ARG(name), nearest);
    return tn_refuse(context,
                     "there is no pass named '%.*s'; if it is one of MLIR's, pipe the output "
                     "through mlir-opt for it",
                     TEXT_ARG(name));
}

static void hand_down_options(const Step *from, Step *to)
{
    for (size_t i = 0; i < MAX_PASS_OPTIONS; i++) {
        for (size_t k = 0; from->option_texts[i].at && k < MAX_PASS_OPTIONS; k++) {
            const char *name = to->pass->options[k].name;
            if (name && strcmp(name, from->pass->options[i].name) == 0)
                to->options[k] = from->options[i];
        }
    }
}

static tn_status append_step(tn_pipeline *pipeline, Step step, Anchors anchors)
{
    VEC_EACH(Text, anchor, anchors)
        VEC_PUSH(&pipeline->arena, step.anchors, tn_text_copy(&pipeline->arena, *anchor));
    VEC_PUSH(&pipeline->arena, pipeline->steps, step);
    return TN_OK;
}

static tn_status append_built_in(tn_pipeline *pipeline, Text pass, Text options, Anchors anchors);

/* Whether the step was given a setting such as "heap=none", whose option is a choice. */
static bool has_setting(const Step *step, const char *setting)
{
    Text name = text_before(text_of(setting), '=');
    for (size_t i = 0; i < MAX_PASS_OPTIONS; i++) {
        const PassOption *option = &step->pass->options[i];
        if (step->option_texts[i].at && text_is(name, option->name))
            return strcmp(option->choices[step->options[i]], setting + name.size + 1) == 0;
    }
    return false;
}

static tn_status append_stages(tn_pipeline *pipeline, const Step *step, Anchors anchors)
{
    const char *const *conflict = step->pass->conflict;
    if (conflict[0] && has_setting(step, conflict[0]) && has_setting(step, conflict[1]))
        return tn_refuse(pipeline->owned.context, "'%s' and '%s' cannot both be given", conflict[0],
                         conflict[1]);
    for (const Stage *stage = step->pass->stages; stage->pass; stage++) {
        if ((stage->when && !has_setting(step, stage->when)) ||
            (stage->unless && has_setting(step, stage->unless)))
            continue;
        Text options = text_of(stage->options ? stage->options : "");
        if (append_built_in(pipeline, text_of(stage->pass), options, anchors) != TN_OK)
            return TN_INVALID;
        hand_down_options(step, &VEC_LAST(pipeline->steps));
        VEC_LAST(pipeline->steps).is_stage = true;
    }
    return TN_OK;
}

static tn_status append_built_in(tn_pipeline *pipeline, Text pass, Text options, Anchors anchors)
{
    Step step = {.pass = tn_pass_named(pass)};
    if (!step.pass)
        return refuse_pass(pipeline, pass);
    for (size_t i = 0; i < MAX_PASS_OPTIONS; i++)
        step.options[i] = step.pass->options[i].fallback;
    for (const char *at = tn_text_copy(&pipeline->arena, options).at;
         *(at += strspn(at, BLANKS));) {
        Text word = {at, tn_options_span(at, BLANKS)};
        if (set_option(pipeline, &step, word) != TN_OK)
            return TN_INVALID;
        at += word.size;
    }
    return step.pass->stages ? append_stages(pipeline, &step, anchors)
                             : append_step(pipeline, step, anchors);
}

/* The host's pass wins, so that a release can add one of the same name. */
tn_status tn_pipeline_append(tn_pipeline *pipeline, Text pass, Text options, Anchors anchors)
{
    const HostPass *host = tn_text_map_get(&pipeline->owned.context->host_passes, pass);
    if (!host)
        return append_built_in(pipeline, pass, options, anchors);
    Step step = {&host->pass, host, .option_texts = {tn_text_copy(&pipeline->arena, options)}};
    return append_step(pipeline, step, anchors);
}

typedef struct {
    tn_pipeline *pipeline;
    Text pass, options;
} Addition;

static tn_status add(tn_context *context, void *data)
{
    (void)context;
    const Addition *addition = data;
    return tn_pipeline_append(addition->pipeline, addition->pass, addition->options, (Anchors){0});
}

tn_status tn_pipeline_add(tn_pipeline *pipeline, const char *pass, const char *options)
{
    uint32_t before = pipeline->steps.count;
    tn_status status =
        tn_guarded(pipeline->owned.context, add,
                   &(Addition){pipeline, text_of(pass), text_of(options ? options : "")});
    if (status != TN_OK) /* some of its stages may be in */
        pipeline->steps.count = before;
    return status;
}

size_t tn_pipeline_size(const tn_pipeline *pipeline)
{
    return pipeline->steps.count;
}

const char *tn_pipeline_pass(const tn_pipeline *pipeline, size_t pass)
{
    return pass < pipeline->steps.count ? pipeline->steps.at[pass].pass->name : NULL;
}

const char *tn_pipeline_statistic(const tn_pipeline *pipeline, size_t pass, size_t index,
                                  uint64_t *count)
{
    if (pass >= pipeline->steps.count || index >= MAX_PASS_STATISTICS)
        return NULL;
    *count = pipeline->steps.at[pass].counts[index];
    return pipeline->steps.at[pass].pass->statistics[index];
}
