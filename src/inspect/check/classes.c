/* classes.c: unites the containers of one function that may be the same, as Steensgaard's analysis
 * does, and loses those that an op uses in a way that is not followed. */
#include "analysis/effects.h"
#include "inspect/check/containers.h"
#include "ir/hook.h"

typedef struct {
    Containers *all;
    Holdings *own;
    const Unit *unit;
    const Flow *flow;
    const Roots *roots;
} Finder;

/* The recursion is as deep as types nest, which the parser bounds. */
static uint32_t new_class(Containers *all, const Type *type)
{
    if (!is_container(type))
        return 0;
    uint32_t element = new_class(all, type->type), node = all->classes.count;
    VEC_PUSH(all->checker->arena, all->classes, (Class){node, .element = element});
    return node;
}

/* What a lost container holds is lost too. */
bool tn_flag_class(Containers *all, uint32_t node, uint32_t flags)
{
    Class *class = class_at(all, node);
    if (!node || !(flags & ~class->flags))
        return false;
    class->flags |= flags;
    tn_flag_class(all, class->element, flags & CLASS_LOST);
    return true;
}

bool tn_unite_classes(Containers *all, uint32_t a, uint32_t b)
{
    if (!a || !b)
        return tn_flag_class(all, a ? a : b, CLASS_LOST);
    Class *kept = class_at(all, a), *other = class_at(all, b);
    if (kept == other)
        return false;
    other->leader = kept->leader;
    tn_unite_classes(all, kept->element, other->element);
    tn_flag_class(all, a, other->flags);
    if (!kept->element != !other->element)
        tn_flag_class(all, a, CLASS_LOST);
    return true;
}

ValueId tn_container_of(const Unit *u, OpId op, const DeclaredAccess *access)
{
    if (!ref_exists(access->value) || access->wide || !op_def(u, op)->is_simple ||
        (access->test.hook && !call_holds(u, op, &access->test)))
        return (ValueId){0};
    ValueId container = tn_op_group_value(u, op, access->address);
    ValueId value = tn_op_group_value(u, op, access->value);
    bool fits = EXISTS(container) && EXISTS(value) && is_container(value_type(u, container)) &&
                value_type(u, value) == value_type(u, container)->type;
    return fits ? container : (ValueId){0};
}

static uint32_t node_of(const Finder *f, ValueId value)
{
    return f->own->of_value[value.index];
}

static uint32_t element_of(const Finder *f, ValueId container)
{
    return class_at(f->all, node_of(f, container))->element;
}

static void lose(const Finder *f, ValueId value)
{
    tn_flag_class(f->all, node_of(f, value), CLASS_LOST);
}

/* No access can stay within a global that has no elements, so it holds nothing. */
static bool is_empty_global(const Finder *f, ValueId view)
{
    ValueId value = root_at(f->roots, root_of(f->roots, view))->value;
    OpId op = value_defining_op(f->unit, value);
    return EXISTS(op) && ref_exists(op_def(f->unit, op)->pointer) &&
           type_is_ranked(value_type(f->unit, value)) &&
           !tn_element_count(value_type(f->unit, value));
}

/* The container goes on under the name that the node stands for. */
static void pass_to(const Finder *f, ValueId value, uint32_t node)
{
    tn_unite_classes(f->all, node_of(f, value), node);
    if (tn_is_proper_view(f->roots, value) && !is_empty_global(f, value))
        tn_flag_class(f->all, node, CLASS_HAS_PARTS);
}

static void read_origin(const Finder *f, const Root *root)
{
    const Unit *u = f->unit;
    OpId op = value_defining_op(u, root->value);
    const OpDef *def = EXISTS(op) ? op_def(u, op) : NULL;
    uint32_t node = node_of(f, root->value);
    const Type *type = value_type(u, root->value);
    if (root->kind == ROOT_ARGUMENT) {
        bool is_declared = root->place < function_input_count(f->own->function->type);
        tn_unite_classes(f->all, node, is_declared ? f->own->of_port[root->place] : 0);
    } else if (root->kind == ROOT_ALLOCATION) {
        if (!def || !def->is_simple || def->effects.count != 1)
            lose(f, root->value);
        if (!type_is_ranked(type) || memref_layout(type))
            tn_flag_class(f->all, node, CLASS_HAS_PARTS);
    } else if (root->kind == ROOT_OUTSIDE) {
        ValueId from = def ? tn_container_of(u, op, &def->load) : (ValueId){0};
        if (EXISTS(from))
            tn_unite_classes(f->all, node, element_of(f, from));
        else if (!is_empty_global(f, root->value))
            lose(f, root->value);
    } else if (root->has_unknown_input) {
        lose(f, root->value);
    }
    if (root->takes_view)
        tn_flag_class(f->all, node, CLASS_HAS_PARTS);
}

static bool is_only_compared(const Unit *u, OpId op)
{
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        FOR_EACH_USE(use, u, op_result(u, op, i))
            if (!op_has_trait(u, use->user, TRAIT_COMPARES))
                return false;
    return true;
}

