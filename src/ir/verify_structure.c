/* verify_structure.c: checks one op against the parts that its definition lists: how many there are
 * of each, and their types. After this, its groups can be read without further tests. */
#include "ir/verify.h"

static const char *const FORM_NAMES[] = {
    [FORM_ANY] = "an attribute",
    [FORM_UNIT] = "a unit attribute",
    [FORM_INTEGER] = "an integer of the declared type",
    [FORM_STRING] = "a string",
    [FORM_SYMBOL_NAME] = "a string",
    [FORM_SYMBOL] = "a symbol reference",
    [FORM_TYPE] = "a type",
    [FORM_ARRAY] = "an array",
    [FORM_DICT] = "a dictionary",
    [FORM_MAP] = "an affine map",
    [FORM_SET] = "an integer set",
    [FORM_INTEGERS] = "a dense array of the declared integer type",
    [FORM_ENUM] = "a case of its enumeration",
    [FORM_BODY] = "the declared dialect attribute",
    [FORM_NUMBER] = "a number of the declared type",
};

static bool has_width(const Type *type, uint32_t width)
{
    return width ? type->kind == TYPE_INTEGER && type->number == width : type->kind == TYPE_INDEX;
}

static bool has_form(Context *ctx, const Attr *attr, const AttrDef *def)
{
    static const AttrKind KINDS[] = {
        [FORM_UNIT] = ATTR_UNIT,     [FORM_STRING] = ATTR_STRING, [FORM_SYMBOL_NAME] = ATTR_STRING,
        [FORM_SYMBOL] = ATTR_SYMBOL, [FORM_ARRAY] = ATTR_ARRAY,   [FORM_DICT] = ATTR_DICT,
        [FORM_MAP] = ATTR_MAP,       [FORM_SET] = ATTR_SET,       [FORM_BODY] = ATTR_OPAQUE,
    };
    switch (def->form) {
    case FORM_ANY:
        return true;
    case FORM_TYPE:
        return attr_is_type(attr);
    case FORM_INTEGER:
        return attr->kind == ATTR_INTEGER && has_width(attr->type, def->width);
    case FORM_NUMBER:
        return (attr->kind == ATTR_INTEGER || attr->kind == ATTR_FLOAT) &&
               attr->type == tn_type_named(ctx, def->prefix);
    case FORM_INTEGERS:
        return attr->kind == ATTR_DENSE_ARRAY && has_width(attr->type, def->width);
    case FORM_ENUM:
        /* A dialect attribute has other spellings than the usual one, which are left to MLIR. */
        if (!def->enumeration->width || (def->native && attr->kind == ATTR_OPAQUE))
            return attr->kind == ATTR_OPAQUE;
        return attr->kind == ATTR_INTEGER && has_width(attr->type, def->enumeration->width) &&
               (def->enumeration->separator.size || tn_enum_word(def->enumeration, attr).size);
    default:
        return attr->kind == KINDS[def->form];
    }
}

static bool verify_attrs(Verifier *v, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    for (uint32_t i = 0; i < def->attrs.count; i++) {
        const AttrDef *wanted = &def->attrs.at[i];
        const Attr *attr = op_attr(u, op, i);
        if (!attr && !wanted->optional)
            return tn_verify_error(v, u, op, "requires attribute '%.*s'", TEXT_ARG(wanted->name));
        if (attr && !has_form(v->ctx, attr, wanted))
            return tn_verify_error(v, u, op, "attribute '%.*s' must be %s, but is %s",
                                   TEXT_ARG(wanted->name), FORM_NAMES[wanted->form],
                                   spell(v, attr));
    }
    return true;
}

static bool sizes_add_up(const Attr *sizes, uint32_t total)
{
    int64_t sum = 0;
    for (uint32_t i = 0; i < sizes->int_count; i++) {
        if (sizes->ints[i] < 0 || sizes->ints[i] > total)
            return false;
        sum += sizes->ints[i];
    }
    return sum == total;
}

