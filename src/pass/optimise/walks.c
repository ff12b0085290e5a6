/* walks.c: answers questions by walking the versions of memory, backward or forward. */
#include "pass/optimise/versions.h"

enum { MAX_WALK = 256 };

typedef enum { WALK_ON, WALK_STOP, WALK_FAIL } Verdict;

typedef struct {
    Versions *versions;
    uint32_t touch, time;
} Question;

/* The op of a step that is a touch, unless it has been erased. */
static OpId op_of(const Versions *versions, const Step *step)
{
    if (step->kind != STEP_READ && step->kind != STEP_CHANGE)
        return (OpId){0};
    OpId op = touch_at(versions->aliasing, step->touch)->op;
    return op_is_erased(versions->aliasing->flow->unit, op) ? (OpId){0} : op;
}

static bool walk(const Question *q, const Lists *links, uint32_t start,
                 Verdict (*judge)(const Question *, const Step *))
{
    Versions *versions = q->versions;
    uint32_t budget = MAX_WALK;
    versions->round++;
    versions->obstacle = (OpId){0};
    versions->work.count = 0;
    VEC_PUSH(versions->aliasing->arena, versions->work, start);
    while (versions->work.count) {
        IndexList next = list_of(links, VEC_POP(versions->work));
        if (next.count > budget)
            return false;
        budget -= next.count;
        for (uint32_t i = 0; i < next.count; i++) {
            const Step *step = &versions->steps.at[next.at[i]];
            Verdict verdict =
                versions->visited[next.at[i]] == versions->round ? WALK_STOP : judge(q, step);
            versions->visited[next.at[i]] = versions->round;
            if (verdict == WALK_FAIL) {
                versions->obstacle = op_of(versions, step);
                return false;
            }
            if (verdict == WALK_ON)
                VEC_PUSH(versions->aliasing->arena, versions->work, next.at[i]);
        }
    }
    return true;
}

/* What lies between two places, one of which dominates the other, has a later time than the first.
 */
static Verdict judge_earlier(const Question *q, const Step *step)
{
    if (step->time <= q->time)
        return WALK_STOP;
    bool affects = EXISTS(op_of(q->versions, step)) &&
                   tn_may_affect(q->versions->aliasing, step->touch, q->touch, q->time);
    return affects ? WALK_FAIL : WALK_ON;
}

bool tn_unchanged_since(Versions *versions, uint32_t touch, uint32_t time)
{
    return tn_touch_is_constant(versions->aliasing, touch) ||
           walk(&(Question){versions, touch, time}, &versions->graph.predecessors,
                versions->first_step[touch], judge_earlier);
}

static bool wipes_out(Aliasing *aliasing, const Step *step, uint32_t write)
{
    const Touch *change = touch_at(aliasing, step->touch);
    if (change->reach != REACH_VALUE || step->is_gradual)
        return false;
    const Footprint *old = tn_touch_place(aliasing, write);
    const Footprint *new = tn_touch_place(aliasing, step->touch);
    if (change->deeds == DEED_FREES)
        return change->whole && SAME(new->view->base, old->view->base);
    return tn_place_covers(new, old);
}

/* Round a loop that defines the write's address anew, equal addresses no longer look equal. */
static Verdict judge_later(const Question *q, const Step *step)
{
    Aliasing *aliasing = q->versions->aliasing;
    bool is_there = EXISTS(op_of(q->versions, step));
    switch (step->kind) {
    case STEP_READ:
        return is_there && tn_may_affect(aliasing, q->touch, step->touch, q->time) ? WALK_FAIL
                                                                                   : WALK_STOP;
    case STEP_CHANGE:
        return is_there && wipes_out(aliasing, step, q->touch) ? WALK_STOP : WALK_ON;
    case STEP_EXIT:
        return tn_touch_is_local(aliasing, q->touch, DEED_KEEPS | DEED_RETURNS) ? WALK_STOP
                                                                                : WALK_FAIL;
    default:
        return step->time <= q->time ? WALK_FAIL : WALK_ON;
    }
}

bool tn_write_is_dead(Versions *versions, uint32_t touch)
{
    Aliasing *aliasing = versions->aliasing;
    if (tn_touch_is_local(aliasing, touch, DEED_READS | DEED_KEEPS | DEED_RETURNS | DEED_SHARES))
        return true;
    uint32_t defined = tn_place_time(&aliasing->places, tn_touch_place(aliasing, touch));
    return walk(&(Question){versions, touch, defined}, &versions->graph.successors,
                versions->change_step[touch], judge_later);
}
