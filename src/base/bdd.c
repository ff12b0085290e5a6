/* bdd.c: a table of unique nodes, and a lossy memo of results that grows with it at first. No node
 * is ever collected: a table serves one job, and goes with its arena. */
#include "base/bdd.h"

#include "base/map.h"

#include <assert.h>

enum { FIRST_SLOTS = 512, MOST_MEMOS = 1 << 20 };
#define LEAF_LEVEL UINT32_MAX

typedef enum { CHOOSE = 1, AND_FORGET, IMAGE, PROJECT, SWAP_PRIMED } Operation;

typedef struct BddMemo {
    uint32_t operation;
    Bdd a, b, c, result;
} BddMemo;

static uint32_t hash_of(uint32_t a, uint32_t b, uint32_t c)
{
    return (uint32_t)hash_mix(hash_mix(0, pair_key(a, b)), c);
}

static Bdd *slot_for(const Bdds *all, BddNode node)
{
    for (uint32_t at = hash_of(node.level, node.low, node.high);; at++) {
        Bdd *slot = &all->slots[at & all->mask];
        if (!*slot || memcmp(&all->nodes.at[*slot], &node, sizeof node) == 0)
            return slot;
    }
}

static void resize(Bdds *all, uint32_t slot_count)
{
    if (all->slots)
        ARENA_DROP(all->arena, all->slots, all->mask + 1);
    all->mask = slot_count - 1;
    all->slots = ARENA_ARRAY(all->arena, Bdd, slot_count);
    if (slot_count / 2 <= MOST_MEMOS) {
        if (all->memos)
            ARENA_DROP(all->arena, all->memos, all->memo_mask + 1);
        all->memo_mask = slot_count / 2 - 1;
        all->memos = ARENA_ARRAY(all->arena, BddMemo, slot_count / 2);
    }
    for (Bdd node = 2; node < all->nodes.count; node++)
        *slot_for(all, all->nodes.at[node]) = node;
}

Bdds tn_bdds(Arena *arena, int64_t work, int64_t bytes)
{
    Bdds all = {.arena = arena, .work_left = work, .bytes_left = bytes};
    VEC_PUSH(arena, all.nodes, (BddNode){LEAF_LEVEL, BDD_FALSE, BDD_FALSE});
    VEC_PUSH(arena, all.nodes, (BddNode){LEAF_LEVEL, BDD_TRUE, BDD_TRUE});
    resize(&all, FIRST_SLOTS);
    return all;
}

static Bdd node_for(Bdds *all, uint32_t level, Bdd low, Bdd high)
{
    if (low == high)
        return low;
    BddNode node = {level, low, high};
    Bdd *slot = slot_for(all, node);
    if (*slot)
        return *slot;
    /* Both arrays double, so a node may stand for two, and for four slots. */
    bdds_take_room(all, 2 * sizeof node + 4 * sizeof *slot);
    Bdd made = *slot = all->nodes.count;
    VEC_PUSH(all->arena, all->nodes, node);
    if (all->nodes.count > all->mask / 2)
        resize(all, 2 * (all->mask + 1));
    return made;
}

Bdd tn_bdd_variable(Bdds *all, uint32_t level)
{
    return node_for(all, level, BDD_FALSE, BDD_TRUE);
}

static BddMemo *memo_for(const Bdds *all, const BddMemo *key)
{
    return &all->memos[(hash_of(key->a, key->b, key->c) + key->operation) & all->memo_mask];
}

/* True if `result` has been filled in, or if no work is left to find it. */
static bool recall(Bdds *all, BddMemo *key)
{
    const BddMemo *memo = memo_for(all, key);
    if (memo->operation != key->operation || memo->a != key->a || memo->b != key->b ||
        memo->c != key->c)
        return --all->work_left < 0;
    key->result = memo->result;
    return true;
}

static Bdd remember(const Bdds *all, BddMemo key, Bdd result)
{
    key.result = result;
    *memo_for(all, &key) = key;
    return result;
}

static uint32_t level_of(const Bdds *all, Bdd a)
{
    return all->nodes.at[a].level;
}

