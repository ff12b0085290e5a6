/* versions.c: a callee that stores into its caller's containers must do so in its caller's way. It
 * gets an internal copy for each way, so that its own symbol keeps its meaning for all others.
 *
 *     call @fill(%tape)        ->        call @fill_deferring(%tape, %list) */
#include "ir/clone.h"
#include "ir/verify.h"
#include "pass/build_function.h"
#include "pass/dealloc/stored/study.h"

uint32_t tn_callee_to_specialize(const Study *s, OpId call, Way way)
{
    ClusterSummary callee = model_callee(s->model, call)->cluster;
    bool needs_version =
        way == WAY_OWNING ? callee.traits & CLUSTER_IS_WRITTEN : way_has_lists(way) && callee.lists;
    needs_version |= way < WAY_GLOBAL && callee.traits & CLUSTER_SPARES_FREES;
    return needs_version ? tn_callee(&s->stored->program->calls, s->unit, call) : NO_NODE;
}

/* Until it is edited, a version is described by the summary of its original. */
const Attr *tn_version_name(Stored *stored, uint32_t function, Way way)
{
    CallGraph *calls = &stored->program->calls;
    const Function *code = &calls->functions.at[function];
    Unit *u = code->unit;
    OpId *version = &stored->by_function[function].versions[way];
    if (!EXISTS(*version)) {
        static const char *const SUFFIXES[VERSION_COUNT] = {"owning", "deferring", "keeping"};
        const Attr *name = tn_fresh_symbol(&calls->symbols, (OpRef){u, code->op}, SUFFIXES[way]);
        *version = tn_op_clone(u, u, code->op, &(ValueMap){.arena = stored->arena});
        tn_op_insert(u, *version, cursor_after(u, code->op));
        tn_make_internal(u, *version, name);
        tn_call_graph_alias(calls, (OpRef){u, *version}, function);
        VEC_PUSH(stored->arena, stored->unedited, (Version){function, way});
        VEC_PUSH(stored->arena, stored->run->units, op_extra(u, *version)->body);
    }
    return tn_symbol_name(u, *version);
}

void tn_call_version(Study *s, OpId call, Way way, const ValueId *lists)
{
    Unit *u = s->unit;
    uint32_t callee = tn_callee_to_specialize(s, call, way);
    if (callee == NO_NODE)
        return;
    ValueIds added = {0};
    for (uint64_t kinds = way_has_lists(way) ? model_callee(s->model, call)->cluster.lists : 0;
         kinds; kinds &= kinds - 1)
        VEC_PUSH(s->arena, added, lists[__builtin_ctzll(kinds)]);
    tn_op_add_operands(u, call, op_def(u, call)->arguments, added);
    tn_pad_attr_list(u, call, "arg_attrs", added.count);
    tn_op_set_attr(u, call, op_def(u, call)->callee.index,
                   tn_symbol_attr(u->ctx, tn_version_name(s->stored, callee, way)->text));
}

void tn_take_lists(Study *s, Way way, uint64_t kinds, ValueId *lists)
{
    Unit *u = s->unit;
    const Type *old = tn_op_signature((OpRef){u->parent, u->owner});
    Types inputs = {0};
    for (uint32_t i = 0; i < function_input_count(old); i++)
        VEC_PUSH(s->arena, inputs, function_input(old, i));
    for (; kinds; kinds &= kinds - 1) {
        uint32_t kind = (uint32_t)__builtin_ctzll(kinds);
        VEC_PUSH(s->arena, inputs, list_type_for(s, way, kind));
        lists[kind] = tn_block_add_argument(u, node_at(s->model->flow, 0)->block, VEC_LAST(inputs));
        tn_value_set_name(u, lists[kind], "list");
    }
    tn_op_set_attr(u->parent, u->owner, op_def(u->parent, u->owner)->signature.index,
                   tn_function_type(u->ctx, inputs, tn_function_results(old)));
    tn_pad_attr_list(u->parent, u->owner, "arg_attrs", inputs.count - function_input_count(old));
}
