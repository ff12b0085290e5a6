/* read_parts.c: the statements that give an op its structure and types. */
#include "opdef/reader.h"

enum {
    MAX_PARTS = 256,
    SORTS_SIGNLESS = SORT_I1 | SORT_I8 | SORT_I16 | SORT_I32 | SORT_I64 | SORT_OTHER_SIGNLESS,
};

typedef struct {
    const char *word;
    uint32_t value;
} Keyword;

static const Keyword SORTS[] = {
    {"any", UINT32_MAX},
    {"i1", SORT_I1},
    {"i8", SORT_I8},
    {"i16", SORT_I16},
    {"i32", SORT_I32},
    {"i64", SORT_I64},
    {"signless", SORTS_SIGNLESS},
    {"integer", SORTS_SIGNLESS | SORT_WITH_SIGN},
    {"index", SORT_INDEX},
    {"float", SORT_FLOAT},
    {"complex", SORT_COMPLEX},
    {"vector", SORT_VECTOR},
    {"tensor", SORT_TENSOR},
    {"any-tensor", SORT_TENSOR | SORT_UNRANKED_TENSOR},
    {"memref", SORT_MEMREF},
    {"any-memref", SORT_MEMREF | SORT_UNRANKED_MEMREF},
    {"function", SORT_FUNCTION},
    {"tuple", SORT_TUPLE},
    {"none", SORT_NONE},
    {"dialect", SORT_DIALECT},
    {NULL, 0},
};

static const Keyword FORMS[] = {
    {"any", FORM_ANY},       {"unit", FORM_UNIT},     {"index", FORM_INTEGER},
    {"string", FORM_STRING}, {"symbol", FORM_SYMBOL}, {"symbol-name", FORM_SYMBOL_NAME},
    {"type", FORM_TYPE},     {"array", FORM_ARRAY},   {"dict", FORM_DICT},
    {"map", FORM_MAP},       {"set", FORM_SET},       {NULL, 0},
};

static const Keyword REGION_FLAGS[] = {
    {"single", REGION_SINGLE},
    {"optional", REGION_OPTIONAL},
    {"graph", REGION_GRAPH},
    {"no-terminator", REGION_NO_TERMINATOR},
    {"parallel", REGION_PARALLEL},
    {"later", REGION_LATER},
    {"straight", REGION_STRAIGHT},
    {"fixed", REGION_FIXED},
    {NULL, 0},
};

static const Keyword *accept_keyword(Reader *r, const Keyword *table)
{
    for (; table->word; table++)
        if (tn_read_accept(r, table->word))
            return table;
    return NULL;
}

static TypeClass read_class_name(Reader *r)
{
    const TypeClass *named = tn_text_map_get(&r->classes, r->token.text);
    if (named) {
        tn_read_advance(r);
        return *named;
    }
    const Keyword *sort = accept_keyword(r, SORTS);
    if (!sort)
        tn_read_expected(r, "a class of types, such as 'any', 'integer' or 'memref'");
    return (TypeClass){.sorts = sort ? sort->value : 0};
}

/* class ::= choice ('|' choice)*      choice ::= name ('<' name ('|' name)* '>')? */
TypeClass tn_read_type_class(Reader *r)
{
    TypeClass all = {0};
    const char *start = r->token.text.at, *end = NULL;
    do {
        end = r->token.text.at + r->token.text.size;
        TypeClass one = read_class_name(r);
        if (tn_read_accept(r, "<")) {
            one = (TypeClass){.containers = one.sorts};
            do
                one.element_sorts |= read_class_name(r).sorts;
            while (tn_read_accept(r, "|"));
            end = r->token.text.at + 1;
            tn_read_expect(r, ">");
        }
        all.sorts |= one.sorts;
        all.containers |= one.containers;
        all.element_sorts |= one.element_sorts;
        all.spelling = one.spelling;
    } while (tn_read_accept(r, "|"));
    /* A class that is just another's name is explained by what that name stands for. */
    if (!r->failed && !tn_text_map_get(&r->classes, text_between(start, end)))
        all.spelling = text_between(start, end);
    return all;
}

