/* result_sizes.c: traces each dynamic size of a result back to a number, an argument, or the size
 * of an argument, which a caller has at hand before the call. */
#include "analysis/effects.h"
#include "analysis/must_execute.h"
#include "analysis/sizes.h"
#include "pass/signature/out_params.h"

/* An index, or one dimension of a buffer. */
typedef struct {
    ValueId value; /* none if the trail is lost, or has ended in a number */
    int64_t dim;   /* DYNAMIC for an index */
    Size found;
} Trail;

static Trail ending_in(int64_t number)
{
    return (Trail){.found = {number < 0 ? SIZE_UNKNOWN : SIZE_NUMBER, 0, number}};
}

static Trail through_allocation(const Unit *u, OpId op, Trail at)
{
    Span sizes = tn_allocation_sizes(u, op);
    const Type *type = value_type(u, at.value);
    uint32_t place = 0;
    for (int64_t i = 0; i < at.dim; i++)
        place += type->ints[i] == DYNAMIC;
    if (sizes.count != tn_dynamic_size_count(type))
        return (Trail){0};
    return (Trail){op_operand(u, op, sizes.first + place), .dim = DYNAMIC};
}

static Trail through_call(Conversion *c, const Unit *u, OpId op, Trail at)
{
    uint32_t callee = tn_callee(&c->program->calls, u, op);
    if (callee == NO_NODE || !is_converted(c, callee))
        return (Trail){0};
    const OutParam *param = &c->params[callee][value_at(u, at.value)->place];
    Size size = at.dim < param->sizes.count ? param->sizes.at[at.dim] : (Size){0};
    if (size.kind == SIZE_UNKNOWN || size.kind == SIZE_NUMBER)
        return (Trail){.found = size};
    return (Trail){op_operand(u, op, size.argument),
                   .dim = size.kind == SIZE_ARGUMENT ? DYNAMIC : size.number};
}

static Trail step_from_index(const Function *code, ValueId index)
{
    const Unit *u = code->body;
    OpId op = value_defining_op(u, index);
    if (tn_argument_place(code, index) != NO_NODE)
        return (Trail){.found = {SIZE_ARGUMENT, tn_argument_place(code, index), 0}};
    if (!EXISTS(op) || !op_plays(u, op, "size"))
        return ending_in(tn_value_number(u, index));
    int64_t dim = tn_value_number(u, op_operand(u, op, 1));
    return dim < 0 ? (Trail){0} : (Trail){op_operand(u, op, 0), .dim = dim};
}

static Trail step_from_buffer(Conversion *c, const Function *code, Trail at)
{
    const Unit *u = code->body;
    const Type *type = value_type(u, at.value);
    OpId op = value_defining_op(u, at.value);
    if (at.dim >= type_rank(type))
        return (Trail){0};
    if (type->ints[at.dim] != DYNAMIC)
        return ending_in(type->ints[at.dim]);
    if (tn_argument_place(code, at.value) != NO_NODE)
        return (Trail){.found = {SIZE_OF_ARGUMENT, tn_argument_place(code, at.value), at.dim}};
    if (!EXISTS(op) || op_plays(u, op, "cast"))
        return (Trail){tn_cast_source(u, at.value), .dim = at.dim};
    if (op_plays(u, op, "call"))
        return through_call(c, u, op, at);
    bool allocates =
        tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(value_at(u, at.value)->place));
    return allocates ? through_allocation(u, op, at) : (Trail){0};
}

static Size trace(Conversion *c, const Function *code, Trail at)
{
    for (uint32_t steps = 0; EXISTS(at.value) && steps < MOST_STEPS; steps++)
        at = at.dim == DYNAMIC ? step_from_index(code, at.value) : step_from_buffer(c, code, at);
    return at.found;
}

/* Every return must agree on it. */
static Size size_of(Conversion *c, uint32_t function, uint32_t result, uint32_t dim)
{
    const Function *code = c->signatures[function].code;
    const OutParam *param = &c->params[function][result];
    if (param->type->ints[dim] != DYNAMIC)
        return (Size){SIZE_NUMBER, 0, param->type->ints[dim]};
    Size first = {0};
    for (uint32_t i = 0; i < param->exits.count; i++) {
        ValueId returned = op_operand(code->body, param->exits.at[i].op, result);
        Size size = trace(c, code, (Trail){returned, .dim = dim});
        first = i ? first : size;
        if (size.kind != first.kind || size.argument != first.argument ||
            size.number != first.number)
            return (Size){0};
    }
    return first;
}

/* The caller allocates before the function has had the chance to refuse a size. */
static bool may_stop(Conversion *c, const Signature *signature)
{
    const CallSite *call = &signature->calls.at[0];
    return tn_op_may_stop(c->program, call->unit, call->op);
}

void tn_find_sizes(Conversion *c, uint32_t function)
{
    Signature *signature = &c->signatures[function];
    for (uint32_t i = 0; signature->calls.count && i < param_count(c, function); i++) {
        OutParam *param = &c->params[function][i];
        if (param->type && tn_dynamic_size_count(param->type) && !c->run->options[HOIST_DYNAMIC])
            keep_signature(signature, "a result has a dynamic size; try hoist-dynamic-allocs");
        for (uint32_t dim = 0; param->type && dim < type_rank(param->type); dim++) {
            Size size = size_of(c, function, i, dim);
            VEC_PUSH(c->run->scratch, param->sizes, size);
            param->clamps_sizes |= size.kind == SIZE_ARGUMENT && may_stop(c, signature);
            if (size.kind == SIZE_UNKNOWN)
                keep_signature(signature, "a caller cannot compute the size of a result");
        }
    }
}
