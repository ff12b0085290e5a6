/* format.c: turns a declarative assembly format into the items of a `format` statement. The two
 * languages are alike, so most elements become one item; at the first that cannot, it gives up. */
#include <ctype.h>

#include "import/format.h"

enum { DEEPEST_GROUP = 15 };

typedef struct {
    Op *op;
    const char *at;
    const char *obstacle; /* the first thing that has no equivalent */
    int depth;
    List outermost; /* the items that are in no group */
    Item opener;    /* the first item of the group that was read last */
} Translation;

static Item read_item(Translation *t);

static __attribute__((format(printf, 2, 3))) Item give_up(Translation *t, const char *why, ...)
{
    va_list arguments;
    va_start(arguments, why);
    t->obstacle = t->obstacle ? t->obstacle : vformatted(why, arguments);
    va_end(arguments);
    t->at = "";
    return (Item){.text = ""};
}

static bool peek(Translation *t, const char *mark)
{
    t->at += strspn(t->at, " \t\r\n");
    return starts_with(t->at, mark);
}

static bool accept(Translation *t, const char *mark)
{
    bool found = peek(t, mark);
    t->at += found ? strlen(mark) : 0;
    return found;
}

static void expect(Translation *t, const char *mark)
{
    if (!accept(t, mark))
        give_up(t, "it lacks a '%s'", mark);
}

static const char *read_word(Translation *t, bool has_dashes)
{
    peek(t, "");
    const char *start = t->at;
    while (isalnum((unsigned char)*t->at) || *t->at == '_' || (has_dashes && *t->at == '-'))
        t->at++;
    return copy_of(start, (size_t)(t->at - start));
}

/* NULL after giving up. */
static Part *read_variable(Translation *t)
{
    expect(t, "$");
    const char *name = read_word(t, false);
    Part *part = find_part(t->op, name);
    if (!part)
        give_up(t, "it names '%s', which the op lacks", name);
    return part;
}

static Item read_literal(Translation *t)
{
    const char *text = copy_of(t->at, strcspn(t->at, "`"));
    t->at += strlen(text);
    expect(t, "`");
    if (same(text, "\\n"))
        return (Item){"\" \"", .may_be_empty = true};
    if (!is_word(text, ".$") && !same(text, "->") && !same(text, "...") &&
        !(strlen(text) <= 1 && strchr(" :,=<>()[]{}?+-*|/", *text)))
        return give_up(t, "it has a literal that is no keyword or punctuation");
    return (Item){formatted("\"%s\"", text), .may_be_empty = !*text || *text == ' '};
}

static bool is_unit(const Part *part)
{
    return part && part->kind == ATTRIBUTE && same(part->form, "unit");
}

static Item item_for(Part *part)
{
    return (Item){part->name, part, .opener = part, .may_be_empty = part->arity != ONE};
}

/* Tenure reads all successors into one list. */
static bool skips_successor(const Op *op, const Part *part)
{
    List successors = parts_of(op, SUCCESSOR);
    for (size_t i = 0; part->kind == SUCCESSOR && successors.at[i] != part; i++)
        if (!((const Part *)successors.at[i])->in_format)
            return true;
    return false;
}

static Item read_part(Translation *t, bool is_qualified)
{
    Part *part = read_variable(t);
    if (!part)
        return (Item){.text = ""};
    if (is_qualified && part->is_shortened) {
        part->form = "any";
        part->unwritten = NULL;
    }
    if (part->unwritten || part->kind == RESULT)
        return give_up(t, "'%s' %s", part->name, part->unwritten ? part->unwritten : "is a result");
    if (skips_successor(t->op, part))
        return give_up(t, "it writes the successors in another order than they are declared");
    bool is_filled_in = *text_field(part->constraint, "defaultValue") &&
                        !number_field(part->constraint, "isOptional");
    if (!t->depth && part->kind == ATTRIBUTE && is_filled_in && !part->fallback)
        return give_up(t, "the default of '%s' is computed in C++", part->name);
    part->in_format = true;
    return item_for(part);
}

