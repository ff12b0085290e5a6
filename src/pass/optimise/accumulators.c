/* accumulators.c: finds, for each store, the outermost loop that can keep its place in a value.
 *
 *     for %i {
 *       for %j {                                  %sums[%i] is one place throughout this loop,
 *         %old = memref.load %sums[%i]            but not throughout the one on %i
 *         memref.store %new, %sums[%i]
 *
 * Two things must hold. Whatever in the loop may access the place is a plain load or store of
 * exactly that place. And a load before the loop and a store after it do no harm: they are in
 * bounds, write no constant, and race with no thread, wherever the input did not. */
#include "pass/optimise/accumulators.h"

#include "analysis/loops.h"
#include "base/order.h"

/* These keep the work for one store constant. */
enum { MAX_LEVELS = 16, MAX_RIVALS = 512, MAX_LOOK_BACK = 64 };

/* When an access in a loop is sure to run. */
typedef enum { RUNS_PERHAPS, RUNS_IF_ENTERED, RUNS_ALWAYS } Certainty;

typedef struct {
    const Subject *subject;
    const Unit *unit;
    Lists by_class;     /* the accesses, in a preorder of their regions and then in time order */
    bool *follows_stop; /* by op: one before it in its block may keep it from running */
    bool *holds_return; /* by op */
    bool *is_carried;   /* by op */
} Finder;

/* What one loop does to the place of one store. */
typedef struct {
    Accumulator found;
    uint32_t store; /* the access */
    Certainty accessed, stored;
    bool is_loaded;
    OpId obstacle;
    const char *refusal;
} Survey;

static Span nest_of_block(const Flow *flow, BlockId block)
{
    uint32_t node = EXISTS(block) ? flow->block_nodes[block.index] : NO_NODE;
    return node == NO_NODE ? (Span){0} : node_at(flow, node)->scope->nest;
}

bool tn_is_defined_inside(const Flow *flow, ValueId value, OpId op)
{
    uint32_t defined = tn_flow_time_of(flow, value);
    return !defined || defined >= flow->op_times[op.index];
}

static uint32_t region_number(const Finder *f, uint32_t access)
{
    OpId op = access_at(f->subject->aliasing, access)->op;
    return nest_of_block(f->subject->flow, op_at(f->unit, op)->block).first;
}

static Lists sort_accesses(const Finder *f)
{
    Arena *arena = f->subject->arena;
    const Origins *origins = f->subject->aliasing->origins;
    Arcs regions = {0}, classes = {0};
    uint32_t count = 0;
    for (uint32_t i = 0; i < origins->accesses.count; i++) {
        VEC_PUSH(arena, regions, (Arc){region_number(f, i), i});
        count = max_u32(count, region_number(f, i) + 1);
    }
    Lists by_region = tn_lists_forward(arena, count, regions);
    for (uint32_t region = 0; region < count; region++)
        LIST_EACH(access, list_of(&by_region, region))
            VEC_PUSH(arena, classes,
                     (Arc){tn_access_class(origins, &origins->accesses.at[access]), access});
    return tn_lists_forward(arena, origins->dominators.count, classes);
}

static void mark_with_parents(const Unit *u, bool *marks, OpId op)
{
    for (; EXISTS(op) && !marks[op.index]; op = op_parent(u, op))
        marks[op.index] = true;
}

static void find_stops(Finder *f)
{
    const Unit *u = f->unit;
    const Flow *flow = f->subject->flow;
    bool *stops = ARENA_ARRAY(f->subject->arena, bool, u->ops.limit);
    for (uint32_t time = 1; time < flow->moments.count; time++) {
        OpId op = op_at_time(flow, time);
        if (EXISTS(op) && tn_op_may_cut_short(f->subject, op))
            mark_with_parents(u, stops, op);
        if (EXISTS(op) && ref_exists(op_def(u, op)->returns))
            mark_with_parents(u, f->holds_return, op);
    }
    for (uint32_t time = 1; time < flow->moments.count; time++) {
        OpId op = op_at_time(flow, time), next = EXISTS(op) ? op_at(u, op)->next : op;
        if (EXISTS(next))
            f->follows_stop[next.index] = stops[op.index] || f->follows_stop[op.index];
    }
}