/* Whether the op only makes views or choices, or reads descriptors. */
static bool leaves_contents_alone(const Finder *f, OpId op)
{
    const Unit *u = f->unit;
    const OpDef *def = op_def(u, op);
    if (def_alias(def, ALIAS_ADDRESS) && !is_only_compared(u, op))
        return false;
    for (uint32_t i = 0; i < op_result_count(u, op); i++) {
        ValueId result = op_result(u, op, i);
        const Root *root = root_at(f->roots, root_of(f->roots, result));
        AttrKind kind = value_type(u, result)->kind;
        if (node_of(f, result) ? SAME(root->value, result) && root->kind != ROOT_CHOICE
                               : kind != TYPE_INDEX && kind != TYPE_INTEGER)
            return false;
    }
    VEC_EACH(const Effect, effect, def->effects)
        if (effect->kind != EFFECT_FREE || effect->target.kind != REF_OPERAND)
            return false;
    return def->traits & TRAIT_EFFECTS_KNOWN && !def_alias(def, ALIAS_CAPTURE) &&
           !ref_exists(def->exposed) && !op_region_count(u, op) && !op_may_end_block(u, op);
}

static bool follow_copy(const Finder *f, OpId op)
{
    const Unit *u = f->unit;
    const BlockWrite *copy = &op_def(u, op)->block_write;
    if (!ref_exists(copy->source) || ref_exists(copy->length) || !op_def(u, op)->is_simple)
        return false;
    tn_unite_classes(f->all, node_of(f, tn_op_group_value(u, op, copy->source)),
                     node_of(f, tn_op_group_value(u, op, copy->target)));
    return true;
}

static bool follow_operand(const Finder *f, OpId op, uint32_t operand)
{
    const Unit *u = f->unit;
    const OpDef *def = op_def(u, op);
    const Type *type = f->own->function->type;
    ValueId value = op_operand(u, op, operand), target = tn_container_of(u, op, &def->store);
    Span returned = tn_op_group(u, op, def->returns);
    uint32_t place = operand - returned.first;
    if (span_holds(returned, operand) && !EXISTS(op_parent(u, op)) &&
        place < function_result_count(type)) {
        pass_to(f, value, f->own->of_port[function_input_count(type) + place]);
    } else if (group_holds(u, op, def->arguments, operand_port(operand))) {
        pass_to(f, value, node_of(f, value));
    } else if (EXISTS(target)) {
        if (group_holds(u, op, def->store.value, operand_port(operand)))
            pass_to(f, value, element_of(f, target));
    } else {
        return tn_flow_passes(f->flow, op, operand) || def->traits & TRAIT_FREES_SET ||
               EXISTS(tn_container_of(u, op, &def->load)) || follow_copy(f, op) ||
               leaves_contents_alone(f, op);
    }
    return true;
}

/* The machine takes one path at a time, so it cannot follow what tasks or threads store. */
static void read_op(const Finder *f, OpId op, uint32_t time)
{
    const Unit *u = f->unit;
    if (!op_takes(u, op, is_container) && !op_gives(u, op, is_container))
        return;
    bool is_in_order =
        node_at_time(f->flow, time)->scope->pinned == NO_NODE && !tn_op_is_task(u, op);
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        ValueId value = op_operand(u, op, i);
        if (node_of(f, value) &&
            (!is_in_order || !is_defined_by(f->flow, value, time - 1) || !follow_operand(f, op, i)))
            lose(f, value);
    }
    for (uint32_t i = 0; !is_in_order && i < op_result_count(u, op); i++)
        lose(f, op_result(u, op, i));
    if (ref_exists(op_def(u, op)->callee))
        VEC_PUSH(f->all->checker->arena, f->own->calls, op);
}

static void unite_roots(const Finder *f)
{
    const Roots *roots = f->roots;
    VEC_EACH(const ValueId, value, roots->values) {
        const Root *root = root_at(roots, root_of(roots, *value));
        if (!SAME(root->value, *value))
            tn_unite_classes(f->all, node_of(f, root->value), node_of(f, *value));
        else if (node_of(f, *value))
            read_origin(f, root);
    }
    VEC_EACH(const Arc, feed, roots->feeds)
        tn_unite_classes(f->all, node_of(f, root_at(roots, feed->from)->value),
                         node_of(f, root_at(roots, feed->to)->value));
}

void tn_find_classes(Containers *all, Holdings *own)
{
    const Function *function = own->function;
    const Unit *u = function->body;
    Checker *checker = all->checker;
    own->of_port = ARENA_ARRAY(checker->arena, uint32_t, function->type->item_count);
    for (uint32_t i = 0; i < function->type->item_count; i++)
        own->of_port[i] = new_class(all, function->type->items[i]);
    own->of_value = ARENA_ARRAY(checker->arena, uint32_t, u->values.limit);
    Arena *arena = tn_scratch_open(checker->ctx);
    Finder f = {all, own, u,
                .flow = tn_flow_build(arena, u, op_region(function->unit, function->op, 0))};
    f.roots = tn_roots_find(arena, f.flow, OF_BUFFERS);
    VEC_EACH(const ValueId, value, f.roots->values)
        own->of_value[value->index] = new_class(all, value_type(u, *value));
    unite_roots(&f);
    for (uint32_t time = 1; time < f.flow->moments.count; time++)
        if (EXISTS(op_at_time(f.flow, time)))
            read_op(&f, op_at_time(f.flow, time), time);
    tn_scratch_close(checker->ctx, arena);
}
