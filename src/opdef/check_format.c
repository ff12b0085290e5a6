/* check_format.c: a user's format must have one place for all that an op can hold, or printing it
 * would lose something. Each part costs a walk of the format, and an op has few parts. */
#include "base/order.h"
#include "opdef/reader.h"

/* What to count: the places of a part, of its types, or (with no part) of the dictionary. */
typedef struct {
    Ref part;
    bool types;
} Wanted;

static uint32_t places_in_call(const Call *call, Wanted wanted)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < call->args.count; i++)
        count += ref_equal(call->args.at[i], wanted.part) &&
                 (wanted.types ? tn_hook_spells_type(call, i) : tn_hook_spells(call, i));
    return count;
}

static uint32_t count_places(Format format, Wanted wanted)
{
    uint32_t count = 0;
    VEC_EACH(const FormatItem, item, format) {
        bool names_it = ref_exists(wanted.part) && ref_equal(item->ref, wanted.part);
        if (item->kind == FORMAT_PART)
            count += names_it && !wanted.types;
        else if (item->kind == FORMAT_OPERANDS)
            count += wanted.part.kind == REF_OPERAND && !wanted.types;
        else if (item->kind == FORMAT_TYPE)
            count += wanted.types && (names_it || item->all == wanted.part.kind);
        else if (item->kind == FORMAT_ATTR_DICT || item->kind == FORMAT_KEYWORD_ATTR_DICT)
            count += !ref_exists(wanted.part);
        else if (item->kind == FORMAT_CALL)
            count += places_in_call(&item->call, wanted);
        else
            count +=
                max_u32(count_places(item->items, wanted), count_places(item->otherwise, wanted));
    }
    return count;
}

static void check_part(Reader *r, Ref part)
{
    uint32_t count = count_places(r->op->format, (Wanted){part, false});
    if (count > 1 || (!count && part.kind != REF_ATTR))
        tn_read_error(r, part.name.at, "the format must have one place for '%.*s', but has %u",
                      TEXT_ARG(part.name), count);
}

static void check_groups(Reader *r, RefKind kind, GroupDefs groups)
{
    for (uint32_t i = 0; i < groups.count; i++) {
        const GroupDef *group = &groups.at[i];
        Ref part = {kind, i, group->name};
        if (kind == REF_OPERAND)
            check_part(r, part);
        bool has_rule = group->rule.hook || group->rule.args.count;
        if (!has_rule && !count_places(r->op->format, (Wanted){part, true}))
            tn_read_error(r, part.name.at, "'%.*s' needs a rule, or 'type(%.*s)' in the format",
                          TEXT_ARG(part.name), TEXT_ARG(part.name));
    }
}

/* Successors are read into one list, so they must come in their declared order. */
static void check_items(Reader *r, Format format, Ref anchor, uint32_t *last_successor)
{
    VEC_EACH(const FormatItem, item, format) {
        Ref part = item->ref;
        if (item->kind == FORMAT_PART && def_is_unit_attr(r->op, part) && !ref_equal(part, anchor))
            tn_read_error(r, part.name.at,
                          "a unit attribute must decide an optional group, with '^'");
        if (part.kind == REF_SUCCESSOR && part.index < *last_successor)
            tn_read_error(r, part.name.at, "the format must list successors in their order");
        if (part.kind == REF_SUCCESSOR && item->kind != FORMAT_OPTIONAL)
            *last_successor = part.index;
        check_items(r, item->items, part, last_successor);
        check_items(r, item->otherwise, (Ref){0}, last_successor);
    }
}

void tn_check_format(Reader *r)
{
    const OpDef *def = r->op;
    check_groups(r, REF_OPERAND, def->operands);
    check_groups(r, REF_RESULT, def->results);
    for (uint32_t i = 0; i < def->attrs.count; i++)
        check_part(r, (Ref){REF_ATTR, i, def->attrs.at[i].name});
    for (uint32_t i = 0; i < def->regions.count; i++)
        check_part(r, (Ref){REF_REGION, i, def->regions.at[i].name});
    for (uint32_t i = 0; i < def->successors.count; i++)
        check_part(r, (Ref){REF_SUCCESSOR, i, def->successors.at[i].name});
    check_items(r, def->format, (Ref){0}, &(uint32_t){0});
    if (count_places(def->format, (Wanted){0}) != 1)
        tn_read_error(r, r->op_at, "the format must have one 'attr-dict'");
}
