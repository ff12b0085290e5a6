// RUN: test-api-edits
/* Walking, building and editing IR through tenure.h. */
#include "host.h"

static const char PROGRAM[] = "func.func @f(%c: i1, %x: i32) -> i32 {\n"
                              "  %a = arith.addi %x, %x {mine} : i32\n"
                              "  scf.if %c {\n"
                              "    %b = arith.muli %a, %x : i32\n"
                              "  } else {\n"
                              "    %b = arith.subi %a, %x : i32\n"
                              "  }\n"
                              "  cf.br ^end(%a : i32)\n"
                              "^end(%r: i32):\n"
                              "  return %r : i32\n"
                              "}\n"
                              "func.func private @declared()\n"
                              "func.func @g(%y: i32) {\n"
                              "  return\n"
                              "}\n";

static const tn_op AT_END = {0};

static tn_op add(tn_block block, tn_op_parts parts)
{
    tn_op op;
    OK(tn_edit_add_op(block, AT_END, &parts, &op));
    return op;
}

static void a_walk_follows_the_text_and_stays_in_its_root(void **state)
{
    tn_module *module = parse(((Fixture *)*state)->context, PROGRAM, TN_OK);
    Log names = {0};
    tn_op roots[] = {tn_module_root(module), find_op(module, "scf.if", 0)};
    for (size_t i = 0; i < COUNT_OF(roots); i++)
        for (tn_op op = roots[i]; TN_EXISTS(op); op = tn_walk_next(roots[i], op))
            append(&names, strchr(tn_op_name(op), '.'), strlen(strchr(tn_op_name(op), '.')));
    assert_string_equal(names.text,
                        ".module.func.addi.if.muli.yield.subi.yield.br.return.func.func.return"
                        ".if.muli.yield.subi.yield");
}

static void handles_lead_to_each_other(void **state)
{
    tn_module *module = parse(((Fixture *)*state)->context, PROGRAM, TN_OK);
    tn_op sum = find_op(module, "arith.addi", 0), branch = find_op(module, "cf.br", 0);
    tn_value a = tn_op_result(sum, 0), r = tn_block_argument(tn_op_successor(branch, 0), 0);
    assert_true(TN_SAME(tn_value_op(a), sum) && TN_SAME(tn_op_operand(branch, 0), a));
    assert_true(TN_SAME(tn_value_block(r), tn_block_next(tn_op_block(sum))));
    assert_true(TN_SAME(tn_block_op(tn_op_block(sum)), find_op(module, "func.func", 0)));
    assert_false(TN_EXISTS(tn_value_op(r)) || TN_EXISTS(tn_op_operand(sum, 2)) ||
                 TN_EXISTS(tn_op_result(sum, 1)) || TN_EXISTS(tn_op_successor(sum, 0)) ||
                 TN_EXISTS(tn_op_block(tn_module_root(module))));
    int uses = 0;
    for (tn_use use = tn_value_first_use(a); TN_EXISTS(use.op); use = tn_use_next(use), uses++)
        assert_true(TN_SAME(tn_op_operand(use.op, use.operand), a));
    assert_int_equal(uses, 3);
}

static void attributes_are_listed_set_and_removed(void **state)
{
    tn_context *context = ((Fixture *)*state)->context;
    tn_context_set(context, TN_ALLOW_UNREGISTERED_DIALECTS, true);
    tn_module *module = parse(context,
                              "%m = memref.alloc() {alignment = 8, mine} : memref<i8>\n"
                              "\"my.op\"() <{p = 1}> {d = 2} : () -> ()",
                              TN_OK);
    tn_op alloc = find_op(module, "memref.alloc", 0), mine = find_op(module, "my.op", 0);
    const tn_attr *many = attr_from(context, "64");
    OK(tn_edit_set_attr(alloc, "alignment", many));
    OK(tn_edit_set_attr(alloc, "mine", NULL));
    OK(tn_edit_set_attr(mine, "p", many));
    OK(tn_edit_set_attr(mine, "a", many));
    assert_ptr_equal(tn_op_attr(alloc, "alignment"), many);
    assert_prints(module, 0,
                  "memref.alloc() {alignment = 64 : i64} : memref<i8>\n"
                  "\"my.op\"() <{p = 64 : i64}> {a = 64 : i64, d = 2 : i64}");
    Log names = {0};
    const char *name = NULL;
    size_t size = 0;
    for (size_t i = 0; tn_op_attr_at(mine, i, &name, &size); i++)
        append(&names, name, size);
    for (size_t i = 0; tn_op_attr_at(alloc, i, &name, &size); i++)
        append(&names, name, size);
    assert_string_equal(names.text, "padalignmentoperandSegmentSizes");
}

