/* resize.c: a resize becomes a choice between a new buffer and a view of the old one.
 *
 *     %new = memref.realloc %old(%n)      %new = scf.if %grows {
 *                                           %room = memref.alloc(%n)
 *                                           memref.copy %old, (the start of %room)
 *                                           scf.yield %room
 *                                         } else {
 *                                           scf.yield (the start of %old)
 *                                         }
 */
#include "pass/dealloc/resize.h"

#include "analysis/effects.h"
#include "pass/build_memory.h"

static ValueId view_start(Builder *b, ValueId buffer, const Type *type, Extent size)
{
    return tn_build_reinterpret(b, buffer, type, (Extent){0}, &size, &(Extent){.number = 1});
}

void tn_expand_resize(Unit *u, OpId op, bool frees)
{
    const Resource *resource = tn_def_effect(op_def(u, op), EFFECT_ALLOCATE)->resource;
    ValueId old = op_operand(u, op, 0), result = op_result(u, op, 0);
    const Type *type = value_type(u, result);
    Allocator allocator = tn_allocator_for(u, op, resource, type);
    const Attr *alignment = tn_op_attr_named(u, op, "alignment");
    Builder b = {u, cursor_before(u, op), op};

    Extent before = tn_build_size(&b, old, 0),
           after = {type->ints[0], op_operand(u, op, op_operand_count(u, op) - 1)};
    ValueId old_size = tn_build_extent(&b, before);
    ValueId grows =
        tn_named(&b, tn_build_compare(&b, "ult", old_size, tn_build_extent(&b, after)), "grows");
    OpId choice = tn_build_conditional(&b, grows, one_type(&type));

    Builder growing = tn_build_region(&b, choice, 0);
    ValueId room =
        tn_build_allocation(&growing, allocator, type,
                            after.number == DYNAMIC ? one_value(&after.value) : (ValueIds){0},
                            alignment ? alignment->number : 0);
    tn_build_copy(&growing, allocator, old,
                  view_start(&growing, tn_named(&b, room, "room"), value_type(u, old), before));
    if (frees)
        tn_build_free(&growing, allocator, old);
    tn_build_yield(&growing, one_value(&room));

    Builder staying = tn_build_region(&b, choice, 1);
    ValueId kept = view_start(&staying, old, type, after);
    tn_build_yield(&staying, one_value(&kept));

    tn_value_take_over(u, result, op_result(u, choice, 0));
    tn_op_erase(u, op);
}
