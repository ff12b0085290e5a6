/* print_affine.c: affine expressions, with only the parentheses that keep their shape. */
#include "text/print_internal.h"

typedef enum { BINDS_CONSTRAINT, BINDS_SUM, BINDS_PRODUCT, BINDS_FACTOR } Binding;

static const struct {
    const char *text;
    Binding binding;
} OPERATORS[] = {
    [AFFINE_ADD] = {" + ", BINDS_SUM},
    [AFFINE_SUBTRACT] = {" - ", BINDS_SUM},
    [AFFINE_MULTIPLY] = {" * ", BINDS_PRODUCT},
    [AFFINE_MOD] = {" mod ", BINDS_PRODUCT},
    [AFFINE_FLOORDIV] = {" floordiv ", BINDS_PRODUCT},
    [AFFINE_CEILDIV] = {" ceildiv ", BINDS_PRODUCT},
    [AFFINE_AT_LEAST] = {" >= ", BINDS_CONSTRAINT},
    [AFFINE_AT_MOST] = {" <= ", BINDS_CONSTRAINT},
    [AFFINE_EQUAL] = {" == ", BINDS_CONSTRAINT},
};

static void print_input(Printer *p, bool is_symbol, int64_t position, const AffineLeaves *leaves)
{
    if (!leaves->unit) {
        print_char(p, is_symbol ? 's' : 'd');
        tn_print_integer(p, position);
        return;
    }
    print(p, is_symbol ? "symbol(" : "");
    tn_print_value(p, leaves->unit, (is_symbol ? leaves->symbols : leaves->dims)[position].value);
    print(p, is_symbol ? ")" : "");
}

static void print_expr(Printer *p, const Attr *expr, const AffineLeaves *leaves, Binding least)
{
    if (expr->kind == AFFINE_CONSTANT) {
        tn_print_integer(p, expr->number);
    } else if (expr->kind == AFFINE_DIM || expr->kind == AFFINE_SYMBOL) {
        print_input(p, expr->kind == AFFINE_SYMBOL, expr->number, leaves);
    } else if (expr->kind == AFFINE_NEGATE) {
        print_char(p, '-');
        print_expr(p, expr->items[0], leaves, BINDS_FACTOR);
    } else {
        Binding binding = OPERATORS[expr->kind].binding;
        print(p, binding < least ? "(" : "");
        print_expr(p, expr->items[0], leaves, binding);
        print(p, OPERATORS[expr->kind].text);
        print_expr(p, expr->items[1], leaves, binding + 1);
        print(p, binding < least ? ")" : "");
    }
}

void tn_print_affine_expr(Printer *p, const Attr *expr, AffineLeaves leaves)
{
    print_expr(p, expr, &leaves, BINDS_CONSTRAINT);
}

static void print_inputs(Printer *p, bool are_symbols, uint32_t count)
{
    print_char(p, are_symbols ? '[' : '(');
    for (uint32_t i = 0; i < count; i++) {
        print_separator(p, i);
        print_input(p, are_symbols, i, &(AffineLeaves){0});
    }
    print_char(p, are_symbols ? ']' : ')');
}

void tn_print_bare_map(Printer *p, const Attr *attr)
{
    print_inputs(p, false, map_dim_count(attr));
    if (map_symbol_count(attr))
        print_inputs(p, true, map_symbol_count(attr));
    print(p, attr->kind == ATTR_MAP ? " -> (" : " : (");
    for (uint32_t i = 0; i < attr->item_count; i++) {
        print_separator(p, i);
        tn_print_affine_expr(p, attr->items[i], (AffineLeaves){0});
    }
    print_char(p, ')');
}

void tn_print_map_or_set(Printer *p, const Attr *attr)
{
    print(p, attr->kind == ATTR_MAP ? "affine_map<" : "affine_set<");
    tn_print_bare_map(p, attr);
    print_char(p, '>');
}
