/* read_access.c: the statements that say exactly which memory an op touches or refers to. */
#include "opdef/reader.h"

/* A part that is not repeated, since only one value of it would be looked at. */
Ref tn_read_single(Reader *r, unsigned kinds)
{
    const char *at = r->token.text.at;
    Ref ref = tn_read_ref(r, kinds);
    const GroupDefs *groups = ref.kind == REF_OPERAND ? &r->op->operands : &r->op->results;
    if (!r->failed && ref.kind != REF_ATTR && groups->at[ref.index].arity == ARITY_MANY)
        tn_read_error(r, at, "'%.*s' is repeated, but one value is needed here",
                      TEXT_ARG(ref.name));
    return ref;
}

static void add_access_effect(Reader *r, EffectKind kind, Ref address, bool whole)
{
    r->op->traits |= TRAIT_EFFECTS_KNOWN;
    VEC_PUSH(r->arena, r->op->effects,
             (Effect){.kind = kind, .target = address, .whole = whole, .is_exact = !whole});
}

static void add_capture(Reader *r, Ref value)
{
    VEC_PUSH(r->arena, r->op->aliases, (Alias){ALIAS_CAPTURE, .source = value});
}

/* access ::= value preposition operand ('[' operand ']')? ('through' attr)?
 *            ('wide' ('(' attr ')')?)? ('if' call)? */
static DeclaredAccess read_access(Reader *r, unsigned value_kind, const char *preposition,
                                  EffectKind kind)
{
    DeclaredAccess access = {.value = tn_read_single(r, value_kind)};
    tn_read_expect(r, preposition);
    access.address = tn_read_single(r, AN_OPERAND);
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
    add_access_effect(r, kind, access.address, false);
    return access;
}

void tn_read_loads(Reader *r)
{
    r->op->load = read_access(r, A_RESULT, "from", EFFECT_READ);
}

void tn_read_stores(Reader *r)
{
    r->op->store = read_access(r, AN_OPERAND, "to", EFFECT_WRITE);
    add_capture(r, r->op->store.value);
}

/* fills ::= operand 'with' operand */
void tn_read_fills(Reader *r)
{
    r->op->fill.address = tn_read_ref(r, AN_OPERAND);
    tn_read_expect(r, "with");
    r->op->fill.value = tn_read_ref(r, AN_OPERAND);
    add_access_effect(r, EFFECT_WRITE, r->op->fill.address, true);
    add_capture(r, r->op->fill.value);
}

/* applies ::= attr 'to' operand */
void tn_read_applies(Reader *r)
{
    r->op->applied = tn_read_ref(r, AN_ATTR);
    tn_read_expect(r, "to");
    r->op->inputs = tn_read_ref(r, AN_OPERAND);
}

/* refers ::= result 'to' attr */
void tn_read_refers(Reader *r)
{
    r->op->pointer = tn_read_single(r, A_RESULT);
    tn_read_expect(r, "to");
    r->op->pointee = tn_read_ref(r, AN_ATTR);
}

/* storage ::= ('constant-if' attr)? */
void tn_read_storage(Reader *r)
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
