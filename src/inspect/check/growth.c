/* growth.c: arrays that grow. Such an array lives in a cell, as a view of its filled places:
 *
 *     %items = load %cell[]                          an exchange takes it,
 *     %room = scf.if ... yield %items, or a copy     it may move to a larger allocation,
 *     %more = the first dim(%items) + 1 of %room
 *     store %new, %more[dim(%items)]                 its one new place is filled,
 *     store %more, %cell[]                           and it is put back
 *
 * An older view would hide the newer places from a drain. So each value of the class must belong to
 * such an append, or be a new and empty array, or be taken out for good. Otherwise it is lost. */
#include "analysis/effects.h"
#include "inspect/check/containers.h"
#include "ir/hook.h"

typedef struct {
    Containers *all;
    Holdings *own;
    const Unit *unit;
    Arena *arena;
    bool *is_explained; /* by value */
    OpIds steps;        /* The ops of the append or the opening at hand. */
} Matcher;

/* A view of the first places of an array. */
typedef struct {
    OpId op;
    ValueId array, size; /* There is no `size` if the type has it. */
} Prefix;

static Prefix prefix_of(const Unit *u, ValueId value)
{
    value = tn_without_casts(u, value);
    OpId op = value_defining_op(u, value);
    const Type *type = value_type(u, value);
    if (!EXISTS(op) || !op_plays(u, op, "reinterpret") || type_rank(type) != 1 ||
        memref_layout(type) || op_operand_count(u, op) != 1U + (type->ints[0] == DYNAMIC))
        return (Prefix){0};
    return (Prefix){op, tn_without_casts(u, op_operand(u, op, 0)),
                    type->ints[0] == DYNAMIC ? op_operand(u, op, 1) : (ValueId){0}};
}

/* A view of a global is only the mark of an empty place. */
void tn_note_growth(Containers *all, const Holdings *own, OpId op)
{
    const Unit *u = own->function->body;
    ValueId stored = tn_op_group_value(u, op, op_def(u, op)->store.value);
    Prefix prefix = own->of_value[stored.index] ? prefix_of(u, stored) : (Prefix){0};
    if (!EXISTS(prefix.op))
        return;
    OpId origin = value_defining_op(u, prefix.array);
    if (!EXISTS(origin) || !ref_exists(op_def(u, origin)->pointer))
        tn_flag_class(all, own->of_value[stored.index], CLASS_GROWS);
}

static bool is_step(const Matcher *m, OpId op)
{
    VEC_EACH(const OpId, step, m->steps)
        if (SAME(*step, op))
            return true;
    return false;
}

static void add_step(Matcher *m, OpId op, Role role)
{
    VEC_PUSH(m->arena, m->steps, op);
    if (role)
        m->own->accesses[op.index] = (Access){role, op};
}

/* Besides the steps, an array may be measured, cast and freed. Other views may only be freed. */
static bool explain(Matcher *m, ValueId value, bool is_whole, uint32_t views)
{
    const Unit *u = m->unit;
    FOR_EACH_USE(use, u, value) {
        OpId op = use->user;
        const OpDef *def = op_def(u, op);
        ValueId result = op_result_count(u, op) ? op_result(u, op, 0) : (ValueId){0};
        if (is_whole && is_step(m, op))
            continue;
        if (EXISTS(result) && SAME(tn_source_of_view(u, result, false), value)) {
            if (views == MOST_VIEWS ||
                !explain(m, result, is_whole && EXISTS(tn_source_of_view(u, result, true)),
                         views + 1))
                return false;
        } else if (!def->is_simple || op_may_end_block(u, op) || op_gives(u, op, is_container) ||
                   (def->effects.count &&
                    !tn_effect_on(u, op, EFFECT_FREE, operand_port(use_operand_index(u, use))))) {
            return false;
        }
    }
    return m->is_explained[value.index] = true;
}

static bool explain_view(Matcher *m, Prefix prefix)
{
    return explain(m, op_result(m->unit, prefix.op, 0), true, 0);
}

static bool is_new_in(const Unit *u, ValueId array, BlockId block)
{
    OpId op = value_defining_op(u, array);
    return EXISTS(op) && SAME(op_at(u, op)->block, block) &&
           tn_effect_on(u, op, EFFECT_ALLOCATE, result_port(value_at(u, array)->place));
}

static bool match_opening(Matcher *m, OpId store, Prefix items)
{
    const Unit *u = m->unit;
    int64_t size = EXISTS(items.size) ? tn_value_number(u, items.size)
                                      : op_result_type(u, items.op, 0)->ints[0];
    if (size || !is_new_in(u, items.array, op_at(u, store)->block))
        return false;
    add_step(m, store, ROLE_NONE);
    add_step(m, items.op, ROLE_OPEN);
    return explain(m, items.array, true, 0) && explain_view(m, items);
}

/* The op in this block that uses the value and has the part, or none. */
static OpId user_in(const Unit *u, ValueId value, BlockId block, bool is_copy)
{
    FOR_EACH_USE(use, u, value) {
        const OpDef *def = op_def(u, use->user);
        if (SAME(op_at(u, use->user)->block, block) &&
            group_holds(u, use->user, is_copy ? def->block_write.target : def->store.address,
                        operand_port(use_operand_index(u, use))))
            return use->user;
    }
    return (OpId){0};
}