static ALWAYS_INLINE bool verify_count(Verifier *v, const Unit *u, OpId op, RefKind kind)
{
    const OpDef *def = op_def(u, op);
    bool is_operand = kind == REF_OPERAND;
    const GroupDefs *groups = is_operand ? &def->operands : &def->results;
    const Ref *segments = is_operand ? &def->operand_segments : &def->result_segments;
    uint32_t total = is_operand ? op_operand_count(u, op) : op_result_count(u, op);
    const char *noun = is_operand ? "operands" : "results";
    if (ref_exists(*segments)) {
        const Attr *sizes = op_attr(u, op, segments->index);
        bool fits = sizes->int_count == groups->count && sizes_add_up(sizes, total);
        for (uint32_t i = 0; fits && i < groups->count; i++)
            fits = groups->at[i].arity != ARITY_ONE || sizes->ints[i] == 1;
        return fits || tn_verify_error(v, u, op, "has %u %s, which do not fit its '%.*s'", total,
                                       noun, TEXT_ARG(segments->name));
    }
    uint32_t variable = is_operand ? def->variable_operands : def->variable_results;
    uint32_t single = groups->count - variable;
    if (total < single || (!variable && total > single))
        return tn_verify_error(v, u, op, "expects %s%u %s, but has %u", variable ? "at least " : "",
                               single, noun, total);
    if (variable > 1 && (total - single) % variable)
        return tn_verify_error(v, u, op, "needs groups of %s that are equal in size", noun);
    return true;
}

/* A repeated group that takes its types from another has as many values. */
static bool verify_rule_count(Verifier *v, const Unit *u, OpId op, const GroupDef *group, Span span)
{
    const OpDef *def = op_def(u, op);
    if (group->arity != ARITY_MANY || !group->rule.args.count)
        return true;
    Ref from = group->rule.args.at[0];
    if (from.kind != REF_OPERAND && from.kind != REF_RESULT)
        return true;
    if ((from.kind == REF_OPERAND ? def->operands : def->results).at[from.index].arity !=
        ARITY_MANY)
        return true;
    uint32_t wanted = tn_op_group(u, op, from).count;
    return span.count == wanted ||
           tn_verify_error(v, u, op, "has %u values in '%.*s', but %u in '%.*s'", span.count,
                           TEXT_ARG(group->name), wanted, TEXT_ARG(from.name));
}

static bool verify_group(Verifier *v, const Unit *u, OpId op, Ref ref, const GroupDef *group)
{
    Span span = tn_op_group(u, op, ref);
    if (!span.count && !group->rule.args.count && !ref_exists(group->split))
        return true;
    if (group->arity == ARITY_OPTIONAL && span.count > 1)
        return tn_verify_error(v, u, op, "takes at most one '%.*s'", TEXT_ARG(group->name));
    if (ref_exists(group->split) && !sizes_add_up(op_attr(u, op, group->split.index), span.count))
        return tn_verify_error(v, u, op, "has operands that do not fit its '%.*s'",
                               TEXT_ARG(group->split.name));
    if (!verify_rule_count(v, u, op, group, span))
        return false;
    for (uint32_t i = 0; i < span.count; i++) {
        const Type *type = value_type(u, op_value(u, op, ref, span.first + i));
        if (!tn_type_in_class(type, &group->allowed))
            return tn_verify_error(v, u, op, "'%.*s' must be %.*s, but is %s",
                                   TEXT_ARG(group->name), TEXT_ARG(group->allowed.spelling),
                                   spell(v, type));
        if (!rule_exists(&group->rule) || (group->is_index && type == v->ctx->index_type))
            continue;
        const Type *wanted = tn_op_rule_type(v->ctx, u, op, &group->rule, i);
        if (wanted && !types_match(type, wanted))
            return tn_verify_error(v, u, op, "'%.*s' must have type %s, but has %s",
                                   TEXT_ARG(group->name), spell(v, wanted), spell(v, type));
    }
    return true;
}

static bool verify_groups(Verifier *v, const Unit *u, OpId op, RefKind kind, GroupDefs groups)
{
    for (uint32_t i = 0; i < groups.count; i++)
        if (!verify_group(v, u, op, (Ref){.kind = kind, .index = i}, &groups.at[i]))
            return false;
    return true;
}

static bool verify_elementwise(Verifier *v, const Unit *u, OpId op)
{
    if (!op_result_count(u, op))
        return true;
    const Type *result = op_result_type(u, op, 0);
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        const Type *type = op_operand_type(u, op, i);
        if (type == result || !type_is_shaped(type) || type_is_memref(type))
            continue;
        bool agrees = type_is_shaped(result) && type_is_tensor(type) == type_is_tensor(result);
        if (agrees && type_is_ranked(type) && type_is_ranked(result)) {
            agrees = type->int_count == result->int_count;
            for (uint32_t k = 0; agrees && k < type->int_count; k++)
                agrees = extents_may_agree(type->ints[k], result->ints[k]);
        }
        if (!agrees)
            return tn_verify_error(v, u, op, "needs one shape throughout, but has %s and %s",
                                   spell(v, type), spell(v, result));
    }
    return true;
}

