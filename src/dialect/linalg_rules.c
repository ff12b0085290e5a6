/* linalg_rules.c: what the verifier asks of linalg ops. */
#include "dialect/linalg_plan.h"
#include "dialect/traits.h"

static const Ref OUTPUTS = {.kind = REF_OPERAND, .index = 1};

static bool verify_results(Verifier *v, const Unit *u, OpId op, Span outputs)
{
    uint32_t tensors = 0;
    for (uint32_t i = outputs.first; i < outputs.first + outputs.count; i++) {
        const Type *type = op_operand_type(u, op, i);
        if (!type_is_tensor(type))
            continue;
        if (tensors < op_result_count(u, op) && !types_match(op_result_type(u, op, tensors), type))
            return tn_verify_error(v, u, op, "has the result %s for the output %s",
                                   spell(v, op_result_type(u, op, tensors)), spell(v, type));
        tensors++;
    }
    return tensors == op_result_count(u, op) ||
           tn_verify_error(v, u, op, "has %u tensors as outputs, but %u results", tensors,
                           op_result_count(u, op));
}

static bool verify_arguments(Verifier *v, const Unit *u, OpId op, BlockId body)
{
    if (block_argument_count(u, body) != op_operand_count(u, op))
        return tn_verify_error(v, u, op, "has %u operands, but its body takes %u arguments",
                               op_operand_count(u, op), block_argument_count(u, body));
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        const Type *wanted = payload_type(op_operand_type(u, op, i));
        const Type *type = value_type(u, block_argument(u, body, i));
        if (!types_match(type, wanted))
            return tn_verify_error(v, u, op, "needs %s as its body's argument %u, but has %s",
                                   spell(v, wanted), i, spell(v, type));
    }
    return true;
}

static bool verify_yielded(Verifier *v, const Unit *u, OpId op, OpId yield, Span outputs)
{
    if (op_operand_count(u, yield) != outputs.count)
        return tn_verify_error(v, u, yield, "yields %u values for %u outputs",
                               op_operand_count(u, yield), outputs.count);
    for (uint32_t i = 0; i < outputs.count; i++) {
        const Type *wanted = payload_type(op_operand_type(u, op, outputs.first + i));
        if (!types_match(op_operand_type(u, yield, i), wanted))
            return tn_verify_error(v, u, yield, "yields %s for an output of %s",
                                   spell(v, op_operand_type(u, yield, i)), spell(v, wanted));
    }
    return true;
}

/* linalg_structure(): the body and the results agree with the operands. */
static bool verify_structure(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    (void)call;
    BlockId body = op_entry_block(u, op, 0);
    Span outputs = tn_op_group(u, op, OUTPUTS);
    return verify_results(v, u, op, outputs) && verify_arguments(v, u, op, body) &&
           verify_yielded(v, u, op, block_at(u, body)->last, outputs);
}

/* linalg_indexing(maps) or linalg_indexing(maps, iterators) */
static bool verify_indexing(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    const Attr *maps = call_attr(u, op, call, 0);
    const Attr *iterators = call->args.count > 1 ? call_attr(u, op, call, 1) : NULL;
    return !maps || (tn_verify_indexing_maps(v, u, op, maps, iterators) &&
                     tn_verify_loop_sizes(v, u, op, maps, indexed_rank));
}

enum { LETTERS = 26 };

/* `sizes` has a place for each letter, or is NULL if only ranks are compared. */
static bool verify_shape(Verifier *v, const Unit *u, OpId op, uint32_t operand, Text shape,
                         int64_t *sizes)
{
    uint32_t rank = indexed_rank(op_operand_type(u, op, operand));
    uint32_t wanted = text_is(shape, "-") ? 0 : (uint32_t)shape.size;
    bool is_any = text_is(shape, "*");
    if (is_any)
        wanted = rank ? indexed_rank(op_operand_type(u, op, op_operand_count(u, op) - 1)) : 0;
    if (rank != wanted)
        return tn_verify_error(v, u, op, "needs rank %u in operand %u, but has %s", wanted, operand,
                               spell(v, op_operand_type(u, op, operand)));
    for (uint32_t dim = 0; sizes && dim < rank; dim++) {
        uint32_t letter = is_any ? dim : (uint32_t)(shape.at[dim] - 'a');
        if (letter < LETTERS && !tn_verify_loop_size(v, u, op, &sizes[letter], operand, dim))
            return false;
    }
    return true;
}

