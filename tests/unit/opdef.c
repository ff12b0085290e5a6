// RUN: test-opdef
#include "fixture.h"

#include "dialect/builtins.h"

#define HEADER "tenure-ops 1\ndialect toy\n"
#define OP(statements) HEADER "op a {\n" statements "\n}\n"

static const char TOY[] = HEADER "template binary {\n"
                                 "  operand lhs rhs = result\n"
                                 "  result result: integer\n"
                                 "}\n"
                                 "op add mul {\n"
                                 "  use binary\n"
                                 "  is pure commutative\n"
                                 "  format lhs \",\" rhs attr-dict \":\" type(result)\n"
                                 "}\n"
                                 "op move {\n"
                                 "  operand from* to*: memref\n"
                                 "  reads from\n"
                                 "  writes to whole\n"
                                 "}\n";

static bool read_definitions(Fixture *f, Context *ctx, Text text)
{
    Source *source = ARENA_NEW(&f->arena, Source);
    *source = (Source){.name = "toy.ops", .text = tn_text_copy(&f->arena, text)};
    return tn_registry_load(context_registry(ctx), source);
}

static tn_status parse(Fixture *f, const char *text)
{
    tn_module *module = NULL;
    return tn_module_parse(f->context, "test", text, strlen(text), &module);
}

static void every_built_in_file_reads(void **state)
{
    Fixture *f = *state;
    for (size_t i = 0; i < tn_dialect_file_count; i++) {
        const char *name = tn_dialect_files[i].dialect;
        assert_non_null(tn_registry_dialect(context_registry(f->ctx), text_of(name)));
        VEC_EACH(Message, message, f->ctx->diagnostics.messages)
            fail_msg("%s: %s", name, message->text);
    }
}

static void a_definition_gives_structure_and_meaning(void **state)
{
    Fixture *f = *state;
    assert_true(read_definitions(f, f->ctx, text_of(TOY)));
    const OpDef *mul = tn_registry_op(context_registry(f->ctx), text_of("toy.mul"));
    assert_int_equal(tn_def_find(mul, REF_OPERAND, text_of("rhs")), 1);
    assert_true(mul->traits & TRAIT_COMMUTATIVE);

    const OpDef *move = tn_registry_op(context_registry(f->ctx), text_of("toy.move"));
    assert_true(ref_exists(move->operand_segments));
    assert_int_equal(move->effects.count, 2);
    assert_int_equal(move->effects.at[1].kind, EFFECT_WRITE);
    assert_int_equal(move->effects.at[1].target.index, 1);
    assert_true(move->effects.at[1].whole);
}

static void a_definition_gives_syntax_and_type_rules(void **state)
{
    Fixture *f = *state;
    assert_true(read_definitions(f, f->ctx, text_of(TOY)));
    assert_int_equal(parse(f, "%a = toy.add %a, %a : i32"), TN_OK);
    assert_int_equal(parse(f, "%a = toy.add %a, %a : f32"), TN_INVALID);
    assert_int_equal(parse(f, "%a = toy.sub %a, %a : i32"), TN_INVALID);
}

