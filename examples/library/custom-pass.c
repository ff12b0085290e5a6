/* A pass of your own: it aligns each buffer that a loop uses, before Tenure frees them. */
#include <string.h>

#include <tenure.h>

static const char PROGRAM[] = "func.func @f(%n: index, %x: f32) {\n"
                              "  %c0 = arith.constant 0 : index\n"
                              "  %c1 = arith.constant 1 : index\n"
                              "  %looped = memref.alloc() : memref<4096xf32>\n"
                              "  %once = memref.alloc() : memref<4096xf32>\n"
                              "  memref.store %x, %once[%c0] : memref<4096xf32>\n"
                              "  scf.for %i = %c0 to %n step %c1 {\n"
                              "    memref.store %x, %looped[%i] : memref<4096xf32>\n"
                              "  }\n"
                              "  return\n"
                              "}\n";

static bool is_named(tn_op op, const char *name)
{
    return TN_EXISTS(op) && strcmp(tn_op_name(op), name) == 0;
}

static bool is_used_in_a_loop(tn_value buffer)
{
    for (tn_use use = tn_value_first_use(buffer); TN_EXISTS(use.op); use = tn_use_next(use))
        if (is_named(tn_block_op(tn_op_block(use.op)), "scf.for"))
            return true;
    return false;
}

static tn_status align_buffers(void *context, tn_module *module, tn_op function,
                               const char *options)
{
    (void)module, (void)options;
    const tn_type *i64 = NULL;
    const tn_attr *alignment = NULL;
    tn_status status = tn_attr_make(context, &(tn_attr_parts){TN_INTEGER_TYPE, .number = 64}, &i64);
    if (status == TN_OK)
        status =
            tn_attr_make(context, &(tn_attr_parts){TN_INTEGER_ATTR, 128, .type = i64}, &alignment);
    for (tn_op op = function; status == TN_OK && TN_EXISTS(op); op = tn_walk_next(function, op))
        if (is_named(op, "memref.alloc") && is_used_in_a_loop(tn_op_result(op, 0)))
            status = tn_edit_set_attr(op, "alignment", alignment);
    return status;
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
    if (!context)
        return 1;
    tn_context_set_handler(context, show, stderr);
    bool failed =
        tn_context_add_pass(context, "align-buffers", align_buffers, context) ||
        tn_module_parse(context, "f.mlir", PROGRAM, strlen(PROGRAM), &module) ||
        tn_pipeline_create(context, &pipeline) ||
        tn_pipeline_parse(
            pipeline, "builtin.module(func.func(align-buffers),buffer-deallocation-pipeline)") ||
        tn_pipeline_run(pipeline, module) || tn_module_print(module, 0, write_to, stdout);
    tn_context_destroy(context);
    return failed;
}
