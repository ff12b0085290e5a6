/* parse_file.c: a whole file: aliases, metadata, and the ops of the outermost module. */
#include "text/parse_internal.h"

/* alias ::= '#' name '=' attribute | '!' name '=' type */
static bool parse_alias(Parser *p)
{
    char sigil = *p->at;
    Text name;
    if (!tn_parse_name(p, sigil, &name) || !expect_char(p, '='))
        return false;
    name = (Text){name.at - 1, name.size + 1};
    if (text_before(name, '.').size < name.size)
        return tn_parse_error(p, name.at,
                              "a name with a '.' belongs to a dialect, not to an alias");
    if (tn_text_map_get(&p->aliases, name))
        return tn_parse_error(p, name.at, "the alias '%.*s' is already defined", TEXT_ARG(name));
    ArenaMark mark = arena_mark(p->arena);
    const Attr *value = sigil == '!'           ? tn_parse_type(p)
                        : peek_token(p, "loc") ? tn_parse_location(p)
                                               : tn_parse_attr(p);
    if (!value)
        return false;
    tn_arena_release(p->arena, mark);
    *tn_text_map_slot(&p->module->arena, &p->aliases, name) = value;
    VEC_PUSH(&p->module->arena, p->module->aliases, (AliasDef){name, value});
    return true;
}

/* metadata ::= '{-#' ... '#-}'. It holds resources, which are kept as they are written. */
static bool parse_metadata(Parser *p)
{
    const char *at = p->at + strlen("{-#");
    while (at && at != p->end && strncmp(at += strcspn(at, "\"#/"), "#-}", 3) != 0) {
        if (*at == '"')
            at = tn_string_end(p, at);
        else if (at != p->end)
            at = at[0] == '/' && at[1] == '/' ? tn_skip_blanks(at, p->end) : at + 1;
    }
    if (!at || at == p->end)
        return tn_parse_error(p, p->at, "this '{-#' is never closed by '#-}'");
    Text text = tn_without_returns(p, text_between(p->at, at + 3));
    if (text.at != p->at)
        text = tn_text_copy(&p->module->arena, text);
    VEC_PUSH(&p->module->arena, p->module->metadata, text);
    advance_to(p, at + 3);
    return true;
}

static bool check_later_aliases(Parser *p)
{
    VEC_EACH(Text, name, p->later_aliases)
        if (!attr_is_location(tn_text_map_get(&p->aliases, *name)))
            return tn_parse_error(p, name->at, "'%.*s' is not defined as a location",
                                  TEXT_ARG(*name));
    return true;
}

static bool check_encoding(Parser *p)
{
    if (strncmp(p->at, "ML\xEFR", 4) == 0)
        return tn_parse_error(
            p, p->at, "this is MLIR bytecode; convert it to text with 'mlir-opt FILE -o OUT.mlir'");
    if (p->end - p->at >= 2 && (!p->at[0] != !p->at[1] || strncmp(p->at, "\xFF\xFE", 2) == 0 ||
                                strncmp(p->at, "\xFE\xFF", 2) == 0))
        return tn_parse_error(p, p->at,
                              "this file is UTF-16; convert it with 'iconv -f UTF-16 -t UTF-8'");
    return true;
}

static bool parse_top_level(Parser *p, BlockId block)
{
    if (!check_encoding(p))
        return false;
    advance_to(p, p->at + (strncmp(p->at, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0));
    NameScope scope = tn_names_open(p, true);
    while (p->at != p->end) {
        if (peek_char(p, '#') || peek_char(p, '!'))
            parse_alias(p);
        else if (peek_token(p, "{-#"))
            parse_metadata(p);
        else if (tn_parse_op(p, block))
            tn_parse_ahead(p, block);
    }
    return !p->failed && tn_names_close(p, scope) && tn_names_finish(p) && check_later_aliases(p);
}

/* The file's ops get a module around them, unless they are just one module. */
static void set_root(Parser *p, BlockId block)
{
    Module *module = p->module;
    const OpDef *def = tn_registry_role(context_registry(p->ctx), "module");
    const Block *ops = block_at(p->unit, block);
    module->root_implied =
        !EXISTS(ops->first) || !SAME(ops->first, ops->last) || op_def(p->unit, ops->first) != def;
    if (!module->root_implied) {
        module->top = p->unit;
        module->root = ops->first;
        return;
    }
    Unit *top = module->top = p->unit->parent;
    OpSpec spec = {.def = def, .extra.body = p->unit, .regions = {&p->region, 1, 1}};
    module->root = tn_op_new(top, &spec);
    tn_op_insert(top, module->root, cursor_at_end(tn_region_add_block(top, tn_region_new(top))));
}

/* Closing `tables` gives back all its memory. */
static Parser start_parser(Context *ctx, Module *module)
{
    Text text = module->source->text;
    Parser p = {.at = text.at,
                .end = text.at + text.size,
                .token_end = text.at,
                .ctx = ctx,
                .module = module,
                .tables = tn_scratch_open(ctx),
                .shape_count = &module->op_shape_count,
                .default_dialect = text_of("builtin"),
                .next_sharing = text.at};
    p.arena = tn_scratch_open(ctx);
    return p;
}

const Attr *tn_parse_lone_attr(Context *ctx, const Source *source)
{
    Module module = {.source = source, .versions = ALL_VERSIONS};
    Parser p = start_parser(ctx, &module);
    advance_to(&p, p.at);
    const Attr *attr = tn_parse_attr(&p);
    if (p.at != p.end)
        tn_parse_expected(&p, "the end");
    bool ok = !p.failed && check_later_aliases(&p);
    tn_scratch_close(ctx, p.tables);
    return ok ? attr : NULL;
}

bool tn_parse_module(Context *ctx, Module *module)
{
    Parser p = start_parser(ctx, module);
    (void)arena_alloc(p.arena, 1); /* so that releasing an op's memory keeps the first chunk */
    module->lender.heap = &ctx->heap;
    p.names = tn_names_new(p.tables);
    p.shapes = tn_op_shapes_new(p.tables);
    p.unit = tn_unit_new(ctx, module, tn_unit_new(ctx, module, NULL));
    p.region = tn_region_new(p.unit);
    BlockId block = tn_region_add_block(p.unit, p.region);
    bool ok = parse_top_level(&p, block);
    module->alias_values = p.aliases;
    if (ok)
        set_root(&p, block);
    VEC_EACH(Unit *, unit, module->units)
        (*unit)->edited = false;
    tn_scratch_close(ctx, p.tables);
    return ok;
}
