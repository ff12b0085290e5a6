/* verify_claims.c: holds an op to what a user's definition says of it. The built-in definitions
 * have type rules and checks that imply all this, but a user's need not, and passes rely on it. */
#include "ir/hook.h"
#include "ir/verify.h"

static const Type *type_of(const Unit *u, OpId op, Ref part)
{
    return value_type(u, tn_op_group_value(u, op, part));
}

static bool are_indices(const Unit *u, OpId op, Ref group, uint32_t count)
{
    Span span = tn_op_group(u, op, group);
    bool fits = span.count == count;
    for (uint32_t i = 0; fits && i < count; i++)
        fits = op_operand_type(u, op, span.first + i) == u->ctx->index_type;
    return fits;
}

static bool map_fits(const Unit *u, OpId op, Ref attr, Ref inputs, uint32_t results)
{
    const Attr *map = op_attr(u, op, attr.index);
    return map->item_count == results &&
           are_indices(u, op, inputs, map_dim_count(map) + map_symbol_count(map));
}

static bool subscripts_fit(const Unit *u, OpId op, const DeclaredAccess *access, const Type *buffer)
{
    if (ref_exists(access->map))
        return map_fits(u, op, access->map, access->indices, type_rank(buffer));
    return access == &op_def(u, op)->fill || are_indices(u, op, access->indices, type_rank(buffer));
}

static bool verify_access(Verifier *v, const Unit *u, OpId op, const DeclaredAccess *access)
{
    const Type *buffer = ref_exists(access->address) ? type_of(u, op, access->address) : NULL;
    if (!buffer || !type_is_shaped(buffer))
        return true;
    if (!type_is_ranked(buffer) || buffer->kind == TYPE_VECTOR ||
        !subscripts_fit(u, op, access, buffer))
        return tn_verify_error(v, u, op,
                               "needs '%.*s' to have a rank, and an index for each dimension",
                               TEXT_ARG(access->address.name));
    const Type *value = type_of(u, op, access->value);
    return types_match(value, buffer->type) ||
           (access->wide && value->kind == TYPE_VECTOR && types_match(value->type, buffer->type)) ||
           tn_verify_error(v, u, op, "accesses elements of %s, but '%.*s' has the type %s",
                           spell(v, buffer), TEXT_ARG(access->value.name), spell(v, value));
}

static bool verify_choice(Verifier *v, const Unit *u, OpId op, const Alias *choice)
{
    const Type *type = type_of(u, op, choice->result), *by = type_of(u, op, choice->condition);
    bool is_by_element = type_is_shaped(by) && !type_is_memref(by) && by->kind == type->kind;
    if ((is_by_element ? by->type : by) != v->ctx->bool_type)
        return tn_verify_error(v, u, op, "chooses by '%.*s', which must be i1",
                               TEXT_ARG(choice->condition.name));
    return (types_match(type, type_of(u, op, choice->source)) &&
            types_match(type, type_of(u, op, choice->other))) ||
           tn_verify_error(v, u, op, "is defined as a choice, so both operands need the type %s",
                           spell(v, type));
}

static bool lists_each_dim(const Unit *u, OpId op, const Ref *list, const Type *source)
{
    const Attr *numbers = op_attr(u, op, list[1].index);
    uint32_t dynamic = tn_count_dynamic(numbers->ints, numbers->int_count);
    return source->kind == TYPE_MEMREF && numbers->int_count == type_rank(source) &&
           are_indices(u, op, list[0], dynamic);
}

static bool keeps_elements(const Unit *u, OpId op, const Alias *view)
{
    Span results = tn_op_group(u, op, view->result), sources = tn_op_group(u, op, view->source);
    bool counts_elements = view->placement != PLACED_ANYWHERE && view->placement != PLACED_BYTES;
    for (uint32_t i = 0; counts_elements && sources.count && i < results.count; i++) {
        const Type *from = op_operand_type(u, op, sources.first + (sources.count > 1 ? i : 0));
        const Type *to = op_result_type(u, op, results.first + i);
        if (from->kind == TYPE_MEMREF && to->kind == TYPE_MEMREF &&
            (!types_match(from->type, to->type) ||
             (view->placement == PLACED_SAME && type_rank(from) != type_rank(to))))
            return false;
    }
    return true;
}

