/* header.c: writes a C header for a module's entry points, as MLIR lowers them.
 *
 *     func.func @f(%in: memref<4xf32>)
 *
 *     void f(float *arg0_allocated, float *arg0_aligned, int64_t arg0_offset,
 *            int64_t arg0_size0, int64_t arg0_stride0);
 *     void _mlir_ciface_f(tenure_memref64_1d_float *arg0);         with llvm.emit_c_interface
 *
 * A function's name is the linker's too, so one that C cannot spell is refused. All other text from
 * the file stands in comments. The header is made whole in an arena before the host sees any of it.
 */
#include <inttypes.h>

#include "analysis/opaque.h"
#include "driver/driver.h"
#include "driver/export/c_text.h"
#include "inspect/entries.h"
#include "text/printer.h"

typedef VEC(Text) Pieces;

typedef struct {
    Context *ctx;
    Arena *arena;
    const Entry *entry; /* the one at hand */
    Pieces types, functions;
    TextMap declared; /* from each name at file scope to the entry that first needed it */
    bool has_failed;
} Header;

#define FORMAT(h, ...) (tn_text_format((h)->arena, __VA_ARGS__).at)
#define PUT(h, part, ...) VEC_PUSH((h)->arena, (h)->part, tn_text_format((h)->arena, __VA_ARGS__))

/* Returns a stand-in for the text that could not be made. */
static const char *refuse(Header *h, const char *cause)
{
    const Function *code = h->entry->code;
    tn_op_report(code->unit, code->op, SEVERITY_ERROR, "C cannot call this function: %s", cause);
    h->has_failed = true;
    return "";
}

/* In single quotes. */
static const char *spelling(Header *h, const Type *type)
{
    return tn_spell(h->ctx, h->arena, type);
}

static bool is_new_name(Header *h, const char *name)
{
    const void **slot = tn_text_map_slot(h->arena, &h->declared, text_of(name));
    bool is_new = !*slot;
    *slot = h->entry;
    return is_new;
}

/* The entry's name between two affixes, which nothing else in the header may be called. */
static const char *declare(Header *h, const char *prefix, const char *suffix)
{
    const char *name = FORMAT(h, "%s%s%s", prefix, h->entry->name.at, suffix);
    if (!is_new_name(h, name))
        refuse(h, FORMAT(h, "the header needs the name '%s' twice; rename the function", name));
    return name;
}

static const char *index_type(Header *h)
{
    return tn_c_scalar(h->arena, h->ctx->index_type, h->entry->index_bits);
}

static const char *scalar_type(Header *h, const Type *type)
{
    const char *scalar = tn_c_scalar(h->arena, type, h->entry->index_bits);
    if (scalar || strcmp(spelling(h, type), "'!llvm.ptr'") == 0)
        return scalar ? FORMAT(h, "%s ", scalar) : "void *";
    return refuse(h, FORMAT(h, "C has no type that is passed as %s is; put it in a memref",
                            spelling(h, type)));
}

/* C can point to elements that it has no type for. */
static const char *element_type(Header *h, const Type *memref)
{
    int64_t offset = 0, *strides = ARENA_ARRAY(h->arena, int64_t, type_rank(memref));
    if (memref_space(memref) ||
        (type_is_ranked(memref) && !tn_memref_strides(memref, &offset, strides)))
        refuse(h, FORMAT(h, "%s has a memory space, or a layout without strides",
                         spelling(h, memref)));
    const char *scalar = tn_c_scalar(h->arena, memref->type, h->entry->index_bits);
    return scalar ? scalar : "void";
}

static const char *descriptor_members(Header *h, const Type *memref, const char *element)
{
    const char *index = index_type(h);
    unsigned rank = type_rank(memref);
    if (!type_is_ranked(memref))
        return FORMAT(h, "    %s rank;\n    void *descriptor;\n", index);
    return FORMAT(h, "    %s *allocated, *aligned;\n    %s offset;\n%s", element, index,
                  rank ? FORMAT(h, "    %s sizes[%u], strides[%u];\n", index, rank, rank) : "");
}

/* Each has a guard of its own, so that the headers of several modules can be included together. */
static const char *descriptor_type(Header *h, const Type *memref)
{
    const char *element = element_type(h, memref);
    const char *shape =
        type_is_ranked(memref) ? FORMAT(h, "%ud_%s", type_rank(memref), element) : "unranked";
    const char *name = FORMAT(h, "tenure_memref%d_%s", (int)h->entry->index_bits, shape);
    if (is_new_name(h, name))
        PUT(h, types,
            "\n#ifndef TENURE_HAS_%s\n#define TENURE_HAS_%s\ntypedef struct {\n%s} %s;\n#endif\n",
            name, name, descriptor_members(h, memref, element), name);
    return FORMAT(h, "%s ", name);
}

static const char *stored_type(Header *h, const Type *type)
{
    return type_is_memref(type) ? descriptor_type(h, type) : scalar_type(h, type);
}

static bool has_mark(const Entry *entry, uint32_t argument, const char *name)
{
    return tn_argument_attr(entry->code->unit, entry->code->op, argument, text_of(name));
}

