/* report_data.c: turns the library's figures into JSON. */
#include <stdlib.h>

#include "driver/driver.h"
#include "driver/export/report.h"

enum { MAX_TEXT = 240, MAX_LEAD = 80 };

/* These are in the order of their bits in tenure.h. */
static const char *const CAVEATS[] = {
    "upper-bound", "unknown-size",  "grows",         "recursive",  "concurrent",
    "assumed",     "frees-ignored", "frees-trusted", "undeclared", "isolated"};

typedef struct {
    json_t *usages;
    bool is_brief, has_failed;
} Collector;

/* Jansson is the judge of what UTF-8 is. 0 if no character starts here. */
static size_t character_size(const char *bytes, size_t size)
{
    unsigned char lead = (unsigned char)*bytes;
    if (lead < 0x80)
        return lead >= ' ' && lead != 0x7F;
    size_t wanted = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
    json_t *character = wanted <= size ? json_stringn(bytes, wanted) : NULL;
    bool is_shown = character && !(lead == 0xC2 && (unsigned char)bytes[1] < 0xA0);
    json_decref(character);
    return is_shown ? wanted : 0;
}

/* Valid UTF-8 with no control characters, cut once it has `limit` bytes. */
static json_t *plain_text(const char *bytes, size_t size, size_t limit)
{
    char *text = malloc(limit + 8);
    size_t used = 0, read = 0;
    if (!text)
        return NULL;
    while (read < size && used < limit) {
        size_t length = character_size(bytes + read, size - read);
        if (length == 1) {
            text[used++] = bytes[read++];
            continue;
        }
        const char *shown = length ? bytes + read : bytes[read] == '\t' ? " " : "\xEF\xBF\xBD";
        for (size_t left = length ? length : strlen(shown); left; left--)
            text[used++] = *shown++;
        read += length ? length : 1;
    }
    for (int dots = 0; read < size && dots < 3; dots++)
        text[used++] = '.';
    json_t *string = json_stringn_nocheck(text, used);
    free(text);
    return string;
}

static json_t *plain_string(const char *string)
{
    return string ? plain_text(string, strlen(string), MAX_TEXT) : json_null();
}

/* A function or a file is known by its name, so that is never cut. A byte may become three. */
static json_t *whole_string(const char *string)
{
    return string ? plain_text(string, strlen(string), 3 * strlen(string)) : json_null();
}

/* The line without its indent or, if the op is far along it, from the op on. */
static json_t *source_of(const tn_lifetime *buffer)
{
    size_t start = buffer->column > MAX_LEAD ? buffer->column - 1 : 0;
    if (start > buffer->line_size)
        start = buffer->line_size;
    while (start < buffer->line_size && strchr(" \t", buffer->line_text[start]))
        start++;
    return plain_text(buffer->line_text + start, buffer->line_size - start, MAX_TEXT);
}

/* These two give NULL, which leaves a key out, for what does not apply. They note if memory runs
 * out. */
static json_t *optional_number(Collector *c, int64_t number)
{
    json_t *value = number < 0 ? NULL : json_integer(number);
    c->has_failed |= number >= 0 && !value;
    return value;
}

static json_t *optional_text(Collector *c, const char *text)
{
    json_t *value = text ? whole_string(text) : NULL;
    c->has_failed |= text && !value;
    return value;
}

static void append(Collector *c, json_t *list, json_t *item)
{
    c->has_failed |= json_array_append_new(list, item) != 0;
}

static json_t *caveats_of(Collector *c, unsigned caveats)
{
    json_t *names = json_array();
    c->has_failed |= !names;
    for (size_t i = 0; i < COUNT_OF(CAVEATS); i++)
        if (caveats >> i & 1)
            append(c, names, json_string(CAVEATS[i]));
    return names;
}

static json_t *describe_frame(Collector *c, const tn_frame *frame)
{
    return json_pack("{so sI sI so* so*}", "file", whole_string(frame->file), "line",
                     (json_int_t)frame->line, "column", (json_int_t)frame->column, "end_line",
                     optional_number(c, frame->end_line ? (int64_t)frame->end_line : -1),
                     "end_column",
                     optional_number(c, frame->end_line ? (int64_t)frame->end_column : -1));
}

static json_t *optional_origin(Collector *c, tn_origin origin)
{
    json_t *frames = origin.frame_count ? json_array() : NULL;
    for (size_t i = 0; i < origin.frame_count; i++)
        append(c, frames, describe_frame(c, &origin.frames[i]));
    return frames;
}

static json_t *describe_buffer(Collector *c, const tn_usage *usage, size_t index)
{
    const tn_lifetime *b = &usage->buffers[index];
    const char *formula = usage->buffer_formulas[index];
    return json_pack(
        "{ss so so so* sI sI so so* so* so* so sI sI sI so* so* so* so*}", "kind", b->kind, "name",
        plain_string(b->name), "bytes", b->bytes < 0 ? json_null() : json_integer(b->bytes),
        "formula", optional_text(c, formula), "at_peak", (json_int_t)b->at_peak, "line",
        (json_int_t)b->line, "source", source_of(b), "callee", optional_number(c, b->callee),
        "offset", optional_number(c, b->offset), "caveats",
        b->caveats ? caveats_of(c, b->caveats) : NULL, "type", plain_string(b->type), "column",
        (json_int_t)b->column, "start", (json_int_t)b->start, "end", (json_int_t)b->end,
        "first_use", optional_number(c, b->first_use), "last_use", optional_number(c, b->last_use),
        "arena", optional_number(c, b->arena), "origin",
        optional_origin(c, usage->buffer_origins[index]));
}

