/* check_hook.c: the hooks that users' files may name, and what each must be given. A hook trusts
 * its arguments. Most also trust the rest of the op that they were written for, and are left out.
 */
#include "opdef/reader.h"

enum { MAX_ARGUMENTS = 9, A_WORD = 1 << REF_WORD };
enum { ONE = 1 << ARITY_ONE, OPTIONAL = 1 << ARITY_OPTIONAL, MANY = 1 << ARITY_MANY };

typedef enum {
    NOTHING,
    TYPE,
    VALUES,
    COUNTED, /* values that a format only counts */
    PRESENCE,
    VALUE,
    OPERAND,
    OPERANDS,
    TYPED_OPERAND, /* the hook reads the types of these two, and of all results */
    TYPED_OPERANDS,
    OPERAND_TYPES, /* the hook reads only their types */
    RESULTS,
    OPTIONAL_RESULT,
    UNIT,
    SYMBOL,
    CONSULTED_SYMBOL, /* one that the hook does not spell */
    ATTR,
    INTEGER,
    INTEGERS,
    ENUM,
    REGIONS,
    BODY,
    SUCCESSOR,
    SUCCESSORS,
    COUNTS,
    NUMBER,
    WORD,
} Parameter;

static const struct {
    const char *what;
    unsigned kinds, arities; /* no arities: any will do */
} PARAMETERS[] = {
    [TYPE] = {"an operand, a result, an attribute or a type", A_VALUE | AN_ATTR | A_WORD, 0},
    [VALUES] = {"an operand or a result", A_VALUE, 0},
    [COUNTED] = {"an operand or a result", A_VALUE, 0},
    [PRESENCE] = {"an operand, a result or an attribute", A_VALUE | AN_ATTR, 0},
    [VALUE] = {"an operand or a result with no '?' or '*'", A_VALUE, ONE},
    [OPERAND] = {"an operand with no '?' or '*'", AN_OPERAND, ONE},
    [OPERANDS] = {"an operand with a '*'", AN_OPERAND, MANY},
    [TYPED_OPERAND] = {"an operand with no '?' or '*'", AN_OPERAND, ONE},
    [TYPED_OPERANDS] = {"an operand with a '*'", AN_OPERAND, MANY},
    [OPERAND_TYPES] = {"an operand with a '*'", AN_OPERAND, MANY},
    [UNIT] = {"a unit attribute", AN_ATTR, 0},
    [SYMBOL] = {"a symbol attribute with a '?'", AN_ATTR, OPTIONAL},
    [CONSULTED_SYMBOL] = {"a symbol attribute with a '?'", AN_ATTR, OPTIONAL},
    [RESULTS] = {"a result with a '*'", A_RESULT, MANY},
    [OPTIONAL_RESULT] = {"a result with a '?'", A_RESULT, OPTIONAL},
    [ATTR] = {"an attribute", AN_ATTR, 0},
    [INTEGER] = {"an integer attribute", AN_ATTR, 0},
    [INTEGERS] = {"a required i64[] attribute", AN_ATTR, ONE},
    [ENUM] = {"an attribute that is an enum", AN_ATTR, 0},
    [REGIONS] = {"a region", A_REGION, 0},
    [BODY] = {"a region that is 'single' and not 'optional'", A_REGION, ONE},
    [SUCCESSOR] = {"a successor with no '*'", A_SUCCESSOR, ONE},
    [SUCCESSORS] = {"a successor with a '*'", A_SUCCESSOR, MANY},
    [COUNTS] = {"a required i32[] attribute", AN_ATTR, ONE},
    [NUMBER] = {"a number", A_WORD, 0},
    [WORD] = {"text in quotes", A_WORD, 0},
};

typedef struct {
    const char *name;
    HookPlace place;
    uint32_t optional; /* how many of the last arguments may be left out */
    Parameter takes[MAX_ARGUMENTS + 1];
} OpenHook;

