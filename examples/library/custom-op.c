/* An op of your own that takes a buffer over: `channel.send` frees it once it has been sent.
 * Its hook hands over the function's own buffer where that is done with, and otherwise a copy. */
#include <string.h>

#include <tenure.h>

static const char DIALECT[] = "tenure-ops 1\n"
                              "dialect channel\n"
                              "family wire observes poll changes push\n"
                              "op send {\n"
                              "  operand message: memref\n"
                              "  format message attr-dict \":\" type(message)\n"
                              "  reads message\n"
                              "  frees message on heap stage 1\n"
                              "  wire.push anything\n"
                              "}\n";

static const char PROGRAM[] = "func.func @f(%urgent: i1, %borrowed: memref<8xi8>) {\n"
                              "  %own = memref.alloc() : memref<8xi8>\n"
                              "  memref.copy %borrowed, %own : memref<8xi8> to memref<8xi8>\n"
                              "  scf.if %urgent {\n"
                              "    channel.send %own : memref<8xi8>\n"
                              "  }\n"
                              "  channel.send %borrowed : memref<8xi8>\n"
                              "  return\n"
                              "}\n";

static tn_status hand_over(void *user, tn_op send, tn_ownership *state)
{
    (void)user, (void)send;
    tn_condition is_ours = tn_ownership_take(state, 0);
    tn_ownership_copy_unless(state, 0, is_ours);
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
    if (!context)
        return 1;
    tn_context_set_handler(context, show, stderr);
    bool failed = tn_definitions_parse(context, "channel.ops", DIALECT, strlen(DIALECT)) ||
                  tn_context_hook_deallocation(context, "channel.send", hand_over, NULL) ||
                  tn_module_parse(context, "f.mlir", PROGRAM, strlen(PROGRAM), &module) ||
                  tn_pipeline_create(context, &pipeline) ||
                  tn_pipeline_add(pipeline, "buffer-deallocation-pipeline", NULL) ||
                  tn_pipeline_add(pipeline, "verify-memory", "unproved=fail") ||
                  tn_pipeline_run(pipeline, module) || tn_module_print(module, 0, write_to, stdout);
    tn_context_destroy(context);
    return failed;
}
