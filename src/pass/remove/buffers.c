/* buffers.c: gives each root of the model a buffer, and each alias class a memory. */
#include "pass/remove/buffers.h"

#include "analysis/affine_inputs.h"
#include "base/order.h"
#include "memory/origins.h"
#include "memory/size.h"

ValueId tn_viewed_value(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    const Alias *alias = def->aliases.count == 1 ? &def->aliases.at[0] : NULL;
    if (!alias || alias->kind != ALIAS_VIEW || !def_does_nothing(def) ||
        op_result_count(u, op) != 1 || def->traits & TRAIT_ANCHORED)
        return (ValueId){0};
    ValueId source = tn_alias_source(u, op, alias, 0);
    return type_is_memref(op_result_type(u, op, 0)) && type_is_memref(value_type(u, source))
               ? source
               : (ValueId){0};
}

ValueId tn_strip_casts(const Unit *u, ValueId value)
{
    enum { MOST_CASTS = 8 };
    for (uint32_t i = 0; i < MOST_CASTS; i++) {
        OpId op = value_defining_op(u, value);
        if (!EXISTS(op) || !op_plays(u, op, "cast") || !type_is_ranked(op_operand_type(u, op, 0)))
            break;
        value = op_operand(u, op, 0);
    }
    return value;
}

void tn_set_buffer(Buffers *all, ValueId value, Buffer *buffer)
{
    while (all->of_value.count <= value.index)
        VEC_PUSH(all->arena, all->of_value, NULL);
    all->of_value.at[value.index] = buffer;
}

/* A value that a rewrite has made is a view of an older one. */
Buffer *tn_buffer_of(Buffers *all, ValueId value)
{
    const Unit *u = all->unit;
    if (!type_is_memref(value_type(u, value)))
        return NULL;
    Buffer *found = value.index < all->of_value.count ? all->of_value.at[value.index] : NULL;
    OpId op = found ? (OpId){0} : value_defining_op(u, value);
    const Alias *alias = EXISTS(op) ? tn_alias_of_result(u, op, value_at(u, value)->place) : NULL;
    if (alias && alias->kind == ALIAS_VIEW && value.index >= all->model->roots->value_limit)
        found = tn_buffer_of(all, tn_alias_source(u, op, alias, value_at(u, value)->place));
    Buffer *leader = found ? found : all->outside;
    while (leader->merged_into)
        leader = leader->merged_into;
    for (Buffer *next = NULL; found && found != leader; found = next) {
        next = found->merged_into;
        found->merged_into = leader;
    }
    tn_set_buffer(all, value, leader);
    return leader;
}

bool tn_op_has_buffer(Buffers *all, OpId op, const Buffer *buffer)
{
    for (uint32_t i = 0; i < op_operand_count(all->unit, op); i++)
        if (tn_buffer_of(all, op_operand(all->unit, op, i)) == buffer)
            return true;
    return false;
}

static Buffer *new_memory(Buffers *all)
{
    Buffer *buffer = ARENA_NEW(all->arena, Buffer);
    buffer->memory = buffer;
    return buffer;
}

Buffer *tn_add_buffer(Buffers *all, const Buffer *model, ValueId whole)
{
    Buffer *buffer = ARENA_NEW(all->arena, Buffer);
    *buffer = (Buffer){buffer,
                       .whole = whole,
                       .is_allocation = true,
                       .may_be_returned = true,
                       .is_shared = model->is_shared,
                       .is_changed = true,
                       .bytes = model->bytes,
                       .alignment = model->alignment};
    tn_set_buffer(all, whole, buffer);
    VEC_PUSH(all->arena, all->allocations, buffer);
    return buffer;
}

/* Any other attribute, pool or space says something of the buffer that a rewrite would lose. */
static bool is_plain_allocation(const Buffers *all, uint32_t index)
{
    const Unit *u = all->unit;
    const Root *root = root_at(all->model->roots, index);
    const Type *type = value_type(u, root->value);
    OpId op = root_op(all->model->roots, index);
    if (root->kind != ROOT_ALLOCATION || type->kind != TYPE_MEMREF || memref_layout(type) ||
        memref_space(type) || op_extra(u, op)->discardable)
        return false;
    const Resource *heap = heap_resource(u->ctx);
    return op_plays(u, op, "slot") ||
           (root->resource == heap && text_equal(op_def(u, op)->name, heap->allocate));
}

static bool is_new_result(const Buffers *all, uint32_t index)
{
    Model *model = all->model;
    const Root *root = root_at(model->roots, index);
    const Type *type = value_type(all->unit, root->value);
    if (root->kind != ROOT_RESULT || type->kind != TYPE_MEMREF || memref_space(type))
        return false;
    OpId call = root_op(model->roots, index);
    const Summary *callee = tn_call_summary(model->program, all->unit, call);
    const ResultSummary *result = callee ? tn_result_summary(callee, root->place) : NULL;
    return result && !callee->is_unseen && !result->may_be_unknown && !result->outside &&
           !result->is_view && !op_extra(all->unit, call)->discardable &&
           model->escapes[index].source == heap_for(model->program, type);
}

static bool stands_alone(const Model *model, uint32_t root)
{
    return !list_of(&model->graph.successors, root).count &&
           !list_of(&model->graph.predecessors, root).count &&
           !(model->escapes[root].flags & ESCAPE_OUT_OF_SIGHT);
}

