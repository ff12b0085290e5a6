/* linalg_plan.c: turns a named op's formula into scalar ops, chosen by type as MLIR does. */
#include "dialect/linalg_plan.h"

#include <stdlib.h>

#include "text/parser.h"

enum { MAX_FORMULA_DEPTH = 32 };

/* The op that computes a function for each sort of scalar, or NULL. */
typedef struct {
    const char *name;
    uint32_t arity;
    const char *on_float, *on_integer, *on_bool, *on_complex;
} Function;

static const Function FUNCTIONS[] = {
    {"add", 2, "arith.addf", "arith.addi", "arith.ori", "complex.add"},
    {"mul", 2, "arith.mulf", "arith.muli", "arith.andi", "complex.mul"},
    {"sub", 2, "arith.subf", "arith.subi", NULL, "complex.sub"},
    {"div", 2, "arith.divf", "arith.divsi", NULL, "complex.div"},
    {"div_unsigned", 2, NULL, "arith.divui", NULL, NULL},
    {"max_signed", 2, "arith.maximumf", "arith.maxsi", "arith.maxsi", NULL},
    {"min_signed", 2, "arith.minimumf", "arith.minsi", "arith.minsi", NULL},
    {"max_unsigned", 2, NULL, "arith.maxui", NULL, NULL},
    {"min_unsigned", 2, NULL, "arith.minui", NULL, NULL},
    {"powf", 2, .on_float = "math.powf"},
    {"abs", 1, .on_float = "math.absf"},
    {"ceil", 1, .on_float = "math.ceil"},
    {"erf", 1, .on_float = "math.erf"},
    {"exp", 1, .on_float = "math.exp"},
    {"floor", 1, .on_float = "math.floor"},
    {"log", 1, .on_float = "math.log"},
    {"negf", 1, .on_float = "arith.negf"},
    {"reciprocal", 1, .on_float = "arith.divf"},
    {"round", 1, .on_float = "math.round"},
    {"rsqrt", 1, .on_float = "math.rsqrt"},
    {"sqrt", 1, .on_float = "math.sqrt"},
    {"square", 1, .on_float = "arith.mulf"},
    {"tanh", 1, .on_float = "math.tanh"},
    {"select", 3, .on_bool = "arith.select"},
};

/* Each function below returns a step. After an error that is step 0, so callers can go on. */
typedef struct {
    Context *ctx;
    const OpDef *def;
    const Attr *const *attrs;
    Plan *plan;
    const char *at; /* in the formula */
    uint32_t depth;
} Planner;

static uint32_t fail(Planner *p, const char *error)
{
    if (!p->plan->error)
        p->plan->error = error;
    return 0;
}

static uint32_t bad_formula(Planner *p)
{
    return fail(p, "its definition has no valid formula");
}

static const Type *type_of(const Planner *p, uint32_t step)
{
    return p->plan->steps[step].type;
}

static uint32_t add_step(Planner *p, Step step)
{
    if (p->plan->count == MAX_PLAN_VALUES)
        return bad_formula(p);
    p->plan->steps[p->plan->count] = step;
    return p->plan->count++;
}

static uint32_t add_unary(Planner *p, const char *op, const Type *type, uint32_t operand)
{
    return add_step(p, (Step){op, type, NULL, 1, {operand}});
}

static uint32_t add_binary(Planner *p, const char *op, const Type *type, uint32_t a, uint32_t b)
{
    return add_step(p, (Step){op, type, NULL, 2, {a, b}});
}

static uint32_t add_constant(Planner *p, const Attr *value)
{
    return add_step(p, (Step){"arith.constant", value->type, .attr = value});
}

static uint32_t add_float(Planner *p, const Type *type, const char *digits)
{
    return add_constant(p, tn_decimal_attr(p->ctx, type, text_of(digits)));
}

