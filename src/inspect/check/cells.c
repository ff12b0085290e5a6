/* cells.c: finds the memory through which a pointer can be followed. A front end keeps a variable
 * in a slot or a global, and loads it for each use:
 *
 *     %cell = alloca      store %p to %cell      %q = load %cell      free %q
 *
 * If the address goes nowhere else, and each access has one type, a load gives just what the last
 * store put there. Each use of an address is looked at once. */
#include "analysis/references.h"
#include "inspect/check/pointers.h"
#include "ir/hook.h"

#define SHARED UINT32_MAX

static bool runs_regions_in_order(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    return (def->entry || def->traits & TRAIT_LOOP) && !tn_op_is_task(u, op) &&
           !def_has_region(def, REGION_PARALLEL | REGION_LATER | REGION_GRAPH) &&
           !tn_may_leave_regions_running(u, op);
}

/* It is the nearest op around that may not run its regions in order, plus one. The recursion is as
 * deep as regions nest, which the parser bounds. */
uint32_t tn_context_of(const PointerBody *b, OpId op)
{
    uint32_t *context = &b->contexts[op_region_around(b->unit, op).index];
    OpId parent = op_parent(b->unit, op);
    if (!*context)
        *context = EXISTS(parent) && runs_regions_in_order(b->unit, parent)
                       ? tn_context_of(b, parent)
                       : parent.index + 1;
    return *context;
}

static void note_users(PointerModule *all, References *references, OpRef user, const Attr *attr,
                       uint32_t function)
{
    Checker *checker = all->checker;
    tn_find_references(references, op_at(user.unit, user.op), attr);
    while (references->found.count) {
        OpRef named = tn_symbol_resolve(&checker->calls.symbols, user.unit, user.op,
                                        VEC_POP(references->found));
        if (!EXISTS(named.op) || (named.unit == user.unit && SAME(named.op, user.op)))
            continue;
        uint64_t key = pointer_key(op_at(named.unit, named.op));
        uint32_t *slot = tn_index_map_slot(checker->arena, &all->users, key);
        *slot = function == NO_NODE || (*slot && *slot != function + 1) ? SHARED : function + 1;
    }
}

static bool has_internal_storage(const Module *module)
{
    VEC_EACH(Unit *const, unit, module->units) {
        FOR_EACH_OP_IN_UNIT(op, *unit)
            if (op_def(*unit, op)->is_internal.is_given)
                return true;
    }
    return false;
}

/* A global is shared if anything names it but the ops of one function that give its address. An
 * alias may name it from text that is not read. */
void tn_find_global_users(PointerModule *all, const Module *module)
{
    References references = {.ctx = all->checker->ctx, .arena = all->checker->arena};
    if (!has_internal_storage(module) || tn_aliased_names(&references, module).count)
        return;
    VEC_EACH(Unit *const, unit, module->units) {
        const Unit *u = *unit;
        uint32_t function = tn_function_at(&all->checker->calls, (OpRef){u->parent, u->owner});
        for (OpId op = {0}; EXISTS(u->owner) && EXISTS(op = unit_next_op(u, op));) {
            const OpDef *def = op_def(u, op);
            OpRef user = {u, op};
            for (uint32_t i = 0; i < def->attrs.count; i++)
                note_users(all, &references, user, op_attr(u, op, i),
                           ref_equal(def->pointee, (Ref){REF_ATTR, .index = i}) ? function
                                                                                : NO_NODE);
            note_users(all, &references, user, op_extra(u, op)->discardable, NO_NODE);
            note_users(all, &references, user, op_extra(u, op)->properties, NO_NODE);
        }
    }
}

static bool is_recursive(const PointerBody *b)
{
    return b->module->is_recursive || b->checker->calls.functions.at[b->function].address_taken;
}

/* The global whose address the op gives, if only this function can reach it; or none. */
static OpRef own_global(const PointerBody *b, OpId op)
{
    const OpDef *def = op_def(b->unit, op);
    if (!ref_exists(def->pointer) || b->function == NO_NODE || is_recursive(b))
        return (OpRef){0};
    OpRef global = tn_symbol_resolve(&b->checker->calls.symbols, b->unit, op,
                                     op_attr(b->unit, op, def->pointee.index));
    bool is_own =
        EXISTS(global.op) &&
        clause_holds(global.unit, global.op, &op_def(global.unit, global.op)->is_internal) &&
        tn_index_map_get(&b->module->users, pointer_key(op_at(global.unit, global.op))) ==
            b->function + 1;
    return is_own ? global : (OpRef){0};
}

/* Memory that may turn out to be a cell. */
typedef struct {
    Cell cell;
    ValueIds addresses;
    uint32_t context;
    bool is_refused, is_nulled;
    OpId outside_call; /* an external function, with no definition, that is given the address */
} Candidate;

static bool is_whole_access(const Unit *u, OpId op, const DeclaredAccess *access, uint32_t operand)
{
    return group_holds(u, op, access->address, operand_port(operand)) && !access->wide &&
           !tn_op_group(u, op, access->indices).count && !ref_exists(access->map) &&
           !ref_equal(access->address, access->value) && !op_def(u, op)->exposes.is_given &&
           op_def(u, op)->aliases.count == (access == &op_def(u, op)->store) &&
           !tn_def_allocates_or_frees(op_def(u, op)) &&
           (!access->test.hook || call_holds(u, op, &access->test));
}

