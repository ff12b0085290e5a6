/* rewrite.c: puts the plan into the IR.
 *
 *     func.func private @f() -> memref<4xf32>    ->    func.func private @f(%out: memref<4xf32>)
 *       return %m                                        memref.copy %m, %out
 *                                                        memref.dealloc %m
 *                                                        return
 *     %r = call @f()                                   %r = memref.alloc()
 *                                                      call @f(%r) */
#include "analysis/effects.h"
#include "pass/signature/out_params.h"

static ValueId build_size(Builder *b, const Function *callee, OpId call, Size size, bool clamps)
{
    if (!size.count)
        return tn_build_extent(b, known_extent(size.number));
    Factor factor = size.terms[0].factors[0];
    ValueId operand = op_operand(b->unit, call, tn_argument_place(callee, factor.value));
    if (factor.dim != NO_DIMENSION)
        return tn_build_extent(b, tn_build_size(b, operand, factor.dim));
    if (!clamps || tn_value_number(b->unit, operand) >= 0)
        return operand;
    return tn_named(b, tn_build_binary(b, "maximum", operand, tn_build_extent(b, known_extent(0))),
                    "size");
}

static ValueId allocate(Arena *arena, Builder *b, const Function *callee, OpId call,
                        const OutParam *param)
{
    const Type *type = param->type;
    ValueIds sizes = {0};
    for (uint32_t dim = 0; dim < type_rank(type); dim++)
        if (type->ints[dim] == DYNAMIC)
            VEC_PUSH(arena, sizes,
                     build_size(b, callee, call, param->sizes[dim], param->clamps_sizes));
    const Type *plain = tn_memref_type(b->unit->ctx, type->type, type->ints, type_rank(type), NULL,
                                       memref_space(type));
    ValueId buffer = tn_build_allocation(b, param->allocator, plain, sizes, param->alignment);
    return tn_named(b, buffer, "out");
}

static void rewrite_call(Conversion *c, uint32_t function, uint32_t which)
{
    CallSite call = c->signatures[function].calls.at[which];
    Unit *u = call.unit;
    ValueIds added = {0};
    for (uint32_t i = 0; i < param_count(c, function); i++) {
        const OutParam *param = &c->params[function][i];
        if (!param->type)
            continue;
        Builder b = {u, cursor_before(u, call.op), call.op};
        ValueId buffer =
            allocate(c->run->scratch, &b, c->signatures[function].code, call.op, param);
        VEC_PUSH(c->run->scratch, added, tn_build_as(&b, buffer, param->type));
        tn_value_take_over(u, op_result(u, call.op, i), VEC_LAST(added));
        if (param->last_readers && EXISTS(param->last_readers[which])) {
            b.at = cursor_after(u, param->last_readers[which]);
            tn_build_free(&b, param->allocator, buffer);
        }
    }
    tn_op_add_operands(u, call.op, op_def(u, call.op)->arguments, added);
    tn_pad_attr_list(u, call.op, "arg_attrs", added.count);
}

void tn_rewrite_calls(Conversion *c, uint32_t function)
{
    for (uint32_t i = 0; i < c->signatures[function].calls.count; i++)
        rewrite_call(c, function, i);
}

static bool only_allocates(const Unit *u, OpId op, Allocator allocator)
{
    const OpDef *def = op_def(u, op);
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (op_operand_type(u, op, i)->kind != TYPE_INDEX)
            return false;
    return text_equal(def->name, allocator.resource->allocate) && def->effects.count == 1 &&
           op_result_count(u, op) == 1 && !op_region_count(u, op);
}

/* The allocation that the out-parameter is to replace, or none. A caller elsewhere may pass any
 * buffer that the parameter's layout allows. */
static OpId allocation_to_hoist(const Conversion *c, const Function *code, const OutParam *param,
                                ValueId returned)
{
    const Unit *u = code->body;
    ValueId source = tn_cast_source(u, returned), value = EXISTS(source) ? source : returned;
    OpId op = value_defining_op(u, value);
    const Type *type = value_type(u, value);
    bool fits = type->kind == TYPE_MEMREF && !memref_layout(type) &&
                !(memref_layout(param->type) && tn_function_is_exported(code));
    bool is_wanted =
        fits && c->run->options[tn_dynamic_size_count(type) ? HOIST_DYNAMIC : HOIST_STATIC];
    return is_wanted && EXISTS(op) && only_allocates(u, op, param->allocator) ? op : (OpId){0};
}