static const struct {
    const char *text;
    uint32_t line;
    const char *message;
} MISTAKES[] = {
    {"", 1, "starts with 'tenure-ops 1'"},
    {"tenure-ops 2\n", 1, "only version 1"},
    {"tenure-ops 1\ndialect memref\nop load {\n}\n", 3, "'memref.load' is already defined"},
    {HEADER "opp a {\n}\n", 3, "unknown statement 'opp'"},
    {HEADER "op a {\n  is pure\n", 3, "never closed"},
    {HEADER "op a {\n}\nop a {\n}\n", 5, "'toy.a' is already defined"},
    {HEADER "enum e \"#toy.e\": x y\n", 3, "put a '$'"},
    {HEADER "enum e i32: x = 1234567890123456789\n", 3, "too large"},
    {OP("  use nothing"), 4, "no template is named 'nothing'"},
    {OP("  is shiny"), 4, "expected a trait"},
    {OP("  operand x: number"), 4, "expected a class of types"},
    {OP("  attr x: colour"), 4, "expected a kind of attribute"},
    {OP("  operand x\n  result x"), 5, "already has a part named 'x'"},
    {OP("  reads x"), 4, "no part named 'x'"},
    {OP("  result x\n  captures x"), 5, "wrong kind of part"},
    {OP("  result x\n  allocates x"), 5, "expected 'on' and a resource"},
    {OP("  result x\n  allocates x on moon"), 5, "no resource is named 'moon'"},
    {OP("  region x*\n  region y"), 5, "only an op's last region may repeat"},
    {OP("  operand x*\n  attr n\n  split x by n"), 6, "required array of integers"},
    {OP("  check nothing()"), 4, "no hook is named 'nothing'"},
    {OP("  format \"open"), 4, "does not end on its line"},
    {OP("  operand x?\n  format (x)?"), 5, "mark with '^'"},
    {OP("  format attr-dict\n  format attr-dict"), 5, "already has a format"},
    {"tenure-ops 1\nop a {\n}\n", 2, "needs 'dialect NAME'"},
    {HEADER "op a { is pure }\n", 3, "'}' on a line of its own"},
    {HEADER "role select toy.a\n", 3, "only for the built-in dialects"},
    {HEADER "extend memref.load {\n}\n", 3, "is built in"},
    {HEADER "extend a {\n}\n", 3, "no op is named 'a'"},
    {OP("") "extend toy.a {\n  result x\n}\n", 7, "'result' cannot stand in an extension"},
    {HEADER "function f {\n  region r\n}\n", 4, "'region' cannot stand in a function"},
    {HEADER "function f {\n  operand x*\n}\n", 3, "take no '?' or '*'"},
    {HEADER "resource device\n", 3, "'device' is already defined"},
    {HEADER "resource r in heap apart\n", 3, "cannot be 'apart'"},
    {HEADER "resource r space 3\n", 3, "add 'in heap'"},
    {HEADER "resource r free toy.a\n", 3, "defined neither in this file nor before it"},
    {HEADER "resource r free memref.copy\n", 3, "must always free one operand"},
    {HEADER "resource r free memref.realloc\n", 3, "requires 'result'"},
    {HEADER "resource r allocate memref.alloc\n", 3, "allocate one result on this resource"},
    {OP("  operand m\n  attr k\n  frees m on heap") "resource r in heap space 1 by k free toy.a\n",
     8, "requires 'k'"},
    {HEADER "resource r copy memref.load\n", 3, "read one operand and write another"},
    {HEADER "family db query\n", 3, "expected 'observes' or 'changes'"},
    {HEADER "family db changes x observes x\n", 3, "'db.x' is already defined"},
    {HEADER "family db changes x\nop a {\n  db.x anything on heap\n}\n", 5, "declared 'in db'"},
    {HEADER "family db changes x\nop a {\n  reads anything on db\n}\n", 5, "takes only its verbs"},
    {OP("  attr s: string\n  reads s"), 5, "must be declared as a 'symbol'"},
    {OP("  reads anything stage -1"), 4, "from 0 to"},
    {OP("  check memref_transfer()"), 4, "only for the built-in dialects"},
    {OP("  operand x\n  check element(x)"), 5, "belongs in a type rule"},
    {OP("  operand x\n  check same_element(x)"), 5, "takes 2 arguments"},
    {OP("  operand x\n  check power_of_two(x)"), 5, "needs an integer attribute"},
    {OP("  operand x y\n  result r\n  view r of x\n  view r of y"), 5, "has two origins"},
    {OP("  operand x*\n  result r\n  view r of x"), 6, "so its view must too"},
    {OP("  operand x?\n  result r\n  loads r from x"), 6, "must be one value here"},
    {OP("  region r\n  flow entry -> r"), 4, "says what follows it"},
    {OP("  region r\n  flow entry -> r\n  flow r -> r"), 3, "must lead to every region"},
    {OP("  operand c\n  region r\n  flow entry -> r exit by c\n  flow r -> exit"), 6,
     "two regions"},
    {OP("  is resize"), 3, "only for the built-in dialects"},
    {OP("  is symbol-table"), 3, "exactly one region"},
    {OP("  attr t: type\n  function t"), 3, "a function is isolated"},
    {OP("  format \"x\""), 3, "one 'attr-dict'"},
    {OP("  operand x = i1\n  format attr-dict"), 4, "one place for 'x'"},
    {OP("  result x\n  format attr-dict"), 4, "'x' needs a rule"},
    {OP("  operand x*\n  attr n: i64[]\n  format mixed(x, n) attr-dict"), 4, "'x' needs a rule"},
    {OP("  attr u: unit\n  format u attr-dict"), 5, "must decide an optional group"},
    {OP("  successor s\n  successor t\n  format t s attr-dict"), 6, "in their order"},
    {OP("  operand v a b\n  stores v to a\n  stores v to b"), 6, "one exact access"},
    {OP("  operand n a b\n  result v\n  loads v from a\n  stores n to b"), 7, "one exact access"},
    {OP("  operand a b c\n  copies a to b\n  copies a to c"), 6, "one exact access"},
    {OP("  operand a b\n  yields a\n  yields b"), 6, "already has 'yields'"},
    {OP("  operand a b\n  signals a") "extend toy.a {\n  signals b\n}\n", 8, "has 'signals'"},
    {OP("  region r\n  flow entry -> r\n  flow entry -> exit"), 6, "already has 'flow entry'"},
    {OP("  reads anything on heap on stack"), 4, "'on' is given twice"},
    {HEADER "resource r in heap space 1 space 2\n", 3, "'space' is given twice"},
    {HEADER "enum e i32: x y x\n", 3, "'x' is already defined"},
    {OP("  operand x\n   result y"), 5, "'result' would name a part"},
    {OP("    operand x\n\tis pure"), 5, "tabs and spaces are mixed"},
    {"tenure-ops 1\rdialect toy\r", 1, "end in CR alone"},
    {OP("  format \xE2\x80\x9C"), 4, "outside ASCII"},
    {OP("\xC2\xA0 is pure"), 4, "outside ASCII"},
    {OP("  operand anything"), 4, "names no part"},
    {OP("  parent for"), 4, "needs its dialect"},
    {OP("  region r ends yield"), 4, "needs its dialect"},
    {OP("  attr n: i64 = \"many\""), 4, "as the generic form does"},
    {OP("  attr s: string = \"plain\""), 4, "as the generic form does"},
    {OP("  region r\n  result x = r"), 5, "has no type to give"},
    {OP("  result x\n  frees x on heap"), 5, "its own op cannot free"},
    {OP("  is loop"), 3, "a loop needs a region"},
    {OP("  operand x\n  locates x as memref.dealloc"), 5, "which it 'shows'"},
    {HEADER "family f changes x\nop a {\n  operand p\n  marks p\n  f.x p\n}\n", 4, "no family"},
    {OP("") "family attr changes x\nextend toy.a {\n  attr n\n}\n", 8, "cannot stand in"},
    {HEADER "enum e i32: x\nop a {\n  attr k: e\n  speculatable-if one_of(k, \"y\")\n}\n", 6,
     "no case 'y'"},
    {OP("  operand x\n  replaceable-if safe_divisor(x)"), 3, "only for a 'function'"},
    {HEADER "resource r in heap\nop a {\n  frees anything on r\n}\n", 5, "'free none'"},
    {HEADER "resource r\nop a {\n  frees anything on r\n}\nresource s in r free memref.dealloc\n",
     7, "'free none'"},
};

