/* read_access.c: the statements that say exactly which memory an op reads, writes or refers to,
 * and what it does with stack slots and debug information. */
#include "opdef/reader.h"

/* A part that is not repeated, since only one value of it would be looked at. */
static Ref read_single(Reader *r, unsigned kinds)
{
    const char *at = r->token.text.at;
    Ref ref = tn_read_ref(r, kinds);
    if (!r->failed && tn_def_arity(r->op, ref) == ARITY_MANY)
        tn_read_error(r, at, "'%.*s' is repeated, but one value is needed here",
                      TEXT_ARG(ref.name));
    return ref;
}

static void add_effect(Reader *r, EffectKind kind, Ref address, bool whole)
{
    r->op->traits |= TRAIT_EFFECTS_KNOWN;
    VEC_PUSH(r->arena, r->op->effects, (Effect){.kind = kind, .target = address, .whole = whole});
}

void tn_add_capture(Reader *r, Ref value)
{
    VEC_PUSH(r->arena, r->op->aliases, (Alias){ALIAS_CAPTURE, .source = value});
}

/* access ::= value preposition operand ('[' operand ']')? ('through' attr)?
 *            ('wide' ('(' attr ')')?)? ('if' call)? */
static DeclaredAccess read_access(Reader *r, unsigned value_kind, const char *preposition,
                                  EffectKind kind)
{
    DeclaredAccess access = {.value = read_single(r, value_kind)};
    tn_read_expect(r, preposition);
    access.address = read_single(r, AN_OPERAND);
    if (tn_read_accept(r, "[")) {
        access.indices = tn_read_ref(r, AN_OPERAND);
        tn_read_expect(r, "]");
    }
    if (tn_read_accept(r, "through"))
        access.map = tn_read_ref(r, AN_ATTR);
    access.wide = tn_read_accept(r, "wide");
    if (access.wide && tn_read_accept(r, "(")) {
        access.spread = tn_read_ref(r, AN_ATTR);
        tn_read_expect(r, ")");
    }
    if (tn_read_accept(r, "if"))
        access.test = tn_read_call_in(r, IN_CONDITION);
    add_effect(r, kind, access.address, false);
    VEC_LAST(r->op->effects).is_exact = true;
    return access;
}

static void read_loads(Reader *r)
{
    r->op->load = read_access(r, A_RESULT, "from", EFFECT_READ);
}

static void read_stores(Reader *r)
{
    r->op->store = read_access(r, AN_OPERAND, "to", EFFECT_WRITE);
    tn_add_capture(r, r->op->store.value);
}

/* fills ::= operand 'with' operand */
static void read_fills(Reader *r)
{
    r->op->fill.address = tn_read_ref(r, AN_OPERAND);
    tn_read_expect(r, "with");
    r->op->fill.value = tn_read_ref(r, AN_OPERAND);
    add_effect(r, EFFECT_WRITE, r->op->fill.address, true);
    tn_add_capture(r, r->op->fill.value);
}

/* applies ::= attr 'to' operand */
static void read_applies(Reader *r)
{
    r->op->applied = tn_read_ref(r, AN_ATTR);
    tn_read_expect(r, "to");
    r->op->inputs = tn_read_ref(r, AN_OPERAND);
}

/* refers ::= result 'to' attr */
static void read_refers(Reader *r)
{
    r->op->pointer = read_single(r, A_RESULT);
    tn_read_expect(r, "to");
    r->op->pointee = tn_read_ref(r, AN_ATTR);
}

/* storage ::= ('constant-if' attr)? */
static void read_storage(Reader *r)
{
    r->op->traits |= TRAIT_STORAGE;
    if (tn_read_accept(r, "constant-if"))
        r->op->read_only = tn_read_ref(r, AN_ATTR);
}

/* Operands and attributes take turns. */
static void read_where(Reader *r, Alias *view, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        tn_read_expect(r, i ? "," : "(");
        view->where[i] = tn_read_ref(r, i % 2 ? AN_ATTR : AN_OPERAND);
    }
    tn_read_expect(r, ")");
}

/* placement ::= ('by-type' | 'same' | 'slice' '(' four parts ')' | 'bytes' '(' operand ')')?
 *               'distinct'? */
void tn_read_placement(Reader *r, Alias *view)
{
    if (tn_read_accept(r, "by-type")) {
        view->placement = PLACED_BY_TYPE;
    } else if (tn_read_accept(r, "same")) {
        view->placement = PLACED_SAME;
    } else if (tn_read_accept(r, "slice")) {
        view->placement = PLACED_SLICE;
        read_where(r, view, 4);
    } else if (tn_read_accept(r, "bytes")) {
        view->placement = PLACED_BYTES;
        read_where(r, view, 1);
    }
    view->distinct = tn_read_accept(r, "distinct");
}

/* copies ::= operand 'to' operand ('for' (operand | attr))? */
static void read_copies(Reader *r)
{
    BlockWrite *copy = &r->op->block_write;
    copy->source = read_single(r, AN_OPERAND);
    tn_read_expect(r, "to");
    copy->target = read_single(r, AN_OPERAND);
    if (tn_read_accept(r, "for"))
        copy->length = read_single(r, AN_OPERAND | AN_ATTR);
    add_effect(r, EFFECT_READ, copy->source, !ref_exists(copy->length));
    add_effect(r, EFFECT_WRITE, copy->target, !ref_exists(copy->length));
}

/* sets ::= operand 'to' operand 'for' (operand | attr) */
static void read_sets(Reader *r)
{
    BlockWrite *set = &r->op->block_write;
    set->target = read_single(r, AN_OPERAND);
    tn_read_expect(r, "to");
    set->byte = read_single(r, AN_OPERAND);
    tn_read_expect(r, "for");
    set->length = read_single(r, AN_OPERAND | AN_ATTR);
    add_effect(r, EFFECT_WRITE, set->target, false);
}

/* holds ::= attr ('times' operand)? */
static void read_holds(Reader *r)
{
    r->op->slot_use.held = tn_read_ref(r, AN_ATTR);
    if (tn_read_accept(r, "times"))
        r->op->slot_use.count = read_single(r, AN_OPERAND);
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
        VEC_PUSH(r->arena, r->op->slot_use.marked, read_single(r, AN_OPERAND));
    while (r->token.kind != TOKEN_END);
}

static void read_shows(Reader *r)
{
    r->op->slot_use.shown = read_single(r, AN_OPERAND);
}

/* locates ::= operand ('part' attr)? 'as' op-name */
static void read_locates(Reader *r)
{
    r->op->slot_use.located = read_single(r, AN_OPERAND);
    if (tn_read_accept(r, "part"))
        r->op->slot_use.located_part = tn_read_ref(r, AN_ATTR);
    tn_read_expect(r, "as");
    r->op->slot_use.shower = tn_read_token(r, TOKEN_WORD, "the name of an op");
    if (!r->is_built_in)
        VEC_PUSH(r->arena, r->mentions, (Mention){TO_SHOW, .op = r->op->slot_use.shower});
}

bool tn_read_access(Reader *r)
{
    static const Statement STATEMENTS[] = {
        {"loads", read_loads},     {"stores", read_stores},       {"fills", read_fills},
        {"applies", read_applies}, {"refers", read_refers},       {"storage", read_storage},
        {"copies", read_copies},   {"sets", read_sets},           {"holds", read_holds},
        {"steps", read_steps},     {"atomic-if", read_atomic_if}, {"marks", read_marks},
        {"shows", read_shows},     {"locates", read_locates},     {0}};
    return tn_read_one_of(r, STATEMENTS);
}
