/* read_file.c: a definition file's version line and top-level statements. */
#include "opdef/reader.h"

enum { FORMAT_VERSION = 1 };

/* class ::= name ':' class */
static void read_class(Reader *r)
{
    Text name = tn_read_token(r, TOKEN_WORD, "a name");
    tn_read_expect(r, ":");
    TypeClass class = tn_read_type_class(r);
    tn_read_define(r, &r->classes, name, arena_copy(r->arena, &class, sizeof class));
}

static void read_enum_storage(Reader *r, EnumDef *def)
{
    Text text = r->token.text;
    if (r->token.kind == TOKEN_STRING) {
        def->before = text_before(text, '$');
        if (def->before.size == text.size)
            tn_read_error(r, text.at, "put a '$' where the keyword goes");
        else
            def->after = text_between(text.at + def->before.size + 1, text.at + text.size);
    } else if (!(def->width = tn_read_integer_width(text))) {
        tn_read_expected(r, "an integer type, or an attribute's text in quotes");
    }
    tn_read_advance(r);
}

/* enum ::= name (integer-type | string) ('flags' string)? ':' (case ('=' number)?)+ */
static void read_enum(Reader *r)
{
    Text name = tn_read_token(r, TOKEN_WORD, "a name");
    EnumDef *def = ARENA_NEW(r->arena, EnumDef);
    read_enum_storage(r, def);
    if (tn_read_accept(r, "flags"))
        def->separator = tn_read_token(r, TOKEN_STRING, "the separator, in quotes");
    tn_read_expect(r, ":");
    int64_t value = 0;
    TextMap *names = ARENA_NEW(r->arena, TextMap);
    do {
        Text word = tn_read_token(r, r->token.kind == TOKEN_STRING ? TOKEN_STRING : TOKEN_WORD,
                                  "the name of a case");
        if (tn_read_accept(r, "="))
            value = tn_read_number(r);
        if (!r->is_built_in)
            tn_read_define(r, names, word, def);
        VEC_PUSH(r->arena, def->cases, (EnumCase){word, value});
        value++;
    } while (r->token.kind != TOKEN_END);
    tn_read_define(r, &r->enums, name, def);
}

/* role ::= name op */
static void read_role(Reader *r)
{
    Text role = tn_read_token(r, TOKEN_WORD, "a role");
    Text op = tn_read_token(r, TOKEN_WORD, "the name of an op");
    tn_read_define(r, &r->registry->roles, role, arena_copy(r->arena, &op, sizeof op));
}

static void read_foreign(Reader *r)
{
    while (r->token.kind != TOKEN_END)
        tn_read_define(r, &r->registry->foreign, tn_read_token(r, TOKEN_WORD, "a dialect"),
                       r->dialect);
}

static void read_top_statement(Reader *r)
{
    static const Statement STATEMENTS[] = {{"op", tn_read_op},
                                           {"extend", tn_read_extension},
                                           {"function", tn_read_external},
                                           {"family", tn_read_family},
                                           {"template", tn_read_template},
                                           {"class", read_class},
                                           {"enum", read_enum},
                                           {"resource", tn_read_resource},
                                           {"role", read_role},
                                           {"foreign", read_foreign},
                                           {0}};
    r->statement = r->token.text.at;
    if (!r->dialect && (tn_read_is(r, "op") || tn_read_is(r, "wrapper")))
        tn_read_error(r, r->token.text.at, "this needs 'dialect NAME' after the version line");
    else if (tn_read_is(r, "dialect"))
        tn_read_error(r, r->token.text.at, "a file has one dialect, named after its version line");
    else if (!r->is_built_in &&
             (tn_read_is(r, "role") || tn_read_is(r, "foreign") || tn_read_is(r, "types")))
        tn_read_error(r, r->token.text.at, "'%.*s' is only for the built-in dialects",
                      TEXT_ARG(r->token.text));
    else if (tn_read_accept(r, "types"))
        r->dialect->type_hook = tn_read_hook(r);
    else if (tn_read_accept(r, "wrapper"))
        VEC_PUSH(r->arena, r->dialect->wrappers, tn_read_token(r, TOKEN_WORD, "a type's name"));
    else if (!tn_read_one_of(r, STATEMENTS))
        tn_read_error(r, r->token.text.at, "unknown statement '%.*s'", TEXT_ARG(r->token.text));
    tn_read_end(r);
}

