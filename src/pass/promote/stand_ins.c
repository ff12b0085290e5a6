/* stand_ins.c: keeps the result of a branch on the paths where it was stored.
 *
 * By MLIR's dominance, the result of llvm.invoke can be used after it has unwound, so a merge of
 * that result with an undefined value looks needless. LLVM rejects such a use. While slots are
 * promoted, each write therefore takes a copy of the result, which is made just before it. */
#include "pass/build.h"
#include "pass/promote/slot.h"

static bool may_write_slot(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    return ref_exists(def->store.value) || ref_exists(def->fill.value) ||
           ref_exists(def->block_write.byte);
}

static bool has_branch_with_result(const Unit *u)
{
    for (BlockId block = {1}; block.index < u->blocks.limit; block.index++) {
        OpId last = block_at(u, block)->last;
        if (EXISTS(last) && op_successor_count(u, last) && op_result_count(u, last))
            return true;
    }
    return false;
}

OpIds tn_stand_ins_add(Arena *arena, Unit *u)
{
    OpIds writes = {0}, stand_ins = {0};
    if (!has_branch_with_result(u))
        return stand_ins;
    FOR_EACH_OP_IN_UNIT(op, u)
        if (may_write_slot(u, op))
            VEC_PUSH(arena, writes, op);
    VEC_EACH(const OpId, write, writes) {
        for (uint32_t i = 0; i < op_operand_count(u, *write); i++) {
            ValueId value = op_operand(u, *write, i);
            OpId source = value_defining_op(u, value);
            if (!EXISTS(source) || !op_successor_count(u, source))
                continue;
            Builder b = {u, cursor_before(u, *write), *write};
            ValueId copy = tn_build_unary(&b, "llvm-bitcast", value, value_type(u, value));
            tn_op_set_operand(u, *write, i, copy);
            VEC_PUSH(arena, stand_ins, value_defining_op(u, copy));
        }
    }
    return stand_ins;
}

void tn_stand_ins_remove(Unit *u, OpIds stand_ins)
{
    VEC_EACH(const OpId, op, stand_ins) {
        tn_value_replace_uses(u, op_result(u, *op, 0), op_operand(u, *op, 0));
        tn_op_erase(u, *op);
    }
}