/* typed ::= variable | 'operands' | 'results' */
static Item read_typed(Translation *t)
{
    bool is_variable = peek(t, "$");
    const char *word = is_variable ? "" : read_word(t, false);
    PartKind kind = same(word, "operands") ? OPERAND : RESULT;
    List values = is_variable ? (List){0} : parts_of(t->op, kind);
    Part *only = is_variable ? read_variable(t) : values.count == 1 ? values.at[0] : NULL;
    if (is_variable ? !only || !is_value(only) : kind == RESULT && !same(word, "results"))
        return give_up(t, "it asks for the type of something that has none");
    if (only) {
        only->type_written = true;
        return (Item){only->name, only, .is_type = is_variable};
    }
    if (kind == RESULT && find_trait(t->op, "AttrSizedResultSegments"))
        return give_up(t, "one list of types stands for several groups of results");
    LIST_EACH(Part, value, values)
        value->type_written = true;
    return (Item){.text = kind == OPERAND ? "all-operands" : "all-results"};
}

/* Of a single value that has one class of a dialect's types, MLIR leaves out `!dialect.name`. */
static Item read_type(Translation *t, bool is_qualified)
{
    expect(t, "(");
    Item typed = read_typed(t);
    expect(t, ")");
    bool is_short = typed.is_type && !is_qualified && typed.part->arity == ONE;
    Record *type = is_short ? type_record(t->op->import, typed.part->constraint) : NULL;
    const char *format = plain_code(text_field(type, "assemblyFormat"));
    if (*format && !starts_with(format, "`<`") && !starts_with(format, "(`<`"))
        return give_up(t, "the type of '%s' has syntax of its own", typed.text);
    const char *name = is_short ? name_before_body(t->op->import, typed.part->constraint) : NULL;
    const char *prefix = name ? formatted(", \"%s\"", name) : "";
    return (Item){formatted("type(%s%s)", typed.text, prefix), typed.part, .is_type = true,
                  .may_be_empty = typed.part && typed.part->arity == OPTIONAL};
}

static Item read_functional_type(Translation *t)
{
    expect(t, "(");
    const char *inputs = read_typed(t).text;
    expect(t, ",");
    const char *results = read_typed(t).text;
    expect(t, ")");
    return (Item){.text = formatted("functional-type(%s, %s)", inputs, results)};
}

static Item read_qualified(Translation *t)
{
    expect(t, "(");
    Item item = accept(t, "type") ? read_type(t, true) : read_part(t, true);
    expect(t, ")");
    return item;
}

/* Of the directives in C++, only MLIR's own for lists such as `[%a, 4]` has a hook. */
static Item read_custom(Translation *t)
{
    expect(t, "<");
    const char *name = read_word(t, false);
    const char *why = formatted("custom<%s> is written in C++", name);
    if (!same(name, "DynamicIndexList") || t->depth || !accept(t, ">") || !accept(t, "(") ||
        !peek(t, "$"))
        return give_up(t, "%s", why);
    Part *values = read_variable(t),
         *numbers = accept(t, ",") && peek(t, "$") ? read_variable(t) : NULL;
    if (!values || !numbers || !accept(t, ")") || values->kind != OPERAND ||
        numbers->kind != ATTRIBUTE || numbers->arity != ONE || !same(numbers->form, "i64[]"))
        return give_up(t, "%s", why);
    values->in_format = numbers->in_format = true;
    return (Item){.text = formatted("mixed(%s, %s)", values->name, numbers->name)};
}

/* `operands`, `regions` or `successors` */
static Item read_all(Translation *t, PartKind kind)
{
    List parts = parts_of(t->op, kind), names = {0};
    LIST_EACH(Part, part, parts) {
        if (part->unwritten)
            return give_up(t, "'%s' %s", part->name, part->unwritten);
        part->in_format = true;
        list_add(&names, part->name);
    }
    size_t varying = count_varying(t->op, kind);
    if (parts.count == 1)
        return item_for(parts.at[0]);
    if (kind == OPERAND && varying < 2)
        return (Item){.text = "all-operands"};
    if (varying || !parts.count)
        return give_up(t, "one list stands for several groups that vary in size");
    return (Item){.text = list_join(names, " \",\" ")};
}

/* A flag is written by the keywords of its group, and never as `unit`. */
static void check_flag(Translation *t, Item item, bool is_elided)
{
    if (!item.is_type && is_unit(item.part) && !is_elided)
        give_up(t, "it writes '%s' as 'unit'", item.part->name);
}

typedef enum { NO_ANCHOR, MARKED_ANCHOR, FIRST_PART_IS_ANCHOR } Anchoring;