/* Any other statement that is indented too far fails, as it repeats a part's name. */
static void refuse_stray_statement(Reader *r)
{
    static const char *const WORDS[] = {"operand", "result", "attr",   "region", "successor",
                                        "is",      "use",    "parent", "storage"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++)
        if (tn_read_is(r, WORDS[i]) && tn_read_starts_line(r))
            tn_read_error(r, r->token.text.at,
                          "'%s' would name a part, as its line is indented past the one before",
                          WORDS[i]);
}

static Text read_new_name(Reader *r)
{
    if (!r->is_built_in)
        refuse_stray_statement(r);
    if (tn_read_is(r, "anything"))
        tn_read_error(r, r->token.text.at, "'anything' is a target of effects, and names no part");
    Text name = tn_read_token(r, TOKEN_WORD, "a name");
    const OpDef *op = r->op;
    if (op->operands.count + op->results.count + op->attrs.count + op->successors.count >=
        MAX_PARTS)
        tn_read_error(r, name.at, "an op may have at most %d parts", MAX_PARTS);
    if (ref_exists(tn_find_part(r, name, A_PART)))
        tn_read_error(r, name.at, "the op already has a part named '%.*s'", TEXT_ARG(name));
    return name;
}

static Arity read_arity(Reader *r)
{
    if (tn_read_accept(r, "?"))
        return ARITY_OPTIONAL;
    return tn_read_accept(r, "*") ? ARITY_MANY : ARITY_ONE;
}

/* groups ::= (name ('?' | '*')?)+ (':' class)? ('=' rule)?
 * The rule may name later parts, so it is left for tn_read_type_rule. */
static void read_groups(Reader *r, GroupDefs *groups)
{
    uint32_t first = groups->count;
    do {
        GroupDef group = {.name = read_new_name(r)};
        group.arity = read_arity(r);
        VEC_PUSH(r->arena, *groups, group);
    } while (r->token.kind == TOKEN_WORD);
    if (tn_read_accept(r, ":")) {
        TypeClass allowed = tn_read_type_class(r);
        for (uint32_t i = first; i < groups->count; i++)
            groups->at[i].allowed = allowed;
    }
    if (tn_read_accept(r, "="))
        while (r->token.kind != TOKEN_END)
            tn_read_advance(r);
}

bool tn_read_type_rule(Reader *r)
{
    bool is_operand = tn_read_accept(r, "operand");
    if (!is_operand && !tn_read_accept(r, "result"))
        return false;
    Ref first = tn_read_ref(r, is_operand ? AN_OPERAND : A_RESULT);
    uint32_t count = 1;
    for (bool in_names = true; r->token.kind != TOKEN_END && !tn_read_is(r, "=");) {
        in_names &= !tn_read_is(r, ":");
        count += in_names && r->token.kind == TOKEN_WORD;
        tn_read_advance(r);
    }
    if (!tn_read_accept(r, "="))
        return true;
    Call rule = {0};
    if (tn_read_is_call(r))
        rule = tn_read_call_in(r, IN_RULE);
    else
        VEC_PUSH(r->arena, rule.args, tn_read_argument(r));
    for (uint32_t i = 0; i < count && !r->failed; i++) {
        GroupDef *group = &(is_operand ? r->op->operands : r->op->results).at[first.index + i];
        group->rule = rule;
        group->is_index = !rule.hook && rule.args.count && rule.args.at[0].kind == REF_WORD &&
                          text_is(rule.args.at[0].name, "index");
    }
    return true;
}

static bool is_other_number(Text word)
{
    static const char *const TYPES[] = {"f16",  "bf16", "f32", "f64",  "si8",  "si16",
                                        "si32", "si64", "ui8", "ui16", "ui32", "ui64"};
    for (size_t i = 0; i < COUNT_OF(TYPES); i++)
        if (text_is(word, TYPES[i]))
            return true;
    return false;
}

