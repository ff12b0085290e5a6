// RUN: test-names
/* Whatever is done to names, the printed text must read back as the same IR. */
#include "host.h"

#include "ir/reshape.h"

/* No op is declared, so each region is a graph, and no order of the ops is invalid. */
static const char SOURCE[] =
    "%top = \"t.top\"() : () -> i32\n"
    "func.func @f(%a: i32) {\n"
    "  \"t.graph\"() ({\n"
    "    %x = \"t.op\"(%a) ({\n"
    "      %x = \"t.op\"(%a) : (i32) -> i32\n"
    "      %0:2 = \"t.op\"(%a) : (i32) -> (i32, i32)\n"
    "    }) : (i32) -> i32\n"
    "    %y:2, %z = \"t.op\"(%a) ({\n"
    "    ^bb0(%0: i32):\n"
    "      %y = \"t.op\"(%a) : (i32) -> i32\n"
    "      %x_0 = \"t.op\"(%a) : (i32) -> i32\n"
    "      builtin.module { %1 = \"t.op\"() : () -> i32  %z = \"t.op\"(%1) : (i32) -> i32 }\n"
    "    }) : (i32) -> (i32, i32, i32)\n"
    "    %1 = \"t.op\"(%a) ({ %0 = \"t.op\"(%a) : (i32) -> i32 }) : (i32) -> i32\n"
    "    \"t.op\"(%a) : (i32) -> i32\n"
    "  }) : () -> ()\n"
    "  return\n"
    "}\n";

typedef struct {
    Fixture *f;
    Unit *u;
    tn_module *module;
} Bench;

static Bench open_bench(Fixture *f, const char *text)
{
    tn_context_set(f->context, TN_ALLOW_UNREGISTERED_DIALECTS, true);
    tn_module *module = parse(f->context, text, TN_OK);
    return (Bench){f, module->module.units.at[2], module};
}

static OpId random_op(const Bench *b)
{
    for (;;) {
        OpId op = {1 + random_below(b->f, b->u->ops.limit - 1)};
        if (text_is(op_def(b->u, op)->name, "t.op"))
            return op;
    }
}

static ValueId random_result(const Bench *b)
{
    OpId op = random_op(b);
    return op_result(b->u, op, random_below(b->f, op_result_count(b->u, op)));
}

static bool is_within(const Unit *u, OpId op, OpId outer)
{
    while (EXISTS(op) && !SAME(op, outer))
        op = op_parent(u, op);
    return EXISTS(op);
}

static void edit_at_random(const Bench *b)
{
    OpId op = random_op(b), other = random_op(b);
    ValueId value = random_result(b), heir = random_result(b);
    Value *node = value_at(b->u, value);
    switch (random_below(b->f, 4)) {
    case 0:
        if (!is_within(b->u, other, op))
            tn_op_move(b->u, op, cursor_before(b->u, other));
        break;
    case 1:
        if (!SAME(value, heir))
            tn_value_take_over(b->u, value, heir);
        break;
    case 2:
        tn_op_add_results(b->u, op, (Types){&b->f->ctx->i32_type, 1, 1});
        break;
    default:
        /* Even a name that is given with a false claim to it must do no harm. */
        if (!node->packed) {
            tn_value_set_name(
                b->u, value,
                (const char *[]){"a", "top", "x", "z", "0", "1"}[random_below(b->f, 6)]);
            node->prefers_name = b->u->edited = true;
        }
    }
}

/* Each op gets an operand that is visible to it, and which may be defined further down. */
static void use_at_random(const Bench *b)
{
    for (int i = 0; i < 12; i++) {
        OpId user = random_op(b);
        ValueId value = random_result(b);
        if (is_within(b->u, op_parent(b->u, user), op_parent(b->u, value_defining_op(b->u, value))))
            tn_op_set_operand(b->u, user, 0, value);
    }
}

/* The place in the text of the op that defines the value, and the value's among its results. */
static size_t identify(tn_op root, tn_value value)
{
    size_t place = 0;
    for (tn_op op = root; TN_EXISTS(op); op = tn_walk_next(root, op))
        for (size_t i = 0; TN_EXISTS(tn_op_result(op, i)); i++, place++)
            if (TN_SAME(tn_op_result(op, i), value))
                return place;
    return SIZE_MAX;
}

static void assert_reads_back(const Bench *b)
{
    Log text = {0};
    OK(tn_module_print(b->module, 0, append, &text));
    tn_module *again = parse(b->f->context, text.text, TN_OK);
    tn_op root = tn_module_root(b->module), new_root = tn_module_root(again);
    for (tn_op op = root, copy = new_root; TN_EXISTS(op);
         op = tn_walk_next(root, op), copy = tn_walk_next(new_root, copy))
        assert_int_equal(identify(root, tn_op_operand(op, 0)),
                         identify(new_root, tn_op_operand(copy, 0)));
    tn_module_destroy(again);
}

static void any_edits_give_text_that_reads_back(void **state)
{
    for (int round = 0; round < 1000; round++) {
        Bench b = open_bench(*state, SOURCE);
        for (int i = 0; i <= round % 8; i++)
            edit_at_random(&b);
        use_at_random(&b);
        assert_reads_back(&b);
        tn_module_destroy(b.module);
    }
}

static void names_that_do_not_clash_survive_an_edit(void **state)
{
    Bench b = open_bench(*state, SOURCE);
    Log before = {0};
    OK(tn_module_print(b.module, 0, append, &before));
    b.u->edited = true;
    const char *inner = strstr(before.text, "module {");
    before.text[inner - before.text] = '\0';
    assert_prints(b.module, 0, before.text);
}

static void a_label_is_not_printed_twice(void **state)
{
    Bench b = open_bench(*state, "func.func @f() { cf.br ^a  ^a: cf.br ^b  ^b: return }");
    block_at(b.u, (BlockId){3})->name = "a";
    b.u->edited = true;
    assert_prints(b.module, 0, "^a:\n  cf.br ^a_0\n^a_0:");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(any_edits_give_text_that_reads_back),
        TEST(names_that_do_not_clash_survive_an_edit),
        TEST(a_label_is_not_printed_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
