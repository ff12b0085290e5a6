/* read_op.c: the statements that have a body: ops, extensions, external functions and templates. */
#include "opdef/reader.h"

enum { MAX_STATEMENTS = 1000 };

/* use ::= template+ */
static void read_use(Reader *r, Statements *body)
{
    do {
        Text name = tn_read_token(r, TOKEN_WORD, "the name of a template");
        const Statements *used = tn_text_map_get(&r->templates, name);
        if (!used)
            tn_read_error(r, name.at, "no template is named '%.*s'", TEXT_ARG(name));
        else if (body->count + used->count > MAX_STATEMENTS)
            tn_read_error(r, name.at, "an op may have at most %d statements", MAX_STATEMENTS);
        for (uint32_t i = 0; !r->failed && used && i < used->count; i++)
            VEC_PUSH(r->arena, *body, used->at[i]);
    } while (r->token.kind != TOKEN_END);
}

/* body ::= '{' statement* '}'. Only finds the statements, with those of templates in place. */
static Statements read_body(Reader *r)
{
    Statements body = {0};
    const char *brace = r->token.text.at;
    if (!tn_read_is(r, "{"))
        tn_read_expected(r, "'{'");
    while (tn_read_next_statement(r)) {
        if (tn_read_accept(r, "}"))
            return body;
        if (tn_read_accept(r, "use")) {
            read_use(r, &body);
            continue;
        }
        if (body.count == MAX_STATEMENTS)
            tn_read_error(r, r->token.text.at, "an op may have at most %d statements",
                          MAX_STATEMENTS);
        VEC_PUSH(r->arena, body, r->token.text.at);
        for (; r->token.kind != TOKEN_END; tn_read_advance(r))
            if (tn_read_is(r, "}"))
                tn_read_error(r, r->token.text.at, "put this '}' on a line of its own");
    }
    tn_read_error(r, brace, "this '{' is never closed");
    return body;
}

static uint32_t count_variable(GroupDefs groups)
{
    uint32_t count = 0;
    VEC_EACH(GroupDef, group, groups) {
        group->variable_before = count;
        count += group->arity != ARITY_ONE;
    }
    return count;
}

static Ref add_segment_sizes(Reader *r, const char *name)
{
    AttrDef sizes = {.name = text_of(name), .form = FORM_INTEGERS, .width = 32, .spelled = true};
    VEC_PUSH(r->arena, r->op->attrs, sizes);
    return (Ref){REF_ATTR, r->op->attrs.count - 1, sizes.name};
}

static void settle_groups(Reader *r)
{
    OpDef *op = r->op;
    uint32_t operands = count_variable(op->operands), results = count_variable(op->results);
    bool equal = op->traits & TRAIT_EQUAL_GROUPS;
    op->variable_operands = operands;
    op->variable_results = results;
    if ((operands > 1 && !equal) || op->traits & TRAIT_OPERAND_SEGMENTS)
        op->operand_segments = add_segment_sizes(r, "operandSegmentSizes");
    if (results > 1 && !equal)
        op->result_segments = add_segment_sizes(r, "resultSegmentSizes");
    if (op->successors.count)
        op->traits |= TRAIT_TERMINATOR;
}

/* Parts come first, so that any other statement can name one that is declared after it. */
static void read_op_statements(Reader *r, Statements body)
{
    VEC_EACH(const char *, start, body) {
        tn_read_statement_at(r, *start);
        tn_read_versions(r);
        if (tn_read_part(r))
            tn_read_end(r);
    }
    VEC_EACH(const char *, start, body) {
        tn_read_statement_at(r, *start);
        tn_read_versions(r);
        if (tn_read_is(r, "attr") || tn_read_is(r, "region") || tn_read_is(r, "successor"))
            continue;
        if (!r->is_built_in)
            tn_check_is_first(r);
        if (!tn_read_type_rule(r) && !tn_read_effect(r) && !tn_read_meaning(r))
            tn_read_error(r, *start, "unknown statement '%.*s'", TEXT_ARG(r->token.text));
        tn_read_end(r);
    }
}

/* Users could define a foreign dialect's ops, and those that MLIR has dropped, before any were
 * built in, so theirs still win. They also know better than a host that worked out a default. */
static bool gives_way(const Reader *r, const OpDef *old)
{
    if (old->is_default)
        return !r->gives_defaults;
    return !old->is_users && !r->is_built_in &&
           (old->versions.until < TN_NEWEST_MLIR ||
            tn_text_map_get(&r->registry->foreign, r->dialect->name));
}

/* Each op of a family gets its own copy of every edition. */
static void name_editions(Reader *r, OpDef *op)
{
    while (op->earlier) {
        OpDef *earlier = arena_copy(r->arena, op->earlier, sizeof *op);
        earlier->name = op->name;
        op->earlier = earlier;
        op = earlier;
    }
}

