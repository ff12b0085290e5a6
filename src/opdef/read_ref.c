/* read_ref.c: references to an op's parts, and the calls of hooks that take them as arguments. */
#include "opdef/reader.h"

/* The number after `letter` in a word such as i32, or 0. */
static uint32_t width_after(Text word, char letter)
{
    if (word.size < 2 || word.size > 4 || *word.at != letter)
        return 0;
    uint32_t width = 0;
    for (size_t i = 1; i < word.size; i++) {
        if (!is_digit(word.at[i]))
            return 0;
        width = width * 10 + (uint32_t)(word.at[i] - '0');
    }
    return width;
}

uint32_t tn_read_integer_width(Text word)
{
    uint32_t width = width_after(word, 'i');
    return width <= 64 ? width : 0;
}

Ref tn_find_part(const Reader *r, Text name, unsigned kinds)
{
    for (RefKind kind = REF_OPERAND; kind <= REF_SUCCESSOR; kind++) {
        int index = kinds & 1U << kind ? tn_def_find(r->op, kind, name) : -1;
        if (index >= 0)
            return (Ref){kind, (uint32_t)index, name};
    }
    return (Ref){0};
}

Ref tn_read_ref(Reader *r, unsigned kinds)
{
    Text name = tn_read_token(r, TOKEN_WORD, "the name of a part of the op");
    Ref ref = tn_find_part(r, name, kinds);
    if (!ref_exists(ref))
        tn_read_error(r, name.at,
                      ref_exists(tn_find_part(r, name, A_PART))
                          ? "'%.*s' is the wrong kind of part for this place"
                          : "the op has no part named '%.*s'",
                      TEXT_ARG(name));
    return ref;
}

static bool is_scalar_type(Text word)
{
    return text_is(word, "index") || width_after(word, 'i') || width_after(word, 'f');
}

/* argument ::= part | scalar-type | number | string */
Ref tn_read_argument(Reader *r)
{
    Token token = r->token;
    bool is_word = token.kind == TOKEN_STRING || token.kind == TOKEN_NUMBER ||
                   (is_scalar_type(token.text) && !ref_exists(tn_find_part(r, token.text, A_PART)));
    if (!is_word)
        return tn_read_ref(r, A_PART);
    uint32_t number = 0;
    if (token.kind == TOKEN_NUMBER)
        number = (uint32_t)tn_read_number(r);
    else
        tn_read_advance(r);
    return (Ref){REF_WORD, number, token.text};
}

bool tn_read_is_call(const Reader *r)
{
    return r->token.kind == TOKEN_WORD && *r->next == '(';
}

const Hook *tn_read_hook(Reader *r)
{
    Text name = tn_read_token(r, TOKEN_WORD, "the name of a hook");
    const Hook *hook = r->registry->builtins.find_hook(name);
    if (!hook)
        tn_read_error(r, name.at, "no hook is named '%.*s'", TEXT_ARG(name));
    if (!r->is_built_in)
        tn_check_hook_is_open(r, name);
    return hook;
}

/* call ::= hook '(' (argument (',' argument)*)? ')' */
static Call read_call(Reader *r)
{
    Call call = {.name = r->token.text};
    call.hook = tn_read_hook(r);
    if (!tn_read_expect(r, "(") || tn_read_accept(r, ")"))
        return call;
    do
        VEC_PUSH(r->arena, call.args, tn_read_argument(r));
    while (tn_read_accept(r, ","));
    tn_read_expect(r, ")");
    return call;
}

Call tn_read_call_in(Reader *r, HookPlace place)
{
    Text name = r->token.text;
    r->hook_place = place;
    Call call = read_call(r);
    if (!r->is_built_in && !r->failed)
        tn_check_hook_arguments(r, name, &call);
    r->hook_place = IN_OTHER_PLACE;
    return call;
}
