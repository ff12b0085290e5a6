/* waits.c: files each wait under a key that spells out what it waits for, so that a task finds its
 * own without looking at those of others that share its group or its buffer of tags. */
#include "analysis/waits.h"

#include "analysis/effects.h"
#include "ir/hook.h"

bool tn_op_runs_later(const OpDef *def)
{
    return def->regions.count && def->regions.at[0].flags & REGION_LATER;
}

bool tn_op_has_timing(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    const Timing *timing = &def->timing;
    VEC_EACH(const Ref, group, timing->after)
        if (tn_op_group(u, op, *group).count)
            return true;
    if (def_has_region(def, REGION_LATER) || def->traits & TRAIT_SYNCHRONIZES ||
        clause_holds(u, op, &timing->spawns.clause) || timing->syncs.clause.is_given ||
        clause_holds(u, op, &timing->encloses.clause))
        return true;
    return ref_exists(timing->signals) || ref_exists(timing->awaits) || ref_exists(timing->group) ||
           (ref_exists(timing->token) && tn_op_group(u, op, timing->token).count);
}

bool tn_op_waits_for(const Unit *u, OpId op, uint32_t operand)
{
    VEC_EACH(const Ref, group, op_def(u, op)->timing.after)
        if (group_holds(u, op, *group, operand_port(operand)))
            return true;
    return false;
}

bool tn_result_is_token(const Unit *u, OpId task, uint32_t result)
{
    return group_holds(u, task, op_def(u, task)->timing.token, result_port(result)) ||
           op_result_type(u, task, result)->kind == TYPE_WRAPPER;
}

ValueId tn_result_for_yielded(const Unit *u, OpId task, uint32_t place)
{
    Span token = tn_op_group(u, task, op_def(u, task)->timing.token);
    place += token.first <= place ? token.count : 0;
    return place < op_result_count(u, task) ? op_result(u, task, place) : (ValueId){0};
}

bool tn_op_spawns(const Unit *u, OpId op)
{
    return clause_holds(u, op, &op_def(u, op)->timing.spawns.clause);
}

bool tn_op_has_task_role(const Unit *u, OpId op, const TaskRole *role, Text kind)
{
    return text_equal(role->kind, kind) && clause_holds(u, op, &role->clause);
}

bool tn_op_is_task(const Unit *u, OpId op)
{
    const OpDef *def = op_def(u, op);
    return ref_exists(def->timing.signals) || tn_op_runs_later(def) || tn_op_spawns(u, op) ||
           (ref_exists(def->timing.token) && tn_op_group(u, op, def->timing.token).count);
}

static bool holds_one_tag(const Type *tags)
{
    return type_is_ranked(tags) && tn_element_count(tags) == 1;
}

uint32_t tn_tag_index_count(const Unit *u, OpId op, uint32_t place)
{
    const Type *tags = op_operand_type(u, op, place);
    const Attr *map = tn_op_attr_named(u, op, "tag_map");
    if (holds_one_tag(tags))
        return 0;
    return attr_is(map, ATTR_MAP) ? map_dim_count(map) + map_symbol_count(map) : type_rank(tags);
}

/* The buffer and the map, then each index as a value or a constant. Empty if indices are missing.
 */
static Text tag_key(const Waits *waits, OpId op, uint32_t place)
{
    const Unit *u = waits->unit;
    size_t count = tn_tag_index_count(u, op, place);
    if (place + count >= op_operand_count(u, op))
        return (Text){0};
    uint64_t *words = ARENA_ARRAY(waits->arena, uint64_t, 2 * (count + 1));
    words[0] = op_operand(u, op, place).index;
    if (!holds_one_tag(op_operand_type(u, op, place)))
        words[1] = pointer_key(tn_op_attr_named(u, op, "tag_map"));
    for (size_t i = 1; i <= count; i++) {
        ValueId index = op_operand(u, op, place + (uint32_t)i);
        words[2 * i] = tn_value_constant(u, index) ? 0 : index.index;
        words[2 * i + 1] = pointer_key(tn_value_constant(u, index));
    }
    return (Text){(const char *)words, 2 * (count + 1) * sizeof *words};
}

static Text value_key(const ValueId *value)
{
    return (Text){(const char *)value, sizeof *value};
}

static void file_wait(Waits *waits, TextMap *index, Text key, uint32_t time)
{
    if (!key.size)
        return;
    const void **slot = tn_text_map_slot(waits->arena, index, key);
    if (!*slot)
        *slot = ARENA_NEW(waits->arena, Indices);
    Indices *times = (Indices *)*slot;
    VEC_PUSH(waits->arena, *times, time);
}

static void file_op(Waits *waits, OpId op, uint32_t time)
{
    const Unit *u = waits->unit;
    const Timing *timing = &op_def(u, op)->timing;
    Span tags = ref_exists(timing->awaits) ? tn_op_group(u, op, timing->awaits) : (Span){0};
    for (uint32_t i = tags.first; i < tags.first + tags.count; i++)
        if (type_is_memref(op_operand_type(u, op, i)))
            file_wait(waits, &waits->times, tag_key(waits, op, i), time);
    VEC_EACH(const Ref, group, timing->after) {
        Span awaited = tn_op_is_task(u, op) ? (Span){0} : tn_op_group(u, op, *group);
        for (uint32_t i = awaited.first; i < awaited.first + awaited.count; i++) {
            ValueId value = op_operand(u, op, i);
            file_wait(waits, &waits->times,
                      value_key(arena_copy(waits->arena, &value, sizeof value)), time);
        }
    }
}

static void file_sync(Waits *waits, OpId op, uint32_t time)
{
    const Timing *timing = &op_def(waits->unit, op)->timing;
    if (!clause_holds(waits->unit, op, &timing->syncs.clause) || tn_op_is_task(waits->unit, op))
        return;
    file_wait(waits, &waits->syncs, timing->syncs.kind, time);
    if (timing->syncs_nested)
        file_wait(waits, &waits->nested_syncs, timing->syncs.kind, time);
}

Waits tn_waits_find(Arena *arena, const Flow *flow)
{
    Waits waits = {.arena = arena, .unit = flow->unit};
    for (uint32_t time = 1; time < flow->moments.count; time++) {
        OpId op = op_at_time(flow, time);
        if (!EXISTS(op))
            continue;
        file_op(&waits, op, time);
        file_sync(&waits, op, time);
    }
    return waits;
}

static Indices times_for(const TextMap *index, Text key)
{
    const Indices *times = key.size ? tn_text_map_get(index, key) : NULL;
    return times ? *times : (Indices){0};
}

Indices tn_waits_for_kind(const Waits *waits, Text kind, bool nested)
{
    return times_for(nested ? &waits->nested_syncs : &waits->syncs, kind);
}

Indices tn_waits_for_value(const Waits *waits, ValueId value)
{
    return times_for(&waits->times, value_key(&value));
}

Indices tn_waits_for_tag(const Waits *waits, OpId op, uint32_t place)
{
    return times_for(&waits->times, tag_key(waits, op, place));
}