static const OpenHook OPEN_HOOKS[] = {
    {"element", IN_RULE, 0, {TYPE}},
    {"like", IN_RULE, 0, {TYPE, TYPE}},
    {"for_each", IN_RULE, 0, {VALUES, TYPE}},
    {"complex_part", IN_RULE, 0, {TYPE}},
    {"vector_of", IN_RULE, 4, {TYPE, NUMBER, NUMBER, NUMBER, NUMBER, NUMBER}},
    {"llvm_ptr", IN_RULE, 1, {NUMBER}},
    {"pointee", IN_RULE, 0, {TYPE}},
    {"pointer_to", IN_RULE, 0, {WORD, TYPE}},
    {"one_for_each_dim", IN_CHECK, 0, {VALUES, VALUES}},
    {"one_for_each_dynamic_dim", IN_CHECK, 0, {VALUES, VALUES}},
    {"same_element", IN_CHECK, 0, {VALUES, VALUES}},
    {"compatible_shapes", IN_CHECK, 0, {VALUES, VALUES}},
    {"has_rank", IN_CHECK, 0, {VALUES, NUMBER}},
    {"has_dims", IN_CHECK, 0, {VALUE}},
    {"lists_each_dim", IN_CHECK, 0, {INTEGERS, VALUE}},
    {"not_empty", IN_CHECK, 0, {VALUES}},
    {"power_of_two", IN_CHECK, 0, {INTEGER}},
    {"at_most", IN_CHECK, 0, {INTEGER, NUMBER}},
    {"no_arguments", IN_CHECK, 0, {REGIONS}},
    {"takes_only", IN_CHECK, 0, {BODY, VALUES}},
    {"ends_with", IN_CHECK, 0, {BODY, WORD}},
    {"prefixed_attrs", IN_CHECK, 0, {NOTHING}},
    {"arrow_types", IN_FORMAT, 0, {RESULTS}},
    {"gpu_async", IN_FORMAT, 0, {OPTIONAL_RESULT, OPERANDS}},
    {"generic_if_empty", IN_FORMAT, 0, {COUNTED}},
    {"generic_if_open", IN_FORMAT, 0, {COUNTED}},
    {"visibility", IN_FORMAT, 0, {ATTR}},
    {"jump", IN_FORMAT, 0, {SUCCESSOR, TYPED_OPERANDS}},
    {"mixed", IN_FORMAT, 1, {OPERANDS, INTEGERS, WORD}},
    {"scf_for", IN_FORMAT, 0, {TYPED_OPERAND, OPERAND, OPERAND, OPERANDS, RESULTS, BODY}},
    {"do_loop",
     IN_FORMAT,
     0,
     {OPERAND, OPERAND, OPERAND, TYPED_OPERANDS, TYPED_OPERANDS, RESULTS, BODY, UNIT, UNIT}},
    {"iterate_while",
     IN_FORMAT,
     0,
     {OPERAND, OPERAND, OPERAND, TYPED_OPERANDS, RESULTS, BODY, UNIT}},
    {"tagged_cases", IN_FORMAT, 1, {ATTR, OPERANDS, SUCCESSORS, TYPED_OPERANDS, COUNTS, COUNTS}},
    {"symbol_or_value", IN_FORMAT, 0, {SYMBOL, OPERANDS}},
    {"called_type", IN_FORMAT, 0, {CONSULTED_SYMBOL, OPERAND_TYPES, RESULTS}},
    {"keyword", IN_FORMAT, 0, {ATTR}},
    {"says", IN_CONDITION, 0, {ATTR, WORD}},
    {"starts_with", IN_CONDITION, 0, {ATTR, WORD}},
    {"safe_divisor", IN_CONDITION, 0, {VALUE}},
    {"is_dim_of", IN_CONDITION, 0, {VALUE, VALUE}},
    {"absent", IN_CONDITION, 5, {PRESENCE, PRESENCE, PRESENCE, PRESENCE, PRESENCE, PRESENCE}},
    {"present", IN_CONDITION, 5, {PRESENCE, PRESENCE, PRESENCE, PRESENCE, PRESENCE, PRESENCE}},
    {"unranked", IN_CONDITION, 0, {VALUES}},
    {"not_constant", IN_CONDITION, 0, {VALUE}},
    {"unmasked", IN_CONDITION, 0, {VALUES, ATTR}},
    {"one_of", IN_CONDITION, 4, {ENUM, WORD, WORD, WORD, WORD, WORD}},
    {"count", IN_TRIPS, 1, {VALUES, VALUES, VALUES, ATTR}},
    {"mapped_count", IN_TRIPS, 0, {ATTR, VALUES, ATTR, VALUES, INTEGER}},
    {"int_add", IN_FOLDS, 1, {WORD}},
    {"int_sub", IN_FOLDS, 1, {WORD}},
    {"int_mul", IN_FOLDS, 1, {WORD}},
    {"int_and", IN_FOLDS, 1, {WORD}},
    {"int_or", IN_FOLDS, 1, {WORD}},
    {"int_xor", IN_FOLDS, 1, {WORD}},
    {"int_smax", IN_FOLDS, 1, {WORD}},
    {"int_smin", IN_FOLDS, 1, {WORD}},
    {"int_umax", IN_FOLDS, 1, {WORD}},
    {"int_umin", IN_FOLDS, 1, {WORD}},
    {"int_shl", IN_FOLDS, 1, {WORD}},
    {"int_sshr", IN_FOLDS, 1, {WORD}},
    {"int_ushr", IN_FOLDS, 1, {WORD}},
    {"int_udiv", IN_FOLDS, 1, {WORD}},
    {"int_uceildiv", IN_FOLDS, 1, {WORD}},
    {"int_urem", IN_FOLDS, 1, {WORD}},
    {"int_sdiv", IN_FOLDS, 1, {WORD}},
    {"int_sceildiv", IN_FOLDS, 1, {WORD}},
    {"int_sfloordiv", IN_FOLDS, 1, {WORD}},
    {"int_srem", IN_FOLDS, 1, {WORD}},
    {"int_compare", IN_FOLDS, 1, {WORD}},
    {"signed_cast", IN_FOLDS, 1, {WORD}},
    {"unsigned_cast", IN_FOLDS, 1, {WORD}},
    {"float_add", IN_FOLDS, 0, {NOTHING}},
    {"float_sub", IN_FOLDS, 0, {NOTHING}},
    {"float_mul", IN_FOLDS, 0, {NOTHING}},
    {"float_div", IN_FOLDS, 0, {NOTHING}},
    {"float_max", IN_FOLDS, 0, {NOTHING}},
    {"float_min", IN_FOLDS, 0, {NOTHING}},
    {"float_negate", IN_FOLDS, 0, {NOTHING}},
    {"float_compare", IN_FOLDS, 0, {NOTHING}},
    {"bit_cast", IN_FOLDS, 0, {NOTHING}},
    {"same_type", IN_FOLDS, 0, {NOTHING}},
    {"round_trip", IN_FOLDS, 0, {NOTHING}},
    {"float_cast", IN_FOLDS, 1, {ATTR}},
    {"dimension", IN_FOLDS, 0, {OPERAND, OPERAND}},
    {"rank", IN_FOLDS, 0, {OPERAND}},
    {"sized_by", IN_FOLDS, 0, {VALUES}},
    {"idle_if_same", IN_FOLDS, 0, {OPERAND, OPERAND}},
    {"idle_if_true", IN_FOLDS, 0, {OPERAND}},
    {"counts_from", IN_FOLDS, 0, {OPERAND}},
    {"counts_from_map", IN_FOLDS, 0, {ATTR, OPERANDS}},
    {"affine_least", IN_FOLDS, 0, {ATTR, OPERANDS}},
    {"affine_greatest", IN_FOLDS, 0, {ATTR, OPERANDS}},
    {"by_truth", IN_PICKS, 0, {OPERAND}},
    {"by_case", IN_PICKS, 0, {OPERAND, ATTR}},
    {"by_set", IN_PICKS, 0, {ATTR, OPERANDS}},
    {"first_unless", IN_PICKS, 1, {ATTR}},
    {"same_place", IN_KERNEL, 0, {NOTHING}},
    {"by_maps", IN_KERNEL, 0, {ATTR}},
    {"by_letters", IN_KERNEL, 0, {WORD, WORD}},
};

