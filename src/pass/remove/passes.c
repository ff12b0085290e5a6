/* passes.c: each pass is a list of sweeps. It runs them on every function, callees first, and then
 * again where the callers of a function guarantee something about its arguments. */
#include "pass/remove/passes.h"

#include "ir/team.h"
#include "pass/function_pass.h"
#include "pass/remove/remover.h"

/* A view of wider elements, a promise and an access that names its alignment may all rely on more
 * than an element's. So may any code that is given an address, but that is no temporary's. */
static bool relies_on_alignment(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (def->aliases.count && op_result_count(u, op) && op_operand_count(u, op) &&
        type_is_memref(op_result_type(u, op, 0)) && type_is_memref(op_operand_type(u, op, 0)) &&
        def->aliases.at[0].kind == ALIAS_VIEW &&
        op_result_type(u, op, 0)->type != op_operand_type(u, op, 0)->type)
        return true;
    return op_takes(u, op, type_is_memref) &&
           (def->is_users || tn_op_attr_named(u, op, "alignment"));
}

static bool module_has_frees(const Module *module)
{
    VEC_EACH(Unit *const, unit, module->units)
        FOR_EACH_OP_WITH(op, *unit, FEATURE_FREES)
            if (is_plain_free(*unit, op))
                return true;
    return false;
}

static bool minds_alignment(const Unit *u)
{
    FOR_EACH_OP_IN_UNIT(op, u)
        if (relies_on_alignment(u, op))
            return true;
    return false;
}

static bool has_write_only_argument(const Function *code)
{
    for (uint32_t i = 0; code->body && i < function_input_count(code->type); i++)
        if (tn_argument_promises(code->body, i, "llvm.writeonly"))
            return true;
    return false;
}

/* A promise not to read an argument binds all that the function calls. */
static bool *find_write_only_callees(Arena *arena, const CallGraph *calls)
{
    bool *is_bound = ARENA_ARRAY(arena, bool, calls->functions.count);
    Indices work = {0};
    for (uint32_t function = 0; function < calls->graph.successors.node_count; function++)
        if (has_write_only_argument(&calls->functions.at[function]))
            VEC_PUSH(arena, work, function);
    while (work.count) {
        uint32_t caller = VEC_POP(work);
        LIST_EACH(callee, list_of(&calls->graph.successors, caller)) {
            if (!is_bound[callee])
                VEC_PUSH(arena, work, callee);
            is_bound[callee] = true;
        }
    }
    return is_bound;
}

/* The passes of a batch share what is true of the whole module. NULL if none has anything to do. */
static const Remover *survey(const PassRun *run, Program *program)
{
    bool may_have_any = false;
    VEC_EACH(Unit *const, unit, run->units)
        may_have_any = may_have_any || program->user || tn_may_have_rewrites(*unit);
    if (!may_have_any || program->user)
        return program->user;
    Remover r = {.selected = tn_selected_units(run),
                 .minds_alignment = tn_some_unit(run->module, minds_alignment),
                 module_has_frees(run->module),
                 find_write_only_callees(run->scratch, &program->calls)};
    program->wants_accesses = true;
    return program->user = arena_copy(run->scratch, &r, sizeof r);
}

/* A pass that only splits buffers has no use for guarantees, and no buffer to account for. */
static Start start(const PassRun *run, Program *program, const Sweep *sweeps, bool removes)
{
    const Remover *shared = survey(run, program);
    if (!shared)
        return (Start){0};
    Remover *r = arena_copy(run->scratch, shared, sizeof *r);
    r->run = run;
    r->program = program;
    r->sweeps = sweeps;
    r->peaks = ARENA_ARRAY(run->scratch, int64_t, program->calls.functions.count);
    r->makes_remarks = removes;
    r->specializes = removes && tn_may_specialize(r);
    return (Start){r, .ends_batch = r->specializes};
}

static bool visit_function(const Visit *visit)
{
    if (!visit->state)
        return true;
    Remover r = *(const Remover *)visit->state;
    r.run = visit->run;
    r.program = visit->program;
    uint32_t function = visit->function;
    if (tn_may_have_rewrites(visit->unit)) {
        tn_run_sweeps(&r, function, visit->unit, (Job){r.sweeps, .makes_remarks = r.makes_remarks});
        return true;
    }
    LIST_EACH(callee, list_of(&r.program->calls.graph.successors, function))
        if (r.peaks[callee] > r.peaks[function])
            r.peaks[function] = r.peaks[callee];
    return true;
}

static void finish(const PassRun *run, Program *program, void *state)
{
    (void)run, (void)program;
    Remover *r = state;
    if (r && r->specializes)
        tn_specialize_callees(r);
}

static Start eliminate_copies(const PassRun *run, Program *program)
{
    static const Sweep SWEEPS[] = {
        tn_forward_extents,    tn_split_buffers, tn_fold_copies,        tn_copy_in_place,
        tn_write_destinations, tn_sink_fills,    tn_inline_unit_copies, NULL};
    return start(run, program, SWEEPS, true);
}

static Start fold_buffers(const PassRun *run, Program *program)
{
    static const Sweep SWEEPS[] = {
        tn_forward_extents,     tn_split_buffers, tn_fold_moves, tn_fuse_kernels,
        tn_inline_unit_kernels, tn_sink_fills,    NULL};
    return start(run, program, SWEEPS, true);
}

static Start reuse_buffers(const PassRun *run, Program *program)
{
    static const Sweep SWEEPS[] = {tn_forward_extents, tn_split_buffers, tn_write_in_place, NULL};
    return start(run, program, SWEEPS, true);
}

static Start split_buffers(const PassRun *run, Program *program)
{
    static const Sweep SWEEPS[] = {tn_split_buffers, NULL};
    return start(run, program, SWEEPS, false);
}

const Pass tn_splitting = {
    .name = "split-buffers",
    .summary = "Make a new buffer of one that is written whole again",
    .by_function =
        &(const FunctionPass){split_buffers, visit_function, finish, .sees_all_functions = true},
    .statistics = {"rewrites"},
};

const Pass tn_eliminate_copies = {
    .name = "eliminate-copies",
    .summary = "Read a copy's source, or compute into its destination",
    .by_function =
        &(const FunctionPass){eliminate_copies, visit_function, finish, .sees_all_functions = true},
    .statistics = {"rewrites", "functions specialized"},
};

const Pass tn_fold_buffers = {
    .name = "fold-buffers",
    .summary = "Fold transposes, broadcasts, fills and elementwise kernels into their readers",
    .by_function =
        &(const FunctionPass){fold_buffers, visit_function, finish, .sees_all_functions = true},
    .statistics = {"rewrites", "functions specialized"},
};

const Pass tn_reuse_buffers = {
    .name = "reuse-buffers",
    .summary = "Let an elementwise kernel write over an input that dies there",
    .by_function =
        &(const FunctionPass){reuse_buffers, visit_function, finish, .sees_all_functions = true},
    .statistics = {"rewrites", "functions specialized"},
};
