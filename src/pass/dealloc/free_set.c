/* free_set.c: simplifies and lowers free sets, in place, with no helper function and no heap.
 * An op with n buffers and m retained values asks about n(n + m) pairs: that is its meaning. A new
 * allocation is not paired with the members that plainly are something else. */
#include "pass/dealloc/free_set.h"

#include "analysis/effects.h"
#include "pass/build_memory.h"

enum { BUFFERS, CONDITIONS, RETAINED };

/* An i1 that may be known. */
typedef struct {
    ValueId value;
    bool constant; /* if there is no value */
} Bit;

static const Bit NO = {.constant = false}, YES = {.constant = true};

/* An operand, with the value that it is a view of. */
typedef struct {
    ValueId value, base, address;
    bool is_new; /* the base is an allocation */
    Bit bit;     /* a buffer's condition, or what a retained value has taken over */
} Member;
typedef VEC(Member) Members;

/* Places in a list of members. */
typedef struct {
    Indices all;
    Indices vague;   /* those whose base is neither new nor the function's argument */
    IndexMap firsts; /* from a base to its first place, plus one */
    uint32_t *nexts; /* by place: the next with the same base, plus one */
    Indices rivals;  /* the last answer of find_rivals */
} Catalogue;

typedef struct {
    Builder builder;
    Arena *scratch;
    IndexMap bases; /* from a view to its base, so that a chain is followed once */
    Members buffers, retained;
} Rewriter;

static bool is_known(Bit bit, bool truth)
{
    return !EXISTS(bit.value) && bit.constant == truth;
}

static ValueId value_of(Rewriter *r, Bit bit)
{
    return EXISTS(bit.value)
               ? bit.value
               : tn_build_constant(&r->builder, r->builder.unit->ctx->bool_type, bit.constant);
}

/* "or" if `absorbing` is true, and otherwise "and". */
static Bit combine(Rewriter *r, bool absorbing, Bit a, Bit b)
{
    if (is_known(a, absorbing) || is_known(b, !absorbing))
        return a;
    if (is_known(b, absorbing) || is_known(a, !absorbing))
        return b;
    return (Bit){.value = tn_build_binary(&r->builder, absorbing ? "or" : "and", a.value, b.value)};
}

static Bit negate(Rewriter *r, Bit bit)
{
    if (!EXISTS(bit.value))
        return bit.constant ? NO : YES;
    return (Bit){.value = tn_build_binary(&r->builder, "xor", bit.value, value_of(r, YES))};
}

static ValueId viewed_by(const Unit *u, ValueId value)
{
    OpId op = value_defining_op(u, value);
    uint32_t place = value_at(u, value)->place;
    const Alias *alias = EXISTS(op) ? tn_alias_of_result(u, op, place) : NULL;
    ValueId source =
        alias && alias->kind == ALIAS_VIEW ? tn_alias_source(u, op, alias, place) : (ValueId){0};
    return EXISTS(source) && type_is_memref(value_type(u, source)) ? source : (ValueId){0};
}

static ValueId base_of(Rewriter *r, ValueId value)
{
    ValueIds views = {0};
    for (ValueId source = {0}; EXISTS(source = viewed_by(r->builder.unit, value)); value = source) {
        uint32_t *known = tn_index_map_slot(r->scratch, &r->bases, value.index);
        if (*known) {
            value.index = *known;
            break;
        }
        *known = value.index; /* which also ends a cycle of views in a graph region */
        VEC_PUSH(r->scratch, views, value);
    }
    VEC_EACH(ValueId, view, views)
        *tn_index_map_slot(r->scratch, &r->bases, view->index) = value.index;
    return value;
}

static Members read_members(Rewriter *r, OpId op, uint32_t group)
{
    const Unit *u = r->builder.unit;
    Span span = tn_op_group(u, op, (Ref){.kind = REF_OPERAND, .index = group});
    uint32_t conditions = tn_op_group(u, op, (Ref){.kind = REF_OPERAND, .index = CONDITIONS}).first;
    Members members = {0};
    for (uint32_t i = 0; i < span.count; i++) {
        Member member = {.value = op_operand(u, op, span.first + i)};
        member.base = base_of(r, member.value);
        OpId def = value_defining_op(u, member.base);
        member.is_new =
            EXISTS(def) && !op_has_trait(u, def, TRAIT_RESIZES) &&
            tn_effect_on(u, def, EFFECT_ALLOCATE, result_port(value_at(u, member.base)->place));
        if (group == BUFFERS) {
            const Attr *known = tn_value_constant(u, op_operand(u, op, conditions + i));
            member.bit = attr_is(known, ATTR_INTEGER)
                             ? (known->number ? YES : NO)
                             : (Bit){.value = op_operand(u, op, conditions + i)};
        }
        if (group != BUFFERS || !is_known(member.bit, false))
            VEC_PUSH(r->scratch, members, member);
    }
    return members;
}

