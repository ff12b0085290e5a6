/* verify.c: --verify-no-heap refuses each op that MLIR lowers to a call of an allocator or of
 * `memrefCopy`. It goes by the ops that are there, so it also sees what other passes have added,
 * and code that never runs: the linker would ask for `malloc` all the same. */
#include "analysis/copies.h"
#include "analysis/effects.h"
#include "pass/heapless/passes.h"
#include "pass/heapless/reasons.h"

typedef struct {
    const PassRun *run;
    Program *program;
    bool *is_recursive; /* by function; NULL until a buffer has to be explained */
    Instances effects;
    bool has_failed;
} Verifier;

/* A resource with no op to free it, such as the stack, has no allocator behind it. */
static bool has_allocator(const Resource *resource)
{
    for (const Resource *at = resource; at; at = at->parent)
        if (at->free.size)
            return true;
    return !resource;
}

static bool calls_allocator(const Effect *effect, const Resource *resource, EffectKind kind)
{
    return effect->kind == kind && !effect->family && has_allocator(resource);
}

static const Instance *find_effect(Verifier *v, const Unit *u, OpId op, EffectKind kind)
{
    v->effects.count = 0;
    tn_op_effects(v->run->scratch, u, op, &v->effects);
    VEC_EACH(const Instance, found, v->effects)
        if (calls_allocator(found->effect, found->resource, kind))
            return found;
    return NULL;
}

/* The external function that the op calls, or NULL. */
static const Function *external_callee(Verifier *v, const Unit *u, OpId op)
{
    CallGraph *calls = &v->program->calls;
    uint32_t callee = ref_exists(op_def(u, op)->callee) ? tn_callee(calls, u, op) : NO_NODE;
    const Function *code = callee == NO_NODE ? NULL : &calls->functions.at[callee];
    return code && code->unit && !code->body ? code : NULL;
}

/* The definition is a user's, or that of one of C's own allocators. */
static bool is_declared_to(const Function *code, EffectKind kind)
{
    const OpDef *def = tn_external_def(code->unit, code->op);
    const Attr *name = tn_symbol_name(code->unit, code->op);
    if (!def && name)
        def = tn_registry_library_function(context_registry(code->unit->ctx), name->text);
    for (uint32_t i = 0; def && i < def->effects.count; i++)
        if (calls_allocator(&def->effects.at[i], def->effects.at[i].resource, kind))
            return true;
    return false;
}

static void refuse(Verifier *v, const Unit *u, OpId op, const char *fault, const char *remedy)
{
    tn_op_report(u, op, SEVERITY_ERROR, "%s; %s", fault, remedy);
    v->has_failed = true;
}

static void prepare_to_explain(Verifier *v)
{
    const CallGraph *calls = &v->program->calls;
    tn_for_each_function(v->program, NULL, NULL);
    v->is_recursive = ARENA_ARRAY(v->run->scratch, bool, calls->functions.count + 1);
    for (uint32_t i = 0; i < calls->components.node_count; i++) {
        bool is_recursive = tn_component_is_recursive(calls, list_of(&calls->components, i));
        LIST_EACH(function, list_of(&calls->components, i))
            v->is_recursive[function] = is_recursive;
    }
}

static void refuse_buffers(Verifier *v, const Unit *u, OpIds allocations)
{
    if (!v->is_recursive)
        prepare_to_explain(v);
    uint32_t function = tn_function_at(&v->program->calls, (OpRef){u->parent, u->owner});
    Model *model = function == NO_NODE ? NULL : tn_function_model(v->program, function);
    VEC_EACH(const OpId, op, allocations) {
        ValueId buffer = find_effect(v, u, *op, EFFECT_ALLOCATE)->value;
        bool is_result = EXISTS(buffer) && op_body(u, *op) == u;
        Reason reason = tn_reason_for_heap(is_result ? model : NULL,
                                           model && v->is_recursive[function], buffer);
        tn_op_report(u, *op, SEVERITY_ERROR, "this buffer needs an allocator because %s; %s",
                     reason.cause, reason.remedy);
        if (EXISTS(reason.culprit))
            tn_op_report(u, reason.culprit, SEVERITY_NOTE, "here");
    }
    if (model)
        tn_model_close(model);
    v->has_failed = true;
}

static bool is_unranked(const Type *type)
{
    return type->kind == TYPE_UNRANKED_MEMREF;
}

/* A callee copies the descriptor of such a result to the heap, and its caller frees that. */
static bool passes_unranked_result(const Unit *u, OpId op)
{
    return ref_exists(op_def(u, op)->callee)
               ? op_gives(u, op, is_unranked)
               : op_plays(u, op, "return") && op_takes(u, op, is_unranked);
}

static bool starts_task(const Unit *u, OpId op)
{
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        const RegionDef *region = tn_op_region_def(op_def(u, op), i);
        if (region && region->flags & REGION_LATER)
            return true;
    }
    return false;
}

/* These show no allocation of their own. */
static void verify_hidden_calls(Verifier *v, const Unit *u, OpId op)
{
    const Function *external = external_callee(v, u, op);
    if (external && is_declared_to(external, EFFECT_ALLOCATE))
        refuse(v, u, op, "this calls a function that allocates",
               "use a memref.alloc, or a global, in place of its result");
    else if (passes_unranked_result(u, op))
        refuse(v, u, op, "the descriptor of an unranked result goes through the heap",
               "give the result a rank");
    else if (starts_task(u, op))
        refuse(v, u, op, "a task's state is allocated when it starts", "run its body in place");
    else if (tn_is_strided_copy(u, op))
        refuse(v, u, op, "this copy calls memrefCopy",
               "cast its buffers to ranked types, or write it as loops");
}

static void verify_allocations(Verifier *v, const Unit *u)
{
    OpIds allocations = {0};
    FOR_EACH_OP_IN_UNIT(op, u) {
        if (find_effect(v, u, op, EFFECT_ALLOCATE))
            VEC_PUSH(v->run->scratch, allocations, op);
        else
            verify_hidden_calls(v, u, op);
    }
    if (allocations.count)
        refuse_buffers(v, u, allocations);
}

static void verify_frees(Verifier *v, const Unit *u)
{
    FOR_EACH_OP_IN_UNIT(op, u) {
        const Function *external = external_callee(v, u, op);
        if (find_effect(v, u, op, EFFECT_FREE) ||
            (external && is_declared_to(external, EFFECT_FREE)))
            refuse(v, u, op, "this frees a buffer that was allocated elsewhere",
                   "let the code that supplies the buffer keep it, and take no result from an "
                   "external function");
    }
}

/* Most frees go away with their allocations, so they are faults only once those are gone. */
static bool verify_no_heap(const PassRun *run)
{
    Verifier v = {run, .program = tn_run_program(run)};
    VEC_EACH(Unit *const, unit, run->units)
        verify_allocations(&v, *unit);
    if (v.has_failed)
        return false;
    VEC_EACH(Unit *const, unit, run->units)
        verify_frees(&v, *unit);
    return !v.has_failed;
}

const Pass tn_verify_no_heap = {
    .name = "verify-no-heap",
    .summary = "Fail at each op that would call an allocator or memrefCopy",
    .run = verify_no_heap,
};
