/* views.c: an out-parameter has a result's elements, but not its strides, its neighbours in memory
 * or its kind of memory. This finds the results for which a program could tell. */
#include "analysis/effects.h"
#include "pass/signature/out_params.h"

static bool is_plain(const Type *type)
{
    return type->kind == TYPE_MEMREF && !memref_layout(type);
}

/* Whether a view has all of its source's elements, in their order in memory. */
static bool is_whole(const Alias *alias, const Type *from, const Type *to)
{
    return alias->placement == PLACED_SAME ||
           (is_plain(from) && is_plain(to) && alias->placement != PLACED_BYTES &&
            from->type == to->type && tn_element_count(from) != DYNAMIC &&
            tn_element_count(from) == tn_element_count(to));
}

static bool may_be_passed_on(const Model *model, ValueId value)
{
    const Unit *u = model->unit;
    FOR_EACH_USE(use, u, value) {
        if (op_has_trait(u, use->user, TRAIT_TERMINATOR) || op_def(u, use->user)->entry)
            return true;
        for (uint32_t i = 0; i < op_result_count(u, use->user); i++) {
            uint32_t root = root_of(model->roots, op_result(u, use->user, i));
            if (root && root != root_of(model->roots, value))
                return true;
        }
    }
    return false;
}

static void doubt_parts(const Model *model, Doubts *doubts)
{
    const Unit *u = model->unit;
    bool *is_part = ARENA_ARRAY(model->arena, bool, model->roots->value_limit);
    VEC_EACH(const ValueId, value, model->roots->values) {
        uint32_t root = root_of(model->roots, *value), place = value_at(u, *value)->place;
        if (SAME(root_at(model->roots, root)->value, *value))
            continue;
        OpId op = value_defining_op(u, *value);
        const Alias *alias = tn_alias_of_result(u, op, place);
        ValueId source = tn_alias_source(u, op, alias, place);
        is_part[value->index] =
            is_part[source.index] || !is_whole(alias, value_type(u, source), value_type(u, *value));
        if (is_part[value->index] && may_be_passed_on(model, *value))
            doubts[root] |= DOUBT_PART;
    }
}

/* Such as gpu.alloc's host_shared. */
static bool has_special_attrs(const Unit *u, OpId op, const Resource *resource)
{
    const OpDef *def = op_def(u, op);
    for (uint32_t i = 0; i < def->attrs.count; i++) {
        Text name = def->attrs.at[i].name;
        if (op_attr(u, op, i) && !tn_attr_is_understood(resource, name) &&
            !ref_equal(def->operand_segments, (Ref){REF_ATTR, .index = i}))
            return true;
    }
    return false;
}

static Doubts own_doubts(const Conversion *c, const Model *model, uint32_t index)
{
    const Root *root = root_at(model->roots, index);
    OpId op = root_op(model->roots, index);
    if (root->kind == ROOT_RESULT) {
        uint32_t callee = tn_callee(&model->program->calls, model->unit, op);
        const OutParam *params = callee == NO_NODE ? NULL : c->params[callee];
        bool is_known = params && root->place < param_count(c, callee) && params[root->place].type;
        return is_known ? params[root->place].doubts : DOUBT_PART;
    }
    if (root->kind == ROOT_ALLOCATION)
        return (is_plain(value_type(model->unit, root->value)) ? 0 : DOUBT_PART) |
               (has_special_attrs(model->unit, op, root->resource) ? DOUBT_SPECIAL : 0);
    if (EXISTS(op) && op_plays(model->unit, op, "poison"))
        return DOUBT_UNDEFINED;
    return root_is_open(root) || root->kind == ROOT_ARGUMENT ? DOUBT_PART : 0;
}

const Doubts *tn_find_doubts(const Conversion *c, const Model *model)
{
    Doubts *doubts = ARENA_ARRAY(model->arena, Doubts, model->roots->all.count);
    Indices work = {0};
    doubt_parts(model, doubts);
    for (uint32_t root = 1; root < model->roots->all.count; root++) {
        doubts[root] |= own_doubts(c, model, root);
        VEC_PUSH(model->arena, work, root);
    }
    while (work.count) {
        uint32_t root = VEC_POP(work);
        IndexList fed = list_of(&model->graph.successors, root);
        for (uint32_t i = 0; i < fed.count; i++) {
            if (doubts[root] & ~doubts[fed.at[i]])
                VEC_PUSH(model->arena, work, fed.at[i]);
            doubts[fed.at[i]] |= doubts[root];
        }
    }
    return doubts;
}

