// RUN: test-bdd
/* Each operation is compared with truth tables. Six variables make a table one 64-bit word, in
 * which bit `row` is the value where variable v has bit v of `row`. */
#include "fixture.h"

#include "base/bdd.h"

enum {
    VARIABLES = 6,
    ROWS = 1 << VARIABLES,
    ROUNDS = 500,
    ENOUGH_WORK = 1 << 30,
    ENOUGH_BYTES = 1 << 30
};
enum { EVEN_VARIABLES = 0x15 };

typedef uint64_t Truths;
typedef uint32_t VariableSet;

static bool value_in(Truths table, uint32_t row)
{
    return table >> row & 1;
}

static Truths table_of(const Bdds *all, Bdd set)
{
    Truths table = 0;
    for (uint32_t row = 0; row < ROWS; row++) {
        Bdd at = set;
        while (at > BDD_TRUE) {
            BddNode node = all->nodes.at[at];
            at = row >> node.level & 1 ? node.high : node.low;
        }
        table |= (Truths)at << row;
    }
    return table;
}

static Bdd set_of(Bdds *all, Truths table)
{
    Bdd layer[ROWS];
    for (uint32_t row = 0; row < ROWS; row++)
        layer[row] = value_in(table, row);
    for (uint32_t v = VARIABLES; v-- > 0;)
        for (uint32_t row = 0; row < 1U << v; row++)
            layer[row] =
                tn_bdd_choose(all, tn_bdd_variable(all, v), layer[row | 1U << v], layer[row]);
    return layer[0];
}

static Bdd cube_of(Bdds *all, VariableSet variables)
{
    Bdd cube = BDD_TRUE;
    for (uint32_t v = 0; v < VARIABLES; v++)
        if (variables >> v & 1)
            cube = bdd_and(all, cube, tn_bdd_variable(all, v));
    return cube;
}

static Truths forgetting(Truths table, VariableSet variables)
{
    Truths result = 0;
    for (uint32_t row = 0; row < ROWS; row++)
        for (uint32_t other = 0; other < ROWS; other++)
            if (value_in(table, other) && !((row ^ other) & ~variables))
                result |= (Truths)1 << row;
    return result;
}

/* Of any density, and blind to some variables, so that diagrams skip levels. */
static Truths random_table(Fixture *f, VariableSet unused)
{
    uint32_t density = random_below(f, 9);
    unused |= random_below(f, ROWS) & random_below(f, 2 * ROWS);
    Truths table = 0;
    for (uint32_t row = 0; row < ROWS; row++) {
        bool value = row & unused ? value_in(table, row & ~unused) : random_below(f, 8) < density;
        table |= (Truths)value << row;
    }
    return table;
}

/* The handle must also be the only one for that table. */
static void assert_is(Bdds *all, Bdd set, Truths table)
{
    assert_int_equal(table_of(all, set), table);
    assert_int_equal(set, set_of(all, table));
    assert_false(bdds_are_spent(all));
}

static void connectives_match_their_tables(void **state)
{
    Fixture *f = *state;
    Bdds all = tn_bdds(&f->arena, ENOUGH_WORK, ENOUGH_BYTES);
    for (int round = 0; round < ROUNDS; round++) {
        Truths x = random_table(f, 0), y = random_table(f, 0), z = random_table(f, 0);
        Bdd a = set_of(&all, x), b = set_of(&all, y), c = set_of(&all, z);
        assert_is(&all, tn_bdd_choose(&all, a, b, c), (x & y) | (~x & z));
        assert_is(&all, bdd_and(&all, a, b), x & y);
        assert_is(&all, bdd_or(&all, a, b), x | y);
        assert_is(&all, bdd_not(&all, a), ~x);
        assert_is(&all, bdd_without(&all, a, b), x & ~y);
        assert_is(&all, bdd_same(&all, a, b), ~(x ^ y));
    }
}

static void a_forgotten_variable_may_have_either_value(void **state)
{
    Fixture *f = *state;
    Bdds all = tn_bdds(&f->arena, ENOUGH_WORK, ENOUGH_BYTES);
    for (int round = 0; round < ROUNDS; round++) {
        Truths x = random_table(f, 0), y = random_table(f, 0);
        VariableSet variables = random_below(f, ROWS);
        Bdd a = set_of(&all, x), b = set_of(&all, y), cube = cube_of(&all, variables);
        assert_is(&all, tn_bdd_and_forget(&all, a, b, cube), forgetting(x & y, variables));
        assert_is(&all, tn_bdd_project(&all, a, cube), forgetting(x, ~variables));
    }
}

static void twins_change_places(void **state)
{
    Fixture *f = *state;
    Bdds all = tn_bdds(&f->arena, ENOUGH_WORK, ENOUGH_BYTES);
    for (int round = 0; round < ROUNDS; round++) {
        VariableSet even = random_below(f, ROWS) & EVEN_VARIABLES, odd = even << 1;
        VariableSet tested = random_below(f, ROWS) & even;
        Truths x = random_table(f, tested << 1 | (even & ~tested)), swapped = 0;
        for (uint32_t row = 0; row < ROWS; row++) {
            uint32_t other = (row & ~(even | odd)) | (row & even) << 1 | (row & odd) >> 1;
            swapped |= (Truths)value_in(x, other) << row;
        }
        assert_is(&all, tn_bdd_swap_primed(&all, set_of(&all, x), cube_of(&all, even)), swapped);
    }
}

