// RUN: test-effects
#include "fixture.h"

#include "analysis/effects.h"

/* Whether a linalg.fill whose body yields this value reads its output. */
static bool fill_reads_output(Fixture *f, const char *yielded)
{
    Text text =
        tn_text_format(&f->arena,
                       "func.func @f(%%x: f32, %%m: memref<4xf32>) {\n"
                       "  \"linalg.fill\"(%%x, %%m) <{operandSegmentSizes = array<i32: 1, 1>}> ({\n"
                       "  ^body(%%in: f32, %%out: f32):\n"
                       "    linalg.yield %s : f32\n"
                       "  }) : (f32, memref<4xf32>) -> ()\n"
                       "  return\n"
                       "}",
                       yielded);
    tn_module *handle = NULL;
    assert_int_equal(tn_module_parse(f->context, "test", text.at, text.size, &handle), TN_OK);
    const Unit *u = VEC_LAST(handle->module.units);
    OpId fill = block_at(u, op_entry_block(u->parent, u->owner, 0))->first;
    assert_non_null(tn_effect_on(u, fill, EFFECT_WRITE, operand_port(1)));
    return tn_effect_on(u, fill, EFFECT_READ, operand_port(1));
}

static void an_output_is_read_only_if_the_body_uses_it(void **state)
{
    assert_false(fill_reads_output(*state, "%in"));
    assert_true(fill_reads_output(*state, "%out"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(an_output_is_read_only_if_the_body_uses_it)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
