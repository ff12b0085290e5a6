// RUN: test-edit
/* Use lists and the order of ops must be right after every edit. */
#include "fixture.h"

#include "ir/clone.h"
#include "ir/verify.h"
#include "text/printer.h"

enum { MAX_OPS = 48, EDITS = 4000 };

/* A block of a real function, and the ops that the test has put in it, in order. */
typedef struct {
    Fixture *f;
    Module *module;
    Unit *u;
    BlockId block;
    OpId ops[MAX_OPS];
    uint32_t count;
} Bench;

static Bench open_function(Fixture *f, const char *text)
{
    tn_module *handle = NULL;
    assert_int_equal(tn_module_parse(f->context, "test", text, strlen(text), &handle), TN_OK);
    Module *module = &handle->module;
    Unit *u = VEC_LAST(module->units);
    return (Bench){f, module, u, op_entry_block(u->parent, u->owner, 0), {{0}}, 0};
}

static Bench open_empty_function(Fixture *f)
{
    Bench b = open_function(f, "func.func @f(%a: i32) { return }");
    tn_op_erase(b.u, block_at(b.u, b.block)->first);
    return b;
}

static uint32_t use_count(const Unit *u, ValueId value)
{
    uint32_t count = 0;
    FOR_EACH_USE(use, u, value) {
        assert_true(EXISTS(op_at(u, use->user)->block));
        assert_true(SAME(op_operand(u, use->user, use_operand_index(u, use)), value));
        count++;
    }
    return count;
}

static void check_uses(const Bench *b)
{
    ArenaMark mark = arena_mark(&b->f->arena);
    uint32_t *wanted = ARENA_ARRAY(&b->f->arena, uint32_t, b->u->values.limit);
    FOR_EACH_OP_IN_UNIT(op, b->u)
        for (uint32_t i = 0; i < op_operand_count(b->u, op); i++)
            wanted[op_operand(b->u, op, i).index]++;
    for (uint32_t value = 1; value < b->u->values.limit; value++)
        assert_int_equal(use_count(b->u, (ValueId){value}), wanted[value]);
    tn_arena_release(&b->f->arena, mark);
}

static void check_order(const Bench *b)
{
    uint32_t seen = 0;
    OpId previous = {0};
    FOR_EACH_OP(op, b->u, b->block) {
        assert_true(SAME(op, b->ops[seen++]));
        assert_true(SAME(op_at(b->u, op)->previous, previous));
        if (EXISTS(previous))
            assert_true(tn_op_precedes(b->u, previous, op) && !tn_op_precedes(b->u, op, previous));
        previous = op;
    }
    assert_int_equal(seen, b->count);
    assert_true(SAME(block_at(b->u, b->block)->last, previous));
}

static ValueId random_value(Bench *b)
{
    uint32_t place = random_below(b->f, b->count + 1);
    return place < b->count ? op_result(b->u, b->ops[place], 0) : block_argument(b->u, b->block, 0);
}

static void insert_at(Bench *b, uint32_t place)
{
    ValueId operands[] = {random_value(b), random_value(b)};
    const Type *type = b->f->ctx->i32_type;
    OpSpec spec = {.def = tn_registry_any_op(context_registry(b->f->ctx), text_of("my.op")),
                   .operands = {operands, 2, 2},
                   .results = {&type, 1, 1}};
    OpId op = tn_op_new(b->u, &spec);
    tn_op_insert(b->u, op,
                 place < b->count ? cursor_before(b->u, b->ops[place]) : cursor_at_end(b->block));
    memmove(&b->ops[place + 1], &b->ops[place], (b->count++ - place) * sizeof(OpId));
    b->ops[place] = op;
}

static void erase_at(Bench *b, uint32_t place)
{
    ValueId result = op_result(b->u, b->ops[place], 0), heir = block_argument(b->u, b->block, 0);
    uint32_t uses = use_count(b->u, result) + use_count(b->u, heir);
    tn_value_replace_uses(b->u, result, heir);
    assert_int_equal(use_count(b->u, heir), uses);
    tn_op_erase(b->u, b->ops[place]);
    memmove(&b->ops[place], &b->ops[place + 1], (--b->count - place) * sizeof(OpId));
}