/* NULL if the types are as wide as each other, or no op leads from one to the other. */
static const char *cast_op(const Type *from, const Type *to, bool is_unsigned)
{
    if (from->kind == TYPE_INDEX && to->kind == TYPE_INTEGER)
        return "arith.index_cast";
    if (from->kind == TYPE_FLOAT && to->kind == TYPE_INTEGER)
        return is_unsigned ? "arith.fptoui" : "arith.fptosi";
    if (from->kind == TYPE_INTEGER && to->kind == TYPE_FLOAT)
        return is_unsigned ? "arith.uitofp" : "arith.sitofp";
    if (from->kind != to->kind || from->number == to->number)
        return NULL;
    if (to->kind == TYPE_FLOAT)
        return to->number > from->number ? "arith.extf" : "arith.truncf";
    if (to->kind != TYPE_INTEGER)
        return NULL;
    if (to->number < from->number)
        return "arith.trunci";
    return is_unsigned ? "arith.extui" : "arith.extsi";
}

static uint32_t cast_real(Planner *p, uint32_t value, const Type *to, bool is_unsigned)
{
    const char *op = cast_op(type_of(p, value), to, is_unsigned);
    return op ? add_unary(p, op, to, value) : value;
}

static uint32_t cast_to_complex(Planner *p, uint32_t value, const Type *to, bool is_unsigned)
{
    const Type *from = type_of(p, value), *part = to->type;
    if (from->kind == TYPE_COMPLEX && from->type->kind == TYPE_FLOAT) {
        uint32_t real = add_unary(p, "complex.re", from->type, value);
        uint32_t imaginary = add_unary(p, "complex.im", from->type, value);
        real = cast_real(p, real, part, is_unsigned);
        return add_binary(p, "complex.create", to, real,
                          cast_real(p, imaginary, part, is_unsigned));
    }
    if (from->kind != TYPE_FLOAT && from->kind != TYPE_INTEGER)
        return value;
    uint32_t real = cast_real(p, value, part, is_unsigned);
    return add_binary(p, "complex.create", to, real, add_float(p, part, "0.000000e+00"));
}

/* A value that cannot be cast stays as it is, for the verifier to judge. */
static uint32_t cast(Planner *p, uint32_t value, const Type *to, bool is_unsigned)
{
    if (type_of(p, value) == to)
        return value;
    if (to->kind == TYPE_COMPLEX && to->type->kind == TYPE_FLOAT)
        return cast_to_complex(p, value, to, is_unsigned);
    return cast_real(p, value, to, is_unsigned);
}

static const char *op_for(const Function *function, const Type *type)
{
    if (type->kind == TYPE_INTEGER)
        return type->number == 1 ? function->on_bool : function->on_integer;
    if (type->kind == TYPE_COMPLEX)
        return function->on_complex;
    return type->kind == TYPE_FLOAT ? function->on_float : NULL;
}

static uint32_t apply(Planner *p, const Function *function, const uint32_t *args)
{
    const Type *type = type_of(p, args[0]);
    const char *op = op_for(function, type);
    if (!op)
        return fail(p, "its arithmetic is not defined for these element types");
    if (function->arity == 3)
        return add_step(p, (Step){op, type_of(p, args[1]), NULL, 3, {args[0], args[1], args[2]}});
    if (function->arity == 2)
        return add_binary(p, op, type, args[0], args[1]);
    if (!strcmp(function->name, "square"))
        return add_binary(p, op, type, args[0], args[0]);
    if (!strcmp(function->name, "reciprocal"))
        return add_binary(p, op, type, add_float(p, type, "1.000000e+00"), args[0]);
    return add_unary(p, op, type, args[0]);
}

static const Function *find_function(Text name)
{
    for (size_t i = 0; i < COUNT_OF(FUNCTIONS); i++)
        if (text_is(name, FUNCTIONS[i].name))
            return &FUNCTIONS[i];
    return NULL;
}

/* The word in the innermost brackets of an attribute, however that is spelled, or `absent`. */
static Text attr_word(const Planner *p, const char *name, const char *absent)
{
    int index = tn_def_find(p->def, REF_ATTR, text_of(name));
    if (index < 0 || !p->attrs || !p->attrs[index])
        return text_of(absent);
    Text text = p->attrs[index]->text;
    while (text.size && !is_word_char(text.at[text.size - 1]))
        text.size--;
    size_t start = text.size;
    while (start && is_word_char(text.at[start - 1]))
        start--;
    return text.size ? (Text){text.at + start, text.size - start} : text;
}

static uint32_t apply_kind(Planner *p)
{
    static const uint32_t INPUTS[MAX_STEP_OPERANDS] = {0, 1, 2};
    const Function *function = find_function(attr_word(p, "kind", ""));
    if (!function)
        return fail(p, "its kind is unknown");
    if (function->arity + 1 != p->plan->argument_count)
        return fail(p, "its kind takes another number of inputs");
    return apply(p, function, INPUTS);
}

