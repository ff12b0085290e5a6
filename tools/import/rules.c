/* rules.c: type rules and checks, from the traits that tie an op's types together.
 * A part has one rule at most, and the parser needs rules that lead to types that are written. So
 * ties are used first to spread what is known, and only then for what they verify. */
#include "import/op.h"

/* The type of `to` is that of `from`, put through `rule` if there is one. */
typedef struct {
    Part *from, *to;
    const char *before, *after;
    bool is_loose; /* MLIR lets a dynamic size stand for a static one */
} Tie;

static const char *const TRANSFORMERS[][3] = {
    {"$_self", "", ""},
    {"cast<Type>($_self)", "", ""},
    {"getElementTypeOrSelf($_self)", "element(", ")"},
    {"cast<MemRefType>($_self).getElementType()", "element(", ")"},
    {"cast<BaseMemRefType>($_self).getElementType()", "element(", ")"},
    {"cast<VectorType>($_self).getElementType()", "element(", ")"},
    {"cast<TensorType>($_self).getElementType()", "element(", ")"},
    {"cast<RankedTensorType>($_self).getElementType()", "element(", ")"},
    {"cast<ShapedType>($_self).getElementType()", "element(", ")"},
    {"getI1SameShape($_self)", "like(", ", \"i1\")"},
    {"cast<ShapedType>($_self).clone(IntegerType::get($_self.getContext(),1))", "like(",
     ", \"i1\")"},
};

static void add_tie(List *ties, Tie tie)
{
    if (tie.from && tie.to && tie.from != tie.to && is_value(tie.to) && tie.from->kind <= ATTRIBUTE)
        list_add(ties, copy_of(&tie, sizeof tie));
}

/* The parts that a trait applies to: those that it lists, or else every operand, and results too
 * if its name says so. */
static List parts_under(const Op *op, Record *trait)
{
    List parts = {0};
    const json_t *names = json_object_get(trait, "values");
    for (size_t i = 0; i < json_array_size(names) && i < MOST_PARTS; i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (name && find_part(op, name))
            list_add(&parts, find_part(op, name));
    }
    bool has_results = strstr(text_field(trait, "trait"), "Result");
    LIST_EACH(Part, part, op->parts)
        if (!names && (part->kind == OPERAND || (part->kind == RESULT && has_results)))
            list_add(&parts, part);
    return parts;
}

static void tie_all(Op *op, List *ties, Record *trait, bool is_loose)
{
    List parts = parts_under(op, trait);
    LIST_EACH(Part, from, parts)
        LIST_EACH(Part, to, parts)
            if (from->arity == ONE)
                add_tie(ties, (Tie){from, to, "", "", is_loose});
}

static void tie_pair(Op *op, List *ties, Record *trait)
{
    const char *code = plain_code(text_field(trait, "transformer"));
    Part *from = find_part(op, text_field(trait, "lhs")),
         *to = find_part(op, text_field(trait, "rhs"));
    for (size_t i = 0; from && to && i < sizeof TRANSFORMERS / sizeof *TRANSFORMERS; i++) {
        const char *const *known = TRANSFORMERS[i];
        /* Tenure cannot look into a dialect's types. */
        if (!same(code, known[0]) || (*known[1] && from->sorts == SORT_DIALECT))
            continue;
        to->is_element |= same(known[1], "element(") && is_only(from, SORTS_MEMREF);
        if (from->arity == ONE || (from->arity == MANY && to->arity == MANY))
            add_tie(ties, (Tie){from, to, known[1], known[2], false});
    }
}

static List find_ties(Op *op)
{
    List ties = {0};
    LIST_EACH(Record, trait, op->traits) {
        const char *name = text_field(trait, "trait");
        if (is_a(trait, "AllTypesMatch") || same(name, "SameTypeOperands"))
            tie_all(op, &ties, trait, false);
        else if (same(name, "SameOperandsAndResultType"))
            tie_all(op, &ties, trait, true);
        else if (is_a(trait, "TypesMatchWith"))
            tie_pair(op, &ties, trait);
    }
    return ties;
}