/* A built-in op may be defined again, for the versions just before those that it has so far. */
static bool add_edition(const OpDef *known, const OpDef *edition)
{
    while (known->earlier)
        known = known->earlier;
    if (known->versions.since != edition->versions.until + 1)
        return false;
    ((OpDef *)known)->earlier = edition;
    return true;
}

Text tn_full_op_name(const Reader *r, Text name)
{
    Text dialect = r->dialect->name;
    char *whole = arena_alloc(r->arena, dialect.size + name.size + 2);
    memcpy(whole, dialect.at, dialect.size);
    whole[dialect.size] = '.';
    memcpy(whole + dialect.size + 1, name.at, name.size);
    return (Text){whole, dialect.size + 1 + name.size};
}

void tn_register_op(Reader *r, const OpDef *family, Text name)
{
    OpDef *op = arena_copy(r->arena, family, sizeof *family);
    op->name = tn_full_op_name(r, name);
    op->is_default = r->gives_defaults;
    name_editions(r, op);
    const OpDef *old = tn_registry_op(r->registry, op->name);
    if (old && r->is_built_in && add_edition(old, op))
        return;
    if (old && !gives_way(r, old))
        tn_read_error(r, name.at, "'%.*s' is already defined", TEXT_ARG(op->name));
    tn_read_bind(r, &r->registry->ops, op->name, op);
    if (r->is_built_in)
        VEC_PUSH(r->arena, r->registry->defined, op);
}

static Names read_names(Reader *r, const char *what)
{
    Names names = {0};
    r->op_at = r->token.text.at;
    do {
        tn_read_accept(r, "@");
        bool is_quoted = r->token.kind == TOKEN_STRING && r->token.text.size;
        VEC_PUSH(r->arena, names, tn_read_token(r, is_quoted ? TOKEN_STRING : TOKEN_WORD, what));
    } while (r->token.kind != TOKEN_END && !tn_read_is(r, "{") &&
             !(r->is_built_in && (tn_read_is(r, "since") || tn_read_is(r, "until"))));
    return names;
}

/* Reads the body, which has been found already, into `def`, and comes back to where it ends. */
static void fill(Reader *r, OpDef *def, Statements body, void (*settle)(Reader *r))
{
    tn_read_end(r);
    const char *rest = r->next;
    r->op = def;
    read_op_statements(r, body);
    if (!r->failed)
        settle(r);
    if (!r->failed && def->is_users)
        tn_check_op(r);
    if (!r->failed && def->is_users)
        tn_def_mark_colons(def);
    def->is_rigid = !r->failed && def->is_users && tn_def_is_rigid(def);
    def->shrinkable = r->failed ? (Shrinkable){0} : tn_def_shrinkable(def);
    def->features = tn_def_features(def, tn_registry_resource(r->registry, text_of("stack")));
    def->is_simple = def->traits & TRAIT_EFFECTS_KNOWN &&
                     !(def->features & (FEATURE_HAS_REGIONS | FEATURE_CALLS | FEATURE_HAS_TIMING));
    r->op = NULL;
    r->next = rest;
    r->token = (Token){TOKEN_END, {rest, 0}};
}

/* Fills `def` as the last of `versions` has it, and gives it an edition for each earlier form. */
static void fill_editions(Reader *r, OpDef *def, Statements body, Versions versions)
{
    for (;;) {
        *def = (OpDef){.traits = TRAIT_DEFINED, .is_users = !r->is_built_in, .versions = versions};
        fill(r, def, tn_read_edition(r, body, &def->versions), settle_groups);
        if (def->versions.since == versions.since)
            return;
        versions.until = (uint8_t)(def->versions.since - 1);
        OpDef *earlier = ARENA_NEW(r->arena, OpDef);
        def->earlier = earlier;
        def = earlier;
    }
}

/* op ::= name+ versions body */
void tn_read_op(Reader *r)
{
    Names names = read_names(r, "the name of an op");
    if (r->is_built_in) {
        tn_postpone_op(r, names);
        return;
    }
    OpDef family;
    fill_editions(r, &family, read_body(r), ALL_VERSIONS);
    for (uint32_t i = 0; i < names.count && !r->failed; i++)
        tn_register_op(r, &family, names.at[i]);
}

const OpDef *tn_read_op_family(Reader *r)
{
    tn_read_expect(r, "op");
    read_names(r, "the name of an op");
    Versions versions = tn_read_versions(r);
    OpDef *family = ARENA_NEW(r->arena, OpDef);
    fill_editions(r, family, read_body(r), versions);
    return family;
}

static bool starts_with_one_of(Reader *r, const char *start, const char *const *words)
{
    tn_read_statement_at(r, start);
    while (*words && !tn_read_is(r, *words))
        words++;
    return *words;
}

