/* conditions.c: the machine lets every condition that it cannot compute go either way, which is
 * right for a proof but may give a path that no run takes. A path is trusted only if each decision
 * on it comes from the function's inputs, and no two different decisions share an input. */
#include "analysis/effects.h"
#include "inspect/check/explore.h"

enum {
    FROM_ARGUMENT = 1,
    FROM_ACTION = 2,  /* a call that may answer anything, and differently each time */
    FROM_PROGRAM = 4, /* a merge, or memory that the program itself fills */
};

struct Conditions {
    const Machine *m;
    uint32_t *leaders; /* a union-find of values, which joins each to what it is computed from */
    uint8_t *sources;  /* by value */
    uint32_t *owners;  /* by leader: the decision that has it in this round */
    uint32_t *rounds, round;
};

static bool is_action(const Conditions *c, OpId op)
{
    const OpDef *def = op_def(c->m->unit, op);
    const Contract *callee = tn_contract_for(c->m->q, op);
    return ref_exists(def->callee) ? !callee || callee->acts : !tn_op_is_declared(def);
}

static void derive(Conditions *c, OpId op, ValueId result)
{
    const Unit *u = c->m->unit;
    const OpDef *def = op_def(u, op);
    uint8_t *sources = &c->sources[result.index];
    if (def->traits & TRAIT_CONSTANT)
        return;
    if (is_action(c, op)) {
        *sources = FROM_ACTION;
        return;
    }
    if (!op_operand_count(u, op) || op_region_count(u, op) || tn_def_effect(def, EFFECT_ALLOCATE))
        *sources = FROM_PROGRAM;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++)
        *sources |= c->sources[op_operand(u, op, i).index];
}

/* The operands by which an op picks its way, as opposed to those that it hands on. */
static bool steers(const Conditions *c, OpId op, uint32_t operand)
{
    ValueId value = op_operand(c->m->unit, op, operand);
    return c->sources[value.index] && !type_is_shaped(value_type(c->m->unit, value)) &&
           !tn_flow_passes(c->m->flow, op, operand);
}

static bool *find_decisive_values(const Conditions *c)
{
    const Unit *u = c->m->unit;
    bool *decisive = ARENA_ARRAY(c->m->q->arena, bool, u->values.limit);
    bool *seen = ARENA_ARRAY(c->m->q->arena, bool, u->ops.limit);
    VEC_EACH(const Step, step, c->m->steps) {
        OpId op = step->decision.op;
        decisive[step->decision.flag.index] = true;
        for (uint32_t i = 0; EXISTS(op) && !seen[op.index] && i < op_operand_count(u, op); i++)
            decisive[op_operand(u, op, i).index] |= steers(c, op, i);
        seen[op.index] = true;
    }
    return decisive;
}

/* Only what a decision is computed from counts. What the program fills is in doubt already. */
static void join_inputs(Conditions *c, OpId op, ValueId result, bool *decisive)
{
    const Unit *u = c->m->unit;
    if (!decisive[result.index] || c->sources[result.index] & FROM_PROGRAM || is_action(c, op))
        return;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        ValueId operand = op_operand(u, op, i);
        decisive[operand.index] = true;
        if (c->sources[operand.index])
            tn_set_unite(c->leaders, result.index, operand.index);
    }
}

