/* report_data.c: turns the library's figures into JSON. */
#include <stdlib.h>

#include "driver/driver.h"
#include "driver/export/report.h"

enum { MAX_TEXT = 240, MAX_LEAD = 80 };

static const struct {
    unsigned flag;
    const char *name;
} CAVEATS[] = {
    {TN_UPPER_BOUND, "upper-bound"},
    {TN_UNKNOWN_SIZE, "unknown-size"},
    {TN_GROWS, "grows"},
    {TN_RECURSIVE, "recursive"},
    {TN_CONCURRENT, "concurrent"},
    {TN_ASSUMED, "assumed"},
    {TN_FREES_IGNORED, "frees-ignored"},
    {TN_FREES_TRUSTED, "frees-trusted"},
    {TN_UNDECLARED, "undeclared"},
};

typedef struct {
    json_t *usages;
    bool is_brief;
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

/* A function is known by its name, so that is never cut. A byte may become three. */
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

static bool put(json_t *object, const char *key, json_t *value)
{
    return json_object_set_new_nocheck(object, key, value) == 0;
}

/* A number that does not apply is left out. */
static bool put_number(json_t *object, const char *key, int64_t number)
{
    return number < 0 || put(object, key, json_integer(number));
}

static bool put_caveats(json_t *object, unsigned caveats)
{
    json_t *names = json_array();
    bool ok = put(object, "caveats", names);
    for (size_t i = 0; ok && i < COUNT_OF(CAVEATS); i++)
        ok = !(caveats & CAVEATS[i].flag) ||
             !json_array_append_new(names, json_string(CAVEATS[i].name));
    return ok;
}

static bool add_buffer(json_t *buffers, const tn_lifetime *buffer, bool is_brief)
{
    json_t *object = json_object();
    bool ok = !json_array_append_new(buffers, object) &&
              put(object, "kind", json_string_nocheck(buffer->kind)) &&
              put(object, "name", plain_string(buffer->name)) &&
              put(object, "bytes", buffer->bytes < 0 ? json_null() : json_integer(buffer->bytes)) &&
              put_number(object, "at_peak", buffer->at_peak) &&
              put_number(object, "line", buffer->line) &&
              put(object, "source", source_of(buffer)) &&
              put_number(object, "callee", buffer->callee) &&
              put_number(object, "offset", buffer->offset) &&
              (!buffer->caveats || put_caveats(object, buffer->caveats));
    if (!ok || is_brief)
        return ok;
    return put(object, "type", plain_string(buffer->type)) &&
           put_number(object, "column", buffer->column) &&
           put_number(object, "start", buffer->start) && put_number(object, "end", buffer->end) &&
           put_number(object, "first_use", buffer->first_use) &&
           put_number(object, "last_use", buffer->last_use) &&
           put_number(object, "arena", buffer->arena);
}

/* A table also shows the tenants that are in use at the peak, and each buffer with a doubt. */
static bool is_for_table(const tn_usage *usage, const tn_lifetime *buffer)
{
    int64_t peak = (int64_t)usage->peak_step;
    return buffer->at_peak || buffer->caveats & (TN_UNKNOWN_SIZE | TN_GROWS | TN_UNDECLARED) ||
           (buffer->arena >= 0 && buffer->first_use <= peak && peak <= buffer->last_use);
}

static bool put_buffers(json_t *object, const tn_usage *usage, bool is_brief)
{
    json_t *buffers = json_array();
    bool ok = put(object, "buffers", buffers);
    for (size_t i = 0; ok && i < usage->buffer_count; i++)
        if (!is_brief || is_for_table(usage, &usage->buffers[i]))
            ok = add_buffer(buffers, &usage->buffers[i], is_brief);
    return ok;
}

static bool put_steps(json_t *object, const tn_usage *usage)
{
    json_t *held = json_array(), *needed = json_array(), *lines = json_array();
    bool ok = put(object, "steps",
                  json_pack("{so so so}", "held", held, "needed", needed, "line", lines));
    for (size_t i = 0; ok && i < usage->step_count; i++)
        ok = !json_array_append_new(held, json_integer(usage->steps[i].held)) &&
             !json_array_append_new(needed, json_integer(usage->steps[i].needed)) &&
             !json_array_append_new(lines, json_integer(usage->steps[i].line));
    return ok;
}

static bool add_usage(void *user, const tn_usage *usage)
{
    const Collector *collector = user;
    json_t *object = json_object();

    return !json_array_append_new(collector->usages, object) &&
           put(object, "function", whole_string(usage->function)) &&
           put(object, "memory", plain_string(usage->memory)) &&
           put(object, "fixed", json_boolean(usage->is_fixed)) &&
           put(object, "called", json_boolean(usage->is_called)) &&
           put_number(object, "peak", usage->peak) && put_number(object, "least", usage->least) &&
           put_number(object, "allocations", usage->allocations) &&
           put_number(object, "copies", usage->copies) && put_caveats(object, usage->caveats) &&
           put_number(object, "peak_step", (int64_t)usage->peak_step) &&
           put_number(object, "peak_line",
                      usage->step_count ? usage->steps[usage->peak_step].line : 0) &&
           put_buffers(object, usage, collector->is_brief) &&
           (collector->is_brief || put_steps(object, usage));
}

json_t *tn_describe_version(Sink *out, const tn_module *module, const tn_assumptions *assumed,
                            bool is_brief)
{
    Collector collector = {json_array(), is_brief};
    json_t *version = json_pack("{so sn so}", "file", plain_string(module->module.source->name),
                                "function", "usages", collector.usages);
    tn_status status =
        version ? tn_module_usage(module, assumed, add_usage, &collector) : TN_OUT_OF_MEMORY;
    /* The visitor stops only when memory runs out. */
    if (tn_sink_note(out, status == TN_IO_ERROR ? TN_OUT_OF_MEMORY : status))
        return version;
    json_decref(version);
    return NULL;
}
