/* read_file.c: a definition file's version line and top-level statements. */
#include "opdef/reader.h"

enum { FORMAT_VERSION = 1, MAX_STATEMENTS = 1000 };

static void end_statement(Reader *r)
{
    if (r->token.kind != TOKEN_END)
        tn_read_error(r, r->token.text.at, "unexpected '%.*s'", TEXT_ARG(r->token.text));
}

void tn_read_bind(Reader *r, TextMap *names, Text name, const void *value)
{
    if (r->failed)
        return;
    const void **slot = tn_text_map_slot(r->arena, names, name);
    if (!r->is_built_in)
        VEC_PUSH(r->arena, r->bindings, (Binding){names, name, *slot});
    *slot = value;
}

void tn_read_define(Reader *r, TextMap *names, Text name, const void *value)
{
    if (tn_text_map_get(names, name))
        tn_read_error(r, name.at, "'%.*s' is already defined", TEXT_ARG(name));
    tn_read_bind(r, names, name, value);
}

/* use ::= template+ */
static void read_use(Reader *r, Statements *body)
{
    do {
        Text name = tn_read_token(r, TOKEN_WORD, "the name of a template");
        const Statements *used = tn_text_map_get(&r->templates, name);
        if (!used)
            tn_read_error(r, name.at, "no template is named '%.*s'", TEXT_ARG(name));
        else if (body->count + used->count > MAX_STATEMENTS)
            tn_read_error(r, name.at, "an op may have at most %d statements", MAX_STATEMENTS);
        for (uint32_t i = 0; !r->failed && used && i < used->count; i++)
            VEC_PUSH(r->arena, *body, used->at[i]);
    } while (r->token.kind != TOKEN_END);
}

/* body ::= '{' statement* '}'. Only finds the statements, with those of templates in place. */
static Statements read_body(Reader *r)
{
    Statements body = {0};
    const char *brace = r->token.text.at;
    if (!tn_read_is(r, "{"))
        tn_read_expected(r, "'{'");
    while (tn_read_next_statement(r)) {
        if (tn_read_accept(r, "}"))
            return body;
        if (tn_read_accept(r, "use")) {
            read_use(r, &body);
            continue;
        }
        VEC_PUSH(r->arena, body, r->token.text.at);
        while (r->token.kind != TOKEN_END)
            tn_read_advance(r);
    }
    tn_read_error(r, brace, "this '{' is never closed");
    return body;
}

static uint32_t count_variable(GroupDefs groups)
{
    uint32_t count = 0;
    VEC_EACH(GroupDef, group, groups) {
        group->variable_before = count;
        count += group->arity != ARITY_ONE;
    }
    return count;
}

static Ref add_segment_sizes(Reader *r, const char *name)
{
    AttrDef sizes = {.name = text_of(name), .form = FORM_INTEGERS, .width = 32, .spelled = true};
    VEC_PUSH(r->arena, r->op->attrs, sizes);
    return (Ref){REF_ATTR, r->op->attrs.count - 1, sizes.name};
}

static void settle_groups(Reader *r)
{
    OpDef *op = r->op;
    uint32_t operands = count_variable(op->operands), results = count_variable(op->results);
    bool equal = op->traits & TRAIT_EQUAL_GROUPS;
    op->variable_operands = operands;
    op->variable_results = results;
    if ((operands > 1 && !equal) || op->traits & TRAIT_OPERAND_SEGMENTS)
        op->operand_segments = add_segment_sizes(r, "operandSegmentSizes");
    if (results > 1 && !equal)
        op->result_segments = add_segment_sizes(r, "resultSegmentSizes");
    if (op->successors.count)
        op->traits |= TRAIT_TERMINATOR;
}

/* Parts come first, so that any other statement can name one that is declared after it. */
static void read_op_statements(Reader *r, Statements body)
{
    VEC_EACH(const char *, start, body) {
        tn_read_statement_at(r, *start);
        if (tn_read_part(r))
            end_statement(r);
    }
    VEC_EACH(const char *, start, body) {
        tn_read_statement_at(r, *start);
        if (tn_read_is(r, "attr") || tn_read_is(r, "region") || tn_read_is(r, "successor"))
            continue;
        if (!tn_read_type_rule(r) && !tn_read_meaning(r))
            tn_read_error(r, *start, "unknown statement '%.*s'", TEXT_ARG(r->token.text));
        end_statement(r);
    }
    settle_groups(r);
}

static void register_op(Reader *r, const OpDef *family, Text name)
{
    OpDef *op = arena_copy(r->arena, family, sizeof *family);
    op->name = tn_text_format(r->arena, "%.*s.%.*s", (int)r->dialect->name.size,
                              r->dialect->name.at, (int)name.size, name.at);
    if (tn_registry_op(r->registry, op->name))
        tn_read_error(r, name.at, "'%.*s' is already defined", TEXT_ARG(op->name));
    tn_read_bind(r, &r->registry->ops, op->name, op);
    if (r->is_built_in)
        VEC_PUSH(r->arena, r->registry->defined, op);
}