static const OpenHook *open_hook(Text name)
{
    for (size_t i = 0; i < COUNT_OF(OPEN_HOOKS); i++)
        if (text_is(name, OPEN_HOOKS[i].name))
            return &OPEN_HOOKS[i];
    return NULL;
}

void tn_check_hook_is_open(Reader *r, Text hook)
{
    static const char *const PLACES[] = {
        [IN_RULE] = "a type rule",      [IN_CHECK] = "a check",   [IN_FORMAT] = "a format",
        [IN_CONDITION] = "a condition", [IN_TRIPS] = "'trips'",   [IN_FOLDS] = "'folds'",
        [IN_PICKS] = "'picks'",         [IN_KERNEL] = "'kernel'",
    };
    const OpenHook *open = open_hook(hook);
    if (!open)
        tn_read_error(r, hook.at, "the hook '%.*s' is only for the built-in dialects",
                      TEXT_ARG(hook));
    else if (open->place != r->hook_place)
        tn_read_error(r, hook.at, "the hook '%.*s' belongs in %s", TEXT_ARG(hook),
                      PLACES[open->place]);
}

bool tn_hook_spells(const Call *call, uint32_t arg)
{
    Parameter parameter = open_hook(call->name)->takes[arg];
    return parameter != COUNTED && parameter != OPERAND_TYPES && parameter != CONSULTED_SYMBOL;
}