/* Its kind is ACCESS_NONE unless the op loads or stores numbers in a memref, and does no more. */
static OpAccess plain_access(const Finder *f, OpId op)
{
    const Unit *u = f->unit;
    Span accesses = op_accesses(f->subject, op);
    OpAccess access = accesses.count == 1 ? tn_access_of(u, op) : (OpAccess){0};
    if (!access.kind || access.kind == ACCESS_FILL || op_region_count(u, op) ||
        op_result_count(u, op) != (access.kind == ACCESS_LOAD) ||
        op_has_trait(u, op, TRAIT_TERMINATOR | TRAIT_ANCHORED) ||
        access_at(f->subject->aliasing, accesses.first)->reach != REACH_VALUE ||
        !type_is_memref(value_type(u, access.address)))
        return (OpAccess){0};
    const Type *type = value_type(u, access.value);
    type = type->kind == TYPE_VECTOR || type->kind == TYPE_COMPLEX ? type->type : type;
    bool is_number =
        type->kind == TYPE_INTEGER || type->kind == TYPE_INDEX || type->kind == TYPE_FLOAT;
    return is_number ? access : (OpAccess){0};
}

static AccessKind kind_at_place(const Finder *f, uint32_t access, uint32_t store)
{
    Aliasing *aliasing = f->subject->aliasing;
    const Footprint *place = tn_access_place(aliasing, access);
    return place && tn_places_are_same(place, tn_access_place(aliasing, store))
               ? plain_access(f, access_at(aliasing, access)->op).kind
               : ACCESS_NONE;
}

/* The op around this one, if that can pass one more value through the region; or none. */
static OpId open_parent(const Finder *f, OpId op)
{
    const Unit *u = f->unit;
    RegionId region = op_region_around(u, op);
    OpId parent = op_parent(u, op);
    bool is_open = EXISTS(parent) && !region_has_many_blocks(u, region) &&
                   !op_accesses(f->subject, parent).count && !f->holds_return[parent.index] &&
                   !op_def(u, parent)->is_rigid && op_def(u, parent)->entry &&
                   !tn_def_ends_its_slots(op_def(u, parent)) &&
                   op_region_count(u, parent) <= MAX_LEVELS && tn_op_follows_its_flow(u, parent) &&
                   tn_region_lets_ops_out(f->subject, parent, region_at(u, region)->place);
    return is_open ? parent : (OpId){0};
}

static bool can_be_guarded(const Finder *f, OpId loop)
{
    const Flow *flow = f->subject->flow;
    LoopBounds bounds = tn_loop_bounds(f->unit, loop);
    return (EXISTS(bounds.values[0]) || EXISTS(bounds.values[1])) &&
           op_region_count(f->unit, loop) == 1 &&
           !tn_flow_is_straight(flow, node_of_time(flow, flow->op_times[loop.index]));
}

/* False if no value can be passed between the op and the loop around it. */
static bool climb(const Finder *f, OpId op, OpId loop, Certainty *certainty)
{
    bool is_sure = true;
    for (uint32_t level = 0; level < MAX_LEVELS; level++) {
        OpId parent = open_parent(f, op);
        if (!EXISTS(parent))
            return false;
        uint32_t region = region_at(f->unit, op_region_around(f->unit, op))->place;
        bool is_entered = tn_region_runs_first(f->subject, parent, region);
        is_sure &= !f->follows_stop[op.index];
        if (SAME(parent, loop)) {
            *certainty = !is_sure ? RUNS_PERHAPS : is_entered ? RUNS_ALWAYS : RUNS_IF_ENTERED;
            return true;
        }
        is_sure &= is_entered;
        op = parent;
    }
    return false;
}

/* A constant, or the address of a global, can be made again anywhere. */
static bool is_available(const Finder *f, ValueId value, OpId loop)
{
    const Unit *u = f->unit;
    OpId source = value_defining_op(u, value);
    return !tn_is_defined_inside(f->subject->flow, value, loop) ||
           (EXISTS(source) && !op_operand_count(u, source) && !op_region_count(u, source) &&
            def_does_nothing(op_def(u, source)) && tn_op_is_speculatable(u, source) &&
            tn_op_is_repeatable(f->subject, source) && !tn_op_is_anchored(f->subject, source));
}

