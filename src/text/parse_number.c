/* parse_number.c: integer and float attributes. A float is never converted: it keeps its digits. */
#include "text/parser.h"

enum { MOST_EXACT_DIGITS = 18, LARGEST_EXPONENT = 100000 };

typedef struct {
    const char *start;
    bool negative, is_hex, is_float;
    Text digits; /* all of the literal but its sign */
} Literal;

static const char *skip_digits(const char *at)
{
    while (is_digit(*at))
        at++;
    return at;
}

/* number ::= '-'? ('0x' hex-digit+ | digit+ ('.' digit* ([eE] [-+]? digit+)?)?) */
static bool parse_literal(Parser *p, Literal *literal)
{
    *literal = (Literal){.start = p->at};
    literal->negative = accept_char(p, '-');
    const char *at = p->at;
    if (!is_digit(*at))
        return tn_parse_expected(p, "a number");
    literal->is_hex = at[0] == '0' && at[1] == 'x' && is_hex_digit(at[2]);
    for (at = literal->is_hex ? at + 2 : skip_digits(at); literal->is_hex && is_hex_digit(*at);)
        at++;
    literal->is_float = !literal->is_hex && *at == '.';
    if (literal->is_float) {
        at = skip_digits(at + 1);
        if (*at == 'e' || *at == 'E') {
            const char *exponent = at + 1 + (at[1] == '-' || at[1] == '+');
            at = is_digit(*exponent) ? skip_digits(exponent) : at;
        }
    }
    literal->digits = text_between(p->at, at);
    advance_to(p, at);
    return true;
}

static Text spelling_of(Parser *p, const Literal *literal)
{
    if (literal->start + literal->negative == literal->digits.at)
        return (Text){literal->start, literal->digits.size + literal->negative};
    return tn_text_format(p->arena, "-%.*s", (int)literal->digits.size, literal->digits.at);
}

static bool read_exponent(const char *at, const char *end, int64_t *exponent)
{
    bool negative = at < end && *at == '-';
    for (*exponent = 0; at < end && *exponent < LARGEST_EXPONENT; at++)
        *exponent = is_digit(*at) ? *exponent * 10 + (*at - '0') : *exponent;
    *exponent = negative ? -*exponent : *exponent;
    return at >= end;
}

/* Writes the value as sign, digits and a power of ten, with no zeros at either end of the digits.
 */
static bool normalize_decimal(const Literal *literal, int64_t parts[3])
{
    const char *at = literal->digits.at, *end = at + literal->digits.size;
    int64_t digits = 0, scale = 0, zeros = 0, length = 0, exponent = 0;
    for (bool after_point = false; at < end && (is_digit(*at) || *at == '.'); at++) {
        scale -= after_point;
        after_point |= *at == '.';
        zeros += *at == '0' && digits;
        if (*at == '.' || *at == '0')
            continue;
        if ((length += zeros + 1) > MOST_EXACT_DIGITS)
            return false;
        for (; zeros; zeros--)
            digits *= 10;
        digits = digits * 10 + (*at - '0');
    }
    if (at < end && !read_exponent(at + 1, end, &exponent))
        return false;
    parts[0] = literal->negative;
    parts[1] = digits;
    parts[2] = digits ? exponent + scale + zeros : 0;
    return true;
}

static const Attr *intern_float(Context *ctx, const Type *type, const Literal *literal,
                                Text spelling)
{
    int64_t parts[3] = {0};
    bool is_short = literal->is_float && normalize_decimal(literal, parts);
    return tn_intern(ctx, &(Attr){ATTR_FLOAT, .type = type, .text = spelling, .ints = parts,
                                  .int_count = is_short ? 3 : 0});
}

static const Attr *float_attr(Parser *p, const Literal *literal, const Type *type)
{
    if (literal->is_hex ? literal->negative : !literal->is_float)
        tn_parse_error(p, literal->start, "a float needs a decimal point, or unsigned hex digits");
    if (literal->is_hex && (int64_t)(literal->digits.size - 2 -
                                     strspn(literal->digits.at + 2, "0")) > (type->number + 3) / 4)
        tn_parse_error(p, literal->start, "these hex digits are too many for their type");
    return p->failed ? NULL : intern_float(p->ctx, type, literal, spelling_of(p, literal));
}

const Attr *tn_decimal_attr(Context *ctx, const Type *type, Text digits)
{
    Literal literal = {.negative = *digits.at == '-', .is_float = true};
    literal.digits = text_between(digits.at + literal.negative, digits.at + digits.size);
    return intern_float(ctx, type, &literal, digits);
}

/* False if it needs more than 64 bits. */
static bool read_magnitude(const Literal *literal, uint64_t *magnitude)
{
    *magnitude = 0;
    for (size_t i = literal->is_hex ? 2 : 0; i < literal->digits.size; i++)
        if (__builtin_mul_overflow(*magnitude, literal->is_hex ? 16 : 10, magnitude) ||
            __builtin_add_overflow(*magnitude, digit_value(literal->digits.at[i]), magnitude))
            return false;
    return true;
}

/* A signless type takes both the signed range and the unsigned one. */
static bool is_in_range(const Literal *literal, uint64_t magnitude, const Type *type)
{
    int64_t width = type->kind == TYPE_INDEX || type->number > 64 ? 64 : type->number;
    if (!width)
        return !magnitude;
    uint64_t half = (uint64_t)1 << (width - 1);
    if (literal->negative)
        return !type_is_unsigned(type) && magnitude <= half;
    bool is_signed = type->kind == TYPE_INDEX || *type->text.at == 's' || type->number > 64;
    return is_signed ? magnitude < half : magnitude / 2 < half;
}

static const Attr *integer_attr(Parser *p, const Literal *literal, const Type *type)
{
    uint64_t magnitude = 0;
    if (read_magnitude(literal, &magnitude) && is_in_range(literal, magnitude, type))
        return tn_integer_attr(p->ctx, type,
                               (int64_t)(literal->negative ? 0 - magnitude : magnitude));
    /* A decimal digit needs more than three bits, so this refuses only what cannot fit. */
    bool may_fit =
        type->number > 64 && !(literal->negative && type_is_unsigned(type)) &&
        (literal->is_hex ||
         (int64_t)(literal->digits.size - strspn(literal->digits.at, "0")) <= type->number / 3 + 1);
    if (!may_fit)
        tn_parse_error(p, literal->start, "this integer is out of range for its type");
    return tn_parse_intern(
        p, &(Attr){.kind = ATTR_INTEGER, .type = type, .text = spelling_of(p, literal)});
}

const Attr *tn_parse_number(Parser *p, const Type *type)
{
    Literal literal;
    if (!parse_literal(p, &literal))
        return NULL;
    if (!type && accept_char(p, ':'))
        type = tn_parse_type(p);
    else if (!type)
        type = literal.is_float ? tn_type_named(p->ctx, text_of("f64")) : p->ctx->i64_type;
    if (!type)
        return NULL;
    if (type->kind == TYPE_FLOAT)
        return float_attr(p, &literal, type);
    if (!literal.is_float && (type->kind == TYPE_INTEGER || type->kind == TYPE_INDEX))
        return integer_attr(p, &literal, type);
    tn_parse_error(p, literal.start, "this number is not valid for its type");
    return NULL;
}