bool tn_hook_spells_type(const Call *call, uint32_t arg)
{
    Parameter parameter = open_hook(call->name)->takes[arg];
    return (call->args.at[arg].kind == REF_RESULT && parameter != COUNTED) ||
           parameter == TYPED_OPERAND || parameter == TYPED_OPERANDS || parameter == OPERAND_TYPES;
}

static bool suits(const OpDef *def, Ref arg, Parameter parameter)
{
    unsigned arities = PARAMETERS[parameter].arities;
    if (!(PARAMETERS[parameter].kinds & 1U << arg.kind) ||
        (arities && !(arities & 1U << tn_def_arity(def, arg))))
        return false;
    switch (parameter) {
    case INTEGER:
        return def->attrs.at[arg.index].form == FORM_INTEGER;
    case INTEGERS:
    case COUNTS:
        return def->attrs.at[arg.index].form == FORM_INTEGERS &&
               def->attrs.at[arg.index].width == (parameter == COUNTS ? 32 : 64);
    case UNIT:
        return def_is_unit_attr(def, arg);
    case SYMBOL:
    case CONSULTED_SYMBOL:
        return def->attrs.at[arg.index].form == FORM_SYMBOL;
    case ENUM:
        return def->attrs.at[arg.index].form == FORM_ENUM;
    case BODY:
        return (def->regions.at[arg.index].flags & (REGION_SINGLE | REGION_OPTIONAL)) ==
               REGION_SINGLE;
    case NUMBER:
        return arg.name.size && is_digit(*arg.name.at);
    default:
        return true;
    }
}

static void refuse_count(Reader *r, Text hook, uint32_t least, uint32_t most)
{
    if (least < most)
        tn_read_error(r, hook.at, "the hook '%.*s' takes %u to %u arguments", TEXT_ARG(hook), least,
                      most);
    else
        tn_read_error(r, hook.at, "the hook '%.*s' takes %u argument%s", TEXT_ARG(hook), most,
                      most == 1 ? "" : "s");
}

/* A case that is misspelled would never match. */
static void check_cases(Reader *r, const Call *call)
{
    const EnumDef *def = r->op->attrs.at[call->args.at[0].index].enumeration;
    for (uint32_t i = 1; i < call->args.count; i++) {
        Text word = call->args.at[i].name;
        bool is_known = false;
        VEC_EACH(const EnumCase, each, def->cases)
            is_known |= text_equal(each->name, word);
        if (!is_known)
            tn_read_error(r, word.at, "the enum has no case '%.*s'", TEXT_ARG(word));
    }
}

void tn_check_hook_arguments(Reader *r, Text hook, const Call *call)
{
    const OpenHook *open = open_hook(hook);
    uint32_t count = 0;
    while (open->takes[count] != NOTHING)
        count++;
    if (call->args.count > count || call->args.count + open->optional < count)
        refuse_count(r, hook, count - open->optional, count);
    for (uint32_t i = 0; i < call->args.count && !r->failed; i++)
        if (!suits(r->op, call->args.at[i], open->takes[i]))
            tn_read_error(r, call->args.at[i].name.at, "here '%.*s' needs %s", TEXT_ARG(hook),
                          PARAMETERS[open->takes[i]].what);
    if (!r->failed && open->takes[0] == ENUM)
        check_cases(r, call);
}
