/* attributes.c: the form and the default of an attribute or property. A form must take every value
 * that MLIR does, and write it as MLIR's declarative formats would. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "import/op.h"

/* By the C++ class that stores the value. */
static const char *const FORMS[][2] = {
    {"UnitAttr", "unit"},
    {"BoolAttr", "i1"},
    {"TypeAttr", "type"},
    {"ArrayAttr", "array"},
    {"DictionaryAttr", "dict"},
    {"SymbolRefAttr", "symbol"},
    {"FlatSymbolRefAttr", "symbol"},
    {"AffineMapAttr", "map"},
    {"IntegerSetAttr", "set"},
    {"DenseI8ArrayAttr", "i8[]"},
    {"DenseI16ArrayAttr", "i16[]"},
    {"DenseI32ArrayAttr", "i32[]"},
    {"DenseI64ArrayAttr", "i64[]"},
    {"Attribute", "any"},
    {"TypedAttr", "any"},
    {"ElementsAttr", "any"},
    {"DenseElementsAttr", "any"},
    {"DenseIntElementsAttr", "any"},
    {"DenseFPElementsAttr", "any"},
    {"LocationAttr", "any"},
    {"", "any"},
};

static const char *const PROPERTY_FORMS[][2] = {
    {"I32Prop", "i32"}, {"I64Prop", "i64"}, {"BoolProp", "i1"}, {"StringProp", "string"}};

static const char *const NUMBER_FORMS[] = {"index", "i1",   "i8",  "i16",  "i32",  "i64",
                                           "f16",   "bf16", "f32", "f64",  "si8",  "si16",
                                           "si32",  "si64", "ui8", "ui16", "ui32", "ui64"};

/* Under any wrappers that make it optional, give it a default or confine it. */
static Record *base_of(const Import *import, Record *constraint, const char *key)
{
    for (int i = 0; i < LONGEST_CHAIN && record_field(import->dump, constraint, key); i++)
        constraint = record_field(import->dump, constraint, key);
    return constraint;
}

/* A number of a fixed type is written without it. */
static const char *number_form(Import *import, Record *value_type)
{
    const char *type = fixed_type(import, value_type);
    for (size_t i = 0; type && i < sizeof NUMBER_FORMS / sizeof *NUMBER_FORMS; i++)
        if (same(type, NUMBER_FORMS[i]) || same(type, formatted("\"%s\"", NUMBER_FORMS[i])))
            return NUMBER_FORMS[i];
    return value_type ? NULL : "any";
}

/* A format leaves out `#dialect.name`. Syntax in C++ is taken to go on with `<`, as is usual; if
 * it does not, the form still takes and writes the whole attribute. */
static const char *dialect_form(Import *import, Record *attribute)
{
    const char *dialect = text_field(record_field(import->dump, attribute, "dialect"), "name");
    const char *mnemonic = text_field(attribute, "mnemonic");
    const char *format = plain_code(text_field(attribute, "assemblyFormat"));
    if (!is_word(dialect, "") || same(dialect, "builtin") || !is_word(mnemonic, ".") ||
        (*format && !starts_with(format, "`<`") && !starts_with(format, "(`<`")))
        return NULL;
    return formatted("\"#%s.%s\"", dialect, mnemonic);
}

/* NULL if there is none that a format could use. */
static const char *attribute_form(Import *import, Record *base)
{
    const char *storage = plain_code(text_field(base, "storageType"));
    Record *value_type = record_field(import->dump, base, "valueType");
    if (is_a(base, "EnumAttr") || is_a(base, "EnumAttrInfo"))
        return enum_form(import, base);
    if (is_a(base, "AttrDef"))
        return dialect_form(import, base);
    if (same(storage, "IntegerAttr") || same(storage, "FloatAttr"))
        return number_form(import, value_type);
    if (same(storage, "StringAttr"))
        return is_a(base, "SymbolNameAttr") ? "symbol-name" : value_type ? "string" : "any";
    for (size_t i = 0; i < sizeof FORMS / sizeof *FORMS; i++)
        if (same(storage, FORMS[i][0]))
            return FORMS[i][1];
    return NULL;
}

