/* entries.c: finds the entry points of a planned module. An arena is known by the form that the
 * planner gives it: a last argument `%arena`, or a private global `@name_arena`, of bytes. */
#include "inspect/entries.h"

#include "analysis/data_layout.h"
#include "base/order.h"
#include "inspect/report/report.h"

typedef VEC(OpRef) Globals;

typedef struct {
    Arena *arena;
    CallGraph *calls;
    Globals *arenas;     /* by function: the global arenas that its own body names */
    uint32_t *seen_from; /* by function: the last entry that reached it, plus one */
    IndexMap counted;    /* the same, from a global's op */
} Finder;

/* The printer adds a number, or an underscore and a number, to a name that is taken. */
static bool ends_in_arena(Text name)
{
    Text word = text_of("arena");
    while (name.size && (is_digit(name.at[name.size - 1]) || name.at[name.size - 1] == '_'))
        name.size--;
    return name.size >= word.size &&
           text_equal(text_between(name.at + name.size - word.size, name.at + name.size), word);
}

static bool is_block_of_bytes(const Type *type)
{
    return attr_is(type, TYPE_MEMREF) && type_rank(type) == 1 && type->ints[0] != DYNAMIC &&
           !memref_layout(type) && type->type->kind == TYPE_INTEGER && type->type->number == 8;
}

static bool is_global_arena(OpRef ref)
{
    return EXISTS(ref.op) && op_plays(ref.unit, ref.op, "global") &&
           tn_symbol_is_private(ref.unit, ref.op) &&
           ends_in_arena(tn_symbol_name(ref.unit, ref.op)->text) &&
           is_block_of_bytes(tn_op_attr_named(ref.unit, ref.op, "type")) &&
           attr_is(tn_op_attr_named(ref.unit, ref.op, "initial_value"), ATTR_UNIT);
}

static Globals find_global_arenas(Finder *f, const Unit *u)
{
    Globals found = {0};
    FOR_EACH_OP_IN_UNIT(op, u) {
        if (!op_plays(u, op, "global-address"))
            continue;
        OpRef global = tn_symbol_resolve(&f->calls->symbols, u, op,
                                         op_attr(u, op, op_def(u, op)->pointee.index));
        if (is_global_arena(global))
            VEC_PUSH(f->arena, found, global);
    }
    return found;
}

static int64_t number_named(OpRef ref, const char *name)
{
    const Attr *attr = tn_op_attr_named(ref.unit, ref.op, name);
    return attr_is(attr, ATTR_INTEGER) ? max_i64(attr->number, 0) : 0;
}

static void count_arena(Finder *f, Entry *entry, uint32_t mark, OpRef global)
{
    uint32_t *counted =
        tn_index_map_slot(f->arena, &f->counted, pointer_key(op_at(global.unit, global.op)));
    if (*counted == mark)
        return;
    *counted = mark;
    const Type *type = tn_op_attr_named(global.unit, global.op, "type");
    entry->arena_size = tn_dynamic_add(entry->arena_size, type->ints[0]);
    entry->arena_alignment = max_i64(entry->arena_alignment, number_named(global, "alignment"));
}

/* Two callees may share an arena, so sums cannot be passed up the graph, and each entry walks all
 * that it reaches. */
static void count_global_arenas(Finder *f, Entry *entry, uint32_t function)
{
    uint32_t mark = function + 1;
    Indices work = {0};
    VEC_PUSH(f->arena, work, function);
    f->seen_from[function] = mark;
    while (work.count) {
        uint32_t reached = VEC_POP(work);
        VEC_EACH(const OpRef, global, f->arenas[reached])
            count_arena(f, entry, mark, *global);
        LIST_EACH(callee, list_of(&f->calls->graph.successors, reached)) {
            if (f->seen_from[callee] != mark)
                VEC_PUSH(f->arena, work, callee);
            f->seen_from[callee] = mark;
        }
    }
}

static bool find_arena_argument(Arena *arena, Entry *entry)
{
    const Function *code = entry->code;
    ValueIds arguments = block_at(code->body, op_entry_block(code->unit, code->op, 0))->arguments;
    if (!arguments.count || !is_block_of_bytes(value_type(code->body, VEC_LAST(arguments))) ||
        !ends_in_arena(tn_value_name(arena, code->body, VEC_LAST(arguments))))
        return false;
    entry->arena_size = value_type(code->body, VEC_LAST(arguments))->ints[0];
    entry->arena_alignment = entry->alignment;
    return true;
}

/* By function: the bytes of its stacks, in every memory space. */
static const int64_t *measure_stacks(Arena *arena, const Module *module, uint32_t count)
{
    enum { OPEN_ENDED = TN_UNKNOWN_SIZE | TN_GROWS | TN_RECURSIVE | TN_ISOLATED };
    int64_t *sizes = ARENA_ARRAY(arena, int64_t, count);
    Indices functions = {0};
    Usages usages = tn_find_usages(arena, module, (tn_assumptions){0}, &functions);
    for (uint32_t i = 0; i < functions.count; i++) {
        const tn_usage *usage = &usages.at[i];
        int64_t *size = &sizes[functions.at[i]];
        if (usage->is_fixed)
            *size = tn_dynamic_add(*size, usage->caveats & OPEN_ENDED ? DYNAMIC : usage->peak);
    }
    return sizes;
}

static bool is_entry(const Module *module, const Function *code)
{
    return code->body && code->unit == op_body(module->top, module->root) &&
           op_plays(code->unit, code->op, "function") && tn_function_is_exported(code);
}

Entries tn_find_entries(Arena *arena, const Module *module)
{
    CallGraph *calls = ARENA_ARRAY(arena, CallGraph, 1);
    tn_call_graph_build(calls, arena, module);
    uint32_t count = calls->functions.count;
    Finder f = {arena, calls, ARENA_ARRAY(arena, Globals, count),
                .seen_from = ARENA_ARRAY(arena, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++)
        if (calls->functions.at[i].body)
            f.arenas[i] = find_global_arenas(&f, calls->functions.at[i].body);
    DataLayouts layouts = {arena, .module = module};
    const int64_t *stacks = measure_stacks(arena, module, count);
    Entries entries = {0};
    for (uint32_t i = 0; i < count; i++) {
        const Function *code = &calls->functions.at[i];
        if (!is_entry(module, code))
            continue;
        Text name = tn_text_copy(arena, tn_symbol_name(code->unit, code->op)->text);
        const DataLayout *layout = tn_data_layout(&layouts, code->body);
        Entry entry = {code, name, layout->unread ? DYNAMIC : layout->index_bits,
                       number_named((OpRef){code->unit, code->op}, ALIGNMENT_ATTR),
                       .stack_size = stacks[i]};
        entry.takes_arena = find_arena_argument(arena, &entry);
        if (!entry.takes_arena)
            count_global_arenas(&f, &entry, i);
        VEC_PUSH(arena, entries, entry);
    }
    return entries;
}