static bool is_function_argument(const Unit *u, ValueId value)
{
    const Block *block = block_at(u, value_block(u, value));
    return value_at(u, value)->is_argument && !EXISTS(block->previous) &&
           !EXISTS(region_at(u, block->region)->op);
}

static bool are_distinct(const Rewriter *r, const Member *a, const Member *b)
{
    const Unit *u = r->builder.unit;
    return !SAME(a->base, b->base) && (a->is_new || b->is_new) &&
           (a->is_new || is_function_argument(u, a->base)) &&
           (b->is_new || is_function_argument(u, b->base));
}

static Catalogue catalogue_of(const Rewriter *r, Members members)
{
    Catalogue c = {.nexts = ARENA_ARRAY(r->scratch, uint32_t, members.count)};
    for (uint32_t i = 0; i < members.count; i++) {
        VEC_PUSH(r->scratch, c.all, i);
        if (!members.at[i].is_new && !is_function_argument(r->builder.unit, members.at[i].base))
            VEC_PUSH(r->scratch, c.vague, i);
    }
    for (uint32_t i = members.count; i-- > 0;) {
        uint32_t *first = tn_index_map_slot(r->scratch, &c.firsts, members.at[i].base.index);
        c.nexts[i] = *first;
        *first = i + 1;
    }
    return c;
}

/* The places, in order, of at least all the members that are not distinct from this one. */
static Indices find_rivals(const Rewriter *r, Catalogue *c, const Member *member)
{
    if (!member->is_new)
        return c->all;
    c->rivals.count = 0;
    uint32_t same_base = tn_index_map_get(&c->firsts, member->base.index), vague = 0;
    while (same_base || vague < c->vague.count) {
        bool takes_same_base =
            same_base && (vague == c->vague.count || same_base - 1 < c->vague.at[vague]);
        uint32_t place = takes_same_base ? same_base - 1 : c->vague.at[vague++];
        VEC_PUSH(r->scratch, c->rivals, place);
        same_base = takes_same_base ? c->nexts[place] : same_base;
    }
    return c->rivals;
}

static ValueId address_of(Rewriter *r, Member *member)
{
    Builder *b = &r->builder;
    if (!EXISTS(member->address))
        member->address = tn_named(
            b, tn_build_unary(b, "address", member->base, b->unit->ctx->index_type), "address");
    return member->address;
}

static Bit are_same(Rewriter *r, Member *a, Member *b)
{
    if (SAME(a->base, b->base) || are_distinct(r, a, b))
        return SAME(a->base, b->base) ? YES : NO;
    ValueId first = address_of(r, a);
    return (Bit){.value = tn_named(&r->builder,
                                   tn_build_compare(&r->builder, "eq", first, address_of(r, b)),
                                   "same")};
}

static void finish(Rewriter *r, OpId op)
{
    Unit *u = r->builder.unit;
    for (uint32_t i = 0; i < r->retained.count; i++)
        if (value_is_used(u, op_result(u, op, i)))
            tn_value_replace_uses(u, op_result(u, op, i), value_of(r, r->retained.at[i].bit));
    tn_op_erase(u, op);
}

/* Whether the buffer is to be freed: its condition holds, and no other member answers for it. */
static Bit decide(Rewriter *r, OpId op, uint32_t index, Catalogue *buffers, Catalogue *retained)
{
    Member *buffer = &r->buffers.at[index];
    Bit spared = NO;
    Indices rivals = find_rivals(r, retained, buffer);
    VEC_EACH(const uint32_t, place, rivals) {
        Member *kept = &r->retained.at[*place];
        Bit same = are_same(r, buffer, kept);
        spared = combine(r, true, spared, same);
        if (value_is_used(r->builder.unit, op_result(r->builder.unit, op, *place)))
            kept->bit = combine(r, true, kept->bit, combine(r, false, same, buffer->bit));
    }
    rivals = find_rivals(r, buffers, buffer);
    for (uint32_t i = 0; i < rivals.count && rivals.at[i] < index && !is_known(spared, true); i++) {
        Member *earlier = &r->buffers.at[rivals.at[i]];
        spared =
            combine(r, true, spared, combine(r, false, are_same(r, buffer, earlier), earlier->bit));
    }
    return combine(r, false, buffer->bit, negate(r, spared));
}

