/* messages.c: `file:line:col: error: cause`, then the source line and a caret. */
#include "common/messages.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SHOWN_BEFORE_CARET = 120, SHOWN_BYTES = 200, LONGEST_MESSAGE = 1000 };

static const struct {
    const char *name, *colour;
} SEVERITIES[] = {
    [TN_ERROR] = {"error", "1;31"},
    [TN_WARNING] = {"warning", "1;35"},
    [TN_NOTE] = {"note", "1;36"},
    [TN_REMARK] = {"remark", "1;34"},
};

const char *severity_name(tn_severity severity)
{
    return SEVERITIES[severity].name;
}

/* Only a terminal gets colour, and not if its user has asked for none. */
static void set_colour(const char *code)
{
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    if (!(refusal && *refusal) && terminal && strcmp(terminal, "dumb") != 0 &&
        isatty(STDERR_FILENO))
        fprintf(stderr, "\033[%sm", code);
}

static bool continues_a_character(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

/* A control character from the input must not reach the terminal as one. */
static void show_bytes(const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)bytes[i];
        fputc((c < ' ' && c != '\t') || c == 0x7F ? '?' : c, stderr);
    }
}

/* Of a long line, only the part around the caret is shown. */
static void show_excerpt(const tn_diagnostic *diagnostic)
{
    const char *line = diagnostic->line_text;
    size_t size = diagnostic->line_size, caret = diagnostic->column - 1;
    caret = caret < size ? caret : size;
    size_t start = caret > SHOWN_BEFORE_CARET ? caret - SHOWN_BEFORE_CARET : 0;
    size_t end = size - start > SHOWN_BYTES ? start + SHOWN_BYTES : size;
    while (start < caret && continues_a_character(line[start]))
        start++;
    while (end > caret && end < size && continues_a_character(line[end]))
        end--;
    fputs(start ? "..." : "", stderr);
    show_bytes(line + start, end - start);
    fputs(end < size ? "...\n" : "\n", stderr);
    fputs(start ? "   " : "", stderr);
    for (size_t i = start; i < caret; i++)
        if (!continues_a_character(line[i]))
            fputc(line[i] == '\t' ? '\t' : ' ', stderr);
    fputs("^\n", stderr);
}

void show_diagnostic(void *program, const tn_diagnostic *diagnostic)
{

    if (diagnostic->file)
        fprintf(stderr, "%s:%u:%u: ", diagnostic->file, diagnostic->line, diagnostic->column);
    else
        fprintf(stderr, "%s: ", (const char *)program);
    set_colour(SEVERITIES[diagnostic->severity].colour);
    fprintf(stderr, "%s: ", severity_name(diagnostic->severity));
    set_colour("0");
    size_t size = 0;
    while (size < LONGEST_MESSAGE && diagnostic->message[size])
        size++;
    show_bytes(diagnostic->message, size);
    fputc('\n', stderr);
    if (diagnostic->file)
        show_excerpt(diagnostic);
    fflush(stderr);
}

bool show_error(const char *program, const char *format, ...)
{
    char message[LONGEST_MESSAGE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    show_diagnostic((void *)program, &(tn_diagnostic){.severity = TN_ERROR, .message = message});
    return false;
}