/* Affine operands stay valid, since they keep their definitions and their affine scope. */
static bool can_be_copied_out(const Finder *f, OpId op, OpId loop)
{
    const Unit *u = f->unit;
    Span stored = tn_op_group(u, op, op_def(u, op)->store.value);
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        if (!span_holds(stored, i) && !is_available(f, op_operand(u, op, i), loop))
            return false;
    return !tn_op_takes_stack(f->subject, op) ||
           (!f->subject->restores_stack && op_has_trait(u->parent, u->owner, TRAIT_STACK_SCOPE));
}

static void refuse(Survey *s, const char *refusal, OpId obstacle)
{
    if (!s->refusal) {
        s->refusal = refusal;
        s->obstacle = obstacle;
    }
}

static void add_member(const Finder *f, Survey *s, OpId op, AccessKind kind)
{
    Certainty certainty = RUNS_PERHAPS;
    s->is_loaded |= kind == ACCESS_LOAD;
    if (f->is_carried[op.index] || !climb(f, op, s->found.loop, &certainty))
        refuse(s, "it is accessed in a region that cannot pass a value on", op);
    VEC_PUSH(f->subject->arena, s->found.accesses, op);
    s->accessed = certainty > s->accessed ? certainty : s->accessed;
    if (kind == ACCESS_STORE)
        s->stored = certainty > s->stored ? certainty : s->stored;
    else if (!EXISTS(s->found.load) && can_be_copied_out(f, op, s->found.loop))
        s->found.load = op;
}

static void meet_access(const Finder *f, Survey *s, uint32_t access)
{
    Aliasing *aliasing = f->subject->aliasing;
    const Access *other = access_at(aliasing, access);
    uint32_t horizon = f->subject->flow->op_times[s->found.loop.index] - 1;
    AccessKind kind = kind_at_place(f, access, s->store);
    if (kind)
        add_member(f, s, other->op, kind);
    else if (tn_may_affect(aliasing, s->store, access, horizon) ||
             (other->mod_ref & MAY_CHANGE && tn_may_affect(aliasing, access, s->store, horizon)))
        refuse(s, "something else in the loop may access it", other->op);
}

/* A remark is made only for a place that is also loaded, so it needs the whole survey. */
static Survey survey(const Finder *f, uint32_t store, OpId loop)
{
    const Origins *origins = f->subject->aliasing->origins;
    const Access *access = &origins->accesses.at[store];
    IndexList rivals = list_of(&f->by_class, tn_access_class(origins, access));
    Survey s = {{loop, .store = access->op}, .store = store};
    uint32_t seen = 0;
    for (uint32_t region = 0; region < op_region_count(f->unit, loop); region++) {
        Span nest = nest_of_block(f->subject->flow, op_entry_block(f->unit, loop, region));
        uint32_t next = 0;
        BISECT(next, rivals.count, i, region_number(f, rivals.at[i]) < nest.first);
        for (; next < rivals.count && span_holds(nest, region_number(f, rivals.at[next])); next++) {
            if (++seen > MAX_RIVALS)
                refuse(&s, "the loop has too many accesses", (OpId){0});
            if (seen > MAX_RIVALS || (s.refusal && !f->unit->ctx->remarks))
                return s;
            meet_access(f, &s, rivals.at[next]);
        }
    }
    return s;
}

/* Whether the place is stored shortly before the loop, or if `may_be_load` loaded, and nothing in
 * between may free it or hand it to another thread. */
static bool is_accessed_before(const Finder *f, const Survey *s, bool may_be_load)
{
    const Flow *flow = f->subject->flow;
    uint32_t end = flow->op_times[s->found.loop.index], start = node_at_time(flow, end)->start;
    for (uint32_t time = end - 1; time > start && end - time <= MAX_LOOK_BACK; time--) {
        Span accesses = accesses_at(f->subject->aliasing->origins, time);
        for (uint32_t i = accesses.first; i < accesses.first + accesses.count; i++) {
            const Access *access = access_at(f->subject->aliasing, i);
            if (access->reach >= REACH_MEMORY || access->mod_ref & MAY_FREE ||
                accesses.count > MAX_LOOK_BACK)
                return false;
            AccessKind kind = kind_at_place(f, i, s->store);
            if (kind == ACCESS_STORE || (kind && may_be_load))
                return true;
        }
    }
    return false;
}

