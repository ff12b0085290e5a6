/* print_op.c: ops, blocks and regions. It recurses once for each level of regions. */
#include <stdlib.h>

#include "text/print_internal.h"

enum { INDENT = 2 };

void tn_print_operands(Printer *p, const Unit *u, OpId op, Span span)
{
    for (uint32_t i = 0; i < span.count; i++) {
        print_separator(p, i);
        tn_print_value(p, u, op_operand(u, op, span.first + i));
    }
}

void tn_print_span_types(Printer *p, const Unit *u, OpId op, RefKind kind, Span span)
{
    for (uint32_t i = span.first; i < span.first + span.count; i++) {
        print_separator(p, i - span.first);
        tn_print_type(p,
                      kind == REF_OPERAND ? op_operand_type(u, op, i) : op_result_type(u, op, i));
    }
}

void tn_print_span_result_types(Printer *p, const Unit *u, OpId op, RefKind kind, Span span)
{
    bool bare =
        span.count == 1 &&
        value_type(u, op_value(u, op, (Ref){.kind = kind}, span.first))->kind != TYPE_FUNCTION;
    print(p, bare ? "" : "(");
    tn_print_span_types(p, u, op, kind, span);
    print(p, bare ? "" : ")");
}

void tn_print_enclosed(Printer *p, const Unit *u, OpId op, const char *opening, Span span,
                       char closer)
{
    print(p, opening);
    tn_print_operands(p, u, op, span);
    print_char(p, closer);
}

void tn_print_group(Printer *p, const Unit *u, OpId op, Ref group)
{
    tn_print_operands(p, u, op, tn_op_group(u, op, group));
}

void tn_print_group_types(Printer *p, const Unit *u, OpId op, Ref group)
{
    tn_print_span_types(p, u, op, group.kind, tn_op_group(u, op, group));
}

void tn_print_typed_operands(Printer *p, const Unit *u, OpId op, const char *opening, Span span)
{
    if (!span.count)
        return;
    print(p, opening);
    tn_print_operands(p, u, op, span);
    print(p, " : ");
    tn_print_span_types(p, u, op, REF_OPERAND, span);
    print_char(p, ')');
}

void tn_print_successor(Printer *p, const Unit *u, OpId op, uint32_t index, Span operands)
{
    tn_print_block_name(p, u, op_successor(u, op, index));
    tn_print_typed_operands(p, u, op, "(", operands);
}

/* With no location of its own, a thing is where the source has it. */
static void print_trailing_location(Printer *p, const Attr *location, uint32_t offset)
{
    print_char(p, ' ');
    if (location) {
        tn_print_location(p, location);
        return;
    }
    const Source *source = p->module->source;
    Place place = tn_source_place(p->tables, &p->lines, source, offset);
    const int64_t position[] = {place.line, place.column};
    tn_print_location(
        p,
        &(Attr){.kind = LOC_FILE, .text = text_of(source->name), .ints = position, .int_count = 2});
}

static void print_argument_location(Printer *p, const Unit *u, const Value *value)
{
    const Block *block = block_at(u, (BlockId){value->owner});
    const Attr *location =
        value->place < block->location_count ? block->locations[value->place] : NULL;
    uint32_t offset = EXISTS(block->first) ? op_at(u, block->first)->offset : 0;
    if (value->prefers_name)
        offset = value->name_index - 1;
    print_trailing_location(p, location, offset);
}

void tn_print_argument(Printer *p, const Unit *u, ValueId argument, const Attr *attrs)
{
    tn_print_value(p, u, argument);
    print(p, ": ");
    tn_print_type(p, value_type(u, argument));
    if (attrs && attrs->item_count) {
        print_char(p, ' ');
        tn_print_entries(p, attrs->items, attrs->item_count);
    }
    if (p->options.locations)
        print_argument_location(p, u, value_at(u, argument));
}

void tn_print_assignments(Printer *p, const Unit *u, OpId op, BlockId block, Span operands)
{
    uint32_t first = block_argument_count(u, block) - operands.count;
    print_char(p, '(');
    for (uint32_t i = 0; i < operands.count; i++) {
        print_separator(p, i);
        tn_print_value(p, u, block_argument(u, block, first + i));
        print(p, " = ");
        tn_print_value(p, u, op_operand(u, op, operands.first + i));
    }
    print_char(p, ')');
}

typedef struct {
    Text name;
    const Attr *value; /* NULL for a default, whose text is in `fallback` */
    Text fallback;
} Entry;
typedef VEC(Entry) Entries;

static int compare_entries(const void *a, const void *b)
{
    return tn_text_compare(((const Entry *)a)->name, ((const Entry *)b)->name);
}

