/* operands.c: reads off an op's definition what it does to the buffers that it is given. */
#include "inspect/check/events.h"

static void use_in_task(Reader *r, OpId task, uint32_t root)
{
    Inquiry *q = r->q;
    const Completion *completion = task_completion(&q->tasks, task);
    if (!completion || (*tn_index_map_slot(q->arena, &r->in_task, pair_key(task.index, root)))++)
        return;
    tn_add_event(q, (Event){EVENT_TASK, root, tn_flow_end_of(r->flow, task), .op = task});
    if (!tn_task_ends_within(&q->tasks, completion, root_at(q->roots, root)->time))
        tn_note_escapes(r, root, task, (Escapes){.may_be_kept = true}, 0);
}

/* Code that cannot be seen, and that hands out a dialect's type, may be handing out a task. */
static bool may_return_handle(const Unit *u, OpId op)
{
    for (uint32_t i = 0; !u->ctx->unknown_ops_borrow && i < op_result_count(u, op); i++)
        if (op_result_type(u, op, i)->kind >= TYPE_WRAPPER)
            return true;
    return false;
}

/* An op around the use may run its regions later. The walk is as long as such ops nest. */
void tn_note_deferred_use(Reader *r, uint32_t root)
{
    const Flow *flow = r->flow;
    uint32_t depth = node_at(flow, root_node(r->q->roots, root))->scope->depth;
    const Node *node = node_at_time(flow, r->time);
    while (node->scope->pinned != NO_NODE && r->q->events_left >= 0 &&
           (node = node_at(flow, node->scope->pinned))->scope->depth >= depth) {
        use_in_task(r, node->op, root);
        if (!tn_may_leave_regions_running(r->unit, node->op))
            continue;
        if (may_return_handle(r->unit, node->op))
            tn_add_event(r->q, (Event){EVENT_KEEP, root, r->time, .op = node->op});
        else
            tn_note_escapes(r, root, node->op, (Escapes){.is_exposed = true}, PENDING_REGION);
    }
}

static void use(Reader *r, uint32_t root, bool is_unsure)
{
    tn_add_event(r->q, (Event){EVENT_USE, root, r->time, r->op, .is_unsure = is_unsure});
    use_in_task(r, r->op, root);
    if (op_region_count(r->unit, r->op))
        tn_add_event(r->q, (Event){EVENT_USE, root, tn_flow_end_of(r->flow, r->op), r->op,
                                   .is_unsure = true});
}

static void keep(Reader *r, uint32_t root)
{
    add_event(r, EVENT_KEEP, root, 0);
}

/* Whether the op calls a function that may free an argument, or may leave faults to its callers. */
static bool calls_risky_code(const Reader *r)
{
    Checker *checker = r->q->checker;
    uint32_t callee = tn_callee(&checker->calls, r->unit, r->op);
    return callee != NO_NODE &&
           (checker->contracts[callee].hazards || checker->contracts[callee].is_declared_to_free);
}

static void pass_to_callee(Reader *r, uint32_t root, uint32_t operand)
{
    const Unit *u = r->unit;
    const Contract *callee = tn_contract_for(r->q, r->op);
    Span arguments = tn_op_group(u, r->op, op_def(u, r->op)->arguments);
    ArgumentTerms terms = callee && span_holds(arguments, operand)
                              ? callee->arguments[operand - arguments.first]
                              : (ArgumentTerms){.passing = PASSED_KEPT};
    bool is_task = task_completion(&r->q->tasks, r->op);
    if ((is_task && terms.passing > PASSED_USED) ||
        (!is_task && callee && callee->may_repeat_result && may_return_handle(u, r->op)))
        terms.passing = PASSED_KEPT;
    tn_note_escapes(r, root, r->op, terms.escapes, callee ? callee->pending : 0);
    if (terms.passing == PASSED_USED || terms.passing == PASSED_KEPT)
        use(r, root, terms.passing == PASSED_KEPT || terms.is_unsure);
    if (terms.passing == PASSED_KEPT && callee && !is_task && calls_risky_code(r))
        tn_add_doubt(r->q, DOUBT_ESCAPE, r->op, root);
    if (terms.passing == PASSED_KEPT)
        keep(r, root);
    else if (terms.passing == PASSED_FREED)
        add_event(r, EVENT_FREE, root, terms.kind);
    else if (terms.passing == PASSED_TRACKED)
        add_event(r, EVENT_TRACK, root, 0);
}

/* The future that a task's terminator gives this operand to, or 0. */
static uint32_t future_for(const Reader *r, uint32_t operand)
{
    const Unit *u = r->unit;
    OpId task = op_parent(u, r->op);
    if (!EXISTS(task) || !tn_op_runs_later(op_def(u, task)) ||
        !ref_exists(op_def(u, r->op)->yields))
        return 0;
    for (uint32_t i = operand; i < op_result_count(u, task); i++) {
        const Root *root = root_at(r->q->roots, root_of(r->q->roots, op_result(u, task, i)));
        if (root->kind == ROOT_FUTURE && root->place == operand)
            return root_of(r->q->roots, root->value);
    }
    return 0;
}

