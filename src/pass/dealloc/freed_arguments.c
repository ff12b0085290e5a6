/* freed_arguments.c: a function that may free its argument gets a copy that does not.
 *
 *     func.func @check(%m) {                  func.func private @check_borrowing(%m) {
 *       scf.if %bad { memref.dealloc %m }     }
 *     }                                 ->
 *     %a = memref.alloc()                     %a = memref.alloc()
 *     call @check(%a)                         call @check_borrowing(%a)
 *
 * The pass then frees the buffer on every path, as it would any other. The original keeps its
 * meaning for all other callers. The invariant is that a call goes to a copy only if each buffer
 * that the copy spares is one that some function manages.
 *
 * Calls start at the copies. One that has to go back leaves its buffers to the program, which may
 * send others back, so the module is studied in rounds. No copy loses a free until they are over.
 */
#include "pass/dealloc/freed_arguments.h"

#include "ir/clone.h"
#include "pass/build_function.h"
#include "pass/dead_ops.h"

/* After these, every call goes back, which keeps the cost linear. */
enum { MOST_ROUNDS = 16 };

typedef struct {
    Function original;
    const Summary *summary; /* of the original, before any call was changed */
    const Attr *name;
    OpId op;
    bool is_needed;
} Copy;

typedef struct {
    PassRun *run;
    Program *program;
    VEC(Copy) copies;
    IndexMap by_body; /* from a copy's body to its place, plus one */
    bool has_news, is_last_round;
} Trial;

/* Only a function that is called can be replaced by a copy. */
static bool some_callee_may_free(const PassRun *run)
{
    uint32_t features = 0;
    VEC_EACH(Unit *const, unit, run->units)
        features |= (*unit)->features;
    if (!(features & FEATURE_FREES && features & FEATURE_CALLS))
        return false;
    Arena *arena = tn_scratch_open(run->ctx);
    CallGraph calls;
    tn_call_graph_build(&calls, arena, run->module);
    bool may_free = false;
    for (uint32_t i = 0; i < calls.functions.count; i++) {
        const Unit *body = calls.functions.at[i].body;
        may_free |= body && list_of(&calls.graph.predecessors, i).count &&
                    EXISTS(unit_next_op_with(body, (OpId){0}, FEATURE_FREES));
    }
    tn_scratch_close(run->ctx, arena);
    return may_free;
}

static Copy *copy_at(const Trial *t, uint32_t function)
{
    const Unit *body = function == NO_NODE ? NULL : t->program->calls.functions.at[function].body;
    uint32_t place = body ? tn_index_map_get(&t->by_body, pointer_key(body)) : 0;
    return place ? &t->copies.at[place - 1] : NULL;
}

static void summarize_module(Trial *t, Signatures signatures)
{
    t->program = tn_conventions_start(t->run->scratch, t->run->module, signatures).program;
    const CallGraph *calls = &t->program->calls;
    for (uint32_t i = 0; i < calls->functions.count; i++)
        t->program->summaries[i]->spares_arguments = copy_at(t, i) != NULL;
    for (uint32_t i = 0; i < calls->components.node_count; i++)
        tn_summarize_cycle(t->program, list_of(&calls->components, i), tn_summarize_deallocated);
}

static void set_callee(Unit *u, OpId call, const Attr *name)
{
    tn_op_set_attr(u, call, op_def(u, call)->callee.index, tn_symbol_attr(u->ctx, name->text));
}

/* The calls change first, so that each copy calls copies too. */
static void make_copies(Trial *t, FreeingCalls calls)
{
    Arena *arena = t->run->scratch;
    CallGraph *graph = &t->program->calls;
    const Attr **names = ARENA_ARRAY(arena, const Attr *, graph->functions.count);
    VEC_EACH(const FreeingCall, call, calls) {
        Function code = graph->functions.at[call->callee];
        if (!names[call->callee]) {
            names[call->callee] =
                tn_fresh_symbol(&graph->symbols, (OpRef){code.unit, code.op}, "borrowing");
            VEC_PUSH(
                arena, t->copies,
                (Copy){code, t->program->summaries[call->callee], .name = names[call->callee]});
        }
        set_callee(call->unit, call->op, names[call->callee]);
    }
    for (uint32_t i = 0; i < t->copies.count; i++) {
        Copy *copy = &t->copies.at[i];
        Unit *u = copy->original.unit;
        copy->op = tn_op_clone(u, u, copy->original.op, &(ValueMap){.arena = arena});
        tn_op_insert(u, copy->op, cursor_after(u, copy->original.op));
        tn_make_internal(u, copy->op, copy->name);
        *tn_index_map_slot(arena, &t->by_body, pointer_key(op_extra(u, copy->op)->body)) = i + 1;
    }
}

