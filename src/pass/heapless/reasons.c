/* reasons.c: reads off the model what keeps a buffer from having a fixed place. It only explains:
 * whether the program is refused does not depend on it. */
#include "pass/heapless/reasons.h"

#include "memory/lifetime.h"
#include "memory/size.h"

static Reason because(const char *cause, const char *remedy)
{
    return (Reason){.cause = cause, .remedy = remedy};
}

static Reason reason_in_escape(const Model *model, uint32_t root)
{
    const Escape *escape = &model->escapes[root];
    if (escape->flags & ESCAPE_CAPTURED)
        return (Reason){"an op may keep it",
                        "make it a memref.global, or say in a definition file what that op does",
                        escape->capturing_op};
    if (op_is_manual(model->unit, root_op(model->roots, root)))
        return because("its free is left to the program",
                       "take out bufferization.manual_deallocation");
    if (escape->flags & (ESCAPE_RETURNED | ESCAPE_IN_FUTURE))
        return because("it is returned, and its result cannot become an out-parameter",
                       "have the caller pass the buffer, or pass --remarks to see why");
    if (escape->flags & ESCAPE_RESIZED)
        return because("it may be resized", "allocate it once, at the largest size that it needs");
    return (Reason){0};
}

static Reason reason_in_type(Model *model, uint32_t root)
{
    const Root *node = root_at(model->roots, root);
    const Type *type = value_type(model->unit, node->value);
    if (node->resource != heap_resource(model->unit->ctx))
        return because("it comes from a pool", "make it a memref.alloc or a memref.global");
    if (type_is_container(type))
        return because("it holds other buffers",
                       "keep the data in one buffer, and store offsets into that");
    if (size_number(tn_buffer_size(model, node->value, 0)) == DYNAMIC)
        return because("its size is not known before the program runs",
                       "give it a static shape, or bound each dynamic size with affine.min");
    if (memref_layout(type))
        return because("it has a layout", "allocate a plain buffer, and take a view of that");
    return (Reason){0};
}

static Reason reason_in_place(Model *model, bool is_recursive, uint32_t root)
{
    uint32_t time = root_at(model->roots, root)->time;
    if (is_recursive)
        return because("its function is recursive",
                       "turn the recursion into a loop, or use memref.alloca");
    if (model->forks || nest_at(tn_model_nesting(model), model->flow, time)->opaque != NO_NODE)
        return because("it is in code that may run in parallel, or later",
                       "make that code sequential, or use memref.alloca");
    if (tn_is_loop_carried(model, root))
        return because("a later iteration may still use it",
                       "allocate it before the loop, and copy each new value into it");
    return (Reason){0};
}

Reason tn_reason_for_heap(Model *model, bool is_recursive, ValueId buffer)
{
    uint32_t root = model ? root_of(model->roots, buffer) : 0;
    if (!root || root_at(model->roots, root)->kind != ROOT_ALLOCATION ||
        !type_is_memref(value_type(model->unit, buffer)))
        return because("it is not a memref that a function allocates",
                       "make it a memref.alloc in a function, or a global");
    Reason reason = reason_in_escape(model, root);
    if (!reason.cause)
        reason = reason_in_type(model, root);
    if (!reason.cause)
        reason = reason_in_place(model, is_recursive, root);
    return reason.cause ? reason
                        : because("it has no place in a global arena, or in one that is passed in",
                                  "pass --remarks to see why, or use memref.alloca");
}