static bool is_arena(const Entry *entry, uint32_t argument)
{
    return entry->takes_arena && argument + 1 == function_input_count(entry->code->type);
}

static const char *parameter_name(Header *h, uint32_t argument)
{
    if (is_arena(h->entry, argument))
        return "arena";
    return FORMAT(h, "%s%u", has_mark(h->entry, argument, OUT_PARAM_ATTR) ? "out" : "arg",
                  argument);
}

/* Without a C interface, each member of a descriptor is a parameter. */
static void put_members(Header *h, const Type *memref, const char *name)
{
    const char *element = element_type(h, memref), *index = index_type(h);
    if (!type_is_ranked(memref)) {
        PUT(h, functions, "%s %s_rank, void *%s_descriptor", index, name, name);
        return;
    }
    PUT(h, functions, "%s *%s_allocated, %s *%s_aligned, %s %s_offset", element, name, element,
        name, index, name);
    for (unsigned i = 0, rank = type_rank(memref); i < 2 * rank; i++)
        PUT(h, functions, ",%s%s %s_%s%u", i % rank ? " " : "\n        ", index, name,
            i < rank ? "size" : "stride", i % rank);
}

static void put_parameter(Header *h, uint32_t argument, bool has_interface)
{
    static const char *const OTHER_WAYS[] = {"llvm.byval", "llvm.sret",     "llvm.inreg",
                                             "llvm.nest",  "llvm.inalloca", "llvm.preallocated"};
    const Type *type = function_input(h->entry->code->type, argument);
    const char *name = parameter_name(h, argument);
    for (size_t i = 0; i < COUNT_OF(OTHER_WAYS); i++)
        if (has_mark(h->entry, argument, OTHER_WAYS[i]))
            refuse(h, FORMAT(h, "'%s' changes how an argument is passed", OTHER_WAYS[i]));
    if (!type_is_memref(type))
        PUT(h, functions, "%s%s", scalar_type(h, type), name);
    else if (has_interface)
        PUT(h, functions, "%s*%s", descriptor_type(h, type), name);
    else
        put_members(h, type, name);
}

/* LLVM returns these as a struct, and not in the way that C does. */
static bool returns_struct(const Type *function)
{
    uint32_t count = function_result_count(function);
    return count > 1 || (count == 1 && type_is_memref(function_result(function, 0)));
}

/* C may take a narrow result to be extended to its register, and LLVM does not extend it. */
static bool returns_narrow_integer(const Type *function)
{
    const Type *type = function_result_count(function) == 1 ? function_result(function, 0) : NULL;
    return attr_is(type, TYPE_INTEGER) && type->number < 32;
}

static const char *return_type(Header *h)
{
    const Type *type = h->entry->code->type;
    if (!function_result_count(type) || returns_struct(type))
        return "void ";
    return returns_narrow_integer(type) ? "uint32_t " : scalar_type(h, function_result(type, 0));
}

/* What the C interface fills in through its first parameter. */
static const char *results_type(Header *h)
{
    const Type *type = h->entry->code->type;
    if (function_result_count(type) == 1)
        return stored_type(h, function_result(type, 0));
    const char *name = declare(h, "", "_results");
    PUT(h, functions, "\ntypedef struct {\n");
    for (uint32_t i = 0; i < function_result_count(type); i++) {
        const char *member = stored_type(h, function_result(type, i));
        PUT(h, functions, "    %sresult%u;\n", member, i);
    }
    PUT(h, functions, "} %s;\n", name);
    return FORMAT(h, "%s ", name);
}

static void describe_parameter(Header *h, uint32_t argument)
{
    const Entry *entry = h->entry;
    const Function *code = entry->code;
    ValueId value = block_argument(code->body, op_entry_block(code->unit, code->op, 0), argument);
    Text name = tn_value_name(h->arena, code->body, value);
    const char *declaration =
        FORMAT(h, "%.*s, a %s", TEXT_ARG(name), spelling(h, value_type(code->body, value)));
    bool is_out = has_mark(entry, argument, OUT_PARAM_ATTR), is_work = is_arena(entry, argument);
    PUT(h, functions, " *   %s is %s\n", parameter_name(h, argument),
        tn_c_comment(h->arena, declaration));
    if (is_out)
        PUT(h, functions, " *     It receives a result, and must have that result's sizes.\n");
    if (is_out || is_work || has_mark(entry, argument, NO_ALIAS_ATTR))
        PUT(h, functions, " *     It must overlap no other argument and no global.\n");
    if ((is_out || is_work) && entry->alignment)
        PUT(h, functions, " *     It must be aligned to %" PRId64 " bytes.\n", entry->alignment);
    else if (is_work)
        PUT(h, functions, " *     It must be aligned as the remark of --plan-memory says.\n");
}

