/* readers.c: a copy can stand for a shared result if the caller only reads it, in the block of the
 * call, and nothing may write to what it shares before the last of those reads. */
#include "memory/origins.h"
#include "pass/signature/out_params.h"

/* At most this many ops are looked at for each result of a call, which keeps the cost linear. */
enum { MOST_OPS = 4096 };

typedef struct {
    Arena *arena;
    Program *program;
    const Unit *unit;
    const Flow *flow;
    const Origins *origins;
    ValueIds views; /* of the result at hand, that are still to be looked at */
    OpIds pending;
    uint32_t budget;
} Caller;

static bool spend(Caller *caller)
{
    return caller->budget && caller->budget--;
}

static Span accesses_of(const Caller *caller, OpId op)
{
    uint32_t time = caller->flow->op_times[op.index];
    return time ? accesses_at(caller->origins, time) : (Span){0};
}

static bool changes_value(const Caller *caller, OpId op, ValueId value)
{
    Span span = accesses_of(caller, op);
    for (uint32_t i = 0; i < span.count; i++) {
        const Access *access = &caller->origins->accesses.at[span.first + i];
        if (access->reach == REACH_VALUE && SAME(access->value, value) &&
            access->mod_ref & MAY_CHANGE)
            return true;
    }
    return false;
}

/* Also queues the views that the op makes. */
static bool only_reads(Caller *caller, const Use *use)
{
    const Unit *u = caller->unit;
    OpId op = use->user;
    uint32_t operand = use_operand_index(u, use);
    const Summary *callee = tn_call_summary(caller->program, u, op);
    if (!caller->flow->op_times[op.index] || op_has_trait(u, op, TRAIT_TERMINATOR) ||
        op_def(u, op)->entry || changes_value(caller, op, use->value))
        return false;
    if (callee) {
        Span arguments = tn_op_group(u, op, op_def(u, op)->arguments);
        return span_holds(arguments, operand) &&
               !(callee->arguments[operand - arguments.first].escapes & ESCAPE_RETURNED);
    }
    for (uint32_t i = 0; i < op_result_count(u, op); i++) {
        const Alias *alias = tn_alias_of_result(u, op, i);
        if (alias && alias->kind != ALIAS_VIEW)
            return false;
        if (alias)
            VEC_PUSH(caller->arena, caller->views, op_result(u, op, i));
    }
    return true;
}

/* The op of the block that is or holds `op`, and that is over when all inside it is; or none. */
static OpId holder_in(Caller *caller, BlockId block, OpId op)
{
    const Unit *u = caller->unit;
    while (EXISTS(op) && spend(caller) && !tn_op_is_opaque(caller->program, u, op)) {
        if (SAME(op_at(u, op)->block, block))
            return op_has_trait(u, op, TRAIT_TERMINATOR) ? (OpId){0} : op;
        op = op_parent(u, op);
    }
    return (OpId){0};
}

/* The call itself if nothing uses the result, and none if anything does more than read it. */
static OpId find_last_reader(Caller *caller, OpId call, ValueId result)
{
    const Unit *u = caller->unit;
    OpId last = call;
    if (pointer_at(caller->origins, pointer_of(caller->origins, result))->escapes &
        ESCAPE_OUT_OF_SIGHT)
        return (OpId){0};
    caller->views.count = 0;
    VEC_PUSH(caller->arena, caller->views, result);
    while (caller->views.count) {
        ValueId view = VEC_POP(caller->views);
        FOR_EACH_USE(use, u, view) {
            OpId reader = holder_in(caller, op_at(u, call)->block, use->user);
            if (!EXISTS(reader) || !only_reads(caller, use))
                return (OpId){0};
            last = tn_op_precedes(u, last, reader) ? reader : last;
        }
    }
    return last;
}

static bool writes_class(const Caller *caller, OpId op, uint32_t class)
{
    Span span = accesses_of(caller, op);
    for (uint32_t i = 0; i < span.count; i++) {
        const Access *access = &caller->origins->accesses.at[span.first + i];
        if (access->mod_ref & MAY_WRITE && tn_access_class(caller->origins, access) == class)
            return true;
    }
    return false;
}

