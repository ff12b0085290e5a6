/* ir.c: the questions about ops that take more than a line to answer. */
#include "ir/ir.h"

#include "ir/edit.h"

const Attr *tn_op_attr_named(const Unit *u, OpId op, const char *name)
{
    Text wanted = text_of(name);
    int index = tn_def_find(op_def(u, op), REF_ATTR, wanted);
    if (index >= 0)
        return op_attr(u, op, (uint32_t)index);
    const Attr *property = tn_dict_get(op_extra(u, op)->properties, wanted);
    return property ? property : tn_dict_get(op_extra(u, op)->discardable, wanted);
}

const Attr *tn_op_signature(OpRef function)
{
    Ref signature = EXISTS(function.op) ? op_def(function.unit, function.op)->signature : (Ref){0};
    return ref_exists(signature) ? op_attr(function.unit, function.op, signature.index) : NULL;
}

OpRef tn_op_enclosing(const Unit *u, OpId op)
{
    if (u == u->module->top)
        return (OpRef){0};
    OpId parent = op_parent(u, op);
    return EXISTS(parent) ? (OpRef){u, parent} : (OpRef){u->parent, u->owner};
}

const RegionDef *tn_op_region_def(const OpDef *def, uint32_t region)
{
    if (!def->regions.count)
        return NULL;
    return region < def->regions.count ? &def->regions.at[region] : &VEC_LAST(def->regions);
}

static Span sized_group(const Attr *sizes, uint32_t index)
{
    Span span = {0, (uint32_t)sizes->ints[index]};
    for (uint32_t i = 0; i < index; i++)
        span.first += (uint32_t)sizes->ints[i];
    return span;
}

/* The groups that can vary share equally what the others leave. */
static Span shared_group(const GroupDefs *groups, uint32_t variable, uint32_t total, uint32_t index)
{
    const GroupDef *group = &groups->at[index];
    uint32_t share = total - (groups->count - variable);
    if (variable > 1)
        share /= variable;
    return (Span){index + group->variable_before * (share - 1),
                  group->arity == ARITY_ONE ? 1 : share};
}

Span tn_op_group(const Unit *u, OpId op, Ref group)
{
    const OpShape *shape = op_shape(u, op);
    const OpDef *def = shape->def;
    if (group.kind == REF_OPERAND && ref_exists(def->operand_segments))
        return sized_group(shape->attrs[def->operand_segments.index], group.index);
    if (group.kind == REF_OPERAND)
        return shared_group(&def->operands, def->variable_operands, shape->operand_count,
                            group.index);
    if (group.kind == REF_RESULT && ref_exists(def->result_segments))
        return sized_group(shape->attrs[def->result_segments.index], group.index);
    if (group.kind == REF_RESULT)
        return shared_group(&def->results, def->variable_results, shape->result_count, group.index);
    return (Span){0};
}

ValueId tn_op_group_value(const Unit *u, OpId op, Ref group)
{
    Span span = tn_op_group(u, op, group);
    return span.count ? op_value(u, op, group, span.first) : (ValueId){0};
}

bool tn_op_successor_operands(const Unit *u, OpId op, Span *spans)
{
    const OpDef *def = op_def(u, op);
    uint32_t count = op_successor_count(u, op);
    memset(spans, 0, count * sizeof *spans);
    if (def->is_rigid)
        return false;
    VEC_EACH(const SuccessorDef, successor, def->successors) {
        if (!ref_exists(successor->operands) ||
            (successor->arity == ARITY_MANY &&
             !ref_exists(def->operands.at[successor->operands.index].split)))
            return false;
    }
    for (uint32_t i = 0; i < def->successors.count && i < count; i++) {
        const SuccessorDef *successor = &def->successors.at[i];
        spans[i] = tn_op_group(u, op, successor->operands);
        if (successor->arity != ARITY_MANY)
            continue;
        const Attr *sizes = op_attr(u, op, def->operands.at[successor->operands.index].split.index);
        for (uint32_t k = 0, first = spans[i].first; k < sizes->int_count && i + k < count; k++) {
            spans[i + k] = (Span){first, (uint32_t)sizes->ints[k]};
            first += spans[i + k].count;
        }
    }
    return def->successors.count > 0;
}

const Attr *tn_op_location(const Unit *u, OpId op)
{
    const Attr *location = op_extra(u, op)->location;
    return attr_is(location, LOC_ALIAS) ? tn_text_map_get(&u->module->alias_values, location->text)
                                        : location;
}

void tn_report_on_owner(const Unit *u, Severity severity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tn_vreport(&u->ctx->diagnostics, severity, u->module->source,
               op_at(u->parent, u->owner)->offset, format, arguments);
    va_end(arguments);
    VEC_LAST(u->ctx->diagnostics.messages).location = tn_op_location(u->parent, u->owner);
}

void tn_op_report(const Unit *u, OpId op, Severity severity, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    tn_vreport(&u->ctx->diagnostics, severity, u->module->source, op_at(u, op)->offset, format,
               arguments);
    va_end(arguments);
    VEC_LAST(u->ctx->diagnostics.messages).location = tn_op_location(u, op);
}

const Attr *tn_value_constant(const Unit *u, ValueId value)
{
    OpId op = value_defining_op(u, value);
    bool is_constant = EXISTS(op) && op_has_trait(u, op, TRAIT_CONSTANT);
    return is_constant && op_def(u, op)->attrs.count ? op_attr(u, op, 0) : NULL;
}

int64_t tn_value_number(const Unit *u, ValueId value)
{
    const Attr *attr = EXISTS(value) ? tn_value_constant(u, value) : NULL;
    if (!attr_is(attr, ATTR_INTEGER) || attr->text.size)
        return DYNAMIC;
    const Type *type = value_type(u, value);
    bool fits = type->kind == TYPE_INDEX || (type->kind == TYPE_INTEGER && type->number <= 64);
    return fits ? tn_wrap_integer(type, attr->number) : DYNAMIC;
}

uint32_t tn_value_place_in_pack(const Unit *u, ValueId id)
{
    const Value *value = value_at(u, id);
    OpId op = {value->owner};
    if (values_share_pack(value_at(u, op_result(u, op, 0)), value))
        return value->place;
    uint32_t outside = 0, start = value->place;
    while (start - outside > 1) {
        uint32_t middle = outside + (start - outside) / 2;
        *(values_share_pack(value_at(u, op_result(u, op, middle)), value) ? &start : &outside) =
            middle;
    }
    return value->place - start;
}

Text tn_value_name(Arena *arena, const Unit *u, ValueId id)
{
    const Value *value = value_at(u, id);
    if (!value_name(u, id))
        return (Text){0};
    Text name = name_at(value_name(u, id));
    if (!value->packed)
        return tn_text_format(arena, "%%%.*s", (int)name.size, name.at);
    return tn_text_format(arena, "%%%.*s#%u", (int)name.size, name.at,
                          tn_value_place_in_pack(u, id));
}

const RegionDef *tn_region_def(const Unit *u, RegionId region)
{
    OpRef owner = region_owner(u, region);
    return tn_op_region_def(op_def(owner.unit, owner.op), region_at(u, region)->place);
}
