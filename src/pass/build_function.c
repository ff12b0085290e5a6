/* build_function.c: a function's body is a unit of its own, so it is built before its op. */
#include "pass/build_function.h"

#include "ir/verify.h"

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
    spec.regions = (RegionIds){&region, 1, 1};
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

static void trim_attr_list(Context *ctx, const OpDef *def, const Attr **attrs, const char *name,
                           uint32_t count)
{
    const Attr **list = &attrs[tn_def_find(def, REF_ATTR, text_of(name))];
    if (*list)
        *list = tn_array_attr(ctx, (*list)->items, count);
}

/* The wrapper has the attributes that the function had before its signature grew. */
static OpId add_wrapper_op(Arena *arena, const Function *inner, Unit *body, RegionId region)
{
    Unit *u = inner->unit;
    const OpShape *old = op_shape(u, inner->op);
    const Attr **attrs =
        arena_copy(arena, old->attrs, old->def->attrs.count * sizeof(const Attr *));
    OpSpec spec = {old->def, op_at(u, inner->op)->offset, .attrs = attrs, .extra = *old->extra};
    attrs[old->def->signature.index] = inner->type;
    trim_attr_list(u->ctx, old->def, attrs, "arg_attrs", function_input_count(inner->type));
    trim_attr_list(u->ctx, old->def, attrs, "res_attrs", function_result_count(inner->type));
    spec.extra.body = body;
    spec.regions = (RegionIds){&region, 1, 1};
    OpId op = tn_op_new(u, &spec);
    tn_op_insert(u, op, cursor_after(u, inner->op));
    return op;
}

static void add_forwarding_call(Arena *arena, const Function *inner, Unit *body, BlockId block)
{
    Context *ctx = body->ctx;
    const Op *function = op_at(inner->unit, inner->op);
    BlockId model = op_entry_block(inner->unit, inner->op, 0);
    OpSpec spec = {tn_registry_role(context_registry(ctx), "call"), function->offset,
                   .results = tn_function_results(inner->type),
                   .extra.location = function->shape->extra->location};
    for (uint32_t i = 0; i < function_input_count(inner->type); i++) {
        ValueId argument = tn_block_add_argument(body, block, function_input(inner->type, i));
        tn_value_set_name(body, argument,
                          value_name(inner->body, block_argument(inner->body, model, i)));
        VEC_PUSH(arena, spec.operands, argument);
    }
    OpId call = tn_op_new(body, &spec);
    tn_op_set_attr(body, call, spec.def->callee.index,
                   tn_symbol_attr(ctx, tn_symbol_name(inner->unit, inner->op)->text));
    tn_op_insert(body, call, cursor_at_end(block));

    ValueIds results = {0};
    for (uint32_t i = 0; i < op_result_count(body, call); i++)
        VEC_PUSH(arena, results, op_result(body, call, i));
    Builder b = {body, cursor_at_end(block), call};
    tn_build(&b, tn_role(&b, "return"), &results, 1, (Types){0}, NULL);
}

Function tn_build_wrapper(Arena *arena, const Function *inner)
{
    Unit *u = inner->unit, *body = tn_unit_new(u->ctx, u->module, u);
    RegionId region = tn_region_new(body);
    add_forwarding_call(arena, inner, body, tn_region_add_block(body, region));
    return (Function){u, add_wrapper_op(arena, inner, body, region), body, .type = inner->type};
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
