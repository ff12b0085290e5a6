/* size.c: evaluates each dimension and index once, from the definition of the op that makes it. */
#include "memory/size.h"

#include "analysis/loops.h"
#include "base/order.h"
#include "dialect/fold.h"
#include "memory/uses.h"

/* This bounds the recursion. A value that lies deeper is a factor as it stands. */
enum { MAX_DEPTH = 64 };

typedef struct Sizes {
    IndexMap places; /* From a factor to its place in `all`, plus one. */
    VEC(Size) all;
    uint32_t depth;
} Sizes;

static Size index_size(Model *model, ValueId value)
{
    return tn_dimension(model, value, NO_DIMENSION);
}

static Size within(int64_t least, int64_t most)
{
    return (Size){DYNAMIC, least, most, 0, NULL};
}

static Size compute(Arena *arena, Arithmetic operation, Size a, Size b)
{
    switch (operation) {
    case ARITHMETIC_ADD:
        return tn_size_add(arena, a, b);
    case ARITHMETIC_SUBTRACT:
        return tn_size_add(arena, a, tn_size_multiply(arena, b, size_of_number(-1)));
    case ARITHMETIC_MULTIPLY:
        return tn_size_multiply(arena, a, b);
    case ARITHMETIC_MIN:
        return within(min_i64(a.least, b.least), min_i64(a.most, b.most));
    case ARITHMETIC_UNSIGNED_MIN:
        if (a.least >= 0 || b.least >= 0)
            return within(0, min_i64(a.least < 0 ? b.most : a.most, b.least < 0 ? a.most : b.most));
        return UNKNOWN_SIZE;
    case ARITHMETIC_MAX:
        return within(max_i64(a.least, b.least), max_i64(a.most, b.most));
    case ARITHMETIC_UNSIGNED_REMAINDER:
        return b.least >= 0 && b.most > 0 ? within(0, b.most - 1) : UNKNOWN_SIZE;
    default:
        return UNKNOWN_SIZE;
    }
}

/* The map's inputs are all the op's operands. */
static Size evaluate(Model *model, OpId op, const Attr *map, const Attr *expr)
{
    if (expr->kind == AFFINE_CONSTANT)
        return size_of_number(expr->number);
    if (expr->kind == AFFINE_DIM || expr->kind == AFFINE_SYMBOL) {
        uint32_t first = expr->kind == AFFINE_DIM ? 0 : map_dim_count(map);
        return index_size(model, op_operand(model->unit, op, first + (uint32_t)expr->number));
    }
    Size left = evaluate(model, op, map, expr->items[0]);
    if (expr->kind == AFFINE_NEGATE)
        return compute(model->arena, ARITHMETIC_SUBTRACT, size_of_number(0), left);
    Arithmetic operation = expr->kind == AFFINE_ADD        ? ARITHMETIC_ADD
                           : expr->kind == AFFINE_SUBTRACT ? ARITHMETIC_SUBTRACT
                           : expr->kind == AFFINE_MULTIPLY ? ARITHMETIC_MULTIPLY
                                                           : NO_ARITHMETIC;
    return compute(model->arena, operation, left, evaluate(model, op, map, expr->items[1]));
}

static Size least_of_map(Model *model, OpId op, const Attr *map)
{
    if (!attr_is(map, ATTR_MAP) || !map->item_count ||
        map_dim_count(map) + map_symbol_count(map) != op_operand_count(model->unit, op) ||
        model->sizes->depth + map->depth > MAX_DEPTH)
        return UNKNOWN_SIZE;
    model->sizes->depth += map->depth;
    Size least = evaluate(model, op, map, map->items[0]);
    for (uint32_t i = 1; i < map->item_count; i++)
        least = compute(NULL, ARITHMETIC_MIN, least, evaluate(model, op, map, map->items[i]));
    model->sizes->depth -= map->depth;
    return least;
}

/* The counter of a loop is its body's first argument, and steps upwards. */
Counter tn_counter(Model *model, ValueId value)
{
    const Unit *u = model->unit;
    OpId loop = region_at(u, block_at(u, value_block(u, value))->region)->op;
    if (!value_at(u, value)->is_argument || value_type(u, value)->kind != TYPE_INDEX ||
        !EXISTS(loop) || value_at(u, value)->place || !op_def(u, loop)->folding.folds.count ||
        !op_def(u, loop)->folding.folds.at[0].hook->start)
        return (Counter){0};
    LoopBounds bounds = tn_loop_bounds(u, loop);
    if (!EXISTS(bounds.values[0]) && !EXISTS(bounds.values[1]) &&
        bounds.numbers[0] >= bounds.numbers[1])
        return (Counter){0};
    Size ends[COUNT_OF(bounds.values)];
    for (uint32_t i = 0; i < COUNT_OF(ends); i++)
        ends[i] = EXISTS(bounds.values[i]) ? index_size(model, bounds.values[i])
                                           : size_of_number(bounds.numbers[i]);
    bool is_ordered = !bounds.is_unsigned || (ends[0].least >= 0 && ends[1].least >= 0);
    return is_ordered ? (Counter){loop, ends[0], ends[1], bounds.steps_by_one} : (Counter){0};
}