static bool verify_view(Verifier *v, const Unit *u, OpId op, const Alias *view)
{
    uint32_t sources = tn_op_group(u, op, view->source).count;
    if (sources > 1 && sources != tn_op_group(u, op, view->result).count)
        return tn_verify_error(v, u, op, "needs one '%.*s' for each '%.*s', as its view",
                               TEXT_ARG(view->result.name), TEXT_ARG(view->source.name));
    if (!keeps_elements(u, op, view))
        return tn_verify_error(v, u, op, "needs '%.*s' to have the element type%s of '%.*s'",
                               TEXT_ARG(view->result.name),
                               view->placement == PLACED_SAME ? " and rank" : "",
                               TEXT_ARG(view->source.name));
    const Type *source = view->placement == PLACED_SLICE ? type_of(u, op, view->source) : NULL;
    return !source ||
           (lists_each_dim(u, op, view->where, source) &&
            lists_each_dim(u, op, view->where + 2, source)) ||
           tn_verify_error(v, u, op, "needs an offset and a step for each dimension of %s",
                           spell(v, source));
}

static bool verify_aliases(Verifier *v, const Unit *u, OpId op)
{
    VEC_EACH(const Alias, alias, op_def(u, op)->aliases)
        if ((alias->kind == ALIAS_CHOICE && !verify_choice(v, u, op, alias)) ||
            (alias->kind == ALIAS_VIEW && !verify_view(v, u, op, alias)))
            return false;
    return true;
}

static bool verify_argument_exists(Verifier *v, const Unit *u, OpId op, const Effect *effect)
{
    uint32_t region = effect->target.index;
    BlockId entry = effect->argument && region < op_region_count(u, op)
                        ? op_entry_block(u, op, region)
                        : (BlockId){0};
    return !EXISTS(entry) || effect->argument <= block_argument_count(op_body(u, op), entry) ||
           tn_verify_error(v, u, op, "has an effect on argument #%u of '%.*s', which it lacks",
                           effect->argument - 1, TEXT_ARG(effect->target.name));
}

/* `widths` holds, for each target, one more than the number of values that it has been sent. */
static bool agrees_on_width(uint32_t *widths, FlowTargets targets, uint32_t count)
{
    for (uint32_t i = 0; i <= MAX_REGION_DEFS; i++) {
        if (targets & 1U << i && widths[i] && widths[i] != count + 1)
            return false;
        widths[i] = targets & 1U << i ? count + 1 : widths[i];
    }
    return true;
}

static bool verify_flow(Verifier *v, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (ref_exists(def->entry_condition) &&
        type_of(u, op, def->entry_condition) != v->ctx->bool_type)
        return tn_verify_error(v, u, op, "picks a region by '%.*s', which must be i1",
                               TEXT_ARG(def->entry_condition.name));
    uint32_t widths[MAX_REGION_DEFS + 1] = {0};
    agrees_on_width(widths, def->entry, tn_op_group(u, op, def->entry_operands).count);
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        FOR_EACH_BLOCK(block, u, op_region(u, op, i)) {
            OpId last = block_at(u, block)->last;
            if (EXISTS(last) && ref_exists(op_def(u, last)->yields) &&
                !agrees_on_width(
                    widths, tn_op_region_def(def, i)->next,
                    tn_carried_count(u, op, tn_op_group(u, last, op_def(u, last)->yields).count)))
                return tn_verify_error(v, u, last,
                                       "passes another number of values than the "
                                       "other ways into the region that runs next");
        }
    }
    return true;
}

