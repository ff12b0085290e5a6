/* parse_op.c: one op, in generic or custom form, with the names of its results. */
#include "ir/team.h"
#include "text/parse_internal.h"

typedef struct {
    Text name;
    uint32_t count;
    bool packed;
} ResultName;
typedef VEC(ResultName) ResultNames;

/* result-names ::= '%' name (':' count)? (',' ...)* '=' */
static bool parse_result_names(Parser *p, ResultNames *names)
{
    do {
        ResultName result = {0};
        int64_t count = 1;
        if (!tn_parse_name(p, '%', &result.name))
            return false;
        result.packed = accept_char(p, ':');
        if (result.packed && tn_parse_integer(p, &count) && (count < 1 || count >= MAX_IDS))
            return tn_parse_error(p, result.name.at - 1,
                                  "a name must stand for at least one result");
        result.count = (uint32_t)count;
        VEC_PUSH(p->arena, *names, result);
    } while (accept_char(p, ','));
    return expect_char(p, '=');
}

static bool name_results(Parser *p, OpId op, ResultNames names)
{
    uint64_t total = 0;
    VEC_EACH(ResultName, result, names)
        total += result->count;
    if (names.count && total != op_result_count(p->unit, op))
        return tn_parse_error(p, names.at[0].name.at - 1,
                              "the op has %u results, but names for %llu",
                              op_result_count(p->unit, op), (unsigned long long)total);
    uint32_t place = 0;
    VEC_EACH(ResultName, result, names) {
        if (!tn_define_values(p, result->name, op_result(p->unit, op, place), result->count,
                              result->packed))
            return false;
        place += result->count;
    }
    return true;
}

static const char *no_such_op(Arena *arena, Text name)
{
    return tn_text_format(arena, "the dialect '%.*s' has no op '%.*s'",
                          TEXT_ARG(text_before(name, '.')), TEXT_ARG(name))
        .at;
}

const OpDef *tn_any_op(Context *ctx, Text name)
{
    if (ctx->seat && !tn_text_map_get(&context_registry(ctx)->ops, name))
        tn_abandon_batch(ctx);
    return tn_registry_any_op(context_registry(ctx), name);
}

const OpDef *tn_generic_def(Context *ctx, Arena *arena, Text name, const char **problem)
{
    Registry *registry = context_registry(ctx);
    const OpDef *def = tn_any_op(ctx, name);
    if (def->traits & TRAIT_DEFINED)
        return def;
    Text prefix = text_before(name, '.');
    const Dialect *dialect = tn_registry_dialect(registry, prefix);
    if (!name.size || memchr(name.at, '\0', name.size))
        *problem = "this is not a valid name for an op";
    else if (dialect && !dialect->partial && prefix.size < name.size)
        *problem = no_such_op(arena, name);
    else if (!ctx->allow_unregistered && !tn_registry_is_registered(registry, prefix))
        *problem =
            tn_text_format(
                arena,
                "the dialect '%.*s' is unknown; pass --allow-unregistered-dialect to accept '%.*s'",
                TEXT_ARG(prefix), TEXT_ARG(name))
                .at;
    else
        return def;
    return NULL;
}

static const OpDef *generic_def(Parser *p, const char *at, Text name)
{
    const char *problem = NULL;
    const OpDef *def = tn_generic_def(p->ctx, p->arena, name, &problem);
    if (!def)
        tn_parse_error(p, at, "%s", problem);
    return def ? tn_parse_edition(p, def, at) : NULL;
}

bool tn_parse_properties(Parser *p, Draft *d)
{
    Attrs entries = {0};
    if (!tn_parse_entries(p, &entries))
        return false;
    for (uint32_t i = 0; i < entries.count; i += 2) {
        int index = tn_def_find(d->def, REF_ATTR, entries.at[i]->text);
        if (index >= 0) {
            tn_note_property(p, d->def, &d->def->attrs.at[index], entries.at[i + 1]);
            tn_draft_set_attr(p, d, entries.at[i], entries.at[i + 1]);
        } else {
            VEC_PUSH(p->arena, d->properties, entries.at[i]);
            VEC_PUSH(p->arena, d->properties, entries.at[i + 1]);
        }
    }
    return !p->failed;
}

/* properties ::= '<' attribute '>' */
static bool parse_properties(Parser *p, Draft *d, OpSpec *spec)
{
    if (!(d->def->traits & TRAIT_DEFINED) || !peek_char(p, '{'))
        spec->extra.properties = tn_parse_attr(p);
    else
        tn_parse_properties(p, d);
    return !p->failed && expect_char(p, '>');
}

static bool parse_generic_type(Parser *p, const Draft *d, ValueRefs operands, OpSpec *spec)
{
    Types types = {0};
    if (!expect_char(p, ':') || !tn_parse_function_parts(p, &types, &spec->results))
        return false;
    if (types.count != operands.count)
        return tn_parse_error(p, d->at, "the op has %u operands, but %u types for them",
                              operands.count, types.count);
    for (uint32_t i = 0; i < types.count; i++)
        VEC_PUSH(p->arena, spec->operands, tn_resolve_value(p, operands.at[i], types.at[i]));
    return !p->failed;
}

