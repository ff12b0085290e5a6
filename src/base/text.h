/* text.h: runs of bytes that need no terminator, and MLIR's character classes. */
#ifndef TENURE_BASE_TEXT_H
#define TENURE_BASE_TEXT_H

#include <stdarg.h>

#include "base/arena.h"

typedef struct {
    const char *at;
    size_t size;
} Text;

#define PRINTF_LIKE(format_at, first) __attribute__((format(printf, format_at, first)))

/* The arguments for "%.*s". Messages stay short however long the text is. */
#define TEXT_ARG(text) (int)((text).size > 100 ? 100 : (text).size), ((text).at ? (text).at : "")

static ALWAYS_INLINE Text text_of(const char *string)
{
    return (Text){string, strlen(string)};
}

static inline Text text_between(const char *start, const char *end)
{
    return (Text){start, (size_t)(end - start)};
}

static inline bool text_equal(Text a, Text b)
{
    return a.size == b.size && (a.size == 0 || memcmp(a.at, b.at, a.size) == 0);
}

static inline bool text_is(Text text, const char *string)
{
    return text_equal(text, text_of(string));
}

static inline bool text_starts_with(Text text, Text prefix)
{
    return text.size >= prefix.size && text_equal((Text){text.at, prefix.size}, prefix);
}

/* What comes before the first `stop`, or all of the text. */
static inline Text text_before(Text text, char stop)
{
    const char *found = text.size ? memchr(text.at, stop, text.size) : NULL;
    return found ? text_between(text.at, found) : text;
}

int tn_text_compare(Text a, Text b);
uint64_t tn_text_hash(Text text);

/* These results end with a NUL that `size` does not count. */
Text tn_text_copy(Arena *arena, Text text);
Text tn_text_vformat(Arena *arena, const char *format, va_list arguments) PRINTF_LIKE(2, 0);
Text tn_text_format(Arena *arena, const char *format, ...) PRINTF_LIKE(2, 3);

enum { CHAR_DIGIT = 1, CHAR_LETTER = 2, CHAR_WORD = 4, CHAR_NAME = 8, CHAR_HEX = 16 };
extern const uint8_t tn_char_classes[256];

static inline bool is_digit(char c)
{
    return tn_char_classes[(uint8_t)c] & CHAR_DIGIT;
}

static inline bool is_hex_digit(char c)
{
    return tn_char_classes[(uint8_t)c] & CHAR_HEX;
}

/* The value of a decimal or hexadecimal digit. */
static inline unsigned digit_value(char c)
{
    return is_digit(c) ? (unsigned)(c - '0') : (unsigned)((c | ('a' - 'A')) - 'a' + 10);
}

/* A letter or an underscore: what starts a bare word. */
static inline bool is_letter(char c)
{
    return tn_char_classes[(uint8_t)c] & CHAR_LETTER;
}

/* What continues a bare word: letters, digits, `_`, `$` and `.`. */
static inline bool is_word_char(char c)
{
    return tn_char_classes[(uint8_t)c] & CHAR_WORD;
}

/* What continues a name after `%`, `^`, `#` or `!`: the same, and `-`. */
static inline bool is_name_char(char c)
{
    return tn_char_classes[(uint8_t)c] & CHAR_NAME;
}

/* The name that starts here: all digits, or a run of name characters. */
static inline Text name_at(const char *start)
{
    const char *end = start;
    uint8_t wanted = is_digit(*start) ? CHAR_DIGIT : CHAR_NAME;
    while (tn_char_classes[(uint8_t)*end] & wanted)
        end++;
    return text_between(start, end);
}

#endif
