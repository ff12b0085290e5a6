// RUN: test-ownership
/* The ownership state of one function, and the conventions of what it calls. */
#include "sample.h"

#include "pass/dealloc/ownership.h"
#include "pass/ssa/simplify.h"

static const char PROGRAM[] = "!m = memref<i64>\n"
                              "func.func private @declared() -> !m\n"
                              "func.func private @inferred(%m: !m) -> !m { return %m : !m }\n"
                              "func.func @f(%c: i1, %borrowed: !m) {\n"
                              "  %a = memref.alloc() : !m\n"
                              "  %b = memref.alloc() : !m\n"
                              "  %kept = memref.alloc() : !m\n"
                              "  cf.cond_br %c, ^left, ^right\n"
                              "^left:\n"
                              "  %left = memref.load %b[] : !m\n"
                              "  cf.br ^join(%a, %b : !m, !m)\n"
                              "^right:\n"
                              "  %right = func.call @declared() : () -> !m\n"
                              "  cf.br ^join(%right, %b : !m, !m)\n"
                              "^join(%merged: !m, %moved: !m):\n"
                              "  memref.copy %a, %moved : !m to !m\n"
                              "  memref.copy %kept, %merged : !m to !m\n"
                              "  cf.cond_br %c, ^aside, ^exit\n"
                              "^aside:\n"
                              "  %aside = memref.load %merged[] : !m\n"
                              "  cf.br ^exit\n"
                              "^exit:\n"
                              "  %last = memref.load %merged[] : !m\n"
                              "  %same = func.call @inferred(%borrowed) : (!m) -> !m\n"
                              "  return\n"
                              "}";

typedef struct {
    Sample s;
    Conventions *conventions;
    Ownership *o;
} Bench;

static Bench open_bench(Fixture *f)
{
    Bench b = {sample_of(f, PROGRAM), ARENA_NEW(&f->arena, Conventions), NULL};
    *b.conventions = tn_conventions_start(&f->arena, b.s.module, SIGNATURES_PRIVATE);
    uint32_t function = 0;
    while (b.conventions->program->calls.functions.at[function].body != b.s.u)
        function++;
    b.o = tn_ownership_start(tn_function_model(b.conventions->program, function),
                             &b.conventions->by_function[function]);
    b.s.flow = b.o->model->flow;
    return b;
}

static uint32_t root_named(const Bench *b, const char *name)
{
    return root_of(b->o->model->roots, value_named(&b->s, name));
}

static TermId read_merged(const Bench *b, const char *at)
{
    return tn_ownership_read(b->o, node_named(&b->s, at), root_named(b, "merged"));
}

static Term settled(const Bench *b, TermId term)
{
    tn_variables_resolve(&b->o->variables);
    tn_terms_simplify(&b->o->terms, (TermIds){&term, 1, 1});
    return *term_at(&b->o->terms, term_simplified(&b->o->terms, term));
}

static void arguments_are_not_managed_and_only_merges_of_shared_roots_inherit(void **state)
{
    Bench b = open_bench(*state);
    assert_false(is_managed(b.o, root_named(&b, "borrowed")));
    assert_true(is_managed(b.o, root_named(&b, "a")));
    assert_false(can_inherit(b.o, root_named(&b, "a")));
    assert_true(can_inherit(b.o, root_named(&b, "merged")));
    assert_false(can_inherit(b.o, root_named(&b, "moved")));
}

static void a_root_owns_nothing_until_it_is_reset(void **state)
{
    Bench b = open_bench(*state);
    uint32_t a = root_named(&b, "a"), left = node_named(&b.s, "left");
    assert_true(SAME(tn_ownership_read(b.o, left, a), TERM_FALSE));
    tn_ownership_reset(b.o, node_named(&b.s, "a"), a, TERM_TRUE);
    assert_true(SAME(tn_ownership_read(b.o, left, a), TERM_TRUE));
}