/* generic ::= string '(' values ')' ('[' successors ']')? properties? ('(' regions ')')?
 *             dictionary? ':' function-type */
static bool parse_generic(Parser *p, Draft *d, OpSpec *spec)
{
    const char *at = p->at;
    Text name;
    const OpDef *def = tn_parse_string(p, &name) ? generic_def(p, at, name) : NULL;
    ValueRefs operands = {0};
    if (!def || !tn_parse_enclosed_values(p, "()", &operands))
        return false;
    *d = tn_draft_start(p, def, at);
    if (accept_char(p, '[')) {
        while (tn_parse_successor(p, d) && accept_char(p, ','))
            continue;
        expect_char(p, ']');
    }
    if (accept_char(p, '<'))
        parse_properties(p, d, spec);
    if (accept_char(p, '(')) {
        while (tn_parse_plain_region(p, d, d->regions.count, (Arguments){0}) && accept_char(p, ','))
            continue;
        expect_char(p, ')');
    }
    return tn_parse_attr_dict(p, d) && parse_generic_type(p, d, operands, spec);
}

static const OpDef *find_in_dialect(Parser *p, Text dialect, Text name)
{
    char *whole = arena_alloc_raw(p->arena, dialect.size + 1 + name.size);
    memcpy(whole, dialect.at, dialect.size);
    whole[dialect.size] = '.';
    memcpy(whole + dialect.size + 1, name.at, name.size);
    return tn_registry_op(context_registry(p->ctx), (Text){whole, dialect.size + 1 + name.size});
}

static const OpDef *custom_def(Parser *p, Text name)
{
    Registry *registry = context_registry(p->ctx);
    const OpDef *def = tn_registry_op(registry, name);
    if (!def && text_before(name, '.').size == name.size)
        def = find_in_dialect(p, p->default_dialect, name);
    if (def && !(def = tn_parse_edition(p, def, name.at)))
        return NULL;
    if (def && def->has_format)
        return def;
    Text prefix = text_before(name, '.');
    const Dialect *dialect = tn_registry_dialect(registry, prefix);
    if (def)
        tn_parse_error(p, name.at, "'%.*s' has only the generic form", TEXT_ARG(name));
    else if (prefix.size == name.size)
        tn_parse_error(p, name.at, "'%.*s' is not an op here; is its dialect's prefix missing?",
                       TEXT_ARG(name));
    else if (dialect && !dialect->partial)
        tn_parse_error(p, name.at, "%s", no_such_op(p->arena, name));
    else
        tn_parse_error(p, name.at,
                       "the custom syntax of '%.*s' is unknown: convert the file with "
                       "'mlir-opt --mlir-print-op-generic', or describe the dialect '%.*s' in a "
                       "definition file",
                       TEXT_ARG(name), TEXT_ARG(prefix));
    return NULL;
}

static bool parse_custom(Parser *p, Draft *d, OpSpec *spec)
{
    Text name = peek_word(p), outer_dialect = p->default_dialect;
    if (!name.size)
        return tn_parse_error(p, p->at, "expected an operation");
    const OpDef *def = custom_def(p, name);
    if (!def)
        return false;
    advance_to(p, name.at + name.size);
    *d = tn_draft_start(p, def, name.at);
    if (def->default_dialect.size)
        p->default_dialect = def->default_dialect;
    bool ok = tn_parse_format(p, d, def->format) && tn_draft_flatten(p, d, spec);
    p->default_dialect = outer_dialect;
    return ok;
}

/* Out of line, so that an op of a known shape does not pay for its large frame. */
static __attribute__((noinline)) OpId parse_in_full(Parser *p)
{
    const char *start = p->at;
    Draft d;
    OpSpec spec = {0};
    if (!(peek_char(p, '"') ? parse_generic(p, &d, &spec) : parse_custom(p, &d, &spec)))
        return (OpId){0};
    const char *end = p->token_end;
    if (peek_char(p, 'l'))
        spec.extra.location = tn_parse_optional_location(p);
    OpId op = tn_draft_finish(p, &d, &spec);
    if (EXISTS(op))
        tn_remember_shape(p, op, &spec, start, end);
    return op;
}

/* op ::= result-names? (generic | custom) location? */
bool tn_parse_op(Parser *p, BlockId block)
{
    /* Half of the ids are kept for the passes. */
    if ((p->unit->ops.limit | p->unit->values.limit | p->unit->blocks.limit) >= MAX_IDS / 2)
        return tn_parse_error(
            p, p->at, "a function or module is limited to %d ops, values or blocks", MAX_IDS / 2);
    ArenaMark mark = arena_mark(p->arena);
    ResultNames names = {0};
    OpId op = {0};
    if (peek_char(p, '%') && !parse_result_names(p, &names))
        return false;
    if (!tn_accept_by_shape(p, &op))
        op = parse_in_full(p);
    if (!EXISTS(op))
        return false;
    tn_op_insert(p->unit, op, cursor_at_end(block));
    bool ok = name_results(p, op, names);
    arena_release(p->arena, mark);
    return ok;
}