static uint32_t word_count(Text text)
{
    uint32_t count = text.size > 0;
    for (size_t i = 0; i < text.size; i++)
        count += text.at[i] == ' ';
    return count;
}

/* linalg_shapes(), or linalg_shapes(maps) if an attribute may say otherwise: the operands agree
 * with `data shapes`, which dialects/linalg.ops describes. */
static bool verify_shapes(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    Text shapes = tn_def_data(op_def(u, op), "shapes");
    uint32_t count = word_count(shapes);
    if (op_operand_count(u, op) != count || tn_op_group(u, op, OUTPUTS).count != 1)
        return tn_verify_error(v, u, op, "expects %u inputs and one output", count - 1);
    if (call->args.count && call_attr(u, op, call, 0))
        return verify_indexing(v, u, op, call);
    int64_t sizes[LETTERS] = {0};
    bool is_static = tn_has_static_operands(u, op);
    for (uint32_t i = 0, start = 0; i < count; i++) {
        Text shape = text_before((Text){shapes.at + start, shapes.size - start}, ' ');
        if (!verify_shape(v, u, op, i, shape, is_static ? sizes : NULL))
            return false;
        start += (uint32_t)shape.size + 1;
    }
    return true;
}

/* linalg_same_shapes(): of all operands. */
static bool verify_same_shapes(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    (void)call;
    for (uint32_t i = 1; i < op_operand_count(u, op); i++) {
        const Type *a = op_operand_type(u, op, i - 1), *b = op_operand_type(u, op, i);
        if (!tn_same_shape(a, b))
            return tn_verify_error(v, u, op, "needs one shape throughout, but has %s and %s",
                                   spell(v, a), spell(v, b));
    }
    return true;
}

/* linalg_tiling(plain, tiled, positions, tiles): each tile adds a dimension. */
static bool verify_tiling(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    uint32_t rank = type_rank(call_type(u, op, call, 0));
    uint32_t tiles = call_attr(u, op, call, 3)->int_count;
    if (call_attr(u, op, call, 2)->int_count != tiles)
        return tn_verify_error(v, u, op, "needs one position for each of its %u tiles", tiles);
    return type_rank(call_type(u, op, call, 1)) == rank + tiles ||
           tn_verify_error(v, u, op, "needs rank %u in '%.*s'", rank + tiles,
                           TEXT_ARG(call_part(call, 1).name));
}

/* linalg_inside(), or linalg_inside(loop): the parent is a structured op, which has that loop. */
static bool verify_inside(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    OpRef parent = tn_op_enclosing(u, op);
    const OpDef *def = EXISTS(parent.op) ? op_def(parent.unit, parent.op) : NULL;
    if (def && !(def->traits & TRAIT_DEFINED))
        return true;
    if (!def || !def->regions.count || !text_is(def->regions.at[0].terminator, "linalg.yield"))
        return tn_verify_error(v, u, op, "expects to be directly inside a structured op");
    if (!call->args.count)
        return true;
    const Attr *iterators = tn_op_attr_named(parent.unit, parent.op, "iterator_types");
    int64_t loop = call_attr(u, op, call, 0)->number;
    bool is_generic = iterators && text_is(def->name, "linalg.generic");
    return (loop >= 0 && (!is_generic || loop < iterators->item_count)) ||
           tn_verify_error(v, u, op, "is in an op that has no loop %lld", (long long)loop);
}

const Hook tn_linalg_rules_hooks[] = {
    {"linalg_structure", .verify = verify_structure},
    {"linalg_indexing", .verify = verify_indexing},
    {"linalg_shapes", .verify = verify_shapes},
    {"linalg_same_shapes", .verify = verify_same_shapes},
    {"linalg_tiling", .verify = verify_tiling},
    {"linalg_inside", .verify = verify_inside, .looks_around = true},
    {0},
};
