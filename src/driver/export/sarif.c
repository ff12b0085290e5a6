/* sarif.c: writes the checker's findings as a SARIF 2.1.0 log of one run, with a result for each
 * finding.
 *
 * Only two things come from the input: files' names, which are percent-encoded, and names,
 * which MLIR's grammar or the library's escapes keep to ASCII. Jansson gives NULL when memory runs
 * out, and so does each json_pack that is handed one. */
#include <stdlib.h>

#include "driver/driver.h"
#include "driver/export/sink.h"

static const char SCHEMA[] =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";

/* A place in a line, counted both ways from 0. */
typedef struct {
    uint32_t line;
    size_t bytes, units;
} LineCursor;

typedef struct {
    json_t *uri, *rules, *results, *assumptions;
    LineCursor cursor;
    Sink sink;
} Log;

/* A relative path stays relative, which is how code-scanning tools match it to a repository. */
static json_t *uri_of(const char *path)
{
    static const char SCHEME[] = "file://";
    size_t room = sizeof SCHEME + 3 * strlen(path);
    char *uri = malloc(room);
    if (!uri)
        return NULL;
    size_t size = (size_t)snprintf(uri, room, "%s", *path == '/' ? SCHEME : "");
    for (const unsigned char *c = (const unsigned char *)path; *c; c++) {
        if (is_letter((char)*c) || is_digit((char)*c) || strchr("/-.~", *c))
            uri[size++] = (char)*c;
        else
            size += (size_t)snprintf(uri + size, room - size, "%%%02X", *c);
    }
    json_t *text = json_stringn(uri, size);
    free(uri);
    return text;
}

/* How many UTF-16 code units the character that starts with this byte takes. */
static size_t units_of(char byte)
{
    unsigned char c = (unsigned char)byte;
    return (c & 0xC0) == 0x80 ? 0 : (c & 0xF8) == 0xF0 ? 2 : 1;
}

/* It counts on from the last place, since a whole module may be on one line. */
static size_t column_of(LineCursor *cursor, const tn_diagnostic *place)
{
    size_t bytes = place->column - 1 < place->line_size ? place->column - 1 : place->line_size;
    if (cursor->line != place->line)
        *cursor = (LineCursor){.line = place->line};
    while (cursor->bytes < bytes)
        cursor->units += units_of(place->line_text[cursor->bytes++]);
    while (cursor->bytes > bytes)
        cursor->units -= units_of(place->line_text[--cursor->bytes]);
    return cursor->units + 1;
}

static json_t *place_of(Log *log, const tn_diagnostic *place)
{
    return json_pack("{s{sOsi} s{sIsI}}", "artifactLocation", "uri", log->uri, "index", 0, "region",
                     "startLine", (json_int_t)place->line, "startColumn",
                     (json_int_t)column_of(&log->cursor, place));
}

/* SARIF has no column 0, so one that is not known is left out. */
static json_t *place_of_frame(const tn_frame *frame)
{
    static const char *const KEYS[] = {"startLine", "startColumn", "endLine", "endColumn"};
    const uint32_t numbers[] = {frame->line, frame->column, frame->end_line, frame->end_column};
    json_t *region = json_object();
    bool ok = true;
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        ok &= !numbers[i] || !json_object_set_new(region, KEYS[i], json_integer(numbers[i]));
    json_t *place = ok ? json_pack("{s{so} sO}", "artifactLocation", "uri", uri_of(frame->file),
                                   "region", region)
                       : NULL;
    json_decref(region);
    return place;
}

/* The ids keep two visits to one place apart, since related locations must differ. */
static bool relate(json_t *related, json_t *place, const char *lead, const char *message)
{
    return !json_array_append_new(
        related, json_pack("{sI so s{ss+}}", "id", (json_int_t)json_array_size(related) + 1,
                           "physicalLocation", place, "message", "text", lead, message));
}

/* The notes, then the finding's origin, and then that of each note. */
static json_t *related_to(Log *log, const tn_finding *finding)
{
    json_t *related = json_array();
    bool ok = true;
    for (size_t i = 0; i < finding->note_count; i++)
        ok &= relate(related, place_of(log, &finding->notes[i]), "", finding->notes[i].message);
    for (size_t i = 0; i < finding->origin.frame_count; i++)
        ok &= relate(related, place_of_frame(&finding->origin.frames[i]), "",
                     i ? "called from here" : "the op comes from here");
    for (size_t i = 0; i < finding->note_count; i++)
        if (finding->note_origins[i].frame_count)
            ok &= relate(related, place_of_frame(finding->note_origins[i].frames),
                         "in the source: ", finding->notes[i].message);
    if (ok)
        return related;
    json_decref(related);
    return NULL;
}

static bool has_related(const tn_finding *finding)
{
    return finding->note_count || finding->origin.frame_count;
}