static void random_edits_keep_uses_and_order(void **state)
{
    Bench b = open_empty_function(*state);
    for (int i = 0; i < EDITS; i++) {
        uint32_t kind = b.count ? random_below(b.f, 4) : 0, place = random_below(b.f, b.count);
        if (kind < 2 && b.count < MAX_OPS)
            insert_at(&b, place + kind);
        else if (kind == 2)
            tn_op_set_operand(b.u, b.ops[place], place % 2, random_value(&b));
        else
            erase_at(&b, place);
        check_uses(&b);
        check_order(&b);
    }
}

static void order_survives_a_gap_running_out(void **state)
{
    Bench b = open_empty_function(*state);
    while (b.count < MAX_OPS)
        insert_at(&b, b.count / 2);
    check_order(&b);
}

static void erasing_an_op_drops_the_uses_inside_it(void **state)
{
    Bench b = open_function(*state, "func.func @f(%c: i1) {\n"
                                    "  scf.if %c { scf.if %c { cf.assert %c, \"no\" } }\n"
                                    "  return\n"
                                    "}");
    ValueId condition = block_argument(b.u, b.block, 0);
    assert_int_equal(use_count(b.u, condition), 3);
    tn_op_erase(b.u, block_at(b.u, b.block)->first);
    assert_false(value_is_used(b.u, condition));
    assert_true(tn_verify(b.f->ctx, b.module, tn_spell));
}

static void a_clone_uses_what_the_map_gives(void **state)
{
    Bench b = open_function(*state, "func.func @f(%c: i1, %d: i1) {\n"
                                    "  scf.if %c { %e = arith.xori %c, %d : i1\n"
                                    "              cf.assert %e, \"no\" }\n"
                                    "  return\n"
                                    "}");
    ValueId c = block_argument(b.u, b.block, 0), d = block_argument(b.u, b.block, 1);
    OpId op = block_at(b.u, b.block)->first;
    ValueId e = op_result(b.u, block_at(b.u, op_entry_block(b.u, op, 0))->first, 0);
    ValueMap map = {.arena = &b.f->arena};
    value_map_set(&map, c, d);
    tn_op_insert(b.u, tn_op_clone(b.u, b.u, op, &map), cursor_after(b.u, op));
    assert_int_equal(use_count(b.u, c), 2);
    assert_int_equal(use_count(b.u, d), 4);
    assert_false(SAME(value_map_get(&map, e), e));
    assert_int_equal(use_count(b.u, value_map_get(&map, e)), 1);
    check_uses(&b);
    assert_true(tn_verify(b.f->ctx, b.module, tn_spell));
}

static void added_results_leave_the_old_ones_in_place(void **state)
{
    Bench b = open_empty_function(*state);
    insert_at(&b, 0);
    OpId op = b.ops[0];
    ValueId first = op_result(b.u, op, 0);
    for (uint32_t place = 1; place < 6; place++) {
        const Type *type = tn_integer_type(b.f->ctx, place);
        tn_op_add_results(b.u, op, (Types){&type, 1, 1});
    }
    assert_int_equal(op_result_count(b.u, op), 6);
    assert_true(SAME(op_result(b.u, op, 0), first));
    for (uint32_t place = 1; place < 6; place++) {
        assert_int_equal(op_result_type(b.u, op, place)->number, place);
        assert_true(SAME(value_defining_op(b.u, op_result(b.u, op, place)), op));
    }
}

static void successors_take_new_operands(void **state)
{
    Bench b = open_function(*state, "func.func @f(%n: i32) {\n"
                                    "  cf.switch %n : i32, [default: ^a, 1: ^b, 2: ^a]\n"
                                    "^a: return\n"
                                    "^b: return\n"
                                    "}");
    OpId branch = block_at(b.u, b.block)->last;
    ValueId n = block_argument(b.u, b.block, 0);
    tn_block_add_argument(b.u, op_successor(b.u, branch, 0), b.f->ctx->i32_type);
    assert_false(tn_verify(b.f->ctx, b.module, tn_spell));
    tn_op_set_successor_operands(b.u, branch, (ValueIds[]){{&n, 1, 1}, {0}, {&n, 1, 1}});
    assert_true(tn_verify(b.f->ctx, b.module, tn_spell));
    assert_int_equal(use_count(b.u, n), 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(random_edits_keep_uses_and_order),          TEST(order_survives_a_gap_running_out),
        TEST(erasing_an_op_drops_the_uses_inside_it),    TEST(a_clone_uses_what_the_map_gives),
        TEST(added_results_leave_the_old_ones_in_place), TEST(successors_take_new_operands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
