/* hooks.c: the host's hooks on ops. Before a module is used, each hooked op is given a variant of
 * its definition, which holds what the hooks add. So passes go on asking only definitions. */
#include "driver/driver.h"
#include "ir/verify.h"
#include "text/printer.h"

typedef struct {
    tn_effects_hook effects;
    void *user;
    const Deallocator *deallocator;
} Hooks;

typedef struct {
    const char *op_name;
    tn_effects_hook effects;
    tn_deallocation_hook deallocation;
    void *user;
} Request;

static const char *obstacle_to(const Request *request, const OpDef *def)
{
    if (!def || !def->is_users)
        return "no loaded file defines it";
    if (!request->effects && !request->deallocation)
        return "the hook is NULL";
    bool passes_buffers = def->traits & TRAIT_TERMINATOR || def->entry || ref_exists(def->callee);
    return request->deallocation && passes_buffers
               ? "the buffers of a terminator, a flow or a call go where its definition says"
               : NULL;
}

static tn_status add_hook(tn_context *context, void *data)
{
    const Request *request = data;
    Arena *arena = &context->host_arena;
    const OpDef *def = tn_registry_op(context_registry(&context->ctx), text_of(request->op_name));
    const char *obstacle = obstacle_to(request, def);
    if (obstacle)
        return tn_refuse(context, "'%.*s' cannot have this hook: %s",
                         TEXT_ARG(text_of(request->op_name)), obstacle);
    const Hooks *old = tn_text_map_get(&context->hooked_ops, def->name);
    Hooks *hooks = old ? arena_copy(arena, old, sizeof *old) : ARENA_NEW(arena, Hooks);
    if (request->effects) {
        hooks->effects = request->effects;
        hooks->user = request->user;
    } else {
        hooks->deallocator = tn_deallocator_new(context, request->deallocation, request->user);
        context->ctx.has_deallocators = true;
    }
    *tn_text_map_slot(arena, &context->hooked_ops, def->name) = hooks;
    context->hooks_added++;
    return TN_OK;
}

tn_status tn_context_hook_effects(tn_context *context, const char *op_name, tn_effects_hook hook,
                                  void *user)
{
    return tn_guarded(context, add_hook, &(Request){op_name, .effects = hook, .user = user});
}

tn_status tn_context_hook_deallocation(tn_context *context, const char *op_name,
                                       tn_deallocation_hook hook, void *user)
{
    return tn_guarded(context, add_hook, &(Request){op_name, .deallocation = hook, .user = user});
}

void tn_hooks_forget(Module *module)
{
    VEC_EACH(Unit *const, unit, module->units)
        FOR_EACH_OP_IN_UNIT(op, *unit)
            if (op_def(*unit, op)->base)
                tn_op_set_def(*unit, op, op_def(*unit, op)->base);
}

/* The op may free or make a buffer where its definition does not say so. An effect on a resource of
 * its own keeps passes from erasing, merging or hoisting it. */
static void give_deallocator(Registry *registry, OpDef *variant, const Deallocator *deallocator)
{
    variant->deallocator = deallocator;
    variant->traits &= ~(uint32_t)TRAIT_SPECULATABLE;
    variant->safe = (Call){0};
    const Resource *ownership = tn_registry_resource(registry, text_of("ownership"));
    if (variant->traits & TRAIT_EFFECTS_KNOWN)
        VEC_PUSH(&registry->arena, variant->effects, (Effect){EFFECT_WRITE, .resource = ownership});
    variant->features = tn_def_features(variant, tn_registry_resource(registry, text_of("stack")));
}

static const OpDef *read_variant(tn_context *context, Arena *scratch, const OpDef *base,
                                 const Hooks *hooks, const char *answer)
{
    Input input = {tn_text_format(scratch, "<effects of %.*s>", TEXT_ARG(base->name)).at,
                   .text = tn_text_format(scratch, "{\n%s\n}\n", answer)};
    const Source *source = NULL;
    OpDef *variant = tn_keep_source(context, &input, &source) == TN_OK
                         ? tn_registry_variant(context_registry(&context->ctx), base, source)
                         : NULL;
    if (variant && hooks->deallocator)
        give_deallocator(context_registry(&context->ctx), variant, hooks->deallocator);
    return variant;
}

/* Ops with the same answer share a variant, and so can still be merged. NULL after an error. */
static const OpDef *variant_for(tn_context *context, const Unit *u, OpId op, const Hooks *hooks)
{
    const OpDef *base = op_def(u, op);
    const char *answer = hooks->effects ? hooks->effects(hooks->user, handle_of_op(u, op)) : NULL;
    answer = answer ? answer : "";
    Arena *scratch = tn_scratch_open(&context->ctx);
    Text key = tn_text_format(scratch, "%p %p %s", (const void *)base, (const void *)hooks, answer);
    const OpDef *variant = tn_text_map_get(&context->variants, key);
    if (!variant && (variant = read_variant(context, scratch, base, hooks, answer)))
        *tn_text_map_slot(&context->host_arena, &context->variants,
                          tn_text_copy(&context->host_arena, key)) = variant;
    tn_scratch_close(&context->ctx, scratch);
    return variant;
}

/* The verifier then holds each op to what its variant claims. */
tn_status tn_hooks_ask(tn_context *context, Module *module)
{
    bool has_variants = false;
    VEC_EACH(Unit *const, unit, module->units) {
        FOR_EACH_OP_IN_UNIT(op, *unit) {
            const OpDef *def = op_def(*unit, op);
            const Hooks *hooks =
                def->is_users ? tn_text_map_get(&context->hooked_ops, def->name) : NULL;
            if (!hooks)
                continue;
            if (!(def = variant_for(context, *unit, op, hooks))) {
                tn_op_report(*unit, op, SEVERITY_NOTE, "that is the hook's answer for this op");
                return TN_INVALID;
            }
            tn_op_set_def(*unit, op, def);
            has_variants = true;
        }
    }
    return !has_variants || tn_verify(&context->ctx, module, tn_spell) ? TN_OK : TN_INVALID;
}
