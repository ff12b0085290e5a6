/* vector.c: the irregular syntax and the rules of vector ops, other than transfers. */
#include "dialect/traits.h"

enum { MAX_ELEMENT_RESULTS = 1 << 20 };

/* vector_elements(results, vector): no text. There is a result for each element. */
static bool supply_elements(Parser *p, Draft *d, const Call *call)
{
    const Type *vector = draft_operands(d, call, 1)->types.at[0];
    int64_t count = vector->kind == TYPE_VECTOR ? tn_element_count(vector) : DYNAMIC;
    if (count < 0 || count > MAX_ELEMENT_RESULTS)
        return tn_parse_error(p, d->at, "expected a vector of at most %d elements",
                              MAX_ELEMENT_RESULTS);
    for (int64_t i = 0; i < count; i++)
        VEC_PUSH(p->arena, *draft_results(d, call, 0), vector->type);
    return true;
}

/* one_for_each_element(values, shaped) */
static bool verify_elements(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *vector = call_type(u, op, call, 1);
    uint32_t count = call_span(u, op, call, 0).count;
    return count == tn_element_count(vector) ||
           tn_verify_error(v, u, op, "has %u elements, which do not fill %s", count,
                           spell(v, vector));
}

/* vector_masked(region): its terminator may be left out, and then yields what the one op gives. */
static bool parse_masked(Parser *p, Draft *d, const Call *call)
{
    uint32_t place = call_part(call, 0).index;
    if (!tn_parse_region(p, d, place, (Arguments){0}))
        return false;
    Unit *u = p->unit;
    const Block *block = block_at(u, region_at(u, d->regions.at[place])->first);
    OpId masked = block->first, yield = block->last;
    if (!EXISTS(masked) || !SAME(op_at(u, masked)->next, yield) ||
        op_at(u, yield)->offset != parse_offset(p, d->at))
        return true;
    ValueIds results = {0};
    for (uint32_t i = 0; i < op_result_count(u, masked); i++)
        VEC_PUSH(p->arena, results, op_result(u, masked, i));
    if (results.count)
        tn_op_add_operands(u, yield, op_def(u, yield)->yields, results);
    return true;
}

static void print_masked(Printer *p, const Unit *u, OpId op, const Call *call)
{
    tn_print_region(p, u, op, call_part(call, 0).index, 0);
}

static bool verify_masked(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Block *block = block_at(u, op_entry_block(u, op, call_part(call, 0).index));
    if (!SAME(block->first, block->last) && !SAME(op_at(u, block->first)->next, block->last))
        return tn_verify_error(v, u, op, "can mask only one op");
    if (op_operand_count(u, op) > 1 && op_result_count(u, op) != 1)
        return tn_verify_error(v, u, op, "needs one result to pass a value through");
    return SAME(block->first, block->last) ||
           op_result_count(u, block->first) == op_result_count(u, op) ||
           tn_verify_error(v, u, op, "needs as many results as the op that it masks");
}

/* vector_bare_print(source, string, punctuation): with nothing after its name, the op would take
 * the next op's result as its operand. */
static void print_bare(Printer *p, const Unit *u, OpId op, const Call *call)
{
    const AttrDef *punctuation = &op_def(u, op)->attrs.at[call_part(call, 2).index];
    if (!call_span(u, op, call, 0).count && !call_attr(u, op, call, 1) &&
        tn_attr_is_default(p->ctx, punctuation, call_attr(u, op, call, 2)))
        print(p, "punctuation <newline>");
}

/* vector_contraction(maps, iterators) */
static bool verify_contraction(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *maps = call_attr(u, op, call, 0);
    return tn_verify_indexing_maps(v, u, op, maps, call_attr(u, op, call, 1)) &&
           tn_verify_loop_sizes(v, u, op, maps, type_rank);
}

/* Whether `part` has the shape that is left after `depth` indices. MLIR lets a vector of one
 * element stand for a scalar, and the reverse. */
static bool is_extracted(const Type *vector, uint32_t depth, const Type *part)
{
    uint32_t rank = type_rank(vector) - depth;
    if (rank + type_rank(part) == 1)
        return (rank ? vector->ints[depth] : part->ints[0]) == 1;
    bool agrees = rank == type_rank(part);
    for (uint32_t i = 0; agrees && i < rank; i++)
        agrees = part->ints[i] == vector->ints[depth + i];
    return agrees;
}