static Size counter_range(Model *model, ValueId argument)
{
    Counter counter = tn_counter(model, argument);
    return EXISTS(counter.loop) && counter.start.least < counter.limit.most
               ? within(counter.start.least, counter.limit.most - 1)
               : UNKNOWN_SIZE;
}

static Size follow_index(Model *model, OpId op, const Alias *alias)
{
    const Unit *u = model->unit;
    const OpDef *def = op_def(u, op);
    if (alias && alias->kind == ALIAS_CHOICE) {
        Size a = index_size(model, tn_op_group_value(u, op, alias->source));
        Size b = index_size(model, tn_op_group_value(u, op, alias->other));
        return within(min_i64(a.least, b.least), max_i64(a.most, b.most));
    }
    if (op_plays(u, op, "size")) {
        int64_t dim = tn_value_number(u, op_operand(u, op, 1));
        return dim < 0 || dim >= NO_DIMENSION
                   ? UNKNOWN_SIZE
                   : tn_dimension(model, op_operand(u, op, 0), (uint32_t)dim);
    }
    if (ref_exists(def->applied))
        return least_of_map(model, op, op_attr(u, op, def->applied.index));
    const Call *fold = def->folding.folds.count ? def->folding.folds.at : NULL;
    if (!fold || !fold->hook->arithmetic)
        return UNKNOWN_SIZE;
    if (fold->hook->arithmetic == ARITHMETIC_MIN_OF_MAP)
        return least_of_map(model, op, named_attr(u, op, fold, 0));
    if (!op_maps(u, op, 2))
        return UNKNOWN_SIZE;
    Size left = index_size(model, op_operand(u, op, 0));
    return compute(model->arena, fold->hook->arithmetic, left,
                   index_size(model, op_operand(u, op, 1)));
}

Span tn_allocation_sizes(const Unit *u, OpId op)
{
    int group = tn_def_sizes_group(op_def(u, op));
    return group < 0 ? (Span){0} : tn_op_group(u, op, (Ref){REF_OPERAND, .index = (uint32_t)group});
}

/* The operand that gives a dynamic dimension to the op's result, or none. */
static ValueId size_operand(const Unit *u, OpId op, uint32_t place, uint32_t dim)
{
    VEC_EACH(const Call, fold, op_def(u, op)->folding.folds)
        if (fold->hook->size && op_result_count(u, op) == 1)
            return fold->hook->size(u, op, fold, dim);
    const Type *type = op_result_type(u, op, place);
    Span sizes = tn_allocation_sizes(u, op);
    if (!tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(place)) ||
        sizes.count != tn_dynamic_size_count(type))
        return (ValueId){0};
    for (uint32_t before = 0; before < dim; before++)
        sizes.first += type->ints[before] == DYNAMIC;
    return op_operand(u, op, sizes.first);
}

/* A pass may ask after it has erased ops, whose values the model still lists. */
static bool is_gone(const Unit *u, ValueId value)
{
    BlockId block = value_block(u, value);
    if (!EXISTS(block) || !EXISTS(block_at(u, block)->region))
        return true;
    OpId around = region_at(u, block_at(u, block)->region)->op;
    return EXISTS(around) && op_is_erased(u, around);
}

static Size follow(Model *model, ValueId value, uint32_t dim)
{
    const Unit *u = model->unit;
    OpId op = value_defining_op(u, value);
    if (is_gone(u, value))
        return UNKNOWN_SIZE;
    uint32_t place = value_at(u, value)->place;
    const Alias *alias = EXISTS(op) ? tn_alias_of_result(u, op, place) : NULL;
    if (value_type(u, value)->kind == TYPE_INDEX)
        return EXISTS(op) ? follow_index(model, op, alias) : counter_range(model, value);
    if (!EXISTS(op) || !type_is_memref(value_type(u, value)))
        return UNKNOWN_SIZE;
    ValueId source = alias && alias->kind == ALIAS_VIEW && alias->placement == PLACED_SAME
                         ? tn_alias_source(u, op, alias, place)
                     : op_plays(u, op, "clone") ? op_operand(u, op, 0)
                                                : (ValueId){0};
    if (EXISTS(source) && type_is_memref(value_type(u, source)))
        return tn_dimension(model, source, dim);
    if (dim >= type_rank(value_type(u, value)))
        return UNKNOWN_SIZE;
    if (ref_exists(op_def(u, op)->callee)) {
        const Size *dimensions = tn_result_summary(model_callee(model, op), place)->dimensions;
        return dimensions ? tn_size_at_call(model, op, dimensions[dim]) : UNKNOWN_SIZE;
    }
    ValueId size = size_operand(u, op, place, dim);
    return EXISTS(size) ? index_size(model, size) : UNKNOWN_SIZE;
}

