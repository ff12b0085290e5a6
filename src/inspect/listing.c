/* listing.c: puts into words what the analyses know, so that users can check their definitions. */
#include "inspect/listing.h"

#include "analysis/loops.h"
#include "ir/handle.h"

typedef VEC(tn_effect) Effects;

typedef struct {
    Arena *arena;
    Speller speller;
    Program *program;
    LineIndex *lines;
    Instances instances;
    Effects effects; /* of the op at hand */
    Listings listings;
} Lister;

static const char *string_of(const Lister *l, Text text)
{
    return tn_text_copy(l->arena, text).at;
}

static const char *resource_name(const Lister *l, const Resource *resource)
{
    return resource ? string_of(l, resource->name) : NULL;
}

/* A value that the source did not name goes by its place. */
static const char *listed_name(const Lister *l, const Unit *u, ValueId id)
{
    const Value *value = value_at(u, id);
    if (!value_name(u, id))
        return tn_text_format(l->arena, "%s #%u", value->is_argument ? "argument" : "result",
                              (uint32_t)value->place)
            .at;
    return tn_value_name(l->arena, u, id).at;
}

static const char *symbol_name(const Lister *l, const Attr *name)
{
    return name ? tn_text_format(l->arena, "@%.*s", (int)name->text.size, name->text.at).at : NULL;
}

static const char *attr_text(const Lister *l, const Unit *u, const Attr *attr)
{
    if (!attr || attr->kind == ATTR_STRING)
        return attr ? string_of(l, attr->text) : NULL;
    Text quoted = text_of(l->speller(u->ctx, l->arena, attr));
    return string_of(l, (Text){quoted.at + 1, quoted.size - 2});
}

static void add_instance(Lister *l, const Unit *u, OpId op, const Instance *instance)
{
    static const char *const VERBS[] = {[EFFECT_ALLOCATE] = "allocates",
                                        [EFFECT_FREE] = "frees",
                                        [EFFECT_READ] = "reads",
                                        [EFFECT_WRITE] = "writes"};
    const Effect *effect = instance->effect;
    const Unit *owner = effect->target.kind == REF_REGION ? op_body(u, op) : u;
    ValueId value = instance->value;
    if (EXISTS(value) && !effect->family && type_is_tensor(value_type(owner, value)))
        return;
    VEC_PUSH(l->arena, l->effects,
             (tn_effect){
                 effect->family ? string_of(l, effect->verb) : VERBS[effect->kind],
                 effect->family ? string_of(l, effect->family->name) : NULL,
                 EXISTS(value) ? listed_name(l, owner, value) : attr_text(l, u, instance->symbol),
                 resource_name(l, instance->resource), attr_text(l, u, instance->parameters),
                 effect->stage, effect->whole, handle_of_value(owner, value)});
}

static void add_verb(Lister *l, bool applies, const char *verb, tn_effect effect)
{
    effect.verb = verb;
    if (applies)
        VEC_PUSH(l->arena, l->effects, effect);
}

static void add_mod_ref(Lister *l, ModRef mod_ref, tn_effect effect)
{
    add_verb(l, mod_ref & MAY_READ, effect.family ? "observes" : "reads", effect);
    add_verb(l, mod_ref & MAY_WRITE, effect.family ? "changes" : "writes", effect);
    add_verb(l, mod_ref & MAY_FREE, effect.family ? "changes" : "frees", effect);
}

/* A definition that gives no types cannot tell that its function returns only numbers. */
static bool may_return_pointer(const Unit *u, OpId op)
{
    Ref signature = op_def(u, op)->signature;
    const Type *type = ref_exists(signature) ? op_attr(u, op, signature.index) : NULL;
    bool returns_pointer = type && type->kind != TYPE_FUNCTION;
    for (uint32_t i = 0; attr_is(type, TYPE_FUNCTION) && i < function_result_count(type); i++)
        returns_pointer |= type_is_pointer(function_result(type, i));
    for (uint32_t i = 0; i < op_result_count(u, op); i++)
        returns_pointer |= type_is_pointer(op_result_type(u, op, i));
    return returns_pointer;
}

static void add_summary(Lister *l, tn_op_listing *listing, const Summary *summary, const Unit *u,
                        ValueIds arguments, bool returns_pointer)
{
    for (uint32_t i = 0; i < summary->argument_count; i++) {
        const char *name = i < arguments.count ? listed_name(l, u, arguments.at[i])
                                               : tn_text_format(l->arena, "argument #%u", i).at;
        ValueId value = i < arguments.count ? arguments.at[i] : (ValueId){0};
        tn_effect effect = {.target = name, .value = handle_of_value(u, value)};
        add_mod_ref(l, summary->arguments[i].mod_ref, effect);
        add_verb(l, summary->arguments[i].escapes & ESCAPE_OUT_OF_SIGHT, "captures", effect);
        add_verb(l, returns_pointer && summary->arguments[i].escapes & ESCAPE_RETURNED, "returns",
                 effect);
    }
    VEC_EACH(const Access, access, summary->others) {
        tn_effect effect = {0};
        if (access->reach == REACH_SYMBOL) {
            effect.target = symbol_name(l, tn_symbol_name(access->symbol.unit, access->symbol.op));
        } else {
            effect.family = access->family ? string_of(l, access->family->name) : NULL;
            effect.resource = resource_name(l, access->resource);
        }
        if (access->reach == REACH_ALL_STATE)
            listing->flags |= TN_MAY_DO_ANYTHING;
        else
            add_mod_ref(l, access->mod_ref, effect);
    }
    if (summary->allocates)
        VEC_PUSH(l->arena, l->effects, (tn_effect){.verb = "allocates"});
    listing->flags |= summary->may_not_return ? TN_MAY_NOT_RETURN : 0;
}

