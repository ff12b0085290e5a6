/* llvm_type_syntax.c: reads and writes the types of the llvm dialect. Inside one of them, another
 * may go without its `!llvm.`. */
#include "dialect/common.h"
#include "dialect/llvm_types.h"

static const Type *parse_body(Parser *p, LlvmKind kind);

static const Type *parse_vector(Parser *p, const char *at);

static void parse_inner(Parser *p, Types *types)
{
    Text word = peek_word(p);
    LlvmKind kind = tn_llvm_kind_named(word);
    if (!kind && !text_is(word, "vec")) {
        VEC_PUSH(p->arena, *types, tn_parse_type(p));
    } else if (tn_parse_nest(p)) {
        advance_to(p, word.at + word.size);
        VEC_PUSH(p->arena, *types, kind ? parse_body(p, kind) : parse_vector(p, word.at));
        parse_unnest(p);
    }
}

static void parse_count(Parser *p, Ints *numbers)
{
    int64_t number = 0;
    if (!is_digit(*p->at))
        tn_parse_expected(p, "a number that is not negative");
    tn_parse_integer(p, &number);
    VEC_PUSH(p->arena, *numbers, number);
}

static const Attr *parse_name(Parser *p)
{
    Text name;
    return tn_parse_string(p, &name) ? tn_string_attr(p->ctx, name) : NULL;
}

/* members ::= '(' (type (',' type)*)? ')', and those of a function may end with '...' */
static void parse_members(Parser *p, LlvmParts *parts)
{
    if (!expect_char(p, '(') || accept_char(p, ')'))
        return;
    do {
        if (parts->kind == LLVM_FUNCTION && accept_token(p, "...")) {
            parts->flags |= LLVM_VARIADIC;
            break;
        }
        parse_inner(p, &parts->items);
    } while (accept_char(p, ','));
    expect_char(p, ')');
}

/* struct ::= name | name ',' 'opaque' | (name ',')? 'packed'? members */
static void parse_struct(Parser *p, LlvmParts *parts)
{
    if (peek_char(p, '"')) {
        parts->name = parse_name(p);
        if (!accept_char(p, ','))
            parts->flags = LLVM_REFERENCE;
        else if (accept_token(p, "opaque"))
            parts->flags = LLVM_OPAQUE;
        if (parts->flags)
            return;
    }
    parts->flags = accept_token(p, "packed") ? LLVM_PACKED : 0;
    parse_members(p, parts);
}

/* target ::= name (',' type)* (',' number)* */
static void parse_target(Parser *p, LlvmParts *parts, Ints *numbers)
{
    parts->name = parse_name(p);
    while (accept_char(p, ',')) {
        if (numbers->count || peek_number(p))
            parse_count(p, numbers);
        else
            parse_inner(p, &parts->items);
    }
}

/* array ::= number 'x' type      func ::= type members      ptr ::= number */
static void parse_parameters(Parser *p, LlvmParts *parts, Ints *numbers)
{
    switch (parts->kind) {
    case LLVM_STRUCT:
        parse_struct(p, parts);
        break;
    case LLVM_ARRAY:
        parse_count(p, numbers);
        tn_expect(p, "x");
        parse_inner(p, &parts->items);
        break;
    case LLVM_FUNCTION:
        parse_inner(p, &parts->items);
        parse_members(p, parts);
        break;
    case LLVM_TARGET:
        parse_target(p, parts, numbers);
        break;
    default:
        parse_count(p, numbers);
    }
}

static const Type *parse_body(Parser *p, LlvmKind kind)
{
    if (kind == LLVM_POINTER && !peek_char(p, '<'))
        return tn_llvm_pointer_type(p->ctx, 0);
    LlvmParts parts = {.kind = kind};
    Ints numbers = {0};
    if (kind < LLVM_VOID && expect_char(p, '<')) {
        parse_parameters(p, &parts, &numbers);
        expect_char(p, '>');
    }
    if (p->failed)
        return NULL;
    parts.numbers = numbers.at;
    parts.number_count = numbers.count;
    const Type *type = tn_llvm_type(p->ctx, parts);
    return type->depth > MAX_NESTING ? tn_parse_intern(p, type) : type;
}

/* vec ::= '<' ('?' 'x')? number 'x' type '>'. It is held as the built-in vector that replaced it.
 */