/* A table also shows the tenants that are in use at the peak, and each buffer with a doubt. */
static bool is_for_table(const tn_usage *usage, const tn_lifetime *buffer)
{
    int64_t peak = (int64_t)usage->peak_step;
    return buffer->at_peak ||
           buffer->caveats & (TN_UNKNOWN_SIZE | TN_GROWS | TN_UNDECLARED | TN_ISOLATED) ||
           (buffer->arena >= 0 && buffer->first_use <= peak && peak <= buffer->last_use);
}

/* Each step has only its innermost frame. If none has one, there is no list. */
static void add_step_origins(Collector *c, json_t *steps, const tn_usage *usage)
{
    bool has_any = false;
    for (size_t i = 0; i < usage->step_count; i++)
        has_any |= usage->step_origins[i].frame_count > 0;
    if (!has_any)
        return;
    json_t *list = json_array();
    for (size_t i = 0; i < usage->step_count; i++) {
        tn_origin origin = usage->step_origins[i];
        append(c, list, origin.frame_count ? describe_frame(c, origin.frames) : json_null());
    }
    c->has_failed |= json_object_set_new(steps, "origin", list) != 0;
}

static json_t *describe_steps(Collector *c, const tn_usage *usage)
{
    json_t *steps =
        json_pack(usage->caveats & TN_UNKNOWN_SIZE ? "{s[] s[] s[] s[] s[]}" : "{s[] s[] s[]}",
                  "held", "needed", "line", "held_formula", "needed_formula");
    c->has_failed |= !steps;
    for (size_t i = 0; i < usage->step_count; i++) {
        append(c, json_object_get(steps, "held"), json_integer(usage->steps[i].held));
        append(c, json_object_get(steps, "needed"), json_integer(usage->steps[i].needed));
        append(c, json_object_get(steps, "line"), json_integer(usage->steps[i].line));
        if (!(usage->caveats & TN_UNKNOWN_SIZE))
            continue;
        append(c, json_object_get(steps, "held_formula"), whole_string(usage->held_formulas[i]));
        append(c, json_object_get(steps, "needed_formula"),
               whole_string(usage->needed_formulas[i]));
    }
    add_step_origins(c, steps, usage);
    return steps;
}

static bool holds_peak_formula(const tn_usage *u, size_t step)
{
    return step < u->step_count && u->peak_formula && u->held_formulas[step] &&
           strcmp(u->held_formulas[step], u->peak_formula) == 0;
}

/* A step that holds the most whatever the unknown sizes are, or -1. `peak_step` knows only the
 * bytes of fixed size. */
static int64_t sure_peak_step(const tn_usage *u)
{
    if (u->caveats & (TN_UNDECLARED | TN_ISOLATED))
        return -1;
    if (!(u->caveats & TN_UNKNOWN_SIZE) || holds_peak_formula(u, u->peak_step))
        return (int64_t)u->peak_step;
    for (size_t i = 0; i < u->step_count; i++)
        if (holds_peak_formula(u, i))
            return (int64_t)i;
    return -1;
}

static bool add_usage(void *user, const tn_usage *u)
{
    Collector *c = user;
    json_t *buffers = json_array();
    for (size_t i = 0; i < u->buffer_count; i++)
        if (!c->is_brief || is_for_table(u, &u->buffers[i]))
            append(c, buffers, describe_buffer(c, u, i));
    json_int_t peak_line = u->step_count ? u->steps[u->peak_step].line : 0;
    tn_origin peak_origin = u->step_count ? u->step_origins[u->peak_step] : (tn_origin){0};
    json_t *usage = json_pack(
        "{so so sb sb sI sI so* so* sI sI so sI sI so* so* so so*}", "function",
        whole_string(u->function), "memory", plain_string(u->memory), "fixed", u->is_fixed,
        "called", u->is_called, "peak", (json_int_t)u->peak, "least", (json_int_t)u->least,
        "peak_formula", optional_text(c, u->peak_formula), "least_formula",
        optional_text(c, u->least_formula), "allocations", (json_int_t)u->allocations, "copies",
        (json_int_t)u->copies, "caveats", caveats_of(c, u->caveats), "peak_step",
        (json_int_t)u->peak_step, "peak_line", peak_line, "peak_origin",
        optional_origin(c, peak_origin), "sure_peak_step", optional_number(c, sure_peak_step(u)),
        "buffers", buffers, "steps", c->is_brief ? NULL : describe_steps(c, u));
    append(c, c->usages, usage);
    return !c->has_failed;
}

json_t *tn_describe_version(Sink *out, const tn_module *module, const tn_assumptions *assumed,
                            bool is_brief)
{
    Collector collector = {json_array(), is_brief, false};
    json_t *version = json_pack("{so sn so}", "file", whole_string(module->module.source->name),
                                "function", "usages", collector.usages);
    tn_status status =
        version ? tn_module_usage(module, assumed, add_usage, &collector) : TN_OUT_OF_MEMORY;
    /* The visitor stops only when memory runs out. */
    if (tn_sink_note(out, status == TN_IO_ERROR ? TN_OUT_OF_MEMORY : status))
        return version;
    json_decref(version);
    return NULL;
}