static void a_function_can_be_built_from_nothing(void **state)
{
    tn_context *context = ((Fixture *)*state)->context;
    tn_module *module = parse(context, "", TN_OK);
    const tn_type *buffer = attr_from(context, "memref<4xf32>");
    tn_op function = add(tn_op_first_block(tn_module_root(module), 0),
                         (tn_op_parts){"func.func", .region_count = 1});
    OK(tn_edit_set_attr(function, "sym_name", attr_from(context, "\"made\"")));
    OK(tn_edit_set_attr(function, "function_type", attr_from(context, "(memref<4xf32>) -> ()")));
    tn_block entry, last;
    tn_value ends[2];
    OK(tn_edit_add_block(function, 0, &entry));
    OK(tn_edit_add_block(function, 0, &last));
    OK(tn_edit_add_argument(entry, buffer, &ends[0]));
    tn_op alloc = add(entry, (tn_op_parts){"memref.alloc", .results = &buffer, .result_count = 1});
    OK(tn_edit_set_attr(alloc, "operandSegmentSizes", attr_from(context, "array<i32: 0, 0>")));
    ends[1] = tn_op_result(alloc, 0);
    add(entry, (tn_op_parts){"cf.br", .successors = &last, .successor_count = 1});
    add(last, (tn_op_parts){"memref.copy", ends, .operand_count = 2});
    add(last, (tn_op_parts){.name = "func.return"});
    OK(run_passes(context, module, "builtin.module(buffer-deallocation-pipeline)"));
    Log text = {0};
    OK(tn_module_print(module, 0, append, &text));
    assert_holds(text.text, "memref.dealloc");
    assert_prints(parse(context, text.text, TN_OK), 0, text.text);
}

static void invalid_ir_is_reported_at_its_next_use_and_can_be_mended(void **state)
{
    Log log = {0};
    tn_context *context = logged_context(state, &log);
    tn_module *module = parse(context, PROGRAM, TN_OK);
    tn_op sum = find_op(module, "arith.addi", 0), product = find_op(module, "arith.muli", 0);
    OK(tn_edit_move(product, tn_op_block(sum), sum));
    REFUSED(log, tn_module_print(module, 0, append, &log),
            "in.mlir:4:10 operand #0 does not dominate");
    REFUSED(log, run_passes(context, module, "builtin.module(cse)"), "does not dominate");
    REFUSED(log, tn_module_check(module, NULL, NULL, &(tn_check_totals){0}), "does not dominate");
    OK(tn_edit_set_operand(product, 0, tn_op_operand(product, 1)));
    OK(tn_module_verify(module));
    OK(tn_edit_replace_uses(tn_op_result(sum, 0), tn_op_result(product, 0)));
    OK(tn_edit_erase(sum));
    Log text = {0};
    OK(tn_module_print(module, 0, append, &text));
    assert_null(strstr(text.text, "addi"));
    parse(context, text.text, TN_OK); /* the two values named %b now share a scope */
}

