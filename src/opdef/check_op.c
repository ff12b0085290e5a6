/* check_op.c: refuses a user's definition whose statements do not suit its parts, or each other.
 * The analyses rely on all that is asked here. */
#include "opdef/reader.h"

static void require(Reader *r, bool holds, Ref part, const char *what)
{
    if (!holds && ref_exists(part))
        tn_read_error(r, part.name.at, "'%.*s' %s", TEXT_ARG(part.name), what);
}

static void require_of_op(Reader *r, bool holds, const char *message)
{
    if (!holds)
        tn_read_error(r, r->op_at, "%s", message);
}

static bool repeats(const OpDef *def, Ref part)
{
    return tn_def_arity(def, part) == ARITY_MANY;
}

static void require_single(Reader *r, Ref part)
{
    require(r, tn_def_arity(r->op, part) == ARITY_ONE, part,
            "must be one value here, with no '?' or '*'");
}

static void require_form(Reader *r, Ref part, AttrForm form, const char *word)
{
    const AttrDef *attr = part.kind == REF_ATTR ? &r->op->attrs.at[part.index] : NULL;
    if (attr && (attr->form != form || attr->optional))
        tn_read_error(r, part.name.at, "'%.*s' must be a required attribute of the form '%s'",
                      TEXT_ARG(part.name), word);
}

static uint32_t count_origins(const OpDef *def, Ref result)
{
    uint32_t count = ref_equal(def->load.value, result) + ref_equal(def->pointer, result);
    VEC_EACH(const Alias, alias, def->aliases)
        count += ref_equal(alias->result, result);
    VEC_EACH(const Effect, effect, def->effects)
        count += effect->kind == EFFECT_ALLOCATE && ref_equal(effect->target, result);
    return count + (def->entry || ref_exists(def->callee));
}

static void check_results(Reader *r)
{
    const OpDef *def = r->op;
    for (uint32_t i = 0; i < def->results.count; i++) {
        Ref result = {REF_RESULT, i, def->results.at[i].name};
        require(r, count_origins(def, result) <= 1, result,
                "has two origins; it can be only one of an allocation, a load, a view, a choice, "
                "an address, and what a flow or a call gives");
    }
    require_single(r, def->pointer);
    require_form(r, def->pointee, FORM_SYMBOL, "symbol");
    require_form(r, def->applied, FORM_MAP, "map");
    require(r, def->results.count == 1 && !def->variable_results, def->applied,
            "gives the op's result, so there must be exactly one");
    require_form(r, def->counter, FORM_INTEGER, "i64");
    require(r, def->results.count == 1 && !def->variable_results && def->results.at[0].is_index,
            def->counter, "names a counter, so the op needs one result, which is '= index'");
}

static void check_alias(Reader *r, const Alias *alias)
{
    if (alias->kind == ALIAS_VIEW) {
        require(r, !repeats(r->op, alias->source) || repeats(r->op, alias->result), alias->source,
                "repeats, so its view must too");
        require_form(r, alias->where[1], FORM_INTEGERS, "i64[]");
        require_form(r, alias->where[3], FORM_INTEGERS, "i64[]");
    }
    if (alias->placement == PLACED_BYTES)
        require_single(r, alias->where[0]);
    if (alias->kind == ALIAS_CHOICE || alias->kind == ALIAS_ADDRESS ||
        ref_exists(alias->where[0])) {
        require_single(r, alias->result);
        require_single(r, alias->source);
        require_single(r, alias->other);
        require_single(r, alias->condition);
    }
}

static void check_access(Reader *r, const DeclaredAccess *access)
{
    require_single(r, access->value);
    require_single(r, access->address);
    require_form(r, access->map, FORM_MAP, "map");
    require_form(r, access->spread, FORM_MAP, "map");
    require(r, !r->op->regions.count && !(r->op->traits & TRAIT_TERMINATOR), access->value,
            "is loaded or stored, so the op can have no region, and cannot be a terminator");
}

static void check_regions(Reader *r)
{
    const OpDef *def = r->op;
    for (uint32_t i = 0; i < def->regions.count; i++) {
        const RegionDef *region = &def->regions.at[i];
        Ref part = {REF_REGION, i, region->name};
        require(r, !def->entry || region->next, part, "needs a 'flow' that says what follows it");
        require(r, def->entry || !region->next, part, "has a flow, so the op needs 'flow entry'");
        require(r, !def->entry || !(region->flags & REGION_GRAPH), part,
                "is a graph, and so cannot have a flow");
        require(r, !(region->flags & REGION_LATER) || (!i && ref_exists(def->timing.token)), part,
                "runs later, so it must be the first region of an op with a 'token'");
        if (region->terminator.size && def->entry && region->flags & REGION_OPTIONAL)
            VEC_PUSH(r->arena, r->mentions, (Mention){TO_END_REGION, region->terminator, NULL});
    }
}

