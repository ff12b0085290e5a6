/* reuse.c: value numbering over the dominator tree. A table holds what is known so far: that an op
 * has run, or that a place in memory held a value at some time. Such a fact serves a later op if no
 * change lies between them.
 *
 *     memref.store %x, %a[%i]            memref.store %x, %a[%i]
 *     memref.store %y, %fresh[%i]   ->   memref.store %y, %fresh[%i]
 *     %z = memref.load %a[%i]            (%x for %z) */
#include "base/order.h"
#include "pass/optimise/equal_ops.h"
#include "pass/optimise/optimise.h"

typedef struct {
    uint32_t time;   /* when it was last known to hold */
    uint32_t hidden; /* the fact before it with the same key */
    OpId op;
    ValueId value;
    const Footprint *place;
} Fact;

typedef struct {
    const Subject *subject;
    Unit *unit;
    bool merges_ops, knows_fills;
    IndexMap latest; /* from a key to a fact */
    VEC(Fact) facts; /* from 1 */
    OpId *partners;
    OpId *first_users; /* by value: the first op with no access that had it as its newest operand */
    uint32_t time, erased;
} Reuser;

/* No use may be added across an op that may be isolated, so each such scope has its own keys. */
static uint32_t *slot_for(Reuser *r, uint64_t hash)
{
    const Flow *flow = r->subject->flow;
    uint32_t node = node_of_time(flow, r->time);
    uint64_t key = hash_mix(hash, node_at(flow, node)->scope->sealed) | 1;
    uint32_t *slot = tn_index_map_slot(r->subject->arena, &r->latest, key);
    while (*slot && !dominates(&flow->tree, node_of_time(flow, r->facts.at[*slot].time), node))
        *slot = r->facts.at[*slot].hidden;
    return slot;
}

static void learn(Reuser *r, uint32_t *slot, Fact fact)
{
    fact.time = r->time;
    const Flow *flow = r->subject->flow;
    Fact *old = &r->facts.at[*slot];

    /* One from the same node would be hidden wherever it could serve. */
    if (*slot && node_of_time(flow, old->time) == node_of_time(flow, r->time)) {
        fact.hidden = old->hidden;
        *old = fact;
        return;
    }
    fact.hidden = *slot;
    *slot = r->facts.count;
    VEC_PUSH(r->subject->arena, r->facts, fact);
}

static bool is_usable(const Reuser *r, ValueId value)
{
    const Flow *flow = r->subject->flow;
    OpId op = value_defining_op(r->unit, value);
    uint32_t defined = tn_flow_time_of(flow, value);
    return !(EXISTS(op) && op_is_erased(r->unit, op)) && defined && defined < r->time &&
           tn_flow_is_visible(flow, defined, r->time);
}

static void erase(Reuser *r, OpId op)
{
    tn_op_erase(r->unit, op);
    r->erased++;
}

/* Whether the earlier op has given the same results, unless memory has changed since. */
static bool repeats_op(const Reuser *r, OpId op, OpId earlier)
{
    const Unit *u = r->unit;
    return EXISTS(earlier) && !SAME(earlier, op) && !op_is_erased(u, earlier) &&
           tn_ops_are_equal(u, earlier, op, r->partners) &&
           is_usable(r, op_result(u, earlier, 0)) &&
           (SAME(op_at(u, earlier)->block, op_at(u, op)->block) ||
            !tn_op_is_anchored(r->subject, op));
}

static void replace_op(Reuser *r, OpId op, OpId earlier)
{
    Unit *u = r->unit;
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        tn_value_replace_uses(u, op_result(u, op, i), op_result(u, earlier, i));
    erase(r, op);
}

static uint32_t sealed_at(const Reuser *r, uint32_t time)
{
    return node_at_time(r->subject->flow, time)->scope->sealed;
}

/* Equal ops have the same newest operand, and most values are that of just one op. Such an op needs
 * no fact, which saves the table from growing past the cache. False if this op does need one. */
static bool merge_with_first_user(Reuser *r, OpId op)
{
    const Unit *u = r->unit;
    uint32_t newest = 0;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        newest = max_u32(newest, op_operand(u, op, i).index);
    OpId *first = &r->first_users[newest];
    if (!EXISTS(*first) || SAME(*first, op)) {
        *first = op;
        return true;
    }
    if (!repeats_op(r, op, *first) ||
        sealed_at(r, r->subject->flow->op_times[first->index]) != sealed_at(r, r->time))
        return false;
    replace_op(r, op, *first);
    return true;
}

static void merge_op(Reuser *r, OpId op)
{
    const Unit *u = r->unit;
    bool reads = op_accesses(r->subject, op).count;
    if (!reads && merge_with_first_user(r, op))
        return;
    BlockId block = tn_op_is_anchored(r->subject, op) ? op_at(u, op)->block : (BlockId){0};
    uint32_t *slot = slot_for(r, hash_mix(tn_op_hash(u, op), block.index));
    Fact old = r->facts.at[*slot];
    bool repeats = repeats_op(r, op, old.op);
    if (repeats && !tn_reads_are_unchanged(r->subject, op, old.time)) {
        tn_remark_on_change(r->subject, op, "merged with an earlier one");
        repeats = false;
    }
    if (!repeats || reads)
        learn(r, slot, (Fact){.op = repeats ? old.op : op});
    if (repeats)
        replace_op(r, op, old.op);
}

