/* scanner.c: blanks, words, names, strings, integers and balanced text. */
#include "text/scanner.h"

bool tn_parse_error(Parser *p, const char *at, const char *format, ...)
{
    if (!p->failed && *at == '\033') {
        tn_report(&p->ctx->diagnostics, SEVERITY_ERROR, p->module->source, parse_offset(p, at),
                  "this is a terminal's colour code; save the IR without colours");
    } else if (!p->failed) {
        va_list arguments;
        va_start(arguments, format);
        tn_vreport(&p->ctx->diagnostics, SEVERITY_ERROR, p->module->source, parse_offset(p, at),
                   format, arguments);
        va_end(arguments);
    }
    p->failed = true;
    p->at = p->end;
    return false;
}

/* What is missing from the end of a line is reported there, and not on the next. */
bool tn_parse_expected(Parser *p, const char *what)
{
    if (p->failed)
        return false;
    bool on_new_line =
        p->at == p->end || memchr(p->token_end, '\n', (size_t)(p->at - p->token_end));
    return tn_parse_error(p, on_new_line ? p->token_end : p->at, "expected %s", what);
}

/* MLIR takes a NUL for a blank. */
const char *tn_skip_blanks(const char *at, const char *end)
{
    for (at += *at == '\n'; *at == ' ';)
        at++;
    if ((uint8_t)*at > '/' || *at == '%')
        return at;
    for (;;) {
        while (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r' || (!*at && at != end))
            at++;
        if (at[0] != '/' || at[1] != '/')
            return at;
        /* As in MLIR, a lone carriage return ends a comment too, and a NUL does not. */
        while (!*(at += strcspn(at, "\r\n")) && at != end)
            at++;
    }
}

bool tn_expect(Parser *p, const char *token)
{
    return accept_token(p, token) ||
           tn_parse_expected(p, tn_text_format(p->arena, "'%s'", token).at);
}

bool tn_parse_word(Parser *p, Text *word)
{
    *word = peek_word(p);
    if (!word->size)
        return tn_parse_expected(p, "a keyword");
    advance_to(p, word->at + word->size);
    return true;
}

bool tn_parse_name(Parser *p, char sigil, Text *name)
{
    *name = peek_char(p, sigil) ? name_at(p->at + 1) : (Text){p->at, 0};
    if (!name->size)
        return tn_parse_expected(
            p, tn_text_format(p->arena, "a name that starts with '%c'", sigil).at);
    advance_to(p, name->at + name->size);
    return true;
}

const char *tn_string_end(Parser *p, const char *quote)
{
    for (const char *at = quote + 1;;) {
        at += strcspn(at, "\"\\\n");
        if (*at == '"')
            return at + 1;
        if (*at == '\n' || at == p->end) {
            tn_parse_error(p, quote, "this string does not end on its line");
            return NULL;
        }
        if (*at == '\\' && !(at[1] && strchr("\"\\nt", at[1])) &&
            !(is_hex_digit(at[1]) && is_hex_digit(at[2]))) {
            tn_parse_error(p, at, "unknown escape in a string");
            return NULL;
        }
        at += *at ? 2 : 1;
    }
}

static Text unescape(Arena *arena, Text raw)
{
    char *out = arena_alloc_raw(arena, raw.size);
    size_t size = 0;
    for (const char *at = raw.at; at < raw.at + raw.size; at++) {
        char c = *at;
        if (c == '\\' && is_hex_digit(*++at)) {
            c = (char)(digit_value(at[0]) * 16 + digit_value(at[1]));
            at++;
        } else if (c == '\\') {
            c = (char)(*at == 'n' ? '\n' : *at == 't' ? '\t' : *at);
        }
        out[size++] = c;
    }
    return (Text){out, size};
}

bool tn_parse_string(Parser *p, Text *text)
{
    *text = (Text){p->at, 0};
    if (!peek_char(p, '"'))
        return tn_parse_expected(p, "a string");
    const char *end = tn_string_end(p, p->at);
    if (!end)
        return false;
    *text = text_between(p->at + 1, end - 1);
    if (text_before(*text, '\\').size < text->size)
        *text = unescape(p->arena, *text);
    advance_to(p, end);
    return true;
}

bool tn_parse_word_or_string(Parser *p, Text *text)
{
    return peek_char(p, '"') ? tn_parse_string(p, text) : tn_parse_word(p, text);
}

bool tn_parse_integer(Parser *p, int64_t *value)
{
    bool negative = accept_char(p, '-');
    const char *at = p->at;
    *value = 0;
    if (!is_digit(*at))
        return tn_parse_expected(p, "an integer");
    bool is_hex = at[0] == '0' && at[1] == 'x' && is_hex_digit(at[2]), overflows = false;
    uint64_t magnitude = 0;
    for (at += is_hex ? 2 : 0; is_hex ? is_hex_digit(*at) : is_digit(*at); at++)
        overflows |= __builtin_mul_overflow(magnitude, is_hex ? 16 : 10, &magnitude) ||
                     __builtin_add_overflow(magnitude, digit_value(*at), &magnitude);
    if (overflows || magnitude > (uint64_t)INT64_MAX + negative)
        return tn_parse_error(p, p->at, "this integer does not fit in 64 bits");
    *value = (int64_t)(negative ? 0 - magnitude : magnitude);
    advance_to(p, at);
    return true;
}

Text tn_without_returns(Parser *p, Text text)
{
    if (text_before(text, '\r').size == text.size)
        return text;
    char *out = arena_alloc_raw(p->arena, text.size);
    size_t size = 0;
    for (size_t i = 0; i < text.size; i++)
        if (text.at[i] != '\r')
            out[size++] = text.at[i];
    return (Text){out, size};
}

/* Text that stays unread may still name a location alias, whose definition must then be printed. */
static void note_alias(Parser *p, const char *sigil)
{
    Text name = {sigil, name_at(sigil + 1).size + 1};
    p->module->uses_location_aliases |= attr_is_location(tn_text_map_get(&p->aliases, name));
}

bool tn_parse_balanced(Parser *p, Text *text)
{
    static const char OPENERS[] = "<[({", CLOSERS[] = ">])}";
    VEC(char) awaited = {0};
    const char *at = p->at;
    *text = (Text){at, 0};
    if (!*at || !strchr(OPENERS, *at))
        return tn_parse_expected(p, "'<'");
    do {
        at += strcspn(at, "<[({>])}\"#");
        const char *opener = strchr(OPENERS, *at);
        if (at == p->end)
            return tn_parse_error(p, p->at, "this '%c' is never closed", *p->at);
        if (!*at)
            return tn_parse_error(p, at, "a NUL byte may stand only in a string here");
        if (*at == '"') {
            if (!(at = tn_string_end(p, at)))
                return false;
            continue;
        }
        if (opener)
            VEC_PUSH(p->arena, awaited, CLOSERS[opener - OPENERS]);
        else if (*at == '#')
            note_alias(p, at);
        else if (!(*at == '>' && at[-1] == '-') && VEC_POP(awaited) != *at)
            return tn_parse_error(p, at, "this '%c' closes no bracket", *at);
        at++;
    } while (awaited.count);
    *text = tn_without_returns(p, text_between(p->at, at));
    advance_to(p, at);
    return true;
}

static bool too_deep(Parser *p)
{
    return tn_parse_error(p, p->at, "nesting is deeper than the limit of %d levels", MAX_NESTING);
}

bool tn_parse_nest(Parser *p)
{
    return ++p->depth <= MAX_NESTING || too_deep(p);
}

const Attr *tn_parse_intern(Parser *p, const Attr *key)
{
    if (p->failed)
        return NULL;
    const Attr *node = tn_intern(p->ctx, key);
    if (node->depth > MAX_NESTING && node->kind >= AFFINE_DIM)
        tn_parse_error(p, p->at, "an affine expression is limited to %d operators in a row",
                       MAX_NESTING);
    return node->depth <= MAX_NESTING || too_deep(p) ? node : NULL;
}
