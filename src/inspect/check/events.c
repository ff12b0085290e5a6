/* events.c: reads off each op's definition what it does to the buffers that it has. */
#include "analysis/effects.h"
#include "analysis/loops.h"
#include "inspect/check/inquiry.h"

typedef struct {
    Inquiry *q;
    const Unit *unit;
    const Flow *flow;
    uint32_t
        *wrapped; /* by value that is no buffer, such as a tensor: the root that it stands for */
    IndexMap in_task; /* pairs of a task and a root that it uses */
    OpId op;
    uint32_t time;
} Reader;

void tn_add_event(Inquiry *q, Event event)
{
    if (event.time)
        VEC_PUSH(q->arena, q->events, event);
    q->checker->verdict.has_frees |=
        event.kind == EVENT_FREE ||
        (EXISTS(event.op) && op_has_trait(q->unit, event.op, TRAIT_FREES_SET));
}

static void add(Reader *r, EventKind kind, uint32_t root, uint32_t detail)
{
    tn_add_event(r->q, (Event){kind, root, r->time, r->op, detail, false});
}

static void use_in_task(Reader *r, OpId task, uint32_t root)
{
    if (task_completion(&r->q->tasks, task) &&
        !(*tn_index_map_slot(r->q->arena, &r->in_task, pair_key(task.index, root)))++)
        tn_add_event(r->q, (Event){EVENT_TASK, root, tn_flow_end_of(r->flow, task), .op = task});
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
static void note_deferred_use(Reader *r, uint32_t root)
{
    const Flow *flow = r->flow;
    uint32_t depth = node_at(flow, root_node(r->q->roots, root))->scope.depth;
    const Node *node = node_at(flow, node_of_time(flow, r->time));
    while (node->scope.pinned != NO_NODE &&
           (node = node_at(flow, node->scope.pinned))->scope.depth >= depth) {
        use_in_task(r, node->op, root);
        if (!tn_op_is_declared(op_def(r->unit, node->op)) && may_return_handle(r->unit, node->op))
            tn_add_event(r->q, (Event){EVENT_KEEP, root, r->time, .op = node->op});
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
    add(r, EVENT_KEEP, root, 0);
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
        (!is_task && callee && callee->may_return_twins && may_return_handle(u, r->op)))
        terms.passing = PASSED_KEPT;
    if (terms.passing == PASSED_USED || terms.passing == PASSED_KEPT)
        use(r, root, terms.passing == PASSED_KEPT);
    if (terms.passing == PASSED_KEPT)
        keep(r, root);
    else if (terms.passing == PASSED_FREED)
        add(r, EVENT_FREE, root, terms.kind);
    else if (terms.passing == PASSED_TRACKED)
        add(r, EVENT_TRACK, root, 0);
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
    if (future) {
        add(r, EVENT_TRACK, root, 0);
        add(r, EVENT_COPY, future, root);
    } else if (span_holds(returned, operand) && !EXISTS(op_parent(u, r->op)) &&
               place < r->q->contract->result_count &&
               type_is_memref(function_result(type, place))) {
        add(r, EVENT_RETURN, root, place);
    } else {
        use(r, root, true);
        keep(r, root);
    }
}

static bool may_end_block(const Unit *u, OpId op)
{
    return op_has_trait(u, op, TRAIT_TERMINATOR) ||
           (!op_has_trait(u, op, TRAIT_DEFINED) && !EXISTS(op_at(u, op)->next));
}

static bool is_choice(const Unit *u, OpId op, const Alias *alias)
{
    return alias && alias->kind == ALIAS_CHOICE &&
           is_flag(u, tn_op_group_value(u, op, alias->condition));
}

/* A buffer of unknown origin may be a view of any operand, unless it is an element of that. */
static bool may_come_back(const Reader *r, ValueId value, const Type *operand)
{
    const Root *root = root_at(r->q->roots, root_of(r->q->roots, value));
    return SAME(root->value, value) && root->kind == ROOT_OUTSIDE &&
           value_type(r->unit, value) != operand->type && !is_choice(r->unit, r->op, root->alias);
}

static bool comes_back_unexplained(const Reader *r, uint32_t operand)
{
    const Unit *u = r->unit;
    const Type *type = op_operand_type(u, r->op, operand);
    bool may = false;
    for (uint32_t i = 0; i < op_result_count(u, r->op); i++)
        may |= may_come_back(r, op_result(u, r->op, i), type);
    if (tn_op_runs_later(op_def(u, r->op)) && type->kind == TYPE_WRAPPER)
        return may;
    for (uint32_t i = 0; i < op_region_count(u, r->op); i++) {
        BlockId entry = op_entry_block(u, r->op, i);
        for (uint32_t k = 0; EXISTS(entry) && k < block_argument_count(u, entry); k++)
            may |= may_come_back(r, block_argument(u, entry, k), type);
    }
    return may;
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
    VEC_EACH(const Effect, effect, def->effects)
        if (effect->kind == EFFECT_FREE && !effect->family && effect->target.kind != REF_OPERAND)
            return true;
    return comes_back_unexplained(r, operand);
}

static bool accesses(const Reader *r, uint32_t operand)
{
    const OpDef *def = op_def(r->unit, r->op);
    if (!(def->traits & TRAIT_EFFECTS_KNOWN))
        return !def->timing.after.count;
    VEC_EACH(const Effect, effect, def->effects) {
        bool is_access =
            effect->family || effect->kind == EFFECT_READ || effect->kind == EFFECT_WRITE;
        if (is_access && (group_holds(r->unit, r->op, effect->target, operand_port(operand)) ||
                          (!ref_exists(effect->target) && !def->timing.after.count)))
            return true;
    }
    return false;
}

/* A result that is a view but no buffer stands for the operand from here on. */
static void note_aliases(Reader *r, uint32_t root, uint32_t operand)
{
    const Unit *u = r->unit;
    for (uint32_t i = 0; op_def(u, r->op)->aliases.count && i < op_result_count(u, r->op); i++) {
        const Alias *alias = tn_alias_of_result(u, r->op, i);
        ValueId result = op_result(u, r->op, i);
        if (alias && alias->kind == ALIAS_CHOICE)
            add(r, EVENT_TRACK, root, 0);
        else if (alias && alias->kind == ALIAS_VIEW && !root_of(r->q->roots, result) &&
                 SAME(tn_alias_source(u, r->op, alias, i), op_operand(u, r->op, operand)))
            r->wrapped[result.index] = root;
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
    } else if (may_end_block(u, r->op)) {
        leave_block(r, root, operand);
    } else if (def->traits & TRAIT_FREES_SET) {
        add(r, EVENT_TRACK, root, 0);
    } else {
        if (accesses(r, operand))
            use(r, root, !tn_op_is_declared(def));
        if (lets_go(r, operand))
            keep(r, root);
        note_aliases(r, root, operand);
        const Effect *freeing = tn_effect_on(u, r->op, EFFECT_FREE, operand_port(operand));
        if (freeing && type_is_memref(type))
            add(r, EVENT_FREE, root,
                tn_kind_of(r->q->checker, tn_allocator_for(u, r->op, freeing->resource, type)));
    }
}

/* Any tensor made from it may share its memory too, but can stand for only one root. */
static void read_wrapped_operand(Reader *r, uint32_t root, uint32_t operand)
{
    const Unit *u = r->unit;
    const OpDef *def = op_def(u, r->op);
    bool is_lost =
        may_end_block(u, r->op) || ref_exists(def->callee) || def->entry || lets_go(r, operand);
    for (uint32_t i = 0; i < op_result_count(u, r->op); i++) {
        uint32_t *other = &r->wrapped[op_result(u, r->op, i).index];
        if (!type_is_tensor(op_result_type(u, r->op, i)))
            continue;
        is_lost |= *other && *other != root;
        *other = *other ? *other : root;
    }
    use(r, root, true);
    if (is_lost)
        keep(r, root);
}

static void read_op(Reader *r)
{
    const Unit *u = r->unit;
    for (uint32_t i = 0; i < op_operand_count(u, r->op); i++) {
        ValueId value = op_operand(u, r->op, i);
        uint32_t root = root_of(r->q->roots, value), wrapped = r->wrapped[value.index];
        if (!root && !wrapped)
            continue;
        if (!is_defined_by(r->flow, value, r->time - 1)) {
            tn_add_doubt(r->q, DOUBT_ESCAPE, r->op, root);
            continue;
        }
        if (root)
            read_buffer_operand(r, root, i);
        else
            read_wrapped_operand(r, wrapped, i);
        note_deferred_use(r, root ? root : wrapped);
    }
}

static uint32_t allocation_kind(Reader *r, uint32_t index)
{
    const Root *root = root_at(r->q->roots, index);
    const Type *type = value_type(r->unit, root->value);
    Checker *checker = r->q->checker;
    uint32_t kind = tn_kind_of(checker, tn_allocator_for(r->unit, r->op, root->resource, type));
    bool is_swept = tn_resource_is_swept(context_registry(checker->ctx), root->resource);
    if (kind == KIND_UNKNOWN && (is_swept || (root->resource && root->resource->free.size)))
        tn_add_doubt(r->q, DOUBT_POOL, r->op, index);
    checker->verdict.allocation_count += !r->q->is_silent;
    return kind == KIND_STACK ? r->q->stack_kinds[root_node(r->q->roots, index)] : kind;
}

static void start_call_result(Reader *r, uint32_t index, uint32_t place)
{
    const Unit *u = r->unit;
    const Contract *callee = tn_contract_for(r->q, r->op);
    ResultTerms terms = callee ? callee->results[place] : (ResultTerms){RETURNS_NEW, KIND_UNKNOWN};
    if (terms.returning == RETURNS_ARGUMENT) {
        uint32_t first = tn_op_group(u, r->op, op_def(u, r->op)->arguments).first;
        uint32_t source = root_of(r->q->roots, op_operand(u, r->op, first + terms.detail));
        source = root_at(r->q->roots, source)->time < r->time ? source : 0;
        add(r, EVENT_TRACK, source, 0);
        add(r, EVENT_COPY, index, source);
    } else if (terms.returning == RETURNS_NEW) {
        add(r, EVENT_BIRTH, index, terms.detail);
    } else {
        add(r, EVENT_TRACK, index, 0);
    }
    if (callee && callee->may_return_twins && SAME(root_op(r->q->roots, index - 1), r->op)) {
        add(r, EVENT_TRACK, index - 1, 0);
        add(r, EVENT_TRACK, index, 0);
    }
}

/* The root of the future that a task unwraps into this argument of its region, or 0. */
static uint32_t unwrapped_future(const Reader *r, const Root *root)
{
    const Unit *u = r->unit;
    const Node *node = node_at(r->flow, node_of_time(r->flow, root->time));
    OpId task = node->scope.after == NO_NODE ? (OpId){0} : node_at(r->flow, node->scope.after)->op;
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
        add(r, EVENT_TRACK, future, 0);
        add(r, EVENT_COPY, index, future);
        note_deferred_use(r, future);
    } else if (EXISTS(r->op) && is_choice(r->unit, r->op, root->alias)) {
        add(r, EVENT_TRACK, index, 0);
    } else {
        bool is_global =
            EXISTS(r->op) &&
            group_holds(r->unit, r->op, op_def(r->unit, r->op)->pointer, result_port(root->place));
        add(r, EVENT_BIRTH, index, is_global ? KIND_GLOBAL : KIND_UNKNOWN);
    }
}