static void an_edit_that_is_refused_changes_nothing(void **state)
{
    Log log = {0}, before = {0};
    tn_context *context = logged_context(state, &log);
    tn_module *module = parse(context, PROGRAM, TN_OK);
    OK(tn_module_print(module, 0, append, &before));
    tn_op sum = find_op(module, "arith.addi", 0), test = find_op(module, "scf.if", 0), made = sum;
    tn_block block = tn_op_block(sum), far = tn_op_first_block(find_op(module, "func.func", 2), 0);
    tn_value y = tn_block_argument(far, 0);
    const tn_attr *unit = attr_from(context, "unit");
    REFUSED(log, tn_edit_erase(sum), "result #0 is used");
    REFUSED(log, tn_edit_erase(tn_module_root(module)), "the root");
    REFUSED(log, tn_edit_move(test, tn_op_first_block(test, 1), AT_END), "into itself");
    REFUSED(log, tn_edit_move(sum, far, AT_END), "another function");
    REFUSED(log, tn_edit_move(sum, tn_op_first_block(test, 0), test), "not in that block");
    REFUSED(log, tn_edit_set_operand(sum, 0, y), "another function");
    REFUSED(log, tn_edit_set_operand(sum, 2, tn_op_operand(sum, 0)), "no such operand");
    REFUSED(log, tn_edit_replace_uses(tn_op_result(sum, 0), (tn_value){0}), "none");
    REFUSED(log, tn_edit_set_attr(sum, "", unit), "needs a name");
    REFUSED(log, tn_edit_add_block(sum, 0, NULL), "no such region");
    REFUSED(log, tn_edit_add_argument(block, unit, NULL), "needs a type");
    REFUSED(log, tn_edit_add_op(block, sum, &(tn_op_parts){.name = "arith.sum"}, &made),
            "has no op");
    REFUSED(log, tn_edit_add_op(block, sum, &(tn_op_parts){.name = "my.op"}, NULL), "is unknown");
    assert_false(TN_EXISTS(made));
    assert_int_equal(tn_edit_erase(made), TN_INVALID);
    assert_prints(module, 0, before.text);
}

static void an_op_is_not_erased_from_under_a_use(void **state)
{
    Log log = {0};
    tn_module *module = parse(logged_context(state, &log), PROGRAM, TN_OK);
    tn_op test = find_op(module, "scf.if", 0), jump = find_op(module, "cf.br", 0);
    tn_value passed = tn_op_operand(jump, 0);
    OK(tn_edit_set_operand(jump, 0, tn_op_result(find_op(module, "arith.muli", 0), 0)));
    REFUSED(log, tn_edit_erase(test), "used outside it");
    OK(tn_edit_set_operand(jump, 0, passed));
    OK(tn_edit_erase(test));
    OK(tn_module_verify(module));
}

static void what_is_erased_reads_as_none(void **state)
{
    Log log = {0};
    tn_context *context = logged_context(state, &log);
    tn_module *module = parse(context, PROGRAM, TN_OK);
    tn_op product = find_op(module, "arith.muli", 0), sum = find_op(module, "arith.addi", 0);
    tn_block inner = tn_op_block(product), last = tn_op_successor(find_op(module, "cf.br", 0), 0);
    tn_value b = tn_op_result(product, 0), r = tn_block_argument(last, 0),
             x = tn_op_operand(sum, 0);
    OK(run_passes(context, module, "builtin.module(canonicalize)"));
    assert_true(!tn_op_name(product) && !tn_value_type(b) && !tn_value_type(r));
    assert_false(TN_EXISTS(tn_block_op(inner)) || TN_EXISTS(tn_block_op(last)));
    REFUSED(log, tn_edit_set_operand(sum, 0, r), "erased");
    REFUSED(log, tn_edit_move(sum, inner, AT_END), "erased");
    REFUSED(log, tn_edit_erase(product), "erased");
    OK(tn_edit_erase(find_op(module, "func.func", 0)));
    assert_true(!tn_op_name(sum) && !tn_value_type(x));
    OK(run_passes(context, module, "builtin.module(tenure-pipeline)"));
}

static void regions_nest_only_as_deep_as_the_parser_allows(void **state)
{
    Log log = {0};
    tn_module *module = parse(logged_context(state, &log), "", TN_OK);
    tn_block top = tn_op_first_block(tn_module_root(module), 0), block = top;
    tn_op_parts nest = {"scf.execute_region", .region_count = 1};
    for (int depth = 1; depth < MAX_NESTING; depth++)
        OK(tn_edit_add_block(add(block, nest), 0, &block));
    REFUSED(log, tn_edit_add_op(block, AT_END, &nest, NULL), "too deeply");
    OK(tn_edit_add_block(add(top, nest), 0, &block));
    REFUSED(log, tn_edit_move(tn_block_first_op(top), block, AT_END), "too deeply");
}

static tn_op random_op(Fixture *f, const tn_op *ops, uint32_t count)
{
    return ops[random_below(f, count)];
}

