/* memref.c: the syntax and checks of the memref dialect's globals and transfers. */
#include "dialect/common.h"

static bool is_static_memref(const Type *type)
{
    return type->kind == TYPE_MEMREF && !tn_dynamic_size_count(type);
}

static const Type *tensor_like(Context *ctx, const Type *memref)
{
    return tn_shaped_type(ctx, TYPE_TENSOR, memref->type, memref->ints, type_rank(memref));
}

/* memref_contents(type, value): type ('=' ('uninitialized' | elements))? */
static bool parse_contents(Parser *p, Draft *d, const Call *call)
{
    const char *start = p->at;
    const Type *type = *draft_attr(d, call, 0) = tn_parse_type(p);
    if (!type || !accept_char(p, '='))
        return type;
    if (!is_static_memref(type))
        return tn_parse_error(p, start, "a global needs a memref of fixed shape");
    return (*draft_attr(d, call, 1) = accept_token(p, "uninitialized")
                                          ? tn_unit_attr(p->ctx)
                                          : tn_parse_attr_of_type(p, tensor_like(p->ctx, type)));
}

static void print_contents(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const Attr *value = call_attr(u, op, call, 1);
    tn_print_type(p, call_attr(u, op, call, 0));
    if (!value)
        return;
    print(p, " = ");
    if (value->kind == ATTR_UNIT)
        print(p, "uninitialized");
    else
        tn_print_attr_without_type(p, value);
}

static bool contents_fit(const Unit *u, OpId op, const Call *call)
{
    const Attr *value = call_attr(u, op, call, 1);
    return !value || value->kind == ATTR_UNIT ||
           (value->kind == ATTR_ELEMENTS &&
            value->type == tensor_like(u->ctx, call_attr(u, op, call, 0)));
}

static bool fills(const Attr *elements, const Type *memref)
{
    const Type *type = elements->type;
    return type_is_ranked(type) && tn_same_shape(type, memref) &&
           types_match(type->type, memref->type);
}

static bool verify_contents(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *type = call_attr(u, op, call, 0);
    const Attr *value = call_attr(u, op, call, 1);
    if (!is_static_memref(type))
        return tn_verify_error(v, u, op, "needs a memref of fixed shape, but has %s",
                               spell(v, type));
    return !value || value->kind == ATTR_UNIT || value->kind == ATTR_OPAQUE ||
           (value->kind == ATTR_ELEMENTS && fills(value, type)) ||
           tn_verify_error(v, u, op, "needs elements that fill %s", spell(v, type));
}

/* memref_names_global(symbol, result) */
static bool verify_names_global(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *name = call_attr(u, op, call, 0);
    OpRef global = {0};
    if (!tn_verify_symbol(v, u, op, name, &global))
        return false;
    if (!EXISTS(global.op))
        return true;
    if (!text_is(op_def(global.unit, global.op)->name, "memref.global"))
        return tn_verify_error(v, u, op, "refers to %s, which is not a global", spell(v, name));
    /* A global further down has not been verified yet. */
    const Attr *type = tn_op_attr_named(global.unit, global.op, "type");
    return !attr_is_type(type) || types_match(type, call_type(u, op, call, 1)) ||
           tn_verify_error(v, u, op, "must have the type of its global, %s", spell(v, type));
}

/* memref_transfer(operands): place ',' place ',' count ',' place (',' value ',' value)? ':' types
 * The places are the source, the target and the tag, and only they are given types. */
enum { SOURCE, TARGET, TAG, PLACE_COUNT, STRIDE_OPERANDS = 2 };

typedef struct {
    uint32_t places[PLACE_COUNT]; /* the operand that holds each memref */
    uint32_t end;                 /* of the tag's indices */
} Transfer;

/* place ::= value '[' values ']' */
static bool parse_place(Parser *p, DraftGroup *group)
{
    return tn_parse_operand(p, group, NULL) && tn_parse_enclosed_values(p, "[]", &group->refs);
}

static bool parse_transfer(Parser *p, Draft *d, const Call *call)
{
    DraftGroup *group = draft_operands(d, call, 0);
    uint32_t places[PLACE_COUNT];
    for (uint32_t i = 0; i < PLACE_COUNT; i++) {
        if (i == TAG && !(expect_char(p, ',') && tn_parse_operand(p, group, NULL)))
            return false;
        places[i] = group->refs.count;
        if ((i != SOURCE && !expect_char(p, ',')) || !parse_place(p, group))
            return false;
    }
    while (accept_char(p, ','))
        tn_parse_operand(p, group, NULL);
    for (uint32_t i = 0; i < group->refs.count; i++)
        VEC_PUSH(p->arena, group->types, p->ctx->index_type);
    for (uint32_t i = 0; i < PLACE_COUNT && expect_char(p, i == SOURCE ? ':' : ','); i++)
        group->types.at[places[i]] = tn_parse_type(p);
    return !p->failed;
}

/* False unless the operands have the types, and the number, that a transfer needs. */
static bool read_transfer(const Unit *u, OpId op, Span operands, Transfer *transfer)
{
    uint32_t next = operands.first, end = operands.first + operands.count, indices = 0;
    for (uint32_t i = 0; i < PLACE_COUNT; i++) {
        next += i == TAG;
        if (next >= end || op_operand_type(u, op, next)->kind != TYPE_MEMREF)
            return false;
        transfer->places[i] = next;
        next += 1 + type_rank(op_operand_type(u, op, next));
    }
    transfer->end = next;
    for (uint32_t i = operands.first; i < end; i++)
        indices += op_operand_type(u, op, i)->kind == TYPE_INDEX;
    return indices + PLACE_COUNT == operands.count &&
           (next == end || next + STRIDE_OPERANDS == end);
}

static void print_place(Printer *p, const Unit *u, OpId op, uint32_t place)
{
    tn_print_value(p, u, op_operand(u, op, place));
    Span indices = {place + 1, type_rank(op_operand_type(u, op, place))};
    tn_print_enclosed(p, u, op, "[", indices, ']');
}

static void print_transfer(Printer *p, const Unit *u, OpId op, const Call *call)
{
    Span operands = call_span(u, op, call, 0);
    Transfer transfer = {0};
    read_transfer(u, op, operands, &transfer);
    for (uint32_t i = 0; i < PLACE_COUNT; i++) {
        print_separator(p, i);
        if (i == TAG) {
            tn_print_value(p, u, op_operand(u, op, transfer.places[TAG] - 1));
            print(p, ", ");
        }
        print_place(p, u, op, transfer.places[i]);
    }
    if (span_holds(operands, transfer.end)) {
        print(p, ", ");
        tn_print_operands(p, u, op, (Span){transfer.end, STRIDE_OPERANDS});
    }
    for (uint32_t i = 0; i < PLACE_COUNT; i++) {
        print(p, i == SOURCE ? " : " : ", ");
        tn_print_type(p, op_operand_type(u, op, transfer.places[i]));
    }
}

static bool verify_transfer(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    return read_transfer(u, op, call_span(u, op, call, 0), &(Transfer){0}) ||
           tn_verify_error(v, u, op,
                           "needs an indexed source and target, a count, an indexed tag, and "
                           "either two operands for a stride or none");
}

const Hook tn_memref_hooks[] = {
    {"memref_contents", parse_contents, print_contents, contents_fit, .verify = verify_contents},
    {"memref_names_global", .verify = verify_names_global, .looks_around = true},
    {"memref_transfer", parse_transfer, print_transfer, .verify = verify_transfer},
    {0},
};