/* An access that states an alignment vouches for it only where it runs. */
static Certainty limit_by_promise(const Finder *f, Certainty safety, OpId op, OpId loop)
{
    int index = tn_def_find(op_def(f->unit, op), REF_ATTR, text_of("alignment"));
    Certainty certainty = RUNS_ALWAYS;
    if (index >= 0 && op_attr(f->unit, op, (uint32_t)index))
        climb(f, op, loop, &certainty);
    return certainty < safety ? certainty : safety;
}

/* When the copies do no harm. Memory that no other thread sees is never constant either, so it may
 * be stored wherever it may be loaded. */
static Certainty find_safety(const Finder *f, const Survey *s)
{
    bool is_private =
        tn_access_is_local(f->subject->aliasing, s->store, 0, ESCAPE_OUT_OF_SIGHT | ESCAPE_SHARED);
    Certainty safety = is_private ? s->accessed : s->stored;
    if ((is_private && tn_access_cannot_trap(f->subject, s->store)) ||
        is_accessed_before(f, s, is_private))
        safety = RUNS_ALWAYS;
    safety = limit_by_promise(f, safety, s->found.load, s->found.loop);
    return limit_by_promise(f, safety, s->found.store, s->found.loop);
}

static void judge(const Finder *f, Survey *s)
{
    if (!EXISTS(s->found.load)) {
        refuse(s, "the address of its load is computed in the loop", (OpId){0});
        return;
    }
    Certainty safety = find_safety(f, s);
    s->found.is_guarded = safety == RUNS_IF_ENTERED;
    if (safety == RUNS_PERHAPS || (s->found.is_guarded && !can_be_guarded(f, s->found.loop)))
        refuse(s, "the loop might not have accessed it", (OpId){0});
}

static void remark(const Finder *f, const Survey *s)
{
    const Unit *u = f->unit;
    tn_op_report(u, s->found.store, SEVERITY_REMARK,
                 "what '%.*s' stores is not carried as a value, since %s",
                 TEXT_ARG(op_def(u, s->found.store)->name), s->refusal);
    if (EXISTS(s->obstacle))
        tn_op_report(u, s->obstacle, SEVERITY_NOTE, "this may access it");
}

/* What is in the way in one loop is so in those around it. But an outer loop may be known to access
 * the place where an inner one is not. */
static Accumulator outermost_accumulator(const Finder *f, uint32_t store)
{
    OpId op = access_at(f->subject->aliasing, store)->op, around = op;
    Accumulator best = {0};
    Survey refused = {0};
    for (uint32_t level = 0; level < MAX_LEVELS; level++) {
        around = open_parent(f, around);
        if (!EXISTS(around) || !can_be_copied_out(f, op, around))
            break;
        if (!tn_def_is_loop(op_def(f->unit, around)))
            continue;
        Survey s = survey(f, store, around);
        bool is_blocked = s.refusal;
        if (!is_blocked)
            judge(f, &s);
        if (!s.refusal)
            best = s.found;
        else if (s.is_loaded && !refused.refusal)
            refused = s;
        if (is_blocked)
            break;
    }
    if (!EXISTS(best.loop) && refused.refusal && f->unit->ctx->remarks)
        remark(f, &refused);
    return best;
}

Accumulators tn_find_accumulators(const Subject *subject)
{
    Arena *arena = subject->arena;
    const Unit *u = subject->unit;
    Finder f = {subject, u, .follows_stop = ARENA_ARRAY(arena, bool, u->ops.limit),
                .holds_return = ARENA_ARRAY(arena, bool, u->ops.limit),
                .is_carried = ARENA_ARRAY(arena, bool, u->ops.limit)};
    f.by_class = sort_accesses(&f);
    find_stops(&f);
    Accumulators all = {0};
    for (uint32_t i = 0; i < subject->aliasing->origins->accesses.count; i++) {
        OpId op = access_at(subject->aliasing, i)->op;
        if (f.is_carried[op.index] || plain_access(&f, op).kind != ACCESS_STORE)
            continue;
        Accumulator found = outermost_accumulator(&f, i);
        VEC_EACH(const OpId, member, found.accesses)
            f.is_carried[member->index] = true;
        if (EXISTS(found.loop))
            VEC_PUSH(arena, all, found);
    }
    return all;
}
