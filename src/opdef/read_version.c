/* read_version.c: `since N` and `until N`, with which a built-in file says which versions of MLIR
 * have an op, or one of its statements.
 *
 *     op assume_alignment {
 *       since 21 result result = memref
 *
 * The body is read once for each range of versions in which the same statements hold. Each reading
 * gives an *edition*, which is a whole definition, so nothing that asks one need mind versions. */
#include "opdef/reader.h"

static uint8_t read_bound(Reader *r, const char *word, uint8_t otherwise)
{
    if (!r->is_built_in || !tn_read_accept(r, word))
        return otherwise;
    const char *at = r->token.text.at;
    int64_t version = tn_read_number(r);
    if (version >= TN_OLDEST_MLIR && version <= TN_NEWEST_MLIR)
        return (uint8_t)version;
    tn_read_error(r, at, "expected a version from %d to %d", TN_OLDEST_MLIR, TN_NEWEST_MLIR);
    return otherwise;
}

/* versions ::= ('since' number)? ('until' number)? */
Versions tn_read_versions(Reader *r)
{
    uint8_t since = read_bound(r, "since", TN_OLDEST_MLIR);
    return (Versions){since, read_bound(r, "until", TN_NEWEST_MLIR)};
}

/* inherent-since ::= number attr+ */
bool tn_read_inherent_since(Reader *r)
{
    uint8_t version = read_bound(r, "inherent-since", 0);
    while (version && r->token.kind != TOKEN_END) {
        Ref attr = tn_read_ref(r, AN_ATTR);
        if (ref_exists(attr))
            r->op->attrs.at[attr.index].inherent_since = version;
    }
    return version;
}

static bool starts_with_versions(const char *statement)
{
    return strncmp(statement, "since ", strlen("since ")) == 0 ||
           strncmp(statement, "until ", strlen("until ")) == 0;
}

static Versions versions_of(const Reader *r, const char *statement)
{
    if (!starts_with_versions(statement))
        return ALL_VERSIONS;
    Reader look = *r;
    tn_read_statement_at(&look, statement);
    return tn_read_versions(&look);
}

Statements tn_read_edition(Reader *r, Statements body, Versions *versions)
{
    Statements held = {0};
    VEC_EACH(const char *, start, body) {
        Versions own = versions_of(r, *start);
        if (own.since > versions->until)
            continue;
        bool holds = own.until >= versions->until;
        uint8_t last_change = holds ? own.since : (uint8_t)(own.until + 1);
        if (last_change > versions->since)
            versions->since = last_change;
        if (holds)
            VEC_PUSH(r->arena, held, *start);
    }
    return held;
}
