// RUN: test-variables
/* The SSA builder carries a variable through loops and out of regions, and only where it must. */
#include "sample.h"

#include "analysis/variables.h"
#include "ir/verify.h"
#include "pass/ssa/emit.h"
#include "text/printer.h"

static const char PROGRAM[] = "func.func @f(%n: index, %initial: index) {\n"
                              "  scf.for %i = %n to %n step %n {\n"
                              "    %next = arith.addi %i, %n : index\n"
                              "  }\n"
                              "  %between = arith.addi %n, %n : index\n"
                              "  scf.execute_region {\n"
                              "    %hidden = arith.addi %n, %n : index\n"
                              "    scf.yield\n"
                              "  }\n"
                              "  %last = arith.addi %n, %n : index\n"
                              "  return\n"
                              "}";

/* A variable starts as %initial, and is set to `written` at the value `writer`. Returns the value
 * that a read at `reader` gives, once that is in the IR. */
static ValueId read_after_write(Fixture *f, const Sample *s, const char *writer,
                                const char *written, const char *reader)
{
    Terms terms = tn_terms(&f->arena, s->flow);
    Variables vars = {.terms = &terms, .arena = terms.arena};
    uint32_t variable = tn_variable_declare(&vars, 0, f->ctx->index_type);
    tn_variable_write(&vars, 0, variable, tn_term_value(&terms, value_named(s, "initial")));
    TermId read = tn_variable_read(&vars, node_named(s, reader), variable);
    tn_variable_write(&vars, node_named(s, writer), variable,
                      tn_term_value(&terms, value_named(s, written)));
    tn_variables_resolve(&vars);
    tn_terms_simplify(&terms, (TermIds){&read, 1, 1});
    Emitter emitter =
        tn_emit_terms(s->u, &terms, (TermIds){&read, 1, 1}, (EmitStyle){.name = "variable"});
    ValueId value = tn_emitted(&emitter, read, node_named(s, reader));
    tn_emit_finish(&emitter);
    assert_true(tn_verify(f->ctx, s->module, tn_spell));
    return value;
}

static void assert_last_operand(const Sample *s, OpId op, const char *name)
{
    ValueId last = op_operand(s->u, op, op_operand_count(s->u, op) - 1);
    assert_int_equal(last.index, value_named(s, name).index);
}

static OpId yield_after(const Sample *s, const char *name)
{
    return op_at(s->u, value_defining_op(s->u, value_named(s, name)))->next;
}

static void a_write_in_a_loop_is_carried_to_its_result(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    ValueId read = read_after_write(*state, &s, "next", "next", "between");
    assert_last_operand(&s, value_defining_op(s.u, read), "initial");
    assert_last_operand(&s, yield_after(&s, "next"), "next");
}

static void a_write_in_a_loop_reaches_the_next_trip(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    ValueId read = read_after_write(*state, &s, "next", "next", "i");
    BlockId body = node_at(s.flow, node_named(&s, "i"))->block;
    assert_int_equal(read.index, block_argument(s.u, body, 1).index);
    assert_last_operand(&s, yield_after(&s, "next"), "next");
}

static void a_loop_that_changes_nothing_carries_nothing(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    ValueId read = read_after_write(*state, &s, "next", "initial", "last");
    assert_int_equal(read.index, value_named(&s, "initial").index);
    assert_int_equal(op_operand_count(s.u, yield_after(&s, "next")), 0);
}

static void a_hidden_value_is_yielded_out_of_its_region(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    ValueId read = read_after_write(*state, &s, "hidden", "hidden", "last");
    assert_true(text_is(op_def(s.u, value_defining_op(s.u, read))->name, "scf.execute_region"));
    assert_last_operand(&s, yield_after(&s, "hidden"), "hidden");
}

static void a_visible_value_needs_no_yield(void **state)
{
    Sample s = sample_of(*state, PROGRAM);
    ValueId read = read_after_write(*state, &s, "hidden", "between", "last");
    assert_int_equal(read.index, value_named(&s, "between").index);
    assert_int_equal(op_operand_count(s.u, yield_after(&s, "hidden")), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_write_in_a_loop_is_carried_to_its_result),
        TEST(a_write_in_a_loop_reaches_the_next_trip),
        TEST(a_loop_that_changes_nothing_carries_nothing),
        TEST(a_hidden_value_is_yielded_out_of_its_region),
        TEST(a_visible_value_needs_no_yield),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
