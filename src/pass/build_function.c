/* build_function.c: a function's body is a unit of its own, so it is built before its op. */
#include "pass/build_function.h"

#include "analysis/calls.h"

Builder tn_build_internal_function(Builder *b, const Attr *name, Types inputs)
{
    Unit *u = b->unit, *body = tn_unit_new(u->ctx, u->module, u);
    RegionId region = tn_region_new(body);
    BlockId entry = tn_region_add_block(body, region);
    VEC_EACH(const Type *const, input, inputs)
        tn_block_add_argument(body, entry, *input);
    OpSpec spec = {tn_role(b, "return"), op_at(u, b->cause)->offset,
                   .extra.location = op_extra(u, b->cause)->location};
    OpId last = tn_op_new(body, &spec);
    tn_op_insert(body, last, cursor_at_end(entry));

    spec.def = tn_role(b, "function");
    spec.extra.body = body;
    spec.extra.regions = &region;
    spec.extra.region_count = 1;
    OpId function = tn_op_new(u, &spec);
    tn_op_insert(u, function, b->at);
    tn_op_set_attr(u, function, spec.def->signature.index,
                   tn_function_type(u->ctx, inputs, (Types){0}));
    tn_make_internal(u, function, name);
    return (Builder){body, cursor_before(body, last), last};
}

void tn_make_internal(Unit *u, OpId function, const Attr *name)
{
    tn_op_set_named_attr(u, function, text_of("sym_name"), name);
    tn_op_set_named_attr(u, function, text_of("sym_visibility"),
                         tn_string_attr(u->ctx, text_of("private")));
    tn_op_set_named_attr(u, function, text_of(C_INTERFACE_ATTR), NULL);
    tn_op_set_named_attr(u, function, text_of(LINKAGE_ATTR),
                         tn_opaque_attr(u->ctx, text_of("#llvm.linkage<internal>")));
}

OpId tn_build_private_global(OpRef beside, const Attr *name, const Type *type, const Attr *initial)
{
    Builder b = builder_before(beside);
    Unit *u = b.unit;
    OpId global = tn_build(&b, tn_role(&b, "global"), NULL, 0, (Types){0}, NULL);
    tn_op_set_named_attr(u, global, text_of("sym_name"), name);
    tn_op_set_named_attr(u, global, text_of("sym_visibility"),
                         tn_string_attr(u->ctx, text_of("private")));
    tn_op_set_named_attr(u, global, text_of("type"), type);
    tn_op_set_named_attr(u, global, text_of("initial_value"),
                         initial ? initial : tn_unit_attr(u->ctx));
    return global;
}

ValueId tn_build_global_address(Builder *b, const Attr *name, const Type *type)
{
    const Attr *symbol = tn_symbol_attr(b->unit->ctx, name->text);
    OpId op = tn_build(b, tn_role(b, "global-address"), NULL, 0, one_type(&type), &symbol);
    return op_result(b->unit, op, 0);
}

OpRef tn_symbol_around(const Unit *u)
{
    OpRef at = {u->parent, u->owner}, outer = tn_op_enclosing(at.unit, at.op);
    while (EXISTS(outer.op) && !op_has_trait(outer.unit, outer.op, TRAIT_SYMBOL_TABLE)) {
        at = outer;
        outer = tn_op_enclosing(at.unit, at.op);
    }
    return at;
}
