/* print_opaque.c: the unread text of a dialect's types and attributes. It is written as it was
 * read, unless the output is to have no aliases: then each one that it names is expanded in place.
 */
#include "text/print_internal.h"

static const AliasDef *alias_named(const Printer *p, Text name)
{
    const AliasDef *alias = tn_text_map_get(&p->aliases, name);
    return alias && (!p->expanding || alias < p->expanding) ? alias : NULL;
}

static void expand(Printer *p, const AliasDef *alias, void (*print_value)(Printer *, const Attr *))
{
    const AliasDef *outer = p->expanding;
    uint32_t levels = alias->value->depth + 1U;
    p->expanding = alias;
    p->expansion_depth += levels;
    if (p->expansion_depth > MAX_NESTING && !p->stopped) {
        const Source *source = p->module->source;
        tn_report(&p->ctx->diagnostics, SEVERITY_ERROR, source,
                  (uint32_t)(alias->name.at - source->text.at),
                  "without aliases, nesting would be deeper than the limit of %d levels",
                  MAX_NESTING);
        p->stopped = true;
    }
    if (!p->stopped)
        print_value(p, alias->value);
    p->expansion_depth -= levels;
    p->expanding = outer;
}

void tn_print_location_alias(Printer *p, Text name)
{
    const AliasDef *alias = alias_named(p, name);
    if (alias)
        expand(p, alias, tn_print_bare_location);
    else
        print_text(p, name);
}

static const char *skip_string(const char *at, const char *end)
{
    for (at++; at < end && *at != '"';)
        at += *at == '\\' ? 2 : 1;
    return at < end ? at + 1 : end;
}

void tn_print_opaque(Printer *p, Text text)
{
    const char *start = text.at, *end = text.at + text.size;
    for (const char *at = start; p->aliases.count && at < end;) {
        Text name = {at, *at == '#' || *at == '!' ? name_at(at + 1).size + 1 : 1};
        const AliasDef *alias = name.size > 1 && at[name.size] != '<' ? alias_named(p, name) : NULL;
        if (alias) {
            print_text(p, text_between(start, at));
            expand(p, alias, tn_print_attr);
            start = at + name.size;
        }
        at = *at == '"' ? skip_string(at, end) : at + name.size;
    }
    print_text(p, text_between(start, end));
}