Conditions *tn_conditions(const Machine *m)
{
    const Unit *u = m->unit;
    Arena *arena = m->q->arena;
    uint32_t count = u->values.limit;
    Conditions *c = ARENA_NEW(arena, Conditions);
    *c = (Conditions){m,
                      ARENA_ARRAY(arena, uint32_t, count),
                      ARENA_ARRAY(arena, uint8_t, count),
                      ARENA_ARRAY(arena, uint32_t, count),
                      ARENA_ARRAY(arena, uint32_t, count),
                      0};
    for (ValueId value = {1}; value.index < count; value.index++) {
        const Value *node = value_at(u, value);
        c->leaders[value.index] = value.index;
        if (node->is_argument)
            c->sources[value.index] =
                node->owner == node_at(m->flow, 0)->block.index ? FROM_ARGUMENT : FROM_PROGRAM;
    }
    VEC_EACH(const Moment, moment, m->flow->moments)
        for (uint32_t i = 0; EXISTS(moment->op) && i < op_result_count(u, moment->op); i++)
            derive(c, moment->op, op_result(u, moment->op, i));
    bool *decisive = find_decisive_values(c);
    for (uint32_t time = m->flow->moments.count; time-- > 1;) {
        OpId op = op_at_time(m->flow, time);
        for (uint32_t i = 0; EXISTS(op) && i < op_result_count(u, op); i++)
            join_inputs(c, op, op_result(u, op, i), decisive);
    }
    return c;
}

/* False if another decision has the value's inputs, or if this one is being made anew from them. */
static bool claim(Conditions *c, ValueId value, uint32_t decision, bool may_repeat)
{
    uint32_t leader = tn_set_find(c->leaders, value.index);
    bool is_taken = c->rounds[leader] == c->round;
    bool is_own =
        c->owners[leader] == decision && (may_repeat || c->sources[value.index] & FROM_ACTION);
    c->rounds[leader] = c->round;
    c->owners[leader] = decision;
    return !is_taken || is_own;
}

/* A caller sees every decision of the function at once, and may have fixed its arguments. */
typedef enum { BEFORE_BIRTH, AFTER_BIRTH, FOR_CALLERS } Standpoint;

static bool are_free(uint8_t sources, Standpoint standpoint)
{
    return standpoint == FOR_CALLERS ? sources == FROM_ACTION
                                     : sources && !(sources & FROM_PROGRAM);
}

/* Before the focus is born, the way that an op picks matters only if it is picked again. */
static bool is_open(Conditions *c, Decision decision, Standpoint standpoint)
{
    const Unit *u = c->m->unit;
    OpId op = decision.op;
    bool may_repeat = standpoint == FOR_CALLERS;
    if (EXISTS(decision.flag))
        return claim(c, decision.flag, 2 * decision.flag.index, may_repeat) &&
               are_free(c->sources[decision.flag.index], standpoint);
    if (ref_exists(op_def(u, op)->callee))
        return false;
    uint8_t sources = tn_op_is_declared(op_def(u, op)) ? 0 : FROM_PROGRAM;
    bool is_alone = true;
    for (uint32_t i = 0; i < op_operand_count(u, op); i++) {
        if (!steers(c, op, i))
            continue;
        sources |= c->sources[op_operand(u, op, i).index];
        is_alone &= claim(c, op_operand(u, op, i), 2 * op.index + 1,
                          may_repeat || op_region_count(u, op) == 1);
    }
    return is_alone && (standpoint == BEFORE_BIRTH || are_free(sources, standpoint));
}

static OpId op_behind(const Machine *m, const Step *step)
{
    if (EXISTS(step->decision.op))
        return step->decision.op;
    OpId op = value_defining_op(m->unit, step->decision.flag);
    const Node *node = node_at_time(m->flow, step->time);
    return EXISTS(op) ? op : node_at(m->flow, node->scope->after)->op;
}

OpId tn_find_doubtful_decision(Conditions *c, Path path)
{
    bool is_born = true;
    VEC_EACH(const Stop, stop, path)
        is_born &= !stop->gives_birth;
    c->round++;
    VEC_EACH(const Stop, stop, path) {
        is_born |= stop->gives_birth;
        if (stop->decides &&
            !is_open(c, stop->step->decision, is_born ? AFTER_BIRTH : BEFORE_BIRTH))
            return op_behind(c->m, stop->step);
    }
    return (OpId){0};
}

bool tn_has_doubtful_decisions(Conditions *c)
{
    c->round++;
    VEC_EACH(const Step, step, c->m->steps)
        if ((EXISTS(step->decision.flag) || EXISTS(step->decision.op)) &&
            !is_open(c, step->decision, FOR_CALLERS))
            return true;
    return false;
}