static void print_entries(Printer *p, Arena *scratch, Entries entries, const Attr *more,
                          const char *prefix)
{
    for (uint32_t i = 0; more && i < more->item_count; i += 2)
        VEC_PUSH(scratch, entries,
                 (Entry){.name = more->items[i]->text, .value = more->items[i + 1]});
    if (!entries.count)
        return;
    if (entries.count > 1)
        qsort(entries.at, entries.count, sizeof *entries.at, compare_entries);
    print(p, prefix);
    print_char(p, '{');
    for (uint32_t i = 0; i < entries.count; i++) {
        const Entry *entry = &entries.at[i];
        print_separator(p, i);
        tn_print_word_or_string(p, entry->name);
        if (attr_is(entry->value, ATTR_UNIT))
            continue;
        print(p, " = ");
        if (entry->value)
            tn_print_attr(p, entry->value);
        else
            print_text(p, entry->fallback);
    }
    print_char(p, '}');
}

static bool has_no_place(Context *ctx, const AttrDef *def, const Attr *value)
{
    return !def->spelled && !tn_attr_is_default(ctx, def, value);
}

void tn_print_attr_dict(Printer *p, const Unit *u, OpId op, const char *prefix, AttrFilter keep)
{
    const OpShape *shape = op_shape(u, op);
    if (!shape->attrs && !op_extra(u, op)->discardable)
        return;
    Arena *scratch = tn_scratch_open(p->ctx);
    Entries entries = {0};
    for (uint32_t i = 0; shape->attrs && i < shape->def->attrs.count; i++) {
        const AttrDef *def = &shape->def->attrs.at[i];
        const Attr *value = shape->attrs[i];
        if (shape->def->has_prop_dict && !def->discardable)
            continue;
        if (value && (keep ? keep(u, op, i) : has_no_place(p->ctx, def, value)))
            VEC_PUSH(scratch, entries, (Entry){.name = def->name, .value = value});
    }
    print_entries(p, scratch, entries, op_extra(u, op)->discardable, prefix);
    tn_scratch_close(p->ctx, scratch);
}

void tn_print_prop_dict(Printer *p, const Unit *u, OpId op)
{
    Arena *scratch = tn_scratch_open(p->ctx);
    Entries entries = {0};
    for (uint32_t i = 0; i < op_def(u, op)->attrs.count; i++) {
        const AttrDef *def = &op_def(u, op)->attrs.at[i];
        if (!def->discardable && has_no_place(p->ctx, def, op_attr(u, op, i)))
            VEC_PUSH(scratch, entries, (Entry){.name = def->name, .value = op_attr(u, op, i)});
    }
    print_entries(p, scratch, entries, NULL, " <");
    print(p, entries.count ? ">" : "");
    tn_scratch_close(p->ctx, scratch);
}

/* Later versions take an inherent attribute from the dictionary too. */
static bool is_discardable(const Unit *u, OpId op, uint32_t index)
{
    const AttrDef *attr = &op_def(u, op)->attrs.at[index];
    return attr->discardable ||
           (attr->inherent_since && tn_oldest_reader(u, op) < attr->inherent_since);
}

static void print_properties(Printer *p, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    const Attr *others = op_extra(u, op)->properties;
    if (others && (others->kind != ATTR_DICT || !others->item_count)) {
        print(p, " <");
        tn_print_attr(p, others);
        print_char(p, '>');
        return;
    }
    Arena *scratch = tn_scratch_open(p->ctx);
    Entries entries = {0};
    bool shows_defaults = !tn_edition_is_in_doubt(u, op);
    for (uint32_t i = 0; i < def->attrs.count; i++)
        if (!is_discardable(u, op, i) &&
            (op_attr(u, op, i) || (shows_defaults && def->attrs.at[i].fallback.size)))
            VEC_PUSH(scratch, entries,
                     (Entry){def->attrs.at[i].name, op_attr(u, op, i), def->attrs.at[i].fallback});
    print_entries(p, scratch, entries, others, " <");
    print(p, entries.count || others ? ">" : "");
    tn_scratch_close(p->ctx, scratch);
}

static void print_label(Printer *p, const Unit *u, BlockId block, const RegionDef *def)
{
    uint32_t count = block_argument_count(u, block) - (def && def->flags & REGION_HIDES_OUTPUT);
    tn_print_newline(p);
    tn_print_block_name(p, u, block);
    for (uint32_t i = 0; i < count; i++) {
        print(p, i ? ", " : "(");
        tn_print_argument(p, u, block_argument(u, block, i), NULL);
    }
    print(p, count ? "):" : ":");
}

/* Whether the parser would put this very op, the last of its block, at the end of the region. */
static bool is_implicit(const Unit *u, OpId op, const RegionDef *region)
{
    const Op *node = op_at(u, op);
    if (!region || !text_equal(node->shape->def->name, region->terminator) ||
        node->shape->operand_count || node->shape->attrs || op_extra(u, op)->discardable ||
        op_extra(u, op)->properties)
        return false;
    return !op_region_count(u, op) ||
           (op_region_count(u, op) == 1 && node->shape->def->regions.at[0].arity == ARITY_ONE &&
            EXISTS(op_entry_block(u, op, 0)) &&
            !EXISTS(block_at(u, op_entry_block(u, op, 0))->first));
}

