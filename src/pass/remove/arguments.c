/* arguments.c: a function whose callers all pass it a buffer of its own, or give that buffer up,
 * can treat the argument as a temporary.
 *
 *     %y = call @activate(%x)      ->      %y = call @activate_specialized(%x)      %y is %x
 *
 * Another file may link to a private function too, so the module's calls go to an internal copy.
 * Functions are taken callers first, since what one is guaranteed it can guarantee in turn.
 *
 * A function that returns its argument in the place of a new buffer *takes* it: whatever freed the
 * result now frees the argument, so the argument's own free goes. */
#include "base/order.h"
#include "ir/clone.h"
#include "pass/build_function.h"
#include "pass/remove/remover.h"

/* What a caller does with a buffer that it gives up: it frees it, or has it as an argument. */
typedef struct {
    uint32_t place; /* among the callee's arguments */
    Unit *unit;
    OpId free;
    bool *is_taken; /* for the caller's own argument, or NULL */
} Gift;

typedef struct {
    bool is_candidate;
    bool leads_to_candidate;
    bool keeps_original; /* A function that a copy has replaced calls it, and guarantees nothing. */
    Guarantee *guarantees; /* by argument: the weakest so far, or NULL before the first call */
    bool *taken;           /* by argument, if it has been specialized */
    VEC(OpRef) calls;
    VEC(Gift) gifts;
} Callee;

typedef struct {
    Remover *remover;
    Arena *arena;
    CallGraph *calls;
    Callee *by_function;
    bool *taken;      /* that of the function at hand */
    VEC(bool) judged; /* by op of the function at hand: it is a call whose guarantees are counted */
} Specializer;

static Guarantee guarantee_at(Schedule *s, OpId call, Span arguments, uint32_t place)
{
    const Unit *u = s->unit;
    ValueId value = op_operand(u, call, arguments.first + place);
    Buffer *buffer = tn_buffer_of(s->all, value);
    if (!buffer || !is_temporary(buffer) || tn_memory_in_block(s, buffer) != buffer)
        return (Guarantee){0};
    for (uint32_t i = 0; i < arguments.count; i++)
        if (i != place && tn_buffer_of(s->all, op_operand(u, call, arguments.first + i)) == buffer)
            return (Guarantee){0};
    uint32_t step = tn_step_of(s, call);
    bool is_own_step = SAME(s->steps.at[step], call);

    /* The step may be the parallel region in which other threads have the buffer. */
    if (buffer->is_shared && !is_own_step)
        return (Guarantee){0};
    bool is_given_up =
        is_local(s, buffer) && buffer->last == step && is_own_step && SAME(value, buffer->whole);
    return (Guarantee){true, is_given_up, is_given_up && buffer->may_be_returned,
                       !buffer->is_write_only,
                       SAME(value, buffer->whole) ? tn_assumed_alignment(buffer) : 0};
}

static void note_gift(Specializer *sp, Schedule *s, Callee *callee, uint32_t place, ValueId value)
{
    const Buffer *buffer = tn_buffer_of(s->all, value);
    bool *is_taken = buffer->is_borrowed ? &sp->taken[value_at(s->unit, value)->place] : NULL;
    if (is_taken || EXISTS(buffer->free))
        VEC_PUSH(sp->arena, callee->gifts, (Gift){place, s->unit, buffer->free, is_taken});
}

static bool judges_for_first_time(Specializer *sp, OpId call)
{
    while (sp->judged.count <= call.index)
        VEC_PUSH(sp->arena, sp->judged, false);
    bool was_judged = sp->judged.at[call.index];
    sp->judged.at[call.index] = true;
    return !was_judged;
}

/* With no schedule, the call guarantees nothing. */
static void count_call(Specializer *sp, Schedule *s, Unit *u, OpId call)
{
    uint32_t function = tn_callee(sp->calls, u, call);
    if (function == NO_NODE || !sp->by_function[function].is_candidate ||
        !judges_for_first_time(sp, call))
        return;
    Callee *callee = &sp->by_function[function];
    Span arguments = tn_op_group(u, call, op_def(u, call)->arguments);
    callee->is_candidate = s && op_plays(u, call, "call") && !op_extra(u, call)->discardable &&
                           u->parent == sp->calls->functions.at[function].unit;
    if (!callee->is_candidate)
        return;
    bool is_first = !callee->guarantees;
    if (is_first)
        callee->guarantees = ARENA_ARRAY(sp->arena, Guarantee, arguments.count);
    for (uint32_t i = 0; i < arguments.count; i++) {
        Guarantee here = guarantee_at(s, call, arguments, i);
        Guarantee so_far = is_first ? here : callee->guarantees[i];
        callee->guarantees[i] = (Guarantee){
            so_far.is_distinct && here.is_distinct, so_far.is_given_up && here.is_given_up,
            so_far.may_be_returned && here.may_be_returned, so_far.may_be_read && here.may_be_read,
            min_i64(so_far.alignment, here.alignment)};
        if (here.may_be_returned)
            note_gift(sp, s, callee, i, op_operand(u, call, arguments.first + i));
    }
    VEC_PUSH(sp->arena, callee->calls, (OpRef){u, call});
}

