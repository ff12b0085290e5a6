/* records.h: the records in the output of `llvm-tblgen --dump-json`. Nothing in it is trusted: a
 * record may be NULL, and a field that is missing or of another kind reads as empty. */
#ifndef TENURE_TOOLS_IMPORT_RECORDS_H
#define TENURE_TOOLS_IMPORT_RECORDS_H

#include <jansson.h>
#include <stdio.h>

#include "import/values.h"

typedef const json_t Record;

/* How far a chain of records is followed. Only a cycle, which TableGen never writes, is longer. */
enum { LONGEST_CHAIN = 200 };

/* An object of all records by name. NULL once an error has been shown.
 */
json_t *read_dump(const char *name, FILE *stream);

const char *text_field(Record *record, const char *key);
json_int_t number_field(Record *record, const char *key);
Record *record_field(Record *dump, Record *record, const char *key);
List list_field(Record *dump, Record *record, const char *key);

/* An argument of a dag, as in `(ins I32:$name)`. */
typedef struct {
    Record *record;
    const char *name;
} Member;
size_t member_count(Record *record, const char *key);
Member member_at(Record *dump, Record *record, const char *key, size_t index);

/* Whether it is, or derives from, the class or definition with this name. */
bool is_a(Record *record, const char *name);

/* In the order of their names. */
List instances_of(Record *dump, const char *class_name);

/* `C` of `a::b::C`. */
const char *last_name(const char *qualified);

/* C++ without blanks, and with no `mlir::` or `llvm::`, so that one meaning has one spelling. */
char *plain_code(const char *code);

/* Letters, digits and `_`, or any of `also`, with no digit or such mark at the start. */
bool is_word(const char *text, const char *also);

#endif
