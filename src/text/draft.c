/* draft.c: gathers the parts of an op as they are read, and then makes the op.
 *
 * Custom syntax gives the parts in any order, and leaves out the types that follow from others. So
 * a Draft holds each group of operands as names, with or without types. Once the syntax ends, each
 * missing type comes from its group's rule, which may ask for another group's type in turn. In
 *
 *     %v = memref.load %m[%i] : memref<4xf32>
 *
 * only %m is given a type. The rule of %i says `index`, and that of %v takes the element type of
 * %m. Only then are the names looked up, since a use before its definition needs a type. */
#include "text/parse_internal.h"

enum { MAX_RULE_CHAIN = 8 };

Draft tn_draft_start(Parser *p, const OpDef *def, const char *at)
{
    size_t operands = def->operands.count * sizeof(DraftGroup);
    size_t results = def->results.count * sizeof(Types);
    char *parts = arena_alloc(p->arena, operands + results + def->attrs.count * sizeof(Attr *));
    return (Draft){.def = def,
                   .at = at,
                   .operands = (DraftGroup *)parts,
                   .results = (Types *)(parts + operands),
                   .attrs = (const Attr **)(parts + operands + results)};
}

bool tn_parse_operand(Parser *p, DraftGroup *group, const Type *type)
{
    ValueRef ref;
    if (!tn_parse_value(p, &ref))
        return false;
    VEC_PUSH(p->arena, group->refs, ref);
    if (type)
        VEC_PUSH(p->arena, group->types, type);
    return true;
}

/* MLIR still reads the older names of the segment sizes. */
static int find_attr(const OpDef *def, Text name)
{
    if (ref_exists(def->operand_segments) && text_is(name, "operand_segment_sizes"))
        return (int)def->operand_segments.index;
    if (ref_exists(def->result_segments) && text_is(name, "result_segment_sizes"))
        return (int)def->result_segments.index;
    return tn_def_find(def, REF_ATTR, name);
}

/* With a negative index, the attribute is discardable. */
static bool set_attr(Parser *p, Draft *d, int index, const Attr *name, const Attr *value)
{
    if (index >= 0 && d->attrs[index])
        return tn_parse_error(p, d->at, "the attribute '%.*s' is given twice",
                              TEXT_ARG(name->text));
    if (index >= 0) {
        d->attrs[index] = value;
    } else {
        VEC_PUSH(p->arena, d->discardable, name);
        VEC_PUSH(p->arena, d->discardable, value);
    }
    return true;
}

bool tn_draft_set_attr(Parser *p, Draft *d, const Attr *name, const Attr *value)
{
    return set_attr(p, d, find_attr(d->def, name->text), name, value);
}

static void set_entry(Parser *p, Draft *d, const Attr *name, const Attr *value)
{
    int index = find_attr(d->def, name->text);
    set_attr(p, d, index >= 0 && d->def->attrs.at[index].native ? -1 : index, name, value);
}

bool tn_parse_attr_dict(Parser *p, Draft *d)
{
    Attrs entries = {0};
    if (peek_brace(p) && tn_parse_entries(p, &entries))
        for (uint32_t i = 0; i < entries.count; i += 2)
            set_entry(p, d, entries.at[i], entries.at[i + 1]);
    return !p->failed;
}

bool tn_parse_keyword_attr_dict(Parser *p, Draft *d)
{
    if (!accept_token(p, "attributes"))
        return !p->failed;
    return peek_brace(p) ? tn_parse_attr_dict(p, d) : expect_char(p, '{');
}

bool tn_parse_successor(Parser *p, Draft *d)
{
    Text name;
    if (!tn_parse_name(p, '^', &name))
        return false;
    VEC_PUSH(p->arena, d->successors, tn_block_named(p, name));
    return true;
}

bool tn_parse_typed_operands(Parser *p, DraftGroup *group, const char *owner)
{
    if (!list_starts(p, "()"))
        return !p->failed;
    const char *start = p->at;
    return tn_parse_values(p, &group->refs) && expect_char(p, ':') &&
           tn_parse_types(p, &group->types) && expect_char(p, ')') &&
           (group->refs.count == group->types.count ||
            tn_parse_error(p, start, "each of a %s's operands needs one type", owner));
}

