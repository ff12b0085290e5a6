/* simple.c: most buffers have one root and no flag, and need no states. Such a heap buffer is right
 * if it is freed or returned exactly where it stops being live, counting those as uses. Any buffer
 * that this does not prove is tracked, so no error comes from here. */
#include "inspect/check/inquiry.h"

typedef struct {
    uint32_t kind; /* KIND_BORROWED for an argument */
    uint32_t seen; /* a bit for each kind of event */
    OpId capturing_op;
    bool is_mismatched, is_surely_used;
    bool is_used_at_entry; /* It is used before any branch. */
} Record;

static uint32_t bit(EventKind kind)
{
    return 1U << kind;
}

static Record record_of(const Inquiry *q, uint32_t root)
{
    IndexList events = list_of(&q->events_of, root);
    Record record = {.kind = KIND_BORROWED};
    LIST_EACH(place, events) {
        const Event *event = &q->events.at[place];
        record.seen |= bit(event->kind);
        record.is_used_at_entry |=
            event->kind == EVENT_USE && !event->is_unsure && !node_of_time(q->flow, event->time);
        record.is_surely_used |= event->kind == EVENT_USE && !event->is_unsure;
        if (event->kind == EVENT_BIRTH)
            record.kind = event->detail;
        if (event->kind == EVENT_KEEP && !EXISTS(record.capturing_op))
            record.capturing_op = event->op;
    }
    LIST_EACH(place, events)
        record.is_mismatched |=
            q->events.at[place].kind == EVENT_FREE && q->events.at[place].detail != record.kind;
    return record;
}

typedef struct {
    Indices times;
    uint32_t *ends_root; /* by time: the root that was last seen to end there */
} Room;

/* A task uses the buffer until it is awaited. False if that cannot be counted on, or is
 * left to the machine, as it is for a task with no token. */
static bool add_uses(Inquiry *q, const Event *event, Indices *times)
{
    VEC_PUSH(q->arena, *times, event->time);
    if (event->kind != EVENT_TASK)
        return true;
    if (tn_op_spawns(q->unit, event->op) || ref_exists(op_def(q->unit, event->op)->timing.signals))
        return false;
    const Completion *completion = task_completion(&q->tasks, event->op);
    VEC_EACH(const OpId, wait, completion->waits)
        VEC_PUSH(q->arena, *times, q->flow->op_times[wait->index]);
    return tn_task_ends_within(&q->tasks, completion, root_at(q->roots, event->root)->time);
}

/* A buffer that may be kept is unproved anyway, and may be left unfreed. */
static bool ends_where_it_dies(Inquiry *q, uint32_t root, bool is_kept, Room *room)
{
    IndexList events = list_of(&q->events_of, root);
    room->times.count = 0;
    LIST_EACH(place, events)
        if (!add_uses(q, &q->events.at[place], &room->times))
            return false;
    uint32_t defined = root_at(q->roots, root)->time;
    tn_live_outline(&q->live, defined, (IndexList){room->times.at, room->times.count}, defined);
    uint32_t endings = 0;
    LIST_EACH(place, events) {
        const Event *event = &q->events.at[place];
        if (event->kind != EVENT_FREE && event->kind != EVENT_RETURN)
            continue;
        if (room->ends_root[event->time] == root || tn_is_live_after(&q->live, event->time) ||
            (is_kept && event->kind == EVENT_RETURN))
            return false;
        room->ends_root[event->time] = root;
        endings++;
    }
    return is_kept || endings == q->live.ends.count;
}

static bool is_simple(Inquiry *q, uint32_t root, Record record, Room *room)
{
    uint32_t harmless = bit(EVENT_BIRTH) | bit(EVENT_USE) | bit(EVENT_KEEP);
    if (!kind_is_stack(record.kind) && root_at(q->roots, root)->kind != ROOT_ARGUMENT)
        harmless |= bit(EVENT_TASK);
    if (record.kind < KIND_POOL)
        return !(record.seen & ~harmless);
    return !(record.seen & ~(harmless | bit(EVENT_FREE) | bit(EVENT_RETURN))) &&
           !record.is_mismatched && ends_where_it_dies(q, root, EXISTS(record.capturing_op), room);
}

