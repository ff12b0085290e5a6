/* scalar.c: hooks for the dialects that compute on numbers: arith, index and complex. */
#include "dialect/common.h"

/* arith_literal(value, result): an attribute with its type, which is also the result's. */
static bool parse_literal(Parser *p, Draft *d, const Call *call)
{
    return (*draft_attr(d, call, 0) = tn_parse_attr(p));
}

static void print_literal(Printer *p, const Unit *u, OpId op, const Call *call)
{
    tn_print_attr(p, call_attr(u, op, call, 0));
}

/* A dialect's attribute may keep its type inside text that is never read. */
static bool literal_fits(const Unit *u, OpId op, const Call *call)
{
    return call_attr(u, op, call, 0)->type;
}

static bool verify_literal(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *value = call_attr(u, op, call, 0);
    const Type *type = call_type(u, op, call, 1);
    if (value->kind != ATTR_INTEGER && value->kind != ATTR_FLOAT && value->kind != ATTR_ELEMENTS &&
        value->kind != ATTR_OPAQUE)
        return tn_verify_error(v, u, op, "needs a number or elements, but has %s", spell(v, value));
    return type->kind != TYPE_INTEGER || type_is_signless(type) ||
           tn_verify_error(v, u, op, "needs a signless integer, but has %s", spell(v, type));
}

/* arith_select_types(condition, result): the result's type, after the condition's if not i1. */
static bool parse_select_types(Parser *p, Draft *d, const Call *call)
{
    const Type *condition = tn_integer_type(p->ctx, 1), *result = tn_parse_type(p);
    if (result && accept_char(p, ',')) {
        condition = result;
        result = tn_parse_type(p);
    }
    if (!result)
        return false;
    VEC_PUSH(p->arena, draft_operands(d, call, 0)->types, condition);
    VEC_PUSH(p->arena, *draft_results(d, call, 1), result);
    return true;
}

static void print_select_types(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const Type *condition = call_type(u, op, call, 0);
    if (type_is_shaped(condition)) {
        tn_print_type(p, condition);
        print(p, ", ");
    }
    tn_print_type(p, call_type(u, op, call, 1));
}

static const Type *call_element(const Unit *u, OpId op, const Call *call, uint32_t arg)
{
    return type_element(call_type(u, op, call, arg));
}

/* arith_wider(wide, narrow): compares the bits in their elements. */
static bool verify_wider(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *wide = call_element(u, op, call, 0), *narrow = call_element(u, op, call, 1);
    return wide->number > narrow->number ||
           tn_verify_error(v, u, op, "needs %s to be wider than %s", spell(v, wide),
                           spell(v, narrow));
}

/* same_width(a, b): of their elements. */
static bool verify_same_width(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *a = call_element(u, op, call, 0), *b = call_element(u, op, call, 1);
    return a->number == b->number ||
           tn_verify_error(v, u, op, "needs %s to be as wide as %s", spell(v, a), spell(v, b));
}

/* one_is_index(a, b): one has index elements, and the other does not. */
static bool verify_one_is_index(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *a = call_element(u, op, call, 0), *b = call_element(u, op, call, 1);
    return (a->kind == TYPE_INDEX) != (b->kind == TYPE_INDEX) ||
           tn_verify_error(v, u, op, "casts between index and an integer, but has %s and %s",
                           spell(v, a), spell(v, b));
}

/* complex_part(complex): the type of its real and imaginary parts. */
static const Type *part_type(Context *ctx, const Attr *const *args)
{
    (void)ctx;
    return attr_is(args[0], TYPE_COMPLEX) ? args[0]->type : NULL;
}

/* complex_parts(array, complex) */
static bool verify_parts(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *parts = call_attr(u, op, call, 0);
    const Type *wanted = call_type(u, op, call, 1)->type;
    bool agree = parts->item_count == 2;
    for (uint32_t i = 0; agree && i < parts->item_count; i++)
        agree = parts->items[i]->type && types_match(parts->items[i]->type, wanted);
    return agree || tn_verify_error(v, u, op, "needs two numbers of type %s", spell(v, wanted));
}

const Hook tn_scalar_hooks[] = {
    {"arith_literal", parse_literal, print_literal, literal_fits, .verify = verify_literal},
    {"arith_select_types", .parse = parse_select_types, .print = print_select_types},
    {"arith_wider", .verify = verify_wider},
    {"same_width", .verify = verify_same_width},
    {"one_is_index", .verify = verify_one_is_index},
    {"complex_part", .type = part_type},
    {"complex_parts", .verify = verify_parts},
    {0},
};