static bool verify_list_size(Verifier *v, OpRef self, const char *noun, uint32_t count,
                             uint32_t listed, bool last_repeats)
{
    if (count == listed || (last_repeats && count + 1 >= listed))
        return true;
    return tn_verify_error(v, self.unit, self.op, "expects %s%u %s, but has %u",
                           last_repeats ? "at least " : "", listed - last_repeats, noun, count);
}

static bool verify_region_shape(Verifier *v, const Unit *u, OpId op, uint32_t place)
{
    const RegionDef *def = tn_op_region_def(op_def(u, op), place);
    const Unit *body = op_body(u, op);
    BlockId entry = op_entry_block(u, op, place);
    if (!EXISTS(entry))
        return def->flags & REGION_OPTIONAL ||
               tn_verify_error(v, u, op, "needs a block in its region '%.*s'", TEXT_ARG(def->name));
    if (def->flags & REGION_SINGLE && EXISTS(block_at(body, entry)->next))
        return tn_verify_error(v, u, op, "allows only one block in its region '%.*s'",
                               TEXT_ARG(def->name));
    OpId last = block_at(body, entry)->last;
    if (def->terminator.size &&
        !(EXISTS(last) && text_equal(op_def(body, last)->name, def->terminator)))
        return tn_verify_error(v, u, op, "needs its region '%.*s' to end with '%.*s'",
                               TEXT_ARG(def->name), TEXT_ARG(def->terminator));
    return true;
}

static bool verify_regions_and_successors(Verifier *v, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    bool regions_repeat = def->regions.count && VEC_LAST(def->regions).arity == ARITY_MANY;
    bool successors_repeat = def->successors.count && VEC_LAST(def->successors).arity == ARITY_MANY;
    bool ok = verify_list_size(v, (OpRef){u, op}, "regions", op_region_count(u, op),
                               def->regions.count, regions_repeat) &&
              verify_list_size(v, (OpRef){u, op}, "successors", op_successor_count(u, op),
                               def->successors.count, successors_repeat);
    for (uint32_t i = 0; ok && i < op_region_count(u, op); i++)
        ok = verify_region_shape(v, u, op, i);
    return ok;
}

bool tn_verify_parent(Verifier *v, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    if (!def->parents.count)
        return true;
    OpRef parent = tn_op_enclosing(u, op);
    VEC_EACH(const Text, name, def->parents)
        if (EXISTS(parent.op) && text_equal(*name, op_def(parent.unit, parent.op)->name))
            return true;
    return tn_verify_error(v, u, op, "expects to be directly inside '%.*s'%s",
                           TEXT_ARG(def->parents.at[0]),
                           def->parents.count > 1 ? " or an op like it" : "");
}

static bool verify_visibility(Verifier *v, const Unit *u, OpId op)
{
    const Attr *given = tn_op_attr_named(u, op, "sym_visibility");
    if (!given || (given->kind == ATTR_STRING &&
                   (text_is(given->text, "public") || text_is(given->text, "private") ||
                    text_is(given->text, "nested"))))
        return true;
    return tn_verify_error(v, u, op, "visibility must be public, private or nested, but is %s",
                           spell(v, given));
}

static bool verify_symbol(Verifier *v, const Unit *u, OpId op)
{
    OpRef parent = tn_op_enclosing(u, op);
    if (tn_symbol_name(u, op) && EXISTS(parent.op) &&
        op_has_trait(parent.unit, parent.op, TRAIT_DEFINED) &&
        !op_has_trait(parent.unit, parent.op, TRAIT_SYMBOL_TABLE))
        return tn_verify_error(v, u, op, "is a symbol, so its parent must be a symbol table");
    return verify_visibility(v, u, op);
}

bool tn_verify_structure(Verifier *v, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    bool is_flat = !op_region_count(u, op) && !op_successor_count(u, op) && !def->regions.count &&
                   !def->successors.count;
    return verify_attrs(v, u, op) && verify_count(v, u, op, REF_OPERAND) &&
           verify_count(v, u, op, REF_RESULT) &&
           verify_groups(v, u, op, REF_OPERAND, def->operands) &&
           verify_groups(v, u, op, REF_RESULT, def->results) &&
           (!(def->traits & TRAIT_ELEMENTWISE) || verify_elementwise(v, u, op)) &&
           (is_flat || verify_regions_and_successors(v, u, op)) && tn_verify_parent(v, u, op) &&
           (!(def->traits & TRAIT_SYMBOL) || verify_symbol(v, u, op));
}