static uint32_t first_level(const Bdds *all, Bdd a, uint32_t other)
{
    return level_of(all, a) < other ? level_of(all, a) : other;
}

/* The set for each value of the variable at this level. */
static BddNode split(const Bdds *all, Bdd a, uint32_t level)
{
    return level_of(all, a) == level ? all->nodes.at[a] : (BddNode){level, a, a};
}

/* Passes over the variables that come before this level. */
static Bdd cube_from(Bdds *all, Bdd cube, uint32_t level)
{
    for (; cube != BDD_FALSE && level_of(all, cube) < level; all->work_left--)
        cube = all->nodes.at[cube].high;
    return cube;
}

Bdd tn_bdd_choose(Bdds *all, Bdd condition, Bdd if_true, Bdd if_false)
{
    if_true = if_true == condition ? BDD_TRUE : if_true;
    if_false = if_false == condition ? BDD_FALSE : if_false;
    if (condition <= BDD_TRUE || if_true == if_false)
        return condition ? if_true : if_false;
    if (if_true == BDD_TRUE && if_false == BDD_FALSE)
        return condition;
    BddMemo key = {CHOOSE, condition, if_true, if_false, BDD_FALSE};
    if (recall(all, &key))
        return key.result;
    uint32_t level =
        first_level(all, condition, first_level(all, if_true, level_of(all, if_false)));
    BddNode c = split(all, condition, level), t = split(all, if_true, level),
            f = split(all, if_false, level);
    Bdd low = tn_bdd_choose(all, c.low, t.low, f.low);
    return remember(all, key,
                    node_for(all, level, low, tn_bdd_choose(all, c.high, t.high, f.high)));
}

/* With `unprimes`, each primed variable is renamed on the way. That saves the nodes of the primed
 * set, which would never be collected. */
static Bdd and_forget(Bdds *all, Bdd a, Bdd b, Bdd cube, bool unprimes)
{
    if (a == BDD_FALSE || b == BDD_FALSE || (a == BDD_TRUE && b == BDD_TRUE))
        return a && b;
    uint32_t level = first_level(all, a, level_of(all, b));
    uint32_t new_level = unprimes ? level & ~1U : level;
    cube = cube_from(all, cube, new_level);
    assert(new_level == level || level_of(all, cube) == new_level || bdds_are_spent(all));
    if (cube <= BDD_TRUE)
        return bdd_and(all, a, b);
    BddMemo key = {unprimes ? IMAGE : AND_FORGET, a, b, cube, BDD_FALSE};
    if (recall(all, &key))
        return key.result;
    BddNode left = split(all, a, level), right = split(all, b, level);
    Bdd low = and_forget(all, left.low, right.low, cube, unprimes);
    Bdd high = and_forget(all, left.high, right.high, cube, unprimes);
    return remember(all, key,
                    level_of(all, cube) == level ? bdd_or(all, low, high)
                                                 : node_for(all, new_level, low, high));
}

Bdd tn_bdd_and_forget(Bdds *all, Bdd a, Bdd b, Bdd cube)
{
    return and_forget(all, a, b, cube, false);
}

Bdd tn_bdd_image(Bdds *all, Bdd a, Bdd relation, Bdd cube)
{
    return and_forget(all, a, relation, cube, true);
}

Bdd tn_bdd_project(Bdds *all, Bdd a, Bdd cube)
{
    BddNode node = all->nodes.at[a];
    cube = a <= BDD_TRUE ? BDD_TRUE : cube_from(all, cube, node.level);
    if (cube <= BDD_TRUE)
        return a != BDD_FALSE;
    BddMemo key = {PROJECT, a, cube, BDD_FALSE, BDD_FALSE};
    if (recall(all, &key))
        return key.result;
    Bdd low = tn_bdd_project(all, node.low, cube), high = tn_bdd_project(all, node.high, cube);
    return remember(all, key,
                    level_of(all, cube) == node.level ? node_for(all, node.level, low, high)
                                                      : bdd_or(all, low, high));
}

