/* scanner.h: the parser's state, and its view of the text as tokens.
 *
 * There is no token stream: `at` always rests on the first byte of the next token, and each
 * function takes what it expects from there. A function that returns false or NULL has reported an
 * error, unless its name has `accept`, `peek` or `optional`. After the first error the text seems
 * to have ended, so a caller may go on and test only at the end. */
#ifndef TENURE_TEXT_SCANNER_H
#define TENURE_TEXT_SCANNER_H

#include "ir/edit.h"
#include "ir/hook.h"

typedef struct NameScopes NameScopes;
typedef struct OpShapes OpShapes;

struct Parser {
    const char *at;
    const char *end;       /* points at the NUL that ends the source */
    const char *token_end; /* points just past the last token taken */
    bool failed;
    uint32_t depth;
    Context *ctx;
    Module *module;
    Unit *unit;      /* where new ops go */
    Unit *borrower;  /* the unit that has a loan from the module's lender, or NULL */
    RegionId region; /* the one that is being read */
    Arena *arena;    /* for what lasts until the current op is made */
    Arena *tables;   /* for what lasts the whole parse */
    NameScopes *names;
    OpShapes *shapes;
    _Atomic uint32_t *shape_count; /* of the module that all the text goes into */
    TextMap aliases;
    TextMap known_types;  /* by their spelling */
    TextMap known_traits; /* the same for the dictionaries that describe loop nests */
    VEC(Text) later_aliases;
    Text default_dialect;

    /* parse_shared.c: where threads may next be tried, and how far it was from the last try. */
    const char *next_sharing;
    size_t sharing_pause;
};

bool tn_parse_error(Parser *p, const char *at, const char *format, ...) PRINTF_LIKE(3, 4);
bool tn_parse_expected(Parser *p, const char *what);

const char *tn_skip_blanks(const char *at, const char *end);

/* Ends the current token at `end`, and moves to the next. */
static ALWAYS_INLINE void advance_to(Parser *p, const char *end)
{
    p->token_end = end;
    end += *end == ' ';
    p->at = (uint8_t)*end > ' ' && *end != '/' ? end : tn_skip_blanks(end, p->end);
}

static ALWAYS_INLINE bool peek_char(const Parser *p, char c)
{
    return *p->at == c;
}

/* A `{` that does not start the file's metadata. */
static inline bool peek_brace(const Parser *p)
{
    return p->at[0] == '{' && !(p->at[1] == '-' && p->at[2] == '#');
}

static ALWAYS_INLINE bool accept_char(Parser *p, char c)
{
    if (*p->at != c)
        return false;
    advance_to(p, p->at + 1);
    return true;
}

/* The end of `token` if it comes next, or NULL. A keyword must not be the start of a longer word.
 */
static inline const char *peek_token(const Parser *p, const char *token)
{
    const char *at = p->at;
    for (; *token; token++, at++)
        if (*at != *token)
            return NULL;
    return at != p->at && is_word_char(at[-1]) && is_word_char(*at) ? NULL : at;
}

static inline bool accept_token(Parser *p, const char *token)
{
    const char *end = peek_token(p, token);
    if (end)
        advance_to(p, end);
    return end;
}

bool tn_expect(Parser *p, const char *token);

static inline bool expect_char(Parser *p, char c)
{
    return accept_char(p, c) || tn_expect(p, (char[]){c, '\0'});
}

/* Reads a list with commas between `brackets`, such as "()". The loop's body reads each item, and
 * does not run for an empty list. */
#define FOR_EACH_LISTED(p, brackets) \
    for (bool more = list_starts(p, brackets); more; more = list_goes_on(p, brackets))

static inline bool list_starts(Parser *p, const char *brackets)
{
    return expect_char(p, brackets[0]) && !accept_char(p, brackets[1]);
}

static inline bool list_goes_on(Parser *p, const char *brackets)
{
    if (accept_char(p, ','))
        return true;
    expect_char(p, brackets[1]);
    return false;
}

/* The bare word that comes next, or empty text. */
static inline Text peek_word(const Parser *p)
{
    const char *end = p->at;
    if (is_letter(*end))
        while (is_word_char(*end))
            end++;
    return text_between(p->at, end);
}

static inline bool peek_number(const Parser *p)
{
    return is_digit(*p->at) || (*p->at == '-' && p->at[1] != '>');
}

bool tn_parse_word(Parser *p, Text *word);

/* The name after a sigil such as `%`, which must come next. */
bool tn_parse_name(Parser *p, char sigil, Text *name);

/* A string's contents, with escapes undone. They last as long as p->arena's. */
bool tn_parse_string(Parser *p, Text *text);
bool tn_parse_word_or_string(Parser *p, Text *text);

/* Just past the closing quote of the string at `quote`, or NULL after an error. */
const char *tn_string_end(Parser *p, const char *quote);

/* Decimal or hexadecimal, with an optional minus sign. */
bool tn_parse_integer(Parser *p, int64_t *value);

/* Brackets that come next and all between them, unread, with carriage returns dropped. */
bool tn_parse_balanced(Parser *p, Text *text);
Text tn_without_returns(Parser *p, Text text);

/* Bracket anything that recurses, to bound the depth of the stack. */
bool tn_parse_nest(Parser *p);

static inline void parse_unnest(Parser *p)
{
    p->depth--;
}

/* Interns a node, unless an error has been seen or it nests too deeply. */
const Attr *tn_parse_intern(Parser *p, const Attr *key);

static inline uint32_t parse_offset(const Parser *p, const char *at)
{
    return (uint32_t)(at - p->module->source->text.at);
}

#endif
