/* warnings.c: tells the user of each buffer that neither the pass nor the program frees. */
#include "memory/always_freed.h"
#include "pass/dealloc/ownership.h"

static void warn_of_too_many_allocators(const Model *model)
{
    for (uint32_t root = 1; root < model->roots->all.count; root++) {
        const Root *made = root_at(model->roots, root);
        if (made->kind == ROOT_ALLOCATION && made->resource->free.size &&
            !model->escapes[root].source)
            tn_op_report(model->unit, root_op(model->roots, root), SEVERITY_WARNING,
                         "this buffer is left to the program, because the module uses more than %d "
                         "pools and memory spaces",
                         MAX_ALLOCATORS);
    }
}

/* A resize that stays takes over the buffers that may reach it, and only the program can then free
 * what comes out. */
static void warn_of_resizes(const Model *model)
{
    uint32_t asked = ESCAPE_UNMANAGED | ESCAPE_RESIZED | ESCAPE_FREED | ESCAPE_RETURNED;
    for (uint32_t root = 1; root < model->roots->all.count; root++)
        if (model->escapes[root].source && !list_of(&model->graph.predecessors, root).count &&
            (model->escapes[root].flags & asked) == (ESCAPE_RELEASED | ESCAPE_RESIZED))
            tn_op_report(
                model->unit, root_op(model->roots, root), SEVERITY_WARNING,
                "this buffer is never freed, because it may reach a resize that also takes "
                "buffers which the program frees; free it by hand");
}

/* A resize and a container have warnings of their own, and a result is its receiver's concern. */
static bool rests_on_hand_frees(const Escape *escape, Standing standing)
{
    if (standing == STUDIED && escape->flags & ESCAPE_CAPTURED && !(escape->flags & ESCAPE_LOST))
        return false;
    Escapes excuses = ESCAPE_ENTRUSTED | ESCAPE_RESIZED | ESCAPE_RETURNED | ESCAPE_IN_FUTURE;
    return (escape->flags & (ESCAPE_RELEASED | excuses)) == ESCAPE_RELEASED;
}

/* Such a program may carry ownership flags, as deallocation's own output does. */
static bool frees_under_a_test(const Model *model)
{
    VEC_EACH(const InputFree, found, model->frees)
        if (found->stays && EXISTS(op_parent(model->unit, found->op)))
            return true;
    return false;
}

/* Whether its buffer may go by another name, or its name stand for another buffer. */
static bool is_mixed(const Model *model, uint32_t index)
{
    const Root *root = root_at(model->roots, index);
    if (root->kind == ROOT_RESULT &&
        tn_result_summary(model_callee(model, root_op(model->roots, index)), root->place)->outside)
        return true;
    return list_of(&model->graph.successors, index).count ||
           list_of(&model->graph.predecessors, index).count;
}

static Indices find_hand_freed(const Model *model, Standing standing)
{
    Indices roots = {0};
    for (uint32_t root = 1; root < model->roots->all.count; root++)
        if (rests_on_hand_frees(&model->escapes[root], standing))
            VEC_PUSH(model->arena, roots, root);
    return roots;
}

/* The pass adds no free for a buffer that may reach one which has to stay. */
static void warn_of_missed_frees(Model *model, Liveness *live, Indices roots)
{
    bool may_have_flags = frees_under_a_test(model);
    VEC_EACH(const uint32_t, root, roots)
        if (model->escapes[*root].source &&
            (is_mixed(model, *root) ? !may_have_flags : !tn_is_always_freed(model, live, *root)))
            tn_op_report(model->unit, root_op(model->roots, *root), SEVERITY_WARNING,
                         "this buffer may never be freed, because Tenure can neither follow nor "
                         "replace the program's own frees of it; if those free it on every path, "
                         "mark it with '" MANUAL_ATTR "'");
}

/* The callers warn of the arguments, from what is noted in the summary. That holds for a version
 * too, though it repeats none of its original's warnings. */
static void follow_hand_frees(Model *model, Standing standing)
{
    Indices roots = find_hand_freed(model, standing);
    if (!roots.count)
        return;
    Liveness live = tn_liveness(model->arena, model->flow);
    tn_note_missed_frees(model, &live);
    if (standing != STUDIED_VERSION)
        warn_of_missed_frees(model, &live, roots);
}

/* One warning for each op that keeps buffers which the program does not free either. */
void tn_warn_of_leaks(Model *model, Standing standing)
{
    static const char *const REASONS[] = {
        [CAPTURED_BY_OP] = "may keep it; free it by hand, or mark its allocation with "
                           "'bufferization.manual_deallocation'",
        [CAPTURED_BY_STORE] = "puts it in a container that leaves Tenure's sight; free it by hand, "
                              "or mark its allocation with 'bufferization.manual_deallocation'",
        [CAPTURED_BY_UNDECLARED_OP] = "has no declared effects and may keep it; pass "
                                      "--unknown-ops=borrow if no such op keeps a buffer",
        [CAPTURED_BY_CALLEE] = "calls a function that may keep it; free it by hand, or mark its "
                               "allocation with 'bufferization.manual_deallocation'",
        [CAPTURED_BY_TASK] =
            "may still be using it; await the task on every path, where the buffer is in scope",
        [CAPTURED_BY_ADDRESS] = "takes its address out of Tenure's sight; free it by hand, or mark "
                                "its allocation with 'bufferization.manual_deallocation'",
        [CAPTURED_BY_MERGE] = "carries its address beyond its scope; carry the buffer instead",
        [CAPTURED_BY_BUDGET] = "takes its address, and the function mixes too many addresses to "
                               "follow them all; split the function",
        [CAPTURED_BY_GRAPH] = "stands in a region whose ops have no order; move it into a function",
    };
    follow_hand_frees(model, standing);
    if (standing == STUDIED_VERSION)
        return;
    warn_of_too_many_allocators(model);
    warn_of_resizes(model);
    IndexMap warned = {0};
    for (uint32_t root = 1; root < model->roots->all.count; root++) {
        const Escape *escape = &model->escapes[root];
        if (!escape->source || (escape->flags & ESCAPE_UNMANAGED) != ESCAPE_CAPTURED ||
            (standing == STUDIED && !(escape->flags & ESCAPE_LOST)) ||
            (*tn_index_map_slot(model->arena, &warned, escape->capturing_op.index))++)
            continue;
        tn_op_report(model->unit, escape->capturing_op, SEVERITY_WARNING,
                     "a buffer is never freed, because '%.*s' %s",
                     TEXT_ARG(op_def(model->unit, escape->capturing_op)->name),
                     REASONS[escape->reason]);
        tn_op_report(model->unit, root_op(model->roots, root), SEVERITY_NOTE,
                     "the buffer comes from here");
    }
}
