/* hook.c: evaluates type rules, for the parser to infer types and the verifier to check them. */
#include "ir/hook.h"

static const Attr *word_value(Context *ctx, Ref word)
{
    if (word.name.size && (is_digit(*word.name.at) || *word.name.at == '-'))
        return tn_integer_attr(ctx, ctx->i64_type, (int32_t)word.index);
    const Type *type = tn_type_named(ctx, word.name);
    return type ? type : tn_string_attr(ctx, word.name);
}

const Type *tn_rule_type(Context *ctx, const Call *rule, uint32_t index, PartReader read,
                         void *state)
{
    const Attr *args[MAX_RULE_ARGUMENTS] = {0};
    for (uint32_t i = 0; i < rule->args.count && i < MAX_RULE_ARGUMENTS; i++) {
        const Ref *arg = &rule->args.at[i];
        args[i] = arg->kind == REF_WORD ? word_value(ctx, *arg) : read(state, *arg, index);
        if (!args[i] && arg->kind != REF_ATTR)
            return NULL;
    }
    if (rule->hook)
        return rule->hook->type ? rule->hook->type(ctx, args) : NULL;
    return !args[0] || attr_is_type(args[0]) ? args[0] : args[0]->type;
}

static const Attr *read_part(void *state, Ref part, uint32_t index)
{
    const OpRef *self = state;
    if (part.kind == REF_ATTR)
        return op_attr(self->unit, self->op, part.index);
    Span span = tn_op_group(self->unit, self->op, part);
    index = span.count == 1 ? 0 : index;
    if (index >= span.count)
        return NULL;
    return value_type(self->unit, op_value(self->unit, self->op, part, span.first + index));
}

const Type *tn_op_rule_type(Context *ctx, const Unit *u, OpId op, const Call *rule, uint32_t index)
{
    return tn_rule_type(ctx, rule, index, read_part, &(OpRef){u, op});
}
