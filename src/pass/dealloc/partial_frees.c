/* partial_frees.c: finds the calls that may free a buffer which the program leaks on other paths.
 *
 * A buffer that is always freed is best left to the program, which frees it sooner than its caller
 * could. To miss one costs only a copy of a function. */
#include "memory/always_freed.h"
#include "pass/dealloc/freed_arguments.h"

/* After these, no function of a cycle counts as always freeing, which keeps the cost linear. */
enum { MOST_ROUNDS = 4 };

typedef struct {
    Arena *arena;
    Program *program;
    IndexMap selected;
    bool has_news, has_leak;
    FreeingCalls calls;
} Survey;

static bool is_selected(const Survey *s, const Unit *u)
{
    return u && tn_index_map_get(&s->selected, pointer_key(u));
}

static bool can_be_copied(const Survey *s, const Function *code)
{
    return is_selected(s, code->body) && is_selected(s, code->unit) && !code->is_replaceable &&
           !code->body->has_inner_units && op_plays(code->unit, code->op, "function");
}

static void survey_call(Survey *s, const Model *model, const bool *is_settled, OpId call)
{
    Unit *u = model->unit;
    uint32_t callee = tn_callee(&s->program->calls, u, call);
    if (callee == NO_NODE || !can_be_copied(s, &s->program->calls.functions.at[callee]) ||
        op_attr(u, call, op_def(u, call)->callee.index)->item_count > 1 || op_is_manual(u, call))
        return;
    Escapes held = 0;
    for (uint32_t i = 0; i < op_operand_count(u, call); i++) {
        uint32_t root = root_of(model->roots, op_operand(u, call, i));
        Escapes flags = model->escapes[root].flags;
        if (tn_argument_summary(s->program->summaries[callee], i).escapes & ESCAPE_RELEASED)
            held |= flags & (HOLDS_LENT | (is_settled[root] ? 0 : HOLDS_MANUAL));
    }
    s->has_leak |= (held & HOLDS_MANUAL) != 0;
    if (held)
        VEC_PUSH(s->arena, s->calls, (FreeingCall){u, call, callee});
}

static void survey_function(Survey *s, uint32_t function)
{
    if (!tn_has_roots(s->program->calls.functions.at[function].body, OF_BUFFERS))
        return;
    Model *model = tn_function_model(s->program, function);
    Liveness live = tn_liveness(model->arena, model->flow);
    bool *is_settled = ARENA_ARRAY(model->arena, bool, model->roots->all.count);
    s->has_news |= tn_note_missed_frees(model, &live);
    for (uint32_t i = 1; i < model->roots->all.count; i++)
        is_settled[i] = tn_is_always_freed(model, &live, i);
    VEC_EACH(const Moment, moment, model->flow->moments)
        if (EXISTS(moment->op) && is_selected(s, model->unit) &&
            op_plays(model->unit, moment->op, "call"))
            survey_call(s, model, is_settled, moment->op);
    tn_model_close(model);
}

/* A cycle starts from the hope that it frees all, and only its last round's calls count. */
static void survey_component(Survey *s, IndexList component)
{
    uint32_t count = s->calls.count, round = 0;
    do {
        s->calls.count = count;
        s->has_news = false;
        if (round++ == MOST_ROUNDS)
            tn_assume_missed_frees(s->program, component);
        for (uint32_t i = 0; i < component.count; i++)
            survey_function(s, component.at[i]);
    } while (s->has_news && tn_component_is_recursive(&s->program->calls, component));
}

static bool frees_an_argument(const Program *program, uint32_t function)
{
    const Summary *summary = program->summaries[function];
    for (uint32_t i = 0; i < summary->argument_count; i++)
        if (summary->arguments[i].escapes & ESCAPE_RELEASED)
            return function_is_called(program, function);
    return false;
}

FreeingCalls tn_find_partial_frees(const PassRun *run, Program *program)
{
    uint32_t count = program->calls.functions.count;
    Survey s = {run->scratch, program, tn_selected_units(run), .calls = {0}};
    bool any_frees = false;
    for (uint32_t i = 0; i < count; i++)
        any_frees |= frees_an_argument(program, i);
    for (uint32_t i = 0; any_frees && i < program->calls.components.node_count; i++)
        survey_component(&s, list_of(&program->calls.components, i));
    return s.has_leak ? s.calls : (FreeingCalls){0};
}
