/* print_type.c: types. */
#include "text/print_internal.h"

enum { LONGEST_REMEMBERED_TYPE = 200 };

static void print_types(Printer *p, const Type *const *types, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        print_separator(p, i);
        tn_print_type(p, types[i]);
    }
}

void tn_print_result_types(Printer *p, const Type *const *types, uint32_t count)
{
    bool bare = count == 1 && types[0]->kind != TYPE_FUNCTION;
    print(p, bare ? "" : "(");
    print_types(p, types, count);
    print(p, bare ? "" : ")");
}

static void print_sizes(Printer *p, const Type *type)
{
    if (!type_is_ranked(type))
        print(p, "*x");
    for (uint32_t i = 0; i < type_rank(type); i++) {
        bool scales = type->kind == TYPE_VECTOR && vector_is_scalable(type, i);
        print(p, scales ? "[" : "");
        tn_print_extent(p, type->ints[i]);
        print(p, scales ? "]x" : "x");
    }
}

static void print_shaped(Printer *p, const Type *type)
{
    print(p, type_is_memref(type) ? "memref<" : type_is_tensor(type) ? "tensor<" : "vector<");
    print_sizes(p, type);
    tn_print_type(p, type->type);
    bool skips_layout = type_is_memref(type) && memref_is_ambiguous(type);
    for (uint32_t i = skips_layout; i < type->item_count; i++) {
        if (!type->items[i])
            continue;
        print(p, ", ");
        tn_print_list_item(p, type->items[i]);
    }
    print_char(p, '>');
}

static void print_function(Printer *p, const Type *type)
{
    uint32_t inputs = function_input_count(type), results = function_result_count(type);
    print_char(p, '(');
    print_types(p, type->items, inputs);
    print(p, ") -> ");
    tn_print_result_types(p, results ? type->items + inputs : NULL, results);
}

static void print_by_dialect(Printer *p, const Type *type, Text name)
{
    tn_registry_dialect(context_registry(p->ctx), text_before(name, '.'))
        ->type_hook->print_type(p, type);
}

static void print_compound(Printer *p, const Type *type)
{
    if (type->kind == TYPE_VECTOR && type->type->kind == TYPE_DIALECT && type_rank(type) == 1 &&
        p->module && p->module->versions.until < DIALECT_VECTORS_SINCE) {
        print_by_dialect(p, type, type->type->text);
        return;
    }
    switch (type->kind) {
    case TYPE_FUNCTION:
        print_function(p, type);
        return;
    case TYPE_OPAQUE:
        tn_print_opaque(p, type->text);
        return;
    case TYPE_DIALECT:
        print_by_dialect(p, type, type->text);
        return;
    case TYPE_TUPLE:
        print(p, "tuple<");
        print_types(p, type->items, type->item_count);
        break;
    case TYPE_COMPLEX:
    case TYPE_WRAPPER:
        print(p, type->kind == TYPE_COMPLEX ? "complex" : "!");
        print_text(p, type->text);
        print_char(p, '<');
        tn_print_type(p, type->type);
        break;
    default:
        print_shaped(p, type);
        return;
    }
    print_char(p, '>');
}

void tn_print_type(Printer *p, const Type *type)
{
    if (type->kind <= TYPE_NONE) {
        print_text(p, type->kind == TYPE_INDEX  ? text_of("index")
                      : type->kind == TYPE_NONE ? text_of("none")
                                                : type->text);
        if (type->kind == TYPE_INTEGER)
            tn_print_integer(p, type->number);
        return;
    }
    if (p->stopped || tn_print_known(p, type))
        return;
    const char *start = p->at;
    uint64_t flushed = p->flushed;
    print_compound(p, type);
    if (p->tables && p->flushed == flushed && p->at - start <= LONGEST_REMEMBERED_TYPE)
        tn_print_remember(p, type, tn_text_copy(p->tables, text_between(start, p->at)));
}