/* Finds a body, and refuses it unless each statement starts with one of the words, or none does. */
static Statements read_limited_body(Reader *r, const char *const *words, bool are_allowed,
                                    const char *place)
{
    Statements body = read_body(r);
    tn_read_end(r);
    Reader look = *r;
    VEC_EACH(const char *, start, body) {
        bool is_listed = starts_with_one_of(&look, *start, words);
        const Effect *in_family = tn_text_map_get(&r->registry->verbs, look.token.text);
        if (is_listed != are_allowed && !(in_family && in_family->verb.size))
            tn_read_error(r, *start, "'%.*s' cannot stand in %s", TEXT_ARG(look.token.text), place);
    }
    return body;
}

/* Ops of one family share their lists, and modules that exist keep the definition as it was. */
static OpDef *copy_to_extend(Arena *arena, const OpDef *old)
{
    OpDef *def = arena_copy(arena, old, sizeof *old);
    VEC_MOVE(arena, def->operands);
    VEC_MOVE(arena, def->attrs);
    VEC_MOVE(arena, def->regions);
    VEC_MOVE(arena, def->parents);
    VEC_MOVE(arena, def->checks);
    VEC_MOVE(arena, def->data);
    VEC_MOVE(arena, def->effects);
    VEC_MOVE(arena, def->aliases);
    VEC_MOVE(arena, def->slot_use.marked);
    VEC_MOVE(arena, def->timing.after);
    VEC_MOVE(arena, def->folding.folds);
    VEC_MOVE(arena, def->folding.retyped);
    return def;
}

static void keep_groups(Reader *r)
{
    const OpDef *old = tn_registry_op(r->registry, r->op->name);
    if ((old->traits ^ r->op->traits) & (TRAIT_EQUAL_GROUPS | TRAIT_OPERAND_SEGMENTS))
        tn_read_error(r, r->op_at, "an extension cannot change how operands are grouped");
}

/* extend ::= full-name+ body */
void tn_read_extension(Reader *r)
{
    static const char *const PARTS[] = {"operand", "result", "attr", "region", "successor", NULL};
    Names names = read_names(r, "the full name of an op");
    Statements body = read_limited_body(r, PARTS, false, "an extension, which adds no parts");
    for (uint32_t i = 0; i < names.count && !r->failed; i++) {
        const OpDef *old = tn_registry_op(r->registry, names.at[i]);
        if (!old || !old->is_users) {
            tn_read_error(r, names.at[i].at,
                          old ? "'%.*s' is built in, and cannot be extended"
                              : "no op is named '%.*s'; give its dialect too, and define it first",
                          TEXT_ARG(names.at[i]));
            return;
        }
        OpDef *def = copy_to_extend(r->arena, old);
        def->is_default &= r->gives_defaults;
        fill(r, def, body, keep_groups);
        tn_read_bind(r, &r->registry->ops, def->name, def);
    }
}

static void keep_structure(Reader *r)
{
    uint32_t of_effects =
        TRAIT_EFFECTS_KNOWN | TRAIT_RECURSIVE | TRAIT_SPECULATABLE | TRAIT_ANCHORED;
    if ((r->op->base->traits ^ r->op->traits) & ~of_effects)
        tn_read_error(r, r->op_at, "a hook can give an op only the traits that concern effects");
}

OpDef *tn_read_variant(Reader *r, const OpDef *base)
{
    static const char *const ALLOWED[] = {"is",    "reads",  "writes",   "allocates",
                                          "frees", "loads",  "stores",   "fills",
                                          "view",  "choice", "captures", NULL};
    OpDef *def = copy_to_extend(r->arena, base);
    def->base = base;
    def->kernel = (KernelDef){0}; /* The op may now do more than its iterations. */
    r->op_at = r->token.text.at;
    fill(r, def, read_limited_body(r, ALLOWED, true, "a hook's answer"), keep_structure);
    return def;
}

/* function ::= ('@'? name)+ body */
void tn_read_external(Reader *r)
{
    static const char *const ALLOWED[] = {"operand",   "result",      "is",   "reads",
                                          "writes",    "frees",       "view", "captures",
                                          "allocates", "reallocates", NULL};
    Names names = read_names(r, "the name of a function");
    OpDef family = {.traits = TRAIT_DEFINED, .is_users = !r->is_built_in};
    fill(r, &family, read_limited_body(r, ALLOWED, true, "a function"), tn_settle_external);
    VEC_EACH(const Text, name, names) {
        family.name = *name;
        tn_read_define(r, r->is_built_in ? &r->registry->library : &r->registry->functions, *name,
                       arena_copy(r->arena, &family, sizeof family));
    }
}

void tn_read_template(Reader *r)
{
    Text name = tn_read_token(r, TOKEN_WORD, "a name");
    Statements body = read_body(r);
    tn_read_define(r, &r->templates, name, arena_copy(r->arena, &body, sizeof body));
}
