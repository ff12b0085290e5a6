/* read_meaning.c: the statements that say what an op does: traits, views, flow and timing. */
#include "opdef/reader.h"

static const struct {
    const char *word;
    uint32_t traits;
} TRAITS[] = {
    {"terminator", TRAIT_TERMINATOR},
    {"isolated", TRAIT_ISOLATED},
    {"symbol", TRAIT_SYMBOL},
    {"symbol-table", TRAIT_SYMBOL_TABLE},
    {"pure", TRAIT_EFFECTS_KNOWN | TRAIT_SPECULATABLE},
    {"effect-free", TRAIT_EFFECTS_KNOWN},
    {"recursive", TRAIT_EFFECTS_KNOWN | TRAIT_RECURSIVE},
    {"speculatable", TRAIT_SPECULATABLE},
    {"commutative", TRAIT_COMMUTATIVE},
    {"constant", TRAIT_CONSTANT},
    {"comparison", TRAIT_COMPARES},
    {"equal-groups", TRAIT_EQUAL_GROUPS},
    {"segmented", TRAIT_OPERAND_SEGMENTS},
    {"affine-scope", TRAIT_AFFINE_SCOPE},
    {"stack-scope", TRAIT_STACK_SCOPE},
    {"stack-save", TRAIT_STACK_SAVE},
    {"stack-restore", TRAIT_STACK_RESTORE},
    {"elementwise", TRAIT_ELEMENTWISE},
    {"resize", TRAIT_RESIZES},
    {"loop", TRAIT_LOOP},
    {"synchronizing", TRAIT_SYNCHRONIZES},
    {"anchored", TRAIT_ANCHORED},
    {"llvm-branch", TRAIT_LLVM_BRANCH},
    {"free-set", TRAIT_FREES_SET},
};

/* is ::= trait+ */
static void read_traits(Reader *r)
{
    do {
        size_t i = 0;
        while (i < COUNT_OF(TRAITS) && !tn_read_accept(r, TRAITS[i].word))
            i++;
        if (i == COUNT_OF(TRAITS))
            tn_read_expected(r, "a trait, such as 'pure' or 'terminator'");
        else
            r->op->traits |= TRAITS[i].traits;
    } while (r->token.kind != TOKEN_END);
}

/* result 'of' operand */
static Alias read_alias(Reader *r, AliasKind kind)
{
    Alias alias = {.kind = kind, .result = tn_read_ref(r, A_RESULT)};
    tn_read_expect(r, "of");
    alias.source = tn_read_ref(r, AN_OPERAND);
    return alias;
}

static void read_view(Reader *r)
{
    Alias view = read_alias(r, ALIAS_VIEW);
    view.shifts = tn_read_accept(r, "shifted");
    tn_read_placement(r, &view);
    VEC_PUSH(r->arena, r->op->aliases, view);
}

static void read_address(Reader *r)
{
    VEC_PUSH(r->arena, r->op->aliases, read_alias(r, ALIAS_ADDRESS));
}

/* choice ::= result 'of' operand operand 'by' operand */
static void read_choice(Reader *r)
{
    Alias choice = read_alias(r, ALIAS_CHOICE);
    choice.other = tn_read_ref(r, AN_OPERAND);
    tn_read_expect(r, "by");
    choice.condition = tn_read_ref(r, AN_OPERAND);
    VEC_PUSH(r->arena, r->op->aliases, choice);
}

static void read_captures(Reader *r)
{
    VEC_PUSH(r->arena, r->op->aliases,
             (Alias){ALIAS_CAPTURE, .source = tn_read_ref(r, AN_OPERAND)});
}

/* ('if' condition)? */
static Clause read_clause(Reader *r)
{
    Clause clause = {.is_given = true};
    if (tn_read_accept(r, "if"))
        clause.test = tn_read_call_in(r, IN_CONDITION);
    return clause;
}

/* exposes ::= operand ('if' condition)? */
static void read_exposes(Reader *r)
{
    r->op->exposed = tn_read_ref(r, AN_OPERAND);
    r->op->exposes = read_clause(r);
}

static void read_lowers_to_stack(Reader *r)
{
    r->op->lowers_to_stack = read_clause(r);
}

static Ref read_parenthesized_operand(Reader *r)
{
    tn_read_expect(r, "(");
    Ref operand = tn_read_ref(r, AN_OPERAND);
    tn_read_expect(r, ")");
    return operand;
}

/* flow ::= ('entry' ('(' operand ')')? | region) '->' (region | 'exit')+ ('by' operand)? */
static void read_flow(Reader *r)
{
    const char *start = r->token.text.at;
    FlowTargets *targets = &r->op->entry;
    if (!tn_read_accept(r, "entry")) {
        Ref region = tn_read_ref(r, A_REGION);
        if (ref_exists(region))
            targets = &r->op->regions.at[region.index].next;
    } else if (r->op->entry) {
        tn_read_error(r, start, "the op already has 'flow entry'");
    } else if (tn_read_is(r, "(")) {
        r->op->entry_operands = read_parenthesized_operand(r);
    }
    tn_read_expect(r, "->");
    do
        *targets |= tn_read_accept(r, "exit") ? FLOW_TO_EXIT : 2U << tn_read_ref(r, A_REGION).index;
    while (r->token.kind != TOKEN_END && !tn_read_is(r, "by"));
    if (targets == &r->op->entry && tn_read_accept(r, "by"))
        r->op->entry_condition = tn_read_ref(r, AN_OPERAND);
}

static void read_speculatable_if(Reader *r)
{
    r->op->safe = tn_read_call_in(r, IN_CONDITION);
}

static void read_replaceable_if(Reader *r)
{
    r->op->replaceable = tn_read_call_in(r, IN_CONDITION);
}

