/* windows.c: the arithmetic of strides. A view is known by its type, so it does not matter which
 * ops made it. Only a view of static shape can be reshaped; any other must be the whole buffer. */
#include "pass/remove/windows.h"

#include "memory/size.h"

/* A longer chain of views is not followed. */
enum { MOST_VIEWS = 64 };

static bool read_layout(const Type *type, Layout *layout)
{
    layout->rank = type_rank(type);
    if (type->kind != TYPE_MEMREF || layout->rank > MAX_KERNEL_RANK ||
        !tn_memref_strides(type, &layout->offset, layout->strides))
        return false;
    for (uint32_t dim = 0; dim < layout->rank; dim++)
        layout->sizes[dim] = type->ints[dim];
    return true;
}

/* Whether the type of the view counts its offset from the start of the buffer's own value. */
static bool shares_base(Buffers *all, ValueId view)
{
    const Unit *u = all->unit;
    const Buffer *buffer = tn_buffer_of(all, view);
    for (uint32_t i = 0; i < MOST_VIEWS && !SAME(view, buffer->whole); i++) {
        OpId op = value_defining_op(u, view);
        ValueId source = EXISTS(op) ? tn_viewed_value(u, op) : (ValueId){0};
        Placement placement = EXISTS(source) ? op_def(u, op)->aliases.at[0].placement : 0;
        if (placement == PLACED_ANYWHERE || placement == PLACED_BYTES ||
            op_def(u, op)->aliases.at[0].shifts || op_def(u, op)->is_users ||
            value_type(u, source)->type != value_type(u, view)->type)
            return false;
        view = source;
    }
    return SAME(view, buffer->whole);
}

bool tn_static_layout(Buffers *all, ValueId view, Layout *layout)
{
    view = tn_strip_casts(all->unit, view);
    if (!read_layout(value_type(all->unit, view), layout) || !shares_base(all, view))
        return false;
    const Type *whole = whole_type(all, tn_buffer_of(all, view));
    int64_t count = whole->kind == TYPE_MEMREF ? tn_element_count(whole) : DYNAMIC;
    bool is_static = count > 0 && count < LARGEST_BUFFER && !memref_layout(whole) &&
                     layout->offset >= 0 && layout->offset < count;
    for (uint32_t dim = 0; is_static && dim < layout->rank; dim++) {
        if (layout->sizes[dim] == 1)
            layout->strides[dim] = 0;
        is_static =
            layout->sizes[dim] > 0 && layout->strides[dim] >= 0 &&
            (!layout->strides[dim] || layout->sizes[dim] - 1 <= count / layout->strides[dim]);
    }
    return is_static;
}

bool tn_is_whole(Buffers *all, ValueId view)
{
    const Buffer *buffer = tn_buffer_of(all, view);
    Layout layout;
    if (SAME(tn_strip_casts(all->unit, view), buffer->whole))
        return read_layout(whole_type(all, buffer), &layout) &&
               !memref_layout(whole_type(all, buffer));
    if (!tn_static_layout(all, view, &layout))
        return false;
    int64_t count = 1;
    for (uint32_t dim = layout.rank; dim-- > 0; count *= layout.sizes[dim])
        if (layout.sizes[dim] != 1 && layout.strides[dim] != count)
            return false;
    return !layout.offset && count == tn_element_count(whole_type(all, buffer));
}

/* The least and the greatest subscript that a view has in each of some dimensions, which are given
 * by their strides and sizes. False if stepping through the view carries into the next of those. */
static bool find_box(const Layout *view, const Layout *space, int64_t *least, int64_t *most)
{
    for (uint32_t dim = 0; dim < space->rank; dim++)
        least[dim] = most[dim] =
            space->strides[dim] ? view->offset / space->strides[dim] % space->sizes[dim] : 0;
    for (uint32_t own = 0; own < view->rank; own++) {
        int64_t stride = view->strides[own];
        uint32_t dim = 0;
        while (stride && dim < space->rank &&
               (!space->strides[dim] || space->strides[dim] > stride))
            dim++;
        if (!stride)
            continue;
        if (dim == space->rank || stride % space->strides[dim])
            return false;
        most[dim] += (view->sizes[own] - 1) * (stride / space->strides[dim]);
        if (most[dim] >= space->sizes[dim])
            return false;
    }
    return true;
}

