/* births.c: where each root's buffer comes from. */
#include "inspect/check/containers.h"
#include "inspect/check/events.h"

static uint32_t allocation_kind(Reader *r, uint32_t index)
{
    const Root *root = root_at(r->q->roots, index);
    const Type *type = value_type(r->unit, root->value);
    Checker *checker = r->q->checker;
    uint32_t kind = tn_kind_of(checker, tn_allocator_for(r->unit, r->op, root->resource, type));
    if (tn_is_lost_pool(checker, root->resource, kind))
        tn_add_doubt(r->q, DOUBT_POOL, r->op, index);
    checker->verdict.allocation_count += !r->q->is_silent;
    return kind == KIND_STACK ? r->q->stack_kinds[root_node(r->q->roots, index)] : kind;
}

static void start_call_result(Reader *r, uint32_t index, uint32_t place)
{
    const Unit *u = r->unit;
    const Contract *callee = tn_contract_for(r->q, r->op);
    ResultTerms terms =
        callee ? callee->results[place] : (ResultTerms){RETURNS_NEW, .detail = KIND_UNKNOWN};
    if (terms.is_in_lost_pool)
        tn_add_doubt(r->q, DOUBT_POOL, r->op, index);
    tn_note_escapes(r, index, r->op, terms.escapes, callee ? callee->pending : 0);
    if (terms.returning == RETURNS_ARGUMENT) {
        uint32_t first = tn_op_group(u, r->op, op_def(u, r->op)->arguments).first;
        uint32_t source = root_of(r->q->roots, op_operand(u, r->op, first + terms.detail));
        source = root_at(r->q->roots, source)->time < r->time ? source : 0;
        add_event(r, EVENT_TRACK, source, 0);
        add_event(r, EVENT_COPY, index, source);
    } else if (terms.returning == RETURNS_NEW) {
        add_event(r, EVENT_BIRTH, index, terms.detail);
    } else {
        add_event(r, EVENT_TRACK, index, 0);
    }
    if (callee && callee->may_repeat_result && SAME(root_op(r->q->roots, index - 1), r->op)) {
        add_event(r, EVENT_TRACK, index - 1, 0);
        add_event(r, EVENT_TRACK, index, 0);
    }
}

/* The root of the future that a task unwraps into this argument of its region, or 0. */
static uint32_t unwrapped_future(const Reader *r, const Root *root)
{
    const Unit *u = r->unit;
    const Node *node = node_at_time(r->flow, root->time);
    OpId task =
        node->scope->after == NO_NODE ? (OpId){0} : node_at(r->flow, node->scope->after)->op;
    if (!EXISTS(task) || !value_at(u, root->value)->is_argument ||
        !tn_op_runs_later(op_def(u, task)))
        return 0;
    uint32_t count = block_argument_count(u, node->block), operands = op_operand_count(u, task);
    ValueId future =
        count <= operands ? op_operand(u, task, operands - count + root->place) : (ValueId){0};
    bool fits = EXISTS(future) && value_type(u, future)->kind == TYPE_WRAPPER &&
                is_defined_by(r->flow, future, root->time);
    return fits ? root_of(r->q->roots, future) : 0;
}

static void start_outside_root(Reader *r, uint32_t index)
{
    const Root *root = root_at(r->q->roots, index);
    uint32_t future = unwrapped_future(r, root);
    if (future) {
        add_event(r, EVENT_TRACK, future, 0);
        add_event(r, EVENT_COPY, index, future);
        tn_note_deferred_use(r, future);
    } else if (EXISTS(r->op) && is_choice(r->unit, r->op, tn_root_alias(r->q->roots, index))) {
        add_event(r, EVENT_TRACK, index, 0);
    } else if (!tn_is_take(r->q, r->op)) {
        bool is_global =
            EXISTS(r->op) &&
            group_holds(r->unit, r->op, op_def(r->unit, r->op)->pointer, result_port(root->place));
        add_event(r, EVENT_BIRTH, index, is_global ? tn_global_kind(r->q, r->op) : KIND_UNKNOWN);
    }
}

void tn_start_root(Reader *r, uint32_t index)
{
    const Root *root = root_at(r->q->roots, index);
    r->op = root_op(r->q->roots, index);
    r->time = root->time;
    if (EXISTS(r->op) && tn_op_attr_named(r->unit, r->op, "bufferization.manual_deallocation"))
        tn_note_escapes(r, index, r->op, (Escapes){.may_be_kept = true}, 0);
    if (root->kind == ROOT_ALLOCATION) {
        uint32_t kind = allocation_kind(r, index);
        add_event(r, EVENT_BIRTH, index, kind);
        if (tn_op_exposes_new_buffers(r->unit, r->op))
            tn_note_exposure(r, index);
        if (kind_is_stack(kind) && tn_restore_may_end(r->q, index))
            add_event(r, EVENT_TRACK, index, 0);
    } else if (root->kind == ROOT_RESULT) {
        start_call_result(r, index, root->place);
    } else if (root->kind == ROOT_OUTSIDE) {
        start_outside_root(r, index);
    } else if (root->kind == ROOT_FUTURE) {
        tn_add_event(r->q, (Event){EVENT_COPY, index, r->flow->op_times[r->op.index], .op = r->op});
        if (type_is_memref(value_type(r->unit, root->value)))
            add_event(r, EVENT_TASK, index, 0);
    } else if (root->kind != ROOT_ARGUMENT) {
        add_event(r, EVENT_TRACK, index, 0);
        if (root->has_unknown_input)
            add_event(r, EVENT_BIRTH, index, KIND_UNKNOWN);
    }
}
