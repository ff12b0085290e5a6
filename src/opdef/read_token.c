/* read_token.c: splits a definition file into statements and tokens. */
#include <stdlib.h>

#include "opdef/reader.h"

bool tn_read_error(Reader *r, const char *at, const char *format, ...)
{
    if ((uintptr_t)at - (uintptr_t)r->source->text.at > r->source->text.size)
        at = r->op_at;
    if (!r->failed) {
        va_list arguments;
        va_start(arguments, format);
        tn_vreport(r->registry->diagnostics, SEVERITY_ERROR, r->source,
                   (uint32_t)(at - r->source->text.at), format, arguments);
        va_end(arguments);
    }
    r->failed = true;
    r->token = (Token){TOKEN_END, {at, 0}};
    return false;
}

bool tn_read_expected(Reader *r, const char *what)
{
    return tn_read_error(r, r->token.text.at, "expected %s", what);
}

void tn_read_end(Reader *r)
{
    if (r->token.kind != TOKEN_END)
        tn_read_error(r, r->token.text.at, "unexpected '%.*s'", TEXT_ARG(r->token.text));
}

bool tn_read_start(Reader *r)
{
    Text text = r->source->text;
    const char *nul = memchr(text.at, '\0', text.size);
    r->next = text.at + (text_starts_with(text, text_of("\xEF\xBB\xBF")) ? 3 : 0);
    r->first = r->next;
    if (nul && nul - text.at < 4 && nul + 2 < text.at + text.size && !nul[2])
        return tn_read_error(r, text.at,
                             "this file is UTF-16; convert it with 'iconv -f UTF-16 -t UTF-8'");
    const char *line_end = text.at + strcspn(text.at, "\r\n");
    if (!nul && *line_end == '\r' && line_end[1] && !strchr(line_end, '\n'))
        return tn_read_error(r, text.at,
                             "this file's lines end in CR alone; save it with LF or CRLF");
    return !nul || tn_read_error(r, nul, "a definition file is text, but this is a NUL byte");
}

static const char *skip_blanks(const char *at)
{
    while (*at == ' ' || *at == '\t' || *at == '\r' || *at == '\n' ||
           (at[0] == '/' && at[1] == '/'))
        at += *at == '/' ? strcspn(at, "\n") : 1;
    return at;
}

static Text indent_of(const Reader *r, const char *at)
{
    const char *start = at;
    while (start > r->first && start[-1] != '\n')
        start--;
    return text_between(start, at);
}

/* A tab reaches the next multiple of 8. */
static size_t width_of(Text indent)
{
    size_t width = 0;
    for (size_t i = 0; i < indent.size; i++)
        width = indent.at[i] == '\t' ? (width / 8 + 1) * 8 : width + 1;
    return width;
}

/* A line that is deeper only for some widths of a tab may have looked level to its writer. */
static bool continues_statement(Reader *r, const char *start)
{
    Text indent = indent_of(r, start);
    if (width_of(indent) <= width_of(r->indent))
        return false;
    bool has_tabs = memchr(indent.at, '\t', indent.size);
    return !has_tabs || text_starts_with(indent, r->indent) ||
           tn_read_error(r, start,
                         "tabs and spaces are mixed, so it is unclear whether this line "
                         "continues the one before");
}

static void read_string(Reader *r, const char *quote)
{
    const char *end = quote + 1 + strcspn(quote + 1, *quote == '"' ? "\"\n" : "'\n");
    if (*end != *quote) {
        tn_read_error(r, quote, "this string does not end on its line");
        return;
    }
    r->token = (Token){TOKEN_STRING, text_between(quote + 1, end)};
    r->next = end + 1;
}

static void read_token_at(Reader *r, const char *start)
{
    const char *end = start + 1;
    TokenKind kind = TOKEN_MARK;
    if (*start == '"' || *start == '\'') {
        read_string(r, start);
        return;
    }
    if ((unsigned char)*start > 0x7F) {
        tn_read_error(r, start,
                      "only strings and comments may hold characters outside ASCII, such as a "
                      "curly quote or a no-break space");
        return;
    }
    if (is_digit(*start) || (*start == '-' && is_digit(*end))) {
        kind = TOKEN_NUMBER;
        while (is_digit(*end))
            end++;
    } else if (is_letter(*start)) {
        kind = TOKEN_WORD;
        while (is_name_char(*end) && !(end[0] == '-' && end[1] == '>'))
            end++;
    } else if (*start == '-' && *end == '>') {
        end++;
    }
    r->token = (Token){kind, text_between(start, end)};
    r->next = end;
}

void tn_read_advance(Reader *r)
{
    if (r->failed)
        return;
    const char *start = skip_blanks(r->next);
    bool on_new_line = memchr(r->next, '\n', (size_t)(start - r->next));
    if (!*start || (on_new_line && !continues_statement(r, start)))
        r->token = (Token){TOKEN_END, {r->next, 0}};
    else
        read_token_at(r, start);
}

void tn_read_statement_at(Reader *r, const char *start)
{
    if (r->failed)
        return;
    r->indent = indent_of(r, start);
    read_token_at(r, start);
}

bool tn_read_next_statement(Reader *r)
{
    const char *start = skip_blanks(r->next);
    if (r->failed || !*start)
        return false;
    tn_read_statement_at(r, start);
    return !r->failed;
}

bool tn_read_starts_line(const Reader *r)
{
    const char *at = r->token.text.at;
    while (at > r->first && (at[-1] == ' ' || at[-1] == '\t'))
        at--;
    return at > r->first && at[-1] == '\n';
}

bool tn_read_is(const Reader *r, const char *text)
{
    return r->token.kind != TOKEN_STRING && r->token.text.size && *r->token.text.at == *text &&
           text_is(r->token.text, text);
}

bool tn_read_accept(Reader *r, const char *text)
{
    if (!tn_read_is(r, text))
        return false;
    tn_read_advance(r);
    return true;
}

bool tn_read_expect(Reader *r, const char *text)
{
    return tn_read_accept(r, text) || tn_read_error(r, r->token.text.at, "expected '%s'", text);
}

Text tn_read_token(Reader *r, TokenKind kind, const char *what)
{
    Text text = r->token.text;
    if (r->token.kind != kind)
        tn_read_expected(r, what);
    tn_read_advance(r);
    return text;
}

int64_t tn_read_number(Reader *r)
{
    Text text = tn_read_token(r, TOKEN_NUMBER, "a number");
    if (text.size > 18)
        tn_read_error(r, text.at, "this number is too large");
    return r->failed ? 0 : strtoll(text.at, NULL, 10);
}

bool tn_read_one_of(Reader *r, const Statement *statements)
{
    while (statements->word && !tn_read_accept(r, statements->word))
        statements++;
    if (statements->word)
        statements->read(r);
    return statements->word;
}

void tn_read_bind(Reader *r, TextMap *names, Text name, const void *value)
{
    if (r->failed)
        return;
    const void **slot = tn_text_map_slot(r->arena, names, name);
    if (!r->is_built_in)
        VEC_PUSH(r->arena, r->bindings, (Binding){names, name, *slot});
    *slot = value;
}

void tn_read_define(Reader *r, TextMap *names, Text name, const void *value)
{
    if (tn_text_map_get(names, name))
        tn_read_error(r, name.at, "'%.*s' is already defined", TEXT_ARG(name));
    tn_read_bind(r, names, name, value);
}
