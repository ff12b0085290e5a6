/* owners.c: finds the classes that own their buffers, and the role of each op that changes one.
 * To take a class for an owner or not is only a guess at which proof will work: either is sound. */
#include "analysis/effects.h"
#include "inspect/check/containers.h"

static bool frees_operand(const Containers *all, const Unit *u, OpId op, uint32_t operand)
{
    uint32_t index = tn_callee(&all->checker->calls, u, op);
    if (index == NO_NODE)
        return tn_effect_on(u, op, EFFECT_FREE, operand_port(operand));
    const Holdings *callee = &all->of_function[index];
    uint32_t place = operand - tn_op_group(u, op, op_def(u, op)->arguments).first;
    return callee->frees_argument && place < function_input_count(callee->function->type) &&
           callee->frees_argument[place];
}

/* Whether some op frees the value or a view of it. Each view has one source, so the walks from
 * different roots do not meet. */
static bool is_freed(const Containers *all, const Unit *u, ValueId root)
{
    Arena *arena = tn_scratch_open(all->checker->ctx);
    ValueIds work = {0};
    bool found = false;
    VEC_PUSH(arena, work, root);
    while (work.count && !found) {
        ValueId value = VEC_POP(work);
        FOR_EACH_USE(use, u, value) {
            found |= frees_operand(all, u, use->user, use_operand_index(u, use));
            if (op_result_count(u, use->user) &&
                SAME(tn_source_of_view(u, op_result(u, use->user, 0), false), value))
                VEC_PUSH(arena, work, op_result(u, use->user, 0));
        }
    }
    tn_scratch_close(all->checker->ctx, arena);
    return found;
}

void tn_find_owners(Containers *all, Holdings *own)
{
    const Function *function = own->function;
    const Unit *u = function->body;
    if (!u || function->type->kind != TYPE_FUNCTION)
        return;
    BlockId entry = op_entry_block(function->unit, function->op, 0);
    uint32_t count = function_input_count(function->type);
    own->frees_argument = ARENA_ARRAY(all->checker->arena, bool, count);
    for (uint32_t i = 0; i < count && i < block_argument_count(u, entry); i++)
        own->frees_argument[i] = type_is_memref(function_input(function->type, i)) &&
                                 is_freed(all, u, block_argument(u, entry, i));
    if (!own->of_value)
        return;
    own->accesses = ARENA_ARRAY(all->checker->arena, Access, u->ops.limit);
    FOR_EACH_OP_IN_UNIT(op, u) {
        tn_note_growth(all, own, op);
        const DeclaredAccess *load = &op_def(u, op)->load;
        ValueId container = tn_container_of(u, op, load);
        if (!EXISTS(container) || !is_freed(all, u, tn_op_group_value(u, op, load->value)))
            continue;
        own->accesses[op.index] = (Access){ROLE_TAKE, op};
        tn_flag_class(all, own->of_value[container.index], CLASS_OWNS);
    }
}

static uint64_t global_key(Checker *checker, const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    OpRef global = ref_exists(def->pointer) ? tn_symbol_resolve(&checker->calls.symbols, u, op,
                                                                op_attr(u, op, def->pointee.index))
                                            : (OpRef){0};
    return global.unit ? (uintptr_t)op_at(global.unit, global.op) : 0;
}

/* A global that stands in for "no buffer" is told from the others by its address. So it gets a kind
 * of its own, by which each op that names it knows whether it is the focus. */
static void note_sentinel(Containers *all, const Unit *u, ValueId stored)
{
    for (uint32_t i = 0; i < MOST_VIEWS && EXISTS(tn_source_of_view(u, stored, false)); i++)
        stored = tn_source_of_view(u, stored, false);
    OpId op = value_defining_op(u, stored);
    uint64_t key = EXISTS(op) ? global_key(all->checker, u, op) : 0;
    if (key && !tn_index_map_get(&all->sentinels, key) &&
        KIND_SENTINEL + all->sentinel_count < KIND_BORROWED)
        *tn_index_map_slot(all->checker->arena, &all->sentinels, key) =
            KIND_SENTINEL + all->sentinel_count++;
}

uint32_t tn_global_kind(const Inquiry *q, OpId op)
{
    const Containers *all = q->checker->containers;
    uint64_t key = all->sentinel_count ? global_key(q->checker, q->unit, op) : 0;
    uint32_t kind = key ? tn_index_map_get(&all->sentinels, key) : 0;
    return kind ? kind : KIND_GLOBAL;
}

static bool owns(const Containers *all, const Holdings *own, ValueId container)
{
    return (class_of(all, own, container)->flags & (CLASS_OWNS | CLASS_LOST)) == CLASS_OWNS;
}

static void give_role(Containers *all, Holdings *own, OpId op, ValueId container, Access access)
{
    own->accesses[op.index] = access;
    if (!EXISTS(access.start))
        tn_flag_class(all, own->of_value[container.index], CLASS_LOST);
}

static void read_take(Containers *all, Holdings *own, OpId op)
{
    const Unit *u = own->function->body;
    const DeclaredAccess *load = &op_def(u, op)->load;
    OpId store = tn_find_exchange(all, own, op);
    if (EXISTS(store))
        own->accesses[store.index] = (Access){ROLE_PUT, store};
    else
        give_role(all, own, op, tn_container_of(u, op, load),
                  (Access){ROLE_DRAIN, tn_find_sweep(all, own, op, load)});
}

static void read_write(Containers *all, Holdings *own, OpId op)
{
    const Unit *u = own->function->body;
    const OpDef *def = op_def(u, op);
    ValueId container = tn_container_of(u, op, &def->store);
    ValueId copied = tn_op_group_value(u, op, def->block_write.target);
    if (owns(all, own, container))
        note_sentinel(all, u, tn_op_group_value(u, op, def->store.value));
    if (own->accesses[op.index].role)
        return;
    if (owns(all, own, container))
        give_role(all, own, op, container,
                  (Access){ROLE_FILL, tn_find_sweep(all, own, op, &def->store)});
    else if (owns(all, own, copied))
        give_role(all, own, op, copied, (Access){0});
}

void tn_find_roles(Containers *all, Holdings *own)
{
    const Unit *u = own->function->body;
    FOR_EACH_OP_IN_UNIT(op, u)
        if (own->accesses[op.index].role == ROLE_TAKE)
            read_take(all, own, op);
    tn_match_growth(all, own);
    FOR_EACH_OP_IN_UNIT(op, u)
        read_write(all, own, op);
}
