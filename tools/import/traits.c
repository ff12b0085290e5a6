/* traits.c: the traits that say where an op stands and what sort of op it is. */
#include "import/op.h"

static const char *const WORDS[][2] = {
    {"IsTerminator", "terminator"},         {"IsIsolatedFromAbove", "isolated"},
    {"SymbolOpInterface::Trait", "symbol"}, {"SymbolTable", "symbol-table"},
    {"AffineScope", "affine-scope"},        {"AutomaticAllocationScope", "stack-scope"},
    {"Elementwise", "elementwise"},
};

const char *op_of_class(const Op *op, const char *cpp_name)
{
    const Import *import = op->import;
    char *space = plain_code(cpp_name);
    const char *name = last_name(space);
    if (name >= space + 2)
        space[name - space - 2] = '\0';
    else
        space = plain_code(text_field(import->dialect, "cppNamespace"));
    Record *found =
        json_object_get(import->op_records, formatted("%s::%s", last_name(space), name));
    const char *dialect = text_field(record_field(import->dump, found, "opDialect"), "name");
    const char *whole = formatted("%s.%s", dialect, text_field(found, "opName"));
    return is_word(whole, ".$") ? whole : NULL;
}

/* `HasParent<A, B>::Impl`. A list that lacked one would refuse valid IR. */
static void read_parents(Op *op, const char *trait)
{
    List parents = {0};
    for (const char *at = strchr(trait, '<'); *at && *at != '>';) {
        size_t size = strcspn(++at, ",>");
        const char *parent = op_of_class(op, copy_of(at, size));
        if (!parent)
            return;
        list_add(&parents, parent);
        at += size;
    }
    list_add(&op->meaning, formatted("parent %s", list_join(parents, " ")));
}

static bool has_exactly(const Op *op, PartKind kind, size_t count)
{
    return parts_of(op, kind).count == count && !count_varying(op, kind);
}

/* Passes take a constant's value from its attribute, but in MLIR it is whatever the op's folder
 * makes of that. Only the attribute's name says that they are the same. */
static bool holds_its_value(const Op *op)
{
    if (!has_exactly(op, OPERAND, 0) || !has_exactly(op, ATTRIBUTE, 1) ||
        !has_exactly(op, RESULT, 1))
        return false;
    const Part *attribute = parts_of(op, ATTRIBUTE).at[0];
    return same(attribute->name, "value") || same(attribute->name, "values");
}

/* The method is in C++, but nearly always just returns a string. */
static void read_default_dialect(Op *op)
{
    static const char METHOD[] = "getDefaultDialect(){return\"";
    const char *found = strstr(plain_code(text_field(op->record, "extraClassDeclaration")), METHOD);
    const char *start = found ? found + strlen(METHOD) : "";
    const char *name = copy_of(start, strcspn(start, "\""));
    if (is_word(name, ""))
        list_add(&op->meaning, formatted("default-dialect %s", name));
}

void read_traits(Op *op)
{
    for (size_t i = 0; i < sizeof WORDS / sizeof *WORDS; i++)
        if (find_trait(op, WORDS[i][0]))
            list_add(&op->is, WORDS[i][1]);
    /* Passes swap two operands. */
    if (find_trait(op, "IsCommutative") && has_exactly(op, OPERAND, 2))
        list_add(&op->is, "commutative");
    if (find_trait(op, "ConstantLike") && holds_its_value(op))
        list_add(&op->is, "constant");
    LIST_EACH(Record, trait, op->traits)
        if (starts_with(text_field(trait, "trait"), "HasParent<"))
            read_parents(op, text_field(trait, "trait"));
    read_default_dialect(op);
}
