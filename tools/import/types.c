/* types.c: constraints that allow just one type. MLIR calls them buildable, and their records hold
 * the C++ that builds the type, of which the usual patterns are understood. */
#include "import/op.h"

enum { MOST_DIMENSIONS = 5 };

/* Builders' own methods, and types that have no record. */
static const char *const CALLS[][2] = {
    {"$_builder.getIndexType()", "index"},
    {"$_builder.getI1Type()", "i1"},
    {"$_builder.getI8Type()", "i8"},
    {"$_builder.getI16Type()", "i16"},
    {"$_builder.getI32Type()", "i32"},
    {"$_builder.getI64Type()", "i64"},
    {"$_builder.getF16Type()", "f16"},
    {"$_builder.getF32Type()", "f32"},
    {"$_builder.getF64Type()", "f64"},
    {"$_builder.getF80Type()", "f80"},
    {"$_builder.getF128Type()", "f128"},
    {"$_builder.getBF16Type()", "\"bf16\""},
    {"$_builder.getType<BFloat16Type>()", "\"bf16\""},
    {"$_builder.getType<NoneType>()", "\"none\""},
    {"gpu::AsyncTokenType::get($_builder.getContext())", "\"!gpu.async.token\""},
};

/* What lies between the two in `code`, or NULL. */
static const char *between(const char *code, const char *before, const char *after)
{
    size_t size = strlen(code), outside = strlen(before) + strlen(after);
    if (size <= outside || !starts_with(code, before) || !same(code + size - strlen(after), after))
        return NULL;
    return copy_of(code + strlen(before), size - outside);
}

static bool is_small_number(const char *text)
{
    return text && *text && strlen(text) < 4 && !text[strspn(text, "0123456789")];
}

static const char *integer_type(const char *code)
{
    static const char CALL[] = "$_builder.getIntegerType(";
    const char *width = between(code, CALL, ")");
    if (is_small_number(width) && *width != '0')
        return formatted("i%s", width);
    if (is_small_number(width = between(code, CALL, ",/*isSigned=*/true)")))
        return formatted("\"si%s\"", width);
    if (is_small_number(width = between(code, CALL, ",/*isSigned=*/false)")))
        return formatted("\"ui%s\"", width);
    return NULL;
}

static const char *dialect_type(Import *import, const char *code)
{
    const char *space = between(code, "$_builder.getType<LLVM::LLVMPointerType>(", ")");
    if (is_small_number(space))
        return formatted("llvm_ptr(%s)", space);
    const char *name = between(code, "$_builder.getType<", ">()");
    if (!name)
        name = between(code, "", "::get($_builder.getContext())");
    Record *type = name ? json_object_get(import->type_records, name) : NULL;
    if (!type || member_count(type, "parameters"))
        return NULL;
    return formatted("\"!%s\"", text_field(type, "typeName"));
}

static const char *scalar_type(const char *code)
{
    for (size_t i = 0; i < sizeof CALLS / sizeof *CALLS; i++)
        if (same(code, CALLS[i][0]))
            return CALLS[i][1];
    return integer_type(code);
}

/* `VectorType::get({2, 4}, element)` */
static const char *vector_type(const char *code)
{
    const char *inside = between(code, "VectorType::get({", ")");
    List arguments = {0};
    for (bool more = inside; more;) {
        size_t size = strcspn(inside, ",}");
        const char *number = copy_of(inside, size);
        if (!is_small_number(number) || !inside[size] || arguments.count == MOST_DIMENSIONS)
            return NULL;
        list_add(&arguments, number);
        more = inside[size] == ',';
        inside += size + 1;
    }
    const char *element = inside && *inside == ',' ? scalar_type(inside + 1) : NULL;
    if (!element)
        return NULL;
    return formatted("vector_of(%s, %s)", element, list_join(arguments, ", "));
}

const char *fixed_type(Import *import, Record *constraint)
{
    if (is_a(constraint, "Variadic") || is_a(constraint, "Optional"))
        constraint = record_field(import->dump, constraint, "baseType");
    const char *code = plain_code(text_field(constraint, "builderCall"));
    const char *type = scalar_type(code);
    type = type ? type : vector_type(code);
    return type ? type : dialect_type(import, code);
}

Record *type_record(const Import *import, Record *constraint)
{
    return json_object_get(import->type_records, plain_code(text_field(constraint, "cppType")));
}

const char *name_before_body(const Import *import, Record *constraint)
{
    /* Dialects use these without including their records. */
    static const char *const LLVM_TYPES[][2] = {{"LLVM::LLVMPointerType", "llvm.ptr"},
                                                {"LLVM::LLVMStructType", "llvm.struct"},
                                                {"LLVM::LLVMArrayType", "llvm.array"}};
    const char *cpp_class = plain_code(text_field(constraint, "cppType"));
    for (size_t i = 0; i < sizeof LLVM_TYPES / sizeof *LLVM_TYPES; i++)
        if (same(cpp_class, LLVM_TYPES[i][0]))
            return LLVM_TYPES[i][1];
    Record *type = type_record(import, constraint);
    return member_count(type, "parameters") ? text_field(type, "typeName") : NULL;
}