/* Inner blocks come first, so a call is judged in the nearest block that has a temporary. */
static void count_calls_in(Schedule *s, void *state)
{
    VEC_EACH(Buffer *const, buffer, s->mentioned) {
        VEC_EACH(const Mention, mention, (*buffer)->mentions)
            if (ref_exists(op_def(s->unit, mention->op)->callee))
                count_call(state, s, s->unit, mention->op);
    }
}

static bool guarantees_anything(const Callee *callee, uint32_t count)
{
    for (uint32_t i = 0; callee->is_candidate && callee->guarantees && i < count; i++)
        if (callee->guarantees[i].is_distinct)
            return true;
    return false;
}

static Unit *make_internal_copy(Specializer *sp, uint32_t function)
{
    const Function *code = &sp->calls->functions.at[function];
    Unit *u = code->unit;
    if (tn_function_is_internal(code) && !sp->by_function[function].keeps_original)
        return code->body;
    LIST_EACH(callee, list_of(&sp->calls->graph.successors, function))
        sp->by_function[callee].keeps_original = true;
    const Attr *name = tn_fresh_symbol(&sp->calls->symbols, (OpRef){u, code->op}, "specialized");
    OpId copy = tn_op_clone(u, u, code->op, &(ValueMap){.arena = sp->arena});
    tn_op_insert(u, copy, cursor_after(u, code->op));
    tn_make_internal(u, copy, name);
    tn_call_graph_alias(sp->calls, (OpRef){u, copy}, function);
    VEC_EACH(const OpRef, call, sp->by_function[function].calls)
        tn_op_set_attr((Unit *)call->unit, call->op, op_def(call->unit, call->op)->callee.index,
                       tn_symbol_attr(u->ctx, name->text));
    return op_extra(u, copy)->body;
}

/* A function that keeps its name may be called by anyone, so it passes on no guarantee. One that
 * is replaced by a copy keeps calling the originals. */
static void specialize(Specializer *sp, uint32_t function)
{
    Remover *r = sp->remover;
    const Function *code = &sp->calls->functions.at[function];
    Callee *callee = &sp->by_function[function];
    Unit *body = code->body;
    Job job = {r->sweeps, callee->guarantees, .only_looks = true};
    if (body && guarantees_anything(callee, function_input_count(code->type)) &&
        tn_run_sweeps(r, function, body, job)) {
        body = make_internal_copy(sp, function);
        r->run->counts[COUNT_SPECIALIZED]++;
        job.only_looks = false;
        job.taken = ARENA_ARRAY(sp->arena, bool, function_input_count(code->type));
    } else {
        job = (Job){0};
    }
    job.visit = callee->leads_to_candidate ? count_calls_in : NULL;
    job.state = sp;
    sp->judged.count = 0;
    sp->taken = callee->taken = job.taken;
    if (body && (job.sweeps || job.visit) &&
        tn_index_map_get(&r->selected, pointer_key(code->body)))
        tn_run_sweeps(r, function, body, job);
    for (OpId op = {0};
         body && job.visit && EXISTS(op = unit_next_op_with(body, op, FEATURE_CALLS));)
        count_call(sp, NULL, body, op);
}

/* A caller that has passed on its own argument takes that in turn, so callees come first. */
static void erase_frees_of_taken(const Callee *callee)
{
    VEC_EACH(const Gift, gift, callee->gifts) {
        if (!callee->taken || !callee->taken[gift->place])
            continue;
        if (gift->is_taken)
            *gift->is_taken = true;
        else if (EXISTS(gift->free))
            tn_op_erase(gift->unit, gift->free);
    }
}

static bool is_candidate(const Remover *r, uint32_t function)
{
    const Function *code = &r->program->calls.functions.at[function];
    if (!code->body || code->address_taken || code->is_replaceable ||
        tn_function_is_exported(code) || !function_is_called(r->program, function) ||
        !op_plays(code->unit, code->op, "function") || code->body->has_inner_units ||
        !tn_index_map_get(&r->selected, pointer_key(code->unit)))
        return false;
    bool takes_buffer = false;
    for (uint32_t i = 0; i < function_input_count(code->type); i++)
        takes_buffer |= type_is_memref(function_input(code->type, i));
    return takes_buffer && tn_may_have_rewrites(code->body);
}

bool tn_may_specialize(const Remover *r)
{
    for (uint32_t function = 0; function < r->program->calls.functions.count; function++)
        if (is_candidate(r, function))
            return true;
    return false;
}

void tn_specialize_callees(Remover *r)
{
    CallGraph *calls = &r->program->calls;
    Specializer sp = {r, r->run->scratch, calls,
                      .by_function = ARENA_ARRAY(r->run->scratch, Callee, calls->functions.count)};
    for (uint32_t i = 0; i < calls->components.node_count; i++) {
        IndexList component = list_of(&calls->components, i);
        uint32_t function = component.at[0];
        if (tn_component_is_recursive(calls, component) || !is_candidate(r, function))
            continue;
        sp.by_function[function].is_candidate = true;
        LIST_EACH(caller, list_of(&calls->graph.predecessors, function))
            sp.by_function[caller].leads_to_candidate = true;
    }
    for (uint32_t i = calls->components.node_count; i-- > 0;)
        LIST_EACH(function, list_of(&calls->components, i))
            specialize(&sp, function);
    for (uint32_t i = 0; i < calls->components.node_count; i++)
        LIST_EACH(function, list_of(&calls->components, i))
            erase_frees_of_taken(&sp.by_function[function]);
}