static const char *read_items(Translation *t, Anchoring anchoring)
{
    List items = {0};
    Item first = {0};
    bool needs_anchor = anchoring != NO_ANCHOR;
    while (!peek(t, ")") && !peek(t, "|") && *t->at) {
        Item item = read_item(t);
        bool is_anchor =
            accept(t, "^") || (anchoring == FIRST_PART_IS_ANCHOR && needs_anchor && item.part);
        if (is_anchor && (!item.part || !needs_anchor))
            give_up(t, "an optional group is decided by something other than a part in it");
        check_flag(t, item, is_anchor && items.count);
        needs_anchor &= !is_anchor;
        first = items.count ? first : item;
        if (!t->depth)
            list_add(&t->outermost, copy_of(&item, sizeof item));
        list_add(&items, formatted("%s%s", item.text, is_anchor ? "^" : ""));
    }
    if (needs_anchor)
        give_up(t, "an optional group is decided by something other than a part in it");
    t->opener = first;
    return list_join(items, " ");
}

static const char *read_nested(Translation *t, Anchoring anchoring)
{
    if (++t->depth > DEEPEST_GROUP)
        give_up(t, "its groups nest too deeply");
    const char *items = read_items(t, anchoring);
    t->depth--;
    return items;
}

/* optional ::= '(' item+ ')' (':' '(' item+ ')')? '?' */
static Item read_optional(Translation *t)
{
    const char *text = formatted("(%s)", read_nested(t, MARKED_ANCHOR));
    Part *opener = t->opener.is_type ? NULL : t->opener.part;
    expect(t, ")");
    if (accept(t, ":")) {
        expect(t, "(");
        text = formatted("%s : (%s)", text, read_nested(t, NO_ANCHOR));
        expect(t, ")");
    }
    expect(t, "?");
    return (Item){formatted("%s?", text), .opener = opener, .may_be_empty = true};
}

/* oilist ::= '(' clause ('|' clause)* ')' */
static Item read_any_order(Translation *t)
{
    List clauses = {0};
    expect(t, "(");
    do {
        if (!peek(t, "`"))
            give_up(t, "a clause has no keyword");
        list_add(&clauses, read_nested(t, FIRST_PART_IS_ANCHOR));
    } while (accept(t, "|"));
    expect(t, ")");
    return (Item){formatted("any-order(%s)", list_join(clauses, " | ")), .may_be_empty = true};
}

static Item read_directive(Translation *t, const char *word)
{
    if (same(word, "attr-dict") || same(word, "attr-dict-with-keyword") || same(word, "prop-dict"))
        return (Item){word, .may_be_empty = true};
    if (same(word, "type"))
        return read_type(t, false);
    if (same(word, "functional-type"))
        return read_functional_type(t);
    if (same(word, "qualified"))
        return read_qualified(t);
    if (same(word, "custom"))
        return read_custom(t);
    if (same(word, "oilist"))
        return read_any_order(t);
    if (same(word, "operands") || same(word, "regions") || same(word, "successors"))
        return read_all(t, *word == 'o' ? OPERAND : *word == 'r' ? REGION : SUCCESSOR);
    return give_up(t, "'%s' is an unknown directive", word);
}

static Item read_item(Translation *t)
{
    if (accept(t, "`"))
        return read_literal(t);
    if (peek(t, "$"))
        return read_part(t, false);
    return accept(t, "(") ? read_optional(t) : read_directive(t, read_word(t, true));
}

/* What the format does not name is lost, unless a dictionary takes it. */
static void check_complete(Translation *t, const char *format)
{
    if (*t->at || !strstr(format, "attr-dict"))
        give_up(t, "it is malformed");
    LIST_EACH(Part, part, t->op->parts) {
        bool has_dictionary =
            part->kind == ATTRIBUTE && (!part->is_property || strstr(format, "prop-dict"));
        if (!part->in_format && part->kind != RESULT && !has_dictionary)
            give_up(t, "it has no place for '%s'", part->name);
    }
}

void read_format(Op *op)
{
    Translation t = {op, .at = text_field(op->record, "assemblyFormat")};
    if (!*t.at) {
        if (number_field(op->record, "hasCustomAssemblyFormat"))
            note(op, GAP_SYNTAX, "Its syntax is written in C++. Add a format.");
        return;
    }
    const char *format = read_items(&t, NO_ANCHOR);
    check_complete(&t, format);
    if (t.obstacle)
        note(op, GAP_SYNTAX, "Its format is not carried over: %s. In MLIR it is: %s", t.obstacle,
             text_field(op->record, "assemblyFormat"));
    else
        op->format = formatted("%s%s", format, guards_for(op, t.outermost));
}