static bool add_step(Log *log, json_t *steps, const tn_diagnostic *step)
{
    return !json_array_append_new(steps,
                                  json_pack("{s{so s{ss}}}", "location", "physicalLocation",
                                            place_of(log, step), "message", "text", step->message));
}

/* The notes again, and then the finding, as a path that a viewer can step through. */
static json_t *flows_of(Log *log, const tn_finding *finding)
{
    json_t *steps = json_array();
    bool ok = true;
    for (size_t i = 0; i < finding->note_count; i++)
        ok &= add_step(log, steps, &finding->notes[i]);
    ok &= add_step(log, steps, &finding->diagnostic);
    json_t *flows = ok ? json_pack("[{s[{sO}]}]", "threadFlows", "locations", steps) : NULL;
    json_decref(steps);
    return flows;
}

/* Lists the rule when it is first met. Negative if memory runs out. */
static int rule_index(Log *log, const tn_finding *finding)
{
    size_t index = 0;
    const json_t *rule = NULL;
    json_array_foreach(log->rules, index, rule)
    {
        if (strcmp(json_string_value(json_object_get(rule, "id")), finding->rule) == 0)
            return (int)index;
    }
    json_t *added = json_pack("{ss s{ss}}", "id", finding->rule, "shortDescription", "text",
                              finding->rule_summary);
    return json_array_append_new(log->rules, added) ? -1 : (int)index;
}

static bool add_result(void *user, const tn_finding *finding)
{
    Log *log = user;
    const tn_diagnostic *headline = &finding->diagnostic;
    bool is_fault = headline->severity == TN_ERROR;
    int rule = rule_index(log, finding);
    json_t *result = json_pack("{ss si ss s{ss+} s[{so}]}", "ruleId", finding->rule, "ruleIndex",
                               rule, "level", is_fault ? "error" : "warning", "message", "text",
                               is_fault ? "" : "unproved: ", headline->message, "locations",
                               "physicalLocation", place_of(log, headline));
    bool ok = !json_array_append_new(log->results, result) && rule >= 0;
    if (ok && has_related(finding))
        ok = !json_object_set_new(result, "relatedLocations", related_to(log, finding));
    if (ok && finding->note_count)
        ok = !json_object_set_new(result, "codeFlows", flows_of(log, finding));
    return ok || tn_sink_note(&log->sink, TN_OUT_OF_MEMORY);
}

static bool add_assumption(void *user, const tn_assumption *assumption)
{
    Log *log = user;
    json_t *names = json_array();
    bool ok = true;
    for (size_t i = 0; i < assumption->name_count; i++)
        ok &= !json_array_append_new(names, json_string(assumption->names[i]));
    ok &= !json_array_append_new(log->assumptions,
                                 json_pack("{ss ss so}", "kind", assumption->kind, "claim",
                                           assumption->claim, "names", names));
    return ok || tn_sink_note(&log->sink, TN_OUT_OF_MEMORY);
}

static void write_log(Log *log, tn_check_totals totals, bool is_piped)
{
    json_t *driver =
        json_pack("{ss ss sO}", "name", "tenure", "version", tn_version(), "rules", log->rules);
    json_t *artifact = json_pack("{s{sO} s[ss*]}", "location", "uri", log->uri, "roles",
                                 "analysisTarget", is_piped ? "standardStream" : NULL);
    json_t *properties =
        json_pack("{sI sI sO}", "functions", (json_int_t)totals.functions, "allocations",
                  (json_int_t)totals.allocations, "assumptions", log->assumptions);
    json_t *run = json_pack("{s{so} s[o] ss sO so}", "tool", "driver", driver, "artifacts",
                            artifact, "columnKind", "utf16CodeUnits", "results", log->results,
                            "properties", properties);
    json_t *top = json_pack("{ss ss s[o]}", "$schema", SCHEMA, "version", "2.1.0", "runs", run);
    tn_sink_json(&log->sink, top, JSON_INDENT(2));
    tn_sink_text(&log->sink, "\n");
    json_decref(top);
}

tn_status tn_module_write_sarif(const tn_module *module, tn_writer writer, void *user,
                                tn_check_totals *totals)
{
    const char *name = module->module.source->name;
    bool is_piped = strcmp(name, "<stdin>") == 0;
    Log log = {uri_of(is_piped ? "stdin" : name), json_array(), json_array(), json_array(),
               .sink = {writer, user, TN_OK}};
    if (tn_sink_note(&log.sink, tn_module_check_with_assumptions(module, add_result, add_assumption,
                                                                 &log, totals)))
        write_log(&log, *totals, is_piped);
    json_decref(log.uri);
    json_decref(log.rules);
    json_decref(log.results);
    json_decref(log.assumptions);
    return log.sink.status;
}
