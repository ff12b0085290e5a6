/* check_kernel.c: refuses a user's `kernel` that its op's other statements contradict. Passes
 * take the statement for all that the op does to memory outside its body. */
#include "opdef/reader.h"

static bool has_effect(const OpDef *def, EffectKind kind, Ref group)
{
    VEC_EACH(const Effect, effect, def->effects)
        if (effect->kind == kind && ref_equal(effect->target, group))
            return true;
    return false;
}

static void check_effects(Reader *r)
{
    const OpDef *def = r->op;
    Ref outputs = def->kernel.outputs;
    VEC_EACH(const Effect, effect, def->effects) {
        bool fits =
            effect->kind == EFFECT_READ
                ? effect->target.kind == REF_OPERAND && effect->target.index <= outputs.index
                : effect->kind == EFFECT_WRITE && ref_equal(effect->target, outputs);
        if (!fits || effect->family || effect->is_exact || ref_exists(effect->condition))
            tn_read_error(r, outputs.name.at,
                          "a kernel's only effects are to read its operands and to write '%.*s', "
                          "with no condition",
                          TEXT_ARG(outputs.name));
    }
    for (uint32_t i = 0; i <= outputs.index; i++) {
        bool is_output = i == outputs.index;
        Text name = def->operands.at[i].name;
        if (!has_effect(def, is_output ? EFFECT_WRITE : EFFECT_READ, (Ref){REF_OPERAND, i, name}))
            tn_read_error(r, outputs.name.at, "the kernel needs '%s %.*s'",
                          is_output ? "writes" : "reads", TEXT_ARG(name));
    }
}

static bool suits_as_body(const OpDef *def)
{
    const RegionDef *region = def->regions.at;
    return def->regions.count == 1 && region->arity == ARITY_ONE &&
           (region->flags & ~(uint32_t)(REGION_PARALLEL | REGION_STRAIGHT | REGION_FIXED)) ==
               REGION_SINGLE &&
           def->traits & TRAIT_RECURSIVE;
}

static void check_structure(Reader *r)
{
    const OpDef *def = r->op;
    const char *at = def->kernel.outputs.name.at;
    if (def->regions.count && !suits_as_body(def))
        tn_read_error(r, at, "a kernel with a body is 'recursive', and has one 'single' region");
    if (def->entry || def->trips.hook || ref_exists(def->callee) || def_may_synchronize(def) ||
        ref_exists(def->timing.token) || ref_exists(def->block_write.length) ||
        def->traits & (TRAIT_TERMINATOR | TRAIT_ISOLATED | TRAIT_SYMBOL))
        tn_read_error(r, at, "a kernel runs its iterations at once, and does nothing else");
}

/* Passes give one operand another type, and leave the others as they are. */
static void check_replacements(Reader *r)
{
    const KernelDef *kernel = &r->op->kernel;
    if (kernel->takes_scalars && kernel->subscripts.args.count)
        tn_read_error(r, kernel->subscripts.name.at, "'takes-scalars' needs 'same_place()'");
    for (uint32_t i = 0; i <= kernel->outputs.index; i++) {
        const GroupDef *group = &r->op->operands.at[i];
        if (kernel->any_layout && group->rule.args.count && !group->rule.hook)
            tn_read_error(r, kernel->outputs.name.at,
                          "with 'any-layout', '%.*s' cannot take the type of another part",
                          TEXT_ARG(group->name));
        if (kernel->takes_scalars && i < kernel->outputs.index &&
            (group->allowed.spelling.size || group->rule.hook || group->rule.args.count))
            tn_read_error(r, kernel->outputs.name.at,
                          "with 'takes-scalars', '%.*s' must allow any type",
                          TEXT_ARG(group->name));
    }
}

static bool has_letter(Text text, char letter)
{
    return text_before(text, letter).size < text.size;
}

static void check_letters(Reader *r, Text loops, Text words)
{
    if (loops.size > MAX_KERNEL_RANK)
        tn_read_error(r, loops.at, "a kernel may have at most %d loops", MAX_KERNEL_RANK);
    for (size_t i = 0; i < loops.size; i++) {
        char letter = loops.at[i];
        if (letter < 'a' || letter > 'z' || text_before(loops, letter).size != i)
            tn_read_error(r, loops.at + i, "each loop needs a small letter of its own");
        else if (!has_letter(words, letter))
            tn_read_error(r, loops.at + i, "no operand gives the loop '%c' its size", letter);
    }
    for (size_t i = 0; i < words.size; i++)
        if (!has_letter(loops, words.at[i]) && !has_letter(text_of(" .-"), words.at[i]))
            tn_read_error(r, words.at + i, "a subscript is the letter of a loop, or '.'");
}

void tn_check_kernel(Reader *r)
{
    const Call *call = &r->op->kernel.subscripts;
    if (!call->hook)
        return;
    check_structure(r);
    check_effects(r);
    check_replacements(r);
    if (call->args.count == 2)
        check_letters(r, call->args.at[0].name, call->args.at[1].name);
}
