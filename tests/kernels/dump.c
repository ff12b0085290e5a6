/* dump.c: `dump-kernels [DEFINITIONS] < FILE` prints a line for each op of a function's first block
 * that has the attribute `show`:
 *
 *     linalg.transpose 4x? | r (d1, d0) once | w (d0, d1) once
 *
 * Ops with the attribute `gone` are erased first, after the model has been built. */
#include <inttypes.h>
#include <stdio.h>

#include "driver/driver.h"
#include "ir/edit.h"
#include "memory/kernel.h"

static void print_operand(const Unit *u, const Kernel *kernel, const KernelOperand *operand)
{
    printf(" | %s%s (", operand->is_read ? "r" : "", operand->is_written ? "w" : "");
    for (uint32_t dim = 0; dim < type_rank(value_type(u, operand->value)); dim++) {
        fputs(dim ? ", " : "", stdout);
        if (operand->loops[dim] >= 0)
            printf("d%d", operand->loops[dim]);
        else
            putchar(operand->loops[dim] == SUBSCRIPT_ZERO ? '0' : '*');
    }
    fputs(operand->is_one_to_one ? ") once" : ")", stdout);
    for (uint32_t i = 0; EXISTS(operand->result) && i < kernel->operands.count; i++)
        if (SAME(operand->result, kernel->operands.at[i].element))
            printf(" = #%u", i);
    if (tn_kernel_counter(u, kernel, operand->result) != NO_NODE)
        printf(" = d%u", tn_kernel_counter(u, kernel, operand->result));
}

static void print_op(Model *model, OpId op)
{
    Kernel kernel;
    printf("%.*s", TEXT_ARG(op_def(model->unit, op)->name));
    if (!tn_kernel_of(model->arena, model, op, &kernel)) {
        puts(" is no kernel");
        return;
    }
    for (uint32_t loop = 0; loop < kernel.loop_count; loop++) {
        putchar(loop ? 'x' : ' ');
        if (kernel.sizes[loop] == DYNAMIC)
            putchar('?');
        else
            printf("%" PRId64, kernel.sizes[loop]);
    }
    VEC_EACH(const KernelOperand, operand, kernel.operands)
        print_operand(model->unit, &kernel, operand);
    putchar('\n');
}

static tn_status print_all(tn_context *context, void *module)
{
    Arena *arena = tn_scratch_open(&context->ctx);
    Program *program = tn_program(arena, &((tn_module *)module)->module, FOR_READING);
    tn_for_each_function(program, NULL, NULL);
    VEC_EACH(const Function, code, program->calls.functions) {
        Model *model = tn_model_build(arena, program, code->body, function_region(code));
        FOR_EACH_OP_IN_UNIT(op, code->body)
            if (tn_op_attr_named(code->body, op, "gone"))
                tn_op_erase(code->body, op);
        FOR_EACH_OP(op, code->body, op_entry_block(code->unit, code->op, 0))
            if (tn_op_attr_named(code->body, op, "show"))
                print_op(model, op);
    }
    tn_scratch_close(&context->ctx, arena);
    return TN_OK;
}

static bool load(tn_context *context, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return false;
    tn_status status = tn_definitions_read(context, path, file);
    return !fclose(file) && status == TN_OK;
}

int main(int argc, char **argv)
{
    tn_context *context = tn_context_create(NULL);
    tn_module *module = NULL;
    bool ok = (argc < 2 || load(context, argv[1])) &&
              tn_module_read(context, "<stdin>", stdin, &module) == TN_OK &&
              tn_guarded(context, print_all, module) == TN_OK;
    tn_context_destroy(context);
    return !ok;
}
