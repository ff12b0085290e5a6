/* reader.h: what the parts of the definition reader share. A statement is one line, with any lines
 * after it that are indented further. After the first error every token is TOKEN_END. */
#ifndef TENURE_OPDEF_READER_H
#define TENURE_OPDEF_READER_H

#include "opdef/registry.h"

typedef enum { TOKEN_END, TOKEN_WORD, TOKEN_NUMBER, TOKEN_STRING, TOKEN_MARK } TokenKind;

typedef struct {
    TokenKind kind;
    Text text; /* of a string, without its quotes */
} Token;

typedef VEC(const char *) Statements; /* where each starts */
typedef VEC(Text) Names;
typedef VEC(Text) Clauses; /* the first word of each that has been read */

/* What a name meant before the file gave it a meaning. */
typedef struct {
    TextMap *names;
    Text name;
    const void *before;
} Binding;

/* Where a hook is named. */
typedef enum {
    IN_OTHER_PLACE,
    IN_RULE,
    IN_CHECK,
    IN_FORMAT,
    IN_CONDITION,
    IN_TRIPS,
    IN_FOLDS,
    IN_PICKS,
    IN_KERNEL
} HookPlace;

/* An op that a statement names, to be looked at once the whole file has been read. */
typedef enum { TO_ALLOCATE, TO_FREE, TO_COPY, TO_END_REGION, TO_STAND_IN, TO_SHOW } Duty;

typedef struct {
    Duty duty;
    Text op;
    const Resource *resource;
} Mention;

typedef struct Reader {
    Registry *registry;
    Arena *arena;
    const Source *source;
    const char *first, *next; /* `first` is past any byte order mark */
    const char *statement;    /* where the current one of the top level starts */
    Text indent;              /* all that comes before the current statement on its line */
    Token token;
    bool failed;
    bool is_built_in;
    bool gives_defaults;
    VEC(Binding) bindings; /* to take back if the file is refused */
    Dialect *dialect;
    TextMap enums, classes, templates;
    VEC(Mention) mentions;
    OpDef *op;
    const char *op_at; /* the place to blame for what an earlier file said of the op */
    HookPlace hook_place;
    struct Reader *when_done; /* of a built-in file: a copy of this, to read postponed ops with */
} Reader;

/* read_token.c: both give a name a meaning, and the second refuses one that has a meaning. */
void tn_read_bind(Reader *r, TextMap *names, Text name, const void *value);
void tn_read_define(Reader *r, TextMap *names, Text name, const void *value);

/* read_op.c */
void tn_read_op(Reader *r);
void tn_read_extension(Reader *r);
OpDef *tn_read_variant(Reader *r, const OpDef *base);
void tn_read_external(Reader *r);
void tn_read_template(Reader *r);

/* Reads a whole `op` statement, and gives the definition that each of its names is to get. */
const OpDef *tn_read_op_family(Reader *r);
void tn_register_op(Reader *r, const OpDef *family, Text name);
Text tn_full_op_name(const Reader *r, Text name);

/* postponed.c: steps over the rest of a built-in `op` statement. */
void tn_postpone_op(Reader *r, Names names);

/* read_version.c. The second gives the statements that hold in the last of `versions`, and narrows
 * that range to where just those hold. */
Versions tn_read_versions(Reader *r);
Statements tn_read_edition(Reader *r, Statements body, Versions *versions);
bool tn_read_inherent_since(Reader *r); /* false if the statement is another */

/* read_resource.c */
void tn_read_resource(Reader *r);
void tn_read_family(Reader *r);
const Resource *tn_read_known_resource(Reader *r);
void tn_read_note_emptied(Reader *r, const Resource *pool, const char *at);

/* read_effect.c: returns false if the statement is not one of its own. */
bool tn_read_effect(Reader *r);

/* external.c: checks a `function`, and spells out what it implies for those that call it. */
void tn_settle_external(Reader *r);

/* colon.c */
void tn_def_mark_colons(OpDef *def);

/* rigid.c */
bool tn_def_is_rigid(const OpDef *def);

/* shrinking.c */
Shrinkable tn_def_shrinkable(const OpDef *def);

/* check_*.c: what is asked of users' files alone, so that no pass need doubt a definition. */
void tn_check_is_first(Reader *r);
void tn_check_clause_is_new(Reader *r, Clauses *seen);
void tn_check_op(Reader *r);
void tn_check_kernel(Reader *r);
void tn_check_format(Reader *r);
void tn_check_mentions(Reader *r);
bool tn_hook_spells(const Call *call, uint32_t arg);
bool tn_hook_spells_type(const Call *call, uint32_t arg);
void tn_check_hook_is_open(Reader *r, Text hook);
void tn_check_hook_arguments(Reader *r, Text hook, const Call *call);

/* read_token.c */
void tn_read_end(Reader *r);
bool tn_read_start(Reader *r);
bool tn_read_error(Reader *r, const char *at, const char *format, ...) PRINTF_LIKE(3, 4);
bool tn_read_expected(Reader *r, const char *what);
void tn_read_statement_at(Reader *r, const char *start);
bool tn_read_next_statement(Reader *r);
void tn_read_advance(Reader *r);
bool tn_read_starts_line(const Reader *r);
bool tn_read_is(const Reader *r, const char *text);
bool tn_read_accept(Reader *r, const char *text);
bool tn_read_expect(Reader *r, const char *text);
Text tn_read_token(Reader *r, TokenKind kind, const char *what);
int64_t tn_read_number(Reader *r);

/* A statement's keyword, with the function that reads the rest of it. */
typedef struct {
    const char *word;
    void (*read)(Reader *r);
} Statement;

/* Reads a statement from a list that ends with a zeroed one. False if none of them comes next. */
bool tn_read_one_of(Reader *r, const Statement *statements);

/* read_parts.c: each returns false if the statement is not one of its own. */
bool tn_read_part(Reader *r);
bool tn_read_type_rule(Reader *r);
TypeClass tn_read_type_class(Reader *r);

/* read_ref.c. A part's kind must have its bit in `kinds`. */
Ref tn_find_part(const Reader *r, Text name, unsigned kinds);
Ref tn_read_ref(Reader *r, unsigned kinds);
Ref tn_read_argument(Reader *r);
uint32_t tn_read_integer_width(Text word);
const Hook *tn_read_hook(Reader *r);
Call tn_read_call_in(Reader *r, HookPlace place);
bool tn_read_is_call(const Reader *r);

enum {
    AN_OPERAND = 1 << REF_OPERAND,
    A_RESULT = 1 << REF_RESULT,
    AN_ATTR = 1 << REF_ATTR,
    A_REGION = 1 << REF_REGION,
    A_SUCCESSOR = 1 << REF_SUCCESSOR,
    A_VALUE = AN_OPERAND | A_RESULT,
    A_PART = A_VALUE | AN_ATTR | A_REGION | A_SUCCESSOR,
};

/* read_access.c: the first returns false if the statement is not one of its own. */
bool tn_read_access(Reader *r);
void tn_add_capture(Reader *r, Ref value);
void tn_read_placement(Reader *r, Alias *view);

/* read_folding.c: returns false if the statement is not one of its own. */
bool tn_read_folding(Reader *r);

/* read_kernel.c: returns false if the statement is not one of its own. */
bool tn_read_kernel(Reader *r);

/* read_format.c */
void tn_read_format(Reader *r);

/* read_meaning.c: returns false if the statement is not one of its own. */
bool tn_read_meaning(Reader *r);

#endif
