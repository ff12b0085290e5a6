/* report_table.c: the report for a terminal. */
#include "driver/export/report.h"

enum { MAX_ROWS = 8, MAX_SOURCE = 72 };

static const char *const NOTES[][2] = {
    {"upper-bound", "is a bound: a run may hold less than the worst path does"},
    {"unknown-size", "has buffers of run-time or unknown size; --assume-size=N bounds dimensions"},
    {"grows",
     "counts one iteration of a loop that may leave buffers behind; --assume-trips=N bounds it"},
    {"recursive", "counts one level of a recursion"},
    {"concurrent", "counts one thread of each parallel region or task"},
    {"assumed", "rests on the sizes and trips that were assumed"},
    {"frees-ignored", "ignores some frees of a function with too many paths to follow"},
    {"frees-trusted", "trusts that frees under flags kept in memory leak nothing"},
    {"undeclared", "leaves out buffers from ops with no declared effects; see --load-dialect"},
    {"isolated", "leaves out buffers inside isolated ops that are not functions"},
};

typedef struct {
    char at[256];
} Figure;

/* The few largest of some objects, largest first. */
typedef struct {
    const json_t *items[MAX_ROWS + 1];
    json_int_t weights[MAX_ROWS + 1];
    size_t count, seen;
} Top;

static void offer(Top *top, const json_t *item, json_int_t weight)
{
    size_t place = top->count;
    for (; place && top->weights[place - 1] < weight; place--) {
        top->items[place] = top->items[place - 1];
        top->weights[place] = top->weights[place - 1];
    }
    top->items[place] = item;
    top->weights[place] = weight;
    top->count += top->count < MAX_ROWS;
    top->seen++;
}

static bool has_caveat(const json_t *object, const char *name)
{
    const json_t *caveats = json_object_get(object, "caveats");
    for (size_t i = 0; i < json_array_size(caveats); i++)
        if (strcmp(json_string_value(json_array_get(caveats, i)), name) == 0)
            return true;
    return false;
}

/* Whether something is left out that no formula can give. */
static bool omits_buffers(const json_t *object)
{
    return has_caveat(object, "grows") || has_caveat(object, "recursive") ||
           has_caveat(object, "concurrent") || has_caveat(object, "undeclared") ||
           has_caveat(object, "isolated");
}

static bool is_open(const json_t *object)
{
    return has_caveat(object, "unknown-size") || omits_buffers(object);
}

static Figure figure_of(json_int_t bytes, const char *before, bool has_more)
{
    static const char *const UNITS[] = {"B", "KiB", "MiB", "GiB", "TiB", "PiB"};
    Figure figure = {"unknown"};
    size_t unit = 0;
    double scaled = (double)bytes;
    for (; scaled >= 1024; unit++)
        scaled /= 1024;
    if (bytes || !has_more)
        snprintf(figure.at, sizeof figure.at, "%s%.*f %s%s", before, unit ? 2 : 0, scaled,
                 UNITS[unit], has_more ? " + ?" : "");
    return figure;
}

/* Gives the object's formula if it has one that fits, and otherwise the number. */
static Figure amount_of(const json_t *object, const char *key, json_int_t bytes, const char *before)
{
    Figure figure;
    const char *formula = has_caveat(object, "unknown-size") ? text_in(object, key) : "";
    int size = snprintf(figure.at, sizeof figure.at, "%s%s%s", before, formula,
                        omits_buffers(object) ? " + ?" : "");
    return *formula && (size_t)size < sizeof figure.at ? figure
                                                       : figure_of(bytes, before, is_open(object));
}

static Figure peak_of(const json_t *usage)
{
    return amount_of(usage, "peak_formula", number_in(usage, "peak"),
                     has_caveat(usage, "upper-bound") ? "<= " : "");
}

static bool is_shown(const json_t *version, const json_t *usage)
{
    const json_t *function = json_object_get(usage, "function");
    return json_is_null(function) || json_equal(function, json_object_get(version, "function"));
}

static const json_t *usage_at(const json_t *version, size_t index)
{
    return json_array_get(json_object_get(version, "usages"), index);
}

static int memory_width(const json_t *version)
{
    size_t width = strlen("globals");
    for (size_t i = 0; usage_at(version, i); i++)
        if (strlen(text_in(usage_at(version, i), "memory")) > width)
            width = strlen(text_in(usage_at(version, i), "memory"));
    return (int)width;
}