static const char *integer_value(const char *code, const char *form)
{
    char *end = NULL;
    errno = 0;
    long long value = strtoll(code, &end, 0);
    int width = same(form, "index") ? 64 : (int)strtol(form + strcspn(form, "123456789"), NULL, 10);
    long long limit = width < 64 ? 1LL << (width - 1) : LLONG_MAX;
    if (errno || end == code || *end || value >= limit || value < (*form == 'u' ? 0 : -limit))
        return NULL;
    return formatted("%lld : %s", value, form);
}

static const char *float_value(const char *code, const char *form)
{
    size_t sign = *code == '-', whole = strspn(code + sign, "0123456789");
    const char *rest = code + sign + whole;
    size_t fraction = *rest == '.' ? 1 + strspn(rest + 1, "0123456789") : 0;
    if (!whole || (*code == '0' && whole > 1) || rest[fraction])
        return NULL;
    return formatted("%s%s : %s", code, fraction ? "" : ".0", form);
}

static bool is_plain_string(const char *code)
{
    const char *end = code + 1;
    while (*code == '"' && *end >= ' ' && *end <= '~' && !strchr("\"'\\", *end))
        end++;
    return *code == '"' && same(end, "\"");
}

/* The attribute that a default in C++ stands for, or NULL. */
static const char *default_value(Op *op, Record *base, const char *form, const char *written)
{
    const char *code = plain_code(written), *list = strstr(form, "[]");
    if (is_a(base, "EnumAttr") || is_a(base, "EnumAttrInfo"))
        return enum_value(op->import, base, code);
    if (same(form, "i1"))
        return same(code, "true") || same(code, "false") ? code : NULL;
    if (same(form, "string"))
        return is_plain_string(written) ? written : NULL;
    if (list && same(code, "{}"))
        return formatted("array<%.*s>", (int)(list - form), form);
    if (same(form, "array") && same(code, "{}"))
        return "[]";
    for (size_t i = 0; i < sizeof NUMBER_FORMS / sizeof *NUMBER_FORMS; i++)
        if (same(form, NUMBER_FORMS[i]))
            return (strchr(form, 'f') ? float_value : integer_value)(code, form);
    return NULL;
}

static const char *property_form(Record *base)
{
    for (size_t i = 0; i < sizeof PROPERTY_FORMS / sizeof *PROPERTY_FORMS; i++)
        if (is_a(base, PROPERTY_FORMS[i][0]))
            return PROPERTY_FORMS[i][1];
    return NULL;
}

/* Whether MLIR's formats leave out the start of the attribute, unless it is `qualified`. */
static bool is_shortened(Record *base, const char *form)
{
    if (is_a(base, "AttrDef") || (form && strstr(form, "[]")))
        return true;
    return !form && !is_a(base, "EnumAttrInfo") && !is_a(base, "Property") &&
           !json_is_object(json_object_get(base, "valueType"));
}

void read_attribute(Op *op, Part *attribute)
{
    Record *given = attribute->constraint, *base = base_of(op->import, given, "baseAttr");
    if (is_a(given, "DefaultValuedProp"))
        base = record_field(op->import->dump, given, "baseProperty");
    const char *form =
        attribute->is_property ? property_form(base) : attribute_form(op->import, base);
    const char *code = text_field(given, "defaultValue");
    bool is_optional = number_field(given, "isOptional") || (attribute->is_property && !form);
    if (form && *code && !is_optional)
        attribute->fallback = default_value(op, base, form, code);
    /* MLIR fills in a default that is not understood here, so the attribute may be absent. */
    if (is_optional || *code)
        attribute->arity = OPTIONAL;
    if (!form)
        attribute->unwritten = "has syntax of its own";
    attribute->form = form ? form : "any";
    attribute->is_shortened = is_shortened(base, form);
}
