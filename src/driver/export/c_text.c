/* c_text.c: C's names, comments and scalar types. */
#include "driver/export/c_text.h"

/* The keywords of C23 and C++23, the names that compilers predefine, and `main`. */
static const char TAKEN[] =
    " alignas alignof and and_eq asm auto bitand bitor bool break case catch char class co_await"
    " co_return co_yield compl concept const const_cast consteval constexpr constinit continue"
    " decltype default delete do double dynamic_cast else enum explicit export extern false float"
    " for friend goto i386 if inline int linux long main mutable namespace new noexcept not not_eq"
    " nullptr operator or or_eq private protected public register reinterpret_cast requires"
    " restrict return short signed sizeof static static_assert static_cast std struct switch"
    " template this thread_local throw true try typedef typeid typename typeof typeof_unqual union"
    " unix unsigned using virtual void volatile while xor xor_eq NULL ";

/* A name with one of these starts and one of these ends belongs to <stdint.h>, or is a keyword. */
static const char *const STARTS[] = {"int",  "uint",    "char",       "wchar", "size",  "INT",
                                     "UINT", "PTRDIFF", "SIG_ATOMIC", "SIZE",  "WCHAR", "WINT"};
static const char *const ENDS[] = {"_t", "_MIN", "_MAX", "_WIDTH", "_C"};

static bool is_keyword(Text name)
{
    for (const char *at = TAKEN + 1; *at; at = strchr(at, ' ') + 1)
        if (text_equal(name, text_between(at, strchr(at, ' '))))
            return true;
    return false;
}

static bool belongs_to_stdint(Text name)
{
    bool starts = false, ends = false;
    for (size_t i = 0; i < COUNT_OF(STARTS); i++)
        starts |= text_starts_with(name, text_of(STARTS[i]));
    for (size_t i = 0; i < COUNT_OF(ENDS); i++) {
        size_t size = strlen(ENDS[i]);
        ends |= name.size >= size && text_is((Text){name.at + name.size - size, size}, ENDS[i]);
    }
    return starts && ends;
}

bool tn_is_c_word(Text name)
{
    for (size_t i = 0; i < name.size; i++)
        if (!is_letter(name.at[i]) && !is_digit(name.at[i]))
            return false;
    return name.size && is_letter(*name.at) && *name.at != '_';
}

bool tn_is_free_c_name(Text name)
{
    return tn_is_c_word(name) && !is_keyword(name) && !belongs_to_stdint(name) &&
           !text_starts_with(name, text_of("tenure_")) &&
           !text_starts_with(name, text_of("TENURE_"));
}

const char *tn_c_comment(Arena *arena, const char *text)
{
    char *copy = (char *)tn_text_copy(arena, text_of(text)).at;
    for (char *at = copy; *at; at++)
        if (*at < ' ' || *at > '~' || *at == '/' || *at == '\\')
            *at = '_';
    return copy;
}

static const char *c_integer(Arena *arena, int64_t bits, bool is_unsigned)
{
    if (bits == 1)
        return "uint8_t";
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
        return NULL;
    return tn_text_format(arena, "%sint%d_t", is_unsigned ? "u" : "", (int)bits).at;
}

const char *tn_c_scalar(Arena *arena, const Type *type, int64_t index_bits)
{
    if (type->kind == TYPE_INDEX)
        return c_integer(arena, index_bits, false);
    if (type->kind == TYPE_INTEGER)
        return c_integer(arena, type->number, type_is_unsigned(type));
    if (type->kind == TYPE_FLOAT)
        return text_is(type->text, "f32") ? "float" : text_is(type->text, "f64") ? "double" : NULL;
    return NULL;
}
