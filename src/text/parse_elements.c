/* parse_elements.c: dense, sparse and resource constants. They can be most of a file, so they are
 * checked in one sweep and kept as slices of the source, never as numbers. */
#include "text/parser.h"

/* What a sweep has learnt of a nested list. */
typedef struct {
    Ints shape;
    bool has_shape; /* a first innermost list has fixed the rank */
    bool has_float, has_decimal;
    Text string; /* the last one, with its quotes */
} Sweep;

static ALWAYS_INLINE const char *past_digits(const char *at)
{
    while ((unsigned)(*at - '0') < 10)
        at++;
    return at;
}

/* The end of the number whose first digit is at `at`. */
static ALWAYS_INLINE const char *past_number(const char *at, Sweep *sweep)
{
    if (at[1] == 'x' && at[0] == '0') {
        for (at += 2; is_hex_digit(*at);)
            at++;
        return at;
    }
    at = past_digits(at);
    if (*at != '.') {
        sweep->has_decimal = true;
        return at;
    }
    sweep->has_float = true;
    at = past_digits(at + 1);
    if ((*at | ('a' - 'A')) != 'e')
        return at;
    const char *exponent = at + 1 + ((at[1] == '-') | (at[1] == '+'));
    return is_digit(*exponent) ? past_digits(exponent) : at;
}

static bool sweep_number(Parser *p, Sweep *sweep)
{
    accept_char(p, '-');
    if (!is_digit(*p->at))
        return tn_parse_expected(p, "an element");
    advance_to(p, past_number(p->at, sweep));
    return true;
}

/* Takes the numbers that come next, each after a comma and one space, and returns how many. Nearly
 * all of a large constant goes through this loop. */
static int64_t sweep_run(Parser *p, Sweep *sweep)
{
    const char *at = p->at;
    int64_t count = 0;
    for (; at[0] == ',' && at[1] == ' ' && is_digit(at[2 + (at[2] == '-')]); count++)
        at = past_number(at + 2 + (at[2] == '-'), sweep);
    if (count)
        advance_to(p, at);
    return count;
}

static bool sweep_scalar(Parser *p, Sweep *sweep)
{
    if (!peek_char(p, '"'))
        return accept_token(p, "true") || accept_token(p, "false") || sweep_number(p, sweep);
    const char *end = tn_string_end(p, p->at);
    if (end) {
        sweep->string = text_between(p->at, end);
        advance_to(p, end);
    }
    return end;
}

static bool sweep_element(Parser *p, Sweep *sweep)
{
    if (!accept_char(p, '('))
        return sweep_scalar(p, sweep);
    return sweep_scalar(p, sweep) && expect_char(p, ',') && sweep_scalar(p, sweep) &&
           expect_char(p, ')');
}

static bool ragged(Parser *p, const char *at)
{
    return tn_parse_error(p, at, "the lists of this constant differ in length or depth");
}

/* literal ::= element | '[' (literal (',' literal)*)? ']' */
static bool sweep_literal(Parser *p, Sweep *sweep, uint32_t depth)
{
    const char *start = p->at;
    if (!accept_char(p, '[')) {
        sweep->has_shape = true;
        return depth == sweep->shape.count ? sweep_element(p, sweep) : ragged(p, start);
    }
    if (depth == sweep->shape.count && sweep->has_shape)
        return ragged(p, start);
    if (depth == sweep->shape.count)
        VEC_PUSH(p->arena, sweep->shape, DYNAMIC);
    int64_t length = 0;
    if (tn_parse_nest(p) && !peek_char(p, ']')) {
        while (sweep_literal(p, sweep, depth + 1)) {
            length += 1 + (depth + 1 == sweep->shape.count ? sweep_run(p, sweep) : 0);
            if (!accept_char(p, ','))
                break;
        }
    }
    parse_unnest(p);
    sweep->has_shape = true;
    int64_t *known = &sweep->shape.at[depth];
    *known = *known == DYNAMIC ? length : *known;
    return expect_char(p, ']') && (*known == length || ragged(p, start));
}

/* The text with one space after each comma and no other blanks; or, with no `out`, just its size.
 */
static size_t tidy(Parser *p, Text text, char *out, bool *differs)
{
    size_t size = 0;
    for (const char *at = text.at, *end = at + text.size; at < end;) {
        const char *stop = *at == '"' ? tn_string_end(p, at) : at + 1;
        while (*at != '"' && stop < end && is_name_char(stop[-1]) && is_name_char(*stop))
            stop++;
        bool is_comma = *at == ',';
        if (out)
            memcpy(out + size, at, (size_t)(stop - at));
        size += (size_t)(stop - at);
        if (out && is_comma)
            out[size] = ' ';
        size += is_comma;
        at = stop < end ? tn_skip_blanks(stop, p->end) : end;
        *differs |= at != stop + is_comma || (is_comma && *stop != ' ');
    }
    return size;
}

