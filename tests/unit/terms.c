// RUN: test-terms
/* Simplifying a term keeps its meaning. */
#include "sample.h"

#include "pass/ssa/simplify.h"

enum { INPUTS = 4, ROUNDS = 200, CHOICES = 24 };

static const char PROGRAM[] = "func.func @f(%a: i1, %b: i1, %c: i1, %d: i1) { return }";
static const char *const NAMES[INPUTS] = {"a", "b", "c", "d"};

/* Bit N is the term's value when the inputs are the bits of N. */
typedef uint16_t TruthTable;

static TruthTable input_table(const Sample *s, ValueId value)
{
    static const TruthTable TABLES[INPUTS] = {0xAAAA, 0xCCCC, 0xF0F0, 0xFF00};
    for (int i = 0; i < INPUTS; i++)
        if (SAME(value, value_named(s, NAMES[i])))
            return TABLES[i];
    fail_msg("a term holds a value that is no input");
    return 0;
}

static TruthTable evaluate(const Sample *s, const Terms *terms, TermId id)
{
    const Term *term = term_at(terms, id);
    if (term_is_constant(id))
        return SAME(id, TERM_TRUE) ? UINT16_MAX : 0;
    if (term->kind == TERM_VALUE)
        return input_table(s, term->value);
    assert_int_equal(term->kind, TERM_CHOICE);
    TruthTable condition = evaluate(s, terms, term->operands[0]);
    return (condition & evaluate(s, terms, term->operands[1])) |
           (~condition & evaluate(s, terms, term->operands[2]));
}

static TermIds random_terms(Fixture *f, const Sample *s, Terms *terms)
{
    TermIds made = {0};
    VEC_PUSH(&f->arena, made, TERM_FALSE);
    VEC_PUSH(&f->arena, made, TERM_TRUE);
    for (int i = 0; i < INPUTS; i++)
        VEC_PUSH(&f->arena, made, tn_term_value(terms, value_named(s, NAMES[i])));
    for (int i = 0; i < CHOICES; i++) {
        TermId condition = made.at[random_below(f, made.count)];
        TermId if_true = made.at[random_below(f, made.count)];
        TermId if_false = made.at[random_below(f, made.count)];
        VEC_PUSH(&f->arena, made, tn_term_choice(terms, condition, if_true, if_false));
    }
    return made;
}

static TermId term_not(Terms *terms, TermId a)
{
    return tn_term_choice(terms, a, TERM_FALSE, TERM_TRUE);
}

static void random_terms_keep_their_truth_tables(void **state)
{
    Fixture *f = *state;
    Sample s = sample_of(f, PROGRAM);
    for (int round = 0; round < ROUNDS; round++) {
        Terms terms = tn_terms(&f->arena, s.flow);
        TermIds made = random_terms(f, &s, &terms);
        TruthTable *before = ARENA_ARRAY(&f->arena, TruthTable, made.count);
        for (uint32_t i = 0; i < made.count; i++)
            before[i] = evaluate(&s, &terms, made.at[i]);
        tn_terms_simplify(&terms, made);
        for (uint32_t i = 0; i < made.count; i++)
            assert_int_equal(evaluate(&s, &terms, term_simplified(&terms, made.at[i])), before[i]);
    }
}

static void equal_terms_become_one(void **state)
{
    Fixture *f = *state;
    Sample s = sample_of(f, PROGRAM);
    Terms terms = tn_terms(&f->arena, s.flow);
    TermId a = tn_term_value(&terms, value_named(&s, "a"));
    TermId not_a = term_not(&terms, tn_term_value(&terms, value_named(&s, "a")));
    TermId wanted[] = {a, term_not(&terms, not_a), term_and(&terms, a, not_a),
                       term_or(&terms, a, not_a)};
    tn_terms_simplify(&terms, (TermIds){wanted, COUNT_OF(wanted), COUNT_OF(wanted)});
    assert_true(SAME(term_simplified(&terms, wanted[1]), term_simplified(&terms, a)));
    assert_true(SAME(term_simplified(&terms, wanted[2]), TERM_FALSE));
    assert_true(SAME(term_simplified(&terms, wanted[3]), TERM_TRUE));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(random_terms_keep_their_truth_tables),
        TEST(equal_terms_become_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
