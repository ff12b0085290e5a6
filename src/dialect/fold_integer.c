/* fold_integer.c: integer arithmetic and comparisons, on an op's two operands. What is undefined
 * or poison, such as a division by zero or a shift by the width, is left as it is. */
#include "dialect/fold.h"

typedef enum {
    ADD,
    SUB,
    MUL,
    AND,
    OR,
    XOR,
    SMAX,
    SMIN,
    UMAX,
    UMIN,
    SHL,
    SSHR,
    USHR,
    UDIV,
    UCEILDIV,
    UREM,
    SDIV,
    SCEILDIV,
    SFLOORDIV,
    SREM,
} Operation;

static bool is_defined(Operation operation, Integer a, Integer b)
{
    bool overflows = integer_signed(b) == -1 && a.bits == (uint64_t)1 << (a.width - 1);
    if (operation >= UDIV)
        return b.bits && !(operation >= SDIV && overflows);
    return operation < SHL || b.bits < a.width;
}

static uint64_t compute(Operation operation, Integer a, Integer b)
{
    uint64_t x = a.bits, y = b.bits;
    int64_t s = integer_signed(a), t = integer_signed(b);
    switch (operation) {
    case ADD:
        return x + y;
    case SUB:
        return x - y;
    case MUL:
        return x * y;
    case AND:
        return x & y;
    case OR:
        return x | y;
    case XOR:
        return x ^ y;
    case SMAX:
        return s > t ? x : y;
    case SMIN:
        return s < t ? x : y;
    case UMAX:
        return x > y ? x : y;
    case UMIN:
        return x < y ? x : y;
    case SHL:
        return x << y;
    case SSHR:
        return s < 0 ? ~(~(uint64_t)s >> y) : x >> y;
    case USHR:
        return x >> y;
    case UDIV:
        return x / y;
    case UCEILDIV:
        return x / y + (x % y != 0);
    case UREM:
        return x % y;
    case SDIV:
        return (uint64_t)(s / t);
    case SCEILDIV:
        return (uint64_t)(s / t + (s % t && (s < 0) == (t < 0)));
    case SFLOORDIV:
        return (uint64_t)(s / t - (s % t && (s < 0) != (t < 0)));
    case SREM:
        return (uint64_t)(s % t);
    }
    return 0;
}

static Integer narrowed(Integer x)
{
    return integer_of(x.bits, 32);
}

static Folded fold_constants(const Unit *u, const Type *type, const Call *call, Integer a,
                             Integer b)
{
    Operation operation = call->hook->variant;
    if (!is_defined(operation, a, b))
        return NOT_FOLDED;
    uint64_t bits = compute(operation, a, b);
    if (is_portable(call) &&
        (!is_defined(operation, narrowed(a), narrowed(b)) ||
         (uint32_t)compute(operation, narrowed(a), narrowed(b)) != (uint32_t)bits))
        return NOT_FOLDED;
    return folded_integer(u, type, bits);
}

#define ONE_OF(operation, set) (((set) >> (operation)) & 1)

/* Whether `x op b` is x for every x. */
static bool is_neutral(Operation operation, Integer b)
{
    enum {
        OF_ZERO =
            1 << ADD | 1 << SUB | 1 << OR | 1 << XOR | 1 << UMAX | 1 << SHL | 1 << SSHR | 1 << USHR,
        OF_ONE = 1 << MUL | 1 << UDIV | 1 << UCEILDIV | 1 << SDIV | 1 << SCEILDIV | 1 << SFLOORDIV,
        OF_ALL_ONES = 1 << AND | 1 << UMIN,
    };
    return (b.bits == 0 && ONE_OF(operation, OF_ZERO)) ||
           (b.bits == 1 && ONE_OF(operation, OF_ONE)) ||
           (integer_signed(b) == -1 && ONE_OF(operation, OF_ALL_ONES));
}

/* Whether `x op b` is b for every x. */
static bool is_absorbing(Operation operation, Integer b)
{
    return (b.bits == 0 && ONE_OF(operation, 1 << MUL | 1 << AND | 1 << UMIN)) ||
           (integer_signed(b) == -1 && ONE_OF(operation, 1 << OR | 1 << UMAX));
}

static Folded fold_integer(const Unit *u, OpId op, const Call *call, uint32_t result);

/* x, if the value is `x op y`, or `y op x` where that is the same. */
static ValueId operand_beside(const Unit *u, ValueId value, Operation operation, ValueId y)
{
    const Hook *hook = defining_hook(u, value, 2);
    if (hook->fold != fold_integer || hook->variant != (int)operation)
        return (ValueId){0};
    OpId op = value_defining_op(u, value);
    if (SAME(op_operand(u, op, 1), y))
        return op_operand(u, op, 0);
    return operation != SUB && SAME(op_operand(u, op, 0), y) ? op_operand(u, op, 1) : (ValueId){0};
}

/* (x + y) - y, (x - y) + y and (x ^ y) ^ y are all x. */
static ValueId undone(const Unit *u, Operation operation, ValueId left, ValueId right)
{
    if (operation == SUB)
        return operand_beside(u, left, ADD, right);
    if (operation != ADD && operation != XOR)
        return (ValueId){0};
    Operation inverse = operation == ADD ? SUB : XOR;
    ValueId found = operand_beside(u, left, inverse, right);
    return EXISTS(found) ? found : operand_beside(u, right, inverse, left);
}

