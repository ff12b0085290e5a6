/* bdd.h: sets of truth assignments, as reduced ordered binary decision diagrams (Bryant).
 *
 * A variable is a number, its level, and lower levels are tested first. Each even variable has the
 * next odd one as its *primed* copy, for the value after a step. A *cube* is the conjunction of
 * some variables, and stands for that set of them. Equal sets have equal handles.
 *
 * Work and memory are rationed. Once either is used up every answer is meaningless, and
 * bdds_are_spent says so. Operations recurse once for each variable that their operands test. */
#ifndef TENURE_BASE_BDD_H
#define TENURE_BASE_BDD_H

#include "base/vec.h"

typedef uint32_t Bdd;
enum { BDD_FALSE, BDD_TRUE };

typedef struct {
    uint32_t level;
    Bdd low, high;
} BddNode;

typedef struct {
    Arena *arena;
    VEC(BddNode) nodes;
    Bdd *slots;
    struct BddMemo *memos;
    uint32_t mask, memo_mask; /* one less than the size of each table */
    int64_t work_left, bytes_left;
} Bdds;

Bdds tn_bdds(Arena *arena, int64_t work, int64_t bytes);

static inline bool bdds_are_spent(const Bdds *all)
{
    return all->work_left < 0;
}

/* Counts bytes against the ration, for the table or for what its owner makes along with it. */
static inline void bdds_take_room(Bdds *all, size_t bytes)
{
    all->bytes_left -= (int64_t)bytes;
    if (all->bytes_left < 0)
        all->work_left = -1;
}

Bdd tn_bdd_variable(Bdds *all, uint32_t level);
Bdd tn_bdd_choose(Bdds *all, Bdd condition, Bdd if_true, Bdd if_false);

static inline Bdd bdd_and(Bdds *all, Bdd a, Bdd b)
{
    return tn_bdd_choose(all, a, b, BDD_FALSE);
}

static inline Bdd bdd_or(Bdds *all, Bdd a, Bdd b)
{
    return tn_bdd_choose(all, a, BDD_TRUE, b);
}

static inline Bdd bdd_not(Bdds *all, Bdd a)
{
    return tn_bdd_choose(all, a, BDD_FALSE, BDD_TRUE);
}

static inline Bdd bdd_without(Bdds *all, Bdd a, Bdd b)
{
    return tn_bdd_choose(all, b, BDD_FALSE, a);
}

static inline Bdd bdd_same(Bdds *all, Bdd a, Bdd b)
{
    return tn_bdd_choose(all, a, b, bdd_not(all, b));
}

/* What both allow, for some values of the cube's variables. */
Bdd tn_bdd_and_forget(Bdds *all, Bdd a, Bdd b, Bdd cube);

/* The same, and then each primed variable takes its unprimed one's place, which the cube must have.
 */
Bdd tn_bdd_image(Bdds *all, Bdd a, Bdd relation, Bdd cube);

/* What one set allows, for some values of all variables but the cube's. */
Bdd tn_bdd_project(Bdds *all, Bdd a, Bdd cube);

/* Swaps each variable of the cube with its primed copy. The set must not test both. */
Bdd tn_bdd_swap_primed(Bdds *all, Bdd a, Bdd cube);

/* One assignment to the cube's variables that a nonempty set allows, false where there is a choice.
 * The set may test no other variable before the last of them. */
Bdd tn_bdd_pick(Bdds *all, Bdd a, Bdd cube);

/* A set that outlasts its table. Its nodes refer to earlier ones, the first two are the constants,
 * and each level is a name that the owner gave. */
typedef struct {
    VEC(BddNode) nodes;
    Bdd top;
} SavedBdd;

/* Takes the set's nodes from `*room`. If there are too many it saves nothing, and is spent. */
SavedBdd tn_bdd_save(Bdds *all, Bdd a, Arena *arena, int64_t *room,
                     uint32_t (*name_of)(void *, uint32_t level), void *user);

/* `meanings` has a set for each name. */
Bdd tn_bdd_load(Bdds *all, const SavedBdd *saved, const Bdd *meanings);

bool tn_saved_bdds_equal(const SavedBdd *a, const SavedBdd *b);

#endif