/* vector_position(vector, part, position): the part is what lies at that position. Of a part that
 * is inserted, MLIR checks only the rank. */
static bool verify_position(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *vector = call_type(u, op, call, 0), *part = call_type(u, op, call, 1);
    const Attr *position = call_attr(u, op, call, 2);
    uint32_t depth = position->int_count;
    bool agrees = call_part(call, 1).kind == REF_OPERAND
                      ? depth + type_rank(part) == type_rank(vector)
                      : depth <= type_rank(vector) && is_extracted(vector, depth, part);
    if (!agrees)
        return tn_verify_error(v, u, op, "does not reach %s with %u indices into %s",
                               spell(v, part), depth, spell(v, vector));
    /* The index -1 stands for poison. */
    for (uint32_t i = 0; i < depth; i++)
        if (position->ints[i] != DYNAMIC &&
            (position->ints[i] < -1 || position->ints[i] >= vector->ints[i]))
            return tn_verify_error(v, u, op, "has the index %lld, which is outside %s",
                                   (long long)position->ints[i], spell(v, vector));
    return true;
}

/* vector_broadcasts(source, vector) */
static bool verify_broadcasts(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *source = call_type(u, op, call, 0), *vector = call_type(u, op, call, 1);
    bool agrees = type_rank(source) <= type_rank(vector);
    for (uint32_t i = 0; agrees && i < type_rank(source); i++)
        agrees = source->ints[i] == 1 ||
                 source->ints[i] == vector->ints[type_rank(vector) - type_rank(source) + i];
    return agrees || tn_verify_error(v, u, op, "cannot broadcast %s to %s", spell(v, source),
                                     spell(v, vector));
}

/* vector_same_count(a, b) */
static bool verify_same_count(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *a = call_type(u, op, call, 0), *b = call_type(u, op, call, 1);
    return tn_element_count(a) == tn_element_count(b) ||
           tn_verify_error(v, u, op, "needs as many elements in %s as in %s", spell(v, b),
                           spell(v, a));
}

/* vector_same_rank(a, b) */
static bool verify_same_rank(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *a = call_type(u, op, call, 0), *b = call_type(u, op, call, 1);
    return type_rank(a) == type_rank(b) ||
           tn_verify_error(v, u, op, "needs one rank, but has %s and %s", spell(v, a), spell(v, b));
}

/* vector_mask_sizes(sizes, mask): operands or an array. A mask of rank 0 still has one size. */
static bool verify_mask_sizes(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *mask = call_type(u, op, call, 1);
    const Attr *sizes = named_attr(u, op, call, 0);
    uint32_t count = sizes ? list_length(sizes) : call_span(u, op, call, 0).count;
    return count == (type_rank(mask) ? type_rank(mask) : 1) ||
           tn_verify_error(v, u, op, "has %u sizes for %s", count, spell(v, mask));
}

/* vector_in_memory(base, vector): the base holds such vectors, or their elements. */
static bool verify_in_memory(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Type *base = call_type(u, op, call, 0), *vector = call_type(u, op, call, 1);
    return types_match(base->type, vector) || types_match(base->type, vector->type) ||
           tn_verify_error(v, u, op, "cannot keep %s in %s", spell(v, vector), spell(v, base));
}

const Hook tn_vector_hooks[] = {
    {"vector_elements", supply_elements, .verify = verify_elements},
    {"one_for_each_element", .verify = verify_elements},
    {"vector_masked", parse_masked, print_masked, .verify = verify_masked},
    {"vector_bare_print", .print = print_bare},
    {"vector_contraction", .verify = verify_contraction},
    {"vector_position", .verify = verify_position},
    {"vector_broadcasts", .verify = verify_broadcasts},
    {"vector_same_count", .verify = verify_same_count},
    {"vector_same_rank", .verify = verify_same_rank},
    {"vector_mask_sizes", .verify = verify_mask_sizes},
    {"vector_in_memory", .verify = verify_in_memory},
    {0},
};
