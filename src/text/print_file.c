/* print_file.c: a whole file: the user's aliases, the ops, and the metadata. */
#include "text/print_internal.h"

enum { BUFFER_SIZE = 128 * 1024, LONGEST_PLAIN_STRING = 64 };

/* An alias for a scalar would turn up wherever that scalar does, which the user never wrote. */
static bool is_worth_an_alias(const Attr *value)
{
    if (value->kind == ATTR_STRING)
        return value->text.size > LONGEST_PLAIN_STRING;
    return value->kind > TYPE_NONE && value->kind != ATTR_UNIT && value->kind != ATTR_INTEGER &&
           value->kind != ATTR_FLOAT && value->kind != ATTR_SYMBOL;
}

/* Every alias is kept, in order, since a dialect's unread text may name any of them. */
static void print_aliases(Printer *p)
{
    bool with_locations = p->options.locations || p->module->uses_location_aliases;
    IndexMap named = {0};
    VEC_EACH(const AliasDef, alias, p->module->aliases) {
        if (attr_is_location(alias->value) && !with_locations)
            continue;
        print_text(p, alias->name);
        print(p, " = ");
        tn_print_attr(p, alias->value);
        print_char(p, '\n');
        uint32_t *is_named = tn_index_map_slot(p->tables, &named, pointer_key(alias->value));
        bool sigil_fits = attr_is_type(alias->value) == (*alias->name.at == '!');
        if (!*is_named && sigil_fits && is_worth_an_alias(alias->value)) {
            tn_print_remember(p, alias->value, alias->name);
            *is_named = true;
        }
    }
}

/* A module that the source left implicit stays so, unless its ops would then read as another. */
static bool can_stay_implicit(const Printer *p)
{
    const Module *module = p->module;
    if (!module->root_implied || p->options.generic)
        return false;
    const Unit *body = op_body(module->top, module->root);
    const Block *ops = block_at(body, op_entry_block(module->top, module->root, 0));
    return EXISTS(ops->first) && (!SAME(ops->first, ops->last) ||
                                  op_def(body, ops->first) != op_def(module->top, module->root));
}

static void print_ops(Printer *p)
{
    const Module *module = p->module;
    bool implicit = can_stay_implicit(p);
    const Unit *u = implicit ? op_body(module->top, module->root) : module->top;
    if (implicit && tn_print_shared(p, u, true))
        return;
    tn_names_enter(p, u);
    FOR_EACH_OP(op, u,
                implicit ? op_entry_block(module->top, module->root, 0)
                         : op_at(u, module->root)->block) {
        tn_print_op(p, u, op);
        print_char(p, '\n');
    }
    tn_names_leave(p);
}

bool tn_print_module(Context *ctx, const Module *module, PrintOptions options, Writer sink)
{
    Printer p = {.sink = sink,
                 .ctx = ctx,
                 .module = module,
                 .options = options,
                 .tables = tn_scratch_open(ctx),
                 .default_dialect = text_of("builtin")};
    tn_print_start(&p, BUFFER_SIZE);
    VEC_EACH(const AliasDef, alias, module->aliases)
        if (options.local_scope)
            *tn_text_map_slot(p.tables, &p.aliases, alias->name) = alias;
    if (!options.local_scope)
        print_aliases(&p);
    print_ops(&p);
    VEC_EACH(const Text, metadata, module->metadata) {
        print_char(&p, '\n');
        print_text(&p, *metadata);
        print_char(&p, '\n');
    }
    tn_print_flush(&p);
    tn_scratch_close(ctx, p.tables);
    return !p.stopped;
}
