/* owners.c: frees a result once it has been copied. One that is only sometimes new is freed through
 * the allocations that it may be:
 *
 *     %new = memref.alloc()                       memref.copy %r, %out
 *     %r = arith.select %c, %given, %new    ->    memref.dealloc %new
 *
 * A free of %r itself, even under a test of its address, would make a later deallocation take the
 * function for one that frees its argument. */
#include "pass/signature/out_params.h"

static void add_root(Arena *arena, Indices *roots, uint32_t root)
{
    VEC_EACH(const uint32_t, known, *roots)
        if (*known == root)
            return;
    VEC_PUSH(arena, *roots, root);
}

/* The root, and then all that may flow into it. None if there are too many to follow. */
static Indices find_inputs(const Model *model, uint32_t returned)
{
    Indices roots = {0};
    VEC_PUSH(model->arena, roots, returned);
    for (uint32_t next = 0; next < roots.count; next++) {
        IndexList inputs = list_of(&model->graph.predecessors, roots.at[next]);
        for (uint32_t i = 0; i < inputs.count && roots.count <= MOST_STEPS; i++)
            add_root(model->arena, &roots, inputs.at[i]);
    }
    return roots.count <= MOST_STEPS ? roots : (Indices){0};
}

bool tn_find_named_frees(Arena *arena, const Model *model, uint32_t returned, Exit *exit)
{
    Indices roots = find_inputs(model, returned);
    ValueIds named = {0};
    VEC_EACH(const uint32_t, index, roots) {
        const Root *root = root_at(model->roots, *index);
        if (!model->escapes[*index].source)
            continue;
        if (root->kind != ROOT_ALLOCATION ||
            model->escapes[*index].flags & (ESCAPE_FREED | ESCAPE_RESIZED | ESCAPE_UNMANAGED) ||
            !SAME(value_block(model->unit, root->value), node_at(model->flow, 0)->block))
            return false;
        VEC_PUSH(arena, named, root->value);
    }
    exit->named = named;
    return named.count;
}

void tn_free_at_exit(Unit *u, Allocator allocator, const Exit *exit, uint32_t result)
{
    Builder b = {u, cursor_before(u, exit->op), exit->op};
    VEC_EACH(const ValueId, named, exit->named)
        tn_build_free(&b, allocator, *named);
    if (exit->named.count)
        return;
    ValueId buffer = op_operand(u, exit->op, result);
    tn_build_free(&b, allocator, exit->may_be_view ? tn_build_base(&b, allocator, buffer) : buffer);
}
