/* expected.c: reads expected-... comments, and matches diagnostics with them by line. */
#include "opt/expected.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

#include "common/messages.h"

#define BELOW UINT32_MAX /* a line that is not known until a line with no such comment comes */

typedef struct Expectation {
    tn_diagnostic comment; /* where it is written, with the severity and text that it asks for */
    uint32_t line;         /* where the diagnostic should be; 0 for one with no place */
    bool is_pattern, met;
    regex_t pattern;
} Expectation;

static bool skip(const char **at, const char *word)
{
    bool found = strncmp(*at, word, strlen(word)) == 0;
    *at += found ? strlen(word) : 0;
    return found;
}

static uint32_t read_designator(const char **at, uint32_t line, uint32_t last_plain_line)
{
    char *end = NULL;
    if (skip(at, "@above"))
        return last_plain_line;
    if (skip(at, "@below"))
        return BELOW;
    if (skip(at, "@unknown"))
        return 0;
    if (!skip(at, "@"))
        return line;
    line += (uint32_t)strtol(*at, &end, 10);
    *at = end;
    return line;
}

/* Finds the parts of a comment in a line, which it cuts short after the wanted text. */
static bool read_comment(char *line, uint32_t last_plain_line, Expectation *found)
{
    for (const char *at = line; (at = strstr(at, "expected-"));) {
        at += strlen("expected-");
        tn_severity *severity = &found->comment.severity;
        for (*severity = TN_ERROR;
             *severity < TN_REMARK &&
             strncmp(at, severity_name(*severity), strlen(severity_name(*severity))) != 0;)
            ++*severity;
        if (!skip(&at, severity_name(*severity)))
            continue;
        found->is_pattern = skip(&at, "-re");
        at += strspn(at, " \t");
        found->line = read_designator(&at, found->comment.line, last_plain_line);
        at += strspn(at, " \t");
        char *end = strrchr(line, '}');
        if (skip(&at, "{{") && end && end > at && end[-1] == '}') {
            end[-1] = '\0';
            memmove(line, at, strlen(at) + 1);
            return true;
        }
    }
    return false;
}

/* Only what stands between {{ and }} is a regular expression. */
static bool compile_pattern(Expectation *expectation)
{
    const char *at = expectation->comment.message;
    char *pattern = malloc(2 * strlen(at) + 1), *out = pattern;
    for (bool inside = false; pattern && *at;) {
        if (skip(&at, inside ? "}}" : "{{")) {
            inside = !inside;
            *out++ = inside ? '(' : ')';
            continue;
        }
        if (!inside && strchr("\\^$.|?*+()[]{}", *at))
            *out++ = '\\';
        *out++ = *at++;
    }
    if (pattern)
        *out = '\0';
    expectation->is_pattern =
        pattern && regcomp(&expectation->pattern, pattern, REG_EXTENDED | REG_NOSUB) == 0;
    free(pattern);
    return expectation->is_pattern;
}

static bool complain(const Expectation *expectation, const char *problem)
{
    char message[1000];
    tn_diagnostic diagnostic = expectation->comment;
    snprintf(message, sizeof message, "expected %s \"%s\" %s", severity_name(diagnostic.severity),
             diagnostic.message, problem);
    diagnostic.severity = TN_ERROR;
    diagnostic.message = message;
    show_diagnostic(NULL, &diagnostic);
    return false;
}

/* The array's room doubles whenever its count reaches a power of two. */
static Expectation *add_room(Expectations *all)
{
    if (!(all->count & (all->count - 1))) {
        Expectation *larger =
            realloc(all->items, (all->count ? 2 * all->count : 1) * sizeof *larger);
        if (!larger)
            return NULL;
        all->items = larger;
    }
    return &all->items[all->count++];
}

static int compare_lines(const void *a, const void *b)
{
    const Expectation *left = a, *right = b;
    if (left->line != right->line)
        return left->line < right->line ? -1 : 1;
    return (left->comment.line > right->comment.line) - (left->comment.line < right->comment.line);
}

static bool read_lines(Expectations *all, const char *text, const char *end, tn_diagnostic place)
{
    uint32_t last_plain_line = 0;
    size_t unsettled = 0; /* those before this one know their lines */
    for (const char *stop = NULL; text < end; text = stop + 1, place.line++) {
        stop = memchr(text, '\n', (size_t)(end - text));
        stop = stop ? stop : end;
        Expectation found = {.comment = place}, *room = NULL;
        found.comment.line_text = text;
        found.comment.line_size = (size_t)(stop - text) - (stop > text && stop[-1] == '\r');
        char *line = strndup(text, found.comment.line_size);
        if (line && !read_comment(line, last_plain_line, &found)) {
            free(line);
            for (last_plain_line = place.line; unsettled < all->count; unsettled++)
                if (all->items[unsettled].line == BELOW)
                    all->items[unsettled].line = place.line;
            continue;
        }
        if (!line || !(room = add_room(all))) {
            free(line);
            return succeeded(TN_OUT_OF_MEMORY);
        }
        *room = found;
        room->comment.message = line;
    }
    return true;
}

bool expectations_read(Expectations *all, const char *text, size_t size, tn_diagnostic place)
{
    place.column = 1;
    *all = (Expectations){0};
    bool ok = read_lines(all, text, text + size, place);
    if (all->count)
        qsort(all->items, all->count, sizeof *all->items, compare_lines);
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].is_pattern && !compile_pattern(&all->items[i]))
            ok = complain(&all->items[i], "is not a valid pattern");
    return ok;
}

bool expectations_meet(Expectations *all, const tn_diagnostic *diagnostic)
{
    size_t low = 0, high = all->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (all->items[middle].line < diagnostic->line)
            low = middle + 1;
        else
            high = middle;
    }
    bool met = false;
    for (; low < all->count && all->items[low].line == diagnostic->line; low++) {
        Expectation *item = &all->items[low];
        bool matches =
            item->comment.severity == diagnostic->severity &&
            (item->is_pattern ? regexec(&item->pattern, diagnostic->message, 0, NULL, 0) == 0
                              : strstr(diagnostic->message, item->comment.message) != NULL);
        met |= matches;
        if (matches && !item->met)
            return item->met = true;
    }
    return met;
}

bool expectations_finish(Expectations *all)
{
    bool ok = true;
    for (size_t i = 0; i < all->count; i++) {
        Expectation *item = &all->items[i];
        if (!item->met)
            ok = complain(item, "was not produced");
        if (item->is_pattern)
            regfree(&item->pattern);
        free((char *)item->comment.message);
    }
    free(all->items);
    *all = (Expectations){0};
    return ok;
}
