/* sweeps.c: which places of a container an op reaches: each one once, or the one that a load has
 * just read. Either holds only if no other op touches the container's class meanwhile. */
#include "analysis/effects.h"
#include "analysis/loops.h"
#include "inspect/check/containers.h"

/* How many ops are searched for other uses of a class, so that no search is quadratic. */
enum { MOST_SEARCHED_OPS = 2000 };

typedef struct {
    const Containers *all;
    const Holdings *own;
    const Unit *unit;
    const Class *class;
    OpId access;
    int32_t ops_left;
} Search;

ValueId tn_source_of_view(const Unit *u, ValueId value, bool is_whole)
{
    OpId op = value_defining_op(u, value);
    uint32_t place = value_at(u, value)->place;
    const Alias *alias = EXISTS(op) ? tn_alias_of_result(u, op, place) : NULL;
    bool counts =
        alias && alias->kind == ALIAS_VIEW && (!is_whole || alias->placement == PLACED_SAME);
    return counts ? tn_alias_source(u, op, alias, place) : (ValueId){0};
}

ValueId tn_without_casts(const Unit *u, ValueId value)
{
    for (uint32_t i = 0; i < MOST_VIEWS && EXISTS(tn_source_of_view(u, value, true)); i++)
        value = tn_source_of_view(u, value, true);
    return value;
}

static int64_t static_extent(const Unit *u, ValueId buffer, uint32_t dim)
{
    const Type *type = value_type(u, buffer), *whole = value_type(u, tn_without_casts(u, buffer));
    return dim < type_rank(whole) && whole->ints[dim] != DYNAMIC ? whole->ints[dim]
                                                                 : type->ints[dim];
}

static bool measures(const Unit *u, ValueId size, ValueId buffer, uint32_t dim)
{
    OpId op = value_defining_op(u, size);
    if (!EXISTS(op))
        return false;
    VEC_EACH(const Call, fold, op_def(u, op)->folding.folds)
        if (fold->hook->gives_extent &&
            SAME(tn_without_casts(u, tn_op_group_value(u, op, fold->args.at[0])), buffer))
            return tn_value_number(u, tn_op_group_value(u, op, fold->args.at[1])) == dim;
    return false;
}

static bool is_made_with(const Unit *u, ValueId size, ValueId buffer, uint32_t dim)
{
    OpId op = value_defining_op(u, buffer);
    const Type *type = value_type(u, buffer);
    if (!EXISTS(op) || dim >= type_rank(type) || type->ints[dim] != DYNAMIC)
        return false;
    VEC_EACH(const Call, fold, op_def(u, op)->folding.folds)
        if (fold->hook->size)
            return SAME(fold->hook->size(u, op, fold, dim), size);
    return false;
}

bool tn_is_extent(const Unit *u, ValueId size, ValueId buffer, uint32_t dim)
{
    int64_t extent = static_extent(u, buffer, dim);
    buffer = tn_without_casts(u, buffer);
    return (extent != DYNAMIC && tn_value_number(u, size) == extent) ||
           measures(u, size, buffer, dim) || is_made_with(u, size, buffer, dim);
}

/* A callee can also reach the containers in those that it is given. */
static bool reaches_class(const Search *s, ValueId value, bool is_deep)
{
    const Class *class = class_of(s->all, s->own, value);
    while (is_deep && class != s->class && class->element)
        class = class_at(s->all, class->element);
    return class == s->class;
}

/* The recursion is as deep as regions nest, which the parser bounds. */
static bool may_touch_class(Search *s, OpId op)
{
    const Unit *u = s->unit;
    const OpDef *def = op_def(u, op);
    if (--s->ops_left < 0)
        return true;
    bool acts = !SAME(op, s->access) &&
                (def->effects.count || ref_exists(def->callee) || def->traits & TRAIT_FREES_SET);
    for (uint32_t i = 0; acts && i < op_operand_count(u, op); i++)
        if (reaches_class(s, op_operand(u, op, i), ref_exists(def->callee)))
            return true;
    if (op_body(u, op) == u)
        FOR_EACH_CHILD(child, u, op)
            if (may_touch_class(s, child))
                return true;
    return false;
}

