/* omp_clauses.c: the syntax of OpenMP's clauses that a format cannot spell. */
#include "dialect/common.h"

/* omp_each(item...) is a list with one entry for each value of its groups, which are all as long.
 * An item is punctuation, an array that gives one element, or a group: its value where it first
 * stands, and its type where it stands again. In omp_depend, an element is a kind of dependence. */
enum { OF_ATTRS, OF_DEPENDENCES };

#define DEPENDENCE(word)                           \
    {                                              \
        word, "#omp<clause_task_depend(" word ")>" \
    }
static const struct {
    const char *word, *attr;
} DEPENDENCES[] = {DEPENDENCE("taskdependin"), DEPENDENCE("taskdependout"),
                   DEPENDENCE("taskdependinout"), DEPENDENCE("taskdependmutexinoutset"),
                   DEPENDENCE("taskdependinoutset")};

/* NULL if the attribute is not spelled as MLIR prints a dependence. */
static const char *dependence_word(const Attr *attr)
{
    for (size_t i = 0; i < COUNT_OF(DEPENDENCES); i++)
        if (attr->kind == ATTR_OPAQUE && !attr->type && text_is(attr->text, DEPENDENCES[i].attr))
            return DEPENDENCES[i].word;
    return NULL;
}

static const Attr *parse_dependence(Parser *p)
{
    for (size_t i = 0; i < COUNT_OF(DEPENDENCES); i++)
        if (accept_token(p, DEPENDENCES[i].word))
            return tn_opaque_attr(p->ctx, text_of(DEPENDENCES[i].attr));
    tn_parse_expected(p, "a kind of dependence, such as 'taskdependin'");
    return NULL;
}

static bool stands_again(const Call *call, uint32_t arg)
{
    for (uint32_t i = 0; i < arg; i++)
        if (ref_equal(call_part(call, i), call_part(call, arg)))
            return true;
    return false;
}

static bool parse_item(Parser *p, Draft *d, const Call *call, uint32_t arg, Attrs *elements)
{
    Ref item = call_part(call, arg);
    if (item.kind == REF_WORD)
        return tn_expect(p, tn_text_copy(p->arena, item.name).at);
    if (item.kind == REF_ATTR) {
        bool is_keyword = call->hook->variant == OF_DEPENDENCES;
        VEC_PUSH(p->arena, *elements, is_keyword ? parse_dependence(p) : tn_parse_attr(p));
        return VEC_LAST(*elements);
    }
    DraftGroup *group = draft_operands(d, call, arg);
    if (!stands_again(call, arg))
        return tn_parse_operand(p, group, NULL);
    VEC_PUSH(p->arena, group->types, tn_parse_type(p));
    return VEC_LAST(group->types);
}

static bool parse_each(Parser *p, Draft *d, const Call *call)
{
    Attrs elements = {0};
    do {
        for (uint32_t arg = 0; arg < call->args.count; arg++)
            if (!parse_item(p, d, call, arg, &elements))
                return false;
    } while (accept_char(p, ','));
    for (uint32_t arg = 0; arg < call->args.count; arg++)
        if (call_part(call, arg).kind == REF_ATTR)
            *draft_attr(d, call, arg) = tn_array_attr(p->ctx, elements.at, elements.count);
    return true;
}

static uint32_t length_of(const Unit *u, OpId op, const Call *call, uint32_t arg)
{
    if (call_part(call, arg).kind != REF_ATTR)
        return call_span(u, op, call, arg).count;
    return call_attr(u, op, call, arg) ? call_attr(u, op, call, arg)->item_count : 0;
}

static void print_item(Printer *p, OpRef self, const Call *call, uint32_t arg, uint32_t entry)
{
    const Unit *u = self.unit;
    Ref item = call_part(call, arg);
    if (item.kind == REF_WORD) {
        print_text(p, item.name);
    } else if (item.kind == REF_OPERAND) {
        ValueId value = op_operand(u, self.op, call_span(u, self.op, call, arg).first + entry);
        if (stands_again(call, arg))
            tn_print_type(p, value_type(u, value));
        else
            tn_print_value(p, u, value);
    } else if (call->hook->variant == OF_DEPENDENCES) {
        print(p, dependence_word(call_attr(u, self.op, call, arg)->items[entry]));
    } else {
        tn_print_attr(p, call_attr(u, self.op, call, arg)->items[entry]);
    }
}

static void print_each(Printer *p, const Unit *u, OpId op, const Call *call)
{
    for (uint32_t entry = 0; entry < length_of(u, op, call, 0); entry++) {
        print_separator(p, entry);
        for (uint32_t arg = 0; arg < call->args.count; arg++) {
            print(p, arg ? " " : "");
            print_item(p, (OpRef){u, op}, call, arg, entry);
        }
    }
}

static bool elements_fit(const Call *call, const Attr *array)
{
    for (uint32_t i = 0; i < array->item_count; i++) {
        const Attr *element = array->items[i];
        if (call->hook->variant == OF_DEPENDENCES
                ? !dependence_word(element)
                : element->kind != ATTR_SYMBOL && element->kind != ATTR_INTEGER)
            return false;
    }
    return array->item_count;
}

static bool each_fits(const Unit *u, OpId op, const Call *call)
{
    for (uint32_t arg = 0; arg < call->args.count; arg++) {
        const Attr *array =
            call_part(call, arg).kind == REF_ATTR ? call_attr(u, op, call, arg) : NULL;
        if (array && !elements_fit(call, array))
            return false;
    }
    return true;
}