/* A file that adds to a dialect works on a copy. Of a foreign dialect, no file is taken to list
 * every op. */
static void start_dialect(Reader *r)
{
    Text name = tn_read_token(r, TOKEN_WORD, "the name of the dialect");
    if (!r->failed && text_before(name, '.').size < name.size)
        tn_read_error(r, name.at, "a dialect's name has no '.'");
    if (r->failed)
        return;
    const Dialect *earlier = r->is_built_in ? NULL : tn_registry_dialect(r->registry, name);
    r->dialect = ARENA_NEW(r->arena, Dialect);
    r->dialect->name = name;
    r->dialect->partial =
        tn_read_accept(r, "partial") || tn_text_map_get(&r->registry->foreign, name);
    if (earlier) {
        r->dialect->partial |= earlier->partial;
        r->dialect->type_hook = earlier->type_hook;
        VEC_EACH(const Text, wrapper, earlier->wrappers)
            VEC_PUSH(r->arena, r->dialect->wrappers, *wrapper);
    }
    tn_read_bind(r, &r->registry->dialects, name, r->dialect);
}

/* header ::= 'tenure-ops' version ('dialect' name 'partial'?)? */
static void read_header(Reader *r)
{
    const char *start = r->next;
    if (!tn_read_next_statement(r) || !tn_read_accept(r, "tenure-ops"))
        tn_read_error(r, start, "a definition file starts with 'tenure-ops %d'", FORMAT_VERSION);
    const char *at = r->token.text.at;
    if (tn_read_number(r) != FORMAT_VERSION)
        tn_read_error(r, at, "this release reads only version %d of the definition format",
                      FORMAT_VERSION);
    tn_read_end(r);
    const char *rest = r->next;
    if (!tn_read_next_statement(r) || !tn_read_accept(r, "dialect")) {
        r->next = rest;
        return;
    }
    start_dialect(r);
    tn_read_end(r);
}

static void take_back(Reader *r, const Registry *before)
{
    while (r->bindings.count) {
        Binding binding = VEC_POP(r->bindings);
        *tn_text_map_slot(r->arena, binding.names, binding.name) = binding.before;
    }
    r->registry->chosen.count = before->chosen.count;
    r->registry->swept.count = before->swept.count;
    r->registry->freed.count = before->freed.count;
    r->registry->emptied.count = before->emptied.count;
}

static void accept_file(Reader *r)
{
    Registry *registry = r->registry;
    registry->has_users_files = true;
    VEC_EACH(const Binding, binding, r->bindings)
        if (binding->names == &registry->ops)
            VEC_PUSH(r->arena, registry->defined, tn_text_map_get(&registry->ops, binding->name));
}

static bool read_file(Registry *registry, Reader r)
{
    r.registry = registry;
    r.arena = &registry->arena;
    const Registry before = *registry;
    registry->reading++;
    r.when_done = r.is_built_in ? ARENA_NEW(r.arena, Reader) : NULL;
    if (tn_read_start(&r))
        read_header(&r);
    while (tn_read_next_statement(&r))
        read_top_statement(&r);
    if (r.when_done)
        *r.when_done = r;
    tn_check_mentions(&r);
    if (r.failed)
        take_back(&r, &before);
    else if (!r.is_built_in)
        accept_file(&r);
    registry->reading--;
    return !r.failed;
}

bool tn_registry_load(Registry *registry, const Source *source)
{
    return read_file(registry, (Reader){.source = source});
}

bool tn_registry_load_defaults(Registry *registry, const Source *source)
{
    return read_file(registry, (Reader){.source = source, .gives_defaults = true});
}

bool tn_registry_read_built_in(Registry *registry, const Source *source)
{
    return read_file(registry, (Reader){.source = source, .is_built_in = true});
}

OpDef *tn_registry_variant(Registry *registry, const OpDef *base, const Source *source)
{
    Reader r = {.registry = registry, .arena = &registry->arena, .source = source};
    const Registry before = *registry;
    registry->reading++;
    OpDef *def = tn_read_start(&r) && tn_read_next_statement(&r) ? tn_read_variant(&r, base) : NULL;
    if (tn_read_next_statement(&r))
        tn_read_error(&r, r.token.text.at, "nothing can follow the '}' before this");
    if (r.failed)
        take_back(&r, &before);
    registry->reading--;
    return r.failed ? NULL : def;
}