static void write_row(Sink *out, const json_t *usage, int width)
{
    char bytes[32] = "-";
    json_int_t peak = number_in(usage, "peak");
    if (!json_object_get(usage, "peak_formula"))
        snprintf(bytes, sizeof bytes, "%" JSON_INTEGER_FORMAT "%s", peak,
                 is_open(usage) ? " + ?" : "");
    tn_sink_format(out, "%-*s %18s %15s %15s %12" JSON_INTEGER_FORMAT "\n", width,
                   text_in(usage, "memory"), peak_of(usage).at,
                   *bytes == '0' && is_open(usage) ? "unknown" : bytes,
                   json_is_true(json_object_get(usage, "fixed"))
                       ? "-"
                       : amount_of(usage, "least_formula", number_in(usage, "least"), "").at,
                   number_in(usage, "allocations"));
}

/* Returns the usage that matters most. */
static const json_t *write_memories(Sink *out, const json_t *version)
{
    const json_t *chief = NULL, *usage = NULL;
    int width = memory_width(version);
    json_int_t copies = 0;
    tn_sink_format(out, "%-*s %18s %15s %15s %12s\n", width, "memory", "peak", "in bytes",
                   "least possible", "allocations");
    for (int fixed = 0; fixed < 2; fixed++) {
        for (size_t i = 0; (usage = usage_at(version, i)); i++) {
            if (!is_shown(version, usage) || json_is_true(json_object_get(usage, "fixed")) != fixed)
                continue;
            write_row(out, usage, width);
            copies = number_in(usage, "copies") > copies ? number_in(usage, "copies") : copies;
            if (!chief || (*text_in(usage, "function") && outranks(usage, chief)))
                chief = usage;
        }
    }
    if (*text_in(version, "function"))
        tn_sink_format(out, "copies: %" JSON_INTEGER_FORMAT "\n", copies);
    for (size_t i = 0; (usage = usage_at(version, i)); i++)
        for (size_t k = 0; is_shown(version, usage) && k < sizeof NOTES / sizeof *NOTES; k++)
            if (has_caveat(usage, NOTES[k][0]))
                tn_sink_format(out, "note: the peak of %s %s\n", text_in(usage, "memory"),
                               NOTES[k][1]);
    return chief;
}

static void write_frame(Sink *out, const json_t *frame)
{
    tn_sink_text(out, text_in(frame, "file"));
    tn_sink_format(out, ":%" JSON_INTEGER_FORMAT ":%" JSON_INTEGER_FORMAT, number_in(frame, "line"),
                   number_in(frame, "column"));
}

/* The innermost frame is often in a framework, so the outermost is shown too. */
static void write_origin(Sink *out, const json_t *frames)
{
    tn_sink_text(out, "from ");
    write_frame(out, json_array_get(frames, 0));
    if (json_array_size(frames) < 2)
        return;
    tn_sink_text(out, ", under ");
    write_frame(out, json_array_get(frames, json_array_size(frames) - 1));
}

static void write_buffer(Sink *out, const json_t *buffer, json_int_t bytes)
{
    const char *source = text_in(buffer, "source");
    bool is_long = strlen(source) > MAX_SOURCE;
    int length = is_long ? MAX_SOURCE - 3 : MAX_SOURCE;
    while (is_long && (source[length] & 0xC0) == 0x80)
        length--;
    tn_sink_format(out, "%14s  ", amount_of(buffer, "formula", bytes, "").at);
    if (json_object_get(buffer, "offset"))
        tn_sink_format(out, "at %-11" JSON_INTEGER_FORMAT, number_in(buffer, "offset"));
    tn_sink_format(out, "line %-6" JSON_INTEGER_FORMAT " %.*s%s\n", number_in(buffer, "line"),
                   length, source, is_long ? "..." : "");
    if (!json_object_get(buffer, "origin"))
        return;
    tn_sink_format(out, "%16s", "");
    write_origin(out, json_object_get(buffer, "origin"));
    tn_sink_text(out, "\n");
}

static void write_peak_title(Sink *out, const json_t *usage)
{
    if (!*text_in(usage, "function")) {
        tn_sink_text(out, "\nLargest globals:\n");
        return;
    }
    bool is_sure =
        json_equal(json_object_get(usage, "sure_peak_step"), json_object_get(usage, "peak_step"));
    tn_sink_format(out, "\nLargest buffers %s, on line %" JSON_INTEGER_FORMAT,
                   is_sure ? "at the peak" : "where those of fixed size hold the most",
                   number_in(usage, "peak_line"));
    if (json_object_get(usage, "peak_origin")) {
        tn_sink_text(out, ", ");
        write_origin(out, json_object_get(usage, "peak_origin"));
    }
    tn_sink_text(out, ":\n");
}

