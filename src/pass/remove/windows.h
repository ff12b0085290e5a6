/* windows.h: where a view's elements lie, and where they would lie if its temporary were replaced.
 *
 * Every element of the temporary has a counterpart in a *target*. A view of the temporary then has
 * one too, as long as its strides can be written in the target's:
 *
 *     %t = transpose of %w          %t[i, j] is %w[j, i]
 *     %v = expand_shape %t          4x6 into 4x2x3, with the strides 6, 3 and 1
 *
 * gives %v the strides s1, 3*s0 and s0, where s0 and s1 are those of %w. A collapse of %t has no
 * counterpart, since its one stride would have to step through both. */
#ifndef TENURE_PASS_REMOVE_WINDOWS_H
#define TENURE_PASS_REMOVE_WINDOWS_H

#include "pass/remove/schedule.h"

enum { NO_AXIS = -1 };

typedef struct {
    Buffer *temporary;
    ValueId shape; /* a view of all of the temporary, in the order of its memory */
    ValueId target;
    int8_t axes[MAX_KERNEL_RANK]; /* by dimension of `shape`: the target's, or NO_AXIS if none */
} Substitute;

/* A multiple of the target's stride along one axis. With NO_AXIS it is 0. */
typedef struct {
    int64_t factor;
    int8_t axis;
} Stride;

/* The counterpart of a view. Its offset from the target's is the sum of `shifts`. */
typedef struct {
    ValueId view;
    uint32_t rank, shift_count;
    Stride strides[MAX_KERNEL_RANK], shifts[MAX_KERNEL_RANK];
} Window;

/* The strides and the offset of a view within its buffer, where its type and its makers tell. */
typedef struct {
    uint32_t rank;
    int64_t offset, sizes[MAX_KERNEL_RANK], strides[MAX_KERNEL_RANK];
} Layout;

/* False unless all of it is static, and the buffer is laid out plainly. */
bool tn_static_layout(Buffers *all, ValueId view, Layout *layout);

/* Whether the view has every element of its buffer, in the order of memory. */
bool tn_is_whole(Buffers *all, ValueId view);

/* Whether two views of one buffer are sure to have no element in common. */
bool tn_views_are_apart(Buffers *all, ValueId a, ValueId b);

/* slices.c: the same for two slices of one value, whose shapes need not be static. */
bool tn_slices_are_apart(Buffers *all, ValueId a, ValueId b);

/* The substitute that puts what a kernel reads in the place of what it writes. False if the read
 * is no permutation or broadcast, or the write is not of a whole buffer. */
bool tn_substitute_for(Buffers *all, const KernelOperand *read, const KernelOperand *written,
                       Substitute *substitute);

bool tn_find_window(Buffers *all, const Substitute *substitute, ValueId view, Window *window);

/* Whether the target is laid out just as the temporary, so that any op can take it. */
bool tn_is_exact_substitute(Buffers *all, const Substitute *substitute);

/* Gives, by the target's dimension, the window's; or NO_AXIS for one of size 1. False unless the
 * window is the whole target, permuted and broadcast. */
bool tn_window_is_projection(const Buffers *all, const Substitute *substitute, const Window *window,
                             int8_t *dims);

/* How far apart two neighbours along one of the window's dimensions are likely to be. */
int64_t tn_likely_stride(const Buffers *all, const Substitute *substitute, Stride stride);

/* A size of a view of this type. Only the temporary itself has sizes that no type gives, and its
 * allocation has those. */
Extent tn_extent_of(const Buffers *all, const Buffer *temporary, const Type *type, uint32_t dim);

/* A value with the window's elements, and the shape of its view. */
ValueId tn_build_window(Buffers *all, Builder *b, const Substitute *substitute,
                        const Window *window);

/* A buffer of static shape as another type that has as many elements and no layout. */
ValueId tn_build_reshape(Builder *b, ValueId buffer, const Type *type);

#endif
