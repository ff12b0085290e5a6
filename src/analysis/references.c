/* references.c: walks attributes for symbol references. */
#include "analysis/references.h"

#include <stdlib.h>

/* The character that follows a backslash stands for, which it steps over. */
static char read_escape(const char **at)
{
    const char *start = (*at)++;
    if (!is_hex_digit(start[0]) || !is_hex_digit(start[1]))
        return (char)(*start == 'n' ? '\n' : *start == 't' ? '\t' : *start);
    ++*at;
    return (char)strtol((char[]){start[0], start[1], '\0'}, NULL, 16);
}

/* name ::= word | string */
static const Attr *read_name(References *references, const char **at, const char *end)
{
    VEC(char) name = {0};
    bool is_quoted = **at == '"';
    for (*at += is_quoted; *at < end && (is_quoted ? **at != '"' : is_word_char(**at));) {
        char c = *(*at)++;
        VEC_PUSH(references->arena, name, c == '\\' && *at < end ? read_escape(at) : c);
    }
    *at += is_quoted && *at < end;
    return tn_string_attr(references->ctx, (Text){name.at, name.count});
}

/* Steps over `:: @`, if that comes next. */
static bool accept_step(const char **at)
{
    const char *next = *at + strspn(*at, " \t\r\n");
    if (strncmp(next, "::", 2) != 0)
        return false;
    next += 2 + strspn(next + 2, " \t\r\n");
    *at = *next == '@' ? next + 1 : *at;
    return *next == '@';
}

/* Whatever follows an `@` may be a symbol. The text ends with a NUL. */
static void find_in_text(References *references, Text text)
{
    const char *end = text.at + text.size;
    for (const char *at = text.at; (at = memchr(at, '@', (size_t)(end - at)));) {
        Attrs steps = {0};
        at++;
        const char *first = at;
        do
            VEC_PUSH(references->arena, steps, read_name(references, &at, end));
        while (accept_step(&at));
        Attr symbol = {.kind = ATTR_SYMBOL, .items = steps.at, .item_count = steps.count};
        VEC_PUSH(references->arena, references->found, tn_intern(references->ctx, &symbol));
        /* The quote may have closed a string that ends in `@`, and not opened a name. */
        at = *first == '"' ? first : at;
    }
}

static uint32_t number_of(References *references, const void *node)
{
    uint32_t *slot = tn_index_map_slot(references->arena, &references->numbers, pointer_key(node));
    return *slot ? *slot : (*slot = references->numbers.count);
}

/* Aliases let an attribute be a small graph that unfolds to a huge tree, so each is visited once.
 */
void tn_find_references(References *references, const void *scope, const Attr *attr)
{
    if (!attr || !(attr->flags & ATTR_HAS_SYMBOLS))
        return;
    if (attr->kind == ATTR_SYMBOL) {
        VEC_PUSH(references->arena, references->found, attr);
        return;
    }
    uint64_t key = pair_key(number_of(references, scope), number_of(references, attr));
    if ((*tn_index_map_slot(references->arena, &references->seen, key))++)
        return;
    if (attr->kind == ATTR_OPAQUE || attr->kind == TYPE_OPAQUE)
        find_in_text(references, attr->text);
    tn_find_references(references, scope, attr->type);
    for (uint32_t i = 0; i < attr->item_count; i++)
        tn_find_references(references, scope, attr->items[i]);
}

IndexMap tn_aliased_names(References *references, const Module *module)
{
    IndexMap names = {0};
    VEC_EACH(const AliasDef, alias, module->aliases)
        tn_find_references(references, module, alias->value);
    while (references->found.count) {
        const Attr *reference = VEC_POP(references->found);
        for (uint32_t i = 0; i < reference->item_count; i++)
            *tn_index_map_slot(references->arena, &names, pointer_key(reference->items[i])) = true;
    }
    return names;
}
