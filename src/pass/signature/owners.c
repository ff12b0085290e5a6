/* owners.c: frees a result that is only sometimes new. If it is otherwise one of the function's
 * arguments, the addresses tell which it is.
 *
 *     %r = arith.select %c, %given, %new    ->    memref.copy %r, %out
 *     return %r                                   scf.if (address(%r) != address(%given)) {
 *                                                   memref.dealloc %r
 *                                                 } */
#include "pass/signature/out_params.h"

/* Appends the root if it is not there yet. False once there are too many to follow. */
static bool add_root(Arena *arena, Indices *roots, uint32_t root)
{
    VEC_EACH(const uint32_t, known, *roots)
        if (*known == root)
            return true;
    VEC_PUSH(arena, *roots, root);
    return roots->count <= MOST_STEPS;
}

bool tn_find_lenders(Arena *arena, const Body *body, uint32_t returned, ValueIds *lenders)
{
    Indices roots = {0};
    bool are_all = !body->has_shifts && add_root(body->arena, &roots, returned);
    for (uint32_t next = 0; are_all && next < roots.count; next++) {
        const Root *root = root_at(body->roots, roots.at[next]);
        if (!(body->custody[roots.at[next]].flags & CUSTODY_FOREIGN))
            continue;
        if (root->kind == ROOT_ARGUMENT && type_is_memref(value_type(body->unit, root->value))) {
            VEC_PUSH(arena, *lenders, root->value);
            continue;
        }
        are_all = (root->kind == ROOT_MERGE || root->kind == ROOT_CHOICE) && !root_is_open(root);
        IndexList inputs = list_of(&body->graph.predecessors, roots.at[next]);
        for (uint32_t i = 0; are_all && i < inputs.count; i++)
            are_all = add_root(body->arena, &roots, inputs.at[i]);
    }
    return are_all;
}

static ValueId build_address(Builder *b, ValueId buffer)
{
    return tn_named(b, tn_build_unary(b, "address", buffer, b->unit->ctx->index_type), "address");
}

void tn_free_unless_lent(Builder b, Allocator allocator, ValueId buffer, const Exit *exit)
{
    ValueIds lenders = exit->lenders;
    if (lenders.count) {
        ValueId address = build_address(&b, buffer), is_new = {0};
        VEC_EACH(const ValueId, lender, lenders) {
            ValueId differs = tn_build_compare(&b, "ne", address, build_address(&b, *lender));
            is_new = EXISTS(is_new) ? tn_build_binary(&b, "and", is_new, differs) : differs;
        }
        b = tn_build_region(
            &b, tn_build_conditional(&b, tn_named(&b, is_new, "is_new"), (Types){0}), 0);
    }
    tn_build_free(&b, allocator, exit->may_be_view ? tn_build_base(&b, allocator, buffer) : buffer);
}
