/* llvm.c: the llvm dialect's instructions: aggregates, addresses, memory and branches. */
#include "dialect/common.h"
#include "dialect/llvm_types.h"

/* llvm_ptr(space): a pointer into that address space, or with no argument the default one. */
static const Type *pointer_type(Context *ctx, const Attr *const *args)
{
    return tn_llvm_pointer_type(ctx, attr_is(args[0], ATTR_INTEGER) ? args[0]->number : 0);
}

/* llvm_token() */
static const Type *token_type(Context *ctx, const Attr *const *args)
{
    (void)args;
    return tn_llvm_type(ctx, (LlvmParts){.kind = LLVM_TOKEN});
}

/* llvm_member(aggregate, position): the type found there. */
static const Type *member_type(Context *ctx, const Attr *const *args)
{
    const Type *type = attr_is(args[1], ATTR_DENSE_ARRAY) ? args[0] : NULL;
    for (uint32_t i = 0; type && i < args[1]->int_count; i++)
        type = tn_llvm_member(ctx, type, args[1]->ints[i]);
    return type;
}

/* In a format, it checks that the position exists. Unread text may hold any member. */
static bool verify_member(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *args[] = {call_type(u, op, call, 0), call_attr(u, op, call, 1)};
    return args[0]->flags & ATTR_LOOSE || member_type(v->ctx, args) ||
           tn_verify_error(v, u, op, "has a position that is not inside %s", spell(v, args[0]));
}

static bool member_fits(const Unit *u, OpId op, const Call *call)
{
    const Attr *args[] = {call_type(u, op, call, 0), call_attr(u, op, call, 1)};
    return !(args[0]->flags & ATTR_LOOSE) || member_type(u->ctx, args);
}

/* llvm_shuffled(vector, mask): as long as the mask. */
static const Type *shuffled_type(Context *ctx, const Attr *const *args)
{
    const Type *vector = args[0];
    if (vector->kind != TYPE_VECTOR || type_rank(vector) != 1 ||
        !attr_is(args[1], ATTR_DENSE_ARRAY) || !args[1]->int_count)
        return NULL;
    Attr key = *vector;
    key.ints = (int64_t[]){args[1]->int_count, vector_is_scalable(vector, 0)};
    return tn_intern(ctx, &key);
}

static bool shuffled_fits(const Unit *u, OpId op, const Call *call)
{
    return type_rank(call_type(u, op, call, 0)) == 1 && call_attr(u, op, call, 1)->int_count;
}

/* llvm_exchanged(value): the old value, and whether it was replaced. */
static const Type *exchanged_type(Context *ctx, const Attr *const *args)
{
    const Type *members[] = {args[0], ctx->bool_type};
    return tn_llvm_type(ctx, (LlvmParts){LLVM_STRUCT, .items = {members, 2, 2}});
}

/* llvm_pointer(value): it is a pointer, or a vector of them. */
static bool verify_pointer(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *type = call_type(u, op, call, 0), *element = type_element(type);
    return llvm_kind(element) == LLVM_POINTER || element->kind == TYPE_OPAQUE ||
           tn_verify_error(v, u, op, "'%.*s' must be a pointer, but is %s",
                           TEXT_ARG(call_part(call, 0).name), spell(v, type));
}

/* llvm_scoped(syncscope, ordering): only an atomic access has a scope. */
static bool verify_scoped(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *ordering = call_attr(u, op, call, 1);
    return !call_attr(u, op, call, 0) || (ordering && ordering->number) ||
           tn_verify_error(v, u, op, "has a 'syncscope', but is not atomic");
}

/* llvm_indices(values, constants): `%a, 1`. This constant marks the place of a value. */
#define VALUE_INDEX INT32_MIN

static bool parse_indices(Parser *p, Draft *d, const Call *call)
{
    Ints constants = {0};
    do {
        const char *at = p->at;
        int64_t index = VALUE_INDEX;
        if (peek_char(p, '%'))
            tn_parse_operand(p, draft_operands(d, call, 0), NULL);
        else if (tn_parse_integer(p, &index) && (index <= VALUE_INDEX || index > INT32_MAX))
            return tn_parse_error(p, at, "a constant index must fit in 32 bits");
        VEC_PUSH(p->arena, constants, index);
    } while (accept_char(p, ','));
    *draft_attr(d, call, 1) =
        tn_integers_attr(p->ctx, p->ctx->i32_type, constants.at, constants.count);
    return !p->failed;
}

static void print_indices(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const Attr *constants = call_attr(u, op, call, 1);
    uint32_t next = call_span(u, op, call, 0).first;
    for (uint32_t i = 0; i < constants->int_count; i++) {
        print_separator(p, i);
        if (constants->ints[i] == VALUE_INDEX)
            tn_print_value(p, u, op_operand(u, op, next++));
        else
            tn_print_integer(p, constants->ints[i]);
    }
}

static bool indices_fit(const Unit *u, OpId op, const Call *call)
{
    return call_attr(u, op, call, 1)->int_count;
}

