/* rewrites.h: the sweeps that the passes are made of, and what those share. */
#ifndef TENURE_PASS_REMOVE_REWRITES_H
#define TENURE_PASS_REMOVE_REWRITES_H

#include "pass/remove/windows.h"

typedef void (*Sweep)(Schedule *s);

void tn_forward_extents(Schedule *s);
void tn_split_buffers(Schedule *s);
void tn_fold_copies(Schedule *s); /* It folds a fill only into copies. */
void tn_fold_moves(Schedule *s);
void tn_sink_fills(Schedule *s);
void tn_fuse_kernels(Schedule *s);
void tn_inline_unit_kernels(Schedule *s);
void tn_inline_unit_copies(Schedule *s);
void tn_copy_in_place(Schedule *s);
void tn_write_in_place(Schedule *s);
void tn_write_destinations(Schedule *s);

/* kernels.c: what a kernel does, and edits to one. */

/* The one operand that it writes, if its body accesses nothing else; or NULL. */
const KernelOperand *tn_sole_output(Schedule *s, const Kernel *kernel);

/* The operand whose elements the kernel only moves into that output, or NULL. */
const KernelOperand *tn_moved_input(const Unit *u, const Kernel *kernel,
                                    const KernelOperand *output);

/* The scalar that it fills that output with, or none. A constant may be in the kernel's body. */
ValueId tn_filled_value(const Unit *u, const Kernel *kernel, const KernelOperand *output);

/* Whether each element goes to the same subscripts. */
bool tn_has_same_subscripts(const Unit *u, const KernelOperand *a, const KernelOperand *b);

/* Whether each mention of the memory in the kernel's step is one of the kernel's operands. */
bool tn_only_operands_mention(const Schedule *s, const Kernel *kernel, const Buffer *memory);

/* The first operand that writes the buffer, if that writes all of it, each element in its own
 * iteration, and the kernel reads none of it before then; or NULL. */
const KernelOperand *tn_overwriting_operand(Schedule *s, const Kernel *kernel, Buffer *buffer);

/* Whether the op's body and the list of its inputs say all that it does. */
bool tn_kernel_has_open_body(const Unit *u, const Kernel *kernel);

/* Whether passes may change those, in a way that each of the module's versions of MLIR reads. */
bool tn_kernel_is_editable(const Unit *u, const Kernel *kernel);

/* Whether every loop would still be a subscript without the operands of one buffer, if those in
 * `added`, a bit for each loop, were too. An op takes its loops' sizes from there. */
bool tn_keeps_its_loops(Schedule *s, const Kernel *kernel, const Buffer *without, uint32_t added);

/* Adds an input to an editable kernel, and returns its element. `loops` is for one that has maps.
 */
ValueId tn_add_kernel_input(Unit *u, OpId op, ValueId buffer, const int8_t *loops);

/* Drops the inputs of one buffer from an editable kernel, whose body must not use their elements.
 */
void tn_drop_kernel_inputs(Schedule *s, OpId op, const Buffer *buffer);
void tn_set_kernel_map(Unit *u, OpId op, uint32_t operand, const int8_t *loops);

/* Whether the memref is ranked and in the default space, so that a loop can move its numbers. */
bool tn_holds_plain_numbers(const Type *memref);

/* Builds the op of the role "fill" or "kernel-copy". */
OpId tn_build_move(Builder *b, const char *role, ValueId from, ValueId to);
bool tn_can_build_move(const Buffers *all, const Type *memref);

/* A copy between strided buffers is lowered to a slow call of MLIR's runtime, and a kernel is not.
 */
void tn_restate_strided_copies(Buffers *all);

/* redirect.c: makes the ops that mention a temporary use its substitute. */

/* The kernel's subscripts for the target in place of an operand's window, if it is a projection. */
bool tn_project_subscripts(Schedule *s, const Substitute *substitute, const Window *window,
                           const KernelOperand *operand, int8_t *loops);

/* The ops at the step `spared` are left out, since they are about to go. If it cannot be done, or
 * would slow the program, the temporary is told why. */
bool tn_can_redirect(Schedule *s, const Substitute *substitute, uint32_t spared);

/* Erases that step and the temporary too. */
void tn_redirect(Schedule *s, const Substitute *substitute, uint32_t spared);

/* Whether the op takes this operand with any strides and alignment. */
bool tn_takes_any_layout(const Unit *u, OpId op, uint32_t operand);

/* Whether the buffer has this alignment, or its allocation can be given it. */
bool tn_can_align(const Buffer *buffer, int64_t alignment);
void tn_align(Buffers *all, Buffer *buffer, int64_t alignment);

/* What ops may assume of the buffer: what it declares, and what malloc gives. */
int64_t tn_assumed_alignment(const Buffer *buffer);

#endif