static void a_mistake_gives_one_error_on_its_line(void **state)
{
    Fixture *f = *state;
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++) {
        tn_context *context = tn_context_create(NULL);
        assert_false(read_definitions(f, &context->ctx, text_of(MISTAKES[i].text)));
        assert_int_equal(context->ctx.diagnostics.messages.count, 1);
        const Message *error = &context->ctx.diagnostics.messages.at[0];
        assert_holds(error->text, MISTAKES[i].message);
        Place place = tn_source_place(&f->arena, &(LineIndex){0}, error->source, error->offset);
        assert_int_equal(place.line, MISTAKES[i].line);
        tn_context_destroy(context);
    }
}

static void a_refused_file_defines_nothing(void **state)
{
    Fixture *f = *state;
    static const char WRONG[] = HEADER "resource pool\nop add {\n}\nop\n";
    assert_int_equal(tn_definitions_parse(f->context, "a", WRONG, strlen(WRONG)), TN_INVALID);
    assert_int_equal(parse(f, "\"toy.add\"() : () -> ()"), TN_INVALID);
    assert_null(tn_registry_resource(context_registry(f->ctx), text_of("pool")));
    assert_int_equal(tn_definitions_parse(f->context, "b", TOY, strlen(TOY)), TN_OK);
    assert_int_equal(tn_definitions_parse(f->context, "a", WRONG, strlen(WRONG)), TN_INVALID);
    assert_int_equal(parse(f, "%a = toy.add %a, %a : i32"), TN_OK);
}

static void a_file_cut_short_is_read_or_gives_one_error(void **state)
{
    Fixture *f = *state;
    for (size_t size = 0; size < sizeof TOY; size++) {
        tn_context *context = tn_context_create(NULL);
        bool ok = read_definitions(f, &context->ctx, (Text){TOY, size});
        assert_int_equal(context->ctx.diagnostics.messages.count, !ok);
        tn_context_destroy(context);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_built_in_file_reads),
        TEST(a_definition_gives_structure_and_meaning),
        TEST(a_definition_gives_syntax_and_type_rules),
        TEST(a_mistake_gives_one_error_on_its_line),
        TEST(a_refused_file_defines_nothing),
        TEST(a_file_cut_short_is_read_or_gives_one_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