/* Queues the op that follows, unless this is the last, and the first of each block inside. */
static void queue_neighbours(Caller *caller, OpId op, OpId last)
{
    const Unit *u = caller->unit;
    if (!SAME(op, last))
        VEC_PUSH(caller->arena, caller->pending, op_at(u, op)->next);
    for (uint32_t i = 0; op_body(u, op) == u && i < op_region_count(u, op); i++) {
        FOR_EACH_BLOCK(block, u, op_region(u, op, i))
            VEC_PUSH(caller->arena, caller->pending, block_at(u, block)->first);
    }
}

static bool stays_unwritten(Caller *caller, OpId call, OpId last, ValueId result)
{
    uint32_t class = pointer_at(caller->origins, pointer_of(caller->origins, result))->class;
    caller->pending.count = 0;
    queue_neighbours(caller, call, last);
    while (caller->pending.count) {
        OpId op = VEC_POP(caller->pending);
        if (!EXISTS(op))
            continue;
        if (!spend(caller) || writes_class(caller, op, class))
            return false;
        queue_neighbours(caller, op, last);
    }
    return true;
}

static bool has_shared_results(const Conversion *c, uint32_t function)
{
    for (uint32_t i = 0; is_converted(c, function) && i < param_count(c, function); i++)
        if (c->params[function][i].type && !c->params[function][i].is_new)
            return true;
    return false;
}

static void check_call(Conversion *c, Caller *caller, uint32_t function, uint32_t which)
{
    Signature *signature = &c->signatures[function];
    OpId call = signature->calls.at[which].op;
    for (uint32_t i = 0; caller->flow->op_times[call.index] && i < param_count(c, function); i++) {
        OutParam *param = &c->params[function][i];
        if (!param->last_readers)
            continue;
        ValueId result = op_result(caller->unit, call, i);
        caller->budget = MOST_OPS;
        OpId last = param->last_readers[which] = find_last_reader(caller, call, result);
        if (!EXISTS(last) || !stays_unwritten(caller, call, last, result))
            keep_signature(signature, "a result may share its buffer, and a caller could tell");
    }
}

typedef struct {
    uint32_t function, which; /* among its calls */
} Site;
typedef VEC(Site) Sites;

static void check_caller(Conversion *c, uint32_t function, Sites sites)
{
    Model *model = tn_function_model(c->program, function);
    Arena *arena = tn_scratch_open(c->run->ctx);
    Caller caller = {arena, c->program, model->unit, model->flow,
                     .origins = tn_model_origins(model)};
    VEC_EACH(const Site, site, sites)
        check_call(c, &caller, site->function, site->which);
    tn_scratch_close(c->run->ctx, arena);
    tn_model_close(model);
}

static void add_sites(Conversion *c, uint32_t function, Sites *by_caller)
{
    Arena *arena = c->run->scratch;
    const Signature *signature = &c->signatures[function];
    for (uint32_t i = 0; i < param_count(c, function); i++) {
        OutParam *param = &c->params[function][i];
        if (param->type && !param->is_new)
            param->last_readers = ARENA_ARRAY(arena, OpId, signature->calls.count);
    }
    for (uint32_t i = 0; i < signature->calls.count; i++) {
        const Unit *u = signature->calls.at[i].unit;
        uint32_t caller = tn_function_at(&c->program->calls, (OpRef){u->parent, u->owner});
        VEC_PUSH(arena, by_caller[caller], (Site){function, i});
    }
}

void tn_check_readers(Conversion *c)
{
    const CallGraph *calls = &c->program->calls;
    Sites *by_caller = ARENA_ARRAY(c->run->scratch, Sites, calls->functions.count);
    for (uint32_t function = 0; function < calls->functions.count; function++)
        if (has_shared_results(c, function))
            add_sites(c, function, by_caller);
    for (uint32_t caller = 0; caller < calls->functions.count; caller++) {
        if (!by_caller[caller].count)
            continue;
        check_caller(c, caller, by_caller[caller]);
    }
}
