/* copies.c: spells out each copy that MLIR would leave to `memrefCopy`, in its runtime library.
 *
 *     memref.copy %column, %row      ->      scf.for %i = %c0 to %c4 step %c1 {
 *                                              %element = memref.load %column[%i]
 *                                              memref.store %element, %row[%i]
 *                                            } */
#include "analysis/copies.h"

#include "pass/build_memory.h"
#include "pass/heapless/passes.h"

/* The loops nest once for each dimension, and the nesting of regions is limited. */
enum { MOST_LOOPS = 64 };

static bool can_expand(const Unit *u, OpId copy)
{
    const Type *from = op_operand_type(u, copy, 0), *to = op_operand_type(u, copy, 1);
    const RegionDef *around = tn_region_def(u, op_region_around(u, copy));
    return type_is_ranked(from) && type_is_ranked(to) && type_rank(from) <= MOST_LOOPS &&
           !(around && around->flags & REGION_STRAIGHT);
}

static void expand(Unit *u, OpId copy)
{
    Builder b = {u, cursor_before(u, copy), copy};
    ValueId from = op_operand(u, copy, 0), to = op_operand(u, copy, 1);
    uint32_t rank = type_rank(value_type(u, from));
    ValueId sizes[MOST_LOOPS], counters[MOST_LOOPS];
    for (uint32_t dim = 0; dim < rank; dim++)
        sizes[dim] = tn_build_extent(&b, tn_build_size(&b, from, dim));
    for (uint32_t dim = 0; dim < rank; dim++)
        counters[dim] = tn_enter_loop(&b, sizes[dim]);
    ValueIds indices = {counters, rank, rank};
    ValueId element = tn_named(&b, tn_build_load(&b, from, indices, NULL), "element");
    tn_build_store(&b, element, to, indices, NULL);
    tn_op_erase(u, copy);
}

static bool expand_copies(const PassRun *run)
{
    VEC_EACH(Unit *const, unit, run->units) {
        FOR_EACH_OP_IN_UNIT(op, *unit) {
            if (tn_is_strided_copy(*unit, op) && can_expand(*unit, op)) {
                expand(*unit, op);
                run->counts[0]++;
            }
        }
    }
    return true;
}

const Pass tn_expand_strided_copies = {
    .name = "expand-strided-copies",
    .summary = "Turn the copies that would call memrefCopy into loops",
    .run = expand_copies,
    .statistics = {"copies expanded"},
};