static void leave_block(Reader *r, uint32_t root, uint32_t operand)
{
    const Unit *u = r->unit;
    const Type *type = r->q->function->type;
    Span returned = tn_op_group(u, r->op, op_def(u, r->op)->returns);
    uint32_t future = future_for(r, operand), place = operand - returned.first;
    OpId task = op_parent(u, r->op);
    if (EXISTS(task) && tn_op_runs_later(op_def(u, task)) &&
        root_of(r->q->roots, tn_result_for_yielded(u, task, operand)) == root)
        return;
    if (future) {
        add_event(r, EVENT_TRACK, root, 0);
        add_event(r, EVENT_COPY, future, root);
    } else if (span_holds(returned, operand) && !EXISTS(op_parent(u, r->op)) &&
               place < r->q->contract->result_count &&
               type_is_memref(function_result(type, place))) {
        add_event(r, EVENT_RETURN, root, place);
    } else {
        use(r, root, true);
        keep(r, root);
    }
}

/* A buffer of unknown origin may be a view of any operand, unless it is an element of that. */
static bool may_come_back(const Reader *r, ValueId value, const Type *operand)
{
    uint32_t index = root_of(r->q->roots, value);
    const Root *root = root_at(r->q->roots, index);
    return SAME(root->value, value) && root->kind == ROOT_OUTSIDE &&
           value_type(r->unit, value) != operand->type &&
           !is_choice(r->unit, r->op, tn_root_alias(r->q->roots, index));
}

static bool comes_back_in_region(const Reader *r, uint32_t operand)
{
    const Unit *u = r->unit;
    const Type *type = op_operand_type(u, r->op, operand);
    if (tn_op_runs_later(op_def(u, r->op)) && type->kind == TYPE_WRAPPER)
        return false;
    for (uint32_t i = 0; i < op_region_count(u, r->op); i++) {
        BlockId entry = op_entry_block(u, r->op, i);
        for (uint32_t k = 0; EXISTS(entry) && k < block_argument_count(u, entry); k++)
            if (may_come_back(r, block_argument(u, entry, k), type))
                return true;
    }
    return false;
}

static bool frees_unnamed(const OpDef *def)
{
    VEC_EACH(const Effect, effect, def->effects)
        if (effect->kind == EFFECT_FREE && !effect->family && effect->target.kind != REF_OPERAND)
            return true;
    return false;
}

/* A deallocator may hand over buffers. An op that declares no free does not say which. */
static bool takes_unsaid(const OpDef *def)
{
    if (!def->deallocator)
        return false;
    VEC_EACH(const Effect, effect, def->effects)
        if (effect->kind == EFFECT_FREE)
            return false;
    return true;
}

static bool lets_go(const Reader *r, uint32_t operand)
{
    const Unit *u = r->unit;
    const OpDef *def = op_def(u, r->op);
    if (op_body(u, r->op) != u || tn_op_captures(u, r->op, operand) ||
        group_holds(u, r->op, def->entry_operands, operand_port(operand)))
        return true;
    if (!tn_op_is_declared(def) && (!u->ctx->unknown_ops_borrow))
        return true;
    return frees_unnamed(def) || takes_unsaid(def) || comes_back_in_region(r, operand);
}

/* To wait for a future is not to look into its buffer. */
static bool accesses(const Reader *r, uint32_t operand)
{
    const OpDef *def = op_def(r->unit, r->op);
    bool only_waits = tn_op_waits_for(r->unit, r->op, operand);
    if (!(def->traits & TRAIT_EFFECTS_KNOWN))
        return !only_waits;
    VEC_EACH(const Effect, effect, def->effects) {
        bool is_exact =
            effect->family || effect->kind == EFFECT_READ || effect->kind == EFFECT_WRITE;
        if (is_exact && (group_holds(r->unit, r->op, effect->target, operand_port(operand)) ||
                         (!ref_exists(effect->target) && !only_waits)))
            return true;
    }
    return false;
}

/* A use of the value, or of a view of it, is a use of the root from here on. */
static void wrap(Reader *r, ValueId value, uint32_t root)
{
    Inquiry *q = r->q;
    if (!r->wrapped)
        r->wrapped = ARENA_ARRAY(q->arena, Indices, r->unit->values.limit);
    if (--q->events_left >= 0 &&
        !(*tn_index_map_slot(q->arena, &r->wraps, pair_key(value.index, root)))++)
        VEC_PUSH(q->arena, r->wrapped[value.index], root);
}

static Indices wrapped_by(const Reader *r, ValueId value)
{
    uint32_t root = root_of(r->q->roots, value);
    ValueId source = root ? root_at(r->q->roots, root)->value : value;
    return r->wrapped ? r->wrapped[source.index] : (Indices){0};
}

