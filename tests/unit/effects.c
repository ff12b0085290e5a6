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

static const char DEFINITIONS[] = "tenure-ops 1\ndialect toy\n"
                                  "family db observes query changes insert\n"
                                  "resource line in cache\n"
                                  "resource near in heap space 3\n"
                                  "op all {\n"
                                  "  attr table: symbol\n"
                                  "  attr level: i64\n"
                                  "  attr absent: unit\n"
                                  "  result results*\n"
                                  "  region body no-terminator\n"
                                  "  allocates results on heap stage 2\n"
                                  "  writes body(1) whole with level\n"
                                  "  frees anything on heap if absent\n"
                                  "  db.query table with 'rows'\n"
                                  "}\n";

static void an_op_lists_an_instance_for_each_target(void **state)
{
    Fixture *f = *state;
    static const char TEXT[] = "%a, %b = \"toy.all\"() <{table = @t, level = 5}> ({\n"
                               "^body(%x: i1, %y: memref<f32>):\n"
                               "}) : () -> (memref<f32>, memref<f32, 3>)";
    tn_module *handle = NULL;
    assert_int_equal(tn_definitions_parse(f->context, "toy", DEFINITIONS, strlen(DEFINITIONS)),
                     TN_OK);
    assert_int_equal(tn_module_parse(f->context, "test", TEXT, strlen(TEXT), &handle), TN_OK);
    const Unit *u = VEC_LAST(handle->module.units);
    OpId op = block_at(u, op_entry_block(u->parent, u->owner, 0))->first;
    Instances found = {0};
    tn_op_effects(&f->arena, u, op, &found);
    assert_int_equal(found.count, 4);
    assert_true(text_is(found.at[0].resource->name, "heap"));
    assert_true(text_is(found.at[1].resource->name, "near"));
    assert_int_equal(found.at[1].effect->stage, 2);
    assert_true(SAME(found.at[2].value, block_argument(u, op_entry_block(u, op, 0), 1)));
    assert_int_equal(found.at[2].parameters->number, 5);
    assert_ptr_equal(found.at[3].symbol, parsed(f, "@t"));
    assert_true(text_is(found.at[3].effect->verb, "query"));
    assert_int_equal(found.at[3].effect->kind, EFFECT_READ);
    assert_true(text_is(found.at[3].parameters->text, "rows"));
}

static bool overlap(Fixture *f, const char *a, const char *b)
{
    Registry *registry = context_registry(f->ctx);
    return tn_resources_overlap(tn_registry_resource(registry, text_of(a)),
                                b ? tn_registry_resource(registry, text_of(b)) : NULL);
}

static void resources_overlap_along_their_tree(void **state)
{
    Fixture *f = *state;
    assert_int_equal(tn_definitions_parse(f->context, "toy", DEFINITIONS, strlen(DEFINITIONS)),
                     TN_OK);
    assert_true(overlap(f, "heap", "near"));
    assert_true(overlap(f, "near", NULL));
    assert_true(overlap(f, "line", "cache"));
    assert_false(overlap(f, "near", "stack"));
    assert_false(overlap(f, "line", NULL));
    assert_false(overlap(f, "db", NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_output_is_read_only_if_the_body_uses_it),
        TEST(an_op_lists_an_instance_for_each_target),
        TEST(resources_overlap_along_their_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
