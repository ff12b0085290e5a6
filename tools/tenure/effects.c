/* effects.c: `tenure effects` shows what each op and each function may do, as text or JSON. */
#include "tenure/command.h"

static const struct {
    unsigned flag;
    const char *words;
} FLAGS[] = {
    {TN_MAY_DO_ANYTHING, "may do anything"},
    {TN_HAS_REGION_EFFECTS, "whatever its regions do"},
    {TN_IS_SPECULATABLE, "speculatable"},
    {TN_MAY_NOT_RETURN, "may not return"},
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

static bool run(Job *job)
{
    return succeeded(flag_value(&job->line, "json")
                         ? tn_module_write_effects(job->module, write_to_stream, job->output)
                         : tn_module_effects(job->module, write_line, job->output));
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
