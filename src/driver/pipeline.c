/* pipeline.c: lists of passes with their options, and running them. */
#include "driver/driver.h"
#include "driver/passes.h"
#include "ir/verify.h"
#include "text/printer.h"

typedef struct {
    const Pass *pass;
    uint32_t options[MAX_PASS_OPTIONS];
} Step;

struct tn_pipeline {
    Owned owned;
    Arena arena;
    VEC(Step) steps;
};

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

static tn_status set_option(tn_context *context, Step *step, Text word)
{
    Text name = text_before(word, '=');
    Text value = text_between(name.at + name.size + (name.size < word.size), word.at + word.size);
    for (size_t i = 0; i < MAX_PASS_OPTIONS && step->pass->options[i].name; i++) {
        const PassOption *option = &step->pass->options[i];
        if (!text_is(name, option->name))
            continue;
        for (step->options[i] = 0; option->choices[step->options[i]]; step->options[i]++)
            if (text_is(usual_spelling(value), option->choices[step->options[i]]))
                return TN_OK;
        return tn_refuse(context, "'%.*s' is not a value of the option '%s'; try '%s' or '%s'",
                         TEXT_ARG(value), option->name, option->choices[0], option->choices[1]);
    }
    return tn_refuse(context, "the pass '%s' has no option '%.*s'", step->pass->name,
                     TEXT_ARG(name));
}

typedef struct {
    tn_pipeline *pipeline;
    const char *pass, *options;
} Addition;

static tn_status add(tn_context *context, void *data)
{
    const Addition *addition = data;
    Step step = {0};
    for (size_t i = 0; (step.pass = tn_pass_at(i)) && strcmp(step.pass->name, addition->pass) != 0;)
        i++;
    if (!step.pass)
        return tn_refuse(context, "there is no pass named '%s'", addition->pass);
    for (const char *at = addition->options ? addition->options : ""; *(at += strspn(at, " "));) {
        Text word = {at, strcspn(at, " ")};
        if (set_option(context, &step, word) != TN_OK)
            return TN_INVALID;
        at += word.size;
    }
    VEC_PUSH(&addition->pipeline->arena, addition->pipeline->steps, step);
    return TN_OK;
}

tn_status tn_pipeline_add(tn_pipeline *pipeline, const char *pass, const char *options)
{
    return tn_guarded(pipeline->owned.context, add, &(Addition){pipeline, pass, options});
}

static bool run_step(tn_context *context, const Step *step, Module *module)
{
    Context *ctx = &context->ctx;
    PassRun run = {ctx, module, tn_scratch_open(ctx), step->options};
    bool ok = step->pass->run(&run);
    tn_scratch_close(ctx, run.scratch);
    if (!ok || !context->verify_each || tn_verify(ctx, module, tn_spell))
        return ok;
    tn_refuse(context, "the pass '%s' left invalid IR, which is a bug in Tenure", step->pass->name);
    return false;
}

typedef struct {
    const tn_pipeline *pipeline;
    tn_module *module;
} Running;

static tn_status run_steps(tn_context *context, void *data)
{
    const Running *running = data;
    tn_module *module = running->module;
    if (module->owned.context != context)
        return tn_refuse(context, "the module and the pipeline belong to different contexts");
    if (module->spoiled)
        return tn_refuse(context, "the module cannot be used, since a pass failed on it");
    module->spoiled = true;
    VEC_EACH(const Step, step, running->pipeline->steps)
        if (!run_step(context, step, &module->module))
            return TN_INVALID;
    module->spoiled = false;
    return TN_OK;
}

tn_status tn_pipeline_run(const tn_pipeline *pipeline, tn_module *module)
{
    return tn_guarded(pipeline->owned.context, run_steps, &(Running){pipeline, module});
}