static void start_root(Reader *r, uint32_t index)
{
    const Root *root = root_at(r->q->roots, index);
    r->op = root_op(r->q->roots, index);
    r->time = root->time;
    if (root->kind == ROOT_ALLOCATION) {
        add(r, EVENT_BIRTH, index, allocation_kind(r, index));
    } else if (root->kind == ROOT_RESULT) {
        start_call_result(r, index, root->place);
    } else if (root->kind == ROOT_OUTSIDE) {
        start_outside_root(r, index);
    } else if (root->kind == ROOT_FUTURE) {
        tn_add_event(r->q, (Event){EVENT_COPY, index, r->flow->op_times[r->op.index], .op = r->op});
    } else if (root->kind != ROOT_ARGUMENT) {
        add(r, EVENT_TRACK, index, 0);
        if (root->has_unknown_input)
            add(r, EVENT_BIRTH, index, KIND_UNKNOWN);
    }
}

static uint32_t *find_stack_kinds(Inquiry *q)
{
    uint32_t *kinds = ARENA_ARRAY(q->arena, uint32_t, q->flow->nodes.count);
    for (uint32_t node = 0; node < q->flow->nodes.count; node++) {
        uint32_t after = node_at(q->flow, node)->scope.after;
        kinds[node] = after == NO_NODE ? KIND_STACK : kinds[after];
        if (after != NO_NODE && kinds[node] + 1 < KIND_POOL)
            kinds[node] += tn_def_ends_its_slots(op_def(q->unit, node_at(q->flow, after)->op));
    }
    return kinds;
}