/* A view that is no buffer stands for the operand, and so may a result that nothing explains. */
static void note_wrappers(Reader *r, uint32_t root, uint32_t operand)
{
    const Unit *u = r->unit;
    bool is_declared = tn_op_is_declared(op_def(u, r->op));
    for (uint32_t i = 0; i < op_result_count(u, r->op); i++) {
        const Alias *alias = tn_alias_of_result(u, r->op, i);
        ValueId result = op_result(u, r->op, i);
        bool is_view = alias && alias->kind == ALIAS_VIEW && !root_of(r->q->roots, result) &&
                       SAME(tn_alias_source(u, r->op, alias, i), op_operand(u, r->op, operand));
        if (is_view || may_come_back(r, result, op_operand_type(u, r->op, operand)) ||
            (!is_declared && type_is_tensor(value_type(u, result))))
            wrap(r, result, root);
    }
}

static void read_buffer_operand(Reader *r, uint32_t root, uint32_t operand)
{
    const Unit *u = r->unit;
    const OpDef *def = op_def(u, r->op);
    const Type *type = op_operand_type(u, r->op, operand);
    if (type_is_memref(type) && tn_flow_passes(r->flow, r->op, operand))
        return;
    if (ref_exists(def->callee)) {
        pass_to_callee(r, root, operand);
    } else if (op_may_end_block(u, r->op)) {
        leave_block(r, root, operand);
    } else if (def->traits & TRAIT_FREES_SET) {
        add_event(r, EVENT_TRACK, root, 0);
    } else {
        if (accesses(r, operand))
            use(r, root, !tn_op_is_declared(def));
        if (!lets_go(r, operand))
            note_wrappers(r, root, operand);
        else if (!tn_is_followed_store(r->q, r->op))
            keep(r, root);
        /* The function's own buffers are unproved there, but nothing is asked of a global. */
        if (!tn_op_is_declared(def) && root_at(r->q->roots, root)->kind != ROOT_ALLOCATION &&
            !u->ctx->unknown_ops_borrow)
            tn_assume_frees_nothing(r->q->checker, def);
        if (frees_unnamed(def))
            tn_add_doubt(r->q, DOUBT_ESCAPE, r->op, root);
        if (def_alias(def, ALIAS_CHOICE))
            add_event(r, EVENT_TRACK, root, 0);
        const Effect *freeing = tn_effect_on(u, r->op, EFFECT_FREE, operand_port(operand));
        if (freeing && type_is_memref(type))
            add_event(
                r, EVENT_FREE, root,
                tn_kind_of(r->q->checker, tn_allocator_for(u, r->op, freeing->resource, type)));
    }
}

/* Any tensor, view or buffer that is made from it, and is not new, may share its memory too. */
static void read_wrapped_operand(Reader *r, uint32_t root, uint32_t operand)
{
    const Unit *u = r->unit;
    const OpDef *def = op_def(u, r->op);
    bool is_lost = op_may_end_block(u, r->op) || ref_exists(def->callee) || def->entry ||
                   tn_def_effect(def, EFFECT_FREE) || lets_go(r, operand);
    for (uint32_t i = 0; i < op_result_count(u, r->op) && !is_lost; i++) {
        const Type *type = op_result_type(u, r->op, i);
        const Alias *alias = tn_alias_of_result(u, r->op, i);
        is_lost = alias && alias->kind == ALIAS_ADDRESS;
        if ((type_is_tensor(type) || type_is_buffer(type) || alias) &&
            !tn_effect_on(u, r->op, EFFECT_ALLOCATE, result_port(i)))
            wrap(r, op_result(u, r->op, i), root);
    }
    use(r, root, true);
    if (is_lost)
        keep(r, root);
}

/* An op at which threads meet may itself wait for the work that it starts. */
void tn_note_exposure(Reader *r, uint32_t root)
{
    bool may_wait = op_has_trait(r->unit, r->op, TRAIT_SYNCHRONIZES);
    tn_note_escapes(r, root, r->op, (Escapes){.is_exposed = true},
                    may_wait ? PENDING_REGION : PENDING_LAUNCH);
}

static void note_later_use(Reader *r, uint32_t root, uint32_t operand)
{
    tn_note_deferred_use(r, root);
    if (tn_op_exposes(r->unit, r->op, operand))
        tn_note_exposure(r, root);
}

void tn_read_operands(Reader *r)
{
    const Unit *u = r->unit;
    if (calls_risky_code(r) &&
        (!tn_contract_for(r->q, r->op) || task_completion(&r->q->tasks, r->op)))
        tn_add_doubt(r->q, DOUBT_ESCAPE, r->op, 0);
    for (uint32_t i = 0; i < op_operand_count(u, r->op); i++) {
        ValueId value = op_operand(u, r->op, i);
        uint32_t root = root_of(r->q->roots, value);
        Indices wrapped = wrapped_by(r, value);
        if (!root && !wrapped.count)
            continue;
        if (!is_defined_by(r->flow, value, r->time - 1)) {
            tn_add_doubt(r->q, DOUBT_ESCAPE, r->op, root);
            continue;
        }
        if (root) {
            read_buffer_operand(r, root, i);
            note_later_use(r, root, i);
        }
        for (uint32_t k = 0; k < wrapped.count && r->q->events_left >= 0; k++) {
            read_wrapped_operand(r, wrapped.at[k], i);
            note_later_use(r, wrapped.at[k], i);
        }
    }
}