/* int_add(["portable"]) and its like. */
static Folded fold_integer(const Unit *u, OpId op, const Call *call, uint32_t result)
{
    if (!op_maps(u, op, 2) || op_operand_type(u, op, 0) != op_operand_type(u, op, 1))
        return NOT_FOLDED;
    Operation operation = call->hook->variant;
    ValueId left = op_operand(u, op, 0), right = op_operand(u, op, 1);
    const Type *type = op_result_type(u, op, result);
    Integer a, b;
    if (tn_value_integer(u, right, &b)) {
        if (is_neutral(operation, b) || is_absorbing(operation, b))
            return folded_value(is_neutral(operation, b) ? left : right);
        if (b.bits == 1 && (operation == UREM || operation == SREM))
            return folded_integer(u, type, 0);
        if (tn_value_integer(u, left, &a))
            return fold_constants(u, type, call, a, b);
    }
    if (!SAME(left, right))
        return folded_value(undone(u, operation, left, right));
    if (operation == SUB || operation == XOR)
        return folded_integer(u, type, 0);
    return operation >= AND && operation <= UMIN ? folded_value(left) : NOT_FOLDED;
}

/* The predicate is "eq" or "ne", or a relation after "s" or "u". */
static bool compares(Text predicate, Integer a, Integer b)
{
    bool is_less = *predicate.at == 's' ? integer_signed(a) < integer_signed(b) : a.bits < b.bits;
    return relation_holds(predicate.at + predicate.size - 2, is_less ? -1 : a.bits != b.bits);
}

/* int_compare(["portable"]) */
static Folded fold_compare(const Unit *u, OpId op, const Call *call, uint32_t result)
{
    Text predicate = predicate_of(u, op);
    if (!op_maps(u, op, 2) || predicate.size < 2)
        return NOT_FOLDED;
    ValueId left = op_operand(u, op, 0), right = op_operand(u, op, 1);
    Integer a = {0, 1}, b = a;
    if (!SAME(left, right) && !(tn_value_integer(u, left, &a) && tn_value_integer(u, right, &b)))
        return NOT_FOLDED;
    bool holds = compares(predicate, a, b);
    if (is_portable(call) && holds != compares(predicate, narrowed(a), narrowed(b)))
        return NOT_FOLDED;
    return folded_integer(u, op_result_type(u, op, result), holds);
}

static int logic_table(const Unit *u, OpId op, const Call *call)
{
    (void)u, (void)op;
    return call->hook->variant == AND  ? TRUTH_BOTH
           : call->hook->variant == OR ? TRUTH_EITHER
                                       : TRUTH_DIFFER;
}

static int equality_table(const Unit *u, OpId op, const Call *call)
{
    (void)call;
    Text predicate = predicate_of(u, op);
    return text_is(predicate, "eq")   ? TRUTH_SAME
           : text_is(predicate, "ne") ? TRUTH_DIFFER
                                      : NO_TRUTH_TABLE;
}

const Hook tn_fold_integer_hooks[] = {
    {"int_add", .fold = fold_integer, .arithmetic = ARITHMETIC_ADD, .variant = ADD},
    {"int_sub", .fold = fold_integer, .arithmetic = ARITHMETIC_SUBTRACT, .variant = SUB},
    {"int_mul", .fold = fold_integer, .arithmetic = ARITHMETIC_MULTIPLY, .variant = MUL},
    {"int_and", .fold = fold_integer, .truth_table = logic_table, .variant = AND},
    {"int_or", .fold = fold_integer, .truth_table = logic_table, .variant = OR},
    {"int_xor", .fold = fold_integer, .truth_table = logic_table, .variant = XOR},
    {"int_smax", .fold = fold_integer, .arithmetic = ARITHMETIC_MAX, .variant = SMAX},
    {"int_smin", .fold = fold_integer, .arithmetic = ARITHMETIC_MIN, .variant = SMIN},
    {"int_umax", .fold = fold_integer, .variant = UMAX},
    {"int_umin", .fold = fold_integer, .arithmetic = ARITHMETIC_UNSIGNED_MIN, .variant = UMIN},
    {"int_shl", .fold = fold_integer, .variant = SHL},
    {"int_sshr", .fold = fold_integer, .variant = SSHR},
    {"int_ushr", .fold = fold_integer, .variant = USHR},
    {"int_udiv", .fold = fold_integer, .variant = UDIV},
    {"int_uceildiv", .fold = fold_integer, .variant = UCEILDIV},
    {"int_urem", .fold = fold_integer, .arithmetic = ARITHMETIC_UNSIGNED_REMAINDER,
     .variant = UREM},
    {"int_sdiv", .fold = fold_integer, .variant = SDIV},
    {"int_sceildiv", .fold = fold_integer, .variant = SCEILDIV},
    {"int_sfloordiv", .fold = fold_integer, .variant = SFLOORDIV},
    {"int_srem", .fold = fold_integer, .variant = SREM},
    {"int_compare", .fold = fold_compare, .truth_table = equality_table},
    {0},
};