/* A rule gives the type of each result, but says how many there are only from another list. */
static bool can_take(const Tie *tie)
{
    return !tie->to->rule &&
           (tie->to->kind == OPERAND || tie->to->arity != MANY || tie->from->arity == MANY);
}

static void take(const Tie *tie)
{
    tie->to->rule = formatted("%s%s%s", tie->before, tie->from->name, tie->after);
}

static bool spread_once(List ties)
{
    bool changed = false;
    LIST_EACH(Tie, tie, ties) {
        Part *to = tie->to;
        if (tie->from->type_follows && !to->type_follows && can_take(tie) &&
            !(to->kind == RESULT && to->arity == OPTIONAL)) {
            take(tie);
            changed = to->type_follows = true;
        }
    }
    return changed;
}

static void note_unknown_type(Op *op, const Part *value)
{
    const char *how = find_trait(op, "InferTypeOpInterface::Trait") && value->kind == RESULT
                          ? "inferred"
                          : "built";
    note(op, GAP_SYNTAX, "The type of '%s' is %s in C++. Give it a rule, then add: format %s",
         value->name, how, op->format);
    op->format = NULL;
}

static void infer_types(Op *op, List ties)
{
    LIST_EACH(Part, part, op->parts)
        part->type_follows = part->type_written ||
                             (part->kind == ATTRIBUTE && part->arity == ONE) ||
                             (part->rule && (part->kind == OPERAND || part->arity == ONE));
    while (spread_once(ties))
        continue;
    LIST_EACH(Part, part, op->parts)
        if (op->format && is_value(part) && !part->type_follows)
            note_unknown_type(op, part);
}

/* Between single values whose types Tenure can look into. */
static void add_checks(Op *op, List parts, const char *hook)
{
    const Part *first = NULL;
    LIST_EACH(Part, part, parts) {
        if (!is_value(part) || part->arity != ONE || part->sorts & SORT_DIALECT)
            continue;
        const char *call = first ? formatted("%s(%s, %s)", hook, first->name, part->name) : NULL;
        if (call && !list_has(op->checks, call))
            list_add(&op->checks, call);
        first = first ? first : part;
    }
}

/* A value of any type that has a buffer's element type is one of its elements. */
static void mark_elements(List parts)
{
    bool has_buffer = false;
    LIST_EACH(Part, part, parts)
        has_buffer |= part->kind == OPERAND && is_only(part, SORTS_MEMREF);
    LIST_EACH(Part, part, parts)
        part->is_element |= has_buffer && part->sorts == SORTS_ALL;
}

static void read_checks(Op *op)
{
    LIST_EACH(Record, trait, op->traits) {
        const char *name = text_field(trait, "trait");
        if (is_a(trait, "AllElementTypesMatch"))
            mark_elements(parts_under(op, trait));
        if (is_a(trait, "AllElementTypesMatch") || same(name, "SameOperandsElementType") ||
            same(name, "SameOperandsAndResultElementType"))
            add_checks(op, parts_under(op, trait), "same_element");
        if (is_a(trait, "AllShapesMatch") || same(name, "SameOperandsShape") ||
            same(name, "SameOperandsAndResultShape"))
            add_checks(op, parts_under(op, trait), "compatible_shapes");
    }
}

void read_type_rules(Op *op)
{
    List ties = find_ties(op), sources = {0};
    if (op->format)
        infer_types(op, ties);
    LIST_EACH(Tie, tie, ties) {
        bool may_differ = tie->is_loose && tie->to->sorts & (SORTS_TENSOR | SORTS_MEMREF);
        if (can_take(tie) && !may_differ && !tie->from->rule && !list_has(sources, tie->to->name)) {
            take(tie);
            if (!list_has(sources, tie->from->name))
                list_add(&sources, tie->from->name);
        }
    }
    read_checks(op);
}
