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

typedef struct {
    Allocator allocator;
    ValueId old;
    const Type *type;
    Extent before, after;
    int64_t alignment;
    bool frees;
} Resize;

/* Makes the new buffer, with this many of the old one's elements. */
static ValueId move_elements(Builder *b, Resize r, Extent count)
{
    const Type *old_type = value_type(b->unit, r.old);
    ValueId room = tn_build_allocation(
        b, r.allocator, r.type,
        r.after.number == DYNAMIC ? one_value(&r.after.value) : (ValueIds){0}, r.alignment);
    const Type *part = tn_memref_type(b->unit->ctx, old_type->type, &count.number, 1, NULL,
                                      memref_space(old_type));
    bool is_all = count.number == r.before.number && SAME(count.value, r.before.value);
    ValueId from = is_all ? r.old : view_start(b, r.old, part, count);
    tn_build_copy(b, r.allocator, from, view_start(b, tn_named(b, room, "room"), part, count));
    if (r.frees)
        tn_build_free(b, r.allocator, r.old);
    return room;
}

static ValueId move_if_it_grows(Builder *b, Resize r, ValueId grows)
{
    OpId choice = tn_build_conditional(b, grows, one_type(&r.type));
    Builder growing = tn_build_region(b, choice, 0);
    ValueId room = move_elements(&growing, r, r.before);
    tn_build_yield(&growing, one_value(&room));
    Builder staying = tn_build_region(b, choice, 1);
    ValueId kept = view_start(&staying, r.old, r.type, r.after);
    tn_build_yield(&staying, one_value(&kept));
    return op_result(b->unit, choice, 0);
}

/* Where no conditional can be lowered, the buffer always moves, with as many elements as fit. */
void tn_expand_resize(Unit *u, OpId op, bool frees)
{
    const Resource *resource = tn_def_effect(op_def(u, op), EFFECT_ALLOCATE)->resource;
    ValueId old = op_operand(u, op, 0), result = op_result(u, op, 0);
    const Type *type = value_type(u, result);
    const Attr *alignment = tn_op_attr_named(u, op, "alignment");
    const RegionDef *region = tn_region_def(u, op_region_around(u, op));
    Builder b = {u, cursor_before(u, op), op};
    Resize r = {tn_allocator_for(u, op, resource, type),
                old,
                type,
                tn_build_size(&b, old, 0),
                {type->ints[0], op_operand(u, op, op_operand_count(u, op) - 1)},
                alignment ? alignment->number : 0,
                frees};
    ValueId before = tn_build_extent(&b, r.before), after = tn_build_extent(&b, r.after);
    ValueId grows = tn_named(&b, tn_build_compare(&b, "ult", before, after), "grows");
    bool is_straight = region && region->flags & REGION_STRAIGHT;
    tn_value_take_over(
        u, result,
        is_straight
            ? move_elements(&b, r, (Extent){DYNAMIC, tn_build_select(&b, grows, before, after)})
            : move_if_it_grows(&b, r, grows));
    tn_op_erase(u, op);
}
