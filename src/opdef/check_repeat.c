/* check_repeat.c: an op has room for one of most statements. A second would replace the first, and
 * leave the first's effects behind, so it is refused. */
#include "opdef/reader.h"

static const char *const SINGLES[] = {"applies",
                                      "refers",
                                      "storage",
                                      "speculatable-if",
                                      "replaceable-if",
                                      "exposes",
                                      "lowers-to-stack",
                                      "trips",
                                      "yields",
                                      "returns",
                                      "function",
                                      "calls",
                                      "token",
                                      "joins",
                                      "signals",
                                      "awaits",
                                      "spawns",
                                      "syncs",
                                      "encloses",
                                      "default-dialect",
                                      "picks",
                                      "becomes",
                                      "holds",
                                      "steps",
                                      "atomic-if",
                                      "shows",
                                      "locates",
                                      "uncarried-result",
                                      "internal",
                                      "reallocates",
                                      "freed-by",
                                      "kernel",
                                      "counts",
                                      "sequential",
                                      "may-restore-stack"};

static const char *const EXACT_ACCESSES[] = {"loads", "stores", "fills", "copies", "sets"};

/* Notes the statement in the definition, and returns whether one like it came before. */
static bool is_repeated(Reader *r, const char *word, size_t bit)
{
    uint64_t mask = (uint64_t)tn_read_is(r, word) << bit, before = r->op->singles_given;
    r->op->singles_given |= mask;
    return before & mask;
}

void tn_check_is_first(Reader *r)
{
    for (size_t i = 0; i < COUNT_OF(SINGLES); i++)
        if (is_repeated(r, SINGLES[i], i))
            tn_read_error(r, r->token.text.at, "the op already has '%s'", SINGLES[i]);
    for (size_t i = 0; i < COUNT_OF(EXACT_ACCESSES); i++)
        if (is_repeated(r, EXACT_ACCESSES[i], COUNT_OF(SINGLES)))
            tn_read_error(
                r, r->token.text.at,
                "an op has one exact access at most; give others as 'reads' and 'writes'");
}

void tn_check_clause_is_new(Reader *r, Clauses *seen)
{
    VEC_EACH(const Text, word, *seen)
        if (text_equal(*word, r->token.text))
            tn_read_error(r, r->token.text.at, "'%.*s' is given twice", TEXT_ARG(*word));
    if (r->token.kind == TOKEN_WORD)
        VEC_PUSH(r->arena, *seen, r->token.text);
}
