/* effects.c: `tenure effects` shows what each op and each function may do, as text or JSON. */
#include <jansson.h>

#include "common/messages.h"
#include "tenure/command.h"

static const struct {
    unsigned flag;
    const char *key, *words;
} FLAGS[] = {
    {TN_MAY_DO_ANYTHING, "may_do_anything", "may do anything"},
    {TN_HAS_REGION_EFFECTS, "recursive", "whatever its regions do"},
    {TN_IS_SPECULATABLE, "speculatable", "speculatable"},
    {TN_MAY_NOT_RETURN, "may_not_return", "may not return"},
};
enum { FLAG_COUNT = sizeof FLAGS / sizeof *FLAGS, MAX_INDENT = 40 };

static void write_effect(FILE *out, const tn_effect *effect)
{
    if (effect->family)
        fprintf(out, "%s.", effect->family);
    fprintf(out, "%s %s", effect->verb, effect->target ? effect->target : "anything");
    if (effect->whole)
        fputs(" whole", out);
    if (effect->resource)
        fprintf(out, " on %s", effect->resource);
    if (effect->stage)
        fprintf(out, " stage %u", effect->stage);
    if (effect->parameters)
        fprintf(out, " with %s", effect->parameters);
}

static bool write_line(void *user, const tn_op_listing *op)
{
    FILE *out = user;
    int indent = 2 * (int)(op->depth < MAX_INDENT ? op->depth : MAX_INDENT);
    fprintf(out, "%*s%u:%u %s%s%s", indent, "", op->line, op->column, op->name,
            op->symbol ? " " : "", op->symbol ? op->symbol : "");
    const char *before = ": ";
    if (!op->effect_count &&
        !(op->flags & (TN_MAY_DO_ANYTHING | TN_HAS_REGION_EFFECTS | TN_IS_DECLARATION))) {
        fputs(": no effects", out);
        before = "; ";
    }
    for (size_t i = 0; i < op->effect_count; i++, before = "; ") {
        fputs(before, out);
        write_effect(out, &op->effects[i]);
    }
    for (size_t i = 0; i < FLAG_COUNT; i++) {
        if (op->flags & FLAGS[i].flag) {
            fprintf(out, "%s%s", before, FLAGS[i].words);
            before = "; ";
        }
    }
    return fputc('\n', out) != EOF;
}

static json_t *effect_object(const tn_effect *effect, json_error_t *error)
{
    return json_pack_ex(error, 0, "{ss ss? ss? ss? ss? si sb}", "verb", effect->verb, "family",
                        effect->family, "target", effect->target, "resource", effect->resource,
                        "parameters", effect->parameters, "stage", (int)effect->stage, "whole",
                        effect->whole);
}

typedef struct {
    Job *job;
    const char *before;
} JsonList;

static bool write_object(void *user, const tn_op_listing *op)
{
    JsonList *list = user;
    json_error_t error = {0};
    json_t *effects = json_array();
    json_t *object = json_pack_ex(&error, 0, "{ss ss? sI sI si sb so}", "op", op->name, "symbol",
                                  op->symbol, "line", (json_int_t)op->line, "column",
                                  (json_int_t)op->column, "depth", (int)op->depth, "function",
                                  (op->flags & TN_IS_FUNCTION) != 0, "effects", effects);
    bool ok = object;
    for (size_t i = 0; ok && i < op->effect_count; i++)
        ok = !json_array_append_new(effects, effect_object(&op->effects[i], &error));
    for (size_t i = 0; ok && i < FLAG_COUNT; i++)
        ok = !json_object_set_new(object, FLAGS[i].key, json_boolean(op->flags & FLAGS[i].flag));
    fputs(list->before, list->job->output);
    list->before = ",\n";
    ok = ok && !json_dumpf(object, list->job->output, 0);
    json_decref(object);
    return ok || show_error(PROGRAM, "cannot write the op at %s:%u:%u as JSON: %s",
                            list->job->input_name, op->line, op->column, error.text);
}

static bool run(Job *job)
{
    const tn_module *module = job_read_module(job);
    if (!module)
        return false;
    if (!job_option(job, "json"))
        return succeeded(tn_module_effects(module, write_line, job->output));
    fputs("[", job->output);
    bool ok = succeeded(tn_module_effects(module, write_object, &(JsonList){job, "\n"}));
    fputs("\n]\n", job->output);
    return ok;
}

const Command EFFECTS_COMMAND = {
    .name = "effects",
    .usage = "[options] [FILE]",
    .summary = "Show what each op and each function may do to memory",
    .description = "Lists every op with its effects as the passes see them. A function's line is\n"
                   "its summary, and a call has that of its callee.",
    .options =
        (const Option[]){{.name = "json", .summary = "Write an array of objects, one for each op"},
                         {0}},
    .reads_mlir = true,
    .run = run,
};
