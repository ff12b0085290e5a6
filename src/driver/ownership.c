/* ownership.c: what a deallocation hook sees of its call, with every request checked. */
#include "driver/driver.h"
#include "pass/build_memory.h"
#include "pass/dealloc/hook_call.h"

typedef struct {
    Deallocator base;
    tn_deallocation_hook hook;
    void *user;
} HostDeallocator;

typedef struct {
    TermId term;
    bool is_late; /* it depends on a result of the op */
} Condition;

struct tn_ownership {
    const HookCall *call;
    Unit *unit;
    Arena *arena;
    VEC(Condition) conditions; /* a tn_condition is a place here, plus one */
    Indices freed_late;        /* the roots whose frees now depend on a result of the op */
    tn_status status;
};

/* The arguments of any request, and its answer. */
typedef struct Request {
    tn_ownership *state;
    const char *(*serve)(struct Request *request, Ownership *o); /* says what is wrong, or NULL */
    size_t index;
    tn_value values[2];
    tn_condition conditions[3];

    TermId terms[3]; /* those behind the conditions */
    bool is_late;    /* any of them is */
    tn_condition answer;
    tn_holder *holders;
} Request;

static tn_condition condition_for(tn_ownership *state, TermId term, bool is_late)
{
    if (term_is_constant(term))
        return SAME(term, TERM_TRUE) ? TN_ALWAYS : TN_NEVER;
    VEC_PUSH(state->arena, state->conditions, (Condition){term, is_late});
    return state->conditions.count;
}

static void report(const tn_ownership *state, const char *problem)
{
    OpId op = state->call->op;
    tn_op_report(state->unit, op, SEVERITY_ERROR, "the deallocation hook of '%.*s' %s",
                 TEXT_ARG(op_def(state->unit, op)->name), problem);
}

static tn_status serve(tn_context *context, void *data)
{
    (void)context;
    Request *request = data;
    tn_ownership *state = request->state;
    for (size_t i = 0; i < COUNT_OF(request->conditions); i++) {
        if (request->conditions[i] && request->conditions[i] <= state->conditions.count) {
            Condition given = state->conditions.at[request->conditions[i] - 1];
            request->terms[i] = given.term;
            request->is_late |= given.is_late;
        }
    }
    const char *problem = request->serve(request, state->call->o);
    if (problem)
        report(state, problem);
    return problem ? TN_INVALID : TN_OK;
}

static tn_condition put(Request *request)
{
    tn_ownership *state = request->state;
    if (state->status == TN_OK)
        state->status = tn_guarded_anywhere(context_of(state->unit), serve, request);
    return state->status == TN_OK ? request->answer : TN_NEVER;
}

static void run_hook(const Deallocator *self, const HookCall *call)
{
    const HostDeallocator *host = (const HostDeallocator *)self;
    Unit *u = call->o->model->unit;
    tn_context *context = context_of(u);
    if (context->hook_status != TN_OK)
        return;
    tn_ownership state = {call, u, .arena = tn_scratch_open(u->ctx)};
    VEC_PUSH(state.arena, state.conditions, (Condition){TERM_FALSE, false});
    VEC_PUSH(state.arena, state.conditions, (Condition){TERM_TRUE, false});
    tn_status status = host->hook(host->user, handle_of_op(u, call->op), &state);
    if (state.status == TN_OUT_OF_MEMORY)
        tn_heap_exhausted(&u->ctx->heap);
    if (state.status == TN_OK && status == TN_INVALID)
        report(&state, "failed");
    context->hook_status = state.status == TN_OK ? status : state.status;
    tn_scratch_close(u->ctx, state.arena);
}

const Deallocator *tn_deallocator_new(tn_context *context, tn_deallocation_hook hook, void *user)
{
    HostDeallocator host = {{run_hook}, hook, user};
    return arena_copy(&context->host_arena, &host, sizeof host);
}

static const char NO_CONDITION[] = "gives a condition that it was not given in this call";
static const char TOO_LATE[] = "gives the op a condition that depends on the op's own results";