static bool is_constant(const Origins *origins, const Pointer *pointer)
{
    for (uint32_t i = 0; pointer_is_traced(pointer) && i < pointer->origin_count; i++) {
        const Pointer *origin = pointer_at(origins, pointer->origins[i]);
        if (!origin->read_only || origin->mod_ref & MAY_CHANGE)
            return false;
    }
    return pointer_is_traced(pointer);
}

bool tn_argument_promises(const Unit *body, uint32_t place, const char *attribute)
{
    return tn_argument_attr(body->parent, body->owner, place, text_of(attribute)) != NULL;
}

static Guarantee guarantee_for(const Buffers *all, const Guarantee *guarantees, const Root *root)
{
    const Unit *u = all->unit;
    if (root->kind != ROOT_ARGUMENT)
        return (Guarantee){0};
    Guarantee given = guarantees ? guarantees[root->place] : (Guarantee){0};
    given.is_distinct |= tn_argument_promises(u, root->place, NO_ALIAS_ATTR);
    given.is_given_up &= !tn_argument_promises(u, root->place, "llvm.readonly");
    given.may_be_returned &= !tn_argument_promises(u, root->place, "llvm.nocapture");
    given.may_be_read = (given.may_be_read || !all->serves_write_only) &&
                        !tn_argument_promises(u, root->place, "llvm.writeonly");
    return given;
}

static Buffer *buffer_for_root(Buffers *all, uint32_t index, const Guarantee *guarantees,
                               Buffer **classes)
{
    Model *model = all->model;
    const Root *root = root_at(model->roots, index);
    const Pointer *pointer = pointer_at(model->origins, pointer_of(model->origins, root->value));
    Guarantee given = guarantee_for(all, guarantees, root);
    bool is_result = is_new_result(all, index);
    Buffer *buffer = new_memory(all);
    buffer->whole = root->value;
    buffer->is_allocation = is_plain_allocation(all, index);
    buffer->is_on_stack = root->kind == ROOT_ALLOCATION && !root->resource->free.size;
    buffer->is_borrowed = root->kind == ROOT_ARGUMENT;
    buffer->may_be_returned = buffer->is_borrowed ? given.may_be_returned : !buffer->is_on_stack;
    buffer->is_write_only = buffer->is_borrowed && !given.may_be_read;
    buffer->is_shared = model->escapes[index].flags & ESCAPE_SHARED;
    buffer->is_needed = model->escapes[index].flags & (ESCAPE_RETURNED | ESCAPE_RELEASED) ||
                        (buffer->is_borrowed && !given.is_given_up);
    buffer->alignment = max_i64(root_alignment(root), given.alignment);
    if (is_result)
        buffer->alignment =
            tn_result_summary(model_callee(model, root_op(model->roots, index)), root->place)
                ->alignment;
    if (root->kind == ROOT_ALLOCATION || is_result) {
        buffer->bytes = max_i64(0, tn_buffer_size(model, root->value, USUAL_EXTENT).number);
        VEC_PUSH(all->arena, all->allocations, buffer);
    }
    if ((buffer->is_allocation || is_result || given.is_distinct) && stands_alone(model, index))
        return buffer;
    if (!classes[pointer->class])
        classes[pointer->class] = new_memory(all);
    buffer->memory =
        is_constant(model->origins, pointer) ? all->constants : classes[pointer->class];
    buffer->memory->is_write_only |= buffer->is_write_only;
    buffer->is_needed = true;
    buffer->obstacle = "it is merged with others, or leaves the function's sight";
    return buffer;
}

/* A size that an affine map reads is a valid symbol only as long as it is the size of this op. */
static void pin_measured_buffers(Buffers *all)
{
    const bool *is_input = NULL;
    VEC_EACH(const ValueId, value, all->model->roots->values) {
        Buffer *buffer = tn_buffer_of(all, *value);
        if (!buffer || !buffer->is_allocation || !tn_dynamic_size_count(whole_type(all, buffer)))
            continue;
        is_input = is_input ? is_input : tn_affine_inputs(all->arena, all->unit);
        if (is_input[value->index]) {
            buffer->is_allocation = stays(buffer, "an affine map depends on its size");
            buffer->is_needed = true;
        }
    }
}

void tn_find_buffers(Buffers *all, const Guarantee *guarantees)
{
    const Roots *roots = all->model->roots;
    const Origins *origins = tn_model_pointers(all->model);
    Buffer **classes = ARENA_ARRAY(all->arena, Buffer *, origins->dominators.count);
    Buffer **by_root = ARENA_ARRAY(all->arena, Buffer *, roots->all.count);
    all->outside = classes[CLASS_OUTSIDE] = new_memory(all);
    all->constants = new_memory(all);
    VEC_RESERVE(all->arena, all->of_value, all->unit->values.limit);
    for (uint32_t root = 1; root < roots->all.count; root++)
        by_root[root] = buffer_for_root(all, root, guarantees, classes);
    VEC_EACH(const ValueId, value, roots->values)
        tn_set_buffer(all, *value, by_root[root_of(roots, *value)]);
    ARENA_DROP(all->arena, classes, origins->dominators.count);
    ARENA_DROP(all->arena, by_root, roots->all.count);
    pin_measured_buffers(all);
}