static Search start_search(const Containers *all, const Holdings *own, OpId op, ValueId container)
{
    return (Search){
        all, own, own->function->body, class_of(all, own, container), op, MOST_SEARCHED_OPS};
}

static int64_t bound_number(const Unit *u, LoopBounds bounds, uint32_t side)
{
    return EXISTS(bounds.values[side]) ? tn_value_number(u, bounds.values[side])
                                       : bounds.numbers[side];
}

/* Whether the loop's body runs once for each subscript of that dimension, as its `counter`. */
static bool counts_through(const Unit *u, OpId loop, ValueId counter, ValueId container,
                           uint32_t dim)
{
    LoopBounds bounds = tn_loop_bounds(u, loop);
    if (!bounds.steps_by_one || op_region_count(u, loop) != 1 || bound_number(u, bounds, 0) ||
        region_has_many_blocks(u, op_region(u, loop, 0)))
        return false;
    BlockId body = op_entry_block(u, loop, 0);
    if (!block_argument_count(u, body) || !SAME(block_argument(u, body, 0), counter) ||
        SAME(value_block(u, container), body))
        return false;
    return EXISTS(bounds.values[1]) ? tn_is_extent(u, bounds.values[1], container, dim)
                                    : bounds.numbers[1] == static_extent(u, container, dim);
}

OpId tn_find_sweep(const Containers *all, const Holdings *own, OpId op,
                   const DeclaredAccess *access)
{
    const Unit *u = own->function->body;
    ValueId container = tn_container_of(u, op, access);
    Search s = start_search(all, own, op, container);
    Span indices = tn_op_group(u, op, access->indices);
    if (ref_exists(access->map) || indices.count != type_rank(value_type(u, container)) ||
        (s.class->flags & (CLASS_HAS_PARTS | CLASS_GROWS)) == CLASS_HAS_PARTS ||
        EXISTS(tn_source_of_view(u, tn_without_casts(u, container), false)))
        return (OpId){0};
    OpId start = op;
    for (uint32_t dim = indices.count; dim-- > 0;) {
        ValueId index = op_operand(u, op, indices.first + dim);
        if (static_extent(u, container, dim) == 1 && !tn_value_number(u, index))
            continue;
        start = op_parent(u, start);
        if (!EXISTS(start) || !counts_through(u, start, index, container, dim))
            return (OpId){0};
    }
    return may_touch_class(&s, start) ? (OpId){0} : start;
}

static bool is_same_place(const Unit *u, OpId load, OpId store)
{
    const DeclaredAccess *read = &op_def(u, load)->load, *write = &op_def(u, store)->store;
    if (!SAME(tn_container_of(u, store, write), tn_container_of(u, load, read)) ||
        ref_exists(read->map) != ref_exists(write->map) ||
        (ref_exists(read->map) &&
         op_attr(u, load, read->map.index) != op_attr(u, store, write->map.index)))
        return false;
    Span here = tn_op_group(u, load, read->indices), there = tn_op_group(u, store, write->indices);
    for (uint32_t i = 0; i < here.count && i < there.count; i++)
        if (!SAME(op_operand(u, load, here.first + i), op_operand(u, store, there.first + i)))
            return false;
    return here.count == there.count;
}

OpId tn_find_exchange(const Containers *all, const Holdings *own, OpId load)
{
    const Unit *u = own->function->body;
    Search s = start_search(all, own, load, tn_container_of(u, load, &op_def(u, load)->load));
    OpId op = op_next(u, load);
    while (EXISTS(op) && !may_touch_class(&s, op))
        op = op_next(u, op);
    return EXISTS(op) && is_same_place(u, load, op) ? op : (OpId){0};
}
