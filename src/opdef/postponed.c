/* postponed.c: a built-in file defines many ops, of which an input uses few. So the file's reading
 * only notes where each op is, and its body is read when the op is first asked for. */
#include "opdef/reader.h"

/* One `op` statement, which may name several ops. */
typedef struct {
    const Reader *file; /* as it was at the end of the file */
    const char *start;  /* of the statement */
    const OpDef *family;
} Postponed;

/* The statements that name one op. A later one gives it earlier editions. */
typedef struct Pending {
    VEC(Postponed *) statements;
    Text name; /* without the dialect's prefix */
} Pending;

void tn_postpone_op(Reader *r, Names names)
{
    Postponed *statement = ARENA_NEW(r->arena, Postponed);
    *statement = (Postponed){r->when_done, .start = r->statement};
    VEC_EACH(const Text, name, names) {
        Text whole = tn_full_op_name(r, *name);
        const void **slot = tn_text_map_slot(r->arena, &r->registry->pending, whole);
        if (!*slot) {
            *slot = arena_copy(r->arena, &(Pending){.name = *name}, sizeof(Pending));
            VEC_PUSH(r->arena, r->registry->pending_names, whole);
        }
        VEC_PUSH(r->arena, ((Pending *)*slot)->statements, statement);
    }

    /* In these files, only the brace that closes a body starts a line. */
    const char *brace = strstr(r->token.text.at, "\n}");
    if (!brace) {
        tn_read_error(r, r->token.text.at, "this op's body is never closed");
        return;
    }
    r->next = brace + strlen("\n}");
    tn_read_advance(r);
}

void tn_read_postponed(Registry *registry, Text name)
{
    Pending *pending = (Pending *)tn_text_map_get(&registry->pending, name);
    if (!pending || !pending->statements.count)
        return;
    uint32_t count = pending->statements.count;
    pending->statements.count = 0;
    registry->reading++;
    for (uint32_t i = 0; i < count; i++) {
        Postponed *statement = pending->statements.at[i];
        Reader r = *statement->file;
        if (!statement->family) {
            tn_read_statement_at(&r, statement->start);
            statement->family = tn_read_op_family(&r);
        }
        if (!r.failed)
            tn_register_op(&r, statement->family, pending->name);
    }
    registry->reading--;
}