static void edit_at_random(Fixture *f, tn_op *ops, uint32_t *count)
{
    tn_op a = random_op(f, ops, *count), b = random_op(f, ops, *count);
    tn_value values[] = {tn_op_result(b, 0), tn_op_operand(b, 0)};
    const tn_type *type = tn_value_type(tn_op_result(a, 0));
    tn_block block = tn_op_block(b);
    switch (random_below(f, 7)) {
    case 0:
        tn_edit_move(a, block, b);
        break;
    case 1:
        tn_edit_erase(a);
        break;
    case 2:
        tn_edit_set_operand(a, random_below(f, 2), values[random_below(f, 2)]);
        break;
    case 3:
        tn_edit_replace_uses(tn_op_result(a, 0), values[random_below(f, 2)]);
        break;
    case 4:
        tn_edit_add_block(a, 0, &block);
        tn_edit_add_argument(block, type, NULL);
        break;
    case 5:
        tn_edit_set_attr(a, random_below(f, 2) ? "function_type" : "sym_name", type);
        break;
    default:
        tn_edit_add_op(block, b,
                       &(tn_op_parts){tn_op_name(a), values, random_below(f, 3), &type,
                                      type != NULL, &block, random_below(f, 8) == 0,
                                      tn_op_region_count(a)},
                       &ops[(*count)++]);
    }
}

static void random_edits_end_in_an_error_or_in_ir_that_can_be_read_back(void **state)
{
    enum { ROUNDS = 600, MOST_EDITS = 3, MOST_OPS = 32 };
    Fixture *f = *state;
    int valid = 0;
    for (int round = 0; round < ROUNDS; round++) {
        tn_module *module = parse(f->context, PROGRAM, TN_OK);
        tn_op ops[MOST_OPS], root = tn_module_root(module);
        uint32_t count = 0;
        for (tn_op op = root; TN_EXISTS(op); op = tn_walk_next(root, op))
            ops[count++] = op;
        for (uint32_t edits = 1 + random_below(f, MOST_EDITS); edits; edits--)
            edit_at_random(f, ops, &count);
        Log text = {0};
        if (tn_module_print(module, 0, append, &text) == TN_OK) {
            tn_module_destroy(parse(f->context, text.text, TN_OK));
            OK(run_passes(f->context, module, "builtin.module(canonicalize,cse)"));
            valid++;
        }
        tn_module_destroy(module);
    }
    assert_in_range(valid, ROUNDS / 10, ROUNDS - ROUNDS / 10);
}

static void a_moved_function_and_the_values_around_it_keep_apart(void **state)
{
    tn_context *context = ((Fixture *)*state)->context;
    tn_module *module = parse(context,
                              "func.func @f(%a: i32) { return }\n"
                              "%a = arith.constant 1 : i32",
                              TN_OK);
    tn_op function = find_op(module, "func.func", 0);
    OK(tn_edit_move(function, tn_op_block(function), AT_END));
    Log printed = {0};
    OK(tn_module_print(module, 0, append, &printed));
    assert_holds(printed.text, "@f(%a_0: i32)");
    parse(context, printed.text, TN_OK);
}

static void a_cloned_function_prints_as_its_original(void **state)
{
    tn_context *context = ((Fixture *)*state)->context;
    tn_module *module = parse(context,
                              "func.func @f(%c: i1 loc(\"a.py\":1:2)) -> i32 {\n"
                              "  cf.br ^first\n"
                              "^second:\n"
                              "  return %pair#1 : i32 loc(\"a.py\":3:4)\n"
                              "^first:\n"
                              "  %one = arith.constant 1 : i32\n"
                              "  %pair:2 = scf.execute_region -> (i32, i32) {\n"
                              "    scf.yield %one, %one : i32, i32\n"
                              "  }\n"
                              "  cf.cond_br %c, ^first, ^second\n"
                              "}",
                              TN_OK);
    Log log = {0}, before = {0}, after = {0};
    logged_context(state, &log);
    OK(tn_module_print(module, TN_PRINT_LOCATIONS, append, &before));
    tn_op function = find_op(module, "func.func", 0), copy;
    OK(tn_edit_clone(function, tn_op_block(function), AT_END, NULL, 0, &copy));
    assert_true(TN_SAME(tn_op_next(function), copy));
    REFUSED(log, tn_module_verify(module), "@f");
    OK(tn_edit_erase(function));
    OK(tn_module_print(module, TN_PRINT_LOCATIONS, append, &after));
    assert_string_equal(after.text, before.text);
}