static int64_t last_element(const Layout *layout)
{
    int64_t last = layout->offset;
    for (uint32_t dim = 0; dim < layout->rank; dim++)
        last += (layout->sizes[dim] - 1) * layout->strides[dim];
    return last;
}

bool tn_views_are_apart(Buffers *all, ValueId a, ValueId b)
{
    Layout first, second, space;
    int64_t least[2][MAX_KERNEL_RANK], most[2][MAX_KERNEL_RANK];
    if (tn_buffer_of(all, a) != tn_buffer_of(all, b) || !tn_static_layout(all, a, &first) ||
        !tn_static_layout(all, b, &second))
        return false;
    if (last_element(&first) < second.offset || last_element(&second) < first.offset)
        return true;
    if (!tn_static_layout(all, tn_buffer_of(all, a)->whole, &space) ||
        !find_box(&first, &space, least[0], most[0]) ||
        !find_box(&second, &space, least[1], most[1]))
        return false;
    for (uint32_t dim = 0; dim < space.rank; dim++)
        if (most[0][dim] < least[1][dim] || most[1][dim] < least[0][dim])
            return true;
    return false;
}

bool tn_substitute_for(Buffers *all, const KernelOperand *read, const KernelOperand *written,
                       Substitute *substitute)
{
    const Unit *u = all->unit;
    *substitute = (Substitute){tn_buffer_of(all, written->value), tn_strip_casts(u, written->value),
                               .target = tn_strip_casts(u, read->value)};
    const Type *target = value_type(u, substitute->target);
    Layout layout;
    if (!written->is_one_to_one || !tn_is_whole(all, written->value) ||
        !read_layout(target, &layout) || memref_space(target))
        return false;
    uint32_t matched = 0, needed = 0;
    for (uint32_t dim = 0; dim < type_rank(value_type(u, written->value)); dim++) {
        substitute->axes[dim] = NO_AXIS;
        for (uint32_t axis = 0; written->loops[dim] >= 0 && axis < layout.rank; axis++)
            if (read->loops[axis] == written->loops[dim])
                substitute->axes[dim] = (int8_t)axis;
        matched += substitute->axes[dim] != NO_AXIS;
    }
    for (uint32_t axis = 0; axis < layout.rank; axis++)
        needed += read->loops[axis] != SUBSCRIPT_ZERO;
    return matched == needed;
}

/* Joins the neighbouring dimensions of `space` that are neighbours in the target too, and gives the
 * axis of the innermost of each run. Within a run, a subscript may carry into the next. */
static Layout find_runs(const Layout *space, const int8_t *axes, const Layout *target, int8_t *runs)
{
    Layout joined = {0};
    for (uint32_t dim = 0; dim < space->rank; dim++) {
        if (space->sizes[dim] == 1)
            continue;
        int8_t inner = axes[dim], outer = NO_AXIS;
        if (joined.rank)
            outer = runs[joined.rank - 1];
        bool are_neighbours =
            inner == NO_AXIS || outer == NO_AXIS
                ? joined.rank && inner == outer
                : target->strides[outer] != DYNAMIC &&
                      target->strides[outer] ==
                          tn_dynamic_multiply(target->strides[inner], space->sizes[dim]);
        uint32_t run = are_neighbours ? joined.rank - 1 : joined.rank++;
        joined.sizes[run] = space->sizes[dim] * (are_neighbours ? joined.sizes[run] : 1);
        joined.strides[run] = space->strides[dim];
        runs[run] = inner;
    }
    return joined;
}

/* The outermost dimension that will do is taken, since a factor of 1 may show a projection. */
static Stride stride_in_target(const Layout *space, const int8_t *axes, int64_t stride)
{
    for (uint32_t dim = 0; stride && dim < space->rank; dim++)
        if (space->strides[dim] && stride % space->strides[dim] == 0)
            return (Stride){stride / space->strides[dim], axes[dim]};
    return (Stride){0, NO_AXIS};
}

