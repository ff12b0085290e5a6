/* warnings.c: tells the user of each buffer that neither the pass nor the program frees. */
#include "pass/dealloc/body.h"

static void warn_of_too_many_allocators(const Body *body)
{
    for (uint32_t root = 1; root < body->roots->all.count; root++) {
        const Root *made = root_at(body->roots, root);
        if (made->kind == ROOT_ALLOCATION && made->resource->free.size &&
            !body->custody[root].source)
            tn_op_report(body->unit, root_op(body->roots, root), SEVERITY_WARNING,
                         "this buffer is left to the program, because the module uses more than %d "
                         "pools and memory spaces",
                         MAX_ALLOCATORS);
    }
}

/* A resize that stays takes over the buffers that may reach it, and only the program can then free
 * what comes out. */
static void warn_of_resizes(const Body *body)
{
    uint32_t asked = CUSTODY_LEFT | CUSTODY_RESIZED | CUSTODY_ENDED | CUSTODY_LEAVES;
    for (uint32_t root = 1; root < body->roots->all.count; root++)
        if (body->custody[root].source && !list_of(&body->graph.predecessors, root).count &&
            (body->custody[root].flags & asked) == (CUSTODY_RELEASED | CUSTODY_RESIZED))
            tn_op_report(
                body->unit, root_op(body->roots, root), SEVERITY_WARNING,
                "this buffer is never freed, because it may reach a resize that also takes "
                "buffers which the program frees; free it by hand");
}

/* One warning for each op that keeps buffers which the program does not free either. */
void tn_body_warn(Body *body)
{
    static const char *const REASONS[] = {
        [KEPT_BY_OP] = "may keep it; free it by hand, or mark its allocation with "
                       "'bufferization.manual_deallocation'",
        [KEPT_BY_UNDECLARED_OP] = "has no declared effects and may keep it; pass "
                                  "--unknown-ops=borrow if no such op keeps a buffer",
        [KEPT_BY_CALLEE] = "calls a function that may keep it; free it by hand, or mark its "
                           "allocation with 'bufferization.manual_deallocation'",
        [KEPT_BY_TASK] =
            "may still be using it; await the task on every path, where the buffer is in scope",
        [KEPT_BY_GRAPH] = "stands in a region whose ops have no order; move it into a function",
    };
    warn_of_too_many_allocators(body);
    warn_of_resizes(body);
    IndexMap warned = {0};
    for (uint32_t root = 1; root < body->roots->all.count; root++) {
        const Custody *custody = &body->custody[root];
        if (!custody->source || (custody->flags & CUSTODY_LEFT) != CUSTODY_CAPTURED ||
            (*tn_index_map_slot(body->arena, &warned, custody->captor.index))++)
            continue;
        tn_op_report(body->unit, custody->captor, SEVERITY_WARNING,
                     "a buffer is never freed, because '%.*s' %s",
                     TEXT_ARG(op_def(body->unit, custody->captor)->name), REASONS[custody->keeper]);
        tn_op_report(body->unit, root_op(body->roots, root), SEVERITY_NOTE,
                     "the buffer comes from here");
    }
}
