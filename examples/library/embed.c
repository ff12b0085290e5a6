/* embed.c: has Tenure free a function's buffer, and prints the result. */
#include <tenure.h>

static const char TEXT[] = "func.func @f() {\n %a = memref.alloc() : memref<4xf32>\n return\n}";

static void complain(void *stream, const tn_diagnostic *diagnostic)
{
    fprintf(stream, "line %u: %s\n", diagnostic->line, diagnostic->message);
}

static bool put(void *stream, const char *bytes, size_t size)
{
    return fwrite(bytes, 1, size, stream) == size;
}

int main(void)
{
    tn_context *context = tn_context_create(NULL);
    if (!context)
        return 1;
    tn_context_set_handler(context, complain, stderr);
    tn_module *module;
    tn_pipeline *passes;
    bool failed = tn_module_parse(context, "f.mlir", TEXT, sizeof TEXT - 1, &module) ||
                  tn_pipeline_create(context, &passes) ||
                  tn_pipeline_add(passes, "buffer-deallocation-pipeline", NULL) ||
                  tn_pipeline_run(passes, module) || tn_module_print(module, 0, put, stdout);
    tn_context_destroy(context); /* and the module and the passes with it */
    return failed;
}