bool tn_find_window(Buffers *all, const Substitute *substitute, ValueId view, Window *window)
{
    const Unit *u = all->unit;
    *window = (Window){view, .rank = type_rank(value_type(u, view))};
    if (value_type(u, view)->kind != TYPE_MEMREF)
        return false;
    if (SAME(tn_strip_casts(u, view), substitute->shape)) {
        for (uint32_t dim = 0; dim < window->rank; dim++)
            window->strides[dim] = (Stride){1, substitute->axes[dim]};
        return true;
    }
    Layout own, space, target;
    int8_t run_axes[MAX_KERNEL_RANK] = {0};
    int64_t least[MAX_KERNEL_RANK], most[MAX_KERNEL_RANK];
    if (!tn_static_layout(all, view, &own) || !tn_static_layout(all, substitute->shape, &space))
        return false;
    read_layout(value_type(u, substitute->target), &target);
    Layout runs = find_runs(&space, substitute->axes, &target, run_axes);
    if (!find_box(&own, &runs, least, most))
        return false;
    for (uint32_t dim = 0; dim < own.rank; dim++)
        window->strides[dim] = stride_in_target(&space, substitute->axes, own.strides[dim]);
    for (uint32_t run = 0; run < runs.rank; run++)
        if (least[run] && run_axes[run] != NO_AXIS)
            window->shifts[window->shift_count++] = (Stride){least[run], run_axes[run]};
    return true;
}

static int64_t static_stride(const Layout *target, Stride stride)
{
    return stride.axis == NO_AXIS
               ? 0
               : tn_dynamic_multiply(stride.factor, target->strides[stride.axis]);
}

bool tn_is_exact_substitute(Buffers *all, const Substitute *substitute)
{
    const Type *own = whole_type(all, substitute->temporary);
    const Type *type = value_type(all->unit, substitute->target);
    Layout plain, target;
    Window window;
    if (!read_layout(own, &plain) ||
        !tn_find_window(all, substitute, substitute->temporary->whole, &window))
        return false;
    read_layout(type, &target);
    bool is_static = tn_element_count(own) != DYNAMIC;
    bool is_exact = !target.offset && (is_static || type == own);
    for (uint32_t dim = 0; dim < plain.rank; dim++)
        is_exact &= plain.sizes[dim] == 1 ||
                    (is_static ? static_stride(&target, window.strides[dim]) == plain.strides[dim]
                               : window.strides[dim].axis == (int8_t)dim);
    return is_exact;
}

bool tn_window_is_projection(const Buffers *all, const Substitute *substitute, const Window *window,
                             int8_t *dims)
{
    const Type *target = value_type(all->unit, substitute->target);
    ValueId view = tn_strip_casts(all->unit, window->view);
    bool is_projection = !window->shift_count;
    memset(dims, NO_AXIS, MAX_KERNEL_RANK);
    for (uint32_t dim = 0; dim < window->rank; dim++) {
        Stride stride = window->strides[dim];
        if (stride.axis == NO_AXIS)
            continue;
        is_projection &= stride.factor == 1 && dims[stride.axis] == NO_AXIS &&
                         (SAME(view, substitute->shape) ||
                          value_type(all->unit, view)->ints[dim] == target->ints[stride.axis]);
        dims[stride.axis] = (int8_t)dim;
    }
    for (uint32_t axis = 0; axis < type_rank(target); axis++)
        is_projection &= dims[axis] != NO_AXIS || target->ints[axis] == 1;
    return is_projection;
}

/* A layout that is given only at run time is most often the plain one. */
int64_t tn_likely_stride(const Buffers *all, const Substitute *substitute, Stride stride)
{
    Layout target;
    read_layout(value_type(all->unit, substitute->target), &target);
    int64_t plain = 1;
    for (uint32_t axis = target.rank; axis-- > 0;) {
        if (target.strides[axis] == DYNAMIC)
            target.strides[axis] = plain;
        plain =
            tn_dynamic_multiply(target.strides[axis],
                                target.sizes[axis] == DYNAMIC ? USUAL_EXTENT : target.sizes[axis]);
    }
    int64_t likely = static_stride(&target, stride);
    return likely == DYNAMIC ? INT64_MAX : likely < 0 ? -likely : likely;
}

/* The target's own layout is read at run time only if it has to be. */
typedef struct {
    Builder *builder;
    ValueId target;
    Layout layout;
    OpId metadata;
} Reading;

static Extent read_extent(Reading *r, int64_t number, uint32_t result)
{
    if (number != DYNAMIC)
        return known_extent(number);
    if (!EXISTS(r->metadata))
        r->metadata = tn_build_metadata(r->builder, r->target);
    return (Extent){DYNAMIC, op_result(r->builder->unit, r->metadata, result)};
}