/* Whether the copy spares some buffer that the call gives it, and none that would then leak. */
static bool suits_call(const Model *model, const Copy *copy, OpId call)
{
    const Unit *u = model->unit;
    const Summary *callee = model_callee(model, call);
    bool gains = false;
    for (uint32_t i = 0; i < callee->argument_count; i++) {
        const Escape *given = &model->escapes[root_of(model->roots, op_operand(u, call, i))];
        if (!(copy->summary->arguments[i].escapes & ~callee->arguments[i].escapes &
              ESCAPE_RELEASED))
            continue;
        if (given->flags & HOLDS_UNOWNED)
            return false;
        gains |= given->allocators || model->summary->spares_arguments;
    }
    return gains;
}

/* A call that cannot run has no say, so it stays with the original. */
static void judge_calls(Trial *t, uint32_t function)
{
    Unit *u = t->program->calls.functions.at[function].body;
    Model *model = tn_function_model(t->program, function);
    FOR_EACH_OP_WITH(op, u, FEATURE_CALLS) {
        const Copy *copy = copy_at(t, tn_callee(&t->program->calls, u, op));
        if (!copy ||
            (!t->is_last_round && model->flow->op_times[op.index] && suits_call(model, copy, op)))
            continue;
        set_callee(u, op, tn_symbol_name(copy->original.unit, copy->original.op));
        t->has_news = true;
    }
    tn_model_close(model);
}

/* A free says how long unseen code may use a buffer, so a use takes its place. */
static void erase_spared_frees(Trial *t, uint32_t function)
{
    Model *model = tn_function_model(t->program, function);
    Unit *u = model->unit;
    OpIds frees = {0};
    VEC_EACH(const InputFree, found, model->frees) {
        const Escape *escape = &model->escapes[found->root];
        if (found->stays || !(escape->flags & HOLDS_BORROWED) ||
            op_has_trait(u, found->op, TRAIT_RESIZES))
            continue;
        Builder b = {u, cursor_before(u, found->op), found->op};
        if (escape->allocators && escape->flags & HOLDS_EXPOSED)
            tn_build_unary(&b, "address", op_operand(u, found->op, 0), u->ctx->index_type);
        VEC_PUSH(model->arena, frees, found->op);
    }
    tn_erase_frees(u, frees);
    tn_model_close(model);
}

static void find_needed(Trial *t)
{
    const CallGraph *calls = &t->program->calls;
    Indices work = {0};
    for (uint32_t i = 0; i < calls->functions.count; i++)
        if (!copy_at(t, i))
            VEC_PUSH(t->run->scratch, work, i);
    while (work.count) {
        IndexList callees = list_of(&calls->graph.successors, VEC_POP(work));
        for (uint32_t i = 0; i < callees.count; i++) {
            Copy *copy = copy_at(t, callees.at[i]);
            if (copy && !copy->is_needed) {
                copy->is_needed = true;
                VEC_PUSH(t->run->scratch, work, callees.at[i]);
            }
        }
    }
}

static void finish_copies(Trial *t)
{
    find_needed(t);
    for (uint32_t i = 0; i < t->program->calls.functions.count; i++) {
        if (!copy_at(t, i) || !copy_at(t, i)->is_needed)
            continue;
        erase_spared_frees(t, i);
        VEC_PUSH(t->run->scratch, t->run->units, t->program->calls.functions.at[i].body);
    }
    VEC_EACH(const Copy, copy, t->copies)
        if (!copy->is_needed)
            tn_op_erase(copy->original.unit, copy->op);
}

void tn_spare_freed_arguments(PassRun *run, Signatures signatures)
{
    if (signatures == SIGNATURES_KEPT || !some_callee_may_free(run))
        return;
    Trial t = {.run = run};
    summarize_module(&t, signatures);
    make_copies(&t, tn_find_partial_frees(run, t.program));
    t.has_news = t.copies.count;
    for (uint32_t round = 0; t.has_news; round++) {
        t.has_news = false;
        t.is_last_round = round == MOST_ROUNDS;
        summarize_module(&t, signatures);
        for (uint32_t i = 0; i < t.program->calls.functions.count; i++)
            if (tn_has_roots(t.program->calls.functions.at[i].body, OF_BUFFERS))
                judge_calls(&t, i);
    }
    finish_copies(&t);
}