/* Every address is read before any buffer is freed. */
static void lower(Rewriter *r, OpId op)
{
    const Unit *u = r->builder.unit;
    const Resource *resource = tn_def_effect(op_def(u, op), EFFECT_FREE)->resource;
    Bit *frees = ARENA_ARRAY(r->scratch, Bit, r->buffers.count);
    Catalogue buffers = catalogue_of(r, r->buffers), retained = catalogue_of(r, r->retained);
    for (uint32_t i = 0; i < r->buffers.count; i++)
        frees[i] = decide(r, op, i, &buffers, &retained);
    for (uint32_t i = 0; i < r->buffers.count; i++) {
        Builder b = r->builder;
        if (EXISTS(frees[i].value))
            b = tn_build_region(&b, tn_build_conditional(&b, frees[i].value, (Types){0}), 0);
        ValueId buffer = r->buffers.at[i].value;
        if (!is_known(frees[i], false))
            tn_build_free(&b, tn_allocator_for(u, op, resource, value_type(u, buffer)), buffer);
    }
    finish(r, op);
}

/* If every retained value is sure either to be the buffer or not, and one is, they settle it now.
 */
static bool hand_to_retained(Rewriter *r, const Member *buffer, Catalogue *retained)
{
    bool is_retained = false;
    Indices rivals = find_rivals(r, retained, buffer);
    VEC_EACH(const uint32_t, place, rivals) {
        const Member *kept = &r->retained.at[*place];
        if (!SAME(kept->base, buffer->base) && !are_distinct(r, kept, buffer))
            return false;
        is_retained |= SAME(kept->base, buffer->base);
    }
    VEC_EACH(const uint32_t, place, rivals) {
        Member *kept = &r->retained.at[*place];
        if (SAME(kept->base, buffer->base))
            kept->bit = combine(r, true, kept->bit, buffer->bit);
    }
    return is_retained;
}

static bool may_be_any(const Rewriter *r, const Member *kept, Members buffers, Catalogue *catalogue)
{
    Indices rivals = find_rivals(r, catalogue, kept);
    VEC_EACH(const uint32_t, place, rivals)
        if (!are_distinct(r, kept, &buffers.at[*place]))
            return true;
    return false;
}

static void simplify(Rewriter *r, OpId op)
{
    Unit *u = r->builder.unit;
    ValueIds groups[3] = {0};
    Members left = {0};
    Catalogue retained = catalogue_of(r, r->retained);
    VEC_EACH(Member, buffer, r->buffers) {
        if (hand_to_retained(r, buffer, &retained))
            continue;
        VEC_PUSH(r->scratch, left, *buffer);
        VEC_PUSH(r->scratch, groups[BUFFERS], buffer->value);
        VEC_PUSH(r->scratch, groups[CONDITIONS], value_of(r, buffer->bit));
    }
    Types results = {0};
    Catalogue rest = catalogue_of(r, left);
    VEC_EACH(Member, kept, r->retained) {
        if (may_be_any(r, kept, left, &rest)) {
            VEC_PUSH(r->scratch, groups[RETAINED], kept->value);
            VEC_PUSH(r->scratch, results, u->ctx->bool_type);
        }
    }
    OpId smaller =
        left.count ? tn_build(&r->builder, op_def(u, op), groups, COUNT_OF(groups), results, NULL)
                   : (OpId){0};
    uint32_t place = 0;
    VEC_EACH(Member, kept, r->retained)
        if (may_be_any(r, kept, left, &rest))
            kept->bit = combine(r, true, kept->bit, (Bit){.value = op_result(u, smaller, place++)});
    finish(r, op);
}

static void rewrite_all(Unit *u, void (*rewrite)(Rewriter *r, OpId op))
{
    if (!(u->traits & TRAIT_FREES_SET))
        return;
    Rewriter r = {.scratch = tn_scratch_open(u->ctx)};
    uint32_t limit = u->ops.limit;
    FOR_EACH_OP_IN_UNIT(op, u) {
        if (op.index >= limit || !op_has_trait(u, op, TRAIT_FREES_SET) ||
            op_extra(u, op)->discardable)
            continue;
        r.builder = (Builder){u, cursor_before(u, op), op};
        r.buffers = read_members(&r, op, BUFFERS);
        r.retained = read_members(&r, op, RETAINED);
        rewrite(&r, op);
    }
    tn_scratch_close(u->ctx, r.scratch);
}

void tn_simplify_free_sets(Unit *u)
{
    rewrite_all(u, simplify);
}

void tn_lower_free_sets(Unit *u)
{
    rewrite_all(u, lower);
}