bool tn_parse_successor_and_operands(Parser *p, Draft *d, DraftGroup *group)
{
    return tn_parse_successor(p, d) &&
           (!peek_char(p, '(') || tn_parse_typed_operands(p, group, "successor"));
}

Unit *tn_draft_body(Parser *p, Draft *d)
{
    if (d->body || !(d->def->traits & TRAIT_ISOLATED))
        return d->body ? d->body : p->unit;
    d->body = tn_unit_new(p->ctx, p->module, p->unit);
    if (!p->borrower && !(d->def->traits & TRAIT_SYMBOL_TABLE))
        tn_arena_lend(&p->module->lender, &(p->borrower = d->body)->arena);
    return d->body;
}

RegionId tn_draft_region(Parser *p, Draft *d, uint32_t place)
{
    Unit *body = tn_draft_body(p, d);
    while (d->regions.count <= place)
        VEC_PUSH(p->arena, d->regions, tn_region_new(body));
    return d->regions.at[place];
}

typedef struct {
    Parser *parser;
    Draft *draft;
    int chain; /* rules that wait on one another */
} Inference;

static void infer_group(Inference *inference, Ref group);

static const Attr *read_part(void *state, Ref part, uint32_t index)
{
    Inference *inference = state;
    if (part.kind == REF_ATTR)
        return inference->draft->attrs[part.index];
    if (part.kind != REF_OPERAND && part.kind != REF_RESULT)
        return NULL;
    const Types *types = draft_types(inference->draft, part);
    if (!types->count)
        infer_group(inference, part);
    index = types->count == 1 ? 0 : index;
    return index < types->count ? types->at[index] : NULL;
}

/* A repeated group of results with no types has one for each value that its rule starts from. */
static uint32_t value_count(Inference *inference, Ref group)
{
    const Draft *d = inference->draft;
    if (group.kind == REF_OPERAND)
        return d->operands[group.index].refs.count;
    const GroupDef *def = def_group(d->def, group);
    if (def->arity != ARITY_MANY || !def->rule.args.count)
        return def->arity == ARITY_ONE;
    Ref from = def->rule.args.at[0];
    if (from.kind == REF_RESULT)
        return d->results[from.index].count;
    return from.kind == REF_OPERAND ? d->operands[from.index].refs.count : 0;
}

static void infer_group(Inference *inference, Ref group)
{
    Parser *p = inference->parser;
    const Call *rule = &def_group(inference->draft->def, group)->rule;
    if (!rule_exists(rule) || inference->chain == MAX_RULE_CHAIN)
        return;
    inference->chain++;
    Types types = {0};
    for (uint32_t i = 0, count = value_count(inference, group); i < count && types.count == i;
         i++) {
        const Type *type = def_group(inference->draft->def, group)->is_index
                               ? p->ctx->index_type
                               : tn_rule_type(p->ctx, rule, i, read_part, inference);
        if (type)
            VEC_PUSH(p->arena, types, type);
    }
    *draft_types(inference->draft, group) = types;
    inference->chain--;
}

static bool cannot_infer(Parser *p, const Draft *d, Ref group)
{
    return tn_parse_error(p, d->at, "'%.*s' op has types from which that of '%.*s' does not follow",
                          TEXT_ARG(d->def->name), TEXT_ARG(def_group(d->def, group)->name));
}

static bool count_mismatch(Parser *p, const Draft *d, uint32_t values, uint32_t types)
{
    return tn_parse_error(p, d->at, "'%.*s' op has %u operands here, but %u types for them",
                          TEXT_ARG(d->def->name), values, types);
}

/* Shares one list of types for all operands among the groups. */
static bool deal_operand_types(Parser *p, Draft *d)
{
    Types all = d->all_operand_types;
    uint32_t dealt = 0;
    for (uint32_t i = 0; i < d->def->operands.count; i++) {
        uint32_t count = d->operands[i].refs.count;
        if (dealt + count <= all.count)
            d->operands[i].types = (Types){all.at + dealt, count, count};
        dealt += count;
    }
    return dealt == all.count || count_mismatch(p, d, dealt, all.count);
}