static uint64_t access_key(const Footprint *place)
{
    uint64_t hash = hash_mix(pair_key(place->view->base.index, place->range.start.sum),
                             pointer_key(place->type));
    hash = hash_mix(hash_mix(hash, pointer_key(place_shape(place))), pointer_key(place->spread));
    return hash_mix(hash, (uint64_t)place->range.start.number);
}

static uint64_t fill_key(const View *view)
{
    return hash_mix(0, pointer_key(view));
}

/* The latest fact about the place: its own, or that of a fill of a view around it. */
static Fact latest_fact(Reuser *r, const Footprint *place)
{
    Fact best = r->facts.at[*slot_for(r, access_key(place))];
    if (!best.place || !tn_places_are_same(best.place, place))
        best = (Fact){0};
    const View *view = place->within_view && r->knows_fills ? place->view : NULL;
    for (uint32_t i = 0; view && i < MAX_VIEWS_AROUND; i++, view = view->around) {
        Fact fill = r->facts.at[*slot_for(r, fill_key(view))];
        if (fill.place && fill.time > best.time && tn_place_covers(fill.place, place) &&
            value_type(r->unit, fill.value) == place->type)
            best = fill;
    }
    return best;
}

static void reuse_load(Reuser *r, OpId op, uint32_t access, ValueId loaded)
{
    const Footprint *place = tn_access_place(r->subject->aliasing, access);
    Fact known = latest_fact(r, place);
    bool is_known = known.place && is_usable(r, known.value);
    if (is_known && !tn_unchanged_since(r->subject->contents, access, known.time)) {
        tn_remark_on_change(r->subject, op, "replaced by an earlier value");
        is_known = false;
    }
    learn(r, slot_for(r, access_key(place)),
          (Fact){.place = place, .value = is_known ? known.value : loaded});
    if (is_known) {
        tn_value_replace_uses(r->unit, loaded, known.value);
        erase(r, op);
    }
}

static void reuse_store(Reuser *r, OpId op, uint32_t access, ValueId stored)
{
    const Footprint *place = tn_access_place(r->subject->aliasing, access);
    Fact known = latest_fact(r, place);
    learn(r, slot_for(r, access_key(place)), (Fact){.place = place, .value = stored});
    if (SAME(known.value, stored) && tn_unchanged_since(r->subject->contents, access, known.time))
        erase(r, op);
}

/* False unless the op is an access, and nothing more. */
static bool reuse_access(Reuser *r, OpId op)
{
    Span accesses = op_accesses(r->subject, op);
    OpAccess access = accesses.count == 1 ? tn_access_of(r->unit, op) : (OpAccess){0};
    if (!access.kind || access_at(r->subject->aliasing, accesses.first)->reach != REACH_VALUE ||
        op_result_count(r->unit, op) != (access.kind == ACCESS_LOAD) ||
        (access.kind != ACCESS_FILL && op_region_count(r->unit, op)) ||
        op_has_trait(r->unit, op, TRAIT_TERMINATOR | TRAIT_ANCHORED))
        return false;
    if (access.kind == ACCESS_LOAD) {
        reuse_load(r, op, accesses.first, access.value);
    } else if (access.kind == ACCESS_STORE) {
        reuse_store(r, op, accesses.first, access.value);
    } else {
        const Footprint *place = tn_access_place(r->subject->aliasing, accesses.first);
        r->knows_fills = true;
        learn(r, slot_for(r, fill_key(tn_widest_same_view(place->view))),
              (Fact){.place = place, .value = access.value});
    }
    return true;
}

/* Bodies are compared once they are simplified, so an op's body goes before the op. */
static void merge_in_bodies(Reuser *r, OpId op)
{
    const Unit *u = r->unit;
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        BlockId body = op_entry_block(u, op, i);
        for (OpId next = EXISTS(body) ? block_at(u, body)->first : (OpId){0}; EXISTS(next);) {
            OpId inner = next;
            next = op_at(u, inner)->next;
            r->time = r->subject->flow->op_times[inner.index];
            if (tn_op_is_repeatable(r->subject, inner))
                merge_op(r, inner);
        }
    }
}

static void visit_op(Reuser *r, OpId op, uint32_t time)
{
    r->time = time;
    if (reuse_access(r, op) || !r->merges_ops || !tn_op_is_repeatable(r->subject, op))
        return;
    merge_in_bodies(r, op);
    r->time = time;
    merge_op(r, op);
}

static uint32_t reuse(const Subject *subject, bool merges_ops)
{
    const Flow *flow = subject->flow;
    Unit *u = subject->unit;
    Reuser r = {subject, u, merges_ops,
                .partners = arena_alloc_raw(subject->arena, u->ops.limit * sizeof(OpId)),
                .first_users = ARENA_ARRAY(subject->arena, OpId, u->values.limit)};
    VEC_PUSH(subject->arena, r.facts, (Fact){0});
    const uint32_t *preorder = tn_dominator_preorder(subject->arena, &flow->tree);
    for (uint32_t i = 0; i < flow->tree.reached_count; i++) {
        const Node *node = node_at(flow, preorder[i]);
        for (uint32_t time = node->start + 1; time <= node->end; time++) {
            OpId op = op_at_time(flow, time);
            if (EXISTS(op) && !op_is_erased(u, op))
                visit_op(&r, op, time);
        }
    }
    return r.erased;
}

uint32_t tn_reuse_accesses(const Subject *subject)
{
    return reuse(subject, false);
}

uint32_t tn_reuse_values(const Subject *subject)
{
    return reuse(subject, true);
}
