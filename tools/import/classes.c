/* classes.c: the class of types that a constraint allows. A constraint is a tree of predicates in
 * C++, and one that is not recognized allows anything, so a class is never too narrow. */
#include "import/op.h"

typedef struct {
    const char *text;
    unsigned sorts;
} Sorts;

/* Matched at the start of a call on the type. */
static const Sorts METHODS[] = {
    {"isSignlessInteger(1)", SORT_I1},
    {"isSignlessInteger(8)", SORT_I8},
    {"isSignlessInteger(16)", SORT_I16},
    {"isSignlessInteger(32)", SORT_I32},
    {"isSignlessInteger(64)", SORT_I64},
    {"isSignlessInteger(", SORTS_SIGNLESS},
    {"isSignlessIntOrIndex(", SORTS_SIGNLESS | SORT_INDEX},
    {"isSignedInteger(", SORTS_INTEGER},
    {"isUnsignedInteger(", SORTS_INTEGER},
    {"isInteger(", SORTS_INTEGER},
    {"isIndex(", SORT_INDEX},
    {"isBF16(", SORT_FLOAT},
    {"isF16(", SORT_FLOAT},
    {"isF32(", SORT_FLOAT},
    {"isF64(", SORT_FLOAT},
    {"isF80(", SORT_FLOAT},
    {"isF128(", SORT_FLOAT},
    {0},
};

static const Sorts CPP_CLASSES[] = {
    {"IntegerType", SORTS_INTEGER},
    {"IndexType", SORT_INDEX},
    {"BFloat16Type", SORT_FLOAT},
    {"ComplexType", SORT_COMPLEX},
    {"VectorType", SORT_VECTOR},
    {"FixedVectorType", SORT_VECTOR},
    {"ScalableVectorType", SORT_VECTOR},
    {"RankedTensorType", SORT_TENSOR},
    {"UnrankedTensorType", SORTS_TENSOR},
    {"TensorType", SORTS_TENSOR},
    {"MemRefType", SORT_MEMREF},
    {"UnrankedMemRefType", SORTS_MEMREF},
    {"BaseMemRefType", SORTS_MEMREF},
    {"FunctionType", SORT_FUNCTION},
    {"TupleType", SORT_TUPLE},
    {"NoneType", SORT_NONE},
    {0},
};

/* Of two that overlap, the wider is first. */
static const Sorts CLASS_WORDS[] = {
    {"integer", SORTS_INTEGER},
    {"signless", SORTS_SIGNLESS},
    {"i1", SORT_I1},
    {"i8", SORT_I8},
    {"i16", SORT_I16},
    {"i32", SORT_I32},
    {"i64", SORT_I64},
    {"index", SORT_INDEX},
    {"float", SORT_FLOAT},
    {"complex", SORT_COMPLEX},
    {"vector", SORT_VECTOR},
    {"any-tensor", SORTS_TENSOR},
    {"tensor", SORT_TENSOR},
    {"any-memref", SORTS_MEMREF},
    {"memref", SORT_MEMREF},
    {"function", SORT_FUNCTION},
    {"tuple", SORT_TUPLE},
    {"none", SORT_NONE},
    {"dialect", SORT_DIALECT},
    {0},
};

static unsigned sorts_of_cpp_class(const Import *import, const char *name)
{
    for (const Sorts *known = CPP_CLASSES; known->text; known++)
        if (same(name, known->text))
            return known->sorts;
    if (starts_with(name, "Float") && !strpbrk(name, ":,"))
        return SORT_FLOAT;
    /* A future may hold a buffer, and then it counts as one. */
    bool is_handle = json_object_get(import->type_records, name) && !same(name, "async::ValueType");
    return is_handle ? SORT_DIALECT : SORTS_ALL;
}

/* `($_self.method(...))` or `(isa<Class>($_self))`, and nothing more. */
static unsigned sorts_of_code(Import *import, const char *code)
{
    code = plain_code(code);
    const char *close = strchr(code, ')'), *angle = strchr(code, '>');
    if (starts_with(code, "(isa<") && angle && same(angle, ">($_self))")) {
        const char *name = code + strlen("(isa<");
        return sorts_of_cpp_class(import, copy_of(name, (size_t)(angle - name)));
    }
    if (!starts_with(code, "($_self.") || !close || !same(close, "))"))
        return SORTS_ALL;
    for (const Sorts *known = METHODS; known->text; known++)
        if (starts_with(code + strlen("($_self."), known->text))
            return known->sorts;
    return SORTS_ALL;
}

static unsigned sorts_of_predicate(Import *import, Record *predicate, int depth)
{
    const char *name = text_field(predicate, "!name");
    unsigned sorts = (unsigned)number_field(import->sorts, name);
    if (sorts || depth == LONGEST_CHAIN)
        return sorts ? sorts : SORTS_ALL;
    bool is_choice = is_a(predicate, "Or");
    List children = {0};
    if (is_choice || is_a(predicate, "And"))
        children = list_field(import->dump, predicate, "children");
    sorts = is_choice ? 0 : sorts_of_code(import, text_field(predicate, "predExpr"));
    LIST_EACH(Record, child, children) {
        unsigned allowed = sorts_of_predicate(import, child, depth + 1);
        sorts = is_choice ? sorts | allowed : sorts & allowed;
    }
    sorts = sorts ? sorts : SORTS_ALL;
    json_object_set_new(import->sorts, name, json_integer(sorts));
    return sorts;
}

static const char *spell_class(unsigned sorts)
{
    List words = {0};
    for (const Sorts *word = CLASS_WORDS; word->text; word++) {
        if ((sorts & word->sorts) == word->sorts) {
            list_add(&words, word->text);
            sorts &= ~word->sorts;
        }
    }
    return formatted(": %s", list_join(words, " | "));
}

void read_class(Op *op, Part *value)
{
    Import *import = op->import;
    Record *predicate = record_field(import->dump, value->constraint, "predicate");
    value->sorts = sorts_of_predicate(import, predicate, 0);
    value->is_any_type = same(text_field(predicate, "predExpr"), "(true)");
    value->rule = fixed_type(import, value->constraint);
    if (value->rule && (starts_with(value->rule, "\"!") || starts_with(value->rule, "llvm_ptr")))
        value->sorts = SORT_DIALECT;
    /* In a rule, a bare word is first taken for a part. */
    if (value->rule && find_part(op, value->rule))
        value->rule = formatted("\"%s\"", value->rule);
    if (!value->rule && value->sorts != SORTS_ALL)
        value->details = spell_class(value->sorts);
    if (is_a(value->constraint, "VariadicOfVariadic"))
        value->unwritten = "is a list of lists";
}