static void write_list(Sink *out, const char *title, const Top *top)
{
    if (top->count && title)
        tn_sink_format(out, "\n%s:\n", title);
    for (size_t i = 0; i < top->count; i++)
        write_buffer(out, top->items[i], top->weights[i]);
    if (top->seen > top->count)
        tn_sink_format(out, "%14s  and %zu more\n", "", top->seen - top->count);
}

/* A call that is under way at the peak stands for the buffers at its callee's. */
static void write_buffers(Sink *out, const json_t *version, const json_t *usage)
{
    Top alive = {0}, tenants = {0}, doubtful = {0};
    const json_t *outermost = usage;
    while (usage) {
        const json_t *buffers = json_object_get(usage, "buffers"), *buffer = NULL;
        usage = NULL;
        for (size_t i = 0; (buffer = json_array_get(buffers, i)); i++) {
            json_int_t share = number_in(buffer, "at_peak");
            if (share && json_object_get(buffer, "callee"))
                usage = usage_at(version, (size_t)number_in(buffer, "callee"));
            else if (share)
                offer(&alive, buffer, share);
            else if (strcmp(text_in(buffer, "kind"), "tenant") == 0)
                offer(&tenants, buffer, number_in(buffer, "bytes"));
            else
                offer(&doubtful, buffer, number_in(buffer, "bytes"));
        }
    }
    if (alive.count)
        write_peak_title(out, outermost);
    write_list(out, NULL, &alive);
    write_list(out, "In use in an arena then", &tenants);
    write_list(out, "Of run-time or unknown size or number", &doubtful);
}

static void write_others(Sink *out, const json_t *version)
{
    Top others = {0};
    const json_t *usage = NULL;
    for (size_t i = 0; (usage = usage_at(version, i)); i++)
        if (!is_shown(version, usage) && !json_is_true(json_object_get(usage, "called")))
            offer(&others, usage, number_in(usage, "peak"));
    if (others.count)
        tn_sink_text(out, "\nOther functions that nothing calls (see --function):\n");
    for (size_t i = 0; i < others.count; i++)
        tn_sink_format(out, "%18s  %s, %s\n", peak_of(others.items[i]).at,
                       text_in(others.items[i], "function"), text_in(others.items[i], "memory"));
    if (others.seen > others.count)
        tn_sink_format(out, "%18s  and %zu more\n", "", others.seen - others.count);
}

static const json_t *write_version(Sink *out, const json_t *version)
{
    const char *function = text_in(version, "function");
    tn_sink_format(out, "%s: %s\n", text_in(version, "file"),
                   *function ? function : "no function allocates memory");
    if (!usage_at(version, 0))
        return NULL;
    tn_sink_text(out, "\n");
    const json_t *chief = write_memories(out, version);
    write_buffers(out, version, chief);
    write_others(out, version);
    return chief;
}

static const json_t *usage_of_memory(const json_t *version, const char *memory)
{
    const json_t *usage = NULL;
    for (size_t i = 0; (usage = usage_at(version, i)); i++)
        if (is_shown(version, usage) && strcmp(text_in(usage, "memory"), memory) == 0)
            break;
    return usage;
}

/* One of the versions may not use the memory at all. */
static void write_change(Sink *out, const json_t *report, const json_t *other, const char *memory)
{
    const json_t *ours = usage_of_memory(report, memory), *theirs = usage_of_memory(other, memory);
    tn_sink_format(out, "\nPeak of %s: %s in %s, %s in %s", memory,
                   ours ? peak_of(ours).at : "none", text_in(report, "file"),
                   theirs ? peak_of(theirs).at : "none", text_in(other, "file"));
    if (ours && number_in(theirs, "peak") && !is_open(ours) && !is_open(theirs))
        tn_sink_format(out, "; the ratio is %.2f",
                       (double)number_in(ours, "peak") / (double)number_in(theirs, "peak"));
    tn_sink_text(out, "\n");
}

void tn_write_table(Sink *out, const json_t *report)
{
    const json_t *chief = write_version(out, report), *other = json_object_get(report, "compare");
    if (!other)
        return;
    tn_sink_text(out, "\n");
    const json_t *their_chief = write_version(out, other);
    if (!chief || (their_chief && json_is_true(json_object_get(chief, "fixed")) &&
                   !json_is_true(json_object_get(their_chief, "fixed"))))
        chief = their_chief;
    if (chief)
        write_change(out, report, other, text_in(chief, "memory"));
}