static void a_clone_takes_substitutes_and_needs_them_in_another_function(void **state)
{
    Log log = {0};
    tn_context *context = logged_context(state, &log);
    tn_module *module = parse(context, PROGRAM, TN_OK), *other = parse(context, PROGRAM, TN_OK);
    tn_op sum = find_op(module, "arith.addi", 0), branch = find_op(module, "cf.br", 0);
    tn_op end = find_op(module, "func.return", 1), copy;
    tn_block g = tn_op_block(end);
    tn_value x = tn_op_operand(sum, 0), y = tn_block_argument(g, 0), a = tn_op_result(sum, 0);
    REFUSED(log, tn_edit_clone(sum, g, end, NULL, 0, &copy), "needs a substitute");
    assert_false(TN_EXISTS(copy));
    REFUSED(log, tn_edit_clone(sum, g, end, &(tn_substitution){x, x}, 1, NULL), "another function");
    REFUSED(log, tn_edit_clone(sum, g, end, &(tn_substitution){y, y}, 1, NULL), "another function");
    REFUSED(log, tn_edit_clone(branch, g, end, &(tn_substitution){a, y}, 1, NULL), "cannot branch");
    REFUSED(log, tn_edit_clone(AT_END, g, end, NULL, 0, NULL), "is none");
    REFUSED(log, tn_edit_clone(find_op(other, "func.return", 1), g, end, NULL, 0, NULL),
            "another module");
    OK(tn_edit_clone(sum, g, end, &(tn_substitution){x, y}, 1, NULL));
    assert_prints(module, 0, "%a = arith.addi %y, %y {mine} : i32");

    OK(tn_edit_clone(find_op(module, "scf.if", 0), tn_op_block(branch), branch,
                     &(tn_substitution){x, a}, 1, NULL));
    assert_prints(module, 0, "arith.subi %a, %x");
    assert_prints(module, 0, "arith.subi %a, %a");
}

static void a_block_is_erased_once_nothing_needs_it(void **state)
{
    Log log = {0};
    tn_module *module = parse(logged_context(state, &log),
                              "func.func @f(%x: i32) -> i32 {\n"
                              "  cf.br ^loop(%x : i32)\n"
                              "^loop(%i: i32):\n"
                              "  %c = arith.trunci %i : i32 to i1\n"
                              "  cf.cond_br %c, ^loop(%i : i32), ^end(%i : i32)\n"
                              "^end(%r: i32):\n"
                              "  return %i : i32\n"
                              "}\n"
                              "func.func @g() { return }",
                              TN_OK);
    tn_op branch = find_op(module, "cf.br", 0), last = find_op(module, "func.return", 0);
    tn_block loop = tn_op_successor(branch, 0), end = tn_op_block(last);
    REFUSED(log, tn_edit_erase_block(loop), "branches to it");
    REFUSED(log, tn_edit_set_successor(branch, 1, end), "no such successor");
    REFUSED(log, tn_edit_set_successor(branch, 0, tn_op_block(find_op(module, "func.return", 1))),
            "another function");
    OK(tn_edit_set_successor(branch, 0, end));
    REFUSED(log, tn_edit_erase_block(loop), "used outside it");
    OK(tn_edit_set_operand(last, 0, tn_block_argument(end, 0)));
    OK(tn_edit_erase_block(loop));
    REFUSED(log, tn_edit_erase_block(loop), "has been erased");
    REFUSED(log, tn_edit_set_successor(branch, 0, loop), "has been erased");
    assert_prints(module, 0, "cf.br ^end(%x : i32)\n^end(%r: i32):");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_walk_follows_the_text_and_stays_in_its_root),
        TEST(handles_lead_to_each_other),
        TEST(attributes_are_listed_set_and_removed),
        TEST(a_function_can_be_built_from_nothing),
        TEST(invalid_ir_is_reported_at_its_next_use_and_can_be_mended),
        TEST(an_edit_that_is_refused_changes_nothing),
        TEST(an_op_is_not_erased_from_under_a_use),
        TEST(a_cloned_function_prints_as_its_original),
        TEST(a_clone_takes_substitutes_and_needs_them_in_another_function),
        TEST(a_block_is_erased_once_nothing_needs_it),
        TEST(what_is_erased_reads_as_none),
        TEST(a_moved_function_and_the_values_around_it_keep_apart),
        TEST(regions_nest_only_as_deep_as_the_parser_allows),
        TEST(random_edits_end_in_an_error_or_in_ir_that_can_be_read_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