static void joining_adds_a_case_and_resetting_forgets_it(void **state)
{
    Bench b = open_bench(*state);
    uint32_t merged = root_named(&b, "merged"), node = node_named(&b.s, "merged");
    TermId c = tn_term_value(&b.o->terms, value_named(&b.s, "c"));
    tn_ownership_reset(b.o, node, merged, TERM_FALSE);
    tn_ownership_join(b.o, node, merged, c);
    tn_ownership_join(b.o, node, merged, TERM_FALSE);
    assert_true(SAME(read_merged(&b, "merged"), c));
    tn_ownership_join(b.o, node, merged, TERM_TRUE);
    assert_true(SAME(read_merged(&b, "merged"), TERM_TRUE));
    tn_ownership_reset(b.o, node, merged, TERM_FALSE);
    assert_true(SAME(read_merged(&b, "merged"), TERM_FALSE));
}

static void paths_that_disagree_meet_in_a_flag(void **state)
{
    Bench b = open_bench(*state);
    uint32_t merged = root_named(&b, "merged");
    tn_ownership_reset(b.o, node_named(&b.s, "merged"), merged, TERM_FALSE);
    tn_ownership_join(b.o, node_named(&b.s, "aside"), merged, TERM_TRUE);
    Term owned = settled(&b, read_merged(&b, "last"));
    assert_int_equal(owned.kind, TERM_PARAM);
    assert_int_equal(owned.node, node_named(&b.s, "last"));
    TermIds inputs = tn_term_parts(&b.o->terms, term_at(&b.o->terms, owned.merge));
    uint32_t aside = node_at(b.s.flow, node_named(&b.s, "aside"))->slot;
    assert_int_equal(inputs.count, 2);
    assert_true(SAME(inputs.at[aside], TERM_TRUE));
    assert_true(SAME(inputs.at[1 - aside], TERM_FALSE));
}

static void only_what_may_not_be_owned_is_copied(void **state)
{
    Bench b = open_bench(*state);
    OpId load = value_defining_op(b.s.u, value_named(&b.s, "last"));
    TermId c = tn_term_value(&b.o->terms, value_named(&b.s, "c"));
    tn_ownership_require(b.o, (PlannedCopy){.op = load, .owned = TERM_TRUE});
    assert_int_equal(b.o->copies.count, 0);
    tn_ownership_require(b.o, (PlannedCopy){.op = load, .owned = c});
    assert_int_equal(b.o->copies.count, 1);
    assert_true(SAME(b.o->copies.at[0].owned, c));
}

static void the_plan_frees_a_buffer_at_its_last_use(void **state)
{
    Bench b = open_bench(*state);
    tn_ownership_plan(b.o);
    uint32_t count = 0;
    VEC_EACH(const PlannedFree, planned, b.o->frees) {
        if (planned->root == root_named(&b, "merged")) {
            assert_int_equal(planned->time, time_named(&b.s, "last"));
            count++;
        }
    }
    assert_int_equal(count, 1);
}

static const Summary *callee_of(const Bench *b, const char *result)
{
    OpId call = value_defining_op(b->s.u, value_named(&b->s, result));
    return tn_callee_summary(b->conventions->program, b->s.u, call);
}

static void a_declared_callee_keeps_the_abi_and_a_private_one_need_not(void **state)
{
    Bench b = open_bench(*state);
    assert_true(callee_of(&b, "right")->keeps_abi);
    assert_true(callee_of(&b, "right")->is_unseen);
    assert_false(callee_of(&b, "same")->keeps_abi);
    assert_int_equal(callee_of(&b, "same")->argument_count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(arguments_are_not_managed_and_only_merges_of_shared_roots_inherit),
        TEST(a_root_owns_nothing_until_it_is_reset),
        TEST(joining_adds_a_case_and_resetting_forgets_it),
        TEST(paths_that_disagree_meet_in_a_flag),
        TEST(only_what_may_not_be_owned_is_copied),
        TEST(the_plan_frees_a_buffer_at_its_last_use),
        TEST(a_declared_callee_keeps_the_abi_and_a_private_one_need_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
