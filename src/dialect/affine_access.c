/* affine_access.c: the affine ops that access memory, as in %buffer[%i + 1, symbol(%n)]. */
#include "dialect/affine_map.h"

static const Attr *parse_subscript_map(Parser *p, ValueRefs *operands)
{
    AffineValueMap map = {0};
    return tn_parse_value_exprs(p, "[]", &map) ? tn_finish_value_map(p, &map, operands) : NULL;
}

/* The map's operands follow the buffer, which is the op's operand at `place`. */
static void print_element(Printer *p, const Unit *u, OpId op, uint32_t place, const Attr *map)
{
    tn_print_value(p, u, op_operand(u, op, place));
    print_char(p, '[');
    tn_print_value_exprs(p, u, op, map, place + 1, (Span){0, map->item_count});
    print_char(p, ']');
}

/* affine_subscripts(memref, indices, map) */
enum { MEMREF, INDICES, MAP };

static bool parse_subscripts(Parser *p, Draft *d, const Call *call)
{
    if (!tn_parse_operand(p, draft_operands(d, call, MEMREF), NULL))
        return false;
    *draft_attr(d, call, MAP) = parse_subscript_map(p, &draft_operands(d, call, INDICES)->refs);
    return !p->failed;
}

static void print_subscripts(Printer *p, const Unit *u, OpId op, const Call *call)
{
    print_element(p, u, op, call_span(u, op, call, MEMREF).first, call_attr(u, op, call, MAP));
}

static bool subscripts_fit(const Unit *u, OpId op, const Call *call)
{
    return tn_value_map_fits(u, op, call_attr(u, op, call, MAP),
                             call_span(u, op, call, INDICES).first);
}

static bool verify_subscripts(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *map = call_attr(u, op, call, MAP);
    const Type *type = call_type(u, op, call, MEMREF);
    if (map->item_count != type_rank(type))
        return tn_verify_error(v, u, op, "has %u subscripts, but %s has rank %u", map->item_count,
                               spell(v, type), type_rank(type));
    return tn_verify_map_inputs(v, u, op, map, call_span(u, op, call, INDICES).count);
}

/* affine_either(flag, "word if true", "word if false") */
static bool parse_either(Parser *p, Draft *d, const Call *call)
{
    Text word = peek_word(p), yes = call_part(call, 1).name, no = call_part(call, 2).name;
    if (!text_equal(word, yes) && !text_equal(word, no))
        return tn_parse_error(p, p->at, "expected '%.*s' or '%.*s'", TEXT_ARG(yes), TEXT_ARG(no));
    advance_to(p, word.at + word.size);
    *draft_attr(d, call, 0) = tn_integer_attr(p->ctx, p->ctx->bool_type, text_equal(word, yes));
    return true;
}

static void print_either(Printer *p, const Unit *u, OpId op, const Call *call)
{
    print_text(p, call_part(call, call_attr(u, op, call, 0)->number ? 1 : 2).name);
}

/* affine_transfer(operands, map...): for each map, a buffer and the map's operands; then a count
 * of elements; and then, if there are several buffers, maybe a stride and a count for each stride.
 *
 * transfer ::= (value '[' expressions ']' ',')+ values ':' types */
enum { FIRST_MAP = 1 };

static bool parse_transfer(Parser *p, Draft *d, const Call *call)
{
    DraftGroup *group = draft_operands(d, call, 0);
    for (uint32_t arg = FIRST_MAP; arg < call->args.count; arg++) {
        tn_parse_operand(p, group, NULL);
        *draft_attr(d, call, arg) = parse_subscript_map(p, &group->refs);
        expect_char(p, ',');
    }
    if (!tn_parse_values(p, &group->refs) || !expect_char(p, ':'))
        return false;
    VEC_EACH(const ValueRef, ref, group->refs)
        VEC_PUSH(p->arena, group->types, p->ctx->index_type);
    for (uint32_t arg = FIRST_MAP, place = 0; arg < call->args.count; arg++) {
        if (arg > FIRST_MAP)
            expect_char(p, ',');
        group->types.at[place] = tn_parse_type(p);
        place += 1 + map_input_count(*draft_attr(d, call, arg));
    }
    return !p->failed;
}

static void print_transfer(Printer *p, const Unit *u, OpId op, const Call *call)
{
    uint32_t place = 0;
    for (uint32_t arg = FIRST_MAP; arg < call->args.count; arg++) {
        print_element(p, u, op, place, call_attr(u, op, call, arg));
        print(p, ", ");
        place += 1 + map_input_count(call_attr(u, op, call, arg));
    }
    tn_print_operands(p, u, op, (Span){place, op_operand_count(u, op) - place});
    for (uint32_t i = 0; i < place; i++) {
        if (type_is_memref(op_operand_type(u, op, i))) {
            print(p, i ? ", " : " : ");
            tn_print_type(p, op_operand_type(u, op, i));
        }
    }
}

/* This syntax has no dictionary. */
static bool transfer_fits(const Unit *u, OpId op, const Call *call)
{
    for (uint32_t arg = FIRST_MAP, place = 0; arg < call->args.count; arg++) {
        const Attr *map = call_attr(u, op, call, arg);
        if (!tn_value_map_fits(u, op, map, place + 1))
            return false;
        place += 1 + map_input_count(map);
    }
    return !op_extra(u, op)->discardable;
}

static bool verify_transfer(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    uint32_t count = op_operand_count(u, op), wanted = call->args.count - FIRST_MAP;
    uint32_t place = 0, buffers = 0;
    for (uint32_t arg = FIRST_MAP; arg < call->args.count; arg++) {
        if (place >= count || !type_is_memref(op_operand_type(u, op, place)))
            return tn_verify_error(v, u, op, "needs a memref as operand #%u", place);
        place += 1 + map_input_count(call_attr(u, op, call, arg));
    }
    for (uint32_t i = 0; i < count; i++)
        buffers += type_is_memref(op_operand_type(u, op, i));
    if (buffers != wanted)
        return tn_verify_error(v, u, op, "has a memref where it needs an index");
    bool is_strided = wanted > 1 && count == place + 3;
    return count == place + 1 || is_strided ||
           tn_verify_error(v, u, op, "has the wrong number of operands after its tag");
}

const Hook tn_affine_access_hooks[] = {
    {"affine_subscripts", parse_subscripts, print_subscripts, subscripts_fit,
     .verify = verify_subscripts, .fit_varies = true},
    {"affine_either", .parse = parse_either, .print = print_either},
    {"affine_transfer", parse_transfer, print_transfer, transfer_fits, .verify = verify_transfer,
     .fit_varies = true},
    {0},
};