static void an_image_has_the_primed_values(void **state)
{
    Fixture *f = *state;
    Bdds all = tn_bdds(&f->arena, ENOUGH_WORK, ENOUGH_BYTES);
    for (int round = 0; round < ROUNDS; round++) {
        VariableSet forgotten = random_below(f, ROWS) & EVEN_VARIABLES;
        VariableSet renewed = random_below(f, ROWS) & forgotten;
        Bdd a = set_of(&all, random_table(f, EVEN_VARIABLES << 1));
        Bdd relation = set_of(&all, random_table(f, (EVEN_VARIABLES & ~renewed) << 1));
        Bdd tied = tn_bdd_and_forget(&all, a, relation, cube_of(&all, forgotten));
        assert_is(&all, tn_bdd_image(&all, a, relation, cube_of(&all, forgotten)),
                  table_of(&all, tn_bdd_swap_primed(&all, tied, cube_of(&all, renewed))));
    }
}

static void a_pick_is_one_allowed_assignment(void **state)
{
    Fixture *f = *state;
    Bdds all = tn_bdds(&f->arena, ENOUGH_WORK, ENOUGH_BYTES);
    for (int round = 0; round < ROUNDS; round++) {
        uint32_t count = random_below(f, VARIABLES + 1);
        VariableSet first = (1U << count) - 1;
        Truths x = random_table(f, 0);
        if (!x)
            continue;
        Truths picked = table_of(&all, tn_bdd_pick(&all, set_of(&all, x), cube_of(&all, first)));
        assert_true(picked & x);
        assert_int_equal(picked, forgetting(picked & x, ~first));
        assert_int_equal(__builtin_popcountll(picked), ROWS >> count);
    }
}

static uint32_t reversed(void *user, uint32_t level)
{
    (void)user;
    return VARIABLES - 1 - level;
}

static void a_saved_set_takes_new_meanings_in_another_table(void **state)
{
    Fixture *f = *state;
    Bdds all = tn_bdds(&f->arena, ENOUGH_WORK, ENOUGH_BYTES),
         other = tn_bdds(&f->arena, ENOUGH_WORK, ENOUGH_BYTES);
    int64_t room = ENOUGH_BYTES;
    for (int round = 0; round < ROUNDS; round++) {
        Truths x = random_table(f, 0), y = random_table(f, 0), tables[VARIABLES], expected = 0;
        Bdd meanings[VARIABLES];
        for (uint32_t name = 0; name < VARIABLES; name++)
            meanings[name] = set_of(&other, tables[name] = random_table(f, 0));
        for (uint32_t row = 0; row < ROWS; row++) {
            uint32_t inputs = 0;
            for (uint32_t v = 0; v < VARIABLES; v++)
                inputs |= (uint32_t)value_in(tables[reversed(NULL, v)], row) << v;
            expected |= (Truths)value_in(x, inputs) << row;
        }
        SavedBdd saved = tn_bdd_save(&all, set_of(&all, x), &f->arena, &room, reversed, NULL);
        assert_is(&other, tn_bdd_load(&other, &saved, meanings), expected);
        SavedBdd same = tn_bdd_save(&other, set_of(&other, x), &f->arena, &room, reversed, NULL);
        SavedBdd second = tn_bdd_save(&all, set_of(&all, y), &f->arena, &room, reversed, NULL);
        assert_true(tn_saved_bdds_equal(&saved, &same));
        assert_int_equal(tn_saved_bdds_equal(&saved, &second), x == y);
    }
}

/* That two words are equal takes 2^bits nodes when all of one comes before the other. */
static Bdd words_are_equal(Bdds *all, uint32_t bits)
{
    Bdd equal = BDD_TRUE;
    for (uint32_t i = 0; i < bits; i++)
        equal = bdd_and(all, equal,
                        bdd_same(all, tn_bdd_variable(all, i), tn_bdd_variable(all, bits + i)));
    return equal;
}

static void work_runs_out_before_memory_does(void **state)
{
    enum { BITS = 40, WORK = 10000 };
    Fixture *f = *state;
    Bdds all = tn_bdds(&f->arena, WORK, ENOUGH_BYTES);
    words_are_equal(&all, BITS);
    assert_true(bdds_are_spent(&all));
    assert_in_range(all.nodes.count, 2, 2 * WORK);
}

static void a_table_stays_within_its_bytes(void **state)
{
    enum { BITS = 40, BYTES = 100000 };
    Fixture *f = *state;
    Bdds all = tn_bdds(&f->arena, ENOUGH_WORK, BYTES);
    words_are_equal(&all, BITS);
    assert_true(bdds_are_spent(&all));
    assert_in_range(all.nodes.count * sizeof(BddNode) + all.mask * sizeof(Bdd), 1, BYTES);
}

static void a_set_that_has_no_room_is_not_saved(void **state)
{
    Fixture *f = *state;
    Bdds all = tn_bdds(&f->arena, ENOUGH_WORK, ENOUGH_BYTES);
    int64_t room = 4;
    Bdd equal = words_are_equal(&all, VARIABLES / 2);
    assert_int_equal(tn_bdd_save(&all, equal, &f->arena, &room, reversed, NULL).nodes.count, 0);
    assert_true(bdds_are_spent(&all));
    assert_int_equal(room, 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(connectives_match_their_tables),
        TEST(a_forgotten_variable_may_have_either_value),
        TEST(twins_change_places),
        TEST(an_image_has_the_primed_values),
        TEST(a_pick_is_one_allowed_assignment),
        TEST(a_saved_set_takes_new_meanings_in_another_table),
        TEST(work_runs_out_before_memory_does),
        TEST(a_table_stays_within_its_bytes),
        TEST(a_set_that_has_no_room_is_not_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
