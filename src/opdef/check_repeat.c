/* check_repeat.c: an op has room for one of most statements. A second would replace the first, and
 * leave the first's effects behind, so it is refused. */
#include "opdef/reader.h"

static bool has_exact_access(const OpDef *def)
{
    return ref_exists(def->load.value) || ref_exists(def->store.value) ||
           ref_exists(def->fill.value) || ref_exists(def->block_write.target);
}

static bool is_exact_access(const Reader *r)
{
    return tn_read_is(r, "loads") || tn_read_is(r, "stores") || tn_read_is(r, "fills") ||
           tn_read_is(r, "copies") || tn_read_is(r, "sets");
}

void tn_check_is_first(Reader *r)
{
    const OpDef *def = r->op;
    const struct {
        const char *word;
        bool is_given;
    } singles[] = {
        {"applies", ref_exists(def->applied)},
        {"refers", ref_exists(def->pointer)},
        {"storage", def->traits & TRAIT_STORAGE},
        {"speculatable-if", def->safe.hook},
        {"replaceable-if", def->replaceable.hook},
        {"exposes", def->exposes.is_given},
        {"lowers-to-stack", def->lowers_to_stack.is_given},
        {"trips", def->trips.hook},
        {"yields", ref_exists(def->yields)},
        {"returns", ref_exists(def->returns)},
        {"function", ref_exists(def->signature)},
        {"calls", ref_exists(def->callee)},
        {"token", ref_exists(def->timing.token)},
        {"joins", ref_exists(def->timing.member)},
        {"signals", ref_exists(def->timing.signals)},
        {"awaits", ref_exists(def->timing.awaits)},
        {"spawns", def->timing.spawns.clause.is_given},
        {"syncs", def->timing.syncs.clause.is_given},
        {"encloses", def->timing.encloses.clause.is_given},
        {"default-dialect", def->default_dialect.size},
        {"picks", def->folding.picks.hook},
        {"becomes", def->folding.becomes.size},
        {"holds", ref_exists(def->slot_use.held)},
        {"steps", ref_exists(def->slot_use.stepped)},
        {"atomic-if", ref_exists(def->slot_use.atomic)},
        {"shows", ref_exists(def->slot_use.shown)},
        {"locates", ref_exists(def->slot_use.located)},
    };
    for (size_t i = 0; i < COUNT_OF(singles); i++)
        if (singles[i].is_given && tn_read_is(r, singles[i].word))
            tn_read_error(r, r->token.text.at, "the op already has '%s'", singles[i].word);
    if (has_exact_access(def) && is_exact_access(r))
        tn_read_error(r, r->token.text.at,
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