static bool note_content(const Unit *u, Candidate *c, ValueId value)
{
    OpId null = tn_null_behind(u, value);
    c->is_nulled |= EXISTS(null) && op_def(u, null)->is_users;
    c->cell.content = c->cell.content ? c->cell.content : value_type(u, value);
    return c->cell.content == value_type(u, value);
}

static bool takes_once(const Unit *u, OpId op, ValueId value)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        count += SAME(op_operand(u, op, i), value);
    return count == 1;
}

static bool is_plain_view(const Unit *u, OpId op, ValueId source)
{
    const OpDef *def = op_def(u, op);
    return op_result_count(u, op) == 1 && def_does_nothing(def) && def->aliases.count == 1 &&
           def->aliases.at[0].placement == PLACED_SAME &&
           is_dialect_pointer(op_result_type(u, op, 0)) &&
           SAME(tn_same_address(u, op_result(u, op, 0)), source);
}

static bool admit_use(const PointerBody *b, Candidate *c, const Use *use)
{
    const Unit *u = b->unit;
    OpId op = use->user;
    const OpDef *def = op_def(u, op);
    uint32_t operand = use_operand_index(u, use);
    const Reallocation *how = NULL;
    if (tn_context_of(b, op) != c->context || tn_op_is_task(u, op))
        return false;
    if (is_plain_view(u, op, use->value)) {
        VEC_PUSH(b->arena, c->addresses, op_result(u, op, 0));
        return true;
    }
    if (is_whole_access(u, op, &def->load, operand))
        return note_content(u, c, tn_op_group_value(u, op, def->load.value));
    if (is_whole_access(u, op, &def->store, operand))
        return note_content(u, c, tn_op_group_value(u, op, def->store.value));
    if (SAME(tn_reallocated(b->checker, u, op, &how), use->value))
        return takes_once(u, op, use->value) && !op_region_count(u, op);
    uint32_t callee = tn_callee(&b->checker->calls, u, op);
    if (callee != NO_NODE && !b->checker->calls.functions.at[callee].body &&
        !tn_called_def(b->checker, u, op))
        c->outside_call = op;
    return false;
}

/* A variable that starts as null, and that unseen code then fills, may hold a new allocation. */
static void settle_candidate(PointerBody *b, Candidate *c)
{
    for (uint32_t i = 0; i < c->addresses.count; i++)
        FOR_EACH_USE(use, b->unit, c->addresses.at[i])
            c->is_refused |= !admit_use(b, c, use);
    if (!c->cell.content || !is_dialect_pointer(c->cell.content))
        return;
    if (c->is_nulled && EXISTS(c->outside_call))
        tn_add_plain_doubt(b->checker, DOUBT_UNFOLLOWED, (OpRef){b->unit, c->outside_call},
                           "this call is given a variable that holds a pointer, and may allocate "
                           "or free through it");
    if (c->is_refused)
        return;
    b->cells[c->addresses.at[0].index] = c->cell;
    VEC_EACH(const ValueId, address, c->addresses)
        b->cell_of[address->index] = c->addresses.at[0].index;
}

void tn_find_cells(PointerBody *b)
{
    const Unit *u = b->unit;
    b->cell_of = ARENA_ARRAY(b->arena, uint32_t, u->values.limit);
    b->cells = ARENA_ARRAY(b->arena, Cell, u->values.limit);
    b->contexts = ARENA_ARRAY(b->arena, uint32_t, u->regions.limit);
    VEC(Candidate) all = {0};
    IndexMap of_global = {0};
    FOR_EACH_OP_IN_UNIT(op, u) {
        OpRef global = op_result_count(u, op) == 1 ? own_global(b, op) : (OpRef){0};
        if (EXISTS(global.op)) {
            uint32_t *place =
                tn_index_map_slot(b->arena, &of_global, pointer_key(op_at(global.unit, global.op)));
            if (!*place) {
                VEC_PUSH(b->arena, all, (Candidate){.cell.global = global, .context = 1});
                *place = all.count;
            }
            VEC_PUSH(b->arena, all.at[*place - 1].addresses, op_result(u, op, 0));
        } else if (op_result_count(u, op) == 1 && !op_region_count(u, op) &&
                   tn_is_pointer_slot(u, op, 0)) {
            VEC_PUSH(b->arena, all, (Candidate){.context = tn_context_of(b, op)});
            VEC_PUSH(b->arena, VEC_LAST(all).addresses, op_result(u, op, 0));
        }
    }
    VEC_EACH(Candidate, candidate, all)
        settle_candidate(b, candidate);
}

uint32_t tn_loaded_cell(const PointerBody *b, OpId op)
{
    return b->cell_of[tn_op_group_value(b->unit, op, op_def(b->unit, op)->load.address).index];
}

uint32_t tn_stored_cell(const PointerBody *b, OpId op)
{
    return b->cell_of[tn_op_group_value(b->unit, op, op_def(b->unit, op)->store.address).index];
}

static bool has_part(Text text, Text part)
{
    for (size_t i = 0; i + part.size <= text.size; i++)
        if (text_equal((Text){text.at + i, part.size}, part))
            return true;
    return false;
}

uint32_t tn_renewed_cell(const PointerBody *b, OpId op, Allocator *allocator)
{
    const Reallocation *how = NULL;
    uint32_t cell = b->cell_of[tn_reallocated(b->checker, b->unit, op, &how).index];
    const Type *content = b->cells[cell].content;
    *allocator = (Allocator){.resource = how->resource};
    bool is_spared = cell && how->type_part.size && content->kind == TYPE_OPAQUE &&
                     !has_part(content->text, how->type_part);
    return is_spared ? 0 : cell;
}