/* An operand with no rank, or too many dimensions, only keeps its op from being a kernel. */
static bool verify_subscripts(Verifier *v, const Unit *u, OpId op, uint32_t count)
{
    const Call *call = &op_def(u, op)->kernel.subscripts;
    for (uint32_t i = 0; i < count; i++) {
        const Type *type = op_operand_type(u, op, i);
        if ((type_is_shaped(type) && type->kind != TYPE_MEMREF) ||
            type_rank(type) > MAX_KERNEL_RANK)
            return true;
    }
    int64_t sizes[MAX_KERNEL_RANK] = {0};
    uint32_t loop_count = 0, sized = 0, indexing = 0;
    for (uint32_t i = 0; i < count; i++) {
        const Type *type = op_operand_type(u, op, i);
        Subscripts found;
        if (!call->hook->subscripts(u, op, call, i, &found) || found.rank != type_rank(type) ||
            (i && found.loop_count != loop_count))
            return tn_verify_error(v, u, op,
                                   "is a kernel whose subscripts do not fit operand %u, %s", i,
                                   spell(v, type));
        loop_count = found.loop_count;
        for (uint32_t dim = 0; dim < found.rank; dim++) {
            uint32_t bit = found.loops[dim] < 0 ? 0 : 1U << found.loops[dim];
            indexing |= bit;
            if (!bit || type->ints[dim] == DYNAMIC)
                continue;
            if (sized & bit && sizes[found.loops[dim]] != type->ints[dim])
                return tn_verify_error(v, u, op, "is a kernel with two sizes for its loop %d",
                                       found.loops[dim]);
            sized |= bit;
            sizes[found.loops[dim]] = type->ints[dim];
        }
    }
    return indexing == (1U << loop_count) - 1 ||
           tn_verify_error(v, u, op, "is a kernel with a loop that no operand gives a size");
}

static const Type *element_of(const Type *type)
{
    return type_is_shaped(type) && type->kind != TYPE_VECTOR ? type->type : type;
}

static bool body_fits_kernel(const Unit *u, OpId op, Span outputs)
{
    BlockId body = op_entry_block(u, op, 0);
    OpId last = EXISTS(body) ? block_at(u, body)->last : (OpId){0};
    bool fits = EXISTS(last) && block_argument_count(u, body) == outputs.first + outputs.count &&
                op_operand_count(u, last) == outputs.count &&
                tn_op_group(u, last, op_def(u, last)->yields).count == outputs.count;
    for (uint32_t i = 0; fits && i < outputs.first + outputs.count; i++) {
        const Type *element = element_of(op_operand_type(u, op, i));
        fits = types_match(value_type(u, block_argument(u, body, i)), element) &&
               (i < outputs.first ||
                types_match(op_operand_type(u, last, i - outputs.first), element));
    }
    return fits;
}

static bool verify_kernel(Verifier *v, const Unit *u, OpId op)
{
    const KernelDef *kernel = &op_def(u, op)->kernel;
    Span outputs = tn_op_group(u, op, kernel->outputs);
    if (!outputs.count || (kernel->test.hook && !call_holds(u, op, &kernel->test)))
        return true;
    for (uint32_t i = outputs.first + outputs.count; i < op_operand_count(u, op); i++)
        if (type_is_pointer(op_operand_type(u, op, i)))
            return tn_verify_error(v, u, op, "has a buffer that its kernel leaves out");
    if (op_region_count(u, op) && !body_fits_kernel(u, op, outputs))
        return tn_verify_error(v, u, op,
                               "is a kernel, so its body must take an element of each operand, and "
                               "yield one for each output");
    return verify_subscripts(v, u, op, outputs.first + outputs.count);
}

static bool verify_counter(Verifier *v, const Unit *u, OpId op)
{
    OpId parent = op_parent(u, op);
    const OpDef *def = EXISTS(parent) ? op_def(u, parent) : NULL;
    return (def && (def->base ? def->base : def)->kernel.subscripts.hook) ||
           tn_verify_error(v, u, op, "is a counter, and must be directly inside a kernel");
}

