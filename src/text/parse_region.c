/* parse_region.c: regions, blocks and their arguments. */
#include "text/parse_internal.h"

bool tn_parse_argument(Parser *p, Arguments *arguments, unsigned flags)
{
    Argument argument = {0};
    tn_parse_name(p, '%', &argument.ref.name);
    if (flags & ARGUMENT_TYPE)
        argument.type = tn_parse_colon_type(p);
    if (flags & ARGUMENT_ATTRS && peek_brace(p))
        argument.attrs = tn_parse_dict(p);
    argument.location = tn_parse_optional_location(p);
    VEC_PUSH(p->arena, *arguments, argument);
    return !p->failed;
}

bool tn_parse_assignments(Parser *p, Arguments *arguments, ValueRefs *values)
{
    FOR_EACH_LISTED(p, "()") {
        ValueRef value;
        if (!tn_parse_argument(p, arguments, 0) || !expect_char(p, '=') ||
            !tn_parse_value(p, &value))
            return false;
        VEC_PUSH(p->arena, *values, value);
    }
    return !p->failed;
}

bool tn_type_arguments(Parser *p, Arguments arguments, uint32_t first, Types types)
{
    if (arguments.count != first + types.count)
        return tn_parse_error(p, p->token_end, "there are %u arguments, but %u types for them",
                              arguments.count - first, types.count);
    for (uint32_t i = 0; i < types.count; i++)
        arguments.at[first + i].type = types.at[i];
    return true;
}

static bool define_arguments(Parser *p, BlockId block, Arguments arguments)
{
    Block *node = block_at(p->unit, block);
    for (uint32_t i = 0; i < arguments.count; i++) {
        const Argument *argument = &arguments.at[i];
        ValueId value = tn_block_add_argument(p->unit, block, argument->type);
        if (!tn_define_values(p, argument->ref.name, value, 1, false))
            return false;
        if (argument->location && !node->locations) {
            node->locations = ARENA_ARRAY(&p->unit->arena, const Attr *, arguments.count);
            node->location_count = arguments.count;
        }
        if (argument->location)
            node->locations[i] = argument->location;
    }
    return true;
}

/* label ::= '^' name ('(' (argument (',' argument)*)? ')')? ':' */
static BlockId parse_label(Parser *p)
{
    Text name;
    if (!tn_parse_name(p, '^', &name))
        return (BlockId){0};
    BlockId block = tn_block_named(p, name);
    Block *node = block_at(p->unit, block);
    if (EXISTS(node->region)) {
        tn_parse_error(p, name.at - 1, "the block '^%.*s' is already defined", TEXT_ARG(name));
        return (BlockId){0};
    }
    node->name = name.at;
    node->prefers_name = true;
    tn_block_insert(p->unit, block, p->region, (BlockId){0});

    ArenaMark mark = arena_mark(p->arena);
    Arguments arguments = {0};
    if (peek_char(p, '('))
        FOR_EACH_LISTED(p, "()")
            tn_parse_argument(p, &arguments, ARGUMENT_TYPE);
    bool ok = expect_char(p, ':') && define_arguments(p, block, arguments);
    tn_arena_release(p->arena, mark);
    return ok ? block : (BlockId){0};
}

/* blocks ::= op* (label op*)* '}' */
static bool parse_blocks(Parser *p, Arguments arguments)
{
    BlockId block = {0};
    if (arguments.count && peek_char(p, '^'))
        return tn_parse_error(p, p->at, "an entry block whose arguments are named has no label");
    if (arguments.count || !(peek_char(p, '^') || peek_char(p, '}'))) {
        block = tn_region_add_block(p->unit, p->region);
        define_arguments(p, block, arguments);
    }
    while (!p->failed && !accept_char(p, '}')) {
        if (peek_char(p, '^'))
            block = parse_label(p);
        else if (p->at == p->end)
            expect_char(p, '}');
        else if (tn_parse_op(p, block) && p->unit->values.limit == 1)
            tn_parse_ahead(p, block);
    }
    return !p->failed;
}

bool tn_parse_plain_region(Parser *p, Draft *d, uint32_t place, Arguments arguments)
{
    if (!expect_char(p, '{') || !tn_parse_nest(p))
        return false;
    Unit *outer_unit = p->unit;
    RegionId outer_region = p->region;
    d->has_written_region = true;
    p->region = tn_draft_region(p, d, place);
    p->unit = tn_draft_body(p, d);
    NameScope scope = tn_names_open(p, p->unit != outer_unit);
    bool ok = parse_blocks(p, arguments) && tn_names_close(p, scope);
    p->unit = outer_unit;
    p->region = outer_region;
    parse_unnest(p);
    return ok;
}

static void add_terminator(Parser *p, const Draft *d, Unit *u, BlockId block, Text name)
{
    OpId last = block_at(u, block)->last;
    if (EXISTS(last) && op_has_trait(u, last, TRAIT_TERMINATOR))
        return;
    const OpDef *def = tn_any_op(p->ctx, name);
    OpSpec spec = {.def = def, .offset = parse_offset(p, d->at)};
    /* A terminator with a region of its own, as in a parallel loop, starts with an empty block. */
    RegionId region = {0};
    if (def->regions.count == 1 && def->regions.at[0].arity == ARITY_ONE) {
        region = tn_region_new(u);
        tn_region_add_block(u, region);
        spec.regions = (RegionIds){&region, 1, 1};
    }
    tn_op_insert(u, tn_op_new(u, &spec), cursor_at_end(block));
}

bool tn_parse_region(Parser *p, Draft *d, uint32_t place, Arguments arguments)
{
    if (!tn_parse_plain_region(p, d, place, arguments))
        return false;
    const RegionDef *def = tn_op_region_def(d->def, place);
    Unit *body = tn_draft_body(p, d);
    RegionId region = d->regions.at[place];
    if (!def || !(def->terminator.size || def->flags & REGION_NO_TERMINATOR))
        return true;
    if (!EXISTS(region_at(body, region)->first))
        tn_region_add_block(body, region);
    if (def->terminator.size)
        add_terminator(p, d, body, region_at(body, region)->last, def->terminator);
    return true;
}
