/* enums.c: attributes that are written as keywords. MLIR keeps one as an integer, or wraps it in an
 * attribute of the dialect. */
#include "import/op.h"

/* The language has no larger numbers. */
#define LARGEST_CASE 999999999999999999LL

static Record *enum_of(const Import *import, Record *attribute)
{
    return is_a(attribute, "EnumAttr") ? record_field(import->dump, attribute, "enum") : attribute;
}

static List cases_of(Import *import, Record *attribute)
{
    return list_field(import->dump, enum_of(import, attribute), "enumerants");
}

/* As MLIR writes it: in quotes, unless it is a keyword. NULL if it would need an escape. */
static const char *case_text(Record *one)
{
    const char *text = text_field(one, "str");
    if (is_word(text, ".$"))
        return text;
    for (const char *at = text; *at; at++)
        if (*at < ' ' || *at > '~' || strchr("\"'\\", *at))
            return NULL;
    return formatted("\"%s\"", text);
}

/* With a width, each case has its number, unless that is the next one. */
static const char *spell_cases(List cases, json_int_t width)
{
    List words = {0};
    json_int_t next = 0, limit = width && width < 61 ? (1LL << (width - 1)) - 1 : LARGEST_CASE;
    LIST_EACH(Record, one, cases) {
        const char *text = case_text(one);
        json_int_t value = width ? number_field(one, "value") : next;
        if (!text || value < 0 || value > limit)
            return NULL;
        if (*text == '"')
            text = formatted("'%s'", text);
        if (value != next)
            text = formatted("%s=%lld", text, (long long)value);
        list_add(&words, text);
        next = value + 1;
    }
    return words.count ? list_join(words, " ") : NULL;
}

static bool is_bracketed(Record *attribute)
{
    const char *format = plain_code(text_field(attribute, "assemblyFormat"));
    return same(format, "`<`$value`>`") || same(format, "```<`$value`>`");
}

/* The whole attribute around a case, in the spelling that MLIR prints, or NULL. */
static const char *wrap_case(Import *import, Record *attribute, const char *word)
{
    const char *dialect = text_field(record_field(import->dump, attribute, "dialect"), "name");
    const char *mnemonic = text_field(attribute, "mnemonic");
    if (!is_word(dialect, "") || !is_word(mnemonic, "."))
        return NULL;
    if (is_bracketed(attribute))
        return formatted("#%s.%s<%s>", dialect, mnemonic, word);
    if (same(plain_code(text_field(attribute, "assemblyFormat")), "$value"))
        return formatted("#%s<%s %s>", dialect, mnemonic, word);
    return NULL;
}

/* What comes between an enum's name and its cases, or NULL. Flags in an integer are written as one
 * string, which no form reads. */
static const char *storage_of(Import *import, Record *attribute, json_int_t width)
{
    const char *separator = text_field(enum_of(import, attribute), "separator");
    if (!is_a(attribute, "EnumAttr"))
        return width > 0 && width <= 64 && !*separator ? formatted("i%lld", (long long)width)
                                                       : NULL;
    const char *text = wrap_case(import, attribute, "$"), *mark = plain_code(separator);
    if (!text || !*separator)
        return text ? formatted("\"%s\"", text) : NULL;
    if (!(same(mark, "|") || same(mark, ",")) || separator[strspn(separator, " |,")])
        return NULL;
    return formatted("\"%s\" flags \"%s\"", text, separator);
}

const char *enum_form(Import *import, Record *attribute)
{
    json_int_t width = is_a(attribute, "EnumAttr") ? 0 : number_field(attribute, "bitwidth");
    const char *storage = storage_of(import, attribute, width);
    const char *cases = storage ? spell_cases(cases_of(import, attribute), width) : NULL;
    if (!cases)
        return NULL;
    /* The language's own words for forms are in lower case. */
    const char *name = text_field(enum_of(import, attribute), "className");
    if (!is_word(name, "") || *name >= 'a')
        name = is_word(name, "") ? formatted("Enum_%s", name) : "Enum";
    name = declare(import, "enum", name, formatted(" %s: %s", storage, cases));
    return is_bracketed(attribute) ? formatted("%s bracketed", name) : name;
}

/* `code` is `Class::symbol`, or `{}` for the case that is zero. */
const char *enum_value(Import *import, Record *attribute, const char *code)
{
    List cases = cases_of(import, attribute);
    LIST_EACH(Record, one, cases) {
        long long value = number_field(one, "value");
        const char *text = case_text(one);
        bool is_named = is_word(code, ":") && same(text_field(one, "symbol"), last_name(code));
        if (!text || !(is_named || (same(code, "{}") && !value)))
            continue;
        if (is_a(attribute, "EnumAttr"))
            return wrap_case(import, attribute, text);
        return formatted("%lld : i%lld", value, (long long)number_field(attribute, "bitwidth"));
    }
    return NULL;
}