static void read_trips(Reader *r)
{
    r->op->trips = tn_read_call_in(r, IN_TRIPS);
}

static void read_yields(Reader *r)
{
    r->op->traits |= TRAIT_TERMINATOR;
    r->op->yields = tn_read_ref(r, AN_OPERAND);
}

static void read_returns(Reader *r)
{
    r->op->traits |= TRAIT_TERMINATOR;
    r->op->returns = tn_read_ref(r, AN_OPERAND);
}

static void read_function(Reader *r)
{
    r->op->signature = tn_read_ref(r, AN_ATTR);
}

/* calls ::= (attr | operand) '(' operand ')' */
static void read_calls(Reader *r)
{
    r->op->callee = tn_read_ref(r, AN_ATTR | AN_OPERAND);
    r->op->arguments = read_parenthesized_operand(r);
}

static void read_token(Reader *r)
{
    r->op->timing.token = tn_read_ref(r, A_RESULT);
}

static void read_after(Reader *r)
{
    VEC_PUSH(r->arena, r->op->timing.after, tn_read_ref(r, AN_OPERAND));
}

/* joins ::= operand 'to' operand */
static void read_joins(Reader *r)
{
    r->op->timing.member = tn_read_ref(r, AN_OPERAND);
    tn_read_expect(r, "to");
    r->op->timing.group = tn_read_ref(r, AN_OPERAND);
}

static void read_signals(Reader *r)
{
    r->op->timing.signals = tn_read_ref(r, AN_OPERAND);
}

static void read_awaits(Reader *r)
{
    r->op->timing.awaits = tn_read_ref(r, AN_OPERAND);
}

static Text read_task_kind(Reader *r)
{
    if (tn_read_is(r, "if"))
        tn_read_expected(r, "a name for the kind of task");
    return tn_read_token(r, TOKEN_WORD, "a name for the kind of task");
}

/* spawns ::= kind ('if' condition)? */
static void read_spawns(Reader *r)
{
    r->op->timing.spawns.kind = read_task_kind(r);
    r->op->timing.spawns.clause = read_clause(r);
}

/* syncs ::= kind 'nested'? ('if' condition)? */
static void read_syncs(Reader *r)
{
    r->op->timing.syncs.kind = read_task_kind(r);
    r->op->timing.syncs_nested = tn_read_accept(r, "nested");
    r->op->timing.syncs.clause = read_clause(r);
}

/* encloses ::= kind ('if' condition)? */
static void read_encloses(Reader *r)
{
    r->op->timing.encloses.kind = read_task_kind(r);
    r->op->timing.encloses.clause = read_clause(r);
}

/* split ::= operand 'by' attr */
static void read_split(Reader *r)
{
    Ref group = tn_read_ref(r, AN_OPERAND);
    tn_read_expect(r, "by");
    const char *at = r->token.text.at;
    Ref sizes = tn_read_ref(r, AN_ATTR);
    if (r->failed)
        return;
    AttrDef *attr = &r->op->attrs.at[sizes.index];
    if (attr->form != FORM_INTEGERS || attr->optional)
        tn_read_error(r, at, "'%.*s' must be a required array of integers", TEXT_ARG(sizes.name));
    attr->spelled = true;
    r->op->operands.at[group.index].split = sizes;
}

static void read_parent(Reader *r)
{
    do
        VEC_PUSH(r->arena, r->op->parents, tn_read_token(r, TOKEN_WORD, "the name of an op"));
    while (r->token.kind != TOKEN_END);
}

static void read_check(Reader *r)
{
    do
        VEC_PUSH(r->arena, r->op->checks, tn_read_call_in(r, IN_CHECK));
    while (r->token.kind != TOKEN_END);
}

static void read_data(Reader *r)
{
    Datum datum = {.key = tn_read_token(r, TOKEN_WORD, "a key")};
    datum.value = tn_text_copy(r->arena, tn_read_token(r, TOKEN_STRING, "a value, in quotes"));
    VEC_PUSH(r->arena, r->op->data, datum);
}

static void read_default_dialect(Reader *r)
{
    r->op->default_dialect = tn_read_token(r, TOKEN_WORD, "the name of a dialect");
}

static const struct {
    const char *word;
    void (*read)(Reader *r);
} STATEMENTS[] = {
    {"is", read_traits},
    {"format", tn_read_format},
    {"check", read_check},
    {"loads", tn_read_loads},
    {"stores", tn_read_stores},
    {"fills", tn_read_fills},
    {"applies", tn_read_applies},
    {"refers", tn_read_refers},
    {"storage", tn_read_storage},
    {"speculatable-if", read_speculatable_if},
    {"replaceable-if", read_replaceable_if},
    {"trips", read_trips},
    {"view", read_view},
    {"address", read_address},
    {"choice", read_choice},
    {"captures", read_captures},
    {"exposes", read_exposes},
    {"lowers-to-stack", read_lowers_to_stack},
    {"flow", read_flow},
    {"yields", read_yields},
    {"returns", read_returns},
    {"function", read_function},
    {"calls", read_calls},
    {"token", read_token},
    {"after", read_after},
    {"joins", read_joins},
    {"signals", read_signals},
    {"awaits", read_awaits},
    {"spawns", read_spawns},
    {"syncs", read_syncs},
    {"encloses", read_encloses},
    {"split", read_split},
    {"parent", read_parent},
    {"data", read_data},
    {"default-dialect", read_default_dialect},
};

bool tn_read_meaning(Reader *r)
{
    for (size_t i = 0; i < COUNT_OF(STATEMENTS); i++) {
        if (tn_read_accept(r, STATEMENTS[i].word)) {
            STATEMENTS[i].read(r);
            return true;
        }
    }
    return tn_read_folding(r) || tn_read_slot_use(r);
}
