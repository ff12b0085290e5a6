/* read_slots.c: the statements about blocks of bytes, stack slots and debug information. */
#include "opdef/reader.h"

static void add_effect(Reader *r, EffectKind kind, Ref address, bool whole)
{
    r->op->traits |= TRAIT_EFFECTS_KNOWN;
    VEC_PUSH(r->arena, r->op->effects, (Effect){.kind = kind, .target = address, .whole = whole});
}

/* copies ::= operand 'to' operand ('for' (operand | attr))? */
static void read_copies(Reader *r)
{
    BlockWrite *copy = &r->op->block_write;
    copy->source = tn_read_single(r, AN_OPERAND);
    tn_read_expect(r, "to");
    copy->target = tn_read_single(r, AN_OPERAND);
    if (tn_read_accept(r, "for"))
        copy->length = tn_read_single(r, AN_OPERAND | AN_ATTR);
    add_effect(r, EFFECT_READ, copy->source, !ref_exists(copy->length));
    add_effect(r, EFFECT_WRITE, copy->target, !ref_exists(copy->length));
}

/* sets ::= operand 'to' operand 'for' (operand | attr) */
static void read_sets(Reader *r)
{
    BlockWrite *set = &r->op->block_write;
    set->target = tn_read_single(r, AN_OPERAND);
    tn_read_expect(r, "to");
    set->byte = tn_read_single(r, AN_OPERAND);
    tn_read_expect(r, "for");
    set->length = tn_read_single(r, AN_OPERAND | AN_ATTR);
    add_effect(r, EFFECT_WRITE, set->target, false);
}

/* holds ::= attr ('times' operand)? */
static void read_holds(Reader *r)
{
    r->op->slot_use.held = tn_read_ref(r, AN_ATTR);
    if (tn_read_accept(r, "times"))
        r->op->slot_use.count = tn_read_single(r, AN_OPERAND);
}

/* steps ::= 'into' attr 'by' attr operand */
static void read_steps(Reader *r)
{
    tn_read_expect(r, "into");
    r->op->slot_use.stepped = tn_read_ref(r, AN_ATTR);
    tn_read_expect(r, "by");
    r->op->slot_use.step_numbers = tn_read_ref(r, AN_ATTR);
    r->op->slot_use.step_indices = tn_read_ref(r, AN_OPERAND);
}

static void read_atomic_if(Reader *r)
{
    r->op->slot_use.atomic = tn_read_ref(r, AN_ATTR);
}

/* marks ::= operand+ */
static void read_marks(Reader *r)
{
    do
        VEC_PUSH(r->arena, r->op->slot_use.marked, tn_read_single(r, AN_OPERAND));
    while (r->token.kind != TOKEN_END);
}

static void read_shows(Reader *r)
{
    r->op->slot_use.shown = tn_read_single(r, AN_OPERAND);
}

/* locates ::= operand ('part' attr)? 'as' op-name */
static void read_locates(Reader *r)
{
    r->op->slot_use.located = tn_read_single(r, AN_OPERAND);
    if (tn_read_accept(r, "part"))
        r->op->slot_use.located_part = tn_read_ref(r, AN_ATTR);
    tn_read_expect(r, "as");
    r->op->slot_use.shower = tn_read_token(r, TOKEN_WORD, "the name of an op");
    if (!r->is_built_in)
        VEC_PUSH(r->arena, r->mentions, (Mention){TO_SHOW, .op = r->op->slot_use.shower});
}

static const struct {
    const char *word;
    void (*read)(Reader *r);
} STATEMENTS[] = {
    {"copies", read_copies}, {"sets", read_sets},           {"holds", read_holds},
    {"steps", read_steps},   {"atomic-if", read_atomic_if}, {"marks", read_marks},
    {"shows", read_shows},   {"locates", read_locates},
};

bool tn_read_slot_use(Reader *r)
{
    for (size_t i = 0; i < COUNT_OF(STATEMENTS); i++) {
        if (tn_read_accept(r, STATEMENTS[i].word)) {
            STATEMENTS[i].read(r);
            return true;
        }
    }
    return false;
}