static void describe(Header *h)
{
    const Entry *entry = h->entry;
    const Type *type = entry->code->type;
    PUT(h, functions, "\n/* @%s\n", entry->name.at);
    for (uint32_t i = 0; i < function_input_count(type); i++)
        describe_parameter(h, i);
    if (returns_narrow_integer(type))
        PUT(h, functions, " *   Only the low %d bits of its result count.\n",
            (int)function_result(type, 0)->number);
    if (entry->arena_size && !entry->takes_arena)
        PUT(h, functions, " *   Its arena is in static memory, so no two calls may overlap.\n");
    if (entry->stack_size == DYNAMIC)
        PUT(h, functions, " *   No bound on its stack slots is known.\n");
    PUT(h, functions, " */\n");
}

static void put_figure(Header *h, const char *suffix, int64_t bytes)
{
    const char *name = declare(h, "", suffix);
    if (bytes != DYNAMIC)
        PUT(h, functions, "#define %s %" PRId64 "\n", name, bytes);
}

static void put_figures(Header *h)
{
    const Entry *entry = h->entry;
    int64_t unstated = entry->takes_arena ? DYNAMIC : 1;
    PUT(h, functions, "\n");
    put_figure(h, "_ARENA_SIZE", entry->arena_size);
    put_figure(h, "_ARENA_ALIGNMENT", entry->arena_alignment ? entry->arena_alignment : unstated);
    put_figure(h, "_OUT_ALIGNMENT", entry->alignment ? entry->alignment : DYNAMIC);
    put_figure(h, "_STACK_SLOTS_SIZE", entry->stack_size);
}

static void put_prototype(Header *h, bool has_interface)
{
    const Type *type = h->entry->code->type;
    const char *results = returns_struct(type) ? results_type(h) : NULL;
    const char *returned = return_type(h);
    const char *name = declare(h, has_interface ? "_mlir_ciface_" : "", "");
    describe(h);
    PUT(h, functions, "%s%s(", returned, name);
    if (results)
        PUT(h, functions, "\n    %s*results", results);
    for (uint32_t i = 0; i < function_input_count(type); i++) {
        PUT(h, functions, "%s\n    ", i || results ? "," : "");
        put_parameter(h, i, has_interface);
    }
    PUT(h, functions, "%s);\n", function_input_count(type) || results ? "" : "void");
}

/* Why the function can have no prototype, whatever its arguments; or NULL. */
static const char *find_obstacle(Header *h, bool has_interface)
{
    const Entry *entry = h->entry;
    if (!tn_is_c_word(entry->name))
        return "its name must start with a letter, and have only letters, digits and underscores";
    if (!has_interface && !tn_is_free_c_name(entry->name))
        return "its name is reserved; rename it, or give it llvm.emit_c_interface";
    if (!has_interface && returns_struct(entry->code->type))
        return "it returns a memref or several values; give it llvm.emit_c_interface";
    if (!index_type(h))
        return "the data layout gives no width for an index that C has a type for";
    if (tn_op_attr_named(entry->code->unit, entry->code->op, "CConv"))
        return "it has a calling convention of its own";
    return NULL;
}

static void put_entry(Header *h)
{
    const Function *code = h->entry->code;
    bool has_interface = tn_op_attr_named(code->unit, code->op, C_INTERFACE_ATTR);
    const char *obstacle = find_obstacle(h, has_interface);
    if (obstacle) {
        refuse(h, obstacle);
        return;
    }
    put_prototype(h, has_interface);
    put_figures(h);
}

typedef struct {
    const tn_module *module;
    tn_writer writer;
    void *user;
} Request;

static bool hand_over(const Request *request, Pieces pieces)
{
    VEC_EACH(const Text, piece, pieces)
        if (!request->writer(request->user, piece->at, piece->size))
            return false;
    return true;
}

/* No two modules of a program define one name, so the first makes a guard. */
static tn_status make_header(Header *h, const Request *request)
{
    const Module *module = &request->module->module;
    Entries entries = tn_find_entries(h->arena, module);
    if (!entries.count) {
        tn_op_report(module->top, module->root, SEVERITY_ERROR,
                     "this module defines no func.func that is public, or has a C interface");
        return TN_INVALID;
    }
    PUT(h, types,
        "/* Written by `tenure header`. Sizes and alignments are in bytes. */\n"
        "#ifndef TENURE_HEADER_%s\n#define TENURE_HEADER_%s\n\n#include <stdint.h>\n\n"
        "#ifdef __cplusplus\nextern \"C\" {\n#endif\n",
        entries.at[0].name.at, entries.at[0].name.at);
    VEC_EACH(const Entry, entry, entries) {
        h->entry = entry;
        put_entry(h);
    }
    PUT(h, functions, "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n");
    if (h->has_failed)
        return TN_INVALID;
    return hand_over(request, h->types) && hand_over(request, h->functions) ? TN_OK : TN_IO_ERROR;
}

static tn_status write_header(tn_context *context, void *data)
{
    const Request *request = data;
    tn_status status = tn_module_settle(request->module);
    if (status != TN_OK)
        return status;
    Header h = {&context->ctx, .arena = tn_scratch_open(&context->ctx)};
    status = make_header(&h, request);
    tn_scratch_close(h.ctx, h.arena);
    return status;
}

tn_status tn_module_write_header(const tn_module *module, tn_writer writer, void *user)
{
    return tn_guarded(module->owned.context, write_header, &(Request){module, writer, user});
}