static void add_function(Lister *l, tn_op_listing *listing, const Unit *u, OpId op)
{
    uint32_t index = tn_function_at(&l->program->calls, (OpRef){u, op});
    const Summary *summary = index == NO_NODE ? NULL : tn_function_summary(l->program, index);
    summary = summary && !summary->is_opaque ? summary : NULL;
    BlockId entry = op_region_count(u, op) ? op_entry_block(u, op, 0) : (BlockId){0};
    const Unit *body = op_body(u, op);
    listing->flags = summary ? TN_IS_FUNCTION : TN_IS_FUNCTION | TN_MAY_DO_ANYTHING;
    if (summary)
        add_summary(l, listing, summary, body,
                    EXISTS(entry) ? block_at(body, entry)->arguments : (ValueIds){0},
                    may_return_pointer(u, op));
}

static void add_call(Lister *l, tn_op_listing *listing, const Summary *summary, const Unit *u,
                     OpId op)
{
    Span span = tn_op_group(u, op, op_def(u, op)->arguments);
    ValueIds arguments = {0};
    for (uint32_t i = 0; i < span.count; i++)
        VEC_PUSH(l->arena, arguments, op_operand(u, op, span.first + i));
    add_summary(l, listing, summary, u, arguments, may_return_pointer(u, op));
}

static void add_op(Lister *l, tn_op_listing *listing, const Unit *u, OpId op)
{
    const Summary *callee = tn_call_summary(l->program, u, op);
    listing->flags = (tn_op_is_opaque(l->program, u, op) ? TN_MAY_DO_ANYTHING : 0) |
                     (op_has_trait(u, op, TRAIT_RECURSIVE) ? TN_HAS_REGION_EFFECTS : 0) |
                     (tn_op_is_speculatable(u, op) ? TN_IS_SPECULATABLE : 0);
    l->instances.count = 0;
    tn_op_effects(l->arena, u, op, &l->instances);
    VEC_EACH(const Instance, instance, l->instances)
        add_instance(l, u, op, instance);
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        add_verb(l, type_is_pointer(op_operand_type(u, op, i)) && tn_op_captures(u, op, i),
                 "captures",
                 (tn_effect){.target = listed_name(l, u, op_operand(u, op, i)),
                             .value = handle_of_value(u, op_operand(u, op, i))});
    if (callee)
        add_call(l, listing, callee, u, op);
}

static tn_op_listing describe(Lister *l, const Unit *u, OpId op, uint32_t depth)
{
    Place place = tn_source_place(l->arena, l->lines, u->module->source, op_at(u, op)->offset);
    tn_op_listing listing = {string_of(l, op_def(u, op)->name),
                             symbol_name(l, tn_symbol_name(u, op)),
                             place.line,
                             place.column,
                             .depth = depth,
                             .op = handle_of_op(u, op)};
    l->effects = (Effects){0};
    if (ref_exists(op_def(u, op)->signature))
        add_function(l, &listing, u, op);
    else if (op_has_trait(u, op, TRAIT_SYMBOL))
        listing.flags = TN_IS_DECLARATION;
    else
        add_op(l, &listing, u, op);
    listing.effects = l->effects.at;
    listing.effect_count = l->effects.count;
    return listing;
}

/* It recurses as deep as the nest, as the parser did. */
static void list_op(Lister *l, const Unit *u, OpId op, uint32_t depth)
{
    VEC_PUSH(l->arena, l->listings, describe(l, u, op, depth));
    const Unit *body = op_body(u, op);
    for (uint32_t i = 0; i < op_region_count(u, op); i++)
        FOR_EACH_BLOCK(block, body, op_region(u, op, i))
            FOR_EACH_OP(inner, body, block)
                list_op(l, body, inner, depth + 1);
}

Listings tn_list_effects(Arena *arena, const Module *module, Speller speller)
{
    Lister l = {arena, speller, tn_program(arena, module, FOR_READING), .lines = &(LineIndex){0}};
    tn_summarize_accesses(l.program);
    const Unit *body = op_body(module->top, module->root);
    FOR_EACH_BLOCK(block, body, op_region(module->top, module->root, 0))
        FOR_EACH_OP(op, body, block)
            list_op(&l, body, op, 0);
    return l.listings;
}

tn_op_listing tn_list_op(Program *program, LineIndex *lines, OpRef op, Speller speller)
{
    Lister l = {program->arena, speller, program, .lines = lines};
    return describe(&l, op.unit, op.op, 0);
}