/* Written with no early exit, so that the compiler makes vector code of it. */
static bool is_plainly_tidy(Text text)
{
    const uint8_t *bytes = (const uint8_t *)text.at;
    uint8_t odd = 0;
    for (size_t i = 0; i + 1 < text.size; i++)
        odd |= (uint8_t)((bytes[i] == ',') ^ (bytes[i + 1] == ' ')) | (bytes[i] < ' ') |
               (bytes[i] == '/');
    return !odd;
}

/* However the file was laid out, a constant is printed one way. */
static Text tidy_text(Parser *p, Text text, const Sweep *sweep)
{
    bool differs = false;
    if (sweep->string.size + strlen("dense<>") == text.size || is_plainly_tidy(text))
        return text;
    size_t size = tidy(p, text, NULL, &differs);
    if (!differs)
        return text;
    char *out = tn_store_grow(p->ctx, NULL, 0, size);
    return (Text){out, tidy(p, text, out, &differs)};
}

/* A string of hex digits holds the bytes of one element, or of all. */
static bool is_wrong_blob(const Sweep *sweep, const Type *type)
{
    const Type *element = type->type;
    bool has_whole_bytes =
        (element->kind == TYPE_INTEGER || element->kind == TYPE_FLOAT) && element->number % 8 == 0;
    if (!has_whole_bytes || !sweep->string.size || sweep->shape.count)
        return false;
    int64_t digits = (int64_t)(sweep->string.size - strlen("''0x")), each = element->number / 4;
    return !text_starts_with(sweep->string, text_of("\"0x")) ||
           (digits != each && digits != tn_dynamic_multiply(each, tn_element_count(type)));
}

static const char *dense_mismatch(const Sweep *sweep, const Type *type)
{
    const Type *element = type->type->kind == TYPE_COMPLEX ? type->type->type : type->type;
    if (sweep->has_float && element->kind <= TYPE_INDEX)
        return "has floats where its type has integers";
    if (sweep->has_decimal && element->kind == TYPE_FLOAT)
        return "has integers where its type has floats";
    if (is_wrong_blob(sweep, type))
        return "does not have the hex digits that its type needs";
    if (!sweep->has_shape && tn_element_count(type) != 0)
        return "is empty, but its type is not";
    if (sweep->shape.count &&
        (sweep->shape.count != type_rank(type) ||
         memcmp(sweep->shape.at, type->ints, type_rank(type) * sizeof(int64_t)) != 0))
        return "does not have the shape of its type";
    return NULL;
}

static bool sweep_body(Parser *p, Text keyword, Sweep *sweep)
{
    Text handle;
    if (text_is(keyword, "dense_resource"))
        return tn_parse_word_or_string(p, &handle);
    if (peek_char(p, '>'))
        return true;
    if (text_is(keyword, "sparse") && !(sweep_literal(p, &(Sweep){0}, 0) && expect_char(p, ',')))
        return false;
    return sweep_literal(p, sweep, 0);
}

/* elements ::= ('dense' '<' literal? '>' | 'sparse' '<' (literal ',' literal)? '>'
 *               | 'dense_resource' '<' name '>') ':' type */
const Attr *tn_parse_elements(Parser *p, const Type *type)
{
    Text keyword;
    Sweep sweep = {0};
    if (!tn_parse_word(p, &keyword) || !expect_char(p, '<') || !sweep_body(p, keyword, &sweep) ||
        !expect_char(p, '>'))
        return NULL;
    Text text = text_between(keyword.at, p->token_end);
    if (!type && !(type = tn_parse_colon_type(p)))
        return NULL;

    const char *problem = NULL;
    if (type->kind < TYPE_WRAPPER && !type_is_shaped(type))
        problem = "needs a shaped type";
    else if (type->kind < TYPE_WRAPPER && text_is(keyword, "dense"))
        problem = type_is_ranked(type) && !tn_dynamic_size_count(type)
                      ? dense_mismatch(&sweep, type)
                      : "needs a type of fixed shape";
    if (problem) {
        tn_parse_error(p, keyword.at, "this constant %s", problem);
        return NULL;
    }
    return tn_parse_intern(
        p, &(Attr){.kind = ATTR_ELEMENTS, .type = type, .text = tidy_text(p, text, &sweep)});
}
