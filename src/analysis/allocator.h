/* allocator.h: which resource an op chooses, and so where a buffer must be given back. */
#ifndef TENURE_ANALYSIS_ALLOCATOR_H
#define TENURE_ANALYSIS_ALLOCATOR_H

#include "ir/ir.h"

/* Where a buffer comes from. It must go back there, whatever view of it is at hand. */
typedef struct {
    const Resource *resource;
    const Attr *space;
    const Attr *instance; /* what the op gave for the resource's `instance_key`, or NULL */
    const Attr *tested;   /* an array of what it gave for each `when`, innermost first; or NULL */
} Allocator;

/* The resource within `declared` that the op's attributes and the target's type choose. There may
 * be no op, and no type. */
const Resource *tn_resource_for(const Unit *u, OpId op, const Resource *declared, const Type *type);

/* The same, for a buffer of this type. */
Allocator tn_allocator_for(const Unit *u, OpId op, const Resource *declared, const Type *type);

/* The allocator that MLIR's ABI assumes for a buffer of this type. */
Allocator tn_heap_allocator(Context *ctx, const Type *type);

/* Whether an allocation's attribute only chooses its pool or its alignment. */
bool tn_attr_is_understood(const Resource *resource, Text name);

static inline bool allocator_equal(Allocator a, Allocator b)
{
    return a.resource == b.resource && a.space == b.space && a.instance == b.instance;
}

#endif
