/* number.c: converts between attributes and numbers. The C library's decimal point depends on the
 * host's locale, so no text that it reads has one, and none that it writes is kept. */
#include "dialect/number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "text/parser.h"

enum { LONGEST_SPELLING = 128, FEWEST_DECIMALS = 6, MOST_DECIMALS = 16 };

bool tn_value_integer(const Unit *u, ValueId value, Integer *integer)
{
    const Attr *attr = EXISTS(value) ? tn_value_constant(u, value) : NULL;
    if (!attr_is(attr, ATTR_INTEGER) || attr->text.size)
        return false;
    /* Lowering leaves index attributes on integer constants. */
    uint32_t width = integer_width(value_type(u, value));
    if (!width || integer_width(attr->type) < width)
        return false;
    *integer = integer_of((uint64_t)attr->number, width);
    return true;
}

typedef union {
    float real;
    uint32_t bits;
} Single;

typedef union {
    double real;
    uint64_t bits;
} Double;

uint64_t tn_real_bits(const Type *type, double real)
{
    return type->number == 32 ? (Single){(float)real}.bits : (Double){real}.bits;
}

double tn_real_of_bits(const Type *type, uint64_t bits)
{
    return type->number == 32 ? (Single){.bits = (uint32_t)bits}.real : (Double){.bits = bits}.real;
}

static double rounded(const Type *type, double real)
{
    return type->number == 32 ? (float)real : real;
}

/* As in MLIR, a decimal is read as a double and then rounded to its type. */
static double read_decimal(const Type *type, const char *spelling)
{
    const char *point = strchr(spelling, '.');
    int decimals = (int)strspn(point + 1, "0123456789");
    const char *rest = point + 1 + decimals;
    long exponent = *rest ? strtol(rest + 1, NULL, 10) : 0;
    char plain[2 * LONGEST_SPELLING];
    snprintf(plain, sizeof plain, "%.*s%.*se%ld", (int)(point - spelling), spelling, decimals,
             point + 1, exponent < INT32_MIN ? INT32_MIN : exponent - decimals);
    return rounded(type, strtod(plain, NULL));
}

bool tn_value_real(const Unit *u, ValueId value, double *real)
{
    const Attr *attr = EXISTS(value) ? tn_value_constant(u, value) : NULL;
    if (!attr_is(attr, ATTR_FLOAT) || attr->type != value_type(u, value) ||
        !type_is_real(attr->type) || attr->text.size >= LONGEST_SPELLING)
        return false;
    char spelling[LONGEST_SPELLING] = {0};
    memcpy(spelling, attr->text.at, attr->text.size);
    *real = strchr(spelling, '.') ? read_decimal(attr->type, spelling)
                                  : tn_real_of_bits(attr->type, strtoull(spelling, NULL, 16));
    return true;
}

static void write_decimal(char *spelling, double real, int decimals)
{
    char local[LONGEST_SPELLING / 2];
    snprintf(local, sizeof local, "%.*e", decimals, real);
    snprintf(spelling, LONGEST_SPELLING, "%.*s.%s", 1 + (*local == '-'), local,
             strrchr(local, 'e') - decimals);
}

const Attr *tn_real_attr(Context *ctx, const Type *type, double real)
{
    char spelling[LONGEST_SPELLING];
    real = rounded(type, real);
    if (isnan(real))
        return NULL;
    if (isinf(real)) {
        snprintf(spelling, sizeof spelling, "0x%" PRIX64, tn_real_bits(type, real));
        return tn_intern(ctx, &(Attr){.kind = ATTR_FLOAT, .type = type, .text = text_of(spelling)});
    }
    for (int decimals = FEWEST_DECIMALS; decimals <= MOST_DECIMALS; decimals++) {
        write_decimal(spelling, real, decimals);
        if (read_decimal(type, spelling) == real)
            break;
    }
    return tn_decimal_attr(ctx, type, text_of(spelling));
}
