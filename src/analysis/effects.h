/* effects.h: what an op's definition says about one of its operands or results. */
#ifndef TENURE_ANALYSIS_EFFECTS_H
#define TENURE_ANALYSIS_EFFECTS_H

#include "analysis/ops.h"

/* An operand or a result, by its place on the op. */
typedef struct {
    RefKind kind;
    uint32_t index;
} Port;

static inline Port operand_port(uint32_t index)
{
    return (Port){REF_OPERAND, index};
}

static inline Port result_port(uint32_t index)
{
    return (Port){REF_RESULT, index};
}

static inline bool group_holds(const Unit *u, OpId op, Ref group, Port port)
{
    return group.kind == port.kind && span_holds(tn_op_group(u, op, group), port.index);
}

/* Most ops are such, and need no closer look. */
static inline bool def_does_nothing(const OpDef *def)
{
    return def->is_simple && !def->effects.count;
}

/* One effect of one op, on one thing. */
typedef struct {
    const Effect *effect;
    const Resource
        *resource;          /* The effect's resource, or the one within it that this op chooses. */
    ValueId value;          /* an operand, a result, or a region's argument in op_body() */
    uint32_t place;         /* of the value, among the operands or the results */
    const Attr *symbol;     /* With neither this nor a value, it acts anywhere in the resource. */
    const Attr *parameters; /* or NULL */
} Instance;
typedef VEC(Instance) Instances;

/* Appends the effects that the op's definition gives it, and whose conditions hold. Those of its
 * regions and its callee are not among them. */
void tn_op_effects(Arena *arena, const Unit *u, OpId op, Instances *found);

/* Whether the condition of one of the op's effects holds. */
bool tn_effect_applies(const Unit *u, OpId op, const Effect *effect);

/* Whether one of the effects that apply to the op names no target. */
bool tn_op_has_effect_anywhere(const Unit *u, OpId op);

/* Whether one resource lies within the other. */
bool tn_resources_overlap(const Resource *a, const Resource *b);

/* Whether an op that is not given an allocation on this resource can still reach it. */
bool tn_resource_is_swept(const Registry *registry, const Resource *resource);

/* Whether anything is known of what the op does to the buffers that it is given. */
bool tn_op_is_declared(const OpDef *def);

/* A branch whose definition gives neither its effects nor what it passes may take several of its
 * edges, as a coroutine does when it suspends and later resumes. */
bool tn_op_may_fork(const Unit *u, OpId op);

/* The op's effect on memory, of this kind, on the port, or NULL. For its resource, ask
 * tn_resource_for. */
const Effect *tn_effect_on(const Unit *u, OpId op, EffectKind kind, Port port);

/* How a result refers to an operand, or NULL. */
const Alias *tn_alias_of_result(const Unit *u, OpId op, uint32_t result);

/* The operand that the alias gives for that result, or none. Repeated groups pair up in order. */
ValueId tn_alias_source(const Unit *u, OpId op, const Alias *alias, uint32_t result);

/* Whether the definition says that the op may keep the operand. */
bool tn_op_captures(const Unit *u, OpId op, uint32_t operand);

/* Whether the definition says that later code, which Tenure cannot see, may still use it. */
bool tn_op_exposes(const Unit *u, OpId op, uint32_t operand);

/* An op that exposes operands also exposes what it allocates. `op` may be none. */
bool tn_op_exposes_new_buffers(const Unit *u, OpId op);

#endif
