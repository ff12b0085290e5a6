/* outlasting.c: an exposed buffer that is made in a region which runs once may be needed after it.
 * No free there could name the buffer, so its allocation moves out:
 *
 *     scf.execute_region {                    %job = memref.alloc()
 *       %job = memref.alloc()                 scf.execute_region {
 *       call @submit(%job)           ->         call @submit(%job)
 *     }                                       }
 *     call @wait()                            call @wait() */
#include "analysis/loops.h"
#include "pass/dealloc/ownership.h"

static bool can_move_before(const Model *model, uint32_t root, OpId outer)
{
    const Unit *u = model->unit;
    OpId op = root_op(model->roots, root);
    bool can = root_at(model->roots, root)->kind == ROOT_ALLOCATION && op_def(u, op)->is_simple &&
               op_def(u, op)->effects.count == 1;
    for (OpId at = op; can && !SAME(at, outer); at = op_parent(u, at))
        can = SAME(op_at(u, at)->block, region_at(u, op_region_around(u, at))->first);
    for (uint32_t i = 0; can && i < op_operand_count(u, op); i++)
        can =
            tn_flow_time_of(model->flow, op_operand(u, op, i)) < model->flow->op_times[outer.index];
    return can;
}

/* MLIR keeps a stack scope that has slots, and unseen code hands over a buffer that it returns. */
static bool mlir_frees_it_inside(const Model *model, uint32_t root, OpId outer)
{
    return tn_def_ends_its_slots(op_def(model->unit, outer)) ||
           (root_at(model->roots, root)->kind == ROOT_RESULT &&
            model_callee(model, root_op(model->roots, root))->is_unseen);
}

bool tn_release_outlasting(Model *model)
{
    Unit *u = model->unit;
    tn_model_lifetimes(model);
    VEC_EACH(const Arc, each, model->outlasting) {
        OpId op = root_op(model->roots, each->from), outer = node_at(model->flow, each->to)->op;
        if (can_move_before(model, each->from, outer)) {
            tn_op_move(u, op, cursor_before(u, outer));
        } else if (!mlir_frees_it_inside(model, each->from, outer)) {
            tn_op_set_named_attr(u, op, text_of(MANUAL_ATTR), tn_unit_attr(u->ctx));
            tn_op_report(u, op, SEVERITY_WARNING,
                         "this buffer is never freed, because unseen code may use it after '%.*s'; "
                         "run --canonicalize first",
                         TEXT_ARG(op_def(u, outer)->name));
        }
    }
    return model->outlasting.count;
}
