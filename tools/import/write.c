/* write.c: lays out the definition file, and the summary of what it lacks. */
#include "import/op.h"

enum { WIDTH = 100, NAMES_IN_SUMMARY = 4 };

/* How long the next word is. In a statement, strings and the arguments of a call stay whole. */
static size_t word_size(const char *start, bool has_strings)
{
    const char *end = start;
    for (char quote = 0; *end && (quote || *end != ' ' || (has_strings && end[-1] == ',')); end++)
        if (has_strings && (quote ? *end == quote : *end == '"' || *end == '\''))
            quote = (char)(quote ? 0 : *end);
    return (size_t)(end - start);
}

static void write_wrapped(FILE *out, const char *first, const char *later, const char *text,
                          bool has_strings)
{
    size_t column = strlen(first);
    fputs(first, out);
    for (bool is_fresh = true; *(text += strspn(text, " ")); is_fresh = false) {
        size_t size = word_size(text, has_strings);
        if (!is_fresh && column + 1 + size > WIDTH)
            column = (size_t)fprintf(out, "\n%s", later) - 1;
        else if (!is_fresh)
            column += (size_t)fprintf(out, " ");
        column += fwrite(text, 1, size, out);
        text += size;
    }
    fputc('\n', out);
}

/* With no line break or other control character, a record's text cannot leave its comment. */
static void write_comment(FILE *out, const char *lead, const char *text)
{
    char *copy = copy_of(text, strlen(text));
    for (char *at = copy; *at; at++)
        if ((unsigned char)*at < ' ' || *at == 0x7F)
            *at = ' ';
    if (copy[strspn(copy, " ")])
        write_wrapped(out, lead, same(lead, "// ") ? lead : "//   ", copy, false);
}

static void write_statement(FILE *out, const char *statement)
{
    write_wrapped(out, "  ", "    ", statement, true);
}

static const char *mark_of(const Part *part)
{
    if (part->kind == ATTRIBUTE && (part->fallback || same(part->form, "unit")))
        return "";
    return part->arity == ONE ? "" : part->arity == MANY ? "*" : "?";
}

/* All that follows the part's name. */
static const char *details_of(const Op *op, const Part *part)
{
    if (part->kind != ATTRIBUTE)
        return part->rule ? formatted("%s = %s", part->details, part->rule) : part->details;
    const char *place = part->is_property            ? " native"
                        : op->import->has_properties ? ""
                                                     : " discardable";
    const char *form =
        *place || !same(part->form, "any") ? formatted(": %s%s", part->form, place) : "";
    if (!part->fallback)
        return form;
    char quote = strchr(part->fallback, '"') ? '\'' : '"';
    return formatted("%s = %c%s%c", form, quote, part->fallback, quote);
}

/* Neighbours that are alike share a line. */
static void write_parts(const Op *op, FILE *out, PartKind kind, const char *keyword)
{
    List parts = parts_of(op, kind), names = {0};
    for (size_t i = 0; i < parts.count; i++) {
        const Part *part = parts.at[i];
        const char *details = details_of(op, part);
        list_add(&names, formatted("%s%s", part->name, mark_of(part)));
        if (kind <= ATTRIBUTE && i + 1 < parts.count &&
            same(details, details_of(op, parts.at[i + 1])))
            continue;
        write_statement(out, formatted("%s %s%s", keyword, list_join(names, " "), details));
        names.count = 0;
    }
}

static void write_list(FILE *out, const char *keyword, List words)
{
    if (words.count)
        write_statement(out, formatted("%s %s", keyword, list_join(words, " ")));
}

static void write_op(const Op *op, FILE *out)
{
    fputc('\n', out);
    write_comment(out, "// ", text_field(op->record, "summary"));
    LIST_EACH(char, text, op->notes)
        write_comment(out, "// TODO: ", text);
    if (op->has_gap[GAP_OP])
        return;
    fprintf(out, "op %s {\n", op->name);
    write_parts(op, out, OPERAND, "operand");
    write_parts(op, out, ATTRIBUTE, "attr");
    write_parts(op, out, RESULT, "result");
    write_parts(op, out, REGION, "region");
    write_parts(op, out, SUCCESSOR, "successor");
    write_list(out, "is", op->is);
    LIST_EACH(char, statement, op->meaning)
        write_statement(out, statement);
    if (op->format)
        write_statement(out, formatted("format %s", op->format));
    write_list(out, "check", op->checks);
    fputs("}\n", out);
}

void write_definitions(const Import *import, FILE *out)
{
    fprintf(out, "tenure-ops 1\ndialect %s partial\n\n", import->name);
    fputs("// Made by 'tenure import'. Each TODO marks something that TableGen leaves to C++.\n",
          out);
    fputs(import->declarations.count ? "\n" : "", out);
    LIST_EACH(char, declaration, import->declarations)
        write_wrapped(out, "", "  ", declaration, true);
    LIST_EACH(Op, op, import->ops)
        write_op(op, out);
}

static void write_gap(const Import *import, FILE *out, Gap gap, const char *what)
{
    List names = {0};
    size_t count = 0;
    LIST_EACH(Op, op, import->ops) {
        count += op->has_gap[gap];
        if (op->has_gap[gap] && gap != GAP_OP && names.count < NAMES_IN_SUMMARY)
            list_add(&names, op->name);
    }
    if (count)
        fprintf(out, "%5zu %s%s%s%s\n", count, what, names.count ? ": " : "",
                list_join(names, ", "), names.count && count > names.count ? ", ..." : "");
}

void write_summary(const Import *import, FILE *out)
{
    size_t formats = 0, declared = 0, notes = 0;
    LIST_EACH(Op, op, import->ops) {
        formats += op->format != NULL;
        declared += op->is_declared;
        notes += op->notes.count;
    }
    fprintf(out, "%s: %zu op%s, %zu with custom syntax, %zu with declared effects\n", import->name,
            import->ops.count, import->ops.count == 1 ? "" : "s", formats, declared);
    write_gap(import, out, GAP_SYNTAX, "with syntax in C++, so generic only");
    write_gap(import, out, GAP_EFFECTS, "undeclared, which may do anything");
    write_gap(import, out, GAP_KEEPS, "declared with caution");
    write_gap(import, out, GAP_FLOW, "with control flow in C++");
    write_gap(import, out, GAP_OP, "left out");
    if (notes)
        fputs("Each has a TODO in the output.\n", out);
}