static bool is_allocated(const Unit *u, ValueId value)
{
    OpId op = value_defining_op(u, value);
    return EXISTS(op) &&
           tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(value_at(u, value)->place));
}

static bool have_one_layout(const Type *a, const Type *b)
{
    return a->kind == TYPE_MEMREF && b->kind == TYPE_MEMREF && memref_layout(a) == memref_layout(b);
}

/* Whether the result depends on where a buffer from elsewhere lies, as when it is reinterpreted, or
 * cast to fixed strides. */
static bool depends_on_layout(const Unit *u, OpId op, uint32_t result)
{
    const Alias *alias = tn_alias_of_result(u, op, result);
    if (!alias || alias->kind == ALIAS_CHOICE)
        return false;
    ValueId source = tn_alias_source(u, op, alias, result);
    if (!EXISTS(source) || !type_is_memref(value_type(u, source)) || is_allocated(u, source))
        return false;
    const Type *from = value_type(u, source), *to = op_result_type(u, op, result);
    if (alias->kind == ALIAS_ADDRESS || !type_is_memref(to))
        return alias->kind == ALIAS_ADDRESS;
    if (alias->placement == PLACED_SAME)
        return !is_plain(from) && from != to && !have_one_layout(from, to);
    return alias->placement != PLACED_SLICE && alias->placement != PLACED_BYTES &&
           !is_whole(alias, from, to);
}

static bool comes_from_pool(const Unit *u, OpId op, uint32_t result)
{
    const Type *type = op_result_type(u, op, result);
    const Effect *effect = tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(result));
    if (!effect || !type_is_memref(type))
        return false;
    Allocator allocator = tn_allocator_for(u, op, effect->resource, type);
    return allocator.resource->free.size &&
           !allocator_equal(allocator, tn_heap_allocator(u->ctx, type));
}

typedef struct {
    bool depends_on_layouts;
    bool has_pools;    /* a buffer's type does not always say what memory it is in */
    int64_t alignment; /* the largest that any op declares */
} Habits;

static void add_habits(Habits *habits, const Unit *u)
{
    FOR_EACH_OP_IN_UNIT(op, u) {
        const Attr *alignment =
            op_shape(u, op)->attrs ? tn_op_attr_named(u, op, "alignment") : NULL;
        if (attr_is(alignment, ATTR_INTEGER) && alignment->number > habits->alignment &&
            !(alignment->number & (alignment->number - 1)))
            habits->alignment = alignment->number;
        for (uint32_t i = 0; op_def(u, op)->aliases.count && i < op_result_count(u, op); i++)
            habits->depends_on_layouts |= depends_on_layout(u, op, i);
        for (uint32_t i = 0; op_def(u, op)->effects.count && i < op_result_count(u, op); i++)
            habits->has_pools |= comes_from_pool(u, op, i);
    }
}

static void settle_param(Signature *signature, OutParam *param, const Habits *habits)
{
    if (param->doubts & DOUBT_UNDEFINED)
        keep_signature(signature, "a result may be poison");
    if (param->doubts & DOUBT_SPECIAL)
        keep_signature(signature, "a result's allocation has an attribute that would be lost");
    if (!(param->doubts & DOUBT_PART))
        return;
    param->alignment = habits->alignment;
    if (signature->calls.count && habits->depends_on_layouts)
        keep_signature(signature, "a result may be part of a larger buffer, and the module "
                                  "depends on where buffers lie");
    if (signature->calls.count && habits->has_pools && !param->is_new)
        keep_signature(signature, "a result may be in another kind of memory than the heap");
}

/* A result can travel anywhere in the module, so any op there may be the one to notice. */
void tn_settle_doubts(Conversion *c)
{
    Habits habits = {0};
    VEC_EACH(Unit *const, unit, c->run->module->units)
        if (EXISTS((*unit)->owner))
            add_habits(&habits, *unit);
    c->alignment = habits.alignment;
    for (uint32_t function = 0; function < c->program->calls.functions.count; function++)
        for (uint32_t i = 0; c->params[function] && i < param_count(c, function); i++)
            settle_param(&c->signatures[function], &c->params[function][i], &habits);
}
