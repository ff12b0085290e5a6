/* uses.h: what the files that build a model and its summary ask of each other. Nothing outside this
 * folder includes it. */
#ifndef TENURE_MEMORY_USES_H
#define TENURE_MEMORY_USES_H

#include "memory/model.h"

/* escape.c: fills in the model, from `feeds` to `forks`. */
void tn_find_escapes(Model *model);

/* uses.c: finds the uses, the frees and the returns, and marks the escapes that each op causes. */
void tn_find_uses(Model *model);

/* derived.c: notes what follows from the op's results that may stand for the operand's buffer
 * without sharing its root. `results` is from tn_results_to_follow. */
void tn_follow_results(Model *model, uint32_t root, OpId op, uint32_t operand, uint32_t results);

/* Notes the results of a call that may be the address of this root, which it is given. */
void tn_note_returned_addresses(Model *model, uint32_t root, OpId call, AddressSummary callee);

/* Adds the uses and escapes that follow from all the addresses that have been noted. */
void tn_use_through_addresses(Model *model);

/* Leaves out the last results if they can stand for no operand. A free set has one for each. */
uint32_t tn_results_to_follow(const Model *model, OpId op);

/* Whether the op's operands may be accessed in ways that neither the op's effects nor the graph
 * show. */
bool tn_op_loses_track(const Model *model, OpId op);

/* guards.c: whether the conditionals around the free keep all that is HOLDS_UNOWNED from it. */
bool tn_free_is_guarded(const Model *model, const InputFree *found);

/* use_times.c */

/* The buffer must last until this time, and to the end of each op that only borrows it there. */
void tn_use_at(Model *model, uint32_t root, uint32_t time);

/* The same, and until the end of any task around that time. */
void tn_use_in_scope(Model *model, uint32_t root, uint32_t time);

/* The buffer must last until the op is over, with any task that it starts. */
void tn_use_by_op(Model *model, uint32_t root, OpId op);
void tn_use_by_own_task(Model *model, OpId task);
void tn_capture(Model *model, uint32_t root, OpId op, CaptureReason reason);

/* The root no longer says how long its buffer is needed, but its cluster does; see clusters.h. */
void tn_capture_in_sight(Model *model, uint32_t root, OpId op, CaptureReason reason);

/* The buffer is needed at a time when its root is out of scope, or stands for a newer buffer. Give
 * every such time, and that of each merge which carries the need there. */
void tn_use_out_of_scope(Model *model, uint32_t root, uint32_t time, OpId op, CaptureReason reason);

/* Code that cannot be seen, and that hands out a dialect's type, may be handing out a task, a
 * closure or a pointer. */
bool tn_may_return_handle(const Unit *u, OpId op);

/* task_uses.c */

/* Each buffer in `task_uses` must last until the task has ended, wherever its token goes. */
void tn_use_along_paths(Model *model);

/* So must each buffer that the callee's own tasks are still using when it returns. */
void tn_use_by_callees_tasks(Model *model, OpId call);

/* Whether the function may await an argument or pass it on, which its summary has to say. */
bool tn_takes_tokens(Program *program, uint32_t function);
void tn_summarize_handovers(Model *model);

/* exposure.c: adds the uses that code which Tenure cannot see may make of exposed buffers. */
void tn_hold_exposed(Model *model);

static inline bool summary_is_finished(const Program *program, const Summary *summary)
{
    return summary->is_done && (summary->has_accesses || !program->wants_accesses);
}

static inline void mark_finished(const Program *program, Summary *summary)
{
    summary->is_done = true;
    summary->has_accesses |= program->wants_accesses;
}

/* size.c */
void tn_summarize_sizes(Model *model);

/* summary.c */
void tn_finish_summary(Model *model);
void tn_summarize_stand_in(Program *program, uint32_t function);
uint64_t tn_summary_digest(const Summary *summary);

/* summary_accesses.c */
void tn_summarize_model_accesses(Model *model);
void tn_add_other_access(Arena *arena, Summary *summary, Access access);

/* summary_declared.c */
void tn_summarize_declaration(Program *program, Summary *summary, const Function *code,
                              const OpDef *def);

/* Whether the op does no more with a buffer than its definition says. */
static inline bool op_is_trusted(const Unit *u, OpId op)
{
    return tn_op_is_declared(op_def(u, op)) || u->ctx->unknown_ops_borrow;
}

static inline void capture_by(Model *model, uint32_t root, OpId op)
{
    tn_capture(model, root, op,
               op_is_trusted(model->unit, op) ? CAPTURED_BY_OP : CAPTURED_BY_UNDECLARED_OP);
}

static inline void add_use(Model *model, uint32_t root, uint32_t time)
{
    VEC_PUSH(model->arena, model->uses, (Arc){root, time});
}

#endif