/* The results of the metadata are the base, the offset, the sizes and the strides. */
static Extent build_stride(Reading *r, Stride stride)
{
    if (stride.axis == NO_AXIS)
        return known_extent(0);
    Extent own =
        read_extent(r, r->layout.strides[stride.axis], 2 + r->layout.rank + (uint32_t)stride.axis);
    return tn_extent_product(r->builder, own, known_extent(stride.factor));
}

Extent tn_extent_of(const Buffers *all, const Buffer *temporary, const Type *type, uint32_t dim)
{
    if (type->ints[dim] != DYNAMIC)
        return known_extent(type->ints[dim]);
    OpId op = allocation_of(all, temporary);
    uint32_t place = tn_allocation_sizes(all->unit, op).first + tn_count_dynamic(type->ints, dim);
    return (Extent){DYNAMIC, op_operand(all->unit, op, place)};
}

/* A dimension of size 1 gets the stride that keeps the view plain, if the rest of it is. A stride
 * of 0 is left to run time, unless the module is sure to be for a version whose types can say it.
 */
static const Type *window_type(const Unit *u, const Type *view, const Type *element,
                               const Extent *sizes, Extent *strides, Extent offset)
{
    Context *ctx = u->ctx;
    bool hides_zero = u->module->versions.since < ZERO_STRIDES_SINCE;
    uint32_t rank = type_rank(view);
    int64_t numbers[MAX_KERNEL_RANK], plain = 1;
    bool is_plain = !offset.number;
    for (uint32_t dim = rank; dim-- > 0; plain = tn_dynamic_multiply(plain, sizes[dim].number)) {
        if (sizes[dim].number == 1)
            strides[dim] = known_extent(plain == DYNAMIC ? 1 : plain);
        numbers[dim] = hides_zero && !strides[dim].number ? DYNAMIC : strides[dim].number;
        is_plain &= view->ints[dim] != DYNAMIC && strides[dim].number == plain;
    }
    Attr strided = {
        .kind = ATTR_STRIDED, .number = offset.number, .ints = numbers, .int_count = rank};
    return tn_memref_type(ctx, element, view->ints, rank,
                          is_plain ? NULL : tn_intern(ctx, &strided), NULL);
}

static bool is_the_target(const Buffers *all, const Substitute *substitute, const Window *window)
{
    int8_t dims[MAX_KERNEL_RANK] = {0};
    bool is = tn_window_is_projection(all, substitute, window, dims) &&
              tn_same_shape(value_type(all->unit, substitute->target),
                            value_type(all->unit, window->view));
    for (uint32_t axis = 0; is && axis < window->rank; axis++)
        is = dims[axis] == NO_AXIS || dims[axis] == (int8_t)axis;
    return is;
}

ValueId tn_build_window(Buffers *all, Builder *b, const Substitute *substitute,
                        const Window *window)
{
    const Unit *u = all->unit;
    if (is_the_target(all, substitute, window))
        return substitute->target;
    Reading r = {b, .target = substitute->target};
    read_layout(value_type(u, r.target), &r.layout);
    const Type *stated = value_type(u, window->view);
    const Type *precise = value_type(u, tn_strip_casts(u, window->view));
    Extent sizes[MAX_KERNEL_RANK], strides[MAX_KERNEL_RANK];
    Extent offset = read_extent(&r, r.layout.offset, 1);
    for (uint32_t i = 0; i < window->shift_count; i++)
        offset = tn_extent_sum(b, offset, build_stride(&r, window->shifts[i]));
    for (uint32_t dim = 0; dim < window->rank; dim++) {
        const Type *known = stated->ints[dim] == DYNAMIC ? precise : stated;
        sizes[dim] = tn_extent_of(all, substitute->temporary, known, dim);
        strides[dim] = sizes[dim].number == 1 ? sizes[dim] : build_stride(&r, window->strides[dim]);
    }
    const Type *type =
        window_type(u, stated, value_type(u, r.target)->type, sizes, strides, offset);
    return tn_named(b, tn_build_reinterpret(b, r.target, type, offset, sizes, strides), "view");
}

ValueId tn_build_reshape(Builder *b, ValueId buffer, const Type *type)
{
    if (value_type(b->unit, buffer) == type)
        return buffer;
    return tn_named(b, tn_build_reinterpret(b, buffer, type, known_extent(0), NULL, NULL), "view");
}