/* A result is simple if all that is returned there is, and is of one kind. */
static void settle_results(Inquiry *q, const Record *records)
{
    Contract *contract = q->contract;
    uint32_t count = q->roots->all.count, total = count + contract->result_count;
    uint32_t *leaders = ARENA_ARRAY(q->arena, uint32_t, total);
    uint32_t *kinds = ARENA_ARRAY(q->arena, uint32_t, total); /* or KIND_LIMIT if it is tracked */
    for (uint32_t i = 0; i < total; i++)
        leaders[i] = i;
    VEC_EACH(const Event, event, q->events)
        if (event->kind == EVENT_RETURN)
            tn_set_unite(leaders, event->root, count + event->detail);
    VEC_EACH(const Event, event, q->events) {
        uint32_t *kind = &kinds[tn_set_find(leaders, event->root)], own = records[event->root].kind;
        if (event->kind == EVENT_RETURN)
            *kind = q->tracked[event->root] || q->is_recursive || (*kind && *kind != own)
                        ? KIND_LIMIT
                        : own;
    }
    VEC_EACH(const Event, event, q->events)
        q->tracked[event->root] |= kinds[tn_set_find(leaders, event->root)] == KIND_LIMIT;
    for (uint32_t i = 0; i < contract->result_count && !q->is_recursive; i++) {
        uint32_t kind = kinds[tn_set_find(leaders, count + i)];
        contract->results[i] =
            (ResultTerms){kind == KIND_LIMIT ? RETURNS_TRACKED : RETURNS_NEW, .detail = kind};
    }
}

static bool takes_flag(const Inquiry *q)
{
    for (uint32_t i = 0; i < q->contract->argument_count; i++)
        if (function_input(q->function->type, i) == q->unit->ctx->bool_type)
            return true;
    return false;
}

static ArgumentTerms terms_of(Record record, bool takes_flag)
{
    if (EXISTS(record.capturing_op))
        return (ArgumentTerms){.passing = PASSED_KEPT};
    return (ArgumentTerms){record.seen ? PASSED_USED : PASSED_UNUSED,
                           .is_unsure =
                               takes_flag ? !record.is_used_at_entry : !record.is_surely_used};
}

/* Arguments may be one buffer, so what is done through one concerns the others. */
static void settle_arguments(Inquiry *q, const Record *records)
{
    uint32_t end = 1;
    bool any_tracked = q->is_recursive, has_flag = takes_flag(q);
    for (; end < q->roots->all.count && root_at(q->roots, end)->kind == ROOT_ARGUMENT; end++)
        any_tracked |= q->tracked[end];
    for (uint32_t root = 1; root < end; root++) {
        const Root *argument = root_at(q->roots, root);
        q->tracked[root] = any_tracked;
        if (argument->place >= q->contract->argument_count ||
            !type_is_memref(value_type(q->unit, argument->value)))
            continue;
        q->contract->breaks_abi |= EXISTS(records[root].capturing_op);
        q->contract->arguments[argument->place] = any_tracked
                                                      ? (ArgumentTerms){.passing = PASSED_TRACKED}
                                                      : terms_of(records[root], has_flag);
    }
}

/* The module's own callers answer for what they pass, but one elsewhere may free it at the return.
 */
static bool answers_for(const Inquiry *q, uint32_t root, Record record)
{
    return root_at(q->roots, root)->kind == ROOT_ARGUMENT ? q->is_exposed
                                                          : record.kind >= KIND_STACK;
}

void tn_settle_simple_buffers(Inquiry *q)
{
    uint32_t count = q->roots->all.count;
    Record *records = ARENA_ARRAY(q->arena, Record, count);
    Room room = {.ends_root = ARENA_ARRAY(q->arena, uint32_t, q->flow->moments.count)};
    q->tracked = ARENA_ARRAY(q->arena, bool, count);
    VEC_EACH(const Arc, feed, q->roots->feeds)
        q->tracked[feed->from] = true;
    for (uint32_t root = 1; root < count; root++) {
        records[root] = record_of(q, root);
        q->tracked[root] = q->tracked[root] || !is_simple(q, root, records[root], &room);
    }
    settle_arguments(q, records);
    settle_results(q, records);
    for (uint32_t root = 1; root < count; root++)
        if (!q->tracked[root] && EXISTS(records[root].capturing_op) &&
            answers_for(q, root, records[root]))
            tn_add_doubt(q, DOUBT_ESCAPE, records[root].capturing_op, root);
}