/* In the order of time, a buffer that takes its shape from the one before finds it ready. So a
 * chain of any length ends in the same factors. */
static void find_dimensions(Model *model)
{
    model->sizes = ARENA_NEW(model->arena, Sizes);
    VEC_EACH(const ValueId, value, model->roots->values)
        for (uint32_t dim = 0; dim < type_rank(value_type(model->unit, *value)); dim++)
            tn_dimension(model, *value, dim);
}

/* Arithmetic on a narrow index wraps at its width. A formula still holds modulo that, but a number
 * or a range that does not fit says nothing. */
static Size fit_to_index(Model *model, Size size)
{
    int64_t bits = tn_data_layout(&model->program->layouts, model->unit)->index_bits;
    int64_t most = bits < 64 ? ((int64_t)1 << (bits - 1)) - 1 : INT64_MAX;
    if (size.least >= -most - 1 && size.most <= most)
        return size;
    return size.count ? (Size){size.number, INT64_MIN, INT64_MAX, size.count, size.terms}
                      : UNKNOWN_SIZE;
}

Size tn_dimension(Model *model, ValueId value, uint32_t dim)
{
    const Type *type = value_type(model->unit, value);
    int64_t number = dim == NO_DIMENSION     ? tn_value_number(model->unit, value)
                     : dim < type_rank(type) ? type->ints[dim]
                                             : DYNAMIC;
    bool is_index = type->kind == TYPE_INDEX;
    Size size = is_index ? fit_to_index(model, size_of_number(number)) : size_of_number(number);
    if (size_is_known(size))
        return size;
    if (!model->sizes)
        find_dimensions(model);
    Sizes *sizes = model->sizes;
    uint32_t *slot = tn_index_map_slot(model->arena, &sizes->places, pair_key(value.index, dim));
    if (*slot)
        return sizes->all.at[*slot - 1];
    /* In a graph region a value may depend on itself, and then finds this. */
    uint32_t place = sizes->all.count;
    VEC_PUSH(model->arena, sizes->all, UNKNOWN_SIZE);
    *slot = sizes->all.count;
    size = sizes->depth++ < MAX_DEPTH ? follow(model, value, dim) : UNKNOWN_SIZE;
    sizes->depth--;
    size = is_index ? fit_to_index(model, size) : size;
    size.least = dim == NO_DIMENSION || size.most < 0 ? size.least : max_i64(size.least, 0);
    if (!size_is_known(size))
        size = tn_size_of_factor(model->arena, (Factor){value, dim}, size.least, size.most);
    return sizes->all.at[place] = size;
}

static Measure measure_element(Program *program, const Unit *u, const Type *element)
{
    return tn_measure_element(tn_data_layout(&program->layouts, u), element);
}

static Size extent_of(Model *model, ValueId value, uint32_t dim, int64_t assumed)
{
    Size size = tn_dimension(model, value, dim);
    if (size.most < 0)
        return UNKNOWN_SIZE;
    return assumed && size.count ? size_of_number(min_i64(assumed, size.most)) : size;
}

/* MLIR lowers no allocation with a layout. One with fixed strides needs room up to its last
 * element, once a pass has taken the layout away. */
static Size element_count(Model *model, ValueId buffer, int64_t assumed)
{
    Arena *arena = model->arena;
    const Type *type = value_type(model->unit, buffer);
    int64_t offset = 0;
    int64_t *strides =
        memref_layout(type) ? ARENA_ARRAY(arena, int64_t, type_rank(type) + 1) : NULL;
    if (type->kind != TYPE_MEMREF || (strides && !tn_memref_strides(type, &offset, strides)) ||
        offset < 0)
        return UNKNOWN_SIZE;
    Size count = size_of_number(1), reach = size_of_number(tn_dynamic_add(offset, 1));
    for (uint32_t dim = 0; dim < type_rank(type); dim++) {
        Size extent = extent_of(model, buffer, dim, assumed);
        count = tn_size_multiply(arena, count, extent);
        if (!strides)
            continue;
        Size stride = strides[dim] < 0 ? UNKNOWN_SIZE : size_of_number(strides[dim]);
        Size last = tn_size_add(arena, extent, size_of_number(-1));
        reach = tn_size_add(arena, reach, tn_size_multiply(arena, last, stride));
    }
    return strides && size_number(count) != 0 ? reach : count;
}