static bool verify_each(Verifier *v, const Unit *u, OpId op, const Call *call)
{
    for (uint32_t arg = 1; arg < call->args.count; arg++)
        if (call_part(call, arg).kind != REF_WORD &&
            length_of(u, op, call, arg) != length_of(u, op, call, 0))
            return tn_verify_error(v, u, op, "needs as many '%.*s' as '%.*s'",
                                   TEXT_ARG(call_part(call, arg).name),
                                   TEXT_ARG(call_part(call, 0).name));
    return true;
}

/* omp_recipes(recipes, by-reference, values): MLIR 19's list, with this for each value:
 * 'byref'? symbol '->' value ':' type */
enum { RECIPES, BY_REFERENCE, VALUES };

static bool parse_recipes(Parser *p, Draft *d, const Call *call)
{
    Attrs recipes = {0};
    Ints flags = {0};
    DraftGroup *values = draft_operands(d, call, VALUES);
    do {
        VEC_PUSH(p->arena, flags, tn_wrap_integer(p->ctx->bool_type, accept_token(p, "byref")));
        VEC_PUSH(p->arena, recipes, tn_parse_attr(p));
        if (tn_expect(p, "->") && tn_parse_operand(p, values, NULL))
            VEC_PUSH(p->arena, values->types, tn_parse_colon_type(p));
    } while (accept_char(p, ','));
    if (p->failed)
        return false;
    *draft_attr(d, call, RECIPES) = tn_array_attr(p->ctx, recipes.at, recipes.count);
    *draft_attr(d, call, BY_REFERENCE) =
        tn_integers_attr(p->ctx, p->ctx->bool_type, flags.at, flags.count);
    return true;
}

static void print_recipes(Printer *p, const Unit *u, OpId op, const Call *call)
{
    Span values = call_span(u, op, call, VALUES);
    for (uint32_t i = 0; i < values.count; i++) {
        print_separator(p, i);
        print(p, call_attr(u, op, call, BY_REFERENCE)->ints[i] ? "byref " : "");
        tn_print_attr(p, call_attr(u, op, call, RECIPES)->items[i]);
        print(p, " -> ");
        tn_print_value(p, u, op_operand(u, op, values.first + i));
        print(p, " : ");
        tn_print_type(p, op_operand_type(u, op, values.first + i));
    }
}

static bool recipes_fit(const Unit *u, OpId op, const Call *call)
{
    uint32_t count = call_span(u, op, call, VALUES).count;
    const Attr *recipes = call_attr(u, op, call, RECIPES);
    const Attr *flags = call_attr(u, op, call, BY_REFERENCE);
    if (!count)
        return !recipes && !flags;
    return tn_is_array_of(recipes, ATTR_SYMBOL, count) && attr_is(flags, ATTR_DENSE_ARRAY) &&
           flags->type == u->ctx->bool_type && flags->int_count == count;
}

static bool has_part(const Unit *u, OpId op, const Call *call, uint32_t arg)
{
    return call_part(call, arg).kind == REF_ATTR ? call_attr(u, op, call, arg) != NULL
                                                 : call_span(u, op, call, arg).count != 0;
}

/* omp_only_with(first, other...): the others are written inside the clause of the first. */
static bool only_with_fits(const Unit *u, OpId op, const Call *call)
{
    for (uint32_t arg = 1; arg < call->args.count; arg++)
        if (has_part(u, op, call, arg) && !has_part(u, op, call, 0))
            return false;
    return true;
}

/* omp_schedule_modifiers(modifier, simd) ::= (',' modifier)? (',' 'simd')?
 * A lone `simd` stands for `none, simd`. */
enum { MODIFIER, SIMD };

static const AttrDef *modifier_def(const OpDef *def, const Call *call)
{
    return &def->attrs.at[call_part(call, MODIFIER).index];
}

static bool parse_modifiers(Parser *p, Draft *d, const Call *call)
{
    const AttrDef *modifier = modifier_def(d->def, call);
    if (!accept_char(p, ','))
        return true;
    bool is_lone = peek_token(p, "simd");
    *draft_attr(d, call, MODIFIER) =
        is_lone ? tn_enum_attr(p->ctx, modifier->enumeration, text_of("none"))
                : tn_parse_form(p, modifier);
    if ((is_lone || accept_char(p, ',')) && tn_expect(p, "simd"))
        *draft_attr(d, call, SIMD) = tn_unit_attr(p->ctx);
    return !p->failed;
}

static void print_modifiers(Printer *p, const Unit *u, OpId op, const Call *call)
{
    if (!call_attr(u, op, call, MODIFIER))
        return;
    print(p, ", ");
    tn_print_form(p, modifier_def(op_def(u, op), call), call_attr(u, op, call, MODIFIER));
    print(p, call_attr(u, op, call, SIMD) ? ", simd" : "");
}

static bool modifiers_fit(const Unit *u, OpId op, const Call *call)
{
    const Attr *modifier = call_attr(u, op, call, MODIFIER);
    if (!modifier)
        return !call_attr(u, op, call, SIMD);
    return !text_is(tn_enum_word(modifier_def(op_def(u, op), call)->enumeration, modifier), "simd");
}

const Hook tn_omp_clauses_hooks[] = {
    {"omp_each", parse_each, print_each, each_fits, verify_each, .variant = OF_ATTRS},
    {"omp_depend", parse_each, print_each, each_fits, verify_each, .variant = OF_DEPENDENCES},
    {"omp_recipes", parse_recipes, print_recipes, .fits = recipes_fit},
    {"omp_only_with", .fits = only_with_fits},
    {"omp_schedule_modifiers", parse_modifiers, print_modifiers, .fits = modifiers_fit},
    {0},
};
