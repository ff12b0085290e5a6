/* pipeline_text.c: reads a pipeline in mlir-opt's notation.
 *     pipeline ::= anchor '(' list? ')'
 *     list ::= (pipeline | pass ('{' options '}')?) (',' list)? */
#include "driver/pipeline.h"

enum { MAX_ANCHORS = 64 };

typedef struct {
    tn_pipeline *pipeline;
    const char *start, *at;
    Text names[MAX_ANCHORS];
    uint32_t depth;
} PipelineText;

static bool accept(PipelineText *t, char c)
{
    t->at += strspn(t->at, BLANKS);
    bool found = *t->at == c;
    t->at += found && c;
    return found;
}

static tn_status expected(const PipelineText *t, const char *what)
{
    return tn_refuse(t->pipeline->owned.context, "expected %s at character %zu of the pipeline",
                     what, (size_t)(t->at - t->start) + 1);
}

static tn_status read_item(PipelineText *t);

static tn_status read_nested(PipelineText *t, Text anchor)
{
    if (t->depth == MAX_ANCHORS)
        return expected(t, "less nesting");
    if (accept(t, ')'))
        return TN_OK;
    t->names[t->depth++] = anchor;
    tn_status status = TN_OK;
    do
        status = read_item(t);
    while (status == TN_OK && accept(t, ','));
    t->depth--;
    return status != TN_OK || accept(t, ')') ? status : expected(t, "',' or ')'");
}

static tn_status read_item(PipelineText *t)
{
    t->at += strspn(t->at, BLANKS);
    Text name = {t->at, strcspn(t->at, BLANKS "(){},")}, options = {0};
    t->at += name.size;
    if (!name.size)
        return expected(t, "the name of a pass or of an op");
    if (accept(t, '('))
        return read_nested(t, name);
    if (!t->depth)
        return tn_refuse(
            t->pipeline->owned.context,
            "a pipeline starts with the op that it runs on, as in 'builtin.module(%.*s)'",
            TEXT_ARG(name));
    if (accept(t, '{')) {
        options = (Text){t->at, tn_options_span(t->at, "}")};
        t->at += options.size;
        if (!accept(t, '}'))
            return expected(t, "'}'");
    }
    return tn_pipeline_append(t->pipeline, name, options, (Anchors){t->names, t->depth, t->depth});
}

static tn_status read_pipeline(tn_context *context, void *data)
{
    (void)context;
    PipelineText *t = data;
    tn_status status = accept(t, '\0') ? TN_OK : read_item(t);
    return status != TN_OK || accept(t, '\0') ? status : expected(t, "the end");
}

tn_status tn_pipeline_parse(tn_pipeline *pipeline, const char *text)
{
    uint32_t before = pipeline->steps.count;
    tn_status status = tn_guarded(pipeline->owned.context, read_pipeline,
                                  &(PipelineText){pipeline, text, .at = text});
    if (status != TN_OK)
        pipeline->steps.count = before;
    return status;
}