static bool is_own_result(const tn_ownership *state, tn_value value)
{
    return tn_value_op(value).id == state->call->op.index;
}

static bool is_freed_late(const tn_ownership *state, uint32_t root)
{
    VEC_EACH(const uint32_t, late, state->freed_late)
        if (*late == root)
            return true;
    return false;
}

/* None unless the value could be used just after the op. */
static ValueId value_in_scope(const tn_ownership *state, tn_value handle)
{
    const Flow *flow = state->call->o->model->flow;
    ValueId value = handle.unit == state->unit ? tn_value_behind(handle) : (ValueId){0};
    uint32_t defined = EXISTS(value) ? tn_flow_time_of(flow, value) : 0;
    return defined && tn_flow_is_visible(flow, defined, state->call->time) ? value : (ValueId){0};
}

static const char *of_flag(Request *request, Ownership *o)
{
    const Unit *u = o->model->unit;
    ValueId flag = value_in_scope(request->state, request->values[0]);
    if (!EXISTS(flag) || value_type(u, flag) != u->ctx->bool_type)
        return "takes a condition from what is not an i1 in scope";
    request->answer = condition_for(request->state, tn_term_value(&o->terms, flag),
                                    is_own_result(request->state, request->values[0]));
    return NULL;
}

tn_condition tn_condition_of(tn_ownership *state, tn_value flag)
{
    return put(&(Request){state, of_flag, .values = {flag}});
}

static const char *choose(Request *request, Ownership *o)
{
    const TermId *terms = request->terms;
    if (!EXISTS(terms[0]) || !EXISTS(terms[1]) || !EXISTS(terms[2]))
        return NO_CONDITION;
    request->answer = condition_for(
        request->state, tn_term_choice(&o->terms, terms[0], terms[1], terms[2]), request->is_late);
    return NULL;
}

tn_condition tn_condition_choose(tn_ownership *state, tn_condition test, tn_condition if_true,
                                 tn_condition if_false)
{
    return put(&(Request){state, choose, .conditions = {test, if_true, if_false}});
}

static const char *compare(Request *request, Ownership *o)
{
    uint32_t a = root_of(o->model->roots, value_in_scope(request->state, request->values[0]));
    uint32_t b = root_of(o->model->roots, value_in_scope(request->state, request->values[1]));
    if (!a || !b)
        return "compares what are not two buffers in scope";
    bool is_late = root_at(o->model->roots, a > b ? a : b)->time == request->state->call->time;
    request->answer = condition_for(request->state, tn_same_buffer(&o->identities, a, b), is_late);
    return NULL;
}

tn_condition tn_condition_same_buffer(tn_ownership *state, tn_value a, tn_value b)
{
    return put(&(Request){state, compare, .values = {a, b}});
}

static const char *list_holders(Request *request, Ownership *o)
{
    tn_ownership *state = request->state;
    LiveRoots holders = tn_hook_live_roots(state->call, state->arena);
    request->holders = ARENA_ARRAY(state->arena, tn_holder, holders.count);
    VEC_EACH(const LiveRoot, holder, holders) {
        tn_holder *shown = &request->holders[request->index++];
        shown->value = handle_of_value(state->unit, root_at(o->model->roots, holder->root)->value);
        shown->owns = condition_for(state, holder->owns, is_own_result(state, shown->value));
        shown->is_freed =
            condition_for(state, holder->is_freed,
                          is_own_result(state, shown->value) || is_freed_late(state, holder->root));
        shown->is_live = holder->is_live;
    }
    return NULL;
}

size_t tn_ownership_holders(tn_ownership *state, const tn_holder **holders)
{
    Request request = {state, .serve = list_holders};
    put(&request);
    *holders = request.holders;
    return state->status == TN_OK ? request.index : 0;
}

/* NULL if the op has no operand at the request's index. */
static const Type *operand_type(const Request *request)
{
    const Unit *u = request->state->unit;
    OpId op = request->state->call->op;
    return request->index < op_operand_count(u, op)
               ? op_operand_type(u, op, (uint32_t)request->index)
               : NULL;
}