/* Control must be able to reach every region, and the exit, or passes would take code for dead. */
static bool reaches_everything(const OpDef *def)
{
    FlowTargets reached = def->entry;
    for (uint32_t round = 0; round < def->regions.count; round++)
        for (uint32_t i = 0; i < def->regions.count; i++)
            reached |= reached & 2U << i ? def->regions.at[i].next : 0;
    return reached == (2U << def->regions.count) - 1;
}

static bool is_two_way_choice(const OpDef *def)
{
    return def->regions.count == 2 && def->regions.at[1].arity == ARITY_ONE &&
           !(def->entry & FLOW_TO_EXIT) && def->regions.at[0].next == FLOW_TO_EXIT &&
           def->regions.at[1].next == FLOW_TO_EXIT;
}

static void check_flow(Reader *r)
{
    const OpDef *def = r->op;
    require_of_op(r,
                  !def->uncarried.is_given ||
                      (def->entry && !def->trips.hook && !def->folding.picks.hook &&
                       !ref_exists(def->entry_condition)),
                  "'uncarried-result' needs a flow, with no 'by', 'picks' or 'trips'");
    if (!def->entry)
        return;
    require_of_op(r, def->regions.count && !(def->traits & (TRAIT_ISOLATED | TRAIT_TERMINATOR)),
                  "an op with a flow needs a region, and cannot be isolated or a terminator");
    require_of_op(r, reaches_everything(def), "the flow must lead to every region, and to 'exit'");
    require_single(r, def->entry_condition);
    require(r, is_two_way_choice(def), def->entry_condition,
            "can pick only between an op's two regions, each of which flows to 'exit'");
}

static void check_exits(Reader *r)
{
    const OpDef *def = r->op;
    require_of_op(r,
                  ref_exists(def->yields) + ref_exists(def->returns) + !!def->successors.count <= 1,
                  "an op can yield, return or have successors, but only one of these");
    require(r, !def->regions.count && !(def->traits & TRAIT_TERMINATOR), def->callee,
            "is called, so the op can have no region, and cannot be a terminator");
    if (def->callee.kind == REF_ATTR)
        require(r, def->attrs.at[def->callee.index].form == FORM_SYMBOL, def->callee,
                "must be an attribute of the form 'symbol'");
    else
        require_single(r, def->callee);
}

static bool has_one_region(const OpDef *def)
{
    return def->regions.count == 1 && def->regions.at[0].arity == ARITY_ONE;
}

static void check_traits(Reader *r)
{
    const OpDef *def = r->op;
    uint32_t traits = def->traits;
    require_of_op(r, !(traits & (TRAIT_RESIZES | TRAIT_FREES_SET)),
                  "'resize' and 'free-set' are only for the built-in dialects");
    require_of_op(r, !(traits & TRAIT_SYMBOL_TABLE) || has_one_region(def),
                  "a symbol table needs exactly one region");
    require_of_op(r,
                  !(traits & TRAIT_CONSTANT) ||
                      (!def->operands.count && def->results.count == 1 && !def->variable_results),
                  "a constant has no operand and one result");
    require_of_op(r, def->regions.count || !(traits & TRAIT_LOOP || def->trips.hook),
                  "a loop needs a region");
    require_of_op(
        r, !(traits & TRAIT_STACK_SAVE) || (def->results.count == 1 && !def->variable_results),
        "a 'stack-save' has exactly one result");
    require_of_op(
        r, !(traits & TRAIT_STACK_RESTORE) || (def->operands.count == 1 && !def->variable_operands),
        "a 'stack-restore' has exactly one operand");
    require_of_op(r, !(traits & TRAIT_NULL) || (def->results.count == 1 && !def->variable_results),
                  "an op that is 'null' has exactly one result");
    require_of_op(r, !def->is_internal.is_given || traits & TRAIT_STORAGE,
                  "'internal' is only for 'storage'");
    require_of_op(r, !def->replaceable.hook || ref_exists(def->signature),
                  "'replaceable-if' is only for a 'function'");
    require_form(r, def->signature, FORM_TYPE, "type");
    require_of_op(r,
                  !ref_exists(def->signature) ||
                      (traits & TRAIT_ISOLATED && has_one_region(def) &&
                       !(def->regions.at[0].flags & (REGION_GRAPH | REGION_NO_TERMINATOR))),
                  "a function is isolated, and has one region with terminators");
}

