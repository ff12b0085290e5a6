/* fold_float.c: arithmetic and comparisons in f32 and f64, rounded to nearest. A double has more
 * than twice the digits of a float, so rounding an f32's result through one changes nothing. */
#include <math.h>

#include "dialect/fold.h"

typedef enum { ADD, SUB, MUL, DIV, MAX, MIN } Operation;

static double compute(Operation operation, double a, double b)
{
    switch (operation) {
    case ADD:
        return a + b;
    case SUB:
        return a - b;
    case MUL:
        return a * b;
    case DIV:
        return a / b;
    case MAX:
        return a > b || (a == b && signbit(b)) ? a : b;
    case MIN:
        return a < b || (a == b && signbit(a)) ? a : b;
    }
    return NAN;
}

/* Adding +0 is not neutral: it turns -0 into +0. */
static bool is_neutral(Operation operation, double b)
{
    if (operation == ADD || operation == SUB)
        return b == 0 && (signbit(b) != 0) == (operation == ADD);
    return b == 1 && (operation == MUL || operation == DIV);
}

static Folded folded_real(const Unit *u, OpId op, double real)
{
    const Type *type = op_result_type(u, op, 0);
    return type_is_real(type) ? folded_constant(tn_real_attr(u->ctx, type, real)) : NOT_FOLDED;
}

/* float_add() and its like. Kinds of maximum differ in what they do with a NaN, which is left. */
static Folded fold_float(const Unit *u, OpId op, const Call *call, uint32_t result)
{
    (void)result;
    if (!op_maps(u, op, 2))
        return NOT_FOLDED;
    Operation operation = call->hook->variant;
    ValueId left = op_operand(u, op, 0), right = op_operand(u, op, 1);
    double a = 0, b = 0;
    bool knows_right = tn_value_real(u, right, &b) && !isnan(b);
    if ((knows_right && is_neutral(operation, b)) || (operation >= MAX && SAME(left, right)))
        return folded_value(left);
    if (!knows_right || !tn_value_real(u, left, &a) || isnan(a))
        return NOT_FOLDED;
    return folded_real(u, op, compute(operation, a, b));
}

/* float_negate() */
static Folded fold_negate(const Unit *u, OpId op, const Call *call, uint32_t result)
{
    (void)call, (void)result;
    if (!op_maps(u, op, 1))
        return NOT_FOLDED;
    ValueId operand = op_operand(u, op, 0);
    double real = 0;
    if (defining_hook(u, operand, 1)->fold == fold_negate)
        return folded_value(op_operand(u, value_defining_op(u, operand), 0));
    return tn_value_real(u, operand, &real) ? folded_real(u, op, -real) : NOT_FOLDED;
}

/* A predicate that starts with "u" also holds if an operand is a NaN. */
static bool compares(Text predicate, double a, double b)
{
    if (isnan(a) || isnan(b))
        return *predicate.at == 'u';
    if (text_is(predicate, "ord") || text_is(predicate, "uno"))
        return *predicate.at == 'o';
    return relation_holds(predicate.at + 1, a < b ? -1 : a > b);
}

/* float_compare() */
static Folded fold_compare(const Unit *u, OpId op, const Call *call, uint32_t result)
{
    (void)call;
    Text predicate = predicate_of(u, op);
    const Type *type = op_result_type(u, op, result);
    if (text_is(predicate, "true") || text_is(predicate, "false"))
        return folded_integer(u, type, *predicate.at == 't');
    double a = 0, b = 0;
    if (!op_maps(u, op, 2) || predicate.size != 3 || !tn_value_real(u, op_operand(u, op, 0), &a) ||
        !tn_value_real(u, op_operand(u, op, 1), &b))
        return NOT_FOLDED;
    return folded_integer(u, type, compares(predicate, a, b));
}

/* float_cast([rounding]): to another width, unless the attribute names a way to round. */
static Folded fold_cast(const Unit *u, OpId op, const Call *call, uint32_t result)
{
    (void)result;
    double real = 0;
    if (!op_maps(u, op, 1) || named_attr(u, op, call, 0) ||
        !tn_value_real(u, op_operand(u, op, 0), &real))
        return NOT_FOLDED;
    return folded_real(u, op, real);
}

const Hook tn_fold_float_hooks[] = {
    {"float_add", .fold = fold_float, .variant = ADD},
    {"float_sub", .fold = fold_float, .variant = SUB},
    {"float_mul", .fold = fold_float, .variant = MUL},
    {"float_div", .fold = fold_float, .variant = DIV},
    {"float_max", .fold = fold_float, .variant = MAX},
    {"float_min", .fold = fold_float, .variant = MIN},
    {"float_negate", .fold = fold_negate},
    {"float_compare", .fold = fold_compare},
    {"float_cast", .fold = fold_cast},
    {0},
};
