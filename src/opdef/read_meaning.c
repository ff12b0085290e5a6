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
    {"keeps-lists", TRAIT_KEEPS_LISTS},
    {"anchored", TRAIT_ANCHORED},
    {"llvm-branch", TRAIT_LLVM_BRANCH},
    {"free-set", TRAIT_FREES_SET},
    {"null", TRAIT_NULL},
    {"unreachable", TRAIT_TERMINATOR | TRAIT_UNREACHABLE},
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
    if (view.shifts && tn_read_accept(r, "if"))
        view.shift_test = tn_read_call_in(r, IN_CONDITION);
    tn_read_placement(r, &view);
    VEC_PUSH(r->arena, r->op->aliases, view);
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

/* calls ::= (attr | operand) '(' operand ')' */
static void read_calls(Reader *r)
{
    r->op->callee = tn_read_ref(r, AN_ATTR | AN_OPERAND);
    r->op->arguments = read_parenthesized_operand(r);
}

/* joins ::= operand 'to' operand */
static void read_joins(Reader *r)
{
    r->op->timing.member = tn_read_ref(r, AN_OPERAND);
    tn_read_expect(r, "to");
    r->op->timing.group = tn_read_ref(r, AN_OPERAND);
}

/* task-role ::= kind 'nested'? ('if' condition)?, where only `syncs` takes 'nested' */
static void read_task_role(Reader *r, TaskRole *role, bool *is_nested)
{
    if (tn_read_is(r, "if"))
        tn_read_expected(r, "a name for the kind of task");
    role->kind = tn_read_token(r, TOKEN_WORD, "a name for the kind of task");
    if (is_nested)
        *is_nested = tn_read_accept(r, "nested");
    role->clause = read_clause(r);
}

static bool read_timing(Reader *r)
{
    Timing *timing = &r->op->timing;
    if (tn_read_accept(r, "token"))
        timing->token = tn_read_ref(r, A_RESULT);
    else if (tn_read_accept(r, "after"))
        VEC_PUSH(r->arena, timing->after, tn_read_ref(r, AN_OPERAND));
    else if (tn_read_accept(r, "signals"))
        timing->signals = tn_read_ref(r, AN_OPERAND);
    else if (tn_read_accept(r, "awaits"))
        timing->awaits = tn_read_ref(r, AN_OPERAND);
    else if (tn_read_accept(r, "spawns"))
        read_task_role(r, &timing->spawns, NULL);
    else if (tn_read_accept(r, "syncs"))
        read_task_role(r, &timing->syncs, &timing->syncs_nested);
    else if (tn_read_accept(r, "encloses"))
        read_task_role(r, &timing->encloses, NULL);
    else
        return false;
    return true;
}

static Ref read_passed_on(Reader *r)
{
    r->op->traits |= TRAIT_TERMINATOR;
    return tn_read_ref(r, AN_OPERAND);
}

/* Reads a statement that has just one thing after its keyword. */
static bool read_short_statement(Reader *r)
{
    OpDef *op = r->op;
    if (tn_read_accept(r, "address"))
        VEC_PUSH(r->arena, op->aliases, read_alias(r, ALIAS_ADDRESS));
    else if (tn_read_accept(r, "captures"))
        tn_add_capture(r, tn_read_ref(r, AN_OPERAND));
    else if (tn_read_accept(r, "lowers-to-stack"))
        op->lowers_to_stack = read_clause(r);
    else if (tn_read_accept(r, "may-restore-stack"))
        op->may_restore_stack = read_clause(r);
    else if (tn_read_accept(r, "uncarried-result"))
        op->uncarried = read_clause(r);
    else if (tn_read_accept(r, "sequential"))
        op->sequential = read_clause(r);
    else if (tn_read_accept(r, "internal"))
        op->is_internal = read_clause(r);
    else if (tn_read_accept(r, "speculatable-if"))
        op->safe = tn_read_call_in(r, IN_CONDITION);
    else if (tn_read_accept(r, "replaceable-if"))
        op->replaceable = tn_read_call_in(r, IN_CONDITION);
    else if (tn_read_accept(r, "trips"))
        op->trips = tn_read_call_in(r, IN_TRIPS);
    else if (tn_read_accept(r, "yields"))
        op->yields = read_passed_on(r);
    else if (tn_read_accept(r, "returns"))
        op->returns = read_passed_on(r);
    else if (tn_read_accept(r, "function"))
        op->signature = tn_read_ref(r, AN_ATTR);
    else if (tn_read_accept(r, "default-dialect"))
        op->default_dialect = tn_read_token(r, TOKEN_WORD, "the name of a dialect");
    else
        return false;
    return true;
}

/* reallocates ::= operand 'on' resource ('for' string)?
 * Passes know nothing of cells, so to them the op may read or write any memory that has escaped. */
static void read_reallocates(Reader *r)
{
    Reallocation *reallocation = &r->op->reallocation;
    reallocation->cell = tn_read_ref(r, AN_OPERAND);
    tn_read_expect(r, "on");
    reallocation->resource = tn_read_known_resource(r);
    if (tn_read_accept(r, "for"))
        reallocation->type_part = tn_read_token(r, TOKEN_STRING, "part of a type, in quotes");
    r->op->traits |= TRAIT_EFFECTS_KNOWN;
    for (EffectKind kind = EFFECT_READ; kind <= EFFECT_WRITE; kind++) {
        VEC_PUSH(r->arena, r->op->effects, (Effect){.kind = kind, .target = reallocation->cell});
        VEC_PUSH(r->arena, r->op->effects, (Effect){.kind = kind});
    }
}

static void read_freed_by(Reader *r)
{
    r->op->freed_by = tn_read_token(r, TOKEN_WORD, "the full name of an op");
    VEC_PUSH(r->arena, r->mentions, (Mention){TO_FREE, r->op->freed_by, NULL});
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

static const Statement STATEMENTS[] = {{"is", read_traits},
                                       {"format", tn_read_format},
                                       {"check", read_check},
                                       {"view", read_view},
                                       {"choice", read_choice},
                                       {"exposes", read_exposes},
                                       {"flow", read_flow},
                                       {"calls", read_calls},
                                       {"joins", read_joins},
                                       {"freed-by", read_freed_by},
                                       {"reallocates", read_reallocates},
                                       {"split", read_split},
                                       {"parent", read_parent},
                                       {"data", read_data},
                                       {0}};

bool tn_read_meaning(Reader *r)
{
    return tn_read_one_of(r, STATEMENTS) || tn_read_access(r) || read_short_statement(r) ||
           read_timing(r) || tn_read_folding(r) || tn_read_kernel(r) || tn_read_inherent_since(r);
}