static void check_timing(Reader *r)
{
    const Timing *timing = &r->op->timing;
    require(r, !repeats(r->op, timing->token), timing->token, "is a token, and cannot repeat");
    require(r, !r->op->entry || !timing->token.index, timing->token,
            "must be the first result of an op with a flow");
    require_single(r, timing->member);
    require_single(r, timing->group);
    require_of_op(r,
                  !def_has_task_role(r->op) || !(r->op->entry || r->op->traits & TRAIT_TERMINATOR),
                  "an op that 'spawns', 'syncs' or 'encloses' has no flow, and is no terminator");
    require_of_op(r,
                  !timing->spawns.clause.is_given ||
                      !(ref_exists(timing->token) || ref_exists(timing->signals)),
                  "a task ends in one way: give it only one of 'spawns', 'token' and 'signals'");
    require_of_op(r, !(r->op->traits & TRAIT_SYNCHRONIZES) || !r->op->entry,
                  "an op that is 'synchronizing' has no flow");
    require_of_op(r, !timing->encloses.clause.is_given || r->op->regions.count,
                  "an op that 'encloses' tasks needs a region");
}

/* Only the parser could read all of a default, but its first character shows the usual slips. */
static bool starts_like_its_form(const AttrDef *attr)
{
    static const char *const STARTS[] = {[FORM_INTEGER] = "-0123456789tf",
                                         [FORM_STRING] = "\"",
                                         [FORM_SYMBOL_NAME] = "\"",
                                         [FORM_SYMBOL] = "@",
                                         [FORM_ARRAY] = "[",
                                         [FORM_DICT] = "{",
                                         [FORM_MAP] = "a",
                                         [FORM_SET] = "a",
                                         [FORM_INTEGERS] = "a",
                                         [FORM_BODY] = "#",
                                         [FORM_NUMBER] = "-0123456789"};
    const char *starts = (size_t)attr->form < COUNT_OF(STARTS) ? STARTS[attr->form] : NULL;
    if (attr->form == FORM_ENUM && !attr->enumeration->width)
        starts = "#";
    return !starts || strchr(starts, *attr->fallback.at);
}

static void check_defaults(Reader *r)
{
    VEC_EACH(const AttrDef, attr, r->op->attrs) {
        if (!attr->fallback.size)
            continue;
        if (attr->form == FORM_ENUM && attr->enumeration->width && !is_digit(*attr->fallback.at))
            tn_read_error(r, attr->fallback.at, "give the case's number, as in \"1 : i32\"");
        if (!starts_like_its_form(attr))
            tn_read_error(r, attr->fallback.at,
                          "write the default of '%.*s' as the generic form does",
                          TEXT_ARG(attr->name));
    }
}

static void check_rules(Reader *r, GroupDefs groups)
{
    VEC_EACH(const GroupDef, group, groups)
        VEC_EACH(const Ref, part, group->rule.args)
            require(r, part->kind != REF_REGION && part->kind != REF_SUCCESSOR, *part,
                    "has no type to give");
}

static void check_op_name(Reader *r, Text name)
{
    if (name.size && text_before(name, '.').size == name.size)
        tn_read_error(r, name.at, "'%.*s' needs its dialect, as in 'scf.yield'", TEXT_ARG(name));
}

static void check_op_names(Reader *r)
{
    VEC_EACH(const Text, parent, r->op->parents)
        check_op_name(r, *parent);
    VEC_EACH(const RegionDef, region, r->op->regions)
        check_op_name(r, region->terminator);
}

/* Promotion erases a marker with its slot, whatever else the marker does. */
static void check_effects(Reader *r)
{
    const SlotUse *use = &r->op->slot_use;
    bool is_marker = use->marked.count || ref_exists(use->located);
    const Effect *allocation = tn_def_effect(r->op, EFFECT_ALLOCATE);
    require_single(r, r->op->reallocation.cell);
    require_of_op(r, !r->op->freed_by.size || (allocation && allocation->target.kind == REF_RESULT),
                  "'freed-by' is only for an op that allocates a result");
    VEC_EACH(const Effect, effect, r->op->effects) {
        require(r, effect->kind != EFFECT_FREE || effect->target.kind != REF_RESULT, effect->target,
                "is a result, which its own op cannot free");
        require_of_op(r, !is_marker || !effect->family,
                      "an op that 'marks' or 'locates' may be erased, so it is in no family");
    }
}

void tn_check_op(Reader *r)
{
    const OpDef *def = r->op;
    VEC_EACH(const Alias, alias, def->aliases)
        check_alias(r, alias);
    check_results(r);
    check_access(r, &def->load);
    check_access(r, &def->store);
    check_access(r, &def->fill);
    check_regions(r);
    check_flow(r);
    check_exits(r);
    check_traits(r);
    check_timing(r);
    check_defaults(r);
    check_rules(r, def->operands);
    check_rules(r, def->results);
    check_op_names(r);
    check_effects(r);
    tn_check_kernel(r);
    if (def->has_format)
        tn_check_format(r);
}