/* Its root, or 0 if it is no memref. */
static uint32_t operand_root(const Request *request, const Ownership *o)
{
    if (!operand_type(request) || !type_is_memref(operand_type(request)))
        return 0;
    return root_of(o->model->roots,
                   op_operand(o->model->unit, request->state->call->op, (uint32_t)request->index));
}

static const char NO_BUFFER[] = "names an operand that is not a memref";

static const char *take(Request *request, Ownership *o)
{
    uint32_t root = operand_root(request, o);
    if (!root)
        return NO_BUFFER;
    TermId taken = tn_hook_take(request->state->call, (uint32_t)request->index);
    request->answer = condition_for(request->state, taken, is_freed_late(request->state, root));
    return NULL;
}

tn_condition tn_ownership_take(tn_ownership *state, size_t operand)
{
    return put(&(Request){state, take, .index = operand});
}

static const char *add_free(Request *request, Ownership *o)
{
    uint32_t root = operand_root(request, o);
    if (!root || !EXISTS(request->terms[0]))
        return root ? NO_CONDITION : NO_BUFFER;
    if (request->is_late)
        VEC_PUSH(request->state->arena, request->state->freed_late, root);
    tn_hook_free(request->state->call, root, request->terms[0]);
    return NULL;
}

void tn_ownership_free(tn_ownership *state, size_t operand, tn_condition when)
{
    put(&(Request){state, add_free, operand, .conditions = {when}});
}

static const char *copy_unless(Request *request, Ownership *o)
{
    const HookCall *call = request->state->call;
    uint32_t root = operand_root(request, o), operand = (uint32_t)request->index;
    TermId owned = request->terms[0];
    if (!root || !EXISTS(owned))
        return root ? NO_CONDITION : NO_BUFFER;
    if (request->is_late)
        return TOO_LATE;
    if (tn_hook_copies(call, operand))
        return "asks twice for a copy of one operand";
    Allocator allocator = tn_hook_allocator(call, operand);
    if (!SAME(owned, TERM_TRUE) &&
        !tn_can_duplicate(o->model->unit->ctx, allocator, operand_type(request)))
        return "needs a copy that the operand's allocator cannot make";
    tn_ownership_require(o, (PlannedCopy){call->op, operand, owned, allocator,
                                          root_alignment(root_at(o->model->roots, root))});
    return NULL;
}

void tn_ownership_copy_unless(tn_ownership *state, size_t operand, tn_condition owned)
{
    put(&(Request){state, copy_unless, operand, .conditions = {owned}});
}

static const char *pass_flag(Request *request, Ownership *o)
{
    if (operand_type(request) != o->model->unit->ctx->bool_type)
        return "passes a condition in an operand that is not an i1";
    if (!EXISTS(request->terms[0]))
        return NO_CONDITION;
    if (request->is_late)
        return TOO_LATE;
    VEC_PUSH(o->model->arena, o->flags,
             (PlannedFlag){request->state->call->op, (uint32_t)request->index, request->terms[0]});
    return NULL;
}

void tn_ownership_pass(tn_ownership *state, size_t operand, tn_condition condition)
{
    put(&(Request){state, pass_flag, operand, .conditions = {condition}});
}

static const char *adopt(Request *request, Ownership *o)
{
    const HookCall *call = request->state->call;
    ValueId result = {tn_op_result(handle_of_op(o->model->unit, call->op), request->index).id};
    uint32_t root = root_of(o->model->roots, result);
    if (!root || !SAME(root_at(o->model->roots, root)->value, result) ||
        !(o->model->escapes[root].flags & ROOT_IS_ADOPTED))
        return "adopts a result that is not a memref of no declared origin, or is a task's";
    if (!EXISTS(request->terms[0]))
        return NO_CONDITION;
    tn_hook_adopt(call, root, request->terms[0]);
    return NULL;
}

void tn_ownership_adopt(tn_ownership *state, size_t result, tn_condition when)
{
    put(&(Request){state, adopt, result, .conditions = {when}});
}