/* op ::= name+ body */
static void read_op(Reader *r)
{
    VEC(Text) names = {0};
    do
        VEC_PUSH(r->arena, names, tn_read_token(r, TOKEN_WORD, "the name of an op"));
    while (r->token.kind == TOKEN_WORD);
    Statements body = read_body(r);
    end_statement(r);
    const char *rest = r->next;

    OpDef family = {.traits = TRAIT_DEFINED};
    r->op = &family;
    read_op_statements(r, body);
    r->op = NULL;
    for (uint32_t i = 0; i < names.count && !r->failed; i++)
        register_op(r, &family, names.at[i]);
    r->next = rest;
    r->token = (Token){TOKEN_END, {rest, 0}};
}

static void read_template(Reader *r)
{
    Text name = tn_read_token(r, TOKEN_WORD, "a name");
    Statements body = read_body(r);
    tn_read_define(r, &r->templates, name, arena_copy(r->arena, &body, sizeof body));
}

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
    do {
        Text word = tn_read_token(r, r->token.kind == TOKEN_STRING ? TOKEN_STRING : TOKEN_WORD,
                                  "the name of a case");
        if (tn_read_accept(r, "="))
            value = tn_read_number(r);
        VEC_PUSH(r->arena, def->cases, (EnumCase){word, value});
        value++;
    } while (r->token.kind != TOKEN_END);
    tn_read_define(r, &r->enums, name, def);
}

/* resource ::= name ('allocate' op)? ('free' op)? ('copy' op)? */
static void read_resource(Reader *r)
{
    Resource *resource = ARENA_NEW(r->arena, Resource);
    resource->name = tn_read_token(r, TOKEN_WORD, "a name");
    if (tn_read_accept(r, "allocate"))
        resource->allocate = tn_read_token(r, TOKEN_WORD, "the name of an op");
    if (tn_read_accept(r, "free"))
        resource->free = tn_read_token(r, TOKEN_WORD, "the name of an op");
    if (tn_read_accept(r, "copy"))
        resource->copy = tn_read_token(r, TOKEN_WORD, "the name of an op");
    tn_read_define(r, &r->registry->resources, resource->name, resource);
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
    if (tn_read_accept(r, "op"))
        read_op(r);
    else if (tn_read_accept(r, "template"))
        read_template(r);
    else if (tn_read_accept(r, "class"))
        read_class(r);
    else if (tn_read_accept(r, "enum"))
        read_enum(r);
    else if (tn_read_accept(r, "resource"))
        read_resource(r);
    else if (!r->is_built_in &&
             (tn_read_is(r, "role") || tn_read_is(r, "foreign") || tn_read_is(r, "types")))
        tn_read_error(r, r->token.text.at, "'%.*s' is only for the built-in dialects",
                      TEXT_ARG(r->token.text));
    else if (tn_read_accept(r, "role"))
        read_role(r);
    else if (tn_read_accept(r, "foreign"))
        read_foreign(r);
    else if (tn_read_accept(r, "types"))
        r->dialect->type_hook = tn_read_hook(r);
    else if (tn_read_accept(r, "wrapper"))
        VEC_PUSH(r->arena, r->dialect->wrappers, tn_read_token(r, TOKEN_WORD, "a type's name"));
    else
        tn_read_error(r, r->token.text.at, "unknown statement '%.*s'", TEXT_ARG(r->token.text));
    end_statement(r);
}

/* A file that adds to a dialect works on a copy. Of a dialect that MLIR has and Tenure lacks, no
 * file is taken to list every op. */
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

/* header ::= 'tenure-ops' version 'dialect' name 'partial'? */
static void read_header(Reader *r)
{
    const char *start = r->next;
    if (!tn_read_next_statement(r) || !tn_read_accept(r, "tenure-ops"))
        tn_read_error(r, start, "a definition file starts with 'tenure-ops %d'", FORMAT_VERSION);
    const char *at = r->token.text.at;
    if (tn_read_number(r) != FORMAT_VERSION)
        tn_read_error(r, at, "this release reads only version %d of the definition format",
                      FORMAT_VERSION);
    end_statement(r);
    tn_read_next_statement(r);
    tn_read_expect(r, "dialect");
    start_dialect(r);
    end_statement(r);
}

static bool read_file(Registry *registry, const Source *source, bool is_built_in)
{
    Reader r = {.registry = registry,
                .arena = &registry->arena,
                .source = source,
                .is_built_in = is_built_in};
    registry->reading++;
    if (tn_read_start(&r))
        read_header(&r);
    while (tn_read_next_statement(&r))
        read_top_statement(&r);
    while (r.failed && r.bindings.count) {
        Binding binding = VEC_POP(r.bindings);
        *tn_text_map_slot(r.arena, binding.names, binding.name) = binding.before;
    }
    registry->reading--;
    return !r.failed;
}

bool tn_registry_load(Registry *registry, const Source *source)
{
    return read_file(registry, source, false);
}

bool tn_registry_read_built_in(Registry *registry, const Source *source)
{
    return read_file(registry, source, true);
}