static bool flatten_operands(Inference *inference, OpSpec *spec)
{
    Parser *p = inference->parser;
    Draft *d = inference->draft;
    for (uint32_t i = 0; i < d->def->operands.count; i++) {
        Ref ref = {.kind = REF_OPERAND, .index = i};
        const DraftGroup *group = &d->operands[i];
        if (group->refs.count && !group->types.count)
            infer_group(inference, ref);
        if (group->refs.count != group->types.count)
            return group->types.count || !rule_exists(&def_group(d->def, ref)->rule)
                       ? count_mismatch(p, d, group->refs.count, group->types.count)
                       : cannot_infer(p, d, ref);
        for (uint32_t k = 0; k < group->refs.count; k++)
            VEC_PUSH(p->arena, spec->operands,
                     tn_resolve_value(p, group->refs.at[k], group->types.at[k]));
    }
    return !p->failed;
}

static bool flatten_results(Inference *inference, OpSpec *spec)
{
    Draft *d = inference->draft;
    for (uint32_t i = 0; i < d->def->results.count; i++) {
        Ref ref = {.kind = REF_RESULT, .index = i};
        if (!d->results[i].count)
            infer_group(inference, ref);
        if (!d->results[i].count && def_group(d->def, ref)->arity == ARITY_ONE)
            return cannot_infer(inference->parser, d, ref);
        VEC_EACH(const Type *, type, d->results[i])
            VEC_PUSH(inference->parser->arena, spec->results, *type);
    }
    return true;
}

static void record_sizes(Parser *p, Draft *d, RefKind kind)
{
    const Ref *attr = kind == REF_OPERAND ? &d->def->operand_segments : &d->def->result_segments;
    if (!ref_exists(*attr))
        return;
    uint32_t count = kind == REF_OPERAND ? d->def->operands.count : d->def->results.count;
    int64_t *sizes = ARENA_ARRAY(p->arena, int64_t, count);
    for (uint32_t i = 0; i < count; i++)
        sizes[i] = draft_types(d, (Ref){.kind = kind, .index = i})->count;
    d->attrs[attr->index] = tn_sizes_attr(p->ctx, sizes, count);
}

bool tn_draft_flatten(Parser *p, Draft *d, OpSpec *spec)
{
    Inference inference = {p, d, 0};
    if (d->all_operand_types.count && !deal_operand_types(p, d))
        return false;
    spec->results = d->all_result_types;
    if (!flatten_operands(&inference, spec) ||
        (!spec->results.count && !flatten_results(&inference, spec)))
        return false;
    record_sizes(p, d, REF_OPERAND);
    record_sizes(p, d, REF_RESULT);
    uint32_t listed = d->def->regions.count;
    listed -= listed && VEC_LAST(d->def->regions).arity == ARITY_MANY;
    if (listed)
        tn_draft_region(p, d, listed - 1);
    return true;
}

OpId tn_draft_finish(Parser *p, Draft *d, OpSpec *spec)
{
    /* The generic form may leave out sizes that are all 0. */
    Ref sizes = d->def->operand_segments;
    if (ref_exists(sizes) && !d->attrs[sizes.index] && !spec->operands.count)
        record_sizes(p, d, REF_OPERAND);
    spec->def = d->def;
    spec->offset = parse_offset(p, d->at);
    spec->attrs = d->attrs;
    spec->regions = d->regions;
    spec->successors = d->successors;
    spec->extra.body = d->body;
    if (d->body && d->body == p->borrower) {
        const char *start = p->module->lender.next;
        tn_arena_end_loan(&p->module->lender, &d->body->arena);
        d->body->first_memory = text_between(start, p->module->lender.next);
        p->borrower = NULL;
    }
    if (d->discardable.count)
        spec->extra.discardable = tn_parse_entries_dict(p, d->discardable, d->at);
    if (d->properties.count)
        spec->extra.properties = tn_parse_entries_dict(p, d->properties, d->at);
    if (d->has_written_region && !p->failed)
        tn_settle_written_body(p, spec);
    return p->failed ? (OpId){0} : tn_op_new(p->unit, spec);
}
