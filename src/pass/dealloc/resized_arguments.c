/* resized_arguments.c: expands the resizes that would free a function's argument.
 *
 * Under MLIR's ABI a function only borrows its arguments, so such a resize must leave the old
 * buffer to the caller that owns it. That is right only if every caller in the module does own it.
 * One that passes a buffer which nothing will free, such as one loaded from a global, relies on the
 * resize to do so, and then the resize stays.
 *
 * One that stays makes its callers leave more buffers alone, so the module is studied in rounds. */
#include "memory/model.h"
#include "pass/dealloc/resize.h"

/* After these, every resize stays, which keeps the cost linear. */
enum { MOST_ROUNDS = 8 };

typedef struct {
    const PassRun *run;
    Program *program;
    bool *expands; /* by function */
    bool has_news;
} Trial;

static bool any_has_resize(const PassRun *run)
{
    VEC_EACH(Unit *const, unit, run->units)
        if (EXISTS(unit_op_with(*unit, TRAIT_RESIZES)))
            return true;
    return false;
}

static void summarize_module(Trial *t)
{
    const CallGraph *calls = &t->program->calls;
    for (uint32_t i = 0; i < calls->functions.count; i++)
        t->program->summaries[i]->expands_resizes = t->expands[i];
    for (uint32_t i = 0; i < calls->components.node_count; i++)
        tn_summarize_cycle(t->program, list_of(&calls->components, i), tn_summarize_deallocated);
}

static void keep_resizes_in(Trial *t, uint32_t function)
{
    t->has_news |= t->expands[function];
    t->expands[function] = false;
}

/* A call through a value may reach any of the functions behind its stand-in. */
static void keep_resizes_behind(Trial *t, uint32_t callee)
{
    IndexList targets = list_of(&t->program->calls.graph.successors, callee);
    bool is_stand_in = !t->program->calls.functions.at[callee].unit;
    for (uint32_t i = 0; is_stand_in && t->expands[callee] && i < targets.count; i++)
        keep_resizes_in(t, targets.at[i]);
    keep_resizes_in(t, callee);
}

static void judge_call(Trial *t, const Model *model, OpId call)
{
    const Unit *u = model->unit;
    Span arguments = tn_op_group(u, call, op_def(u, call)->arguments);
    const Summary *callee = model_callee(model, call);
    for (uint32_t i = 0; i < arguments.count; i++) {
        uint32_t root = root_of(model->roots, op_operand(u, call, arguments.first + i));
        if (tn_argument_summary(callee, i).escapes & ESCAPE_RESIZED &&
            model->escapes[root].flags & HOLDS_UNMANAGED)
            keep_resizes_behind(t, tn_callee(&t->program->calls, u, call));
    }
}

static void judge_calls(Trial *t, Model *model)
{
    VEC_EACH(const Moment, moment, model->flow->moments)
        if (EXISTS(moment->op) && ref_exists(op_def(model->unit, moment->op)->callee))
            judge_call(t, model, moment->op);
}

static void expand_resizes(Trial *t, Model *model)
{
    (void)t;
    VEC_EACH(const InputFree, found, model->frees)
        if (op_has_trait(model->unit, found->op, TRAIT_RESIZES) &&
            model->summary->expands_resizes &&
            (model->escapes[found->root].flags & HOLDS_FOREIGN) == HOLDS_BORROWED)
            tn_expand_resize(model->unit, found->op, false);
}

static void visit_bodies(Trial *t, void (*visit)(Trial *, Model *))
{
    for (uint32_t i = 0; i < t->program->calls.functions.count; i++) {
        if (!tn_has_roots(t->program->calls.functions.at[i].body, OF_BUFFERS))
            continue;
        Model *model = tn_function_model(t->program, i);
        visit(t, model);
        tn_model_close(model);
    }
}

static bool *find_selected(const PassRun *run, const CallGraph *calls)
{
    IndexMap selected = tn_selected_units(run);
    bool *is_selected = ARENA_ARRAY(run->scratch, bool, calls->functions.count);
    for (uint32_t i = 0; i < calls->functions.count; i++) {
        const Unit *body = calls->functions.at[i].body;
        is_selected[i] = !body || tn_index_map_get(&selected, pointer_key(body));
    }
    return is_selected;
}

void tn_expand_resized_arguments(const PassRun *run, Signatures signatures)
{
    Trial t = {run, .has_news = any_has_resize(run)};
    for (uint32_t round = 0; t.has_news && round < MOST_ROUNDS; round++) {
        t.program = tn_conventions_start(run->scratch, run->module, signatures).program;
        t.expands = round ? t.expands : find_selected(run, &t.program->calls);
        t.has_news = false;
        summarize_module(&t);
        visit_bodies(&t, judge_calls);
        if (!t.has_news)
            visit_bodies(&t, expand_resizes);
    }
}
