// RUN: %python %S/../support/run_hooked.py %seeds
/* A filter for run_hooked.py. It scatters ops that take buffers over, deallocates with their hooks,
 * and lowers them to frees. Hooks that are right leave a program that behaves as it did. */
#include <stdlib.h>
#include <string.h>

#include "tenure.h"

static const char DIALECT[] = "tenure-ops 1\n"
                              "dialect channel\n"
                              "op send {\n"
                              "  operand message: any-memref\n"
                              "  reads message\n"
                              "  frees message on heap stage 1\n"
                              "}\n"
                              "op offer {\n"
                              "  operand message: any-memref\n"
                              "  operand takes = i1\n"
                              "  reads message\n"
                              "}\n";

static void must(tn_status status)
{
    if (status != TN_OK)
        exit(1);
}

static bool is_named(tn_op op, const char *name)
{
    return strcmp(tn_op_name(op), name) == 0;
}

static tn_op add(tn_block block, tn_op before, tn_op_parts parts)
{
    tn_op op;
    must(tn_edit_add_op(block, before, &parts, &op));
    return op;
}

/* The last that is computed before the op in its block, or none. */
static tn_value flag_before(tn_op end)
{
    tn_value flag = {0};
    for (tn_op op = tn_block_first_op(tn_op_block(end)); !TN_SAME(op, end); op = tn_op_next(op)) {
        tn_attr_parts type = tn_attr_inspect(tn_value_type(tn_op_result(op, 0)));
        flag = type.kind == TN_INTEGER_TYPE && type.number == 1 ? tn_op_result(op, 0) : flag;
    }
    return flag;
}

static tn_status scatter(void *user, tn_module *module, tn_op root, const char *options)
{
    (void)user, (void)module, (void)options;
    unsigned loads = 0;
    for (tn_op op = root; TN_EXISTS(op); op = tn_walk_next(root, op)) {
        if (!is_named(op, "memref.load") || ++loads % 3 == 0)
            continue;
        tn_value operands[] = {tn_op_operand(op, 0), flag_before(op)};
        bool offers = TN_EXISTS(operands[1]) && loads % 3 == 1;
        add(tn_op_block(op), tn_op_next(op),
            (tn_op_parts){offers ? "channel.offer" : "channel.send", operands,
                          .operand_count = 1U + offers});
    }
    return TN_OK;
}

static tn_status send_or_copy(void *user, tn_op op, tn_ownership *state)
{
    (void)user, (void)op;
    tn_ownership_copy_unless(state, 0, tn_ownership_take(state, 0));
    return TN_OK;
}

static tn_status give_if_wanted(void *user, tn_op op, tn_ownership *state)
{
    (void)user;
    tn_condition wanted = tn_condition_of(state, tn_op_operand(op, 1));
    tn_condition ours = tn_ownership_take(state, 0);
    tn_ownership_pass(state, 1, tn_condition_choose(state, wanted, ours, TN_NEVER));
    tn_ownership_free(state, 0, tn_condition_choose(state, wanted, TN_NEVER, ours));
    return TN_OK;
}

static void lower_to_free(tn_op op)
{
    tn_value message = tn_op_operand(op, 0), flag = tn_op_operand(op, 1);
    tn_block block = tn_op_block(op);
    tn_op before = op;
    if (TN_EXISTS(flag)) {
        tn_op test = add(block, op, (tn_op_parts){"scf.if", &flag, 1, .region_count = 2});
        must(tn_edit_add_block(test, 0, &block));
        before = add(block, (tn_op){0}, (tn_op_parts){.name = "scf.yield"});
    }
    add(block, before, (tn_op_parts){"memref.dealloc", &message, .operand_count = 1});
    must(tn_edit_erase(op));
}

static tn_status lower(void *user, tn_module *module, tn_op root, const char *options)
{
    (void)user, (void)module, (void)options;
    for (tn_op op = root, next; TN_EXISTS(op); op = next) {
        next = tn_walk_next(root, op);
        if (is_named(op, "channel.send") || is_named(op, "channel.offer"))
            lower_to_free(op);
    }
    return TN_OK;
}

static void show(void *stream, const tn_diagnostic *diagnostic)
{
    fprintf(stream, "line %u: %s\n", diagnostic->line, diagnostic->message);
}

static bool write_to(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

int main(void)
{
    tn_context *context = tn_context_create(NULL);
    tn_module *module = NULL;
    tn_pipeline *pipeline = NULL;
    tn_context_set_handler(context, show, stderr);
    must(tn_definitions_parse(context, "channel.ops", DIALECT, strlen(DIALECT)));
    must(tn_context_hook_deallocation(context, "channel.send", send_or_copy, NULL));
    must(tn_context_hook_deallocation(context, "channel.offer", give_if_wanted, NULL));
    must(tn_context_add_pass(context, "scatter", scatter, NULL));
    must(tn_context_add_pass(context, "lower", lower, NULL));
    must(tn_module_read(context, "<stdin>", stdin, &module));
    must(tn_pipeline_create(context, &pipeline));
    must(tn_pipeline_parse(pipeline, "builtin.module(scatter,buffer-deallocation-pipeline,lower)"));
    must(tn_pipeline_run(pipeline, module));
    must(tn_module_print(module, 0, write_to, stdout));
    tn_context_destroy(context);
    return 0;
}