Size tn_buffer_size(Model *model, ValueId buffer, int64_t assumed)
{
    const Unit *u = model->unit;
    const Type *type = value_type(u, buffer), *element = NULL;
    OpId op = value_defining_op(u, buffer);
    Size count = size_of_number(1);
    if (type_is_memref(type)) {
        element = type->type;
        count = element_count(model, buffer, assumed);
    } else if (EXISTS(op) && !op_is_erased(u, op) &&
               op_def(u, op)->slot_use.held.kind == REF_ATTR) {
        element = op_attr(u, op, op_def(u, op)->slot_use.held.index);
        ValueId many = tn_op_group_value(u, op, op_def(u, op)->slot_use.count);
        count = EXISTS(many) ? extent_of(model, many, NO_DIMENSION, assumed) : count;
    }
    int64_t stride = element ? measure_element(model->program, u, element).stride : DYNAMIC;
    Size bytes = tn_size_multiply(model->arena, count, size_of_number(stride));
    return bytes.least > LARGEST_BUFFER ? UNKNOWN_SIZE : bytes;
}

int64_t tn_element_size(Model *model, const Type *memref)
{
    return measure_element(model->program, model->unit, memref->type).stride;
}

int64_t tn_storage_size(Program *program, const Unit *u, const Type *type)
{
    bool is_array = type->kind == TYPE_MEMREF;
    int64_t bytes =
        tn_dynamic_multiply(is_array ? tn_element_count(type) : 1,
                            measure_element(program, u, is_array ? type->type : type).stride);
    return bytes > LARGEST_BUFFER ? DYNAMIC : bytes;
}

int64_t tn_natural_alignment(Model *model, const Type *memref, int64_t size)
{
    int64_t alignment = measure_element(model->program, model->unit, memref->type).alignment;
    while (alignment < size && alignment < MALLOC_ALIGNMENT)
        alignment *= 2;
    return alignment;
}

static bool is_in_arguments(const Function *code, Size size)
{
    bool are_all = code->body && !code->is_replaceable && size_is_known(size);
    for (uint32_t i = 0; are_all && i < size.count; i++)
        for (uint32_t k = 0; k < size.terms[i].degree; k++)
            are_all &= tn_argument_place(code, size.terms[i].factors[k].value) != NO_NODE;
    return are_all;
}

Size tn_size_at_call(Model *model, OpId call, Size size)
{
    const Unit *u = model->unit;
    uint32_t callee = tn_callee(&model->program->calls, u, call);
    const Function *code = callee == NO_NODE ? NULL : &model->program->calls.functions.at[callee];
    if (!code || !is_in_arguments(code, size))
        return size_of_number(size_number(size));
    Span arguments = tn_op_group(u, call, op_def(u, call)->arguments);
    Size sum = size_of_number(size.number);
    for (uint32_t i = 0; i < size.count; i++) {
        Size term = size_of_number(size.terms[i].coefficient);
        for (uint32_t k = 0; k < size.terms[i].degree; k++) {
            Factor factor = size.terms[i].factors[k];
            uint32_t place = tn_argument_place(code, factor.value);
            if (place >= arguments.count)
                return UNKNOWN_SIZE;
            ValueId given = op_operand(u, call, arguments.first + place);
            term = tn_size_multiply(model->arena, term, tn_dimension(model, given, factor.dim));
        }
        sum = tn_size_add(model->arena, sum, term);
    }
    return sum;
}

/* Every return must agree on it. */
static Size returned_dimension(Model *model, uint32_t result, uint32_t dim)
{
    const Unit *u = model->unit;
    Size size = UNKNOWN_SIZE;
    VEC_EACH(const OpId, op, model->returns) {
        Span results = tn_op_group(u, *op, op_def(u, *op)->returns);
        Size own = result < results.count
                       ? tn_dimension(model, op_operand(u, *op, results.first + result), dim)
                       : UNKNOWN_SIZE;
        if (!is_in_arguments(&model->program->calls.functions.at[model->function], own) ||
            (size_is_known(size) && !tn_sizes_equal(size, own)))
            return UNKNOWN_SIZE;
        size = own;
    }
    if (size.count)
        size.terms = arena_copy(model->program->arena, size.terms, size.count * sizeof(Monomial));
    return size;
}

void tn_summarize_sizes(Model *model)
{
    if (!model->summary->result_count || model->has_unknown_exit)
        return;
    const Type *signature = model->program->calls.functions.at[model->function].type;
    for (uint32_t i = 0; signature->kind == TYPE_FUNCTION && i < model->summary->result_count;
         i++) {
        const Type *type = function_result(signature, i);
        if (type->kind != TYPE_MEMREF || !tn_dynamic_size_count(type))
            continue;
        Size *dimensions = ARENA_ARRAY(model->program->arena, Size, type_rank(type));
        for (uint32_t dim = 0; dim < type_rank(type); dim++)
            dimensions[dim] = returned_dimension(model, i, dim);
        model->summary->results[i].dimensions = dimensions;
    }
}
