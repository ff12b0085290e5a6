/* effects.c: writes what each op does as a JSON array, with one object on each line. */
#include "driver/export/sink.h"

typedef struct {
    Sink sink;
    const char *separator; /* It goes before the next object. */
} EffectsArray;

static json_t *effect_object(const tn_effect *effect, json_error_t *error)
{
    return json_pack_ex(error, 0, "{ss ss? ss? ss? ss? si sb}", "verb", effect->verb, "family",
                        effect->family, "target", effect->target, "resource", effect->resource,
                        "parameters", effect->parameters, "stage", (int)effect->stage, "whole",
                        effect->whole);
}

static json_t *op_object(const tn_op_listing *op, json_error_t *error)
{
    json_t *effects = json_array();
    for (size_t i = 0; i < op->effect_count; i++) {
        if (json_array_append_new(effects, effect_object(&op->effects[i], error))) {
            json_decref(effects);
            return NULL;
        }
    }
    return json_pack_ex(error, 0, "{ss ss? sI sI si sb so sb sb sb sb}", "op", op->name, "symbol",
                        op->symbol, "line", (json_int_t)op->line, "column", (json_int_t)op->column,
                        "depth", (int)op->depth, "function", op->flags & TN_IS_FUNCTION, "effects",
                        effects, "may_do_anything", op->flags & TN_MAY_DO_ANYTHING, "recursive",
                        op->flags & TN_HAS_REGION_EFFECTS, "speculatable",
                        op->flags & TN_IS_SPECULATABLE, "may_not_return",
                        op->flags & TN_MAY_NOT_RETURN);
}

static bool write_op(void *user, const tn_op_listing *op)
{
    EffectsArray *array = user;
    json_error_t error = {0};
    json_t *object = op_object(op, &error);
    if (!object && json_error_code(&error) == json_error_invalid_utf8) {
        tn_sink_note(&array->sink,
                     tn_op_diagnose(op->op, TN_ERROR,
                                    "JSON cannot hold this op's text, which is not UTF-8"));
        return tn_sink_note(&array->sink, TN_INVALID);
    }
    tn_sink_text(&array->sink, array->separator);
    array->separator = ",\n";
    bool ok = tn_sink_json(&array->sink, object, 0);
    json_decref(object);
    return ok;
}

tn_status tn_module_write_effects(const tn_module *module, tn_writer writer, void *user)
{
    EffectsArray array = {{writer, user, TN_OK}, "[\n"};
    tn_sink_note(&array.sink, tn_module_effects(module, write_op, &array));
    tn_sink_text(&array.sink, *array.separator == '[' ? "[\n]\n" : "\n]\n");
    return array.sink.status;
}