static bool verify_body_takes_inputs(Verifier *v, const Unit *u, OpId op, const Type *type)
{
    BlockId entry = op_entry_block(u, op, 0);
    return !EXISTS(entry) ||
           tn_verify_passed(v, u, op, tn_function_inputs(type),
                            tn_argument_types(v->scratch, op_body(u, op), entry), "its body");
}

typedef struct {
    Types inputs, results;
} Prototype;

static const Attr *read_prototype(void *state, Ref part, uint32_t index)
{
    (void)index;
    const Prototype *prototype = state;
    return (part.kind == REF_OPERAND ? prototype->inputs : prototype->results).at[part.index];
}

static bool fits_groups(Context *ctx, Prototype *prototype, Types types, GroupDefs groups)
{
    for (uint32_t i = 0; i < types.count; i++) {
        const Call *rule = &groups.at[i].rule;
        const Type *wanted =
            rule_exists(rule) ? tn_rule_type(ctx, rule, 0, read_prototype, prototype) : NULL;
        if (!tn_type_in_class(types.at[i], &groups.at[i].allowed) ||
            (wanted && !types_match(types.at[i], wanted)))
            return false;
    }
    return true;
}

/* Callers follow a view only through such types. */
static bool fits_views(const Prototype *prototype, const OpDef *def)
{
    VEC_EACH(const Alias, alias, def->aliases)
        if (alias->kind == ALIAS_VIEW &&
            type_is_pointer(prototype->inputs.at[alias->source.index]) &&
            !type_is_pointer(prototype->results.at[alias->result.index]))
            return false;
    return true;
}

bool tn_verify_external(Verifier *v, const Unit *u, OpId op, Types inputs, Types results)
{
    const OpDef *def = tn_external_def(u, op);
    Prototype prototype = {inputs, results};
    return !def ||
           (inputs.count == def->operands.count && results.count == def->results.count &&
            fits_groups(v->ctx, &prototype, inputs, def->operands) &&
            fits_groups(v->ctx, &prototype, results, def->results) &&
            fits_views(&prototype, def)) ||
           tn_verify_error(v, u, op,
                           "has the type %s, which does not fit the operands and results that "
                           "a definition file gives '%.*s'",
                           spell(v, op_attr(u, op, op_def(u, op)->signature.index)),
                           TEXT_ARG(def->name));
}

/* A dialect with function types of its own verifies them in its hook. */
static bool verify_function(Verifier *v, const Unit *u, OpId op)
{
    const Type *type = op_attr(u, op, op_def(u, op)->signature.index);
    if (type->kind != TYPE_FUNCTION)
        return true;
    return tn_verify_external(v, u, op, tn_function_inputs(type), tn_function_results(type)) &&
           (!op_def(u, op)->is_users || verify_body_takes_inputs(v, u, op, type));
}

bool tn_verify_claims(Verifier *v, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (ref_exists(def->signature) && !verify_function(v, u, op))
        return false;
    if (!def->is_users)
        return true;
    VEC_EACH(const Effect, effect, def->effects)
        if (!verify_argument_exists(v, u, op, effect))
            return false;
    if (ref_exists(def->applied) && !map_fits(u, op, def->applied, def->inputs, 1))
        return tn_verify_error(v, u, op,
                               "needs a map with one result, and an index for each input");
    return verify_access(v, u, op, &def->load) && verify_access(v, u, op, &def->store) &&
           verify_access(v, u, op, &def->fill) && verify_aliases(v, u, op) &&
           (!def->kernel.subscripts.hook || verify_kernel(v, u, op)) &&
           (!ref_exists(def->counter) || verify_counter(v, u, op)) &&
           (!def->entry || verify_flow(v, u, op));
}
