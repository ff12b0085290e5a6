/* equal_ops.c: hashes and compares ops. Types and attributes are interned, so pointers serve. */
#include "pass/optimise/equal_ops.h"

#include "analysis/ops.h"

static bool commutes(const Unit *u, OpId op)
{
    return op_has_trait(u, op, TRAIT_COMMUTATIVE) && op_operand_count(u, op) == 2;
}

/* Values defined in `inside` differ from op to op, so they are left out. */
static uint64_t hash_alone(const Unit *u, OpId op, BlockId inside)
{
    const Op *node = op_at(u, op);
    uint64_t hash =
        hash_mix(pointer_key(node->shape->def), pointer_key(op_extra(u, op)->discardable));
    uint64_t operands = 0;
    for (uint32_t i = 0; i < node->shape->operand_count; i++) {
        ValueId value = op_operand(u, op, i);
        if (!EXISTS(inside) || !SAME(value_block(u, value), inside))
            operands += hash_mix(hash_mix(1, commutes(u, op) ? 0 : i), value.index);
    }
    for (uint32_t i = 0; i < node->shape->def->attrs.count; i++)
        hash = hash_mix(hash, pointer_key(op_attr(u, op, i)));
    for (uint32_t i = 0; i < node->shape->result_count; i++)
        hash = hash_mix(hash, pointer_key(op_result_type(u, op, i)));
    return hash_mix(hash_mix(hash, pointer_key(op_extra(u, op)->properties)), operands);
}

uint64_t tn_op_hash(const Unit *u, OpId op)
{
    uint64_t hash = hash_alone(u, op, (BlockId){0});
    FOR_EACH_CHILD(inner, u, op)
        hash = hash_mix(hash, hash_alone(u, inner, op_at(u, inner)->block));
    return hash;
}

/* Two blocks that are being compared, or none. */
typedef struct {
    const Unit *unit;
    BlockId a, b;
    OpId *partners; /* by op in `a`: the one at its place in `b` */
} Pairing;

static bool values_match(const Pairing *p, ValueId x, ValueId y)
{
    const Unit *u = p->unit;
    if (!EXISTS(p->a) || !SAME(value_block(u, x), p->a))
        return SAME(x, y);
    OpId from = value_defining_op(u, x), to = value_defining_op(u, y);
    return SAME(value_block(u, y), p->b) && value_at(u, x)->place == value_at(u, y)->place &&
           (EXISTS(from) ? SAME(p->partners[from.index], to) : !EXISTS(to));
}

static bool operands_match(const Pairing *p, OpId a, OpId b, bool swapped)
{
    for (uint32_t i = 0; i < op_operand_count(p->unit, a); i++)
        if (!values_match(p, op_operand(p->unit, a, i),
                          op_operand(p->unit, b, swapped ? 1 - i : i)))
            return false;
    return true;
}

static bool match_alone(const Pairing *p, OpId a, OpId b)
{
    const Unit *u = p->unit;
    const OpExtra *x = op_extra(u, a), *y = op_extra(u, b);
    bool same = op_def(u, a) == op_def(u, b) && x->discardable == y->discardable &&
                x->properties == y->properties && op_region_count(u, a) == op_region_count(u, b) &&
                op_operand_count(u, a) == op_operand_count(u, b) &&
                op_result_count(u, a) == op_result_count(u, b);
    for (uint32_t i = 0; same && i < op_def(u, a)->attrs.count; i++)
        same = op_attr(u, a, i) == op_attr(u, b, i);
    for (uint32_t i = 0; same && i < op_result_count(u, a); i++)
        same = op_result_type(u, a, i) == op_result_type(u, b, i);
    return same &&
           (operands_match(p, a, b, false) || (commutes(u, a) && operands_match(p, a, b, true)));
}

static bool blocks_match(const Pairing *p)
{
    const Unit *u = p->unit;
    if (!EXISTS(p->a) || !EXISTS(p->b))
        return SAME(p->a, p->b);
    bool same = block_argument_count(u, p->a) == block_argument_count(u, p->b);
    for (uint32_t i = 0; same && i < block_argument_count(u, p->a); i++)
        same =
            value_type(u, block_argument(u, p->a, i)) == value_type(u, block_argument(u, p->b, i));
    OpId other = block_at(u, p->b)->first;
    FOR_EACH_OP(op, u, p->a) {
        if (!EXISTS(other))
            return false;
        p->partners[op.index] = other;
        other = op_at(u, other)->next;
    }
    FOR_EACH_OP(op, u, p->a)
        same = same && match_alone(p, op, p->partners[op.index]);
    return same && !EXISTS(other);
}

bool tn_ops_are_equal(const Unit *u, OpId a, OpId b, OpId *partners)
{
    bool same = match_alone(&(Pairing){.unit = u}, a, b);
    for (uint32_t i = 0; same && i < op_region_count(u, a); i++)
        same =
            blocks_match(&(Pairing){u, op_entry_block(u, a, i), op_entry_block(u, b, i), partners});
    return same;
}