Bdd tn_bdd_swap_primed(Bdds *all, Bdd a, Bdd cube)
{
    BddNode node = all->nodes.at[a];
    cube = a <= BDD_TRUE ? BDD_TRUE : cube_from(all, cube, node.level & ~1U);
    if (cube <= BDD_TRUE)
        return a;
    BddMemo key = {SWAP_PRIMED, a, cube, BDD_FALSE, BDD_FALSE};
    if (recall(all, &key))
        return key.result;
    uint32_t level = node.level ^ (level_of(all, cube) == (node.level & ~1U));
    Bdd low = tn_bdd_swap_primed(all, node.low, cube);
    return remember(all, key, node_for(all, level, low, tn_bdd_swap_primed(all, node.high, cube)));
}

Bdd tn_bdd_pick(Bdds *all, Bdd a, Bdd cube)
{
    if (cube <= BDD_TRUE)
        return BDD_TRUE;
    BddNode variable = all->nodes.at[cube], node = split(all, a, variable.level);
    Bdd rest = tn_bdd_pick(all, node.low ? node.low : node.high, variable.high);
    return node.low ? node_for(all, variable.level, rest, BDD_FALSE)
                    : node_for(all, variable.level, BDD_FALSE, rest);
}

typedef struct {
    Bdds *all;
    uint32_t (*name_of)(void *, uint32_t);
    void *user;
    IndexMap places;
    SavedBdd saved;
} Saver;

static Bdd save_node(Saver *s, Bdd a)
{
    Bdd known = a <= BDD_TRUE ? a : tn_index_map_get(&s->places, a);
    if (known || a == BDD_FALSE)
        return known;
    BddNode node = s->all->nodes.at[a];
    node.level = s->name_of(s->user, node.level);
    node.low = save_node(s, node.low);
    node.high = save_node(s, node.high);
    VEC_PUSH(s->all->arena, s->saved.nodes, node);
    return *tn_index_map_slot(s->all->arena, &s->places, a) = s->saved.nodes.count - 1;
}

SavedBdd tn_bdd_save(Bdds *all, Bdd a, Arena *arena, int64_t *room,
                     uint32_t (*name_of)(void *, uint32_t level), void *user)
{
    if (bdds_are_spent(all))
        return (SavedBdd){0};
    Saver s = {all, name_of, .user = user};
    for (Bdd leaf = 0; a > BDD_TRUE && leaf <= BDD_TRUE; leaf++)
        VEC_PUSH(all->arena, s.saved.nodes, all->nodes.at[leaf]);
    SavedBdd saved = {.top = save_node(&s, a)};
    uint32_t count = s.saved.nodes.count;
    if (count <= *room) {
        *room -= count;
        saved.nodes.at = arena_copy(arena, s.saved.nodes.at, count * sizeof(BddNode));
        saved.nodes.count = saved.nodes.capacity = count;
    } else {
        all->work_left = -1;
        saved.top = BDD_FALSE;
    }
    VEC_DROP(all->arena, s.saved.nodes);
    tn_index_map_drop(all->arena, &s.places);
    return saved;
}

Bdd tn_bdd_load(Bdds *all, const SavedBdd *saved, const Bdd *meanings)
{
    if (saved->top <= BDD_TRUE)
        return saved->top;
    all->work_left -= saved->nodes.count;
    bdds_take_room(all, saved->nodes.count * sizeof(Bdd));
    if (bdds_are_spent(all))
        return BDD_FALSE;
    Bdd *loaded = ARENA_ARRAY(all->arena, Bdd, saved->nodes.count);
    loaded[BDD_TRUE] = BDD_TRUE;
    for (uint32_t i = 2; i < saved->nodes.count; i++) {
        BddNode node = saved->nodes.at[i];
        loaded[i] = tn_bdd_choose(all, meanings[node.level], loaded[node.high], loaded[node.low]);
    }
    return loaded[saved->top];
}

bool tn_saved_bdds_equal(const SavedBdd *a, const SavedBdd *b)
{
    return a->top == b->top && a->nodes.count == b->nodes.count &&
           (!a->nodes.count ||
            memcmp(a->nodes.at, b->nodes.at, a->nodes.count * sizeof(BddNode)) == 0);
}