static bool accept(Planner *p, char c)
{
    p->at += strspn(p->at, " ");
    if (*p->at != c)
        return false;
    p->at++;
    return true;
}

static uint32_t plan_formula(Planner *p);

static uint32_t plan_data(Planner *p, Text key)
{
    const char *rest = p->at;
    VEC_EACH(const Datum, datum, p->def->data) {
        if (!text_equal(datum->key, key))
            continue;
        p->at = datum->value.at;
        uint32_t value = plan_formula(p);
        p->at = rest;
        return value;
    }
    return bad_formula(p);
}

static uint32_t plan_cast(Planner *p, Text name, uint32_t value)
{
    const Type *to = type_of(p, p->plan->argument_count - 1);
    if (text_is(name, "cast")) {
        Text how = attr_word(p, "cast", "cast_signed");
        return cast(p, value, to, text_is(how, "cast_unsigned"));
    }
    if (text_is(name, "signed") || text_is(name, "unsigned"))
        return cast(p, value, to, text_is(name, "unsigned"));
    to = name.size ? tn_type_named(p->ctx, name) : NULL;
    return to ? cast(p, value, to, false) : bad_formula(p);
}

static uint32_t plan_call(Planner *p, Text name)
{
    uint32_t args[MAX_STEP_OPERANDS] = {0}, count = 0;
    do
        args[count++] = plan_formula(p);
    while (count < MAX_STEP_OPERANDS && accept(p, ','));
    if (text_is(name, "fun"))
        name = attr_word(p, "fun", tn_def_data(p->def, "usual-fun").at);
    const Function *function = find_function(name);
    if (!accept(p, ')') || count != (function ? function->arity : 1))
        return bad_formula(p);
    return function ? apply(p, function, args) : plan_cast(p, name, args[0]);
}

static uint32_t plan_number(Planner *p, Text digits)
{
    if (text_before(digits, '.').size < digits.size)
        return add_constant(p,
                            tn_decimal_attr(p->ctx, tn_type_named(p->ctx, text_of("f64")), digits));
    return add_constant(p, tn_integer_attr(p->ctx, p->ctx->i64_type, strtoll(digits.at, NULL, 10)));
}

static uint32_t plan_leaf(Planner *p, Text word)
{
    uint32_t inputs = p->plan->argument_count - 1;
    if (word.size == 1 && *word.at >= 'a' && *word.at <= 'd') {
        uint32_t input = (uint32_t)(*word.at - 'a');
        return input < inputs ? input : fail(p, "it has too few inputs");
    }
    if (text_is(word, "out"))
        return inputs;
    if (text_is(word, "i") || text_is(word, "j"))
        return add_step(p,
                        (Step){"linalg.index", p->ctx->index_type,
                               .attr = tn_integer_attr(p->ctx, p->ctx->i64_type, *word.at - 'i')});
    if (text_is(word, "kind"))
        return apply_kind(p);
    return word.size && is_digit(*word.at) ? plan_number(p, word) : plan_data(p, word);
}

static uint32_t plan_formula(Planner *p)
{
    if (p->plan->error || p->depth == MAX_FORMULA_DEPTH)
        return bad_formula(p);
    p->at += strspn(p->at, " ");
    Text word = {p->at, strcspn(p->at, " (,)")};
    p->at += word.size;
    p->depth++;
    uint32_t value = accept(p, '(') ? plan_call(p, word) : plan_leaf(p, word);
    p->depth--;
    return value;
}

bool tn_linalg_plan(Context *ctx, const OpDef *def, const Attr *const *attrs, Types operands,
                    Plan *plan)
{
    Planner p = {.ctx = ctx, .def = def, .attrs = attrs, .plan = plan};
    plan->argument_count = operands.count;
    plan->count = 0;
    plan->error = NULL;
    if (!operands.count || operands.count > MAX_PLAN_ARGUMENTS)
        return fail(&p, "it has the wrong number of operands");
    VEC_EACH(const Type *, type, operands)
        add_step(&p, (Step){.type = payload_type(*type)});
    plan->result = plan_data(&p, text_of("body"));
    return !plan->error;
}