static bool needs_label(const Unit *u, BlockId block, const RegionDef *def, unsigned flags)
{
    const Block *node = block_at(u, block);
    if (EXISTS(node->previous))
        return true;
    if (node->arguments.count)
        return flags & PRINT_ENTRY_ARGUMENTS;
    bool is_implied = def && def->flags & REGION_NO_TERMINATOR && !(flags & PRINT_TERMINATOR);
    return !EXISTS(node->first) && !is_implied;
}

static void print_ops_before(Printer *p, const Unit *u, BlockId block, OpId end)
{
    for (OpId op = block_at(u, block)->first; !SAME(op, end); op = op_at(u, op)->next) {
        tn_print_newline(p);
        tn_print_op(p, u, op);
    }
}

void tn_print_region(Printer *p, const Unit *u, OpId op, uint32_t place, unsigned flags)
{
    const Unit *body = op_body(u, op);
    const RegionDef *def = tn_op_region_def(op_def(u, op), place);
    print_char(p, '{');
    FOR_EACH_BLOCK(block, body, op_region(u, op, place)) {
        if (needs_label(body, block, def, flags))
            print_label(p, body, block, def);
        p->indent += INDENT;
        OpId last = block_at(body, block)->last;
        bool omits_last = EXISTS(last) && !(flags & PRINT_TERMINATOR) &&
                          !(p->options.locations && op_extra(body, last)->location) &&
                          is_implicit(body, last, def);
        if (omits_last || !tn_print_shared(p, body, false))
            print_ops_before(p, body, block, omits_last ? last : (OpId){0});
        p->indent -= INDENT;
    }
    tn_print_newline(p);
    print_char(p, '}');
}

static void print_generic(Printer *p, const Unit *u, OpId op)
{
    Span operands = {0, op_operand_count(u, op)};
    tn_print_string(p, op_def(u, op)->name);
    tn_print_enclosed(p, u, op, "(", operands, ')');
    for (uint32_t i = 0; i < op_successor_count(u, op); i++) {
        print(p, i ? ", " : "[");
        tn_print_block_name(p, u, op_successor(u, op, i));
    }
    print(p, op_successor_count(u, op) ? "]" : "");
    print_properties(p, u, op);
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        print(p, i ? ", " : " (");
        tn_print_region(p, u, op, i, PRINT_ENTRY_ARGUMENTS | PRINT_TERMINATOR);
    }
    print(p, op_region_count(u, op) ? ")" : "");
    tn_print_attr_dict(p, u, op, " ", is_discardable);
    print(p, " : (");
    tn_print_span_types(p, u, op, REF_OPERAND, operands);
    print(p, ") -> ");
    tn_print_span_result_types(p, u, op, REF_RESULT, (Span){0, op_result_count(u, op)});
}

/* The default dialect's prefix is left out, unless what remains would look like a full name. */
static Text short_name(Text name, Text dialect)
{
    if (!text_starts_with(name, dialect) || name.at[dialect.size] != '.')
        return name;
    Text rest = text_between(name.at + dialect.size + 1, name.at + name.size);
    return text_before(rest, '.').size == rest.size ? rest : name;
}

void tn_print_op_syntax(Printer *p, const Unit *u, OpId op)
{
    const OpShape *shape = op_shape(u, op);
    const OpExtra *extra = op_extra(u, op);
    Text outer_dialect = p->default_dialect;
    if (extra->body)
        tn_names_enter(p, extra->body);
    if (!p->options.generic && tn_format_fits(u, op)) {
        print_text(p, short_name(shape->def->name, outer_dialect));
        p->default_dialect = shape->def->default_dialect;
        tn_print_format(p, u, op);
    } else {
        p->default_dialect = (Text){0};
        print_generic(p, u, op);
    }
    p->default_dialect = outer_dialect;
    if (extra->body)
        tn_names_leave(p);
}

/* Text that gives no name to a result may be for an earlier version, in which the op had none. */
static bool may_lack_result(const Printer *p, const Unit *u, OpId op)
{
    const OpDef *earlier = op_def(u, op)->earlier;
    if (!earlier || earlier->results.count || p->options.generic || op_result_count(u, op) != 1)
        return false;
    ValueId result = op_result(u, op, 0);
    return earlier->versions.until >= u->module->versions.since && !value_name(u, result) &&
           !value_is_used(u, result);
}

void tn_print_op(Printer *p, const Unit *u, OpId op)
{
    const Op *node = op_at(u, op);
    if (node->shape->result_count && !may_lack_result(p, u, op)) {
        tn_print_result_names(p, u, op);
        print(p, " = ");
    }
    if (node->shape->number)
        tn_print_by_shape(p, u, op);
    else
        tn_print_op_syntax(p, u, op);
    if (p->options.locations)
        print_trailing_location(p, op_extra(u, op)->location, node->offset);
}