static void hoist(Unit *u, OpId allocation, const Exit *exit, ValueId out)
{
    Builder b = {u, cursor_before(u, allocation), allocation};
    ValueId buffer = op_result(u, allocation, 0);
    VEC_EACH(const OpId, op, exit->frees)
        tn_op_erase(u, *op);
    tn_value_replace_uses(u, buffer, tn_build_as(&b, out, value_type(u, buffer)));
    tn_op_erase(u, allocation);
}

/* Returns how many copies it makes. */
static uint32_t fill(Conversion *c, const Function *code, OutParam *param, uint32_t result)
{
    Unit *u = code->body;
    ValueId out = tn_block_add_argument(u, op_entry_block(code->unit, code->op, 0), param->type);
    tn_value_set_name(u, out, "out");
    OpId *allocations = ARENA_ARRAY(c->run->scratch, OpId, param->exits.count);
    for (uint32_t i = 0; i < param->exits.count; i++) {
        const Exit *exit = &param->exits.at[i];
        if (exit->may_hoist)
            allocations[i] = allocation_to_hoist(c, code, param, op_operand(u, exit->op, result));
    }
    uint32_t copies = 0;
    for (uint32_t i = 0; i < param->exits.count; i++) {
        Exit *exit = &param->exits.at[i];
        Builder b = {u, cursor_before(u, exit->op), exit->op};
        if (!EXISTS(allocations[i])) {
            tn_build_copy(&b, param->allocator, op_operand(u, exit->op, result), out);
            copies++;
            continue;
        }
        exit->owner = 0;
        if (!op_is_erased(u, allocations[i]))
            hoist(u, allocations[i], exit, out);
    }
    return copies;
}

static void free_copied(const Conversion *c, Unit *u, const OutParam *param, uint32_t result)
{
    VEC_EACH(const Exit, exit, param->exits)
        if (exit->owner)
            tn_free_at_exit(u, allocator_in(c->program, exit->owner, param->type), exit, result);
}

static const Attr *with_mark(Arena *arena, Context *ctx, const Attr *dict, const char *mark)
{
    Text name = text_of(mark);
    if (tn_dict_get(dict, name))
        return dict;
    Attrs items = {0};
    for (uint32_t i = 0; i < dict->item_count; i++)
        VEC_PUSH(arena, items, dict->items[i]);
    VEC_PUSH(arena, items, tn_string_attr(ctx, name));
    VEC_PUSH(arena, items, tn_unit_attr(ctx));
    return tn_dict_attr(ctx, items.at, items.count);
}

/* A result's attributes go with it. */
static void move_attrs(const Conversion *c, const Function *code, const bool *moved)
{
    Arena *arena = c->run->scratch;
    Unit *u = code->unit;
    Attrs inputs = tn_attr_list(arena, u, code->op, "arg_attrs", function_input_count(code->type));
    Attrs results =
        tn_attr_list(arena, u, code->op, "res_attrs", function_result_count(code->type));
    for (uint32_t i = 0; i < results.count; i++) {
        const Attr *dict = results.at[i];
        if (!moved[i])
            continue;
        if (c->run->options[ADD_RESULT_ATTR])
            dict = with_mark(arena, u->ctx, dict, OUT_PARAM_ATTR);
        if (c->run->options[ADD_CONTRACT])
            dict = with_mark(arena, u->ctx, dict, NO_ALIAS_ATTR);
        VEC_PUSH(arena, inputs, dict);
    }
    tn_set_attr_list(u, code->op, "arg_attrs", inputs);
}

/* Two results may be one buffer, so all the copies come before any free. */
uint32_t tn_rewrite_function(Conversion *c, uint32_t function)
{
    const Signature *signature = &c->signatures[function];
    OutParam *params = c->params[function];
    uint32_t count = param_count(c, function), copies = 0;
    bool *moved = ARENA_ARRAY(c->run->scratch, bool, count);
    for (uint32_t i = 0; i < count; i++) {
        moved[i] = params[i].type;
        copies += moved[i] ? fill(c, signature->code, &params[i], i) : 0;
    }
    for (uint32_t i = 0; i < count; i++)
        free_copied(c, signature->code->body, &params[i], i);
    move_attrs(c, signature->code, moved);
    tn_drop_results(c->run->scratch, signature, moved);
    return copies;
}
