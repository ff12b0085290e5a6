/* debug.c: makes the ops that describe variables, from the ones that did so before. */
#include "pass/promote/debug.h"

#include <inttypes.h>

#include "pass/build.h"

OpIds tn_slot_locators(Arena *arena, const Slot *slot)
{
    OpIds locators = {0};
    VEC_EACH(const AddressUse, use, slot->uses)
        if (use->kind == USE_LOCATE)
            VEC_PUSH(arena, locators, use->op);
    return locators;
}

/* The new op takes the model's location, which holds the variable's scope, and its attributes. */
static OpId build_like(Unit *u, OpId model, const OpDef *def, Cursor at, ValueId operand)
{
    ValueIds group = one_value(&operand);
    OpId op = tn_build(&(Builder){u, at, model}, def, &group, 1, (Types){0}, NULL);
    for (uint32_t i = 0; i < def->attrs.count; i++) {
        int index = tn_def_find(op_def(u, model), REF_ATTR, def->attrs.at[i].name);
        if (index >= 0)
            tn_op_set_attr(u, op, i, op_attr(u, model, (uint32_t)index));
    }
    return op;
}

static bool takes_one_value(const OpDef *def)
{
    return def && def->operands.count == 1 && !def->results.count && !def->regions.count;
}

void tn_debug_show(Unit *u, OpIds locators, Cursor at, ValueId value)
{
    VEC_EACH(const OpId, locator, locators) {
        const OpDef *shower =
            tn_registry_op(context_registry(u->ctx), op_def(u, *locator)->slot_use.shower);
        if (takes_one_value(shower) && ref_exists(shower->slot_use.shown))
            build_like(u, *locator, shower, at, value);
    }
}

/* An undeclared op may have to be first in its block, as a landing pad must. */
Cursor tn_debug_place_for(const Unit *u, ValueId value)
{
    if (EXISTS(value_defining_op(u, value)))
        return cursor_after(u, value_defining_op(u, value));
    Cursor start = cursor_at_start(u, value_block(u, value));
    const OpDef *first = op_def(u, start.before);
    bool stays_first = !tn_op_is_declared(first) && !ref_exists(first->slot_use.shown) &&
                       EXISTS(op_at(u, start.before)->next);
    return stays_first ? cursor_after(u, start.before) : start;
}

void tn_debug_hide(Unit *u, OpId shower, ValueId undefined)
{
    Span shown = tn_op_group(u, shower, op_def(u, shower)->slot_use.shown);
    tn_op_set_operand(u, shower, shown.first, undefined);
}

static const Attr *fragment(Context *ctx, int64_t offset, int64_t size)
{
    Arena *scratch = tn_scratch_open(ctx);
    const Attr *attr = tn_opaque_attr(
        ctx, tn_text_format(scratch,
                            "#llvm.di_expression<[DW_OP_LLVM_fragment(%" PRId64 ", %" PRId64 ")]>",
                            8 * offset, 8 * size));
    tn_scratch_close(ctx, scratch);
    return attr;
}

void tn_debug_locate(Unit *u, OpId locator, Cursor at, ValueId address, int64_t offset,
                     int64_t size)
{
    const OpDef *def = op_def(u, locator);
    Ref part = def->slot_use.located_part;
    const Attr *old = ref_exists(part) ? op_attr(u, locator, part.index) : NULL;
    bool is_plain =
        ref_exists(part) && (!old || text_equal(old->text, def->attrs.at[part.index].fallback));
    if (!takes_one_value(def) || (size && (!is_plain || offset + size > UINT32_MAX / 8)))
        return;
    OpId op = build_like(u, locator, def, at, address);
    if (size)
        tn_op_set_attr(u, op, part.index, fragment(u->ctx, offset, size));
}
