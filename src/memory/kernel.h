/* kernel.h: an op or a loop nest as a kernel: an iteration space, and for each buffer the element
 * that an iteration accesses.
 *
 *     linalg.transpose ins(%a) outs(%b) permutation = [1, 0]
 *     scf.for %i { scf.for %j { store (load %a[%j, %i]), %b[%i, %j] } }
 *
 * Both have two loops, read %a at (1, 0), and write all of %b at (0, 1) with the element that they
 * read. A kernel is read off the IR as it is now, so a pass may ask again after an edit. */
#ifndef TENURE_MEMORY_KERNEL_H
#define TENURE_MEMORY_KERNEL_H

#include "ir/hook.h"
#include "memory/model.h"

/* The ops in a kernel's body, and the accesses of a nest, are looked at only up to this number. */
enum { MAX_KERNEL_OPS = 256 };

typedef struct {
    ValueId value; /* a ranked memref, or a scalar that is an operand of a structured op */
    OpId user;     /* the kernel's op or, in a nest, the load or the store */
    uint32_t operand;
    bool is_read; /* An output that the body does not use is not read. */
    bool is_written;
    bool is_one_to_one; /* Each element belongs to exactly one iteration, and each has one. */
    ValueId element;    /* what the body has for the element that is read, or none */
    ValueId result;     /* what the body writes, or none */

    /* By dimension: the loop whose counter is the subscript, and which runs over all of it. A
     * dimension of size 1 always has SUBSCRIPT_ZERO. */
    int8_t loops[MAX_KERNEL_RANK];
} KernelOperand;

typedef struct {
    OpId op;
    bool is_nest;
    uint32_t loop_count;               /* The outermost comes first. */
    int64_t sizes[MAX_KERNEL_RANK];    /* by loop, or DYNAMIC */
    ValueId counters[MAX_KERNEL_RANK]; /* of a nest */

    /* The ops of one iteration, or none. Beside its operands' elements a body may access anything.
     * In a nest, an access that is no plain load or store directly in the body is no operand. */
    BlockId body;

    /* In a nest these are in the body's order. A structured op has one for each of its inputs and
     * then each of its outputs, and an iteration reads all before it writes any. */
    VEC(KernelOperand) operands;
} Kernel;

/* False if the op is no kernel on buffers. A nest is perfect, but for ops with no effects, carries
 * nothing, and counts from 0 by 1. */
bool tn_kernel_of(Arena *arena, Model *model, OpId op, Kernel *kernel);

/* The loop whose counter the value is, in the kernel's body; or NO_NODE. */
uint32_t tn_kernel_counter(const Unit *u, const Kernel *kernel, ValueId value);

#endif