/* Whether the block makes `moved` as a copy of all the items. */
static bool match_move(Matcher *m, BlockId block, ValueId moved, ValueId items)
{
    const Unit *u = m->unit;
    Prefix target = prefix_of(u, moved);
    OpId copy = user_in(u, moved, block, true);
    if (!EXISTS(target.size) || !tn_is_extent(u, target.size, items, 0) || !EXISTS(copy) ||
        !is_new_in(u, target.array, block) ||
        !SAME(tn_op_group_value(u, copy, op_def(u, copy)->block_write.source), items))
        return false;
    add_step(m, copy, ROLE_MOVE);
    add_step(m, target.op, ROLE_NONE);
    return explain(m, target.array, true, 0) && explain_view(m, target);
}

/* Whether `room` is the items, or a branch's choice between them and copies of them. */
static bool match_room(Matcher *m, ValueId room, ValueId items)
{
    const Unit *u = m->unit;
    OpId op = value_defining_op(u, room);
    if (SAME(room, items))
        return true;
    if (!EXISTS(op) || !ref_exists(op_def(u, op)->entry_condition) || op_region_count(u, op) != 2 ||
        op_result_count(u, op) != 1 || !SAME(op_at(u, op)->block, value_block(u, items)))
        return false;
    for (uint32_t i = 0; i < op_region_count(u, op); i++) {
        BlockId block = op_entry_block(u, op, i);
        if (!EXISTS(block) || region_has_many_blocks(u, op_region(u, op, i)))
            return false;
        OpId yield = block_at(u, block)->last;
        ValueId value = tn_op_group_value(u, yield, op_def(u, yield)->yields);
        add_step(m, yield, ROLE_NONE);
        if (!EXISTS(value) || (!SAME(value, items) && !match_move(m, block, value, items)))
            return false;
    }
    return explain(m, room, true, 0);
}

static bool is_one_more(const Unit *u, ValueId sum, ValueId count)
{
    OpId op = value_defining_op(u, sum);
    if (!EXISTS(op) || op_operand_count(u, op) != 2)
        return false;
    VEC_EACH(const Call, fold, op_def(u, op)->folding.folds)
        for (uint32_t i = 0; i < 2 && fold->hook->arithmetic == ARITHMETIC_ADD; i++)
            if (SAME(op_operand(u, op, i), count) &&
                tn_value_number(u, op_operand(u, op, 1 - i)) == 1)
                return true;
    return false;
}

static bool match_append(Matcher *m, OpId load, OpId store)
{
    const Unit *u = m->unit;
    ValueId items = tn_op_group_value(u, load, op_def(u, load)->load.value);
    ValueId grown = tn_op_group_value(u, store, op_def(u, store)->store.value);
    Prefix more = prefix_of(u, grown);
    OpId append = user_in(u, grown, op_at(u, store)->block, false);
    if (!EXISTS(more.size) || !EXISTS(append) || !SAME(op_next(u, append), store) ||
        ref_exists(op_def(u, append)->store.map))
        return false;
    ValueId count = tn_op_group_value(u, append, op_def(u, append)->store.indices);
    if (!EXISTS(count) || !tn_is_extent(u, count, items, 0) || !is_one_more(u, more.size, count))
        return false;
    add_step(m, store, ROLE_NONE);
    add_step(m, append, ROLE_PUT);
    add_step(m, more.op, ROLE_NONE);
    return match_room(m, more.array, items) && explain_view(m, more) && explain(m, items, true, 0);
}

/* The loads have roles of their own. */
static bool match_closing(Matcher *m, ValueId items)
{
    FOR_EACH_USE(use, m->unit, items)
        if (m->steps.count < MOST_VIEWS && ref_exists(op_def(m->unit, use->user)->load.value))
            add_step(m, use->user, ROLE_NONE);
    return explain(m, items, true, 0);
}

static bool grows(const Matcher *m, ValueId value)
{
    uint32_t wanted = CLASS_GROWS | CLASS_OWNS;
    return (class_of(m->all, m->own, value)->flags & wanted) == wanted;
}

/* False if the op moves an array into or out of its cell, in a way that is not known. */
static bool match_op(Matcher *m, OpId op, ValueId *array)
{
    const Unit *u = m->unit;
    const OpDef *def = op_def(u, op);
    Access access = m->own->accesses[op.index];
    bool is_load = ref_exists(def->load.value);
    *array = tn_op_group_value(u, op, is_load ? def->load.value : def->store.value);
    m->steps.count = 0;
    if (!grows(m, *array) || access.role == ROLE_PUT)
        return true;
    if (!is_load)
        return EXISTS(prefix_of(u, *array).op) && match_opening(m, op, prefix_of(u, *array));
    return access.role == ROLE_TAKE ? match_append(m, op, tn_find_exchange(m->all, m->own, op))
                                    : access.role == ROLE_DRAIN && match_closing(m, *array);
}

void tn_match_growth(Containers *all, Holdings *own)
{
    const Unit *u = own->function->body;
    Arena *arena = tn_scratch_open(all->checker->ctx);
    Matcher m = {all, own, u, arena, .is_explained = ARENA_ARRAY(arena, bool, u->values.limit)};
    FOR_EACH_OP_IN_UNIT(op, u) {
        ValueId array = {0};
        if (!match_op(&m, op, &array))
            tn_flag_class(all, own->of_value[array.index], CLASS_LOST);
    }
    for (ValueId value = {1}; value.index < u->values.limit; value.index++)
        if (grows(&m, value) && !m.is_explained[value.index])
            tn_flag_class(all, own->of_value[value.index], CLASS_LOST);
    tn_scratch_close(all->checker->ctx, arena);
}
