/* samples.c: turns sizes into numbers that can be compared.
 *
 * Formulas in several values have no order, so run-time sizes are compared by samples. Those have
 * all the values alike and small, middling or large, and then each value large while another is
 * small. Under a capacity each size counts at its bound instead. */
#include "base/order.h"
#include "pass/place/plan/plan.h"

static double guess(uint32_t factor, uint32_t sample)
{
    static const double ALIKE[] = {64, 1, 4096}, APART[] = {8, 1024};
    if (sample < COUNT_OF(ALIKE))
        return ALIKE[sample];
    uint32_t apart = sample - COUNT_OF(ALIKE);
    return APART[(factor >> apart / 2 ^ apart) & 1];
}

static double evaluate(Plan *plan, Size size, uint32_t sample, uint32_t depth);

static double clamp(double number, int64_t least, int64_t most)
{
    return number < (double)least ? (double)least : number > (double)most ? (double)most : number;
}

/* A counter counts at the end of its range where the sizes in its loop are largest. */
static double evaluate_factor(Plan *plan, Factor factor, uint32_t sample, uint32_t depth)
{
    Model *model = plan->all->model;
    Counter counter = depth < 2 ? tn_counter(model, factor.value) : (Counter){0};
    if (EXISTS(counter.loop) && tn_index_map_get(&plan->trends, factor.value.index) == SHRINKS)
        return evaluate(plan, counter.start, sample, depth + 1);
    if (EXISTS(counter.loop))
        return evaluate(plan, counter.limit, sample, depth + 1) - 1;
    uint32_t *number =
        tn_index_map_slot(plan->arena, &plan->factors, pair_key(factor.value.index, factor.dim));
    *number = *number ? *number : plan->factors.count;
    Size range = tn_dimension(model, factor.value, factor.dim);
    return clamp(guess(*number, sample), range.least, range.most);
}

static double evaluate(Plan *plan, Size size, uint32_t sample, uint32_t depth)
{
    double sum = size_is_known(size) ? (double)size.number : guess(0, sample);
    for (uint32_t i = 0; i < size.count; i++) {
        double term = (double)size.terms[i].coefficient;
        for (uint32_t k = 0; k < size.terms[i].degree; k++)
            term *= evaluate_factor(plan, size.terms[i].factors[k], sample, depth);
        sum += term;
    }
    return clamp(sum, -LARGEST_SAMPLE, LARGEST_SAMPLE);
}

Samples tn_sample(Plan *plan, Size size)
{
    if (size_number(size) != DYNAMIC)
        return all_the_same(size.number);
    if (plan->capacity != NOT_GIVEN)
        return all_the_same((int64_t)clamp((double)size.most, 0, LARGEST_SAMPLE));
    Samples samples;
    for (uint32_t i = 0; i < SAMPLES; i++)
        samples.at[i] = (int64_t)clamp(evaluate(plan, size, i, 0), 0, LARGEST_SAMPLE);
    return samples;
}

Samples tn_sample_buffer(Plan *plan, ValueId buffer)
{
    Size size = tn_buffer_size(plan->all->model, buffer, 0);
    return tn_sample(plan, size.most > LARGEST_SAMPLE && !size.count ? UNKNOWN_SIZE : size);
}

/* A call's result may be a small view of what its callee has allocated. */
Samples tn_sample_root(Plan *plan, uint32_t root)
{
    const Buffers *all = plan->all;
    Samples bytes = tn_sample_buffer(plan, buffer_value(all, root));
    if (root_at(all->roots, root)->kind != ROOT_RESULT ||
        !ref_exists(op_def(all->unit, buffer_op(all, root))->callee))
        return bytes;
    uint32_t callee = tn_callee(&plan->planner->program->calls, all->unit, buffer_op(all, root));
    uint32_t place = value_at(all->unit, buffer_value(all, root))->place;
    if (callee != NO_NODE && place < plan->planner->by_function[callee].results.count)
        raise_samples(&bytes, all_the_same(plan->planner->by_function[callee].results.at[place]));
    return bytes;
}

void tn_spread_to_holders(Plan *plan, Samples *by_root)
{
    const Graph *feeds = &plan->all->model->graph;
    Lists cycles = tn_components(plan->arena, feeds);
    for (uint32_t i = cycles.node_count; i-- > 0;) {
        Samples bytes = {0};
        LIST_EACH(root, list_of(&cycles, i)) {
            raise_samples(&bytes, by_root[root]);
            LIST_EACH(input, list_of(&feeds->predecessors, root))
                raise_samples(&bytes, by_root[input]);
        }
        LIST_EACH(root, list_of(&cycles, i))
            by_root[root] = bytes;
    }
}

void tn_measure_results(Plan *plan)
{
    const Buffers *all = plan->all;
    const Unit *u = all->unit;
    Samples *largest = ARENA_ARRAY(plan->arena, Samples, all->roots->all.count);
    for (uint32_t root = 1; root < all->roots->all.count; root++)
        if (all->model->escapes[root].source)
            largest[root] = tn_sample_root(plan, root);
    tn_spread_to_holders(plan, largest);
    VEC_EACH(const OpId, op, all->model->returns) {
        Span results = tn_op_group(u, *op, op_def(u, *op)->returns);
        for (uint32_t i = 0; i < results.count; i++) {
            if (i == plan->own->results.count)
                VEC_PUSH(all->run->scratch, plan->own->results, 0);
            uint32_t root = root_of(all->roots, op_operand(u, *op, results.first + i));
            plan->own->results.at[i] = max_i64(plan->own->results.at[i], largest[root].at[0]);
        }
    }
}