static bool verify_indices(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *constants = call_attr(u, op, call, 1);
    uint32_t places = 0, values = call_span(u, op, call, 0).count;
    for (uint32_t i = 0; i < constants->int_count; i++)
        places += constants->ints[i] == VALUE_INDEX;
    return places == values ||
           tn_verify_error(v, u, op, "has %u dynamic indices, but places for %u", values, places);
}

/* llvm_steps(element, constants): each index after the first goes one level into the element. */
static bool verify_steps(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *type = call_attr(u, op, call, 0);
    const Attr *constants = call_attr(u, op, call, 1);
    for (uint32_t i = 1; i < constants->int_count && type->kind != TYPE_OPAQUE; i++) {
        const Type *inner = llvm_kind(type) == LLVM_ARRAY ? llvm_array_element(type)
                            : type->kind == TYPE_VECTOR
                                ? type->type
                                : tn_llvm_member(v->ctx, type, constants->ints[i]);
        if (!inner)
            return tn_verify_error(v, u, op, "has an index #%u that names no member of %s", i,
                                   spell(v, type));
        type = inner;
    }
    return true;
}

/* llvm_alignment(): MLIR drops an alignment of 0 from the dictionary that comes before. */
static bool is_zero(const Attr *attr)
{
    return attr_is(attr, ATTR_INTEGER) && !attr->number;
}

static bool parse_alignment(Parser *p, Draft *d, const Call *call)
{
    (void)p, (void)call;
    int index = tn_def_find(d->def, REF_ATTR, text_of("alignment"));
    if (index >= 0 && is_zero(d->attrs[index]))
        d->attrs[index] = NULL;
    return true;
}

static bool alignment_fits(const Unit *u, OpId op, const Call *call)
{
    (void)call;
    return !is_zero(tn_op_attr_named(u, op, "alignment"));
}

/* llvm_targets(successors, operands, sizes): `^a, ^b(%x : t)`, or nothing. */
static bool parse_targets(Parser *p, Draft *d, const Call *call)
{
    DraftGroup *operands = draft_operands(d, call, 1);
    Ints sizes = {0};
    for (bool more = peek_char(p, '^'); more; more = accept_char(p, ',')) {
        uint32_t before = operands->refs.count;
        tn_parse_successor_and_operands(p, d, operands);
        VEC_PUSH(p->arena, sizes, operands->refs.count - before);
    }
    *draft_attr(d, call, 2) = tn_sizes_attr(p->ctx, sizes.at, sizes.count);
    return !p->failed;
}

static void print_targets(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const Attr *sizes = call_attr(u, op, call, 2);
    Span operands = {call_span(u, op, call, 1).first, 0};
    for (uint32_t i = 0; i < sizes->int_count; i++) {
        print_separator(p, i);
        operands = (Span){operands.first + operands.count, (uint32_t)sizes->ints[i]};
        tn_print_successor(p, u, op, i, operands);
    }
}

/* llvm_clauses(values): `(catch %a : t) (filter %b : u)`. The type decides the keyword. */
static bool parse_clauses(Parser *p, Draft *d, const Call *call)
{
    DraftGroup *values = draft_operands(d, call, 0);
    while (accept_char(p, '(')) {
        if (!accept_token(p, "catch") && !accept_token(p, "filter"))
            return tn_parse_expected(p, "'catch' or 'filter'");
        tn_parse_operand(p, values, NULL);
        VEC_PUSH(p->arena, values->types, tn_parse_colon_type(p));
        expect_char(p, ')');
    }
    return !p->failed;
}

static void print_clauses(Printer *p, const Unit *u, OpId op, const Call *call)
{
    Span values = call_span(u, op, call, 0);
    for (uint32_t i = 0; i < values.count; i++) {
        const Type *type = op_operand_type(u, op, values.first + i);
        print(p, i ? " (" : "(");
        print(p, llvm_kind(type) == LLVM_ARRAY ? "filter " : "catch ");
        tn_print_value(p, u, op_operand(u, op, values.first + i));
        print(p, " : ");
        tn_print_type(p, type);
        print_char(p, ')');
    }
}

const Hook tn_llvm_hooks[] = {
    {"llvm_ptr", .type = pointer_type},
    {"llvm_token", .type = token_type},
    {"llvm_member", .type = member_type, .fits = member_fits, .verify = verify_member},
    {"llvm_shuffled", .type = shuffled_type, .fits = shuffled_fits},
    {"llvm_exchanged", .type = exchanged_type},
    {"llvm_pointer", .verify = verify_pointer},
    {"llvm_scoped", .verify = verify_scoped},
    {"llvm_indices", parse_indices, print_indices, indices_fit, .verify = verify_indices},
    {"llvm_steps", .verify = verify_steps},
    {"llvm_alignment", .parse = parse_alignment, .fits = alignment_fits},
    {"llvm_targets", .parse = parse_targets, .print = print_targets},
    {"llvm_clauses", .parse = parse_clauses, .print = print_clauses},
    {0},
};
