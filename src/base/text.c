/* text.c: comparing, hashing, copying and formatting text. */
#include "base/text.h"

#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

enum {
    N = CHAR_NAME,
    W = N | CHAR_WORD,
    L = W | CHAR_LETTER,
    H = L | CHAR_HEX,
    D = W | CHAR_DIGIT | CHAR_HEX,
};

/* clang-format off */
const uint8_t tn_char_classes[256] = {
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, W, 0, 0, 0, 0, 0, 0, 0, 0, N, W, 0,
    D, D, D, D, D, D, D, D, D, D, 0, 0, 0, 0, 0, 0,
    0, H, H, H, H, H, H, L, L, L, L, L, L, L, L, L,
    L, L, L, L, L, L, L, L, L, L, L, 0, 0, 0, 0, L,
    0, H, H, H, H, H, H, L, L, L, L, L, L, L, L, L,
    L, L, L, L, L, L, L, L, L, L, L, 0, 0, 0, 0, 0,
};
/* clang-format on */

int tn_text_compare(Text a, Text b)
{
    size_t common = a.size < b.size ? a.size : b.size;
    int order = common ? memcmp(a.at, b.at, common) : 0;
    return order ? order : (a.size > b.size) - (a.size < b.size);
}

uint64_t tn_text_hash(Text text)
{
    return text.size ? XXH3_64bits(text.at, text.size) : 0;
}

Text tn_text_copy(Arena *arena, Text text)
{
    char *copy = arena_alloc_raw(arena, text.size + 1);
    if (text.size)
        memcpy(copy, text.at, text.size);
    copy[text.size] = '\0';
    return (Text){copy, text.size};
}

Text tn_text_vformat(Arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int measured = vsnprintf(NULL, 0, format, again);
    va_end(again);
    size_t size = measured > 0 ? (size_t)measured : 0;
    char *text = arena_alloc(arena, size + 1);
    (void)vsnprintf(text, size + 1, format, arguments);
    return (Text){text, size};
}

Text tn_text_format(Arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    Text text = tn_text_vformat(arena, format, arguments);
    va_end(arguments);
    return text;
}