static void index_events(Inquiry *q)
{
    Arcs by_time = {0}, by_root = {0};
    for (uint32_t i = 0; i < q->events.count; i++) {
        VEC_PUSH(q->arena, by_time, (Arc){q->events.at[i].time, i});
        VEC_PUSH(q->arena, by_root, (Arc){q->events.at[i].root, i});
    }
    q->events_at = tn_lists_forward(q->arena, q->flow->moments.count, by_time);
    q->events_of = tn_lists_forward(q->arena, q->roots->all.count, by_root);
}

/* What an op does to its operands comes before the birth of its results. */
void tn_find_events(Inquiry *q)
{
    Reader r = {q, q->unit, q->flow,
                .wrapped = ARENA_ARRAY(q->arena, uint32_t, q->unit->values.limit)};
    q->stack_kinds = find_stack_kinds(q);
    for (r.time = 1; r.time < q->flow->moments.count; r.time++) {
        r.op = q->flow->moments.at[r.time].op;
        if (!EXISTS(r.op))
            continue;
        read_op(&r);
        if (tn_op_may_fork(q->unit, r.op))
            tn_add_doubt(q, DOUBT_FORK, r.op, 0);
    }
    for (uint32_t root = 1; root < q->roots->all.count; root++)
        start_root(&r, root);
    tn_follow_addresses(q);
    index_events(q);
}
