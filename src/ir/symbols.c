/* symbols.c: nested symbol tables. */
#include "ir/symbols.h"

const Attr *tn_symbol_name(const Unit *u, OpId op)
{
    const Attr *name = tn_op_attr_named(u, op, "sym_name");
    return attr_is(name, ATTR_STRING) ? name : NULL;
}

bool tn_symbol_is_private(const Unit *u, OpId op)
{
    const Attr *visibility = tn_op_attr_named(u, op, "sym_visibility");
    return attr_is(visibility, ATTR_STRING) && text_is(visibility->text, "private");
}

const OpDef *tn_external_def(const Unit *u, OpId op)
{
    const Registry *registry = context_registry(u->ctx);
    if (!registry->functions.count || !ref_exists(op_def(u, op)->signature) ||
        EXISTS(op_entry_block(u, op, 0)) || !tn_symbol_name(u, op))
        return NULL;
    return tn_registry_function(registry, tn_symbol_name(u, op)->text);
}

/* The walk leaves a unit with no table in one step. In any other it is as long as the nest is deep,
 * which MAX_NESTING bounds. */
static OpRef nearest_possible_table(const Unit *u, OpId op)
{
    OpRef at = {u, op};
    do
        at = at.unit->has_tables ? tn_op_enclosing(at.unit, at.op)
                                 : (OpRef){at.unit->parent, at.unit->owner};
    while (EXISTS(at.op) && !op_may_be_table(at.unit, at.op));
    return at;
}

bool tn_symbol_scope_is_unsure(const Unit *u, OpId user)
{
    OpRef at = nearest_possible_table(u, user);
    return EXISTS(at.op) && !op_has_trait(at.unit, at.op, TRAIT_SYMBOL_TABLE);
}

static IndexMap index_table(Arena *arena, OpRef table)
{
    IndexMap names = {0};
    const Unit *body = op_body(table.unit, table.op);
    FOR_EACH_BLOCK(block, body, op_region(table.unit, table.op, 0)) {
        FOR_EACH_OP(op, body, block) {
            const Attr *name = tn_symbol_name(body, op);
            uint32_t *slot = name ? tn_index_map_slot(arena, &names, pointer_key(name)) : NULL;
            if (slot && !*slot)
                *slot = op.index;
        }
    }
    return names;
}

/* Finding a table that is known writes nothing, so threads may do it together. */
static const IndexMap *names_in(Symbols *symbols, OpRef table)
{
    uint64_t key = pointer_key(op_at(table.unit, table.op));
    for (const Symbols *cache = symbols; cache; cache = cache->shared) {
        uint32_t place = tn_index_map_get(&cache->by_table, key);
        if (place)
            return &cache->tables.at[place - 1];
    }
    VEC_PUSH(symbols->arena, symbols->tables, index_table(symbols->arena, table));
    *tn_index_map_slot(symbols->arena, &symbols->by_table, key) = symbols->tables.count;
    return &VEC_LAST(symbols->tables);
}

OpRef tn_symbol_in(Symbols *symbols, OpRef table, const Attr *name)
{
    if (!EXISTS(table.op) || op_region_count(table.unit, table.op) != 1)
        return (OpRef){0};
    OpId found = {tn_index_map_get(names_in(symbols, table), pointer_key(name))};
    return (OpRef){op_body(table.unit, table.op), found};
}

void tn_symbols_index(Symbols *symbols, OpRef table)
{
    if (op_region_count(table.unit, table.op) == 1)
        names_in(symbols, table);
}

static OpRef follow(Symbols *symbols, OpRef at, const Attr *reference)
{
    for (uint32_t i = 0; i < reference->item_count; i++)
        at = tn_symbol_in(symbols, at, reference->items[i]);
    return at;
}

/* An undefined op that holds the symbol is taken to be its table. */
OpRef tn_symbol_resolve(Symbols *symbols, const Unit *u, OpId user, const Attr *reference)
{
    if (!attr_is(reference, ATTR_SYMBOL))
        return (OpRef){0};
    for (OpRef table = nearest_possible_table(u, user); EXISTS(table.op);
         table = nearest_possible_table(table.unit, table.op)) {
        OpRef found = follow(symbols, table, reference);
        if (EXISTS(found.op) || op_has_trait(table.unit, table.op, TRAIT_SYMBOL_TABLE))
            return found;
    }
    return (OpRef){0};
}

const Attr *tn_fresh_symbol(Symbols *symbols, OpRef beside, const char *suffix)
{
    Context *ctx = beside.unit->ctx;
    const Attr *own = tn_symbol_name(beside.unit, beside.op);
    Text base = own ? own->text : text_of("region");
    Text stem = tn_text_format(symbols->arena, "%.*s_%s", (int)base.size, base.at, suffix);
    uint64_t key = pointer_key(tn_string_attr(ctx, stem));
    OpRef table = tn_op_enclosing(beside.unit, beside.op);
    const Attr *name = NULL;
    do {
        unsigned attempt = (*tn_index_map_slot(symbols->arena, &symbols->attempts, key))++;
        /* With a precision of 0, the number 0 prints as nothing. */
        name = tn_string_attr(ctx, tn_text_format(symbols->arena, "%s%.0u", stem.at, attempt));
    } while (EXISTS(tn_symbol_in(symbols, table, name).op));
    return name;
}