static const Type *parse_vector(Parser *p, const char *at)
{
    Ints size = {0};
    Types element = {0};
    if (!tn_parse_is_before(p, DIALECT_VECTORS_SINCE, at, "the type '!llvm.vec'") ||
        !expect_char(p, '<'))
        return NULL;
    bool scales = accept_char(p, '?') && tn_expect(p, "x");
    parse_count(p, &size);
    VEC_PUSH(p->arena, size, scales);
    tn_expect(p, "x");
    parse_inner(p, &element);
    if (expect_char(p, '>') && (!size.at[0] || !llvm_kind(element.at[0])))
        tn_parse_error(p, at, "'!llvm.vec' needs a positive size, and elements of its own dialect");
    return p->failed ? NULL : tn_parse_intern(p, tn_vector_type(p->ctx, element.at[0], size.at, 1));
}

static const Type *parse_type(Parser *p, Text name)
{
    if (text_is(name, "llvm.vec"))
        return parse_vector(p, name.at - 1);
    LlvmKind kind =
        tn_llvm_kind_named(text_between(name.at + strlen("llvm."), name.at + name.size));
    if (kind)
        return parse_body(p, kind);
    tn_parse_error(p, name.at - 1, "'!%.*s' is not a type of the llvm dialect", TEXT_ARG(name));
    return NULL;
}

static void print_body(Printer *p, const Type *type);

/* Aliases are kept, since a type written without them can be exponentially long. */
static bool has_alias(const Printer *p, const Type *type)
{
    uint32_t place = tn_index_map_get(&p->known, pointer_key(type));
    return place && !text_starts_with(p->spellings.at[place - 1], text_of("!llvm."));
}

static void print_inner(Printer *p, const Type *type)
{
    if (llvm_kind(type) && !p->stopped && !has_alias(p, type))
        print_body(p, type);
    else
        tn_print_type(p, type);
}

static void print_members(Printer *p, const Type *type, uint32_t first)
{
    print_char(p, '(');
    for (uint32_t i = first; i < type->item_count; i++) {
        print_separator(p, i - first);
        print_inner(p, type->items[i]);
    }
    if (llvm_has_flag(type, LLVM_VARIADIC))
        print(p, type->item_count > first ? ", ..." : "...");
    print_char(p, ')');
}

static void print_struct(Printer *p, const Type *type)
{
    if (type->type)
        tn_print_string(p, type->type->text);
    if (llvm_has_flag(type, LLVM_REFERENCE))
        return;
    print(p, type->type ? ", " : "");
    print(p, llvm_has_flag(type, LLVM_PACKED) ? "packed " : "");
    if (llvm_has_flag(type, LLVM_OPAQUE))
        print(p, "opaque");
    else
        print_members(p, type, 0);
}

static void print_target(Printer *p, const Type *type)
{
    tn_print_string(p, type->type->text);
    for (uint32_t i = 0; i < type->item_count; i++) {
        print(p, ", ");
        tn_print_type(p, type->items[i]);
    }
    for (uint32_t i = 1; i < type->int_count; i++) {
        print(p, ", ");
        tn_print_integer(p, type->ints[i]);
    }
}

static void print_body(Printer *p, const Type *type)
{
    LlvmKind kind = llvm_kind(type);
    print_text(p, tn_llvm_kind_name(kind));
    if (kind >= LLVM_VOID || (kind == LLVM_POINTER && !llvm_address_space(type)))
        return;
    print_char(p, '<');
    switch (kind) {
    case LLVM_STRUCT:
        print_struct(p, type);
        break;
    case LLVM_ARRAY:
        tn_print_integer(p, llvm_member_count(type));
        print(p, " x ");
        print_inner(p, llvm_array_element(type));
        break;
    case LLVM_FUNCTION:
        print_inner(p, type->items[0]);
        print_char(p, ' ');
        print_members(p, type, 1);
        break;
    case LLVM_TARGET:
        print_target(p, type);
        break;
    default:
        tn_print_integer(p, llvm_address_space(type));
    }
    print_char(p, '>');
}

static void print_type(Printer *p, const Type *type)
{
    print(p, "!llvm.");
    if (type->kind != TYPE_VECTOR) {
        print_body(p, type);
        return;
    }
    print(p, vector_is_scalable(type, 0) ? "vec<? x " : "vec<");
    tn_print_integer(p, type->ints[0]);
    print(p, " x ");
    print_inner(p, type->type);
    print_char(p, '>');
}

const Hook tn_llvm_type_syntax_hooks[] = {
    {"llvm_types", .parse_type = parse_type, .print_type = print_type},
    {0},
};
