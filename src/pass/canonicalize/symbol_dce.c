/* symbol_dce.c: erases the symbols that nothing outside can name and nothing live refers to.
 * It marks from the root. A private symbol is only a candidate when its table is visited, and is
 * itself visited once something live names it, so a dead cycle of calls goes too. */
#include "analysis/references.h"
#include "ir/symbols.h"
#include "pass/canonicalize/passes.h"

/* The inside of a symbol table, or of an unknown op that may be one. */
typedef struct Scope {
    OpRef table;
    const struct Scope *outer;
    bool is_hidden; /* no `nested` symbol in it can be named from outside the module */
} Scope;

typedef struct {
    OpRef ref;
    const Scope *scope; /* The scope around the op. */
} Visit;

typedef struct {
    Arena *arena;
    Symbols symbols;
    References references;
    IndexMap changeable; /* the units that the pass runs on */
    IndexMap live;       /* ops that are, or are about to be, visited */
    IndexMap scope_numbers;
    VEC(const Scope *) scopes;
    VEC(Visit) work;
    VEC(OpRef) candidates;
    IndexMap aliased; /* the names in alias definitions, which unread text may use anywhere */
} Search;

static uint64_t key_of(OpRef ref)
{
    return pointer_key(op_at(ref.unit, ref.op));
}

static bool is_table(OpRef ref)
{
    return op_has_trait(ref.unit, ref.op, TRAIT_SYMBOL_TABLE);
}

static bool is_symbol(OpRef ref)
{
    return op_has_trait(ref.unit, ref.op, TRAIT_SYMBOL) && tn_symbol_name(ref.unit, ref.op);
}

static bool may_change(const Search *s, const Unit *u)
{
    return tn_index_map_get(&s->changeable, pointer_key(u));
}

static const Scope *scope_inside(Search *s, OpRef table, const Scope *outer)
{
    uint32_t *number = tn_index_map_slot(s->arena, &s->scope_numbers, key_of(table));
    if (!*number) {
        Scope *scope = ARENA_NEW(s->arena, Scope);
        *scope = (Scope){table, outer,
                         !outer || (outer->is_hidden && may_change(s, table.unit)) ||
                             !is_symbol(table) || tn_symbol_is_private(table.unit, table.op)};
        VEC_PUSH(s->arena, s->scopes, scope);
        *number = s->scopes.count;
    }
    return s->scopes.at[*number - 1];
}

static void keep_op(Search *s, OpRef ref, const Scope *scope)
{
    uint32_t *is_live = tn_index_map_slot(s->arena, &s->live, key_of(ref));
    if (!*is_live)
        VEC_PUSH(s->arena, s->work, (Visit){ref, scope});
    *is_live = true;
}

/* Keeps each step of @a::@b. */
static void keep_path(Search *s, const Scope *scope, const Attr *reference)
{
    for (uint32_t i = 0; i < reference->item_count; i++) {
        OpRef found = tn_symbol_in(&s->symbols, scope->table, reference->items[i]);
        if (!EXISTS(found.op))
            return;
        keep_op(s, found, scope);
        if (i + 1 < reference->item_count)
            scope = scope_inside(s, found, scope);
    }
}

/* An unknown op may or may not be a table, so a name inside one is looked up both ways. That costs
 * the depth of such ops, which MAX_NESTING bounds. */
static void keep_named(Search *s, const Scope *scope, const Attr *attr)
{
    if (scope)
        tn_find_references(&s->references, scope, attr);
    while (s->references.found.count) {
        const Attr *reference = VEC_POP(s->references.found);
        for (const Scope *at = scope; at; at = is_table(at->table) ? NULL : at->outer)
            keep_path(s, at, reference);
    }
}

static void keep_named_by_op(Search *s, OpRef ref, const Scope *scope)
{
    const Unit *u = ref.unit;
    for (uint32_t i = 0; i < op_def(u, ref.op)->attrs.count; i++)
        keep_named(s, scope, op_attr(u, ref.op, i));
    keep_named(s, scope, op_extra(u, ref.op)->discardable);
    keep_named(s, scope, op_extra(u, ref.op)->properties);
    for (uint32_t i = 0; i < op_result_count(u, ref.op); i++)
        keep_named(s, scope, op_result_type(u, ref.op, i));
}

static bool is_discardable(const Search *s, OpRef ref, const Scope *scope)
{
    const Attr *visibility =
        is_symbol(ref) ? tn_op_attr_named(ref.unit, ref.op, "sym_visibility") : NULL;
    if (!attr_is(visibility, ATTR_STRING) || !may_change(s, ref.unit) ||
        op_result_count(ref.unit, ref.op) ||
        tn_index_map_get(&s->aliased, pointer_key(tn_symbol_name(ref.unit, ref.op))))
        return false;
    return text_is(visibility->text, "private") ||
           (scope->is_hidden && text_is(visibility->text, "nested"));
}

static void visit_block(Search *s, const Unit *u, BlockId block, const Scope *scope, bool in_table)
{
    VEC_EACH(const ValueId, argument, block_at(u, block)->arguments)
        keep_named(s, scope, value_type(u, *argument));
    FOR_EACH_OP(op, u, block) {
        OpRef ref = {u, op};
        if (in_table && is_discardable(s, ref, scope))
            VEC_PUSH(s->arena, s->candidates, ref);
        else if (op_region_count(u, op))
            keep_op(s, ref, scope);
        else
            keep_named_by_op(s, ref, scope);
    }
}

/* A table's own attributes may name what is inside it. */
static void visit(Search *s, OpRef ref, const Scope *scope)
{
    const Unit *u = ref.unit, *body = op_body(u, ref.op);
    keep_named_by_op(s, ref, scope);
    if (is_table(ref) ||
        (!op_has_trait(u, ref.op, TRAIT_DEFINED) && op_region_count(u, ref.op) == 1)) {
        scope = scope_inside(s, ref, scope);
        keep_named_by_op(s, ref, scope);
    }
    for (uint32_t i = 0; i < op_region_count(u, ref.op); i++)
        FOR_EACH_BLOCK(block, body, op_region(u, ref.op, i))
            visit_block(s, body, block, scope, is_table(ref));
}

/* This spares a walk over every function of a module whose symbols are all public. */
static bool has_hidden_symbol(const Module *module)
{
    VEC_EACH(Unit *const, unit, module->units)
        for (OpId op = {0}; (*unit)->traits & TRAIT_SYMBOL && EXISTS(op = unit_next_op(*unit, op));)
            if (tn_op_attr_named(*unit, op, "sym_visibility"))
                return true;
    return false;
}

static bool remove_dead_symbols(const PassRun *run)
{
    if (!has_hidden_symbol(run->module))
        return true;
    Search s = {run->scratch, .symbols.arena = run->scratch,
                .references = {.ctx = run->ctx, .arena = run->scratch}};
    s.changeable = tn_selected_units(run);
    s.aliased = tn_aliased_names(&s.references, run->module);
    visit(&s, (OpRef){run->module->top, run->module->root}, NULL);
    while (s.work.count) {
        Visit next = VEC_POP(s.work);
        visit(&s, next.ref, next.scope);
    }
    VEC_EACH(const OpRef, ref, s.candidates) {
        if (!tn_index_map_get(&s.live, key_of(*ref))) {
            tn_op_erase((Unit *)ref->unit, ref->op);
            run->counts[0]++;
        }
    }
    return true;
}

const Pass tn_symbol_dce = {
    .name = "symbol-dce",
    .summary = "Remove private symbols that nothing refers to",
    .run = remove_dead_symbols,
    .statistics = {"symbols removed"},
};
