/* records.c: reads the dump, and looks things up in it. */
#include "import/records.h"

#include <ctype.h>
#include <stdlib.h>

#include "common/input.h"
#include "common/messages.h"

static json_t *parse_dump(const char *name, const char *text, size_t size)
{
    static const char ADVICE[] = "expected the output of 'llvm-tblgen --dump-json'";
    json_error_t error;
    json_t *dump = json_loadb(text, size, 0, &error);
    if (json_is_object(json_object_get(dump, "!instanceof")))
        return dump;
    if (dump)
        show_at(TN_ERROR, name, text, text + strspn(text, " \t\r\n"), ADVICE);
    else /* Jansson's position is just after the fault. */
        show_at(TN_ERROR, name, text, text + (error.position > 0 ? error.position - 1 : 0),
                formatted("%s, but this is not JSON: %s", ADVICE, error.text));
    return NULL;
}

/* Windows PowerShell's `>` writes UTF-16. JSON has only ASCII outside its strings, and inside them
 * an escape stands for each unit of UTF-16. `text` starts with the byte order mark. */
static char *from_utf16(const char *text, size_t *size)
{
    const unsigned char *bytes = (const unsigned char *)text;
    size_t high = bytes[0] == 0xFF, room = *size / 2 * strlen("\\u0000"), used = 0;
    char *ascii = allocate(room + 1);
    for (size_t i = 2; i + 1 < *size; i += 2) {
        unsigned unit = (unsigned)bytes[i + high] << 8 | bytes[i + 1 - high];
        if (unit < 0x80)
            ascii[used++] = (char)unit;
        else
            used += (size_t)snprintf(ascii + used, room - used, "\\u%04x", unit);
    }
    *size = used;
    return ascii;
}

json_t *read_dump(const char *name, FILE *stream)
{
    json_set_alloc_funcs(allocate, free);
    size_t size = 0;
    const char *text = read_whole(name, stream, 0, &size);
    if (!text)
        return NULL;
    if (starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF"))
        text = from_utf16(text, &size);
    size_t mark = starts_with(text, "\xEF\xBB\xBF") ? 3 : 0;
    return parse_dump(name, text + mark, size - mark);
}

static const char *text_of(const json_t *value)
{
    return json_is_string(value) ? json_string_value(value) : "";
}

static Record *resolve(Record *dump, const json_t *reference)
{
    return json_object_get(dump, text_field(reference, "def"));
}

const char *text_field(Record *record, const char *key)
{
    return text_of(json_object_get(record, key));
}

json_int_t number_field(Record *record, const char *key)
{
    return json_integer_value(json_object_get(record, key));
}

Record *record_field(Record *dump, Record *record, const char *key)
{
    return resolve(dump, json_object_get(record, key));
}

List list_field(Record *dump, Record *record, const char *key)
{
    List records = {0};
    const json_t *array = json_object_get(record, key);
    for (size_t i = 0; i < json_array_size(array); i++) {
        Record *item = resolve(dump, json_array_get(array, i));
        if (item)
            list_add(&records, item);
    }
    return records;
}

static const json_t *members_of(Record *record, const char *key)
{
    return json_object_get(json_object_get(record, key), "args");
}

size_t member_count(Record *record, const char *key)
{
    return json_array_size(members_of(record, key));
}

Member member_at(Record *dump, Record *record, const char *key, size_t index)
{
    const json_t *pair = json_array_get(members_of(record, key), index);
    return (Member){resolve(dump, json_array_get(pair, 0)), text_of(json_array_get(pair, 1))};
}

bool is_a(Record *record, const char *name)
{
    const json_t *classes = json_object_get(record, "!superclasses");
    for (size_t i = 0; i < json_array_size(classes); i++)
        if (same(text_of(json_array_get(classes, i)), name))
            return true;
    return same(text_field(record, "!name"), name);
}

List instances_of(Record *dump, const char *class_name)
{
    List records = {0};
    const json_t *names = json_object_get(json_object_get(dump, "!instanceof"), class_name);
    for (size_t i = 0; i < json_array_size(names); i++) {
        Record *record = json_object_get(dump, text_of(json_array_get(names, i)));
        if (record)
            list_add(&records, record);
    }
    return records;
}

const char *last_name(const char *qualified)
{
    const char *colon = strrchr(qualified, ':');
    return colon ? colon + 1 : qualified;
}

static bool is_word_char(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

char *plain_code(const char *code)
{
    char *plain = allocate(strlen(code) + 1), *end = plain;
    while (*code) {
        bool starts_name = end == plain || !(is_word_char(end[-1]) || end[-1] == '>');
        if (isspace((unsigned char)*code))
            code++;
        else if (starts_name && starts_with(code, "::"))
            code += strlen("::");
        else if (starts_name && (starts_with(code, "mlir::") || starts_with(code, "llvm::")))
            code += strlen("mlir::");
        else
            *end++ = *code++;
    }
    return plain;
}

bool is_word(const char *text, const char *also)
{
    if (!is_word_char(*text) || isdigit((unsigned char)*text))
        return false;
    while (*text && (is_word_char(*text) || strchr(also, *text)))
        text++;
    return !*text;
}
