/* messages.c: `file:line:col: error: cause`, then the source line, a caret and the op's origin. */
#include "common/messages.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { SHOWN_BEFORE_CARET = 120, SHOWN_BYTES = 200 };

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

bool wants_colour(int descriptor)
{
    const char *terminal = getenv("TERM"), *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && terminal && strcmp(terminal, "dumb") != 0 &&
           isatty(descriptor);
}

static void set_colour(MessageSink sink, const char *code)
{
    if (sink.is_coloured)
        fprintf(sink.stream, "\033[%sm", code);
}

static bool continues_a_character(char c)
{
    return ((unsigned char)c & 0xC0) == 0x80;
}

/* A control character from the input must not reach the terminal as one. Those from U+0080 to
 * U+009F take two bytes. */
static void show_bytes(FILE *stream, const char *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        unsigned char c = (unsigned char)bytes[i];
        bool is_wide = c == 0xC2 && i + 1 < size && ((unsigned char)bytes[i + 1] & 0xE0) == 0x80;
        fputc((c < ' ' && c != '\t') || c == 0x7F || is_wide ? '?' : c, stream);
        i += is_wide;
    }
}

/* Of a long line, only the part around the caret is shown. */
static void show_excerpt(FILE *stream, const tn_diagnostic *diagnostic)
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
    fputs(start ? "..." : "", stream);
    show_bytes(stream, line + start, end - start);
    fputs(end < size ? "...\n" : "\n", stream);
    fputs(start ? "   " : "", stream);
    for (size_t i = start; i < caret; i++)
        if (!continues_a_character(line[i]))
            fputc(line[i] == '\t' ? '\t' : ' ', stream);
    fputs("^\n", stream);
}

static void show_text(FILE *stream, const char *text)
{
    show_bytes(stream, text, strlen(text));
}

static void show_headline(MessageSink sink, const tn_diagnostic *diagnostic)
{
    FILE *stream = sink.stream;
    show_text(stream, diagnostic->file ? diagnostic->file : PROGRAM);
    if (diagnostic->file)
        fprintf(stream, ":%u:%u", diagnostic->line, diagnostic->column);
    fputs(": ", stream);
    set_colour(sink, SEVERITIES[diagnostic->severity].colour);
    fprintf(stream, "%s: ", severity_name(diagnostic->severity));
    set_colour(sink, "0");
    show_bytes(stream, diagnostic->message, strnlen(diagnostic->message, MOST_MESSAGE_BYTES));
    fputc('\n', stream);
}

/* A frame's file is never opened, since its name comes from the input. A note does without the
 * callers, which would bury the message that it belongs to. */
void write_diagnostic(MessageSink sink, const tn_diagnostic *diagnostic, tn_origin origin)
{
    show_headline(sink, diagnostic);
    if (diagnostic->file)
        show_excerpt(sink.stream, diagnostic);
    for (size_t i = 0; i < origin.frame_count && (!i || diagnostic->severity != TN_NOTE); i++) {
        const tn_frame *frame = &origin.frames[i];
        show_headline(sink,
                      &(tn_diagnostic){TN_NOTE, i ? "called from here" : "the op comes from here",
                                       frame->file, .line = frame->line, frame->column});
    }
}

void show_with_origin(void *unused, const tn_diagnostic *diagnostic, tn_origin origin)
{
    (void)unused;
    write_diagnostic((MessageSink){stderr, wants_colour(STDERR_FILENO)}, diagnostic, origin);
    fflush(stderr);
}

void show_diagnostic(void *unused, const tn_diagnostic *diagnostic)
{
    show_with_origin(unused, diagnostic, (tn_origin){0});
}

bool show_error(const char *format, ...)
{
    char message[MOST_MESSAGE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    show_diagnostic(NULL, &(tn_diagnostic){.severity = TN_ERROR, .message = message});
    return false;
}

bool write_to_stream(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

void show_at(tn_severity severity, const char *file, const char *text, const char *at,
             const char *message)
{
    tn_diagnostic place = {severity, message, file, .line = 1, .line_text = text};
    for (const char *c = text; c < at; c++) {
        if (*c == '\n' || (*c == '\r' && c[1] != '\n')) {
            place.line++;
            place.line_text = c + 1;
        }
    }
    place.column = (uint32_t)(at - place.line_text) + 1;
    place.line_size = strcspn(place.line_text, "\r\n");
    show_diagnostic(NULL, &place);
}

bool succeeded(tn_status status)
{
    return status == TN_OUT_OF_MEMORY ? show_error("out of memory") : status == TN_OK;
}

bool finish_answer(void)
{
    return fflush(stdout) == 0 || show_error("cannot write: %s", strerror(errno));
}