/* form ::= keyword | enum 'bracketed'? | 'iN' ('[' ']')? | scalar-type | '"#dialect.name"' */
static AttrDef read_attr_form(Reader *r)
{
    AttrDef attr = {.form = FORM_INTEGER, .width = tn_read_integer_width(r->token.text)};
    const Keyword *keyword = NULL;
    if (r->token.kind == TOKEN_STRING) {
        attr = (AttrDef){.form = FORM_BODY, .prefix = tn_read_token(r, TOKEN_STRING, "a prefix")};
    } else if ((attr.enumeration = tn_text_map_get(&r->enums, r->token.text))) {
        attr.form = FORM_ENUM;
        tn_read_advance(r);
        attr.bracketed = tn_read_accept(r, "bracketed");
    } else if (is_other_number(r->token.text)) {
        attr = (AttrDef){.form = FORM_NUMBER, .prefix = tn_read_token(r, TOKEN_WORD, "a type")};
    } else if (attr.width) {
        tn_read_advance(r);
        if (tn_read_accept(r, "[") && tn_read_expect(r, "]"))
            attr.form = FORM_INTEGERS;
    } else if ((keyword = accept_keyword(r, FORMS))) {
        attr.form = (AttrForm)keyword->value;
    } else {
        tn_read_expected(r, "a kind of attribute, such as 'any', 'i64', 'string' or an enum");
    }
    return attr;
}

/* attrs ::= (name '?'?)+ (':' form ('discardable' | 'native')?)? ('=' string)? */
static void read_attrs(Reader *r)
{
    uint32_t first = r->op->attrs.count;
    do {
        AttrDef attr = {.name = read_new_name(r)};
        attr.optional = tn_read_accept(r, "?");
        VEC_PUSH(r->arena, r->op->attrs, attr);
    } while (r->token.kind == TOKEN_WORD);
    AttrDef shared = tn_read_accept(r, ":") ? read_attr_form(r) : (AttrDef){0};
    shared.discardable = tn_read_accept(r, "discardable");
    shared.native = !shared.discardable && tn_read_accept(r, "native");
    if (tn_read_accept(r, "="))
        shared.fallback = tn_read_token(r, TOKEN_STRING, "the default value, in quotes");
    for (uint32_t i = first; i < r->op->attrs.count; i++) {
        AttrDef *attr = &r->op->attrs.at[i];
        shared.name = attr->name;
        shared.optional = attr->optional || shared.fallback.size || shared.form == FORM_UNIT;
        *attr = shared;
    }
}

/* region ::= name '*'? flag* ('ends' op-name)? */
static void read_region(Reader *r)
{
    RegionDef region = {.name = read_new_name(r)};
    region.arity = tn_read_accept(r, "*") ? ARITY_MANY : ARITY_ONE;
    for (const Keyword *flag = NULL; (flag = accept_keyword(r, REGION_FLAGS));)
        region.flags |= flag->value;
    if (r->is_built_in && tn_read_accept(r, "hides-output"))
        region.flags |= REGION_HIDES_OUTPUT;
    if (tn_read_accept(r, "ends"))
        region.terminator = tn_read_token(r, TOKEN_WORD, "the name of a terminator");
    if (r->op->regions.count && VEC_LAST(r->op->regions).arity == ARITY_MANY)
        tn_read_error(r, region.name.at, "only an op's last region may repeat");
    if (r->op->regions.count == MAX_REGION_DEFS)
        tn_read_error(r, region.name.at, "an op may name at most %d regions", MAX_REGION_DEFS);
    VEC_PUSH(r->arena, r->op->regions, region);
}

/* successor ::= name '*'? ('(' operand ')')? */
static void read_successor(Reader *r)
{
    SuccessorDef successor = {.name = read_new_name(r)};
    successor.arity = tn_read_accept(r, "*") ? ARITY_MANY : ARITY_ONE;
    if (tn_read_accept(r, "(")) {
        successor.operands = tn_read_ref(r, AN_OPERAND);
        tn_read_expect(r, ")");
    }
    if (r->op->successors.count && VEC_LAST(r->op->successors).arity == ARITY_MANY)
        tn_read_error(r, successor.name.at, "only an op's last successor may repeat");
    VEC_PUSH(r->arena, r->op->successors, successor);
}

bool tn_read_part(Reader *r)
{
    if (tn_read_accept(r, "operand"))
        read_groups(r, &r->op->operands);
    else if (tn_read_accept(r, "result"))
        read_groups(r, &r->op->results);
    else if (tn_read_accept(r, "attr"))
        read_attrs(r);
    else if (tn_read_accept(r, "region"))
        read_region(r);
    else if (tn_read_accept(r, "successor"))
        read_successor(r);
    else
        return false;
    return true;
}
